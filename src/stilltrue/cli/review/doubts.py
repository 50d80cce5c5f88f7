"""Doubts as a person reads them: under the commit that caused them, the worst first."""

import os
import re
from collections import defaultdict
from collections.abc import Callable

import click

from stilltrue.actions.audit import AuditReport
from stilltrue.cli.output import is_terminal, printable
from stilltrue.prose.advice import advice
from stilltrue.prose.audit import AuditedNote
from stilltrue.prose.doubt import QUOTE, Doubt, joined_facts
from stilltrue.vault.markdown.plain_text import plain_sentence
from stilltrue.wording import counted, some

_MOST_CAUSES, _MOST_SENTENCES, _MOST_DOUBTS = 6, 3, 3
_WIDTH = 180  # of a sentence

_Sentence = tuple[AuditedNote, list[Doubt]]


def _styled(text: str, **style: object) -> str:
    colours = is_terminal() and not os.environ.get("NO_COLOR")
    return click.style(printable(text), **style) if colours else printable(text)  # type: ignore[arg-type]


def _echo(line: str = "") -> None:
    click.echo(line, color=True)


def _causes(report: AuditReport) -> list[list[_Sentence]]:
    """Group the sentences by commit. First comes the one that reaches most notes, and links to them."""
    causes: dict[tuple[str, str | None], dict[tuple[str, tuple[int, str]], _Sentence]] = defaultdict(dict)
    for each in report.notes:
        for doubt in each.doubts:
            key = (each.note.path, doubt.place)
            causes[doubt.repo, doubt.commit].setdefault(key, (each, []))[1].append(doubt)

    def weight(sentences: list[_Sentence]) -> tuple[int, ...]:
        firm = [each for each, doubts in sentences if any(doubt.firm for doubt in doubts)]
        living = {each.note.path for each in firm if not each.record}
        worst = min(doubt.rank[1] for _, doubts in sentences for doubt in doubts)
        return -sum(1 + report.links.get(path, 0) for path in living), not firm, worst, -len(sentences)

    # The report's order of the notes holds within a tier.
    return sorted((sorted(cause.values(), key=_tier) for cause in causes.values()), key=weight)


def _tier(sentence: _Sentence) -> tuple[bool, bool]:
    each, doubts = sentence
    return each.record, not any(doubt.firm for doubt in doubts)


def _sample(sentences: list[_Sentence]) -> list[_Sentence]:
    """Choose a few, from different notes where there are several, to show how far the commit reaches."""
    firsts = {each.note.path: (each, doubts) for each, doubts in reversed(sentences)}
    ordered = sorted(
        sentences, key=lambda sentence: (_tier(sentence), firsts[sentence[0].note.path] != sentence)
    )
    return sorted(ordered[:_MOST_SENTENCES], key=sentences.index)


def print_doubts(report: AuditReport, in_full: bool) -> None:
    causes = _causes(report)
    shown = causes if in_full else causes[:_MOST_CAUSES]
    for sentences in shown:
        first, notes = sentences[0][1][0], {each.note.path for each, _ in sentences}
        _print_commit(first.repo, first.commit or "", first.day or "", first.subject or "")
        sample = sentences if in_full else _sample(sentences)
        for each, doubts in sample:
            print_sentence(
                each.note.path,
                each.record,
                doubts if in_full else sorted(doubts, key=lambda doubt: doubt.rank)[:_MOST_DOUBTS],
            )
        if rest := len(sentences) - len(sample):
            total = f"{counted(len(sentences), 'sentence')} in {counted(len(notes), 'note')}"
            _echo(_styled(f"  and {rest:,} more: {total}", dim=True))
        _echo()
    if hidden := causes[len(shown) :]:
        _echo(
            f"And {counted(sum(map(len, hidden)), 'sentence')} from {counted(len(hidden), 'other commit')}.\n"
        )
    if plans := [each.note.path for each in report.notes if each.withholds_fixes]:
        _echo(printable(f"No fix is offered in what looks like a plan or a report: {some(plans)}."))
        _echo("If such a note should describe today's code, give it the property `record: false`.\n")
    if not in_full and (hidden or any(len(sentences) > _MOST_SENTENCES for sentences in shown)):
        click.echo("`stilltrue audit NOTE` shows all of one note, and --all shows everything.", err=True)


