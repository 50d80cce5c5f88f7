"""From the names that a person gives to moves that overwrite nothing."""

import os
import posixpath
import re
import sys
from functools import cached_property
from pathlib import Path

from stilltrue.changes.plan import Move
from stilltrue.errors import StilltrueError
from stilltrue.migrate.former_names import FormerNames
from stilltrue.paths import folded, folders_of, real_path
from stilltrue.patterns import regex
from stilltrue.vault.documents import is_note
from stilltrue.vault.links.outgoing import is_canvas
from stilltrue.vault.links.resolver import Resolver
from stilltrue.vault.markdown.link_syntax import normal
from stilltrue.vault.vault import Vault
from stilltrue.wording import listed

UNLINKABLE = regex(r"[#^\[\]|\\:\x00-\x1f\x7f\ud800-\udfff]")
_LONGEST_NAME_BYTES = 255
# Any other ending is part of the name, as in `v1.2` or `Node.js`.
_FILE_TYPE = regex(
    r"\.(?:md|markdown|txt|canvas|base|pdf|avif|bmp|gif|jpe?g|png|svg|webp|flac|m4a|mp[34]|og[gv]|wav|webm|mkv|mov)$",
    re.IGNORECASE,
)


class Destinations:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._folders = {normal(folder): folder for folder in folders_of(vault.files)}
        self._files = {normal(path): path for path in vault.files}
        self._folded_folders = {folded(folder): folder for folder in self._folders.values()}
        self._resolver = Resolver(vault.files)

    def moves(self, old: str, new: str) -> list[Move]:
        """The moves of one file or folder; none if they have been made already."""
        if sys.getfilesystemencoding() != "utf-8" and not (old + new).isascii():
            raise StilltrueError("This locale cannot spell these names. Set PYTHONUTF8=1, or a UTF-8 locale.")
        base = self._base(old)
        source, target = self._vault_path(old, base), self._vault_path(new, base)
        into = new.endswith("/") or not target
        if folder := self._folders.get(normal(source)):
            return self._folder_moves(folder, target, into)
        file = self._file(source)
        if not file and self._has_arrived(source, target, into):
            return []
        by_name = not file
        file = file or self._file_named(old, source)
        if into or (normal(target) in self._folders and normal(file) == normal(source)):
            target = posixpath.join(target, posixpath.basename(file))
        elif "/" not in new and (by_name or _with_extension(new, file) != new):
            target = posixpath.join(posixpath.dirname(file), new)  # a bare name keeps the folder
        target = self._in_existing_folders(_with_extension(target, file))
        return [] if target == file else [Move(file, target)]

    @cached_property
    def _former(self) -> FormerNames:
        return FormerNames(self._vault.checkout)

    def _base(self, old: str) -> Path:
        """The current folder if `old` is in it, or was before an earlier run; else the vault's root."""
        here, root = self._vault.here, self._vault.root
        if here == root or not here.is_relative_to(root):
            return root
        if any(os.path.lexists(here / name) for name in (old, f"{old}.md")):
            return here
        is_elsewhere = self._matches(old) or normal(old.rstrip("/")) in self._folders
        path = posixpath.normpath(f"{here.relative_to(root).as_posix()}/{old}")
        return here if not is_elsewhere and self._former.has_path(path) else root

    def _vault_path(self, name: str, base: Path) -> str:
        given = Path(os.path.abspath(base / name))  # noqa: PTH100
        path = given if given.is_relative_to(self._vault.root) else real_path(given.parent) / given.name
        if not name.strip() or not path.is_relative_to(self._vault.root):
            raise StilltrueError(f"`{name}` is not in the vault. Give a path from the vault's root.")
        return "" if path == self._vault.root else path.relative_to(self._vault.root).as_posix()

    def _file(self, path: str) -> str | None:
        return self._files.get(normal(path)) or self._files.get(normal(f"{path}.md"))

    def _has_arrived(self, source: str, target: str, into: bool) -> bool:
        """Whether what is not at `source` is where an earlier run would have put it."""
        folder, _, name = source.rpartition("/")
        extension = posixpath.splitext(name)[1]
        places = [posixpath.join(target, name), *([] if into else [target, posixpath.join(folder, target)])]
        paths = (self._in_existing_folders(place + end) for place in places for end in ("", extension))
        arrived = next(filter(None, map(self._file, paths)), None)
        if matches := self._matches(source):
            is_doubtful = arrived and (
                not extension or self._former.rules_out(source, arrived, by_name=False)
            )
            if is_doubtful and arrived not in matches:
                raise StilltrueError(f"{arrived} exists already. Choose another name, or give both paths.")
            return bool(arrived)
        namesakes = self._matches(target) if "/" not in source + target and not into else []
        arrived = arrived or self._folders.get(normal(target)) or next(iter(namesakes), None)
        if arrived and normal(arrived) in self._folders and _FILE_TYPE.search(name):
            return False
        return bool(arrived and not self._former.rules_out(source, arrived, by_name="/" not in source))

    def _matches(self, source: str) -> list[str]:
        """The files with this name in any folder, or with this path in any case."""
        namesakes = self._resolver.namesakes(source)
        spellings = (folded(source), folded(f"{source}.md"))
        return [path for path in namesakes if "/" not in source or folded(path) in spellings]

    def _file_named(self, old: str, source: str) -> str:
        matches = self._matches(source)
        if len(matches) > 1:
            raise StilltrueError(f"Several files are named `{old}`. Give the path of one:{listed(matches)}")
        if not matches:
            raise StilltrueError(f"There is no `{old}` in the vault. Give its path from the vault's root.")
        return matches[0]

    def _folder_moves(self, folder: str, target: str, into: bool) -> list[Move]:
        if into and (not target or normal(target) in self._folders):
            target = posixpath.join(target, posixpath.basename(folder))
        target = self._in_existing_folders(target)
        if target == folder:
            return []
        if folded(target).startswith(folded(folder) + "/"):
            raise StilltrueError(f"The folder {folder} cannot move into itself. Choose another place.")
        if self._folded_folders.get(folded(target), folder) != folder:
            raise StilltrueError(f"The folder {target} exists already. End it with `/` to move into it.")
        moves = []
        for parent, folders, files in os.walk(self._vault.root / folder):
            if ".git" in folders + files:
                raise StilltrueError(f"{parent} is a git repository of its own. Move it with git.")
            links = [name for name in folders if Path(parent, name).is_symlink()]
            for name in files + links:
                path = Path(parent, name).relative_to(self._vault.root).as_posix()
                moves.append(Move(path, target + path[len(folder) :]))
        return sorted(moves)

    def _in_existing_folders(self, target: str) -> str:
        """Two folders that differ only in case would be one on a Mac."""
        folder, _, name = target.rpartition("/")
        if not folder or self._folders.get(normal(folder)) == folder:
            return target
        return f"{self._folded_folders.get(folded(folder)) or self._in_existing_folders(folder)}/{name}"


