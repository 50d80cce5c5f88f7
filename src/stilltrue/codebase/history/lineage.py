"""The names under which the code of one file or symbol may have been known. It errs towards too many."""

from collections import defaultdict
from collections.abc import Iterable, Set
from contextlib import suppress
from functools import lru_cache
from posixpath import splitext

from stilltrue.codebase.history.branch import BranchHistory, StepChange
from stilltrue.codebase.history.words import (
    declared_in,
    extents,
    is_generated,
    lines_only_in,
    without_comments,
    words_in,
)
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.symbols.sources import SourceFile, has_symbols
from stilltrue.errors import TextError
from stilltrue.patterns import regex

_FEWEST_WORDS = 5  # of a body by which a symbol is known again in another file, under another name
_SHARE_KEPT = 0.8
# A method of an interface, which looks like a call, and a key of an object that has one line.
_MEMBER = regex(rb"^\s*(\w+)\??[(<]|[{,;] ?(\w+)\??[:(]")
# These look like declarations, and would have us follow words such as `if` through the whole history.
_IMPORT = regex(rb"(?:import|from|use) [\w{*]")
_STATEMENT = regex(
    rb"\s*(if|for|while|try|else|return|await|async|new|void|const|let|var|type|function|readonly) [^:=]"
)
_SEVERAL_WORDS = regex(r"[^\W_]_+[^\W_]|[a-z0-9][A-Z]")


class Lineage:
    """Found by walking back from today, and following whatever came into the file to where it was."""

    def __init__(self, code: BranchHistory, path: str, parts: tuple[str, ...], oldest: int) -> None:
        """With `parts`, only that symbol of the file is followed, with its members."""
        self._code, self.path, self.parts = code, path, parts if language_of(path) else ()
        self.paths = {path}  # its own, and those that it may have had
        self.words: set[str] = set()  # all that it ever held
        self._names: dict[str, set[str]] = defaultdict(set)  # by the file that had them
        self._changed_lines = lru_cache(maxsize=256)(self._read_changed_lines)
        self._left = lru_cache(maxsize=256)(lambda words: set(words.split()))
        self.fields: set[str] = set()  # the names that only fields ever had
        self.is_damaged = True  # whether today's symbols may be fewer than its text declares
        with suppress(TextError):
            if source := code.source(path, code.tip):
                self.words = words_in(source.data)
                self._names[path], self.fields = _names_in(path, self.parts, source)
                self.is_damaged = not language_of(path) or source.outline.is_damaged
        self._add(path, {part.rpartition("#")[2] for part in self.parts[-1:]})
        self.today = {*self._names[path]}  # the names that it has now
        for edits in code.edits(range(code.tip, oldest, -1)):
            for edit in [each for each in edits if each.path in self._names or each.path in self.paths]:
                with suppress(TextError):
                    self._undo(edit, edits)

    @property
    def names(self) -> set[str]:
        """Those of its symbols, of the symbols that it lost, and those that they had before."""
        return set().union(*self._names.values())

    @property
    def homes(self) -> set[str]:
        """The files that had any of those names."""
        return self.paths | self._names.keys()

    def _undo(self, edit: StepChange, edits: list[StepChange]) -> None:
        went, came = self._changed_lines(edit)
        if edit.path == self.path:
            self.words |= words_in(b" ".join(went))
            self._add(edit.path, self._members(edit, went) if self.parts else _declared(edit.path, went))
        if edit.path in self.paths and not edit.before:
            words = words_in(b" ".join(came))
            self.paths.update(each.path for each in edits if _may_have_become(each, edit, words))
        names = self._names.get(edit.path, set())
        if new := _declared(edit.path, came, names) - _declared(edit.path, went, names):
            bodies = {name: self._body(edit.path, edit.after, name) for name in new}
            for other in edits:
                if other.left and language_of(other.path) == language_of(edit.path):
                    with suppress(TextError):
                        self._trace(bodies, other, is_same_file=other is edit)

    def _members(self, edit: StepChange, went: set[bytes]) -> set[str]:
        """What the symbol may have lost with these lines. A method in Go or C++ only names its owner."""
        own = self.parts[-1]
        inside = b"\n".join(extents(own, self._data(edit.path, edit.before))).split(b"\n")
        lines = went.intersection(inside) | {line for line in went if own.encode() in line}
        return declared_in(lines) | {
            b"".join(each).decode() for line in lines for each in _MEMBER.findall(line)
        }

    def _trace(self, bodies: dict[str, set[str]], edit: StepChange, is_same_file: bool) -> None:
        """Follow the symbols that came, by their names or their bodies, to those that this file lost."""
        left = self._left(edit.left)
        alike = [
            body
            for body in bodies.values()
            if is_same_file or (len(body) >= _FEWEST_WORDS and _is_mostly_in(body, left))
        ]
        # Any file may lose a variable called `config`.
        namesakes = {name for name in left & bodies.keys() if _SEVERAL_WORDS.search(name)}
        if not alike and not namesakes:
            return
        went, came = self._changed_lines(edit)
        lost = _declared(edit.path, went, None if alike else namesakes)
        lost -= _declared(edit.path, came, lost)
        found = lost & namesakes
        for name in lost - found:
            old = self._body(edit.path, edit.before, name)
            if any(_is_mostly_in(body, old) and _is_mostly_in(old, body) for body in alike):
                found.add(name)
        if found:
            self._add(edit.path, found)

    def _add(self, path: str, names: set[str]) -> None:
        self._names[path] |= names
        self.fields -= names

    def _data(self, path: str, blob: str | None) -> bytes:
        data = self._code.file(path, blob).data if blob else b""
        return b"" if is_generated(path, data) else data

    def _read_changed_lines(self, edit: StepChange) -> tuple[set[bytes], set[bytes]]:
        """Those that went, and those that came."""
        before, after = (self._data(edit.path, blob) for blob in (edit.before, edit.after))
        return lines_only_in(before, after), lines_only_in(after, before)

    def _body(self, path: str, blob: str | None, name: str) -> set[str]:
        code = without_comments(path, b"\n".join(extents(name, self._data(path, blob))))
        return {word for word in words_in(code) if len(word) > 2} - {name}


