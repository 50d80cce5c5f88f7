"""Find a note's lists of names and its counts. The terms of a list are its names."""

import re
from collections.abc import Iterator

from stilltrue.codebase.literals.numbers import NUMBER_WORDS
from stilltrue.codebase.literals.units import scales_of
from stilltrue.patterns import matches_at, matches_on_lines, regex
from stilltrue.prose.cues import claims
from stilltrue.prose.text.claims import Claim, NoteParts, line_around

LEAST_MEMBERS = 3
COUNT_WORDS = {word: int(number) for number, word in NUMBER_WORDS.items() if LEAST_MEMBERS <= number <= 20}

_NAME = r"[A-Za-z][\w-]{0,40}+"
_MARKED = rf"""(?:`["']?{_NAME}["']?`|"{_NAME}"|'{_NAME}')"""
_GLOSS = r"(?: \([^()\n]{0,60}\))?"
_JOINT = r"(?:,?\s+(?:and|or)\s+|,\s*| ?\\?[|/] ?)"
_INLINE = regex(rf"{_MARKED}(?:{_GLOSS}{_JOINT}{_MARKED}){{2,}}+")
_PLAIN = regex(
    rf"(?<![\w`\"'./-])(?<!, ){_NAME}(?:, (?!and |or ){_NAME})++(?:,? (?:and|or) {_NAME})?(?=[.)|]| \||\r?$)",
    re.MULTILINE,
)
_FROM_THE_MIDDLE = regex(rf", {_NAME}(?:,| and | or ).*")  # of a plain list, and far quicker to find
_BARS = regex(rf"""(?<![\w"'-])["']?{_NAME}["']?(?: ?\\?\| ?["']?{_NAME}["']?){{2,}}+""")
_ITEM = regex(
    rf"^(?P<indent>[ \t>]*+)(?P<marker>[-*+] |\d+\. |\| ?)(?:\*\*)?(?:`[\"']?(?:\w+::|[a-z-]+ (?=[a-z]))?)?"
    rf"(?P<name>{_NAME})(?:(?<=\w)[\"']?(?:[ ({{][^`\n]*)?`|:?\*\*| *\||\r?$)",
    re.MULTILINE,
)
_TABLE_RULE = regex(r"[^\n]*\n[ \t>]*\|[ :]*-")
_COUNT_STARTS = (*COUNT_WORDS, *"123456789")
_COUNT = regex(
    rf"\b(?<![.,:/#$-])(?P<number>[3-9]|[1-9]\d|{'|'.join(COUNT_WORDS)})"
    r"\** (?:(?P<first>[a-z-]+) )??(?P<noun>[a-z]{3,}s)\b",
    re.IGNORECASE,
)
_COUNT_AFTER = regex(r"(?P<noun>\b[A-Za-z]{3,}s)\** \((?P<number>[3-9]|[1-9]\d)(?: total)?\)(?P<first>)")
_BRACKETED_NUMBER = regex(r" \(\d\d?(?: total)?\)")
_SPAN = regex(r"`(?:\w+(?:::|\.))*([A-Z]\w+)`")


def lists_in(note: NoteParts) -> Iterator[Claim]:
    for found in _INLINE.finditer(note.prose):
        if " | " in found[0] and note.text.startswith("|", line_around(note.text, found.start())[0]):
            continue  # the cells of a row
        names = re.findall(_MARKED, re.sub(r" \([^()\n]*\)", "", found[0]))
        yield from _inline(note.text, found, [name.strip("`\"'") for name in names])
    for rest in _FROM_THE_MIDDLE.finditer(note.prose):
        for found in _PLAIN.finditer(note.prose, note.prose.rfind("\n", 0, rest.start()) + 1, rest.end()):
            yield from _inline(note.text, found, re.split(r",? (?:and|or) |, ", found[0]))
    for start, end in (*note.spans(), *(stretch[1:] for stretch in note.fenced_code())):
        for found in _BARS.finditer(note.text, start, end) if "|" in note.text[start:end] else ():
            yield from _inline(note.text, found, re.findall(_NAME, found[0]))
    for items in (run for run in _runs(note.prose) if len(run) >= LEAST_MEMBERS):
        lead = note.prose[max(0, items[0].start() - 200) : items[0].start()].rstrip().split("\n")
        introduction = next((line for line in reversed(lead) if line.strip() and "|" not in line), "")
        if not claims.OPEN_LIST.pattern.search(introduction):
            yield Claim("list", *items[0].span("name"), tuple(item["name"] for item in items))


def _inline(text: str, found: re.Match[str], names: list[str]) -> Iterator[Claim]:
    first = max(line_around(text, found.start())[0], found.start() - 60)
    around = f"{text[first : found.start()]} {text[found.end() : found.end() + 12].partition(chr(10))[0]}"
    if len(names) >= LEAST_MEMBERS and not claims.OPEN_LIST.pattern.search(around):
        yield Claim("list", *found.span(), tuple(names))


def _runs(prose: str) -> Iterator[list[re.Match[str]]]:
    """The lists and tables in which each item or row starts with a name."""
    runs: dict[str, list[re.Match[str]]] = {}  # by their indentation
    for item in matches_on_lines(_ITEM, prose):
        if _TABLE_RULE.match(prose, item.end()):
            continue
        run = runs.setdefault(item["indent"], [])
        between = prose[run[-1].end() : item.start()].split("\n")[1:] if run else []
        is_table = any(each["marker"].startswith("|") for each in (item, *run[-1:]))
        deeper = f"{item['indent']} "
        if any(line.strip() and not line.startswith(deeper) for line in between) or (
            is_table and between[1:]
        ):
            yield run
            run = runs[item["indent"]] = []
        run.append(item)
    yield from filter(None, runs.values())


def counts_in(note: NoteParts) -> Iterator[Claim]:
    """The terms are the noun, the word before it or "", and then the types and constants on the line."""
    after = _COUNT_AFTER.finditer(note.prose if _BRACKETED_NUMBER.search(note.prose) else "")
    for found in (*matches_at(_COUNT_STARTS, _COUNT, note.prose), *after):
        first, last = line_around(note.prose, found.start())
        before = note.prose[max(first, found.start() - 20) : found.start()]
        counted = f"{found['first'] or ''} {found['noun']}".lstrip()
        is_measure = scales_of(found["noun"]) or claims.MEASURE.pattern.search(counted)
        if not is_measure and not claims.PARTIAL_COUNT.pattern.search(before):
            named = _SPAN.findall(note.prose, first, last)[:3]
            yield Claim("count", *found.span("number"), (found["noun"], found["first"] or "", *named))
