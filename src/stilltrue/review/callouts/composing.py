"""Put the callout together: the sentences in doubt, the anchors that fail, and how to answer."""

from collections.abc import Mapping, Sequence

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.prose.dismissals import doubt_key
from stilltrue.prose.doubt import Doubt
from stilltrue.review.callouts import callout_text as text
from stilltrue.review.callouts.callout import with_callout
from stilltrue.review.callouts.heading_links import HeadingLinks
from stilltrue.review.callouts.sentences import by_sentence, inert_quote, passages_naming
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault
from stilltrue.verdicts.findings import Finding
from stilltrue.wording import counted

_OPEN_SENTENCES = 3  # the others are folded, unless that would hide only one
_MOST_PASSAGES = 2


class CalloutDraft:
    """One note's callout as it is being written. It says each sentence, commit and change once."""

    def __init__(self, note: Note, vault: Vault, repos: Repos, fixes: Mapping[str, Doubt]) -> None:
        self._note, self._cache, self._repos, self._level = note, vault.cache, repos, vault.config.evidence
        self._fix_ids = {doubt: fix_id for fix_id, doubt in fixes.items()}
        self._links = HeadingLinks(note)
        self._lines: list[str] = []
        self._proof: dict[str, list[str]] = {}  # by id, the lines without which a reader has not seen it
        self._exact: set[str] = set()  # those of them in which every word counts
        self._said: set[str] = set()  # sentences, and the lines of commits
        self._doubts: list[Doubt] = []

    def add_doubts(self, doubts: Sequence[Doubt]) -> None:
        sentences = _in_order(doubts)
        open_count = len(sentences) if len(sentences) <= _OPEN_SENTENCES + 1 else _OPEN_SENTENCES
        for each in sentences[:open_count]:
            self._lines += [*self._sentence_lines(each), ""]
        if folded := sentences[open_count:]:
            self._lines.append(f"> [!quote]- {counted(len(folded), 'more sentence')}")
            for each in folded:
                self._lines += [*self._sentence_lines(each, indent="> "), ">"]
            self._lines[-1] = ""
        self._doubts += doubts

    def add_anchor(self, seen_id: str, finding: Finding) -> None:
        subject, commits = text.finding_line(finding, self._level), self._commit_lines(finding)
        twin = next((doubt for doubt in self._doubts if text.tells_the_same(doubt, finding)), None)
        is_told = twin and not finding.suggestions and self._said.issuperset(commits)
        lines = [*([] if is_told else [subject]), *self._unsaid(commits)]
        passages = passages_naming(self._note, finding, self._cache)
        claims = _in_order([doubt for doubt in finding.doubts if doubt.sentence not in self._said])
        for each in claims[:_MOST_PASSAGES]:
            lines += ["", *self._sentence_lines(each, is_reported=False)]
        unsaid = [each for each in passages if each.sentence not in self._said]
        for passage in [] if claims or is_told else unsaid[:_MOST_PASSAGES]:
            lines += ["", self._quote(passage.sentence, passage.name, passage.line)]
        diff = text.diff_lines(finding, passages) if self._level == "diff" else []
        opening = self._proof[doubt_key(twin)] if twin and is_told else [subject]
        # What tells one report from another: its subject, its newest commit and its first new code.
        self._proof[seen_id] = [*opening, *commits[:1], *[line for line in diff if line.startswith("+")][:1]]
        lines += diff if lines else diff[1:]
        self._lines += [*lines, ""] if lines else []

    def note_text(self, failing: list[Finding], waiting: int, key: str) -> str:
        """Return the note with this callout. `waiting` counts the doubts that came after the report."""
        fixed = list(self._fix_ids)
        closing = text.closing_lines(self._note, self._doubts, fixed, failing, waiting)
        return with_callout(self._note.text, [*self._lines, *closing], key, self._proof, self._exact)

    def _sentence_lines(self, doubts: list[Doubt], indent: str = "", is_reported: bool = True) -> list[str]:
        first = doubts[0]
        quote = indent + self._quote(first.sentence, first.text, first.line)
        facts = indent + text.facts_line(doubts, self._level)
        offered = [doubt for doubt in doubts if is_reported and doubt in self._fix_ids]
        fixes = [indent + line for line in text.fix_lines(self._note, offered)]
        self._exact.update([facts, *fixes])
        for doubt in doubts if is_reported else ():
            self._proof.setdefault(doubt_key(doubt), [quote, facts] if doubt.state else [quote])
        self._proof.update((self._fix_ids[doubt], [quote, *fixes]) for doubt in offered)
        rest = self._unsaid(text.cause_lines(doubts, self._repos) if self._level != "none" else [])
        rest += text.evidence_lines(doubts) if self._level == "diff" else []
        return [quote, facts, *fixes, *((indent + line).rstrip() for line in rest)]

    def _quote(self, sentence: str, word: str, line: int) -> str:
        self._said.add(sentence)
        link = self._links.above(line)
        return inert_quote(sentence, word) + (f" ({link})" if link else "")

    def _commit_lines(self, finding: Finding) -> list[str]:
        repo = self._repos.get(finding.anchor.repo)
        return text.commit_lines(finding, repo) if repo and self._level != "none" else []

    def _unsaid(self, lines: list[str]) -> list[str]:
        new = [line for line in lines if line not in self._said]
        self._said.update(new)
        return new


def _in_order(doubts: Sequence[Doubt]) -> list[list[Doubt]]:
    """Group the doubts by sentence. Sentences with the same cause follow each other, as it is named once."""
    by_cause: dict[str | None, list[list[Doubt]]] = {}
    for sentence in by_sentence(doubts, lambda doubt: inert_quote(doubt.sentence, doubt.text)):
        by_cause.setdefault(sentence[0].commit, []).append(sentence)
    return [sentence for sentences in by_cause.values() for sentence in sentences]
