"""One code repository: which revision is judged, and how far this clone can be trusted."""

import re
from collections.abc import Callable
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, cast

from stilltrue.codebase.repos.history import History, commit_then
from stilltrue.codebase.repos.snapshot import CommitSnapshot, Trees, WorkingTree
from stilltrue.codebase.symbols.sources import Sources
from stilltrue.config import RepoConfig
from stilltrue.errors import TextError
from stilltrue.git.location import Location
from stilltrue.git.log import Commit, read_commits
from stilltrue.git.past import Past
from stilltrue.git.process import Git, GitError

T = TypeVar("T")
_USUAL_BRANCHES = ("main", "master", "trunk")


class Revision(NamedTuple):
    """The code that is judged."""

    name: str
    commit: str
    local: str | None = None  # the default branch's commit here,
    upstream: str | None = None  # and at its remote


class _Ref(NamedTuple):
    commit: str
    points_to: str
    upstream: str
    checked_out: bool


class Repo:
    def __init__(
        self, name: str, location: Location, config: RepoConfig, sources: Sources, past: Past | None
    ) -> None:
        """With `past` it is the repo as it was then: its branch ends there, and it has no working tree."""
        self.name, self.location, self.config, self.sources = name, location, config, sources
        self.root, self.git, self.past = location.root, Git(location.root), past
        self.is_bare = location.git_dir == location.root
        self._trees = Trees(self.git)
        self._snapshots: dict[str, CommitSnapshot | None] = {}
        self._ancestry: dict[tuple[str, str], bool] = {}
        self._derived: dict[object, Any] = {}

    @cached_property
    def _refs(self) -> dict[str, _Ref]:
        columns = "--format=%(refname) %(objectname) %(symref) %(upstream) %(HEAD)"
        listing = self.git.text("for-each-ref", columns, "refs/heads", "refs/remotes")
        rows = (line.split(" ", 4) for line in listing.split("\n") if line)
        return {row[0]: _Ref(row[1], row[2], row[3], row[4] == "*") for row in rows}

    @property
    def revision(self) -> Revision:
        """Raises TextError when there is nothing to judge."""
        if isinstance(self._revision, str):
            raise TextError(self._revision)
        return self._revision

    @cached_property
    def _revision(self) -> Revision | str:
        present = self._present_revision()
        if isinstance(present, str) or not self.past:
            return present
        if commit := commit_then(self.git, self.location, present.commit, self.past):
            return Revision(present.name, commit)
        return f"this clone of {self.name} has no commit as early as {self.past.day}"

    def _present_revision(self) -> Revision | str:
        rev = self.config.rev
        try:
            if found := self._on_branch(rev or self.default_branch()):
                return found
        except GitError as error:
            return str(error)
        name = rev or "HEAD"
        if commit := self.git.ask(
            "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}"
        ):
            return Revision(name, commit)
        if rev:
            return f"{self.name} has no revision `{rev}`. Fetch it, or correct `rev` in .stilltrue.toml"
        return f"{self.name} has no commits yet. Commit its code"

    def default_branch(self) -> str | None:
        heads = [name for name in self._refs if re.fullmatch("refs/remotes/[^/]+/HEAD", name)]
        for name in sorted(heads, key=lambda name: (name != "refs/remotes/origin/HEAD", name)):
            if target := self._refs[name].points_to:
                return target.split("/", 3)[-1]
        current = [name.removeprefix("refs/heads/") for name, ref in self._refs.items() if ref.checked_out]
        candidates = (*current, *_USUAL_BRANCHES) if self.is_bare else _USUAL_BRANCHES
        places = ("refs/heads/", "refs/remotes/origin/")
        return next((name for name in candidates if any(at + name in self._refs for at in places)), None)

    def _on_branch(self, branch: str | None) -> Revision | None:
        if branch is None:
            return None
        local = self._refs.get(f"refs/heads/{branch}")
        tracked = (local and local.upstream) or f"refs/remotes/origin/{branch}"
        upstream = self._refs.get(tracked)
        ends = (local.commit if local else None, upstream.commit if upstream else None)
        if local and (not upstream or self.is_ancestor(upstream.commit, local.commit)):
            return Revision(branch, local.commit, *ends)
        return Revision(tracked.split("/", 2)[-1], upstream.commit, *ends) if upstream else None

    @cached_property
    def judged(self) -> CommitSnapshot:
        snapshot = self.at(self.revision.commit)
        if snapshot is None:
            raise TextError(f"git cannot read {self.name}. Run `git fsck` there")
        return snapshot

    def has_on_branch(self, commit: str) -> bool:
        """Whether the judged branch has the commit, which may be abbreviated."""
        snapshot = self.at(commit)
        return snapshot is not None and snapshot.commit in self.history

    def at(self, commit: str) -> CommitSnapshot | None:
        """None if this clone lacks the commit. `commit` is hex, perhaps abbreviated."""
        if commit not in self._snapshots:
            found = self.git.read(f"{commit}^{{commit}}")
            if found is None:
                self._snapshots[commit] = None
                return None
            tree = found.data[len("tree ") : found.data.index(b"\n")].decode()
            snapshot = CommitSnapshot(self.git, self.sources, self._trees, found.id, tree, self.first_commit)
            self._snapshots[commit] = self._snapshots.setdefault(found.id, snapshot)
        return self._snapshots[commit]

    def first_commit(self) -> bytes:
        """The oldest commit of the judged branch as git stores it, of which a note has at most the id."""
        return self._first_commit

    @cached_property
    def _first_commit(self) -> bytes:
        first = self.git.text("rev-list", "--first-parent", "--max-parents=0", self.revision.commit)
        return self.git.run("cat-file", "commit", first.strip())

    @cached_property
    def history(self) -> History:
        return History(self.git, self.revision.commit)

    @cached_property
    def worktree(self) -> WorkingTree | None:
        return None if self.is_bare or self.past else WorkingTree(self.git, self.sources, self.first_commit)

    @cached_property
    def worktrees(self) -> list[WorkingTree]:
        """The checkout, then its linked worktrees, where coding agents often work."""
        folders = [] if self.past else self.location.linked_worktrees()
        linked = (WorkingTree(Git(folder), self.sources, self.first_commit) for folder in folders)
        return [self.worktree, *linked] if self.worktree else list(linked)

    def derived(self, make: Callable[["Repo"], T]) -> T:
        """What a higher layer knows of this repo, made once."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return cast(T, self._derived[make])

    def unmerged(self, since: date) -> list[CommitSnapshot]:
        """The tips of branches that were worked on since that day and that the judged one lacks."""
        recent = (tip.id for tip in self._tips if tip.day >= since.isoformat())
        return [snapshot for tip in recent if tip not in self.history and (snapshot := self.at(tip))]

    @cached_property
    def _tips(self) -> list[Commit]:
        return [] if self.past else list(read_commits(self.git, "--no-walk", "--branches", "--remotes"))

    def is_ancestor(self, older: str, newer: str) -> bool:
        """True too for a commit and itself."""
        if older != newer and (older, newer) not in self._ancestry:
            self._ancestry[older, newer] = (
                self.git.ask("merge-base", "--is-ancestor", older, newer) is not None
            )
        return older == newer or self._ancestry[older, newer]

    @cached_property
    def unpushed(self) -> frozenset[str]:
        """Commits of the local default branch that its upstream lacks."""
        local, upstream = self.revision.local, self.revision.upstream
        if not local or not upstream or local == upstream:
            return frozenset()
        return frozenset(self.git.text("rev-list", local, "--not", upstream).split())

    @cached_property
    def is_shallow(self) -> bool:
        return bool(self.location.shallow())

    @cached_property
    def remotes(self) -> dict[str, str]:
        """Name to URL, which may hold a credential."""
        listing = self.git.ask("config", "--get-regexp", r"^remote\..*\.url$") or ""
        rows = (line.partition(" ") for line in listing.splitlines())
        return {key[len("remote.") : -len(".url")]: url for key, _, url in rows}

    @cached_property
    def fetched_at(self) -> float:
        """When this clone last heard from a remote."""
        own, shared = self.location.git_dir, self.location.shared
        # A failed fetch leaves FETCH_HEAD empty. The others date from the cloning.
        signs = [own / "FETCH_HEAD", shared / "FETCH_HEAD", shared / "refs/remotes/origin/HEAD"]
        signs += (shared / "description", shared / "refs/heads")  # a file, with reftable
        stats = [sign.stat() for sign in signs if sign.is_file()]
        return max((stat.st_mtime for stat in stats if stat.st_size), default=0)

    def close(self) -> None:
        self.git.close()
