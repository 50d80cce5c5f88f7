"""Choose the mentions that may lead to one file or symbol, so that a question about it resolves no others."""

import re
from urllib.parse import unquote

from stilltrue.codebase.history.lineage import Lineage
from stilltrue.codebase.history.words import without_comments, words_in
from stilltrue.paths import file_name, folded
from stilltrue.patterns import regex
from stilltrue.prose.binding.excerpts import counts_as_quoted
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import is_compound, name_parts
from stilltrue.vault.note import Note

_FENCE_MARK = regex(rb"(```+|~~~+)")
_SHARE_KNOWN = 0.7
_SEPARATORS = bytes(byte if chr(byte).isalnum() or chr(byte) == "_" else ord(" ") for byte in range(256))
_OWNER = regex(r"\b(?!(?:self|this|cls|Self|crate|super|r)\b)(\w++)(?:\.|::?|#)\Z")


class Leads:
    """A mention leads to a file by its name, by a symbol's, or by quoting it."""

    def __init__(self, lineage: Lineage) -> None:
        self._names, self._is_symbol = lineage.names, bool(lineage.parts)
        self._files, self._words = {*map(file_name, lineage.paths)}, lineage.words
        self._path = lineage.path
        self._compound = {*filter(is_compound, self._names)}
        self._unusual = [name for name in self._names if not re.fullmatch(r"\w+", name, re.ASCII)]
        modules = re.findall(r"\w+", " ".join(lineage.homes).replace("-", "_"))
        self._owners = {
            *self._names,
            *lineage.parts,
            *modules,
            *(word for word in self._words if word[:1].isupper()),
        }

    def may_be_in(self, note: Note) -> bool:
        """Going by its text alone, as reading the mentions of every note takes long."""
        if self._is_symbol:
            return self._has_name(note.text)
        plain = folded(unquote(note.text))
        return (
            any(name in plain for name in self._files)
            or self._has_name(note.text)
            or any(self._may_quote(part.partition(b"\n")[2]) for part in _fenced(note.data))
        )

    def includes(self, mention: Mention) -> bool:
        if mention.form == "fence":
            return not self._is_symbol and self._may_quote(mention.text.encode())
        *owners, own = name_parts(mention.name)
        is_named = own in self._compound or (own in self._names and self._owners.issuperset(owners[-1:]))
        return is_named or (not self._is_symbol and file_name(mention.file.rstrip("/")) in self._files)

    def _has_name(self, text: str) -> bool:
        """A plain word names a symbol only where it is qualified or called."""
        words = {*text.encode("ascii", "replace").translate(_SEPARATORS).decode().split()}
        if not words.isdisjoint(self._compound) or any(name in text for name in self._unusual):
            return True
        for name in words & self._names:
            for found in re.finditer(rf"{name}(?:(?<=[.:#]{name})\b|(?<!\w{name})[(!])", text):
                owner = _OWNER.search(text, max(0, found.start() - 80), found.start())
                if not owner or owner[1] in self._owners:
                    return True
        return False

    def _may_quote(self, fence: bytes) -> bool:
        """Whether the file has had all the words of most of its lines."""
        code = without_comments(self._path, fence)
        if not (words := words_in(code)) or 2 * len(words & self._words) < len(words):
            return False
        lines = {line.strip() for line in code.decode(errors="replace").split("\n") if counts_as_quoted(line)}
        known = sum(words_in(line.encode()) <= self._words for line in lines)
        return bool(lines) and known >= _SHARE_KNOWN * len(lines)


def _fenced(data: bytes) -> list[bytes]:
    """What stands between the marks of fences. Unless they plainly come in pairs, any part may be inside."""
    parts = _FENCE_MARK.split(data) if b"```" in data or b"~~~" in data else []
    marks = parts[1::2]
    return parts[2::4] if len(marks) % 2 == 0 and len({*marks}) == 1 else parts[2::2]
