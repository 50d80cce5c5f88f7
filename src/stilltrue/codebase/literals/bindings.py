"""The values that code gives to a name."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from stilltrue.codebase.history.words import places_of
from stilltrue.codebase.literals.roles import Role, role_of
from stilltrue.codebase.literals.units import SECONDS_IN
from stilltrue.patterns import regex, seldom_found


class Binding(NamedTuple):
    spelling: str
    role: Role
    is_loose: bool = False  # declared in a rarer way, so that its doubt has the form "free value"


Value = float | str
Values = dict[Value, Binding]

# The literals that stand for no value or no limit, each with the value that we give it.
UNSET = {
    **dict.fromkeys(("None", "null", "nil", "nullptr", "undefined"), "None"),
    **dict.fromkeys(("Infinity", "math.inf", "Float::INFINITY", "f64::INFINITY"), "Infinity"),
}

_NUMBER = r"-?(?:0x[\da-fA-F_]+|\d[\d_]*(?:\.\d+)?(?:e-?\d+)?)"
_TYPED = rf"{_NUMBER}(?:[uif](?:\d+|size)|[uUlLfFdn]{{1,3}})?"
_LITERAL = rf"""(?:{_TYPED}(?:\s*(?:\*|<<)\s*{_TYPED})*|"[^"\n]*"|'[^'\n]*'|[Tt]rue|[Ff]alse)"""
_UNIT = r"(?:\s*\*\s*time\.\w+|\.[A-Za-z_]\w*(?:\(\))?| as \w+)?"
_VALUE = (
    r"""\s*(?P<calls>(?:[\w:.]++!?\((?:(?:default|seconds|minutes|hours|days)=|["']\w++["'],\s*+)?+)*+)"""
    rf"(?P<value>{_LITERAL}{_UNIT})\s*(?:$|[,;)}}])"
)
_BINDING = regex(
    r"""\0["']?(?:\s*:\s*[^=,;()]+?=|\s+[\w.\[\]]+\s*=|\s*(?::=|=>|:-|[:=])|(?<=define \0)"""
    r"""|(?<=\w\(["']\0["'])\s*,|(?<=, ["']\0["'])\s*,|["'],[^()]*?\bdefault=|:\s*z\..*?\.default\("""
    r"""|["']?[)\]]*\s*(?:\?\?|\|\||or)|\(\)\s*->[^{]*\{"""
    rf"){_VALUE}"
)
_UNSET_BINDING = seldom_found(
    rf"""\0["']?(?:\s*:\s*[^=,;()]+?=|\s*[:=])\s*"""
    rf"""(?P<value>{"|".join(map(re.escape, UNSET))})\s*(?:$|[,;)}}])"""
)
_DOTTED_KEY = seldom_found(rf"""\w\(["'][\w.]+\.\0["']\s*,{_VALUE}""")
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`)"""
# What leads from a flag's name to its default: in commander, and in a call over several lines.
_TO_FLAG_DEFAULT = (
    rf""" [<\[][\w.-]+[>\]]["'],\s*{_STRING},(?:\s*[A-Za-z_]\w*,)?""",
    rf"""["'],(?:{_STRING}|\([^()]*\)|[^()"']){{0,400}}?\bdefault=""",
)
_BARE_SETTING = regex(r"^\s*(?:export )?\0\s*[:=]\s*(?P<value>[\w./@:-]+)\s*$")
_ATTRIBUTES = regex(
    r"#\[(?:arg|clap|structopt|serde)\((?P<settings>[^#]*?)\)\]\s*(?:#\[.*\]\s*)*+(?:pub(?:\(\w+\))? )?\Z"
)
_FLAG_DEFAULT = regex(rf"\bdefault_value(?:_t)?\s*={_VALUE}")
_DEFAULT_FUNCTION = regex(r'\bdefault\s*=\s*"(\w+)"')
_UNWRAPPED = rf"\)[^;{{}}\"]{{0,200}}?\.unwrap_or(?:\(|_else\(\|_?\|){_VALUE}"
# Calls that only give a literal its type, or take it as a fallback. Any other may work out another value.
_WRAPPERS = regex(
    r"""(?:[\w:.]+\((?:\w+=|["']\w+["'],\s*)|(?:[\w:.]*[.:])?"""
    r"(?:[A-Z]\w*|new\w*|from\w*|of[A-Z]\w*|u?int\d*|float\d*|str|bool|dec!|parse(?:Int|Float))\()*"
)
_DURATION = regex(
    r"(?:Duration(?:::|\.)(?:from_|of)?|\btime\.|\btimedelta\()(milli|sec|min|hour|day)", re.IGNORECASE
)


def bindings(word: str, code: str) -> Values:
    """The literals that some code gives to a name. A duration counts in seconds too, whatever its unit."""
    lines = [*_on_its_lines(word, code)]
    found = [(role, each) for way, role, each in lines if way is _BINDING]
    found += ((Role.DEFAULT, each) for each in declared_defaults(word, code))
    unset: Values = {
        UNSET[each["value"]]: Binding(each["value"], role, is_loose=True)
        for way, role, each in lines
        if role and way is _UNSET_BINDING
    }
    loose = [(role, each) for way, role, each in lines if way is _DOTTED_KEY]
    loose += ((Role.DEFAULT, each) for each in far_defaults(word, code))
    return {**unset, **_values(loose, is_loose=True), **_values(found, is_loose=False)}


def _values(found: list[tuple[Role, re.Match[str]]], is_loose: bool) -> Values:
    values: Values = {}
    for role, each in sorted(found, key=lambda pair: pair[0]):
        value, calls = value_of(each["value"]), each.groupdict().get("calls") or ""
        if not _WRAPPERS.fullmatch(calls):
            continue
        values[value] = Binding(re.sub(r"""^["']([\d.]+)["']$""", r"\1", each["value"]), role, is_loose)
        if not isinstance(value, str) and (unit := _DURATION.search(calls + each["value"])):
            spelled = f"{calls[unit.start() :]}{each['value']})" if _DURATION.search(calls) else each["value"]
            values[value] = values[round(value * SECONDS_IN[unit[1].lower()], 9)] = Binding(
                spelled, role, is_loose
            )
    return values


def seconds_per_unit(spelling: str) -> float | None:
    """The unit of a duration as a binding spells it: 60 for `5 * time.Minute`. None for a plain number."""
    unit = _DURATION.search(spelling)
    return SECONDS_IN[unit[1].lower()] if unit else None


def _on_its_lines(word: str, code: str) -> Iterator[tuple[re.Pattern[str], Role, re.Match[str]]]:
    for offset, line in places_of(word, code):
        for way, found in _ways_of_binding(line):
            above = code[max(0, offset - 300) : offset - line.index("\0")]
            if not above.rstrip().endswith("#[cfg(test)]"):
                yield way, role_of(word, line, code, offset), found


@lru_cache(maxsize=2**14)  # a file's versions share most of their lines
def _ways_of_binding(line: str) -> list[tuple[re.Pattern[str], re.Match[str]]]:
    plain = _BINDING.search(line) or _BARE_SETTING.search(line)
    rarer = ((way, way.search(line)) for way in (_UNSET_BINDING, _DOTTED_KEY))
    return [(way, found) for way, found in ((_BINDING, plain), *rarer) if found]


def declared_defaults(word: str, code: str) -> Iterator[re.Match[str]]:
    """Rust has defaults away from the name: in an attribute, a chain or a function of one literal."""
    if f'var("{word}")' in code:
        yield from re.finditer(rf'var\("{re.escape(word)}"{_UNWRAPPED}', code)
    functions = [word] if f"fn {word}()" in code else []
    for field in re.finditer(rf"{re.escape(word)}\s*:(?!:)", code) if "#[" in code else ():
        if attributes := _ATTRIBUTES.search(code, max(0, field.start() - 400), field.start()):
            yield from _FLAG_DEFAULT.finditer(attributes["settings"])
            functions += _DEFAULT_FUNCTION.findall(attributes["settings"])
    for name in functions:
        yield from re.finditer(rf"fn {re.escape(name)}\(\)\s*->[^{{;]*\{{{_VALUE}", code)


def far_defaults(word: str, code: str) -> Iterator[re.Match[str]]:
    """The default of a flag that stands after its help, and all that a method of Ruby returns."""
    for lead in _TO_FLAG_DEFAULT if f"--{word}" in code else ():
        yield from re.finditer(rf"--{re.escape(word)}{lead}{_VALUE}", code)
    if f"def {word}\n" in code or f"def self.{word}" in code:
        yield from re.finditer(rf"def (?:self\.)?{re.escape(word)}\s+(?P<value>{_LITERAL})\s+end\b", code)


def value_of(literal: str) -> Value:
    if literal.isdecimal():
        return number_of(literal)
    literal = re.sub(r"""(?<=["'])\.\w+(?:\(\))?$""", "", literal).strip("\"'")
    if not re.fullmatch(rf"{_TYPED}(?:\s*(?:\*|<<)\s*{_TYPED})*{_UNIT}", literal):
        return literal.lower() if literal in ("True", "False") else literal
    factors = re.findall(rf"(?:^|(\*|<<)\s*)({_NUMBER})", literal)
    return math.prod(
        2 ** min(number_of(each), 99) if sign == "<<" else number_of(each) for sign, each in factors
    )


def number_of(text: str) -> float:
    digits = text.replace("_", "").replace(",", "")
    return float(int(digits[:40], 16) if "x" in digits else digits)
