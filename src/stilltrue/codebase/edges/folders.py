"""Paths inside a repository, whose root is the empty one."""

import posixpath
from collections.abc import Container, Iterator, Sequence


def joined(*parts: str) -> str:
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


def folders_around(path: str) -> Iterator[str]:
    """From the innermost to the root."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def closest(paths: Sequence[str], to: str) -> list[str]:
    """Those that share the most folders with `to`."""
    shared = [len(posixpath.commonpath([path, to])) for path in paths]
    return [path for path, length in zip(paths, shared, strict=True) if length == max(shared)]


def nearest(folders: Container[str], path: str) -> str | None:
    return next((folder for folder in folders_around(path) if folder in folders), None)
