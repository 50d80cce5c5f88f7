"""`path_gone` and `path_moved`: a file or folder that was tracked, and is not there now."""

import posixpath
from collections.abc import Iterable
from pathlib import PurePosixPath
from urllib.parse import quote

from stilltrue.codebase.history.moves import has_typed_source, is_out_of_sight, whereabouts
from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.roles import is_source_file
from stilltrue.codebase.tracking.follow_files import shared_ending
from stilltrue.config import repo_key
from stilltrue.paths import file_name
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import Located, NoteContext
from stilltrue.prose.binding.lapses import is_quoted_today
from stilltrue.prose.binding.moved_paths import TOOL_FOLDER
from stilltrue.prose.doubt import PATH_MOVED
from stilltrue.prose.fix_limits import fence_around
from stilltrue.prose.rules.new_paths import likely_rewrites, paths_in_its_words, with_new_path
from stilltrue.prose.rules.rule import Objection
from stilltrue.prose.text.claims import line_around
from stilltrue.prose.text.mentions import Mention
from stilltrue.vault.documents import is_readme_or_agent_file

_LONGEST_PATHS = 90
_REST_OF_A_LINK = regex(r"[^\[\]\n]{0,200}\]\([^\s)]+")
_SAMPLE_OR_COPY = regex(
    r"(?:.*?/)??(?P<folder>examples?|samples?|(?:[\w-]+-)?demos?|playgrounds?|fixtures?|testdata|vendor|third[_-]party)/"
)
_IMPORT = regex(r"""\b(?:from|import|require|mock)\s*\(?["']\Z""")
_ONE_WORD = regex(r"[a-z]+(?:\.[a-z]+)+")
_IN_ANY_PROJECT = regex(r"(?:__\w+__|main|index|mod|lib|app|setup|script|example|test|config|utils)\.\w+")


def ids(_: str, mention: Mention, __: list[Mention]) -> Iterable[str]:
    return [mention.file.rstrip("/")]


def depends_on(mention: Mention) -> Iterable[str]:
    path = mention.file.rstrip("/")
    return [file_name(path), posixpath.splitext(posixpath.basename(path))[0]]


def check(context: NoteContext, code: WordIndex, mention: Mention) -> Iterable[Objection]:
    located = context.locate(mention)
    found = located and located.code is code and _path_gone(context, located, mention)
    if not located or not found:
        return []
    is_weak = _may_be_the_readers(context, code, mention, located.paths[0])
    found = _with_its_link(context, code, _with_the_other_paths(context, found))
    found = _with_its_words(context, found, located.paths[0])
    return [found._replace(is_weak=is_weak)]


def _with_the_other_paths(context: NoteContext, found: Objection) -> Objection:
    """Take the fix back if another path of the same command has left its place and would stay as it is."""
    mention, text = found.mention, context.note.text
    if not found.all_rewrites or mention.style == "tree" or mention.form == "link":
        return found
    start, end = line_around(text, mention.start)
    if not fence_around(context.note, mention.start):
        start, end = max(start, text.rfind("`", start, mention.start)), text.find("`", mention.end, end)
    for other in context.all_mentions:
        if start <= other.start < end and "/" in other.file.strip("/") and other.file != mention.file:
            located = context.locate(other)
            is_gone = located and not any(located.code.has(path, located.code.tip) for path in located.paths)
            if is_gone and not _has_a_fix(context, other):
                return found._replace(replacement=None, rewrites=())
    return found


def _may_be_the_readers(context: NoteContext, code: WordIndex, mention: Mention, path: str) -> bool:
    """Whether it may mean a file of the reader's own, of which the repo only happened to have a namesake."""
    written, text, here = mention.file or mention.text, context.note.text, f"{context.home.folder}/"
    aside = _SAMPLE_OR_COPY.match(path)
    if aside and not here.startswith(aside[0]) and (aside["folder"] not in text or "/" not in written):
        return True
    if written.startswith("/") and is_quoted_today(code, written, PurePosixPath(written).stem):
        return True  # a place on the machine where the program runs
    # Any project may have a tool's hidden folder, but a README or an agent file is about its own repo.
    hidden = TOOL_FOLDER.match(path)
    if hidden and hidden[0] in f"{written}/" and not here.startswith(hidden[0]):
        return mention.form != "link" and not is_readme_or_agent_file(context.note.path)
    return mention.style == "fenced path" and bool(_ONE_WORD.fullmatch(written))


def _with_its_link(context: NoteContext, code: WordIndex, found: Objection) -> Objection:
    """Where the path is the label of a link to that file, see that its fix does not leave the link dead."""
    label, folder = found.mention, context.home.folder or "."
    if label.form != "path" or not (rest := _REST_OF_A_LINK.match(context.note.text, label.end)):
        return found
    links = (each for each in context.neighbours(label) if each.form == "link")
    link = next((each for each in links if label.end < each.start < rest.end()), None)
    if not link or file_name(link.file.rstrip("/")) != file_name(found.about):
        return found
    has_moved, leads_to = found.kind == PATH_MOVED, posixpath.normpath(f"{folder}/{link.file}")
    if (has_moved and leads_to == found.file) or _has_a_fix(context, link):
        return found
    rewrites = found.all_rewrites
    is_dead = code.holds_vault and link.file.startswith(".") and not code.has(leads_to, code.tip)
    target = link.start, link.end, quote(posixpath.relpath(found.file, folder))
    return found._replace(
        replacement=None, rewrites=(*rewrites, target) if rewrites and is_dead and has_moved else ()
    )


