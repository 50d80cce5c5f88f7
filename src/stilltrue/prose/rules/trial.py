"""Every kind of doubt, tried on each mention of a note."""

from collections.abc import Iterator

from stilltrue.codebase.history.word_index import WordIndex
from stilltrue.config import repo_key
from stilltrue.errors import TextError
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.doubt import LINE_DRIFT, WORST_FIRST, Doubt, Objection, doubt_of
from stilltrue.prose.rules.claims import claims
from stilltrue.prose.rules.lines import line_drift
from stilltrue.prose.rules.names import gone
from stilltrue.prose.rules.paths import path_gone
from stilltrue.prose.rules.quotes import quote
from stilltrue.prose.rules.values import value
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.tense import silencing_cue
from stilltrue.vault.note import Note

_REPO_ADDRESS = regex(r"://(?:git\w+|codeberg|bitbucket)\.\w+/[\w.-]+/([\w-]++)(?!/(?:pull|issues|commit))")


def doubts_of(case: NoteContext) -> tuple[list[Doubt], str]:
    """In the order of the note, the worst for each mention, and why there may be more."""
    found: list[tuple[WordIndex, Objection]] = []
    unknown = ""
    for mention in case.mentions:
        try:
            found += _objections(case, mention)
        except TextError as error:
            unknown = str(error)
    found.sort(key=lambda each: (each[1].mention.start, each[1].is_weak, WORST_FIRST.index(each[1].kind)))
    doubts: dict[int, Doubt] = {}
    for code, each in found:
        if each.mention.start in doubts or _is_elsewhere(case.note.text, each.mention, code.repo.name):
            continue
        if not is_told(case.note, each):
            doubts[each.mention.start] = doubt_of(case.note, each, code.repo.name, code.commits[each.step])
    return list(doubts.values()), unknown


def _objections(case: NoteContext, mention: Mention) -> Iterator[tuple[WordIndex, Objection]]:
    if located := case.locate(mention):
        for kind in (path_gone, line_drift):
            if objection := kind(case, located, mention):
                yield located.code, objection
    for code in case.repos_for(mention) if mention.words else ():
        for rule in (quote,) if mention.form == "fence" else (gone, value):
            if objection := rule(case, code, mention):
                yield code, objection
    if mention.name:
        yield from claims(case, mention)


def _is_elsewhere(text: str, mention: Mention, repo: str) -> bool:
    """The sentence gives the address of another repo, and none of this one."""
    linked = {repo_key(name) for name in _REPO_ADDRESS.findall(text, *mention.sentence)}
    return bool(linked) and repo_key(repo) not in linked


def is_told(note: Note, objection: Objection) -> bool:
    """In any language, a sentence that has the new name beside the old one tells of the change."""
    mention, new = objection.mention, objection.replacement
    if objection.kind == LINE_DRIFT:
        return False
    sentence, name = note.text[slice(*mention.sentence)], (new or "").rpartition("/")[2]
    has_new = new and (f"`{new}`" in sentence or (name not in mention.text and f"`{name}`" in sentence))
    return bool(has_new or silencing_cue(note, mention))
