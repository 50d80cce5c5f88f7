"""From verdicts to the new bytes of each note."""

from collections.abc import Iterable
from datetime import date

from stilltrue.changes.plan import Change
from stilltrue.codebase.repos import Repos
from stilltrue.config import VaultConfig
from stilltrue.errors import Problem, TextError
from stilltrue.reconcile.callout import callout_key, with_callout, without_callout
from stilltrue.reconcile.callout_text import report_key, report_lines
from stilltrue.reconcile.marks import JudgedNote, property_edits
from stilltrue.vault.splice import splice


def plan_note(judged: JudgedNote, repos: Repos, config: VaultConfig) -> Change | None:
    """Raises TextError for a note that cannot be edited safely."""
    note, failing = judged.note, judged.failing
    edits = property_edits(judged, date.today(), config.reverify_days)
    text = splice(note.text, edits) if edits else note.text
    if judged.is_held:
        pass
    elif not failing:
        text = without_callout(text)
    elif (key := report_key(failing, config.evidence)) != callout_key(text):
        text = with_callout(text, report_lines(failing, repos, config.evidence), key)
    return None if text == note.text else Change(note.path, note.data, text.encode())


def plan_notes(
    notes: Iterable[JudgedNote], repos: Repos, config: VaultConfig
) -> tuple[list[Change], list[Problem]]:
    changes, problems = [], []
    for judged in notes:
        try:
            if change := plan_note(judged, repos, config):
                changes.append(change)
        except TextError as error:
            problems.append(error.at(judged.note.path))
    return changes, problems
