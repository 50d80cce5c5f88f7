"""`stilltrue hygiene`."""

from collections.abc import Iterator
from typing import Any

import click

from stilltrue.cli.options import backend_option, json_option, with_workspace
from stilltrue.cli.output import print_json, print_problems, say, warn
from stilltrue.errors import Problem
from stilltrue.hygiene.findings import HygieneFindings, hygiene_report
from stilltrue.hygiene.region import own_note
from stilltrue.hygiene.removals import history_state
from stilltrue.hygiene.sections import Wording
from stilltrue.hygiene.vault_links import VaultLinks
from stilltrue.obsidian.connection import connect
from stilltrue.wording import counted
from stilltrue.workspace import Workspace

_MOST_ROWS = 20
_LINK_KEYS = ("link", "source", "line", "opens")


@click.command()
@with_workspace
@backend_option
@click.option("--all", "show_all", is_flag=True, help=f"List every finding, not {_MOST_ROWS} of each kind.")
@json_option
def hygiene(workspace: Workspace, backend: str, show_all: bool, as_json: bool) -> None:
    """Report broken links, orphans and name collisions. Writes nothing, and exits 0 whatever it finds."""
    source = connect(workspace.root, backend)
    survey = VaultLinks(workspace.vault, own_note(workspace.vault))

    def answer() -> Any:
        report = hygiene_report(survey, source)
        if as_json:
            return _document(report)
        return [*map(tuple, report.problems)], [
            *_paragraphs(report, source.name, len(survey.notes), show_all)
        ]

    history = history_state(workspace.vault.checkout)
    found = answer() if source.client else survey.kept(f"answer {as_json} {show_all}", history, answer)
    for warning in source.warnings:
        warn(warning)
    if as_json:
        print_json({"backend": source.name, **found})
        return
    problems, paragraphs = found
    print_problems(map(Problem._make, problems))
    for text, style in paragraphs:
        say(text, style)


def _document(report: HygieneFindings) -> dict[str, Any]:
    return {
        "orphans": report.orphans,
        "deadends": report.deadends,
        "unresolved": [
            {"link": link, "count": count, "sources": sources, "likely_target": likely_target}
            for link, count, sources, likely_target, _ in report.unresolved
        ],
        "repo_links": [row._asdict() for row in report.repo_links],
        "broken_fragments": [row._asdict() for row in report.broken_fragments],
        "collisions": [
            {
                "name": name,
                "paths": paths,
                "links": [dict(zip(_LINK_KEYS, link, strict=True)) for link in links],
            }
            for name, paths, links in report.collisions
        ],
        "deleted": [
            {
                "commit": commit,
                "date": day,
                "subject": subject,
                "files": [{"path": file.path, "sources": file.sources} for file in files],
                "restore": restore,
            }
            for commit, day, subject, files, restore in report.deletions
        ],
        "invalid_anchors": [{"path": path, "message": message} for path, message in report.invalid_anchors],
        "problems": [problem._asdict() for problem in report.problems],
    }


def _paragraphs(
    report: HygieneFindings, backend: str, notes: int, show_all: bool
) -> Iterator[tuple[str, str]]:
    """Each with its style."""

    def quote(text: str) -> str:
        return text.replace("\n", " ")

    counts = report.counts()
    wording = Wording(quote, None if show_all else _MOST_ROWS, with_lines=True)
    for title, lines in wording.sections(report):
        yield f"{title} ({counts[title]:,})", "bold"
        yield "".join(f"  {line}\n" for line in lines), ""
    found = ", ".join(f"{title.lower()}: {count:,}" for title, count in counts.items() if count)
    yield f"{counted(notes, 'note')}, {backend} backend. {found.capitalize() or 'Nothing to report'}.", "dim"
