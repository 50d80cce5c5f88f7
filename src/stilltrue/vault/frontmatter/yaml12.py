"""PyYAML's C parser under the rules of YAML 1.2's core schema, with limits."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import yaml
from yaml.events import AliasEvent, MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent

from stilltrue.errors import TextError
from stilltrue.patterns import regex

MAX_DEPTH = 64
MAX_ALIASED_VALUES = 100_000

_WORDS: dict[str, Any] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = regex(
    r"(?P<decimal>[-+]?[0-9]{1,100})|(?P<based>0o[0-7]{1,100}|0x[0-9a-fA-F]{1,100})"
    r"|(?P<real>[-+]?(?:\.[0-9]+|[0-9]+\.[0-9]*|[0-9]+(?=[eE]))(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<infinite>[-+]?\.(?:inf|Inf|INF))"
)
_TOO_DEEP = f"it is nested over {MAX_DEPTH} levels deep. Flatten it"
_Parser: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def plain_value(text: str) -> Any:
    """What an unquoted scalar means. `.nan` stays text, since a value must equal itself."""
    if text in _WORDS:
        return _WORDS[text]
    number = _NUMBER.fullmatch(text)
    match number and number.lastgroup:
        case "decimal":
            return int(text)
        case "based":
            return int(text, 0)
        case "real":
            return float(text)
        case "infinite":
            return float(text.replace(".", ""))
    return text


class Yaml12Loader(_Parser):  # type: ignore[misc]
    """Builds values from events: twice as fast as through nodes, and deep nesting cannot crash the C code."""

    def get_single_data(self) -> Any:
        self._anchored: dict[str, Any] = {}
        self._aliased = 0
        self.get_event()
        if isinstance(self.get_event(), yaml.StreamEndEvent):
            return None
        value = self._value(self.get_event(), 0)
        self.get_event()
        if not isinstance(event := self.get_event(), yaml.StreamEndEvent):
            raise _fault("it holds a second document. Merge the two", event)
        return value

    def _value(self, event: Any, depth: int) -> Any:
        value: Any
        kind = type(event)
        if kind is ScalarEvent:
            is_text = event.style or event.tag in ("!", "tag:yaml.org,2002:str")
            value = event.value if is_text else plain_value(event.value)
        elif kind is AliasEvent:
            if event.anchor not in self._anchored:
                raise _fault(f"the alias *{event.anchor} names nothing. Put the value in quotes", event)
            return self._expand(self._anchored[event.anchor], event, depth)
        elif depth >= MAX_DEPTH:
            raise _fault(_TOO_DEEP, event)
        elif kind is MappingStartEvent:
            value = {}
            while type(item := self.get_event()) is not MappingEndEvent:
                built = self._value(item, depth + 1)
                key = item.value if type(item) is ScalarEvent else str(built)
                if key in value:
                    raise _fault(f"the key `{key}` appears twice. Keep one", item)
                value[key] = self._value(self.get_event(), depth + 1)
        else:
            value = []
            while type(item := self.get_event()) is not SequenceEndEvent:
                value.append(self._value(item, depth + 1))
        if event.anchor:
            self._anchored[event.anchor] = value
        return value

    def _expand(self, value: Any, event: Any, depth: int) -> Any:
        self._aliased += 1 + (len(value) // 64 if isinstance(value, str) else 0)
        if self._aliased > MAX_ALIASED_VALUES or depth > MAX_DEPTH:
            limit = f"{MAX_ALIASED_VALUES:,} values or {MAX_DEPTH} levels"
            raise _fault(f"its aliases expand past {limit}. Use fewer", event)
        if isinstance(value, dict):
            return {key: self._expand(item, event, depth + 1) for key, item in value.items()}
        if isinstance(value, list):
            return [self._expand(item, event, depth + 1) for item in value]
        return value


class _RefusedError(yaml.MarkedYAMLError):
    """Its problem comes with a remedy, unlike the parser's own."""


def _fault(problem: str, event: Any) -> _RefusedError:
    return _RefusedError(problem=problem, problem_mark=event.start_mark)


@contextmanager
def located_errors(source: str, first_line: int) -> Iterator[None]:
    """Turn the parser's errors into TextError."""
    try:
        yield
    except yaml.MarkedYAMLError as error:
        # For an unclosed quote or bracket the parser gives up far below the line at fault.
        unclosed = any(word in (error.context or "") for word in ("quoted", "flow", "simple key"))
        mark = error.context_mark if unclosed else error.problem_mark
        if isinstance(error, _RefusedError):
            message = f"the frontmatter cannot be read: {error.problem}"
        elif "nesting depth" in (error.problem or ""):  # libyaml reads ahead, and has a limit of its own
            message = f"the frontmatter cannot be read: {_TOO_DEEP}"
        else:
            remedy = "Correct this line; a value with special characters needs quotes"
            message = f"the frontmatter is not valid YAML: {error.problem}. {remedy}"
        raise TextError(message, first_line + (mark.line if mark else 0)) from error
    except yaml.reader.ReaderError as error:
        line = first_line + source.encode()[: error.position].count(b"\n")
        raise TextError("the frontmatter holds a control character. Delete it", line) from error
