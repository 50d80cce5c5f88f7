"""Where a symbol has gone. A wrong answer is worse than none, so every doubt ends in a suggestion.

The target of a move or a rename must be new since the baseline, of the same kind, and the only candidate,
once those that belong to another file's namesake are set aside. A symbol that both moved and changed needs
more than a short name: a name of three words, the same file name unless that is a common one, neighbours that
moved with it, or half of its words.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, TypeVar

from stilltrue.cache import digest
from stilltrue.codebase.languages import language_of
from stilltrue.codebase.repos.snapshot import CommitSnapshot, Snapshot
from stilltrue.codebase.symbols import spelling
from stilltrue.codebase.symbols.formats import KEYS, SQL, format_of
from stilltrue.codebase.symbols.instances import successor
from stilltrue.codebase.symbols.symbol import Symbol
from stilltrue.codebase.tracking.evidence import (
    code_of,
    has_distinctive_body,
    telling_tokens,
)
from stilltrue.codebase.tracking.follow_files import (
    follow_path,
    has_common_name,
    new_places,
    shared_ending,
    similarity,
)
from stilltrue.codebase.tracking.follow_words import holding, may_define
from stilltrue.codebase.tracking.location import CodeLocation, refuse_unreadable, sight
from stilltrue.codebase.tracking.renames import is_confirmed
from stilltrue.errors import TextError
from stilltrue.patterns import regex

T = TypeVar("T")

_WORD = regex(r"\w{2,}")
# With fewer distinct words than this, too many files have them all to be worth parsing.
_RARE_WORDS = 6
_RELATED_WORDS = 0.5
# Two functions are called `parse_args` by chance, but hardly `strip_current_dir`.
_DISTINCTIVE_NAME_WORDS = 3
_NAME_WORD = regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class Trace(NamedTuple):
    now: CodeLocation | None
    renamed: bool = False
    suggestions: tuple[str, ...] = ()  # as `path::symbol`


def follow(before: CodeLocation, head: Snapshot) -> Trace:
    """Find `before`, which is from a commit, in `head`. Raises TextError if that cannot be known."""
    if same := before.again(head):
        return Trace(same)
    base = before.snapshot
    assert isinstance(base, CommitSnapshot)
    if before.symbol is None:
        now, others = follow_path(before, base, head)
        return Trace(now, suggestions=others)
    refuse_unreadable(head, before.path, before.symbol.name, before.symbol.parts[:-1])
    source = base.source(before.path)
    if (
        whole := source
        and source.wholes.get(before.symbol)
        and sight(base, before.path, source.wholes[before.symbol])
    ):
        return _follow_instance(before.symbol, whole, head)
    search = _Search(before, before.symbol, base, head)
    if head.commit is None:
        return search.run()

    def plain() -> tuple[tuple[str, tuple[object, ...]] | None, bool, tuple[str, ...]]:
        now, renamed, suggestions = search.run()
        return (now.path, tuple(now.symbol or ())) if now else None, renamed, suggestions

    key = digest("follow", base.commit, head.commit, before.path, repr(before.symbol))
    place, renamed, suggestions = head.sources.cache.remember(key, plain)
    return Trace(sight(head, place[0], Symbol._make(place[1])) if place else None, renamed, suggestions)


def _follow_instance(instance: Symbol, whole: CodeLocation, head: Snapshot) -> Trace:
    trace = follow(whole, head)
    if not (trace.now and trace.now.symbol and whole.symbol):
        return trace
    symbol = successor(instance, whole.symbol, trace.now.symbol)
    return trace._replace(now=sight(head, trace.now.path, symbol)) if symbol else Trace(None)


class _Search:
    def __init__(self, before: CodeLocation, symbol: Symbol, base: CommitSnapshot, head: Snapshot) -> None:
        self.before, self.symbol, self.base, self.head = before, symbol, base, head
        self.own_name = spelling.own_name(symbol.name, before.path)
        self.paths = _possible_paths(before.path, base, head)
        self.words = sorted(_words(before), key=lambda word: (-len(word), word))

    def run(self) -> Trace:
        path, fingerprint = self.before.path, self.before.fingerprint
        neighbours = list(_only_in(self.head, self.base, path))
        if restyled := _only([symbol for symbol in neighbours if _is_restyled(self.symbol, symbol, path)]):
            return Trace(sight(self.head, path, restyled))

        namesakes = list(self._namesakes(self.head, self.base))
        moved = self._successor(namesakes)
        if moved and moved.fingerprint == fingerprint and self._is_more_than_a_stub(moved):
            return Trace(moved)
        is_related = moved and self._is_related(moved)
        # Only a twin in its own file can outrank a related namesake.
        is_settled = is_related and not any(self._twins_in(path, self.head, self.base))
        twins = [] if is_settled else list(self._twins(self.head, self.base))
        renamed = self._renaming(twins)
        if renamed and (renamed.path == path or not moved):
            return Trace(renamed, renamed=True)
        if is_related:
            return Trace(moved)
        near = [f"{path}::{symbol.name}" for symbol in self._near(neighbours)]
        seen = [f"{other.path}::{other.symbol.name}" for other in (*namesakes, *twins) if other.symbol]
        return Trace(None, suggestions=tuple(dict.fromkeys([*seen, *near]))[:3])

    def _namesakes(self, here: Snapshot, there: Snapshot) -> Iterator[CodeLocation]:
        """Symbols of our name and kind that a file has `here` and lacks `there`."""
        # A large commit has `new` or `run` in most of its files, and few of those name the owner too.
        owners = filter(str.isidentifier, self.symbol.parts[:-1] if language_of(self.before.path) else ())
        for path in holding(here, self.paths, [self.own_name, *owners], whole=True):
            with suppress(TextError):
                is_likely = path != self.before.path and may_define(here, path, self.symbol)
                symbol = self._namesake(here, path) if is_likely else None
                if symbol and not self._namesake(there, path) and (found := sight(here, path, symbol)):
                    yield found

    def _namesake(self, snapshot: Snapshot, path: str) -> Symbol | None:
        """A trait's type arguments count only where a type has that trait more than once."""
        if same := _symbols(snapshot, path).get(self.symbol.identity):
            return same
        if self.symbol.trait and len(_impls(self.base, self.before.path, self.symbol)) == 1:
            return _only(_impls(snapshot, path, self.symbol))
        return None

    def _twins(self, here: Snapshot, there: Snapshot) -> Iterator[CodeLocation]:
        """Symbols of another name with our fingerprint that a file has `here` and lacks `there`."""
        words = self.words[:5] if len(self.words) >= _RARE_WORDS else [self.own_name, *self.words]
        for path in dict.fromkeys([self.before.path, *holding(here, self.paths, words)]):
            yield from self._twins_in(path, here, there)

    def _twins_in(self, path: str, here: Snapshot, there: Snapshot) -> Iterator[CodeLocation]:
        for symbol in _only_in(here, there, path):
            if symbol.kind == self.symbol.kind and symbol.identity != self.symbol.identity:
                found = sight(here, path, symbol)
                if found and found.fingerprint == self.before.fingerprint:
                    yield found

    def _successor(self, namesakes: list[CodeLocation]) -> CodeLocation | None:
        """The namesake that is ours rather than that of another file which also lost one."""
        rivals = list(self._namesakes(self.base, self.head)) if namesakes else []

        def claim(old: CodeLocation, new: CodeLocation) -> tuple[float, bool, int]:
            return _shared_symbols(old, new), old.fingerprint == new.fingerprint, _shared_path(old, new)

        ranked = []
        for new in namesakes:
            ours = claim(self.before, new)
            best_rival = max((claim(rival, new) for rival in rivals), default=None)
            # Identical copies that were merged into one have all moved there.
            if best_rival is None or ours > best_rival or (ours == best_rival and ours[1]):
                ranked.append(((ours[1], ours), new))
        best = max((rank for rank, _ in ranked), default=None)
        return _only([new for rank, new in ranked if rank == best])

    def _renaming(self, twins: list[CodeLocation]) -> CodeLocation | None:
        if not twins:
            return None
        rivals = list(self._twins(self.base, self.head))
        ours = [(self._kinship(self.before, new), new) for new in twins]
        is_proof = has_distinctive_body(self.before)
        needed = 0 if is_proof else 1
        # Among several with one body, only a kept name under a new owner tells them apart.
        needed = 2 if rivals or len(twins) > 1 else needed
        new = _only([new for kinship, new in ours if kinship >= needed])
        if not new or any(self._kinship(rival, new) == 2 for rival in rivals):
            return None
        return new if is_proof or is_confirmed(self.before, new, self.base) else None

    def _is_more_than_a_stub(self, moved: CodeLocation) -> bool:
        """Whether an unchanged namesake elsewhere is more than another `def main(): pass`."""
        return self._has_telling_name() or has_distinctive_body(self.before) or self._is_related(moved)

    def _has_telling_name(self) -> bool:
        return len(_NAME_WORD.findall(" ".join(self.symbol.parts))) > 1

    def _kinship(self, old: CodeLocation, new: CodeLocation) -> int:
        """2: the same member of a renamed owner. 1: its owner or its name stayed, in its file. Else 0."""
        assert old.symbol and new.symbol
        same_name = old.symbol.parts[-1] == new.symbol.parts[-1]
        if same_name and _owner_was_renamed(old, new):
            return 2
        return int(old.path == new.path and (same_name or old.symbol.parts[:-1] == new.symbol.parts[:-1]))

    def _is_related(self, moved: CodeLocation) -> bool:
        """Whether more than a common name says that a changed symbol elsewhere is ours."""
        if len(_NAME_WORD.findall(self.own_name)) >= _DISTINCTIVE_NAME_WORDS:
            return True
        left = {symbol.identity for symbol in _only_in(self.base, self.head, self.before.path)}
        came = _only_in(self.head, self.base, moved.path)
        companions = (symbol for symbol in came if symbol.identity in left)
        # Its own owners prove nothing: they are part of its name.
        if any(symbol.parts != self.symbol.parts[: len(symbol.parts)] for symbol in companions):
            return True
        if shared_ending(self.before.path, moved.path) > has_common_name(moved.path):
            return True
        old, new = (telling_tokens(" ".join(words)) for words in (self.words, _words(moved)))
        if len(old & new) >= max(2, _RELATED_WORDS * min(len(old), len(new))):
            return True
        file = None if self.head.entry(self.before.path) else sight(self.base, self.before.path, None)
        return file is not None and new_places(file, self.base, self.head) == [moved.path]

    def _near(self, neighbours: list[Symbol]) -> list[Symbol]:
        source, old_lines = self.head.source(self.before.path), [line.strip() for line in self.before.lines()]

        def nearness(symbol: Symbol) -> float:
            lines = [line.strip() for line in source.lines(symbol)] if source else []
            return max(
                similarity(self.symbol.parts[-1], symbol.parts[-1]), similarity(old_lines, lines) + 0.1
            )

        scored = [
            (nearness(symbol), symbol) for symbol in neighbours[:200] if symbol.kind == self.symbol.kind
        ]
        return [symbol for score, symbol in sorted(scored, key=lambda pair: -pair[0]) if score >= 0.7]


