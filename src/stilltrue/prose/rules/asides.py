"""Find the cue by which a number beside a name is not the value that the name has in today's source."""

import re
from functools import lru_cache

from stilltrue.prose.cues import asides
from stilltrue.prose.cues.cue import Cue


def found_in(text: str, *cues: Cue) -> Cue | None:
    """The first of the cues that the text has."""
    return next((cue for cue in cues if cue.pattern.search(text)), None)


def starting(text: str, cue: Cue) -> Cue | None:
    """The cue, if the text starts with it."""
    return cue if cue.pattern.match(text) else None


def aside_cue(before: str, rest: str, has_verb: bool) -> Cue | None:
    """The cue by which a value is supposed, or holds elsewhere or at another time.

    `before` leads up to the name. `rest` follows the value, and has its unit.
    """
    supposed = found_in(before, asides.SUPPOSED) if has_verb else None
    return supposed or found_in(before, asides.THERE_OR_THEN) or starting(rest, asides.QUALIFIED)


@lru_cache(maxsize=4)  # each value of a sentence asks
def past_change_cue(sentence: str) -> Cue | None:
    """The cue by which the sentence's main clause tells of a former value, or of its change."""
    return found_in(asides.SUBORDINATE_CLAUSE.pattern.sub("", sentence), asides.PAST_CHANGE)


def other_subject_cue(name: str, between: str, default: str) -> Cue | None:
    """The cue by which a default is not the name's, as in "`x` bounds it; the delay defaults to 3"."""
    _, *clauses = asides.NEW_CLAUSE.pattern.split(between)
    if not clauses or not re.match(r"defaults? to|currently", default, re.IGNORECASE):
        return None
    subject = clauses[-1]
    names_it = any(word.rstrip("s") in name.lower() for word in re.findall(r"\w{4,}", subject.lower()))
    if names_it or found_in(subject, asides.SAME_SUBJECT):
        return None
    return starting(subject, asides.ANOTHER_SUBJECT)
