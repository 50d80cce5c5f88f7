"""Where a file or folder that is watched whole has gone."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePosixPath

from stilltrue.codebase.repos.snapshot import CommitSnapshot, Snapshot
from stilltrue.codebase.symbols.parsing import is_binary
from stilltrue.codebase.symbols.sources import SourceFile
from stilltrue.codebase.tracking.evidence import DECLARING, is_distinctive, telling_lines
from stilltrue.codebase.tracking.location import CodeLocation, sight
from stilltrue.errors import TextError
from stilltrue.patterns import regex

_SAME_NAME_SIMILARITY, _OTHER_NAME_SIMILARITY = 0.5, 0.75
_MOST_COMPARED, _MOST_RIVALS = 300, 40
# The same file twice is no chance if it defines a name of several words, however short it is.
_OWN_NAME = regex(rf"\b(?:{DECLARING}|const) \w*?[a-zA-Z](?:_[a-zA-Z]|(?<=[a-z])[A-Z])")
_COMMON_NAME = regex(
    r"(?:index|main|lib|mod|app|__init__|__main__|page|layout|route|loading|build|setup|config|settings|errors?"
    r"|types|utils?|helpers|constants|cli|tests?|conftest|models|server|client|styles?|readme)\.[\w.]+",
    re.IGNORECASE,
)
_SCAFFOLD = regex(
    r"(?:cargo|package|pyproject|tsconfig|go|pom|licen[cs]e|notice|makefile|dockerfile|\w+\.config|py\.typed)"
    r"(?:[.-][\w.]+)?(?<!\.go)(?<!\.py)(?<!\.rs)|\.[\w.-]+",
    re.IGNORECASE,
)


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


def has_common_name(path: str) -> bool:
    """Whether any folder may have a file of this name, as of `index.ts` or `Cargo.toml`."""
    return bool(_COMMON_NAME.fullmatch(_name(path)) or _SCAFFOLD.fullmatch(_name(path)))


def is_scaffold(path: str) -> bool:
    """Whether it is a manifest or a file of settings, which unrelated packages have alike."""
    return bool(_SCAFFOLD.fullmatch(_name(path)))


def new_places(before: CodeLocation, base: CommitSnapshot, head: Snapshot) -> list[str]:
    """The new files or folders whose content shows that they may be this one."""
    if base.source(before.path) is None:
        return _folder_places(before.path, base, head)
    folder, _, name = before.path.rpartition("/")
    is_folder_gone = bool(folder) and not head.files(folder)
    # Unrelated packages have the same manifest and settings, so these go only where their folder goes.
    is_bound = is_folder_gone and is_scaffold(name) and len(base.files(folder)) > 1
    places = [] if is_bound else _file_places(before.path, base, head)
    if len(places) == 1 or not is_folder_gone:
        return places
    with_folder = [f"{new}/{name}" for new in _folder_places(folder, base, head)]
    same = [path for path in with_folder if is_kept(before.path, base, path, head)]
    return same or places


def _file_places(path: str, base: CommitSnapshot, head: Snapshot) -> list[str]:
    source, lines, added = base.source(path), file_lines(base, path), _added(base, head)
    if not source or not source.data.strip():
        return []  # all empty files are alike
    if identical := [new for new in added if head.entry(new) == base.entry(path)]:
        named = [new for new in identical if _name(new) == _name(path)]
        if is_binary(source.data) or is_distinctive(lines) or any(map(_OWN_NAME.search, lines)):
            return named or identical
        return [] if has_common_name(path) else named
    alike = [new for new in added if PurePosixPath(new).suffix == PurePosixPath(path).suffix]
    places = []
    for new in sorted(alike, key=lambda new: _name(new) != _name(path))[:_MOST_COMPARED]:
        has_its_name = _name(new) == _name(path) and not has_common_name(path)
        needed, new_lines = (
            _SAME_NAME_SIMILARITY if has_its_name else _OTHER_NAME_SIMILARITY,
            file_lines(head, new),
        )
        is_alike = similarity(lines, new_lines) >= needed and is_distinctive({*lines} & {*new_lines})
        if is_alike and not _has_better_origin(path, base, new, head):
            places.append(new)
    return places


def _has_better_origin(path: str, base: CommitSnapshot, new: str, head: Snapshot) -> bool:
    """Whether the new file is more like another file that went, as where both were made from one template."""
    suffix, lines = PurePosixPath(path).suffix, file_lines(head, new)
    gone = [old for old in head.differences(base) if old.endswith(suffix) and head.entry(old) is None]
    rivals = sorted(gone, key=lambda old: -shared_ending(old, new))[:_MOST_RIVALS]
    ours = similarity(file_lines(base, path), lines)
    return any(similarity(file_lines(base, old), lines) > ours for old in rivals)


def _folder_places(folder: str, base: CommitSnapshot, head: Snapshot) -> list[str]:
    """The new folders that hold most of its files, by name and by content."""
    members = {path[len(folder) + 1 :] for path in base.files(folder)}
    namesakes = defaultdict(list)
    for path in _added(base, head):
        for at in (at for at, letter in enumerate(path) if letter == "/" and path[at + 1 :] in members):
            namesakes[path[:at]].append(path[at + 1 :])
    new = [each for each in namesakes if len(namesakes[each]) * 2 > len(members) and base.entry(each) is None]
    has_own_files = not all(_SCAFFOLD.fullmatch(_name(member)) for member in members)

    def has_its_content(new_folder: str) -> bool:
        names = [
            name for name in namesakes[new_folder] if not (has_own_files and _SCAFFOLD.fullmatch(_name(name)))
        ]
        judged = [name for name in names[:_MOST_RIVALS] if _can_prove(f"{folder}/{name}", base)]
        kept = [name for name in judged if is_kept(f"{folder}/{name}", base, f"{new_folder}/{name}", head)]
        return len(kept) * 2 > len(judged)

    return [*filter(has_its_content, new)]


def _can_prove(path: str, base: Snapshot) -> bool:
    """Whether meeting this file again, under its name, would be more than chance."""
    return not has_common_name(path) or is_distinctive(file_lines(base, path))


def is_kept(old: str, base: Snapshot, new: str, head: Snapshot) -> bool:
    """Whether a file of the same name in another folder has the same content, or most of it."""
    if head.entry(new) in (None, base.entry(old)):
        return head.entry(new) is not None
    had, has = file_lines(base, old), file_lines(head, new)
    if had == has:
        return bool(had) or has_common_name(old)
    needed = _OTHER_NAME_SIMILARITY if has_common_name(old) else _SAME_NAME_SIMILARITY
    return similarity(had, has) >= needed and is_distinctive({*had} & {*has})


def _added(base: CommitSnapshot, head: Snapshot) -> list[str]:
    return [path for path in head.differences(base) if base.entry(path) is None]


def file_lines(snapshot: Snapshot, path: str) -> list[str]:
    """The lines that tell this file from others. Empty if it is absent or cannot be read."""
    with suppress(TextError):
        if source := snapshot.source(path):
            return _telling_lines(source)
    return []


@lru_cache(maxsize=_MOST_COMPARED + _MOST_RIVALS)
def _telling_lines(source: SourceFile) -> list[str]:
    return [] if is_binary(source.data) else telling_lines(source.lines(None))


def _name(path: str) -> str:
    return path.rpartition("/")[2]
