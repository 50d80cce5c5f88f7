"""The sentences of living notes that an edit makes false or touches, the most specific first."""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.claude.edit import ToolEdit
from stilltrue.claude.numbers import new_numbers, sentences_giving
from stilltrue.claude.watchlist import Watchlist, is_about
from stilltrue.codebase.symbols.symbol import SIGNATURE_DIGITS
from stilltrue.codebase.tracking.location import AmbiguousError, CodeLocation, locate, sight
from stilltrue.errors import TextError
from stilltrue.prose.mention_index import MentionIndex, MentionTarget
from stilltrue.vault.note import Note
from stilltrue.workspace import Workspace

if TYPE_CHECKING:
    from stilltrue.prose.doubt import Doubt

PROOF, HINT, TOUCH = range(3)
_WORD = r"[A-Za-z_]\w{2,}"
_COMPOUND = r"[^\W_]_[^\W_]|[a-z][A-Z]"
_PLACE = r"[\w./-]+(?:[:#]L?\d[\d,: L-]*)?"  # a path, or lines of one
_MOST_NUMBERS = 20


class Quote(NamedTuple):
    rank: tuple[float, ...]  # lowest first; it starts with PROOF, HINT or TOUCH
    note: str
    line: int
    sentence: str
    why: str

    @property
    def fact(self) -> str:
        """A sentence that was only touched is told again once there is something against it."""
        return f"{self.note}\0{self.sentence}\0{self.rank[0] == TOUCH}"


class _Edges(MentionIndex):
    """Only those that are worth judging."""

    def __init__(self, by_file: dict[str, list[MentionTarget]]) -> None:
        self._by_file = by_file

    def at(self, file: str) -> list[MentionTarget]:
        return self._by_file[file]


