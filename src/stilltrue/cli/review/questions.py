"""Ask whether folders should describe today's code, or print the settings that would say so."""

import json
import sys
from collections.abc import Sequence

import click

from stilltrue.cli.output import say
from stilltrue.config import CONFIG_FILE
from stilltrue.prose.questions import FolderQuestion
from stilltrue.prose.text.records import is_record, is_undeclared
from stilltrue.reader.readings import Readings
from stilltrue.vault.vault import Vault
from stilltrue.wording import counted
from stilltrue.workspace import Workspace

_QUESTION = "Should these describe today's code?"
_MOST_QUESTIONS, _MOST_TITLES, _TITLE_WIDTH = 12, 3, 72


def ask_about_folders(workspace: Workspace, questions: Sequence[FolderQuestion]) -> int:
    """Ask on a terminal, keep each answer, and return how many there were. Elsewhere, only print."""
    if not _can_ask():
        print_questions(workspace.vault, questions)
        return 0
    from stilltrue.actions.questions import answer_question  # the writer, which `audit` does not need
    from stilltrue.cli.writes import print_outcome

    answered, asked = 0, questions[:_MOST_QUESTIONS]
    if asked:
        say("\nPlans, reports and other notes about a moment need not follow the code, and are not marked.")
    for number, question in enumerate(asked, start=1):
        say()
        _print_folder(workspace.vault, question, f" ({number} of {len(asked)})")
        if others := _others_covered(workspace.vault, question):
            say(
                f"  Your answer also holds for {counted(others, 'other note')} in and below this folder.",
                "dim",
            )
        if (key := _key()) == "q":
            break
        if key in ("y", "n"):
            print_outcome(answer_question(workspace, question, is_living=key == "y"), quiet=True)
            say(f"  Added to `{'living' if key == 'y' else 'records'}` in {CONFIG_FILE}.", "green")
            answered += 1
    return answered


def print_questions(vault: Vault, questions: Sequence[FolderQuestion]) -> None:
    """Print the flagged notes by folder, and the lines of the settings that would answer for them."""
    if not (shown := questions[:_MOST_QUESTIONS]):
        return
    for question in shown:
        _print_folder(vault, question)
    if len(questions) > len(shown):
        say(f"And {counted(len(questions) - len(shown), 'more folder')}.")
    say(f"\n{_QUESTION} `stilltrue init` asks that on a terminal.", "bold")
    say(f"Or put these lines at the top of {CONFIG_FILE}, with each folder in only one:")
    lists = (("living", vault.config.living, "yes"), ("records", vault.config.records, "no"))
    for name, known, answer in lists:
        patterns = json.dumps([*known, *(question.pattern for question in shown)], ensure_ascii=False)
        say(f"  {name} = {patterns}  # {answer}" + "; it replaces the line that you have" * bool(known))
    say()


def _can_ask() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _print_folder(vault: Vault, question: FolderQuestion, position: str = "") -> None:
    say(f"{question.folder}/ has {counted(len(question.notes), 'note')} in doubt{position}", "bold cyan")
    inside = (path for path in vault.audited_paths if path.startswith(f"{question.folder}/"))
    if records := sum(map(Readings(vault.root).is_record, inside)):
        say(f"  The reader's model says no: it takes {counted(records, 'note')} here for a record.", "dim")
    for note in question.notes[:_MOST_TITLES]:
        fits = len(note.title) <= _TITLE_WIDTH
        say(f"  {note.title if fits else note.title[: _TITLE_WIDTH - 1] + '…'}")


def _others_covered(vault: Vault, question: FolderQuestion) -> int:
    inside = (note for note in vault.managed_notes() if note.path.startswith(f"{question.folder}/"))
    open_paths = {note.path for note in inside if is_undeclared(note, vault) and not is_record(note, vault)}
    return len(open_paths - {note.path for note in question.notes})


def _key() -> str:
    click.echo(f"{_QUESTION} [y] yes  [n] no  [k] skip  [q] ask no more ", nl=False)
    key = ""
    try:
        while key not in ("y", "n", "k", "q"):
            key = click.getchar().strip().lower() or "k"
    except (KeyboardInterrupt, EOFError):
        key = "q"
    click.echo(key)
    return key
