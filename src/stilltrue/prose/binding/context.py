"""One note before its repos: each mention with its date, and what it meant then."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from stilltrue.codebase.history.word_index import WordIndex, spellings
from stilltrue.config import repo_key
from stilltrue.patterns import regex
from stilltrue.prose.binding.dating import Moment
from stilltrue.prose.binding.definitions import Definition, definitions, homes
from stilltrue.prose.binding.places import Home, RepoFinder, matches
from stilltrue.prose.binding.window import Window, window_of
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import is_compound, name_parts
from stilltrue.vault.note import Note

_WORD = regex(r"[\w-]+", re.ASCII)
_MOST_NAMESAKES = 60


class Located(NamedTuple):
    """The paths that a written one fitted when it was written."""

    code: WordIndex
    paths: list[str]
    step: int


class NoteContext:
    def __init__(self, note: Note, dated: dict[Mention, Moment], places: RepoFinder[WordIndex]) -> None:
        self.note, self.mentions, self._dated, self._places = note, list(dated), dated, places
        self.home: Home[WordIndex] = places.home(note)
        self.vault_folder = places.prefix
        self.consulted: set[WordIndex] = set()
        self.watched: set[str] = set()  # paths of which any change may change an answer
        self._near: dict[tuple[object, ...], list[WordIndex]] = {}

    @property
    def knows_code(self) -> bool:
        """False where the only repo, if any, is a vault with no code in it."""
        return any(code.has_code for code in self._places.all)

    def moment(self, mention: Mention) -> Moment:
        return self._dated[mention]

    def window(self, code: WordIndex, mention: Mention) -> Window:
        self.consulted.add(code)
        window = window_of(code, self._dated[mention])
        code.read_back_to(window.first)
        return window

    @cached_property
    def tied(self) -> list[WordIndex]:
        """A note that names no repo is about those that had most of what it mentions."""
        everywhere = self._places.all
        if self.home.logs or self.home.absent or all(code.holds_vault for code in everywhere):
            return self.home.logs or ([] if self.home.absent else everywhere)
        telling = {each.file or each.words: each for each in self.mentions if is_telling(each)}
        known = {
            code: {key for key, each in telling.items() if self.knows(code, each)} for code in everywhere
        }
        most = max(map(len, known.values()))
        if most * 4 < len(telling) or not most:
            return []
        votes = Counter(key for keys in known.values() for key in keys)
        alone = {code: sum(votes[key] == 1 for key in keys) for code, keys in known.items()}
        return [code for code in everywhere if len(known[code]) == most or alone[code] >= max(2, most / 10)]

    def knows(self, code: WordIndex, mention: Mention) -> bool:
        first = self.window(code, mention).first
        if mention.file:
            return bool(self._fits(code, mention, first))
        words = filter(is_compound, mention.words)
        return all(any(code.may_have_had(each, first) for each in spellings(word)) for word in words)

    def repos_for(self, mention: Mention) -> list[WordIndex]:
        """The note's own, and those that the sentence or the path names."""
        by_name = self._places.by_name
        if named := by_name.get(repo_key(mention.repo)):
            return [named]
        if mention.form == "link":
            return [] if mention.repo else [code for code in self._places.all if code.holds_vault]
        key = (mention.sentence, mention.file)
        if key not in self._near:
            words = _WORD.findall(self.note.text, *mention.sentence) if len(by_name) > 1 else []
            others = sorted(by_name.keys() & map(repo_key, words))
            self._near[key] = [*dict.fromkeys([*self.tied, *(by_name[name] for name in others)])]
        return self._near[key]

    def neighbours(self, mention: Mention) -> list[Mention]:
        """The mentions of its passage, itself among them."""
        return self._by_passage[mention.passage[0]]

    @cached_property
    def _by_passage(self) -> dict[int, list[Mention]]:
        return by_passage(self.mentions)

    def fitting(self, code: WordIndex, mention: Mention) -> list[str]:
        """The files or folders that the path fits, at any step since it was written."""
        written = mention.file.rstrip("/")
        places = [place for place in matches(code, written, self.home) if not place.needs_name]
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
        """None unless exactly one repo had it."""
        found = []
        for code in self.repos_for(mention) if mention.file else ():
            steps = self._steps(code, mention, today)
            fits = (Located(code, self._fits(code, mention, step), step) for step in steps)
            found += [each for each in fits if each.paths][:1]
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
                        self.watched.update(files)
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
    """By the offset at which the passage starts. A fence is in the passage that introduces it."""
    passages: dict[int, list[Mention]] = {}
    for mention in mentions:
        passages.setdefault(mention.passage[0], []).append(mention)
    return passages


def is_telling(mention: Mention) -> bool:
    if mention.file:
        return mention.form == "path" and not mention.file.endswith(".md")
    return mention.form == "span" and any(map(is_compound, mention.words))
