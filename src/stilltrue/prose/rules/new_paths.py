"""Rewrite a mention for a file or folder that has moved, or whose place another has taken."""

import posixpath
import re
from pathlib import PurePosixPath
from urllib.parse import quote

from stilltrue.codebase.history.likely_moves import likely_place
from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.paths import file_name
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import Located, NoteContext
from stilltrue.prose.binding.moved_paths import (
    OPENS_A_FOLDER,
    has_what_is_named,
    holds_the_names,
    is_plainly_meant,
    keeps_its_content,
    may_be_a_template,
    may_mean_other_file,
    stands_among_made_up_paths,
)
from stilltrue.prose.fix_limits import fence_around
from stilltrue.prose.fixes import Rewrite
from stilltrue.prose.rewriting.markup import as_text
from stilltrue.prose.rules.rule import Objection
from stilltrue.prose.text.claims import line_around
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import is_path

_GAP = regex(r" {2,}(?=\S)")
_NEEDS_A_FILE = regex(r"(?i)\b(?:edit|update|modify|open|run|cat|python3?|node|bash|sh)\W{1,4}\Z")
_WORDS_OF_A_LINK = regex(r"\[([^\[\]\n]{1,200})\]\([^\s)]*\Z")
_PATH_IN_WORDS = regex(r"[\w.-]+(?:/[\w.-]*)+|[\w-]+\.[a-z]\w*")
_LONGEST_LINK = 600


def with_new_path(context: NoteContext, located: Located, found: Objection) -> Objection:
    """Give the objection to a moved path its fix, if the sentence is as true of the new path."""
    mention, now, old, text = found.mention, found.file, located.paths[0], context.note.text
    new = _as_mentioned(context, located.code, mention, old, now)
    if not new or may_mean_other_file(context, located, mention, now, found.step):
        return found
    # A listing would show a file in another folder on a line of its own.
    is_reshaped = mention.style == "tree" and new.count("/") != mention.text.count("/")
    if is_reshaped and now.startswith(f"{context.home.folder}/"):
        return found  # the note went along, so it is the listing's root that has moved
    is_kept = keeps_its_content(text, located, mention, now)
    is_plain = is_kept and is_plainly_meant(context.note, mention, old, now)
    if is_plain and not may_be_a_template(located, now) and not stands_among_made_up_paths(context, mention):
        return found._replace(replacement=new)
    is_verbatim = text[mention.start : mention.end] == mention.text
    # With neither its name nor most of its content, a file is as likely another that happens to be alike.
    stem, place = PurePosixPath(old).stem, PurePosixPath(now)
    is_named_alike = stem in place.name or (place.stem in OPENS_A_FOLDER and stem in place.parent.name)
    if is_verbatim and (is_kept or (is_named_alike and holds_the_names(context, located.code, mention, now))):
        return found._replace(rewrites=(_keeping_the_column(text, mention, new),))
    return found


def _as_mentioned(context: NoteContext, code: WordIndex, mention: Mention, old: str, now: str) -> str | None:
    """What to write in place of the whole mention."""
    if mention.style == "tree":
        return _in_place_in_tree(mention, old, now)
    new, written = _respelled(context, code, mention, old, now), mention.file.rstrip("/")
    if mention.form == "link":
        path, after = re.split(r"(?=[?#]|$)", mention.text, maxsplit=1)
        return quote(new, safe="/()[]@+") + "/" * path.endswith("/") + after
    written = written if written in mention.text else quote(written, safe="/()[]@+")
    return mention.text.replace(written, new, 1) if written in mention.text else None


def _keeping_the_column(text: str, mention: Mention, new: str) -> Rewrite:
    """Write the new path. In a listing, the remark to its right stays where it is if there is room."""
    gap = _GAP.match(text, mention.end) if mention.style == "tree" else None
    if not gap:
        return mention.start, mention.end, new
    return mention.start, gap.end(), f"{new}  ".ljust(gap.end() - mention.start)


def paths_in_its_words(text: str, link: Mention, old: str, now: str) -> list[Rewrite]:
    """Rewrite each ending of the old path that a link shows as its words, and that the new path lacks."""
    reach = max(line_around(text, link.start)[0], link.start - _LONGEST_LINK)
    words = _WORDS_OF_A_LINK.search(text, reach, link.start)
    rewrites = []
    for found in _PATH_IN_WORDS.finditer(text, *words.span(1)) if words else ():
        shown = found[0].rstrip("/")
        if f"/{old}".endswith(f"/{shown}") and not f"/{now}".endswith(f"/{shown}"):
            new = now.removeprefix(old.removesuffix(shown)) if "/" in shown else file_name(now)
            rewrites.append((found.start(), found.start() + len(shown), new))
    return rewrites


def likely_rewrites(context: NoteContext, located: Located, mention: Mention) -> tuple[Rewrite, ...]:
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
