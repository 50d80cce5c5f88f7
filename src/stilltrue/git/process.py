"""Git, through GitPython's command interface and its persistent `cat-file`."""

import os
import re
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from stilltrue.errors import StilltrueError, TextError

if TYPE_CHECKING:
    from git.cmd import Git as GitCommand

# A git hook exports these, and they would point every command of ours at the hook's repository.
_INHERITED = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
)
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
_MOST_READERS = 48  # each holds three pipes, and macOS allows 256 open files
_SETTINGS = ("-c", "log.showSignature=false", "-c", "log.follow=false", "-c", "color.ui=never")


class GitError(StilltrueError):
    def __init__(self, folder: Path, command: str, stderr: str) -> None:
        stderr = without_credentials(stderr)
        super().__init__(f"git {command} failed in {folder}: {stderr or 'it gave no reason'}")
        self.stderr = stderr


class GitObject(NamedTuple):
    id: str
    kind: str
    data: bytes


class Git:
    """Runs git in one folder. No process starts, and GitPython is not imported, until it is needed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def _command(self) -> "GitCommand":
        import shutil

        for name in _INHERITED:
            os.environ.pop(name, None)
        if not shutil.which("git"):
            raise StilltrueError("git was not found. Install it, or add its folder to PATH.")
        from git.cmd import Git as GitCommand

        command = GitCommand(self.folder)
        command.update_environment(**_ENVIRONMENT)
        return command

    def run(self, *args: str, stdin: bytes = b"", literal: bool = True, **options: Any) -> bytes:
        """The command's output, or GitError. `options` go to GitPython's `execute`."""
        with _input_file(stdin) if stdin else Path(os.devnull).open("rb") as source:
            status, stdout, stderr = self._command.execute(
                ["git", *_SETTINGS, *(["--literal-pathspecs"] if literal else []), *args],
                istream=source,
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
                **options,
            )
        if status != 0:
            command = next(arg for arg in args if re.fullmatch("[a-z][a-z-]*", arg))
            raise GitError(self.folder, command, (stderr or os.fsdecode(stdout)).strip())
        return bytes(stdout)

    def text(self, *args: str) -> str:
        return self.run(*args).decode(errors="replace").removesuffix("\n")

    def ask(self, *args: str) -> str | None:
        """The output of a command for which failure is an answer."""
        try:
            return self.text(*args)
        except GitError:
            return None

    def fields(self, *args: str, stdin: bytes = b"") -> list[str]:
        """The output of a command run with `-z`."""
        return [field for field in os.fsdecode(self.run(*args, stdin=stdin)).split("\0") if field]

    def read(self, name: str, limit: int | None = None) -> GitObject | None:
        """None if the repository lacks the object, and TextError if it is over `limit` bytes."""
        _readers.pop(self, None)
        _readers[self] = None
        if len(_readers) > _MOST_READERS:
            next(iter(_readers)).close()
        try:
            found, kind, size, stream = self._command.stream_object_data(name)
        except (ValueError, BrokenPipeError):
            return None
        if limit is not None and size > limit:
            while stream.read(2**20):
                pass
            raise TextError(f"the file is over the limit of {limit >> 20} MiB; anchor a smaller one")
        return GitObject(os.fsdecode(found), os.fsdecode(kind), stream.read(size))

    def close(self) -> None:
        _readers.pop(self, None)
        if "_command" in self.__dict__:
            self._command.clear_cache()


# Those with a `cat-file` running, least recently used first.
_readers: dict[Git, None] = {}


def _input_file(data: bytes) -> BinaryIO:
    """A file rather than a pipe: git gets all of its input even if we are killed."""
    import tempfile

    try:
        with ExitStack() as on_failure:
            file = on_failure.enter_context(tempfile.TemporaryFile())
            file.write(data)
            file.seek(0)
            on_failure.pop_all()
    except OSError as error:
        raise StilltrueError(
            f"No temporary file can be written, so the disk may be full ({error.strerror}). "
            "Free some space, or set TMPDIR to a folder that has some, and run again."
        ) from error
    return file


def without_credentials(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]{1,300}@", "", text)


def null_separated(paths: list[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def git_dir(folder: Path) -> Path | None:
    """The git directory of the checkout or bare repository that is exactly `folder`."""
    marker = folder / ".git"
    if marker.is_file():
        pointer = os.fsdecode(marker.read_bytes()).strip().removeprefix("gitdir:").strip()
        marker = (folder / pointer).resolve()
    if (marker / "HEAD").is_file():
        return marker
    if (folder / "HEAD").is_file() and (folder / "objects").is_dir() and (folder / "refs").is_dir():
        return folder
    return None


def common_dir(directory: Path) -> Path:
    """The git directory that a linked worktree shares with its main checkout."""
    pointer = directory / "commondir"
    if pointer.is_file():
        return (directory / os.fsdecode(pointer.read_bytes()).strip()).resolve()
    return directory


def checkout_around(path: Path) -> Path | None:
    """The root of the checkout that holds `path`."""
    for folder in (path, *path.parents):
        if (folder / ".git").exists() and git_dir(folder):
            return folder
    return None
