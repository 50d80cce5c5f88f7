"""Change values in a note's frontmatter, and no other byte."""

import marshal
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from stilltrue.errors import TextError
from stilltrue.patterns import regex
from stilltrue.vault.frontmatter.block import Block, KeyPath, find_block, line_end_of, read_properties
from stilltrue.vault.frontmatter.positions import EntryPosition, Span, line_of, read_spans
from stilltrue.vault.stretches import replace_stretches

REMOVE: Any = object()

Edits = Mapping[KeyPath, Any]
_Cut = tuple[int, int, str]

_COMMA = regex(r"(?:\s|#[^\n]*+)*+(,[ \t]*)")


def splice(text: str, edits: Edits, properties: dict[str, Any] | None = None) -> str:
    """Set each key path to its value, or REMOVE it. An index past a list's end appends.

    Paths refer to the text as given, and none may lie inside another. Raises TextError rather than
    return a text that does not read back as intended. `properties` are the text's own, if they are known.
    """
    block = find_block(text)
    properties = read_properties(text, block) if properties is None else properties
    by_owner = _by_owner(properties, edits)
    if not by_owner:
        return text
    body = text[block.body_start :]
    if not block.exists:
        text = text[: block.start] + f"---{line_end_of(text)}" * 2 + body
        block = find_block(text)
    for path, changes in by_owner.items():
        holder = value_at(properties, path)
        if not all(isinstance(holder, list if isinstance(key, int) else dict) for key in changes):
            shape = "a list" if isinstance(next(iter(changes)), int) else "a set of `key: value` lines"
            name = ".".join(map(str, path))
            raise TextError(f"`{name}` is not {shape}. Write it as one", line_of(text, block, path))
    result = _Splicer(text, block).apply(by_owner)
    if not _reads_as(result, _edited(properties, by_owner), body):
        owner = next(iter(by_owner))
        raise TextError(
            "this frontmatter cannot be edited without changing something else. "
            "Write it without YAML aliases or other rare forms",
            line_of(text, block, (*owner, next(iter(by_owner[owner])))),
        )
    return result


def _by_owner(properties: dict[str, Any], edits: Edits) -> dict[KeyPath, dict[str | int, Any]]:
    """The edits that change something, under the mapping or list that each belongs to."""
    by_owner: dict[KeyPath, dict[str | int, Any]] = defaultdict(dict)
    for path, value in edits.items():
        if not _same(value_at(properties, path), value):
            by_owner[path[:-1]][path[-1]] = value
    # An owner that is absent or empty is itself a new value.
    while void := [path for path in by_owner if _is_void(value_at(properties, path), by_owner[path])]:
        path = max(void, key=len)
        values = by_owner.pop(path)
        is_list = all(isinstance(key, int) for key in values)
        by_owner[path[:-1]][path[-1]] = list(values.values()) if is_list else values
    return by_owner


def _is_void(owner: Any, changes: dict[str | int, Any]) -> bool:
    """A template's `[]` too, where its new items would make one unreadable line."""
    is_records = all(isinstance(key, int) and isinstance(item, dict) for key, item in changes.items())
    return owner in (None, REMOVE) or (owner == [] and is_records)


def value_at(value: Any, path: KeyPath) -> Any:
    try:
        for step in path:
            value = REMOVE if isinstance(value, str) else value[step]
    except (LookupError, TypeError):
        return REMOVE
    return value


