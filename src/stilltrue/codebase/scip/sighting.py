"""Symbols that only a SCIP index can see: those that macros make, and those of languages with no grammar."""

from collections.abc import Sequence
from contextlib import suppress

from stilltrue.code_reference import parse_place
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.scip.definitions import IndexedSymbol, parts_of, spelling_of
from stilltrue.codebase.scip.index import ScipIndex, index_of
from stilltrue.codebase.symbols import spelling
from stilltrue.codebase.symbols.notation import read
from stilltrue.codebase.symbols.symbol import Symbol
from stilltrue.codebase.tracking.location import AmbiguousError, CodeLocation, as_indexed, sight_indexed
from stilltrue.codebase.tracking.lookup import search
from stilltrue.errors import TextError


def meant(
    definitions: Sequence[IndexedSymbol], path: str, name: str, scip: str | None = None
) -> list[IndexedSymbol]:
    """With `scip`, only the symbol that it names, so that a deleted one does not rebind to a namesake."""
    written, stored = read(name), scip and spelling_of(scip)
    if stored and stored.names[-1] == written.names[-1].removesuffix("!"):
        same = (parts_of(stored), stored.trait)
        spelled = [(each, read(each.strings[0])) for each in definitions]
        namesakes = [(each, own) for each, own in spelled if (parts_of(own), own.trait) == same]
        return [each for each, own in namesakes if own.names == stored.names or len(namesakes) == 1][:1]
    symbols = spelling.resolve(name, path, [each.symbol for each in definitions])
    # A namespace need not follow the folders.
    return [each for each in definitions if each.symbol in symbols] or [
        each for each in definitions if read(each.strings[0]).names[-len(written.names) :] == written.names
    ]


def locate_indexed(
    index: ScipIndex, snapshot: Snapshot, path: str, name: str, scip: str | None = None
) -> CodeLocation | None:
    """For a file that the index fits. Raises AmbiguousError."""
    found = meant(index.definitions(snapshot, path), path, name, scip)
    if len(found) > 1:
        raise AmbiguousError(name, path, [each.symbol for each in found])
    return sight_indexed(snapshot, path, found[0].symbol) if found else None


def definition_of(index: ScipIndex, code: CodeLocation) -> IndexedSymbol | None:
    """The index's own record of a symbol, if the index fits the file."""
    symbol = code.symbol
    if symbol is None or not index.fits(code.snapshot, code.path):
        return None
    named = [
        each
        for each in index.definitions(code.snapshot, code.path)
        if each.symbol.parts[-1] == symbol.parts[-1]
    ]
    if code.is_indexed:
        return next((each for each in named if as_indexed(each.symbol) == symbol), None)
    source = code.snapshot.source(code.path)
    symbols = source.outline.symbols if source else ()
    return next(
        (each for each in named if in_outline(each, code.path, symbols, by_line=True) == symbol), None
    )


def in_outline(
    definition: IndexedSymbol, path: str, symbols: Sequence[Symbol], by_line: bool
) -> Symbol | None:
    """The grammar's symbol for it. `by_line` needs an index that fits, and copes with odd owners."""
    matches = spelling.resolve(definition.strings[0], path, symbols)
    if by_line:
        ends = [last for _, last in definition.symbol.spans]
        there = [
            symbol
            for symbol in symbols
            if symbol.parts[-1] == definition.symbol.parts[-1]
            and any(first <= end <= last for first, last in symbol.spans for end in ends)
        ]
        matches = [symbol for symbol in matches if symbol in there] or there or matches
    return matches[0] if len(matches) == 1 else None


def search_with_index(repo: Repo, reference: str) -> list[CodeLocation]:
    """`search`, and where the grammars find no symbol, the index."""
    found, index = search(repo, reference), index_of(repo)
    if index is None or any(code.symbol for code in found):
        return found
    written, name, _ = parse_place(reference)
    files = [code.path for code in (search(repo, written) if name else ()) if code.path in index.paths]
    if found and not files:
        return found
    name = name if files else reference
    indexed = []
    with suppress(TextError):
        for path in files or index.mentioning(spelling.own_name(name)):
            if index.fits(index.present, path):
                matches = meant(index.definitions(index.present, path), path, name)
                indexed += [sight_indexed(index.present, path, each.symbol) for each in matches]
    return list(filter(None, indexed)) or found
