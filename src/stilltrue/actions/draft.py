"""Write a draft decision from one conversation, and leave it for a person to read and commit."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from stilltrue.actions.authoring import create_note
from stilltrue.actions.sessions import edits_of, local_day, require_folders
from stilltrue.actions.writes import Done
from stilltrue.cache import Cache
from stilltrue.drafts import text
from stilltrue.drafts.claims import DraftWording, ask_for_wording
from stilltrue.drafts.edited_code import EditedCode, edited_code
from stilltrue.drafts.work import Work, pieces_of_work
from stilltrue.errors import StilltrueError
from stilltrue.index.notes import open_index
from stilltrue.notegraph.code import CodeMap
from stilltrue.notegraph.naming import find_node
from stilltrue.progress import Progress
from stilltrue.reader.process import ReaderError
from stilltrue.reader.readers import NoteReader
from stilltrue.transcripts.conversations import Conversations, open_conversations
from stilltrue.vault.note import Note
from stilltrue.vault.projects import Projects
from stilltrue.wording import counted, listed
from stilltrue.workspace import Workspace

_MOST_ANCHORS, _MOST_OFFERED = 8, 100
_WITHOUT_READER = "Nothing was written. --no-reader drafts from the conversation's own words."


class DraftOptions(NamedTuple):
    id: str  # or its start
    subject: str | None  # some code, to choose among the conversation's pieces of work
    title: str | None
    project: str | None
    folder: str | None
    force: bool
    dry_run: bool


class Drafted(NamedTuple):
    done: Done[Note]
    session: str
    anchors: list[str]
    code: list[EditedCode]
    wording: DraftWording | None
    other_files: list[str]  # of the conversation's other pieces of work

    def as_json(self) -> dict[str, Any]:
        note, wording = self.done.subject, self.wording
        return {
            "path": note.path,
            "title": note.title,
            "session": self.session,
            "anchors": self.anchors,
            "changed": [str(code) for code, fate in self.code if fate == "changed"],
            "gone": [str(code) for code, fate in self.code if fate == "gone"],
            "claims": len(wording.claims) if wording else None,
            "dropped": wording.dropped if wording else 0,
            "other_files": self.other_files,
        }


def draft_decision(
    workspace: Workspace,
    folders: Sequence[Path],
    options: DraftOptions,
    reader: NoteReader | None,
    progress: Progress,
) -> Drafted:
    require_folders(folders)
    with open_conversations(workspace, folders, progress) as conversations:
        session = conversations.named(options.id)
        pieces = _pieces(workspace, conversations, session, options.subject)
        work = max(pieces, key=lambda piece: piece.weight)
        code = edited_code(conversations, work.edits)
        is_opening = work.turns[0] == conversations.turns(session)[0]
        its_title = conversations.title(session) if is_opening else ""
    name, day = text.as_title(session), local_day(work.turns[-1].time)
    if not options.force and not options.subject:
        _refuse_second_draft(workspace, name)
    wording = _worded(reader, work, code, workspace.cache) if reader else None
    if wording and wording.code:
        code = [each for each in code if str(each.code) in wording.code]
    titles = (text.as_title(wording.title if wording else ""), text.as_title(its_title))
    title = options.title or next(filter(None, titles), text.title_of_request(work) or f"Conversation {name}")
    sections = text.worded_sections(work, wording.claims) if wording else text.quoted_sections(work)
    body = "\n\n".join([*sections, *text.source_section(name, day, code, bool(wording))])
    anchors = [str(each.code) for each in code if each.fate != "gone"][:_MOST_ANCHORS]
    source = f"Claude Code conversation {name}" + (f", {day}" if day else "")
    done = create_note(
        workspace,
        title,
        "decision",
        options.project or (None if options.folder else _project(workspace, code)),
        options.folder,
        options.force,
        body,
        anchors,
        "dry run" if options.dry_run else "hand over",
        {"status": "draft", "source": source} | ({"date": day} if day else {}),
    )
    others = [file for piece in pieces for file in piece.files if file not in work.files]
    return Drafted(done, session, anchors, code, wording, [*dict.fromkeys(others)])


def _pieces(
    workspace: Workspace, conversations: Conversations, session: str, subject: str | None
) -> list[Work]:
    turns, edits = conversations.turns(session), conversations.edits_in(session)
    wanted = {(edit.uuid, edit.path) for edit in edits}
    if subject is not None:
        node = find_node(CodeMap(open_index(workspace.vault), workspace.repos), subject)
        found = () if isinstance(node, str) else edits_of(conversations, workspace, node)
        if not (wanted := wanted & {(edit.uuid, edit.path) for edit, _ in found}):
            raise StilltrueError(
                f"The conversation {session} edited no code called `{subject}`. "
                "Name code that it edited, or none."
            )
    pieces = pieces_of_work(turns, edits, lambda edit: (edit.uuid, edit.path) in wanted)
    if not (pieces := [piece for piece in pieces if piece.turns]):
        raise StilltrueError(
            f"Nothing that was said in {session} is known, since it ran outside the vault and its repos. "
            "Name the repo that it ran in with --repos."
        )
    return pieces


def _refuse_second_draft(workspace: Workspace, name: str) -> None:
    """Its title and text may have been rewritten since, so the check for twins could miss it."""
    source = f"conversation {name}"
    notes = workspace.vault.managed_notes()
    if paths := [note.path for note in notes if note.word("source").partition(",")[0].endswith(source)]:
        raise StilltrueError(
            f"A note has this conversation as its source already:{listed(paths)}\n"
            "Revise it, name other code that the conversation edited, or pass --force to add another."
        )


def _worded(reader: NoteReader, work: Work, code: list[EditedCode], cache: Cache) -> DraftWording:
    try:
        wording = ask_for_wording(reader, work, [str(each.code) for each in code[:_MOST_OFFERED]], cache)
    except ReaderError as error:
        raise StilltrueError(f"The reader failed: {str(error).rstrip('.')}. {_WITHOUT_READER}") from error
    if not wording.has_decision:
        unproved = f" that it could prove: {counted(wording.dropped, 'claim')} failed the check"
        raise StilltrueError(
            f"The reader found no decision{unproved if wording.dropped else ''}. {_WITHOUT_READER}"
        )
    return wording


def _project(workspace: Workspace, code: list[EditedCode]) -> str | None:
    """Return the vault's project for the repo of the most edited code."""
    repo = workspace.repos.get(code[0].code.repo) if code else None
    projects = Projects(workspace.vault.managed_notes())
    return next(filter(None, map(projects.named, (repo.name, *repo.config.projects))), None) if repo else None
