"""Running git: a process for each command, and GitPython's persistent `cat-file` for objects."""

import hashlib
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from stilltrue.errors import StilltrueError, TextError
from stilltrue.git.location import checkout_around, repository_at
from stilltrue.masking import masked

if TYPE_CHECKING:
    from subprocess import Popen

    from stilltrue.git.objects import ObjectReader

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
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "LANGUAGE": "C", "LC_ALL": "C"}
_NO_GIT = "git was not found. Install it, or add its folder to PATH."
_MOST_READERS = 48  # each holds three pipes, and macOS allows 256 open files
# Whatever the user's settings say.
_PLAIN_GREP = ("--no-color", "--no-line-number", "--no-column", "--no-full-name", "--no-recurse-submodules")
_SETTINGS = ("log.showSignature=false", "log.follow=false", "log.diffMerges=separate", "color.ui=never")


class GitError(StilltrueError):
    def __init__(self, folder: Path, args: tuple[str, ...], stderr: str, status: int | None = None) -> None:
        self.status = status
        self.stderr = masked(stderr.strip())
        command = next(arg for arg in args if re.fullmatch("[a-z][a-z-]*", arg))
        super().__init__(f"git {command} failed in {folder}: {self.stderr or 'it gave no reason'}")


class GitObject(NamedTuple):
    id: str
    kind: str
    data: bytes


