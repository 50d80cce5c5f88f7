"""The MCP tools that write nothing. Each docstring is what the agent reads."""

from typing import Annotated, Any

from mcp.types import CallToolResult
from pydantic import Field

from stilltrue.errors import StilltrueError
from stilltrue.index.capping import DEFAULT_LIMIT, capped
from stilltrue.index.notes import open_index
from stilltrue.mcp.access import Access
from stilltrue.mcp.results import Cwd, Limit, NoteName, Page, PageText, fitted, line, paged, pieces, result
from stilltrue.notegraph.queries.notes_for import notes_for
from stilltrue.notegraph.queries.path import path
from stilltrue.notegraph.queries.show import show
from stilltrue.search.meaning import machine_meaning
from stilltrue.search.query import SEARCH_LIMIT, search
from stilltrue.vault.sections import section

_MOST_COMMITS = 10
_MOST_PASSAGES = 3
_MOST_PROBLEMS = 20
_AUDIT_LIMIT = 30

NoteOrCode = Annotated[
    str, line("A note's path, name or title; or code, as [repo:]path::Symbol or a symbol.")
]
Project = Annotated[str | None, line("Only the notes of this project.")]
AsOf = Annotated[
    str | None, line("Answer from the notes and the code as they were then: YYYY-MM-DD, a commit or a tag.")
]


class ReadingTools:
    def __init__(self, access: Access) -> None:
        self._access = access

    def search(
        self,
        text: Annotated[
            str, line('Words, a question or a "quoted phrase". Empty lists all that pass the filters.')
        ] = "",
        project: Project = None,
        type: Annotated[str | None, line("Such as decision, architecture, debugging or runbook.")] = None,
        status: Annotated[str | None, line("Such as active, stale or superseded.")] = None,
        limit: Limit = SEARCH_LIMIT,
        as_of: AsOf = None,
    ) -> CallToolResult:
        """Find engineering notes (decisions, architecture, debugging, runbooks) by words or a question.

        Use it to learn why something is as it is, and before writing a note. Notes in force come first.
        """
        with self._access.workspace(as_of=as_of) as workspace:
            index, meaning = open_index(workspace.vault), machine_meaning(workspace.cache)
            return fitted(
                workspace,
                lambda most: search(index, text, project, type, status, most, meaning).as_json(),
                limit,
            )

    def read_note(
        self,
        note: NoteName,
        page: Page = 1,
        heading: Annotated[str | None, line("Only the section under it, as `search` names it.")] = None,
        as_of: AsOf = None,
    ) -> CallToolResult:
        """Read a note's Markdown, frontmatter included, or one section. `file` is where to edit it."""
        with self._access.workspace(as_of=as_of) as workspace:
            found, index = workspace.vault.find_note(note), open_index(workspace.vault)
            if found.problem and not found.text:
                raise StilltrueError(f"{found.problem}.")
            about = {"path": found.path, "status": found.status}
            about |= index.card(found.path).as_json() if found.path in index else {}
            first_line, whole = section(found, heading) if heading else (1, found.text)
            text, place = paged(pieces(whole), page)
            place |= {"line": first_line} if heading else {}
            problems = [found.problem._asdict()] if found.problem else []
            file = str(workspace.root / found.path)
            return result(
                workspace.as_of_json()
                | {**about, "file": file, "problems": problems, **place, "text": PageText("".join(text))}
            )

    def notes_for(
        self,
        code: Annotated[
            str, line("[repo:]path, path::Symbol, path:LINE or a symbol. `.` is the whole repo.")
        ],
        limit: Limit = DEFAULT_LIMIT,
        cwd: Cwd = None,
        as_of: AsOf = None,
    ) -> CallToolResult:
        """List the notes anchored to a file, folder or symbol, to what it holds and to what holds it.

        `mentions` has the sentences that name it, each with its note and line; a `record` tells of the past.
        Use it before changing code, to find the decisions that the code carries out.
        """
        with self._access.workspace(cwd, as_of) as workspace:
            return fitted(workspace, lambda most: notes_for(workspace, code, most).as_json(), limit)

    def show(
        self,
        name: NoteOrCode,
        depth: Annotated[int, Field(ge=1, le=5, description="How many steps to follow.")] = 1,
        limit: Limit = DEFAULT_LIMIT,
        cwd: Cwd = None,
        as_of: AsOf = None,
    ) -> CallToolResult:
        """Show what a note or a symbol is tied to: relations, backlinks, anchors, mentions and calls."""
        with self._access.workspace(cwd, as_of) as workspace:
            return fitted(workspace, lambda most: show(workspace, name, depth, most).as_json(), limit)

    def path(self, start: NoteOrCode, end: NoteOrCode, cwd: Cwd = None, as_of: AsOf = None) -> CallToolResult:
        """Find the way between two notes or symbols, as from a decision to the function behind it."""
        with self._access.workspace(cwd, as_of) as workspace:
            return fitted(workspace, lambda most: path(workspace, start, end, most).as_json(), DEFAULT_LIMIT)

    def impact(
        self,
        revisions: Annotated[
            tuple[Annotated[str, line("A git revision or range.")], ...],
            Field(
                max_length=2, description='As for git diff, such as ["main...HEAD"]. None: uncommitted work.'
            ),
        ] = (),
        staged: Annotated[bool, Field(description="Take what is staged, not the working tree.")] = False,
        repo: Annotated[str | None, line("The repo's name, if it is not the one that you work in.")] = None,
        limit: Limit = DEFAULT_LIMIT,
        cwd: Cwd = None,
        as_of: AsOf = None,
    ) -> CallToolResult:
        """List the notes whose code a git diff changes, then the notes that depend on those.

        `mentions` has the sentences that name changed code; one with a `doubt` is made false by the diff.
        Use it before committing or opening a pull request. Comments and formatting touch no note.
        """
        from stilltrue.notegraph.queries.impact import impact

        with self._access.workspace(cwd, as_of) as workspace:
            return fitted(
                workspace, lambda most: impact(workspace, revisions, staged, most, repo).as_json(), limit
            )

    def queue(
        self, project: Project = None, limit: Limit = DEFAULT_LIMIT, as_of: AsOf = None
    ) -> CallToolResult:
        """List the stale notes that wait for review, the most urgent first. `diff` shows why each is."""
        from stilltrue.actions.queue import list_queue

        with self._access.workspace(as_of=as_of) as workspace:
            found = list_queue(workspace, project)
            whole = found.as_json()
            rest = {"problems": whole["problems"][:_MOST_PROBLEMS], "warnings": found.backend.warnings}

            def listing(most: int) -> dict[str, Any]:
                notes, omitted = capped(whole["notes"], most)
                return {"notes": notes, "omitted": omitted, **rest}

            return fitted(workspace, listing, limit)

    def audit(
        self,
        notes: Annotated[
            tuple[NoteName, ...], Field(max_length=50, description="Default: every living note.")
        ] = (),
        project: Project = None,
        all: Annotated[bool, Field(description="Also records: dated plans, reports and logs.")] = False,
        touched: Annotated[
            bool, Field(description="Also sentences whose code changed, with no proof against them.")
        ] = False,
        limit: Limit = _AUDIT_LIMIT,
        as_of: AsOf = None,
    ) -> CallToolResult:
        """List the sentences of notes that were true when written, and that a later commit made false.

        It needs no anchors. Each doubt has its line, the sentence, what the code says `now` and the commit.
        Use it before relying on a note, and to find what to correct. One that is not `firm` is often wrong.
        `fix` has the edits that mend it; check one that is not `certain`. Where `supersede` is true, write a
        new decision and leave the old one as it is.
        """
        from stilltrue.actions.audit import audit_vault

        with self._access.workspace(as_of=as_of) as workspace:
            whole = audit_vault(workspace, notes, records=all, touched=touched, project=project).as_json()
            return fitted(workspace, lambda most: _first_doubts(whole, most), limit)

    def diff(
        self,
        note: NoteName,
        worktree: Annotated[
            bool, Field(description="Compare with your working tree, for unmerged work.")
        ] = False,
        page: Page = 1,
        cwd: Cwd = None,
        as_of: AsOf = None,
    ) -> CallToolResult:
        """Show how the code behind a note has changed on the default branch since the note was reviewed.

        `doubts` are sentences that the code contradicts. Each anchor has a verdict, its commits, the
        `passages` that name it, the `hunks` that touch those, and the whole `diff`. The last page has the
        `fingerprint` that `accept` needs; it is null if nothing has changed.
        """
        from stilltrue.review.explanation import explain

        with self._access.workspace(cwd, as_of) as workspace:
            vault = workspace.vault
            document = explain(vault, workspace.repos, vault.find_note(note), worktree).as_json()
            [judged] = document["notes"]
            parts = [(at, piece) for at, ref in enumerate(judged["refs"]) for piece in _in_pieces(ref)]
            shown, place = paged([*((None, doubt) for doubt in judged["doubts"]), *parts], page)
            doubts, refs = [], dict[int, dict[str, Any]]()
            for at, piece in shown:
                if at is None:
                    doubts.append(piece)
                elif at in refs:
                    refs[at]["diff"] = PageText(refs[at]["diff"] + piece["diff"])
                else:
                    refs[at] = piece
            fingerprint = judged["fingerprint"] if page == place["pages"] else None
            notes = [judged | {"doubts": doubts, "refs": list(refs.values()), "fingerprint": fingerprint}]
            return result(
                workspace.as_of_json()
                | document
                | {"problems": document["problems"][:_MOST_PROBLEMS], "notes": notes, **place}
            )


