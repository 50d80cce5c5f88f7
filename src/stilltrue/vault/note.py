"""One Markdown file: its bytes, its text and its properties."""

import re
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from stilltrue.cache import Cache, digest
from stilltrue.config import VaultConfig
from stilltrue.errors import Problem, TextError
from stilltrue.patterns import regex
from stilltrue.vault.dates import read_date
from stilltrue.vault.documents import is_shown
from stilltrue.vault.frontmatter.block import BOM, Block, find_block, read_properties
from stilltrue.vault.readings import remembered_each

MAX_NOTE_BYTES = 10 * 2**20

TYPES = ("decision", "architecture", "debugging", "runbook", "reference", "index")
STATUSES = ("draft", "active", "stale", "deprecated", "superseded", "archived")
RETIRED_STATUSES = frozenset({"deprecated", "superseded", "archived"})
RELATIONS = (
    "depends_on",
    "implements",
    "supersedes",
    "superseded_by",
    "amends",
    "relates_to",
    "caused_by",
    "fixed_by",
)

_LINKED_NAME = regex(r"^\[\[(?:[^|]*/)?([^|#/]*).*\]\]$")

_Reading = tuple[tuple[int, ...], dict[str, Any], tuple[int, str] | None]  # block, properties, fault


class _Parts(NamedTuple):
    path: str  # from the vault's root, with `/`, as spelled on disk
    data: bytes
    text: str  # with its BOM and line ends
    block: Block
    properties: dict[str, Any]
    problem: Problem | None = None


class Note(_Parts):
    """A note with a `problem` has no properties and must not be written. Its text is a best effort."""

    @property
    def body(self) -> str:
        return self.text[self.block.body_start :]

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2].rpartition(".")[0]

    @property
    def title(self) -> str:
        return self.word("title") or self.name

    @cached_property
    def status(self) -> str:
        return self.word("status").lower() or "active"

    @cached_property
    def type(self) -> str:
        return self.word("type").lower()

    @property
    def has_type(self) -> bool:
        """Basic Memory writes `type: note` into a note that has no type."""
        return self.type not in ("", "note")

    @cached_property
    def project(self) -> str:
        """The first that `project` names, else that of the first `project/x` tag."""
        tagged = (tag[len("project/") :] for tag in self.tags if is_project_tag(tag))
        named = "".join(self.words("project")[:1])[:500]
        return _LINKED_NAME.sub(r"\1", named) or next(tagged, "")

    @cached_property
    def tags(self) -> list[str]:
        """The tags in the frontmatter, without `#`."""
        words = " ".join(self.words("tags")).replace(",", " ").split()
        return [word.removeprefix("#") for word in words]

    @property
    def aliases(self) -> list[str]:
        return self.words("aliases") or self.words("alias")

    def key(self, name: str) -> str:
        """How this note spells the property `name`."""
        return name if name in self.properties else self._spellings.get(name, name)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {plain_key(key): key for key in reversed(self.properties)}

    def get(self, name: str) -> Any:
        return self.properties.get(self.key(name))

    def word(self, name: str) -> str:
        """A property as text, or "". Obsidian's list editor makes `[active]` of `active`."""
        if (value := self.get(name)) is None:
            return ""
        return value.strip() if isinstance(value, str) else ", ".join(_words(value))

    def words(self, name: str) -> list[str]:
        """A property's items as text, whether it is a list or one value."""
        return _words(self.get(name))

    def date(self, name: str) -> date | None:
        """None when the property is absent or empty, and TextError when it is no date."""
        text = self.word(name)
        try:
            return read_date(text) if text else None
        except ValueError as error:
            raise TextError(f"{name}: {error}. Write it as YYYY-MM-DD", self.line(name)) from error

    def line(self, *path: str | int) -> int:
        """The line of a property, or of a value inside one, or 1."""
        key, inner = self.key(str(path[0])) if path else "", path[1:]
        if key not in self.properties:
            return 1
        # Parsing the YAML again is the last resort.
        plain = -1 if inner else self.text.find(f"\n{key}:", self.block.start - 1, self.block.end)
        if plain >= 0:
            return self.text.count("\n", 0, plain) + 2
        from stilltrue.vault.frontmatter.positions import line_of

        return line_of(self.text, self.block, (key, *inner))