def _possible_paths(path: str, base: CommitSnapshot, head: Snapshot) -> list[str]:
    """Code moves within a family of languages, and a key only with all of its file."""
    if format_of(path) != KEYS:
        family = language_of(path), format_of(path)
        return [other for other in head.differences(base) if (language_of(other), format_of(other)) == family]
    file = None if head.entry(path) else sight(base, path, None)
    moved = follow_path(file, base, head)[0] if file else None
    return [path, moved.path] if moved else [path]


def _only(items: list[T]) -> T | None:
    return items[0] if len(items) == 1 else None


def _words(code: CodeLocation) -> set[str]:
    """Roughly those that its fingerprint sees. Dropping too many only makes the search wider."""
    assert code.symbol
    return set(_WORD.findall(code_of(code))) - set(_WORD.findall(" ".join(code.symbol.parts)))


def _symbols(snapshot: Snapshot, path: str) -> dict[tuple[str, str], Symbol]:
    with suppress(TextError):
        if source := snapshot.source(path):
            return source.by_identity
    return {}


def _impls(snapshot: Snapshot, path: str, member: Symbol) -> list[Symbol]:
    """That member of its type's every impl of its trait."""
    symbols = _symbols(snapshot, path).values()
    return [other for other in symbols if other.parts == member.parts and _trait(other) == _trait(member)]