def _same(old: Any, new: Any) -> bool:
    """Unlike `==`, tells true from 1."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(_same(old[key], new[key]) for key in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_same, old, new))
    return type(old) is type(new) and bool(old == new)


def _edited(properties: dict[str, Any], by_owner: Mapping[KeyPath, dict[str | int, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = marshal.loads(marshal.dumps(properties))  # a quick deep copy
    for owner, changes in [(value_at(result, path), changes) for path, changes in by_owner.items()]:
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
        from stilltrue.vault.frontmatter import yaml_text

        self.text, self.block, self.line_end = text, block, line_end_of(text)
        self.top = read_spans(text, block)
        self.yaml = yaml_text

    def apply(self, by_owner: Mapping[KeyPath, dict[str | int, Any]]) -> str:
        # Deepest first, so that of two additions at one place the inner one stays inside.
        owners = sorted(by_owner, key=len, reverse=True)
        cuts = (cut for path in owners for cut in self._cuts(path, by_owner[path]))
        return replace_stretches(self.text, cuts)

    def _cuts(self, path: KeyPath, changes: dict[str | int, Any]) -> Iterator[_Cut]:
        owner, holder = self.top, None
        for step in path:
            if step not in owner.entries or owner.entries[step].value.kind == "alias":
                return
            holder = owner.entries[step]
            owner = holder.value
        removed = {key for key in owner.entries if changes.get(key) is REMOVE}
        added = {key: new for key, new in changes.items() if key not in owner.entries and new is not REMOVE}
        for key, entry in owner.entries.items():
            if key in changes and key not in removed:
                yield from self._replace(entry, key, changes[key], owner.style == "flow")
        if owner.style == "flow":
            yield from self._reshape_flow(owner, removed, added)
            return
        yield from self._remove_entries(owner, removed)
        if added:
            yield self._add_lines(owner, added)
        elif holder and holder.after_indicator and len(removed) == len(owner.entries):
            yield holder.after_indicator, holder.after_indicator, " []" if owner.kind == "sequence" else " {}"

    def _replace(self, entry: EntryPosition, key: str | int, value: Any, in_flow: bool) -> Iterator[_Cut]:
        old = entry.value
        multiline = old.kind in ("mapping", "sequence") and old.style != "flow"
        start = entry.after_indicator or entry.start
        gains_records = not old.entries and isinstance(value, list) and dict in map(type, value)
        stays_flow = old.style == "flow" and not gains_records
        if in_flow or not (multiline or (self.yaml.needs_lines(value) and not stays_flow)):
            if value is None and not in_flow and self.text[start : old.start] == " ":
                yield start, self._end(old), ""
                return
            lead = "" if old.start < old.end else " " if entry.after_indicator else ": "
            yield old.start, self._end(old), lead + self.yaml.inline(value, old.style, in_flow)
            return
        first, *rest = self.yaml.entry_lines(key, value)
        first = first[1:] if isinstance(key, int) else first[len(self.yaml.inline(key)) + 1 :]
        next_line = self._next_line(old.end)
        if "\n" in self.text[start : old.start]:
            # The key's line stays, with its comment, and the old value's lines go.
            yield start, start, first
            yield self._line_start(old.start), next_line, self._indented(rest, entry.start)
        else:
            # A comment after the old value stays on the first line.
            yield start, self._end(old), first
            yield next_line, next_line, self._indented(rest, entry.start)

    def _remove_entries(self, owner: Span, removed: set[str | int]) -> Iterator[_Cut]:
        gone = [entry for key, entry in owner.entries.items() if key in removed]
        kept = next((entry for key, entry in owner.entries.items() if key not in removed), None)
        if gone and kept and self.text[self._line_start(gone[0].start) : gone[0].start].strip():
            # The first key of a list item: the next one moves up to the dash.
            leading = [entry for entry in gone if entry.start < kept.start]
            if "#" not in self.text[gone[0].start : kept.start] and leading:
                yield gone[0].start, kept.start, ""
                gone = gone[len(leading) :]
        yield from map(self._remove_lines, gone)

    def _add_lines(self, owner: Span, added: dict[str | int, Any]) -> _Cut:
        lines = [line for key, value in added.items() for line in self.yaml.entry_lines(key, value)]
        first = next(iter(owner.entries.values()), None)
        at = self.block.end if owner is self.top else self._next_line(owner.end)
        return at, at, self._indented(lines, first.start if first else self.block.end)

    def _remove_lines(self, entry: EntryPosition) -> _Cut:
        line_start, next_line = self._line_start(entry.start), self._next_line(entry.end)
        if self.text[entry.end : next_line].strip():
            return entry.start, max(entry.end, self.text.find("#", entry.end, next_line)), ""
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
