"""`path_gone` and `path_moved`: a file or folder that was tracked, and is not there now."""

import posixpath
import re
from collections.abc import Iterable
from urllib.parse import quote

from stilltrue.codebase.history.likely_moves import likely_place
from stilltrue.codebase.history.moves import is_out_of_sight, whereabouts
from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.roles import is_code_file
from stilltrue.codebase.tracking.follow_files import shared_ending
from stilltrue.paths import file_name
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import Located, NoteContext
from stilltrue.prose.binding.excerpts import likely_files
from stilltrue.prose.binding.moved_paths import (
    TOOL_FOLDER,
    has_option_for_old_folder,
    has_what_is_named,
    holds_the_names,
    is_emptied,
    is_one_part,
    is_plainly_meant,
    is_still_spelled,
    keeps_its_content,
    may_mean_another,
    was_split,
)
from stilltrue.prose.doubt import PATH_MOVED
from stilltrue.prose.fix_limits import fence_around
from stilltrue.prose.fixes import Rewrite
from stilltrue.prose.rewriting.markup import as_text
from stilltrue.prose.rules.rule import Objection
from stilltrue.prose.text.claims import line_around
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import is_path
from stilltrue.vault.documents import is_readme_or_agent_file

_LONGEST_PATHS = 90
_REST_OF_A_LINK = regex(r"[^\[\]\n]{0,200}\]\([^\s)]+")
_GAP = regex(r" {2,}(?=\S)")
_NEEDS_A_FILE = regex(r"(?i)\b(?:edit|update|modify|open|run|cat|python3?|node|bash|sh)\W{1,4}\Z")
_SAMPLE_OR_COPY = regex(r"(?:.*?/)??(?P<folder>examples?|samples?|fixtures?|testdata|vendor|third[_-]party)/")
_ONE_WORD = regex(r"[a-z]+(?:\.[a-z]+)+")
_IN_ANY_PROJECT = regex(r"(?:__\w+__|main|index|mod|lib|app|setup|script|example|test|config|utils)\.\w+")


def looks_at(mention: Mention) -> bool:
    return bool(mention.file)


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
    is_weak = may_be_the_readers(context, mention, located.paths[0])
    found = _with_its_link(context, code, _with_the_other_paths(context, found))
    return [found._replace(is_weak=is_weak)]


def _with_the_other_paths(context: NoteContext, found: Objection) -> Objection:
    """Take the fix back if another path of the same command has left its place and would stay as it is."""
    mention, text = found.mention, context.note.text
    if not (found.replacement or found.rewrites) or mention.style == "tree" or mention.form == "link":
        return found
    start, end = line_around(text, mention.start)
    if not fence_around(context.note, mention.start):
        start, end = max(start, text.rfind("`", start, mention.start)), text.find("`", mention.end, end)
    for other in context.all_mentions:
        if start <= other.start < end and "/" in other.file.strip("/") and other.file != mention.file:
            located = context.locate(other)
            if located and not any(located.code.has(path, located.code.tip) for path in located.paths):
                own = _path_gone(context, located, other)
                if not own or not (own.replacement or own.rewrites):
                    return found._replace(replacement=None, rewrites=())
    return found


def may_be_the_readers(context: NoteContext, mention: Mention, path: str) -> bool:
    """Whether it may mean a file of the reader's own, of which the repo only happened to have a namesake."""
    written, text, here = mention.file or mention.text, context.note.text, f"{context.home.folder}/"
    aside = _SAMPLE_OR_COPY.match(path)
    if aside and not here.startswith(aside[0]) and aside["folder"] not in text:
        return True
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
    if (has_moved and leads_to == found.file) or any(each.replacement for each in check(context, code, link)):
        return found
    rewrites = ((label.start, label.end, found.replacement),) if found.replacement else found.rewrites
    is_dead = code.holds_vault and link.file.startswith(".") and not code.has(leads_to, code.tip)
    target = link.start, link.end, quote(posixpath.relpath(found.file, folder))
    return found._replace(
        replacement=None, rewrites=(*rewrites, target) if rewrites and is_dead and has_moved else ()
    )


