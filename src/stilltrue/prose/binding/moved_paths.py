"""Whether a sentence is as true of a file's new path as it was of the old one.

A file may be split or rewritten before or after it moves, and then the sentence means some other file.
"""

import re
from itertools import accumulate
from pathlib import PurePosixPath

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.history.words import is_code
from stilltrue.codebase.literals.manifests import MANIFESTS
from stilltrue.codebase.roles import SETTINGS_SUFFIXES, has_test_cases, is_code_file
from stilltrue.codebase.tracking.evidence import telling_lines
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import Located, NoteContext
from stilltrue.prose.binding.definitions import definitions, fate_of
from stilltrue.prose.binding.lapses import is_quoted_today
from stilltrue.prose.fix_limits import fence_around
from stilltrue.prose.text.claims import line_around, span_around
from stilltrue.prose.text.fit import lost_words
from stilltrue.prose.text.headings import headings_above
from stilltrue.prose.text.mentions import Mention
from stilltrue.vault.note import Note

# A file's lines change all the time. A folder that lost files may have lost those that it was known for.
_LEAST_KEPT_LINES, _LEAST_KEPT_OF_MANY, _MOST_LOST_FILES = 1 / 3, 1 / 2, 1 / 10
# What a file is said to hold often cannot be looked up, so that file must be much as it was.
_MOST_CHANGED_SHARE, _FEW_LINES = 1 / 5, 5
_MOST_FILES, _LINES_OF_A_TEMPLATE = 60, 100
_IS_IN = regex(r"(?i)\b(?:in|inside|within)\s+\W{0,3}\Z")
_HOLDS = regex(r"\W{0,3}\s(?:holds|has|contains|defines|declares|lists|implements|exports|provides)\b")
_OPTION = regex(r"(?<![\w-])--?(?:\w[ =][\"']?)?(\w[\w-]*)(?![\w/.-])")
_SHELVED = regex(
    r"(?i)(?:^|[/._-])(?:archi(?:ve[ds]?|v|vo|ef)|attic|backups?|bak|deprecated|legacy|obsolete|old|unused|disabled)"
    r"(?:[/._-]|$)"
)
_LEFT_OVER = regex(r"(?i)(?:\.(?:new|orig|rej|tmp|save|copy|broken)|~)$")
_SET_APART = regex(
    r"(?<![^/])(test|fixture|testdata|support|helper|example|vendor|third_party|template|skill)s?/"
)
# A tool's folder, such as `.claude/`, is in the reader's project as well as in this one.
TOOL_FOLDER = regex(r"\.(?!github/)[\w-]+(?:/|$)")
OPENS_A_FOLDER = ("mod", "index", "__init__", "main", "lib", "README")


def keeps_its_role(old: str, new: str) -> bool:
    """Whether the file has not become a fixture, an example or the like, and has not left a tool's folder."""
    is_set_apart = {*_SET_APART.findall(new)} - {*_SET_APART.findall(old)}
    folder = "/" in old and TOOL_FOLDER.match(old)
    return not is_set_apart and (not folder or new.startswith(folder[0]))


def is_shelved(old: str, new: str) -> bool:
    """Whether the new path is in an archive or is a leftover, where nobody should be sent."""
    return any(each.search(new) and not each.search(old) for each in (_SHELVED, _LEFT_OVER))


def may_mean_other_file(
    context: NoteContext, located: Located, mention: Mention, new: str, step: int
) -> bool:
    """Whether the sentence may be about some other file than the one that moved there at that step."""
    code, [old], _ = located
    text = context.note.text
    # In a fence, a path that has changed throughout may be a made-up one that was also ours by chance.
    was, now = PurePosixPath(old), PurePosixPath(new)
    is_shown = mention.style == "tree" or was.stem not in new
    is_far = is_shown and was.parent != now.parent and fence_around(context.note, mention.start)
    return (
        (bool(is_far) and was.name != now.name)
        or _is_one_part(old, new)
        or _has_option_for_old_folder(text, mention, old, new)
        or not has_what_is_named(context, located, mention, new)
        or _is_emptied(located, new)
        or _is_still_spelled(code, old, new)
        or _was_split(code, old, new, step)
        or _has_had_a_namesake(context, located, mention, new)
        or _has_a_copy(located, new)
    )


def _has_a_copy(located: Located, new: str) -> bool:
    """Whether another path of that name has much of the old content too, as a leftover or a part would."""
    code, [old], _ = located
    namesakes = {*code.paths_named(old), *code.paths_named(new)} - {new}
    others = [path for path in sorted(namesakes) if code.has(path, code.tip)][:_MOST_FILES]
    if code.is_folder(old):
        names = {name for name in _files_then(located) if PurePosixPath(name).stem not in OPENS_A_FOLDER}
        return any(2 * len(names - _files_lost(located, path)) > len(names) for path in others)
    versions = (_lines_then_and_now(located, path) for path in others if not code.is_folder(path))
    return any(len(had & has) > max(_FEW_LINES, _MOST_CHANGED_SHARE * len(had)) for had, has in versions)


