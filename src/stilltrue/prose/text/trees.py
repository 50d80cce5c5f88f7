"""Read a listing of files, as `tree` prints it or as people indent it."""

from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.patterns import regex
from stilltrue.prose.citations import is_file_name

_NAME = r"[\w.@\[(][\w.@+\[\]()/-]*+"
_ENTRY = regex(
    r"(?m)^(?:[ \t\xa0>│┃├┣└┗╰─━|`+\\*\U0001f4c1-\U0001f4c4]|-(?!\w))*+"
    rf"(?:(?P<names>{_NAME}(?:, {_NAME})*+)(?=[\s,]|$)|(?P<other>\S))"
)
_BRANCH = regex(r"(?:[├┣└┗╰][─━]|[|`+\\]--)[─━-]* ?\S*(?:/|\.\w+)(?:\s|$)")
_FOLDER_WITH_INDENTED_FILES = regex(
    r"(?m)^([ \t]*+)[\w./-]+/(?:[ \t].*|\r)?\n\1[ \t]+[\w.-]+(?:/|\.\w+)(?:[\s,])"
)


class TreeEntry(NamedTuple):
    start: int  # of its own name
    end: int
    path: str  # from the root of the listing


def tree_entries(text: str, start: int, end: int) -> Iterator[TreeEntry]:
    """The files and folders that these lines list. None if the lines are no listing."""
    if not _BRANCH.search(text, start, end) and not _FOLDER_WITH_INDENTED_FILES.search(text, start, end):
        return
    above: list[tuple[int, str | None]] = []  # the column and path of each open entry. None is no folder
    for line in _ENTRY.finditer(text, start, end):
        place = line.start("names" if line["names"] else "other")
        column = place - line.start()
        while above and above[-1][0] >= column:
            above.pop()
        folder = above[-1][1] if above else ""
        if folder is None or not line["names"]:
            above.append((column, None))
            continue
        names = line["names"].split(", ")
        for name in names:
            if (name.endswith("/") or is_file_name(name)) and name.strip("./") and ".." not in name:
                yield TreeEntry(place, place + len(name), folder + name.removeprefix("./"))
            place += len(name) + len(", ")
        own = names[0].removeprefix("./").rstrip("/")
        is_folder = len(names) == 1 and (names[0].endswith("/") or not is_file_name(own))
        above.append((column, (folder if own in ("", ".") else f"{folder}{own}/") if is_folder else None))
