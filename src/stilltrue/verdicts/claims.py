"""`watch: claims`: changed code fails its anchor only with proof against a passage that names it."""

from stilltrue.codebase.repos.repo import Repo
from stilltrue.vault.note import Note
from stilltrue.verdicts.findings import CODE_CHANGED, MOVED, OK, UNCHECKED, Finding


def weighed(finding: Finding, note: Note, repo: Repo) -> Finding:
    """Any other finding comes back as it is. Raises TextError if the code cannot be read."""
    if finding.verdict != CODE_CHANGED or finding.anchor.watch != "claims" or not finding.now:
        return finding
    if not finding.before:
        detail = "its code has changed, and git lacks the pinned version. Fetch it, or `accept` the note"
        return Finding(finding.anchor, UNCHECKED, detail=detail)
    from stilltrue.prose.engine import doubts_between

    if doubts := doubts_between(note, repo.sources.cache, repo.name, finding.before, finding.now):
        return finding._replace(doubts=tuple(doubts))
    return finding._replace(verdict=MOVED if finding.new_path else OK, is_unread=True)
