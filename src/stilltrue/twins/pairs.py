"""The rule by which two notes are twins, and a search for such pairs that does not try them all."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from stilltrue.patterns import regex
from stilltrue.prose.cues.records import RELEASE_FOLDER, RELEASE_NAME
from stilltrue.prose.text.history import is_history
from stilltrue.prose.text.opening import retired_cue
from stilltrue.prose.text.records import note_kind
from stilltrue.twins.bodies import Bodies
from stilltrue.twins.subjects import TitleParts, read_subject, stated_title
from stilltrue.vault.documents import is_instruction, is_readme_or_agent_file
from stilltrue.vault.links.relations import relations
from stilltrue.vault.links.resolver import Resolver
from stilltrue.vault.note import RELATIONS, RETIRED_STATUSES, TYPES, Note
from stilltrue.vault.projects import Projects
from stilltrue.vault.titles import REVISED_TYPES, Vocabulary
from stilltrue.vault.vault import Vault

COPY, FORK, WORK, TITLE = "copy", "fork", "work", "title"

_COPIED, _COPIED_WITH_LIKE_TITLE, _COPIED_IN_A_SERIES = 0.8, 0.5, 0.95  # shares of the phrases
_RELATED, _ALIKE, _MUCH_ALIKE = 0.1, 0.25, 0.45  # likeness of the words
_MOST_NAMESAKES = 12  # more notes of one subject are a series
_MOST_FORKS = 3  # and so are more dated notes of one name, unless their type is revised in place
_PAIRED_WORDS = 8
_STAMPED_FOLDER, _STAMPED_NOTE = 0.5, 0.1  # shares of boilerplate
_PUT_AWAY = regex(r"(?i)(?:^|/)[\d ._-]*(?:archive[sd]?|backups?|deprecated|legacy|obsolete|old|templates)/")
_CLIPPINGS = regex(r"(?i)(?:^|/)[\d ._-]*(?:raw|(?:web[ _-]?)?clippings?)/")
_FIGURES = regex(r"\d+(?:\.\d+)*")
_DOTTED_FIGURE = regex(r"(?<!\d)\d++(?:\.\d++)++")
_PART_NUMBER = regex(r"\d+[a-z]")
_TYPED_RELATIONS = tuple(name for name in RELATIONS if name != "relates_to")


class Likeness(NamedTuple):
    kind: str  # COPY, FORK, WORK or TITLE
    same_text: float


class TitledNote(NamedTuple):
    """A note with what its path and title say."""

    note: Note
    project: str | None
    folder: str
    name: TitleParts  # of its file
    title: TitleParts

    @property
    def stage_words(self) -> frozenset[str]:
        return self.name.stage_words or self.title.stage_words

    @property
    def edition(self) -> str:
        return self.name.edition or self.title.edition


def may_have_twins(note: Note) -> bool:
    """Not a log, nor what is retired or put away, nor a file that a forge or an agent needs where it is."""
    is_over = note.status in RETIRED_STATUSES or _PUT_AWAY.search(note.path)
    is_needed = is_readme_or_agent_file(note.path) or is_instruction(note.path)
    return not (note.problem or is_over or is_needed or is_history(note))


def is_clipping(note: Note) -> bool:
    """Whether it is a source that was saved as it was, for notes to be written from."""
    return bool(_CLIPPINGS.search(note.path)) or "clippings" in map(str.lower, note.tags)


class Twins:
    """The twins among some notes, each known by its place in the list."""

    def __init__(self, vault: Vault, notes: list[Note]) -> None:
        self._vault, self._bodies = vault, Bodies(vault, notes)
        projects = Projects(notes)
        named = [(note, read_subject(note.name), read_subject(stated_title(note))) for note in notes]
        self._vocabulary = Vocabulary(each.title for _, *subjects in named for each in subjects)
        self.entries = [
            TitledNote(note, projects.of(note), note.path.rpartition("/")[0], name, title)
            for note, name, title in named
        ]
        self._keys = [(self._key(each.name), self._key(each.title)) for each in self.entries]

    def _key(self, subject: TitleParts) -> str:
        return self._vocabulary.key(subject.title)

    def pairs(self, of: int | None = None) -> Iterator[tuple[int, int, Likeness]]:
        """Every pair of twins, or only those of one note."""
        for first, second in sorted(self._candidates()):
            is_wanted = of in (None, first, second) and self._stamped.isdisjoint((first, second))
            if is_wanted and (found := self._likeness(first, second)) and not self._are_apart(first, second):
                yield first, second, found

    def _candidates(self) -> set[tuple[int, int]]:
        """The pairs that share a subject, two words of one, or several phrases. A note is in few of them."""
        by_subject: dict[Hashable, list[int]] = defaultdict(list)
        by_phrase: dict[int, list[int]] = defaultdict(list)
        for place, entry in enumerate(self.entries):
            keys: set[Hashable] = {(entry.project, key) for key in self._keys[place] if key}
            keys |= {(entry.folder, key, None) for key in self._keys[place]}
            for subject in (entry.name, entry.title):
                words = sorted(set(subject.words[:_PAIRED_WORDS]))
                keys.update((entry.project, pair) for pair in combinations(words, 2))
            for key in keys:
                by_subject[key].append(place)
            for phrase in self._bodies.shared_phrases(place):
                by_phrase[phrase].append(place)
        few = (places for places in by_subject.values() if len(places) <= _MOST_NAMESAKES)
        phrases = Counter(pair for places in by_phrase.values() for pair in combinations(places, 2))
        named = {pair for places in few for pair in combinations(places, 2)}
        return named | {pair for pair, count in phrases.items() if count > 2}

    def _likeness(self, first: int, second: int) -> Likeness | None:
        one, other = self.entries[first], self.entries[second]
        text = self._bodies.same_text(first, second)
        is_series = self._is_series(first, second) or _differ_in_figures(one, other)
        if text >= (_COPIED_IN_A_SERIES if is_series else _COPIED):
            return Likeness(COPY, text)
        if is_series or one.project != other.project or _differ_in_purpose(one, other):
            return None
        if (least := self._least_likeness(first, second)) is None:
            return None
        if text >= _COPIED_WITH_LIKE_TITLE:
            return Likeness(COPY, text)
        if self._bodies.same_words(first, second) < least:
            return None
        if one.stage_words != other.stage_words:
            return Likeness(WORK, text)
        is_fork = one.edition != other.edition and self._keys[first][0] == self._keys[second][0]
        return Likeness(FORK if is_fork else TITLE, text)

    @cached_property
    def _stamped(self) -> set[int]:
        """The pages that a program writes from one template, such as one for each of its commands."""
        folders: dict[str, dict[int, float]] = defaultdict(dict)
        for place, entry in enumerate(self.entries):
            folders[entry.folder][place] = self._bodies.boilerplate(place)
        return {
            place
            for shares in folders.values()
            if sum(share > _STAMPED_FOLDER for share in shares.values())
            > max(_MOST_NAMESAKES, len(shares) / 2)
            for place, share in shares.items()
            if share > _STAMPED_NOTE
        }

    def _least_likeness(self, first: int, second: int) -> float | None:
        """How alike the words of two notes must be, given their titles. None if those rule it out."""
        one, other = self.entries[first], self.entries[second]
        (name, title), (other_name, other_title) = self._keys[first], self._keys[second]
        is_beside, is_staged = one.folder == other.folder, one.stage_words != other.stage_words
        has_stub = self._bodies.is_stub(first) or self._bodies.is_stub(second)
        if title == other_title or (name and name == other_name and (is_staged or is_beside)):
            length = len((title if title == other_title else name).split())
            if length > 1 and is_beside and is_staged:
                return 0
            if (length and is_beside) or (length > 1 and is_staged):
                return 0 if has_stub else _RELATED
            # Each feature's folder may have its `Load test`, and each part its `Setup`.
            if length > 1 or (length and not has_stub):
                return _MUCH_ALIKE
            return _ALIKE if is_beside and not has_stub else None
        is_part = _is_part(one.title, other.title) or _is_part(one.name, other.name)
        return _MUCH_ALIKE if is_part and not has_stub else None

    def _is_series(self, first: int, second: int) -> bool:
        """Whether they are two entries, such as each week's review, rather than two editions of a note."""
        one, other = self.entries[first], self.entries[second]
        # A stage word in the title of one entry does not take it out of the series that the names show.
        is_dated = one.name.edition[:1].isdigit() and other.name.edition[:1].isdigit()
        is_named_alike = is_dated and one.folder == other.folder and one.name[:2] == other.name[:2]
        if one.stage_words != other.stage_words and not is_named_alike:
            return False
        if one.folder != other.folder and _FIGURES.split(one.folder) == _FIGURES.split(other.folder):
            return True
        if one.edition == other.edition:
            return False
        types = {one.note.type, other.note.type}
        # Each incident has a debugging note of its own, and `Protocol v1` may live on beside `v2`.
        if "debugging" in types or (one.edition.startswith("v") and other.edition.startswith("v")):
            return True
        if not types.isdisjoint(REVISED_TYPES):
            return False
        is_long = self._namesakes[one.project, self._keys[first][0], one.stage_words] > 1 + _MOST_FORKS
        return is_long or (one.edition[:1].isdigit() and other.edition[:1].isdigit())

    @cached_property
    def _namesakes(self) -> Counter[Hashable]:
        named = zip(self.entries, self._keys, strict=True)
        return Counter((entry.project, name, entry.stage_words) for entry, (name, _) in named)

    def _are_apart(self, first: int, second: int) -> bool:
        """Whether one calls itself retired, belongs to a release, or is the other's source or relation."""
        one, other = self.entries[first].note, self.entries[second].note
        return is_clipping(one) != is_clipping(other) or any(
            retired_cue(note)
            or note_kind(note, self._vault).cue in (RELEASE_NAME, RELEASE_FOLDER)
            or twin.path in self._related_to(note)
            for note, twin in ((one, other), (other, one))
        )

    def _related_to(self, note: Note) -> set[str | None]:
        has_some = any(name in note.text for name in _TYPED_RELATIONS)  # which spares most notes a parse
        typed = (each for each in (relations(note) if has_some else ()) if each.type in _TYPED_RELATIONS)
        sources = (
            each.strip("[]").partition("|")[0] for key in ("source", "sources") for each in note.words(key)
        )
        targets = [*(each.target for each in typed), *sources]
        return {self._resolver.resolve(target, note.path) for target in targets}

    @cached_property
    def _resolver(self) -> Resolver:
        return Resolver(self._vault.files)


