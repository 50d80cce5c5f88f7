"""A doubt: a sentence that was true when it was written, and that a later change made false."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from stilltrue.cache import digest
from stilltrue.prose.fixes import Fix

# The kinds that other rooms treat in their own way. `rules/table.py` has them all.
GONE, RENAMED, PATH_GONE, PATH_MOVED = "gone", "renamed", "path_gone", "path_moved"
DETAIL, VALUE, SIGNATURE, QUOTE, LINE_DRIFT = "detail", "value", "signature", "quote", "line_drift"
NUMBER, MOVED = "number", "moved"
VERSION, COMMAND, MEMBERS = "version", "command", "members"

_PRIVATE = ("start", "end", "severity", "state", "file", "about", "evidence", "passage", "other_readings")


class Doubt(NamedTuple):
    """One false mention, with its proof and, where there is one, its fix."""

    id: str  # the same on every machine, and wherever in the note the mention moves
    kind: str
    firm: bool  # proved well enough to mark the note
    line: int
    end_line: int
    text: str  # of a quote, the first line that the code has lost
    sentence: str  # on one line
    now: str  # what the code says now, as a clause with backticks: "`LIMIT` is now 5"
    replacement: str | None  # when it is certain: what to write in place of `text`, from `start` to `end`
    start: int  # offsets into the note's text
    end: int
    repo: str
    commit: str | None = None  # None in a diff
    day: str | None = None
    subject: str | None = None
    fix: Fix | None = None
    severity: int = 0  # lowest for the worst kind
    state: str = ""  # a short digest of what the code has instead: it differs when the code changes again
    file: str = ""  # of the repo, in which the change was made
    about: str = ""  # what in the mention is false, of which the id is made
    evidence: str = ""  # the line of code that a model gave as its proof
    merge: str | None = None  # the one that brought `commit` to the branch, if that was made on another
    supersede: bool = False  # it is in what a decision decided, which is answered by a new decision
    form: str = ""  # the way in which the note makes the claim, such as "tree". Empty for the usual one
    passage: int = 0  # the offset at which its passage starts
    other_readings: tuple[str, ...] = ()  # the keys of other doubts about the same change to the same words

    @property
    def arrival(self) -> str | None:
        """The commit of the branch itself that has the change. A clone that lacks this one is behind."""
        return self.merge or self.commit

    @property
    def rank(self) -> tuple[bool, int]:
        """The key that sorts the worst doubt first."""
        return not self.firm, self.severity

    @property
    def place(self) -> tuple[int, str]:
        """A key that the doubts of one sentence share, though a long one is cut differently for each."""
        return (self.line, "") if "…" in self.sentence else (0, self.sentence)

    def as_likely(self) -> "Doubt":
        """The same doubt, with a fix that is not certain."""
        return self._replace(fix=self.fix and self.fix._replace(certain=False), replacement=None)

    def shifted(self, offset: int, lines: int) -> "Doubt":
        """The same doubt after that many characters and lines were added above it."""
        return self._replace(
            line=self.line + lines,
            end_line=self.end_line + lines,
            start=self.start + offset,
            end=self.end + offset,
            passage=self.passage + offset,
            fix=self.fix and self.fix.shifted(lines),
        )

    def as_json(self) -> dict[str, Any]:
        fields = {key: value for key, value in self._asdict().items() if key not in _PRIVATE}
        fields |= {"evidence": self.evidence} if self.evidence else {}
        return fields | {"fix": self.fix and self.fix.as_json(), "form": self.form or None}

    def as_row(self) -> tuple[Any, ...]:
        """As plain data, for the cache."""
        return tuple((self._asdict() | {"fix": self.fix and self.fix.as_row()}).values())

    @classmethod
    def from_row(cls, row: tuple[Any, ...]) -> "Doubt":
        doubt = cls._make(row)
        return doubt._replace(fix=doubt.fix and Fix.from_row(doubt.fix))


def joined_facts(facts: Iterable[str]) -> list[str]:
    """Give each `now` once, and make one clause of the names that are gone from the same place."""
    groups: dict[str, list[str]] = {}
    for fact in dict.fromkeys(facts):
        groups.setdefault(re.sub("^`[^`]+` is gone", "are gone", fact), []).append(fact)
    return [
        f"{', '.join(each.partition(' is gone')[0] for each in alike)} {rest}" if alike[1:] else alike[0]
        for rest, alike in groups.items()
    ]


def doubt_id(kind: str, about: str) -> str:
    """Make the id that notes store.

    `kind` is the rule's, so a name that is renamed and then deleted keeps its id.
    """
    return digest(kind, about, digits=8)
