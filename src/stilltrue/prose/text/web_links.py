"""A note's links to the web, and what an address on a forge says of its repo and version."""

import re
from bisect import bisect_right
from typing import NamedTuple

from stilltrue.patterns import regex

# A link to a tag or a commit stays true for ever, so only those to the usual branches are about today.
BRANCHES = "main|master|trunk|develop|HEAD"

_WORDS = r"\[(?P<words>(?:[^\[\]\n]|\n(?!\s*\n)|\[[^\[\]\n]*+\]){0,400}+)\]"
_LINK = regex(
    rf"{_WORDS}(?:\(<?(?P<url>https?://[^\s)>]++)|\[(?P<label>[^\[\]\n]*+)\]|(?![(:]))"
    r"""|<a\s[^<>]{0,200}?href=["'](?P<href>https?://[^"'\s]++)[^<>]*+>(?P<inner>.{0,400}?)</a>"""
)
_DEFINITION = regex(r"^[ \t>]*\[([^\[\]\n]+)\]:[ \t]*<?(https?://[^\s>]+)", re.MULTILINE)
_FILE = r"/(?:-/)?(?:blob|tree|raw|blame)/"
_REPO = regex(
    rf"https?://(?:(?:www\.|raw\.)?(?:git\w+|codeberg|bitbucket)\.\w+|[\w.-]+(?=/[\w.-]+/[\w.-]+{_FILE}))"
    r"/([\w.-]+/[\w.-]*\w)"
)
_PINNED = regex(
    rf"https?://(?:[\w.-]+(?:/[\w.-]+){{2,5}}?(?:{_FILE}|/src/(?:tag|commit)/)"
    rf"|raw\.githubusercontent\.com/[\w.-]+/[\w.-]+/)(?!(?:refs/heads/)?(?:{BRANCHES})(?![\w.-]))"
)


class WebLink(NamedTuple):
    start: int  # offsets into the note's text, of the link's words and of an address that follows them
    end: int
    url: str

    @property
    def is_pinned(self) -> bool:
        """Whether it leads to a file of a tag, a commit or a side branch."""
        return bool(_PINNED.match(self.url))


class WebLinks:
    """The inline, reference and HTML links of a note."""

    def __init__(self, text: str) -> None:
        self.all: list[WebLink] = []
        if "://" not in text:
            return
        defined = {label.casefold(): url for label, url in _DEFINITION.findall(text)}
        for found in _LINK.finditer(text):
            label = (found["label"] or found["words"] or "").casefold()
            if url := found["url"] or found["href"] or defined.get(label):
                self.all.append(WebLink(*found.span(), url))

    def around(self, offset: int) -> WebLink | None:
        index = bisect_right(self.all, offset, key=lambda link: link.start)
        return self.all[index - 1] if index and offset < self.all[index - 1].end else None


def repos_in(text: str) -> list[str]:
    """The repos whose addresses stand in some text, each as `owner/name`."""
    return _REPO.findall(text) if "://" in text else []


def forges_in(text: str) -> list[str]:
    """The hosts of those addresses."""
    return [found[0].split("/")[2] for found in _REPO.finditer(text)]
