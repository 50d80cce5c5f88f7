"""The file that a fence quotes."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.history.words import without_comments
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.text.mentions import Mention

_LEAST_LINE, _LEAST_QUOTE, _SHARE_MATCHED = 8, 30, 0.8
_MOST_HOLDERS, _MOST_FILES_TRIED = 40, 3
_VISIBILITY = regex(r"pub(?:\([\w: ]+\))? ")
_ELISION = regex(r"\.\.\.(?!\w)|…")


class QuotedFile(NamedTuple):
    path: str
    step: int
    lines: dict[str, str]  # squeezed, each with its spelling in the note


def squeezed(code: str) -> str:
    """Without all that a formatter, or a move to another module, would change."""
    bare = _VISIBILITY.sub("", code).replace("export ", "")
    return bare.encode().translate(bytes.maketrans(b"'", b'"'), b" \t\r\n,;").decode()


_squeezed_file = lru_cache(maxsize=32)(squeezed)


def squeezed_at(code: WordIndex, path: str, step: int) -> str:
    return _squeezed_file(code.text(path, step))


def counts_as_quoted(line: str) -> bool:
    return not _ELISION.search(line) and len(squeezed(line)) >= _LEAST_LINE


def quoted_lines(fence: Mention, path: str, code: str) -> dict[str, str]:
    """The fence's lines that this squeezed code has. None unless it has nearly all."""
    written = without_comments(path, fence.text.encode()).decode().split("\n")
    lines = {squeezed(line): line.strip() for line in written if counts_as_quoted(line)}
    found = {line: spelled for line, spelled in lines.items() if line in code}
    return found if len(found) >= _SHARE_MATCHED * len(lines) and len("".join(found)) >= _LEAST_QUOTE else {}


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
            found = (
                QuotedFile(path, step, quoted_lines(fence, path, squeezed_at(code, path, step)))
                for path in files
            )
            if (best := max(found, key=lambda each: len(each.lines), default=None)) and best.lines:
                return best
    return None
