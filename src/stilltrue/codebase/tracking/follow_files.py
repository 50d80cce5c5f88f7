"""Where a file or folder that is watched whole has gone."""

from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from stilltrue.codebase.repos.snapshot import CommitSnapshot, Snapshot
from stilltrue.codebase.tracking.location import CodeLocation, sight
from stilltrue.errors import TextError

_SAME_NAME_SIMILARITY, _OTHER_NAME_SIMILARITY = 0.5, 0.75
_MOST_COMPARED = 300


def similarity(old: Sequence[Hashable], new: Sequence[Hashable]) -> float:
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(old[:20_000], new[:20_000])


def shared_ending(one: str, other: str) -> int:
    """How many names two paths share at their end."""
    pairs = zip(reversed(one.split("/")), reversed(other.split("/")), strict=False)
    return [*(ours == theirs for ours, theirs in pairs), False].index(False)


def follow_path(
    before: CodeLocation, base: CommitSnapshot, head: Snapshot
) -> tuple[CodeLocation | None, tuple[str, ...]]:
    """The one new place that has it, or else the places that might."""
    places = new_places(before, base, head)
    return (sight(head, places[0], None), ()) if len(places) == 1 else (None, tuple(places[:3]))


def new_places(before: CodeLocation, base: CommitSnapshot, head: Snapshot) -> list[str]:
    added = [path for path in head.differences(base) if base.entry(path) is None]
    is_file = base.source(before.path) is not None
    return _file_places(before, added, head) if is_file else _folder_places(before, added)


def _file_places(before: CodeLocation, added: list[str], head: Snapshot) -> list[str]:
    old, lines = PurePosixPath(before.path), [*map(str.strip, before.lines())]
    if not any(lines):
        return []  # all empty files are alike
    if identical := [path for path in added if head.entry(path) == before.snapshot.entry(before.path)]:
        return [path for path in identical if PurePosixPath(path).name == old.name] or identical
    alike = [path for path in added if PurePosixPath(path).suffix == old.suffix]
    places = []
    for path in sorted(alike, key=lambda path: PurePosixPath(path).name != old.name)[:_MOST_COMPARED]:
        needed = _SAME_NAME_SIMILARITY if PurePosixPath(path).name == old.name else _OTHER_NAME_SIMILARITY
        with suppress(TextError):
            source = head.source(path)
            if source and similarity(lines, [*map(str.strip, source.lines(None))]) >= needed:
                places.append(path)
    return places


def _folder_places(before: CodeLocation, added: list[str]) -> list[str]:
    """The new folders that hold most of its files' names."""
    members = {path[len(before.path) + 1 :] for path in before.snapshot.files(before.path)}
    cuts = ((path, at) for path in added for at, letter in enumerate(path) if letter == "/")
    votes = Counter(path[:at] for path, at in cuts if path[at + 1 :] in members)
    new = (folder for folder in votes if before.snapshot.entry(folder) is None)
    return [folder for folder in new if votes[folder] * 2 > len(members)]