def _with_its_words(context: NoteContext, found: Objection, old: str) -> Objection:
    """Where a link's words give the old path too, see that the fix of its address does not leave them so."""
    link = found.mention
    if link.form != "link" or not (rewrites := found.all_rewrites):
        return found
    repaired = [
        label
        for label in context.neighbours(link)
        if label.form == "path" and label.end < link.start and file_name(label.file) == file_name(old)
        if _has_a_fix(context, label)
    ]
    left = [
        (start, end, new)
        for start, end, new in paths_in_its_words(context.note.text, link, old, found.file)
        if not any(label.start <= start < label.end for label in repaired)
    ]
    return found._replace(replacement=None, rewrites=(*left, *rewrites)) if left else found


def _has_a_fix(context: NoteContext, mention: Mention) -> bool:
    located = context.locate(mention)
    found = located and _path_gone(context, located, mention)
    return bool(found and found.all_rewrites)


def _path_gone(context: NoteContext, located: Located, mention: Mention) -> Objection | None:
    code, paths, since = located
    if any(code.has(path, code.tip) for path in paths) or _fits_today(context, code, mention):
        return None
    if not _is_about_code(context, code, mention, paths[0]) or _is_in_lost_folder(context, mention):
        return None
    if any(has_typed_source(code, path) for path in paths) and _is_imported(context.note.text, mention):
        return None
    if _is_on_another_branch(context, code, mention):
        return None
    if mention.style == "tree" and not _lists_this_repo(context, mention):
        return None
    step, now = max((whereabouts(code, path, since) for path in paths), key=lambda found: found[0])
    if any(is_out_of_sight(code, path) for path in paths):
        return None
    written = mention.file.rstrip("/")
    if now is None or len(paths) > 1:
        said = f"`{paths[0]}` is gone" if len(paths) == 1 else f"no file is called `{written}` any more"
        rewrites = likely_rewrites(context, located, mention) if len(paths) == 1 else ()
        return Objection(mention, written, said, paths[0], step, rewrites=rewrites)
    found = Objection(mention, written, moved_to(paths[0], now), now, step, PATH_MOVED, state=now)
    return with_new_path(context, located, found)


def _is_imported(text: str, mention: Mention) -> bool:
    """Whether it stands in an import, or alone as `./queue.js` does. A link or a command needs the file."""
    start = text.find(mention.file, mention.start, mention.end)
    before = text[line_around(text, mention.start)[0] : max(start, 0)]
    is_alone = before.endswith("`") and text.startswith("`", start + len(mention.file))
    return bool(_IMPORT.search(before)) or (is_alone and mention.file.startswith(("./", "../")))


def _is_on_another_branch(context: NoteContext, code: WordIndex, mention: Mention) -> bool:
    """Whether an address leads to `develop`, which most repos that have it keep beside the judged branch."""
    is_develop = mention.address and context.note.text.endswith("/develop/", 0, mention.start)
    return bool(is_develop) and code.repo.default_branch() != "develop"


def moved_to(old: str, new: str) -> str:
    """Say that a path is now another. Of two long ones, it gives only the part that differs."""
    before, after = old.split("/"), new.split("/")
    head = shared_ending("/".join(before[-2::-1]), "/".join(after[-2::-1])) if "/" in old else 0
    tail = min(shared_ending(old, new), len(before) - head - 1, len(after) - head - 1)
    if len(old + new) <= _LONGEST_PATHS:
        return f"`{old}` is now `{new}`"
    parts = (
        "…/" * bool(head) + "/".join(each[head : len(each) - tail]) + "/…" * bool(tail)
        for each in (before, after)
    )
    return "`{}` is now `{}`".format(*parts)


def _listing(context: NoteContext, entry: Mention) -> list[Mention]:
    return [each for each in context.all_mentions if each.style == "tree" and each.passage == entry.passage]


def _lists_this_repo(context: NoteContext, entry: Mention) -> bool:
    """Whether the repo had half of the listing. That of a made-up project shares a few names by chance."""
    entries = _listing(context, entry)
    return 2 * sum(bool(context.locate(each)) for each in entries) >= len(entries)


def _is_in_lost_folder(context: NoteContext, entry: Mention) -> bool:
    """Whether a listing shows it in a folder that is gone too. One doubt, of the folder, says it all."""
    if entry.style != "tree":
        return False
    folders = (
        each
        for each in _listing(context, entry)
        if each.file.endswith("/") and each.start < entry.start and entry.file.startswith(each.file)
    )
    return any(
        (located := context.locate(folder)) and _path_gone(context, located, folder) for folder in folders
    )


def _fits_today(context: NoteContext, code: WordIndex, mention: Mention) -> bool:
    """Whether the path still fits a file, as `src/queue.rs` does once its crate is in a workspace."""
    for each in context.repos_for(mention):
        if any(each.has(path, each.tip) for path in context.fitting(each, mention)):
            return True
    return False


def _is_about_code(context: NoteContext, code: WordIndex, mention: Mention, path: str) -> bool:
    """Whether it means the repo's file.

    A link in the vault is for `hygiene`, and a bare `logs/` may be anywhere.
    """
    if mention.form == "link":
        return bool(mention.repo) or not path.startswith(context.vault_folder)
    owner, _, name = mention.file.partition("/")
    if owner != path.partition("/")[0] and repo_key(name) == repo_key(code.repo.name):
        return False  # `owner/repo`, which a folder's path may happen to end with
    if "/" in mention.file.strip("./") or (mention.style in ("tree", "prefixed") and path == mention.file):
        return True
    if code.is_folder(path):
        return path == mention.file.strip("./")
    if mention.is_loose and _IN_ANY_PROJECT.fullmatch(mention.file):
        return False
    return is_source_file(path)
