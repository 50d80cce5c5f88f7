"""Read a reference to code as a person types it: `[REPO:]PATH[::SYMBOL]`, `PATH:LINE` or a bare symbol."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from stilltrue.paths import real_path
from stilltrue.patterns import regex

_REPO_AND_REST = regex(r"([^\s:/\\]+):(?![:\d]|L\d)(.*)")
_PATH_AND_LINE = regex(r"(.+?)(?::L?|#L)(\d{1,9})(?:[-:]L?\d+)?")
# `q.rs::drain`, `q.rs:drain` or `q.rs#drain`, but no line number
_PATH_AND_SYMBOL = regex(
    r"(?P<path>[^:#]*\.\w{1,9}(?=[:#](?!L\d)[A-Za-z_<][^/]*$)|.*?(?=::))(?:::|[:#])(?P<symbol>.*)"
)


class TypedPlace(NamedTuple):
    """A reference without its repo. Only the code can tell whether `path` starts a symbol instead."""

    path: str
    symbol: str = ""
    line: int | None = None


def split_repo(reference: str) -> tuple[str | None, str]:
    """Return the name before a single colon, which may be a repo's, and the rest."""
    found = _REPO_AND_REST.fullmatch(reference)
    return (found[1], found[2]) if found else (None, reference)


def split_symbol(text: str) -> tuple[str, str]:
    """Return a path, and the symbol that it ends in, if any."""
    found = _PATH_AND_SYMBOL.fullmatch(text)
    return (found["path"], found["symbol"]) if found else (text, "")


def parse_place(text: str) -> TypedPlace:
    """Split a reference into its path and its symbol or line. Of a range of lines, the first counts."""
    path, symbol = split_symbol(text)
    with_line = None if symbol else _PATH_AND_LINE.fullmatch(path)
    if with_line:
        return TypedPlace(with_line[1].replace("\\", "/"), line=int(with_line[2]))
    return TypedPlace(path.replace("\\", "/"), symbol)


def path_in_repo(
    root: Path, written: str, folders: Iterable[Path], has: Callable[[str], object]
) -> str | None:
    """Follow `written` from each of `folders`, and return the first file or folder that the repo `has`."""
    root = real_path(root)
    for folder in folders:
        file = real_path(folder / written.replace("\\", "/"))
        if file.is_relative_to(root) and has(path := file.relative_to(root).as_posix()):
            return path
    return None


def paths_ending_in(written: str, paths: Iterable[str]) -> list[str]:
    """Return the paths that `written` abbreviates, as `net/tcp.rs` does `src/net/tcp.rs`."""
    return [path for path in paths if path.endswith(f"/{written}")]