def _differ_in_purpose(one: TitledNote, other: TitledNote) -> bool:
    """As a decision and its runbook do, or an index and anything else."""
    types = {one.note.type, other.note.type}
    is_index = "index" in types or any(each.note.name.lower().strip("_") == "index" for each in (one, other))
    is_index = is_index or _is_folder_note(one, other) or _is_folder_note(other, one)
    return is_index or (len(types) == 2 and types <= {*TYPES})


def _is_folder_note(one: TitledNote, other: TitledNote) -> bool:
    """As `lists/lists.md` is for `lists/linked lists.md`, though not for `lists/lists plan.md`."""
    is_inside = f"{other.folder}/".startswith(f"{one.folder}/")
    return is_inside and one.folder.rpartition("/")[2] == one.note.name and one.name.words != other.name.words


def _is_part(one: TitleParts, other: TitleParts) -> bool:
    """Whether one subject only adds a word or two to the other. Two parts of a whole each add their own."""
    short, long = sorted(({*one.words}, {*other.words}), key=len)
    is_numbered = any(map(_PART_NUMBER.fullmatch, long - short))
    return len(short) > 1 and short < long and 2 * len(short) >= len(long) and not is_numbered


def _differ_in_figures(one: TitledNote, other: TitledNote) -> bool:
    """As `Phase 1` and `Phase 2` do, or `Phase 2` and `Phase 2.5`."""
    dotted = [{*_DOTTED_FIGURE.findall(f"{each.note.name} {each.note.title}")} for each in (one, other)]
    ours, theirs = (
        {word for word in (*each.name.words, *each.title.words) if not word.isalpha()}
        for each in (one, other)
    )
    is_finer = ours and theirs and dotted[0] != dotted[1] and not dotted[0] & dotted[1]
    return bool(is_finer or (ours - theirs and theirs - ours))