def _has_had_a_namesake(context: NoteContext, located: Located, mention: Mention, new: str) -> bool:
    """Whether a path's end has fitted another file, or stands under the heading of another folder."""
    code, [old], since = located
    ending = f"/{mention.file.rstrip('/')}"
    if not old.endswith(ending):
        return False
    namesakes = (path for path in code.paths_named(old) if path not in (old, new) and path.endswith(ending))
    if any(code.has(path, since) or code.changes(path, since) for path in namesakes):
        return True
    titles = " ".join(headings_above(context.note, mention.start))
    named = {*re.findall(r"\w[\w.-]*\w", titles)} - {*old.split("/")}
    above = PurePosixPath(old).parents
    return any(
        code.is_folder(path) and PurePosixPath(path).parent in above
        for name in named
        for path in code.paths_named(name)
    )


def _has_option_for_old_folder(text: str, mention: Mention, old: str, new: str) -> bool:
    """Whether the command has an option, such as `--integration`, named for a folder that the file left."""
    left = {*old.split("/")[:-1]} - {*new.split("/")}
    return not left.isdisjoint(_OPTION.findall(text, *mention.sentence))


def _is_still_spelled(code: WordIndex, old: str, new: str) -> bool:
    """Whether a file got another name, and today's source has the old one, as for a copy that it installs."""
    was = PurePosixPath(old)
    if was.name == PurePosixPath(new).name or not was.suffix or was.stem in OPENS_A_FOLDER:
        return False
    return is_quoted_today(code, was.name, was.stem, opening="\"'/")


def _was_split(code: WordIndex, old: str, new: str, step: int) -> bool:
    """Whether another file came that is named after it, as `direct_client` beside `proxy_client`."""
    was, folder = PurePosixPath(old), PurePosixPath(new).parent
    came = (
        PurePosixPath(each.path) for each in code.changes_at(step) if not each.before and is_code(each.path)
    )
    heirs = [each for each in came if each.parent == folder and was.stem in each.stem]
    return was.stem != PurePosixPath(new).stem and any(
        str(each) != new and not has_test_cases(str(each)) for each in heirs
    )


def may_be_a_template(located: Located, new: str) -> bool:
    """Whether its package got another name, and has no more code than a generator writes for each new one."""
    code, [old], since = located
    for folder in (PurePosixPath(old), *PurePosixPath(old).parents[:-1]):
        if any(code.has(f"{folder}/{name}", since) for name in MANIFESTS):
            files = [path for path in code.files_of(str(folder)) if is_code_file(path)]
            lines = (len(code.lines(path, since)) for path in files if code.has(path, since))
            is_renamed = folder.name not in new.split("/") and not code.has(str(folder), code.tip)
            return is_renamed and all(total <= _LINES_OF_A_TEMPLATE for total in accumulate(lines))
    return False


def is_plainly_meant(note: Note, mention: Mention, old: str, new: str) -> bool:
    """Whether the words can mean nothing but the repo's own file or folder.

    A file of data or settings is as often the reader's. A command may be run in the package that got the
    file, and its other words may belong to the old place. A path's end cannot show another start.
    With another name in another folder, a file may no longer be what the sentence calls it.
    """
    was, now = PurePosixPath(old), PurePosixPath(new)
    if was.suffix != now.suffix or mention.style == "tree":
        return False
    if mention.form == "link":
        return True
    has_left = was.parent != now.parent
    is_source = was.suffix in ("", ".md", ".sh") or is_code_file(old)
    is_data = not is_source or (has_left and old.endswith(SETTINGS_SUFFIXES))
    written = mention.file.rstrip("/")
    is_cut_short = written != old and old.endswith(written)
    is_bare = is_cut_short and has_left and ("/" not in written or not new.startswith(old[: -len(written)]))
    is_another = has_left and was.suffix and was.stem not in now.with_suffix("").parts
    is_deeper = new.count("/") > old.count("/") and new.partition("/")[0] != old.partition("/")[0]
    words = _code_around(note, mention).split()
    return not (is_data or is_bare or is_another or len(words) > 2 or (len(words) == 2 and is_deeper))


def stands_among_made_up_paths(context: NoteContext, mention: Mention) -> bool:
    """Whether a line next to it has a path into the same top folder that the repo has never had."""
    top = mention.file.partition("/")[0] + "/"
    near = (
        each for each in context.mentions if abs(each.line - mention.line) <= 1 and each.file.startswith(top)
    )
    return any(not (context.locate(each) or context.locate(each, today=True)) for each in near)


def _code_around(note: Note, mention: Mention) -> str:
    """The span that the path is in, or its line of a code block without prompt and comment."""
    text, at = note.text, mention.start
    if not fence_around(note, at):
        return span_around(text, at, at)
    start, end = line_around(text, at)
    return text[start:at].lstrip("> \t$") + text[at:end].partition(" #")[0]


