"""Pass over the sentences that plan a change or report one, which no later commit can make false.

"Add `LOG_LEVEL`" is such a sentence in a plan. In a guide it says what the code reads today, and so only
records, and notes that look like plans or reports, are read in this way.
"""

from stilltrue.patterns import regex
from stilltrue.prose.cues import work as cues
from stilltrue.prose.cues.cue import Cue, first_found
from stilltrue.prose.cues.times import PAST_ITEM
from stilltrue.prose.doubt import Doubt
from stilltrue.prose.fix_limits import fence_around, labels_above
from stilltrue.prose.note_fixes import outward_cue
from stilltrue.prose.text.records import cached_answer, is_record_as_read, is_undeclared
from stilltrue.prose.text.spans import without_code
from stilltrue.vault.documents import is_readme_or_agent_file
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault

_SPAN = regex(r"`[^`]*`")
# The mention heads its list item or row. The group has the first words of what is said of it.
_ENTRY = regex(r"[^\w\0]*(?:\w+[*_]*:[^\w\0]*)?\0(?:[*_ ]*[:—–|-]\W*(\w+ \w+))?")  # noqa: RUF001
_REACH = 400


def without_work(note: Note, vault: Vault, doubts: list[Doubt]) -> list[Doubt]:
    """Return the doubts, less those in a sentence that plans a change or reports one."""
    if doubts and tells_of_work(note, vault):
        return [each for each in doubts if not work_cue(note, each)]
    return doubts


def tells_of_work(note: Note, vault: Vault) -> bool:
    """Whether the note is a record, or looks like a plan or a report and nobody has called it living."""
    if is_record_as_read(note, vault):
        return True
    return (
        looks_like_work(note, vault) and not is_readme_or_agent_file(note.path) and is_undeclared(note, vault)
    )


def looks_like_work(note: Note, vault: Vault) -> bool:
    """Whether the note has an `outward_cue`. It is cached, as every run asks it of each doubted note."""
    return cached_answer("like work", outward_cue, note, vault)


def work_cue(note: Note, doubt: Doubt) -> Cue | None:
    """The cue by which the doubt's sentence plans or reports a change, in a note that tells of work."""
    if PAST_ITEM.pattern.match(note.text, doubt.passage):  # elsewhere its line numbers are still checked
        return PAST_ITEM
    if fence := fence_around(note, doubt.start):
        lead = without_code(note.text[max(doubt.passage, fence[0] - _REACH) : fence[0]]).strip()
        first_word = lead.lstrip("#*-.0123456789 ").partition(" ")[0]  # the block is its object
        return first_found({cues.TO_BE_MADE: [f"{first_word} \0"]})
    marked = doubt.sentence.replace(doubt.text, "\0", 1)
    words = _SPAN.sub(lambda span: "\0" if "\0" in span[0] else "x", marked)
    entry = _ENTRY.match(words)
    return first_found(
        {
            cues.WORK_DONE: [words.partition("\0")[0], *filter(None, entry.groups() if entry else ())],
            cues.TO_BE_MADE: [words],
            cues.MARKED_AS_NEW: [words],
            cues.LIST_TO_BE_MADE: labels_above(note, doubt.start, doubt.passage)[:1] if entry else [],
        }
    )
