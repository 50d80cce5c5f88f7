"""What `install` and `uninstall` do to this machine, as a value, and the doing of it."""

import difflib
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from stilltrue.errors import StilltrueError
from stilltrue.setup.machine import replace_settings

_COMMAND_SECONDS = 60


class FileEdit(NamedTuple):
    """None stands for no file."""

    path: Path
    old: str | None
    new: str | None
    excerpts: tuple[str, str] | None = None  # our part of each, for a file that may hold secrets

    @property
    def verb(self) -> str:
        return "Removed" if self.new is None else "Wrote" if self.old is None else "Updated"

    def diff(self) -> Iterator[str]:
        old, new = ((text or "").splitlines() for text in self.excerpts or (self.old, self.new))
        source, target = (os.devnull if text is None else str(self.path) for text in (self.old, self.new))
        return difflib.unified_diff(old, new, source, target, lineterm="")


class Command(NamedTuple):
    words: tuple[str, ...]
    remedy: str | None = None  # None where failure is no fault, as in stopping what does not run

    def __str__(self) -> str:
        return shlex.join(self.words)


class Installation(NamedTuple):
    edits: Sequence[FileEdit]
    before: Sequence[Command] = ()
    after: Sequence[Command] = ()
    warnings: Sequence[str] = ()

    @property
    def changes(self) -> list[FileEdit]:
        return [edit for edit in self.edits if edit.old != edit.new]


def read_exactly(path: Path) -> str | None:
    """With its BOM and line ends."""
    try:
        return path.read_bytes().decode()
    except FileNotFoundError:
        return None
    except UnicodeDecodeError as error:
        raise StilltrueError(f"{path} is not UTF-8, so nothing was changed. Save it as UTF-8.") from error


def launcher() -> list[str]:
    """How to start this stilltrue with no PATH. Links are kept: they outlive an upgrade."""
    for program in (Path(sys.argv[0]).absolute(), Path(sys.executable).with_name("stilltrue")):
        if program.name == "stilltrue" and is_executable(program):
            return [os.path.normpath(program)]
    return [sys.executable, "-P", "-m", "stilltrue"]


def is_executable(program: Path) -> bool:
    return program.is_file() and os.access(program, os.X_OK)


def our_arguments(words: Sequence[str]) -> list[str] | None:
    """The arguments of a command line that starts stilltrue as `launcher` does, and None for any other."""
    if words and Path(words[0]).name == "stilltrue":
        return list(words[1:])
    return list(words[4:]) if list(words[1:4]) == ["-P", "-m", "stilltrue"] else None


def apply_installation(installation: Installation) -> None:
    for edit in installation.changes:
        _require_writable(edit)
    for command in installation.before:
        _run(command)
    for edit in installation.changes:
        _write(edit)
    for command in installation.after:
        _run(command)


def succeeds(*words: str) -> bool:
    return _complaint(words) is None


def _require_writable(edit: FileEdit) -> None:
    target = edit.path.resolve()
    folder = next(folder for folder in target.parents if folder.exists())
    if not os.access(folder, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise StilltrueError(
            f"{target} is read-only, so nothing was changed. "
            "Make it writable, or copy in by hand what --dry-run prints."
        )


def _write(edit: FileEdit) -> None:
    # A running Claude Code rewrites its own files.
    if read_exactly(edit.path) != edit.old:
        raise StilltrueError(f"{edit.path} changed just now, so it was left alone. Run this again.")
    if edit.new is None:
        edit.path.unlink()
        if edit.path.parent.name == "stilltrue":
            with suppress(OSError):
                edit.path.parent.rmdir()
        return
    mask = os.umask(0o077 if edit.excerpts else 0o022)
    try:
        replace_settings(edit.path, edit.new)
    finally:
        os.umask(mask)


def _run(command: Command) -> None:
    if (complaint := _complaint(command.words)) and command.remedy:
        raise StilltrueError(f"`{command}` failed: {complaint.rstrip('.')}. {command.remedy}")


def _complaint(words: Sequence[str]) -> str | None:
    try:
        done = subprocess.run(
            words, stdin=subprocess.DEVNULL, capture_output=True, check=False, timeout=_COMMAND_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    said = (done.stderr or done.stdout).decode(errors="replace").strip()
    return (said or f"exit status {done.returncode}") if done.returncode else None
