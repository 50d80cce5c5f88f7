"""`quote`: a fence matched the code, and does not now."""

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.definitions import first_step
from stilltrue.prose.binding.excerpts import likely_files, quoted_file, squeezed_at
from stilltrue.prose.doubt import QUOTE, Objection
from stilltrue.prose.text.mentions import Mention


def quote(case: NoteContext, code: WordIndex, fence: Mention) -> Objection | None:
    if not (excerpt := quoted_file(case, code, fence, only_changed=True)):
        return None
    path, since, lines = excerpt
    if code.blob(path, code.tip) and not code.text(path, code.tip):
        return None  # it has grown too large to be read

    def lacks(file: str, line: str, step: int) -> bool:
        return line not in squeezed_at(code, file, step)

    def has_moved(line: str) -> bool:
        """With the rest, or on its own."""
        clues = (fence.words, [word for word in fence.words if word in line])
        others = (file for words in clues for file in likely_files(case, code, words, code.tip))
        return any(not lacks(file, line, code.tip) and lacks(file, line, since) for file in others)

    lost = [line for line in lines if lacks(path, line, code.tip) and not has_moved(line)]
    if not lost:
        return None
    step = first_step(code.changes(path, since), lambda step: lacks(path, lost[0], step))
    return misquoted(fence, path, [lines[line] for line in lost])._replace(step=step)


def misquoted(fence: Mention, path: str, lost: list[str]) -> Objection:
    more = f" and {len(lost) - 1} more of its lines" if len(lost) > 1 else ""
    return Objection(
        QUOTE, fence, lost[0], f"`{path}` no longer has `{lost[0]}`{more}", state="\n".join(lost)
    )
