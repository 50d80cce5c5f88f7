"""What the callout says. Text from notes, commits and code stays text: no link, tag, embed or HTML."""

from collections import Counter
from collections.abc import Iterable, Sequence

from stilltrue.cache import digest
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.forges import commit_url
from stilltrue.codebase.repos.repo import Repo
from stilltrue.config import repo_key
from stilltrue.masking import masked
from stilltrue.prose.decisions import decides
from stilltrue.prose.doubt import GONE, PATH_GONE, Doubt, joined_facts
from stilltrue.prose.fixes import TextEdit
from stilltrue.prose.text.spans import name_parts
from stilltrue.review.callouts.hunks import MOST_LINES, touching_hunks
from stilltrue.review.callouts.sentences import Passage, escaped, inert_clause
from stilltrue.vault.anchors import Anchor
from stilltrue.vault.markdown.quoting import backticks_for, code_span, on_one_line
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import APPLY_FIXES
from stilltrue.verdicts import evidence
from stilltrue.verdicts.findings import RENAMED, SYMBOL_MISSING, Finding
from stilltrue.wording import counted

FIX_PROMPT = f"**Fix it?** Tick `{APPLY_FIXES}`"
_MOST_CHARACTERS = 160
_MANY_SENTENCES = 5  # with no fix: often the code that the note is about has gone
_SAME_EVENT = {SYMBOL_MISSING: (GONE, PATH_GONE), RENAMED: (RENAMED,)}  # the doubts' kinds, by verdict


def report_key(reported: list[Anchor], doubts: Iterable[Doubt], level: str) -> str:
    """While this stays the same so does the callout, whatever another machine would have put in it."""
    reports = (f"{anchor} {anchor.seen} {anchor.pin and anchor.pin.fingerprint}" for anchor in reported)
    return digest(level, *reports, *(f"{doubt.id} {doubt.sentence}" for doubt in doubts), digits=8)


def facts_line(doubts: Sequence[Doubt], level: str) -> str:
    """Say what the code has now, for the doubts of one sentence."""
    facts = joined_facts(_bare_fact(each) if level == "none" else _fact(each) for each in doubts)
    return f"In {code_span(doubts[0].repo)}: {'; '.join(facts)}."


def fix_lines(note: Note, doubts: Sequence[Doubt]) -> list[str]:
    """Show the old and the new words of each edit, uncut: first the certain fixes, and then the likely."""
    lines, fixes = [], [doubt.fix for doubt in doubts if doubt.fix]
    for label, certain in (("Fix", True), ("Likely fix", False)):
        edits = dict.fromkeys(edit for fix in fixes if fix.certain == certain for edit in fix.edits)
        counts = Counter(_old_and_new(note, edit) for edit in edits)
        shown = (words + f" ({count:,} times)" * (count > 1) for words, count in counts.items())
        lines += [f"{label}: {'; '.join(shown)}"] if counts else []
    return lines


def _old_and_new(note: Note, edit: TextEdit) -> str:
    """An edit that only adds or only removes is shown with the word before it."""
    before, edit = "", edit.with_whole_spans(note.text)
    if not edit.old.strip() or not edit.new.strip():
        start = note.text.split("\n")[edit.line - 1][: edit.column - 1]
        before = start[start.rstrip().rfind(" ") + 1 :]
    return f"{code_span(before + edit.old)} → {code_span(before + edit.new)}"


def cause_lines(doubts: Sequence[Doubt], repos: Repos) -> list[str]:
    repo = repos.get(doubts[0].repo)
    commits = dict.fromkeys((each.commit, each.day or "", each.subject or "") for each in doubts)
    return [_commit_line(repo, commit, *rest) for commit, *rest in commits if repo and commit]


def evidence_lines(doubts: Sequence[Doubt]) -> list[str]:
    """Show the lines of code that a model gave as its proof."""
    lines = [f" {each.evidence}" for each in doubts if each.evidence]
    return _fenced(lines, len(lines))


def _bare_fact(doubt: Doubt) -> str:
    text = code_span(_one_line(doubt.text))
    return f"a model doubts {text}" if doubt.kind == "read" else f"{text} is in doubt"


def _fact(doubt: Doubt) -> str:
    return inert_clause(masked(doubt.now))


