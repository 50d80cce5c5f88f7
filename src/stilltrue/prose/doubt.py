"""A mention that was true when it was written, and that a later commit made false."""

from typing import Any, NamedTuple

from stilltrue.cache import digest
from stilltrue.git.log import Commit
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.passages import quoted
from stilltrue.vault.note import Note

GONE, RENAMED, PATH_GONE, PATH_MOVED = "gone", "renamed", "path_gone", "path_moved"
DETAIL, VALUE, SIGNATURE, QUOTE, LINE_DRIFT = "detail", "value", "signature", "quote", "line_drift"

WORST_FIRST = (GONE, PATH_GONE, VALUE, SIGNATURE, RENAMED, PATH_MOVED, QUOTE, DETAIL, LINE_DRIFT)
# Those of which at least 70% were right in a fresh sample: see docs/figures.md.
FIRM = frozenset({GONE, RENAMED, PATH_GONE, PATH_MOVED, VALUE, SIGNATURE})

# What was renamed may be deleted later. It is still the doubt that a person has dismissed.
_FAMILY = {RENAMED: GONE, PATH_MOVED: PATH_GONE}


class TextEdit(NamedTuple):
    """Some words within one line of a note, and what to write in their place."""

    line: int
    column: int  # in characters, from 1
    old: str
    new: str


class Fix(NamedTuple):
    """The edits that make a sentence true again."""

    certain: bool  # the evidence leaves no other reading. Otherwise it is only likely
    edits: tuple[TextEdit, ...]

    def as_json(self) -> dict[str, Any]:
        return {"certain": self.certain, "edits": [edit._asdict() for edit in self.edits]}


class Objection(NamedTuple):
    """What one kind's function has against a mention."""

    kind: str
    mention: Mention
    about: str  # what in the mention is false, free of the words around it
    now: str  # what the code says instead
    replacement: str | None = None
    step: int = 0  # of the repo's chronicle, where there is one
    is_weak: bool = False  # short of the proof that makes its kind firm
    state: str = ""  # what the code has instead, free of our wording. Empty where it only lacks something


class Doubt(NamedTuple):
    id: str  # the same on every machine, and wherever in the note the mention moves
    kind: str
    line: int
    end_line: int
    text: str  # of a quote, the first line that the code has lost
    sentence: str  # on one line
    now: str  # what the code says now, as a clause with backticks: "`LIMIT` is now 5"
    replacement: str | None  # when it is certain: what to write in place of `text`, from `start` to `end`
    start: int  # offsets into the note's text
    end: int
    repo: str
    is_weak: bool = False
    commit: str | None = None  # None between two snapshots
    day: str | None = None
    subject: str | None = None
    state: str = ""  # a short digest of what the code has instead: it differs when the code changes again

    @property
    def firm(self) -> bool:
        return self.kind in FIRM and not self.is_weak

    @property
    def rank(self) -> tuple[bool, int]:
        """Lowest for the worst."""
        return not self.firm, WORST_FIRST.index(self.kind)

    @property
    def place(self) -> tuple[int, str]:
        """The same for the doubts of one sentence, though a long one is cut differently for each."""
        return (self.line, "") if "…" in self.sentence else (0, self.sentence)

    def as_json(self) -> dict[str, Any]:
        own = ("start", "end", "is_weak", "state")
        fields = {key: value for key, value in self._asdict().items() if key not in own}
        return {"id": self.id, "kind": self.kind, "firm": self.firm, **fields}


def doubt_id(kind: str, about: str) -> str:
    """Notes store it, and `possible_ids` must be able to make it from the note alone."""
    return digest(_FAMILY.get(kind, kind), about, digits=8)


def doubt_of(note: Note, objection: Objection, repo: str, commit: Commit | None = None) -> Doubt:
    kind, mention, about, now, replacement, _, is_weak, state = objection
    place = (mention.start, mention.end)
    is_verbatim = note.text[mention.start : mention.end] == mention.text
    return Doubt(
        doubt_id(kind, about),
        kind,
        mention.line,
        mention.end_line,
        about if kind == QUOTE else " ".join(mention.text.split()),
        quoted(note.text, mention.sentence, place),
        now,
        replacement if is_verbatim else None,
        *place,
        repo,
        is_weak,
        commit and commit.id,
        commit and commit.day,
        commit and commit.subject,
        state and digest(state, digits=4),
    )
