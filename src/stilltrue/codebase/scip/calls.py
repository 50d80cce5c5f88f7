"""The `calls` and `implements` edges between symbols, from a repo's SCIP index."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from stilltrue.codebase.relations import CALLS, IMPLEMENTS, Call, Code, ScipState
from stilltrue.codebase.repos.diffs import Diff
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.scip.definitions import IndexedSymbol, spelling_of
from stilltrue.codebase.scip.index import ScipIndex
from stilltrue.codebase.scip.sighting import in_outline
from stilltrue.codebase.symbols.symbol import Symbol
from stilltrue.codebase.tracking.location import sight, sight_indexed
from stilltrue.errors import TextError
from stilltrue.patterns import regex

_LONGEST_FUNCTION = 100_000  # lines; a damaged index may claim any number
# `Type#Trait#name().`, as up to 1.85. Later versions write `impl#[Type][Trait]name().`.
_OLDER_IMPL = regex(r"^rust-analyzer .*[ /][^ /#]+#[^ /#]+#[^ /#]+\(\)\.$")


class _Defined(NamedTuple):
    code: Code
    symbol: Symbol  # the grammar's if it sees one, as it knows a function that is written as a value
    definition: IndexedSymbol


class ScipCalls:
    def __init__(self, index: ScipIndex, snapshots: Sequence[Snapshot]) -> None:
        """Each file is read from the first of `snapshots` that the index fits, or else from the last."""
        self.index, self._snapshots = index, snapshots
        self._examined: set[str] = set()
        self.lines: dict[Call, int] = {}  # where each call that was given out is first made
        self.defined = cache(self._defined)
        self._by_string = cache(self._strings_in)
        self._made_in, self._used_on = cache(self._calls_in), cache(self._uses_by_line)

    def outgoing(self, code: Code) -> list[Call]:
        return self._made_in(code.path)[0].get(code, [])

    def incoming(self, code: Code) -> list[Call]:
        strings = [
            string
            for each in self.defined(code.path)
            if each.code == code
            for string in each.definition.strings
        ]
        # An implementation of a trait's method mentions only the trait.
        strings += [string.rpartition("#")[0] + "#" for string in strings if "#" in string]
        paths = sorted({path for string in strings for path in self.index.using(string)})
        return [call for path in paths for call in self._made_in(path)[1].get(code, ())]

    def means_another(self, path: str, line: int, code: Code) -> bool:
        """Whether that line uses something of this code's name, and not this code."""
        own = {
            string
            for each in self.defined(code.path)
            if each.code == code
            for string in each.definition.strings
        }
        used = self._used_on(path).get(line, set())
        names = (spelled.names[-1] for spelled in map(spelling_of, used) if spelled)
        return bool(own) and own.isdisjoint(used) and code.parts[-1] in names

    def _uses_by_line(self, path: str) -> dict[int, set[str]]:
        used: dict[int, set[str]] = {}
        for each in self.index.document(path).occurrences:
            if not each.is_definition:
                used.setdefault(each.line, set()).add(each.symbol)
        return used

    def states(self, paths: Iterable[str]) -> tuple[ScipState, ...]:
        return (self.index.state(self.index.outdated({*self._examined, *paths})),)

    def into_changes(self, diff: Diff) -> tuple[list[Call], list[str]]:
        """An index serves if it describes either side. Also gives the files that it is too old for."""
        index, changed = self.index, set(diff.head.differences(diff.base))
        calls = ScipCalls(index, diff)  # the base first, as what the diff deletes has callers too
        outdated = set(index.outdated(set())) - changed

        def is_described(path: str) -> bool:
            test = index.fits if path in changed else index.describes
            described = any(test(side, path) for side in diff)
            (outdated.discard if described else outdated.add)(path)
            return described

        found = [
            call
            for path in filter(is_described, sorted(changed & index.paths.keys()))
            for code in calls._changed_in(path, diff)
            for call in sorted(calls.incoming(code), key=str)
            if is_described(call.source.path)
        ]
        return found, sorted(outdated)

    def _changed_in(self, path: str, diff: Diff) -> Iterator[Code]:
        indexed = self._snapshot_for(path)
        for code, symbol, definition in self.defined(path):
            with suppress(TextError):
                found = (sight_indexed if symbol is definition.symbol else sight)(indexed, path, symbol)
                before, now = (found and found.again(side) for side in diff)
                if before and (now is None or now.fingerprint != before.fingerprint):
                    yield code

    def _snapshot_for(self, path: str) -> Snapshot:
        return next((each for each in self._snapshots if self.index.fits(each, path)), self._snapshots[-1])

    def _defined(self, path: str) -> list[_Defined]:
        index, snapshot = self.index, self._snapshot_for(path)
        self._examined.add(path)
        try:
            source = snapshot.source(path) if path in index.paths else None
            symbols, data = (source.outline.symbols, source.data) if source else ((), b"")
        except TextError:
            return []
        fits, found = index.fits(snapshot, path), []
        by_name: dict[str, list[Symbol]] = {}
        for symbol in symbols:
            by_name.setdefault(symbol.parts[-1], []).append(symbol)
        for definition in index.definitions(snapshot, path):
            name = definition.symbol.parts[-1]
            seen = in_outline(definition, path, by_name.get(name, []), fits)
            if seen or fits or name.encode() in data:  # or else an old index names what is gone
                symbol = seen or definition.symbol
                found.append(
                    _Defined(Code(index.repo.name, path, symbol.name, symbol.parts), symbol, definition)
                )
        return found

    def _strings_in(self, path: str) -> dict[str, _Defined]:
        return {string: each for each in self.defined(path) for string in each.definition.strings}

    def _named(self, string: str, used_in: str) -> _Defined | None:
        """Two binaries or tests of one package may define the same string, and then neither is guessed."""
        paths = self.index.defining(string)
        paths = [used_in] if used_in in paths else paths
        return self._by_string(paths[0]).get(string) if len(paths) == 1 else None

    def _calls_in(self, path: str) -> tuple[dict[Code, list[Call]], dict[Code, list[Call]]]:
        by_source: dict[Code, list[Call]] = {}
        by_target: dict[Code, list[Call]] = {}
        for call in {*self._function_uses(path), *self._implementations(path)}:
            if call.source != call.target:
                by_source.setdefault(call.source, []).append(call)
                by_target.setdefault(call.target, []).append(call)
        return by_source, by_target

    def _callers_in(self, path: str) -> Iterator[tuple[tuple[int, int], Code]]:
        """The grammar knows where a function ends, which an index may leave to its indentation."""
        snapshot = self._snapshot_for(path)
        symbols = [(each.definition.symbol.spans, each.symbol) for each in self.defined(path)]
        if symbols and self.index.fits(snapshot, path) and (source := snapshot.source(path)):
            seen = set(source.outline.symbols)
            symbols = [pair for pair in symbols if pair[1] not in seen]
            symbols += [(symbol.spans, symbol) for symbol in source.outline.symbols]
        for spans, symbol in symbols:
            if symbol.kind in ("function", "value", "macro"):
                yield from (
                    (span, Code(self.index.repo.name, path, symbol.name, symbol.parts)) for span in spans
                )

    def _function_uses(self, path: str) -> Iterator[Call]:
        spans = list(self._callers_in(path))
        caller_on: dict[int, Code] = {}
        occurrences = self.index.document(path).occurrences
        end = max((occurrence.line for occurrence in occurrences), default=0)
        for (first, last), code in sorted(spans, key=lambda pair: pair[0][0] - pair[0][1]):  # innermost last
            caller_on.update(dict.fromkeys(range(first, min(last, end, first + _LONGEST_FUNCTION) + 1), code))
        for string, line, _, _, is_definition, _ in occurrences:
            if not is_definition and line in caller_on and string.endswith((".", "!")):
                callee = self._named(string, path)
                if callee and callee.symbol.kind in ("function", "macro"):
                    call = Call(caller_on[line], CALLS, callee.code)
                    self.lines[call] = min(line, self.lines.get(call, line))
                    yield call

    def _implementations(self, path: str) -> Iterator[Call]:
        for own, implemented in (*self.index.document(path).implementations, *self._trait_impls(path)):
            if (source := self._named(own, path)) and (target := self._named(implemented, path)):
                yield Call(source.code, IMPLEMENTS, target.code)

    def _trait_impls(self, path: str) -> Iterator[tuple[str, str]]:
        """rust-analyzer records no relationships, but names a method after its type and its trait.

        Those are the last of such names that the file mentions before the method.
        """
        latest: dict[str, str] = {}
        for occurrence in sorted(
            self.index.document(path).occurrences, key=lambda each: (each.line, each.start)
        ):
            string = occurrence.symbol
            is_older = occurrence.is_definition and _OLDER_IMPL.search(string)
            is_wanted = is_older or string.endswith("#") or (occurrence.is_definition and "impl#[" in string)
            if not is_wanted or not (spelled := spelling_of(string)):
                continue
            if not is_older and not spelled.trait:
                latest[spelled.names[-1]] = string
                continue
            kind, name = spelled.names[-3:-1] if is_older else (spelled.names[-2], spelled.trait or "")
            if trait := latest.get(name.partition("<")[0]):
                yield string, trait + string.rpartition("#" if is_older else "]")[2]
                yield latest.get(kind, ""), trait
