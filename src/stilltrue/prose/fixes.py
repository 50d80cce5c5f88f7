"""A fix: the edits to a note that make one of its sentences true again."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

Rewrite = tuple[int, int, str]  # two offsets into a note's text, and what to write between them


class TextEdit(NamedTuple):
    """Some words within one line of a note, and what to write in their place.

    To take a line out, `old` is all of it with its end. To add lines, `new` has line ends in it.
    """

    line: int
    column: int  # in characters, from 1
    old: str
    new: str

    def with_whole_spans(self, text: str) -> "TextEdit":
        """Widen an edit that crosses backticks, as in a list, so that it shows no half of a code span."""
        if "`" not in self.old + self.new:
            return self
        line, start = text.split("\n")[self.line - 1], self.column - 1
        end = start + len(self.old)
        first = line.rfind("`", 0, start) if line.count("`", 0, start) % 2 else start
        last = line.find("`", end) + 1 if line.count("`", 0, end) % 2 else end
        before, after = line[first:start], line[end:last]
        return TextEdit(self.line, first + 1, before + self.old + after, before + self.new + after)


class Fix(NamedTuple):
    """The edits that answer one doubt."""

    certain: bool  # the evidence leaves no other reading. Otherwise it is only likely
    edits: tuple[TextEdit, ...]

    def shifted(self, lines: int) -> "Fix":
        return Fix(self.certain, tuple(edit._replace(line=edit.line + lines) for edit in self.edits))

    def as_json(self) -> dict[str, Any]:
        return {"certain": self.certain, "edits": [edit._asdict() for edit in self.edits]}

    def as_row(self) -> tuple[Any, ...]:
        """As plain data, for the cache."""
        return self.certain, tuple(map(tuple, self.edits))

    @classmethod
    def from_row(cls, row: tuple[Any, ...]) -> "Fix":
        return cls(row[0], tuple(map(TextEdit._make, row[1])))


def fix_of(text: str, rewrites: Iterable[Rewrite], certain: bool) -> Fix | None:
    """Turn offsets into lines and columns. There is no fix if a rewrite reaches into a second line."""
    edits = []
    for start, end, new in sorted(rewrites):
        if "\n" in text[start : max(start, end - 1)]:
            return None
        column = start - text.rfind("\n", 0, start)
        edits.append(TextEdit(text.count("\n", 0, start) + 1, column, text[start:end], new))
    return Fix(certain, tuple(edits)) if edits else None


def apply_fixes(text: str, fixes: Iterable[Fix]) -> tuple[str, list[Fix]]:
    """Return the text with the fixes made, and those that were.

    A fix is made whole or not at all. It is left out if the text lacks its old words, or if it crosses an
    earlier one.
    """
    lines, made, edits = re.split("(?<=\n)", text), [], set[TextEdit]()
    for fix in fixes:
        fits = all(
            edit.line <= len(lines) and lines[edit.line - 1].startswith(edit.old, edit.column - 1)
            for edit in fix.edits
        )
        if fits and not any(_cross(edit, other) for edit in fix.edits for other in edits):
            made.append(fix)
            edits.update(fix.edits)
    for number, column, old, new in sorted(edits, reverse=True):
        line = lines[number - 1]
        lines[number - 1] = line[: column - 1] + new + line[column - 1 + len(old) :]
    return "".join(lines), made


def _cross(one: TextEdit, other: TextEdit) -> bool:
    first, second = sorted((one, other))
    return one != other and one.line == other.line and second.column < first.column + max(1, len(first.old))
