"""Questions about one repo's code. No vault is needed; where there is one, answers name its notes."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from stilltrue.cache import Cache
from stilltrue.callgraph import calls, dependencies, finding
from stilltrue.callgraph.answer import Answer, Row
from stilltrue.callgraph.graph import CallGraph
from stilltrue.code_reference import split_repo
from stilltrue.codebase.edge_sources import EdgeSource, edge_source
from stilltrue.codebase.edges.graph import Node
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.repo import Repo
from stilltrue.config import (
    VaultConfig,
    expanded,
    find_vault,
    read_machine_config,
    read_vault_config,
    vault_around,
)
from stilltrue.errors import StilltrueError, TextError
from stilltrue.paths import real_path
from stilltrue.progress import Progress, no_progress
from stilltrue.wording import listed

if TYPE_CHECKING:
    from stilltrue.callgraph.notes import Notes
    from stilltrue.vault.standpoint import Standpoint
    from stilltrue.workspace import Workspace


class Inquiry:
    """Of the repo `which`, a name or a folder; else of the one that the question names or `here` is in."""

    def __init__(
        self,
        repos: Repos,
        here: Path,
        vault: Path | None,
        which: str | None = None,
        rev: str | None = None,
        progress: Progress = no_progress,
    ) -> None:
        self._repos, self._here, self._vault, self._rev = repos, here, vault, rev
        self._which, self._progress = which, progress
        self._standpoint: Standpoint | None = None

    @classmethod
    def within(cls, workspace: "Workspace", which: str | None) -> "Inquiry":
        """With its repos and its vault, as of its day."""
        inquiry = cls(workspace.repos, workspace.standpoint.here, workspace.root, which)
        inquiry._standpoint = workspace.standpoint
        return inquiry

    @cached_property
    def call_graph(self) -> CallGraph:
        which, repos = self._which, self._repos
        if which:
            folder = self._here / expanded(which)
            repo = ("/" not in which and repos.get(which)) or (
                repos.around(folder) if folder.is_dir() else None
            )
        else:
            repo = repos.around(self._here)
            others = [other for other in repos.all if other is not repo and other.root != self._vault]
            # A vault is often a repo too, and seldom the one that is meant.
            if others and (repo is None or (repo.root == self._vault and not self._open(repo).source.files)):
                repo = others[0] if len(others) == 1 else None
        if repo is None:
            cause = (
                f"No repo is called `{which}`, or is in such a folder"
                if which
                else "This folder is in no code repo"
            )
            known = listed(sorted({each.name for each in repos.all}), 50)
            raise StilltrueError(
                f"{cause}. Run this inside a git repo, or give --repo its folder or name.{known}"
            )
        return self._open(repo)

    def _open(self, repo: Repo) -> CallGraph:
        if self._rev is None:
            try:
                return CallGraph(edge_source(repo))
            except TextError as error:
                raise StilltrueError(f"{error}.") from error
        commit = repo.git.ask(
            "rev-parse", "--verify", "--quiet", "--end-of-options", f"{self._rev}^{{commit}}"
        )
        if not commit or (snapshot := repo.at(commit)) is None:
            raise StilltrueError(
                f"{repo.name} has no revision `{self._rev}`. Fetch it, or give --rev a commit, branch or tag."
            )
        return CallGraph(EdgeSource(repo, snapshot))

    def _node(self, reference: str) -> Node:
        """This settles the repo, so call it before `call_graph` is read."""
        reference, around = reference.strip(), self._repos.around(self._here)
        if around:
            self._repos.prefer(around)
        name, rest = split_repo(reference)
        if name and rest and self._repos.get(name):
            self._which, reference = self._which or name, rest
        found = finding.meanings(self.call_graph, reference, self._here) if self._which else []
        if not self._which and around:
            self.call_graph = self._open(around)
            found = finding.meanings(self.call_graph, reference, self._here)
        if not found and not self._which and (elsewhere := self._holder(reference, around)):
            self.call_graph = self._open(elsewhere)
            found = finding.meanings(self.call_graph, reference, self._here)
        return finding.only(self.call_graph, reference, found)

    def _holder(self, reference: str, searched: Repo | None) -> Repo | None:
        """The one other repo that has it. A search of their text spares building every graph."""
        from stilltrue.codebase.tracking.lookup import search

        others = (repo for repo in self._repos.all if repo is not searched)
        try:
            holders = [repo for repo in others if reference.isprintable() and search(repo, reference)]
        except TextError:
            return None
        if len(holders) > 1:
            names = (f"{repo.name}:{reference}" for repo in holders)
            raise StilltrueError(f"`{reference}` is in several repos. Give one of:{listed(names)}")
        return holders[0] if holders else None

    def _folder(self, written: str | None) -> str:
        path = finding.path_from(self.call_graph, written, self._here) if written else "."
        if path is None:
            raise StilltrueError(
                f"{self.call_graph.repo.name} has no folder `{written}`. Check the spelling."
            )
        return path

    @cached_property
    def _notes(self) -> "Notes | None":
        if self._vault is None:
            return None
        from stilltrue.callgraph.notes import Notes
        from stilltrue.codebase.repos.clones import take_anchored_name
        from stilltrue.index.notes import open_index
        from stilltrue.notegraph.code import CodeMap
        from stilltrue.vault.vault import Vault

        index = open_index(Vault(self._vault, self._repos.sources.cache, standpoint=self._standpoint))
        take_anchored_name(self.call_graph.repo, index.vault.config, index.has_anchors_into)
        self._repos.prefer(self.call_graph.repo)
        return Notes(self.call_graph, CodeMap(index, self._repos), self._progress)

    def _notes_on(self, node: Node) -> list[Row]:
        return self._notes.on(node) if self._notes else []

    def find(self, text: str, kind: str | None = None) -> Answer:
        return finding.find(self.call_graph, text, kind)

    def callers(self, reference: str, depth: int = 1) -> Answer:
        node = self._node(reference)
        return calls.callers(self.call_graph, node, depth)

    def callees(self, reference: str, depth: int = 1) -> Answer:
        node = self._node(reference)
        return calls.callees(self.call_graph, node, depth)

    def impact(self, reference: str, depth: int = 0) -> Answer:
        node = self._node(reference)
        steps = calls.reach(self.call_graph, node, depth)
        notes = self._notes.on(node, ((step.node, step.depth) for step in steps)) if self._notes else []
        return calls.impact(self.call_graph, node, steps, notes)

    def neighbors(self, reference: str) -> Answer:
        path = self._node(reference).path
        node = self.call_graph.file(path)
        return dependencies.neighbors(self.call_graph, node, self._notes_on(node))

    def overview(self) -> Answer:
        from stilltrue.callgraph.orientation import overview

        return overview(self.call_graph, self._notes.describe if self._notes else None)

    def layers(self, folder: str | None = None) -> Answer:
        return dependencies.layers(self.call_graph, self._folder(folder))

    def tour(self, folder: str | None, limit: int) -> Answer:
        from stilltrue.callgraph.orientation import tour

        return tour(self.call_graph, self._folder(folder), limit, self._notes_on)

    def cochange(self, reference: str | None = None) -> Answer:
        from stilltrue.callgraph.cochange import cochange

        path = self._node(reference).path if reference else None
        return cochange(self.call_graph, self.call_graph.file(path) if path else None)


@contextmanager
def open_inquiry(
    which: str | None, rev: str | None, vault: Path | None, folders: Sequence[Path], progress: Progress
) -> Iterator[Inquiry]:
    """The vault and the repos are found as for every command, but there need be none."""
    machine, here = read_machine_config(), real_path(Path.cwd())
    has_vault = vault or os.environ.get("STILLTRUE_VAULT") or vault_around(here)
    root = find_vault(vault) if has_vault or (machine.vault and machine.vault.is_dir()) else None
    config, cache = read_vault_config(root) if root else VaultConfig(), Cache()
    repos = Repos(
        [real_path(expanded(each)) for each in folders or machine.repos], config, cache, root or here
    )
    try:
        yield Inquiry(repos, here, root, which, rev, progress)
    finally:
        repos.close()
        cache.close()
