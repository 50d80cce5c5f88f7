"""Split a conversation into pieces of work. One conversation often does several, and a note tells of one."""

from collections.abc import Callable
from typing import NamedTuple

from stilltrue.codebase.roles import is_test_file
from stilltrue.transcripts.places import VAULT
from stilltrue.transcripts.records import ANSWER, REQUEST, RecordedEdit, Turn


class Round(NamedTuple):
    """A request, and all that was said and edited until the next."""

    turns: list[Turn]
    edits: list[RecordedEdit]

    @property
    def request(self) -> Turn | None:
        return next((turn for turn in self.turns if turn.role == REQUEST), None)

    @property
    def answer(self) -> Turn | None:
        """The closing answer. One that edits follow, or that announces a step, was cut off."""
        last = next((turn for turn in reversed(self.turns) if turn.role == ANSWER), None)
        if not last or last.text.endswith(":") or any(edit.time > last.time for edit in self.edits):
            return None
        return last


class Work(NamedTuple):
    """Rounds that edit the same files, with all between them and the talk that led to the first."""

    rounds: list[Round]

    @property
    def turns(self) -> list[Turn]:
        return [turn for each in self.rounds for turn in each.turns]

    @property
    def edits(self) -> list[RecordedEdit]:
        return [edit for each in self.rounds for edit in each.edits]

    @property
    def outcomes(self) -> list[Round]:
        """The rounds whose answer tells what was done: their own edits, or those of one that was cut off."""
        before = [Round([], []), *self.rounds]
        told = [
            each
            for last, each in zip(before, self.rounds, strict=False)
            if each.answer and (each.edits or (last.edits and not last.answer))
        ]
        return told or [each for each in self.rounds if each.answer][-1:]

    @property
    def files(self) -> list[str]:
        """As `repo:path`, without the tests and documents, which any piece of work may touch."""
        return [*dict.fromkeys(f"{edit.repo}:{edit.path}" for edit in self.edits if _is_code(edit))]

    @property
    def weight(self) -> tuple[int, int]:
        return sum(map(_is_code, self.edits)), len(self.edits)


def pieces_of_work(
    turns: list[Turn], edits: list[RecordedEdit], is_wanted: Callable[[RecordedEdit], bool]
) -> list[Work]:
    """Return them in order, less the rounds whose edits are all unwanted. Mere talk is one piece."""
    rounds = _rounds(turns, [edit for edit in edits if edit.repo != VAULT])
    if not any(each.edits for each in rounds):
        return [Work(rounds)]
    pieces, lead = list[Work](), list[Round]()
    for each in rounds:
        lead.append(each)
        if not each.edits:
            continue
        piece, lead = Work(lead), []
        if not any(map(is_wanted, each.edits)):
            continue
        files = set(piece.files)
        pieces.append(piece)
        sharing = (at for at, other in enumerate(pieces) if files.intersection(other.files))
        start = next(sharing, -2)  # a round that edits only tests and documents rounds off the one before
        pieces[start:] = [Work([each for other in pieces[start:] for each in other.rounds])]
    return pieces


def _rounds(turns: list[Turn], edits: list[RecordedEdit]) -> list[Round]:
    rounds = [Round([], [])]
    events: list[Turn | RecordedEdit] = [*turns, *edits]
    for event in sorted(events, key=lambda each: each.time):
        if isinstance(event, RecordedEdit):
            rounds[-1].edits.append(event)
            continue
        if event.role == REQUEST and any(rounds[-1]):
            rounds.append(Round([], []))
        rounds[-1].turns.append(event)
    return rounds


def _is_code(edit: RecordedEdit) -> bool:
    return not is_test_file(edit.path) and not edit.path.endswith(".md")
