"""Which file a link opens, by the rules of Obsidian's `getFirstLinkpathDest`."""

import posixpath
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from stilltrue.paths import folded, folders_of
from stilltrue.vault.markdown.link_syntax import normal

_LAST = "\U0010ffff"  # sorts after whatever follows a prefix


class Resolver:
    """Obsidian leaves a tie between paths of one length to chance. Here the first in sorted order wins."""

    def __init__(self, files: Iterable[str], prefix: str | None = None) -> None:
        """With `prefix`, the files' folder in their repo, `../` leads out of that folder as on a forge."""
        self._prefix, self._is_forge = folded(prefix or ""), prefix is not None
        self._by_path: dict[str, str] = {}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in sorted(files):
            if "/." not in "/" + path:
                key = folded(path)
                self._by_path.setdefault(key, path)
                self._by_name[key.rpartition("/")[2]].append(path)
        self._reversed: dict[str, list[str]] = {}
        self._endings: dict[str, list[str]] = {}
        self._candidates: dict[str, list[str]] = {}
        self._shortest: dict[tuple[str, str], str | None] = {}

    def resolve(self, target: str, source_path: str) -> str | None:
        """`target` has no fragment. An empty one means the source itself."""
        if not target:
            return source_path
        folder = folded(source_path.rpartition("/")[0])
        exact, ending = self._read(target, folder)
        if exact or not ending:
            return exact
        nearest = self._shortest_under(folder, ending) or self._shortest_under("", ending)
        return self._by_path[nearest] if nearest else None

    def candidates(self, target: str, source_path: str) -> list[str]:
        """Every file that the link could be taken to mean, sorted. More than one makes it ambiguous."""
        if not target:
            return [source_path]
        if "/" not in target:
            return self.namesakes(target)
        exact, ending = self._read(target, folded(source_path.rpartition("/")[0]))
        if exact or not ending:
            return [exact] if exact else []
        if ending not in self._candidates:
            self._candidates[ending] = sorted(self._by_path[path] for path in self._ending_in(ending))
        return self._candidates[ending]

    def namesakes(self, target: str) -> list[str]:
        """The files with the name that `target` ends in, in whatever folder, sorted."""
        return self._named(folded(target))[1]

    def shared_names(self) -> dict[str, list[str]]:
        """Each name that several files have, with those files."""
        return {name: paths for name, paths in self._by_name.items() if len(paths) > 1}

    def as_on_forge(self, target: str) -> str:
        """A Markdown link's target without its query, and from our folder if it starts at the repo's root."""
        if not self._is_forge:
            return target
        path = target.partition("?")[0]
        is_from_root = folded(path).startswith(f"/{self._prefix}")
        return "/" + path.split("/", self._prefix.count("/") + 1)[-1] if is_from_root else path

    def folder_meant(self, target: str, folder: str) -> str | None:
        """The path that a link in `folder` names on a forge, which opens folders too. "" is the root."""
        if not self._is_forge:
            return None
        start = "" if target.startswith("/") else self._prefix + normal(folder)
        path = posixpath.normpath(posixpath.join(start, target.lstrip("/"))) + "/"
        is_inside = folded(path).startswith(self._prefix)
        return (
            path.removeprefix("./").split("/", self._prefix.count("/"))[-1].rstrip("/") if is_inside else None
        )

    def front_page(self, folder: str) -> str | None:
        """The note that a forge or a site shows for a folder: "" if none, and None for no such folder."""
        if folder not in self._folders:
            return None
        pages = (folded(posixpath.join(folder, name)) for name in ("README.md", "index.md"))
        return next(filter(None, map(self._by_path.get, pages)), "")

    @cached_property
    def _folders(self) -> set[str]:
        return {"", *folders_of(map(normal, self._by_path.values()))}

    def _named(self, target: str) -> tuple[str, list[str]]:
        name = target.rpartition("/")[2]
        if "." in name and name in self._by_name:
            return target, self._by_name[name]
        return target + ".md", self._by_name.get(name + ".md", [])

    def _read(self, target: str, folder: str) -> tuple[str | None, str]:
        """The one file that the target names, or else what a path must end in, if anything."""
        path, namesakes = self._named(folded(target))
        if not namesakes:
            return None, ""
        if len(namesakes) == 1 and "/" not in path:
            return namesakes[0], ""
        if path.startswith(("./", "../")):
            if self._prefix and leaves_vault(path, folder):
                whole = posixpath.normpath(posixpath.join(self._prefix, folder, path))
                is_inside = whole.startswith(self._prefix)
                return self._by_path.get(whole.removeprefix(self._prefix)) if is_inside else None, ""
            path = _from_folder(path, folder)
        path = path.removeprefix("/")
        return self._by_path.get(path), "" if target.startswith("/") else path

    def _ending_in(self, ending: str) -> list[str]:
        if ending not in self._endings:
            name = ending.rpartition("/")[2]
            if name not in self._reversed:
                self._reversed[name] = sorted({folded(path)[::-1] for path in self._by_name[name]})
            matches = _starting_with(self._reversed[name], ending[::-1])
            self._endings[ending] = sorted(path[::-1] for path in matches)
        return self._endings[ending]

    def _shortest_under(self, folder: str, ending: str) -> str | None:
        if (folder, ending) not in self._shortest:
            paths = _starting_with(self._ending_in(ending), folder)
            self._shortest[folder, ending] = min(paths, key=len, default=None)
        return self._shortest[folder, ending]


def leaves_vault(target: str, folder: str) -> bool:
    """Whether a link in this folder climbs above the root, where Obsidian stays at the root."""
    return posixpath.normpath(posixpath.join(folder, target)).startswith("../")


def _starting_with(texts: list[str], prefix: str) -> list[str]:
    return texts[bisect_left(texts, prefix) : bisect_left(texts, prefix + _LAST)]


def _from_folder(path: str, folder: str) -> str:
    """Only the leading dot segments count, and they stop at the root."""
    folders, steps = folder.split("/") if folder else [], path.split("/")
    dots = next(index for index, step in enumerate(steps) if step not in (".", ".."))
    return "/".join(folders[: max(0, len(folders) - steps[:dots].count(".."))] + steps[dots:])
