"""A symbol across versions of its file, with no parse of a version that repeats a known text."""

from collections.abc import Sequence
from contextlib import suppress

from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.tracking.location import CodeLocation
from stilltrue.errors import TextError

_CONTEXT = 4  # the lines around a symbol that show that it starts and ends where it did
_EDGE = b"\0\n" * _CONTEXT


class Excerpts:
    def __init__(self, known: Sequence[CodeLocation], has_left: bool = False) -> None:
        """`known` are versions of one symbol at one path, oldest first.

        If it `has_left`, its text may have stayed, in a comment or under another owner, and proves nothing.
        """
        self._code = known[-1]
        self._word = self._code.symbol.word.encode() if self._code.symbol else b""
        # A `cfg` twin or an overload may come and go far from the text, so the name is counted too.
        self._known: dict[tuple[bytes, int], CodeLocation] = {}
        for code in () if has_left else known:
            with suppress(TextError):
                self._learn(code)

    def at(self, snapshot: Snapshot | None) -> CodeLocation | None:
        """Only its fingerprint is surely of that snapshot."""
        found = snapshot and (self.repeated_in(snapshot) or self._learn(self._code.again(snapshot)))
        return found or None

    def repeated_in(self, snapshot: Snapshot) -> CodeLocation | None:
        data = self._text(snapshot) if self._known else b""
        names, known = data.count(self._word), self._known.items()
        return next((code for (text, count), code in known if count == names and text in data), None)

    def _learn(self, code: CodeLocation | None) -> CodeLocation | None:
        if code and code.symbol and (data := self._text(code.snapshot)):
            first, last = code.symbol.spans[0][0] - 1, code.symbol.spans[-1][1] + 2 * _CONTEXT
            if len(lines := data.split(b"\n", last)) > last:  # not where a lone CR ends the lines
                self._known[b"\n".join(lines[first:last]), data.count(self._word)] = code
        return code

    def _text(self, snapshot: Snapshot) -> bytes:
        source = snapshot.source(self._code.path)
        return b"%s%s\n%s" % (_EDGE, source.data, _EDGE) if source else b""
