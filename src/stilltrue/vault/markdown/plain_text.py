"""A sentence without its emphasis, link syntax and comments, and with every name in it whole."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import unquote

from stilltrue.patterns import regex
from stilltrue.vault.markdown.quoting import backticks_for, on_one_line

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

Piece = tuple[str, bool]  # some text, and whether it is code

# In these two, a code span or an escaped character is matched only to be kept.
_KEPT = r"(?P<kept>\\.|(?<!`)(?P<ticks>`++).+?(?<!`)(?P=ticks)(?!`))"
_HIDDEN = regex(rf"{_KEPT}|%%.*?(?:%%|$)|<!--.*?(?:-->|$)")
# What Markdown takes for markup, though whoever wrote it without backticks meant code.
_CODE_SIGNS = regex(
    rf"""{_KEPT}
    | __++                                # __tests__
    | (?<=/) \*++ | \*++ (?=/)            # tests/**/a.py
    | _\* (?!\*)                          # AWS_*
    | (?<![\w*]) \* (?:_|(?=\.\w))        # *.py, *_test.go
    | (?<=[A-Za-z0-9]) \*++ (?=[A-Za-z0-9]|\.[a-z])  # 60*60*24, test*.py
    | (?<=[A-Za-z0-9\]]) \[ (?=[\w"']*+\]\([\w, ]*+\))  # handlers[name](event)
    """,
    re.VERBOSE,
)
_WIKILINK = regex(r"!?\[\[(?:([^\[\]|]*)\|)?([^\[\]]*)\]\]")


def plain_pieces(sentence: str, words: Sequence[str] = ()) -> list[Piece]:
    """Split a sentence into text and code. A link keeps its target if one of `words` stands only there."""
    visible = _HIDDEN.sub(r"\g<kept>", sentence).strip()
    source = _CODE_SIGNS.sub(lambda found: found["kept"] or "".join(f"\\{c}" for c in found[0]), visible)
    pieces = _parsed(source, ())
    whole = "".join(text for text, _ in pieces)
    lost = [word for word in words if word not in whole]
    for word in lost:  # such as `_private_`, which only the doubt shows to be a name
        source = source.replace(word, re.sub("[*_]", r"\\\g<0>", word))
    return _parsed(source, lost) if lost else pieces


def plain_sentence(sentence: str, words: Sequence[str] = ()) -> str:
    """The same as one text, in which backticks are the only markup."""
    result = ""
    for text, is_code in plain_pieces(sentence, words):
        ticks, gap = (backticks_for(text, 1), " " * ("`" in text)) if is_code else ("", "")
        result += f"{ticks}{gap}{text}{gap}{ticks}"
    return result


def _parsed(source: str, words: Sequence[str]) -> list[Piece]:
    def shown(target: str | None) -> str:
        return f" ({target})" if target and any(word in target for word in words) else ""

    pieces: list[Piece] = []
    target = ""
    [inline] = _parser().parseInline(source)
    for token in inline.children or ():
        text, is_code = token.content, token.type == "code_inline"
        if token.type == "link_open":
            target = unquote(str(token.attrs["href"]))
        elif token.type == "link_close":
            text = shown(target)
        elif token.type == "image":
            text += shown(unquote(str(token.attrs["src"])))
        elif not is_code:
            text = _WIKILINK.sub(lambda link: link[2] + shown(link[1]), text)
        text = on_one_line(text)
        if pieces and not is_code and not pieces[-1][1]:
            text = pieces.pop()[0] + text  # whoever escapes it must see `:` and `:` together
        pieces += [(text, is_code)] if text else []
    return pieces


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable("strikethrough")
