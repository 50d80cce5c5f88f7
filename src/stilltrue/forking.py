"""Spread pure work over the cores by forking.

A process pool's workers outlive a parent that is killed, and would hold the vault's lock for ever.
"""

import marshal
import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, BinaryIO, TypeVar

T = TypeVar("T")

_MOST_PROCESSES = 4
_MOST_DESCRIPTORS = 4096


def forked_map(work: Callable[[T], Any], items: Sequence[T], least_share: int = 400) -> list[Any]:
    """`[work(item) for item in items]`, for results that `marshal` takes. `work` may use no open file.

    `least_share` is how many items make a process worth its start.
    """
    processes = min(_cores(), _MOST_PROCESSES, len(items) // least_share)
    if processes < 2 or not hasattr(os, "fork") or threading.active_count() > 1:
        return list(map(work, items))
    shares = [items[first::processes] for first in range(processes)]
    results: list[Any] = [None] * len(items)
    children = [_start(work, share) for share in shares[1:]]
    try:
        results[::processes] = map(work, shares[0])
        for number, child in enumerate(children, 1):
            try:
                results[number::processes] = marshal.loads(child[1].read() if child else b"")
            except (EOFError, ValueError):  # the child failed, so do its share here and meet its error
                results[number::processes] = map(work, shares[number])
    finally:
        for pid, pipe in filter(None, children):
            pipe.close()
            with suppress(ChildProcessError):
                os.waitpid(pid, 0)
    return results


def _start(work: Callable[[T], Any], share: Sequence[T]) -> tuple[int, BinaryIO] | None:
    reading, writing = os.pipe()
    try:
        pid = os.fork()
    except OSError:
        os.close(reading)
        os.close(writing)
        return None
    if pid == 0:
        try:
            os.closerange(3, writing)
            os.closerange(writing + 1, _MOST_DESCRIPTORS)
            with os.fdopen(writing, "wb") as pipe:
                pipe.write(marshal.dumps(list(map(work, share))))
        finally:
            os._exit(0)
    os.close(writing)
    return pid, os.fdopen(reading, "rb")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
