"""From a symbol's name as someone wrote it to the symbol, and back."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from stilltrue.codebase.symbols import prefixes
from stilltrue.codebase.symbols.formats import SQL, format_of
from stilltrue.codebase.symbols.formats import names as key_names
from stilltrue.codebase.symbols.notation import Spelling, plain_type, read
from stilltrue.codebase.symbols.symbol import KINDS, Symbol
from stilltrue.errors import TextError


class _Index(NamedTuple):
    symbols: Sequence[Symbol]
    by_name: dict[str, list[Symbol]]
    by_own_name: dict[str, list[Symbol]]


# By id, as hashing an outline costs as much as indexing it. An entry keeps its outline, and so its id, alive.
_INDEXES: dict[int, _Index] = {}


def _index(symbols: Sequence[Symbol]) -> _Index:
    index = _INDEXES.get(id(symbols))
    if index is None:
        index = _Index(symbols, {}, {})
        for symbol in symbols:
            index.by_name.setdefault(symbol.name, []).append(symbol)
            index.by_own_name.setdefault(symbol.parts[-1].removeprefix("r#"), []).append(symbol)
        if len(_INDEXES) >= 1000:
            _INDEXES.clear()
        if isinstance(symbols, tuple):
            _INDEXES[id(symbols)] = index
    return index


def own_name(spelling: str, path: str = "") -> str:
    """The last name, cut down to what a file that defines it must contain. TextError if malformed."""
    if format_of(path):
        return ["", *re.findall(r"[^\W\d]\w*", spelling)][-1]
    name = read(spelling).names[-1].removeprefix("r#")
    word = re.search(r"(?:[\w$]|[^\x00-\x7f])+", name)
    return word[0] if word else name


def resolve(spelling: str, path: str, symbols: Sequence[Symbol]) -> list[Symbol]:
    """The best matches among the symbols of the file at `path`. Several mean that it is ambiguous."""
    index = _index(symbols)
    if exact := index.by_name.get(spelling.strip() if format_of(path) else spelling):
        return exact[:]
    if file_format := format_of(path):
        return key_names.resolve(spelling, symbols, is_sql=file_format == SQL)
    try:
        wanted = read(spelling)
    except TextError:
        return []
    ranked = [
        (rank, symbol)
        for symbol in _namesakes(wanted, index)
        if _is_of_kind(symbol, wanted) and (rank := _rank(symbol, wanted, path)) is not None
    ]
    if wanted.call:
        ranked = [match for match in ranked if match[1].kind in ("function", "macro")] or ranked
    best = min((rank for rank, _ in ranked), default=None)
    return _narrowed([symbol for rank, symbol in ranked if rank == best], wanted)


def _namesakes(wanted: Spelling, index: _Index) -> list[Symbol]:
    own = wanted.names[-1].removeprefix("r#")
    found = index.by_own_name.get(own, [])
    if own.endswith("!"):
        return found or [symbol for symbol in index.by_own_name.get(own[:-1], ()) if symbol.kind == "macro"]
    # In `Queue#size` the mark may be that of a private name.
    return found or (index.by_own_name.get(f"#{own}", []) if wanted.separators[-1:] == ("#",) else [])


def _is_of_kind(symbol: Symbol, wanted: Spelling) -> bool:
    if wanted.trait and not _same_trait(wanted.trait, symbol.trait):
        return False
    # Indexers differ in which mark they give to what, so there the kind only breaks ties.
    return wanted.kind in (None, symbol.kind) or wanted.namespaces is not None


def _same_trait(wanted: str, trait: str | None) -> bool:
    """Type arguments count only where both sides have them, and their modules do not."""
    if trait is None or wanted.partition("<")[0] != trait.partition("<")[0]:
        return False
    if "<" not in wanted or "<" not in trait:
        return True
    return re.sub(r"\w+::|\s", "", wanted) == re.sub(r"\w+::|\s", "", trait)


def _rank(symbol: Symbol, wanted: Spelling, path: str) -> tuple[int, int] | None:
    """Lowest first: the whole name, the whole name after a module prefix, its end, a trait's method."""
    owners, written = (
        tuple(name if name.isidentifier() else plain_type(name) for name in names[:-1])
        for names in (symbol.parts, wanted.names)
    )
    extra = len(written) - len(owners)
    if extra >= 0 and written[extra:] == owners:
        prefix = written[:extra]
        if wanted.namespaces is None:
            fits = not prefix or prefixes.fits(prefix, path)
        else:
            fits = not prefix or (extra <= wanted.namespaces and prefixes.fits_scip(prefix, path))
        if fits:
            return 0, extra
    if wanted.namespaces is not None:
        return None
    if extra < 0 and owners[-extra:] == written:
        return 1, 0
    if written and not wanted.trait and _same_trait(written[-1], symbol.trait):
        return 2, 0
    if any(
        f"{'::'.join(written)}{mark}" in name for name, _ in symbol.instances for mark in (" as ", "<", "::")
    ):
        return (
            (3, 0) if extra > 0 and written[extra:] == owners else None
        )  # under its module in the impl's header
    return None