class Git:
    """Runs git in one folder. GitPython, which is slow to import, waits until an object is read."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def _settings(self) -> list[str]:
        """We read a bare repository that the user names. Git may refuse one that came inside a checkout."""
        found = repository_at(self.folder)
        if found is None or found.git_dir != self.folder:
            return [*_SETTINGS]
        above, head = self.folder.parent, f"{self.folder.name}/HEAD"
        is_tracked = checkout_around(above) and Git(above).ask("ls-files", "--", head)
        # Unlike `--git-dir`, this keeps git's check of who owns the repository.
        return [*_SETTINGS] if is_tracked else [*_SETTINGS, "safe.bareRepository=all"]

    @cached_property
    def _objects(self) -> "ObjectReader":
        _drop_inherited()
        try:
            from stilltrue.git.objects import ObjectReader
        except ImportError as error:  # how GitPython says that it cannot run git
            raise StilltrueError(_NO_GIT) from error
        objects = ObjectReader(self.folder)
        objects.update_environment(**_ENVIRONMENT)
        objects.set_persistent_git_options(c=self._settings)
        return objects

    @cached_property
    def object_format(self) -> str:
        if (location := repository_at(self.folder)) and (head := location.plain_head()):
            return "sha1" if len(head.commit) == 40 else "sha256"
        return self.ask("rev-parse", "--show-object-format") or "sha1"

    def blob_id(self, data: bytes) -> str:
        """The name that this repository would give these bytes."""
        content = b"blob %d\0" % len(data) + data
        return hashlib.new(self.object_format, content, usedforsecurity=False).hexdigest()

    def _start(self, *args: str, stdin: bytes = b"", literal: bool = True, **options: Any) -> "Popen[bytes]":
        import subprocess  # a twentieth of a command that asks git nothing

        line = [
            "git",
            "-C",
            str(self.folder),
            *(word for setting in self._settings for word in ("-c", setting)),
        ]
        line += ["--literal-pathspecs", *args] if literal else args
        _drop_inherited()
        options["env"] = os.environ | _ENVIRONMENT | options.get("env", {})
        with _input_file(stdin) if stdin else Path(os.devnull).open("rb") as source:
            try:
                return subprocess.Popen(line, stdin=source, stdout=subprocess.PIPE, **options)
            except FileNotFoundError as error:
                raise StilltrueError(_NO_GIT) from error

    def run(self, *args: str, timeout: float | None = None, **options: Any) -> bytes:
        """The command's output, or GitError. `options` are `stdin`, `literal` and those of `Popen`."""
        import subprocess

        with self._start(*args, stderr=subprocess.PIPE, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=timeout)
            except subprocess.TimeoutExpired as error:
                process.terminate()  # which lets git remove its locks
                raise GitError(self.folder, args, f"it took over {error.timeout:g} seconds") from error
        if process.returncode != 0:
            raise GitError(self.folder, args, (stderr or stdout).decode(errors="replace"), process.returncode)
        return stdout

    def stream(self, *args: str, **options: Any) -> Iterator[bytes]:
        """The fields of a reading command run with `-z`, as they come. Git ends when the caller stops."""
        import subprocess

        with self._start(*args, stderr=subprocess.DEVNULL, **options) as process:
            rest = b""
            while process.stdout and (chunk := process.stdout.read(2**16)):
                *fields, rest = (rest + chunk).split(b"\0")
                yield from fields
        if process.returncode != 0:
            self.run(*args, **options)  # for its reason: a second pipe, unread, might have blocked it
            raise GitError(self.folder, args, "")

    def text(self, *args: str) -> str:
        return self.run(*args).decode(errors="replace").removesuffix("\n")

    def ask(self, *args: str) -> str | None:
        """The output of a command for which failure is an answer."""
        try:
            return self.text(*args)
        except GitError:
            return None

    def fields(self, *args: str, **options: Any) -> list[str]:
        """The output of a command run with `-z`."""
        return [field for field in os.fsdecode(self.run(*args, **options)).split("\0") if field]

    def grep(self, flags: str, patterns: Iterable[str], where: str, *paths: str, **options: Any) -> list[str]:
        """The matches, each as a path, a NUL and the text: with `-l` the path alone, with `-h` the text.

        `where` is a commit, `--cached` for the index, or `--untracked` for the working tree.
        GitError means that git could not search.
        """
        sought = [word for pattern in patterns for word in ("-e", pattern)]
        if not sought:
            return []
        found = self._matches("grep", "-z", *_PLAIN_GREP, flags, *sought, where, "--", *paths, **options)
        rows = found if "l" in flags else "\0".join(found).split("\n")[:-1]
        return rows if "h" in flags else [row.removeprefix(f"{where}:") for row in rows]

    def ignored(self, paths: Iterable[str]) -> list[str]:
        """Those that git ignores. GitError if one is in a submodule, or beyond a link."""
        stdin = null_separated([f"./{path}" for path in paths])  # a leading colon would be magic
        found = self._matches("check-ignore", "-z", "--stdin", stdin=stdin, literal=False) if stdin else []
        return [path.removeprefix("./") for path in found]

    def _matches(self, *args: str, **options: Any) -> list[str]:
        """The fields of a command that exits with 1 when nothing matches."""
        try:
            return self.fields(*args, **options)
        except GitError as error:
            if error.status != 1:
                raise
            return []

    def read(self, name: str, limit: int | None = None) -> GitObject | None:
        """None if the repository lacks the object, and TextError if it is over `limit` bytes."""
        _readers.pop(self, None)
        _readers[self] = None
        if len(_readers) > _MOST_READERS:
            next(iter(_readers)).close()
        try:
            found, kind, size, stream = self._objects.stream_object_data(name)
        except (ValueError, BrokenPipeError):
            return None
        if limit is not None and size > limit:
            while stream.read(2**20):
                pass
            raise TextError(f"the file is over the limit of {limit >> 20} MiB; anchor a smaller one")
        return GitObject(os.fsdecode(found), os.fsdecode(kind), stream.read(size))

    def read_each(self, names: Iterable[str]) -> Iterator[bytes | None]:
        """Their contents, or None where git lacks one. Git reads ahead, where `read` waits for each."""
        import subprocess

        waiting = deque(names)
        while waiting:  # git ends at a damaged object
            listing = "".join(f"{name}\n" for name in waiting).encode()
            with self._start("cat-file", "--batch", stdin=listing, stderr=subprocess.DEVNULL) as process:
                output, is_running = process.stdout, True
                while output and waiting and is_running:
                    waiting.popleft()
                    header = output.readline().split()
                    data = output.read(int(header[2])) if len(header) == 3 else None
                    is_running = bool(header if data is None else output.read(1))
                    yield data if is_running else None

    def close(self) -> None:
        _readers.pop(self, None)
        if "_objects" in self.__dict__:
            self._objects.clear_cache()


# Those with a `cat-file` running, least recently used first.
_readers: dict[Git, None] = {}


def close_readers() -> None:
    for git in list(_readers):
        git.close()


def _drop_inherited() -> None:
    for name in _INHERITED:
        os.environ.pop(name, None)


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


def null_separated(paths: list[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)