def _with_extension(target: str, file: str) -> str:
    extension = posixpath.splitext(file)[1]
    if target.lower().endswith(extension.lower()):
        return target
    if not _FILE_TYPE.search(target):
        return target + extension
    if is_note(file) or is_canvas(file):
        raise StilltrueError(
            f"{file} would become another kind of file, and lose its links. "
            f"If you mean `{target}{extension}`, write that."
        )
    return target


def refuse_unsafe(vault: Vault, moves: list[Move]) -> None:
    """Every fault at once, so that a long map is corrected in one go."""
    taken = {folded(path): path for path in (*vault.files, *folders_of(vault.files))}
    files = {folded(path) for path in (*vault.files, *(move.new for move in moves))}
    linked = {vault.real_path(path) for path in vault.files if vault.real_path(path) != path}
    sources: set[str] = set()
    targets: dict[str, str] = {}
    faults = []
    for move in moves:
        old, new = move
        fault = _name_fault(move)
        occupant = taken.get(folded(new))
        on_disk = vault.root / new
        is_itself = move.is_respelling and not (on_disk.exists() and not on_disk.samefile(vault.root / old))
        if (occupant or (os.path.lexists(on_disk) and not fault)) and not is_itself:
            fault = f"{occupant or new} exists already. Choose another name"
        elif old in sources:
            fault = "it is given two new names. Keep one"
        elif targets.setdefault(folded(new), old) != old:
            fault = f"{targets[folded(new)]} would get that name too. Choose another"
        elif any(folded(folder) in files for folder in folders_of([new])):
            fault = "a file stands where its folder would be. Choose another place"
        elif old in linked or any(os.path.realpath(vault.root / p) != f"{vault.root}/{p}" for p in move):
            fault = "a symbolic link is involved, and would break. Move it by hand"
        elif any(os.path.lexists(vault.root / p / ".git") for p in folders_of([old]) ^ folders_of([new])):
            fault = "it would pass from one git repository to another. Move it by hand"
        sources.add(old)
        if fault:
            faults.append(f"{old} -> {new}: {fault}.")
    if faults:
        raise StilltrueError("Nothing was renamed:" + listed(faults, 50))


def _name_fault(move: Move) -> str | None:
    for name in set(move.new.split("/")) - set(move.old.split("/")):
        if found := UNLINKABLE.search(name):
            return f"a link cannot hold {found[0]!r}. Leave it out"
        if name.startswith("."):
            return "Obsidian hides a name that starts with a dot. Choose another"
        if name != name.strip() or name.lower().endswith(" .md"):
            return "a name starts or ends with a space. Leave it out"
        if len(os.fsencode(name)) > _LONGEST_NAME_BYTES:
            return f"a name is over {_LONGEST_NAME_BYTES} bytes. Shorten it"
    return None
