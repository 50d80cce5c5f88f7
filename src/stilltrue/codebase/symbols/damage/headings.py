"""The names that a block may define, going by its header's words alone."""

from typing import NamedTuple

from stilltrue.codebase.symbols.damage.layout import CodeBlock, Layout
from stilltrue.patterns import regex

_LONGEST_HEADER = 4000
_GROUP = regex(rb"(\([^()]*+\))|<[^<>()]*+>|\[[^\[\]()]*+\]")
_VALUE = regex(rb"(?s)=.*")
_OPERATOR = regex(rb"(?<=\boperator)\s*+(?:\(\)|[^\w\s(]++)")
_NAME = regex(rb"(?:([\w$]++)\s*+(?:::|\.)\s*+)?([\w$]++)(?!\s*+(?:::|\.))\s*+(\x01)?")
_TYPES = {"class", "struct", "union", "interface", "trait", "impl", "enum"}


class Name(NamedTuple):
    word: str
    keyword: str  # the word before it
    qualifier: str
    has_parameters: bool


def names_in(layout: Layout, block: CodeBlock) -> list[Name]:
    """Those outside brackets, and before any value."""
    header = _OPERATOR.sub(b"", layout.code[max(block.start, block.body - _LONGEST_HEADER) : block.body])
    count = 1
    while count:
        header, count = _GROUP.subn(lambda group: b"\x01" if group[1] else b" ", header)
    names: list[Name] = []
    for found in _NAME.finditer(_VALUE.sub(b"", header).replace(b"(", b"\x01")):
        qualifier, word = (part.decode() for part in found.groups(b"")[:2])
        names.append(Name(word, names[-1].word if names else "", qualifier, bool(found[3])))
    return names


def is_type(names: list[Name]) -> bool:
    return not _TYPES.isdisjoint(name.word for name in names) and not names[-1].has_parameters


def is_function(names: list[Name]) -> bool:
    """A macro, in upper case, may stand before anything. The last, as in `TEST(…) {`, has a body."""
    called = (name for name in names if name.keyword == "def" or name.has_parameters)
    return any(name.keyword != "class" and (name is names[-1] or not name.word.isupper()) for name in called)
