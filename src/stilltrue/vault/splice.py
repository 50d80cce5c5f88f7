"""Change values in a note's frontmatter, and no other byte."""

import copy
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from stilltrue.errors import TextError
from stilltrue.vault.frontmatter import Block, find_block, line_end_of, read_properties
from stilltrue.vault.spans import Entry, KeyPath, Span, line_of, read_spans

REMOVE: Any = object()

Edits = Mapping[KeyPath, Any]
_Cut = tuple[int, int, str]

_COMMA = re.compile(r"(?:\s|#[^\n]*+)*+(,[ \t]*)")


def splice(text: str, edits: Edits) -> str:
    """Set each key path to its value, or REMOVE it. An index past a list's end appends.

    Paths refer to the text as given, and none may lie inside another. Raises TextError rather than
    return a text that does not read back as intended.
    """
    block = find_block(text)
    properties = read_properties(text, block)
    by_owner: dict[KeyPath, dict[str | int, Any]] = defaultdict(dict)
    for path, value in edits.items():
        if not _same(_value_at(properties, path), value):
            by_owner[path[:-1]][path[-1]] = value
    if not by_owner:
        return text
    body = text[block.body_start :]
    if not block.exists:
        text = text[: block.start] + f"---{line_end_of(text)}" * 2 + body
        block = find_block(text)
    result = _Splicer(text, block).apply(by_owner)
    if not _reads_as(result, _edited(properties, by_owner), body):
        owner = next(iter(by_owner))
        raise TextError(
            "this frontmatter cannot be edited without changing something else. "
            "Write it without YAML aliases or other rare forms",
            line_of(text, block, (*owner, next(iter(by_owner[owner])))),
        )
    return result


def _value_at(value: Any, path: KeyPath) -> Any:
    try:
        for step in path:
            value = value[step]
    except LookupError:
        return REMOVE
    return value


def _same(old: Any, new: Any) -> bool:
    return type(old) is type(new) and bool(old == new)


def _edited(properties: dict[str, Any], by_owner: Mapping[KeyPath, dict[str | int, Any]]) -> dict[str, Any]:
    result = copy.deepcopy(properties)
    for owner, changes in [(_value_at(result, path), changes) for path, changes in by_owner.items()]:
        merged = (owner if isinstance(owner, dict) else dict(enumerate(owner))) | changes
        kept = {key: value for key, value in merged.items() if value is not REMOVE}
        owner.clear()
        if isinstance(owner, dict):
            owner.update(kept)
        else:
            owner.extend(kept.values())
    return result


def _reads_as(text: str, properties: dict[str, Any], body: str) -> bool:
    block = find_block(text)
    try:
        return text[block.body_start :] == body and read_properties(text, block) == properties
    except TextError:
        return False


class _Splicer:
    def __init__(self, text: str, block: Block) -> None:
        from stilltrue.vault import yaml_text

        self.text, self.block, self.line_end = text, block, line_end_of(text)
        self.top = read_spans(text, block)
        self.yaml = yaml_text

    def apply(self, by_owner: Mapping[KeyPath, dict[str | int, Any]]) -> str:
        # Deepest first, so that of two additions at one place the inner one stays inside.
        owners = sorted(by_owner, key=len, reverse=True)
        cuts = [cut for path in owners for cut in self._cuts(path, by_owner[path])]
        pieces, cursor = [], 0
        for start, end, replacement in sorted(cuts, key=lambda cut: cut[:2]):
            pieces += [self.text[cursor:start], replacement]
            cursor = max(cursor, end)
        return "".join(pieces) + self.text[cursor:]

    def _cuts(self, path: KeyPath, changes: dict[str | int, Any]) -> Iterator[_Cut]:
        owner, holder = self.top, None
        for step in path:
            if step not in owner.entries or owner.entries[step].value.kind == "alias":
                return
            holder = owner.entries[step]
            owner = holder.value
        added = {key: value for key, value in changes.items() if key not in owner.entries}
        removed = {key for key, value in changes.items() if value is REMOVE}
        for key, entry in owner.entries.items():
            if key in changes and key not in removed:
                yield from self._replace(entry, key, changes[key], owner.style == "flow")
        if owner.style == "flow":
            yield from self._reshape_flow(owner, removed, added)
            return
        yield from (self._remove_lines(entry) for key, entry in owner.entries.items() if key in removed)
        if added:
            yield self._add_lines(owner, added)
        elif holder and holder.after_indicator and len(removed) == len(owner.entries):
            yield holder.after_indicator, holder.after_indicator, " []" if owner.kind == "sequence" else " {}"

    def _replace(self, entry: Entry, key: str | int, value: Any, in_flow: bool) -> Iterator[_Cut]:
        old = entry.value
        multiline = old.kind in ("mapping", "sequence") and old.style != "flow"
        if in_flow or not (multiline or (self.yaml.needs_lines(value) and old.style != "flow")):
            lead = "" if old.start < old.end else " " if entry.after_indicator else ": "
            yield old.start, self._end(old), lead + self.yaml.inline(value, old.style, in_flow)
            return
        # A comment after the old value stays on the first line.
        first, *rest = self.yaml.entry_lines(key, value)
        start = entry.after_indicator or entry.start
        yield (
            start,
            self._end(old),
            first[1:] if isinstance(key, int) else first[len(self.yaml.inline(key)) + 1 :],
        )
        next_line = self._next_line(old.end)
        yield next_line, next_line, self._indented(rest, entry.start)

    def _add_lines(self, owner: Span, added: dict[str | int, Any]) -> _Cut:
        lines = [line for key, value in added.items() for line in self.yaml.entry_lines(key, value)]
        first = next(iter(owner.entries.values()), None)
        at = self.block.end if owner is self.top else self._next_line(owner.end)
        return at, at, self._indented(lines, first.start if first else self.block.end)

    def _remove_lines(self, entry: Entry) -> _Cut:
        line_start, next_line = self._line_start(entry.start), self._next_line(entry.end)
        if self.text[entry.end : next_line].strip():
            comment = self.text.index("#", entry.end)
            return entry.start, comment, ""
        if self.text[line_start : entry.start].strip():
            return entry.start, self._end(entry.value), ""  # the first key of a list item: its dash stays
        return line_start, next_line, ""

    def _reshape_flow(
        self, owner: Span, removed: set[str | int], added: dict[str | int, Any]
    ) -> Iterator[_Cut]:
        entries = list(owner.entries.values())
        kept = [entry for key, entry in owner.entries.items() if key not in removed]
        commas = {entry.start: _COMMA.match(self.text, entry.end) for entry in entries}
        for key in removed:
            entry = owner.entries[key]
            yield entry.start, entry.end, ""
            if comma := commas[entry.start]:
                yield *comma.span(1), ""
        if kept and not commas[entries[-1].start] and (comma := commas[kept[-1].start]):
            yield *comma.span(1), ""
        if added:
            new = self.yaml.inline(added if owner.kind == "mapping" else list(added.values()))[1:-1]
            at = kept[-1].end if kept else owner.end - 1
            yield at, at, f", {new}" if kept else new

    def _end(self, span: Span) -> int:
        """The span's end, short of the line ends that a `|+` scalar owns."""
        return span.start + len(self.text[span.start : span.end].rstrip("\r\n"))

    def _line_start(self, offset: int) -> int:
        return self.text.rfind("\n", 0, offset) + 1

    def _next_line(self, offset: int) -> int:
        return self.text.index("\n", offset - 1) + 1

    def _indented(self, lines: list[str], like: int) -> str:
        indent = " " * (like - self._line_start(like))
        return "".join(f"{indent}{line}{self.line_end}" for line in lines)
