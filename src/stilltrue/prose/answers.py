"""Ask a question of many notes. An answer is kept until its words, or code that bears on it, changes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

from stilltrue.cache import digest
from stilltrue.codebase.history.lineage import Lineage
from stilltrue.codebase.history.news import news_since
from stilltrue.codebase.history.read_ahead import read_ahead
from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.relations import Code
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.repo import Repo
from stilltrue.config import repo_key
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.progress import Progress, no_progress
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.dates import Dates
from stilltrue.prose.binding.dating import Moment
from stilltrue.prose.binding.places import RepoFinder
from stilltrue.prose.binding.window import window_of
from stilltrue.prose.engine import words_for
from stilltrue.prose.mention_answers import Kept, MentionAnswers
from stilltrue.prose.text.mentions import Mention
from stilltrue.vault.note import Note
from stilltrue.vault.projects import Projects
from stilltrue.vault.vault import Vault

T = TypeVar("T")
_Move = Callable[[T, int, int], T]

_MENTIONS_FOR_A_GUESS = 20


class HistoryQuestions:
    """Asks questions of notes over their repos' histories, as one run sees them."""

    def __init__(self, vault: Vault, repos: Repos) -> None:
        self.vault, self.repos, self._dates = vault, repos, Dates(vault)
        self.warnings: list[str] = []
        self._damaged: set[Repo] = set()
        self._wanted: set[str] = set()
        self._has_read = False
        self._news: dict[tuple[str, str], set[str] | None] = {}

    @cached_property
    def places(self) -> RepoFinder[WordIndex]:
        codes = []
        for repo in self.repos.all:
            holds_vault = self.repos.holds_vault(repo)
            try:
                if repo is self.repos.get(repo.name) and repo not in self._damaged and repo.revision:
                    codes.append(WordIndex(repo, holds_vault, self._wanted))
            except TextError as error:
                self.warnings += [] if holds_vault else [f"{error}."]
        notes, checkout = self.vault.managed_notes(), self.vault.checkout
        places = RepoFinder(codes, Projects(notes), notes, checkout.prefix if checkout else "")
        for code in codes:
            code.files_read = places.reads
        return places

    def about(self, repo: Repo, notes: Iterable[Note]) -> list[Note]:
        """Those of the notes that may mention the repo's code."""
        key, homes = repo_key(repo.name), ((note, self.places.home(note).logs) for note in notes)
        return [
            note
            for note, logs in homes
            if not logs or any(log.repo.name == repo.name for log in logs) or key in repo_key(note.text)
        ]

    def lineage(self, repo: Repo, about: Code, notes: Sequence[Note], progress: Progress) -> Lineage:
        """That of a file or a symbol, as far back as these notes can have seen it."""
        code, time = WordIndex(repo, self.repos.holds_vault(repo), set()), self._dates.earliest(notes)
        oldest = code.tip if time is None else code.step_at(time)
        read_ahead(self.repos, [code], lambda _: oldest, progress)
        return Lineage(code, about.path, about.parts, oldest)

    def dated(self, note: Note, chosen: list[Mention] | None = None) -> dict[Mention, Moment]:
        """The chosen mentions, or all, each with the moment of its writing."""
        return self._dates.of(note, chosen)

    def contexts_of(self, notes: Sequence[tuple[Note, dict[Mention, Moment]]]) -> list[NoteContext]:
        """Make the contexts of notes whose mentions are dated, for answers that are not to be cached."""
        vars(self).pop("places", None)  # a history knows only the words that were wanted when it was read
        contexts = [NoteContext(note, dated, self.places) for note, dated in notes]
        self._wanted.update(*map(_clues, contexts))
        return contexts if self._read_history(contexts, no_progress) else self.contexts_of(notes)

    def ask(
        self,
        notes: Sequence[Note],
        question: Callable[[NoteContext], T],
        moved: _Move[T],
        progress: Progress,
        chosen: Mapping[str, list[Mention]] | None = None,
        nearby: Mapping[str, list[Mention]] | None = None,
    ) -> dict[str, T]:
        """Answer for each note, by its path.

        An answer is plain data. `moved` shifts it by some characters and lines. `chosen` has, for some notes,
        the only mentions that matter, of which none is loose. `nearby` has them with those that bear on them.
        """
        # To guess a note's repo takes all its mentions.
        settled = {note.path for note in notes if chosen and self.places.is_settled(self.places.home(note))}
        chosen = {path: some for path, some in (chosen or {}).items() if path in settled}
        cache, repos = self.vault.cache, [(each.repo.name, each.repo.is_shallow) for each in self.places.all]
        keys, answers, wordings = {}, {}, self._dates.wordings(notes, self.repos, progress, chosen)
        for note in notes:
            home, (stamp, offset, line) = self.places.home(note), wordings[note.path]
            tie = repr(([each.repo.name for each in home.logs], *home[1:], self.places.prefix, repos))
            tie += repr(self.places.owners(note))
            keys[note.path] = key = digest(question.__name__, self.vault.storage.name, note.path, stamp, tie)
            if (kept := cache.get(key)) and self._still_holds(key, *kept):
                answers[note.path] = moved(kept[-1], offset, line)
        open_notes = [note for note in notes if note.path not in answers]
        strict = {path: (nearby or chosen)[path] for path in chosen}
        contexts = [
            NoteContext(note, self._dates.of(note, chosen.get(note.path)), self.places, strict.get(note.path))
            for note in open_notes
        ]
        known = len(self._wanted)
        for each in contexts:
            self._wanted.update(cache.remember(f"clues {keys[each.note.path]}", partial(_clues, each)))
        if is_short := self._has_read and len(self._wanted) > known:  # it was read for other words
            del self.places
        if is_short or not self._read_history(contexts, progress):
            return self.ask(notes, question, moved, progress, chosen, nearby)

        def answered(context: NoteContext) -> T:
            misses, reads = sum(code.misses for code in self.places.all), self.places.reads
            key, (_, offset, line) = keys[context.note.path], wordings[context.note.path]
            parts = MentionAnswers(context, reads, *self._earlier(key, context), moved, (offset, line))
            if self.places.is_settled(context.home):  # else each mention depends on all the others
                context.answer_each = parts
            reads.clear()
            answer = question(context)
            heads = {
                code.repo.name: code.repo.revision.commit for code in context.consulted | context.searched
            }
            # What could not be read may be fetched by the next run.
            if misses == sum(code.misses for code in self.places.all):
                cache.put(key, (heads, "\n".join({*reads}), moved(answer, -offset, -line)))
                if parts.kept:
                    cache.put(
                        f"parts {key}", (heads, [code.repo.name for code in context.consulted], parts.kept)
                    )
            return answer

        contexts.sort(key=_era)
        found = self.repos.spread(answered, contexts, None, progress, "Reading notes")
        return answers | {context.note.path: answer for context, answer in zip(contexts, found, strict=True)}

    def _read_history(self, contexts: list[NoteContext], progress: Progress) -> bool:
        """Read each repo's history in one go. False if one is damaged, and is left out from now on."""
        moments: dict[WordIndex, set[Any]] = {}
        self._has_read |= bool(contexts)
        for context in contexts:
            own = context.moments
            for code in (context.home.logs or self.places.all) if own and not context.home.absent else ():
                moments.setdefault(code, set()).update(own)

        def oldest(code: WordIndex) -> int:
            return min(window_of(code, moment).first for moment in moments[code])

        read_ahead(self.repos, moments, oldest, progress)
        for code in progress(list(moments), "Reading history"):
            try:
                code.read_back_to(oldest(code))
                code.holders_today("")
            except GitError as error:
                self._damaged.add(code.repo)
                self.warnings.append(f"{error}. Run `git fsck` there.")
                del self.places
                return False
            self.vault.cache.save()
        return True

    def _still_holds(self, key: str, heads: dict[str, str], bearing: str, answer: object) -> bool:
        codes = {code.repo.name: code for code in self.places.all}
        today = {name: codes[name].repo.revision.commit for name in heads}
        if today == heads:
            return True
        reads = bearing.split("\n")
        if any(news is None or not news.isdisjoint(reads) for news in self._news_since(heads)):
            return False
        self.vault.cache.put(key, (today, bearing, answer))
        return True

    def _earlier(self, key: str, context: NoteContext) -> tuple[Kept, list[set[str]]]:
        """The answers for a note's mentions, and what has changed in each repo since they were given."""
        heads, consulted, kept = self.vault.cache.get(f"parts {key}") or ({}, [], [])
        if None in (news := [*self._news_since(heads)]):
            return [], []
        context.consulted.update(code for code in self.places.all if code.repo.name in consulted)
        context.searched.update(code for code in self.places.all if code.repo.name in heads)
        return kept, [*filter(None, news)]

    def _news_since(self, heads: dict[str, str]) -> Iterator[set[str] | None]:
        for code in self.places.all:
            name, today = code.repo.name, code.repo.revision.commit
            if (head := heads.get(name, today)) != today:
                if (name, head) not in self._news:
                    self._news[name, head] = news_since(code, head)
                yield self._news[name, head]


def _clues(context: NoteContext) -> set[str]:
    return {word for mention in context.all_mentions for word in words_for(mention)}


def _era(context: NoteContext) -> tuple[list[str], tuple[int, int]]:
    """A key that sorts together the notes of one repo and time, which read the same versions of its files."""
    spans = filter(None, (moment.span for moment in context.moments))
    return [code.repo.name for code in context.home.logs or _likely_repo(context)], min(spans, default=(0, 0))


def _likely_repo(context: NoteContext) -> list[WordIndex]:
    """For a note that names none, the repo that has most of its first words. It is only a quick guess."""
    words = [word for mention in context.all_mentions[:_MENTIONS_FOR_A_GUESS] for word in mention.words]
    if not words or context.home.absent or len(context.all_repos) < 2:
        return []
    return [max(context.all_repos, key=lambda code: sum(map(bool, map(code.holders_today, words))))]
