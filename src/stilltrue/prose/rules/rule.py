"""What a rule is, and what it gives the engine."""

from collections.abc import Callable, Iterable
from functools import cached_property
from importlib import import_module
from typing import NamedTuple

from stilltrue.codebase.history.word_index import WordIndex, endings, source_words
from stilltrue.git.log import Commit
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.symbol_text import SymbolText
from stilltrue.prose.fixes import Rewrite
from stilltrue.prose.text.mentions import Mention


class Objection(NamedTuple):
    """What a rule has against a mention. The engine makes a doubt of it, unless a cue silences it."""

    mention: Mention
    about: str  # what in the mention is false, free of the words around it. The doubt's id is made of it
    now: str  # what the code says instead, as a clause
    file: str = ""  # in which the code changed
    step: int = 0  # of the history, at which it did
    kind: str = ""  # a milder one than the rule's own, as `renamed` is for `gone`
    is_weak: bool = False  # short of the proof that makes its rule firm
    state: str = ""  # what the code has instead, free of our wording. Empty where it only lacks something
    replacement: str | None = None  # a certain fix: what to write in place of the mention
    rewrites: tuple[Rewrite, ...] = ()  # or else a likely one
    excuse: str = ""  # why the sentence is true all the same, as a clause to follow "because"
    form: str = ""  # the way of making the claim, where the mention's style does not tell it
    commit: Commit | None = None  # the one of a merged branch to name, where the step does not show it

    @property
    def all_rewrites(self) -> tuple[Rewrite, ...]:
        """The edits of its fix, whether that is certain or likely."""
        return (
            ((self.mention.start, self.mention.end, self.replacement),) if self.replacement else self.rewrites
        )


class SymbolChange(NamedTuple):
    """A passage that names a symbol, with two versions of that symbol."""

    text: str  # of the note
    naming: Mention
    passage: list[Mention]  # those that are said of the symbol
    before: SymbolText
    now: SymbolText


Compare = Callable[[SymbolChange], Iterable[Objection]]


def words_in_any_spelling(mention: Mention) -> Iterable[str]:
    """The mention's words, in every spelling that code may give them."""
    return (each for word in mention.words for each in (*source_words(word), *endings(word)))


class _Functions(NamedTuple):
    """What a rule's module defines. It needs only the first two."""

    check: Callable[[NoteContext, WordIndex, Mention], Iterable[Objection]]
    # Each `about` that it could give a mention, from the note's text and the mention's passage alone.
    ids: Callable[[str, Mention, list[Mention]], Iterable[str]]
    looks_at: Callable[[Mention], object] = bool  # a closer look than that of the rule's row
    # The words and the names of files that it looks up. The index knows no others, and a diff that has none
    # of them spares the mention.
    depends_on: Callable[[Mention], Iterable[str]] = words_in_any_spelling
    compare: Compare | None = None  # the same check for a symbol that is known, as an anchor's is


class Rule:
    """One way in which code makes a sentence false.

    Its module is imported for the first mention that it `may_read`, as the edit hook needs few of them.
    """

    def __init__(
        self,
        kind: str,
        module: str,
        may_read: Callable[[Mention], object],
        *,
        heeds_cues: bool = True,  # whether "was removed" or the like beside a mention silences it
        reads_loose: bool = False,  # whether it also gets the mentions in fences, diagrams and plain words
    ) -> None:
        self.kind, self._module, self.may_read = kind, module, may_read
        self.heeds_cues, self.reads_loose = heeds_cues, reads_loose

    @cached_property
    def does(self) -> _Functions:
        defined = vars(import_module(f"{__package__}.{self._module}"))
        return _Functions(**{name: defined[name] for name in _Functions._fields if name in defined})
