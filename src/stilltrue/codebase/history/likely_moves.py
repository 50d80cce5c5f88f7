"""Where a file has probably gone, if its content does not prove that. It gives only a likely fix."""

import posixpath
from contextlib import suppress
from functools import partial

from stilltrue.codebase.history.branch import BranchHistory
from stilltrue.codebase.history.moves import last_place, whereabouts
from stilltrue.codebase.tracking.evidence import is_distinctive, telling_lines
from stilltrue.codebase.tracking.follow_files import has_common_name
from stilltrue.errors import TextError
from stilltrue.paths import file_name

_MOST_LINKS, _MOST_NAMESAKES = 4, 5
_LEAST_KEPT = 0.3


def likely_place(code: BranchHistory, path: str, since: int) -> str | None:
    """Follow a file that cannot be followed for certain to a file or a folder of today."""
    for _ in range(_MOST_LINKS):
        path, step = last_place(code, path, since)
        heir = code.remember(("heir", path, step), partial(_heir, code, path, step))
        if not heir:
            return None
        code.files_read.update(code.files_of(heir))
        if today := heir if code.has(heir, code.tip) else whereabouts(code, heir, step)[1]:
            return today
        path, since = heir, step
    return None


def _heir(code: BranchHistory, path: str, step: int) -> str | None:
    """The folder of its name, or the one new file of its name, to which the step gave much of its code."""
    if code.is_folder(path):
        return None
    added = [each.path for each in code.changes_at(step) if not each.before]
    stem = posixpath.splitext(path)[0]

    def has_much_of_it(files: list[str]) -> bool:
        with suppress(TextError):  # without its content it is still gone
            had = _lines(code, [path], step - 1)
            kept = had & _lines(code, files, step)
            return len(kept) >= _LEAST_KEPT * len(had) and is_distinctive(kept)
        return False

    inside = [each for each in added if each.startswith(f"{stem}/")]
    if inside and has_much_of_it(inside):
        return stem
    namesakes = [
        each
        for each in added
        if posixpath.splitext(each)[0] == stem
        or (file_name(each) == file_name(path) and not has_common_name(path))
    ]
    heirs = [each for each in namesakes[:_MOST_NAMESAKES] if has_much_of_it([each])]
    return heirs[0] if len(heirs) == 1 else None


def _lines(code: BranchHistory, files: list[str], step: int) -> set[str]:
    texts = ([line.decode(errors="replace") for line in code.lines(path, step)] for path in files)
    return {line for text in texts for line in telling_lines(text)}
