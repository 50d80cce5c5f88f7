"""Compare an anchor's baseline with the code in a snapshot."""

from contextlib import suppress

from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.symbols import spelling
from stilltrue.codebase.symbols.formats import format_of
from stilltrue.codebase.tracking.follow import Trace, follow
from stilltrue.codebase.tracking.location import (
    AmbiguousError,
    CodeLocation,
    locate,
    recognise,
    refuse_unreadable,
)
from stilltrue.errors import TextError
from stilltrue.vault.anchors import Anchor
from stilltrue.vault.stamps import Stamp
from stilltrue.verdicts.findings import (
    CODE_CHANGED,
    MOVED,
    OK,
    RENAMED,
    SYMBOL_MISSING,
    Finding,
    is_same_code,
    is_stamp_of,
)
from stilltrue.verdicts.indexed import compare_indexed, needs_index
from stilltrue.verdicts.own_writes import is_only_ours

_MOST_VERSIONS_SEARCHED = 30
_MOST_COMMITS_SEARCHED = 2000


def compare(anchor: Anchor, repo: Repo, head: Snapshot) -> Finding:
    """The verdict alone: the finding's anchor is the one given. Raises TextError if it cannot be known."""
    finding = _against_baseline(anchor, repo, head)
    is_accepted = (
        finding.verdict == SYMBOL_MISSING and anchor.missing and anchor.missing.check == anchor.check
    )
    return Finding(anchor, OK) if is_accepted else finding


def _against_baseline(anchor: Anchor, repo: Repo, head: Snapshot) -> Finding:
    baseline = anchor.pin or anchor.pending
    if baseline is None:
        now = locate(head, anchor.path, anchor.symbol)
        return Finding(anchor, OK if now else SYMBOL_MISSING, now=now)
    base = repo.at(baseline.at) if anchor.pin else None
    entry = head.entry(anchor.path)
    is_untouched = base and entry and baseline.check == anchor.check and entry == base.entry(anchor.path)
    if is_untouched and not anchor.missing and not (anchor.seen and needs_index(anchor)):
        return Finding(anchor, OK)
    now = recognise(head, anchor.path, anchor.symbol, baseline.identity)
    if now is None and needs_index(anchor):
        return compare_indexed(anchor, baseline, repo, head)
    if now and is_same_code(anchor, baseline, now):
        return Finding(anchor, OK, now=now)
    # Fingerprinting the baseline again means that another grammar version cannot flag anything.
    before = (base and _find(base, anchor, baseline)) or search_history(anchor, baseline, repo)
    if before:
        return against(anchor, before, head)
    if now is None and anchor.symbol:
        refuse_unreadable(head, anchor.path, anchor.symbol)
    return Finding(anchor, CODE_CHANGED if now else SYMBOL_MISSING, now=now)


def _find(snapshot: Snapshot, anchor: Anchor, stamp: Stamp) -> CodeLocation | None:
    if found := recognise(snapshot, anchor.path, anchor.symbol, stamp.identity):
        return found
    with suppress(AmbiguousError):
        return locate(snapshot, anchor.path, anchor.symbol) if stamp.check == anchor.check else None
    return None


def search_history(anchor: Anchor, stamp: Stamp, repo: Repo, after: str | None = None) -> CodeLocation | None:
    """The stamped code under another commit, as after a squash or a rebase."""
    history = repo.history
    commits = (
        history.since(after)[:_MOST_COMMITS_SEARCHED] if after else history.newest(_MOST_COMMITS_SEARCHED)
    )
    for commit in history.touching({anchor.path}, commits)[:_MOST_VERSIONS_SEARCHED]:
        snapshot = repo.at(commit.id)
        with suppress(TextError):
            found = snapshot and recognise(snapshot, anchor.path, anchor.symbol, stamp.identity)
            if found and is_stamp_of(stamp, found):
                return found
    return None


def against(anchor: Anchor, before: CodeLocation, head: Snapshot, follows: bool = True) -> Finding:
    """What became of `before` in `head`. To follow it out of its place takes two whole snapshots."""
    if anchor.symbol and not before.symbol and format_of(before.path):
        # The pin is of all the file, as none of its keys could be told apart when it was made.
        with suppress(AmbiguousError, TextError):
            before = locate(before.snapshot, before.path, anchor.symbol) or before
    trace = follow(before, head) if follows else Trace(before.again(head))
    now = trace.now
    if now is None and not follows and before.symbol and not before.is_indexed:
        refuse_unreadable(head, before.path, before.symbol.name)
    if now is None:
        return Finding(anchor, SYMBOL_MISSING, before, suggestions=trace.suggestions)
    new_path = None if now.path == before.path else now.path
    new_symbol = anchor.symbol if new_path else None
    source = now.snapshot.source(now.path)
    if (
        anchor.symbol
        and before.symbol
        and now.symbol
        and source
        and (new_path or now.identity != before.identity)
    ):
        symbols = source.outline.symbols
        new_symbol = spelling.respell(
            anchor.symbol, before.path, before.symbol, now.path, now.symbol, symbols
        )
    if trace.renamed:
        verdict = RENAMED
    elif is_same_code(anchor, before, now) or is_only_ours(anchor, before, now):
        verdict = MOVED if new_path else OK
    else:
        verdict = CODE_CHANGED
    if not new_path and new_symbol == anchor.symbol:
        new_symbol = None
    return Finding(anchor, verdict, before, now, new_path, new_symbol)
