"""What a note's name and title say that it is about, and which stage of the work it tells of."""

from typing import NamedTuple

from stilltrue.patterns import regex
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import without_quotes
from stilltrue.vault.titles import Title, read_title

DESIGN, OUTCOME, PLAN, ASIDE = "design", "outcome", "plan", "aside"
# In the singular, as `read_title` gives them.
_STAGE_WORDS = {
    DESIGN: "design spec specification architecture overview",
    OUTCOME: "complete completed completion done finished summary report result implementation implemented "
    "fix",
    PLAN: "plan planning proposal draft prd rfc requirement research analysis investigation idea brainstorm",
    ASIDE: "qa review verification status progress task todo checklist ledger index",
}
STAGES = {word: stage for stage, words in _STAGE_WORDS.items() for word in words.split()}
_EMPTY_WORDS = frozenset({"note", "doc", "document", "documentation", "final", "untitled"})
# Any other stage word is part of the subject when it comes first: "Task queue", "Status page".
_MAY_LEAD = frozenset({"plan", "design", "spec", "prd", "rfc", "proposal", "research", "qa", "fix"})
_BETWEEN_PARTS = regex(r"[:()\u2013\u2014|]| - ")
_FIRST_HEADING = regex(r"\s*+#[ \t]++([^\n]+)")


class TitleParts(NamedTuple):
    """`Queue drain plan v2` has the words `queue drain`, the stage word `plan` and the edition `v2`."""

    words: tuple[str, ...]
    stage_words: frozenset[str]
    edition: str

    @property
    def title(self) -> Title:
        return Title(self.words, self.edition)


def read_subject(text: str) -> TitleParts:
    """A stage word counts as one at either end of the title, or of a part such as `QA report:`."""
    whole, own, others = read_title(text), list[str](), set[str]()
    parts = _BETWEEN_PARTS.split(text, maxsplit=8)
    for words in ([*each.words] for each in (map(read_title, parts) if len(parts) > 1 else [whole])):
        while words and (words[-1] in STAGES or words[-1] in _EMPTY_WORDS):
            others.add(words.pop())
        if words and words[0] in _MAY_LEAD:
            while words[0] in STAGES:
                others.add(words.pop(0))
        own += words
    return TitleParts(tuple(own), frozenset(others - _EMPTY_WORDS), whole.edition)


def stated_title(note: Note) -> str:
    """The note's `title`, else the heading that it opens with, else its name."""
    heading = _FIRST_HEADING.match(without_quotes(note.body))
    title = note.word("title")
    # Basic Memory gives every note its file's name as a title.
    return heading[1].strip() if heading and title in ("", note.name) else note.title
