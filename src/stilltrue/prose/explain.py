"""Why each sentence of a note was doubted or let pass."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import TextError
from stilltrue.progress import Progress
from stilltrue.prose.answers import HistoryQuestions
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.targets import target_rows
from stilltrue.prose.engine import rules_for, run_rules
from stilltrue.prose.fix_limits import barring_cue
from stilltrue.prose.harmless import why_harmless
from stilltrue.prose.rules.statements import stated
from stilltrue.prose.rulings import Ruling
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.work import tells_of_work, work_cue
from stilltrue.vault.markdown.blocks import Stretch
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault

DOUBTED, SILENCED, PASSED = "doubted", "silenced", "passed"

_DATED_BY = {
    "commit": "the vault's history",
    "import": "the commit that imported the note",
    "note": "the note's own date",
    "uncommitted": "the clock, as it is not committed",
}


class ExplainedMention(NamedTuple):
    """What the rules knew of one mention, and what they made of it."""

    line: int
    text: str
    written: str | None  # the day
    dated_by: str | None
    repos: list[str]
    definition: str | None  # as `repo:path::symbol`
    findings: list[str]  # full sentences
    outcome: str  # DOUBTED, SILENCED or PASSED


def explain_notes(
    vault: Vault, repos: Repos, notes: list[Note], progress: Progress
) -> dict[str, list[ExplainedMention]]:
    """Explain every mention of these notes, by the note's path."""
    questions = HistoryQuestions(vault, repos)
    contexts = questions.contexts_of([(note, questions.dated(note)) for note in notes])
    return {
        each.note.path: _explain(each, tells_of_work(each.note, vault))
        for each in progress(contexts, "Explaining")
    }


def _explain(context: NoteContext, is_of_work: bool) -> list[ExplainedMention]:
    rulings: dict[tuple[int, int], list[Ruling]] = {}
    for ruling in run_rules(context, context.all_mentions)[0]:
        if is_of_work and not ruling.silenced_by and (cue := work_cue(context.note, ruling.doubt)):
            ruling = ruling._replace(silenced_by=f"the note is a plan or a record, and {cue.reason}")
        rulings.setdefault((ruling.doubt.start, ruling.doubt.end), []).append(ruling)
    rows = []
    for mention in _worth_telling(context.all_mentions, rulings):
        own = rulings.pop((mention.start, mention.end), [])
        moment, repos = context.moment(mention), [code.repo.name for code in context.repos_for(mention)]
        meant = (row[3:6] for row in target_rows(context, mention) if row[-1])
        definition = next(
            (f"{repo}:{file}" + f"::{symbol}" * bool(symbol) for repo, file, symbol in meant), None
        )
        findings = [_finding(context.note, each) for each in own]
        if any(not each.silenced_by for each in own) and (cue := barring_cue(context.note, mention)):
            findings.append(f"No fix is offered here, because {cue.reason}.")
        findings = findings or [_why_none(context, mention, definition)]
        findings += (asides := [*_about_values(context, mention)])
        outcome = _outcome(own) if own or asides else PASSED
        text, day = mention.text.strip().partition("\n")[0], moment.day.isoformat() if moment.day else None
        dated_by = _DATED_BY.get(moment.source)
        rows.append(ExplainedMention(mention.line, text, day, dated_by, repos, definition, findings, outcome))
    for found in rulings.values():  # those in plain words
        doubt = found[0].doubt
        findings, outcome = [_finding(context.note, each) for each in found], _outcome(found)
        rows.append(
            ExplainedMention(doubt.line, doubt.text, None, None, [doubt.repo], None, findings, outcome)
        )
    return sorted(rows, key=lambda row: row.line)


def _outcome(rulings: list[Ruling]) -> str:
    return SILENCED if all(each.silenced_by for each in rulings) else DOUBTED


def _worth_telling(mentions: Iterable[Mention], ruled: Collection[Stretch]) -> Iterable[Mention]:
    """One mention for each stretch. A span that names nothing gives way to the command that it is."""
    chosen: dict[Stretch, Mention] = {}
    for each in mentions:
        place = each.start, each.end
        # Most words of an example are no claim.
        is_claim = not each.is_loose or each.terms or each.file or place in ruled
        if is_claim and (place not in chosen or not (chosen[place].words or chosen[place].file)):
            chosen[place] = each
    return chosen.values()


def _finding(note: Note, ruling: Ruling) -> str:
    doubt, silenced_by = ruling
    rule = f"`{doubt.kind}`" + f", in the form `{doubt.form}`," * bool(doubt.form)
    found = f"The rule {rule} found that {doubt.now}, since commit {(doubt.commit or '')[:7]}."
    if silenced_by:
        return f"{found} That raises no doubt, because {silenced_by}."
    if doubt.firm and (reason := why_harmless(note, doubt)):
        return f"{found} That is a doubt, but does not mark the note, because {reason}."
    return f"{found} That is {'a firm doubt' if doubt.firm else 'a doubt, but too weak to mark the note'}."


def _why_none(context: NoteContext, mention: Mention, definition: str | None) -> str:
    if not (mention.words or mention.file or mention.terms):
        return "It is not checked: a plain word is in any code by chance. Write it qualified, or as a call."
    if not context.repos_for(mention):
        return "It is not checked, as no known repo is tied to it."
    if context.moment(mention).source in ("uncommitted", "unknown"):
        return "It counts as written today, so no commit can have made it false."
    with suppress(TextError):
        is_known = (context.knows(code, mention) for code in context.repos_for(mention))
        if not (definition or mention.terms or any(is_known)):
            return "The code did not have it when it was written, so no commit can have made it false."
    kinds = ", ".join(dict.fromkeys(f"`{rule.kind}`" for rule in rules_for(mention)))
    return f"No rule found a change that makes it false. These were tried: {kinds}."


def _about_values(context: NoteContext, mention: Mention) -> Iterator[str]:
    said = stated(context.note.text, mention, context.neighbours(mention)) if mention.name else {}
    cues = {each.cue: each.spelled for each in said.values() if each.cue}
    for cue, spelled in cues.items():
        value = context.note.text[spelled.start : spelled.end]
        yield f"The value {value} is no plain claim, because {cue.reason}."
