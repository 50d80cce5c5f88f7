"""A symbol, file or folder as one snapshot has it."""

from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from stilltrue.cache import digest
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.repos.snapshot import SUBMODULE, Snapshot
from stilltrue.codebase.symbols.formats import format_of
from stilltrue.codebase.symbols.parsing import is_binary
from stilltrue.codebase.symbols.symbol import FINGERPRINT_DIGITS, SIGNATURE_DIGITS, Symbol
from stilltrue.errors import TextError

IDENTITY_DIGITS = 4
INDEXED = "indexed"  # the kind of a symbol that only a SCIP index can see


class AmbiguousError(Exception):
    def __init__(self, name: str, path: str, candidates: list[Symbol]) -> None:
        names = ", ".join(f"`{symbol.name}`" for symbol in candidates[:8])
        super().__init__(f"`{name}` is ambiguous in {path}. Write one of {names}")


class CodeLocation(NamedTuple):
    snapshot: Snapshot
    path: str
    symbol: Symbol | None
    fingerprint: str
    former_fingerprint: str = ""  # as release 0.3 made it, where that differs

    @property
    def identity(self) -> str:
        return identity_of(self.symbol)

    @property
    def is_indexed(self) -> bool:
        return self.symbol is not None and self.symbol.kind == INDEXED

    def again(self, snapshot: Snapshot) -> "CodeLocation | None":
        """The same code, at the same path, in another snapshot."""
        from stilltrue.codebase.symbols import stretches

        if not self.symbol:
            return sight(snapshot, self.path, None)
        ours, theirs = self.snapshot.source(self.path), snapshot.source(self.path)
        if not ours or not theirs:
            return None
        if not self.is_indexed:
            now = sight(snapshot, self.path, self.symbol)
            is_in_doubt = not now or now.fingerprint != self.fingerprint
            if (
                is_in_doubt
                and ours.find(self.symbol.identity)
                and (spans := ours.same_text_in(theirs, self.symbol))
            ):
                has_new_twin = now and now.symbol and len(now.symbol.spans) > len(spans)
                return (
                    now
                    if has_new_twin
                    else self._replace(snapshot=snapshot, symbol=self.symbol._replace(spans=spans))
                )
            return now
        if ours.lines(None) == theirs.lines(None):
            return self._replace(snapshot=snapshot)
        spans = tuple(stretches.spans_in(theirs.lines(None), self.symbol, ours.lines(None)))
        symbol = self.symbol._replace(spans=spans)
        had, has = (
            symbol.name in "".join(lines) for lines in (ours.lines(self.symbol), theirs.lines(symbol))
        )
        return sight_indexed(snapshot, self.path, symbol) if spans and (has or not had) else None

    def lines(self) -> list[str]:
        source = self.snapshot.source(self.path)
        if source is None:
            return self.snapshot.files(self.path)
        if is_binary(source.data) and not self.symbol and not language_of(self.path):
            return [f"(binary, {len(source.data):,} bytes)"]
        from textwrap import dedent

        return dedent("\n".join(source.lines(self.symbol))).split("\n")


def identity_of(symbol: Symbol | None) -> str:
    """A short digest of which symbol it is, however an anchor spells it."""
    return _identity(*symbol.identity) if symbol else _identity()


@lru_cache(maxsize=2**12)
def _identity(*parts: str) -> str:
    return digest(*parts, digits=IDENTITY_DIGITS)


def sight(snapshot: Snapshot, path: str, symbol: Symbol | None) -> CodeLocation | None:
    """The symbol of that name and kind in this snapshot, or with None the whole file or folder."""
    if source := snapshot.source(path):
        if not symbol:
            return _whole(snapshot, path, [path], source.fingerprint(None))
        found = source.find(symbol.identity)
        return found and CodeLocation(snapshot, path, found, source.fingerprint(found))
    entry = snapshot.entry(path)
    if entry is None or symbol:
        return None
    if entry.kind == SUBMODULE:
        return CodeLocation(snapshot, path, None, entry.id[:FINGERPRINT_DIGITS])
    files = snapshot.files(path)
    return _whole(snapshot, path, files, _folder_fingerprint(snapshot, path, files)) if files else None


def _whole(snapshot: Snapshot, path: str, files: list[str], tokens: str) -> CodeLocation:
    """A file or folder, with Ruby's magic comments added to the fingerprint of its `tokens`.

    Having none counts too. Otherwise a pin of release 0.3 would fit the file once it has lost them.
    """
    magic = []
    for file in sorted(files):
        if language_of(file) == "ruby" and (source := snapshot.source(file)):
            with suppress(TextError):
                magic.append(" ".join(source.magic_comments))
    if not magic:
        return CodeLocation(snapshot, path, None, tokens)
    whole = digest(tokens, *magic, digits=FINGERPRINT_DIGITS - SIGNATURE_DIGITS)
    return CodeLocation(snapshot, path, None, tokens[:SIGNATURE_DIGITS] + whole, tokens)


