"""Spread work over the cores by forking.

A process pool's workers outlive a parent that is killed, and would hold the vault's lock for ever.
"""

import gc
import marshal
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, BinaryIO, TypeVar

T = TypeVar("T")

_MOST_PROCESSES = 4
_MOST_DESCRIPTORS = 4096
_MOST_PORTIONS = 256
# The square of the seconds spent, times the seconds left. Items differ so much that an early guess is mostly
# wrong, and a second process spends its first seconds on what this one needs too.
_WORTH_SHARING = 80

_forked = threading.Lock()  # held while every core has a process, so that their work starts no more
_child = threading.Event()


def is_forked() -> bool:
    """Whether this process was forked to share work, and so must not use SQLite."""
    return _child.is_set()


def forked_map(
    work: Callable[[T], Any],
    items: Sequence[T],
    least_share: int = 400,
    steps: Callable[[range], Iterable[int]] = iter,
    close: Callable[[], None] = lambda: None,
) -> list[Any]:
    """`[work(item) for item in items]`, for results that `marshal` takes.

    `least_share` is how many items make a process worth its start, and `steps` may show the progress.
    `work` may use no file that is open now, unless `close` closes it and it opens again by itself.
    """
    with forked(work, items, least_share, steps, close) as results:
        return results()


def forked_if_long(
    work: Callable[[T], Any],
    items: Sequence[T],
    steps: Callable[[range], Iterable[int]] = iter,
    close: Callable[[], None] = lambda: None,
) -> list[Any]:
    """The same for items that share much of their work, which each process would do again.

    This process begins alone, and forks only if its pace shows that much is left.
    """
    results, times = [], list[float]()
    for done in steps(range(len(items))):
        times.append(time.thread_time())
        # By the later half, as the first items load what all need.
        pace = (times[done] - times[done // 2]) / (done - done // 2 or 1)
        if (times[done] - times[0]) ** 2 * pace * (len(items) - done) >= _WORTH_SHARING:
            break
        results.append(work(items[done]))
    else:
        return results
    return results + forked_map(work, items[done:], 1, steps, close)


@contextmanager
def forked(
    work: Callable[[T], Any],
    items: Sequence[T],
    least_share: int,
    steps: Callable[[range], Iterable[int]] = iter,
    close: Callable[[], None] = lambda: None,
) -> Iterator[Callable[[], list[Any]]]:
    """The same, begun on the other cores. This process joins in when it asks for the results."""
    processes = min(_cores(), _MOST_PROCESSES, len(items) // least_share)
    if processes < 2 or not hasattr(os, "fork") or threading.active_count() > 1 or _forked.locked():
        yield lambda: [work(items[number]) for number in steps(range(len(items)))]
        return
    from mmap import mmap

    count = min(len(items), _MOST_PORTIONS)

    def portion(number: int) -> list[Any]:
        return list(map(work, items[len(items) * number // count : len(items) * (number + 1) // count]))

    def drawn(process: int, numbers: Iterable[int]) -> dict[int, list[Any]]:
        """Neighbours need the same files, so each process works through a stretch of its own.

        Items differ much in size, so it then helps the others from their ends. Two may meet in one portion.
        """
        start, end = (count * each // processes for each in (process, process + 1))
        others = reversed([*range(end, count), *range(start)])
        free, done = (each for each in (*range(start, end), *others) if not taken[each]), {}
        for step in numbers:
            if sum(taken[:]) <= step and (number := next(free, None)) is not None:
                taken[number] = 1
                done[number] = portion(number)
        return done

    def in_child(process: int) -> object:
        done = drawn(process, range(count))
        close()
        return done

    def results() -> list[Any]:
        done = drawn(processes - 1, steps(range(count)))
        for _, pipe in children:
            with suppress(EOFError, ValueError):  # the child failed, so do its part here and meet its error
                done |= marshal.loads(pipe.read())
        return [result for number in range(count) for result in done.get(number) or portion(number)]

    close()
    children: list[tuple[int, BinaryIO]] = []
    with _forked, mmap(-1, count) as taken:  # shared with the children
        try:
            children += filter(None, (_start(partial(in_child, each)) for each in range(processes - 1)))
            yield results
        finally:
            taken[:] = b"\1" * count  # after an error, the others need not go on
            for pid, pipe in children:
                pipe.close()
                with suppress(ChildProcessError):
                    os.waitpid(pid, 0)


def _start(work: Callable[[], Any]) -> tuple[int, BinaryIO] | None:
    """A process with none of our files open, and the pipe that its result comes through."""
    reading, writing = os.pipe()
    try:
        pid = os.fork()
    except OSError:
        os.close(reading)
        os.close(writing)
        return None
    if pid == 0:
        try:
            _child.set()
            gc.freeze()  # the parent's garbage must not close a descriptor whose number is in use again
            os.closerange(3, writing)
            os.closerange(writing + 1, _MOST_DESCRIPTORS)
            with os.fdopen(writing, "wb") as pipe:
                pipe.write(marshal.dumps(work()))
        finally:
            os._exit(0)
    os.close(writing)
    return pid, os.fdopen(reading, "rb")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