def _is_one_part(old: str, new: str) -> bool:
    """Whether the file became a folder, of which the new path is just some file."""
    was, now = PurePosixPath(old), PurePosixPath(new)
    is_inside = bool(was.suffix) and now.is_relative_to(was.with_suffix(""))
    return is_inside and now.stem not in (was.stem, *OPENS_A_FOLDER)


def keeps_its_content(text: str, located: Located, mention: Mention, new: str) -> bool:
    """Whether the new path has half of what the old one had, or most, if that is spoken of."""
    code, [old], _ = located
    if code.is_folder(old):
        return len(_files_lost(located, new)) <= _MOST_LOST_FILES * len(_files_then(located))
    had, has = _lines_then_and_now(located, new)
    is_spoken_of = _IS_IN.search(text, max(0, mention.start - 40), mention.start) or _HOLDS.match(
        text, mention.end
    )
    was, now = PurePosixPath(old), PurePosixPath(new)
    # A file with another name in another folder has often been given another job.
    if is_spoken_of or (was.name != now.name and was.parent != now.parent):
        size = max(len(had), len(has))
        if size - len(had & has) > max(_FEW_LINES, _MOST_CHANGED_SHARE * size):
            return False
    least = _LEAST_KEPT_OF_MANY if len(had - has) > _FEW_LINES else _LEAST_KEPT_LINES
    return len(had & has) >= least * len(had)


def _is_emptied(located: Located, new: str) -> bool:
    """Whether the file has lost so much that the sentence is likelier about where that went."""
    if located.code.is_folder(located.paths[0]):
        return False
    had, has = _lines_then_and_now(located, new)
    return len(had & has) < _LEAST_KEPT_LINES * len(had) and 2 * len(has) < len(had)


def _lines_then_and_now(located: Located, new: str) -> tuple[set[str], set[str]]:
    code, [old], since = located
    versions = code.lines(old, since), code.lines(new, code.tip)
    had, has = ({*telling_lines([line.decode(errors="replace") for line in lines])} for lines in versions)
    return had, has


def has_what_is_named(context: NoteContext, located: Located, mention: Mention, new: str) -> bool:
    """Whether the new path has the files, lines and names that the sentence gives for the old one."""
    code, [old], since = located
    if is_shelved(old, new) or not keeps_its_role(old, new):
        return False
    if mention.file.rstrip("/") != old and context.note.text[mention.start - 1 : mention.start] == "/":
        return False  # a placeholder stands for some folder, and the new path may not be below it
    beside = context.in_sentence(mention)
    if code.is_folder(old):
        listed = (
            each.file.removeprefix(mention.file) for each in context.all_mentions if _is_below(each, mention)
        )
        named = tuple(f"/{file}" for file in (*(each.file for each in beside), *listed) if file)
        return not any(name.endswith(named) for name in _files_lost(located, new))
    then, now = code.lines(old, since), code.lines(new, code.tip)
    if any(then[first - 1 : last] != now[first - 1 : last] for first, last in mention.ranges):
        return False
    said = context.note.text[slice(*mention.sentence)]
    for each in beside:
        said = said.replace(each.file, "")
    files = [*code.files_of(new)]
    lost = lost_words(said, code.text(old, since), "\n".join(code.text(file, code.tip) for file in files))
    words = {word for each in beside if each.form != "fence" for word in each.words}
    return all(_was_renamed(code, word, old, since, files) for word in lost) and not any(
        all(_went_elsewhere(code, word, old, since, file) for file in files) for word in words
    )


def holds_the_names(context: NoteContext, code: WordIndex, mention: Mention, new: str) -> bool:
    """Whether the new path has every name of today's code that the sentence gives."""
    beside = (each for each in context.in_sentence(mention) if each.name)
    words = (word for each in beside for word in each.words if not each.file and code.has_today(word))
    return all(any(code.holds(file, word, code.tip) for file in code.files_of(new)) for word in words)


def _is_below(entry: Mention, folder: Mention) -> bool:
    """Whether a listing shows the entry in the folder."""
    return entry.style == "tree" and entry.passage == folder.passage and entry.file.startswith(folder.file)


def _was_renamed(code: WordIndex, word: str, old: str, since: int, files: list[str]) -> bool:
    """Whether what the old file defined by that name is in one of the files under another."""
    fates = (fate_of(code, each) for each in definitions(code, word, [old], since))
    return any(fate.lost is None and fate.places[-1].path in files for fate in fates)


def _files_then(located: Located) -> set[str]:
    code, [folder], since = located
    return {path[len(folder) :] for path in code.files_of(folder) if code.blob(path, since)}


def _files_lost(located: Located, new: str) -> set[str]:
    code, had = located.code, _files_then(located)
    code.files_read.update(new + name for name in had)
    return {name for name in had if not code.blob(new + name, code.tip)}


def _went_elsewhere(code: WordIndex, word: str, old: str, since: int, new: str) -> bool:
    """Whether the old file had or declared a name that the code still has, and the new file does not."""
    if not code.holds(old, word, since) or not code.has_today(word):
        return False
    if not code.holds(new, word, code.tip):
        return True
    return code.may_declare(old, word, since) and not code.may_declare(new, word, code.tip)
