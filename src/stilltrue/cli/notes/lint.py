"""`stilltrue lint`."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import click

from stilltrue.actions.lint import lint_notes
from stilltrue.cli import output
from stilltrue.cli.options import github_option, json_option, limit_option, with_workspace
from stilltrue.errors import StilltrueError
from stilltrue.index.capping import capped
from stilltrue.lint.rules import RULES, LintFinding, unknown_rule_warnings
from stilltrue.paths import real_path
from stilltrue.vault.vault import Vault
from stilltrue.wording import counted, printable
from stilltrue.workspace import Workspace

_EPILOG = "\b\nThe rules, which `[lint] disable = [...]` in .stilltrue.toml switches off:\n" + "\n".join(
    f"  {name}" for name in RULES
)


@click.command(epilog=_EPILOG)
@click.argument("names", metavar="[NOTE]...", nargs=-1)
@limit_option("findings", default=0)
@json_option
@github_option
@with_workspace
def lint(workspace: Workspace, names: tuple[str, ...], limit: int, as_json: bool, github: bool) -> None:
    """Report notes that break the conventions. Writes nothing, and exits 1 if it finds any.

    A folder stands for the notes in it.
    """
    if as_json and github:
        raise click.UsageError("--json and --github both print to stdout. Give one of them.")
    vault = workspace.vault
    wanted = {path for name in names for path in _paths_meant(vault, name)}
    for warning in unknown_rule_warnings(vault):
        output.warn(warning)
    findings = lint_notes(workspace, wanted if names else None)
    shown, omitted = capped(findings, limit)
    problems = [] if names else vault.problems
    output.print_problems(problems)
    if as_json:
        output.print_json(
            {
                "findings": [finding._asdict() for finding in shown],
                "omitted": omitted,
                "problems": [problem._asdict() for problem in problems],
            }
        )
    elif github:
        for rule, path, line, message in shown:
            output.print_annotation("error", str(vault.root / path), line, rule, f"{message}.")
    else:
        _print_findings(shown)
        if omitted:
            output.say(f"and {omitted:,} more; --limit 0 gives all")
        _print_summary(
            findings, len(wanted.intersection(vault.managed_paths) if names else vault.managed_paths)
        )
        if not names and output.is_terminal():
            _print_untyped(vault)
    if findings or problems:
        raise click.exceptions.Exit(1)


def _paths_meant(vault: Vault, name: str) -> list[str]:
    """A folder stands for its notes. A note of the same name comes first."""
    try:
        return [vault.find_note(name).path]
    except StilltrueError:
        for folder in (real_path(vault.here / name), real_path(vault.root / name)):
            if folder.is_dir() and folder.is_relative_to(vault.root):
                return [path for path in vault.note_paths if (vault.root / path).is_relative_to(folder)]
        raise


def _print_findings(findings: Sequence[LintFinding]) -> None:
    if not output.is_terminal():
        for rule, path, line, message in findings:
            output.say(f"{path}:{line}: {rule}: {message}.")
        return
    for path, in_note in groupby(findings, key=lambda finding: finding.path):
        click.secho(printable(path), bold=True, color=True)
        for rule, _, line, message in in_note:
            click.echo(f"{line:5}  {printable(message)}.  {click.style(rule, dim=True)}", color=True)
        click.echo()


def _print_summary(findings: list[LintFinding], checked: int) -> None:
    if not findings:
        output.say(f"No findings in {counted(checked, 'note')}.", "green")
    elif output.is_terminal():
        notes = len({finding.path for finding in findings})
        output.say(f"{counted(len(findings), 'finding')} in {notes:,} of {counted(checked, 'note')}", "bold")
        for rule, count in Counter(finding.rule for finding in findings).most_common():
            output.say(f"{count:5}  {rule}")


def _print_untyped(vault: Vault) -> None:
    if untyped := sum(not (note.has_type or note.problem) for note in vault.managed_notes()):
        remedy = "`stilltrue migrate conventions` adds those that it can tell"
        output.say(f"{counted(untyped, 'note')} with no type, which is no finding. {remedy}.")
