"""The notes that wait for review."""

from typing import TYPE_CHECKING, NamedTuple

from stilltrue.errors import StilltrueError, TextError
from stilltrue.obsidian.connection import Backend
from stilltrue.obsidian.replies import ObsidianError
from stilltrue.paths import composed
from stilltrue.prose.text.records import is_record
from stilltrue.vault.links.inbound import inbound_counts
from stilltrue.vault.note import Note
from stilltrue.vault.projects import Projects
from stilltrue.vault.review_signs import QUOTE
from stilltrue.vault.vault import QUEUE_BASE, Vault
from stilltrue.wording import counted, listed

if TYPE_CHECKING:
    from stilltrue.obsidian.client import Client


class QueueEntry(NamedTuple):
    path: str
    status: str
    reason: str | None  # None where a person made the note stale
    since: str | None
    project: str | None
    quote: str | None  # the sentence that the code contradicts
    record: bool
    links: int  # how many other notes link to it

    @property
    def tier(self) -> tuple[bool, bool]:
        """Living notes before records, and proof before mere change."""
        return self.record, self.quote is None

    @property
    def order(self) -> tuple[object, ...]:
        return self.tier, -self.links, self.since is None, self.since, composed(self.path)

    def as_json(self) -> dict[str, object]:
        return {key: value for key, value in self._asdict().items() if key != "links"}


def review_order(vault: Vault, note: Note) -> tuple[object, ...]:
    """Lowest for the stale note to review first, leaving its links aside, as those take the whole vault."""
    return _entry(vault, note, None, 0).order


def review_queue(vault: Vault, backend: Backend, project: str | None = None) -> list[QueueEntry]:
    """List the stale notes. Within a tier the most linked come first, and then the longest stale."""
    paths = stale_paths(vault)
    theirs = backend.ask(lambda client: _checked(vault, app_queue(vault, client, paths), paths))
    if theirs is not None:
        if missing := sorted({*paths} - {*theirs}):
            backend.warnings.append(
                "These notes are stale, but the queue in Obsidian does not show them. Check that `status` is "
                "exactly `stale`, the base's filters, and Obsidian's excluded files:" + listed(missing)
            )
        paths = theirs
    projects, notes = Projects(vault.managed_notes()), list(map(vault.note, paths))
    if project is not None:
        try:
            notes = [note for note in projects.members(project) if note.path in paths]
        except StilltrueError as error:
            backend.warnings.append(str(error))
            return []
    links = inbound_counts(vault, paths)
    entries = [_entry(vault, note, note.project or projects.of(note), links[note.path]) for note in notes]
    return sorted(entries, key=lambda entry: entry.order)


def stale_paths(vault: Vault) -> list[str]:
    return [note.path for note in vault.managed_notes() if note.status == "stale"]


def app_queue(vault: Vault, client: "Client", ours: list[str]) -> list[str]:
    """The rows of the queue's base. `ours` only says when the app's index has caught up."""
    from stilltrue.obsidian.bases import QUEUE_VIEW, find_queue_base
    from stilltrue.obsidian.client import settled

    base = find_queue_base(vault)
    if base is None:
        raise ObsidianError("refused", f"The vault has no `{QUEUE_BASE}`. Run `stilltrue init` to add it")
    known = {composed(path): path for path in vault.managed_paths}

    def ask() -> list[str]:
        paths = {composed(row["path"]) for row in client.query_base(composed(base), QUEUE_VIEW)}
        return sorted(known[path] for path in paths if path in known)

    return settled(ask, sorted(ours))


def _checked(vault: Vault, theirs: list[str], ours: list[str]) -> list[str]:
    """A filter that fails is simply false in Bases, so a broken base answers like an empty queue."""
    from stilltrue.obsidian.bases import find_queue_base

    if ours and not theirs:
        raise ObsidianError(
            "garbled",
            f"The base `{find_queue_base(vault)}` is broken: Obsidian shows no row in it, "
            f"though the vault has {counted(len(ours), 'stale note')}. "
            "Correct its filters, or delete it and run `stilltrue init`",
        )
    return theirs


def _entry(vault: Vault, note: Note, project: str | None, links: int) -> QueueEntry:
    try:
        day = note.date("stale_since")
    except TextError:
        day = None
    since = day.isoformat() if day else None
    reason, quote = note.word("stale_reason") or None, note.word(QUOTE) or None
    return QueueEntry(note.path, note.status, reason, since, project, quote, is_record(note, vault), links)
