"""The text that makes a link open a given file, in the style in which the link was written."""

import json
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import quote

from stilltrue.paths import folded
from stilltrue.patterns import regex
from stilltrue.vault.documents import is_note
from stilltrue.vault.markdown.link_syntax import Link, normal

_ENCODED_ACCENT = regex(r"%[89A-F][0-9A-F]", re.IGNORECASE)


def is_relative(link: Link, source: str, file: str) -> bool:
    """Outside Obsidian a Markdown link is relative even with no `./`, so that is kept working too."""
    if link.syntax == "canvas":
        return False
    if link.target.startswith(("./", "../")):
        return True
    return link.syntax == "markdown" and leads_from_folder(link.target, source, file)


def leads_from_folder(target: str, source: str, file: str) -> bool:
    return is_whole_path(posixpath.normpath(posixpath.join(posixpath.dirname(source), target)), file)


def is_whole_path(target: str, file: str) -> bool:
    return folded(file) in (folded(target), folded(target) + ".md")


def spellings(link: Link, source: str, file: str, relative: bool, unique: bool) -> Iterator[str]:
    """Targets for `file`, the most like the link's own first. `unique` says that no file shares its name."""
    paths = [file, f"/{file}"]
    nearby = posixpath.relpath(f"/{file}", posixpath.dirname(f"/{source}"))
    dotted = nearby if nearby.startswith("../") else f"./{nearby}"
    if relative:
        paths[:0] = [dotted] if link.target.startswith(("./", "../")) else [nearby, dotted]
    elif link.target.startswith("/"):
        paths.reverse()
    elif "/" not in link.target and unique and link.syntax != "canvas":
        paths.insert(0, posixpath.basename(file))
    for path in map(normal, paths):
        if is_note(path) and not is_note(link.target) and link.syntax != "canvas":
            yield path[: -len(".md")]
        yield path


def as_written(target: str, link: Link, text: str, start: int, end: int) -> str:
    """`target` in the link's syntax. The old one is at `start:end` of `text`."""
    if link.syntax != "markdown":
        return target
    special = "%<>" if text[start - 1 : start] == "<" and "%20" not in text[start:end] else '%<> ()"`'
    accents = bool(_ENCODED_ACCENT.search(text, start, end))
    return "".join(
        quote(letter) if letter in special or (accents and not letter.isascii()) else letter
        for letter in target
    )


def inside_quotes(text: str, mark: str) -> str:
    """For a YAML or JSON string."""
    if mark == "'":
        return text.replace("'", "''")
    return json.dumps(text, ensure_ascii=False)[1:-1] if mark else text
