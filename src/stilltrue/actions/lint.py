"""The findings of `lint`, less the advice that would lead nowhere."""

from collections.abc import Container

from stilltrue.lint.rules import UNANCHORED, Finding, lint_vault
from stilltrue.workspace import Workspace


def lint_notes(workspace: Workspace, paths: Container[str] | None = None) -> list[Finding]:
    findings = [finding for finding in lint_vault(workspace.vault) if paths is None or finding.path in paths]
    if citing := [finding.path for finding in findings if finding.rule == UNANCHORED]:
        from stilltrue.migrate.refs.planning import beyond_anchoring

        skipped = beyond_anchoring(workspace.vault, workspace.repos, citing)
        return [finding for finding in findings if finding.rule != UNANCHORED or finding.path not in skipped]
    return findings
