"""Splice new anchors into their notes, and foresee which of the notes they would make stale."""

from stilltrue.changes.plan import Change
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import TextError
from stilltrue.migrate.migration import Skipped
from stilltrue.progress import Progress
from stilltrue.review.judging import judge_notes
from stilltrue.vault.anchors import Anchor, append_edits
from stilltrue.vault.frontmatter.splice import splice
from stilltrue.vault.note import Note, parse_note
from stilltrue.vault.vault import Vault
from stilltrue.verdicts.parse_ahead import parse_ahead

# In batches, as a report keeps the code that it judged in memory.
_NOTES_AT_ONCE = 50


def add_anchors(
    vault: Vault, repos: Repos, anchors: dict[str, list[Anchor]], progress: Progress
) -> tuple[list[Change], list[Skipped], list[str]]:
    """Plan the edits. Also gives the notes that cannot be edited, and those that would go stale."""
    jobs = [(vault.note(path), new) for path, new in anchors.items() if new]
    parse_ahead(jobs, repos, worktree=False, today=vault.today)

    def added(batch: list[tuple[Note, list[Anchor]]]) -> tuple[dict[str, bytes], list[object], list[str]]:
        later, refusals = [], list[object]()
        for note, new in batch:
            try:
                text = splice(note.text, append_edits(note, new), note.properties)
                later.append(parse_note(note.path, text.encode()))
            except TextError as error:
                refusals.append(tuple(error.at(note.path)))
        contents = {note.path: note.data for note in later}
        report = judge_notes(vault.after(contents), repos, later, prose=False)
        failing = (judged.note for judged in report.notes if any(found.fails for found in judged.findings))
        return contents, refusals, [note.path for note in failing if note.status != "stale"]

    batches = [jobs[start : start + _NOTES_AT_ONCE] for start in range(0, len(jobs), _NOTES_AT_ONCE)]
    changes, skipped, stale = [], [], []
    for contents, refusals, paths in repos.spread(added, batches, 1, progress, "Checking the new anchors"):
        changes += [Change(path, vault.note(path).data, new) for path, new in contents.items()]
        skipped += [Skipped(*refusal) for refusal in refusals]
        stale += paths
    return changes, skipped, stale
