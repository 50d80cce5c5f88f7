"""Any text as Markdown code, of which no link, tag, embed or HTML comes."""

import re

from stilltrue.patterns import regex

_CONTROL = regex(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]")
_STRAY_BYTE = regex(r"[\ud800-\udfff]")  # how Python holds a name that is not UTF-8


def on_one_line(text: str) -> str:
    return _STRAY_BYTE.sub("\ufffd", _CONTROL.sub(" ", text))


def code_span(text: str) -> str:
    text = on_one_line(text) or " "
    # Dataview runs a code span that starts with `=` or `$=`.
    text = "\u2060" + text if text.lstrip().startswith(("=", "$=")) else text
    ticks = backticks_for(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def backticks_for(text: str, least: int) -> str:
    """A run that nothing in `text` can close."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
