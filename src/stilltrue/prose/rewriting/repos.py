"""Find where a sentence names a repo, and write the one to which its code has moved."""

import posixpath
import re

from stilltrue.patterns import regex
from stilltrue.prose.fix_limits import fence_around
from stilltrue.prose.fixes import Rewrite
from stilltrue.prose.rewriting.markup import as_text
from stilltrue.prose.text.claims import span_around
from stilltrue.prose.text.mentions import Mention
from stilltrue.vault.note import Note

_BEFORE_A_REPO = regex(r"(?:`|\*\*|\[\[|\b(?:in|of|from|repo|repository|crate|package) )\Z", re.IGNORECASE)
_AFTER_A_REPO = regex(r"['\u2019]s\b| (?:repo|repository|crate|package|project|service)\b", re.IGNORECASE)
_REST_OF_A_LINK = regex(r"[^\[\]\n]{0,200}\]\(")


def places_naming(text: str, mention: Mention, repo: str) -> list[tuple[int, int]]:
    """The offsets at which the mention's sentence names a repo.

    A repo may be called `core` or `server`, so a plain word counts only where it stands as a name does.
    Among other words in backticks it is the repo's command.
    """
    start, end = mention.sentence
    spelled = "[-_]".join(map(re.escape, re.split("[-_]", repo)))
    name = re.compile(rf"(?<![\w/.-]){spelled}(?![\w/-]|\.\w|::)", re.IGNORECASE)
    return [
        found.span()
        for found in name.finditer(text, start, end)
        if not mention.start <= found.start() < mention.end
        if " " not in span_around(text, *found.span())
        if not repo.isalpha()
        or _BEFORE_A_REPO.search(text[start : found.start()])
        or _AFTER_A_REPO.match(text, found.end())
    ]


def repo_rewrites(text: str, places: list[tuple[int, int]], repo: str) -> tuple[Rewrite, ...]:
    """Write the new repo in those places. A link to a note about the old one is left to a person."""
    if any(text[:start].endswith("[") for start, _ in places):
        return ()
    return as_text(text, [(start, end, repo) for start, end in places])


def path_rewrites(
    note: Note, mention: Mention, old: str, repo_places: list[tuple[int, int]], repo: str, new: str
) -> tuple[Rewrite, ...]:
    """Write a file's new path. It starts with the repo's name, unless the sentence gives that apart.

    A command or a listing is read from within the old repo, and the words of a link go with its address.
    """
    text, written = note.text, mention.file.rstrip("/")
    start = text.find(written, mention.start, mention.end)
    if mention.form == "link" or mention.address or start < 0 or _REST_OF_A_LINK.match(text, mention.end):
        return ()
    if fence_around(note, start) or " " in span_around(text, start, start + len(written)):
        return ()
    end, renamed = start + len(written), repo_rewrites(text, repo_places, repo)
    if mention.repo:
        start, path = text.find(mention.repo, mention.start, start), f"{repo}:{new}"
    elif renamed and new != "." and old.endswith(written):
        path = new
    else:
        # Of `~/code/feed/src/queue.rs`, the folder that holds the repos stays.
        above = posixpath.dirname(written.removesuffix(f"/{old}")) if written.endswith(f"/{old}") else ""
        path = posixpath.join(above, repo, new).removesuffix("/.")
    return tuple(sorted([*renamed, *as_text(text, [(start, end, path)])])) if start >= 0 else ()