def _narrowed(matches: list[Symbol], wanted: Spelling) -> list[Symbol]:
    """Break the ties that the language itself would break."""

    def prefer(test: Callable[[Symbol], bool]) -> list[Symbol]:
        return [symbol for symbol in matches if test(symbol)] or matches

    if len(matches) < 2:
        return matches
    if wanted.kind:
        terms = ("field", "value", "variant")
        matches = prefer(lambda symbol: symbol.kind in (terms if wanted.kind == "term" else (wanted.kind,)))
    if any(symbol.kind == "function" for symbol in matches):
        matches = prefer(lambda symbol: symbol.kind != "field")
    # A class beats its constructors.
    types = {symbol.parts for symbol in matches if symbol.kind == "type"}
    matches = prefer(lambda symbol: symbol.parts[:-1] not in types)
    if len({symbol.parts for symbol in matches}) > 1:
        return matches
    matches = prefer(lambda symbol: symbol.trait is None)
    matches = prefer(lambda symbol: (symbol.trait or "").replace(" ", "") == wanted.trait)
    if wanted.trait:
        matches = prefer(lambda symbol: re.findall(r"^<(&mut |&|)", symbol.name) == [wanted.borrow])
    if wanted.separators:
        matches = prefer(lambda symbol: symbol.name.endswith(wanted.separators[-1] + symbol.parts[-1]))
    first = min(KINDS.index(symbol.kind) for symbol in matches)
    return prefer(lambda symbol: symbol.kind == KINDS[first])


def respell(
    spelling: str, old_path: str, old: Symbol, new_path: str, new: Symbol, symbols: Sequence[Symbol]
) -> str:
    """A spelling in the style of the given one that resolves to `new` alone among `symbols`."""
    with suppress(TextError):
        candidates = [spelling] if format_of(new_path) else _restyled(spelling, old_path, old, new_path, new)
        for candidate in candidates:
            if resolve(candidate, new_path, symbols) == [new]:
                return candidate
    return new.name


def _restyled(spelling: str, old_path: str, old: Symbol, new_path: str, new: Symbol) -> Iterable[str]:
    """Spellings to try, from the closest to the given one to the most explicit."""
    style = read(spelling)
    if style.namespaces is not None:
        yield spelling
        return
    old_prefix = list(style.names[: -len(old.parts)])
    prefix = prefixes.moved(old_prefix, old_path, new_path)
    same_owner = old.parts[:-1] == new.parts[:-1]
    if same_owner and prefix == old_prefix:
        yield spelling
    # A bare name stays bare while that is enough, and a full one stays full. A new owner is always named.
    is_full = not same_owner or len(style.names) >= max(len(old.parts), 2)
    shortest = len(new.parts) if is_full else min(len(style.names), len(new.parts))
    for with_trait in (bool(style.trait), True):
        for start in (prefix, []):
            for depth in range(shortest, len(new.parts) + 1):
                yield _written([*start, *new.parts[-depth:]], style, new, with_trait)


def _written(names: list[str], style: Spelling, symbol: Symbol, with_trait: bool) -> str:
    *owners, own = names
    native = "::" if "::" in symbol.name else "."
    before_own = symbol.name.removesuffix("!").removesuffix(own.removesuffix("!"))[-1:]
    last = style.separators[-1] if style.separators else before_own if before_own in ("#", ".") else native
    inner = style.separators[0] if len(style.separators) > 1 else last if last in ("::", native) else native
    owner = inner.join(owners)
    if with_trait and symbol.trait and owners:
        trait = symbol.trait if "<" in (style.trait or "<") else symbol.trait.partition("<")[0]
        owner, last = f"<{style.borrow}{'::'.join(owners)} as {trait}>", "::"
    bang = "!" if symbol.kind == "macro" and style.names[-1].endswith("!") else ""
    return f"{style.keyword}{owner}{last if owners else ''}{own}{bang}{style.call}"
