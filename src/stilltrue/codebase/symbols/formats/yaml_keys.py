"""YAML, from the parser's events, so that no tag is acted on and no alias is expanded in memory."""

from collections.abc import Iterator
from typing import Any

import yaml

from stilltrue.codebase.symbols.formats.keys import NULL, Value, of_documents, refuse_depth
from stilltrue.codebase.symbols.symbol import Definitions
from stilltrue.errors import TextError

_RESOLVER = yaml.resolver.Resolver()


def read(text: str) -> Definitions:
    events = yaml.parse(text, yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader)
    try:
        starts = (event for event in events if isinstance(event, yaml.DocumentStartEvent))
        return of_documents([_Document(events).value(next(events), 0) for _ in starts])
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise TextError(f"{f'line {mark.line + 1}' if mark else 'it'} is not valid YAML") from error


class _Document:
    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchored: dict[str, Value] = {}
        self._last_line = 1

    def value(self, event: Any, depth: int) -> Value:
        refuse_depth(depth)
        end = event.end_mark
        if not isinstance(event, yaml.ScalarEvent) or event.value or event.style:
            self._last_line = end.line + (end.column > 0)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchored:
                raise TextError(f"line {end.line + 1} has an alias of nothing before it")
            return self._anchored[event.anchor]
        value = _scalar(event) if isinstance(event, yaml.ScalarEvent) else self._collection(event, depth)
        if event.anchor:
            self._anchored[event.anchor] = value
        return value

    def _collection(self, start: Any, depth: int) -> Value:
        is_table, own_tag = isinstance(start, yaml.MappingStartEvent), start.tag or ""
        found = Value(("table" if is_table else "list") + (own_tag if own_tag.startswith("!") else ""))
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            first, value = event.start_mark.line + 1, self.value(event, depth + 1)
            key = (getattr(event, "value", None) or value.digests[1]) if is_table else None
            value = self.value(next(self._events), depth + 1) if is_table else value
            if key != "<<":
                found.add(key, value, (first, max(first, self._last_line)))
                continue
            for merged in (
                [item.value for item in value.members.values()] if value.content == "list" else [value]
            ):
                found.members = merged.members | found.members
        if start.flow_style and event.end_mark:
            self._last_line = event.end_mark.line + 1
        return found


def _scalar(event: yaml.ScalarEvent) -> Value:
    tag = event.tag or _RESOLVER.resolve(yaml.ScalarNode, event.value, event.implicit)
    kind = tag.removeprefix("tag:yaml.org,2002:")
    return Value(
        NULL if kind == "null" else f"{kind} {event.value.lower() if kind == 'bool' else event.value}"
    )