def _names_in(path: str, owner: tuple[str, ...], source: SourceFile) -> tuple[set[str], set[str]]:
    """All of them, and those that only fields have."""
    if not language_of(path):
        return _declared(path, [source.data]), set()
    fields, others = set[str](), set[str]()
    for symbol in (each for each in source.outline.symbols if each.parts[: len(owner)] == owner):
        names = [part.rpartition("#")[2] for part in symbol.parts[len(owner) :]]
        others.update(names[:-1])
        (fields if symbol.kind == "field" else others).update(names[-1:])
    return (fields | others) - {""}, fields - others


def _declared(path: str, lines: Iterable[bytes], among: Set[str] | None = None) -> set[str]:
    """In settings and schemas no line tells a key from a use."""
    if language_of(path):
        own = (line for line in lines if not _IMPORT.match(line))
        return {word for line in own for word in declared_in([line], among) if word != _keyword(line)}
    words = words_in(b" ".join(lines)) - {""} if has_symbols(path) else set()
    return words if among is None else words & among


def _keyword(line: bytes) -> str | None:
    return found[1].decode() if (found := _STATEMENT.match(line)) else None


def _may_have_become(old: StepChange, new: StepChange, words: set[str]) -> bool:
    if old.after:
        return False
    is_alike = splitext(old.path)[1] == splitext(new.path)[1]
    left = set(old.left.split())
    return old.before == new.after or (is_alike and 3 * len(left & words) >= len(left))


def _is_mostly_in(words: set[str], others: set[str]) -> bool:
    return len(words & others) >= _SHARE_KEPT * len(words)
