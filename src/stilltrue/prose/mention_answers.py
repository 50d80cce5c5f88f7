"""The answers for each mention of a note. A commit bears on most long notes, but on few of their mentions."""

from collections.abc import Callable, Iterator, Sequence, Set
from typing import Any

from stilltrue.codebase.history.reads import Reads
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.text.mentions import Mention

# For each mention: what was read for it, the moves that were followed, and its answer as if the body began
# the note.
Kept = list[tuple[tuple[str, ...], tuple[Any, ...], Any]]


class MentionAnswers:
    """Stands in for `NoteContext.answer_each`, and works out only the answers that may have changed."""

    def __init__(
        self,
        context: NoteContext,
        reads: Reads,
        earlier: Kept,
        news: Sequence[Set[str]],
        moved: Callable[[Any, int, int], Any],
        start: tuple[int, int],
    ) -> None:
        """`news` is what has changed since the `earlier` ones. `start` is the body's offset and line."""
        self._context, self._reads, self._earlier, self._news = context, reads, earlier, news
        self._moved, (self._offset, self._line) = moved, start
        self.kept: Kept = []

    def __call__(self, work_out: Callable[[Mention], Any], mentions: list[Mention]) -> Iterator[Any]:
        """The answers that are not empty."""
        context, reads, all_moves = self._context, self._reads, set(self._context.moves)
        stale = {
            number
            for news in self._news
            for number, (read, _, _) in enumerate(self._earlier)
            if not news.isdisjoint(read)
        }
        for number, mention in enumerate(mentions):
            if self._earlier and number not in stale:
                read, moves, answer = self._earlier[number]
                reads.update(read)
            else:
                mark, context.moves = len(reads), set()
                answer = work_out(mention)
                answer = answer and self._moved(answer, -self._offset, -self._line)
                read, moves = (*reads.since(mark),), (*context.moves,)
            self.kept.append((read, moves, answer))
            all_moves.update(moves)
            if answer:
                yield self._moved(answer, self._offset, self._line)
        context.moves = all_moves
