"""Change one note's tags, in its frontmatter and its body, and leave the others as they are written."""

import re
from collections.abc import Callable
from typing import Any

from stilltrue.errors import TextError
from stilltrue.migrate.relink import replace_stretches
from stilltrue.vault.note import Note
from stilltrue.vault.spans import KeyPath
from stilltrue.vault.splice import REMOVE
from stilltrue.vault.tags import Tag
from stilltrue.vault.vault import folded

_WORD = re.compile(r"(?P<gap>[\s,]*+)(?P<hash>#?)(?P<name>[^\s,]+)")
_ONLY_TAGS = re.compile(r"\ufeff?(?:[ \t]*+#[^\s#]++)++\s*")


def property_edits(note: Note, retag: Callable[[str], str | None], added: list[str]) -> dict[KeyPath, Any]:
    """`retag` gives each tag its new name, or None to drop it. No tag is made to appear twice."""
    key, value = note.key("tags"), note.get("tags")
    present = {folded(tag) for tag in note.tags if retag(tag) == tag}

    def word(found: re.Match[str]) -> str:
        new = retag(found["name"])
        if new == found["name"]:
            return found[0]
        if new is None or folded(new) in present:
            return ""
        present.add(folded(new))
        return found["gap"] + found["hash"] + new

    def retagged(item: Any) -> Any:
        if not isinstance(item, str) or (new := _WORD.sub(word, item)) == item:
            return item
        return new.lstrip(", ") or REMOVE

    items = [retagged(item) for item in (value if isinstance(value, list) else [value])]
    added = [tag for tag in added if folded(tag) not in present]
    if isinstance(value, list):
        return {(key, index): item for index, item in enumerate(items + added)}
    if not added:
        return {(key,): [] if items[0] is REMOVE else items[0]} if items[0] != value else {}
    if isinstance(value, dict):
        raise TextError("`tags` is not a list. Write it as one", note.line(key))
    if isinstance(items[0], str) and (separator := re.search(r"(?<=\S)[\s,]+(?=\S)", items[0])):
        return {(key,): separator[0].join([items[0], *added])}
    return {(key,): [item for item in items if item not in (None, "", REMOVE)] + added}


def stands_alone(text: str, tag: Tag) -> bool:
    """Whether its line holds only tags. One in a sentence or a task may not be about the whole note."""
    return bool(_ONLY_TAGS.fullmatch(text, *_line_around(text, tag)))


def retagged_body(text: str, renamed: dict[Tag, str], dropped: list[Tag]) -> str:
    """The dropped tags must stand alone. A line that loses its last one goes too."""
    cuts = [(tag.start, tag.end, name) for tag, name in renamed.items()]
    for (start, end), tags in _by_line(text, dropped).items():
        if len(tags) == text.count("#", start, end):
            cuts.append((start + text.startswith("\ufeff", start), end, ""))
            continue
        for tag in tags:
            after = text[tag.end : end].rstrip("\r\n")
            is_leading = text.count("#", start, tag.start) == tags.index(tag) + 1
            gap_before = len(text[start : tag.start - 1]) - len(text[start : tag.start - 1].rstrip())
            gap_after = len(after) - len(after.lstrip())
            first, last = (0, gap_after) if is_leading else (gap_before, 0)
            cuts.append((tag.start - 1 - first, tag.end + last, ""))
    return replace_stretches(text, cuts)


def _by_line(text: str, tags: list[Tag]) -> dict[tuple[int, int], list[Tag]]:
    lines: dict[tuple[int, int], list[Tag]] = {}
    for tag in tags:
        lines.setdefault(_line_around(text, tag), []).append(tag)
    return lines


def _line_around(text: str, tag: Tag) -> tuple[int, int]:
    return text.rfind("\n", 0, tag.start) + 1, text.find("\n", tag.end) + 1 or len(text)
