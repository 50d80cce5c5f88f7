"""A note's `code_refs`, read as meant, and the edits that store an anchor again."""

import posixpath
import re
import unicodedata
from functools import lru_cache
from typing import Any, NamedTuple

from stilltrue.cache import digest
from stilltrue.code_reference import split_symbol
from stilltrue.config import repo_key
from stilltrue.patterns import regex
from stilltrue.vault.frontmatter.block import KeyPath
from stilltrue.vault.note import Note, spelled_key
from stilltrue.vault.stamps import Stamp, is_from_later_version, read_stamp

WATCH_LEVELS = ("body", "claims", "signature", "exists", "none")
_TEXT_KEYS = ("repo", "path", "symbol", "watch", "scip")
_STAMP_KEYS = ("pin", "seen", "pending", "missing")
_REFERENCE = regex(r"(?:(?P<repo>[^\s:/\\]+):(?!:))?(?P<path>[^:]+?)(?:::(?P<symbol>.+))?")


class Anchor(NamedTuple):
    repo: str
    path: str  # from the repo's root, with `/`; "." is the root
    symbol: str | None = None
    watch: str = "body"
    scip: str | None = None
    pin: Stamp | None = None
    seen: Stamp | None = None
    pending: Stamp | None = None
    missing: Stamp | None = None  # a person accepted that the code is gone. The pin waits for its return
    key_path: KeyPath = ()  # where it stands in the frontmatter
    fault: str | None = None  # why it is invalid as written
    too_new: bool = False  # a later version of stilltrue stamped it
    default_watch: str | None = "body"  # the `watch` that need not be written; None where it is written

    def __str__(self) -> str:
        place = ":".join(filter(None, (self.repo, self.path)))
        return f"{place}::{self.symbol}" if self.symbol else place

    def watching(self, default: str) -> "Anchor":
        """With the setting `watch` in place, if it has none of its own."""
        is_other = self.watch == self.default_watch != default
        return self._replace(watch=default, default_watch=default) if is_other else self

    @property
    def is_watching(self) -> bool:
        return self.watch != "none" and not self.missing

    @property
    def check(self) -> str:
        return _check(self.repo, self.path, self.symbol)


@lru_cache(maxsize=2**16)
def _check(repo: str, path: str, symbol: str | None) -> str:
    return digest(repo_key(repo), path, symbol or "", digits=4)


def read_anchors(note: Note) -> list[Anchor]:
    key = note.key("code_refs")
    refs = note.properties.get(key)
    if isinstance(refs, list):
        return [_read_anchor(note, ref, (key, index)) for index, ref in enumerate(refs) if ref is not None]
    return [_read_anchor(note, refs, (key,))] if refs else []


def split_reference(text: str) -> dict[str, str] | None:
    """The fields of `repo:path::Symbol`, where the repo and the symbol may be left out."""
    found = _REFERENCE.fullmatch(text.strip().strip("`")) if len(text) < 2000 else None
    return {name: value.strip() for name, value in found.groupdict().items() if value} if found else None


@lru_cache(maxsize=2**12)
def normal_path(path: str) -> str:
    return posixpath.normpath(unicodedata.normalize("NFC", path.replace("\\", "/")))