def _trait(symbol: Symbol) -> str:
    return (symbol.trait or "").partition("<")[0]


def _only_in(here: Snapshot, there: Snapshot, path: str) -> Iterator[Symbol]:
    other = _symbols(there, path)
    return (symbol for identity, symbol in _symbols(here, path).items() if identity not in other)


def _is_restyled(old: Symbol, new: Symbol, path: str) -> bool:
    """The same name in the same place: a struct turned enum, or a method that joined a trait."""
    if format_of(path) == SQL:
        return old.name.lower() == new.name.lower()
    return old.parts == new.parts and len({_trait(old), _trait(new)} - {""}) < 2


def _owner_was_renamed(old: CodeLocation, new: CodeLocation) -> bool:
    """True when most members of an owner that is gone are now those of one that is new."""
    assert old.symbol and new.symbol

    def members(snapshot: Snapshot, path: str, symbol: Symbol) -> set[str]:
        symbols = _symbols(snapshot, path).values()
        return {other.parts[-1] for other in symbols if other.parts[:-1] == symbol.parts[:-1]}

    if members(new.snapshot, old.path, old.symbol) or members(old.snapshot, new.path, new.symbol):
        return False
    had, has = members(old.snapshot, old.path, old.symbol), members(new.snapshot, new.path, new.symbol)
    return len(had & has) * 2 >= len(had) and (old.path == new.path or len(had & has) > 1)


def _shared_symbols(old: CodeLocation, new: CodeLocation) -> float:
    """How far the new file is the old file under another path; 0 unless it mostly is."""
    had, has = _symbols(old.snapshot, old.path).keys(), _symbols(new.snapshot, new.path).keys()
    share = len(had & has) / len(had | has)
    return share if share >= 0.5 and len(had & has) > 1 else 0


def _shared_path(old: CodeLocation, new: CodeLocation) -> int:
    """How many folders above a kept file name are kept too."""
    return max(0, shared_ending(old.path, new.path) - 1)