def finding_line(finding: Finding, level: str) -> str:
    """Name an anchor's code, and say what became of it."""
    anchor = finding.anchor
    place = code_span(f"{anchor.repo}:{anchor.path}")
    subject = f"{code_span(anchor.symbol)} in {place}" if anchor.symbol else place
    # What is said of missing code may name other code.
    summary = evidence.what_changed(finding, code_span) if level != "none" or finding.now else "missing"
    return f"{subject}: {summary}."


def commit_lines(finding: Finding, repo: Repo) -> list[str]:
    commits = evidence.responsible_commits(finding, repo)
    lines = [_commit_line(repo, each.id, each.day, each.subject) for each in commits[: evidence.MOST_COMMITS]]
    return [*lines, "- and earlier commits"] if len(commits) > evidence.MOST_COMMITS else lines


def diff_lines(finding: Finding, passages: list[Passage]) -> list[str]:
    """Show the hunks that touch what the note says of the code, after a blank line."""
    diff = evidence.diff_lines(finding)
    hunks = touching_hunks(diff, (each.text for each in passages), evidence.own_name(finding))
    return _fenced(hunks or diff[:MOST_LINES], len(diff))


def tells_the_same(doubt: Doubt, finding: Finding) -> bool:
    """Tell whether a doubt reports the very removal or rename for which an anchor fails."""
    anchor, name = finding.anchor, evidence.own_name(finding)
    if doubt.kind not in _SAME_EVENT.get(finding.verdict, ()) or repo_key(doubt.repo) != repo_key(
        anchor.repo
    ):
        return False
    is_in_its_file = doubt.file in ("", anchor.path, finding.new_path)
    if not anchor.symbol:
        return doubt.kind == PATH_GONE and f"/{anchor.path}".endswith(f"/{doubt.about}")
    return is_in_its_file and doubt.kind != PATH_GONE and name_parts(doubt.about)[-1] == name


def is_fixed_with(fixed: Iterable[Doubt], finding: Finding) -> bool:
    """Tell whether the fixes of these doubts repair an anchor too, as they do if its symbol was renamed."""
    return finding.verdict == RENAMED and any(tells_the_same(doubt, finding) for doubt in fixed)


def closing_lines(
    note: Note, doubts: Sequence[Doubt], fixed: Sequence[Doubt], failing: list[Finding], waiting: int
) -> list[str]:
    """Say how to answer. `fixed` are the doubts with a fix, and `waiting` counts those not shown yet."""
    lines = []
    if waiting:
        lines += [f"Found since, and shown once these are answered: {counted(waiting, 'more doubt')}.", ""]
    if fixed:
        what = "the fix" if len(fixed) == 1 else f"the {len(fixed):,} fixes"
        is_all = len(fixed) == len(doubts) and all(is_fixed_with(fixed, finding) for finding in failing)
        rest = "" if is_all else " That does not answer the rest. If the rest is still true, tick both boxes."
        lines.append(f"{FIX_PROMPT}, and the next run makes {what} shown here.{rest}")
    lines.append(f"**Still true?** Tick `still_true`.{_effect_of_a_tick(failing)}")
    if any(decides(note, doubt.line) for doubt in doubts if not doubt.fix):
        remedy = "What was decided stays as it is: write its successor, and run `stilltrue supersede`."
    elif failing:
        remedy = "Revise it and then tick `still_true`, or supersede it. `stilltrue diff` shows the change."
    else:
        remedy = "Correct it, and this goes at the next run. `stilltrue diff` shows the change."
    if len({doubt.place for doubt in doubts if not doubt.fix}) >= _MANY_SENTENCES:
        remedy += " If the whole note is obsolete, set `status` to `deprecated`."
    return [*lines, f"**{'Or by hand?' if fixed else 'Not any more?'}** {remedy}"]


def _effect_of_a_tick(failing: list[Finding]) -> str:
    verdicts = {finding.verdict for finding in failing}
    effects = ["follows the rename"] if RENAMED in verdicts else []
    effects += ["waits for the missing code to come back"] if SYMBOL_MISSING in verdicts else []
    effect = f" The anchor then {' and '.join(effects)}." if effects else ""
    if any(finding.suggestions for finding in failing):
        effect += " If a suggestion is right, correct the anchor instead."
    return effect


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
