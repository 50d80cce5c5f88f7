"""The parameters of a function, as its code declares them or as a note shows them."""

import re
from typing import NamedTuple

from stilltrue.patterns import regex

_LONGEST = 3000
_LETTER = regex(r"[\w$]")
_OPENING = regex(r"[?!]?\s*(?:<[^(]*>|\[[^(]*\]|(?::[^=]*)?=\s*(?:async\s*)?(?:function\s*)?)?\(")
_MARK = regex(r"""->|=>|"[^"\n]*"|[(\[{<>}\]),]""")
_RECEIVER = regex(r"[&\s]*(?:'\w+ )?(?:mut )?(?:self|cls|this)\b.*|[*/]|void", re.DOTALL)
_DEFAULT = regex(r"=(?!>).*", re.DOTALL)
# What a type may gain or lose and stay the same: its module, a lifetime, and Python's older spellings.
_QUALIFIER = regex(r"\b\w++(?:::|\.(?=\w))|(?<=[&<])'\w+|\bUnion\b")
_OLD_TYPE = regex(r"\b(?:Dict|List|Set|FrozenSet|Tuple|Type|Deque|DefaultDict|Optional)\b(?!<)")


class Parameter(NamedTuple):
    text: str
    words: frozenset[str]  # of its name and its type

    @property
    def default(self) -> str:
        """Its default with the `=`, or ""."""
        return found[0] if (found := _DEFAULT.search(self.text)) else ""

    @property
    def is_optional(self) -> bool:
        return bool(self.default or re.search(r"\w\?|\.\.\.|^\*", self.text))

    @property
    def name(self) -> str:
        return re.split(r"\s*(?:(?<!:):(?!:)|=)", self.text)[0]

    def fits(self, declared: "Parameter") -> bool:
        return bool(self.words) and self.words <= declared.words


class Brackets(NamedTuple):
    """What stands between the brackets after a function's name."""

    start: int  # offsets into the code, without the brackets
    end: int
    pieces: list[str]  # `self` and Python's `*` too

    @property
    def parameters(self) -> list[Parameter]:
        return [*filter(None, map(parameter_in, self.pieces))]


def parameter_in(piece: str) -> Parameter | None:
    if _RECEIVER.fullmatch(piece):
        return None
    name, colon, kind = _DEFAULT.sub("", piece).partition(": ")
    kind = _OLD_TYPE.sub(lambda old: old[0].lower().replace("optional", "None"), _QUALIFIER.sub("", kind))
    words = re.findall(r"[^\W\d]\w*", name + colon + kind)
    return Parameter(piece, frozenset(word.strip("_") for word in words) - {"mut"})


def brackets_after(name: str, code: str) -> Brackets | None:
    """Read the first brackets after the name. None where there are none, or they never close."""
    opening, at = None, -1
    while not opening:  # a pattern for each name is slow to make
        if (at := code.find(name, at + 1)) < 0:
            return None
        opening = None if at and _LETTER.match(code, at - 1) else _OPENING.match(code, at + len(name))
    pieces, depth, start = [], 0, opening.end()
    for mark in _MARK.finditer(code, start, start + _LONGEST):
        if depth == 0 and mark[0] in ",)":
            pieces.append(" ".join(code[start : mark.start()].split()))
            start = mark.end()
            if mark[0] == ")":
                return Brackets(opening.end(), mark.start(), [*filter(None, pieces)])
        depth += (mark[0] in "([{<") - (mark[0] in ")]}>")
    return None


def all_fit(shown: list[Parameter], declared: list[Parameter], is_whole: bool) -> bool:
    """Whether the parameters that are shown fit those declared. A call may leave out what is optional."""
    rest = declared[len(shown) :]
    if len(shown) > len(declared) or (rest and (is_whole or not all(each.is_optional for each in rest))):
        return False
    return all(ours.fits(theirs) for ours, theirs in zip(shown, declared, strict=False))
