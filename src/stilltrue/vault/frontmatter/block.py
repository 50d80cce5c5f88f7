"""Find a note's frontmatter block and read it as Obsidian does: YAML 1.2, with dates left as text."""

import marshal
import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from stilltrue.errors import TextError
from stilltrue.patterns import regex

if TYPE_CHECKING:
    from frontmatter.default_handlers import YAMLHandler

KeyPath = tuple[str | int, ...]

BOM = "\ufeff"
MAX_BLOCK_CHARACTERS = 1_000_000

# The library's own pattern also takes `----`, and swallows the blank lines after a fence.
_FENCE = regex(r"^---[ \t]*(?:\r?\n|\Z)", re.MULTILINE)
_PROPERTY_LINE = regex(r"[\w-]+:(?:[ \t]|\r?$)", re.MULTILINE)
_YAML_LINE = regex(r"[\w-]+:(?:[ \t].*)?|[ \t].*|- .*|#.*|")


class Block(NamedTuple):
    """Offsets into the note's text. A note with no frontmatter has an empty block at its start."""

    start: int  # of the YAML
    end: int
    body_start: int

    @property
    def exists(self) -> bool:
        return self.body_start > self.end


@cache
def _handler() -> "YAMLHandler":
    from frontmatter.default_handlers import YAMLHandler

    return YAMLHandler(fm_boundary=_FENCE)


def find_block(text: str) -> Block:
    start = len(BOM) if text.startswith(BOM) else 0
    if text.startswith("---", start) and _handler().detect(text[start:]):
        try:
            source, body = _handler().split(text[start:])
        except ValueError:
            return Block(start, start, start)
        first = text.index("\n") + 1
        return Block(first, first + len(source), len(text) - len(body))
    return Block(start, start, start)


def read_properties(text: str, block: Block) -> dict[str, Any]:
    """The note's properties, or TextError with the line of the note at fault."""
    _refuse_stray_block(text, block)
    if block.end - block.start > MAX_BLOCK_CHARACTERS:
        raise TextError(f"the frontmatter is over {MAX_BLOCK_CHARACTERS:,} characters. Move some to the body")
    if block.start == block.end:
        return {}
    properties = marshal.loads(_loaded(text[block.start : block.end]))
    if not isinstance(properties, dict | None):
        raise TextError("the frontmatter is not a set of properties. Write each as `key: value`", 2)
    return properties or {}


@lru_cache(maxsize=2**11)  # what a splice has verified is read again before and after it is written
def _loaded(source: str) -> bytes:
    """Packed, so that each caller gets values of its own."""
    from stilltrue.vault.frontmatter.yaml12 import Yaml12Loader, located_errors

    with located_errors(source, first_line=2):
        return marshal.dumps(_handler().load(source, Loader=Yaml12Loader))


def _refuse_stray_block(text: str, block: Block) -> None:
    """Properties that Obsidian does not see. Writing to such a note would bury them under a second block."""
    start = len(text) - len(text[block.body_start :].lstrip())
    if not text.startswith("---", start) or not (opening := _FENCE.match(text, start)):
        return
    if not _PROPERTY_LINE.match(text, opening.end()):
        return
    closing = _FENCE.search(text, opening.end())
    line = text.count("\n", 0, start) + 1
    if closing is None:
        if not block.exists:
            raise TextError("the frontmatter is never closed. End it with a line of `---`", line)
    elif all(map(_YAML_LINE.fullmatch, text[opening.end() : closing.start()].splitlines())):
        if block.exists:
            raise TextError("a second frontmatter block follows the first. Merge the two", line)
        raise TextError("the frontmatter must start on the first line. Delete the blank lines above", line)


def line_end_of(text: str) -> str:
    first = text.find("\n")
    return "\r\n" if first > 0 and text[first - 1] == "\r" else "\n"
