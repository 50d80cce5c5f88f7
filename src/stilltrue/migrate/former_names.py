"""The paths that git has known, which tell a rename that is done from a name that is mistyped."""

import posixpath
from collections.abc import Iterable

from stilltrue.git.checkout import Checkout
from stilltrue.paths import folded, folders_of


class FormerNames:
    def __init__(self, checkout: Checkout | None) -> None:
        committed = checkout.committed_blobs() if checkout else {}
        deleted = checkout.deletions() if checkout and committed else {}
        self._committed = _spellings(committed)
        self._paths = self._committed | _spellings(deleted)
        self._names = set(map(posixpath.basename, self._paths))

    def has_path(self, path: str) -> bool:
        return folded(path) in self._paths

    def rules_out(self, old: str, new: str, by_name: bool) -> bool:
        """Whether `new` cannot have been `old`. Of a file that git does not track, nothing is known."""
        return folded(new) in self._committed and folded(old) not in (self._names if by_name else self._paths)


def _spellings(files: Iterable[str]) -> set[str]:
    paths = set(map(folded, files))
    return paths | {path.removesuffix(".md") for path in paths} | folders_of(paths)
