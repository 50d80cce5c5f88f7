"""What stands against a note, as pairs of its sentences and the change to the code."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.forges import commit_url
from stilltrue.masking import masked
from stilltrue.overview.standing import Standing
from stilltrue.prose.doubt import Doubt
from stilltrue.prose.model.finding import READ
from stilltrue.review.callouts.callout_text import tells_the_same
from stilltrue.review.callouts.hunks import MOST_LINES
from stilltrue.review.causes import Cause, causes_of
from stilltrue.review.doubt_diffs import by_change
from stilltrue.review.explanation import explain_anchors
from stilltrue.vault.markdown.plain_text import plain_sentence
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault

_MOST_SENTENCES, _LONGEST_LINE = 4, 200


class Sentence(NamedTuple):
    line: int
    text: str
    words: list[str]  # those to mark
    doubts: list[Doubt]

    def shown(self, note: Note, level: str) -> dict[str, Any]:
        """A fix tells what the code says now, so the level `none` has no fixes."""
        text = masked(self.text)

        def is_masked(word: str) -> bool:
            """A word that the mask took out of the sentence must not come back to be marked or replaced."""
            return masked(word) != word or (word in self.text and word not in text)

        words = [word for word in self.words if not is_masked(word)]
        offered = (each.fix for each in self.doubts if each.fix and each.text in words and level != "none")
        widened = (
            fix._replace(edits=tuple(edit.with_whole_spans(note.text) for edit in fix.edits))
            for fix in offered
        )
        fixes = [
            fix.as_json()
            for fix in dict.fromkeys(widened)
            if not any(is_masked(edit.old) or is_masked(edit.new) for edit in fix.edits)
        ]
        return {
            "line": self.line,
            "text": masked(plain_sentence(text, words)),
            "words": words,
            "fixes": fixes,
            "supersede": any(each.supersede for each in self.doubts),
        }


class Proof(NamedTuple):
    sentences: list[Sentence]
    anchor: str | None
    facts: list[tuple[str, str]]  # a verdict or a kind of doubt, and what the code says now
    causes: list[Cause]
    diff: list[str]

    def shown(self, note: Note, repos: Repos, level: str) -> dict[str, Any]:
        """As much as this level of `evidence` allows."""
        bare = {READ: "a model doubts it"}
        facts = ((kind, bare.get(kind, "") if level == "none" else _line(now)) for kind, now in self.facts)
        return {
            "sentences": [each.shown(note, level) for each in self.sentences],
            "anchor": self.anchor,
            "facts": list(dict.fromkeys(facts)),
            "commits": [commit_of(cause, repos) for cause in dict.fromkeys(self.causes) if level != "none"],
            "diff": [_line(line) for line in self.diff if level == "diff"],
        }


def proofs_of(
    standing: Standing, vault: Vault, repos: Repos, diffs: dict[Doubt, list[str]]
) -> Iterator[Proof]:
    """Each failing anchor with the doubts about its code, and then the other sentences in doubt."""
    doubts = sorted(standing.doubts, key=lambda doubt: doubt.rank)
    anchors = explain_anchors(vault, repos, standing.judged) if standing.judged else []
    for anchor in (each for each in anchors if each.finding.fails):
        finding, passages, diff = anchor.finding, anchor.passages, anchor.diff
        named = {(each.line, each.name) for each in passages[:_MOST_SENTENCES]}
        own = [each for each in doubts if (each.line, each.text) in named and each not in finding.doubts]
        own = [*finding.doubts, *own]
        doubts = [each for each in doubts if each not in own]
        sentences = {
            each.sentence: _sentence_of([other for other in own if other.sentence == each.sentence])
            for each in own
        }
        most = max(_MOST_SENTENCES + len(finding.doubts), len(sentences))
        for each in passages:
            sentences.setdefault(each.sentence, Sentence(each.line, each.sentence, [each.name], []))
        hunks = anchor.hunks or diff[:MOST_LINES]
        is_told = not finding.suggestions and any(tells_the_same(each, finding) for each in own)
        yield Proof(
            list(sentences.values())[:most],
            str(finding.anchor),
            [(finding.verdict, anchor.summary)] * (not is_told) + [(d.kind, d.now) for d in own],
            list(causes_of([finding], own, repos)),
            hunks + [f"@@ of {len(diff):,} lines, which `stilltrue diff` has"] * (len(hunks) < len(diff)),
        )
    for groups in by_change(doubts):
        found = groups[0]
        yield Proof(
            sorted(map(_sentence_of, groups), key=lambda each: (each.line, each.text)),
            None,
            [(each.kind, each.now) for each in found],
            list(causes_of((), found, repos)),
            next(filter(None, map(diffs.get, found)), []),
        )


def _sentence_of(doubts: list[Doubt]) -> Sentence:
    words = [each.text for each in doubts]
    return Sentence(min(each.line for each in doubts), doubts[0].sentence or f"`{words[0]}`", words, doubts)


def commit_of(cause: Cause, repos: Repos) -> dict[str, Any]:
    repo = repos.get(cause.repo)
    url = repo and commit_url(repo, cause.commit)
    return {**cause._asdict(), "subject": _line(cause.subject), "url": url}


def _line(text: str) -> str:
    text = masked(text)
    return text if len(text) <= _LONGEST_LINE else text[: _LONGEST_LINE - 1] + "…"
