"""Every link of a vault, with the file that it opens."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from stilltrue.cache import digest
from stilltrue.errors import Problem
from stilltrue.hygiene.sheets import Sheet, read_sheets
from stilltrue.vault.documents import is_note
from stilltrue.vault.links.outgoing import is_canvas
from stilltrue.vault.links.resolver import Resolver
from stilltrue.vault.vault import HYGIENE_NOTE, Vault

T = TypeVar("T")


class VaultLinks:
    """Links count from every file, as in Obsidian. Only those of `reported` files are findings."""

    def __init__(self, vault: Vault, own_note: str = HYGIENE_NOTE, view: str = "") -> None:
        """Views of one vault that differ in their files are cached apart."""
        self.vault, self.own_note = vault, own_note
        self.is_obsidian = _has_obsidian_settings(vault, committed=bool(view))
        self.prefix = vault.checkout.prefix if vault.checkout else ""
        self.slot = digest("hygiene", vault.storage.name, view, str(self.is_obsidian), self.prefix)

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.vault.files, None if self.is_obsidian else self.prefix)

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
    def sheets(self) -> dict[str, Sheet]:
        """Of every note and canvas."""
        return read_sheets(self.vault, self._stamps, self.slot, lambda: self.resolver)

    @cached_property
    def _stamps(self) -> dict[str, str]:
        sources = [path for path in self.vault.files if is_note(path) or is_canvas(path)]
        return dict.fromkeys(sources, "") | self.vault.stamps(sources)

    def kept(self, name: str, history: str, work: Callable[[], T]) -> T:
        """What `work` makes of the links and the `history`, as plain data, kept until either changes."""
        vault, stamps = self.vault, self._stamps.values()
        lists = vault.files, stamps, self.notes, sorted(self.reported.difference(self.notes))
        state = digest(history, self.own_note, str(vault.problems), *map("\0".join, lists))
        found: tuple[str, T] | None = vault.cache.get(f"{self.slot} {name}")
        if found and found[0] == state:
            return found[1]
        result = work()
        if all(sheet.stamp for sheet in self.sheets.values()):
            vault.cache.put(f"{self.slot} {name}", (state, result))
        return result

    @cached_property
    def reported_sheets(self) -> dict[str, Sheet]:
        return {path: sheet for path, sheet in self.sheets.items() if path in self.reported}

    @cached_property
    def broken(self) -> list[tuple[str, int, str]]:
        """Source, line and target of each link that opens nothing and is a finding."""
        return [(path, *link) for path, sheet in self.reported_sheets.items() for link in sheet.broken]

    @property
    def problems(self) -> list[Problem]:
        faults = ((path, self.sheets[path].problem) for path in self.notes)
        return [*self.vault.problems, *(Problem(path, *fault) for path, fault in faults if fault)]


def _has_obsidian_settings(vault: Vault, committed: bool) -> bool:
    """A report that clones share goes by the last commit, since only some may have the folder."""
    if committed and vault.checkout:
        return any(path.partition("/")[0] == ".obsidian" for path in vault.checkout.committed_blobs())
    return (vault.root / ".obsidian").is_dir()
