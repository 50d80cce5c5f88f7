"""What a SCIP index adds to a verdict: symbols that no grammar found, and the anchor's `scip` string."""

import re
from contextlib import suppress
from datetime import date

from stilltrue.codebase.languages import language_of
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.scip.index import index_of
from stilltrue.codebase.scip.sighting import definition_of, locate_indexed
from stilltrue.codebase.symbols.spelling import own_name
from stilltrue.codebase.symbols.symbol import symbol_at
from stilltrue.codebase.tracking.location import AmbiguousError, CodeLocation, recognise
from stilltrue.errors import TextError
from stilltrue.patterns import regex
from stilltrue.vault.anchors import Anchor
from stilltrue.verdicts.findings import (
    CODE_CHANGED,
    OK,
    SYMBOL_MISSING,
    Finding,
    commit_stamp,
    is_same_code,
    pending_stamp,
)
from stilltrue.verdicts.indexed import needs_index, require_described, usable_index

_MACRO_CALL = regex(r"^[ \t]*+(?!macro_rules)[\w:]++![ \t]*+[({\[]", re.MULTILINE)
_BRACKET = regex(r"[(){}\[\]]")


def with_index(finding: Finding, repo: Repo, head: Snapshot, today: date) -> Finding:
    """Raises TextError for a symbol that no grammar ever saw and that may well be there."""
    anchor = finding.anchor
    if not anchor.symbol or finding.new_path:
        return finding
    if not language_of(anchor.path):
        is_whole_file = finding.verdict in (OK, CODE_CHANGED) and not needs_index(anchor)
        return _narrowed(finding, repo, head) if index_of(repo) and is_whole_file else finding
    is_pinned = anchor.pin and anchor.pin.check == anchor.check
    if finding.verdict != SYMBOL_MISSING or finding.before or is_pinned or anchor.pending:
        return finding
    if code := _located(anchor, repo, head):
        return _pinned(anchor, code, repo)
    if (
        not anchor.pin
        and not anchor.seen
        and repo.worktree
        and (code := _located(anchor, repo, repo.worktree))
    ):
        return finding._replace(anchor=anchor._replace(pending=pending_stamp(anchor, code, today)))
    if _may_be_generated(anchor, head):
        require_described(usable_index(anchor, repo), head, anchor.path)
    return finding


def _located(anchor: Anchor, repo: Repo, head: Snapshot) -> CodeLocation | None:
    index = index_of(repo)
    if not index or not index.describes(head, anchor.path):
        return None
    return locate_indexed(index, head, anchor.path, anchor.symbol or "", anchor.scip)


def _pinned(anchor: Anchor, code: CodeLocation, repo: Repo) -> Finding:
    return Finding(anchor._replace(pin=commit_stamp(anchor, code, repo), seen=None), OK, now=code)


def _narrowed(finding: Finding, repo: Repo, head: Snapshot) -> Finding:
    """With no grammar the whole file was watched. Watch the symbol from now on, if it is as it was pinned."""
    anchor = finding.anchor
    if not anchor.pin or anchor.pending:
        return finding
    with suppress(TextError, AmbiguousError):
        code = _located(anchor, repo, head)
        before = code and finding.before and code.again(finding.before.snapshot)
        if code and (finding.holds or (before and is_same_code(anchor, before, code))):
            return _pinned(anchor, code, repo)
    return finding


def _may_be_generated(anchor: Anchor, head: Snapshot) -> bool:
    """Whether an index once saw the name, or it is handed to a macro where an item belongs."""
    source = head.source(anchor.path)
    if source is None:
        return False
    text, name = source.data.decode(errors="replace"), own_name(anchor.symbol or "")
    if anchor.scip and re.search(rf"\b{re.escape(name)}\W*$", anchor.scip):
        return True
    end, line, counted = 0, 1, 0
    while name in text and (call := _MACRO_CALL.search(text, end)):
        depth, end = 1, call.end()
        while depth and (bracket := _BRACKET.search(text, end)):
            depth, end = depth + (1 if bracket[0] in "({[" else -1), bracket.end()
        if re.search(rf"\b{re.escape(name)}\b", text[call.end() : end]):
            line, counted = line + text.count("\n", counted, call.start()), call.start()
            around = symbol_at(source.outline.symbols, line)
            if around is None or around.kind == "module":
                return True
    return False


def with_scip_string(written: Anchor, finding: Finding, repo: Repo, head: Snapshot) -> Finding:
    """Written once, and again only when the anchor names other code, so no two machines can disagree."""
    anchor, stamp = finding.anchor, written.pin or written.pending
    now = anchor.pin or anchor.pending
    if anchor.scip and (anchor.check != written.check or (stamp and now and stamp.check != now.check)):
        anchor = anchor._replace(scip=None)
    index = index_of(repo)
    if index and anchor.symbol and now and not anchor.scip and finding.holds and anchor.path in index.paths:
        with suppress(TextError):
            code = finding.now or recognise(head, anchor.path, anchor.symbol, now.identity)
            anchor = anchor._replace(scip=code and scip_string(repo, code))
    return finding if anchor is finding.anchor else finding._replace(anchor=anchor)


def scip_string(repo: Repo, code: CodeLocation) -> str | None:
    index = index_of(repo)
    definition = index and definition_of(index, code)
    return definition.strings[0] if definition else None
