"""Why an anchor fails: what changed, in which commits, and the diff."""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice

from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.symbols.symbol import SIGNATURE_DIGITS
from stilltrue.codebase.tracking.location import CodeLocation
from stilltrue.errors import TextError
from stilltrue.git.log import Commit
from stilltrue.git.process import GitError
from stilltrue.masking.diffs import masked_diff, masked_hunk
from stilltrue.verdicts.excerpts import Excerpts
from stilltrue.verdicts.findings import CODE_CHANGED, MOVED, RENAMED, SYMBOL_MISSING, Finding, is_same_code

MOST_COMMITS = 5
_MOST_COMMITS_EXAMINED = 100
_MOST_DIFFED_LINES = 5000


def what_changed(finding: Finding, quote: Callable[[str], str] = str) -> str:
    """A phrase such as "body changed, and moved to src/q.rs". `quote` wraps the names from the code."""
    place = f"{finding.new_repo}:{finding.new_path}" if finding.new_repo else finding.new_path
    moved = f"moved to {quote(place)}" if place else ""
    if finding.verdict == MOVED:
        return moved
    if finding.verdict == RENAMED:
        renamed = f"renamed to {quote(finding.new_symbol)}" if finding.new_symbol else "renamed"
        return ", and ".join(filter(None, (renamed, moved)))
    if finding.verdict == CODE_CHANGED:
        return ", and ".join(filter(None, (f"{_changed_part(finding)} changed", moved)))
    if finding.verdict == SYMBOL_MISSING:
        near = " or ".join(map(quote, finding.suggestions))
        return ("gone" if finding.before else "not found") + (f"; perhaps {near}" if near else "")
    return finding.detail


def _changed_part(finding: Finding) -> str:
    now, before = finding.now, finding.before or finding.anchor.pin or finding.anchor.pending
    if not now or not before or not now.symbol:
        return "file" if now and now.snapshot.source(now.path) else "folder"
    return (
        "body" if before.fingerprint[:SIGNATURE_DIGITS] == now.fingerprint[:SIGNATURE_DIGITS] else "signature"
    )


def own_name(finding: Finding) -> str:
    """The last part of the symbol's name, or "" for a file."""
    code = finding.before or finding.now
    return code.symbol.parts[-1] if code and code.symbol else ""


def responsible_commits(finding: Finding, repo: Repo, most: int | None = MOST_COMMITS + 1) -> list[Commit]:
    """Those that changed this code, not merely its file, newest first."""
    traced, key = repo.derived(_traced), (finding.before, finding.now, finding.anchor.watch, most)
    if key not in traced:
        traced[key] = _trace(finding, repo, most)
    return traced[key][:]


def _traced(_: Repo) -> dict[object, list[Commit]]:
    """The stamp and the callout both ask, for each note that watches the code."""
    return {}


def _trace(finding: Finding, repo: Repo, most: int | None) -> list[Commit]:
    before = finding.before
    if before is None or before.snapshot.commit is None:
        return []
    places: dict[tuple[str, str], list[CodeLocation]] = {}
    for code in filter(None, (before, finding.now)):
        places.setdefault((code.path, code.identity), []).append(code)
    try:
        since = repo.history.since(before.snapshot.commit)
        candidates = repo.history.touching({path for path, _ in places}, since)[:_MOST_COMMITS_EXAMINED]
    except GitError:
        return []
    excerpts = [Excerpts(known, has_left=known[-1] is not finding.now) for known in places.values()]
    changing = (commit for commit in candidates if _changes(commit, finding, excerpts, repo))
    return list(islice(changing, most))


def _changes(commit: Commit, finding: Finding, places: list[Excerpts], repo: Repo) -> bool:
    after, before = repo.at(commit.id), repo.at(commit.parents[0]) if commit.parents else None
    for place in places:
        with suppress(TextError):
            new, old = place.at(after), place.at(before)
            if (not is_same_code(finding.anchor, old, new)) if old and new else (old or new):
                return True
    return False


def diff_lines(finding: Finding) -> list[str]:
    """From the baseline to now, as a unified diff with no header and no credential."""
    try:
        old, new = (code.lines() if code else [] for code in (finding.before, finding.now))
    except TextError:
        return []
    path = finding.anchor.path
    if finding.before is None:
        return masked_hunk(path, [f" {line}" for line in new])
    if finding.now and not finding.now.snapshot.source(finding.now.path):
        return _folder_diff(finding.before, finding.now)
    if max(len(old), len(new)) > _MOST_DIFFED_LINES:
        return [f" (over {_MOST_DIFFED_LINES:,} lines: compare them with git)"]
    return masked_diff(path, old, new)


def _folder_diff(before: CodeLocation, now: CodeLocation) -> list[str]:
    def members(code: CodeLocation) -> dict[str, object]:
        paths = code.snapshot.files(code.path)
        return {path.removeprefix(f"{code.path}/"): code.snapshot.entry(path) for path in paths}

    old, new = members(before), members(now)
    changed = sorted(path for path in old.keys() | new.keys() if old.get(path) != new.get(path))
    return [("+" if path not in old else "-" if path not in new else "~") + path for path in changed]
