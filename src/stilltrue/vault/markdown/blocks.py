"""The block structure of Markdown. markdown-it decides it, and is asked only about stretches in doubt."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.patterns import regex

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

Stretch = tuple[int, int]  # offsets into the text

MAX_NESTING = 64
_MOST_LAZY_LINES = 8

_OPAQUE = ("fence", "code_block", "html_block", "math_block")
_MARKER = r"(?:[-*+]|[0-9]{1,9}[.)])(?=[ \t])|\[\^[^\] \n]++\]:"
CONTAINERS = rf"(?:[ \t>]++|{_MARKER})*+"

# These patterns start at the line end before the line that they describe: a literal start searches fast.
_SUSPECT = regex(
    rf"\n(?=[-*+0-9 \t>\[`~$<])(?:{CONTAINERS}(?P<opener>```|~~~|\$\$|<[A-Za-z/!?])"
    rf"|(?: {{0,3}}+(?:>|{_MARKER}))*+(?: {{0,3}}\t| {{4}})[ \t]*+[^\r\n])"
)
_ITEM_WITH_TEXT = regex(r"[ \t]*+(?:[-*+]|[0-9]{1,9}[.)]) {1,3}+(?:[^\W\d_]|\*\*\w|!?\[[^^]|`[^`])")
_INDENTED = regex(r"[ \t]++(?:(?:[-*+]|[0-9]{1,9}[.)]) {1,3}+)?+(?:[^\W\d_]|\*\*\w|!?\[[^^]|`[^`])")
_OPENING_FENCE = regex(CONTAINERS + "(`{3,}+|~{3,}+)")
_PLAIN_FENCE = regex(r"(`{3,}+|~{3,}+)[^`|\n]*+\n")
# The HTML that lays out a README. It ends at a blank line.
_PLAIN_HTML = regex(
    r"</?(?:p|div|h[1-6]|details|summary|table)[ >][^|\n]*+\n"
    r"(?:(?![ \t]*+\r?\n)[^\n]*+\n)*+(?=[ \t]*+\r?\n|\Z)"
)
# An unindented line after a blank one closes every list and quote, so parsing can start or stop there.
_CUT = regex(r"\n\r?\n(?=[^ \t\r\n])")
_LAST_CUT = regex(r".*\n\r?\n(?=[^ \t\r\n])", re.DOTALL)


class Heading(NamedTuple):
    text: str
    level: int
    line: int


class Structure(NamedTuple):
    opaque: list[Stretch]  # code, math and HTML, in whole lines
    paragraphs: list[Stretch]
    headings: list[Heading]  # with lines counted from 0 at the start of what was parsed


def parse(text: str, start: int, end: int) -> Structure:
    """markdown-it's reading of a stretch that starts outside every block."""
    source = text[start:end]
    tokens: list[Token] = []
    _parser().block.parse(source.replace("\r\n", "\n"), _parser(), {}, tokens)
    offsets = list(accumulate((len(line) + 1 for line in source.split("\n")), initial=start))
    structure = Structure([], [], [])
    for index, token in enumerate(tokens):
        if token.map is None:
            continue
        first, last = token.map
        if token.type in _OPAQUE:
            structure.opaque.append((offsets[first], min(offsets[last], end)))
        elif token.type in ("paragraph_open", "heading_open"):
            structure.paragraphs.append((offsets[first], min(offsets[last], end)))
        if token.type == "heading_open":
            structure.headings.append(Heading(tokens[index + 1].content, int(token.tag[1]), first))
    return structure


@lru_cache(maxsize=2)  # a note's prose, links and headings are asked for one after another
def opaque_blocks(text: str, start: int) -> list[Stretch]:
    """What `parse` finds from `start` on, at a small part of its cost."""
    lined = "\n" + text[start:]
    found: list[Stretch] = []
    settled = searched = 1
    while suspect := _SUSPECT.search(lined, searched - 1):
        line = suspect.start() + 1
        if fence := _PLAIN_FENCE.match(lined, line):
            settled = searched = _fence_end(lined, fence)
            found.append((line, settled))
        elif html := _PLAIN_HTML.match(lined, line):
            settled = searched = html.end()
            found.append((line, settled))
        elif not suspect["opener"] and _continues_item(lined, line, settled):
            searched = line + 1
        else:
            cut = _LAST_CUT.match(lined, settled, line + 1)
            blocks, settled = _parse_onward(lined, cut.end() if cut else settled, line)
            found += blocks
            searched = settled
    return [(first + start - 1, last + start - 1) for first, last in found]


