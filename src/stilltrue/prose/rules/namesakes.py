"""Signs that a name or a path means another project's namesake of ours, so that its fix is not certain."""

from functools import lru_cache
from pathlib import PurePosixPath

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.history.words import lines_with
from stilltrue.codebase.repos.forges import is_on_another_forge
from stilltrue.config import repo_key
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.rules.rule import Objection
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.web_links import WebLinks, forges_in

_links = lru_cache(maxsize=1)(WebLinks)
_REACH = 200
_NO_NAME = (
    "the|an?|it|its|th(?:is|at|ese|ose|ere)|which|who|we|you|they|our|your|each|every|any|all|both|one|same"
    "|and|or|also|now|still|only|here|new|old|main|public|private|internal|shared|helper|core|async|order|turn"
)
_NAME = rf"[`*\[]*(?<![\w./-])(?!(?:{_NO_NAME})(?![\w-]))(@?[a-z][\w-]*+)(?![./]\w|[/(:])[`*\]]*"
_THING = "function|method|macro|hook|class|type|trait|struct|decorator|component"
_HAS = "has|provides|offers|exports|exposes|ships|defines"
_FILLER = r"(?:\w+ ){0,3}\W*"
# `\0` stands for the mention.
_SOURCES = [
    regex(rf"(?i)\0\W*(?:(?:{_THING}|file|is|comes) )?(?:from|of|in|(?:provided|exported) by) {_NAME}"),
    regex(rf"(?i){_NAME} (?:(?:also )?(?:{_HAS}) {_FILLER}|(?:{_THING}) \W*)\0"),
    regex(rf"(?i)(?:^\W*(?:in|with|from) ){_NAME},? {_FILLER}\0"),
    regex(rf"(?i)\bthe {_NAME} (?:crate|library|package|gem|framework|sdk)\b"),
]


def may_be_anothers(context: NoteContext, code: WordIndex, found: Objection) -> bool:
    """Whether the sentence ties the mention to a library, a folder or a forge that is not ours."""
    mention, text = found.mention, context.note.text
    start, end = mention.sentence
    before, after = (
        text[max(start, mention.start - _REACH) : mention.start],
        text[mention.end : min(end, mention.end + _REACH)],
    )
    said = " ".join(f"{before}\0{after}".split())
    sources = (name for pattern in _SOURCES for name in pattern.findall(said))
    link = _links(text).around(mention.start)
    addresses = f"{before}{mention.text}{after} {link.url if link else ''}"
    return (
        any(not _is_ours(context, code, found, name) for name in sources)
        or any(is_on_another_forge(code.repo, host) for host in forges_in(addresses))
        or any(_has_a_foreign_start(context, each) for each in context.in_sentence(mention))
    )


def _is_ours(context: NoteContext, code: WordIndex, found: Objection, name: str) -> bool:
    """Whether it names the repo, a module or folder of it, or something in its code."""
    word, beside = name.replace("-", "_"), context.in_sentence(found.mention)
    return (
        repo_key(name) in map(repo_key, (code.repo.name, *PurePosixPath(found.file).parts))
        or code.has_stem(word.lower())
        or bool(lines_with(word, code.text(found.file, code.tip)))
        or (any(word in each.words for each in beside) and code.has_today(word))
    )


def _has_a_foreign_start(context: NoteContext, mention: Mention) -> bool:
    """Whether folders that the repo lacks stand before its name, as in `other/code/src/net.py`."""
    if not (located := context.locate(mention)) or mention.file.startswith(("/", "~")):
        return False
    written, path = PurePosixPath(mention.file).parts, PurePosixPath(located.paths[0]).parts
    return len([each for each in written if each != ".."]) > len(path) + 1
