"""Keep a line well-formed when words from code are written into it."""

import re

from stilltrue.masking import masked
from stilltrue.patterns import regex
from stilltrue.prose.fixes import Rewrite

_CODE_SPAN = regex(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")
_TABLE_RULE = regex(r"^[ \t>]*\|?[ :]*-+[ :]*\|", re.MULTILINE)
# An underscore within a word is no emphasis.
_MARKUP = regex(r"[`*<>\[\]\\$~^#&]|%%|==|(?<![^\W_])_|_(?![^\W_])")


def as_text(text: str, rewrites: list[Rewrite]) -> tuple[Rewrite, ...]:
    """Escape the rewrites for the places at which they stand. If one would become markup, return none."""
    made = []
    for start, end, new in rewrites:
        line_start = text.rfind("\n", 0, start) + 1
        line = text[line_start : text.find("\n", end) % (len(text) + 1)]
        spans = (found.span(2) for found in _CODE_SPAN.finditer(line))
        is_code = any(first <= start - line_start and end - line_start <= last for first, last in spans)
        is_query = text[start - 1 : start] == "`" and new.lstrip().startswith(("=", "$="))  # of Dataview
        if is_query or ("`" in new if is_code else _MARKUP.search(new)) or not can_be_shown(new):
            return ()
        made.append((start, end, re.sub(r"(?<!\\)\|", r"\\|", new) if is_in_table(text, start) else new))
    return tuple(each for each in made if text[each[0] : each[1]] != each[2])


def can_be_shown(code: str) -> bool:
    """Whether some code has neither a credential nor a control character."""
    return masked(code) == code and code.replace("\t", " ").isprintable()


def is_in_table(text: str, offset: int) -> bool:
    line_start = text.rfind("\n", 0, offset) + 1
    block_start = max(text.rfind(gap, 0, offset) for gap in ("\n\n", "\n\r\n")) + 1
    is_row = text[line_start:offset].lstrip("> \t").startswith("|")
    return is_row or bool(_TABLE_RULE.search(text, block_start, line_start))
