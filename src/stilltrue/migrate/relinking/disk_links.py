"""Relative links that work in an editor or on a forge, though they lead where Obsidian does not look."""

import os
import posixpath
from collections.abc import Mapping

from stilltrue.paths import folders_of
from stilltrue.vault.markdown.link_syntax import Link, normal
from stilltrue.vault.vault import Vault, name_key


class DiskLinks:
    """Links out of the vault, out and back in, to a hidden file or to a folder. Places are absolute."""

    def __init__(self, vault: Vault, moved: Mapping[str, str]) -> None:
        self._root, self._moved = vault.root.as_posix(), moved
        self._places = {normal(f"{self._root}/{old}"): f"{self._root}/{new}" for old, new in moved.items()}
        emptied = folders_of(moved) - folders_of(moved.get(path, path) for path in vault.files)
        for old, new in moved.items():
            for folder in emptied.intersection(folders_of([old])):
                if new.endswith(rest := old.removeprefix(folder)):
                    self._places[normal(f"{self._root}/{folder}")] = f"{self._root}/{new.removesuffix(rest)}"
        self.names = set(map(name_key, self._places))  # of the files and folders that move

    def place(self, source: str, link: Link, opens: bool) -> str | None:
        """None for any other link. `opens` says that Obsidian finds a file for it."""
        if not link.target or link.target.startswith("/") or link.syntax == "canvas":
            return None
        if link.syntax == "wikilink" and not link.target.startswith("../"):
            return None
        path = posixpath.normpath(posixpath.join(posixpath.dirname(source), link.target))
        leaves = f"{path}/".startswith("../")
        if opens and not leaves:
            return None
        place = posixpath.normpath(f"{self._root}/{path}")
        # What lies outside may be on another machine only. Obsidian stops at the root, at a namesake.
        return place if (leaves and not opens) or os.path.lexists(place) else None

    def new_target(self, source: str, link: Link, place: str) -> str | None:
        """None when the link can stay as it is."""
        wanted = self._places.get(normal(place), place)
        folder = posixpath.dirname(f"{self._root}/{self._moved.get(source, source)}")
        if posixpath.normpath(f"{folder}/{link.target}") == wanted:
            return None
        target = posixpath.relpath(wanted, folder)
        is_dotted = link.target.startswith("./") or ":" in target
        lead = "./" if is_dotted and not target.startswith("../") else ""
        return lead + target + "/" * link.target.endswith("/")


def with_written_tail(new: str, target: str, old: str, old_target: str) -> str:
    """`new` is `target` as written. The steps that it shares with the old one keep their exact spelling."""
    steps, old_steps = new.split("/"), old.split("/")
    pairs = zip(reversed(target.split("/")), reversed(old_target.split("/")), strict=False)
    for back, (step, old_step) in enumerate(pairs, 1):
        if step != old_step:
            break
        steps[-back] = old_steps[-back]
    return "/".join(steps)