def _print_commit(repo: str, commit: str, day: str, subject: str) -> None:
    cut = subject if len(subject) <= 80 else subject[:79] + "…"
    _echo(
        f"{_styled(f'{repo} {commit[:7]}', fg='yellow')} {_styled(day, dim=True)} {_styled(cut, bold=True)}"
    )


def print_sentence(note: str, is_record: bool, shown: list[Doubt]) -> None:
    place = _styled(f"{note}:{shown[0].line}", fg="cyan")
    _echo(f"  {place}{_styled(' (record)', dim=True) if is_record else ''}")
    if shown[0].sentence:
        _echo(f"    {_marked(shown[0].sentence, [doubt.text for doubt in shown if doubt.kind != QUOTE])}")
    for kind, firm in dict.fromkeys((doubt.kind, doubt.firm) for doubt in shown):
        label = _styled(f"{kind}:", fg="red") if firm else _styled(f"{kind}?:", fg="yellow")
        alike = (doubt.now for doubt in shown if (doubt.kind, doubt.firm) == (kind, firm))
        for now in joined_facts(alike):
            _echo(f"    {label} {printable(now)}")
    for evidence in dict.fromkeys(filter(None, (doubt.evidence for doubt in shown))):
        _echo(f"      {_styled(evidence, dim=True)}")
    for line in dict.fromkeys(filter(None, map(advice, shown))):
        _echo(f"    {_styled(line, fg='green')}")


def _marked(sentence: str, texts: list[str]) -> str:
    return sentence_with_marks(sentence, texts, lambda text: _styled(text, fg="red", bold=True))


def sentence_with_marks(
    sentence: str, texts: list[str], style: Callable[[str], str] = printable, width: int = _WIDTH
) -> str:
    """The words in doubt stand out, in a pipe too."""
    sentence = plain_sentence(sentence, texts)
    start = max(0, sentence.find(texts[0])) if texts else 0
    if len(sentence) > width:
        first = sentence.rfind(" ", 0, max(0, min(start - width // 2, len(sentence) - width))) + 1
        last = sentence.find(" ", max(first + width, start + len(texts[0]) if texts else 0))
        sentence = "… " * (first > 0) + (f"{sentence[first:last]} …" if last > 0 else sentence[first:])
    doubted = "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"
    parts = re.split(rf"(`(?:{doubted})`|(?<![\w`/])(?:{doubted})(?!\w))", sentence)
    # A list has several code spans, and keeps them all.
    parts[1::2] = (re.sub("^`([^`]*)`$", r"\1", part) for part in parts[1::2])
    return "".join(style(f"»{part}«") if number % 2 else printable(part) for number, part in enumerate(parts))


def print_touched(report: AuditReport) -> None:
    by_commit = defaultdict(list)
    for path, touches in (report.touched or {}).items():
        for touch in touches:
            by_commit[touch.day, touch.repo, touch.commit, touch.subject].append((path, touch))
    for (day, repo, commit, subject), rows in sorted(by_commit.items(), reverse=True):
        _print_commit(repo, commit, day, subject)
        for path, touch in rows:
            _echo(
                f"  {_styled(f'{path}:{touch.line}', fg='cyan')}\n    {_marked(touch.sentence, [touch.text])}"
            )
            change = printable(f"`{touch.file}::{touch.symbol}` has changed")
            _echo(f"    {_styled('touched:', dim=True)} {change}")
        _echo()


def summary(report: AuditReport) -> str:
    notes = report.notes
    firm, doubts = sum(len(each.firm) for each in notes), sum(len(each.doubts) for each in notes)
    found = f"{counted(firm, 'firm doubt')} in {counted(sum(bool(each.firm) for each in notes), 'note')}"
    found = found if firm else "No firm doubt" if doubts else "No doubt"
    found += f", and {doubts - firm:,} less sure (?)" if doubts > firm else ""
    mentions = counted(sum(each.mentions for each in notes), "mention")
    read = f"Read {mentions} of code in {counted(len(notes), 'note')}"
    dismissed = sum(len(each.dismissed) for each in notes)
    parts = [f"{found}.", f"{dismissed:,} dismissed." if dismissed else "", f"{read}."]
    if report.records:
        parts.append(f"--all also reads {counted(report.records, 'record')}: plans, reports and logs.")
    return " ".join(filter(None, parts))
