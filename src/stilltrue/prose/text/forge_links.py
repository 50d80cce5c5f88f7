"""Find the links to a file on the present branch of a repo."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from stilltrue.patterns import regex
from stilltrue.prose.citations import Lines
from stilltrue.prose.text.web_links import BRANCHES

_FORGE_LINK = regex(
    r"https://(?:(?P<raw>raw\.githubusercontent\.com)|[\w.-]+)/(?P<owner>[\w.-]+)/(?P<groups>(?:[\w.-]+/){1,4}(?=[\w.-]+/-/))?"
    r"(?P<repo>[\w.-]+)/(?(raw)|(?:-/)?(?P<view>blob|tree|raw|blame|src/branch|src)/)"
    rf"(?P<refs>refs/heads/)?(?:{BRANCHES})/(?P<path>[\w./%@+-]*[\w/])"
    r"(?P<lines>(?:\?\w+=\w+)?#L(?P<first>[0-9]{1,6})(?:-L?(?P<last>[0-9]{1,6}))?\b)?"
)


class ForgeLink(NamedTuple):
    start: int  # of the path
    end: int
    file: str
    repo: str
    address: str  # `owner/name`
    is_usual: bool  # to the page of a file or folder, with nothing else in its address
    ranges: tuple[Lines, ...]
    ranges_end: int


def forge_links(text: str, start: int) -> Iterator[ForgeLink]:
    for found in _FORGE_LINK.finditer(text, start) if "https://" in text else ():
        is_usual = found["view"] in ("blob", "tree") and not found["groups"] and not found["refs"]
        lines = [int(each) for each in found.group("first", "last") if each]
        yield ForgeLink(
            *found.span("path"),
            unquote(found["path"]),
            found["repo"],
            f"{found['owner']}/{found['repo']}",
            is_usual,
            ((lines[0], max(lines)),) if lines else (),
            found.end(),
        )
