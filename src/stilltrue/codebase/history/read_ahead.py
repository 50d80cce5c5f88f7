"""Read the repos' histories into the cache on every core, before one process puts them together."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.history.words import is_code
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.progress import Progress

_FEWEST_STEPS, _MOST_STEPS, _FILES_IN_A_JOB, _LEAST_JOBS = 300, 1000, 100, 4


def read_ahead(
    repos: Repos, codes: Iterable[WordIndex], oldest: Callable[[WordIndex], int], progress: Progress
) -> None:
    """Read each history back to its oldest step. What fails here fails again where it is needed."""
    jobs: list[Callable[[], object]] = []
    for code in codes:
        with suppress(GitError):
            jobs += _jobs(code, oldest(code))
    if len(jobs) >= _LEAST_JOBS:
        repos.spread(_run, jobs, None, progress, "Reading code")


def _run(job: Callable[[], object]) -> None:
    with suppress(GitError, TextError):
        job()


def _jobs(code: WordIndex, oldest: int) -> Iterator[Callable[[], object]]:
    """The reading that is not cached yet, in shares. A share's last item tells whether it is."""
    # A long job pays, as git keeps the versions of a file as differences from each other.
    size = min(max(_FEWEST_STEPS, (code.tip - oldest) // 8), _MOST_STEPS)
    for start in range(code.tip, oldest, -size):
        steps = range(start, max(oldest, start - size), -1)
        if not code.has_read(steps[-1]):
            yield partial(code.edits, steps)
    files = [file for file in code.today.items() if is_code(file[0])]
    for start in range(0, len(files), _FILES_IN_A_JOB):
        some = files[start : start + _FILES_IN_A_JOB]
        if not code.has_words(*some[-1]):
            yield partial(_read_words, code, some)


def _read_words(code: WordIndex, files: list[tuple[str, str]]) -> None:
    for path, blob in files:
        code.all_words(path, blob)
