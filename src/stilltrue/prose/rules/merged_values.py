"""Find where a merged branch had a stated value that no step of the judged branch shows."""

from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.codebase.history.merged import merged_edits
from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.literals.bindings import Values, bindings
from stilltrue.codebase.literals.roles import is_source
from stilltrue.git.log import Commit
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.rules.statements import Stated
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import name_parts

_MOST_FORMER_FILES = 5


class Revaluation(NamedTuple):
    """A commit that gave a word other values in one file."""

    commit: Commit
    step: int  # that brought it to the judged branch
    path: str
    before: Values
    after: Values


def revaluations(
    context: NoteContext, code: WordIndex, mention: Mention, word: str, said: Stated, today: dict[str, Values]
) -> Iterator[Revaluation]:
    """The merged commits that replaced a stated value after the mention was written.

    `today` has the values in each file that holds the word. Git is asked only if one of them gives any.
    """
    since, paths = context.window(code, mention).first, {*filter(today.get, today)}
    if paths and len(name_parts(mention.name)) < 2:  # the definition may have moved since
        former = dict.fromkeys(path for _, path in code.departures(word, since) if path not in today)
        paths.update([*filter(is_source, former)][:_MOST_FORMER_FILES])
    for path in sorted(paths, key=lambda path: (not is_source(path), path)):
        found = _in_file(code, word, path, said, since)
        yield from (each for each in found if each.after and context.is_older(mention, each.commit))


def _in_file(code: WordIndex, word: str, path: str, said: Stated, since: int) -> list[Revaluation]:
    found, was_given = list[Revaluation](), False
    for commit, step, blobs, blob in merged_edits(code, path, since):
        after, *earlier = (_values(code, word, path, each) for each in (blob, *blobs))
        had = [each for each in earlier if not said.keys().isdisjoint(each)]
        if said.keys().isdisjoint(after):
            found += (Revaluation(commit, step, path, each, after) for each in had)
        elif not had and len(blobs) >= len(commit.parents):
            was_given = True
    # Every branch that forked before a change still has the old value, and its merge drops that.
    return [each for each in found if was_given or len(each.commit.parents) == 1]


def _values(code: WordIndex, word: str, path: str, blob: str | None) -> Values:
    return code.remember(("values", word, path, blob), lambda: bindings(word, code.text_of(path, blob)))
