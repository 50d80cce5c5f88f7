"""The table of rules, and a run of them over a vault."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from stilltrue.config import CONFIG_FILE
from stilltrue.errors import Problem
from stilltrue.lint import duplicates, project_tags, prose, supersession, vocabulary
from stilltrue.lint.context import LintContext
from stilltrue.vault.vault import Vault


class LintFinding(NamedTuple):
    rule: str
    path: str
    line: int
    message: str


UNANCHORED = "unanchored-reference"  # the code at hand has a say in it, so machines may differ

RULES: dict[str, Callable[[LintContext], Iterable[Problem]]] = {
    "invalid-frontmatter": vocabulary.invalid_frontmatter,
    "unknown-type": vocabulary.unknown_type,
    "unknown-status": vocabulary.unknown_status,
    "unknown-relation": vocabulary.unknown_relation,
    "one-sided-supersession": supersession.one_sided_supersession,
    "circular-supersession": supersession.circular_supersession,
    "superseded-without-successor": supersession.superseded_without_successor,
    "deprecated-with-successor": supersession.deprecated_with_successor,
    "missing-project-tag": project_tags.missing_project_tag,
    "flat-project-tag": project_tags.flat_project_tag,
    "dataview-inline-field": prose.dataview_inline_field,
    "twin-notes": duplicates.twin_notes,
    "dated-fork": duplicates.dated_fork,
    UNANCHORED: prose.unanchored_reference,
}


def lint_vault(vault: Vault, skip: Iterable[str] = ()) -> list[LintFinding]:
    """The findings of every rule that the vault has not switched off, by path and line."""
    survey = LintContext(vault)
    disabled = {*skip, *map(_rule_name, vault.config.disabled_rules)}
    findings = {
        LintFinding(name, *problem)
        for name, rule in RULES.items()
        if name not in disabled
        for problem in rule(survey)
    }
    return sorted(findings, key=lambda finding: (finding.path, finding.line, finding))


def unknown_rule_warnings(vault: Vault) -> list[str]:
    return [
        f"{CONFIG_FILE}: unknown rule `{name}` in `lint.disable` is ignored. See `stilltrue lint --help`."
        for name in vault.config.disabled_rules
        if _rule_name(name) not in RULES
    ]


def _rule_name(written: str) -> str:
    name = written.strip().lower().replace("_", "-")
    return "twin-notes" if name == "near-duplicate-title" else name  # as settings of 0.3 have it
