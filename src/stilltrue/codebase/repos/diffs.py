"""The two sides of a diff, from revisions as `git diff` takes them."""

import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import FILE, FOLDER, SUBMODULE, CommitSnapshot, Entry, Snapshot, Trees
from stilltrue.errors import StilltrueError
from stilltrue.git.process import GitError


class Diff(NamedTuple):
    base: CommitSnapshot
    head: Snapshot

    @property
    def head_name(self) -> str:
        return self.head.commit or ("staged" if isinstance(self.head, Staged) else "worktree")


class Staged(Snapshot):
    """What the next commit would hold."""

    def __init__(self, repo: Repo, index_file: Path | None) -> None:
        super().__init__(repo.git, repo.sources, repo.first_commit)
        # `git commit -a` and `git commit PATH` give their hooks an index of their own.
        own = index_file and index_file.resolve().parent == repo.location.git_dir.resolve()
        self._environment = {"GIT_INDEX_FILE": str(index_file.resolve())} if index_file and own else {}
        self._entries = {".": Entry(FOLDER, "")}
        for row in self.git.fields("ls-files", "-z", "--stage", env=self._environment):
            details, _, path = row.partition("\t")
            mode, blob, stage = details.split()
            if stage in ("0", "2"):  # in a conflict, our side
                self._entries[path] = Entry(SUBMODULE if mode == "160000" else FILE, blob)
                while (path := path.rpartition("/")[0]) and path not in self._entries:
                    self._entries[path] = Entry(FOLDER, "")

    def entry(self, path: str) -> Entry | None:
        return self._entries.get(path) or self._entries.get(unicodedata.normalize("NFD", path))

    def files(self, folder: str = ".") -> list[str]:
        files = (path for path, entry in self._entries.items() if entry.kind == FILE)
        return [path for path in files if folder == "." or path.startswith(f"{folder}/")]

    def search(self, patterns: Iterable[str], flags: str = "Fw", **options: Any) -> list[tuple[str, str]]:
        return super().search(patterns, flags, env=self._environment, **options)

    @property
    def _place(self) -> str:
        return "--cached"

    def _compare(self, base: CommitSnapshot) -> list[str]:
        options = ("--cached", "--name-only", "-z", "--no-renames")
        return self.git.fields("diff-index", *options, base.commit, "--", env=self._environment)


def read_diff(
    repo: Repo, revisions: Sequence[str], staged: bool = False, index_file: Path | None = None
) -> Diff:
    """`index_file` is the $GIT_INDEX_FILE of a hook, read before anything ran git."""
    if len(revisions) == 1 and revisions[0].endswith("^!"):
        revisions = [f"{revisions[0][:-2]}^", revisions[0][:-2]]
    if len(revisions) == 1 and ".." in revisions[0]:
        since_fork = "..." in revisions[0]
        old, _, new = revisions[0].partition("..." if since_fork else "..")
        sides = [_commit(repo, old or "HEAD"), _commit(repo, new or "HEAD")]
        sides[0] = _fork(repo, *sides) if since_fork else sides[0]
    elif len(revisions) > 2:
        raise StilltrueError("That is too many revisions. Give none, A, A B, A..B or A...B.")
    else:
        sides = [_commit(repo, name) for name in revisions] or [repo.at("HEAD") or _nothing(repo)]
    if len(sides) == 2:
        if staged:
            raise StilltrueError("--staged compares the index with one commit. Give one revision, or none.")
        return Diff(*sides)
    if repo.worktree is None:
        when = " in the past" if repo.past else ""
        raise StilltrueError(
            f"{repo.name} has no working tree{when}. Give two revisions, such as main..topic."
        )
    return Diff(sides[0], Staged(repo, index_file) if staged else repo.worktree)


def _commit(repo: Repo, name: str) -> CommitSnapshot:
    found = name.isprintable() and repo.git.ask("rev-parse", "--verify", "--quiet", "--end-of-options", name)
    if snapshot := found and not found.startswith("^") and repo.at(found):
        return snapshot
    raise StilltrueError(
        f"{repo.name} has no commit `{name}`. {_remedy(repo, 'Check the name, or fetch it')}."
    )


def _fork(repo: Repo, one: CommitSnapshot, other: CommitSnapshot) -> CommitSnapshot:
    try:
        return _commit(repo, repo.git.text("merge-base", one.commit, other.commit))
    except GitError as error:
        remedy = _remedy(repo, "Compare them with A..B")
        raise StilltrueError(
            f"{one.commit[:7]} and {other.commit[:7]} share no history. {remedy}."
        ) from error


def _remedy(repo: Repo, usual: str) -> str:
    return (
        "This clone is shallow: run `git fetch --unshallow`, or set fetch-depth: 0"
        if repo.is_shallow
        else usual
    )


def _nothing(repo: Repo) -> CommitSnapshot:
    """What a repo held before its first commit."""
    tree = repo.git.text("hash-object", "-t", "tree", "--stdin")
    return CommitSnapshot(repo.git, repo.sources, Trees(repo.git), tree, tree, repo.first_commit)
