"""Signs that a name or a path means another project's namesake of ours."""

import re
from functools import lru_cache
from itertools import product
from pathlib import PurePosixPath

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.codebase.history.words import lines_with
from stilltrue.codebase.repos.forges import is_on_another_forge
from stilltrue.config import repo_key
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.doubt import RENAMED
from stilltrue.prose.rules.rule import Objection
from stilltrue.prose.text.claims import line_around
from stilltrue.prose.text.headings import headings_above
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.web_links import WebLinks, forges_in, repos_in

_links = lru_cache(maxsize=1)(WebLinks)
_REACH, _REACH_OF_A_BLOCK = 400, 2000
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
_OWNER = regex(r"(\b(?:an?|the|this|each|its|our) (?:\S+ )?)?`?([\w-]+)`?['’]s (?:\w+ )?[`*\[]*\Z", re.I)  # noqa: RUF001
_SOMEBODYS = regex(r"\w['’]s `?\0")  # noqa: RUF001
_A_RELEASE = regex(r"(?i)\b(?:v|version |release )\d+\.\d|\b\d+\.x\b|^\W*\d+\.\d+\W*\|")
_THE_HOME_FOLDER = regex(r"(?i)~/|\$\{?HOME\b|\bhome (?:folder|dir)")
_BLANK_LINE = regex(r"\n[ \t\r]*\n")
# A heading that is only a name, as `tokio`, `Using tokio 1.x` or `The tokio crate` is.
_TITLE = regex(
    r"(?:(?:Using|With|From|In|About|The|Notes on) )?[`*\[]*(@?\w[\w/-]*+)(?:\]\(\S*|[`*\]]*)"
    r"(?: (?:v?\d[\w.]*|API|crate|library|package|notes))?"
)
_WORD = regex(r"\b(?!(?:version|crate|self|super|type)\b)[a-z][\w-]+")
_HYPHENATED = regex(r"[a-z]{2,}(?:-[a-z]{2,})+")
# These two are for lines with `\0` in place of the word.
DEPENDENCY = regex(r"""^\s*(?:gem )?["']?\0(?!.*path\s*=)(?:.*["'=][\^~>= ]*\d+[."']|.*workspace)""")
_IMPORTED = regex(r"""^(?:import|from|use) \0|(?:from |require\()["']\0["'/]""")


def is_said_to_be_anothers(context: NoteContext, code: WordIndex, found: Objection) -> bool:
    """Whether it follows another project's name, as in "tokio's `spawn`". Then the doubt is not firm.

    Most owners are a part of ours, as in "the daemon's" or "Caller's", so the name must be known or unusual.
    """
    text, start = context.note.text, found.mention.start
    before = text[max(found.mention.sentence[0], start - _REACH // 4) : max(start, 0)]
    owner = ("'s " in before or "\u2019s " in before) and _OWNER.search(before)
    if not owner or owner[1]:
        return False
    name = owner[2].lower()
    is_a_project = _HYPHENATED.fullmatch(owner[2]) or name in _projects(context, code, found.file, [name])
    return bool(is_a_project) and not _is_a_part(context, code, found, name)


def may_be_anothers(context: NoteContext, code: WordIndex, found: Objection) -> bool:
    """Whether its sentence or a heading ties the mention to other code. Then the fix is not certain.

    That may be a library, a release, a folder, a forge, or whatever is quoted.
    """
    mention, text = found.mention, context.note.text
    start, end = mention.sentence
    before, after = (
        text[max(start, mention.start - _REACH) : mention.start],
        text[mention.end : min(end, mention.end + _REACH)],
    )
    said, whole = " ".join(f"{before}\0{after}".split()), f"{before}{mention.text}{after}"
    line = text[max(line_around(text, mention.start)[0], mention.start - _REACH) : mention.end] + after
    headings = headings_above(context.note, mention.start)
    titles = [title[1] for each in headings if (title := _TITLE.fullmatch(each))]
    sources = [name for pattern in _SOURCES for name in pattern.findall(said)]
    words = [title.lower() for title in titles]
    if found.kind == RENAMED:  # a name says less of its repo than a path does, above all without its owner
        sources += filter(str.islower, titles)
        words += _WORD.findall(" ".join([*headings, whole * (mention.name in mention.words)]).lower())
    link = _links(text).around(mention.start)
    return (
        bool(_SOMEBODYS.search(said) or _A_RELEASE.search(line))
        or _is_a_quotation(text, mention)
        # A path that starts there itself is doubted only if it leads to a clone.
        or bool(mention.file and not mention.file.startswith("~/") and _THE_HOME_FOLDER.search(line))
        or any(not _is_ours(context, code, found, name) for name in sources)
        or any(
            not _is_a_part(context, code, found, name) for name in _projects(context, code, found.file, words)
        )
        or any(
            is_on_another_forge(code.repo, host) for host in forges_in(f"{whole} {link.url if link else ''}")
        )
        or any(_has_a_foreign_start(context, each) for each in context.in_sentence(mention))
    )


def _projects(context: NoteContext, code: WordIndex, path: str, words: list[str]) -> list[str]:
    """The words that name a repo to which the note links, or what the file imports or depends on."""
    from stilltrue.codebase.literals.manifests import DEPENDENCY_FILES, MANIFESTS, dependencies
    from stilltrue.prose.binding.lapses import program_key, whole_text

    if not words:
        return []
    known = {*map(program_key, repos_in(context.note.text))}
    lists = [(_IMPORTED, code.text(path, code.tip))]
    for folder, name in product(PurePosixPath(path).parents, {*MANIFESTS, *DEPENDENCY_FILES}):
        if code.has(manifest := str(folder / name), code.tip):
            lists.append((DEPENDENCY, code.text(manifest, code.tip)))
            known.update(map(program_key, dependencies(manifest, whole_text(code, manifest, code.tip))))
    return [
        word
        for word in dict.fromkeys(words)
        if program_key(word) in known
        or any(any(map(pattern.search, lines_with(word, text))) for pattern, text in lists)
    ]


def _is_a_part(context: NoteContext, code: WordIndex, found: Objection, name: str) -> bool:
    """Whether it names one of the user's repos, or a package, module or folder of this one."""
    from stilltrue.prose.binding.lapses import own_names, program_key

    known = [*(each.repo.name for each in context.all_repos), *PurePosixPath(found.file).parts]
    return (
        repo_key(name) in map(repo_key, known)
        or code.has_stem(name.replace("-", "_").lower())
        or any(code.has(path, code.tip) for path in code.paths_named(name))
        or program_key(name) in own_names(code)
    )


def _is_a_quotation(text: str, mention: Mention) -> bool:
    """Whether its passage is a block quote, and not a callout."""
    start = line_around(text, mention.passage[0])[0]
    block = _BLANK_LINE.split(text[max(0, start - _REACH_OF_A_BLOCK) : mention.start])[-1]
    return text.startswith((">", "\ufeff>"), start) and "[!" not in block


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
