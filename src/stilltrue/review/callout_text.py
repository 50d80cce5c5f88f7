"""What the callout says. Text from commits and code stays text: no link, tag, embed or HTML."""

import re

from stilltrue.cache import digest
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.forges import commit_url
from stilltrue.codebase.repos.repo import Repo
from stilltrue.git.log import Commit
from stilltrue.git.process import without_credentials
from stilltrue.vault.anchors import Anchor
from stilltrue.vault.markdown.quoting import backticks_for, code_span, on_one_line
from stilltrue.verdicts import evidence
from stilltrue.verdicts.findings import RENAMED, SYMBOL_MISSING, Finding

_MOST_DIFF_LINES = 40
_MOST_CHARACTERS = 160
_ACTIVE = re.compile(r"[\\`*_\[\]<>#!$%|~=^&@{}]|:(?=[:/])|(?<=www)\.", re.IGNORECASE)


def report_key(reported: list[Anchor], level: str) -> str:
    """While this stays the same so does the callout, whatever another machine would have put in it."""
    reports = (f"{anchor} {anchor.seen} {anchor.pin and anchor.pin.fingerprint}" for anchor in reported)
    return digest(level, *reports, digits=8)


def finding_lines(finding: Finding, repos: Repos, level: str) -> list[str]:
    anchor, repo = finding.anchor, repos.get(finding.anchor.repo)
    place = code_span(f"{anchor.repo}:{anchor.path}")
    subject = f"{code_span(anchor.symbol)} in {place}" if anchor.symbol else place
    summary = f": {evidence.what_changed(finding, code_span)}" if level != "none" or finding.now else ""
    lines = [f"{subject}{summary} ({code_span(finding.verdict)})."]
    if repo and level != "none":
        commits = evidence.responsible_commits(finding, repo)
        lines += [_commit_line(commit, repo) for commit in commits[: evidence.MOST_COMMITS]]
        lines += ["- and earlier commits"] if len(commits) > evidence.MOST_COMMITS else []
    return lines + (_fenced(evidence.diff_lines(finding)) if level == "diff" else [])


def telling_lines(lines: list[str]) -> list[str]:
    """Those that tell one report from another: its subject, its newest commit and its first new code."""
    return [*filter(None, lines[:2]), *[line for line in lines if line.startswith("+")][:1]]


def closing_lines(failing: list[Finding]) -> list[str]:
    verdicts = {finding.verdict for finding in failing}
    effects = ["follows the rename"] if RENAMED in verdicts else []
    effects += ["stops watching what is missing"] if SYMBOL_MISSING in verdicts else []
    effect = f" That {' and '.join(effects)}." if effects else ""
    if any(finding.suggestions for finding in failing):
        effect += " If a suggestion is right, correct the anchor instead."
    return [
        f"**Still true?** Tick `still_true`, or run `stilltrue accept` on this note.{effect}",
        "**Not any more?** Revise it and then tick, or supersede it. `stilltrue diff` shows the change.",
    ]


def _commit_line(commit: Commit, repo: Repo) -> str:
    short, url = f"`{commit.id[:7]}`", commit_url(repo, commit.id)
    subject = _ACTIVE.sub(r"\\\g<0>", _one_line(commit.subject))
    return f"- {f'[{short}]({url})' if url else short} {commit.day} {subject}"


def _one_line(text: str) -> str:
    text = without_credentials(on_one_line(text[:2000]))
    return text if len(text) <= _MOST_CHARACTERS else text[: _MOST_CHARACTERS - 1] + "…"


def _fenced(diff: list[str]) -> list[str]:
    if not diff:
        return []
    lines = [_one_line(line) for line in diff[:_MOST_DIFF_LINES]]
    lines += [f" … {len(diff) - len(lines)} more lines"] if len(diff) > len(lines) else []
    fence = backticks_for("\n".join(lines), 3)
    return ["", f"{fence}diff", *lines, fence]
