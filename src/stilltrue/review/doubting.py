"""Which doubts stand against a note once its answer is taken in, and whether this clone may say so."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import TextError
from stilltrue.git.process import GitError
from stilltrue.note_history.stamps import StampHistory
from stilltrue.prose.dismissals import all_dismissals, doubt_key, id_of, is_dismissed
from stilltrue.prose.stored_moves import StoredMove
from stilltrue.review.callouts.callout import callout_lines
from stilltrue.review.stored_doubts import StoredCause, reported_origins
from stilltrue.review.tick import shown
from stilltrue.vault.links.linked_headings import LinkedHeadings
from stilltrue.vault.note import Note
from stilltrue.vault.stamps import Stamp
from stilltrue.vault.vault import Vault
from stilltrue.verdicts.clone_state import absent_repo, why_behind

if TYPE_CHECKING:
    from stilltrue.prose.audit import AuditedNote
    from stilltrue.prose.doubt import Doubt


class Doubting(NamedTuple):
    doubts: tuple["Doubt", ...]  # the firm ones that stand, in the order of the text
    reported: frozenset[str]  # the keys that the note reports, and nobody has dismissed
    dismissed: frozenset[str]  # as they are to be stored
    unknown: str = ""  # what this clone lacks, and the remedy
    is_held: bool = False  # so much that the report must stay as it is
    moves: tuple[StoredMove, ...] = ()  # to other repos, where the note's code was followed

    @property
    def still_reported(self) -> list["Doubt"]:
        """The doubts that the note reports, though the code may say something else by now."""
        ids = set(map(id_of, self.reported))
        return [doubt for doubt in self.doubts if doubt.id in ids]

    def dismissing(self, accepted: Collection["Doubt"]) -> "Doubting":
        keys, ids = set(map(doubt_key, accepted)), {doubt.id for doubt in accepted}
        doubts = tuple(doubt for doubt in self.doubts if doubt_key(doubt) not in keys)
        reported = frozenset(key for key in self.reported if id_of(key) not in ids)
        is_held = self.is_held and bool(reported)
        return self._replace(
            doubts=doubts, reported=reported, dismissed=self.dismissed | keys, is_held=is_held
        )


class Doubter:
    """Of a note that was not audited, it only takes the answer in."""

    def __init__(
        self, vault: Vault, repos: Repos, history: StampHistory, audited: Iterable["AuditedNote"]
    ) -> None:
        self._vault, self._repos, self._history = vault, repos, history
        self._headings = LinkedHeadings(vault)
        self.audited = {each.note.path: each for each in audited}

    def judge(self, note: Note, reviewed: bool) -> Doubting:
        origins = reported_origins(note)
        listed = shown(note, origins)
        dismissed = self._dismissed(note, listed if reviewed else set())
        if (audited := self.audited.get(note.path)) is None:
            return Doubting((), frozenset(), frozenset(dismissed))
        # Every machine reads the same wording, so a mark that it excuses goes whatever this clone lacks.
        firm = {each.id for each in audited.firm}
        excused = audited.excused - firm
        reported = set() if reviewed else {key for key in listed - dismissed if id_of(key) not in excused}
        reported_ids = set(map(id_of, reported))
        # What is reported stays, though its kind may be firm no longer: an upgrade rewrites no note.
        # A weak form, or a weak doubt beside a firm one, only shares its id with what was reported.
        kept = reported_ids - audited.excused - firm
        shown_or_firm = (each for each in audited.doubts if each.firm or (each.id in kept and not each.form))
        standing = [each for each in shown_or_firm if not is_dismissed(each, dismissed)]
        waits = {each.id: self._why_not_again(note, each) for each in standing if each.id not in reported_ids}
        doubts = [self._sparing_links(note, each) for each in standing if not waits.get(each.id)]
        standing_ids = {each.id for each in doubts}
        lost = reported_ids - standing_ids
        unedited = self._unedited(note, lost)
        # A tick waits too where this clone has other code than was shown, which may only be older.
        open_keys = reported | {key for key in listed if id_of(key) in standing_ids}
        lacks = (
            self._why_not_clear(note, id_of(key), origins[key], id_of(key) in unedited)
            for key in sorted(open_keys)
        )
        # A copy that cannot date a sentence finds no doubt in it, though the sentence is as it was.
        held = next(filter(None, lacks), "") or (lost and audited.unchecked) or (unedited and audited.undated)
        unknown = held or max(waits.values(), default="") or audited.unchecked
        moves = tuple(move for move, _ in audited.moves)
        return Doubting(tuple(doubts), frozenset(reported), frozenset(dismissed), unknown, bool(held), moves)

    def _sparing_links(self, note: Note, doubt: "Doubt") -> "Doubt":
        """Take out a fix that would change a heading to which links lead."""
        is_linked = doubt.fix and any(self._headings.links_to(note, edit.line) for edit in doubt.fix.edits)
        return doubt._replace(fix=None) if is_linked else doubt

    def _dismissed(self, note: Note, ticked: set[str]) -> set[str]:
        """Return the keys to store: with those just ticked, and without those whose mention has left."""
        stored = all_dismissals(note, self._vault)
        keys, audited = stored | ticked, self.audited.get(note.path)
        if not keys or audited is None:
            return keys
        from stilltrue.prose.engine import ids_and_sentences
        from stilltrue.review.stateless_answers import completed

        found = [*audited.doubts, *audited.dismissed]
        keys, ids = completed(note, stored, ticked, found), {each.id for each in found}
        # To accept a loss while the code lives on elsewhere is not to accept that it goes from there too.
        keys -= {lost for _, lost in audited.moves} - ids
        if audited.unchecked or ids.issuperset(map(id_of, keys)):
            return keys
        ids |= {each for each, _ in ids_and_sentences(note, self._vault.cache)}
        return {key for key in keys if id_of(key) in ids}

    def _unedited(self, note: Note, ids: set[str]) -> set[str]:
        """Return those of the reported doubts that no correction of the note can have ended."""
        if not ids:
            return ids
        from stilltrue.prose.engine import ids_and_sentences
        from stilltrue.review.callouts.sentences import still_quoted

        cache = self._vault.cache
        if not (places := {(each, at) for each, at in ids_and_sentences(note, cache) if each in ids}):
            return set()
        callout = "\n".join(callout_lines(note.text))
        if not callout or "Also in doubt" in callout:  # as release 0.3 wrote: not each sentence is quoted
            return {each for each, _ in places} if any(still_quoted(note, cache)) else set()
        quoted = set(still_quoted(note, cache, {at for _, at in places}))
        return {each for each, at in places if at in quoted}

    def _why_not_clear(self, note: Note, doubt_id: str, origin: StoredCause, is_same: bool) -> str:
        """`is_same` where the doubt is gone and its sentence is not: then the code should have come back."""
        from stilltrue.review.rewritten_history import is_true_again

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
            is_found = any(each.id == doubt_id for each in self.audited[note.path].dismissed)
            is_rewritten = is_same and not is_found and not repo.has_on_branch(origin.commit)
            if is_rewritten and not is_true_again(
                self._vault, self._repos, repo, note, doubt_id, origin.commit
            ):
                return (
                    f"the history of {repo.name} was rewritten, and nothing shows that the sentence is true "
                    "again. Correct it, or tick `still_true`"
                )
        except (TextError, GitError) as error:
            return str(error)
        return ""

    def _why_not_again(self, note: Note, doubt: "Doubt") -> str:
        """A cleared note bears no stamp. Its history tells if another machine saw the code come back."""
        from stilltrue.prose.limits import SHALLOW_VAULT

        if self.audited[note.path].unchecked == SHALLOW_VAULT:
            return SHALLOW_VAULT  # the sentence may be younger than the note's `date`
        repo = self._repos.get(doubt.repo)
        if not repo or not repo.remotes or not doubt.arrival:
            return ""
        report = [str(StoredCause(doubt.repo, doubt.arrival)), doubt_key(doubt)]
        line = note.text.split("\n")[doubt.line - 1].strip()
        if self._history.has_dropped(note, report, line, repo.fetched_at):
            return f"{repo.name} was last fetched before a doubt about it was cleared. Run `git fetch` there"
        return ""
