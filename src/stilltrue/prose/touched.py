"""Whether a diff changes the code that a sentence names. That proves nothing, and needs none of the rules."""

import re
from contextlib import suppress

from stilltrue.codebase.history.diff import BASE, HEAD, DiffHistory
from stilltrue.codebase.history.word_index import spellings
from stilltrue.codebase.history.words import is_code, lines_with, words_in
from stilltrue.codebase.repos.snapshot import Snapshot
from stilltrue.codebase.symbols.symbol import SIGNATURE_DIGITS
from stilltrue.codebase.tracking.location import AmbiguousError, CodeLocation, locate
from stilltrue.errors import TextError
from stilltrue.prose.mention_index import MentionTarget
from stilltrue.prose.text.spans import name_in, telling_words


def is_touched(code: DiffHistory, target: MentionTarget) -> bool:
    """Whether the diff changes the target's symbol, its file if it names a file, or else a line with its
    word.
    """
    if not code.changes(target.file, BASE) or not code.blob(target.file, BASE):
        return False
    with suppress(TextError, AmbiguousError):
        if target.symbol or target.is_resolved:
            return code.remember(("touched", target.file, target.symbol), lambda: _differs(code, target))
        old, new = (code.text(target.file, step) if is_code(target.file) else "" for step in (BASE, HEAD))
        words = (
            each for word in telling_words(target.text, name_in(target.text)) for each in spellings(word)
        )
        return any(lines_with(word, old) != lines_with(word, new) for word in words)
    return False


def _differs(code: DiffHistory, target: MentionTarget) -> bool:
    if not target.symbol and is_code(target.file):
        old, new = (words_in(code.text(target.file, step).encode()) for step in (BASE, HEAD))
        if old and new and any(len(word) > 2 and word.isidentifier() for word in old ^ new):
            return True  # no formatter brings or takes a name, and this spares parsing both versions
    before = locate(code.snapshot(BASE), target.file, target.symbol)
    return bool(before and has_changed(before, code.snapshot(HEAD)))


def has_changed(before: CodeLocation, head: Snapshot) -> bool:
    """Whether some code differs in `head`, comments and formatting aside, or has left its file."""
    old, new = before.snapshot.source(before.path), head.source(before.path)
    now = new and before.symbol and new.find(before.symbol.identity)
    if old and new and now and new.lines(now) == old.lines(before.symbol):
        return False  # this spares two fingerprints
    after = before.again(head)
    return not after or after.fingerprint != before.fingerprint


def may_be_false(code: DiffHistory, target: MentionTarget, text: str) -> bool:
    """Whether a rule could object to a touched target in a note with this text.

    None can if only a function's body changed, and no word that left it is quoted. That is most edits, and
    they need not load the rules.
    """
    with suppress(TextError, AmbiguousError):
        before = locate(code.snapshot(BASE), target.file, target.symbol)
        now = before and before.again(code.snapshot(HEAD))
        if before and now and before.symbol and before.symbol.kind == "function":
            went = words_in(b" ".join({*code.lines(target.file, BASE)} - {*code.lines(target.file, HEAD)}))
            quoted = " ".join(each for _, each in re.findall(r"(?s)(`+|~~~)(.*?)\1", text))
            is_quoted = not (went - {*before.symbol.parts}).isdisjoint(words_in(quoted.encode()))
            return is_quoted or before.fingerprint[:SIGNATURE_DIGITS] != now.fingerprint[:SIGNATURE_DIGITS]
    return True
