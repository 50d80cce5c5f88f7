"""Print what `audit --explain` tells of a note."""

from collections import defaultdict
from textwrap import fill

from stilltrue.actions.explain import ExplainedNote
from stilltrue.cli.output import say
from stilltrue.prose.explain import DOUBTED, PASSED, SILENCED, ExplainedMention
from stilltrue.wording import counted, some

_WIDTH = 110


def print_explanation(note: ExplainedNote) -> None:
    """First what raised a doubt, then what a wording silenced, and last the rest, by its reason."""
    say(note.path, "bold")
    say(f"  {note.reason}")
    for outcome in (DOUBTED, SILENCED):
        for each in note.mentions:
            if each.outcome == outcome:
                _print_in_full(each)
    passed: dict[str, list[ExplainedMention]] = defaultdict(list)
    for each in note.mentions:
        if each.outcome == PASSED:
            passed[each.findings[0].partition(" These were tried")[0]].append(each)
    for reason, mentions in passed.items():
        _print_folded(reason, mentions)
    if not note.mentions:
        say("  It names no code: it has no code span, path or fence.")
    if passed:
        say()
        say(
            "  `--json` gives each of these its date, the code that it means and the rules that were tried.",
            "dim",
        )
    say()


def _print_in_full(mention: ExplainedMention) -> None:
    say()
    say(f"  line {mention.line}: {mention.text}", "bold")
    if mention.written:
        say(f"    Written on {mention.written}, going by {mention.dated_by}.")
    if mention.definition:
        say(f"    It means {mention.definition}.")
    elif mention.repos:
        say(f"    Looked for in {', '.join(mention.repos)}.")
    for finding in mention.findings:
        say(f"    {finding}")


def _print_folded(reason: str, mentions: list[ExplainedMention]) -> None:
    lines: dict[str, dict[str, None]] = defaultdict(dict)
    for each in mentions:
        lines[each.text][str(each.line)] = None
    names = "; ".join(f"{text} ({some([*numbers], 3)})" for text, numbers in lines.items())
    say()
    say(f"  {counted(len(mentions), 'other mention')}, each with its line: {reason}", "bold")
    indent = " " * 4
    say(
        fill(
            names,
            _WIDTH,
            initial_indent=indent,
            subsequent_indent=indent,
            break_long_words=False,
            break_on_hyphens=False,
        )
    )
