"""What the Obsidian CLI prints. It exits 0 on most failures, so the text decides."""

import json
import re
from collections.abc import Callable, Collection
from typing import Any, Literal, NamedTuple

from stilltrue.errors import StilltrueError
from stilltrue.patterns import regex

Cause = Literal[
    "missing",  # no executable
    "not running",
    "disabled",
    "unknown vault",
    "wrong vault",
    "too old",
    "timeout",
    "unknown command",
    "refused",  # the app's own `Error: …`
    "garbled",  # blank, cut short, or not the shape that the command has
]

_NOISE = regex(
    r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d (?:Loading|Loaded) .*app package"
    r"|Your Obsidian installer is out of date\."
)
_VERSION = regex(r"(\d{1,4})\.(\d{1,4})\.(\d{1,4})(?: \(installer (\d{1,4})\.(\d{1,4})\.(\d{1,4})\))?")
_NOT_RUNNING = "The CLI is unable to find Obsidian"
_FAILURES: tuple[tuple[str, Cause, str], ...] = (
    (_NOT_RUNNING, "not running", "Obsidian is not running, or a sandbox hides it. Start the app"),
    (
        "Command line interface is not enabled",
        "disabled",
        "Obsidian's command line is not enabled. Turn it on in Settings > General > Advanced",
    ),
    (
        "Vault not found.",
        "unknown vault",
        'Obsidian does not know this vault. Open it once with "Open folder as vault"',
    ),
    (
        'Error: Command "',
        "unknown command",
        "Obsidian answered `{reply}`. Open the vault in the app, and turn on the plugin for that command",
    ),
    ("Error: ", "refused", "Obsidian answered `{reply}`"),
    ("Missing required parameter", "refused", "Obsidian answered `{reply}`"),
    ("Uncaught Exception", "refused", "Obsidian failed with `{reply}`. Restart the app"),
)


class ObsidianError(StilltrueError):
    """The app gave no answer that can be trusted."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(f"{message}.")
        self.cause = cause


class AppVersion(NamedTuple):
    app: tuple[int, ...]
    installer: tuple[int, ...] | None

    @property
    def is_current(self) -> bool:
        """From 1.12.7 on, the CLI is a program of its own that never launches the app."""
        return min(self.app, self.installer or self.app) >= (1, 12, 7)

    def __str__(self) -> str:
        installer = f" (installer {'.'.join(map(str, self.installer))})" if self.installer else ""
        return ".".join(map(str, self.app)) + installer


class Unresolved(NamedTuple):
    link: str
    occurrences: int
    sources: tuple[str, ...]


def read_reply(status: int, stdout: bytes, stderr: bytes, is_file: Callable[[str], bool]) -> str:
    """The answer without its noise, or ObsidianError. `is_file` tells a note named `Error: x.md`."""
    lines = _clean(stdout)
    reply = "\n".join(lines).rstrip("\n")
    for start, cause, message in _FAILURES:
        if reply.startswith(start) and not is_file(lines[0]):
            raise ObsidianError(cause, message.format(reply=_excerpt(reply)))
    if status == 0 and reply:
        return reply
    complaint = "\n".join(_clean(stderr))
    if _NOT_RUNNING in complaint:
        raise ObsidianError(*_FAILURES[0][1:])
    said = f": `{_excerpt(complaint or reply)}`" if complaint or reply else ""
    what = f"exited with status {status}" if status else "printed no answer"
    raise ObsidianError(
        "garbled", f"The Obsidian CLI {what}{said}. Restart the app, and check `obsidian version`"
    )


def garbled(command: str, reply: str) -> ObsidianError:
    return ObsidianError(
        "garbled",
        f"The reply to `obsidian {command}` is not understood: `{_excerpt(reply)}`. "
        "Check that `obsidian` is the app's own CLI, and update the app",
    )


def read_version(reply: str) -> AppVersion:
    found = _VERSION.fullmatch(reply.strip())
    if not found:
        raise garbled("version", reply)
    numbers = tuple(int(number) for number in found.groups() if number)
    return AppVersion(numbers[:3], numbers[3:] or None)


def read_lines(reply: str, empty: str) -> list[str]:
    """`empty` is the sentence that the command prints for no rows."""
    return [] if reply.strip() == empty else [line for line in reply.split("\n") if line]


def read_rows(command: str, reply: str, keys: Collection[str], empty: str = "[]") -> list[dict[str, Any]]:
    """The rows of a `format=json` reply, each with text under all of `keys`."""
    if reply.strip() == empty:
        return []
    try:
        rows = json.loads(reply)
    except (ValueError, RecursionError):
        raise garbled(command, reply) from None
    if isinstance(rows, list) and all(
        isinstance(row, dict) and all(isinstance(row.get(key), str) for key in keys) for row in rows
    ):
        return rows
    raise garbled(command, reply)


def read_count(command: str, value: object) -> int:
    if not re.fullmatch(r"[0-9]{1,12}", str(value)):
        raise garbled(command, str(value))
    return int(str(value))


def read_unresolved(reply: str, is_file: Callable[[str], bool]) -> list[Unresolved]:
    rows = read_rows("unresolved", reply, ("link", "sources"), "No unresolved links found.")
    return [
        Unresolved(row["link"], read_count("unresolved", row.get("count")), _sources(row["sources"], is_file))
        for row in rows
    ]


def _sources(joined: str, is_file: Callable[[str], bool]) -> tuple[str, ...]:
    """The paths are joined with `, `, which a path may hold too, even just after `.md`."""
    pieces = re.split(r"(?i)(?:(?<=\.md)|(?<=\.canvas)), ", joined) if joined else []
    sources, first = [], 0
    while first < len(pieces):
        ends = range(first + 1, min(first + 4, len(pieces)) + 1)
        last = next((end for end in ends if is_file(", ".join(pieces[first:end]))), first + 1)
        sources.append(", ".join(pieces[first:last]))
        first = last
    return tuple(sources)


def _clean(output: bytes) -> list[str]:
    lines = output.decode(errors="replace").replace("\r", "").split("\n")
    for index, line in enumerate(lines):
        line = line.removeprefix("\ufeff")
        if line.strip() and not _NOISE.match(line):
            return [line, *lines[index + 1 :]]
    return []


def _excerpt(text: str) -> str:
    line = " ".join(text[:1000].split())
    return line if len(line) <= 200 else line[:200] + "…"
