"""The sentences of living notes that an edit makes false or touches, the most specific first."""

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.claude.edit import ToolEdit
from stilltrue.claude.watchlist import Watchlist, is_about
from stilltrue.codebase.history.diff import BASE, HEAD, DiffHistory
from stilltrue.codebase.literals.numbers import new_numbers
from stilltrue.codebase.repos.diffs import Diff
from stilltrue.codebase.tracking.location import AmbiguousError, CodeLocation, locate, sight
from stilltrue.errors import TextError
from stilltrue.prose.advice import advice
from stilltrue.prose.mention_index import MentionIndex, MentionTarget
from stilltrue.prose.touched import has_changed, is_touched, may_be_false
from stilltrue.vault.note import Note
from stilltrue.workspace import Workspace

if TYPE_CHECKING:
    from stilltrue.prose.diff_audit import Effect

PROOF, HINT, TOUCH = range(3)
_WORD = r"[A-Za-z_]\w{2,}"
_NUMBER = r"\b\d+\b"
_PLACE = r"[\w./-]+(?:[:#]L?\d[\d,: L-]*)?"  # a path, or lines of one


class Quote(NamedTuple):
    """A sentence to show to the agent, and why."""

    rank: tuple[float, ...]  # lowest first; it starts with PROOF, HINT or TOUCH
    note: str
    line: int
    sentence: str
    why: str
    file: str

    @property
    def fact(self) -> str:
        """The key under which it is remembered.

        One that was only touched is told again once it is doubted.
        """
        return f"{self.note}\0{self.sentence}\0{self.rank[0] == TOUCH}"


