"""Run a reader's process within limits of time and output."""

import json
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from stilltrue.prose.model.inert import plain_words

_MOST_BYTES, _MOST_LOGGED_BYTES = 2**20, 2**24
_LOOK_SECONDS = 0.2


class ReaderError(Exception):
    """One call gave no answer. The message is a clause, and `cost` is what the call cost all the same."""

    def __init__(self, cause: str, cost: float | None = None) -> None:
        super().__init__(cause)
        self.cost = cost


class Finished(NamedTuple):
    status: int
    output: bytes
    complaint: str  # the end of its stderr

    def as_json(self) -> Any:
        try:
            return json.loads(self.output.decode("utf-8-sig", "replace"))
        except (ValueError, RecursionError) as error:
            printed = plain_words(self.output.decode(errors="replace"), 120)
            cause = f"its answer is not JSON: {printed}" if printed else "it printed no answer"
            raise self.failure() if self.status else ReaderError(cause) from error

    def failure(self) -> ReaderError:
        return ReaderError(
            f"it exited with status {self.status}" + f": {self.complaint}" * bool(self.complaint)
        )


def run_reader(
    words: Sequence[str], request: str, folder: Path, seconds: float, variables: Mapping[str, str]
) -> Finished:
    """Run it with the request on stdin. It and all that it started are ended afterwards, whatever happens."""
    # Git's variables would lead a reader that runs git to a repo of the user's.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"PWD": str(folder), "GIT_CEILING_DIRECTORIES": str(folder.parent), **variables}
    with (
        _interrupted_by_signals(),
        tempfile.TemporaryFile() as stdin,
        tempfile.TemporaryFile() as stdout,
        tempfile.TemporaryFile() as stderr,
    ):
        stdin.write(request.encode(errors="replace"))
        stdin.seek(0)
        try:
            process = subprocess.Popen(
                words, stdin=stdin, stdout=stdout, stderr=stderr, cwd=folder, env=environment, process_group=0
            )
        except OSError as error:
            raise ReaderError(f"{words[0]} cannot be started: {error.strerror}") from error
        try:
            _wait(process, seconds, stdout, stderr)
        finally:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        stdout.seek(0)
        stderr.seek(max(0, _size(stderr) - 4000))
        last_line = plain_words(stderr.read().decode(errors="replace").strip().rpartition("\n")[2], 300)
        return Finished(process.returncode, stdout.read(_MOST_BYTES), last_line)


@contextmanager
def _interrupted_by_signals() -> Iterator[None]:
    """Take `kill` and a closed terminal for Ctrl-C. Neither would end the reader, or its spending."""
    fatal = [each for each in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(each) == signal.SIG_DFL]
    for each in fatal:
        signal.signal(each, signal.default_int_handler)
    try:
        yield
    finally:
        for each in fatal:
            signal.signal(each, signal.SIG_DFL)


def _wait(process: "subprocess.Popen[bytes]", seconds: float, stdout: IO[bytes], stderr: IO[bytes]) -> None:
    deadline = time.monotonic() + seconds
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(_LOOK_SECONDS)
        if _size(stdout) > _MOST_BYTES or _size(stderr) > _MOST_LOGGED_BYTES:
            raise ReaderError(f"it printed more than {_MOST_BYTES >> 20} MiB")
        if process.returncode is not None:
            return
        if time.monotonic() > deadline:
            raise ReaderError(f"it timed out after {seconds:g} seconds, the limit that `reader_seconds` sets")


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size
