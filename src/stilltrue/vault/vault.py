"""The files of a vault, as Obsidian sees them."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from stilltrue.cache import Cache
from stilltrue.config import CONFIG_FILE, read_vault_config
from stilltrue.errors import Problem, StilltrueError
from stilltrue.git.process import Git
from stilltrue.paths import folded, real_path
from stilltrue.vault.documents import is_hidden, is_markdown, is_note, is_shown
from stilltrue.vault.note import MAX_NOTE_BYTES, Note, parse_note, parse_notes, unreadable_note
from stilltrue.vault.standpoint import Standpoint
from stilltrue.vault.storage import CommitFiles, DiskFiles
from stilltrue.wording import listed

HYGIENE_NOTE = "Vault hygiene.md"
HYGIENE_MARK = "<!-- stilltrue:begin -->"
QUEUE_BASE = "Stale notes.base"

_OUTSIDE = "it links to a place outside the vault, so it is not read. Move it in, or add it to `exclude`"


@lru_cache(maxsize=2**16)
def name_key(path: str) -> str:
    """What a link's target and the file that it opens always share."""
    return folded(path.rpartition("/")[2]).removesuffix(".md")


def is_listed(path: str, patterns: tuple[str, ...]) -> bool:
    """As in .gitignore, a pattern takes all below it, and one with no inner slash applies anywhere."""
    return any(fnmatchcase(folded(f"/{path}/"), glob) for glob in _globs(patterns))


@lru_cache
def _globs(patterns: tuple[str, ...]) -> list[str]:
    globs = []
    for pattern in patterns:
        pattern = folded(pattern).replace("\\", "/").removesuffix("/**").rstrip("/")
        rooted = "/" + pattern.removeprefix("./").lstrip("/") if "/" in pattern else f"*/{pattern}"
        globs += [f"{rooted}/*", rooted.replace("/**/", "/") + "/*"]
    return globs


