"""From verdicts to the new bytes of each note."""

from collections.abc import Sequence

from stilltrue.changes.plan import Change
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import Problem, TextError
from stilltrue.forking import forked_map
from stilltrue.review.callout import callout_key, with_callout, without_callout
from stilltrue.review.callout_text import report_key, report_lines
from stilltrue.review.marks import JudgedNote, property_edits
from stilltrue.vault.frontmatter.splice import Edits, splice
from stilltrue.vault.vault import Vault
from stilltrue.verdicts.judge import Progress, no_progress


def _spliced(job: tuple[str, Edits]) -> str | tuple[int, str]:
    """The new text, or the line and cause of a refusal."""
    try:
        return splice(*job)
    except TextError as error:
        return error.line, str(error)


def _with_report(text: str, judged: JudgedNote, repos: Repos, level: str) -> str:
    failing = judged.failing
    if judged.is_held:
        return text
    if not failing:
        return without_callout(text)
    key = report_key(failing, level)
    return text if key == callout_key(text) else with_callout(text, report_lines(failing, repos, level), key)


def plan_notes(
    vault: Vault, repos: Repos, notes: Sequence[JudgedNote], progress: Progress = no_progress
) -> tuple[list[Change], list[Problem]]:
    today, config = vault.today, vault.config
    edits = ((judged.note, property_edits(judged, today, config.reverify_days)) for judged in notes)
    jobs = {note.path: (note.text, wanted) for note, wanted in edits if wanted}
    spliced = dict(zip(jobs, forked_map(_spliced, list(jobs.values()), least_share=50), strict=True))
    changes, problems = [], []
    for judged in progress(notes, "Gathering evidence"):
        note = judged.note
        text = spliced.pop(note.path, note.text)
        if not isinstance(text, str):
            problems.append(Problem(note.path, *text))
        elif (text := _with_report(text, judged, repos, config.evidence)) != note.text:
            changes.append(Change(note.path, note.data, text.encode()))
    return changes, problems
