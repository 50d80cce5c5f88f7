"""What a change between two snapshots does to the sentences that mention its code. No history is read."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from stilltrue.cache import Cache
from stilltrue.codebase.history.word_index import spellings
from stilltrue.codebase.history.words import is_code, is_quoted, lines_with, may_declare, without_comments
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.repos.snapshot import CommitSnapshot, Snapshot
from stilltrue.codebase.tracking.follow import follow
from stilltrue.codebase.tracking.location import AmbiguousError, CodeLocation, locate
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.prose.binding.context import by_passage
from stilltrue.prose.binding.symbol_text import SymbolText
from stilltrue.prose.dismissals import dismissals, is_dismissed
from stilltrue.prose.doubt import (
    GONE,
    PATH_GONE,
    PATH_MOVED,
    RENAMED,
    Doubt,
    Objection,
    doubt_of,
)
from stilltrue.prose.mention_index import MentionIndex, MentionTarget
from stilltrue.prose.naming import naming
from stilltrue.prose.rules.claims import misquoted_in, objections, revalued
from stilltrue.prose.rules.details import loose_details
from stilltrue.prose.rules.trial import is_told
from stilltrue.prose.text.mentions import Mention, read_mentions
from stilltrue.prose.text.spans import is_compound
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault


class Effect(NamedTuple):
    """A sentence that a change makes false, or only touches."""

    edge: MentionTarget  # with the line that it has now
    doubt: Doubt | None

    @property
    def rank(self) -> tuple[object, ...]:
        """Lowest for proof, and then for a symbol before a whole file."""
        proof = self.doubt.rank if self.doubt else (2, self.edge.is_resolved and not self.edge.symbol)
        return self.edge.record, proof, self.edge.path, self.edge.line

    def as_json(self) -> dict[str, Any]:
        return {**self.edge.as_json(), "doubt": self.doubt and self.doubt.as_json()}


def doubts_between(
    note: Note, cache: Cache, repo: str, before: CodeLocation, now: CodeLocation
) -> list[Doubt]:
    """What one symbol's change raises in the passages that name it, less what the note has dismissed."""
    mentions = read_mentions([note], cache)[note.path]
    passages = by_passage(mentions)
    found = (each for name in naming(mentions, before) for each in _claims(note, name, passages, before, now))
    return _standing(note, repo, found)


def _claims(
    note: Note, name: Mention, passages: dict[int, list[Mention]], *sides: CodeLocation
) -> Iterator[Objection]:
    versions = [
        SymbolText(side.path, source, side.symbol)
        for side in sides
        if (source := side.snapshot.source(side.path))
    ]
    if len(versions) == 2:
        found = [*objections(note.text, name, passages[name.passage[0]], *versions)]
        yield from found or islice(loose_details(note.text, name, *versions), 1)


def _standing(note: Note, repo: str, found: Iterable[Objection]) -> list[Doubt]:
    doubts = {each: doubt_of(note, each, repo) for each in found if not is_told(note, each)}
    return [doubt for doubt in doubts.values() if not is_dismissed(doubt, dismissals(note))]


def effects_of(
    vault: Vault,
    table: MentionIndex,
    repo: Repo,
    base: CommitSnapshot,
    head: Snapshot,
    files: Iterable[str] | None = None,
) -> list[Effect]:
    """Of the change to these files, or to all. The worst come first, one for each sentence and doubt."""
    edges = [edge for file in (head.differences(base) if files is None else files) for edge in table.at(file)]
    notes = {edge.path: vault.note(edge.path) for edge in edges}
    mentions = read_mentions([note for note in notes.values() if not note.problem], vault.cache)
    change, found = _Change(repo, base, head), []
    passages = {path: by_passage(each) for path, each in mentions.items()}
    for edge in edges:
        # The note may have been edited since the table was made.
        same = [
            each
            for each in mentions.get(edge.path, ())
            if each.text.strip().startswith(edge.text) and (each.form == "fence" or each.text == edge.text)
        ]
        if mention := min(same, key=lambda each: abs(each.line - edge.line), default=None):
            with suppress(TextError, AmbiguousError):
                found += change.effects(
                    notes[edge.path], edge._replace(line=mention.line), mention, passages[edge.path]
                )
    best: dict[tuple[object, ...], Effect] = {}
    for effect in sorted(found, key=lambda effect: effect.rank):
        sentence = (effect.edge.path, effect.edge.sentence)
        if effect.doubt or sentence not in best:
            best.setdefault((*sentence, effect.doubt.start) if effect.doubt else sentence, effect)
            best.setdefault(sentence, effect)
    return list(dict.fromkeys(best.values()))


