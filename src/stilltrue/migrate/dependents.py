"""Bases, queries and settings that name a path or a tag. They are programs, so we only warn."""

import posixpath
import re
from collections.abc import Iterator, Sequence, Set

from stilltrue.changes.plan import Move
from stilltrue.paths import folded, folders_of
from stilltrue.patterns import regex
from stilltrue.vault.markdown.blocks import fences
from stilltrue.vault.markdown.link_syntax import reported
from stilltrue.vault.note import MAX_NOTE_BYTES
from stilltrue.vault.vault import Vault

_SETTINGS = ("app", "bookmarks", "daily-notes", "templates", "plugins/templater-obsidian/data")
_QUERY_FENCE = regex(r"[`~]{3}[ \t]*(?:base|dataview|dataviewjs|query|tasks)\b")
_NAMINGS = (
    re.compile(r'"([^"\\\n]{1,500}+)(?=\\?")'),
    re.compile(r"'([^'\n]{1,500}+)(?=')"),
    re.compile(r"\[\[([^\[\]|#\n]{1,500})"),
    re.compile(r"^newItem\w+: *(\S.{0,500})", re.MULTILINE),
)
_TAG_NAMING = regex(r"(?:#|\btag: ?#?|[\"'])([^\s#\"',()\[\]\\]++)")


def mentions(vault: Vault, moves: Sequence[Move]) -> list[str]:
    """`file:line: name` for each name that will mean nothing after the moves."""
    moved = dict(moves)
    lost = _names(vault.files) - _names([moved.get(path, path) for path in vault.files])
    found = {
        (path, first_line + text.count("\n", 0, naming.start()), name)
        for path, first_line, text in _programs(vault)
        for pattern in _NAMINGS
        for naming in pattern.finditer(text)
        if (name := naming[1].strip().strip("[]/")) in lost or folded(name) in lost
    }
    return [f"{path}:{line}: `{name}`" for path, line, name in sorted(found)]


def tag_mentions(vault: Vault, tags: Set[str]) -> list[str]:
    """`file:line: tag` for each of these folded tags. A quoted word counts only on a line about tags."""
    found = {
        (path, number, naming[1])
        for path, first_line, text in (_programs(vault) if tags else ())
        for number, line in enumerate(text.split("\n"), first_line)
        for is_about_tags in ["tag" in line.lower()]
        for naming in _TAG_NAMING.finditer(line)
        if folded(naming[1]) in tags and (is_about_tags or naming[0][0] == "#")
    }
    return [f"{path}:{line}: `{tag}`" for path, line, tag in sorted(found)]


def _names(files: list[str]) -> set[str]:
    spelled = [*files, *map(posixpath.basename, files)]
    names = {*spelled, *map(reported, spelled), *folders_of(files)}
    return names | set(map(folded, names))


def _programs(vault: Vault) -> Iterator[tuple[str, int, str]]:
    bases = [path for path in vault.files if path.lower().endswith(".base") and not vault.is_outside(path)]
    for path in (*bases, *(f".obsidian/{name}.json" for name in _SETTINGS)):
        yield path, 1, (vault.read(path, MAX_NOTE_BYTES) or b"").decode(errors="replace")
    for path in vault.note_paths:
        text = vault.note(path).text
        if _QUERY_FENCE.search(text):
            for start, end in fences(text, vault.note(path).block.body_start):
                if _QUERY_FENCE.search(text[start:end].partition("\n")[0]):
                    yield path, text.count("\n", 0, start) + 1, text[start:end]
