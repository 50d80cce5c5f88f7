"""Every link of a vault, with the file that it opens."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple, TypeVar

from stilltrue.cache import code_revision, digest
from stilltrue.errors import Problem
from stilltrue.forking import forked_map
from stilltrue.vault.canvas_links import canvas_links
from stilltrue.vault.links import is_canvas, note_links, reader_revision
from stilltrue.vault.note import MAX_NOTE_BYTES, Note, parse_note
from stilltrue.vault.resolver import Resolver
from stilltrue.vault.vault import HYGIENE_NOTE, Vault, is_note

T = TypeVar("T")


class Summary(NamedTuple):
    """All that hygiene needs of one file, so that an unchanged one is not even decoded."""

    links: list[tuple[str, str, int]]  # target, fragment and line
    other_names: list[str]  # its title and aliases
    anchor_problem: str
    problem: tuple[int, str] | None
    is_read: bool


class Edge(NamedTuple):
    source: str
    line: int
    target: str
    fragment: str
    opens: str | None


def composed(text: str) -> str:
    """As Obsidian spells a path, and as every machine can agree on it."""
    return text if text.isascii() else unicodedata.normalize("NFC", text)


class Survey:
    """Links count from every file, as in Obsidian. Only those of `is_reported` files are findings."""

    def __init__(self, vault: Vault, own_note: str = HYGIENE_NOTE) -> None:
        self.vault, self.own_note = vault, own_note
        self.is_steady = True  # until a file proves to have changed while it was being read
        self._revision = reader_revision() + code_revision(__file__)
        self._keys: dict[str, str | None] = {}

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.vault.files)

    @cached_property
    def notes(self) -> list[str]:
        """The notes that can be findings."""
        return [path for path in self.vault.managed_paths if path != self.own_note]

    @cached_property
    def reported(self) -> set[str]:
        """The files whose links can be findings."""
        canvases = (path for path in self.vault.files if is_canvas(path) and not self.vault.is_skipped(path))
        return {*self.notes, *canvases}

    @cached_property
    def summaries(self) -> dict[str, Summary]:
        found = self.remembered("summary", self._sources, lambda *file: _summarise(parse_note(*file)))
        return {
            path: Summary._make(found.get(path) or _summarise(self.vault.note(path)))
            for path in self._sources
        }

    @cached_property
    def _sources(self) -> list[str]:
        return [path for path in self.vault.files if is_note(path) or is_canvas(path)]

    @cached_property
    def edges(self) -> list[Edge]:
        return list(self._edges())

    @property
    def problems(self) -> list[Problem]:
        faults = ((path, self.summaries[path].problem) for path in self.notes)
        return [*self.vault.problems, *(Problem(path, *fault) for path, fault in faults if fault)]

    def state(self) -> str:
        """Equal only for vaults with the same files, the same contents and the same files left out."""
        keys = (self._key(path) or self.vault.note(path).problem for path in self._sources)
        lists = (self.vault.files, map(str, keys), sorted(self.reported), map(str, self.vault.problems))
        return digest(self.own_note, *("\0".join(items) + "\0" for items in lists))

    def remembered(self, what: str, paths: Iterable[str], read: Callable[[str, bytes], T]) -> dict[str, T]:
        """What `read` makes of each file that can be read, cached by its bytes. `what` names `read`."""

        def compute(path: str) -> tuple[str, T] | None:
            data = self._bytes(path)
            return None if data is None else (self._digest(path, data), read(path, data))

        cache = self.vault.cache
        values = {path: cache.get(key + what) for path in paths if (key := self._key(path))}
        missing = [path for path, value in values.items() if value is None]
        for path, computed in zip(missing, forked_map(compute, missing), strict=True):
            self.is_steady &= computed is not None and computed[0] == self._keys[path]
            if computed is None:
                del values[path]
            else:
                cache.put(computed[0] + what, computed[1])
                values[path] = computed[1]
        return values

    def _key(self, path: str) -> str | None:
        if path not in self._keys:
            data = self._bytes(path)
            self._keys[path] = None if data is None else self._digest(path, data)
        return self._keys[path]

    def _digest(self, path: str, data: bytes) -> str:
        return digest(self._revision, path[-3:], data)

    def _bytes(self, path: str) -> bytes | None:
        try:
            return None if self.vault.is_outside(path) else self.vault.read(path, MAX_NOTE_BYTES + 1)
        except OSError:
            return None

    def _edges(self) -> Iterator[Edge]:
        known: dict[str, dict[str, str | None]] = {}  # a target means the same throughout a folder
        for source, summary in self.summaries.items():
            opened = known.setdefault(source.rpartition("/")[0], {})
            opened[""] = source
            for target, fragment, line in summary.links:
                if target not in opened:
                    opened[target] = self.resolver.resolve(target, source)
                yield Edge(source, line, target, fragment, opened[target])


def _summarise(note: Note) -> tuple[object, ...]:
    links = canvas_links(note.text) if is_canvas(note.path) else note_links(note)
    aliases = note.get("aliases") or note.get("alias")
    names = [note.word("title"), *(aliases if isinstance(aliases, list) else [aliases])]
    return tuple(
        Summary(
            [(link.target, link.fragment, link.line) for link in links],
            [name for name in names if name and isinstance(name, str)],
            note.word("anchor_problem"),
            note.problem and (note.problem.line, note.problem.message),
            bool(note.text) or not note.problem,
        )
    )
