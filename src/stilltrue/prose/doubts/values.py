"""`value`: the passage gives the value that a constant, a default or a setting had, and it has another."""

import re
from collections.abc import Iterator
from itertools import chain

from stilltrue.prose.code.case import Case
from stilltrue.prose.code.definitions import first_step
from stilltrue.prose.code.lexicon import Lexicon
from stilltrue.prose.doubts.doubt import VALUE, Objection
from stilltrue.prose.doubts.literals import Value, Values, bindings, declared_defaults, number_of, value_of
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import name_parts

_MOST_FILES, _REACH = 25, 70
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
# A number that is a place, a count of other things, a bound, a footnote or part of a link.
_NO_VALUE = re.compile(
    r"(?:\b(?:(?:used|read|called|checked|referenced|appears) (?:in|by|at)|lines?|step|phase|all|since"
    r"|be (?:at (?:least|most)|a multiple of|above|below|(?:more|less|greater) than))|^\s*(?:[<>]=?|[≤≥]))"
    r" ?`?\d[\d,._]*|\[\^\w+\]|\[\[.*?(?:\]\]|$)",
    re.IGNORECASE,
)
_COPULA = re.compile(r"`[\s*]*(?:is|=|:|\(|\(?defaults?(?: to|:)?)[\s*]*`")
_PAST_CHANGE = re.compile(
    r"\d\W{0,3}(?:→|->|=>)\W{0,3}\d|(?<!\bbe )(?<!\bis )(?<!\bare )"
    r"\b(?:increased|decreased|raised|lowered|reduced|bumped|changed)(?: \S+){0,3}? (?:from|to)\b"
    r"|\b(?:was|were|had|previously|originally)\b",
    re.IGNORECASE,
)
_DEFAULT = re.compile(
    r"default|défaut|defecto|padrão|standard|умолчани|默认|預設|デフォルト|既定|기본", re.IGNORECASE
)
_LEADING = re.compile(r"(?<![\w.])([\d,._]+ ?[^\s`(]*(?: [^\s`(]+)?)[ *`]*\([^`()]{0,12}`\Z")


def _values_in(text: str) -> Iterator[Value]:
    for found in _STATED.finditer(text):
        if found["number"]:
            unit = found["unit"].lower()
            scales = _SCALES.get(unit) or _SCALES.get(unit.removesuffix("s"), [])
            yield from (round(number_of(found["number"]) * scale, 9) for scale in (1, *scales))
            yield from [found[0]] if scales else []  # a setting may be spelled `5m`
        else:
            yield value_of(found[found.lastgroup or 0])


def setting_in(mention: Mention) -> str:
    """The last part of its name. A flag and a key with hyphens are no symbols, but they have values."""
    return name_parts(mention.name)[-1] if mention.name or mention.file else mention.text


def stated(text: str, mention: Mention, neighbours: list[Mention]) -> set[Value]:
    """The values in the span itself, or else those that stand by it and before the next name."""
    own = setting_in(mention)
    start, end = mention.sentence
    if inside := set(bindings(own, mention.text)):
        is_case = _CASE.search(text, max(start, mention.start - 20), mention.start)
        return set() if is_case and not _DEFAULT.search(text, start, end) else inside
    if not mention.text.removesuffix("()").endswith(own):
        return set()
    names = (each for each in neighbours if each.start > mention.end and (each.words or each.file))
    others = (each.start - 1 for each in names if not _COPULA.fullmatch(text, mention.end, each.start))
    after = text[mention.end : min(end, mention.end + _REACH, *others)].lstrip("`")
    after = _NO_VALUE.sub("", _FORMER.sub("", after))
    leading = _LEADING.search(text[max(start, mention.start - 40) : mention.start])
    return {*_values_in(after), *_values_in(leading[1] if leading else "")}


def changed_value(
    text: str, mention: Mention, said: set[Value], before: Values, now: Values, code: str
) -> Objection | None:
    """`code` is today's. A sentence that has the new value too tells of the change."""
    was = [value for value in before if value in said]
    sentence = text[slice(*mention.sentence)]
    if not was or not now or not now.keys().isdisjoint(said) or len({*now.values()}) > 2:
        return None
    if _PAST_CHANGE.search(sentence):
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
    own = setting_in(mention)
    said_now = f"`{own}` is now {' or '.join(dict.fromkeys(now.values()))}, not {before[was[0]]}"
    return Objection(VALUE, mention, f"{own} {was[0]}", said_now)


def value(case: Case, code: Lexicon, mention: Mention) -> Objection | None:
    if (own := setting_in(mention)) not in mention.words:
        return None
    words = dict.fromkeys([own.lstrip("-"), own.lstrip("-").replace("-", "_")] if "-" in own else [own])
    return next(filter(None, (_revalued(case, code, mention, word) for word in words)), None)


def _revalued(case: Case, code: Lexicon, mention: Mention, word: str) -> Objection | None:
    """Any value that it has had since counts, as a corrected number leaves the mention as old as it was."""
    text, owners, since = case.note.text, name_parts(mention.name)[:-1], case.window(code, mention).first
    departures, sentence = code.departures(word, since)[:_MOST_FILES], text[slice(*mention.sentence)]
    may_give_default = "|" in sentence or bool(_DEFAULT.search(sentence))
    said = stated(text, mention, case.neighbours(mention)) if departures or may_give_default else None
    files = code.holders_today(word)
    if owners:
        holding = set(code.holders_today(owners[-1]))
        files = [path for path in files if path in holding or owners[-1] in path]
    if not said or not 0 < len(files) <= _MOST_FILES:
        return None
    case.watched.update(files)
    # Most of the lines that went gave it no value, which shows without taking the comments out.
    likely = (
        (step, path)
        for step, path in departures
        if not said.isdisjoint(bindings(word, code.extract(path, word, step - 1)))
    )
    for step, path in chain(
        likely, _new_defaults(code, word, files, since, said) if may_give_default else ()
    ):
        before, after = (bindings(word, code.text(path, at)) for at in (step - 1, step))
        today = {each: bindings(word, code.text(each, code.tip)) for each in files}
        everywhere = {value: text for each in today.values() for value, text in each.items()}
        is_ours = not owners or code.holds(path, owners[-1], step) or owners[-1] in path
        now = today.get(path) or everywhere
        found = changed_value(text, mention, said, before, now, code.text(path, code.tip))
        if found and is_ours and after and said.isdisjoint({**after, **everywhere}):
            return found._replace(step=step)
    return None


def _new_defaults(
    code: Lexicon, word: str, files: list[str], since: int, said: set[Value]
) -> Iterator[tuple[int, str]]:
    """The steps that took a declared default away, and with it no line that has the name."""
    for path in (path for path in files if path.endswith(".rs") and code.changes(path, since)):
        if not code.may_declare(path, word, code.tip):
            continue

        def is_false(step: int, path: str = path) -> bool:
            return said.isdisjoint(bindings(word, code.text(path, step)))

        if any(declared_defaults(word, code.text(path, code.tip))) and is_false(code.tip):
            yield first_step(code.changes(path, since), is_false), path
