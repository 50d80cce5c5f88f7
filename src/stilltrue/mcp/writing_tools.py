"""The MCP tools that write, each as one commit. Each docstring is what the agent reads."""

from typing import TYPE_CHECKING, Annotated, Any

from mcp.types import CallToolResult
from pydantic import Field

from stilltrue.authoring.placing import given_folder
from stilltrue.authoring.unknown import unknown_in
from stilltrue.changes.outcome import Outcome
from stilltrue.codebase.repos.repo import Repo
from stilltrue.errors import StilltrueError
from stilltrue.index.notes import open_index
from stilltrue.mcp.access import Access
from stilltrue.mcp.results import Cwd, NoteName, line, result
from stilltrue.notegraph.naming import repo_here
from stilltrue.vault.anchors import WATCH_LEVELS, anchor_fields
from stilltrue.vault.projects import Projects
from stilltrue.vault.vault import Vault
from stilltrue.wording import listed

if TYPE_CHECKING:
    from stilltrue.authoring.new import NearDuplicateError

_MOST_UNKNOWN = 20

Code = Annotated[str, line("[repo:]path::Symbol, path:LINE, a path or a symbol. It may be unmerged.")]


class WritingTools:
    def __init__(self, access: Access) -> None:
        self._access = access

    def create_note(
        self,
        title: Annotated[str, line("States the one subject, as in: Cap each drain at 100 items.")],
        body: Annotated[
            str,
            Field(
                max_length=1_000_000,
                description="Markdown with no frontmatter. Relations go one a line: - depends_on [[Note]]",
            ),
        ],
        type: str = "decision",
        project: Annotated[
            str | None, line("Sets the tag and the folder. Default: the one named as your repo.")
        ] = None,
        anchors: Annotated[
            tuple[Code, ...], Field(max_length=50, description="The code whose change could make it untrue.")
        ] = (),
        folder: Annotated[
            str | None, line("From the vault's root. Default: beside the project's notes.")
        ] = None,
        force: Annotated[
            bool, Field(description="Create it even though notes of similar title exist.")
        ] = False,
        cwd: Cwd = None,
    ) -> CallToolResult:
        """Write a new note that follows the vault's conventions, anchored to its code.

        It searches first: if notes of a similar title exist, it lists them and writes nothing.
        `unknown` lists the names and paths in the note that the code lacks, with the near ones.
        """
        from stilltrue.actions.authoring import create_note
        from stilltrue.authoring.new import NearDuplicateError

        with self._access.workspace(cwd) as workspace:
            vault = workspace.vault
            here = repo_here(open_index(vault), workspace.repos, vault.here)
            project = project or _default_project(vault, here, folder)
            try:
                _, outcome, note = create_note(workspace, title, type, project, folder, force, body, anchors)
            except NearDuplicateError as error:
                raise StilltrueError(_similar(workspace.vault, error)) from error
            unknown = unknown_in(workspace, note, here)[:_MOST_UNKNOWN]
            outcome.warnings.extend(f"Line {each.line}: {each}" for each in unknown)
            file = str(workspace.root / note.path)
            return _done(outcome, path=note.path, file=file, unknown=[each._asdict() for each in unknown])

    def anchor(
        self,
        note: NoteName,
        code: Code,
        watch: Annotated[
            str | None,
            Field(
                description="How much of a change matters. Default: body.",
                pattern=f"^({'|'.join(WATCH_LEVELS)})$",
            ),
        ] = None,
        cwd: Cwd = None,
    ) -> CallToolResult:
        """Tie a note to a piece of code, so that the note goes stale when that code changes."""
        from stilltrue.actions.authoring import anchor_note

        with self._access.workspace(cwd) as workspace:
            plan, outcome, [anchor] = anchor_note(workspace, note, [code], watch, may_silence=False)
            return _done(outcome, path=plan.changes[0].path, anchor=anchor_fields(anchor))

    def supersede(self, old: NoteName, new: NoteName) -> CallToolResult:
        """Retire the note `old` in favour of the existing note `new`, and link them both ways.

        This is how a decision is reversed: write its successor with `create_note`, then call this.
        """
        from stilltrue.actions.authoring import supersede_note

        with self._access.workspace() as workspace:
            _, outcome, paths = supersede_note(workspace, old, new)
            return _done(outcome, **paths)

    def accept(
        self,
        note: NoteName,
        fingerprint: Annotated[str, line("As `diff` gave it for this note.")],
        reason: Annotated[
            str,
            Field(max_length=2000, description="Why the note's claims still hold. It goes into the commit."),
        ],
        worktree: Annotated[bool, Field(description="True if you gave `diff` this too.")] = False,
        cwd: Cwd = None,
    ) -> CallToolResult:
        """Say that a note is still true of the code that `diff` showed, which ends its staleness.

        Read the note and the diff first. If a claim no longer holds, revise the note before accepting it,
        or supersede it if it is a decision. It refuses if the code has changed since that diff.
        """
        from stilltrue.actions.review import accept_notes

        with self._access.workspace(cwd) as workspace:
            _, outcome, report = accept_notes(workspace, [note], None, worktree, fingerprint, reason)
            [judged] = report.notes
            return _done(outcome, path=judged.note.path, status=judged.status)


def _default_project(vault: Vault, repo: Repo | None, folder: str | None) -> str | None:
    """The folder's, or one of the repo's. The first note about a repo starts the project of its name."""
    projects = Projects(vault.managed_notes())
    if folder and (around := projects.around(f"{given_folder(vault, folder)}/")):
        return around
    if not repo or repo.root == vault.root:
        return None
    known = filter(None, map(projects.named, (repo.name, *repo.config.projects)))
    return next(known, None) or (*repo.config.projects, repo.name)[0]


def _similar(vault: Vault, error: "NearDuplicateError") -> str:
    cards = map(open_index(vault).card, (note.path for note in error.notes))
    lines = (
        f"{card.path} ({card.status}{f', now {card.successor}' if card.successor else ''})" for card in cards
    )
    return (
        f"Nothing was written, as the vault has notes of a similar title or text:{listed(lines)}\n"
        "Revise one of those. If this is a successor or another subject, call again with `force`."
    )


def _done(outcome: Outcome, **fields: Any) -> CallToolResult:
    from stilltrue.actions.writes import outcome_json

    uncommitted = [
        f"{path} is written but not committed: it holds other edits too." for path in outcome.left_out
    ]
    warnings = [*uncommitted, *outcome.warnings]
    return result({**fields, **outcome_json(outcome), "warnings": warnings})
