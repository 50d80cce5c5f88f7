"""The edits that changed code under a note, in a conversation that left the note alone."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from stilltrue.codebase.relations import Code
from stilltrue.config import repo_key
from stilltrue.graph.code import CodeMap
from stilltrue.progress import Progress
from stilltrue.transcripts.conversations import Conversations
from stilltrue.transcripts.edited import changes_symbol, edits_of_note
from stilltrue.transcripts.places import VAULT
from stilltrue.transcripts.records import Edit
from stilltrue.vault.note import RETIRED_STATUSES


def left_alone_by(
    conversations: Conversations,
    codes: CodeMap,
    asked: str | Code | None,
    progress: Progress,
) -> Iterator[tuple[Edit, str, Code]]:
    """Each with a live note's path and its code, where the change is certain. `asked` is either of those."""

    @cache
    def authors(note: str) -> set[str]:
        return {edit.session for edit in edits_of_note(conversations, codes.index.vault, note)}

    by_file = defaultdict(list)
    for edit in conversations.edits:
        if edit.repo != VAULT:
            by_file[edit.repo, edit.path].append(edit)
    mentions = _mentions(conversations, codes, progress) if by_file else {}
    for (repo, path), edits in progress(list(by_file.items()), "Reading edits"):
        # An anchor's `watch` overrules a mention of the same symbol.
        watches = dict.fromkeys(mentions.get((repo, path), ()), "body")
        for card, anchor in codes.index.anchors_into(repo, path, retired=False):
            watches[card.path, codes.of(anchor)] = anchor.watch
        for (note, code), watch in watches.items():
            is_asked = asked in (None, note, code) or (isinstance(asked, Code) and asked.contains(code))
            for edit in edits if is_asked and watch != "none" else ():
                is_seen = (
                    changes_symbol(conversations, edit, code.parts, watch)
                    if code.parts
                    else watch != "exists"
                )
                if is_seen and edit.session not in authors(note):
                    yield edit, note, code


def _mentions(
    conversations: Conversations, codes: CodeMap, progress: Progress
) -> dict[tuple[str, str], list[tuple[str, Code]]]:
    """By file, the symbols that living notes name. A file that is only named would match too many edits."""
    from stilltrue.prose.edges import edges_of
    from stilltrue.prose.text.records import is_record

    vault, found = codes.index.vault, defaultdict(list)
    live = (note for note in vault.managed_notes() if note.status not in RETIRED_STATUSES)
    for edge in edges_of(
        vault, conversations.repos, (note for note in live if not is_record(note, vault)), progress
    ):
        for code in codes.named(edge.repo, edge.file, edge.symbol) if edge.symbol else ():
            found[repo_key(edge.repo), edge.file].append((edge.path, code))
    return found
