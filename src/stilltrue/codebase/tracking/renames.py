"""What confirms a rename where the body is too short to prove it."""

import re
from contextlib import suppress
from pathlib import PurePosixPath

from stilltrue.codebase.repos.snapshot import CommitSnapshot, Snapshot
from stilltrue.codebase.tracking.evidence import DECLARING, has_distinctive_body, is_stub, telling_lines
from stilltrue.codebase.tracking.follow_files import new_places
from stilltrue.codebase.tracking.follow_words import holding
from stilltrue.codebase.tracking.location import CodeLocation, sight
from stilltrue.errors import TextError

_SHARED_MEMBERS = 3


def is_confirmed(old: CodeLocation, new: CodeLocation, base: CommitSnapshot) -> bool:
    """Whether more than their one short body says that two symbols are the same. `old` is in `base`."""
    assert old.symbol and new.symbol
    (*old_owners, old_name), (*new_owners, new_name) = old.symbol.parts, new.symbol.parts
    if _letters(old.symbol.parts) == _letters(new.symbol.parts):
        return True
    changed = new.snapshot.differences(base)
    if old_name == new_name:
        if not old_owners or not new_owners or old_owners[-1] == new_owners[-1]:
            return True  # it joined or left a module or a class
        return _shares_a_body(old, new) or _uses_were_renamed(old, new, -2, changed)
    if not is_stub(old) and _what_precedes(old) & _what_precedes(new):
        return True
    if old.symbol.kind == "module" and _took_its_file(old_name, new_name, base, new.snapshot):
        return True
    return _uses_were_renamed(old, new, -1, changed)


def _took_its_file(old: str, new: str, base: CommitSnapshot, head: Snapshot) -> bool:
    """Whether the file or folder of a module now has the new name. All lines like `mod a;` are alike."""
    old_file = re.compile(rf"(?:.*/)?{re.escape(old)}(?:\.\w+$|(?=/))")
    paths = {found[0] for path in head.differences(base) if (found := old_file.match(path))}
    files = filter(None, (sight(base, path, None) for path in paths))
    return any(PurePosixPath(place).stem == new for file in files for place in new_places(file, base, head))


def _uses_were_renamed(old: CodeLocation, new: CodeLocation, part: int, paths: list[str]) -> bool:
    """Whether a line in one of these files that used the old name is now the same line with the new one.

    `part` says which name: -1 is the symbol's own, and -2 its owner's.
    """
    assert old.symbol and new.symbol
    name, own_lines = old.symbol.parts[part], {line.strip() for line in old.lines()}
    word = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
    declaration = re.compile(rf"\b(?:{DECLARING})\s+{word.pattern}|^impl\b")
    for path in holding(old.snapshot, paths, [name], whole=True):
        had = _lines(old.snapshot, path)
        has = _lines(new.snapshot, path) or _lines(new.snapshot, new.path)
        # A name alone on its line is an entry in a list, where any other name may take its place.
        uses = (line for line in had - has - own_lines if re.search(r"[\w(]", word.sub("", line)))
        uses = (line for line in uses if word.search(line) and not declaration.search(line))
        if {new.symbol.parts[part].join(word.split(line)) for line in uses} & (has - had):
            return True
    return False


def _lines(snapshot: Snapshot, path: str) -> set[str]:
    with suppress(TextError):
        if source := snapshot.source(path):
            return set(telling_lines(source.lines(None)))
    return set()


def _letters(parts: tuple[str, ...]) -> list[str]:
    """The same for `_max_size` and `MaxSize`."""
    return [part.replace("_", "").lower() for part in parts]


def _what_precedes(code: CodeLocation) -> set[str | tuple[str, ...]]:
    """Return the last line with a word before a symbol, and the name of the sibling before it.

    One of them stays when it is renamed in its place, though the same commit edits that sibling.
    """
    assert code.symbol
    source, start = code.snapshot.source(code.path), code.symbol.spans[0][0]
    above = source.lines(None)[: start - 1] if source else []
    siblings = sorted(
        (each.spans[0][0], tuple(each.parts))
        for each in (source.outline.symbols if source else ())
        if each.parts[:-1] == code.symbol.parts[:-1] and each.spans[0][0] < start
    )
    return {next(reversed(telling_lines(above)), ""), *(parts for _, parts in siblings[-1:])}


def _shares_a_body(old: CodeLocation, new: CodeLocation) -> bool:
    """Whether their owners have a distinctive member in common, or several plain ones."""
    had, has = _members(old), _members(new)
    same = [had[name] for name in had.keys() & has.keys() if had[name].fingerprint == has[name].fingerprint]
    return len(same) >= _SHARED_MEMBERS or any(map(has_distinctive_body, same))


def _members(code: CodeLocation) -> dict[str, CodeLocation]:
    """The members of its owner, itself among them, by their own names."""
    assert code.symbol
    source = code.snapshot.source(code.path)
    symbols = source.outline.symbols if source else ()
    found = (
        sight(code.snapshot, code.path, each) for each in symbols if each.parts[:-1] == code.symbol.parts[:-1]
    )
    return {each.symbol.parts[-1]: each for each in found if each and each.symbol}
