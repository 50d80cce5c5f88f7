"""A script's own edits to properties and bodies, as a migration."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date
from typing import Any, TypeVar

from stilltrue.changes.plan import Change
from stilltrue.errors import StilltrueError, TextError
from stilltrue.migrate.migration import Migration, Skipped
from stilltrue.patterns import regex
from stilltrue.vault.body import block_ids, headings
from stilltrue.vault.frontmatter.block import KeyPath, line_end_of
from stilltrue.vault.frontmatter.splice import REMOVE, splice
from stilltrue.vault.links.heading_names import bare, fragment_names, heading_names
from stilltrue.vault.links.linked_headings import LinkedHeadings
from stilltrue.vault.links.outgoing import note_links
from stilltrue.vault.note import Note, parse_note
from stilltrue.vault.review_signs import CALLOUT
from stilltrue.vault.vault import Vault

PropertyEdits = Mapping[str, Any] | Mapping[KeyPath, Any] | Mapping[str | KeyPath, Any]
BodyEdit = Callable[[Note], object]  # it should give the new body
T = TypeVar("T")

_SURROGATE = regex(r"[\ud800-\udfff]")


def plan_edits(
    vault: Vault, properties: Mapping[str, PropertyEdits], bodies: Mapping[str, BodyEdit], message: str
) -> Migration:
    """Both mappings go by the notes' names."""
    values, rewrites = _by_path(vault, properties), _by_path(vault, bodies)
    linked, changes, skipped = LinkedHeadings(vault), [], []
    for note in map(vault.note, {**values, **rewrites}):
        if note.problem:
            skipped.append(Skipped(*note.problem))
            continue
        try:
            text = _with_body(note, rewrites[note.path](note), linked) if note.path in rewrites else note.text
            text = splice(text, _by_key_path(note, values.get(note.path, {})))
        except TextError as error:
            skipped.append(Skipped(note.path, error.line, str(error)))
            continue
        if text != note.text:
            changes.append(Change(note.path, note.data, text.encode()))

    def replan(later: Vault) -> Migration:
        """Any note may gain a link to a heading. The script's own functions are not called again."""
        links_now = LinkedHeadings(later)
        for path, old, new in (change for change in changes if change.path in rewrites):
            if _lost_target(parse_note(path, old or b""), parse_note(path, new), links_now):
                return Migration(message)
        return planned

    planned = Migration(message, tuple(changes), skipped=tuple(skipped))
    return replace(planned, replan=replan) if rewrites else planned


def _by_path(vault: Vault, by_name: Mapping[str, T]) -> dict[str, T]:
    paths, by_path = set(vault.note_paths), {}
    for name, edit in by_name.items():
        path = vault.real_path(name) if name in paths else vault.find_note(name).path
        if path in by_path:
            raise StilltrueError(f"{path} is named twice. Give all of its edits together.")
        by_path[path] = edit
    return by_path


def _with_body(note: Note, body: object, linked: LinkedHeadings) -> str:
    """The note's text, with its own frontmatter, BOM and line ends. TextError if the body does harm."""
    if not isinstance(body, str) or _SURROGATE.search(body):
        raise StilltrueError(f"{note.path}: {body!r:.60} cannot be a body. Give text that UTF-8 can hold.")
    if body == note.body:
        return note.text
    head, line_end = note.text[: note.block.body_start], line_end_of(note.text)
    if note.text.count("\r\n") in (0, note.text.count("\n")):
        body = body.replace("\r\n", "\n").replace("\n", line_end)
    head += line_end * (note.block.exists and not head.endswith("\n"))
    new, line = parse_note(note.path, (head + body).encode()), head.count("\n") + 1
    if new.problem:
        raise TextError(f"with the new body, {new.problem.message}", line)
    if new.body != body:
        raise TextError("the new body would be read as frontmatter. Give that as `properties`", line)
    if _callouts(new) != _callouts(note):
        raise TextError("the new body changes stilltrue's callout. Keep that as it is", line)
    if lost := _lost_target(note, new, linked):
        raise lost
    return new.text


def _callouts(note: Note) -> list[str]:
    return [found.rstrip() for found in CALLOUT.findall(note.body)]


def _lost_target(old: Note, new: Note, linked: LinkedHeadings) -> TextError | None:
    """The first heading or block that the new body lacks although another file, or that body, links to it."""
    kept = heading_names(each.text for each in headings(new))
    own = {name for link in note_links(new) if link.fragment for name in fragment_names(link.fragment)}
    lost = [
        ("a heading", heading.line, names, linked.links_to(old, heading.line))
        for heading in headings(old)
        if (names := heading_names([heading.text])).isdisjoint(kept)
    ]
    lost += [
        (f"the block `^{name}`", 1, {bare(name)}, linked.links_to_block(old, name))
        for name in sorted({*block_ids(old)} - {*block_ids(new)})
    ]
    for what, line, names, places in lost:
        if places := [each for each in places if names & own or each.rpartition(":")[0] != old.path]:
            return TextError(
                f"the new body lacks {what} to which {places[0]} links. Change that link first", line
            )
    return None


def _by_key_path(note: Note, values: PropertyEdits) -> dict[KeyPath, Any]:
    edits = {
        key if isinstance(key, tuple) else (key,): value if value is REMOVE else _plain(note, value)
        for key, value in values.items()
    }
    for path in edits:
        if not path or not isinstance(path[0], str) or any(path[:n] in edits for n in range(1, len(path))):
            raise StilltrueError(
                f"{note.path}: {path!r} cannot be set. Give a property's name, "
                "or a tuple that starts with one and lies inside no other edit."
            )
    return edits


def _plain(note: Note, value: object) -> Any:
    """As the note will read back."""
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return {str(key): _plain(note, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(note, item) for item in value]
    if value is None or type(value) in (str, int, bool) or (type(value) is float and not math.isnan(value)):
        return value
    raise StilltrueError(
        f"{note.path}: {value!r} cannot be a property. Give text, a number, a date, a list or a mapping."
    )
