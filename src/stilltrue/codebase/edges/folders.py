"""Paths inside a repository, whose root is the empty one."""

import posixpath
from collections.abc import Container, Iterator


def joined(*parts: str) -> str:
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


def folders_around(path: str) -> Iterator[str]:
    """From the innermost to the root."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def nearest(folders: Container[str], path: str) -> str | None:
    return next((folder for folder in folders_around(path) if folder in folders), None)
