"""What became of a file or folder that is no longer at its path."""

import posixpath
import re
import warnings
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from stilltrue.cache import digest
from stilltrue.codebase.history.branch import BranchHistory
from stilltrue.codebase.tracking.location import CodeLocation
from stilltrue.errors import TextError
from stilltrue.paths import folders_of

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# An import with the first suffix finds a file with one of the others.
_TYPED = {".js": (".ts", ".tsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
_SCRIPTS = (*_TYPED, ".ts", ".tsx", ".mts", ".cts")


def whereabouts(code: BranchHistory, path: str, since: int) -> tuple[int, str | None]:
    """The step that last took it from that path, and its path today if it can be followed there."""
    last, _ = last_place(code, path, since)
    return _left(code, path, since), last if last != path and code.has(last, code.tip) else None


def last_place(code: BranchHistory, path: str, since: int) -> tuple[str, int]:
    """The last path to which it can be followed, and the step that brought it there or else took it away."""
    step = _left(code, path, since)
    while new := code.remember(("moved", path, step), lambda: _moved(code, path, step)):  # noqa: B023
        if code.has(new, code.tip):
            code.files_read.update(code.files_of(new))  # it may move again
            return new, step
        path, step = new, _left(code, new, step)
    return path, step


def _left(code: BranchHistory, path: str, since: int) -> int:
    return max(step for file in code.files_of(path) for step in code.changes(file, since))


def has_typed_source(code: BranchHistory, path: str) -> bool:
    """Whether an import of this path finds a TypeScript file today, as one of `queue.js` finds `queue.ts`."""
    stem, suffix = posixpath.splitext(path)
    return any(code.has(stem + each, code.tip) for each in _TYPED.get(suffix, ()))


def _moved(code: BranchHistory, path: str, step: int) -> str | None:
    stem, suffix = posixpath.splitext(path)
    # To add types may change every line, but a script that keeps its folder and name is the same module.
    there = [each for each in _SCRIPTS if suffix in _SCRIPTS and code.has(stem + each, step)]
    heirs = [each for each in there if each in _TYPED.get(suffix, ()) or not code.has(stem + each, step - 1)]
    if len(heirs) == 1:
        return stem + heirs[0]
    from stilltrue.codebase.tracking.follow_files import new_places

    before = code.snapshot_before(step)
    with suppress(TextError):  # without its content it is still gone
        places = new_places(CodeLocation(before, path, None, ""), before, code.snapshot(step))
        return places[0] if len(places) == 1 else None
    return None


def is_out_of_sight(code: BranchHistory, path: str) -> bool:
    """Ignored, or below a submodule or a link: it may well be there, though git does not track it."""
    for folder in ("", *folders_of([path])):
        if folder and not code.is_folder(folder) and code.version(folder, code.tip):
            return True
        file = f"{folder}/.gitignore".lstrip("/")
        below = path[len(folder) :].lstrip("/") + "/" * code.is_folder(path)
        if (blob := code.version(file, code.tip)) and _is_ignored(code, file, blob, below):
            return True
    return False


def _is_ignored(code: BranchHistory, file: str, blob: str, path: str) -> bool:
    """Cached, as the patterns are slow to load."""
    return code.repo.sources.cache.remember(
        digest("ignored", blob, path), lambda: _ignores(code.file(file, blob).data).match_file(path)
    )


@lru_cache(maxsize=64)
def _ignores(data: bytes) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec([])
    for line in data.decode("utf-8-sig", errors="replace").splitlines():
        # Git too passes over a pattern that it cannot read. Python warns of a `[` inside brackets.
        with suppress(ValueError, re.error), warnings.catch_warnings(action="ignore"):
            spec += GitIgnoreSpec.from_lines([line])
    return spec
