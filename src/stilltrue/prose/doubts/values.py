"""`value`: the passage gives the value that a constant, a default or a setting had, and it has another."""

import math
import re
from collections.abc import Iterator

from stilltrue.prose.code.case import Case
from stilltrue.prose.code.lexicon import Lexicon
from stilltrue.prose.code.words import lines_with
from stilltrue.prose.doubts.doubt import VALUE, Objection
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import name_parts

Value = float | str
Values = dict[Value, str]  # each with its spelling in the code

_MOST_FILES, _REACH = 25, 70
_NUMBER = r"-?(?:0x[\da-fA-F_]+|\d[\d_]*(?:\.\d+)?(?:e-?\d+)?)"
_TYPED = rf"{_NUMBER}(?:[uif](?:\d+|size)|[uUlLfFdn]{{1,3}})?"
_LITERAL = rf"""(?:{_TYPED}(?:\s*(?:\*|<<)\s*{_TYPED})*|"[^"\n]*"|'[^'\n]*'|[Tt]rue|[Ff]alse)"""
_UNIT = r"(?:\s*\*\s*time\.\w+|\.\w+(?:\(\))?| as \w+)?"
_BINDING = re.compile(
    r"""\0["']?(?:\s*:\s*[^=,;()]+?=|\s+[\w.\[\]]+\s*=|\s*(?::=|=>|:-|[:=])|(?<=define \0)"""
    r"""|(?<=\w\(["']\0["'])\s*,"""
    r"""|["']?[)\]]*\s*(?:\?\?|\|\||or)|\(\)\s*->[^{]*\{)"""
    rf"""\s*(?:[\w:.]++\((?:default=|["']\w++["'],\s*+)?+)*+(?P<value>{_LITERAL}{_UNIT})\s*(?:$|[,;)}}])"""
)
_BARE_SETTING = re.compile(r"^\s*(?:export )?\0\s*[:=]\s*(?P<value>[\w./@:-]+)\s*$")
_STATED = re.compile(
    r"(?<![\w.#:/§-])(?P<number>-?(?:0x[\da-fA-F_]+|\d{1,3}(?:,\d{3})+(?![\d,])|\d[\d_]*(?:\.\d+)?(?:e-?\d+)?))"
    r"(?![\d.-]\d)[ -]?(?P<unit>%|[A-Za-z]*)"
    r"""|"(?P<text>[^"`\n]*)"|'(?P<single>[^'`\n]*)'|`(?P<span>[^`\d"'-][^`]*)`|\b(?P<truth>[Tt]rue|[Ff]alse)\b""",
    re.ASCII,
)
_SCALES = {"%": [0.01], "s": [1e3], "sec": [1e3], "second": [1e3], "ms": [1e-3], "k": [1e3, 2**10]}
_SCALES |= {unit: [60, 6e4] for unit in ("m", "min", "minute")} | {"h": [3600, 3.6e6], "hour": [3600, 3.6e6]}
_SCALES |= {"day": [86400, 8.64e7], "kb": [1e3, 2**10], "kib": [2**10], "mb": [1e6, 2**20], "mib": [2**20]}
_CASE = re.compile(r"\b(?:when|if|with|set|setting|use|pass|export|e\.g\.,?)[ *]+`\Z", re.IGNORECASE)
_FORMER = re.compile(r"(?:\b(?:from|was|not|e\.g\.,?)|(?<!is )\b[Ss]et(?: it| this)? to)\s+\W?[\w,.]+")
_DEFAULT = re.compile(
    r"default|défaut|defecto|padrão|standard|умолчани|默认|預設|デフォルト|既定|기본", re.IGNORECASE
)
_LEADING = re.compile(r"(?<![\w.])([\d,._]+ ?[^\s`(]*(?: [^\s`(]+)?)[ *`]*\([^`()]{0,12}`\Z")


def bindings(word: str, code: str) -> Values:
    """The literals that some code gives to a name."""
    found = (_BINDING.search(line) or _BARE_SETTING.match(line) for line in lines_with(word, code))
    return {
        _value(each["value"]): re.sub(r"""^["']([\d.]+)["']$""", r"\1", each["value"])
        for each in found
        if each
    }


