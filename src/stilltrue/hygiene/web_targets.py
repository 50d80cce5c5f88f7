"""The fragments that a forge or a site generator gives a page, beyond those that Obsidian knows."""

import html
from collections import Counter
from urllib.parse import unquote

from stilltrue.patterns import regex
from stilltrue.vault.body import headings
from stilltrue.vault.links.heading_names import bare, heading_names
from stilltrue.vault.markdown import blocks
from stilltrue.vault.note import Note

_CODE_SPAN = regex(r"`[^`\n]*+`")
_OWN_ID = regex(
    r"""(?<![\w-])(?:id|name)[ \t]*+=[ \t]*+(?:"([^"\n]++)"|'([^'\n]++)'|([^\s"'<>{}=]++))"""
    r"(?=[^<>{}]{0,500}+[>}])"  # an attribute, so the end of its tag follows
    r"|\{(?:[^{}\n#]{0,100}?[ :])?#([^\s{}]++)"  # {#id}, {: .class #id} and {/* #id */}
    r"|(?<![^\n])\(([^()\s]++)\)=[ \t]*+\r?(?![^\n])"  # MyST's (id)=
)
_HTML_HEADING = regex(r"(?is)<h[1-6]\b[^<>]*+>(.{0,500}?)</h[1-6]>")
_NO_TEXT = regex(r"\{[^{}]*+\}|<[^<>]*+>|!\[[^\[\]]*+\]\([^()]*+\)|:[a-z_]++:")  # the last is an emoji
_GENERATED = regex(r"(?m)^:::[ \t]++([\w.]++)")  # mkdocstrings makes a target of each member
_ON_EVERY_PAGE = regex(r"(?i)top|readme|L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|:~:.*|fn(?:ref)?[-:].+")
_REPEAT = regex(r"(.*)[-_](\d{1,6})")


class WebTargets:
    """The places in one note that a link can name on the web."""

    def __init__(self, note: Note) -> None:
        text = _unfenced(note)
        self._ids = {"".join(groups).lower() for groups in _OWN_ID.findall(_CODE_SPAN.sub("", text))}
        self._generated = tuple(_GENERATED.findall(text))
        self._headings: Counter[str] = Counter()
        for title in (*(heading.text for heading in headings(note)), *_HTML_HEADING.findall(text)):
            self._headings.update(heading_names([title, html.unescape(_NO_TEXT.sub("", title))]))

    def __contains__(self, fragment: str) -> bool:
        fragment = unquote(fragment.strip()).removeprefix("user-content-")
        if fragment.lower() in self._ids or bare(fragment) in self._headings:
            return True
        if _ON_EVERY_PAGE.fullmatch(fragment) or fragment.startswith(self._generated):
            return True
        # The second `Setup` is `setup-1` on a forge, and `setup_1` in MkDocs.
        repeat = _REPEAT.fullmatch(fragment)
        return repeat is not None and 0 < int(repeat[2]) < self._headings[bare(repeat[1])]


def _unfenced(note: Note) -> str:
    kept, start = [], note.block.body_start
    for first, last in blocks.fences(note.text, start):
        kept.append(note.text[start:first])
        start = last
    return "\n".join([*kept, note.text[start:]])