def _first_doubts(audit: dict[str, Any], most: int) -> dict[str, Any]:
    """At most so many sentences: the firm doubts, then the others, then what was only touched."""
    kinds = ("doubts", "touched")
    found = [(note, each) for note in audit["notes"] for kind in kinds for each in note.get(kind, ())]
    found.sort(key=lambda pair: (pair[0]["record"], "firm" not in pair[1], not pair[1].get("firm")))
    shown, omitted = capped(found, most)
    kept = {id(each) for _, each in shown}
    notes = [
        note | {kind: [each for each in note[kind] if id(each) in kept] for kind in kinds if kind in note}
        for note in {note["path"]: note for note, _ in shown}.values()
    ]
    return audit | {"problems": audit["problems"][:_MOST_PROBLEMS], "notes": notes, "omitted": omitted}


def _in_pieces(ref: dict[str, Any]) -> list[dict[str, Any]]:
    """An anchor once for each piece of its diff, so that any page can say whose diff it shows."""
    commits, omitted = capped(ref["commits"], _MOST_COMMITS)
    ref = ref | {"commits": commits, "omitted_commits": omitted, "passages": ref["passages"][:_MOST_PASSAGES]}
    later: dict[str, Any] = ref | {"passages": [], "hunks": None}
    return [
        (later if at else ref) | {"diff": piece} for at, piece in enumerate(pieces(ref["diff"] or ""))
    ] or [ref]
