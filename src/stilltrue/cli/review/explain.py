"""Print what `audit --explain` tells of a note."""

from stilltrue.actions.explain import ExplainedNote
from stilltrue.cli.output import say


def print_explanation(note: ExplainedNote) -> None:
    say(note.path, "bold")
    say(f"  {note.reason}")
    for each in note.mentions:
        say()
        say(f"  line {each.line}: {each.text}", "bold")
        if each.written:
            say(f"    Written on {each.written}, going by {each.dated_by}.")
        if each.definition or each.repos:
            say(
                f"    It means {each.definition}."
                if each.definition
                else f"    Looked for in {', '.join(each.repos)}."
            )
        for finding in each.findings:
            say(f"    {finding}")
    if not note.mentions:
        say("  It names no code: it has no code span, path or fence.")
    say()
