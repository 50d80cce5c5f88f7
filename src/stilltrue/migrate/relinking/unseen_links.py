"""Paths in HTML and in `[label]: path` definitions. Obsidian counts none as a link, but a forge does."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from stilltrue.patterns import regex
from stilltrue.vault.markdown.blocks import fences
from stilltrue.vault.markdown.inline import inline_spans
from stilltrue.vault.markdown.link_syntax import normal
from stilltrue.vault.note import Note
from stilltrue.vault.stretches import replace_stretches
from stilltrue.vault.vault import Vault

_PATH = regex(
    r"""^ {0,3}\[(?!\^)[^\[\]\n]++\]:[ \t]*+(?:<([^<>\n#?]++)|([^\s<#?]++))"""
    r"""|\s(?:src|href)=(?:"([^"\n#?]++)|'([^'\n#?]++))""",
    re.MULTILINE,
)


def with_ways_out(note: Note, new_path: str) -> str:
    """The text of a note that moves, in which each path out of the vault climbs as far as it must."""
    depth, cuts = note.path.count("/"), []
    for start, end in _paths(note):
        if note.text.startswith("../" * (depth + 1), start, end):
            cuts.append((start, start + len("../") * depth, "../" * new_path.count("/")))
    return replace_stretches(note.text, cuts)


def left_behind(vault: Vault, moved: Mapping[str, str]) -> Iterator[str]:
    """`file:line: path` for each that leads to a place in the vault now, and will not after the moves."""
    moved = {normal(old): normal(new) for old, new in moved.items()}
    for source in vault.note_paths:
        note, here = vault.note(source), normal(source)
        for start, end in _paths(note):
            path = normal(unquote(note.text[start:end]))
            now, later = (_from(each, path) for each in (here, moved.get(here, here)))
            if now.startswith(("../", "/")) or later == moved.get(now, now):
                continue
            if now in moved or os.path.lexists(vault.root / now):
                line = note.text.count("\n", 0, start) + 1
                yield f"{source}:{line}: `{path}`"


def _from(source: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), path))


def _paths(note: Note) -> Iterator[tuple[int, int]]:
    text, start = note.text, note.block.body_start
    if not _PATH.search(text, start):
        return
    spans = [(first, last) for kind, first, last in inline_spans(text, start) if kind == "code"]
    blanks = ((first, last, "`" * (last - first)) for first, last in [*fences(text, start), *spans])
    for found in _PATH.finditer(replace_stretches(text, blanks), start):
        yield found.span(found.lastindex or 0)
