"""From verdicts to the new bytes of each note."""

from collections.abc import Sequence

from stilltrue.changes.plan import Change
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import Problem, TextError
from stilltrue.forking import forked_map
from stilltrue.progress import Progress, no_progress
from stilltrue.review.callout import callout_key, named_in_callout, with_callout, without_callout
from stilltrue.review.callout_text import (
    closing_lines,
    doubt_parts,
    finding_lines,
    passage_lines,
    report_key,
    telling_lines,
)
from stilltrue.review.marks import JudgedNote, Showing, property_edits
from stilltrue.review.sentences import passages_naming
from stilltrue.review.showing import showing_of
from stilltrue.review.status import splice_marks
from stilltrue.vault.frontmatter.splice import Edits
from stilltrue.vault.vault import Vault


def _spliced(job: tuple[str, Edits]) -> str | tuple[int, str]:
    """The new text, or the line and cause of a refusal."""
    try:
        return splice_marks(*job)
    except TextError as error:
        return error.line, str(error)


def _with_report(judged: JudgedNote, showing: Showing, vault: Vault, repos: Repos) -> str:
    text, level = judged.note.text, vault.config.evidence
    if showing.findings is None or showing.is_empty:
        return without_callout(text) if showing.is_empty else text
    key = report_key([finding.anchor for finding in showing.findings], showing.doubts, level)
    if key == callout_key(text) and named_in_callout(text, showing.ids) in (None, set(showing.ids)):
        return text
    lines, telling, said = list[str](), dict[str, list[str]](), set[str]()
    for doubts, part in doubt_parts(showing.doubts, repos, level):
        lines += [*part, ""]
        telling = {doubt.id: part[:1] for doubt in doubts} | telling
        said.update([doubts[0].sentence] if len(part) > 1 else ())
    for seen, finding in zip(showing.seen_ids, showing.findings, strict=True):
        passages = passages_naming(judged.note, finding, vault.cache)
        part = finding_lines(finding, repos, level) + passage_lines(finding, passages, said, repos, level)
        lines += [*part, ""]
        telling[seen] = telling_lines(part)
        said.update(each.sentence for each in passages[:1])
    waiting = len({doubt.id for doubt in judged.prose.doubts}.difference(showing.origins))
    return with_callout(text, [*lines, *closing_lines(showing.findings, waiting)], key, telling)


def plan_notes(
    vault: Vault, repos: Repos, notes: Sequence[JudgedNote], progress: Progress = no_progress
) -> tuple[list[Change], list[Problem]]:
    config, jobs = vault.config, []
    for judged in progress(notes, "Gathering evidence"):
        showing = showing_of(judged, repos, config.evidence)
        # The callout first: the old marks tell which one is ours.
        text = _with_report(judged, showing, vault, repos)
        edits = property_edits(judged, showing, vault.today, config.reverify_days)
        if edits or text != judged.note.text:
            jobs.append((judged.note, (text, edits)))
    changes, problems = [], []
    spliced = forked_map(_spliced, [job for _, job in jobs], least_share=50)
    for (note, _), result in zip(jobs, spliced, strict=True):
        if not isinstance(result, str):
            problems.append(Problem(note.path, *result))
        elif result != note.text:
            changes.append(Change(note.path, note.data, result.encode()))
    return changes, problems
