"""What the callout says. Text from commits and code stays text: no link, tag, embed or HTML."""

import re

from stilltrue.cache import digest
from stilltrue.codebase.history import Commit
from stilltrue.codebase.repo import Repo
from stilltrue.codebase.repos import Repos
from stilltrue.git import without_credentials
from stilltrue.reconcile import evidence
from stilltrue.reconcile.findings import RENAMED, SYMBOL_MISSING, Finding

_MOST_DIFF_LINES = 40
_MOST_CHARACTERS = 160
_ACTIVE = re.compile(r"[\\`*_\[\]<>#!$%|~=^&@{}]|:(?=[:/])|(?<=www)\.", re.IGNORECASE)
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def report_key(failing: list[Finding], level: str) -> str:
    """While this stays the same so does the callout, whatever another machine would have put in it."""
    reports = (
        f"{found.anchor} {found.anchor.seen} {found.anchor.pin and found.anchor.pin.fingerprint}"
        for found in failing
    )
    return digest(level, *reports, digits=8)


def report_lines(failing: list[Finding], repos: Repos, level: str) -> list[str]:
    lines = []
    for finding in failing:
        anchor, repo = finding.anchor, repos.get(finding.anchor.repo)
        place = _code(f"{anchor.repo}:{anchor.path}")
        subject = f"{_code(anchor.symbol)} in {place}" if anchor.symbol else place
        summary = f": {evidence.what_changed(finding, _code)}" if level != "none" or finding.now else ""
        lines.append(f"{subject}{summary} ({_code(finding.verdict)}).")
        if repo and level != "none":
            commits = evidence.responsible_commits(finding, repo)
            lines += [_commit_line(commit, repo) for commit in commits[: evidence.MOST_COMMITS]]
            lines += ["- and earlier commits"] if len(commits) > evidence.MOST_COMMITS else []
        if level == "diff":
            lines += _fenced(evidence.diff_lines(finding))
        lines.append("")
    verdicts = {finding.verdict for finding in failing}
    effects = [" That follows the rename."] if RENAMED in verdicts else []
    effects += [" That stops watching what is missing."] if SYMBOL_MISSING in verdicts else []
    return [
        *lines,
        "**Still true?** Tick `still_true`, or run `stilltrue accept` on this note." + "".join(effects),
        "**Not any more?** Revise it and then tick, or supersede it. `stilltrue diff` shows the change.",
    ]


def _commit_line(commit: Commit, repo: Repo) -> str:
    short, url = f"`{commit.id[:7]}`", evidence.commit_url(repo, commit.id)
    subject = _ACTIVE.sub(r"\\\g<0>", _one_line(commit.subject))
    return f"- {f'[{short}]({url})' if url else short} {commit.day} {subject}"


def _one_line(text: str) -> str:
    text = without_credentials(_UNPRINTABLE.sub(" ", text[:2000]))
    return text if len(text) <= _MOST_CHARACTERS else text[: _MOST_CHARACTERS - 1] + "…"


def _code(text: str) -> str:
    text = _UNPRINTABLE.sub(" ", text)
    # Dataview runs a code span that starts with `=` or `$=`.
    text = "\u2060" + text if text.startswith(("=", "$=")) else text
    ticks = _longer_than_any_run(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def _fenced(diff: list[str]) -> list[str]:
    if not diff:
        return []
    lines = [_one_line(line) for line in diff[:_MOST_DIFF_LINES]]
    lines += [f" … {len(diff) - len(lines)} more lines"] if len(diff) > len(lines) else []
    fence = _longer_than_any_run("\n".join(lines), 3)
    return ["", f"{fence}diff", *lines, fence]


def _longer_than_any_run(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
