"""`path_gone` for a path with a placeholder or a star, such as `src/commands/<name>.rs`."""

import re
from collections.abc import Iterable, Iterator

from stilltrue.codebase.history.moves import is_out_of_sight
from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.languages import language_of
from stilltrue.paths import file_name
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.definitions import first_step
from stilltrue.prose.rules.rule import Objection
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import PATH_PATTERN, PLACEHOLDER

# A file such as `mod.rs` fits by chance, and stays when all that were meant have left.
_MOST_SHARE_LEFT = 0.2


def looks_at(mention: Mention) -> bool:
    return bool(PATH_PATTERN.fullmatch(mention.text))


def ids(_: str, mention: Mention, __: list[Mention]) -> Iterable[str]:
    return [mention.text]


def _split(mention: Mention) -> tuple[str, str]:
    """The folder before the first placeholder, and the rest."""
    folder = PLACEHOLDER.split(mention.text)[0].rpartition("/")[0]
    return folder.removeprefix("./"), mention.text[len(folder) + 1 :]


def depends_on(mention: Mention) -> Iterable[str]:
    return [file_name(_split(mention)[0])]


def check(context: NoteContext, code: WordIndex, mention: Mention) -> Iterator[Objection]:
    since, (written, rest) = context.window(code, mention).first, _split(mention)
    shape = "[^/]+".join(map(re.escape, PLACEHOLDER.split(rest)))
    shape = shape.replace("[^/]+[^/]+/", "(?:.+/)?")  # `**/`
    folders = [path for path in code.paths_named(written) if f"/{path}".endswith(f"/{written}")]
    files = [
        path
        for folder in folders
        for path in code.files_of(folder)
        if re.fullmatch(shape, path[len(folder) + 1 :])
    ]
    had = [path for path in files if code.blob(path, since)]

    def is_emptied(step: int) -> bool:
        return sum(bool(code.blob(path, step)) for path in files) <= _MOST_SHARE_LEFT * len(had)

    if not had or not is_emptied(code.tip):
        return
    lost = [path for path in had if not code.blob(path, code.tip)]
    # Where the folder stays, the pattern is as likely a convention for the next file. Documents and data
    # are often made by the reader, in a folder that git has only while there are some.
    is_source = any(map(language_of, lost))
    has_folder = any(code.has(folder, code.tip) for folder in folders)
    if (is_source or not has_folder) and not is_out_of_sight(code, lost[0]):
        steps = sorted({step for path in files for step in code.changes(path, since)})
        said = f"the files that fitted `{mention.text}`, such as `{lost[0]}`, have left"
        step = first_step(steps, is_emptied)
        yield Objection(mention, mention.text, said, lost[0], step, form="pattern")
