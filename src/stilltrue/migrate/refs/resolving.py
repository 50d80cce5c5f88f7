"""Resolving each reference of one note to the code that it means, or saying why that fails."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.symbols.parsing import unmarked
from stilltrue.codebase.tracking.location import CodeLocation, sight
from stilltrue.config import repo_key
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.migrate.refs.clues import mentioned_paths
from stilltrue.migrate.refs.code_log import CodeLog
from stilltrue.migrate.refs.reading import Interpretation, last_name
from stilltrue.migrate.refs.version_choice import Reference, read_together
from stilltrue.paths import file_name
from stilltrue.prose.binding import places
from stilltrue.prose.binding.dating import Moment
from stilltrue.prose.binding.places import RepoFinder, may_mean
from stilltrue.vault.note import Note

Place = places.Place[CodeLog]

_MOST_CANDIDATES_SHOWN = 12
_MOST_FILES_READ = 60
_MOST_FILES_TRIED_FOR_A_BARE_LINE = 8


class Resolved(NamedTuple):
    """A reference with the code that it means."""

    reference: Reference
    repo: Repo
    code: list[CodeLocation]


class Unresolved(NamedTuple):
    """A reference that is skipped, with the reason."""

    line: int
    reason: str
    candidates: tuple[str, ...]


class _Option(NamedTuple):
    place: Place
    reading: Interpretation


class _UnresolvedError(Exception):
    def __init__(self, reason: str, candidates: list[str] | None = None) -> None:
        super().__init__(reason)
        self.candidates = candidates or []


class NoteResolver:
    """Resolves the references of one note, where each may help to place the others."""

    def __init__(
        self,
        note: Note,
        references: list[Reference],
        places: RepoFinder[CodeLog],
        one_is_enough: bool = False,
    ) -> None:
        """`one_is_enough` is for asking only whether any of them resolves."""
        self._one_is_enough = one_is_enough
        self._note, self._places, self._home = note, places, places.home(note)
        self._together: dict[tuple[str, Moment], list[Reference]] = defaultdict(list)
        for reference in references:
            self._together[file_name(reference.citation.file), reference.moment].append(reference)
        self._references = frozenset(references)
        self._files = Counter(each.citation.file for each in references if each.citation.file)
        self._readings: dict[tuple[str, Moment], dict[Reference, Interpretation]] = {}

    def resolve(self, reference: Reference) -> Resolved | Unresolved:
        citation = reference.citation
        try:
            place, reading = self._choose(reference)
            if reading.fault:
                raise _UnresolvedError(
                    reading.fault, [f"{place}::{each.name}" for each in reading.candidates]
                )
            return Resolved(reference, place.log.repo, _merged_code(place, reading, reference.moment))
        except (_UnresolvedError, TextError, GitError) as error:
            candidates = error.candidates if isinstance(error, _UnresolvedError) else []
            if (more := len(candidates) - _MOST_CANDIDATES_SHOWN) > 0:
                candidates = [*candidates[:_MOST_CANDIDATES_SHOWN], f"and {more} more"]
            return Unresolved(citation.line, f"`{citation.text}`: {error}", tuple(candidates))

    def _circles(self, reference: Reference) -> Iterator[list[Place]]:
        clues = reference.clues
        return self._places.circles(self._home, reference.citation.file, clues.repo or "", clues.words)

    def _choose(self, reference: Reference) -> _Option:
        if not reference.citation.file:
            return self._choose_by_name(reference)
        known: list[Place] = []
        for circle in self._circles(reference):
            known += circle
            if len(circle) > _MOST_FILES_READ:
                circle = [place for place in circle if place.is_exact or self._is_mentioned(place)]
                if not circle:
                    raise _UnresolvedError("the file is ambiguous", list(map(str, known)))
            options = [_Option(place, found) for place in circle if (found := self._read(place, reference))]
            if options:
                return self._narrow(options, reference)
        if known and reference.citation.name and reference.moment.span:
            # A name does not shift, so it holds even where the date is off.
            return self._choose(reference._replace(moment=Moment("unknown")))
        raise self._missing(reference, known)

    def _choose_by_name(self, reference: Reference) -> _Option:
        """Choose a file for a bare `:10`: one cited earlier, if it has the named symbol at that line."""
        names = {*map(last_name, (*reference.clues.beside, *reference.clues.around))}
        options = {}
        for file, _ in self._files.most_common(_MOST_FILES_TRIED_FOR_A_BARE_LINE if names else 0):
            guess = reference._replace(citation=reference.citation._replace(file=file))
            if not self._may_have(guess, names):
                continue
            with suppress(_UnresolvedError):
                option = self._choose(guess)
                found = {symbol.parts[-1] for symbol in option.reading.symbols if symbol}
                if option.reading.is_named and found & names:
                    options[str(option.place)] = option
        if len(options) != 1:
            raise _UnresolvedError("neither its line nor its heading names a file", list(options))
        return options.popitem()[1]

    def _may_have(self, guess: Reference, names: set[str]) -> bool:
        """Whether any version that might be read has one of the names. None is parsed."""
        needles = [name.encode() for name in names]
        for log, path, *_ in chain.from_iterable(self._circles(guess)):
            for snapshot in chain(log.likely(path, guess.moment), log.nearby(path, guess.moment)):
                if (source := snapshot.source(path)) and any(
                    map(unmarked(source.data).__contains__, needles)
                ):
                    return True
        return False

    def _read(self, place: Place, reference: Reference) -> Interpretation | None:
        if reference not in self._references:  # a guess has no say in which version the others saw
            alone = read_together([reference], place.log, place.path)
            return alone[0] if alone else None
        key = (str(place), reference.moment)
        if key not in self._readings:
            namesakes = self._together[file_name(place.path), reference.moment]
            group = [each for each in namesakes if may_mean(each.citation.file, place, self._home)]
            readings = read_together(group, place.log, place.path, self._one_is_enough)
            self._readings[key] = dict(zip(group, readings, strict=True)) if readings else {}
        return self._readings[key].get(reference)

    def _narrow(self, options: list[_Option], reference: Reference) -> _Option:
        def prefer(test: Callable[[Place, Interpretation], object]) -> list[_Option]:
            return [option for option in options if test(*option)] or options

        options = prefer(lambda place, reading: not place.needs_name or _is_named(reading))
        options = prefer(lambda _, reading: _is_named(reading))
        options = prefer(lambda place, _: place.is_exact)
        if len(options) > 1:
            options = prefer(lambda place, _: next(place.log.likely(place.path, reference.moment), None))
            options = prefer(lambda place, _: self._is_named_in_line(place, reference))
            options = prefer(lambda place, _: self._is_mentioned(place))
            hints = reference.clues.words | {repo_key(self._home.project or "")}
            folders = [_own_folders(place, options) for place, _ in options]
            options = [option for option, own in zip(options, folders, strict=True) if own & hints] or options
            options = prefer(lambda _, reading: reading.is_possible)
        place, reading = options[0]
        if len(options) > 1:
            raise _UnresolvedError("the file is ambiguous", [str(place) for place, _ in options])
        if place.needs_name and not _is_named(reading):
            remedy = "Set the note's `repo`, or that repo's `projects` in .stilltrue.toml"
            raise _UnresolvedError(f"nothing ties it to the only file of that name. {remedy}", [str(place)])
        return options[0]

    def _is_named_in_line(self, place: Place, reference: Reference) -> bool:
        """Whether this is the file that the line names before a bare `:10`."""
        citation = reference.citation
        readings = self._readings.get((str(place), reference.moment), {}) if citation.inherited else {}
        return any(each.citation.line == citation.line and _is_named(readings[each]) for each in readings)

    @cached_property
    def _mentions(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in mentioned_paths(self._note):
            paths[file_name(path)].append("/" + path)
        return paths

    def _is_mentioned(self, place: Place) -> bool:
        """Whether the note gives more of this file's path elsewhere."""
        known = f"/{place.log.repo.name}/{place.path}"
        mentions = self._mentions.get(file_name(place.path), ())
        return any(known.endswith(path) or path.endswith(known) for path in mentions)

    def _missing(self, reference: Reference, known: list[Place]) -> _UnresolvedError:
        if self._home.absent:
            return _UnresolvedError(
                f"the repo {self._home.absent} is not on this machine. Clone it, or name it with --repos"
            )
        if not known:
            return _UnresolvedError("no repo had such a file")
        repo = known[0].log.repo
        remedy = f". {repo.name} is a shallow clone: run `git fetch --unshallow`" if repo.is_shallow else ""
        return _UnresolvedError(
            f"no such file existed on {reference.moment.day}{remedy}", list(map(str, known))
        )


