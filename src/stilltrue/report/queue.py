"""The page's queue: each waiting note, with its sentences and what stands against them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from stilltrue.actions.overview import Overview
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.forges import commit_url
from stilltrue.git.process import without_credentials
from stilltrue.overview.causes import Cause
from stilltrue.overview.standing import DOUBTED, Standing
from stilltrue.overview.status import BY_HAND
from stilltrue.progress import Progress
from stilltrue.review.explanation import explain
from stilltrue.vault.vault import Vault

_MOST_DIFF_LINES, _LONGEST_LINE = 40, 200


def queue_of(
    vault: Vault, repos: Repos, overview: Overview, evidence: str, progress: Progress
) -> list[dict[str, Any]]:
    """In the order of `queue`, and then the notes that are not marked."""
    entries = {entry.path: entry for entry in overview.status.queue}
    standings = {each.note.path: each for each in overview.standings.notes}
    doubted = sorted((s for s in standings.values() if s.state == DOUBTED), key=lambda s: -len(s.doubts))
    rows = []
    for each in progress([*(standings[path] for path in entries), *doubted], "Gathering evidence"):
        entry = entries.get(each.note.path)
        reason = entry.reason if entry else (each.judged and each.judged.reason) or "contradicted"
        rows.append(
            {
                "path": each.note.path,
                "title": each.note.title,
                "project": each.project,
                "state": each.state,
                "reason": reason or BY_HAND,
                "since": entry and entry.since,
                "proofs": list(_proofs(vault, repos, each, evidence)),
            }
        )
    return rows


def _proofs(vault: Vault, repos: Repos, standing: Standing, evidence: str) -> Iterator[dict[str, Any]]:
    by_sentence = defaultdict(list)
    for doubt in sorted(standing.doubts, key=lambda doubt: doubt.rank):
        by_sentence[doubt.line, doubt.sentence].append(doubt)
    for (line, sentence), doubts in by_sentence.items():
        causes = (Cause(d.repo, d.commit, d.day or "", d.subject or "") for d in doubts if d.commit)
        yield {
            "sentences": [{"line": line, "text": sentence, "words": [doubt.text for doubt in doubts]}],
            "facts": list({d.now: (d.kind, d.now if evidence != "none" else "") for d in doubts}.values()),
            "commits": [commit_of(cause, repos) for cause in dict.fromkeys(causes) if evidence != "none"],
            "diff": [],
        }
    anchors = explain(vault, repos, standing.note).anchors if standing.judged else []
    for anchor in (anchor for anchor in anchors if anchor.finding.fails):
        repo = repos.get(anchor.written.repo)
        causes = (Cause(repo.name, c.id, c.day, c.subject) for c in anchor.commits if repo)
        yield {
            "sentences": [],
            "anchor": str(anchor.written),
            "facts": [(anchor.finding.verdict, anchor.summary if evidence != "none" else "")],
            "commits": [commit_of(cause, repos) for cause in causes if evidence != "none"],
            "diff": _shortened(anchor.diff) if evidence == "diff" else [],
        }


def commit_of(cause: Cause, repos: Repos) -> dict[str, Any]:
    repo = repos.get(cause.repo)
    url = repo and commit_url(repo, cause.commit)
    return {**cause._asdict(), "subject": _line(cause.subject), "url": url}


def _shortened(diff: list[str]) -> list[str]:
    more = len(diff[_MOST_DIFF_LINES:])
    return [*map(_line, diff[:_MOST_DIFF_LINES]), *([f"@@ {more:,} more lines"] if more else [])]


def _line(text: str) -> str:
    text = without_credentials(text)
    return text if len(text) <= _LONGEST_LINE else text[: _LONGEST_LINE - 1] + "…"
