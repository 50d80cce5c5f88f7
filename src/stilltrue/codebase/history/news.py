"""What the commits since an earlier run have changed, in the terms of what an answer has read."""

from stilltrue.codebase.history.branch import ANY_MERGE
from stilltrue.codebase.history.merged import merged_paths
from stilltrue.codebase.history.reads import as_departure, as_tested, in_file
from stilltrue.codebase.history.word_index import WordIndex, stems_of
from stilltrue.codebase.history.words import is_code, is_test_code
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.paths import file_name


def news_since(code: WordIndex, head: str) -> set[str] | None:
    """All that has changed since an earlier tip of the branch, or None if that cannot be told."""
    try:
        return _news(code, [commit.id for commit in code.commits].index(head))
    except (ValueError, GitError, TextError):
        return None


def _news(code: WordIndex, step: int) -> set[str]:
    news = {ANY_MERGE, *merged_paths(code, step + 1)} if code.has_merged(step + 1) else set()
    then, gone = dict[str, str | None](), dict[str, set[str]]()
    for edits in code.edits(range(code.tip, step, -1)):
        for path, before, after, left in edits:
            then[path] = before
            gone.setdefault(path, set()).update(left.split())
            if not before or not after or path.endswith(".gitignore"):
                news.update(map(file_name, path.split("/")), stems_of(path), filter(None, [after]))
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
                news.update(had ^ has, went - had, map(as_departure, went))
                news.update(in_file(word, path) for word in on_lines)
    return news