def _is_named(reading: Interpretation) -> bool:
    """Whether a name in the sentence confirms this file, even where it overrules the line number."""
    return reading.is_named or (reading.is_disputed and bool(reading.symbols))


def _own_folders(place: Place, options: list[_Option]) -> set[str]:
    """The folders, such as a crate's, that tell this file from the others."""

    def folders(each: Place) -> set[str]:
        return {*map(repo_key, each.path.split("/")[:-1])} - {"src", "lib", "test", "tests"}

    return folders(place).difference(*(folders(other) for other, _ in options if other != place))


def _merged_code(place: Place, reading: Interpretation, moment: Moment) -> list[CodeLocation]:
    """Find the same code on the judged branch, since a commit that only this clone has is a poor pin."""
    repo = place.log.repo
    found = [code for symbol in reading.symbols if (code := sight(reading.snapshot, place.path, symbol))]
    if reading.snapshot.commit in repo.history:
        return found
    fork = repo.history.at(moment.time or 0)
    snapshots = [repo.judged, *filter(None, [repo.at(fork.id) if fork else None])]
    merged = []
    for code in found:
        twins = filter(None, (sight(snapshot, code.path, code.symbol) for snapshot in snapshots))
        twin = next((twin for twin in twins if twin.fingerprint == code.fingerprint), None)
        if twin is None:
            raise _UnresolvedError(f"its code has not reached {repo.revision.name}. Run again once it has")
        merged.append(twin)
    return merged
