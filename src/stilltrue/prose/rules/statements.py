"""The values that a note gives for a name, and how plainly it says that the name has them."""

import re
from collections.abc import Iterator
from enum import IntEnum

from stilltrue.codebase.literals.bindings import Value, bindings, number_of, value_of
from stilltrue.patterns import regex
from stilltrue.prose.rules.asides import is_anothers, is_aside, is_count, is_label
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import name_parts


class Tone(IntEnum):
    NEARBY = 0  # it only stands by the name
    ASSIGNED = 1  # as in `LIMIT = 3`: a claim of a constant, but of a setting as often an example
    PLAIN = 2


Stated = dict[Value, Tone]

_REACH = 70
_STATED = regex(
    r"(?<![\w.#:/§-])(?P<number>-?(?:0x[\da-fA-F_]+|\d{1,3}(?:,\d{3})+(?![\d,])|\d[\d_]*(?:\.\d+)?(?:e-?\d+)?))"
    r"(?![\d.-]\d)[ -]?(?P<unit>%|[A-Za-z]*)"
    r"""|"(?P<text>[^"`\n]*)"|'(?P<single>[^'`\n]*)'|`(?P<span>[^`\d"'-][^`]*)`"""
    r"|\b(?P<truth>[Tt]rue|[Ff]alse)\b",
    re.ASCII,
)
_SCALES = {"%": [0.01], "s": [1e3], "sec": [1e3], "second": [1e3], "ms": [1e-3], "k": [1e3, 2**10]}
_SCALES |= {unit: [60, 6e4] for unit in ("m", "min", "minute")} | {"h": [3600, 3.6e6], "hour": [3600, 3.6e6]}
_SCALES |= {"day": [86400, 8.64e7], "kb": [1e3, 2**10], "kib": [2**10], "mb": [1e6, 2**20], "mib": [2**20]}
_SCALES |= {"gb": [1e9, 2**30], "gib": [2**30]}
_CASE = regex(r"\b(?:when|if|with|set|setting|use|pass|export|e\.g\.,?)[ *]+`\Z", re.IGNORECASE)
_FORMER = regex(r"(?:\b(?:from|was|not|e\.g\.,?)|(?<!is )\b[Ss]et(?: it| this)? to)\s+\W?[\w,.]+")
# A number that is a place, a count of other things, a bound, a footnote or part of a link.
_NO_VALUE = regex(
    r"(?:\b(?:(?:used|read|called|checked|referenced|appears) (?:in|by|at)|lines?|step|phase|all|since"
    r"|be (?:at (?:least|most)|a multiple of|above|below|(?:more|less|greater) than))|^\s*(?:[<>]=?|[≤≥]))"
    r" ?`?\d[\d,._]*|\[\^\w+\]|\[\[.*?(?:\]\]|$)",
    re.IGNORECASE,
)
_COPULA = regex(r"`[\s*]*(?:is|=|:|\(|\(?defaults?(?: to|:)?)[\s*]*`")
_LEADING = regex(r"(?<![\w.])([\d,._]+ ?[^\s`(]*(?: [^\s`(]+)?)[ *`]*\([^`()]{0,12}`\Z")

