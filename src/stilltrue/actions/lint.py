"""The findings of `lint`, less the advice that would lead nowhere."""

from collections.abc import Container
from contextlib import suppress

from stilltrue.cache import digest
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.hygiene.removals import history_state
from stilltrue.lint.rules import UNANCHORED, LintFinding, lint_vault
from stilltrue.workspace import Workspace


def lint_notes(workspace: Workspace, paths: Container[str] | None = None) -> list[LintFinding]:
    findings = [finding for finding in lint_vault(workspace.vault) if paths is None or finding.path in paths]
    if citing := [finding.path for finding in findings if finding.rule == UNANCHORED]:
        skipped = _beyond_anchoring(workspace, citing)
        return [finding for finding in findings if finding.rule != UNANCHORED or finding.path not in skipped]
    return findings


def _beyond_anchoring(workspace: Workspace, paths: list[str]) -> set[str]:
    """Remembered, as it reads the history of the notes and of the code."""
    vault, repos = workspace.vault, workspace.repos

    def find() -> set[str]:
        from stilltrue.migrate.refs.planning import beyond_anchoring

        return beyond_anchoring(vault, repos, paths)

    state = [history_state(vault.checkout), str(vault.today), str(vault.config), *paths]
    for repo in repos.all:
        with suppress(TextError, GitError):
            state += [str(repo.root), repo.judged.commit]
    return vault.cache.remember(
        digest("unanchorable", *state, *(vault.note(path).data for path in paths)), find
    )
