"""Which notes an edit in a repo may concern, so that the hook need not read them all."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from stilltrue.actions.agent_checkout import agent_checkout
from stilltrue.cache import digest
from stilltrue.claude.detached import start_detached
from stilltrue.codebase.repos.repo import Repo
from stilltrue.config import repo_key
from stilltrue.errors import TextError
from stilltrue.git.location import Location
from stilltrue.paths import state_folder
from stilltrue.safe_files import touch_private
from stilltrue.vault.anchors import read_anchors
from stilltrue.vault.note import MAX_NOTE_BYTES, Note
from stilltrue.workspace import Workspace

_FRESH_SECONDS = 600  # the code moves on too, and with it what a mention means
_SECONDS_BETWEEN_WARMERS = 60


class Watchlist:
    """The warmer writes it. A note that has changed since then is `unread`, and is searched each time."""

    def __init__(self, workspace: Workspace, checkout: Location) -> None:
        self._workspace, self._vault, self._root = workspace, workspace.vault, checkout.root
        self._key = digest("watchlist", str(workspace.root), str(checkout.main))
        self._made: float
        self._stamps: dict[str, str]
        self._anchored: dict[str, list[str]]  # by the anchor's path, in any repo
        self.living: list[str]  # the living notes that are about this repo
        self.name: str  # the repo's in the vault
        kept: tuple[Any, ...] = workspace.cache.get(self._key) or (0, {}, {}, [], "")
        self._made, self._stamps, self._anchored, self.living, self.name = kept
        self.data = cache(self._data)

    @cached_property
    def _stamps_now(self) -> dict[str, str]:
        """Taken before any note is read."""
        return self._vault.stamps(self._vault.note_paths)

    @cached_property
    def unread(self) -> list[str]:
        stamps = self._stamps_now.items()
        changed = {path for path, stamp in stamps if not stamp or stamp != self._stamps.get(path)}
        return [path for path in self._vault.managed_paths if path in changed] if changed else []

    def is_current(self, note: str) -> bool:
        return bool(stamp := self._stamps_now.get(note)) and stamp == self._stamps.get(note)

    def _data(self, note: str) -> bytes:
        with suppress(OSError):
            return self._vault.read(note, MAX_NOTE_BYTES) or b""
        return b""

    def anchored_near(self, path: str) -> list[str]:
        """The notes worth parsing: they may be anchored to this file, or to a folder above it."""
        places = [path, *map(str, Path(path).parents)]
        known = {note for place in places for note in self._anchored.get(place, ()) if self.is_current(note)}
        return sorted({*known, *self._unread_near(path)})

    def _unread_near(self, path: str) -> Iterator[str]:
        # YAML has several ways to write a path with other letters.
        if not self.unread or not re.fullmatch(r"[\w./@+-]+", path, re.ASCII):
            yield from self.unread
            return
        first, *rest = (re.escape(name.encode()) for name in path.split("/"))
        deeper = b"".join(rb"(?:[/\\]+" + name for name in rest) + b")?" * len(rest)
        # Two patterns: a search that starts with plain text is many times faster than an alternation.
        spelled_out = re.compile(first + deeper + rb"""[/\\]*(?:[\s"'`,:#\]}]|$)""")
        with_dots = re.compile(rb"""\.(?<=[\s"'`:/\\]\.)""")  # the repo's root, `a/./b` or `a/../b`
        for note in self.unread:
            properties = self.data(note).partition(b"\n---\n")[0]
            if spelled_out.search(properties) or with_dots.search(properties):
                yield note

    def keep_warm(self) -> None:
        """Start the warmer if the list is behind, unless one was started a moment ago."""
        if not self.unread and time.time() - self._made < _FRESH_SECONDS:
            return
        sign = state_folder() / "warming" / self._key
        with suppress(OSError):
            if not sign.exists() or abs(time.time() - sign.stat().st_mtime) > _SECONDS_BETWEEN_WARMERS:
                touch_private(sign)
                start_detached("warmer", self._root, self._workspace.root, *self._workspace.repo_folders)

    def rewrite(self) -> None:
        """Read every note. A first reading of the history may take minutes."""
        from stilltrue.prose.mention_index import MentionIndex
        from stilltrue.prose.text.records import is_record_as_read

        workspace, vault, stamps = self._workspace, self._vault, self._stamps_now
        anchored: dict[str, list[str]] = {}
        for note in vault.managed_notes():
            for path in {anchor.path for anchor in read_anchors(note)}:
                anchored.setdefault(path, []).append(note.path)
        about, name = set[str](), ""
        session = agent_checkout(workspace, self._root)
        if session and (session.is_ours or (session.notes and session.is_ours is None)):
            name = session.repo.name
            table = MentionIndex(vault, workspace.repos.get(name) or session.repo, records=False)
            with suppress(TextError):  # it has no commits yet
                about.update(edge.path for edge in table.refresh(workspace.repos).to("."))
            about.update(
                note.path for note in vault.managed_notes() if is_about(workspace, session.repo, note)
            )
        living = sorted(path for path in about if not is_record_as_read(vault.note(path), vault))
        vault.cache.put(self._key, (time.time(), stamps, anchored, living, name))


def is_about(workspace: Workspace, repo: Repo, note: Note) -> bool:
    """As far as the note alone tells. One that names no repo or project is about the vault's only repo."""
    from stilltrue.authoring.homes import home_repos

    return repo_key(repo.name) in {repo_key(each.name) for each in home_repos(workspace, note)}