def fences(text: str, start: int = 0) -> Iterator[Stretch]:
    """The fenced code from `start` on. A fence that is never closed would hide all the rest, and is none."""
    for first, last in opaque_blocks(text, start):
        opening = _OPENING_FENCE.match(text, first, last)
        if opening and text[opening.end() : last].rstrip().endswith(opening[1]):
            yield first, last


def unfenced_matches(pattern: re.Pattern[str], text: str, start: int = 0) -> list[re.Match[str]]:
    """Tells a marker from an example of one."""
    found = list(pattern.finditer(text, start))
    if not found or all(text.find(sign, start, found[-1].start()) < 0 for sign in ("```", "~~~")):
        return found
    edges = [edge for fence in fences(text, start + text.startswith("\ufeff", start)) for edge in fence]
    return [match for match in found if bisect_right(edges, match.start()) % 2 == 0]


def _fence_end(text: str, fence: re.Match[str]) -> int:
    for closing in _closing_fence(fence[1][0]).finditer(text, fence.end() - 1):
        if len(closing[1]) >= len(fence[1]):
            return min(closing.end() + 1, len(text))
    return len(text)


@cache
def _closing_fence(character: str) -> re.Pattern[str]:
    return re.compile(rf"\n {{0,3}}({character}{{3,}}+)[ \t]*+(?:\r(?=\n)|(?=\n)|\Z)")


def _continues_item(text: str, line: int, settled: int) -> bool:
    """Indented code cannot interrupt a paragraph, such as the text of the list item above."""
    above = text.rfind("\n", 0, line - 1) + 1
    return above >= settled and bool(_ITEM_WITH_TEXT.match(text, above) and _INDENTED.match(text, line))


def _parse_onward(text: str, start: int, beyond: int) -> tuple[list[Stretch], int]:
    """The opaque blocks from `start` to a cut past `beyond` that none of them crosses, and that cut."""
    while True:
        cut = _CUT.search(text, beyond)
        end = cut.end() if cut else len(text)
        if text.find("$$", start, end) >= 0:
            end = len(text)  # whether `$$` opens a block depends on a closing one, however far below
        blocks = parse(text, start, end).opaque
        if end == len(text) or not blocks or blocks[-1][1] < end:
            return blocks, end
        beyond = end + (end - start)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath.index import math_block_dollar
    from mdit_py_plugins.footnote import footnote_plugin

    math_block = math_block_dollar(allow_labels=False, allow_blank_lines=True)

    def math_block_once(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
        """Search for a missing `$$` once, not again from each later line that starts with one."""
        start = state.bMarks[line] + state.tShift[line]
        if not state.src.startswith("$$", start):
            return False
        unclosed = state.env.setdefault("unclosed_math", set())
        if math_block(state, line, line + 1 if end in unclosed else end, silent):
            return True
        if state.src.find("$$", start + 2, state.eMarks[line]) < 0:
            unclosed.add(end)
        return False

    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable("table").disable("reference")
    parser.use(footnote_plugin).block.ruler.before("fence", "math_block", math_block_once)
    parser.block.ruler.at("blockquote", _quote, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    return parser


def _quote(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
    """markdown-it looks through all the lines without `>` for each quote among them, in quadratic time."""

    def is_quoted(number: int) -> bool:
        return state.src.startswith(">", state.bMarks[number] + state.tShift[number])

    if not is_quoted(line):
        return False
    from markdown_it.rules_block import blockquote

    last, lazy = line + 1, 0
    while not silent and last < end and lazy < _MOST_LAZY_LINES and not state.isEmpty(last):
        lazy += not is_quoted(last) or state.sCount[last] < state.blkIndent
        last += 1
    return blockquote(state, line, last if lazy == _MOST_LAZY_LINES else end, silent)


def stretch_around(stretches: list[Stretch], offset: int) -> Stretch | None:
    """Return the one that has the offset. They are in order, and do not overlap."""
    index = bisect_right(stretches, offset, key=lambda stretch: stretch[0])
    return stretches[index - 1] if index and offset < stretches[index - 1][1] else None
