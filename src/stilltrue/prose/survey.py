"""Ask a question of many notes. An answer is kept until its words, or code that bears on it, changes."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from stilltrue.cache import digest
from stilltrue.codebase.history.read_ahead import read_ahead
from stilltrue.codebase.history.word_index import WordIndex, stems_of, twins
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.repo import Repo
from stilltrue.config import repo_key
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.paths import file_name
from stilltrue.progress import Progress
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.dates import Dates
from stilltrue.prose.binding.places import RepoFinder
from stilltrue.prose.binding.window import window_of
from stilltrue.prose.text.mentions import Mention, read_mentions
from stilltrue.prose.text.spans import atoms
from stilltrue.vault.note import Note
from stilltrue.vault.projects import Projects
from stilltrue.vault.vault import Vault

T = TypeVar("T")
_Move = Callable[[T, int, int], T]

_LEAST_SHARE = 8


class Survey:
    """Good for one question."""

    def __init__(self, vault: Vault, repos: Repos) -> None:
        self.vault, self._repos, self._dates = vault, repos, Dates(vault)
        self.warnings: list[str] = []
        self._damaged: set[Repo] = set()
        self._wanted: set[str] = set()
        self._news: dict[tuple[str, str], set[str] | None] = {}

    @cached_property
    def places(self) -> RepoFinder[WordIndex]:
        around, codes = self._repos.around(self.vault.root), []
        for repo in self._repos.all:
            holds_vault = around is not None and around.name == repo.name
            try:
                if repo is self._repos.get(repo.name) and repo not in self._damaged and repo.revision:
                    codes.append(WordIndex(repo, holds_vault, self._wanted))
            except TextError as error:
                self.warnings += [] if holds_vault else [f"{error}."]
        notes, checkout = self.vault.managed_notes(), self.vault.checkout
        return RepoFinder(codes, Projects(notes), notes, checkout.prefix if checkout else "")

    def about(self, repo: Repo, notes: Iterable[Note]) -> list[Note]:
        """Those that may mention its code."""
        key, homes = repo_key(repo.name), ((note, self.places.home(note).logs) for note in notes)
        return [
            note
            for note, logs in homes
            if not logs or any(log.repo.name == repo.name for log in logs) or key in repo_key(note.text)
        ]

    def ask(
        self, notes: Sequence[Note], question: Callable[[NoteContext], T], moved: _Move[T], progress: Progress
    ) -> dict[str, T]:
        """By the note's path. An answer is plain data. `moved` shifts it by some characters and lines."""
        cache, repos = self.vault.cache, [(each.repo.name, each.repo.is_shallow) for each in self.places.all]
        keys, answers, wordings = {}, {}, self._dates.wordings(notes, self._repos, progress)
        for note in notes:
            home, (stamp, offset, line) = self.places.home(note), wordings[note.path]
            tie = repr(([each.repo.name for each in home.logs], *home[1:], self.places.prefix, repos))
            keys[note.path] = key = digest(question.__name__, self.vault.storage.name, note.path, stamp, tie)
            if (kept := cache.get(key)) and self._still_holds(key, *kept):
                answers[note.path] = moved(kept[-1], offset, line)
        open_notes = [note for note in notes if note.path not in answers]
        mentions = read_mentions(open_notes, cache)
        for mention in (mention for found in mentions.values() for mention in found):
            self._wanted.update(
                _clues(mention), atoms(mention.text, mention.name) if mention.form == "span" else ()
            )
        cases = [
            NoteContext(note, self._dates.of(note, mentions[note.path]), self.places) for note in open_notes
        ]
        if not self._read_history(cases, progress):
            return self.ask(notes, question, moved, progress)

        def answered(case: NoteContext) -> T:
            misses = sum(code.misses for code in self.places.all)
            answer = question(case)
            heads = {code.repo.name: code.repo.revision.commit for code in case.consulted}
            bearing = {clue for mention in case.mentions for clue in _clues(mention)} | case.watched
            # What could not be read may be fetched by the next run.
            if misses == sum(code.misses for code in self.places.all):
                _, offset, line = wordings[case.note.path]
                cache.put(keys[case.note.path], (heads, "\n".join(bearing), moved(answer, -offset, -line)))
            return answer

        cases.sort(key=_era)
        found = self._repos.spread(answered, cases, _LEAST_SHARE, progress, "Reading notes")
        return answers | {case.note.path: answer for case, answer in zip(cases, found, strict=True)}

    def _read_history(self, cases: list[NoteContext], progress: Progress) -> bool:
        """Each repo's in one go. False if one turns out to be damaged, and is left out from now on."""
        moments: dict[WordIndex, set[Any]] = {}
        for case in cases:
            own = {case.moment(mention) for mention in case.mentions}
            for code in (case.home.logs or self.places.all) if own and not case.home.absent else ():
                moments.setdefault(code, set()).update(own)

        def oldest(code: WordIndex) -> int:
            return min(window_of(code, moment).first for moment in moments[code])

        read_ahead(self._repos, moments, oldest, progress)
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
            code.repo.sources.forget()
        return True

    def _still_holds(self, key: str, heads: dict[str, str], bearing: str, answer: object) -> bool:
        codes = {code.repo.name: code for code in self.places.all}
        today = {name: codes[name].repo.revision.commit for name in heads}
        if today == heads:
            return True
        clues = bearing.split("\n")
        for name, head in heads.items():
            if head != today[name]:
                if (name, head) not in self._news:
                    self._news[name, head] = _news(codes[name], head)
                news = self._news[name, head]
                if news is None or not news.isdisjoint(clues):
                    return False
        self.vault.cache.put(key, (today, bearing, answer))
        return True


def _era(case: NoteContext) -> tuple[list[str], tuple[int, int]]:
    """Notes of one repo and one time ask for the same versions of its files, while those are in memory."""
    spans = filter(None, (moment.span for moment in {*map(case.moment, case.mentions)}))
    return [code.repo.name for code in case.home.logs], min(spans, default=(0, 0))


def _clues(mention: Mention) -> Iterable[str]:
    """The words and the names of files whose coming or going bears on it."""
    yield from (twin for word in mention.words for twin in twins(word))
    if mention.file:
        yield file_name(mention.file.rstrip("/"))


def _news(code: WordIndex, head: str) -> set[str] | None:
    """All that has changed since an earlier tip of the branch, or None if that is no step of it now."""
    try:
        step = [commit.id for commit in code.commits].index(head)
        steps = code.edits(range(code.tip, step, -1))
    except (ValueError, GitError):
        return None
    edits = [edit for each in steps for edit in each]
    came = code.only_in((path, after, before) for path, before, after, _ in reversed(edits))
    news = {word for words in came.values() for word in words.split()}
    for path, before, after, left in edits:
        news.update([path], left.split())
        if not before or not after or path.endswith(".gitignore"):
            news.update(map(file_name, path.split("/")), stems_of(path))
    return news