def _read_anchor(note: Note, ref: Any, key_path: KeyPath) -> Anchor:
    fields: Any = split_reference(ref) if isinstance(ref, str) else ref
    if not isinstance(fields, dict) or (isinstance(ref, str) and re.search(r"[\s,]", fields["path"])):
        fault = "this is not an anchor. Write `repo`, `path` and `symbol`, each on its own line"
        return Anchor("", str(ref)[:80], key_path=key_path, fault=fault)
    if not all(map(str.islower, fields)):
        fields = {key.lower(): value for key, value in fields.items()}
    repo, path, symbol, watch, scip = [_text(value) for value in map(fields.get, _TEXT_KEYS)]
    if not symbol:
        path, symbol = split_symbol(path)
    repo, path, watch = repo or _own_repo(note), path and normal_path(path), watch.lower()
    pin, seen, pending, missing = stamps = [*map(fields.get, _STAMP_KEYS)]
    if nested := [key for key in _TEXT_KEYS if isinstance(fields.get(key), (dict, list))]:
        why = f"`{nested[0]}` must be one piece of text. Give each symbol its own anchor, and quote brackets"
    else:
        why = _fault(repo, path, watch)
    pinned = read_stamp(pin)
    return Anchor(
        repo,
        path,
        symbol or None,
        watch or "body",
        scip or None,
        pinned,
        read_stamp(seen),
        read_stamp(pending, dated=True),
        read_stamp(missing),
        key_path,
        why or None,
        too_new=pinned is None and any(map(is_from_later_version, stamps)),
        default_watch=None if watch else "body",
    )


def _own_repo(note: Note) -> str:
    """The repo of an anchor that names none. Of several, the first would be a guess."""
    repos = note.words("repo")
    if len(repos or note.words("project")) > 1:
        return ""
    return repos[0] if repos else note.project


def _text(value: Any) -> str:
    return "" if value is None else str(value).strip()


@lru_cache(maxsize=2**12)
def _fault(repo: str, path: str, watch: str) -> str:
    if not path:
        return "the anchor has no `path`. Add the file's path from the repo's root"
    if not repo:
        return "the anchor has no `repo`. Add the name of the repo's folder"
    if re.match(r"/|~/|[A-Za-z]:/|\.\.(?:/|$)", path):
        return f"`{path}` is outside the repo. Give the path from the repo's root"
    if not path.isprintable():
        return "`path` holds a control character. Write it with `/`, or without double quotes"
    if re.search(r"(?::|#L)\d+(?:-L?\d+)?$", path):
        return f"`{path}` names a line, and lines shift. Use `stilltrue anchor` to name its symbol"
    if "*" in path:
        return f"`{path}` is a pattern. Name one file, or the folder"
    if watch and watch not in WATCH_LEVELS:
        return f"`watch: {watch}` is unknown. Use one of {', '.join(WATCH_LEVELS)}"
    return ""


def anchor_fields(anchor: Anchor) -> dict[str, str]:
    """The anchor as it is written."""
    watch = None if anchor.watch == anchor.default_watch else anchor.watch
    stamps = {key: getattr(anchor, key) for key in _STAMP_KEYS}
    fields = {"repo": anchor.repo, "path": anchor.path, "symbol": anchor.symbol, "watch": watch}
    return {key: str(value) for key, value in {**fields, "scip": anchor.scip, **stamps}.items() if value}


def anchor_edits(note: Note, old: Anchor, new: Anchor) -> dict[KeyPath, Any]:
    """The edits that turn the note's anchor `old` into `new`, touching only the fields that differ."""
    if old == new:
        return {}
    written = note.properties[str(old.key_path[0])]
    written = written[old.key_path[1]] if len(old.key_path) > 1 else written
    before, after = anchor_fields(old), anchor_fields(new)
    if isinstance(written, str):
        return {old.key_path: after if len(old.key_path) > 1 else [after]}
    changed = [key for key in {**after, **before} if before.get(key) != after.get(key)]
    if {"path", "symbol"} & {*changed} and split_symbol(_text(written.get(spelled_key(written, "path"))))[1]:
        changed += ["path", "symbol"]
    from stilltrue.vault.frontmatter.splice import REMOVE

    return {(*old.key_path, spelled_key(written, key)): after.get(key, REMOVE) for key in changed}


def append_edits(note: Note, anchors: list[Anchor]) -> dict[KeyPath, Any]:
    """The edits that add these anchors to the note, whatever form its `code_refs` has."""
    key = note.key("code_refs")
    refs, added = note.properties.get(key), [anchor_fields(anchor) for anchor in anchors]
    if isinstance(refs, list) and refs:
        return {(key, len(refs) + index): fields for index, fields in enumerate(added)}
    return {(key,): [refs, *added] if refs else added}
