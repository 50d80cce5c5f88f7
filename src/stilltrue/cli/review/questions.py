"""Ask whether folders should describe today's code, or print the settings that would say so."""

import json
import sys
from collections.abc import Sequence

import click

from stilltrue.cli.output import say
from stilltrue.config import CONFIG_FILE
from stilltrue.prose.questions import FolderQuestion
from stilltrue.prose.text.headings import all_headings
from stilltrue.prose.text.records import is_record, is_undeclared
from stilltrue.prose.upkeep import Upkeep, upkeep_of
from stilltrue.reader.readings import Readings
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault
from stilltrue.wording import counted
from stilltrue.workspace import Workspace

_QUESTION = "Should these describe today's code?"
_GUIDANCE = (
    "Say yes for guides and references, also neglected ones. Say no for notes that\n"
    "were true on their day, such as plans, reviews and research: nobody would\n"
    "correct those, so they are not marked."
)
_MOST_QUESTIONS, _MOST_TITLES, _TITLE_WIDTH = 12, 4, 76


def ask_about_folders(workspace: Workspace, questions: Sequence[FolderQuestion]) -> int:
    """Ask on a terminal, keep each answer, and return how many there were. Elsewhere, only print."""
    if not _can_ask():
        print_questions(workspace.vault, questions)
        return 0
    from stilltrue.actions.questions import answer_question  # the writer, which `audit` does not need
    from stilltrue.cli.writes import print_outcome

    answered, asked = 0, questions[:_MOST_QUESTIONS]
    if asked:
        say(f"\n{_GUIDANCE}")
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
    say(_GUIDANCE)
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
    upkeep = upkeep_of(vault, question.notes)
    # From the best kept to the worst, as the first few alone would flatter the folder.
    ranked = sorted(question.notes, key=lambda note: (upkeep[note.path].rank, note.path))
    last, shown = len(ranked) - 1, min(len(ranked), _MOST_TITLES)
    for note in (ranked[last * place // max(1, shown - 1)] for place in range(shown)):
        say(f"  {_title(note)}{_remarks(upkeep[note.path])}")
    revised = sum(bool(each.revisions) for each in upkeep.values())
    plans = sum(each.looks_like_work for each in upkeep.values())
    history = f"Edited after their first week: {revised} of {len(ranked)}. " * bool(vault.checkout)
    say(f"  {history}Like a plan or a report: {plans} of {len(ranked)}.", "dim")


def _title(note: Note) -> str:
    """Its name, and its first heading if that says more."""
    headings = [each.strip() for each in all_headings(note)[:1] if _letters(each) not in _letters(note.title)]
    title = ": ".join([note.title, *headings])
    return title if len(title) <= _TITLE_WIDTH else title[: _TITLE_WIDTH - 1] + "…"


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))


def _remarks(upkeep: Upkeep) -> str:
    remarks = ["kept up"] * (upkeep.revisions > 1) + ["like a plan or a report"] * upkeep.looks_like_work
    return f" ({', '.join(remarks)})" if remarks else ""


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
