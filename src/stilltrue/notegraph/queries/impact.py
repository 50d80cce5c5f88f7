"""The notes that a change to the code touches, and the notes that rest on those."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from stilltrue.codebase.edge_sources import EdgeSource
from stilltrue.codebase.history.diff import DiffHistory
from stilltrue.codebase.relations import ScipState
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.diffs import Diff, read_diff
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.scip.index import index_of
from stilltrue.coverage import Coverage
from stilltrue.errors import Problem, StilltrueError, TextError
from stilltrue.index.capping import MOST_DETAILS, capped
from stilltrue.index.notes import Card, Index, open_index
from stilltrue.notegraph.code import CodeMap
from stilltrue.notegraph.naming import repo_here
from stilltrue.notegraph.queries.touches import TouchedAnchor, touches
from stilltrue.prose.diff_audit import Effect, audit_diff
from stilltrue.prose.text.records import are_records
from stilltrue.verdicts.findings import UNCHECKED, WORST_FIRST
from stilltrue.wording import listed
from stilltrue.workspace import Workspace

_RESTS_ON = ("depends_on", "implements")


class Touched(NamedTuple):
    note: Card
    touches: tuple[TouchedAnchor, ...]

    @property
    def needs_review(self) -> bool:
        return any(touch.needs_review for touch in self.touches)

    def as_json(self) -> dict[str, Any]:
        refs, omitted = capped(self.touches, MOST_DETAILS)
        return {**self.note.as_json(), "refs": [touch.as_json() for touch in refs], "omitted_refs": omitted}


class Dependent(NamedTuple):
    note: Card
    relation: str
    via: str  # the note that it rests on, or the changed code that its own code calls or implements
    depth: int

    def as_json(self) -> dict[str, Any]:
        return {**self.note.as_json(), "relation": self.relation, "via": self.via, "depth": self.depth}


class Impact(NamedTuple):
    repo: Repo
    is_anchored: bool  # whether any note has an anchor into it
    base: str
    head: str  # a commit, "worktree" or "staged"
    needs_review: int  # notes, those left out too
    notes: tuple[Touched, ...]
    omitted: int
    dependents: tuple[Dependent, ...]
    omitted_dependents: int
    problems: tuple[Problem, ...]
    scip: tuple[ScipState, ...]
    mentions: tuple[Effect, ...]  # the sentences that the diff makes false, then those whose code it changes
    omitted_mentions: int
    contradicted: int  # living notes with a firm doubt, those left out too
    coverage: Coverage  # of the anchors whose code the diff touches

    def as_json(self) -> dict[str, Any]:
        return {
            "repo": self.repo.name,
            "base": self.base,
            "head": self.head,
            "needs_review": self.needs_review,
            "notes": [touched.as_json() for touched in self.notes],
            "omitted": self.omitted,
            "dependents": [dependent.as_json() for dependent in self.dependents],
            "omitted_dependents": self.omitted_dependents,
            "problems": [problem._asdict() for problem in self.problems[:MOST_DETAILS]],
            "scip": [state._asdict() for state in self.scip],
            "mentions": [effect.as_json() for effect in self.mentions],
            "omitted_mentions": self.omitted_mentions,
            "contradicted": self.contradicted,
            "coverage": self.coverage.as_json(),
        }


def impact(
    workspace: Workspace,
    revisions: Sequence[str],
    staged: bool,
    limit: int,
    repo: str | None,
    records: bool = True,
) -> Impact:
    """Of a diff in the repo that is named, or else in the one around the current folder."""
    index_file = os.environ.get("GIT_INDEX_FILE")  # first, as running git drops it
    index, repos = open_index(workspace.vault), workspace.repos
    chosen = _choose(index, repos, repo)
    if chosen.root.resolve() == index.vault.root and not index.has_anchors_into(chosen.name):
        _require_code(workspace, chosen)
    diff = read_diff(chosen, revisions, staged, chosen.root / index_file if index_file else None)
    by_note: dict[Card, list[TouchedAnchor]] = defaultdict(list)
    for card, touch in touches(index, chosen, diff):
        by_note[card].append(touch)
    notes = [
        Touched(card, tuple(sorted(found, key=lambda touch: not touch.needs_review)))
        for card, found in by_note.items()
    ]
    notes.sort(key=lambda touched: (not touched.needs_review, touched.note.path))
    codes = CodeMap(index, repos)
    callers, scip = _callers(codes, chosen, diff)
    problems = list(index.problems)
    effects = _effects(workspace, chosen, diff, records, problems)
    false = {
        each.target.path for each in effects if each.doubt and each.doubt.firm and not each.target.record
    }
    return Impact(
        chosen,
        index.has_anchors_into(chosen.name),
        diff.base.commit,
        diff.head_name,
        sum(touched.needs_review for touched in notes),
        *capped(notes, limit),
        *capped(_dependents(index, notes, callers), limit),
        tuple(problems),
        scip,
        *capped(effects, limit),
        len(false),
        Coverage(
            [each.detail if each.verdict == UNCHECKED else "" for note in notes for each in note.touches]
        ),
    )


def _require_code(workspace: Workspace, own: Repo) -> None:
    """The diff of a vault with no code touches no note. That is no all-clear if its repos are missing."""
    from stilltrue.codebase.history.branch import BranchHistory
    from stilltrue.review.judging import judge_notes

    with suppress(TextError):  # it has no commit yet
        if not BranchHistory(own, holds_vault=True).has_code:
            judge_notes(workspace.vault, workspace.repos).coverage.require_some()


def _effects(
    workspace: Workspace, repo: Repo, diff: Diff, records: bool, problems: list[Problem]
) -> list[Effect]:
    """The sentences that the diff makes false or touches, the worst first."""
    vault, code = workspace.vault, DiffHistory(repo, workspace.repos.holds_vault(repo), set(), diff)
    code.count_commits_between()
    if not code.changed and not code.merged(0):
        return []
    left_out = {} if records else are_records(vault.audited_notes(), vault)
    notes = [note for note in vault.audited_notes() if not left_out.get(note.path)]
    effects = audit_diff(vault, workspace.repos, code, notes, report=problems.append)
    return sorted((each.with_code_line(code) for each in effects), key=lambda effect: effect.rank)


def _choose(index: Index, repos: Repos, name: str | None) -> Repo:
    here = repo_here(index, repos, index.vault.here)
    if name and (named := repos.get(name)):
        return named
    if not name and here and index.has_anchors_into(here.name):
        return here
    # The vault is often a repo too, and seldom the one that is meant.
    outside = here is None or here.root.resolve() == index.vault.root
    anchored = [repo for repo in repos.all if index.has_anchors_into(repo.name)]
    if not name and outside and len(anchored) == 1:
        return anchored[0]
    if not name and here and not (outside and anchored):
        return here
    known = listed(sorted({repo.name for repo in anchored}), 50)
    cause = f"There is no repo `{name}`" if name else "This folder is in no code repo"
    raise StilltrueError(f"{cause}. Run this inside one, or name one with --repo." + known)


def _callers(codes: CodeMap, repo: Repo, diff: Diff) -> tuple[list[Dependent], tuple[ScipState, ...]]:
    """The notes on code that calls or implements what the diff changes."""
    anchors = codes.index.anchors_into(repo.name, retired=False)
    default = codes.index.vault.config.watch
    watched = (anchor.path for _, anchor in anchors if anchor.watching(default).watch == "body")
    index = index_of(repo)
    calls, states = EdgeSource(repo, index.present if index else diff.head, index).into_changes(diff, watched)
    found = [
        Dependent(card, relation, str(target), 1)
        for caller, relation, target in calls
        for code, (card, anchor) in codes.anchored(caller.repo, caller.path)
        if anchor.watching(default).watch == "body"
        and (code == caller or (code.symbol and code.contains(caller)))
    ]
    return found, states


def _dependents(index: Index, notes: list[Touched], callers: list[Dependent]) -> list[Dependent]:
    """Nearest first. Code that only moved, or that could not be read, shakes nothing."""
    changed = (each.note for each in notes if any(touch.verdict in WORST_FIRST for touch in each.touches))
    depths = {card.path: 0 for card in changed}
    shaken, dependents = list(depths), []

    def add(dependent: Dependent) -> None:
        if dependent.note.path not in depths and not dependent.note.is_retired:
            depths[dependent.note.path] = dependent.depth
            shaken.append(dependent.note.path)
            dependents.append(dependent)

    for caller in callers:
        add(caller)
    for path in shaken:
        for source, relation, _ in index.links_to(path):
            if relation in _RESTS_ON:
                add(Dependent(index.card(source), relation, path, depths[path] + 1))
    return sorted(dependents, key=lambda dependent: (dependent.depth, dependent.note.path))
