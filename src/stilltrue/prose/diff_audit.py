"""The sentences that a diff makes false, by the rules of `audit`, and those whose code it only changes."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from stilltrue.codebase.history.diff import BASE, HEAD, DiffHistory
from stilltrue.codebase.history.word_index import WordIndex, spellings
from stilltrue.codebase.history.words import is_code, lines_with
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.literals.numbers import new_numbers
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.config import repo_key
from stilltrue.errors import Problem, TextError
from stilltrue.git.log import Commit
from stilltrue.paths import file_name
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.dating import Moment
from stilltrue.prose.binding.places import RepoFinder
from stilltrue.prose.binding.window import Window
from stilltrue.prose.decisions import without_decided_fixes
from stilltrue.prose.dismissals import all_dismissals, is_dismissed
from stilltrue.prose.doubt import Doubt
from stilltrue.prose.engine import run_rules, words_for
from stilltrue.prose.harmless import weakened
from stilltrue.prose.mention_index import MentionTarget
from stilltrue.prose.note_fixes import with_fitting_fixes
from stilltrue.prose.rules.rule import words_in_any_spelling
from stilltrue.prose.rulings import standing_doubts
from stilltrue.prose.stored_moves import StoredMove, stored_moves
from stilltrue.prose.text.claims import line_around
from stilltrue.prose.text.mentions import Mention, read_mentions
from stilltrue.prose.text.records import is_record_as_read
from stilltrue.prose.text.spans import name_parts
from stilltrue.prose.touched import is_touched
from stilltrue.prose.work import without_work
from stilltrue.vault.documents import is_markdown
from stilltrue.vault.note import Note
from stilltrue.vault.projects import Projects
from stilltrue.vault.vault import Vault


class Effect(NamedTuple):
    """A sentence that a diff makes false, or only touches."""

    target: MentionTarget
    doubt: Doubt | None
    code_line: int = 1  # of the target's file, where the change that raises the doubt is

    @property
    def rank(self) -> tuple[object, ...]:
        """The key that sorts proof first, and then a symbol before a whole file."""
        proof = self.doubt.rank if self.doubt else (2, self.target.is_resolved and not self.target.symbol)
        return self.target.record, proof, self.target.path, self.target.line

    def with_code_line(self, code: DiffHistory) -> "Effect":
        if not self.doubt:
            return self
        words = re.findall(r"[^\W\d][\w-]+", self.doubt.about)
        return self._replace(code_line=code.changed_line(self.doubt.file, words[::-1]))

    def as_json(self) -> dict[str, Any]:
        return {**self.target.as_json(), "doubt": self.doubt and self.doubt.as_json()}


def audit_diff(
    vault: Vault,
    repos: Repos,
    code: DiffHistory,
    notes: Sequence[Note],
    known: Mapping[str, Collection[MentionTarget]] | None = None,
    report: Callable[[Problem], object] = lambda _: None,
) -> Iterator[Effect]:
    """Find what the diff does to these notes. `report` hears of each note that cannot be judged in full.

    With `known`, every note is taken to be about the diff's repo. It holds, by the note's path, the touched
    targets of those whose mentions have been resolved already.
    """
    prefix = vault.checkout.prefix if vault.checkout else ""
    others = (each for each in repos.all if each is repos.get(each.name))
    beside = [
        code.beside(each, repos.holds_vault(each))
        for each in others
        if repo_key(each.name) != repo_key(code.repo.name)
    ]
    code.read_back_to(BASE)
    notes = [note for note in notes if not note.problem]
    finder = RepoFinder[WordIndex]([code, *beside], Projects(notes), notes, prefix)
    mentions = read_mentions(notes, vault.cache, with_loose=True)
    arrived = [move for move in stored_moves(vault) if repo_key(move.new_repo) == repo_key(code.repo.name)]
    contexts = [_DiffContext(note, mentions[note.path], finder, code, known, arrived) for note in notes]
    for context in (context for context in contexts if context.affected):
        code.wanted.update(*context.words)
        # To guess a note's repo, all that it mentions is looked for.
        asked = context.affected if context.home.logs else context.all_mentions
        code.expected.update(word for mention in asked for word in words_in_any_spelling(mention))
    return (each for context in contexts for each in _effects(vault, context, code, report))


def _effects(
    vault: Vault, context: "_DiffContext", code: DiffHistory, report: Callable[[Problem], object]
) -> Iterator[Effect]:
    note, name = context.note, code.repo.name
    rulings, unknown = run_rules(context, context.affected)
    if unknown:
        report(Problem(note.path, 1, f"it cannot be judged in full: {unknown}"))
    doubts = without_work(note, vault, standing_doubts(rulings))
    doubts = without_decided_fixes(note, with_fitting_fixes(note, vault, doubts))
    keys = all_dismissals(note, vault) if doubts else ()
    doubts = [each for each in weakened(note, doubts) if each.repo == name and not is_dismissed(each, keys)]
    if not doubts and not context.targets:
        return
    record, targets = is_record_as_read(note, vault), context.targets
    for doubt in doubts:
        own = (each for each in targets if (each.line, each.text) == (doubt.line, doubt.text))
        symbol = next((each.symbol for each in own if each.symbol), None)
        fields = doubt.line, doubt.text, doubt.sentence, name, doubt.file, symbol
        yield Effect(MentionTarget(note.path, record, *fields, is_resolved=True), doubt)
    told = {doubt.sentence for doubt in doubts}
    for effect in sorted(
        (Effect(each._replace(record=record), None) for each in targets), key=lambda e: e.rank
    ):
        if effect.target.sentence not in told:
            told.add(effect.target.sentence)
            yield effect


class _DiffContext(NoteContext):
    """A note whose sentences saw the diff's base, but for those that the diff itself brings."""

    def __init__(
        self,
        note: Note,
        mentions: list[Mention],
        finder: RepoFinder[WordIndex],
        code: DiffHistory,
        known: Mapping[str, Collection[MentionTarget]] | None,
        arrived: Sequence[StoredMove],
    ) -> None:
        super().__init__(note, dict.fromkeys(mentions, Moment("unknown")), finder)
        self._code, self._known = code, known
        self.words = [*map(words_for, self.all_mentions)]
        if known is not None or any(map(self._is_about, arrived)):
            self.home = self.home._replace(logs=[*dict.fromkeys([code, *self.home.logs])], absent=None)

    def _is_about(self, move: StoredMove) -> bool:
        """Whether the note is about the repo that some code has left, and names that code."""
        homes = (self.home.absent or "", *(each.repo.name for each in self.home.logs))
        return repo_key(move.old_repo) in map(repo_key, homes) and file_name(move.about) in self.note.text

    @cached_property
    def affected(self) -> list[Mention]:
        """The mentions that share a word with a changed file. No rule can object to another."""
        words = self._code.changed_words
        found = [
            each for each, own in zip(self.all_mentions, self.words, strict=True) if not words.isdisjoint(own)
        ]
        if self._known and self.note.path in self._known:
            lines = {each.line for each in self._known[self.note.path]}
            passages = {each.passage for each in self.mentions if each.line in lines}
            return [each for each in found if each.passage in passages]
        return found

    @cached_property
    def targets(self) -> Collection[MentionTarget]:
        """The code that the note names and that the diff changes."""
        if self._known and self.note.path in self._known:
            return self._known[self.note.path]
        from stilltrue.prose.binding.targets import target_rows

        asked = (each for each in self.affected if not each.is_loose and _may_be_touched(self._code, each))
        rows = (row for mention in asked for row in target_rows(self, mention))
        found = (MentionTarget(self.note.path, False, *row) for row in rows)
        return [each for each in found if each.repo == self._code.repo.name and is_touched(self._code, each)]

    @cached_property
    def _text_before(self) -> str | None:
        """If the diff changes the note, its text at the base, with that of each note that the diff deletes.

        A sentence that came from one of those is as old as it was there.
        """
        code, own = self._code, self.vault_folder + self.note.path
        if not code.holds_vault or all(each.path != own for each in code.changed):
            return None

        def text_of(path: str) -> str:
            source = code.snapshot(BASE).source(path)
            return source.data.decode(errors="replace") if source else ""

        deleted = (each.path for each in code.changed if not each.after and is_markdown(each.path))
        try:
            return "\n".join(
                [text_of(own), code.remember("deleted notes", lambda: "\n".join(map(text_of, deleted)))]
            )
        except TextError:
            return None

    def _is_new(self, mention: Mention) -> bool:
        if (before := self._text_before) is None:
            return False
        from stilltrue.note_history.origins import had_mention

        text = self.note.text
        if "\n" in (written := text[mention.start : mention.end]):
            return any(line not in before for line in mention.text.split("\n"))
        return not had_mention(before, written, text[slice(*line_around(text, mention.start))])

    def _window(self, code: WordIndex, mention: Mention) -> Window:
        return Window._make([HEAD if self._is_new(mention) else BASE] * len(Window._fields))

    def is_older(self, mention: Mention, commit: Commit) -> bool:
        if not self._is_new(mention):
            return True
        from stilltrue.note_history.origins import had_mention

        parents = filter(None, map(self._code.repo.at, commit.parents))
        versions = filter(None, (each.source(self.vault_folder + self.note.path) for each in parents))
        line = self.note.text[slice(*line_around(self.note.text, mention.start))]
        return any(had_mention(each.data.decode(errors="replace"), mention.text, line) for each in versions)

    def changed_files(self, code: WordIndex) -> dict[str, tuple[int, bool]]:
        if code is not self._code or self._text_before is not None:
            return {}
        named, paths = {each.file for each in self.targets}, (each.path for each in self._code.changed)
        # Only those with a new number, as every note would else go through every file.
        asked = code.remember(
            "new numbers", lambda: [at for at in paths if new_numbers(code, at, BASE, HEAD)]
        )
        return {path: (BASE, path in named) for path in asked}


def _may_be_touched(code: DiffHistory, mention: Mention) -> bool:
    """Whether it is worth finding what the mention names, to ask `is_touched` of that."""
    own = name_parts(mention.name)[-1]

    def is_declared() -> bool:
        files = code.changed_holders(own, BASE)
        return any(not language_of(path) or code.may_declare(path, own, BASE) for path in files)

    if mention.form == "fence" or mention.file:
        return True
    with suppress(TextError):
        words = (each for word in mention.words for each in spellings(word))
        return any(_is_on_a_changed_line(code, word) for word in words) or (
            own in mention.words and code.remember(("declared", own), is_declared)
        )
    return True


def _is_on_a_changed_line(code: DiffHistory, word: str) -> bool:
    def changes(path: str) -> bool:
        return lines_with(word, code.text(path, BASE)) != lines_with(word, code.text(path, HEAD))

    def search() -> bool:
        edited = (each.path for each in code.changed if each.before and is_code(each.path))
        return any(
            changes(each) for each in edited if code.holds(each, word, BASE) or code.holds(each, word, HEAD)
        )

    return code.remember(("changing", word), search)
