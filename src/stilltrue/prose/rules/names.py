"""`gone` and `renamed`: a name that the code had, and has now at most in comments and tests."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from stilltrue.codebase.history.moves import is_out_of_sight, whereabouts
from stilltrue.codebase.history.word_index import WordIndex, source_words, spellings
from stilltrue.codebase.history.words import is_code, is_quoted, lines_with, may_declare
from stilltrue.codebase.symbols.formats import KEYS, format_of
from stilltrue.patterns import regex
from stilltrue.prose.binding.context import NoteContext
from stilltrue.prose.binding.definitions import (
    MOST_FILES_PARSED,
    Definition,
    Fate,
    definitions,
    fate_of,
    homes,
)
from stilltrue.prose.doubt import RENAMED
from stilltrue.prose.rules.namesakes import DEPENDENCY
from stilltrue.prose.rules.rule import Objection
from stilltrue.prose.text.mentions import Mention
from stilltrue.prose.text.spans import is_compound, name_parts

_CODE_AROUND = regex(r"\w[(<\[.]|::|=|^\S+$|^(?:[a-z]+ )+\w+$")
_IMPORT = regex(r"""^\s*(?:import|from|use)\b.*\0|\brequire\(["']\0""")
# These four are for the lines of an example.
_MAY_BE_OWN = regex(
    r"""\b(?:def|fn|func|function|class|struct|enum|interface|type) \0|\b(?:self|this)\.\0|["']\0["']"""
)
_DEFINED = regex(r"\b(?:const|static|let|var|final) (?:mut )?\0[^=(]*=|#define \0")
_EXPORTED = regex(r"^[ \t>$-]*(?:export |ENV )?\0[=:]")
_SOUGHT = regex(r"\b(?:rg|grep|ag|sed) [^|]*(?:\|[^ ][^|]*)*\|?\0")


class _Loss(NamedTuple):
    step: int
    files: list[str]  # those that held the word until then


def ids(_: str, mention: Mention, __: list[Mention]) -> Iterable[str]:
    return (*mention.words, mention.name, name_parts(mention.name)[-1])


def check(context: NoteContext, code: WordIndex, mention: Mention) -> Iterable[Objection]:
    found = _word_gone(context, code, mention) or _member_gone(context, code, mention)
    return [found] if found else []


def _word_gone(context: NoteContext, code: WordIndex, mention: Mention) -> Objection | None:
    """Find a word of the mention that the code declared or quoted, and that none of the note's repos has
    now.
    """
    window = context.window(code, mention)
    for word in mention.words:
        is_telling = is_compound(word) or "-" in word
        if not (is_telling or word == mention.name) or not code.may_have_lost(word, window.first):
            continue
        if any(each.has_today(word) for each in context.consult(mention)):
            continue
        if not (loss := _loss(code, word, window.first)):
            continue
        if not _was_ours(code, word, steps := (window.first, min(window.last, loss.step - 1))):
            continue
        from stilltrue.prose.rules.name_proof import OF_OTHER_PROGRAMS, was_surely_ours

        was = definitions(code, word, homes(code, word, loss.step - 1), loss.step - 1)
        loss = _Loss(loss.step, [each.path for each in was] or loss.files)
        kinds = {each.symbol.kind for each in was}
        is_top_level = bool(was) and all(len(each.symbol.parts) == 1 for each in was)
        # Of the words in an example, most that no definition fits are its own variables and keys.
        is_enough = word.isupper() and not OF_OTHER_PROGRAMS.match(word) if mention.is_loose else is_telling
        if mention.style == "example" and _is_the_examples_own(context, code, mention, word, loss):
            continue
        if kinds == {"function"} and mention.text.startswith(f"{word}="):
            continue  # a setting, of which a function was only the namesake
        if (was or is_enough) and not _has_foreign_owner(code, mention.name, word, loss, is_top_level):
            fate = fate_of(code, was[0]) if len(was) == 1 else None
            found = _objection(context, code, mention, word, word, loss, fate)
            is_sure = was_surely_ours(context, code, mention, word, steps, was[0].path if was else "")
            # In plain words, a variant's name mostly stands for its subject, as "WireGuard" does.
            is_a_subject = mention.style == "plain" and "variant" in kinds
            is_unsure = not is_sure or is_a_subject or _may_be_made_up(context, mention, word)
            return found._replace(is_weak=found.is_weak or is_unsure)
    return None


def _may_be_made_up(context: NoteContext, mention: Mention, word: str) -> bool:
    """Whether it is in an example that neither imports it nor sets it as a variable of the environment."""
    if mention.style != "example":
        return False
    lines = lines_with(word, context.note.text[slice(*mention.passage)])
    return not any(_IMPORT.search(line) or (word.isupper() and _EXPORTED.search(line)) for line in lines)


def _is_the_examples_own(
    context: NoteContext, code: WordIndex, mention: Mention, word: str, loss: _Loss
) -> bool:
    """Whether an example works without the code's name, as it gives the name a value or only searches for it.

    A function, a type, a member of `self` or a string is its own too, if the example has little else in
    common with the file that had the name.
    """
    lines = lines_with(word, context.note.text[slice(*mention.passage)])
    if any(map(_DEFINED.search, lines)) or (lines and all(map(_SOUGHT.search, lines))):
        return True
    if not any(map(_MAY_BE_OWN.search, lines)):
        return False
    near = (
        each for each in context.all_mentions if each.passage == mention.passage and each.style == "example"
    )
    others = {other for each in near for other in each.words} - {*mention.words}
    shared = [each for each in others if any(code.holds(path, each, loss.step - 1) for path in loss.files)]
    return 3 * len(shared) < len(others) - 1


def _has_foreign_owner(code: WordIndex, name: str, word: str, loss: _Loss, is_top_level: bool) -> bool:
    """Whether the word is a library's namesake of ours, as `read_table` is in `pandas.read_table`.

    It is ours if what stands before it is the repo, or one of its modules or types. A variable, as in
    `queue.drain_all()`, may hold any of our types, but has none of our top-level names as a member.
    """
    from stilltrue.prose.rules.name_proof import MOST_FILES_READ

    parts = name_parts(name)
    if word not in parts[1:]:
        return False
    owners, step = parts[: parts.index(word, 1)], loss.step - 1
    texts = [code.text(path, step) for path in loss.files]
    known = " ".join([code.repo.name, *loss.files]).lower().replace("-", "_")
    if any(owner.lower() in known or any(may_declare(owner, text) for text in texts) for owner in owners):
        return False
    if owners[0][0].isupper() or "::" in name:
        return not code.declarers(owners[0], step, code.suspects(owners[0], step))
    users = (code.extract(path, owners[0], step) for path in code.suspects(owners[0], step)[:MOST_FILES_READ])
    is_imported = any(_IMPORT.search(line) for text in users for line in lines_with(owners[0], text))
    return not code.has_stem(owners[0]) and (is_imported or is_top_level)


def _loss(code: WordIndex, word: str, since: int) -> _Loss | None:
    """Find the last step that took the word out of code. A file that git lacks may have got it since."""
    departures = [(*place, each) for each in spellings(word) for place in code.departures(each, since)]
    for step in sorted({step for step, _, _ in departures}, reverse=True):
        files = [path for at, path, each in departures if at == step and code.holds(path, each, step - 1)]
        if files:
            code.require_readable(step - 1)
            return _Loss(step, files)
    code.require_readable(since)
    return None


def _was_ours(code: WordIndex, word: str, steps: tuple[int, ...]) -> bool:
    """Whether the code declared or quoted the word. What it only used, as a library's function, lives on."""
    from stilltrue.codebase.literals.manifests import MANIFESTS
    from stilltrue.prose.rules.name_proof import versions_holding

    was_quoted = False
    for each, path, text in versions_holding(code, word, steps):
        if posixpath.basename(path) in MANIFESTS and any(map(DEPENDENCY.search, lines_with(each, text))):
            return False
        if may_declare(each, text):
            return True
        was_quoted = was_quoted or is_quoted(each, text)
    return was_quoted and not any(map(code.holders_today, source_words(word)))


def _member_gone(context: NoteContext, code: WordIndex, mention: Mention) -> Objection | None:
    """Find a member that its owner has lost: `Queue::drain` may be gone though other things are drained."""
    own = name_parts(mention.name)[-1]
    if own == mention.name:
        return None
    from stilltrue.prose.rules.member_proof import is_still_read, may_have_left, may_live_on, was_inherited

    since = context.window(code, mention).first
    if not code.has_departed(own, since) or not any(
        any(code.has_lost(path, own, since) for path in each.paths)
        and may_have_left(code, mention.name, each)
        for each in context.homes(mention)
    ):
        return None
    today = homes(code, mention.name, code.tip)
    if len(today) > MOST_FILES_PARSED or definitions(code, mention.name, today, code.tip):
        return None
    found = context.define(mention)
    if not found or found[0] is not code or len(found[1].symbol.parts) < 2:
        return None
    if format_of(found[1].path) == KEYS and is_still_read(code, mention.name):
        return None
    fate = fate_of(code, found[1])
    renamings = [place.step for place in fate.places if place.symbol.parts[-1] != own]
    step = renamings[0] if renamings else fate.lost
    if step is None or was_inherited(code, own, step):
        return None
    lost = _objection(context, code, mention, mention.name, own, _Loss(step, [found[1].path]), fate)
    is_unsure = mention.style == "example" or may_live_on(code, found[1], today)
    return lost._replace(is_weak=lost.is_weak or is_unsure)


def _took_its_file(code: WordIndex, word: str, now: Definition) -> bool:
    """Whether a renamed module's file was renamed too. Any two lines like `mod queue;` are alike."""
    named = (*code.paths_named(f"{word}.rs"), *code.paths_named(word))
    files = [path for path in named if now.symbol.kind == "module" and code.has(path, now.step - 1)]
    moved = (whereabouts(code, path, now.step - 1)[1] for path in files if not code.has(path, now.step))
    return not files or any(path and PurePosixPath(path).stem == now.symbol.parts[-1] for path in moved)


def _kept_its_file(code: WordIndex, was: Definition, now: Definition) -> bool:
    """Whether the renamed symbol is in its old file, wherever that is. In another it may have another job."""
    if code.has(was.path, code.tip):
        return now.path == was.path
    return now.path in (was.path, whereabouts(code, was.path, was.step)[1])


def _objection(
    context: NoteContext,
    code: WordIndex,
    mention: Mention,
    name: str,
    word: str,
    loss: _Loss,
    fate: Fate | None,
) -> Objection:
    from stilltrue.prose.binding.moved_paths import is_shelved
    from stilltrue.prose.rules.name_proof import library_that_came
    from stilltrue.prose.rules.new_names import (
        further_rewrites,
        likely_rewrites,
        names_a_lost_file,
        needs_more_than_a_name,
        successor_rewrites,
        with_owners,
    )

    now: Definition | None = fate.places[-1] if fate and fate.lost is None else None
    today = fate.at(code, code.tip) if fate and now and now.symbol.parts[-1] != word else None
    gone = Objection(mention, name, f"`{name}` is gone from the code", loss.files[0], loss.step)
    if not now and (library := library_that_came(code, loss.step, loss.files[0])):
        return gone._replace(now=f"{gone.now}, and may be in the dependency `{library}`", is_weak=True)
    if not now and not code.blob(gone.file, code.tip) and is_out_of_sight(code, gone.file):
        return gone._replace(is_weak=True)  # git stopped tracking the file, which may well be there
    if fate and today and is_shelved(fate.places[0].path, today.path):
        return gone
    if (
        not fate
        or not now
        or now.symbol.parts[-1] == word
        or not is_code(now.path)
        or not _took_its_file(code, word, now)
    ):
        return gone._replace(rewrites=successor_rewrites(context, code, mention, word, loss.step))
    new = now.symbol.parts[-1]
    # With another owner, or with more that is false in it, the span needs more than this one word.
    was = fate.places[0]
    kept_its_owner = now.symbol.parts[:-1] == was.symbol.parts[:-1]
    kept_its_depth = len(now.symbol.parts) == len(was.symbol.parts)
    is_enough = (kept_its_owner or mention.name == word) and _kept_its_file(code, was, now)
    replacement = re.sub(rf"(?<![\w$]){re.escape(word)}(?![\w$])", lambda _: new, mention.text)
    said = f"`{name}` is now `{new if name == word and kept_its_owner else now.symbol.name}`"
    found = Objection(mention, name, said, now.path, loss.step, RENAMED, state=new)
    if mention.is_loose and posixpath.dirname(was.path) != posixpath.dirname(now.path):
        return found  # the example would need another import or qualifier too
    if word not in name_parts(mention.name) and not _CODE_AROUND.search(mention.text):
        return found._replace(is_weak=True)  # in a notation such as `field: TypeName` it may be a placeholder
    if names_a_lost_file(context, code, mention) or (mention.name == word and not kept_its_depth):
        return found  # the new name would be put in the wrong file, or say too little without its owner
    if today and needs_more_than_a_name(context, code, mention, was, today):
        return found
    if is_enough and further_rewrites(context, code, mention, word, today) == ():
        return found._replace(replacement=replacement)
    old, new = with_owners(mention, was, now)
    return found._replace(rewrites=likely_rewrites(context, code, mention, old, new, today))
