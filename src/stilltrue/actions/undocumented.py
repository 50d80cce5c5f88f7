"""The edits that changed code under a note, in a conversation that left the note alone."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from functools import cache
from typing import NamedTuple

from stilltrue.codebase.relations import Code
from stilltrue.config import repo_key
from stilltrue.note_history.editions import Editions
from stilltrue.note_history.log import NoteLogs
from stilltrue.notegraph.code import CodeMap
from stilltrue.progress import Progress
from stilltrue.timeline.events import events_between
from stilltrue.transcripts.conversations import Conversations
from stilltrue.transcripts.edited import changes_symbol, edits_of_note
from stilltrue.transcripts.places import VAULT
from stilltrue.transcripts.records import RecordedEdit
from stilltrue.vault.note import RETIRED_STATUSES

File = tuple[str, str]  # a repo's key and a path


class LeftAlone(NamedTuple):
    edit: RecordedEdit
    note: str
    code: Code
    is_exact: bool  # False if the note only names the file
    revised: str | None  # the day on which the note was last revised or accepted, if after the edit


def _seconds(time: str) -> float:
    with suppress(ValueError, OverflowError):
        return datetime.fromisoformat(time).timestamp()
    return 0


def left_alone_by(
    conversations: Conversations,
    codes: CodeMap,
    asked: str | Code | None,
    progress: Progress,
) -> Iterator[LeftAlone]:
    """Where the change is certain. `asked` is a note's path or some code."""
    vault = codes.index.vault
    logs, editions_in = NoteLogs(vault), cache(lambda log: Editions(vault, log))

    @cache
    def authors(note: str) -> dict[str, float]:
        return {edit.session: _seconds(edit.time) for edit in edits_of_note(conversations, vault, note)}

    @cache
    def last_tended(note: str) -> float:
        log = logs.of(note)
        committed = (
            commit.authored
            for commit, before, after in (editions_in(log).of(note) if log else ())
            if commit and any(each.kind in ("revised", "accepted") for each in events_between(before, after))
        )
        return max((*committed, *authors(note).values()), default=0)

    def tended(note: str, edit: RecordedEdit) -> str | None:
        is_later = 0 < _seconds(edit.time) < last_tended(note)
        return date.fromtimestamp(last_tended(note)).isoformat() if is_later else None

    by_file = defaultdict(list)
    for edit in conversations.edits:
        if edit.repo != VAULT:
            by_file[edit.repo, edit.path].append(edit)
    mentions, file_mentions = _mentions(conversations, codes, progress) if by_file else ({}, {})
    for (repo, path), edits in progress(list(by_file.items()), "Reading edits"):
        # An anchor's `watch` overrules a mention of the same symbol.
        watches = dict.fromkeys(mentions.get((repo, path), ()), "body")
        anchors = codes.index.anchors_into(repo, path, retired=False)
        watches |= {(card.path, codes.of(anchor)): anchor.watch for card, anchor in anchors}
        exact = {note for note, code in watches if code.parts} | {card.path for card, _ in anchors}
        for note in file_mentions.get((repo, path), set()) - exact:
            watches[note, Code(codes.repo_name(repo), path)] = "body"
        for (note, code), watch in sorted(watches.items()):
            is_asked = asked in (None, note, code) or (isinstance(asked, Code) and asked.contains(code))
            for edit in edits if is_asked and watch != "none" else ():
                is_seen = (
                    changes_symbol(conversations, edit, code.parts, watch)
                    if code.parts
                    else watch != "exists"
                )
                if is_seen and edit.session not in authors(note):
                    yield LeftAlone(edit, note, code, note in exact, tended(note, edit))


def _mentions(
    conversations: Conversations, codes: CodeMap, progress: Progress
) -> tuple[dict[File, list[tuple[str, Code]]], dict[File, set[str]]]:
    """The symbols that living notes name in each file, and the notes that name the file itself."""
    from stilltrue.prose.mention_index import targets_of
    from stilltrue.prose.text.records import is_record

    vault, found, whole = codes.index.vault, defaultdict(list), defaultdict(set)
    live = (note for note in vault.managed_notes() if note.status not in RETIRED_STATUSES)
    for edge in targets_of(
        vault, conversations.repos, (note for note in live if not is_record(note, vault)), progress
    ):
        for code in codes.named(edge.repo, edge.file, edge.symbol) if edge.symbol else ():
            found[repo_key(edge.repo), edge.file].append((edge.path, code))
        if not edge.symbol:
            whole[repo_key(edge.repo), edge.file].add(edge.path)
    return found, whole
