"""`Vault hygiene.md`. It syncs and may get published, so it depends on the vault's shared content alone."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from stilltrue.changes.plan import Change
from stilltrue.errors import StilltrueError
from stilltrue.hygiene.backends import app_answers, builtin_answers, link_differences
from stilltrue.hygiene.findings import HygieneFindings, hygiene_report
from stilltrue.hygiene.region import has_region, own_note, region, replace_region
from stilltrue.hygiene.removals import is_cut_off
from stilltrue.hygiene.sections import LONGEST_QUOTE, Wording
from stilltrue.hygiene.shared import shared_vault
from stilltrue.hygiene.submodules import linked_submodules, submodules_of, with_submodules
from stilltrue.hygiene.vault_links import VaultLinks
from stilltrue.lint.rules import UNANCHORED, LintFinding, lint_vault
from stilltrue.obsidian.bases import QUEUE_VIEW, find_queue_base
from stilltrue.obsidian.connection import Backend
from stilltrue.paths import composed, folded
from stilltrue.patterns import regex
from stilltrue.vault.links.outgoing import links_of
from stilltrue.vault.markdown.quoting import code_span
from stilltrue.vault.note import conflict_line
from stilltrue.vault.vault import HYGIENE_NOTE, Vault
from stilltrue.wording import counted

_FRONTMATTER = "---\npublish: false\ndraft: true\n---\n"
_INTRODUCTION = (
    "`stilltrue reconcile` keeps this report up to date. It shows names as code, since a link to a note "
    "would hide that it is an orphan. Text of your own is kept, and is best put below the report."
)
_MOST_ROWS = 50
_CITED_COMMIT = regex(r"Commit `([0-9a-f]{12})`")


def plan_hygiene_note(vault: Vault, backend: Backend, ours: Collection[str] = ()) -> Change | None:
    """None when the note is up to date or must be left alone. Reasons go to `backend.warnings`.

    The text comes from the last commit and the files that are `ours` to commit. Where the app answers,
    it is asked for a second opinion.
    """
    path = own_note(vault)
    old = vault.note(path) if path in vault.note_paths else None
    if old and (old.problem or conflict_line(old.text) or not has_region(old.text)):
        backend.warnings.append(_why_left(path, old.text, old.problem and old.problem.message))
        return None
    survey = VaultLinks(vault, path)
    _second_opinion(survey, backend)
    if not old and _would_capture_links(survey):
        backend.warnings.append(
            f"{path} is not written: it would take the links to your note of that name. Rename yours."
        )
        return None
    try:
        # As the vault will be, so that a link to this note is not unresolved in its first version alone.
        shared = shared_vault(vault if old else vault.after({path: b""}), path, ours, backend.warnings)
    except StilltrueError as error:
        backend.warnings.append(f"{path} is not updated: {error}.")
        return None
    submodules = submodules_of(vault)
    for folder in (each for each in submodules if not submodules[each]):
        if old and _counts_submodule(folder) in old.text:
            backend.warnings.append(
                f"{path} is left to a clone that has the submodule {folder}, as it counts the links to it. "
                "Run `git submodule update --init`, and then `stilltrue reconcile` without `--sync`."
            )
            return None
    linked = linked_submodules(shared, path, submodules)
    survey = VaultLinks(with_submodules(shared, linked), path, view="shared")
    lines = _lines(survey, hygiene_report(survey, Backend()), lint_vault(survey.vault, skip=[UNANCHORED]))
    lines += [line for folder in linked for line in ("", _counts_submodule(folder))]
    if not old:
        return Change(path, None, f"{_FRONTMATTER}{region(lines)}\n".encode())
    new = replace_region(old.text, lines)
    if new != old.text and _lacks_history(vault, old.text):
        backend.warnings.append(
            f"{path} is left to a full clone, as it cites commits that this one lacks. "
            "Run `git fetch --unshallow`."
        )
        return None
    return None if new == old.text else Change(path, old.data, new.encode())


def _counts_submodule(folder: str) -> str:
    return f"This report includes the submodule {code_span(folder)}."


def _why_left(path: str, text: str, problem: str | None) -> str:
    if conflict_line(text):
        return f"{path} has git conflict markers, so it is not updated. Keep either side, or delete the note."
    if problem and has_region(text):
        return f"{path} is not updated: {problem}."
    return f"{path} is not stilltrue's report, so it is left alone. Rename it to get the report."


def _second_opinion(survey: VaultLinks, backend: Backend) -> None:
    if not backend.client:
        return
    ours = builtin_answers(survey)
    theirs = backend.ask(lambda client: app_answers(survey, client, ours))
    if theirs and (found := link_differences(ours, theirs)):
        backend.warnings.append(
            f"Obsidian and the files disagree on {counted(len(found), 'finding')} about links. "
            "The hygiene note follows the files. `stilltrue doctor --compare` lists the differences."
        )


def _would_capture_links(survey: VaultLinks) -> bool:
    """A note at the root takes every bare link from its namesakes."""
    name = folded(HYGIENE_NOTE)
    if not (namesakes := survey.resolver.namesakes(name)):
        return False
    names = (name, name.removesuffix(".md"))
    sources = (path for path, sheet in survey.sheets.items() if not {*namesakes}.isdisjoint(sheet.opens))
    return any(folded(link.target) in names for path in sources for link in links_of(survey.vault, path))


def _lacks_history(vault: Vault, text: str) -> bool:
    commits = set(_CITED_COMMIT.findall(text))
    return any(vault.checkout and is_cut_off(vault.checkout, commit) for commit in commits)


def _lines(survey: VaultLinks, report: HygieneFindings, findings: Sequence[LintFinding]) -> list[str]:
    wording = Wording(_code, _MOST_ROWS, with_lines=False)
    counts = {**report.counts(), "Lint findings": len(findings)}
    lines = [
        "| Finding | Count |",
        "| --- | ---: |",
        *(f"| {title} | {count:,} |" for title, count in counts.items()),
    ]
    lines += ["", _INTRODUCTION]
    for title, rows in (*wording.sections(report), ("Lint findings", _lint_rows(findings, wording))):
        lines += ["", f"## {title}", "", *rows] if rows else []
    base = find_queue_base(survey.vault)
    if base and not re.search(r"[\[\]#|^\n]", base):
        lines += ["", "## Review queue", "", f"![[{composed(base)}#{QUEUE_VIEW}]]"]
    return lines


def _lint_rows(findings: Sequence[LintFinding], wording: Wording) -> list[str]:
    paths = defaultdict(list)
    for finding in findings:
        paths[finding.rule].append(composed(finding.path))
    rows = [
        f"- {_code(rule)}: {len(paths[rule]):,} in {wording.names(sorted(set(paths[rule])))}"
        for rule in sorted(paths)
    ]
    return [*rows, "", "`stilltrue lint` gives each with its line and its remedy."] if rows else []


def _code(text: str) -> str:
    text = composed(text)
    return code_span(text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "…")
