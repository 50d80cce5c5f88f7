"""The Obsidian CLI's commands, for one vault. Every method answers or raises ObsidianError."""

import os
import time
import unicodedata
from collections.abc import Callable, Iterator, Sized
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from stilltrue.obsidian import executable, replies
from stilltrue.obsidian.replies import AppVersion, ObsidianError, Unresolved

T = TypeVar("T")
Rows = TypeVar("Rows", bound=Sized)

PROBE_SECONDS = 8.0
CALL_SECONDS = 30.0
PAUSES = (0.3, 0.7, 1.0, 2.0)  # between tries, while a window opens or the index catches up
MAX_ARGUMENT = 3500  # a longer one hangs the app on Windows


class Client:
    """Paths go in and come out relative to the vault, with their extension."""

    def __init__(self, program: Path, root: Path, selector: str) -> None:
        self.program, self.root, self.selector = program, root, selector

    @cached_property
    def version(self) -> AppVersion:
        return replies.read_version(self._read("version", seconds=PROBE_SECONDS))

    def vault_path(self) -> Path:
        """The folder of the vault that answers."""
        return Path(self._read("vault", "info=path", seconds=PROBE_SECONDS))

    def unresolved(self) -> list[Unresolved]:
        def rows() -> list[Unresolved]:
            reply = self._read("unresolved", "counts", "verbose", "format=json")
            return replies.read_unresolved(reply, self._is_file)

        return self._whole("unresolved", rows)

    def orphans(self) -> list[str]:
        """Attachments, canvases and bases too."""
        return self._whole("orphans", lambda: self._paths("orphans", "No orphan files found."))

    def deadends(self) -> list[str]:
        """Attachments, canvases and bases too."""
        return self._whole("deadends", lambda: self._paths("deadends", "No dead-end files found."))

    def links(self, path: str) -> tuple[list[str], list[str]]:
        """The files that a note links to, and the targets of its unresolved links."""
        lines = replies.read_lines(self._read("links", _argument("path", path)), "No links found.")
        mark = " (unresolved)"
        broken = [line.removesuffix(mark) for line in lines if line.endswith(mark)]
        return [line for line in lines if not line.endswith(mark)], broken

    def backlinks(self, path: str) -> dict[str, int]:
        """The files that link to `path`, and how often."""
        reply = self._read("backlinks", _argument("path", path), "counts", "format=json")
        rows = replies.read_rows("backlinks", reply, ("file",), "No backlinks found.")
        return {row["file"]: replies.read_count("backlinks", row.get("count")) for row in rows}

    def bases(self) -> list[str]:
        return self._paths("bases", "No base files found in vault")

    def query_base(self, path: str, view: str) -> list[dict[str, Any]]:
        """A view's rows: `path`, and each column under its label as text or None."""
        question = ("base:query", _argument("path", path), _argument("view", view), "format=json")
        try:
            reply = self._read(*question)
        except ObsidianError as error:
            # A base that was written just now is not in the index yet.
            is_new = "Base file not found" in str(error) and self._is_file(path)
            if not is_new or not any(path in self.bases() for _ in tries()):
                raise
            reply = self._read(*question)
        return replies.read_rows("base:query", reply, ("path",))

    def rename(self, path: str, name: str) -> None:
        """`name` has its extension. Check `alwaysUpdateLinks` first, and the result on disk afterwards."""
        self._write("Renamed: ", "rename", _argument("path", path), _argument("name", name))

    def move(self, path: str, to: str) -> None:
        """`to` is the whole new path, in a folder that exists. Check as for `rename`."""
        self._write("Moved: ", "move", _argument("path", path), _argument("to", to))

    def _write(self, success: str, command: str, *arguments: str) -> None:
        """Never tried again: the app may have done it, or be waiting behind a dialog to do it."""
        reply = self._call(command, *arguments)
        if not reply.startswith(success):
            raise replies.garbled(command, reply)

    def _read(self, *arguments: str, seconds: float | None = None) -> str:
        """While a vault's window is opening, the app knows no command."""
        for is_last in tries():
            try:
                return self._call(*arguments, seconds=seconds)
            except ObsidianError as error:
                if error.cause != "unknown command" or is_last:
                    raise
        raise AssertionError("the last try returns or raises")

    def _call(self, *arguments: str, seconds: float | None = None) -> str:
        # Anywhere but first, `vault=` is ignored and another vault answers.
        line = [f"vault={self.selector}", *arguments]
        result = executable.run(self.program, line, self.root, seconds or CALL_SECONDS)
        return replies.read_reply(*result, self._is_file)

    def _paths(self, command: str, empty: str) -> list[str]:
        reply = self._read(command)
        paths = replies.read_lines(reply, empty)
        if paths and not any(path.endswith(".md") or self._is_file(path) for path in paths):
            raise replies.garbled(command, reply)
        return paths

    def _whole(self, command: str, ask: Callable[[], Rows]) -> Rows:
        """A list that is as long as the app says it is, and so was not cut short."""
        for _ in tries():
            rows = ask()
            total = self._read(command, "total").strip()
            if not total.isdecimal() or total == str(len(rows)):
                return rows
        raise ObsidianError(
            "garbled",
            f"`obsidian {command}` listed {len(rows)} rows but counts {total[:20]}. "
            "Let the app finish indexing, and run again",
        )

    def _is_file(self, path: str) -> bool:
        return os.path.isfile(self.root / path)  # noqa: PTH113 - Path.is_file raises on a name too long


def tries() -> Iterator[bool]:
    """Yields whether this is the last try, with a pause before each but the first."""
    for pause in PAUSES:
        yield False
        time.sleep(pause)
    yield True


def settled(ask: Callable[[], T], expected: T) -> T:
    """The app's answer once its index has caught up: it is what the files say, or has stopped changing."""
    answers: list[T] = []
    for _ in tries():
        answers.append(ask())
        # Two answers in quick succession can both be from before our writes.
        if answers[-1] == expected or answers[-3:] == [answers[-1]] * 3:
            return answers[-1]
    if answers[-1] != answers[-2]:
        raise ObsidianError(
            "garbled", "Obsidian's answers keep changing. Let it finish indexing, and run again"
        )
    return answers[-1]


def _argument(key: str, value: str) -> str:
    """With an empty `path=`, the app would act on whichever note is on the screen."""
    if not value or len(value) > MAX_ARGUMENT or any(letter in value for letter in "\0\r\n"):
        raise ObsidianError("refused", f"{value[:80]!r} cannot be given to Obsidian as `{key}`")
    if key != "view" and (value.startswith("/") or ".." in value.split("/")):
        raise ObsidianError("refused", f"`{value}` is outside the vault, so it is not given to Obsidian")
    # The app knows its files by their composed names, whatever the disk holds.
    return f"{key}={value if key == 'view' else unicodedata.normalize('NFC', value)}"
