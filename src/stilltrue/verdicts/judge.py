"""The verdict on any anchor, be it invalid, or in a repo that is absent or behind."""

from collections.abc import Sequence
from contextlib import suppress

from stilltrue.codebase.languages import language_of
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.symbols.formats import format_of
from stilltrue.codebase.symbols.spelling import own_name
from stilltrue.codebase.tracking.location import AmbiguousError, means_whole_file
from stilltrue.config import repo_key
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.note_history.stamps import StampHistory
from stilltrue.vault.anchors import Anchor
from stilltrue.vault.note import Note
from stilltrue.vault.stamps import Stamp
from stilltrue.vault.vault import Vault
from stilltrue.verdicts.anchor_context import AnchorContext
from stilltrue.verdicts.clone_state import BehindError, absent_repo
from stilltrue.verdicts.findings import INVALID, MOVED, OK, SYMBOL_MISSING, UNCHECKED, Finding
from stilltrue.verdicts.other_repos import repointed
from stilltrue.verdicts.pins import pinned_identity
from stilltrue.verdicts.scip_anchors import with_scip_string


class Judge:
    """For the anchors of these notes. Writes nothing."""

    def __init__(self, vault: Vault, repos: Repos, notes: Sequence[Note], worktree: bool) -> None:
        self.repos, self.worktree, self.today = repos, worktree, vault.today
        self.history = StampHistory(vault)
        self.watch = vault.config.watch
        self.judged_repos: set[Repo] = set()

    def anchor(self, note: Note, anchor: Anchor, reported: Stamp | None, accept_all: bool) -> Finding:
        if fault := anchor.fault or _spelling_fault(anchor):
            return Finding(anchor, INVALID, detail=fault)
        if anchor.too_new:
            return Finding(anchor, UNCHECKED, detail="a later stilltrue wrote these pins. Upgrade this one")
        if anchor.watch == "none":
            return Finding(anchor._replace(seen=None), OK)
        repo = self.repos.get(anchor.repo)
        if repo is None:
            return Finding(anchor, UNCHECKED, detail=_why_no_repo(anchor.repo, self.repos))
        try:
            head = (self.worktree and repo.worktree) or repo.judged
            self.judged_repos.add(repo)
            finding = AnchorContext(note, self.history, repo, head, self.today).judge(
                anchor.watching(self.watch), reported, accept_all
            )
            if moved := self._in_new_repo(note, finding, repo, accept_all):
                return moved
            return _with_warning(with_scip_string(anchor, finding, repo, head), head)
        except AmbiguousError as error:
            return Finding(anchor, INVALID, detail=str(error))
        except (BehindError, TextError, GitError) as error:
            return Finding(anchor, UNCHECKED, detail=str(error))

    def _in_new_repo(self, note: Note, lost: Finding, repo: Repo, accept_all: bool) -> Finding | None:
        """The verdict on lost code in the repo to which it has moved, if it has."""
        if not (found := repointed(lost, repo, self.repos)):
            return None
        anchor, new_repo, before = found
        context = AnchorContext(note, self.history, new_repo, new_repo.judged, self.today)
        finding = context.judge(anchor, None, accept_all, before)
        if further := self._in_new_repo(note, finding, new_repo, accept_all):
            return further
        if lost.anchor.missing and finding.verdict == SYMBOL_MISSING:
            return None  # a person has accepted that it is gone, and so it is
        self.judged_repos.add(new_repo)
        new = finding.repaired
        return finding._replace(
            verdict=MOVED if finding.holds else finding.verdict,
            new_repo=new.repo,
            new_path=new.path,
            new_symbol=new.symbol,
        )


def _with_warning(finding: Finding, head: Snapshot) -> Finding:
    """Say so where a `symbol` narrows nothing."""
    path, name = finding.anchor.path, finding.anchor.symbol
    if finding.verdict != OK or not name or language_of(path) or pinned_identity(finding.anchor):
        return finding
    with suppress(TextError):
        if source := means_whole_file(head, path, name) and head.source(path):
            cause = f"`{name}` names nothing in it" if format_of(path) else "no grammar reads it"
            detail = f"all of {path} is watched, as {source.outline.fault or cause}. Leave `symbol` out"
            return finding._replace(detail=detail + (", or correct it" if format_of(path) else ""))
    return finding


def _spelling_fault(anchor: Anchor) -> str | None:
    if anchor.symbol and not (anchor.pin and anchor.pin.check == anchor.check) and language_of(anchor.path):
        try:
            own_name(anchor.symbol)
        except TextError as error:
            return str(error)
    return None


def _why_no_repo(name: str, repos: Repos) -> str:
    """An anchor with no `repo` takes its note's project for one, and the settings may say otherwise."""
    meant = [repo.name for repo in repos.all if repo_key(name) in map(repo_key, repo.config.projects)]
    if meant:
        return f"{name} is a project, not a repo. Set the anchor's `repo` to {' or '.join(sorted(meant))}"
    return absent_repo(name)