def _path_gone(context: NoteContext, located: Located, mention: Mention) -> Objection | None:
    code, paths, since = located
    if any(code.has(path, code.tip) for path in paths) or _fits_today(context, code, mention):
        return None
    if not _is_about_code(context, code, mention, paths[0]) or _is_in_lost_folder(context, mention):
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
        rewrites = _likely_rewrites(context, located, mention) if len(paths) == 1 else ()
        return Objection(mention, written, said, paths[0], step, rewrites=rewrites)
    new = _respelled(context, code, mention, paths[0], now)
    old = quote(written, safe="/()[]@+") if written not in mention.text else written
    replacement = mention.text.replace(old, new, 1) if old in mention.text else None
    if mention.form == "link":
        path, after = re.split(r"(?=[?#]|$)", mention.text, maxsplit=1)
        replacement = quote(new, safe="/()[]@+") + "/" * path.endswith("/") + after
    elif mention.style == "tree":
        replacement = _in_place_in_tree(mention, paths[0], now)
    found = Objection(mention, written, moved_to(paths[0], now), now, step, PATH_MOVED)
    if not replacement or not has_what_is_named(context, located, mention, now):
        return found
    if is_one_part(paths[0], now) or is_emptied(located, now) or _is_still_quoted(context, code, mention):
        return found
    if is_still_spelled(code, paths[0], now) or was_split(code, paths[0], now, step):
        return found
    text = context.note.text
    if may_mean_another(context, located, mention, now):
        return found
    if has_option_for_old_folder(text, mention, paths[0], now):
        return found
    # A string in a fence may be a copy of code that has not followed the move.
    is_string = mention.style == "fenced path" and text[mention.start - 1] in "\"'"
    if is_string and file_name(now) != file_name(paths[0]):
        return found
    is_same_type = posixpath.splitext(paths[0])[1] == posixpath.splitext(now)[1]
    # A listing would show a file in another folder on a line of its own.
    is_reshaped = mention.style == "tree" and replacement.count("/") != mention.text.count("/")
    is_kept = keeps_its_content(text, located, mention, now)
    if is_reshaped and now.startswith(f"{context.home.folder}/"):
        return found  # the note went along, so it is the listing's root that has moved
    is_plain = is_plainly_meant(context.note, mention, paths[0], now) and not (is_string or is_reshaped)
    if is_same_type and is_kept and is_plain:
        return found._replace(replacement=replacement)
    if text[mention.start : mention.end] != mention.text or not (
        is_kept or holds_the_names(context, code, mention, now)
    ):
        return found
    return found._replace(rewrites=(_keeping_the_column(text, mention, replacement),))


def _keeping_the_column(text: str, mention: Mention, new: str) -> Rewrite:
    """Write the new path. In a listing, the remark to its right stays where it is if there is room."""
    gap = _GAP.match(text, mention.end) if mention.style == "tree" else None
    if not gap:
        return mention.start, mention.end, new
    return mention.start, gap.end(), f"{new}  ".ljust(gap.end() - mention.start)


def _is_still_quoted(context: NoteContext, code: WordIndex, mention: Mention) -> bool:
    """Whether it is in a fence, and a file that the fence may quote has the old path today."""
    if mention.style != "fenced path":
        return False
    fences = (
        each for each in context.mentions if each.form == "fence" and each.start < mention.start < each.end
    )
    files = (path for fence in fences for path in likely_files(context, code, fence.words, code.tip))
    old = re.compile(rf"(?<![\w/.-]){re.escape(mention.file)}")
    return any(old.search(code.text(path, code.tip)) for path in files)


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


def _likely_rewrites(context: NoteContext, located: Located, mention: Mention) -> tuple[Rewrite, ...]:
    """Write the folder that a file became, or the file that has probably taken its place."""
    code, [old], since = located
    text, written = context.note.text, mention.file
    if mention.style == "tree":
        written = mention.text
    # The words of a link would keep the old name.
    if mention.form == "link" or (start := text.find(written, mention.start, mention.end)) < 0:
        return ()
    now = likely_place(code, old, since)
    is_argument = " " in mention.text or (mention.style != "tree" and fence_around(context.note, start))
    needs_a_file = mention.name or is_argument or _NEEDS_A_FILE.search(text, max(0, start - 40), start)
    if (
        not now
        or (needs_a_file and code.is_folder(now))
        or not has_what_is_named(context, located, mention, now)
    ):
        return ()
    new = _respelled(context, code, mention, old, now) + "/" * code.is_folder(now)
    if mention.style == "tree":
        new = _in_place_in_tree(mention._replace(text=written.rstrip("/")), old, now) or ""
        new += "/" * (bool(new) and code.is_folder(now))
    is_there = f"{file_name(now)}/`" in text[slice(*mention.sentence)]
    return as_text(text, [(start, start + len(written), new)]) if is_path(new) and not is_there else ()


def _in_place_in_tree(entry: Mention, old: str, new: str) -> str | None:
    """The entry for the new path, if that is still below the folder that the listing shows it in."""
    folder = old.removesuffix(entry.text.rstrip("/"))
    if folder == old or not new.startswith(folder):
        return None
    return new.removeprefix(folder) + "/" * entry.text.endswith("/")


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
    if "/" in mention.file.strip("./") or (mention.style in ("tree", "prefixed") and path == mention.file):
        return True
    if code.is_folder(path):
        return path == mention.file.strip("./")
    if mention.is_loose and _IN_ANY_PROJECT.fullmatch(mention.file):
        return False
    return is_code_file(path) and not path.endswith(
        (".json", ".toml", ".yaml", ".yml", ".html", ".xml", ".ini", ".conf", ".cfg")
    )


def _respelled(context: NoteContext, code: WordIndex, mention: Mention, old: str, new: str) -> str:
    """The new path, starting where the written one did."""
    written = mention.file.rstrip("/")
    if (
        written.startswith(("./", "../"))
        and posixpath.normpath(f"{context.home.folder or '.'}/{written}") == old
    ):
        relative = posixpath.relpath(new, context.home.folder or ".")
        return f"./{relative}" if mention.text.startswith("./") and relative[0] != "." else relative
    if written.endswith(old):
        return written.removesuffix(old) + new
    short = new.removeprefix(old.removesuffix(written))
    others = [
        path
        for path in code.paths_named(new)
        if f"/{path}".endswith(f"/{short}") and code.has(path, code.tip)
    ]
    return short if others == [new] else new
