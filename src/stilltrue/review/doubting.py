"""Which doubts stand against a note once its answer is taken in, and whether this clone may say so."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.note_history.stamps import StampHistory
from stilltrue.progress import Progress
from stilltrue.review.stored_doubts import StoredCause, dismissals, reported_origins
from stilltrue.review.tick import shown
from stilltrue.vault.note import Note
from stilltrue.vault.review_signs import QUOTE
from stilltrue.vault.stamps import Stamp
from stilltrue.vault.vault import Vault
from stilltrue.verdicts.clone_state import absent_repo, why_behind

if TYPE_CHECKING:
    from stilltrue.prose.audit import AuditedNote
    from stilltrue.prose.doubt import Doubt


class Doubting(NamedTuple):
    doubts: tuple["Doubt", ...]  # the firm ones that stand, in the order of the text
    reported: frozenset[str]  # the ids that the note reports, and nobody has dismissed
    dismissed: frozenset[str]  # as they are to be stored
    unknown: str = ""  # what this clone lacks, and the remedy
    is_held: bool = False  # so much that the report must stay as it is

    def dismissing(self, ids: Collection[str]) -> "Doubting":
        doubts, reported = (each for each in self.doubts if each.id not in ids), self.reported.difference(ids)
        dismissed = self.dismissed.union(ids)
        return Doubting(tuple(doubts), reported, dismissed, self.unknown, self.is_held and bool(reported))


class Doubter:
    """It reads the prose of these notes. Of any other it only takes the answer in."""

    def __init__(
        self, vault: Vault, repos: Repos, history: StampHistory, notes: Sequence[Note], progress: Progress
    ) -> None:
        self._vault, self._repos, self._history = vault, repos, history
        self.audited: dict[str, AuditedNote] = {}
        if notes:
            from stilltrue.prose.audit import audit_notes

            audit = audit_notes(vault, repos, notes, progress=progress)
            self.audited = {each.note.path: each for each in audit.notes}

    def judge(self, note: Note, reviewed: bool) -> Doubting:
        origins, dismissed = reported_origins(note), dismissals(note)
        reported = shown(note, origins) - dismissed
        if reviewed:
            dismissed, reported = dismissed | reported, set()
        if (audited := self.audited.get(note.path)) is None:
            return Doubting((), frozenset(), frozenset(dismissed))
        found = {each.id for each in (*audited.doubts, *audited.dismissed)}
        if dismissed - found and not audited.unchecked:
            from stilltrue.prose.engine import possible_ids

            dismissed &= found | possible_ids(note, self._vault.cache)
        # What is reported stays, though its kind may be firm no longer: an upgrade rewrites no note.
        shown_or_firm = (each for each in audited.doubts if each.firm or each.id in reported)
        standing = [each for each in shown_or_firm if each.id not in dismissed]
        waits = {each.id: self._why_not_again(note, each) for each in standing if each.id not in reported}
        doubts = [each for each in standing if not waits.get(each.id)]
        lost = reported - {each.id for each in doubts}
        lacks = (
            self._why_not_clear(note, origins[each], each in lost and self._still_says(note, each))
            for each in sorted(reported)
        )
        # A copy that cannot date a sentence finds no doubt in it, though the sentence is as it was.
        undated = audited.undated and any(self._still_says(note, each) for each in lost) and audited.undated
        held = next(filter(None, lacks), "") or (lost and audited.unchecked) or undated
        unknown = held or max(waits.values(), default="") or audited.unchecked
        return Doubting(tuple(doubts), frozenset(reported), frozenset(dismissed), unknown, bool(held))

    def _still_says(self, note: Note, doubt_id: str) -> bool:
        from stilltrue.prose.engine import possible_ids
        from stilltrue.review.callouts.sentences import still_says

        cache = self._vault.cache
        return doubt_id in possible_ids(note, cache) and still_says(note, note.word(QUOTE), cache)

    def _why_not_clear(self, note: Note, origin: StoredCause, is_same: bool) -> str:
        """`is_same` where the doubt is gone and its sentence is not: then the code has come back."""
        holding = (each for each in self._repos.all if each.at(origin.commit))
        try:
            if (repo := self._repos.get(origin.repo) or next(holding, None)) is None:
                return absent_repo(origin.repo)
            stamp = Stamp("", "", "", origin.unpushed and is_same, origin.commit)
            if lack := why_behind(repo, stamp, "", lambda _: self._history.written_by(note, str(origin))):
                return lack
            is_ahead = is_same and repo.unpushed and not origin.unpushed
            if is_ahead and repo.at(origin.commit) and repo is not self._repos.around(self._vault.root):
                return f"{repo.name} has unpushed commits, which may be all that ends a doubt. Push them"
        except (TextError, GitError) as error:
            return str(error)
        return ""

    def _why_not_again(self, note: Note, doubt: "Doubt") -> str:
        """A cleared note bears no stamp. Its history tells if another machine saw the code come back."""
        from stilltrue.prose.limits import SHALLOW_VAULT

        if self.audited[note.path].unchecked == SHALLOW_VAULT:
            return SHALLOW_VAULT  # the sentence may be younger than the note's `date`
        repo = self._repos.get(doubt.repo)
        if not repo or not repo.remotes or not doubt.commit:
            return ""
        report = [str(StoredCause(doubt.repo, doubt.commit)), doubt.id]
        line = note.text.split("\n")[doubt.line - 1].strip()
        if self._history.has_dropped(note, report, line, repo.fetched_at):
            return f"{repo.name} was last fetched before a doubt about it was cleared. Run `git fetch` there"
        return ""
