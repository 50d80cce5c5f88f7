"""The files that one call of a tool wrote. This runs after every shell command, so it imports little."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from stilltrue.claude.event import Event
from stilltrue.git.location import Location, checkout_around

_MOST_FILES = 200
_MOST_COMMITS = 100
_GIT_SECONDS = 1
_STARTING_SECONDS = 2  # between the end of a command and our look at the clock
_USUAL_SECONDS = 120  # what a command is taken to last where nothing tells

_READERS = {"ls", "cat", "head", "tail", "grep", "rg", "wc", "pwd", "cd", "echo", "printf", "which", "stat"}
_READERS |= {"diff", "file", "du", "df", "jq", "cut", "tr", "nl", "date", "sleep", "true", "test", "ps"}
_READING_GIT = {"log", "status", "diff", "show", "grep", "blame", "branch", "rev-parse", "ls-files", "push"}
_WRITING_FLAGS = {
    "sed": ("-i", "--in"),
    "find": ("-exec", "-ok", "-delete", "-fp"),
    "sort": ("-o", "--out"),
}


class Written(NamedTuple):
    files: list[Path]
    since: float | None = None  # when the shell command began; None for Edit and Write


NOTHING = Written([])


def written_by(event: Event) -> Written:
    command, report = event.tool_input.get("command"), event.tool_response.get("bashEditDiff")
    listed = report.get("changedFiles") if isinstance(report, dict) else None
    if isinstance(listed, list):
        return Written(files, _began(event)) if (files := _paths(event, listed)) else NOTHING
    if not isinstance(command, str):
        _began(event)  # so that the next command is not blamed for this edit
        return Written(_paths(event, [event.tool_input.get("file_path")]))
    if only_reads(command):
        return NOTHING
    since = _began(event)
    found = (file for checkout in _checkouts(event, command) for file in _uncommitted(checkout, since))
    fresh = [file for file in found if _changed_at(file) >= since]
    # A vault need not be in git.
    notes = _paths(event, [word for word in _words(command) if word.endswith(".md")])
    fresh += [file for file in notes if os.path.isfile(file) and _changed_at(file) >= since]  # noqa: PTH113
    return Written([*dict.fromkeys(fresh)][:_MOST_FILES], since)


def only_reads(command: str) -> bool:
    """True for what plainly changes no file. In any doubt git is asked."""
    if "`" in command or "$(" in command:
        return False
    bare = re.sub(r"""\\.|'[^']*'|"(?:[^"\\]|\\.)*"|\d?>\s*(?:&\d|/dev/null)""", " ", command)
    for name, *rest in filter(None, map(str.split, re.split(r"[|;&\n]", bare))):
        # Short flags may be joined, as in `sed -Ei`.
        flags = [*rest, *(f"-{letter}" for word in rest if word.rfind("-") == 0 for letter in word)]
        is_harmless = name in _WRITING_FLAGS and not any(f.startswith(_WRITING_FLAGS[name]) for f in flags)
        if not (name in _READERS or is_harmless or (name == "git" and _READING_GIT & {*rest[:1]})):
            return False
    return ">" not in bare


def commit_before(checkout: Location, since: float) -> str:
    """Name where HEAD was before the commits that the command made. A pull or a checkout is no edit."""
    from stilltrue.git.process import Git

    # Git is asked, since a repo that keeps its refs in a reftable has no file of the log to read.
    walk = ("log", "-g", "--no-show-signature", f"-{_MOST_COMMITS}", "--date=unix", "--format=%gd %gs")
    made = 0
    for line in (Git(checkout.root).ask(*walk, "HEAD", "--") or "").split("\n"):
        entry = re.match(r"HEAD@\{(\d+)\} commit(?::| \(amend\))", line)
        if not entry or int(entry[1]) < int(since):
            break
        made += 1
    return f"HEAD@{{{made}}}" if made else "HEAD"


def _began(event: Event) -> float:
    from stilltrue.claude.memory import Memory

    last = Memory(event.listener).look()
    if event.seconds is None:
        return last or time.time() - _USUAL_SECONDS
    return max(last or 0, time.time() - event.seconds - _STARTING_SECONDS)


def _paths(event: Event, names: list[object] | list[str]) -> list[Path]:
    named = (name for name in names[:_MOST_FILES] if isinstance(name, str) and name and "\0" not in name)
    return [event.cwd / os.path.expanduser(name) for name in named]  # noqa: PTH111


def _words(command: str) -> list[str]:
    """What may be a path, also inside a script in quotes."""
    quoted = re.findall(r"""(?=["']([^"'\n]{1,300})["'])""", command)
    plain = re.findall(r"""(?:\\ |[^\s"'<>|;&=(),])+""", command)
    return [*dict.fromkeys([*quoted, *(word.replace("\\ ", " ") for word in plain)])]


def _checkouts(event: Event, command: str) -> list[Location]:
    """The one that the command ran in, and the first few that it names."""
    places = [event.cwd, *_paths(event, [w for w in _words(command) if w.startswith(("/", "~/", "../"))])]
    there = (Path(os.path.normpath(place)) for place in places if os.path.exists(place))  # noqa: PTH110
    return [*dict.fromkeys(filter(None, map(checkout_around, there)))][:4]


def _uncommitted(checkout: Location, since: float) -> Iterator[Path]:
    """And those that the command has committed already."""
    from stilltrue.git.process import Git, GitError

    git, base = Git(checkout.root), commit_before(checkout, since)
    with suppress(GitError):
        status = ("status", "--porcelain", "-z", "--no-renames", "--ignore-submodules", "-uall")
        yield from (checkout.root / row[3:] for row in git.fields(*status, timeout=_GIT_SECONDS))
        if base != "HEAD":
            committed = git.fields("diff", "--name-only", "-z", "--no-renames", base, "HEAD", "--")
            yield from (checkout.root / path for path in committed)


def _changed_at(file: Path) -> float:
    """For a file that is gone, when its folder lost something."""
    try:
        return file.lstat().st_ctime
    except OSError:
        return _changed_at(file.parent) if file != file.parent else 0
