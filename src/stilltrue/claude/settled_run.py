"""The detached run after a session: `python -m` this, with the session's folder, the vault and the repos."""

import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from stilltrue.actions.agent_checkout import agent_checkout
from stilltrue.actions.code_branch import is_in_code_repo
from stilltrue.actions.reconcile import reconcile_vault
from stilltrue.actions.writes import Mode
from stilltrue.claude.session_end import SESSION_END
from stilltrue.git.location import repository_at
from stilltrue.paths import composed, real_path
from stilltrue.runs import run_recorded
from stilltrue.wording import counted
from stilltrue.workspace import Workspace, open_workspace

# Longer than Obsidian takes to save, and short enough that the session's branch is still checked out.
SETTLE_SECONDS = 10
_MOST_ROUNDS = 30


def reconcile_after_session(
    cwd: Path, vault: Path, repos: Sequence[Path], settle: float = SETTLE_SECONDS
) -> str:
    """Reconcile, and come back for the notes that were still being edited. Returns a summary.

    In a code repo, the branch and the working tree are the person's. A commit of ours would end up in their
    next amend or push, and a changed file would stop a switch or a rebase. So nothing is committed there, and
    only the notes that have unstaged edits already are written.
    """
    with open_workspace(vault, repos) as workspace:
        session = agent_checkout(workspace, cwd)
        if session and not session.notes and not real_path(cwd).is_relative_to(workspace.root):
            return f"No note is about {cwd}, so nothing ran."
        # Judged against a stranger of the same name, every note of the real repo would go stale.
        ours = session.repo if session and session.is_ours else None
        root, waiting = workspace.root, workspace.vault.managed_paths
        is_in_code = is_in_code_repo(workspace)
    written: set[str] = set()
    for _ in range(_MOST_ROUNDS):
        time.sleep(_seconds_to_settle(root, waiting, settle))
        with open_workspace(root, repos) as workspace:
            # The session's worktree may be gone by now, and its folder then lies in another checkout.
            if ours and repository_at(ours.root) and (checkout := workspace.repos.around(ours.root)):
                checkout.name, checkout.config = ours.name, ours.config
                workspace.repos.prefer(checkout)
            mode: Mode = "no commit" if is_in_code else "commit"
            only = _unstaged_notes(workspace) if is_in_code else None
            run = reconcile_vault(workspace, mode, settle, hygiene=False, only=only)
        written.update(run.outcome.written)
        if not (waiting := run.outcome.unsettled):
            break
    stale = sum(judged.status == "stale" for judged in run.report.notes)
    parts = [f"Wrote {counted(len(written), 'file')}", counted(stale, "stale note")]
    parts += [counted(len(run.report.problems), "problem")] if run.report.problems else []
    parts += [f"{counted(len(waiting), 'note')} still being edited"] if waiting else []
    return "; ".join(parts) + "."


def _unstaged_notes(workspace: Workspace) -> set[str]:
    """Return the notes that are untracked, or have edits that are not staged."""
    vault = workspace.vault
    statuses = vault.checkout.uncommitted() if vault.checkout else {}
    unstaged = {composed(path) for path, status in statuses.items() if status[1] != " "}
    return {path for path in vault.managed_paths if composed(vault.real_path(path)) in unstaged}


def _seconds_to_settle(root: Path, paths: Iterable[str], settle: float) -> float:
    waits = [0.0]
    for path in paths:
        with suppress(OSError):
            age = time.time() - (root / path).stat().st_mtime
            waits += [settle - age] if abs(age) < settle else []
    return max(waits)


if __name__ == "__main__":
    session, vault, *repos = map(Path, sys.argv[1:])
    run_recorded(SESSION_END, lambda: reconcile_after_session(session, vault, repos))
