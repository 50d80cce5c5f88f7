"""What a note might be anchored to: the code that it mentions, and what was edited as it was written."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from stilltrue.actions.sessions import edited_with_note
from stilltrue.callgraph.graph import is_product
from stilltrue.codebase.relations import Code
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.snapshot import FILE
from stilltrue.codebase.tracking.location import AmbiguousError, locate
from stilltrue.errors import TextError
from stilltrue.index.notes import open_index
from stilltrue.notegraph.code import CodeMap
from stilltrue.notegraph.mentions import Mention, Mentions
from stilltrue.notegraph.naming import in_graph
from stilltrue.workspace import Workspace


class Idea(NamedTuple):
    code: Code
    mentions: int
    first: Mention | None
    session: str | None  # a conversation that wrote the note and edited this code

    def as_json(self) -> dict[str, Any]:
        line, sentence = (self.first.line, self.first.sentence) if self.first else (None, None)
        reasons = {"mentions": self.mentions, "line": line, "sentence": sentence, "session": self.session}
        return {"ref": str(self.code), **self.code.as_json(), **reasons}


def anchor_ideas(workspace: Workspace, name: str, transcripts: Sequence[Path]) -> tuple[str, list[Idea]]:
    """The note's path, and the best first. A file stands only for what has no symbol among them."""
    index = open_index(workspace.vault)
    path, codes = in_graph(index, workspace.vault.find_note(name).path), CodeMap(index, workspace.repos)
    mentions = Mentions(codes)
    said = [(mentions.code(each), each) for each in mentions.of([path])]
    counts, first = Counter(code for code, _ in said), dict(reversed(said))
    edited = dict(edited_with_note(workspace, path, transcripts))
    anchored = {codes.of(anchor) for anchor in index.anchors_of(path)}
    wanted = [code for code in {**counts, **edited} if code in counts or is_product(code.path)]
    present = [code for code in wanted if _is_there(workspace.repos, code)]
    finer = {(code.repo, code.path) for code in (*present, *anchored) if code.symbol}
    ideas = [
        Idea(code, counts[code], first.get(code), edited.get(code))
        for code in present
        if code not in anchored and (code.symbol or (code.repo, code.path) not in finer)
    ]
    ideas.sort(
        key=lambda idea: (
            not is_product(idea.code.path),
            not (idea.mentions and idea.session),
            not idea.code.symbol,
            -idea.mentions,
        )
    )
    return path, ideas


def _is_there(repos: Repos, code: Code) -> bool:
    """A symbol, or a file of code or settings. A folder or a document would flag at every edit."""
    repo = repos.get(code.repo)
    with suppress(TextError, AmbiguousError):
        snapshot = repo and (repo.worktree or repo.judged)
        if snapshot and (entry := snapshot.entry(code.path)) and entry.kind == FILE:
            return not code.path.endswith(".md") and locate(snapshot, code.path, code.symbol) is not None
    return False
