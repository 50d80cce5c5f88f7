"""`stilltrue status`."""

from collections.abc import Iterator

import click

from stilltrue.actions.overview import Unread, count_unread, look_over
from stilltrue.cli.options import as_of_option, json_option, with_workspace
from stilltrue.cli.output import console, is_terminal, print_json, print_problems, progress, say, warn
from stilltrue.overview.groups import TOP_FOLDER
from stilltrue.overview.standing import Tally
from stilltrue.overview.status import Status
from stilltrue.vault.markdown.quoting import on_one_line
from stilltrue.wording import counted, in_words
from stilltrue.workspace import Workspace

_MOST_PROJECTS, _MOST_CAUSES, _MOST_PROBLEMS = 6, 3, 3
_LABEL, _NAME, _SUBJECT, _BAR = 14, 30, 40, 16  # widths
_BLOCKS = (("█", "red"), ("▓", "yellow"), ("▒", "green"), ("░", "bright_black"))


@click.command()
@as_of_option
@json_option
@with_workspace
def status(workspace: Workspace, as_json: bool) -> None:
    """Show the whole vault on one screen, and the next thing to do.

    It needs no set-up, writes nothing, and exits 0 whatever it finds.
    """
    found, standings = look_over(workspace, progress)
    for warning in standings.warnings:
        warn(warning)
    unread = Unread(0, 0) if workspace.standpoint.past else count_unread(workspace, progress)
    if as_json:
        print_json(found.as_json() | unread._asdict())
        return
    print_problems(found.problems[:_MOST_PROBLEMS])
    if more := len(found.problems[_MOST_PROBLEMS:]):
        warn(f"And {counted(more, 'more problem')}, which `stilltrue check` lists.")
    tally = found.tally
    kinds = f"{tally.living:,} living, {counted(tally.records, 'record')}"
    say(f"{workspace.root.name}: {counted(tally.notes, 'note')} ({kinds})\n", "bold")
    for label, text in _rows(found, unread):
        say(f"{label:{_LABEL}}{on_one_line(text)}")
    _print_projects(found)
    if found.next:
        say(f"\n{'Next':{_LABEL}}`{found.next.command}`: {found.next.why}", "bold cyan")
    elif not workspace.standpoint.past:
        say("\nNothing to do.", "bold green")


def _rows(found: Status, unread: Unread) -> Iterator[tuple[str, str]]:
    tally, wait, run = found.tally, found.longest_wait, found.last_run
    share = f" ({100 * tally.watched // tally.living}%)" if tally.living else ""
    yield "Watched", f"{tally.watched:,} of {counted(tally.living, 'living note')}{share}"
    reasons = ", ".join(f"{count:,} {in_words(reason)}" for reason, count in found.reasons.items())
    yield "Stale", f"{tally.stale:,}: {reasons}" if reasons else "none"
    if tally.doubted:
        yield (
            "Doubted",
            f"{tally.doubted:,}{' more' * bool(tally.stale)} not marked, though the code has moved on",
        )
    if tally.unchecked:
        yield "Unchecked", f"{tally.unchecked:,} that cannot be fully judged here"
    if unread.due:
        yield (
            "Due to read",
            f"{unread.due:,}, of which {unread.unread:,} never read by a model (`stilltrue read`)",
        )
    if wait:
        yield "Longest wait", f"{counted(wait.days, 'day') if wait.days else 'under a day'}: {wait.path}"
    for number, (cause, notes) in enumerate(found.causes[:_MOST_CAUSES]):
        commit = f"{cause.repo} {cause.commit[:7]} {_cut(cause.subject, _SUBJECT)}"
        yield "" if number else "Top causes", f"{counted(notes, 'note')}: {commit}"
    yield "Broken links", f"{found.broken_links:,}" if found.broken_links else "none"
    who = "" if not run or run.commit else ", this machine's timer" + " failed" * run.failed
    yield "Last run", f"{run.date}{who}: {_cut(run.summary, 60)}" if run else "none committed"


def _print_projects(found: Status) -> None:
    projects = [(name, each) for name, each in found.projects.items() if each.living or each.stale]
    shown = [(_name(name), tally) for name, tally in projects[:_MOST_PROJECTS]]
    if not shown:
        return
    width = max(_LABEL - 2, *(len(name) for name, _ in shown))
    # Once the notes are marked, a column of zeros would read as if there were no doubts.
    has_doubted = bool(found.tally.doubted)
    say(f"\n{'Project':{width}}  Living  Watched  Stale{'  Doubted' * has_doubted}", "bold")
    for name, each in shown:
        counts = f"{each.living:8,}{each.watched:9,}{each.stale:7,}" + f"{each.doubted:9,}" * has_doubted
        _print_with_bar(f"{name:{width}}{counts}", each)
    if rest := [tally for _, tally in projects[_MOST_PROJECTS:]]:
        stale, doubted = sum(each.stale for each in rest), sum(each.doubted for each in rest)
        say(
            f"and {len(rest):,} more, with {stale:,} stale" + f" and {doubted:,} doubted" * has_doubted, "dim"
        )


def _print_with_bar(line: str, tally: Tally) -> None:
    if not is_terminal():
        say(line)
        return
    from rich.text import Text

    counts = (tally.stale, tally.doubted, tally.sound, tally.unchecked + tally.unwatched)
    widths = [count and max(1, _BAR * count // sum(counts)) for count in counts]
    widths[widths.index(max(widths))] += _BAR - sum(widths)
    bar = ((block * width, colour) for (block, colour), width in zip(_BLOCKS, widths, strict=True))
    console().print(Text.assemble(f"{line}  ", *bar), soft_wrap=True)


def _name(project: str) -> str:
    """The end of a folder's path tells most."""
    name = "(top folder)" if project == TOP_FOLDER else on_one_line(project)
    return name if len(name) <= _NAME else "…" + name[1 - _NAME :]


def _cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"
