"""Choose the mentions that may lead to one file or symbol, so that a question about it resolves no others."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, pairwise
from typing import Any
from urllib.parse import unquote

from stilltrue.cache import Cache
from stilltrue.codebase.history.lineage import Lineage
from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.history.words import without_comments, words_in
from stilltrue.paths import file_name, folded
from stilltrue.patterns import places_of, regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.definitions import definitions
from stilltrue.prose.binding.excerpts import counts_as_quoted
from stilltrue.prose.binding.targets import target_rows
from stilltrue.prose.text.mentions import Mention, read_mentions
from stilltrue.prose.text.selection import mentions_around
from stilltrue.prose.text.spans import is_compound, name_parts
from stilltrue.vault.note import Note

_FENCE_MARK = regex(r"```+|~~~+")
_PLAIN_FILE, _ESCAPE = regex(r"[!-~]+"), regex(r"%[2-7][0-9A-Fa-f]")
_SHARE_KNOWN = 0.7
_SEPARATORS = bytes(byte if chr(byte).isalnum() or chr(byte) == "_" else ord(" ") for byte in range(256))
_AS_DOT_OR_BRACKET = bytes.maketrans(b":#!", b"..(")
_OWNER = regex(r"\b(?!(?:self|this|cls|Self|crate|super|r)\b)(\w++)(?:\.|::?|#)\Z")


class Leads:
    """A mention leads to a file by its name, by a symbol's, or by quoting it."""

    def __init__(self, repo: str, lineage: Lineage) -> None:
        self._names, self._is_symbol = lineage.names, bool(lineage.parts)
        self._files, self._words = {*map(file_name, lineage.paths)}, lineage.words
        self._repo, self._lineage, self._path, self._homes = repo, lineage, lineage.path, lineage.homes
        self._compound = {*filter(is_compound, self._names - lineage.fields)}
        self._unusual = [name for name in self._names if not re.fullmatch(r"\w+", name, re.ASCII)]
        self._compound_words = {*map(str.encode, self._compound)}
        simple = self._names - self._compound - {*self._unusual}
        # A pattern that starts with one sign is far quicker, so calls are sought in the reversed text.
        self._qualified, self._called = _after(".", simple), _after("(", (name[::-1] for name in simple))
        modules = re.findall(r"\w+", " ".join(lineage.homes).replace("-", "_"))
        self._owners = {
            *self._names,
            *lineage.parts,
            *modules,
            *(word for word in self._words if word[:1].isupper()),
        }

    def nearby(self, note: Note, cache: Cache) -> list[Mention]:
        """Its leads, with all the mentions that bear on them. Reading those of every note takes long."""
        plain = note.text.encode("ascii", "replace")
        offsets = [*self._names_in(note.text, plain)]
        if not self._is_symbol:
            offsets += [*self._files_in(note.text, plain), *self._quotes_in(note.text)]
        found = mentions_around(note, offsets, cache) if offsets else []
        # Anywhere in the note, more of that other file's path may be given.
        if any(each.file and self.includes(each) and not self._names_file(each) for each in found):
            return read_mentions([note], cache)[note.path]
        return found

    def includes(self, mention: Mention) -> bool:
        if mention.form == "fence":
            return not self._is_symbol and self._may_quote(mention.text.encode())
        *owners, own = name_parts(mention.name)
        may_fit = owners[-1] in self._owners if owners else own not in self._lineage.fields
        is_named = own in self._compound or (own in self._names and may_fit)
        return (is_named and bool(mention.file or own in mention.words)) or self._names_file(mention)

    @property
    def question(self) -> Callable[[NoteContext], list[tuple[Any, ...]]]:
        """As `all_targets`, for the leads. Its name is part of its answers' keys."""

        def targets(context: NoteContext) -> list[tuple[Any, ...]]:
            asked = (each for each in context.all_mentions if not each.is_loose)
            return [
                row for each in asked if self._reaches(context, each) for row in target_rows(context, each)
            ]

        targets.__name__ += repr((self._repo, self._path, self._lineage.parts, sorted(self._homes)))
        return targets

    def _reaches(self, context: NoteContext, mention: Mention) -> bool:
        """Whether a lead is worth resolving. A name must fit in one of our files, so no other is parsed."""
        if mention.file or not mention.name:
            return True
        for code in context.consult(mention):
            if code.repo.name == self._repo and (
                definitions(code, mention.name, [self._path], code.tip)
                or self._fitted_once(context, code, mention)
            ):
                return True
        return False

    def _fitted_once(self, context: NoteContext, code: WordIndex, mention: Mention) -> bool:
        *owners, own = name_parts(mention.name)
        since = context.window(code, mention).first
        homes = self._homes.intersection(code.suspects(own, since))
        # What today's file lacks, it can only have had in a line that it has lost, or under another owner.
        if not (self._lineage.is_damaged or len(own) < 3 or (owners and own in self._lineage.today)):
            homes -= set() if code.has_lost(self._path, own, since) else {self._path}
        return bool(homes) and any(
            definitions(each, mention.name, [*filter(homes.__contains__, files)], step)
            for each, files, step in context.homes(mention)
        )

    def _names_file(self, mention: Mention) -> bool:
        return not self._is_symbol and file_name(mention.file.rstrip("/")) in self._files

    def _names_in(self, text: str, plain: bytes) -> Iterator[int]:
        """A plain word names a symbol only where it is qualified or called."""
        words = self._compound_words.intersection(plain.translate(_SEPARATORS).split())
        for name in (*map(bytes.decode, words), *self._unusual):
            yield from places_of(name, text)
        signed = plain.translate(_AS_DOT_OR_BRACKET)
        starts = [found.start() + 1 for found in self._qualified.finditer(signed)]
        for start in starts + [len(plain) - found.end() for found in self._called.finditer(signed[::-1])]:
            owner = _OWNER.search(text, max(0, start - 80), start)
            if not owner or owner[1] in self._owners:
                yield start

    def _files_in(self, text: str, plain: bytes) -> Iterator[int]:
        """A place in each line that has one of the file's names, in any case, Unicode form or escaping."""
        if all(map(_PLAIN_FILE.fullmatch, self._files)) and not _ESCAPE.search(text):
            lower = plain.lower()
            yield from (offset for name in self._files for offset in places_of(name.encode(), lower))
            return
        start = 0
        for line in text.split("\n"):
            if any(map(folded(unquote(line)).__contains__, self._files)):
                yield start
            start += len(line) + 1

    def _quotes_in(self, text: str) -> Iterator[int]:
        """Unless the marks of fences plainly come in pairs, what follows any of them may be inside."""
        marks = [*_FENCE_MARK.finditer(text)] if "```" in text or "~~~" in text else []
        is_paired = len(marks) % 2 == 0 and len({mark[0] for mark in marks}) == 1
        for opening, closing in islice(pairwise(marks), 0, None, 1 + is_paired):
            if self._may_quote(text[opening.end() : closing.start()].partition("\n")[2].encode()):
                yield opening.start()

    def _may_quote(self, fence: bytes) -> bool:
        """Whether the file has had all the words of most of its lines."""
        code = without_comments(self._path, fence)
        if not (words := words_in(code)) or 2 * len(words & self._words) < len(words):
            return False
        lines = {line.strip() for line in code.decode(errors="replace").split("\n") if counts_as_quoted(line)}
        known = sum(words_in(line.encode()) <= self._words for line in lines)
        return bool(lines) and known >= _SHARE_KNOWN * len(lines)


def _after(sign: str, words: Iterable[str]) -> re.Pattern[bytes]:
    return re.compile(rf"[{sign}](?=\w)(?:{'|'.join(sorted(words)) or '(?!)'})\b".encode())
