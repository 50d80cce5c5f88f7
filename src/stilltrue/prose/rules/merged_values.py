"""Find where a merged branch had a stated value that no step of the judged branch shows.

Each search starts git, so it is made only for a sentence that could get a firm doubt.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from stilltrue.codebase.history.merged import merged_edits
from stilltrue.codebase.history.word_index import WordIndex, spellings
from stilltrue.codebase.literals.bindings import Values
from stilltrue.codebase.literals.past_values import (
    values_of,
    values_on_its_lines,
)
from stilltrue.codebase.literals.roles import is_source
from stilltrue.git.log import Commit
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.rules.statements import Stated, Tone
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import name_parts

MOST_FILES = 25  # a word in more has no one value
_MOST_FORMER_FILES = 5


class Revaluation(NamedTuple):
    """A commit that gave a word other values in one file."""

    commit: Commit
    step: int  # that brought it to the judged branch
    path: str
    before: Values
    after: Values


def may_be_merged(code: WordIndex, name: str, since: int) -> bool:
    """Whether a branch was merged since that step, and may have given the name a value."""
    if not code.is_diff:  # there, to look for a word searches the whole repo
        holders = (code.few_holders(word, MOST_FILES) for word in (name.lower(), *spellings(name)))
        if not any(any(map(is_source, files)) for files in holders):
            return False
    return code.has_merged(since)


def is_stated_plainly(name: str, said: Stated) -> bool:
    """Whether a value is claimed. `retries = 3` is as often an example, and `RETRIES = 3` is not."""
    least = Tone.PLAIN if name.islower() else Tone.ASSIGNED
    return any(each.tone >= least for each in said.values())


def revaluations(
    context: NoteContext, code: WordIndex, mention: Mention, word: str, said: Stated, today: dict[str, Values]
) -> Iterator[Revaluation]:
    """The merged commits that replaced a stated value after the mention was written.

    `today` has the values in each source file that holds the word.
    """
    defined = {(path, each.spelling) for path in today for each in today[path].values() if each.role}
    if len({spelling for _, spelling in defined}) != 1:
        return
    since, paths = context.window(code, mention).first, {path for path, _ in defined}
    if len(name_parts(mention.name)) < 2:  # the definition may have moved since
        left = ((step, path) for step, path in code.departures(word, since) if path not in today)
        former = (path for step, path in left if values_on_its_lines(code, word, path, step - 1))
        paths.update(filter(is_source, islice(former, _MOST_FORMER_FILES)))
    for path in sorted(paths):
        found = _in_file(code, word, path, said, since)
        yield from (each for each in found if each.after and context.is_older(mention, each.commit))


def _in_file(code: WordIndex, word: str, path: str, said: Stated, since: int) -> list[Revaluation]:
    found, was_given = list[Revaluation](), False
    for commit, step, blobs, blob in merged_edits(code, path, since):
        after, *earlier = (values_of(code, word, path, each) for each in (blob, *blobs))
        had = [each for each in earlier if not said.keys().isdisjoint(each)]
        if said.keys().isdisjoint(after):
            found += (Revaluation(commit, step, path, each, after) for each in had)
        elif not had and len(blobs) >= len(commit.parents):
            was_given = True
    # Every branch that forked before a change still has the old value, and its merge drops that.
    return [each for each in found if was_given or len(each.commit.parents) == 1]