class Sentences:
    def __init__(self, workspace: Workspace, edit: ToolEdit, watchlist: Watchlist, deadline: float) -> None:
        """What is not found by the deadline, on the monotonic clock, is not told."""
        self._workspace, self._vault, self._edit = workspace, workspace.vault, edit
        self._watchlist, self._deadline = watchlist, deadline
        self._table = MentionIndex(self._vault, edit.repo, records=False)

    def of(self, path: str, anchored: Iterable[str]) -> list[Quote]:
        """`anchored` are the notes with an anchor on that file."""
        with suppress(TextError):
            if not any(self._edit.changed_lines(path)):
                return []
            known = [edge for edge in self._table.at(path) if self._watchlist.is_current(edge.path)]
            edges = [*filter(self._may_be_touched, known), *self._by_name(path, {*anchored})]
            tied = {*anchored, *(edge.path for edge in (*known, *edges))}
            return [*self._judged(path, edges), *self._with_old_numbers(path, tied)]
        return []

    def _in_time(self, notes: Iterable[str]) -> Iterator[str]:
        return (note for note in notes if time.monotonic() < self._deadline)

    def _living(self, path: str, is_tied: bool) -> Note | None:
        from stilltrue.prose.text.records import is_record

        note = self._vault.note(path)
        if note.problem or is_record(note, self._vault):
            return None
        is_ours = (
            is_tied or path in self._watchlist.living or is_about(self._workspace, self._edit.repo, note)
        )
        return note if is_ours else None

    def _words(self, path: str) -> set[str]:
        went, came = self._edit.changed_lines(path)
        return set(re.findall(_WORD, " ".join([*went, *came])))

    def _may_be_touched(self, edge: MentionTarget) -> bool:
        """Most edits end here, before any rule about sentences is loaded."""
        if edge.symbol:
            with suppress(TextError, AmbiguousError):
                before = locate(self._edit.before, edge.file, edge.symbol)
                return bool(before and self._edit.has_changed(before))
            return False
        if edge.is_resolved and not re.fullmatch(_PLACE, edge.text):  # a fence
            return True
        lines = " ".join(line for side in self._edit.changed_lines(edge.file) for line in side)
        squeezed = lines.lower().replace("_", "").replace("-", "")
        words = re.findall(_WORD, edge.text.lower().replace("_", "").replace("-", ""))
        is_gone = self._edit.after.data(edge.file) is None
        return is_gone or (not edge.is_resolved and any(word in squeezed for word in words))

    def _may_be_doubted(self, edge: MentionTarget) -> bool:
        """The rules are slow to load. They find nothing if only a body changed, in words that no span has."""
        with suppress(TextError, AmbiguousError):
            before = locate(self._edit.before, edge.file, edge.symbol)
            now = before and before.again(self._edit.after)
            if before and now and before.symbol and before.symbol.kind == "function":
                went = set(re.findall(r"\w+", " ".join(self._edit.changed_lines(edge.file)[0])))
                text = self._watchlist.data(edge.path).decode(errors="replace")
                code = " ".join(each for _, each in re.findall(r"(?s)(`+|~~~)(.*?)\1", text))
                is_quoted = not (went - {*before.symbol.parts}).isdisjoint(re.findall(r"\w+", code))
                return (
                    is_quoted or before.fingerprint[:SIGNATURE_DIGITS] != now.fingerprint[:SIGNATURE_DIGITS]
                )
        return True

    def _by_name(self, path: str, anchored: set[str]) -> Iterator[MentionTarget]:
        """In notes that the warmer has yet to read, and in anchored ones, where a plain word counts too."""
        texts = {
            note: data.partition(b"\n---")[2] if data.startswith(b"---") else data
            for note in self._in_time([*anchored, *self._watchlist.unread])
            if b"`" in (data := self._watchlist.data(note))
        }
        source = self._edit.before.source(path) if texts else None
        if not source:
            return
        symbols = {symbol.word for symbol in source.outline.symbols}
        words = {word for word in self._words(path) - symbols if re.search(_COMPOUND, word)}
        named = {word for word in symbols | words if any(word.encode() in text for text in texts.values())}
        sighted = (
            sight(self._edit.before, path, each) for each in source.outline.symbols if each.word in named
        )
        changed = [code for code in sighted if code and code.symbol and self._edit.has_changed(code)]
        wanted = [word.encode() for word in {*(words & named), *(c.symbol.word for c in changed if c.symbol)}]
        for name in self._in_time(texts):
            if any(word in texts[name] for word in wanted) and (note := self._living(name, name in anchored)):
                yield from self._edges_in(note, path, changed, words, name in anchored)

    def _edges_in(
        self, note: Note, path: str, changed: list[CodeLocation], words: set[str], is_anchored: bool
    ) -> Iterator[MentionTarget]:
        from stilltrue.prose.naming import naming
        from stilltrue.prose.text.mentions import read_mentions
        from stilltrue.prose.text.passages import quoted

        mentions = read_mentions([note], self._vault.cache)[note.path]
        meant = {each: None for each in mentions if each.form == "span" and not words.isdisjoint(each.words)}
        symbols = {
            each: code.symbol.name
            for code in changed
            for each in naming(mentions, code)
            if code.symbol and (is_anchored or each.words)
        }
        for each, symbol in (meant | symbols).items():
            sentence = quoted(note.text, each.sentence, (each.start, each.end))
            repo = self._edit.repo.name
            yield MentionTarget(
                note.path, False, each.line, each.text, sentence, repo, path, symbol, bool(symbol)
            )

    def _judged(self, path: str, edges: list[MentionTarget]) -> Iterator[Quote]:
        edit, changed = self._edit, {word.lower() for word in self._words(path)}
        found: Sequence[tuple[MentionTarget, Doubt | None]] = [(edge, None) for edge in edges]
        if any(map(self._may_be_doubted, edges)):
            from stilltrue.prose.effects import effects_of

            found = effects_of(self._vault, _Edges({path: edges}), edit.repo, edit.before, edit.after, [path])
        for edge, doubt in found:
            if doubt:
                rank = (PROOF if doubt.firm else HINT, *doubt.rank)
                yield Quote(rank, edge.path, edge.line, edge.sentence, doubt.now)
            elif edge.symbol or not edge.is_resolved:  # to name a file says nothing of what is in it
                why = f"`{edge.symbol}` changed" if edge.symbol else f"a line with `{edge.text}` changed"
                yield Quote((TOUCH, -self._weight(edge, changed)), edge.path, edge.line, edge.sentence, why)

    def _weight(self, edge: MentionTarget, changed: set[str]) -> float:
        """Higher for a sentence about the very code that changed, and for one that counts or lists."""
        before = locate(self._edit.before, edge.file, edge.symbol) if edge.symbol else None
        symbol = before and before.symbol
        is_whole_type = symbol and symbol.kind in ("type", "module")
        spans = " ".join(re.findall("`([^`]*)`", edge.sentence))
        shared = {word.lower() for word in re.findall(_WORD, spans)} & changed
        counts = re.search(
            r"\b(?:\d+|two|three|four|five|six|seven|eight|nine|ten|only|never)\b", edge.sentence
        )
        return (1 if is_whole_type else 4 if symbol else 0) + min(len(shared), 3) / 2 + bool(counts)

    def _with_old_numbers(self, path: str, tied: set[str]) -> Iterator[Quote]:
        numbers = new_numbers(self._edit, path)[:_MOST_NUMBERS]
        notes = dict.fromkeys([*sorted(tied), *self._watchlist.living, *self._watchlist.unread])
        for name in self._in_time(notes if numbers else ()):
            text = self._watchlist.data(name).decode(errors="replace").lower()
            for number in numbers:
                is_likely = any(stem in text for stem in number.stems) and any(
                    number.claims_in(text, name in tied)
                )
                if is_likely and (note := self._living(name, name in tied)):
                    why = f"`{number.name}` is now {number.new}, not {number.old}"
                    for line, sentence in sentences_giving(note, number, name in tied):
                        yield Quote((HINT, -1, name not in tied), name, line, sentence, why)
