"""At the start of a session: this repo's live decisions and stale notes."""

from contextlib import suppress
from datetime import date

from stilltrue.actions.agent_checkout import agent_checkout
from stilltrue.claude.event import MOST_CHARACTERS, Event, Reply, fitting, one_line
from stilltrue.claude.memory import Memory
from stilltrue.claude.watchlist import Watchlist
from stilltrue.errors import TextError
from stilltrue.review.queue import review_order
from stilltrue.vault.note import Note
from stilltrue.wording import counted
from stilltrue.workspace import Workspace

_MOST_STALE = 10
_MOST_DECISIONS = 15
_SECTION_CHARACTERS = MOST_CHARACTERS * 2 // 5


def briefing(workspace: Workspace, event: Event) -> Reply:
    memory = Memory(event.listener)
    if event.source in ("compact", "clear"):  # what the agent was told has left its context
        memory.forget()
    memory.look()
    session = agent_checkout(workspace, event.cwd)
    if session and (session.is_ours or session.notes):
        Watchlist(workspace, session.repo.location).keep_warm()
    if not session or not session.notes or session.is_ours is False:
        return Reply("", f"No note is about {event.cwd}.")
    notes = sorted(session.notes, key=_last_day, reverse=True)
    queue = (note for note in notes if note.status == "stale")
    stale = [*map(_stale_entry, sorted(queue, key=lambda note: review_order(workspace.vault, note)))]
    decisions = [_entry(note) for note in notes if (note.type, note.status) == ("decision", "active")]
    about = f"{counted(len(notes), 'note')} in force about {one_line(session.repo.name, 100)}"
    lines = [
        f"The vault at {one_line(str(workspace.root), 300)} has {about}.",
        *_section("Decisions in force, newest first:", decisions, _MOST_DECISIONS),
        *_section("Stale notes, which may no longer be true of the code:", stale, _MOST_STALE),
        "",
        "The stilltrue tools `search` and `notes_for` find notes, and `diff` shows why one is stale.",
    ]
    return Reply("\n".join(lines), f"Told of {about}.")


def _section(heading: str, entries: list[str], most: int) -> list[str]:
    shown = fitting(entries[:most], _SECTION_CHARACTERS)
    more = [f"- and {len(entries) - len(shown):,} more"] if len(shown) < len(entries) else []
    return ["", heading, *shown, *more] if entries else []


def _entry(note: Note) -> str:
    title = "" if note.title == note.name else f": {one_line(note.title, 120)}"
    return f"- {one_line(note.path, 300)}{title}"


def _stale_entry(note: Note) -> str:
    reason, quote = one_line(note.word("stale_reason"), 20), one_line(note.word("stale_quote"), 120)
    return f"{_entry(note)} ({reason or 'marked by hand'})" + (f': "{quote}"' if quote else "")


def _last_day(note: Note) -> date:
    with suppress(TextError):
        return note.date("updated") or note.date("date") or date.min
    return date.min
