"""Symbols that only a SCIP index can see: those that macros make, and those of languages with no grammar.

The index says where such a symbol is. Its fingerprint comes from the file's own text.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from textwrap import dedent

from stilltrue.cache import digest
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.scip.definitions import Definition, parts_of, spelling_of
from stilltrue.codebase.scip.index import ScipIndex
from stilltrue.codebase.symbols import spelling
from stilltrue.codebase.symbols.notation import read
from stilltrue.codebase.symbols.symbol import FINGERPRINT_DIGITS, SIGNATURE_DIGITS, Symbol
from stilltrue.codebase.tracking.lookup import search
from stilltrue.codebase.tracking.sighting import INDEXED, AmbiguousError, Sighting
from stilltrue.errors import TextError

_TOKEN = re.compile(r'//[^\n]*|/\*.*?(?:\*/|\Z)|,(?=\s*[)\]}])|("(?:[^"\\]|\\.)*+"?|\w+|\S)', re.DOTALL)
_COMMENT_OR_BLANK = re.compile(r"\s*(?://|#(?:\s|$)|$)")
_MOST_COMPARED_LINES = 20_000


def _as_indexed(symbol: Symbol) -> Symbol:
    """Known by its own name alone, so that a machine with no index can tell its stamps from the others."""
    return symbol._replace(name=symbol.parts[-1], kind=INDEXED)


def meant(
    definitions: Sequence[Definition], path: str, name: str, scip: str | None = None
) -> list[Definition]:
    """With `scip`, only the symbol that it names, so that a deleted one does not rebind to a namesake."""
    written, stored = read(name), scip and spelling_of(scip)
    if stored and stored.names[-1] == written.names[-1].removesuffix("!"):
        same = (parts_of(stored), stored.trait)
        return [each for each in definitions if (each.symbol.parts, each.symbol.trait) == same][:1]
    symbols = spelling.resolve(name, path, [each.symbol for each in definitions])
    # A namespace need not follow the folders.
    return [each for each in definitions if each.symbol in symbols] or [
        each for each in definitions if read(each.strings[0]).names[-len(written.names) :] == written.names
    ]


def locate_indexed(
    index: ScipIndex, snapshot: Snapshot, path: str, name: str, scip: str | None = None
) -> Sighting | None:
    """For a file that the index fits. Raises AmbiguousError."""
    found = meant(index.definitions(snapshot, path), path, name, scip)
    if len(found) > 1:
        raise AmbiguousError(name, path, [each.symbol for each in found])
    return sight_indexed(snapshot, path, found[0].symbol) if found else None


def sight_indexed(snapshot: Snapshot, path: str, symbol: Symbol) -> Sighting | None:
    source = snapshot.source(path)
    if source is None:
        return None
    symbol, lines = _as_indexed(symbol), source.lines(symbol)
    if language_of(path):  # a macro call, where nothing tells a signature from a body
        signature = whole = " ".join(filter(None, _TOKEN.findall("\n".join(lines))))
    else:
        code = [line.rstrip() for line in lines if not _COMMENT_OR_BLANK.match(line)]
        signature = next((line.strip() for line in code if symbol.name in line), "")
        whole = dedent("\n".join(code))
    digests = (
        digest(signature, digits=SIGNATURE_DIGITS),
        digest(whole, digits=FINGERPRINT_DIGITS - SIGNATURE_DIGITS),
    )
    return Sighting(snapshot, path, symbol, "".join(digests))


def counterpart(code: Sighting, snapshot: Snapshot, path: str) -> Sighting | None:
    """The same stretch of another version of the file, of which there is no index. A diff finds it."""
    from difflib import SequenceMatcher

    source, other = code.snapshot.source(code.path), snapshot.source(path)
    if not source or not other or not code.symbol:
        return None
    ours, theirs = source.lines(None), other.lines(None)
    if ours == theirs:
        return code._replace(snapshot=snapshot, path=path)
    if max(len(ours), len(theirs)) > _MOST_COMPARED_LINES:
        return None
    steps = SequenceMatcher(None, ours, theirs).get_opcodes()
    spans = []
    for first, last in code.symbol.spans:
        lines: list[int] = []
        for tag, start, end, their_start, their_end in steps:
            if tag == "equal":
                lines += (line - start + their_start for line in range(max(start, first - 1), min(end, last)))
            elif (start < last and end >= first) or (
                start == last and _continues(ours[first - 1], theirs[their_start:their_end])
            ):
                lines += range(their_start, their_end)
        spans += [(min(lines) + 1, max(lines) + 1)] if lines else []
    symbol = code.symbol._replace(spans=tuple(spans))
    is_replaced = symbol.name in "".join(source.lines(code.symbol)) and symbol.name not in "".join(
        other.lines(symbol)
    )
    return sight_indexed(snapshot, path, symbol) if spans and not is_replaced else None


def _continues(opening: str, following: list[str]) -> bool:
    """Whether lines just after a definition belong to it, as they may where indentation ends one."""
    line = next((line for line in following if line.strip()), "")
    return len(line) - len(line.lstrip()) > len(opening) - len(opening.lstrip())


def definition_of(index: ScipIndex, code: Sighting) -> Definition | None:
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
        return next((each for each in named if _as_indexed(each.symbol) == symbol), None)
    source = code.snapshot.source(code.path)
    symbols = source.outline.symbols if source else ()
    return next(
        (each for each in named if in_outline(each, code.path, symbols, by_line=True) == symbol), None
    )


def in_outline(definition: Definition, path: str, symbols: Sequence[Symbol], by_line: bool) -> Symbol | None:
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


def search_with_index(repo: Repo, reference: str) -> list[Sighting]:
    """`search`, and where the grammars find no symbol, the index."""
    found, index = search(repo, reference), repo.scip
    if index is None or any(code.symbol for code in found):
        return found
    written, separator, name = reference.partition("::")
    files = [code.path for code in (search(repo, written) if separator else ()) if code.path in index.paths]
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