class Vault:
    """One reading of a vault: each file is read once. Take `after()` for a later state."""

    def __init__(
        self,
        root: Path,
        cache: Cache,
        overlay: Mapping[str, bytes | None] | None = None,
        standpoint: Standpoint | None = None,
    ) -> None:
        self.root, self.cache = root, cache
        self.standpoint = standpoint = standpoint or Standpoint.present(root)
        self.checkout, self.today, self.here = standpoint.checkout, standpoint.now.date(), standpoint.here
        self.storage = (
            CommitFiles(root, self.checkout) if standpoint.past and self.checkout else DiskFiles(root)
        )
        self._overlay = overlay or {}
        self.config = read_vault_config(root, self._overlay.get(CONFIG_FILE))
        self._notes: dict[str, Note] = {}
        self._left_out: frozenset[str] = frozenset()

    def leave_out_ignored(self) -> int:
        """Treat the notes that git ignores as excluded, for output that will be shared. Returns how many.

        A vault that the repository around it ignores whole is like one with no repository.
        """
        checkout = self.checkout
        if not checkout or (checkout.prefix and Git(checkout.top).ignored([checkout.prefix.rstrip("/")])):
            return 0
        paths = self.managed_paths
        ignored = set(checkout.ignored([*paths, *map(self.real_path, self.storage.listing.links)]))
        self._left_out = frozenset(path for path in paths if {path, self.real_path(path)} & ignored)
        del self.managed_paths
        self.__dict__.pop("audited_paths", None)
        return len(self._left_out)

    def after(self, contents: Mapping[str, bytes | None]) -> "Vault":
        """This vault as it would be with these files written, or deleted where the content is None."""
        later = Vault(self.root, self.cache, {**self._overlay, **contents}, self.standpoint)
        later.storage, later._left_out = self.storage, self._left_out
        later._notes = {path: note for path, note in self._notes.items() if path not in contents}
        return later

    def rereading(self, paths: Iterable[str]) -> "Vault":
        """Return this reading, but with these notes as they are now."""
        later = self.after({})
        for path in paths:
            later._notes.pop(path, None)
        return later

    @cached_property
    def files(self) -> list[str]:
        """Everything that a link can open, sorted: notes, attachments, canvases and bases."""
        if not self._overlay:
            return sorted(self.storage.listing.files)
        visible = {path for path in self._overlay if not is_hidden(path)}
        paths = {*self.storage.listing.files, *visible}
        return sorted(path for path in paths if self._overlay.get(path, b"") is not None)

    @cached_property
    def note_paths(self) -> list[str]:
        return [path for path in self.files if is_note(path)]

    @cached_property
    def _outside(self) -> tuple[str, ...]:
        links = self.storage.listing.links.items()
        return tuple(f"{path}/" for path, target in links if not target.is_relative_to(self.root))

    def is_outside(self, path: str) -> bool:
        """True when a symlink leads `path` out of the vault. Such a file is neither read nor written."""
        return f"{path}/".startswith(self._outside)

    @property
    def problems(self) -> list[Problem]:
        links = (link.removesuffix("/") for link in self._outside)
        with_notes = (link for link in links if is_note(link) or (self.root / link).is_dir())
        return [Problem(link, 1, _OUTSIDE) for link in with_notes if not self.is_skipped(link)]

    def absent_submodules(self) -> list[str]:
        """The submodules that are not checked out, and whose notes would be read if they were."""
        folders = self.checkout.submodules() if self.checkout else {}
        wanted = (folder for folder in folders if not is_hidden(folder) and not self.is_skipped(folder))
        return [folder for folder in wanted if not (self.root / folder / ".git").exists()]

    def read(self, path: str, limit: int = -1) -> bytes | None:
        """The bytes of any file in the vault, hidden ones too, or None if there is none."""
        if path in self._overlay:
            return self._overlay[path]
        return self.storage.read(path, limit)

    def stamps(self, paths: Iterable[str]) -> dict[str, str]:
        """As the storage has them. Read a file with `note_bytes` after its stamp is taken."""
        return self.storage.stamps(path for path in paths if path not in self._overlay)

    def note(self, path: str) -> Note:
        if path not in self._notes:
            self._read_notes([path])
        return self._notes[path]

    def parsed(self, path: str, data: bytes) -> Note:
        """The note with these bytes, which may be newer than those of `note`."""
        known = self._notes.get(path)
        return known if known and data and known.data == data else parse_note(path, data, self.cache)

    def _read_notes(self, paths: Iterable[str]) -> None:
        files = {}
        for path in paths:
            if isinstance(found := self.note_bytes(path), bytes):
                files[path] = found
            else:
                self._notes[path] = found
        self._notes.update(zip(files, parse_notes(files, self.cache), strict=True))

    def content(self, path: str) -> bytes | None:
        """A file's bytes without the cost of parsing them, or None where `note` would say why not."""
        known = self._notes.get(path)
        found = known.data if known and known.data else self.note_bytes(path)
        return found if isinstance(found, bytes) else None

    def note_bytes(self, path: str) -> bytes | Note:
        """As they are now, or else a note whose problem says why they cannot be had."""
        if self.is_outside(path):
            return unreadable_note(path, _OUTSIDE)
        try:
            data = self.read(path, MAX_NOTE_BYTES + 1)
        except OSError as error:
            return unreadable_note(path, f"the note cannot be read: {error.strerror}. Check its permissions")
        if data is None:
            return unreadable_note(path, "the note was deleted or moved during the run. Run again")
        return data

    @cached_property
    def managed_paths(self) -> list[str]:
        """The notes that we check: no templates, nothing excluded, and a linked note under one name."""
        visible = set(self.note_paths)
        twins = {path for path in self.storage.listing.links if self.real_path(path) in visible}
        hidden = twins.union(filter(self.is_outside, self.note_paths) if self._outside else ())
        return [path for path in self.note_paths if path not in hidden and not self.is_skipped(path)]

    def managed_notes(self) -> list[Note]:
        self._read_notes(path for path in self.managed_paths if path not in self._notes)
        return [self._notes[path] for path in self.managed_paths]

    @cached_property
    def audited_paths(self) -> list[str]:
        """The files whose prose is checked: the notes, and the Markdown that Obsidian does not show."""
        visible = (path for path in self.files if not is_note(path) and is_markdown(path))
        others = [
            path
            for path in (*visible, *self.storage.agent_files())
            if not (path in self.storage.listing.links or self.is_outside(path) or self.is_skipped(path))
        ]
        ignored = set(self.checkout.ignored(others) if self.checkout and others else ())
        return sorted({*self.managed_paths, *others} - ignored)

    def audited_notes(self) -> list[Note]:
        self._read_notes(path for path in self.audited_paths if path not in self._notes)
        return [self._notes[path] for path in self.audited_paths]

    def real_path(self, path: str) -> str:
        """Where a symlink inside the vault leads, else `path`."""
        target = self.storage.listing.links.get(path)
        return target.relative_to(self.root).as_posix() if target and not self.is_outside(path) else path

    def is_skipped(self, path: str) -> bool:
        return self._is_report(path) or self.is_template(path) or self.is_excluded(path)

    def _is_report(self, path: str) -> bool:
        """The hygiene note, also where the user has moved it."""
        if not path.endswith(f"/{HYGIENE_NOTE}"):
            return path == HYGIENE_NOTE
        return HYGIENE_MARK.encode() in (self.content(path) or b"")

    def is_template(self, path: str) -> bool:
        return folded(path[: path.rfind("/") + 1]).startswith(self._template_prefixes)

    def is_excluded(self, path: str) -> bool:
        return path in self._left_out or (bool(self.config.exclude) and is_listed(path, self.config.exclude))

    @cached_property
    def template_folders(self) -> list[str]:
        """Those that Obsidian's Templates and Templater plugins are set to."""
        folders = (
            self.obsidian_settings("templates.json").get("folder"),
            self.obsidian_settings("plugins/templater-obsidian/data.json").get("templates_folder"),
        )
        return [folder.strip("/") for folder in folders if isinstance(folder, str) and folder.strip("/")]

    @cached_property
    def _template_prefixes(self) -> tuple[str, ...]:
        return tuple(folded(f"{folder}/") for folder in (*self.template_folders, "templates", "_templates"))

    def obsidian_settings(self, name: str) -> dict[str, Any]:
        """A JSON file under `.obsidian`; empty when it is absent or broken, as Obsidian takes it."""
        try:
            settings = json.loads(self.read(f".obsidian/{name}") or b"{}")
        except (OSError, ValueError, RecursionError):
            return {}
        return settings if isinstance(settings, dict) else {}

    def notes_named(self, name: str, titled: Callable[[str], list[str]]) -> list[str]:
        """The notes meant by a path (from here, or from the vault's root), a name, a wikilink or a title."""
        nearby = self._from_here(name)
        bare = name.strip().removeprefix("[[").removesuffix("]]").partition("|")[0].replace("\\", "/")
        for exact in (nearby, f"{nearby}.md", bare, f"{bare}.md"):
            if exact in self.note_paths:
                return [exact]
        wanted = "/" + folded(bare).removeprefix("./").removesuffix(".md") + ".md"
        matches = [path for path in self.note_paths if folded("/" + path).endswith(wanted)]
        return [path for path in matches if folded("/" + path) == wanted] or matches or titled(bare)

    def _from_here(self, name: str) -> str:
        """A path from the current folder, as one from the vault's root."""
        on_disk = Path(os.path.normpath(self.here / name))
        on_disk = real_path(on_disk.parent) / on_disk.name
        return on_disk.relative_to(self.root).as_posix() if on_disk.is_relative_to(self.root) else name

    def find_note(self, name: str) -> Note:
        def titled(title: str) -> list[str]:
            return [note.path for note in self.managed_notes() if folded(note.title) == folded(title)]

        return self.note(self.only_note(name, self.notes_named(name, titled)))

    def find_notes(self, names: Iterable[str]) -> list[Note]:
        """The notes with these names. A file that Obsidian does not show is named by its path."""

        def find(name: str) -> Note:
            paths = (path for path in (self._from_here(name), name) if not is_shown(path))
            unshown = next((path for path in paths if is_markdown(path) and path in self.audited_paths), None)
            return self.note(unshown) if unshown else self.find_note(name)

        return list({note.path: note for note in map(find, names)}.values())

    def only_note(self, name: str, matches: list[str], sought: str = "note") -> str:
        if len(matches) == 1:
            return self.real_path(matches[0])
        if matches:
            raise StilltrueError(f"Several notes match `{name}`. Give the path of one:{listed(matches)}")
        from rapidfuzz import fuzz, process

        bare = name.strip("[] ")
        near = process.extract(bare, self.note_paths, scorer=fuzz.WRatio, processor=folded, score_cutoff=80)
        guesses = listed(path for path, _, _ in near[:3])
        remedy = f"Did you mean:{guesses}" if near else "Give its path from the vault's root."
        raise StilltrueError(f"There is no {sought} `{name}` in {self.root}. {remedy}")
