"""A note with its repos: what each of its mentions meant when it was written."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from stilltrue.codebase.history.reads import Memory
from stilltrue.codebase.history.word_index import WordIndex, spellings
from stilltrue.config import repo_key
from stilltrue.git.log import Commit
from stilltrue.patterns import regex
from stilltrue.prose.binding.dating import Moment
from stilltrue.prose.binding.definitions import Definition, definitions, homes
from stilltrue.prose.binding.places import Home, RepoFinder, is_anothers, matches
from stilltrue.prose.binding.window import Window, window_of
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import is_compound, name_parts
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import with_quotes_blanked

_WORD = regex(r"[\w-]+", re.ASCII)
_MOST_NAMESAKES = 60
_LEAST_SHARE_KNOWN = 0.25  # of what a note mentions, for a repo to be taken as its subject


class Located(NamedTuple):
    """The paths that a written one fitted when it was written."""

    code: WordIndex
    paths: list[str]
    step: int


class NoteContext:
    """What a rule knows of one note: its mentions, their dates and repos, and the code that they name."""

    def __init__(
        self,
        note: Note,
        dated: dict[Mention, Moment],
        places: RepoFinder[WordIndex],
        mentions: list[Mention] | None = None,
    ) -> None:
        """Give all its `mentions` where only some are dated, as only those are asked about."""
        # A rule that read our callout would find other doubts once the note is marked.
        self.note, self._dated, self._places = with_quotes_blanked(note), dated, places
        self.all_mentions, self.moments = list(dated), {*dated.values()}
        self.mentions = [each for each in mentions or dated if not each.is_loose]
        self.home: Home[WordIndex] = places.home(note)
        self.vault_folder = places.prefix
        self.consulted: set[WordIndex] = set()
        self.searched: set[WordIndex] = set()  # the repos in which lost code was sought
        self.moves: set[tuple[str, ...]] = set()  # each `StoredMove` that was followed, then the loss's id
        # Gives what a function answers for each of some mentions, which it may have from an earlier run.
        self.answer_each: Callable[[Callable[[Mention], Any], list[Mention]], Iterable[Any]] = map
        self._arrival: tuple[WordIndex, int] | None = None
        self._located: Memory = {}
        self._last_window: tuple[object, object, Window, list[str]] = None, None, Window(0, 0, 0, 0), []
        self._near: dict[tuple[object, ...], list[WordIndex]] = {}

    @property
    def knows_code(self) -> bool:
        """False where the only repo, if any, is a vault with no code in it."""
        return any(code.has_code for code in self._places.all)

    @property
    def all_repos(self) -> list[WordIndex]:
        return self._places.all

    def moved_to(self, code: WordIndex, step: int) -> "NoteContext":
        """The same note, as if it had been written about that repo at that step."""
        moved = copy(self)
        moved._arrival, moved._located = (code, step), {}
        return moved

    def moment(self, mention: Mention) -> Moment:
        return self._dated[mention]

    def is_older(self, mention: Mention, commit: Commit) -> bool:
        """Whether the mention was written before a commit on a merged branch was."""
        span = self._dated[mention].span
        return span is not None and span[1] < commit.authored

    def window(self, code: WordIndex, mention: Mention) -> Window:
        """The steps whose code the mention's writer may have seen."""
        if self._arrival and self._arrival[0] is code:
            return Window._make([self._arrival[1]] * len(Window._fields))
        if self._last_window[0] is not code or self._last_window[1] is not mention:  # each rule asks
            self.consulted.add(code)
            mark, window = len(code.files_read), self._window(code, mention)
            code.read_back_to(window.first)
            self._last_window = code, mention, window, code.files_read[mark:]
        code.files_read.update(self._last_window[3])
        return self._last_window[2]

    def _window(self, code: WordIndex, mention: Mention) -> Window:
        return window_of(code, self._dated[mention])

    @cached_property
    def tied(self) -> list[WordIndex]:
        """The repos that the note is about. If it names none, those that had most of what it mentions."""
        everywhere = self._places.all
        if self._places.is_settled(self.home):
            return self.home.logs or ([] if self.home.absent else everywhere)
        named = [*filter(is_telling, self.mentions)] or filter(_may_tell, self.all_mentions)
        telling = {each.file or each.words: each for each in named}
        known = {
            code: {key for key, each in telling.items() if self.knows(code, each)} for code in everywhere
        }
        most = max(map(len, known.values()))
        if not most or most < _LEAST_SHARE_KNOWN * len(telling):
            return []
        votes = Counter(key for keys in known.values() for key in keys)
        alone = {code: sum(votes[key] == 1 for key in keys) for code, keys in known.items()}
        return [code for code in everywhere if len(known[code]) == most or alone[code] >= max(2, most / 10)]

    def knows(self, code: WordIndex, mention: Mention) -> bool:
        """Whether the repo had what is mentioned, then or since."""
        first = self.window(code, mention).first
        if mention.file:
            return bool(self._fits(code, mention, first))
        words = filter(is_compound, mention.words)
        return all(any(code.may_have_had(each, first) for each in spellings(word)) for word in words)

    def repos_for(self, mention: Mention) -> list[WordIndex]:
        """The repos that a mention may be about.

        The note's own, and those that its sentence or path names.
        """
        if self._arrival:
            return [self._arrival[0]]
        by_name = self._places.by_name
        if named := by_name.get(repo_key(mention.repo)):
            return [] if is_anothers(named.repo, mention, self.note.text) else [named]
        if mention.form == "link":
            return [] if mention.repo else [code for code in self._places.all if code.holds_vault]
        key = (mention.sentence, mention.address)
        if key not in self._near:
            words = _WORD.findall(self.note.text, *mention.sentence) if len(by_name) > 1 else []
            others = sorted(by_name.keys() & map(repo_key, words))
            near = dict.fromkeys([*self.tied, *(by_name[name] for name in others)])
            self._near[key] = [code for code in near if not is_anothers(code.repo, mention, self.note.text)]
        return self._near[key]

    def consult(self, mention: Mention) -> list[WordIndex]:
        """The mention's repos, each with its history read, and noted as one that the answer depends on."""
        for code in self.repos_for(mention):
            self.window(code, mention)
        return self.repos_for(mention)

    def changed_files(self, code: WordIndex) -> dict[str, tuple[int, bool]]:
        """The changed files that the note may speak of. Over a history these are the files that it names.

        Each comes with the step at which the note saw it, and whether the note is known to be about it.
        """
        seen: dict[str, int] = {}
        for located in (self.locate(each) for each in self.mentions if each.file):
            if located and located.code is code and len(located.paths) == 1:
                seen[located.paths[0]] = max(seen.get(located.paths[0], 0), located.step)
        files = ((path, step) for path, step in seen.items() if not code.is_folder(path))
        return {path: (step, True) for path, step in files if code.has_changed(path, step)}

    def neighbours(self, mention: Mention) -> list[Mention]:
        """The mentions of its passage, itself among them. A loose one has only those of its sentence."""
        if mention.is_loose:
            passage = self._by_passage.get(mention.passage[0], ())
            return sorted(
                [mention, *(each for each in passage if each.sentence == mention.sentence)],
                key=lambda each: each.start,
            )
        return self._by_passage[mention.passage[0]]

    def in_sentence(self, mention: Mention) -> list[Mention]:
        """The mentions of its sentence, itself among them."""
        return [each for each in self.neighbours(mention) if each.sentence == mention.sentence]

    @cached_property
    def _by_passage(self) -> dict[int, list[Mention]]:
        return by_passage(self.mentions)

    def fitting(self, code: WordIndex, mention: Mention) -> list[str]:
        """The files or folders that the path fits, at any step since it was written."""
        key = (
            "fitting",
            mention.file,
            mention.form == "link",
            mention.style,
            self.home.folder,
            code.oldest_read,
        )
        return code.remember(key, lambda: self._fitting(code, mention))

    def _fitting(self, code: WordIndex, mention: Mention) -> list[str]:
        written = mention.file.rstrip("/")
        places = [place for place in matches(code, written, self.home) if not place.needs_name]
        root, _, below = written.partition("/")
        if mention.style == "tree" and repo_key(written) == repo_key(code.repo.name):
            return []
        if mention.style == "tree" and below and not code.paths_named(root):  # it stands for the repo
            inner, _, rest = below.partition("/")
            if repo_key(inner) == repo_key(code.repo.name) and not code.paths_named(inner):  # `owner/repo/`
                below = rest
            return [below] if below in code.paths_named(below) else []
        if mention.form == "link":
            return [place.path for place in places if place.is_exact or place.path == written]
        return [place.path for place in places if code.is_folder(place.path) or written == mention.file]

    def _fits(self, code: WordIndex, mention: Mention, step: int) -> list[str]:
        paths = [path for path in self.fitting(code, mention) if code.has(path, step)]
        return [path for path in paths if "/" in mention.file and path == mention.file.rstrip("/")] or paths

    def _steps(self, code: WordIndex, mention: Mention, today: bool) -> list[int]:
        window = self.window(code, mention)
        return [code.tip] if today else [*dict.fromkeys(window)]

    def locate(self, mention: Mention, today: bool = False) -> Located | None:
        """Find the paths that the mention fitted, if exactly one repo had any."""
        key = (mention.start, mention.file, today)
        return self._places.reads.remember(self._located, key, lambda: self._locate(mention, today))

    def _locate(self, mention: Mention, today: bool) -> Located | None:
        found: list[Located] = []
        for code in self.repos_for(mention) if mention.file else ():
            steps = self._steps(code, mention, today)
            fits = (Located(code, self._fits(code, mention, step), step) for step in steps)
            found += islice((each for each in fits if each.paths), 1)
        if len(found) != 1:
            return None
        code, paths, step = found[0]
        if 1 < len(paths) <= _MOST_NAMESAKES:  # the note may give more of the path elsewhere
            others = [each.file for each in self.mentions if each.file.endswith(f"/{mention.file}")]
            paths = [
                path for path in paths if f"/{path}".endswith(tuple(f"/{each}" for each in others))
            ] or paths
        return Located(code, paths, step)

    def homes(self, mention: Mention, today: bool = False) -> Iterator[Located]:
        """The files that may have defined its name. A plain word is defined somewhere by chance."""
        if mention.name and mention.file:
            yield from filter(None, [self.locate(mention, today)])
        elif mention.name and name_parts(mention.name)[-1] in mention.words:
            for code in self.repos_for(mention):
                for step in self._steps(code, mention, today):
                    if files := homes(code, mention.name, step):
                        yield Located(code, files, step)
                        break

    def define(self, mention: Mention, today: bool = False) -> tuple[WordIndex, Definition] | None:
        """The one definition that fitted when it was written. A file that the passage names breaks a tie."""
        found = [
            (code, each)
            for code, files, step in self.homes(mention, today)
            for each in definitions(code, mention.name, files, step)
        ]
        if len(found) > 1:
            named = tuple(f"/{each.file}" for each in self.neighbours(mention) if each.file)
            found = [(code, each) for code, each in found if f"/{each.path}".endswith(named)]
        return found[0] if len(found) == 1 else None


def by_passage(mentions: list[Mention]) -> dict[int, list[Mention]]:
    """Group mentions by the offset at which their passage starts.

    A fence is in the passage that introduces it.
    """
    passages: dict[int, list[Mention]] = {}
    for mention in mentions:
        passages.setdefault(mention.passage[0], []).append(mention)
    return passages


def is_telling(mention: Mention) -> bool:
    """Whether it is unusual enough to show which repo its note is about."""
    if mention.file:
        return mention.form == "path" and not mention.file.endswith(".md")
    return mention.form == "span" and any(map(is_compound, mention.words))


def _may_tell(mention: Mention) -> bool:
    """Whether a loose mention can show the repo of a note that has no better. A plain word may be a brand."""
    return mention.is_loose and mention.style != "plain" and bool(mention.words or "/" in mention.file)
