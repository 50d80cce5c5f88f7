"""The file that a fence quotes."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from stilltrue.cache import digest
from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.history.words import without_comments
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.text.mentions import Mention

_LEAST_LINE, _LEAST_QUOTE, _SHARE_MATCHED = 8, 30, 0.8
_MOST_HOLDERS, _MOST_FILES_TRIED = 40, 3
_VISIBILITY = regex(r"pub(?:\([\w: ]+\))? ")
_ONE_QUOTE = bytes.maketrans(b"'", b'"')
_ELISION = regex(r"\.\.\.(?!\w)|…")


class QuotedFile(NamedTuple):
    path: str
    step: int
    lines: dict[str, str]  # squeezed, each with its spelling in the note


def squeezed(code: str) -> str:
    """Without all that a formatter, or a move to another module, would change."""
    bare = _VISIBILITY.sub("", code).replace("export ", "")
    return bare.encode().translate(_ONE_QUOTE, b" \t\r\n,;").decode()


_squeezed_file = lru_cache(maxsize=32)(squeezed)


def squeezed_at(code: WordIndex, path: str, step: int) -> str:
    return _squeezed_file(code.text(path, step))


def counts_as_quoted(line: str) -> bool:
    return not _ELISION.search(line) and len(squeezed(line)) >= _LEAST_LINE


def quoted_lines(fence: Mention, path: str, code: str) -> dict[str, str]:
    """The fence's lines that this squeezed code has. None unless it has nearly all."""
    lines = _lines_of(without_comments(path, fence.text.encode()))
    found, spare = {}, len(lines)
    for line, spelled in lines.items():
        if line in code:
            found[line] = spelled
        elif (spare := spare - 1) < _SHARE_MATCHED * len(lines):
            return {}
    return found if len("".join(found)) >= _LEAST_QUOTE else {}


@lru_cache(maxsize=4)  # a fence is held against several files
def _lines_of(fence: bytes) -> dict[str, str]:
    return {squeezed(line): line.strip() for line in fence.decode().split("\n") if counts_as_quoted(line)}


def likely_files(context: NoteContext, code: WordIndex, words: Iterable[str], since: int) -> list[str]:
    """Those that may have held most of the rarer words."""
    rarer = (code.suspects(word, since) for word in words if not code.is_common(word, _MOST_HOLDERS))
    holders = [files for files in rarer if len(files) <= _MOST_HOLDERS]
    votes = Counter(chain.from_iterable(holders))
    enough = (path for path, count in votes.items() if count * 2 >= len(holders) and code.blob(path, since))
    return sorted(enough, key=lambda path: (-votes[path], path))[:_MOST_FILES_TRIED]


def quoted_file(
    context: NoteContext, code: WordIndex, fence: Mention, only_changed: bool = False
) -> QuotedFile | None:
    for step in dict.fromkeys(context.window(code, fence)):
        files = likely_files(context, code, fence.words, step)
        if not only_changed or any(code.has_changed(path, step) for path in files):
            found = (_as_quoted(code, fence, path, step) for path in files)
            if (best := max(found, key=lambda each: len(each.lines), default=None)) and best.lines:
                return best
    return None


def _as_quoted(code: WordIndex, fence: Mention, path: str, step: int) -> QuotedFile:
    key, cache = digest("quoted", fence.text, path, code.version(path, step) or ""), code.repo.sources.cache
    lines = cache.remember(key, lambda: quoted_lines(fence, path, squeezed_at(code, path, step)))
    return QuotedFile(path, step, lines)
