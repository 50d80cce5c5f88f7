"""What the commits since an earlier run have changed, in the terms of what an answer has read."""

from stilltrue.codebase.history.merged import merged_paths
from stilltrue.codebase.history.reads import (
    ANY_MERGE,
    as_authored,
    as_departure,
    as_named,
    as_rarer,
    as_tested,
    as_within,
    in_file,
)
from stilltrue.codebase.history.word_index import WordIndex, stems_of
from stilltrue.codebase.history.words import is_code, is_test_code
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.paths import folders_of


def news_since(code: WordIndex, head: str) -> set[str] | None:
    """All that has changed since an earlier tip of the branch, or None if that cannot be told."""
    try:
        step = [commit.id for commit in code.commits].index(head)
        # A clock that ran backwards changes where the branch stood at an earlier time.
        is_in_order = min(commit.time for commit in code.commits[step:]) == code.commits[step].time
        return _news(code, step) if is_in_order else None
    except (ValueError, GitError, TextError):
        return None


def _news(code: WordIndex, step: int) -> set[str]:
    news = {ANY_MERGE, *merged_paths(code, step + 1)} if code.has_merged(step + 1) else set()
    news.update(as_authored(time + more) for time, at in code.authored if at > step for more in (0, 3600))
    then, gone, passing = dict[str, str | None](), dict[str, set[str]](), set[str]()
    for edits in code.edits(range(code.tip, step, -1)):
        for path, before, after, left in edits:
            then[path] = before
            gone.setdefault(path, set()).update(left.split())
            if not before or not after:
                passing.add(path)
                news.add(after or path)
    news |= _of_places(passing, code.today.keys() - passing) if passing else set()
    came = code.only_in((path, code.today.get(path), before) for path, before in then.items())
    for path, before in then.items():
        news.add(path)
        if is_code(path) or is_test_code(path):
            after, went = code.today.get(path), gone[path]
            had, has = ({*code.all_words(path, blob)} if blob else set() for blob in (before, after))
            if is_test_code(path):
                news.update(map(as_tested, had ^ has))
            if is_code(path):
                on_lines = went.union(came.get((path, after, before), "").split(), had ^ has)
                news.update(had ^ has, went - had, map(as_departure, went), map(as_rarer, had - has))
                news.update(in_file(word, path) for word in on_lines)
    return news


def _of_places(passing: set[str], lasting: set[str]) -> set[str]:
    """The news of the files that came or went. A folder or a stem that a lasting file has is no news."""
    places = passing | folders_of(passing)
    stems = {stem for path in passing for stem in stems_of(path)}.difference(*map(stems_of, lasting))
    return {*map(as_within, places), *map(as_named, places - folders_of(lasting)), *stems}
