"""The closed sets of names in some code: enums, unions of strings, and constant lists of strings."""

import re
from collections import defaultdict
from collections.abc import Iterator

from stilltrue.patterns import matches_before, regex

Groups = dict[str, tuple[str, ...]]  # the members, by the name of their group

_ENUM = regex(r"enum(?<!\wenum) (?:class )?(\w+)[^{};=()\n]*\{")
QUOTED = r'(?s:"(?:[^"\\]|\\.)*+")'  # in Rust it may go on over many lines
_TOKEN = regex(QUOTED + r"|'[^'\n]*+'(?!\w)|[][(){},;]")
# It is never cut again, or each attribute would double the time to learn that no name follows.
_ATTRIBUTE = rf'(?>#\[(?:{QUOTED}|[^"])*?\](?=\s*[#@A-Za-z_]))'
_VARIANT = regex(rf"\s*((?:(?:{_ATTRIBUTE}|@\w+(?:\([^)]*\))?)\s*)*)([A-Za-z_]\w*)((?s:.)*)")
_PYTHON_ENUM = regex(r"^class (\w+)\([^)]*Enum\):((?:\n(?:[ \t].*|\r?$))*)", re.MULTILINE)
_PYTHON_MEMBER = regex(r"^(?: {2,4}|\t)([A-Za-z]\w*) *=", re.MULTILINE)
_STRING = r"""["'][\w.:+-]+["']"""
_STRINGS = rf"\s*{_STRING}(?:\s*,\s*{_STRING})++\s*,?\s*[])}}]"
_LIST = regex(rf"\b([A-Z][A-Z\d_]++)\s*(?::[^=\n]*)?=\s*(?:[\w.&!\[\] ]*[\[({{]){{1,2}}({_STRINGS})")
_CHOICES = regex(rf"\b(\w++)\s*[:=]\s*(?:Literal\[|z\.enum\(\[)({_STRINGS})")
_UNION = regex(rf"\b(\w++)\??\s*[:=]\s*\|?\s*({_STRING}(?:\s*\|\s*{_STRING})++)(?!\s*\|)")
# Each pattern with its ending, which is far quicker to find.
_WITH_STRINGS = (
    (regex(rf"[\[({{]{_STRINGS}"), _LIST),
    (regex(rf"\[(?:(?<=Literal\[)|(?<=z\.enum\(\[)){_STRINGS}"), _CHOICES),
    (regex(rf"\|\s*{_STRING}(?:\s*\|\s*{_STRING})*+(?:\s*\|)?"), _UNION),
)
_GO_CONSTANT = regex(r'^\s*(?:const )?\w+ +([A-Z]\w*) += "([\w.:-]+)"', re.MULTILINE)
_GO_IOTA = regex(r"^const \(\s*(\w+) +(\w+) += iota.*((?:\s+\w+[ \t\r]*$)+)\s*\)", re.MULTILINE)


def plain_name(name: str) -> str:
    """The name without what a serializer may change: `DryRun`, `dry-run` and `DRY_RUN` are one."""
    return name.replace("_", "").replace("-", "").lower()


def groups(code: str) -> Groups:
    """A name that stands for two groups in the code stands for none."""
    found = defaultdict(set)
    for name, members in _groups(code):
        found[name].add(tuple(dict.fromkeys(members)))
    return {name: versions.pop() for name, versions in found.items() if len(versions) == 1}


def _groups(code: str) -> Iterator[tuple[str, list[str]]]:
    for enum in _ENUM.finditer(code):
        yield enum[1], [name for _, name, _ in enum_variants(code, enum.end())]
    for enum in _PYTHON_ENUM.finditer(code) if "Enum)" in code else ():
        yield enum[1], _PYTHON_MEMBER.findall(enum[2])
    for ending, pattern in _WITH_STRINGS:
        for each in matches_before(ending, pattern, code):
            yield each[1], [string[1:-1] for string in re.findall(_STRING, each[2])]
    if code.lstrip("\ufeff \t\r\n").startswith("package "):
        yield from _of_go(code)


def _of_go(code: str) -> Iterator[tuple[str, list[str]]]:
    typed = defaultdict(list)
    for name, member in _GO_CONSTANT.findall(code):
        typed[name].append(member)
    yield from typed.items()
    for first, name, rest in _GO_IOTA.findall(code) if "iota" in code else ():
        yield name, [first, *rest.split()]


def enum_variants(code: str, start: int) -> Iterator[tuple[str, str, str]]:
    """The attributes, name and fields of each variant of the enum whose body starts at the offset."""
    depth = 0
    for token in _TOKEN.finditer(code, start):
        sign = token[0]
        if not depth and sign in ",;}":
            if variant := _VARIANT.match(code, start, token.start()):
                yield variant[1], variant[2], variant[3].strip()
            if sign != ",":
                return
            start = token.end()
        depth += (sign in "[({") - (sign in "])}")
