"""Run every rule on a note. The code is a branch's history, or a diff, which is a history of two steps."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, product
from operator import itemgetter
from typing import Any

from stilltrue.cache import Cache, digest
from stilltrue.codebase.tracking.location import CodeLocation
from stilltrue.config import repo_key
from stilltrue.errors import TextError
from stilltrue.git.log import Commit
from stilltrue.masking import MASK, masked
from stilltrue.masking.diffs import is_secret_file
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext, by_passage
from stilltrue.prose.binding.symbol_text import SymbolText
from stilltrue.prose.dismissals import dismissals, is_dismissed
from stilltrue.prose.doubt import DETAIL, Doubt, doubt_id
from stilltrue.prose.fix_limits import limited
from stilltrue.prose.fixes import fix_of
from stilltrue.prose.rules.details import compare_loosely
from stilltrue.prose.rules.moved_code import Raised, across_repos
from stilltrue.prose.rules.namesakes import is_said_to_be_anothers, may_be_anothers
from stilltrue.prose.rules.rule import Objection, Rule, SymbolChange
from stilltrue.prose.rules.table import NOT_FIRM, RULES
from stilltrue.prose.rulings import Ruling, standing_doubts
from stilltrue.prose.text.mentions import Mention, read_mentions
from stilltrue.prose.text.passages import quoted
from stilltrue.prose.text.spans import name_parts
from stilltrue.prose.text.tense import release_cue, silencing_cue
from stilltrue.vault.note import Note

_REPO_ADDRESS = regex(r"://(?:git\w+|codeberg|bitbucket)\.\w+/[\w.-]+/([\w-]++)(?!/(?:pull|issues|commit))")
WHOLE_NOTE = Mention("note", "", -1, -1, 1, 1, (0, 0), (0, 0))  # for the rules that read plain words
_without_place = itemgetter(0, 1, *range(8, len(WHOLE_NOTE)))  # notes repeat most of their mentions
_LOOSE_RULES = [rule for rule in RULES if rule.reads_loose]
_DETAIL = next(rule for rule in RULES if rule.kind == DETAIL)


def rules_for(mention: Mention) -> list[Rule]:
    """The rules that read a mention."""
    return _rules_for(_without_place(mention))


def words_for(mention: Mention) -> tuple[str, ...]:
    """The words and the names of files that the rules may look up for a mention."""
    return _words_for(_without_place(mention))


def _placed(fields: tuple[Any, ...]) -> Mention:
    return Mention._make(fields[:2] + WHOLE_NOTE[2:8] + fields[2:])


@lru_cache(maxsize=2**15)
def _rules_for(fields: tuple[Any, ...]) -> list[Rule]:
    mention = _placed(fields)
    rules = _LOOSE_RULES if mention.is_loose else RULES
    return [rule for rule in rules if rule.may_read(mention) and rule.does.looks_at(mention)]


@lru_cache(maxsize=2**15)
def _words_for(fields: tuple[Any, ...]) -> tuple[str, ...]:
    mention, sources = _placed(fields), dict.fromkeys([rule.does.depends_on for rule in _rules_for(fields)])
    return tuple([word for depends_on in sources for word in depends_on(mention)])


def ids_and_sentences(note: Note, cache: Cache) -> set[tuple[str, tuple[int, int]]]:
    """The ids that a note's mentions could give a doubt, whatever the code, each with its sentence."""
    return {
        (doubt_id(rule.kind, about), mention.sentence)
        for passage in by_passage(read_mentions([note], cache, with_loose=True)[note.path]).values()
        for mention in passage
        for rule in rules_for(mention)
        for about in rule.does.ids(note.text, mention, passage)
    }


def starts_a_check(mention: Mention) -> bool:
    """Whether a rule may begin with it. A span such as `3` is judged only with the name beside it."""
    return mention.form != "span" or bool(mention.words) or "/" in mention.text


def run_rules(context: NoteContext, mentions: Iterable[Mention]) -> tuple[list[Ruling], str]:
    """All that the rules have against these mentions, and why there may be more that cannot be known."""
    return run_on_each(context, (*filter(starts_a_check, mentions), WHOLE_NOTE))


def run_on_each(context: NoteContext, mentions: Iterable[Mention]) -> tuple[list[Ruling], str]:
    """The same, less the rules that read the note's plain words."""
    rulings: list[Ruling] = []
    unknown = ""
    for mention in mentions:
        try:
            rulings += _run_on(context, mention)
        except TextError as error:
            unknown = str(error)
    return rulings, unknown