def as_indexed(symbol: Symbol) -> Symbol:
    """Known by its own name alone, so that a machine with no index can tell its stamps from the others."""
    return symbol._replace(name=symbol.parts[-1], kind=INDEXED)


def sight_indexed(snapshot: Snapshot, path: str, symbol: Symbol) -> CodeLocation | None:
    from stilltrue.codebase.symbols import stretches

    source, symbol = snapshot.source(path), as_indexed(symbol)
    digits = source and stretches.fingerprint(source.lines(symbol), symbol.name, bool(language_of(path)))
    return CodeLocation(snapshot, path, symbol, digits) if digits else None


def locate(snapshot: Snapshot, path: str, name: str | None) -> CodeLocation | None:
    """What a path and a symbol's spelling mean here. Raises AmbiguousError, or TextError if unknowable."""
    from stilltrue.codebase.symbols import spelling
    from stilltrue.codebase.symbols.instances import narrowed

    source = snapshot.source(path)
    if snapshot.entry(path) is None:
        _refuse_submodule(snapshot, path)
    if not name or not source or means_whole_file(snapshot, path, name):
        return sight(snapshot, path, None)
    matches = spelling.resolve(name, path, source.outline.symbols)
    if len(matches) > 1:
        raise AmbiguousError(name, path, matches)
    if not matches:
        refuse_unreadable(snapshot, path, name)
    return sight(snapshot, path, narrowed(name, matches[0])) if matches else None


def means_whole_file(snapshot: Snapshot, path: str, name: str) -> bool:
    """With no grammar it does, and in a config or schema file so do words that are not meant as a name."""
    from stilltrue.codebase.symbols import spelling

    source = snapshot.source(path)
    if language_of(path) or not format_of(path) or not source:
        return not language_of(path)
    is_text = not source.outline.symbols or " " in name or name.encode(errors="replace") in source.data
    return is_text and not spelling.resolve(name, path, source.outline.symbols)


def recognise(snapshot: Snapshot, path: str, name: str | None, identity: str) -> CodeLocation | None:
    """The symbol with this identity, even if its spelling has since come to mean another, or several."""
    from stilltrue.codebase.symbols import spelling

    source = snapshot.source(path)
    if identity == identity_of(None) and not (name and source and language_of(path)):
        return sight(snapshot, path, None)
    if not source or not name:
        return None
    symbols, own_name = source.outline.symbols, spelling.own_name(name, path)
    narrower = (each for symbol in symbols if symbol.instances for each in symbol.narrower())
    for symbol in chain(spelling.resolve(name, path, symbols), symbols, narrower):
        if own_name.lower() in symbol.name.lower() and identity_of(symbol) == identity:
            return sight(snapshot, path, symbol)
    return None


def refuse_unreadable(snapshot: Snapshot, path: str, name: str, owners: tuple[str, ...] = ()) -> None:
    """A name inside a syntax error is not missing, unless the file never mentions its owner."""
    from stilltrue.codebase.symbols import spelling

    source = snapshot.source(path)
    if source and source.outline.fault:
        raise TextError(f"`{name}` cannot be looked for in {path}: {source.outline.fault}")
    if not source or spelling.own_name(name, path) not in source.outline.unreadable:
        return
    searchable = (owner for owner in owners if owner.isascii() and owner.isidentifier())
    if b"\0" in source.data or all(owner.encode() in source.data for owner in searchable):
        raise TextError(
            f"`{name}` is inside a syntax error in {path}, or inside syntax that the grammar lacks"
        )


def _refuse_submodule(snapshot: Snapshot, path: str) -> None:
    while path := path.rpartition("/")[0]:
        if (entry := snapshot.entry(path)) and entry.kind == SUBMODULE:
            raise TextError(f"{path} is a submodule. Name that repository in `repo`")


def _folder_fingerprint(snapshot: Snapshot, folder: str, files: list[str]) -> str:
    """Its signature is its files' names and signatures."""
    start = 0 if folder == "." else len(folder) + 1
    rows = [(path[start:], _member_fingerprint(snapshot, path)) for path in sorted(files)]
    signatures = (f"{name} {fingerprint[:SIGNATURE_DIGITS]}" for name, fingerprint in rows)
    whole = digest(*map(" ".join, rows), digits=FINGERPRINT_DIGITS - SIGNATURE_DIGITS)
    return digest(*signatures, digits=SIGNATURE_DIGITS) + whole


def _member_fingerprint(snapshot: Snapshot, path: str) -> str:
    source, entry = snapshot.source(path), snapshot.entry(path)
    try:
        return source.fingerprint(None) if source else ""
    except TextError:
        return entry.id if entry else ""