_DEFAULTS = "default|défaut|defecto|padrão|standard|умолчани|默认|預設|デフォルト|既定|기본"
DEFAULT = regex(_DEFAULTS, re.IGNORECASE)
_AS_DEFAULT = regex(
    rf"(?:{_DEFAULTS}|currently)\w*[\s*]*(?:value\b)?\s*(?:(?:is|to|of)\b|[:：=为是は])?",  # noqa: RUF001
    re.IGNORECASE,
)
_MARKUP = regex(r"""[\s*~≈]*(?:`(?=[\d"'-]))?""")
_LINK = regex(
    r"[\s*]*(?:(?:constant|setting|option|flag|field) )?"
    r"(?:(?P<verb>(?:, which )?(?:is|are|equals)(?: currently| now| still)?"
    r"(?: (?:set|fixed) (?:to|at))?\s|of\s)"
    r"|[(（,]\s*=?|[=:：≈—–]|- |(?P<bare>))"  # noqa: RUF001
)
_CLOSED = regex(r"[`*]*(?: \w+)?[`*]*\s*(?:[(),;（）。—]|\.(?!\d)|$)(?!\s*(?:or |`?\d))")  # noqa: RUF001
_ITS_FILE = regex(r"\A[\s*]*(?:\((?:in )?`?\0`?\)|(?:in|from|at) `?\0`?)|(?<=\()`?\0`?[,:] ")
_CONDITION = regex(r"\b(?:when|whenever|if|unless|once|while|until)\b[^,;:]*\Z", re.IGNORECASE)
_ORDER = regex(
    r"\b(?:set|setting|pass|export|add|change|bump|raise|lower|increase|reduce)(?: \w+){0,2}[ *:]+`\Z",
    re.IGNORECASE,
)
_HEDGE = regex(
    r"\b(?:examples?|e\.g\.|for instance|recommend\w*|suggest\w*|propos\w+|consider|try|suppose|assum\w+"
    r"|should|could|would|overrid\w+|shipped|initially)(?!\w)",
    re.IGNORECASE,
)
_OTHER_COLUMN = regex(
    r"\b(?:before|after|old|new|previous|former|original|was|from|to|min\w*|max\w*|target|lines?|v\d"
    r"|uses|usages?|callers|refs|references|priority|step|phase|no|tests?|ci|staging|dev)\b|#",
    re.IGNORECASE,
)
_FORMER_COLUMN = regex(r"\b(?:before|old|previous|former|original)\b", re.IGNORECASE)
_VALUE_COLUMN = regex(r"\W*(?:values?|wert|valeur|valore?|значение|值|値|값)\W*", re.IGNORECASE)
_HEADER = regex(r"^(.*\|.*)\n[ \t>]*\|?[ :]*-[-| :]*\r?(?:\n[ \t>]*\|.*)*+\Z", re.MULTILINE)
_CELL_END = regex(r"(?<!\\)\|")
_WRAP = regex(r"\s*\n[ \t>]*")


def setting_in(mention: Mention) -> str:
    """The last part of its name. A flag and a key with hyphens are no symbols, but they have values."""
    return name_parts(mention.name)[-1] if mention.name or mention.file else mention.text


def stated(text: str, mention: Mention, neighbours: list[Mention]) -> Stated:
    """The values in the span itself, or else those that stand by it and before the next name."""
    own, (start, end) = setting_in(mention), mention.sentence
    before = _WRAP.sub(" ", text[max(start, mention.start - 4 * _REACH) : mention.start])
    if inside := bindings(own, mention.text):
        if _CASE.search(before) and not DEFAULT.search(text, start, end):
            return {}
        return dict.fromkeys(inside, _tone_inside(before, text[mention.end : end]))
    if not mention.text.removesuffix("()").endswith(own):
        return {}
    later = [each for each in neighbours if each.start > mention.end and (each.words or each.file)]
    later = [each for each in later if each.file or not _COPULA.fullmatch(text, mention.end, each.start)]
    near = text[mention.end : min(end, mention.end + _REACH, *(each.start - 1 for each in later))]
    leading = _LEADING.search(before, max(0, len(before) - 40))
    leading = None if leading and is_label(before[: leading.start()]) else leading
    loose = (_NO_VALUE.sub("", _FORMER.sub("", near.lstrip("`"))), leading[1] if leading else "")
    said = {
        value: Tone.NEARBY for each in loose for found in _STATED.finditer(each) for value in _values(found)
    }
    places = [*_beside(own, before, _up_to_next_name(text, mention, later)), *_in_row(text, mention)]
    places += [(Tone.PLAIN, leading[1])] if leading and not _HEDGE.search(before) else []
    for tone, words in sorted(places):
        said |= dict.fromkeys(_values(found) if (found := _first_value(words)) else (), tone)
    return said


