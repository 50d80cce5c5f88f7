"""Tell whether a reported sentence is true again, after the code's history was squashed or rewritten.

A doubt rests on a commit that made the sentence false. Once that commit has left the branch, finding no doubt
proves nothing. So the proof is sought the other way round: if going from today's code to some other version
would raise the doubt, then today's code agrees with the sentence.
"""

from contextlib import suppress

from stilltrue.codebase.history.diff import DiffHistory
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.diffs import Diff
from stilltrue.codebase.repos.repo import Repo
from stilltrue.errors import TextError
from stilltrue.prose.diff_audit import audit_diff
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault


def is_true_again(vault: Vault, repos: Repos, repo: Repo, note: Note, doubt_id: str, cause: str) -> bool:
    for version in filter(None, map(repo.at, _likely_false_at(repo, note, cause))):
        code = DiffHistory(repo, repos.holds_vault(repo), set(), Diff(repo.judged, version))
        effects = audit_diff(vault, repos, code, [note], known={})
        if any(each.doubt and each.doubt.id == doubt_id for each in effects):
            return True
    return False


def _likely_false_at(repo: Repo, note: Note, cause: str) -> list[str]:
    """List the cause, which git may still have, the branch on the day of the report, and its first commit."""
    commits = [cause, repo.history.chain[-1].id]
    with suppress(TextError):
        day = note.date("stale_since")
        if reported_at := day and repo.history.on(day):
            commits.insert(1, reported_at.id)
    return list(dict.fromkeys(commits))