class Sentences:
    """Chooses the few notes that an edit may bear on, and has the engine read those."""

    def __init__(self, workspace: Workspace, edit: ToolEdit, watchlist: Watchlist, deadline: float) -> None:
        """What is not found by the deadline, on the monotonic clock, is not told."""
        self._workspace, self._vault, self._edit = workspace, workspace.vault, edit
        self._watchlist, self._deadline = watchlist, deadline
        holds_vault = workspace.repos.holds_vault(edit.repo)
        self._code = DiffHistory(edit.repo, holds_vault, set(), Diff(edit.before, edit.after))
        self._index = MentionIndex(self._vault, edit.repo, records=False)

    def quotes(self, anchored: set[str]) -> list[Quote]:
        """`anchored` are the notes with an anchor on an edited file."""
        self._code.read_back_to(BASE)
        known: dict[str, list[MentionTarget]] = {}
        others: dict[str, None] = {}
        plain: list[Quote] = []
        for path in self._in_time(each.path for each in self._code.changed if each.before):
            with suppress(TextError):
                targets = [each for each in self._index.at(path) if self._watchlist.is_current(each.path)]
                for target in targets:
                    if self._needs_the_rules(target):
                        known.setdefault(target.path, []).append(target)
                    elif self._is_worth_reading(target):
                        plain.append(self._touch(target))
                naming, symbols = self._naming_changed_code(path, [*anchored, *self._watchlist.unread])
                plain += self._by_plain_words(anchored.intersection(naming), symbols)
                others |= dict.fromkeys(naming)
                for note in self._with_old_numbers(path, {*anchored, *(each.path for each in targets)}):
                    if self._watchlist.is_current(note):
                        known.setdefault(note, [])
                    others[note] = None
        notes = [*filter(None, (self._living(path, path in anchored) for path in known | others))]
        return [*self._judged(notes, known), *plain] if notes else plain

    def _in_time(self, items: Iterable[str]) -> Iterator[str]:
        return (item for item in items if time.monotonic() < self._deadline)

    def _living(self, path: str, is_anchored: bool) -> Note | None:
        """The note, if it is a living one about this repo."""
        from stilltrue.prose.text.records import is_record_as_read

        note = self._vault.note(path)
        if note.problem or is_record_as_read(note, self._vault):
            return None
        is_ours = is_anchored or path in self._watchlist.living or self._watchlist.is_current(path)
        return note if is_ours or is_about(self._workspace, self._edit.repo, note) else None

    def _needs_the_rules(self, target: MentionTarget) -> bool:
        """Where the sentence has a number that left the lines of a constant, the file need not be parsed."""
        if (name := target.symbol) and name.isupper():
            went, came = (
                {*re.findall(_NUMBER, " ".join(line for line in lines if name in line))}
                for lines in self._edit.changed_lines(target.file)
            )
            if not (went - came).isdisjoint(re.findall(_NUMBER, target.sentence)):
                return True
        return self._is_worth_reading(target) and may_be_false(
            self._code, target, self._watchlist.data(target.path).decode(errors="replace")
        )

    def _is_worth_reading(self, target: MentionTarget) -> bool:
        """To name a file says nothing of what is in it, so that counts only once the file is gone."""
        if target.is_resolved and not target.symbol and re.fullmatch(_PLACE, target.text):
            return not self._code.blob(target.file, HEAD)
        return is_touched(self._code, target)

    def _naming_changed_code(self, path: str, notes: list[str]) -> tuple[list[str], list[CodeLocation]]:
        """Those of the notes whose text has a name that the edit changed, and the symbols among those
        names.
        """
        texts = {
            note: data.partition(b"\n---")[2] if data.startswith(b"---") else data
            for note in self._in_time(notes)
            if b"`" in (data := self._watchlist.data(note))
        }
        source = self._edit.before.source(path) if texts else None
        if not source:
            return [], []
        named = (
            each
            for each in source.outline.symbols
            if any(each.word.encode() in text for text in texts.values())
        )
        found = filter(None, (sight(self._edit.before, path, each) for each in named))
        changed = [code for code in found if has_changed(code, self._edit.after)]
        left = (word for word in self._words(path) if re.search(r"[^\W_]_[^\W_]|[a-z][A-Z]", word))
        gone = () if self._code.blob(path, HEAD) else [path.rpartition("/")[2]]
        words = [
            word.encode() for word in {*left, *gone, *(each.symbol.word for each in changed if each.symbol)}
        ]
        return [note for note, text in texts.items() if any(word in text for word in words)], changed

    def _by_plain_words(self, anchored: Iterable[str], changed: list[CodeLocation]) -> Iterator[Quote]:
        """An anchor tells which code a note means, so there a plain word such as `drain` names it too."""
        for note in filter(None, (self._living(path, True) for path in anchored)):
            from stilltrue.prose.binding.naming import naming
            from stilltrue.prose.text.mentions import read_mentions
            from stilltrue.prose.text.passages import quoted

            mentions = read_mentions([note], self._vault.cache)[note.path]
            for code, each in ((one, found) for one in changed for found in naming(mentions, one)):
                sentence = quoted(note.text, each.sentence, (each.start, each.end))
                place = self._edit.repo.name, code.path, code.symbol and code.symbol.name
                yield self._touch(
                    MentionTarget(note.path, False, each.line, each.text, sentence, *place, True)
                )

    def _with_old_numbers(self, path: str, tied: set[str]) -> Iterator[str]:
        numbers = new_numbers(self._code, path, BASE, HEAD)
        notes = dict.fromkeys([*sorted(tied), *self._watchlist.living, *self._watchlist.unread])
        for note in self._in_time(notes if numbers else ()):
            text = self._watchlist.data(note).decode(errors="replace")
            if any(number.may_be_in(text, note in tied) for number in numbers):
                yield note

    def _judged(self, notes: list[Note], known: dict[str, list[MentionTarget]]) -> Iterator[Quote]:
        from stilltrue.prose.diff_audit import audit_diff

        for effect in audit_diff(self._vault, self._workspace.repos, self._code, notes, known):
            yield from filter(None, [self._quote(effect)])
            if time.monotonic() > self._deadline:
                return

    def _quote(self, effect: "Effect") -> Quote | None:
        """Line numbers go on drifting while an agent works, and a file's name tells nothing of the change."""
        target, doubt, _ = effect
        if not doubt:
            is_told = self._is_worth_reading(target) if target.symbol else not target.is_resolved
            return self._touch(target) if is_told else None
        rank = (PROOF if doubt.firm else HINT, *doubt.rank)
        if doubt.kind == "line_drift":
            return None
        why = "; ".join(filter(None, (doubt.now, advice(doubt))))
        return Quote(rank, target.path, doubt.line, doubt.sentence, why, doubt.file)

    def _touch(self, target: MentionTarget) -> Quote:
        why = f"`{target.symbol}` changed" if target.symbol else f"a line with `{target.text}` changed"
        return Quote(
            (TOUCH, -self._weight(target)), target.path, target.line, target.sentence, why, target.file
        )

    def _words(self, path: str) -> set[str]:
        went, came = self._edit.changed_lines(path)
        return set(re.findall(_WORD, " ".join([*went, *came])))

    def _weight(self, target: MentionTarget) -> float:
        """Higher for a sentence about the very code that changed, and for one that counts or lists."""
        symbol = None
        with suppress(TextError, AmbiguousError):
            before = locate(self._edit.before, target.file, target.symbol) if target.symbol else None
            symbol = before and before.symbol
        is_whole_type = symbol and symbol.kind in ("type", "module")
        spans = " ".join(re.findall("`([^`]*)`", target.sentence)).lower()
        shared = {*re.findall(_WORD, spans)} & {word.lower() for word in self._words(target.file)}
        counts = re.search(
            r"\b(?:\d+|two|three|four|five|six|seven|eight|nine|ten|only|never)\b", target.sentence
        )
        return (1 if is_whole_type else 4 if symbol else 0) + min(len(shared), 3) / 2 + bool(counts)
