"""SQL as statements of tokens. That much is the same in every dialect, and no grammar reads them all."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.patterns import regex

_TOKEN = regex(
    r"""(?P<layout> \s++ | (?:--|\#[ ]|(?m:^)\\)[^\n]*+ | /\*.*?(?:\*/|\Z) )
    | (?P<string> (?<=\W[eE])'(?:\\.|[^'\\])*+' | '(?:[^'\\]|''|\\'(?![\s,);'])|\\\\|\\)*+'? )
    | (?P<name> "[^"]*+" | `[^`]*+` | (?<![\w\]])\[[^\W\d][\w ]*+\] )
    | (?P<dollars> \$(?:[^\W\d]\w*+)?\$ ) | \w++ | .""",
    re.DOTALL | re.VERBOSE,
)
_ROUTINES = {"function", "procedure", "trigger"}


class Token(NamedTuple):
    word: str  # as it counts: a name in lower case and without quotes, unless it needs them
    name: str  # as it is written, without quotes
    line: int
    depth: int  # of parentheses, which themselves count as outside
    is_quoted: bool


def statements(text: str) -> Iterator[list[Token]]:
    statement: list[Token] = []
    line, depth, blocks, body = 1, 0, 0, ""
    for found in _TOKEN.finditer(text):
        kind, written = found.lastgroup, found[0]
        name = written[1:-1] if kind == "name" else written
        word = name if kind == "string" or (kind == "name" and written[0] == '"') else name.lower()
        if kind == "dollars":
            body, word = "" if body == written else body or written, "$$"
        starts_line = text[found.start() - 1 : found.start()] in ("\n", "")
        # T-SQL needs no semicolons.
        is_next = starts_line and kind is None and word in ("go", "create") and not depth
        if (written == ";" or is_next) and not body and blocks <= 0:
            yield statement
            statement, depth, blocks = [], 0, 0
        if kind != "layout" and (statement or word not in (";", "go")):
            depth -= written == ")"
            if kind is None and word in ("begin", "case", "end", "if", "loop", "while", "repeat"):
                blocks += _opens(word, statement) if not body else 0
            statement.append(Token(word, name, line, depth, kind == "name"))
            depth += written == "("
        line += written.count("\n")
    yield statement


def _opens(word: str, before: list[Token]) -> int:
    """A routine's body has semicolons of its own, between `begin` and `end`."""
    if not _ROUTINES.intersection(token.word for token in before[:12] if before[0].word == "create"):
        return 0
    if before[-1].word == "end":  # `end if` closed no block, and `end case` opens none
        return {"case": 0, "end": -1}.get(word, 1)
    return (word in ("begin", "case")) - (word == "end")


def split(tokens: list[Token], depth: int) -> list[list[Token]]:
    """At the commas of that depth, up to the parenthesis that ends it."""
    items: list[list[Token]] = [[]]
    for token in tokens:
        if token.depth < depth:
            break
        if token.word == "," and token.depth == depth:
            items.append([])
        else:
            items[-1].append(token)
    return list(filter(None, items))


def name_at(tokens: list[Token], at: int) -> tuple[tuple[str, ...], int]:
    """A dotted name, and where it ends."""
    end = at + 1
    while end + 1 < len(tokens) and tokens[end].word == ".":
        end += 2
    return tuple(token.name for token in tokens[at:end:2]), end


def past(tokens: list[Token], at: int, words: str) -> int:
    """Where a run of these keywords ends."""
    while at < len(tokens) and not tokens[at].is_quoted and tokens[at].word in words.split():
        at += 1
    return at
