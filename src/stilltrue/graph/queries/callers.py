"""The notes on code that calls or implements what a diff changes."""

from collections.abc import Iterator
from contextlib import suppress

from stilltrue.codebase.repos.diffs import Diff
from stilltrue.codebase.scip.index import ScipIndex
from stilltrue.codebase.scip.sighting import sight_indexed
from stilltrue.codebase.tracking.sighting import sight
from stilltrue.errors import TextError
from stilltrue.graph.calls import Call, Calls
from stilltrue.graph.code import Code, CodeMap
from stilltrue.index.notes import Card


class Callers:
    """An index serves if it describes either side of the diff. Files that it is too old for add nothing."""

    def __init__(self, index: ScipIndex, codes: CodeMap, diff: Diff) -> None:
        self._index, self._codes, self._diff = index, codes, diff
        self._changed = set(diff.head.differences(diff.base))
        self._calls = Calls(index, diff)  # the base first, as what the diff deletes has callers too
        self.outdated = set(index.outdated(set())) - self._changed

    def notes(self) -> Iterator[tuple[Card, Call]]:
        for path in sorted(self._changed & self._index.paths.keys()):
            if not self._is_described(path):
                continue
            for code in self._changed_in(path):
                for call in sorted(self._calls.incoming(code), key=str):
                    if self._is_described(call.source.path):
                        yield from ((card, call) for card in self._notes_on(call.source))

    def _is_described(self, path: str) -> bool:
        test = self._index.fits if path in self._changed else self._index.describes
        if any(test(side, path) for side in self._diff):
            self.outdated.discard(path)
            return True
        self.outdated.add(path)
        return False

    def _changed_in(self, path: str) -> Iterator[Code]:
        indexed = self._calls.snapshot_for(path)
        for code, symbol, definition in self._calls.defined(path):
            with suppress(TextError):
                found = (sight_indexed if symbol is definition.symbol else sight)(indexed, path, symbol)
                before, now = (found and found.again(side) for side in self._diff)
                if before and (now is None or now.fingerprint != before.fingerprint):
                    yield code

    def _notes_on(self, caller: Code) -> Iterator[Card]:
        for code, (card, anchor) in self._codes.anchored(caller.repo, caller.path):
            covers = code == caller or (code.symbol and code.contains(caller))
            if covers and anchor.watch == "body" and not card.is_retired:
                yield card
