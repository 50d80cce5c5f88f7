"""Reading files that git stores through a clean filter, such as git-crypt's."""

from functools import cached_property
from pathlib import Path

from stilltrue.cache import Cache, digest
from stilltrue.git.process import Git, GitError, null_separated


class Filters:
    """Paths are from the checkout's root. What a filter gives goes through a pipe, and into the cache."""

    def __init__(self, top: Path, cache: Cache) -> None:
        self._git, self._cache = Git(top), cache

    @cached_property
    def settings(self) -> str:
        """The commands that undo this clone's filters. Empty if it has none."""
        return self._git.ask("config", "--get-regexp", r"^filter\..*\.(smudge|process)$") or ""

    def applying_to(self, paths: list[str]) -> list[str]:
        """Those of these paths that have one of these filters."""
        fields = self._git.fields("check-attr", "-z", "--stdin", "filter", stdin=null_separated(paths))
        pairs = zip(fields[::3], fields[2::3], strict=False)
        return [path for path, name in pairs if f"filter.{name}." in self.settings]

    def smudged(self, path: str, blob: str) -> bytes | None:
        """A blob as git would check it out at this path. None if the filter refuses it."""

        def run() -> bytes | None:
            try:
                return self._git.run("cat-file", "--filters", f"--path={path}", blob)
            except GitError:
                return None

        return self._cache.remember(digest("smudged", self.settings, path, blob), run)
