"""Answer for a note again and again while it is reviewed, at the cost of what each key has changed.

The code stands still meanwhile. So after an edit only the passages that changed or had a doubt are judged,
each in the context of the whole note. A doubt that the edit raises elsewhere is left to the next run, and
so nothing of this is cached.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from stilltrue.progress import Progress
from stilltrue.prose.answers import HistoryQuestions
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.dates import own_start
from stilltrue.prose.binding.dating import Moment
from stilltrue.prose.doubt import NUMBER
from stilltrue.prose.note_answer import NoteAnswer
from stilltrue.prose.text.mentions import Mention, read_mentions
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import unmarked_properties

Answer = tuple[Any, ...]  # the fields of a `NoteAnswer`


class _Reading(NamedTuple):
    note: Note
    answer: Answer
    dated: dict[Mention, Moment] | None = None  # None while the cache has them


class EditedNotes:
    """The last answer for each note of one review."""

    def __init__(self) -> None:
        self._last: dict[str, _Reading] = {}

    def ask(
        self,
        questions: HistoryQuestions,
        notes: Sequence[Note],
        question: Callable[[NoteContext], Answer],
        moved: Callable[[Answer, int, int], Answer],
        progress: Progress,
    ) -> dict[str, Answer]:
        """As `HistoryQuestions.ask`."""
        new = [note for note in notes if not self._knows(note)]
        answers = questions.ask(new, question, moved, progress) if new else {}
        self._last |= {note.path: _Reading(note, answers[note.path]) for note in new}
        edited = [note for note in notes if _own_text(note) != _own_text(self._last[note.path].note)]
        dated = {note.path: _dated_anew(questions, self._last[note.path], note) for note in edited}
        for context in questions.contexts_of([(note, dated[note.path]) for note in edited]) if edited else ():
            path = context.note.path
            answer = _after_edit(self._last[path], context, question)
            self._last[path] = _Reading(context.note, answer, dated[path])
        for note in notes:
            last = self._last[note.path]
            added = len(note.text) - len(last.note.text), note.text.count("\n") - last.note.text.count("\n")
            answers[note.path] = moved(last.answer, *added)
        return answers

    def _knows(self, note: Note) -> bool:
        """A property such as `date` or `repo` bears on every sentence."""
        last = self._last.get(note.path)
        return last is not None and unmarked_properties(last.note) == unmarked_properties(note)


def _own_text(note: Note) -> str:
    return note.text[own_start(note) :]


def _dated_anew(questions: HistoryQuestions, last: _Reading, note: Note) -> dict[Mention, Moment]:
    """Date the mentions on changed lines. The others keep their moments."""
    old_lines, lines = last.note.text.split("\n"), note.text.split("\n")
    dated = last.dated or questions.dated(last.note)
    known = {_wording(each, old_lines): moment for each, moment in dated.items()}
    mentions = read_mentions([note], questions.vault.cache, with_loose=True)[note.path]
    new = [each for each in mentions if _wording(each, lines) not in known]
    moments = questions.dated(note, new) if new else {}
    return {each: moments.get(each) or known[_wording(each, lines)] for each in mentions}


def _after_edit(last: _Reading, context: NoteContext, question: Callable[[NoteContext], Answer]) -> Answer:
    """Judge the passages that changed or had a doubt. What was silenced or unchecked stays so."""
    old_lines, text = last.note.text.split("\n"), context.note.text
    earlier = NoteAnswer(*last.answer)
    doubts = (each for each in earlier.doubts if each.kind != NUMBER)
    quiet = set(old_lines) - {old_lines[each.line - 1] for each in doubts}
    passages = {each.passage for each in context.all_mentions}
    wanted = {each for each in passages if not quiet.issuperset(_whole_lines(text, *each))}
    context.answer_each = lambda work_out, asked: (work_out(each) for each in asked if each.passage in wanted)
    answer = NoteAnswer(*question(context))
    silenced = [*{*answer.silenced, *earlier.silenced}]
    return answer._replace(silenced=silenced, unchecked=answer.unchecked or earlier.unchecked)


def _wording(mention: Mention, lines: list[str]) -> tuple[str, ...]:
    """All that a mention is dated by."""
    return mention.text, *lines[mention.line - 1 : mention.end_line]


def _whole_lines(text: str, start: int, end: int) -> list[str]:
    last = text.find("\n", max(start, end - 1))
    return text[text.rfind("\n", 0, start) + 1 : last if last >= 0 else None].split("\n")
