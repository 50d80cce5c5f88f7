"""The one reader of git's log: commits and the files that they changed, as git prints them."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from stilltrue.git.location import repository_at
from stilltrue.git.process import Git, GitError
from stilltrue.masking import masked

# Everything that a user's settings could change is spelled out, so that every clone reads the same.
_LOG = ("log", "-z", "--date-order", "--encoding=UTF-8", "--format=%H%n%P%n%ct%n%cs%n%at%n%as%n%s")
_FILES = ("--raw", "--root", "--no-abbrev", "--no-relative", "--ignore-submodules=none", "-l5000")
_MERGES = {
    "own": ("--full-history", "-c", "--combined-all-paths"),  # what no parent had
    "brought": ("--first-parent", "-m"),  # all that it brought in, in place of the side's commits
    "each": ("--full-history", "-m"),  # its difference from each parent, which shows what it dropped
}


class FileBlob(NamedTuple):
    path: str
    blob: str


class FileChange(NamedTuple):
    path: str
    blob: str | None  # None where the commit deleted it
    before: tuple[FileBlob, ...]  # in each parent that had it, under the name that it had there


class Commit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    time: int
    day: str  # in the committer's own time zone, so that every machine agrees on it
    authored: int
    authored_day: str
    unmasked_subject: str
    changes: tuple[FileChange, ...] = ()

    @property
    def subject(self) -> str:
        """As it may be shown."""
        return masked(self.unmasked_subject)


def read_commits(git: Git, *which: str) -> Iterator[Commit]:
    """Newest first, and no commit after its parent. `which` selects them, as it does for `git log`."""
    return _parse(git.stream(*_LOG, *which, "--"), str)


def all_commits(folder: Path, tip: str) -> list[Commit]:
    """Those behind a commit of the repository there. Notes and code that share one read them once."""
    location = repository_at(folder)
    return _all_commits(folder, tip, location.shallow() if location else b"")


@lru_cache(maxsize=1)
def _all_commits(folder: Path, tip: str, _shallow: bytes) -> list[Commit]:
    return [*read_commits(Git(folder), tip)]


def read_changes(
    git: Git,
    *which: str,
    paths: Iterable[str] = (),
    merges: Literal["own", "brought", "each"] = "own",
    renames: int | None = None,
    named: Callable[[str], str] = str,
    **options: Any,
) -> Iterator[Commit]:
    """The same with their changes, whose paths are from the repository's root unless `named` alters them.

    `renames` is the percentage of a file that must be kept for it to count as renamed. Only that needs the
    files' contents, so where a partial clone cannot get them, the rest is read with exact renames alone.
    """
    question, paths, told = (*_LOG, *_FILES, *_MERGES[merges], *which), list(paths), set()
    try:
        similarity = f"-M{renames}%" if renames else "--no-renames"
        for commit in _parse(git.stream(*question, similarity, "--", *paths, **options), named):
            told.add(commit.id)
            yield commit
    except GitError:
        if not renames:
            raise
        exact = _parse(git.stream(*question, "-M100%", "--", *paths, **options), named)
        yield from (commit for commit in exact if commit.id not in told)


def _parse(fields: Iterator[bytes], named: Callable[[str], str]) -> Iterator[Commit]:
    commit, changes = None, list[FileChange]()
    for field in fields:
        row = field.decode(errors="replace").lstrip("\n")
        if row.startswith(":"):
            # A mode and a blob for each parent and for the result, a status, and then the paths.
            count = row.count(":")
            *old, blob, status = row.split()[count + 1 :]
            names = count + (count > 1 or status[0] in "RC")
            paths = [named(os.fsdecode(next(fields))) for _ in range(names)]
            before = tuple(FileBlob(*each) for each in zip(paths, old, strict=False) if each[1].strip("0"))
            changes.append(FileChange(paths[-1], blob if blob.strip("0") else None, before))
        elif row and not (commit and row.startswith(commit.id)):  # a merge may come once for each parent
            if commit:
                yield commit._replace(changes=tuple(changes)) if changes else commit
            name, parents, time, day, authored, authored_day, subject = row.split("\n", 6)
            dates = (int(time or 0), day, int(authored or 0), authored_day)
            commit, changes = Commit(name, tuple(parents.split()), *dates, subject), []
    if commit:
        yield commit._replace(changes=tuple(changes))


def listing(commits: Iterable[str]) -> bytes:
    """The input for `--no-walk --stdin`."""
    return "".join(f"{commit}\n" for commit in commits).encode()
