"""The notes of a vault with their anchors and links, brought up to date when first asked for."""

import marshal
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from stilltrue.config import repo_key
from stilltrue.errors import Problem, StilltrueError
from stilltrue.index import parts
from stilltrue.index.store import Part, Store, restored, stored
from stilltrue.paths import folded
from stilltrue.vault.anchors import Anchor, normal_path
from stilltrue.vault.frontmatter.block import Block
from stilltrue.vault.note import RETIRED_STATUSES, Note
from stilltrue.vault.projects import Projects
from stilltrue.vault.vault import Vault, name_key

if TYPE_CHECKING:
    from stilltrue.vault.links.resolver import Resolver


class Card(NamedTuple):
    """A note as every answer gives it."""

    path: str
    title: str
    status: str  # "unknown" when its frontmatter cannot be read
    type: str
    project: str
    stale_reason: str
    successor: str | None = None  # of a retired note: the one that stands in its place today

    @property
    def is_retired(self) -> bool:
        return self.status in RETIRED_STATUSES

    def as_json(self) -> dict[str, Any]:
        return {key: value or None for key, value in self._asdict().items()}


class Anchoring(NamedTuple):
    note: Card
    anchor: Anchor


class IndexedLink(NamedTuple):
    source: str
    relation: str
    target: str


