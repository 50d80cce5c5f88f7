"""Turn stored findings into doubts, and join them with those of the rules."""

from collections.abc import Iterator
from contextlib import suppress

from stilltrue.cache import digest
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import TextError
from stilltrue.masking import masked
from stilltrue.prose.decisions import decides
from stilltrue.prose.dismissals import dismissals, is_dismissed
from stilltrue.prose.doubt import Doubt, doubt_id
from stilltrue.prose.fixes import Fix, fix_of
from stilltrue.prose.model.finding import (
    PRIVATE,
    READ,
    ModelFinding,
    local_findings,
    proof_of,
    shared_findings,
)
from stilltrue.prose.model.inert import is_plain_edit, plain_words
from stilltrue.prose.model.places import NoteLines, QuotePlace, by_note
from stilltrue.prose.text.passages import Passages, quoted
from stilltrue.vault.body import prose
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault

LONGEST_WHY = 300
_LONGEST_EVIDENCE = 200
_SEVERITY = 100  # after every rule's kind


class ModelDoubts:
    """The findings of one vault. It needs no reader, so every machine shows the same."""

    def __init__(self, vault: Vault, repos: Repos) -> None:
        self._repos = repos
        own = {} if vault.standpoint.past else {each.key: each for each in local_findings(vault.root)}
        # Our own copy may have words that `evidence` keeps out of the vault.
        shared = [
            own.get(each.key, each)._replace(note=each.note, is_unique=each.is_unique)
            for each in shared_findings(vault)
        ]
        private = [each for each in own.values() if each.local == PRIVATE]
        self._by_note = by_note(vault, [*shared, *private]) if shared or private else {}

    def added_to(self, note: Note, ruled: list[Doubt]) -> list[Doubt]:
        """Return the rules' doubts with the model's. What both have is there once, with the model's fix."""
        if note.path not in self._by_note:
            return ruled
        ruled, added, keys = list(ruled), [], dismissals(note)
        for doubt in _plain_together(note, self._distinct(note, keys)):
            same = [each for each in ruled if _is_about_the_same(each, doubt)]
            leading = [each for each in same if each.firm or not doubt.firm or is_dismissed(each, keys)]
            if not leading:
                ruled = [each for each in ruled if each not in same]
                fixes = (each.fix for each in same if each.fix and (each.fix.certain or not doubt.fix))
                added.append(doubt._replace(fix=next(fixes, doubt.fix)))
            elif doubt.fix and not any(each.fix for each in leading) and not decides(note, doubt.line):
                lent = leading[0]._replace(fix=doubt.fix, now=f"{leading[0].now} (the fix is a model's)")
                ruled[ruled.index(leading[0])] = lent
        return sorted([*ruled, *added], key=lambda doubt: doubt.start)

    def _distinct(self, note: Note, keys: set[str]) -> list[Doubt]:
        """Of two machines' findings in one place keep the later, unless it repeats a dismissed one."""
        kept: list[Doubt] = []
        for doubt in self._doubts(note):
            rival = next((each for each in kept if each.start < doubt.end and doubt.start < each.end), None)
            if rival is None:
                kept.append(doubt)
            elif rival.state == doubt.state and is_dismissed(doubt, keys):
                kept[kept.index(rival)] = doubt
        return kept

    def _doubts(self, note: Note) -> Iterator[Doubt]:
        lines, sentences = NoteLines(note), prose(note, keep_inline_code=True)
        passages = Passages(sentences, [])
        for finding in sorted(self._by_note[note.path], key=lambda each: (-each.time, each)):
            for place in lines.places_of(finding):
                sentence = passages.sentence(place.start)
                if not sentence[0] < place.end or not place.start < sentence[1]:  # as in a fence
                    sentence = _line_around(note.text, place)
                sentence = (min(sentence[0], place.start), max(sentence[1], place.end))
                yield Doubt(
                    id=doubt_id(READ, finding.quote),
                    kind=READ,
                    firm=finding.sure,
                    line=place.line,
                    end_line=place.line,
                    text=" ".join(finding.quote.split()),
                    sentence=quoted(note.text, sentence, (place.start, place.end)),
                    now=_now(finding),
                    replacement=None,
                    start=place.start,
                    end=place.end,
                    repo=finding.repo,
                    commit=finding.commit,
                    day=plain_words(finding.day, 10),
                    subject=plain_words(finding.subject, LONGEST_WHY),
                    fix=_fix(note, finding, place),
                    severity=_SEVERITY,
                    state=digest(finding.proof, digits=4),
                    file=finding.path,
                    about=finding.quote,
                    evidence=self._evidence(finding),
                )

    def _evidence(self, finding: ModelFinding) -> str:
        """Read the line that proves the finding from the repo, where this machine has that commit."""
        repo = self._repos.get(finding.repo) if finding.path else None
        with suppress(TextError, IndexError):
            snapshot = repo and repo.at(finding.read_at)
            if source := snapshot and snapshot.source(finding.path):
                line = masked(source.data.decode("utf-8-sig", "replace")).split("\n")[finding.line - 1]
                return plain_words(line, _LONGEST_EVIDENCE) if proof_of(line) == finding.proof else ""
        return ""


def _now(finding: ModelFinding) -> str:
    place = f"{finding.path}:{finding.line}" if finding.path else finding.absent
    place = f"`{plain_words(place, _LONGEST_EVIDENCE).replace('`', '')}`"
    proof = place if finding.path else f"a lack of {place}" if finding.absent else "the code"
    why = plain_words(finding.why, LONGEST_WHY).rstrip(".")
    return f"a model says, from {proof}: {why}" if why else f"a model doubts it, from {proof}"


def _fix(note: Note, finding: ModelFinding, place: QuotePlace) -> Fix | None:
    new, line = finding.replacement, note.text[slice(*_line_around(note.text, place))]
    is_open = new and new != finding.quote and line.count(finding.quote) == 1
    if (
        is_open
        and place.start >= note.block.body_start
        and is_plain_edit(note.text, place.start, place.end, new)
    ):
        return fix_of(note.text, [(place.start, place.end, new)], certain=False)
    return None


def _plain_together(note: Note, doubts: list[Doubt]) -> Iterator[Doubt]:
    """Take out a fix that makes markup with another, as `<` does beside `img src=x>`."""
    text = note.text
    for doubt in sorted(doubts, key=lambda each: -each.start):
        new = doubt.fix.edits[0].new if doubt.fix else ""
        if new and is_plain_edit(text, doubt.start, doubt.end, new):
            text = text[: doubt.start] + new + text[doubt.end :]
            yield doubt
        else:
            yield doubt._replace(fix=None)


def _line_around(text: str, place: QuotePlace) -> tuple[int, int]:
    end = text.find("\n", place.end)
    return text.rfind("\n", 0, place.start) + 1, end if end >= 0 else len(text)


def _is_about_the_same(ruled: Doubt, read: Doubt) -> bool:
    """A rule points at a name. A model may quote the value beside it, with the name's line as proof."""
    if ruled.line != ruled.end_line:  # a fence, of which the rule names one line
        return ruled.line <= read.line <= ruled.end_line and (
            read.text in ruled.text or ruled.text in read.text
        )
    if ruled.start < read.end and read.start < ruled.end:
        return True
    name = ruled.text.strip("`()").rpartition("::")[2].rpartition(".")[2]
    return ruled.place == read.place and bool(name) and name in read.evidence
