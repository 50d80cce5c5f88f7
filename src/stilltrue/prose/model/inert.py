"""Keep a model's words plain text. It has read notes and code, which may have told it what to write."""

from collections import Counter

from stilltrue.masking import MASK, masked
from stilltrue.patterns import regex
from stilltrue.prose.rewriting.markup import can_be_shown, is_in_table
from stilltrue.vault.markdown.blocks import fences
from stilltrue.vault.markdown.quoting import on_one_line

_LONGEST_REPLACEMENT = 1000
_CELL_END = regex(r"(?<!\\)\|")
_BLOCK_ID = regex(r"\s\^[A-Za-z\d-]+\s*$")
_CODE_SPAN = regex(r"\\.|(?<!`)(`++)(?!\s*\$?=).*?(?<!`)\1(?!`)")
# What Templater and Obsidian act on even inside code, and what would end a fence or the properties.
_ALWAYS_ACTIVE = regex(r"<%.*?%>|<%|%>|%%|```|~~~|^\s*---\s*$|\$=[^`]*|`\s*=[^`]*")
# Links, embeds, tags, HTML, callouts, block ids, math, Dataview's fields, an open backtick, and headings.
_ACTIVE_IN_PROSE = regex(
    r"!?\[\[[^\[\]]*\]\]|\[\[|\]\]|!\[|\]\([^)]*\)?|\]\[[^\]]*|\]:.*|\[[!^]|\^\[|\^\S+\s*$|\b\w+://\S*|\bwww\.\S*"
    r"|[\w.+-]+@[\w-]+\.\w+|(?<![\w&])#[^\s#]+|<[^\s=\d][^>]*>?|-->|\$\$|::|`|^[\s>]*#+\s"
)
_PROGRAM_FENCE = regex(
    r"(?i)[\s>]*[`~]{3,}\s*(?:dataview|datacore|js-engine|templater|query|tasks|base|run-|meta-bind|button)"
)
_RENDERED_FENCE = regex(r"(?i)[\s>]*[`~]{3,}\s*(?:mermaid|ad-)")  # in which links and HTML act
# A command for Templater and a tag of HTML may span lines, and a script's text lies between two tags.
_PROGRAM = regex(
    r"(?is)<%(?:(?!<%).)*?%>|<(script|style)\b(?:(?!<\1).)*?</\1|<[a-z][\w-]*+\s++[\w:-]++=[^<>]*+>"
)
_DIRECTION = regex(r"[\u202a-\u202e\u2066-\u2069]")  # these would reorder our own words that follow
_SIGN_OF_A_COMMAND = regex(r"<(?=%)|%(?=[%>])")


def plain_words(text: str, most: int) -> str:
    """Return the text on one line, masked and cut, with no command for Templater and no comment."""
    words = on_one_line(masked(_DIRECTION.sub("", text[: 10 * most]))).split()
    line = _SIGN_OF_A_COMMAND.sub(r"\g<0> ", " ".join(words))
    return line if len(line) <= most else line[: most - 1] + "…"


def is_plain_edit(text: str, start: int, end: int, new: str) -> bool:
    """Tell whether writing `new` between these offsets adds nothing that acts, and no credential."""
    if len(new) > _LONGEST_REPLACEMENT or MASK in new or not can_be_shown(new.replace("\xa0", " ")):
        return False
    first = text.rfind("\n", 0, start) + 1
    rest = text[end:].partition("\n")[0].rstrip("\r")
    before, after = (text[first:start] + middle + rest for middle in (text[start:end], new))
    fence = next((opening for opening, closing in fences(text) if opening <= start < closing), None)
    if fence is not None and (fence >= first or _PROGRAM_FENCE.match(text, fence)):
        return False
    if fence is None and _BLOCK_ID.findall(before) != _BLOCK_ID.findall(after):  # links may lead to it
        return False
    if masked(after).count(MASK) > masked(before).count(MASK):
        return False
    if (
        fence is None
        and is_in_table(text, start)
        and len(_CELL_END.findall(after)) != len(_CELL_END.findall(before))
    ):
        return False
    is_code = fence is not None and not _RENDERED_FENCE.match(text, fence)
    programs = (each for each in _PROGRAM.finditer(text) if "\n" in each[0] or each[1])
    if not is_code and any(each.start() < end and start < each.end() for each in programs):
        return False
    return not _active(after, is_code) - _active(before, is_code)


def _active(line: str, is_code: bool) -> Counter[str]:
    prose = "" if is_code else _CODE_SPAN.sub(lambda found: " " if found[1] else found[0], line)
    return Counter([*_ALWAYS_ACTIVE.findall(line), *_ACTIVE_IN_PROSE.findall(prose)])
