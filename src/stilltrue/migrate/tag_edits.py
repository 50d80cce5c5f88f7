"""Change one note's tags, in its frontmatter and its body, and leave the others as they are written."""

import re
from collections.abc import Callable
from typing import Any

from stilltrue.errors import TextError
from stilltrue.paths import folded
from stilltrue.patterns import regex
from stilltrue.vault.frontmatter.block import KeyPath
from stilltrue.vault.frontmatter.splice import REMOVE
from stilltrue.vault.note import Note
from stilltrue.vault.stretches import replace_stretches
from stilltrue.vault.tags import Tag

_WORD = regex(r"(?<![\s,])(?P<gap>[\s,]*+)(?P<hash>#?)(?P<name>[^\s,]+)")
_SPACED_TAG = regex(r"[ \t]*+#(?P<name>[^\s#]++)")
_ONLY_TAGS = regex(r"(?:^|(?<=\A\ufeff))(?:[ \t]*+#[^\s#]++)++[ \t\r]*+(?:\n|\Z)", re.MULTILINE)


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


def on_lines_of_tags(text: str, tags: list[Tag]) -> list[Tag]:
    """Those whose line holds only tags. One in a sentence or a task may not be about the whole note."""
    lines = _ONLY_TAGS.finditer(text) if tags else ()
    spans = {word.span("name") for line in lines for word in _SPACED_TAG.finditer(text, *line.span())}
    return [tag for tag in tags if (tag.start, tag.end) in spans]


def retagged_body(text: str, renamed: dict[Tag, str], dropped: list[Tag]) -> str:
    """The dropped tags must be on lines of tags. A line that loses its last one goes too."""
    cuts = [(tag.start, tag.end, name) for tag, name in renamed.items()]
    gone = {tag.start for tag in dropped}
    for line in _ONLY_TAGS.finditer(text) if gone else ():
        words = list(_SPACED_TAG.finditer(text, *line.span()))
        kept = next((word for word in words if word.start("name") not in gone), None)
        if kept is None:
            cuts.append((*line.span(), ""))
            continue
        cuts.append((words[0].start("name"), kept.start("name"), ""))
        cuts += [
            (*word.span(), "") for word in words if word.start("name") in gone and word.start() > kept.start()
        ]
    return replace_stretches(text, cuts)