def _words(value: Any) -> list[str]:
    if isinstance(value, list):
        return [word for item in value for word in _words(item)]
    return [word] if value is not None and (word := str(value).strip()) else []


def known_types(config: VaultConfig) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*TYPES, *(word.strip().lower() for word in config.types))))


def known_statuses(config: VaultConfig) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*STATUSES, *(word.strip().lower() for word in config.statuses))))


def is_project_tag(tag: str) -> bool:
    return tag.lower().startswith("project/")


def plain_key(key: str) -> str:
    """`code_refs` for `Code-Refs`."""
    return key.lower().replace("-", "_").replace(" ", "_")


def spelled_key(mapping: dict[str, Any], name: str) -> str:
    """The key of `mapping` that means `name`, or `name` if there is none."""
    if name in mapping:
        return name
    return next((key for key in mapping if len(key) == len(name) and plain_key(key) == name), name)


def unreadable_note(path: str, message: str) -> Note:
    return Note(path, b"", "", Block(0, 0, 0), {}, Problem(path, 1, message))


def note_key(data: bytes) -> str:
    """Of its block, properties and fault in the cache."""
    return digest("note", data)


def parse_notes(files: dict[str, bytes], cache: Cache) -> list[Note]:
    """As `parse_note` for each, using every core for those that the cache does not know."""
    # One with no frontmatter is read sooner than it is looked up.
    with_yaml = ((path, data) for path, data in files.items() if b"---" in data[:6])
    keys = {path: note_key(data) for path, data in with_yaml if len(data) <= MAX_NOTE_BYTES}
    readings = remembered_each(cache, keys, lambda path: _read(files[path].decode(errors="replace")))
    return [_note(path, data, readings.get(path)) for path, data in files.items()]


def parse_note(path: str, data: bytes, cache: Cache | None = None) -> Note:
    return parse_notes({path: data}, cache)[0] if cache else _note(path, data, None)


def _note(path: str, data: bytes, reading: _Reading | None) -> Note:
    if len(data) > MAX_NOTE_BYTES:
        return unreadable_note(path, f"the note is over {MAX_NOTE_BYTES >> 20} MiB. Split it, or exclude it")
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        text = data.decode(errors="replace")
        line = data.count(b"\n", 0, error.start) + 1
        problem = Problem(path, line, "the note is not UTF-8. Save it as UTF-8")
        return Note(path, data, text, find_block(text), {}, problem)
    block, properties, fault = reading or _read(text)
    if fault and not is_shown(path) and Block(*block).exists and not conflict_line(text):
        fault = None  # agents take frontmatter that is no YAML, such as `globs: *.ts`, and we never write it
    return Note(path, data, text, Block(*block), properties, fault and Problem(path, *fault))


def _read(text: str) -> _Reading:
    block = find_block(text)
    if "\0" in text[:4]:
        return tuple(block), {}, (1, "the note is UTF-16 or binary, not UTF-8. Save it as UTF-8")
    if text.removeprefix(BOM).startswith("---\r") and "\n" not in text:
        return tuple(block), {}, (1, "the note's lines end in a lone CR. Save it with LF line ends")
    try:
        return tuple(block), read_properties(text, block), None
    except TextError as error:
        conflict = conflict_line(text)
        return tuple(block), {}, (conflict, CONFLICTED) if conflict else (error.line, str(error))


CONFLICTED = "the note has git conflict markers. Resolve the conflict"
_CONFLICT_MARKER = regex(r"^(?:<{7}|>{7})(?: |\r?$)", re.MULTILINE)


def conflict_line(text: str) -> int | None:
    """The line of the first git conflict marker."""
    if "<<<<<<<" not in text or ">>>>>>>" not in text:
        return None
    from stilltrue.vault.markdown.blocks import unfenced_matches

    markers = unfenced_matches(_CONFLICT_MARKER, text)
    return text.count("\n", 0, markers[0].start()) + 1 if markers else None