def _run_on(context: NoteContext, mention: Mention) -> Iterator[Ruling]:
    for rule, code, each in across_repos(context, mention, _raised):
        if not each.is_weak and is_said_to_be_anothers(context, code, each):
            each = each._replace(is_weak=True)
        commit = each.commit or code.cause(each.step, each.file, _changed_word(each))
        doubt, silenced_by = _ruling(context.note, rule, each, code.repo.name, commit)
        if commit and commit.id != code.commits[each.step].id:
            doubt = doubt._replace(merge=code.commits[each.step].id)
        if doubt.replacement and may_be_anothers(context, code, each):
            doubt = doubt.as_likely()
        yield Ruling(doubt, each.excuse or silenced_by)


def _raised(context: NoteContext, mention: Mention) -> Iterator[Raised]:
    rules = rules_for(mention)
    for rule, code in product(rules, context.repos_for(mention) if rules else ()):
        for each in rule.does.check(context, code, mention):
            yield Raised(rule, code, each)


def _changed_word(objection: Objection) -> str:
    """The name whose lines show the change: `drain` of `Queue::drain`, and `LIMIT` of `LIMIT 3`."""
    return name_parts(re.split(r"[ (]", objection.about)[0])[-1]


def doubts_between(
    note: Note, cache: Cache, repo: str, before: CodeLocation, now: CodeLocation
) -> list[Doubt]:
    """What one known symbol's change raises in the passages that name it, less what the note has
    dismissed.
    """
    from stilltrue.prose.binding.naming import naming

    old, new = before.snapshot.source(before.path), now.snapshot.source(now.path)
    if not old or not new:
        return []
    texts = SymbolText(before.path, old, before.symbol), SymbolText(now.path, new, now.symbol)
    mentions = read_mentions([note], cache)[note.path]
    passages, rulings = by_passage(mentions), []
    for name in naming(mentions, before) if texts[0].code != texts[1].code else ():
        change = SymbolChange(note.text, name, passages[name.passage[0]], *texts)
        found = [(rule, each) for rule in RULES if rule.does.compare for each in rule.does.compare(change)]
        loose = ((_DETAIL, each) for each in islice(compare_loosely(change), 1))
        rulings += [_ruling(note, rule, each, repo, None) for rule, each in found or loose]
    return [doubt for doubt in standing_doubts(rulings) if not is_dismissed(doubt, dismissals(note))]


def _ruling(note: Note, rule: Rule, objection: Objection, repo: str, commit: Commit | None) -> Ruling:
    mention = objection.mention
    if objection.state and not objection.kind and is_secret_file(objection.file):  # it tells a new value
        said = f"it has changed in `{objection.file}`, and is not shown as it may be a credential"
        objection = objection._replace(now=said, state=MASK, replacement=None, rewrites=())
    is_verbatim = note.text[mention.start : mention.end] == mention.text
    replacement = objection.replacement if is_verbatim else None
    rewrites = objection._replace(replacement=replacement).all_rewrites
    kind, form = objection.kind or rule.kind, objection.form or mention.style
    form = "plain" if form == "diagram" else form  # a label is plain words, and is read as those are
    doubt = Doubt(
        id=doubt_id(rule.kind, objection.about),
        kind=kind,
        firm=not objection.is_weak and NOT_FIRM.isdisjoint((kind, form)),
        line=mention.line,
        end_line=mention.end_line,
        text=objection.about if mention.form == "fence" else " ".join(mention.text.split()),
        sentence=quoted(note.text, mention.sentence, (mention.start, mention.end)),
        now=masked(objection.now),
        replacement=replacement,
        start=mention.start,
        end=mention.end,
        repo=repo,
        commit=commit and commit.id,
        day=commit and commit.day,
        subject=commit and commit.subject,
        fix=fix_of(note.text, rewrites, certain=bool(replacement)),
        # First the firm rules, then their milder kinds, then the others.
        severity=RULES.index(rule) + len(RULES) * (2 if rule.kind in NOT_FIRM else bool(objection.kind)),
        state=objection.state and digest(objection.state, digits=4),
        file=objection.file,
        about=objection.about,
        form=form,
        passage=mention.passage[0],
    )
    return Ruling(limited(note, mention, doubt, objection.is_weak), _silenced_by(note, rule, objection, repo))


def _silenced_by(note: Note, rule: Rule, objection: Objection, repo: str) -> str:
    """Why the sentence is not false all the same, as a clause to follow "because", or ""."""
    mention, new = objection.mention, objection.replacement
    sentence, name = note.text[slice(*mention.sentence)], (new or "").rpartition("/")[2]
    linked = {repo_key(each) for each in _REPO_ADDRESS.findall(sentence)}
    if linked and repo_key(repo) not in (*linked, repo_key(mention.repo)):
        return "the sentence links to another repo"
    if new and (f"`{new}`" in sentence or (name not in mention.text and f"`{name}`" in sentence)):
        return "the sentence has the new name too"
    cue = silencing_cue(note, mention) if rule.heeds_cues else release_cue(note, mention)
    return cue.reason if cue else ""
