"""Find the conversations behind code and notes. Nothing is read unless a folder of transcripts is named."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from stilltrue.actions.undocumented import LeftAlone, left_alone_by
from stilltrue.codebase.relations import Code
from stilltrue.config import expanded, machine_config_path, read_machine_config
from stilltrue.errors import StilltrueError
from stilltrue.index.capping import MOST_DETAILS, capped
from stilltrue.index.notes import Card, open_index
from stilltrue.index.questions import Query
from stilltrue.notegraph.code import CodeMap
from stilltrue.notegraph.naming import find_node
from stilltrue.progress import Progress, no_progress
from stilltrue.transcripts.conversations import Conversations, Exchange, open_conversations
from stilltrue.transcripts.edited import changes_symbol, edits_of_note, edits_of_path
from stilltrue.transcripts.records import RecordedEdit
from stilltrue.workspace import Workspace

SESSIONS_LIMIT = 20


class Left(NamedTuple):
    note: Card
    code: list[str]
    revised: str | None  # since all of these edits


class Session(NamedTuple):
    id: str
    date: str | None
    branch: str | None
    whole: Exchange
    turn: Exchange | None  # where the edit or the words are, in a conversation of several requests
    is_certain: bool  # False if it edited a symbol's file, and the transcript does not show where
    snippet: str | None
    left_alone: list[Left]

    def as_json(self) -> dict[str, Any]:
        notes = [
            {**note.as_json(), "code": code[:MOST_DETAILS], "revised": revised}
            for note, code, revised in self.left_alone[:MOST_DETAILS]
        ]
        return {
            "id": self.id,
            "date": self.date,
            "branch": self.branch,
            **self.whole._asdict(),
            "turn": self.turn and self.turn._asdict(),
            "certain": self.is_certain,
            "snippet": self.snippet,
            "notes": notes,
        }


class Sessions(NamedTuple):
    sessions: tuple[Session, ...]
    omitted: int
    skipped: dict[str, int]

    def as_json(self) -> dict[str, Any]:
        found = [session.as_json() for session in self.sessions]
        return {"sessions": found, "omitted": self.omitted, "skipped": self.skipped}


def transcript_folders(given: Sequence[Path] = ()) -> list[Path]:
    return [expanded(folder).resolve() for folder in given or read_machine_config().transcripts]


def require_folders(folders: Sequence[Path]) -> None:
    if not folders:
        raise StilltrueError(
            "Transcripts are read only if you ask. Pass --transcripts ~/.claude/projects, or put "
            f'`transcripts = "~/.claude/projects"` in {machine_config_path()}.'
        )


def find_sessions(
    workspace: Workspace,
    folders: Sequence[Path],
    subject: str | None,
    text: str | None,
    undocumented: bool,
    limit: int,
    progress: Progress = no_progress,
) -> Sessions:
    """Those that meet all that is asked. The latest first, or with a text the best fits."""
    require_folders(folders)
    codes = CodeMap(open_index(workspace.vault), workspace.repos)
    node, query = None if subject is None else find_node(codes, subject), Query(text or "")
    with open_conversations(workspace, folders, progress) as conversations:
        left_alone: dict[str, list[LeftAlone]] = defaultdict(list)
        edits: list[tuple[RecordedEdit, bool]] | None = None
        if undocumented:
            edits = []
            for each in left_alone_by(conversations, codes, node, progress):
                left_alone[each.edit.session].append(each)
                edits.append((each.edit, True))
        elif node is not None:
            edits = list(edits_of(conversations, workspace, node))
        # Of each conversation: whether it is certain, and the time and the branch of what was asked about.
        found = {session: (True, *ending) for session, ending in conversations.endings.items()}
        if edits is not None:
            ordered = sorted(edits, key=lambda pair: (pair[1], pair[0].time))
            found = {edit.session: (is_certain, edit.time, edit.branch) for edit, is_certain in ordered}
        said = {} if text is None else conversations.mentioning(query)
        order = sorted(found, key=found.__getitem__, reverse=True) if text is None else [*said]
        if undocumented and text is None:
            order.sort(key=lambda session: min(map(_slightness, left_alone[session])))

        def described(session: str) -> Session:
            is_certain, time, branch = found[session]
            message, time = said.get(session, (None, time))
            whole, turn = conversations.exchange(session), conversations.exchange(session, time)
            shown = turn if turn != whole and (edits or said) else None
            snippet = conversations.snippet(message, query) if message else None
            left = _by_note(codes, left_alone[session])
            return Session(session, local_day(time), branch or None, whole, shown, is_certain, snippet, left)

        kept, omitted = capped([session for session in order if session in found], limit)
        return Sessions(tuple(map(described, kept)), omitted, conversations.skipped)


def _slightness(left: LeftAlone) -> tuple[bool, bool]:
    return bool(left.revised), not left.is_exact


def _by_note(codes: CodeMap, found: list[LeftAlone]) -> list[Left]:
    groups = defaultdict(list)
    for each in sorted(found, key=_slightness):
        groups[each.note].append(each)
    return [
        Left(codes.index.card(note), sorted({str(each.code) for each in group}), group[0].revised)
        for note, group in groups.items()
    ]


def local_day(time: str) -> str | None:
    with suppress(ValueError, OverflowError):
        return datetime.fromisoformat(time).astimezone().date().isoformat()
    return None


def edits_of(
    conversations: Conversations, workspace: Workspace, node: str | Code
) -> Iterator[tuple[RecordedEdit, bool]]:
    if isinstance(node, str):
        yield from ((edit, True) for edit in edits_of_note(conversations, workspace.vault, node))
        return
    for edit in edits_of_path(conversations, node.repo, node.path):
        changes = changes_symbol(conversations, edit, node.parts) if node.parts else True
        if changes is not False:
            yield edit, changes is True


def edited_with_note(workspace: Workspace, note: str, folders: Sequence[Path]) -> list[tuple[Code, str]]:
    """What the conversations that wrote a note edited, the most edited first, each with a conversation's id.

    A symbol where the transcript tells which, else its file. Either may have gone since.
    """
    if not folders:
        return []
    with open_conversations(workspace, folders) as conversations:
        authors = {edit.session for edit in edits_of_note(conversations, workspace.vault, note)}
        found = defaultdict(list)
        for edit in conversations.edits:
            repo = edit.session in authors and conversations.repos.get(edit.repo)
            if repo and not (repo.root / edit.path).is_relative_to(workspace.root / note):
                changed = conversations.symbols(edit) or []
                owners = {symbol.parts[:-1] for symbol in changed}
                inner = [
                    Code(repo.name, edit.path, *each[:2]) for each in changed if each.parts not in owners
                ]
                for code in inner or [Code(repo.name, edit.path)]:
                    found[code].append(edit.session)
    return [(code, found[code][0]) for code in sorted(found, key=lambda code: -len(found[code]))]
