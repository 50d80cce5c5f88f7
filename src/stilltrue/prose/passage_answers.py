"""The answers for a note's passages. A commit bears on most long notes, but on few of their passages."""

from collections.abc import Callable, Set
from typing import Any, TypeVar

from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.engine import words_for
from stilltrue.prose.text.mentions import Mention

T = TypeVar("T")

# By a passage's offset in the note's body: the files that were read for it, the repos that were consulted
# and searched, the moves that were followed, and its answer as if the body began the note.
Kept = dict[int, tuple[Any, ...]]


class PassageAnswers:
    """Stands in for `NoteContext.answer_for`, and works out only the answers that may have changed."""

    def __init__(
        self,
        context: NoteContext,
        earlier: Kept,
        news: Set[str],
        moved: Callable[[Any, int, int], Any],
        start: tuple[int, int],
    ) -> None:
        """`news` is what has changed since the `earlier` ones. `start` is the body's offset and line."""
        self._context, self._earlier, self._news = context, earlier, news
        self._moved, (self._offset, self._line) = moved, start
        self.kept: Kept = {}

    def __call__(self, passage: list[Mention], work_out: Callable[[], T]) -> T:
        context, key = self._context, passage[0].passage[0] - self._offset
        kept = self._earlier.get(key)
        if not kept or not self._news.isdisjoint(
            [*kept[0], *(w for each in passage for w in words_for(each))]
        ):
            kept = self._worked_out(work_out)
        files, consulted, searched, moves, answer = self.kept[key] = kept
        for code in context.all_repos:
            if code.repo.name in consulted:
                context.consulted.add(code)
            if code.repo.name in searched:
                context.searched.add(code)
            if code in context.consulted or code in context.searched:
                code.files_read.update(files)
        context.moves.update(moves)
        result: T = self._moved(answer, self._offset, self._line)
        return result

    def _worked_out(self, work_out: Callable[[], object]) -> tuple[Any, ...]:
        context, codes = self._context, self._context.all_repos
        outer_files, outer_moves = [code.files_read for code in codes], context.moves
        context.moves = set()
        for code in codes:
            code.files_read = set()
        answer = self._moved(work_out(), -self._offset, -self._line)
        files, moves = [path for code in codes for path in code.files_read], context.moves
        context.moves = outer_moves
        for code, outer in zip(codes, outer_files, strict=True):
            code.files_read = outer
        repos = ([code.repo.name for code in each] for each in (context.consulted, context.searched))
        return files, *repos, [*moves], answer
