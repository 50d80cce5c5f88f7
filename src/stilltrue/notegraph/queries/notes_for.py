"""The notes about a piece of code."""

from collections import defaultdict
from typing import Any, NamedTuple

from stilltrue.codebase.relations import Code
from stilltrue.errors import Problem, StilltrueError
from stilltrue.index.capping import MOST_DETAILS, capped
from stilltrue.index.notes import Card, open_index
from stilltrue.notegraph.code import CodeMap
from stilltrue.notegraph.mentions import Mention, Mentions
from stilltrue.notegraph.naming import find_code
from stilltrue.progress import Progress, no_progress
from stilltrue.workspace import Workspace

MATCHES = ("exact", "member", "enclosing")


class Ref(NamedTuple):
    code: Code
    match: str  # how the anchored code stands to the code that was asked about


class Described(NamedTuple):
    note: Card
    refs: tuple[Ref, ...]

    def as_json(self) -> dict[str, Any]:
        refs, omitted = capped(self.refs, MOST_DETAILS)
        listed = [{**ref.code.as_json(), "match": ref.match} for ref in refs]
        return {**self.note.as_json(), "refs": listed, "omitted_refs": omitted}


class Said(NamedTuple):
    note: Card
    mention: Mention

    def as_json(self) -> dict[str, Any]:
        return {**self.mention.as_json(), "status": self.note.status}


class NotesFor(NamedTuple):
    code: tuple[Code, ...]  # several where the name fits several
    notes: tuple[Described, ...]
    omitted: int
    problems: tuple[Problem, ...]
    mentions: tuple[Said, ...]
    omitted_mentions: int

    def as_json(self) -> dict[str, Any]:
        return {
            "code": [code.as_json() for code in self.code[:MOST_DETAILS]],
            "notes": [described.as_json() for described in self.notes],
            "omitted": self.omitted,
            "mentions": [said.as_json() for said in self.mentions],
            "omitted_mentions": self.omitted_mentions,
            "problems": [problem._asdict() for problem in self.problems[:MOST_DETAILS]],
        }


def notes_for(workspace: Workspace, reference: str, limit: int, progress: Progress = no_progress) -> NotesFor:
    """Live notes first, then the closest."""
    codes = CodeMap(open_index(workspace.vault), workspace.repos)
    meant = find_code(codes, reference)
    if not meant:
        raise StilltrueError(
            f"No file, folder or symbol `{reference}` was found, and no anchor names it. Check the spelling. "
            "Give PATH or PATH::SYMBOL from inside its repo, or REPO:PATH from anywhere."
        )
    refs: dict[Card, set[Ref]] = defaultdict(set)
    for code in meant:
        for other in codes.near(code):
            match = "exact" if other == code else "member" if code.contains(other) else "enclosing"
            for found in codes.anchorings(other):
                refs[found.note].add(Ref(other, match))
    notes = [
        Described(card, tuple(sorted(found, key=lambda ref: (_distance(ref), str(ref.code)))))
        for card, found in refs.items()
    ]
    notes.sort(key=lambda each: (each.note.is_retired, _distance(each.refs[0]), each.note.path))
    said = _mentions(Mentions(codes, progress), codes, meant)
    return NotesFor(tuple(meant), *capped(notes, limit), tuple(codes.index.problems), *capped(said, limit))


def _mentions(mentions: Mentions, codes: CodeMap, meant: list[Code]) -> list[Said]:
    """Each sentence once, and living notes first. Every note has a turn before any has a second."""
    by_note: dict[str, dict[str, Mention]] = defaultdict(dict)
    for mention in (each for code in meant for each in mentions.to(code)):
        by_note[mention.path].setdefault(mention.sentence or str(mention.line), mention)
    turns = sorted(
        (mention.record, turn, -len(sentences), path, mention)
        for path, sentences in by_note.items()
        for turn, mention in enumerate(sentences.values())
    )
    return [Said(codes.index.card(path), mention) for *_, path, mention in turns]


def _distance(ref: Ref) -> tuple[int, int]:
    depth = 0 if ref.code.path == "." else 1 + ref.code.path.count("/") + len(ref.code.parts)
    return MATCHES.index(ref.match), -depth if ref.match == "enclosing" else 0