def _value(literal: str) -> Value:
    literal = re.sub(r"""(?<=["'])\.\w+(?:\(\))?$""", "", literal).strip("\"'")
    if not re.fullmatch(rf"{_TYPED}(?:\s*(?:\*|<<)\s*{_TYPED})*{_UNIT}", literal):
        return literal.lower() if literal in ("True", "False") else literal
    factors = re.findall(rf"(?:^|(\*|<<)\s*)({_NUMBER})", literal)
    return math.prod(2 ** min(_number(each), 99) if sign == "<<" else _number(each) for sign, each in factors)


def _number(text: str) -> float:
    digits = text.replace("_", "").replace(",", "")
    return float(int(digits[:40], 16) if "x" in digits else digits)


def _values_in(text: str) -> Iterator[Value]:
    for found in _STATED.finditer(text):
        if found["number"]:
            unit = found["unit"].lower()
            scales = _SCALES.get(unit) or _SCALES.get(unit.removesuffix("s"), [])
            yield from (round(_number(found["number"]) * scale, 9) for scale in (1, *scales))
        else:
            yield _value(found[found.lastgroup or 0])


def stated(text: str, mention: Mention, neighbours: list[Mention]) -> set[Value]:
    """The values in the span itself, or else those that stand by it and before the next name."""
    own = name_parts(mention.name)[-1]
    start, end = mention.sentence
    if inside := set(bindings(own, mention.text)):
        is_case = _CASE.search(text, max(start, mention.start - 20), mention.start)
        return set() if is_case and not _DEFAULT.search(text, start, end) else inside
    if not mention.text.removesuffix("()").endswith(own):
        return set()
    others = (each.start - 1 for each in neighbours if each.start > mention.end and (each.words or each.file))
    after = text[mention.end : min(end, mention.end + _REACH, *others)].lstrip("`")
    after = _FORMER.sub("", after)
    leading = _LEADING.search(text[max(start, mention.start - 40) : mention.start])
    return {*_values_in(after), *_values_in(leading[1] if leading else "")}


def changed_value(
    text: str, mention: Mention, said: set[Value], before: Values, now: Values, code: str
) -> Objection | None:
    """`code` is today's. A sentence that has the new value too tells of the change."""
    was = [value for value in before if value in said]
    sentence = text[slice(*mention.sentence)]
    if not was or not now or not now.keys().isdisjoint(said) or len(now) > 2:
        return None
    if re.search(r"\d\W{0,3}(?:→|->|=>)\W{0,3}\d", sentence):
        return None
    # `mode = "fast"` is mostly a case or an instruction, as long as the code still knows that choice.
    is_choice = was[0] in ("true", "false") or (isinstance(was[0], str) and before[was[0]] in code)
    is_plain = re.match(
        rf"`\W*(?:(?:bool|str)\w*\W+)?{re.escape(str(was[0]))}",
        text[mention.end : mention.end + _REACH],
        re.I,
    )
    if is_choice and not (is_plain or _DEFAULT.search(sentence)):
        return None
    own = name_parts(mention.name)[-1]
    said_now = f"`{own}` is now {' or '.join(now.values())}, not {before[was[0]]}"
    return Objection(VALUE, mention, f"{own} {was[0]}", said_now)


def value(case: Case, code: Lexicon, mention: Mention) -> Objection | None:
    """Any value that it has had since counts, as a corrected number leaves the mention as old as it was."""
    *owners, own = name_parts(mention.name)
    departures = code.departures(own, case.window(code, mention).first) if own in mention.words else []
    said = stated(case.note.text, mention, case.neighbours(mention)) if departures else None
    files = code.holders_today(own)
    if owners:
        holding = set(code.holders_today(owners[-1]))
        files = [path for path in files if path in holding or owners[-1] in path]
    if not said or not 0 < len(files) <= _MOST_FILES:
        return None
    case.watched.update(files)
    for step, path in departures[:_MOST_FILES]:
        # Most of the lines that went gave it no value, which shows without taking the comments out.
        if said.isdisjoint(bindings(own, code.extract(path, own, step - 1))):
            continue
        before, after = (bindings(own, code.text(path, at)) for at in (step - 1, step))
        today = {each: bindings(own, code.text(each, code.tip)) for each in files}
        everywhere = {value: text for each in today.values() for value, text in each.items()}
        is_ours = not owners or code.holds(path, owners[-1], step) or owners[-1] in path
        now = today.get(path) or everywhere
        found = changed_value(case.note.text, mention, said, before, now, code.text(path, code.tip))
        if found and is_ours and after and said.isdisjoint({**after, **everywhere}):
            return found._replace(step=step)
    return None
