"""Correcting a name with "replace all" changes our quotes of it too. Those lines are still ours."""

from stilltrue.patterns import regex
from stilltrue.review.callouts.heading_links import LINK_AT_END

_QUOTE = regex(r"[> ]+“(.*)”\s*")
_FACTS = regex(r"[> ]+(?:In `[^`]+`|Also in doubt): (.*)\.\s*")
_FIX = regex(r"[> ]+(?:Fix|Likely fix): (.*)")
_OLD_WORDS = regex(r"`[^`]*` →")
_CODE = regex(r"`[^`]*`|\"[^\"]*\"")
_WORD = regex(r"[^\W\d_]+")
_OUR_WORDS = frozenset(
    _WORD.findall(
        "is are it in now not no or and also has gone from the code file called any more longer doubt times"
    )
)
_COMMIT = regex(r"([> ]+[-*] \[?`[0-9a-f]{7}`\S* )(.*)")
_NAME = regex(r"\S*(?:[a-z][A-Z]|\w[./]\w|--\w)\S*")


def is_echo(line: str, rest: str) -> bool:
    """Whether it has the form of one of ours, and no word of a person's that the `rest` of the note lacks."""
    if found := _QUOTE.fullmatch(LINK_AT_END.sub("", line)) or _FIX.fullmatch(line):
        words = _WORD.findall(found[1])
    elif found := _FACTS.fullmatch(line):
        words = [word for word in _WORD.findall(_CODE.sub(" ", found[1])) if word not in _OUR_WORDS]
    return found is not None and all(word in rest for word in words)


def without_names(line: str) -> str:
    """Return a commit's line without the names in its subject, and a fix's without its old words."""
    if _FIX.fullmatch(line):
        return _OLD_WORDS.sub("… →", line)
    found = _COMMIT.fullmatch(line)
    return found[1] + _NAME.sub("…", found[2]) if found else line