class Index:
    """One reading of the vault on disk. Open another to see later edits. There is nothing to close."""

    def __init__(self, vault: Vault) -> None:
        self.vault = vault
        self._store = Store(vault)
        self._cards: dict[str, Card] = {}
        self._incoming: dict[bytes, dict[str, list[IndexedLink]]] = {}
        self._databases: dict[str, sqlite3.Connection] = {}

    def __del__(self) -> None:
        for database in self.__dict__.get("_databases", {}).values():
            database.close()

    def _rows(self, part: Part, query: str, *values: object) -> list[Any]:
        if part.name not in self._databases:
            self._databases[part.name] = self._store.open(part)
        return self._databases[part.name].execute(query, values).fetchall()

    def __contains__(self, path: str) -> bool:
        return path in self._store.stamps

    def note(self, path: str) -> Note:
        return self._store.note(path)

    def card(self, path: str) -> Card:
        card = self._plain_card(path)
        return card._replace(successor=self._successor(path)) if card.is_retired else card

    def _plain_card(self, path: str) -> Card:
        if path not in self._cards:
            [(data,)] = self._rows(parts.NOTES, "SELECT card FROM notes WHERE path = ?", stored(path))
            self._cards[path] = Card(*marshal.loads(data))
        return self._cards[path]

    def cards(self) -> list[Card]:
        """Every note, by path."""
        return [self.card(path) for path in self._store.stamps]

    def titled(self, title: str) -> list[str]:
        rows = self._rows(parts.NOTES, "SELECT path FROM notes WHERE title = ?", stored(folded(title)))
        return sorted(restored(path) for (path,) in rows)

    def in_project(self, project: str) -> set[str]:
        rows = self._rows(parts.NOTES, "SELECT path, filing FROM notes")
        notes = (Note(restored(path), b"", "", Block(0, 0, 0), marshal.loads(data)) for path, data in rows)
        try:
            return {note.path for note in Projects(notes).members(project)}
        except StilltrueError:
            return set()

    @property
    def problems(self) -> list[Problem]:
        """Notes whose anchors cannot be read, and so are missing from every answer."""
        rows = self._rows(parts.NOTES, "SELECT problem FROM notes WHERE problem IS NOT NULL")
        return sorted(Problem(*marshal.loads(data)) for (data,) in rows)

    def anchors_into(self, repo: str, path: str | None = None, retired: bool = True) -> list[Anchoring]:
        """The anchors into a repo; with `path`, those on it, below it and on the folders above it.

        `retired=False` leaves retired notes out, which also spares reading the links for their successors.
        """
        return self._anchorings(*_around(repo, path or "."), retired)

    def paths_around(self, repo: str, path: str) -> list[str]:
        """The paths of the anchors that `anchors_into` gives."""
        condition, values = _around(repo, path)
        rows = self._rows(parts.NOTES, f"SELECT DISTINCT path FROM anchors WHERE {condition}", *values)
        return sorted(restored(found) for (found,) in rows)

    def anchors_on(self, repo: str, path: str) -> list[Anchoring]:
        return self._anchorings("repo = ? AND anchors.path = ?", [stored(repo_key(repo)), stored(path)])

    def anchors_of(self, note: str) -> list[Anchor]:
        return [found.anchor for found in self._anchorings("notes.path = ?", [stored(note)])]

    def anchored_paths(self, word: str = "") -> list[tuple[str, str]]:
        """Each `repo_key` and path that has an anchor; with `word`, one whose symbol holds that."""
        query = "SELECT DISTINCT repo, path FROM anchors" + (" WHERE instr(symbol, ?)" if word else "")
        rows = self._rows(parts.NOTES, query, *([stored(word)] if word else []))
        return sorted((restored(repo), restored(path)) for repo, path in rows)

    def has_anchors_into(self, repo: str) -> bool:
        return bool(
            self._rows(parts.NOTES, "SELECT 1 FROM anchors WHERE repo = ? LIMIT 1", stored(repo_key(repo)))
        )

    def _anchorings(self, condition: str, values: list[bytes], retired: bool = True) -> list[Anchoring]:
        query = f"SELECT notes.path, position, fields FROM anchors JOIN notes ON id = note WHERE {condition}"
        rows = ((restored(path), data) for path, _, data in sorted(self._rows(parts.NOTES, query, *values)))
        return [
            Anchoring(self.card(path), parts.unpacked_anchor(data))
            for path, data in rows
            if retired or not self._plain_card(path).is_retired
        ]

    def links_from(self, path: str) -> list[IndexedLink]:
        query = "SELECT source, relation, target FROM links WHERE source = ?"
        return self._resolved(self._rows(parts.LINKS, query, stored(path)))

    def links_to(self, path: str) -> list[IndexedLink]:
        return [link for name in self._names(path) for link in self._links_by_name(name).get(path, ())]

    def _names(self, path: str) -> list[bytes]:
        return sorted({stored(name_key(name)) for name in (path, *self._symlinks.get(path, ()))})

    def _links_by_name(self, name: bytes) -> dict[str, list[IndexedLink]]:
        # Kept, or each of a hundred notes named README would resolve the links to all of them.
        if name not in self._incoming:
            rows = self._rows(parts.LINKS, "SELECT source, relation, target FROM links WHERE name = ?", name)
            self._incoming[name] = defaultdict(list)
            for link in self._resolved(rows):
                self._incoming[name][link.target].append(link)
        return self._incoming[name]

    @cached_property
    def _symlinks(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for path in self.vault.note_paths:
            if path not in self:
                names[self.vault.real_path(path)].append(path)
        return names

    @cached_property
    def _resolver(self) -> "Resolver":
        from stilltrue.vault.links.resolver import Resolver

        return Resolver(self.vault.files)

    def _resolved(self, rows: Iterable[tuple[bytes, str, bytes]]) -> list[IndexedLink]:
        """Links between two notes of the graph. A plain link says nothing beside a typed one."""
        links = set()
        for stored_source, relation, written in rows:
            source = restored(stored_source)
            opened = self._resolver.resolve(restored(written), source)
            if opened and (target := self.vault.real_path(opened)) in self and target != source:
                links.add(IndexedLink(source, relation, target))
        typed = {(link.source, link.target) for link in links if link.relation != parts.LINKS_TO}
        return sorted(
            link
            for link in links
            if link.relation != parts.LINKS_TO or (link.source, link.target) not in typed
        )

    def _successor(self, path: str) -> str | None:
        """The nearest live note down the line, else the line's end."""
        from stilltrue.vault.links.succession import line_from, old_and_new

        def successors(old: str) -> list[str]:
            links = (*self.links_from(old), *self.links_to(old))
            steps = {old_and_new(*link) for link in links if link.relation.startswith("supersede")}
            later = (new for earlier, new in steps if earlier == old)
            return sorted(later, key=lambda new: (self._plain_card(new).status == "draft", new))

        for later in line_from(path, successors):
            if not self._plain_card(later).is_retired:
                break
        return None if later == path else later

    @property
    def size(self) -> int:
        return len(self._store.stamps)

    def matching(self, expression: str, weights: Sequence[float] = (10, 10, 3, 1, 1, 0)) -> dict[str, float]:
        """The notes that an FTS5 expression finds, each with its BM25 score: the lower, the better."""
        query = """SELECT path, bm25(words, ?, ?, ?, ?, ?, ?) FROM words JOIN files ON id = words.rowid
                   WHERE words MATCH ?"""
        return {restored(path): score for path, score in self._rows(parts.TEXT, query, *weights, expression)}

    def holding(self, signs: Sequence[str]) -> dict[str, bool]:
        """The notes that have all of these, which are no words, and whether their titles do."""
        query = """SELECT path, instr(title, ?1) > 0 FROM words JOIN files ON id = words.rowid
                   WHERE instr(title, ?1) OR instr(about, ?1) OR instr(body, ?1)"""
        first, *others = (dict(self._rows(parts.TEXT, query, sign)) for sign in dict.fromkeys(signs))
        return {
            restored(path): bool(titled) and all(other[path] for other in others)
            for path, titled in first.items()
            if all(path in other for other in others)
        }

    def passages(self) -> dict[str, list[tuple[int, str]]]:
        """Of each note, the section and the key of each passage."""
        rows = self._rows(parts.PASSAGES, "SELECT path, keys FROM passages JOIN files ON id = note")
        return {restored(path): marshal.loads(keys) for path, keys in rows}


def _around(repo: str, path: str) -> tuple[str, list[bytes]]:
    name, path = stored(repo_key(repo)), normal_path(path)
    if path == ".":
        return "repo = ?", [name]
    steps = path.split("/")
    above = [".", *("/".join(steps[: count + 1]) for count in range(len(steps)))]
    on_or_above = f"repo = ? AND anchors.path IN ({', '.join('?' * len(above))})"
    below = "repo = ? AND anchors.path > ? AND anchors.path < ?"  # `0` follows `/`
    return f"({on_or_above}) OR ({below})", [
        name,
        *map(stored, above),
        name,
        stored(f"{path}/"),
        stored(f"{path}0"),
    ]


def open_index(vault: Vault) -> Index:
    return Index(vault)
