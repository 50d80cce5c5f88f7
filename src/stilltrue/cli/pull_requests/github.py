"""Alerts for GitHub Actions: annotations, of which it shows ten of a level, and a job summary with all."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from stilltrue.cli.output import print_annotation, warn
from stilltrue.cli.pull_requests.alerts import Alert
from stilltrue.coverage import Coverage
from stilltrue.masking import masked
from stilltrue.prose.advice import advice
from stilltrue.review.callouts.sentences import inert_markdown
from stilltrue.vault.markdown.quoting import code_span
from stilltrue.wording import counted

_HEADINGS = ("Sentences that are now false", "Notes to review", "Less sure", "No review needed")
_MOST_BYTES = 900_000  # GitHub drops a summary of more than 1 MiB


def tell_github(
    alerts: Sequence[Alert], vault: Path, coverage: Coverage, outcome: str, remarks: Sequence[str]
) -> None:
    """Print the annotations, and in a job add to its summary. `remarks` are its last list."""
    # Two doubts on one line may read alike, and would take two of the ten places.
    alerts = [
        *{(each.note.path, each.doubt and each.doubt.line, each.message): each for each in alerts}.values()
    ]
    for alert in alerts:
        doubt, code = alert.doubt, alert.code
        file = code.root / code.path if code else vault / alert.note.path
        line = code.line if code else doubt.line if doubt else 1
        print_annotation(
            alert.level, str(file), line, alert.kind if doubt else alert.note.title, alert.message
        )
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        outcome = (
            f"Nothing could be judged: {coverage.remedy}."
            if coverage.remedy
            else f"{outcome} {coverage.shortfall}"
        )
        try:
            with Path(summary).open("a", encoding="utf-8") as page:
                page.writelines(f"{block}\n\n" for block in _blocks(alerts, vault, outcome, remarks))
        except OSError as error:
            warn(f"The job summary {summary} cannot be written: {error.strerror}. Check GITHUB_STEP_SUMMARY.")


def _blocks(alerts: Sequence[Alert], vault: Path, outcome: str, remarks: Sequence[str]) -> Iterator[str]:
    yield f"## stilltrue\n\n{_inert(outcome)}"
    room, heading = _MOST_BYTES, None
    ordered = sorted(alerts, key=lambda alert: _HEADINGS.index(_heading(alert)))
    items = [(_heading(alert), _item(alert, vault)) for alert in ordered]
    items += [("Also", f"- {_inert(remark)}") for remark in remarks]
    for shown, (its_heading, item) in enumerate(items):
        if (room := room - len(item.encode()) - 2) < 0:
            yield f"There is no room here for {counted(len(items) - shown, 'more item')}. See the job's log."
            return
        if its_heading != heading:
            heading = its_heading
            yield f"### {heading}"
        yield item


def _heading(alert: Alert) -> str:
    if alert.doubt:
        return _HEADINGS[0 if alert.doubt.firm else 2]
    return _HEADINGS[3 if alert.level == "notice" else 1]


def _item(alert: Alert, vault: Path) -> str:
    doubt, code = alert.doubt, alert.code
    place = _place(vault, alert.note.path, doubt.line if doubt else None)
    lines = [f"- {place}" + (f", on {_place(*code)}" if code else "")]
    if doubt and doubt.sentence:
        lines.append(f"> {_inert(doubt.sentence, doubt.text)}")
    lines += [_inert(text) for text in (alert.finding, doubt and advice(doubt)) if text]
    return "\n\n  ".join(lines)


def _place(root: Path, path: str, line: int | None) -> str:
    """A file's name, as a link if it is a file of the repository in the job's workspace."""
    label, file = code_span(f"{path}:{line}" if line else path), root / path
    names = ("WORKSPACE", "SERVER_URL", "REPOSITORY", "SHA")
    workspace, server, repository, commit = (os.environ.get(f"GITHUB_{name}") for name in names)
    top = next((folder for folder in file.parents if (folder / ".git").exists()), None)
    if not (workspace and server and repository and commit and top == Path(workspace).resolve()):
        return label
    address = f"{server}/{repository}/blob/{commit}/{quote(os.fsencode(file.relative_to(top)))}"
    return f"[{label}]({address}{f'?plain=1#L{line}' if line else ''})" if file.is_file() else label


def _inert(text: str, *doubted: str) -> str:
    """The text with its code spans and no other markup: a note must put no link or HTML on the page."""
    return inert_markdown(masked(text), doubted)
