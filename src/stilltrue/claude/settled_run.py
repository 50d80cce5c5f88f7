"""The detached run after a session: `python -m` this, with the session's folder, the vault and the repos."""

import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from stilltrue.actions.agent_checkout import agent_checkout
from stilltrue.actions.reconcile import reconcile_vault
from stilltrue.claude.session_end import SESSION_END
from stilltrue.git.location import repository_at
from stilltrue.paths import real_path
from stilltrue.runs import run_recorded
from stilltrue.wording import counted
from stilltrue.workspace import open_workspace

# Longer than Obsidian takes to save, and short enough that the session's branch is still checked out.
SETTLE_SECONDS = 10
_MOST_ROUNDS = 30


def reconcile_after_session(
    cwd: Path, vault: Path, repos: Sequence[Path], settle: float = SETTLE_SECONDS
) -> str:
    """Reconcile, and come back for the notes that were still being edited. Returns a summary."""
    with open_workspace(vault, repos) as workspace:
        session = agent_checkout(workspace, cwd)
        if session and not session.notes and not real_path(cwd).is_relative_to(workspace.root):
            return f"No note is about {cwd}, so nothing ran."
        # Judged against a stranger of the same name, every note of the real repo would go stale.
        ours = session.repo if session and session.is_ours else None
        root, waiting = workspace.root, workspace.vault.managed_paths
    written: set[str] = set()
    for _ in range(_MOST_ROUNDS):
        time.sleep(_seconds_to_settle(root, waiting, settle))
        with open_workspace(root, repos) as workspace:
            # The session's worktree may be gone by now, and its folder then lies in another checkout.
            if ours and repository_at(ours.root) and (checkout := workspace.repos.around(ours.root)):
                checkout.name, checkout.config = ours.name, ours.config
                workspace.repos.prefer(checkout)
            run = reconcile_vault(workspace, settle=settle, hygiene=False)
        written.update(run.outcome.written)
        if not (waiting := run.outcome.unsettled):
            break
    stale = sum(judged.status == "stale" for judged in run.report.notes)
    parts = [f"Wrote {counted(len(written), 'file')}", counted(stale, "stale note")]
    parts += [counted(len(run.report.problems), "problem")] if run.report.problems else []
    parts += [f"{counted(len(waiting), 'note')} still being edited"] if waiting else []
    return "; ".join(parts) + "."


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
