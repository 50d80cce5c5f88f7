"""The page's queue: each waiting note, with its sentences and what stands against them."""

from typing import Any

from stilltrue.actions.overview import Overview
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.masking import masked
from stilltrue.overview.standing import DOUBTED
from stilltrue.overview.status import BY_HAND
from stilltrue.progress import Progress
from stilltrue.report.proofs import proofs_of
from stilltrue.review.doubt_diffs import doubt_diffs
from stilltrue.vault.links.inbound import inbound_counts
from stilltrue.vault.review_signs import CONTRADICTED
from stilltrue.vault.vault import Vault


def queue_of(
    vault: Vault, repos: Repos, overview: Overview, evidence: str, progress: Progress
) -> list[dict[str, Any]]:
    """In the order of `queue`, and then the notes that are not marked."""
    entries = {entry.path: entry for entry in overview.status.queue}
    standings = {each.note.path: each for each in overview.standings.notes}
    doubted = [each for each in standings.values() if each.state == DOUBTED]
    links = inbound_counts(vault, [each.note.path for each in doubted])
    doubted.sort(key=lambda each: (-links[each.note.path], -len(each.doubts)))
    doubts = (doubt for each in standings.values() for doubt in each.doubts)
    diffs, rows = doubt_diffs(doubts if evidence == "diff" else (), repos), []
    for each in progress([*(standings[path] for path in entries), *doubted], "Gathering evidence"):
        entry = entries.get(each.note.path)
        reason = entry.reason if entry else (each.judged and each.judged.reason) or CONTRADICTED
        rows.append(
            {
                "path": each.note.path,
                "title": masked(each.note.title),
                "project": each.project,
                "state": each.state,
                "reason": reason or BY_HAND,
                "since": entry and entry.since,
                "proofs": [
                    proof.shown(each.note, repos, evidence) for proof in proofs_of(each, vault, repos, diffs)
                ],
            }
        )
    return rows
