"""What the callout says. Text from notes, commits and code stays text: no link, tag, embed or HTML."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from stilltrue.cache import digest
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.forges import commit_url
from stilltrue.codebase.repos.repo import Repo
from stilltrue.masking import masked
from stilltrue.review.callouts.hunks import MOST_LINES, touching_hunks
from stilltrue.review.callouts.sentences import Passage, escaped, inert_clause, inert_quote
from stilltrue.vault.anchors import Anchor
from stilltrue.vault.markdown.quoting import backticks_for, code_span, on_one_line
from stilltrue.verdicts import evidence
from stilltrue.verdicts.findings import RENAMED, SYMBOL_MISSING, Finding
from stilltrue.wording import counted

if TYPE_CHECKING:
    from stilltrue.prose.doubt import Doubt

_MOST_CHARACTERS = 160
_MOST_SENTENCES, _MOST_FACTS, _MOST_PASSAGES = 3, 3, 2


def report_key(reported: list[Anchor], doubts: Iterable["Doubt"], level: str) -> str:
    """While this stays the same so does the callout, whatever another machine would have put in it."""
    reports = (f"{anchor} {anchor.seen} {anchor.pin and anchor.pin.fingerprint}" for anchor in reported)
    return digest(level, *reports, *(f"{doubt.id} {doubt.sentence}" for doubt in doubts), digits=8)


def doubt_parts(doubts: Sequence["Doubt"], repos: Repos, level: str) -> list[tuple[list["Doubt"], list[str]]]:
    """The lines that show some of them, each doubt once: the first sentences, then the others by name."""
    by_sentence: dict[object, list[Doubt]] = {}
    for doubt in doubts:
        by_sentence.setdefault((doubt.repo, doubt.place), []).append(doubt)
    quoted = [each[:_MOST_FACTS] for each in by_sentence.values()][:_MOST_SENTENCES]
    parts = [(each, _sentence_lines(each, repos, level)) for each in quoted]
    if others := [doubt for doubt in doubts if not any(doubt in each for each in quoted)]:
        counts, texts = Counter(each.id for each in others), {each.id: each.text for each in reversed(others)}
        names = [
            code_span(_one_line(texts[each], 60)) + f" ({count:,} times)" * (count > 1)
            for each, count in counts.items()
        ]
        parts.append((others, [f"Also in doubt: {', '.join(names)}."]))
    return parts


def _sentence_lines(doubts: list["Doubt"], repos: Repos, level: str) -> list[str]:
    first = doubts[0]
    facts = dict.fromkeys(
        (_bare_fact(each) if level == "none" else _fact(each)) + f" ({code_span(each.kind)})"
        for each in doubts
    )
    lines = [inert_quote(first.sentence, first.text), f"In {code_span(first.repo)}: {'; '.join(facts)}."]
    if (repo := repos.get(first.repo)) and level != "none":
        commits = dict.fromkeys((each.commit, each.day or "", each.subject or "") for each in doubts)
        lines += [_commit_line(repo, commit, *rest) for commit, *rest in commits if commit]
    evidence = [f" {each.evidence}" for each in doubts if each.evidence and level == "diff"]
    return lines + _fenced(evidence, len(evidence))


def _bare_fact(doubt: "Doubt") -> str:
    text = code_span(_one_line(doubt.text))
    return f"a model doubts {text}" if doubt.kind == "read" else f"{text} is in doubt"


def _fact(doubt: "Doubt") -> str:
    return inert_clause(masked(doubt.now))


def finding_lines(finding: Finding, repos: Repos, level: str) -> list[str]:
    anchor, repo = finding.anchor, repos.get(finding.anchor.repo)
    place = code_span(f"{anchor.repo}:{anchor.path}")
    subject = f"{code_span(anchor.symbol)} in {place}" if anchor.symbol else place
    summary = f": {evidence.what_changed(finding, code_span)}" if level != "none" or finding.now else ""
    lines = [f"{subject}{summary} ({code_span(finding.verdict)})."]
    if repo and level != "none":
        commits = evidence.responsible_commits(finding, repo)
        lines += [_commit_line(repo, c.id, c.day, c.subject) for c in commits[: evidence.MOST_COMMITS]]
        lines += ["- and earlier commits"] if len(commits) > evidence.MOST_COMMITS else []
    return lines


def passage_lines(
    finding: Finding, passages: list[Passage], said: set[str], repos: Repos, level: str
) -> list[str]:
    """What the note says of the code, less the sentences that are `said` already, and then the hunks."""
    proof = [doubt for doubt in finding.doubts if doubt.sentence not in said]
    lines = [line for _, part in doubt_parts(proof, repos, level)[:_MOST_PASSAGES] for line in ("", *part)]
    for each in [each for each in passages if each.sentence not in said][: _MOST_PASSAGES * (not proof)]:
        lines += ["", inert_quote(each.sentence, each.name)]
    if level != "diff":
        return lines
    diff = evidence.diff_lines(finding)
    hunks = touching_hunks(diff, (each.text for each in passages), evidence.own_name(finding))
    return lines + _fenced(hunks or diff[:MOST_LINES], len(diff))


def telling_lines(lines: list[str]) -> list[str]:
    """Those that tell one report from another: its subject, its newest commit and its first new code."""
    return [*filter(None, lines[:2]), *[line for line in lines if line.startswith("+")][:1]]


def closing_lines(failing: list[Finding], waiting: int) -> list[str]:
    """`waiting` counts the doubts that the callout has no room for."""
    verdicts = {finding.verdict for finding in failing}
    effects = ["follows the rename"] if RENAMED in verdicts else []
    effects += ["leaves what is missing alone until it comes back"] if SYMBOL_MISSING in verdicts else []
    effect = f" That {' and '.join(effects)}." if effects else ""
    if any(finding.suggestions for finding in failing):
        effect += " If a suggestion is right, correct the anchor instead."
    revise = "Revise it and then tick, or supersede it. `stilltrue diff` shows the change."
    if not failing:
        revise = "Correct it, and this goes at the next run. `stilltrue diff` shows every doubt."
    return [
        *(
            [f"After these: {counted(waiting, 'more doubt')}, which a tick leaves standing.", ""]
            if waiting
            else []
        ),
        f"**Still true?** Tick `still_true`, or run `stilltrue accept` on this note.{effect}",
        f"**Not any more?** {revise}",
    ]


def _commit_line(repo: Repo, commit: str, day: str, subject: str) -> str:
    short, url = f"`{commit[:7]}`", commit_url(repo, commit)
    return f"- {f'[{short}]({url})' if url else short} {day} {escaped(_one_line(subject))}"


def _one_line(text: str, most: int = _MOST_CHARACTERS) -> str:
    text = masked(on_one_line(text[:2000]))
    return text if len(text) <= most else text[: most - 1] + "…"


def _fenced(shown: list[str], total: int) -> list[str]:
    if not shown:
        return []
    lines = [_one_line(line) for line in shown]
    lines += [f" … {total - len(lines)} more lines"] if total > len(lines) else []
    fence = backticks_for("\n".join(lines), 3)
    return ["", f"{fence}diff", *lines, fence]
