"""Every link of a vault, with the file that it opens."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple, TypeVar

from stilltrue.cache import digest
from stilltrue.errors import Problem
from stilltrue.vault.anchors import read_anchors
from stilltrue.vault.body import plain_heading_texts
from stilltrue.vault.links.canvas import canvas_links
from stilltrue.vault.links.outgoing import is_canvas, note_links
from stilltrue.vault.links.resolver import Resolver
from stilltrue.vault.note import RETIRED_STATUSES, Note, parse_note
from stilltrue.vault.readings import remembered_each
from stilltrue.vault.vault import HYGIENE_NOTE, Vault, is_note

T = TypeVar("T")


class Summary(NamedTuple):
    """All that hygiene needs of one file, so that an unchanged one is not even decoded."""

    links: list[tuple[str, str, int]]  # target, fragment and line
    other_names: list[str]  # its title and aliases
    headings: list[str] | None  # None where they are slow to find
    anchor_problem: str
    problem: tuple[int, str] | None
    is_read: bool


# Source, line, target, fragment and the file that it opens. Records cost too much at this number.
Edge = tuple[str, int, str, str, str | None]


class Survey:
    """Links count from every file, as in Obsidian. Only those of `reported` files are findings."""

    def __init__(self, vault: Vault, own_note: str = HYGIENE_NOTE) -> None:
        self.vault, self.own_note = vault, own_note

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
        # A target means the same throughout a folder, and until a file comes or goes.
        slot, files = digest("opened", str(self.vault.root)), digest(*self.vault.files)
        stored = self.vault.cache.get(slot)
        known: dict[str, dict[str, str | None]] = stored[1] if stored and stored[0] == files else {}
        edges, has_grown = [], False
        for source, summary in self.summaries.items():
            opened = known.setdefault(source.rpartition("/")[0], {})
            for target, fragment, line in summary.links:
                if target and target not in opened:
                    opened[target], has_grown = self.resolver.resolve(target, source), True
                edges.append((source, line, target, fragment, opened[target] if target else source))
        if has_grown:
            self.vault.cache.put(slot, (files, known))
        return edges

    @cached_property
    def broken(self) -> list[tuple[str, int, str]]:
        """Source, line and target of each link that opens nothing and is a finding."""
        return [edge[:3] for edge in self.edges if not edge[4] and edge[0] in self.reported]

    @property
    def problems(self) -> list[Problem]:
        faults = ((path, self.summaries[path].problem) for path in self.notes)
        return [*self.vault.problems, *(Problem(path, *fault) for path, fault in faults if fault)]

    def state(self) -> str:
        """Equal only for vaults with the same files, the same contents and the same files left out."""
        keys = (self._keys.get(path) or str(self.vault.note(path).problem) for path in self._sources)
        lists = (self.vault.files, keys, sorted(self.reported), map(str, self.vault.problems))
        return digest(self.own_note, *("\0".join(items) + "\0" for items in lists))

    def remembered(self, what: str, paths: Iterable[str], read: Callable[[str, bytes], T]) -> dict[str, T]:
        """What `read` makes of each file that can be read, cached by its bytes. `what` names `read`."""
        keys = {path: self._keys[path] + what for path in paths if path in self._keys}
        return remembered_each(self.vault.cache, keys, lambda path: read(path, self._contents[path]))

    @cached_property
    def _contents(self) -> dict[str, bytes]:
        return {path: data for path in self._sources if (data := self.vault.content(path)) is not None}

    @cached_property
    def _keys(self) -> dict[str, str]:
        return {path: digest(path[-3:], data) for path, data in self._contents.items()}


def _summarise(note: Note) -> tuple[object, ...]:
    links = canvas_links(note.text) if is_canvas(note.path) else note_links(note)
    return tuple(
        Summary(
            [(link.target, link.fragment, link.line) for link in links],
            [*note.words("title"), *note.aliases],
            [] if is_canvas(note.path) else plain_heading_texts(note),
            note.word("anchor_problem") or _malformed_anchor(note),
            note.problem and (note.problem.line, note.problem.message),
            bool(note.text) or not note.problem,
        )
    )


def _malformed_anchor(note: Note) -> str:
    """What is plain without the code, and so before `reconcile` has seen the note."""
    faults = (anchor.fault for anchor in read_anchors(note) if anchor.fault and not anchor.too_new)
    return "" if note.status in RETIRED_STATUSES else next(faults, "")
