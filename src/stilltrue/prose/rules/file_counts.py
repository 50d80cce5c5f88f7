"""`members` for a folder: the words after it counted what it held, as in "`migrations/` has 12 files"."""

import re
from collections.abc import Iterable, Iterator

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.cues import claims
from stilltrue.prose.rules import paths
from stilltrue.prose.rules.rule import Objection
from stilltrue.prose.text.mentions import Mention

_COUNT = regex(r"(?<![\w.,:/#$-])([3-9]|[1-9]\d{1,2})\**((?: [A-Za-z][\w/-]*){1,3})")
_REACH, _MOST_STEPS = 80, 50

depends_on = paths.depends_on


def ids(text: str, mention: Mention, _: list[Mention]) -> Iterable[str]:
    return [f"{mention.file} {count[1]}"] if (count := _count_after(text, mention)) else []


def _count_after(text: str, mention: Mention) -> re.Match[str] | None:
    """The first count, if it is of files or of what the folder is called, and no other name is between."""
    found = _COUNT.search(text, mention.end, min(mention.sentence[1], mention.end + _REACH))
    if not found:
        return None
    between, name = text[mention.end + 1 : found.start()], mention.file.rstrip("/").rpartition("/")[2]
    # A number straight after a capitalised word, as in "Svelte 5 stores", is part of a name.
    is_apart = re.search(
        r"[`\d\n]|\b(?!All|Has|Contains)[A-Z]\w+ \Z", between
    ) or claims.PARTIAL_COUNT.pattern.search(between)
    return found if not is_apart and {"files", name.lower()} & {*found[2].lower().split()} else None


def check(context: NoteContext, code: WordIndex, mention: Mention) -> Iterator[Objection]:
    count = _count_after(context.note.text, mention)
    located = count and context.locate(mention)
    if not count or not located or located.code is not code or len(located.paths) > 1:
        return
    folder, said = located.paths[0], int(count[1])
    files = [path for path in code.files_of(folder) if "/." not in path[len(folder) :]]
    changes = ((path, step) for path in files for step in code.changes(path, located.step))
    steps = sorted(
        {step for path, step in changes if not (code.blob(path, step) and code.blob(path, step - 1))}
    )

    def held(step: int) -> tuple[int, int]:
        """Its entries, and the files at any depth."""
        below = [path[len(folder) + 1 :] for path in files if code.blob(path, step)]
        return len({path.partition("/")[0] for path in below}), len(below)

    today = held(code.tip)
    if said in today or not today[0]:
        return
    # Any count that it has had since will do, as a corrected number leaves the mention as old as it was.
    if then := next(
        (each for each in map(held, [located.step, *steps[-_MOST_STEPS:]]) if said in each), None
    ):
        words = count[2].lower().split()
        way = 1 if "files" in words and then[1] == said else then.index(said)
        now = today[way]
        yield Objection(
            mention,
            f"{mention.file} {said}",
            f"`{folder}/` now has {now} {'files' if way or now == today[1] else 'entries'}, not {said}",
            folder,
            next(step for step in reversed(steps) if held(step - 1)[way] != now),
            state=str(now),
            form="file count",
        )
