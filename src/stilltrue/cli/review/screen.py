"""One note of a review, with what stands against it."""

import textwrap

from stilltrue.cli.output import console, is_terminal, say
from stilltrue.cli.review.diff import explanation_lines
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.review.explanation import Explanation, own_body
from stilltrue.wording import printable

_SIDE_BY_SIDE_COLUMNS = 120


def show_note(explanation: Explanation, repos: Repos, position: str, in_full: bool = False) -> None:
    """The whole note only on request, or where no passage of it is known to matter."""
    judged, evidence = explanation.judged, explanation_lines(explanation, repos, in_full, "`m`")
    note, by_hand = judged.note, judged.earlier_status.lower() == "stale"
    failing = [anchor for anchor in explanation.anchors if anchor.finding.fails]
    is_quoted = all(anchor.passages for anchor in failing) and (failing or explanation.doubts)
    is_mended = not (judged.reason or judged.is_held or by_hand)
    body = "" if (is_quoted or is_mended) and not in_full else printable(own_body(note)).strip()
    if by_hand:
        evidence.insert(0, ("Marked stale by hand.", "bold"))
    if is_mended:
        evidence.append(("Nothing flags it any more. `a` takes its marks out.", "bold green"))
    if not is_terminal():
        say(
            "\n".join(
                [f"== {note.path} ({position})", *[body, ""] * bool(body), *(line for line, _ in evidence)]
            )
        )
        return
    from rich.table import Table
    from rich.text import Text

    from stilltrue.cli.review.rendering import PrintableMarkdown

    screen = console()
    screen.rule(Text(printable(f"{note.path} ({position})"), "bold"))
    is_beside = bool(body) and screen.width >= _SIDE_BY_SIDE_COLUMNS
    width = screen.width * 3 // 5 - 4 if is_beside else screen.width
    code = Text("\n").join(Text(_hanging(printable(line), width), style) for line, style in evidence)
    if not is_beside:
        screen.print(*[PrintableMarkdown(body), ""] * bool(body), code)
        return
    sides = Table.grid(expand=True, padding=(0, 3))
    sides.add_column(ratio=2)
    sides.add_column(ratio=3, overflow="fold")
    sides.add_row(PrintableMarkdown(body), code)
    screen.print(sides)


def _hanging(line: str, width: int) -> str:
    """What wraps stays to the right of where its line began."""
    indent = " " * min(len(line) - len(line.lstrip()) + 4, width // 2)
    return textwrap.fill(line.expandtabs(4), max(width, 1), subsequent_indent=indent, break_on_hyphens=False)
