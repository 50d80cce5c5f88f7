"""Complete the answers that release 0.3 stored, which name a doubt but not what the code said."""

from collections.abc import Collection, Sequence

from stilltrue.patterns import regex
from stilltrue.prose.dismissals import doubt_key, id_of
from stilltrue.prose.doubt import GONE, PATH_GONE, PATH_MOVED, RENAMED, Doubt
from stilltrue.review.callouts.callout import callout_lines
from stilltrue.review.callouts.sentences import inert_clause, inert_quote
from stilltrue.vault.note import Note

_OPTIONAL_SIGN = regex(r"\s*=[^,)]*|\?")  # of a parameter: 0.3 left these out


def completed(note: Note, dismissed: set[str], ticked: Collection[str], found: Sequence[Doubt]) -> set[str]:
    """Return the keys to store. An old dismissal accepts today's code, and an old tick what it showed."""
    keys = {*dismissed, *ticked}
    for key in (key for each in found for key in each.other_readings if id_of(key) in dismissed):
        keys = keys - {id_of(key)} | {key}
    keys -= {each.id for each in found}
    for doubt in found:
        if doubt.id in dismissed or (doubt.id in ticked and not _showed_other_code(note, doubt)):
            keys.add(doubt_key(doubt))
    return keys


def _showed_other_code(note: Note, doubt: Doubt) -> bool:
    """A callout that did not quote the sentence, or hid the evidence, showed no code at all."""
    callout = "\n".join(callout_lines(note.text))
    if doubt.kind in (GONE, RENAMED, PATH_GONE, PATH_MOVED):
        subject = "".join(doubt.now.partition("` ")[:2])
        if inert_clause(f"{subject}is now") not in callout:
            return False  # it showed a loss, and whoever accepts that accepts a new name too
    elif not doubt.state:
        return False
    quote = inert_quote(doubt.sentence, doubt.text).lstrip("“")  # 0.3 put a callout's title in front
    if quote not in callout or "` is in doubt (`" in callout:
        return False
    return not any(inert_clause(now) in callout for now in (doubt.now, _OPTIONAL_SIGN.sub("", doubt.now)))