class _Change:
    def __init__(self, repo: Repo, base: CommitSnapshot, head: Snapshot) -> None:
        self.repo, self.base, self.head = repo, base, head
        self.code, self.survives, self.follow = cache(_code), cache(self._survives), cache(follow)

    def effects(
        self, note: Note, edge: MentionTarget, mention: Mention, passages: dict[int, list[Mention]]
    ) -> list[Effect]:
        before = locate(self.base, edge.file, edge.symbol)
        if before is None:
            return []
        now, renamed, _ = self.follow(before, self.head)
        found = [*self._names(mention, before, now if renamed else None, is_lost=not now)]
        is_touched = not now or renamed or now.fingerprint != before.fingerprint
        if edge.symbol:
            found += _claims(note, mention, passages, before, now) if now else ()
        elif mention.file:
            if not now or now.path != before.path:
                said = f"`{before.path}` is now `{now.path}`" if now else f"`{before.path}` is gone"
                still_fits = now and f"/{now.path}".endswith(f"/{mention.file}")
                found += (
                    []
                    if still_fits
                    else [
                        Objection(PATH_MOVED if now else PATH_GONE, mention, mention.file.rstrip("/"), said)
                    ]
                )
        elif now and (old := self.base.source(before.path)) and (new := self.head.source(now.path)):
            versions = SymbolText(before.path, old, None), SymbolText(now.path, new, None)
            if mention.form == "fence":
                found += filter(None, [misquoted_in(mention, *versions)])
            elif mention.name:
                found += filter(None, [revalued(note.text, mention, passages[mention.passage[0]], *versions)])
            is_touched = any(
                lines_with(word, versions[0].code) != lines_with(word, versions[1].code)
                for word in mention.words
                if is_compound(word)
            )
        doubts = _standing(note, self.repo.name, found)
        effects = [Effect(edge._replace(line=doubt.line, sentence=doubt.sentence), doubt) for doubt in doubts]
        return effects or ([Effect(edge, None)] if is_touched else [])

    def _names(
        self, mention: Mention, before: CodeLocation, renamed: CodeLocation | None, is_lost: bool
    ) -> Iterator[Objection]:
        own = before.symbol.parts[-1] if before.symbol else ""
        words = (
            [own]
            if own
            else [word for word in mention.words if is_compound(word) and mention.form != "fence"]
        )
        for word in words if is_lost or renamed or not own else ():
            is_member = bool(own) and own != mention.name and before.symbol and len(before.symbol.parts) > 1
            had = self.code(self.base, before.path)
            was_ours = own or any(may_declare(each, had) or is_quoted(each, had) for each in spellings(word))
            is_gone = (
                was_ours
                and not any(lines_with(each, self.code(self.head, before.path)) for each in spellings(word))
                and not self.survives(word)
            )
            about = word if is_gone else mention.name
            if renamed and renamed.symbol and renamed.symbol.parts[-1] != own and (is_gone or is_member):
                yield Objection(RENAMED, mention, about, f"`{word}` is now `{renamed.symbol.parts[-1]}`")
            elif is_gone or (is_member and is_lost):
                yield Objection(GONE, mention, about, f"`{about}` is gone from the code")

    def _survives(self, word: str) -> bool:
        where = [self.head.commit] if self.head.commit else ["--untracked"]
        patterns = (part for each in spellings(word) for part in ("-e", each))
        try:
            rows = self.head.git.fields("grep", "-lzIFw", *patterns, *where, "--")
        except GitError:
            return False  # git grep fails when nothing matches
        files = (row.removeprefix(f"{self.head.commit}:") for row in rows)
        return any(lines_with(each, self.code(self.head, path)) for path in files for each in spellings(word))


def _code(snapshot: Snapshot, path: str) -> str:
    source = snapshot.source(path) if is_code(path) else None
    return without_comments(path, source.data).decode(errors="replace") if source else ""
