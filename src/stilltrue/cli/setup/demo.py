"""`stilltrue demo`."""

import shlex
from pathlib import Path

import click

from stilltrue.actions.audit import audit_vault
from stilltrue.actions.reconcile import Reconciled, reconcile_vault
from stilltrue.cli.output import print_problems, print_table, say
from stilltrue.cli.review.diff import print_explanation
from stilltrue.cli.review.doubts import print_doubts
from stilltrue.cli.review.verdicts import VERDICT_STYLES
from stilltrue.cli.writes import print_outcome
from stilltrue.review.explanation import explain
from stilltrue.setup.demo import Sample, build_sample
from stilltrue.verdicts.evidence import what_changed
from stilltrue.verdicts.findings import VERDICTS
from stilltrue.wording import counted
from stilltrue.workspace import open_workspace

_SHOWN_NOTE = "Cap drains at 100"
_NEXT = (
    ("status", "the whole vault on one screen"),
    ("review", "decide what is still true"),
    ("hygiene", "broken links, colliding names"),
    ("lint", "notes that break conventions"),
)


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
def demo(folder: Path | None) -> None:
    """Build a sample vault and three code repos, then audit and reconcile them.

    They go in DIR, which must be new or empty, or else in a temporary folder. No setting changes.
    """
    sample = build_sample(folder)
    with open_workspace(sample.vault, [sample.repos]) as workspace:
        say("Which sentences has the code made false?", "bold")
        say("`stilltrue audit` reads the notes as they are, with no set-up.\n")
        print_doubts(audit_vault(workspace, ()), in_full=True)

        run = reconcile_vault(workspace)
        say("An anchor watches all of a function, whatever the note says of it", "bold")
        say("`stilltrue reconcile` judges the anchors too, and marks the notes.\n")
        _print_verdicts(run)

        workspace.reread_vault()
        say(f'\nWhy is "{_SHOWN_NOTE}" stale?\n', "bold")
        note = workspace.vault.find_note(_SHOWN_NOTE)
        print_explanation(explain(workspace.vault, workspace.repos, note, False), workspace.repos)
    _print_next_steps(sample)


def _print_verdicts(run: Reconciled) -> None:
    rows = [
        (judged.note.name, anchor.symbol or anchor.path, finding.verdict, what_changed(finding))
        for judged in run.report.notes
        for anchor, finding in judged.pairs
    ]
    rows.sort(key=lambda row: VERDICTS.index(row[2]))
    print_table(("Note", "Anchor", "Verdict", "Why"), rows, VERDICT_STYLES)
    stale = sum(judged.status == "stale" for judged in run.report.notes)
    say(f"\n{counted(stale, 'note')} went stale, each with the evidence in a callout, in one git commit.")
    say("The moved anchor was repaired. Book::apply was only reformatted, so it holds.")
    print_problems(run.report.problems)
    print_outcome(run.outcome, quiet=True)


def _print_next_steps(sample: Sample) -> None:
    say("Try next", "bold")
    say(f"  cd {shlex.quote(str(sample.folder))}")
    flags = f"--vault {sample.vault.name} --repos {sample.repos.name}"
    for command, purpose in _NEXT:
        say(f"  stilltrue {command:7} {flags}  # {purpose}")
    say(f'\nOr open {sample.vault} in Obsidian,\nand tick "Apply fixes" in "Stale notes".')
    say(f"`stilltrue reconcile {flags}` then corrects the note.")
    say("For a vault of your own: stilltrue audit --vault DIR --repos DIR")