def _values(found: re.Match[str]) -> Iterator[Value]:
    if found["number"]:
        unit = found["unit"].lower()
        scales = _SCALES.get(unit) or _SCALES.get(unit.removesuffix("s"), [])
        yield from (round(number_of(found["number"]) * scale, 9) for scale in (1, *scales))
        yield from [found[0]] if scales else []  # a setting may be spelled `5m`
    else:
        yield value_of(found[found.lastgroup or 0])


def _first_value(words: str) -> re.Match[str] | None:
    """The one that they start with."""
    return _STATED.match(_MARKUP.sub("", words, count=1))


def _tone_inside(before: str, after: str) -> Tone:
    if _ORDER.search(before) or _HEDGE.search(before) or re.match(r"`\s*(?:→|->)", after):
        return Tone.NEARBY
    is_default = DEFAULT.search(before[-16:]) or re.match(r"`[\s*]*(?:\(|by |is the )default", after)
    return Tone.PLAIN if is_default else Tone.NEARBY if is_aside(before, after, False) else Tone.ASSIGNED


def _up_to_next_name(text: str, mention: Mention, later: list[Mention]) -> str:
    """The rest of the passage, with `\\0` for each file."""
    pieces, start = [], mention.end
    for each in later:
        pieces.append(text[start : each.start])
        if not each.file or each.name:
            break
        start = each.end
    else:
        pieces.append(text[start : mention.passage[1]].partition("```")[0])
    return _WRAP.sub(" ", "\0".join(pieces)).lstrip("`")


def _beside(name: str, before: str, after: str) -> Iterator[tuple[Tone, str]]:
    """Each as the words that may start with the value."""
    for default in _AS_DEFAULT.finditer(after):
        if not is_anothers(name, after[: default.start()], default[0]) and not is_aside(before, "", False):
            yield Tone.PLAIN, after[default.end() :]
    after = _ITS_FILE.sub("", after, count=1)
    if not (link := _LINK.match(after)) or not (found := _first_value(words := after[link.end() :])):
        return
    rest = found.string[found.end() :]
    if re.match(r"[`*\s]*(?:\(|by )default\W", rest):
        yield Tone.PLAIN, words
    elif is_count(words) or is_aside(before, f" {found['unit'] or ''}".rstrip() + rest, bool(link["verb"])):
        return
    elif not _HEDGE.search(before) and not _ORDER.search(before) and not re.match(r"`? ?(?:→|->)", rest):
        is_case = link["bare"] is not None or ("(" not in link[0] and _CONDITION.search(before))
        yield Tone.PLAIN if (link["verb"] or _CLOSED.match(rest)) and not is_case else Tone.ASSIGNED, words


def _in_row(text: str, mention: Mention) -> Iterator[tuple[Tone, str]]:
    """Where the name has a cell to itself: the cell that the header calls the default, or the only value."""
    start, end = mention.passage[0], mention.sentence[1]
    cells = _cells(text[start:end]) if text[start:end].lstrip("> \t").startswith("|") else []
    if mention.text not in (cell.strip("`* ") for cell in cells):
        return
    header = _HEADER.search(text[text.rfind("\n\n", 0, start) + 1 : end])
    titled = [*zip([*_cells(header[1]), *[""] * len(cells)] if header else [""] * len(cells), cells)]  # noqa: B905
    valued = [(title, cell) for title, cell in titled if mention.text not in cell and _first_value(cell)]
    if any(_AS_DEFAULT.search(title) or "current" in title.lower() for title, _ in titled):
        valued = [each for each in valued if not _FORMER_COLUMN.search(each[0])]
        defaults = [cell for title, cell in valued if DEFAULT.search(title) or "current" in title.lower()]
        yield from ((Tone.PLAIN, cell) for cell in defaults[:1])
        return
    valued = [each for each in valued if "type" not in each[0].lower()]
    numbers = [each for each in valued if not each[1].startswith("`") or each[1][1].isdigit()] or valued
    for title, cell in numbers if len(numbers) == 1 else ():
        if not _OTHER_COLUMN.search(title) and not _HEDGE.search(title):
            yield Tone.PLAIN if _VALUE_COLUMN.fullmatch(title) else Tone.ASSIGNED, cell


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in _CELL_END.split(row.strip("> \t\r").removeprefix("|"))]
