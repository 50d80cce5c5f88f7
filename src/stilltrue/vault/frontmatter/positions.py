"""Where each key and value of a frontmatter block stands in the text, from a parser's source marks."""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any, Literal, NamedTuple

from stilltrue.errors import TextError
from stilltrue.patterns import regex
from stilltrue.vault.frontmatter.block import Block, KeyPath

_GAP = r"(?:\s|#[^\n]*+)*+"
_COLON = regex(_GAP + ":")
_DASH = regex(_GAP + "-")
# Block scalars, explicit keys, aliases, tags, directives, and what YAML 1.1 takes for a line end.
_RARE_FORM = regex(r"(?:^|[\s\[{,])[|>?&*!%]|[\x85\u2028\u2029\ufeff]|\r(?!\n)")


_Kind = Literal["scalar", "alias", "mapping", "sequence"]


class Span(SimpleNamespace):
    def __init__(self, kind: _Kind, start: int, end: int, style: str | None = None) -> None:
        self.kind, self.start = kind, start
        self.end = end  # just after its last character: never in a following comment or blank line
        self.style = style  # a scalar's quote or block indicator, or "flow"
        self.entries: dict[str | int, EntryPosition] = {}

    def nearest(self, path: KeyPath) -> "EntryPosition":
        """The entry at `path`, or else its nearest owner."""
        entry = EntryPosition(0, None, self)
        for step in path:
            if step not in entry.value.entries:
                break
            entry = entry.value.entries[step]
        return entry


class EntryPosition(NamedTuple):
    start: int  # of the key, or of a list item's dash
    after_indicator: int | None  # just after the colon or dash, where there is one
    value: Span

    @property
    def end(self) -> int:
        return self.value.end


def read_spans(text: str, block: Block) -> Span:
    """The block's top mapping. The block must already have passed `read_properties`."""
    # libyaml is ten times faster than ruamel, and gives the same marks for the everyday forms.
    if not _RARE_FORM.search(text[block.start : block.end]):
        return spans_by_libyaml(text, block)
    return spans_by_ruamel(text, block)


def spans_by_libyaml(text: str, block: Block) -> Span:
    from stilltrue.vault.frontmatter.yaml12 import Yaml12Loader

    return _top_mapping(text, block, iter(Yaml12Loader(text[block.start : block.end]).get_event, None))


def spans_by_ruamel(text: str, block: Block) -> Span:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    events = YAML(typ="safe", pure=True).parse(text[block.start : block.end])
    try:
        return _top_mapping(text, block, events)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", error)
        line = mark.line + 2 if mark else 1
        raise TextError(f"the frontmatter cannot be edited safely: {problem}. Simplify it", line) from error
    finally:
        events.close()


def _top_mapping(text: str, block: Block, events: Iterator[Any]) -> Span:
    for event in events:
        if type(event).__name__ == "MappingStartEvent":
            return _SpanReader(text, block.start, events).span(event)
    return Span("mapping", block.end, block.end)


def line_of(text: str, block: Block, path: KeyPath) -> int:
    """The line of the key or item at `path`, or of its nearest owner."""
    try:
        return text.count("\n", 0, read_spans(text, block).nearest(path).start) + 1
    except TextError:
        return 1


def scalars(value: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """All that a value holds at any depth, in the order of the text."""
    if isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from scalars(item, (*path, step))
    else:
        yield path, value


class _SpanReader:
    def __init__(self, text: str, offset: int, events: Iterator[Any]) -> None:
        self.text, self.offset, self.events = text, offset, events

    def span(self, event: Any) -> Span:
        start, end = self.offset + event.start_mark.index, self.offset + event.end_mark.index
        kind = type(event).__name__
        if kind == "AliasEvent":
            return Span("alias", start, end)
        if kind == "ScalarEvent":
            if event.style in ("|", ">") and not event.value.endswith("\n\n"):
                end = start + len(self.text[start:end].rstrip())
            return Span("scalar", start, end, event.style or None)
        is_mapping = kind == "MappingStartEvent"
        span = Span("mapping" if is_mapping else "sequence", start, end, "flow" if event.flow_style else None)
        # A list that is not indented under its key starts after its first dash.
        cursor = end - 1 if not is_mapping and end > start and self.text[end - 1] == "-" else end
        while not type(item := next(self.events)).__name__.endswith("EndEvent"):
            entry = self._pair(item) if is_mapping else self._item(item, cursor, span.style == "flow")
            span.entries[getattr(item, "value", entry.start) if is_mapping else len(span.entries)] = entry
            cursor = entry.end
        if span.style == "flow":
            span.end = self.offset + item.end_mark.index
        else:
            span.start, span.end = min(start, next(iter(span.entries.values())).start), cursor
        return span

    def _pair(self, key_event: Any) -> EntryPosition:
        key = self.span(key_event)
        colon = _COLON.match(self.text, key.end)
        return self._entry(key.start, colon.end() if colon else None, next(self.events), key.end)

    def _item(self, event: Any, cursor: int, flow: bool) -> EntryPosition:
        if not flow and (dash := _DASH.match(self.text, cursor)):
            return self._entry(dash.end() - 1, dash.end(), event, dash.end())
        value = self.span(event)
        return EntryPosition(value.start, None, value)

    def _entry(self, start: int, after_indicator: int | None, event: Any, fallback: int) -> EntryPosition:
        value = self.span(event)
        if value.kind == "scalar" and value.start == value.end:
            # ruamel places an empty value at the next key.
            value.start = value.end = after_indicator or fallback
        return EntryPosition(start, after_indicator, value)
