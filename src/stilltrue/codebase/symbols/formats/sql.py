"""What a SQL file creates, as the statements of that file leave it."""

from collections.abc import Iterator

from stilltrue.codebase.symbols.formats import names
from stilltrue.codebase.symbols.formats.sql_tokens import Token, name_at, past, split, statements
from stilltrue.codebase.symbols.symbol import Definitions, Outline, Symbol, joined_digests

_KINDS = ("table", "view", "index", "function", "procedure", "trigger", "type", "sequence", "domain")
_CONSTRAINTS = "constraint primary foreign unique check exclude fulltext spatial like"

_Name = tuple[str, ...]


def read(text: str) -> Definitions:
    schema = _Schema()
    for tokens in statements(text):
        verb = tokens[0].word if tokens else ""
        at = next((at for at, token in enumerate(tokens[:12]) if token.word in _KINDS), None)
        if verb not in ("create", "alter") or at is None:
            continue
        start = past(tokens, at + 1, "concurrently if not exists only")
        name, end = name_at(tokens, start)
        if name and tokens[start].word != "on":
            kind = tokens[at].word
            schema.define(kind, name, tokens, [*tokens[: at + 1], *tokens[end:]])
            if kind == "table":
                schema.columns(name, tokens[end:], is_new=verb == "create")
    return schema.definitions()


class _Schema:
    def __init__(self) -> None:
        self._symbols: dict[tuple[str, _Name], Symbol] = {}  # by kind, and name in lower case
        self._words: dict[tuple[str, _Name], list[str]] = {}
        self._references: list[tuple[_Name, _Name, str]] = []
        self._created: list[str] = []

    def define(self, kind: str, name: _Name, tokens: list[Token], counted: list[Token]) -> None:
        """Its own name is not `counted`, so that a rename can be told."""
        key = kind, _folded(name)
        known = self._symbols.get(key) or Symbol(names.written(name), name, kind, ())
        span = tokens[0].line, tokens[-1].line + tokens[-1].name.count("\n")
        self._symbols[key] = known._replace(spans=tuple(dict.fromkeys([*known.spans, span])))
        self._words.setdefault(key, []).extend([*(token.word for token in counted), ";"])

    def columns(self, table: _Name, rest: list[Token], is_new: bool) -> None:
        self._created += table[-1:] if is_new else ()
        for item in split(rest[1:], 1) if is_new else split(rest[past(rest, 0, "with check nocheck") :], 0):
            verb = "add" if is_new else item[0].word
            at = 0 if is_new else past(item, 1, "column if not exists")
            if at >= len(item):
                continue
            if _is_constraint(item[at:]):
                own = [name for name in _listed(item) if name.isidentifier() or " " in name]
                references = [token for token in item if token.word == "references"]
                for column in own:
                    if ("column", _folded((*table, column))) in self._symbols or references:
                        self.define("column", (*table, column), item, item)
            elif verb in ("add", "alter", "modify", "change", "drop", "rename") and item[at].word != "to":
                own = [item[at].name]
                self.define("column", (*table, *own), item, item[at + 1 :] if verb == "add" else item)
            else:
                continue
            self._references += _references(table, own, item)

    def definitions(self) -> Definitions:
        symbols, fingerprints, taken = {}, {}, set()
        for key, symbol in self._symbols.items():
            if symbol.name in taken:
                symbol = symbol._replace(name=f"{symbol.kind} {symbol.name}")
            taken.add(symbol.name)
            words = self._words[key]
            header = words[: words.index("$$")] if "$$" in words else words
            symbols[key], fingerprints[symbol.identity] = symbol, joined_digests(header, words)
        references = tuple(
            (source.name, table, column)
            for name, table, column in self._references
            if (source := symbols.get(("column", _folded(name))))
        )
        outline = Outline(tuple(symbols.values()), references=references, created=tuple(self._created))
        return Definitions(outline, fingerprints)


def _folded(name: _Name) -> _Name:
    return tuple(part.lower() for part in name)


def _is_constraint(item: list[Token]) -> bool:
    """`key` and `index` may also be columns: `key varchar(9)`, against `key by_name (name)`."""
    if past(item, 0, "key index"):
        return any(not name.isdigit() and name.lower() != "max" for name in _listed(item[:4])[:1])
    return past(item, 0, _CONSTRAINTS) > 0


def _listed(tokens: list[Token]) -> list[str]:
    """The names in the first parentheses."""
    at = next((at for at, token in enumerate(tokens) if token.word == "("), None)
    return [] if at is None else [item[0].name for item in split(tokens[at + 1 :], tokens[at].depth + 1)]


def _references(table: _Name, columns: list[str], item: list[Token]) -> Iterator[tuple[_Name, _Name, str]]:
    for at, token in enumerate(item[:-1]):
        if token.word == "references" and not token.is_quoted:
            target, end = name_at(item, at + 1)
            named = _listed(item[end:]) if end < len(item) and item[end].word == "(" else []
            for column, theirs in zip(columns, named or [""] * len(columns), strict=False):
                yield (*table, column), target, theirs
