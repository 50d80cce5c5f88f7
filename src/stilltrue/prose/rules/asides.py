"""Words by which a number beside a name is not the value that the name has in today's source."""

import re

from stilltrue.patterns import regex

_PLACE = "tests?|testing|ci|staging|dev|development"
_COUNTED = "callers?|call sites?|usages?|uses|references|tests|places|occurrences"

_SUPPOSED = regex(r"(?:\b(?:if|when|whenever|unless|imagine)|(?:^\W*|let's )say)(?: that)?[ *]+`\Z", re.I)
_THERE_OR_THEN = regex(
    rf"(?:^\W*(?:in|on|for|under|during) (?:the |our )?(?:{_PLACE})\b|\b(?:before|until) v\d[.\d]*"
    r"|^\W*in v\d[.\d]*|\bat the time of(?: \w+){1,3})[, *]*`\Z",
    re.IGNORECASE,
)
_QUALIFIED = regex(
    rf"(?: \w+[`*]*|[`*]*(?: \w+)?) (?:(?:in|on|for|under|during) (?:the |our )?(?:{_PLACE})\b"
    r"|or (?:more|less|fewer|higher|lower|above|below)\b|means\b)",
    re.IGNORECASE,
)
_COUNT = regex(rf"[\s*]*\d+ (?:{_COUNTED}|times the|lines? (?:above|below))\b", re.IGNORECASE)
_LABEL = regex(r"(?:[#§]|\b(?:section|chapter|step|phase|stage|line|item|PR|issue|ADR)s?[ -])\Z", re.I)
_CLAUSE_END = regex(r"[.;:,(|—–]| - |\b(?:and|but|which)\b")  # noqa: RUF001
_ANOTHER_SUBJECT = regex(r"\s*(?:there (?:is|are)|(?:(?:the|each|a) )?(?:[a-z]+ ){0,3}[a-z]+) \Z", re.I)
_ITSELF = regex(r"\b(?:it|this|that|value|setting|option|flag|field|limit|is|by|if|when|\w+ly)\b", re.I)


def is_aside(before: str, rest: str, has_verb: bool) -> bool:
    """It is supposed, or holds elsewhere or at another time. `rest` follows the value, and has its unit."""
    return bool(
        (has_verb and _SUPPOSED.search(before)) or _THERE_OR_THEN.search(before) or _QUALIFIED.match(rest)
    )


def is_count(words: str) -> bool:
    """They start with how often the name is used, or the like."""
    return bool(_COUNT.match(words))


def is_label(before: str) -> bool:
    """The number after these words names a section, a step or the like."""
    return bool(_LABEL.search(before))


def is_anothers(name: str, between: str, default: str) -> bool:
    """As in "`x` bounds it; the delay defaults to 3", where the clause has a subject of its own."""
    _, *clauses = _CLAUSE_END.split(between)
    if not clauses or not re.match(r"defaults? to|currently", default, re.IGNORECASE):
        return False
    subject = clauses[-1]
    names_it = any(word.rstrip("s") in name.lower() for word in re.findall(r"\w{4,}", subject.lower()))
    return bool(_ANOTHER_SUBJECT.match(subject)) and not names_it and not _ITSELF.search(subject)
