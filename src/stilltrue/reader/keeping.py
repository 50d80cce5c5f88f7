"""Which findings stand after a reading, and what the vault's file of findings is to hold.

A reading is first kept on this machine. The vault's file is then planned from that, so a kill, a rejected
push or a reset loses nothing that was paid for.
"""

import time
from collections.abc import Collection

from stilltrue.changes.plan import Change
from stilltrue.codebase.repos.repo import Repo
from stilltrue.paths import composed
from stilltrue.prose.markable import takes_marks
from stilltrue.prose.model.finding import (
    FINDINGS_FILE,
    PRIVATE,
    WITHDRAWN,
    ModelFinding,
    findings_text,
    shared_findings,
)
from stilltrue.prose.model.places import NoteLines, QuotePlace, by_note, with_other_holders
from stilltrue.reader.answer import CheckedAnswer
from stilltrue.reader.sections import Section
from stilltrue.reader.shown_code import ShownCode
from stilltrue.review.line_files import plan_line_file
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault

# For so long a finding waits for a quote that is gone, which an undo may bring back.
_DORMANT_SECONDS = 90 * 86400


def after_reading(
    vault: Vault,
    own: list[ModelFinding],
    note: Note,
    section: Section,
    repos: list[Repo],
    answer: CheckedAnswer,
) -> list[ModelFinding]:
    """Return this machine's findings with those of one answer, and with what that withdraws."""
    lines, findings = NoteLines(note), {each.key: each for each in own}
    known = {each.key: each for each in shared_findings(vault)} | findings
    new = {each: lines.places_of(each) for each in answer.findings}
    for old in by_note(vault, known.values()).get(note.path, ()):
        places = [each for each in lines.places_of(old) if section.first <= each.line <= section.last]
        repo = next((each for each in repos if each.name == old.repo), None)
        if old.local == WITHDRAWN or not places or not repo:
            continue
        rivals = [each for each in new if _is_repeated(old, places, each, new[each])]
        is_outdone = not old.sure and any(each.sure for each in rivals)
        if is_outdone or _is_over(old, places, repo, is_repeated=bool(rivals)):
            findings[old.key] = old._replace(local=WITHDRAWN)
        else:  # in its old words, so that a dismissal goes on holding
            new = {each: at for each, at in new.items() if each not in rivals}
    return list((findings | {each.key: with_other_holders(vault, each) for each in new}).values())


def _is_repeated(
    old: ModelFinding, places: list[QuotePlace], new: ModelFinding, at: list[QuotePlace]
) -> bool:
    return any(
        one.overlaps(other.start, other.end) or (one.line == other.line and old.proof == new.proof)
        for one in places
        for other in at
    )


def _is_over(old: ModelFinding, places: list[QuotePlace], repo: Repo, is_repeated: bool) -> bool:
    """Tell whether a finding's line was edited or its evidence has left. Silence alone withdraws nothing."""
    if not is_repeated and all(each.place != old.place for each in places):
        return True
    # Before a fetch, the evidence of another machine's finding is missing because it has not come yet.
    is_behind = repo.revision.commit != old.read_at and (
        repo.is_ancestor(repo.revision.commit, old.read_at)
        or (not repo.at(old.read_at) and bool(repo.remotes))
    )
    return not is_behind and not repo.derived(ShownCode).still_proves(old)


def plan_findings(vault: Vault, own: list[ModelFinding]) -> tuple[list[Change], list[ModelFinding], set[str]]:
    """Return the changes to the vault, this machine's findings after them, and the notes that they affect."""
    stored = {each.key: each for each in shared_findings(vault)}
    shared, own = _current(vault, stored.values()), list(_current(vault, own).values())
    private = _private_paths(vault, {each.note for each in own})
    own = [
        each if each.local == WITHDRAWN else each._replace(local=PRIVATE * (each.note in private))
        for each in own
    ]
    if missing := {each.key for each in own if not each.local} - shared.keys():
        # What the file's history has and the file lacks was withdrawn on another machine.
        history = vault.checkout and vault.checkout.git.ask(
            "log", "-p", "--format=", "HEAD", "--", FINDINGS_FILE
        )
        own = [
            each._replace(local=WITHDRAWN) if each.key in missing and each.key in (history or "") else each
            for each in own
        ]
    for each in own:
        if each.local == WITHDRAWN:
            shared.pop(each.key, None)
        elif not each.local:
            shared.setdefault(each.key, each)
    if vault.config.evidence == "none":
        shared = {key: _wordless(each) for key, each in shared.items()}
    affected = {each.note for each in set(stored.values()) ^ set(shared.values())}
    if not affected:
        return [], own, affected
    return plan_line_file(vault, FINDINGS_FILE, findings_text(shared.values())), own, affected


def _wordless(finding: ModelFinding) -> ModelFinding:
    """Without its fix nobody can tell that words were added as it asks, so any edit of the line ends it."""
    is_unique = finding.is_unique and finding.quote not in finding.replacement
    return finding._replace(why="", replacement="", subject="", is_unique=is_unique)


def _current(vault: Vault, findings: Collection[ModelFinding]) -> dict[str, ModelFinding]:
    """Return the findings under their notes' present paths, less the old ones whose quote has gone."""
    paths, current = set(vault.audited_paths), {}
    for path, own in by_note(vault, findings).items():
        lines = NoteLines(vault.note(path)) if path in paths else None
        for each in own:
            if time.time() - each.time < _DORMANT_SECONDS or (
                lines and (lines.note.problem or lines.places_of(each))
            ):
                current[each.key] = each
    return current


def _private_paths(vault: Vault, paths: set[str]) -> set[str]:
    """Return the notes whose findings stay on this machine: those untracked, or that take no marks."""
    if not vault.checkout or not paths:
        return set()
    tracked = set(map(composed, vault.checkout.committed_blobs()))
    shown = (path for path in paths.intersection(vault.audited_paths) if composed(path) in tracked)
    return paths - {path for path in shown if takes_marks(vault.note(path), vault)}
