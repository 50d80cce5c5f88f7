"""The MCP tools that write, each as one commit. Each docstring is what the agent reads."""

from pathlib import Path
from typing import Annotated, Any

from mcp.types import CallToolResult
from pydantic import Field

from stilltrue.authoring.anchor import plan_anchor
from stilltrue.authoring.new import NearDuplicateError, plan_new, projectless_warnings
from stilltrue.authoring.supersede import plan_supersede
from stilltrue.changes.outcome import Outcome
from stilltrue.changes.writer import writing
from stilltrue.errors import StilltrueError
from stilltrue.index.notes import open_index
from stilltrue.mcp.access import Access
from stilltrue.mcp.results import Cwd, NoteName, line, result
from stilltrue.review.acceptance import plan_acceptance, unwatched_warnings
from stilltrue.vault.anchors import WATCH_LEVELS, Anchor, anchor_fields, read_anchors
from stilltrue.vault.note import TYPES, Note, parse_note
from stilltrue.vault.vault import Vault
from stilltrue.verdicts.judge import judge_notes
from stilltrue.wording import listed
from stilltrue.workspace import Workspace

Code = Annotated[str, line("[repo:]path::Symbol, path:LINE, a path or a symbol. It may be unmerged.")]


class WritingTools:
    """The vault's notes are first read inside `writing`, so no other run writes in between."""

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
        type: Annotated[str, Field(json_schema_extra={"enum": [*TYPES]})] = "decision",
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
        """
        with self._access.workspace(cwd) as workspace, writing(workspace.root) as writer:
            try:
                plan = plan_new(workspace.vault, title, type, project, folder, body, force, Path.cwd())
            except NearDuplicateError as error:
                raise StilltrueError(_similar(workspace.vault, error)) from error
            [change] = plan.changes
            for code in anchors:
                anchored = plan_anchor(parse_note(change.path, change.new), code, workspace.repos)
                change = change._replace(new=anchored.plan.changes[0].new)
            outcome = writer.apply(plan._replace(changes=(change,)))
            outcome.warnings += projectless_warnings(change)
            return _done(outcome, path=change.path, file=str(workspace.root / change.path))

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
        with self._access.workspace(cwd) as workspace, writing(workspace.root) as writer:
            found = workspace.vault.find_note(note)
            plan, anchor = plan_anchor(found, code, workspace.repos, watch)
            _refuse_silencing(workspace, found, anchor)
            return _done(writer.apply(plan), path=found.path, anchor=anchor_fields(anchor))

    def supersede(self, old: NoteName, new: NoteName) -> CallToolResult:
        """Retire the note `old` in favour of the existing note `new`, and link them both ways.

        This is how a decision is reversed: write its successor with `create_note`, then call this.
        """
        with self._access.workspace() as workspace, writing(workspace.root) as writer:
            retired, successor = map(workspace.vault.find_note, (old, new))
            plan = plan_supersede(workspace.vault, retired, successor)
            return _done(writer.apply(plan), old=retired.path, new=successor.path)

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
        with self._access.workspace(cwd) as workspace, writing(workspace.root) as writer:
            if not any(map(str.isalnum, reason)):
                raise StilltrueError("Nothing was accepted. Give a `reason`: why is the note still true?")
            vault, reason = workspace.vault, reason.replace("\0", " ").strip()
            plan, report = plan_acceptance(
                vault, workspace.repos, [vault.find_note(note)], worktree, fingerprint, reason
            )
            if report.problems and not plan.changes:
                raise StilltrueError(
                    "Nothing was accepted:" + listed(f"{fault}." for fault in report.problems)
                )
            [judged] = report.notes
            outcome = writer.apply(plan._replace(keeps_message=True))
            outcome.warnings += unwatched_warnings(judged)
            return _done(outcome, path=judged.note.path, status=judged.status)


def _refuse_silencing(workspace: Workspace, note: Note, new: Anchor) -> None:
    """Watching less of code that has changed would accept it with no diff and no reason."""
    for old in read_anchors(note):
        if (
            old.fault
            or str(old) != str(new)
            or WATCH_LEVELS.index(new.watch) <= WATCH_LEVELS.index(old.watch)
        ):
            continue
        for worktree in (False, True):
            for judged in judge_notes(workspace.vault, workspace.repos, [note], worktree).notes:
                if any(written == old and finding.fails for written, finding in judged.pairs):
                    raise StilltrueError(
                        f"Nothing was written, as {old} has changed since {note.path} was reviewed. Use "
                        f"`diff` and `accept`{' with `worktree`' * worktree} first, then lower its `watch`."
                    )


def _similar(vault: Vault, error: NearDuplicateError) -> str:
    cards = map(open_index(vault).card, (note.path for note in error.notes))
    lines = (
        f"{card.path} ({card.status}{f', now {card.successor}' if card.successor else ''})" for card in cards
    )
    return (
        f"Nothing was written, as the vault has notes of a similar title:{listed(lines)}\n"
        "Revise one of those. If this is a successor or another subject, call again with `force`."
    )


def _done(outcome: Outcome, **fields: Any) -> CallToolResult:
    uncommitted = [
        f"{path} is written but not committed: it holds other edits too." for path in outcome.left_out
    ]
    warnings = [*uncommitted, *outcome.warnings]
    return result({**fields, "written": outcome.written, "commit": outcome.commit, "warnings": warnings})
