"""Make all of a plan or none of it, as one commit, whenever the process dies."""

import hashlib
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from operator import call
from pathlib import Path
from typing import TYPE_CHECKING

from stilltrue.changes.app_moves import AppEdits, move_through_app
from stilltrue.changes.commit import DETACHED, NO_GIT, as_git_spells, commit_paths
from stilltrue.changes.files import CHANGED_MEANWHILE, Draft, FileReplacer, attempt
from stilltrue.changes.journal import Journal, JournalEntry
from stilltrue.changes.obstacles import touched_paths
from stilltrue.changes.outcome import Outcome
from stilltrue.changes.plan import Change, Move, Plan
from stilltrue.changes.undo import without_change
from stilltrue.errors import StilltrueError, TextError
from stilltrue.git.checkout import Checkout
from stilltrue.wording import listed

if TYPE_CHECKING:
    from stilltrue.obsidian.client import Client

_STUCK = "A migration is half made; the next run that writes undoes it."


class Transaction:
    """The plan is recorded first. Unless every step is then made, all are undone: now, or by the next run."""

    def __init__(
        self, root: Path, checkout: Checkout | None, files: FileReplacer, journal: Journal, outcome: Outcome
    ) -> None:
        self._root, self._checkout, self._files = root, checkout, files
        self._journal, self._outcome = journal, outcome

    def run(self, plan: Plan, app: "Client | None" = None, verify: Callable[[], None] | None = None) -> None:
        if self._journal.is_open:
            raise StilltrueError(
                "An earlier migration is not committed yet, as the vault's HEAD is detached. "
                "Run `git switch BRANCH`, or commit it yourself, and run again."
            )
        entry = JournalEntry(plan, self._digests(plan), app is not None)
        head = self._checkout.head() if self._checkout else None
        try:
            self._make(entry, app)
            if verify:
                verify()
        except (StilltrueError, OSError, KeyboardInterrupt) as error:
            doubts = self._undo(entry)
            if isinstance(error, KeyboardInterrupt):
                raise
            raise StilltrueError(f"{error}\n{doubts or 'Nothing was changed.'}") from error
        self._journal.mark_written()
        moved = dict(plan.moves)
        changed = (moved.get(path, path) for path, old, new in plan.changes if old != new)
        self._outcome.written += sorted({*changed, *moved.values()})
        self._outcome.commit = self._commit(entry)
        if not self._checkout:
            self._outcome.warnings.append(NO_GIT)
        elif self._checkout.git.ask("rev-parse", "HEAD~" if self._outcome.commit else "HEAD") != head:
            self._outcome.warnings.append(
                "Another program, such as obsidian-git, committed during the migration and may have taken "
                f"part of it. To undo the migration, look at every commit since {(head or 'the first')[:9]}."
            )

    def recover(self) -> None:
        """Commit a migration of which every step was made, and undo any other."""
        if not self._journal.is_open:
            return
        entry = self._journal.read()
        subject = entry.plan.message.partition("\n")[0]
        if self._journal.is_written or self._is_made(entry):
            self._journal.mark_written()
            commit = self._commit(entry)
            if not self._journal.is_open:
                ending = f"is now committed as {commit[:7]}" if commit else "is complete"
                self._outcome.warnings.append(f"An interrupted migration ({subject}) {ending}.")
        else:
            doubts = self._undo(entry)
            self._outcome.warnings.append(
                f"An interrupted migration ({subject}) was undone. {doubts}".strip()
            )

    def _make(self, entry: JournalEntry, app: "Client | None") -> None:
        plan = entry.plan
        if app:
            self._journal.open(entry)
            self._install(self._drafts(move_through_app(app, self._files, plan)))
            return
        # Drafts first: a full disk or a read-only note then stops us before any note has changed.
        drafts = self._drafts(plan.changes)
        self._journal.open(entry)
        self._install(drafts)
        for move in plan.moves:
            attempt(move.old, self._files.move, move)

    def _drafts(self, changes: Iterable[Change]) -> list[Draft]:
        wanted = [change for change in changes if change.old != change.new]
        drafts = zip(wanted, self._files.prepare_each(wanted), strict=True)
        return [attempt(change.path, call, draft) for change, draft in drafts]

    def _install(self, drafts: list[Draft]) -> None:
        for draft in drafts:
            attempt(draft.change.path, self._files.install, draft)
        if restored := self._files.finish():
            raise StilltrueError(f"{restored[0]}: {CHANGED_MEANWHILE}.")

    def _is_made(self, entry: JournalEntry) -> bool:
        """Also when a person or another machine has finished it, and notes have been edited since."""
        plan, moved = entry.plan, dict(entry.plan.moves)
        app = AppEdits(plan.moves) if entry.through_app else None

        def is_written(change: Change) -> bool:
            path, old, new = change
            current = self._files.read(moved.get(path, path))
            if current is None or old is None:
                return (current, old) != (None, None)
            if current != new and app and app.explain(path, old, current):
                return False  # the app's work, which we never got to check
            return current == new or without_change(current, new, old)[0] == current

        return all(map(self._files.has_moved, plan.moves)) and all(map(is_written, plan.changes))

    def _commit(self, entry: JournalEntry) -> str | None:
        """Commit the migration and close its journal. On a detached HEAD both wait for a later run."""
        if self._checkout and not self._checkout.branch() and self._is_uncommitted(entry, self._checkout):
            self._outcome.warn([DETACHED])
            return None
        commit = self._commit_untouched(entry.plan, entry.digests)
        self._journal.close()
        return commit

    def _is_uncommitted(self, entry: JournalEntry, checkout: Checkout) -> bool:
        """False once the user has committed the migration, or has thrown it away."""
        uncommitted = checkout.uncommitted()
        if any(as_git_spells(path, uncommitted) in uncommitted for path in touched_paths(entry.plan)):
            return True
        # Where git ignores case, its status does not show a change of case.
        tracked = checkout.committed_blobs()
        return any(move.old in tracked and self._files.has_moved(move) for move in entry.plan.moves)

    def _commit_untouched(self, plan: Plan, digests: dict[str, str]) -> str | None:
        """Commit the steps whose files are as the plan leaves them."""
        if not self._checkout:
            return None
        moved = dict(plan.moves)
        edited: set[str] = set()

        def ready() -> list[str]:
            changes = [change for change in plan.changes if change.path not in moved]
            moves = [move for move in plan.moves if move.old in digests]
            edited.clear()
            edited.update(path for path, _, new in changes if self._files.read(path) != new)
            for move in moves:
                if not self._files.has_moved(move) or self._digest(move.new) != digests[move.old]:
                    edited.add(move.new)
            paths = [change.path for change in changes if change.path not in edited]
            return paths + [path for move in moves if move.new not in edited for path in move]

        commit = commit_paths(self._checkout, ready, plan.message, plan.moves)
        uncommitted = self._checkout.uncommitted() if edited else {}
        self._outcome.left_out += sorted(p for p in edited if as_git_spells(p, uncommitted) in uncommitted)
        self._outcome.warn(commit.warnings)
        return commit.id

    def _undo(self, entry: JournalEntry) -> str:
        """Returns a sentence on what could not be put back, if anything."""
        plan, doubts = entry.plan, []
        self._files.finish()
        if not self._journal.is_open:
            return ""
        for move in plan.moves:
            if self._files.has_moved(move):
                attempt(move.new, self._files.move, Move(move.new, move.old), _STUCK)
            elif not move.is_respelling and os.path.lexists(self._root / move.new):
                doubts.append(f"{move.new} (beside {move.old})")
            self._files.prune(move.new)
        app = AppEdits(plan.moves) if entry.through_app else None
        doubts += [change.path for change in plan.changes if not self._take_back(change, app)]
        doubts += self._files.finish()
        self._commit_undoing(entry)
        self._journal.close()
        if not doubts:
            return ""
        return "These were edited meanwhile and may still hold part of it. Check them:" + listed(doubts)

    def _take_back(self, change: Change, app: AppEdits | None) -> bool:
        path, old, new = change
        for _ in range(5):  # an editor may be saving it
            current = self._files.read(path)
            if current is None or current == old:
                return True
            try:
                if old is None:
                    self._files.remove(path, new)
                    return True
                ours = current == new or (app is not None and app.explain(path, old, current))
                restored, whole = (old, True) if ours else without_change(current, old, new)
                if restored != current:
                    self._files.write(Change(path, current, restored))
                return whole and (ours or not app)
            except TextError as error:
                if str(error) != CHANGED_MEANWHILE:
                    raise StilltrueError(f"{path}: {error}. {_STUCK}") from error
        return False

    def _commit_undoing(self, entry: JournalEntry) -> None:
        """A backup may have committed the half that was made."""
        plan, moved = entry.plan, dict(entry.plan.moves)
        originals = {path: old for path, old, _ in plan.changes if old is not None}
        changes = tuple(Change(path, None, old) for path, old in originals.items() if path not in moved)
        digests = {
            moved[path]: hashlib.sha256(originals[path]).hexdigest() if path in originals else digest
            for path, digest in entry.digests.items()
        }
        moves = tuple(Move(move.new, move.old) for move in plan.moves)
        left_out = list(self._outcome.left_out)
        with suppress(StilltrueError):  # the files are right, and the backup will commit them too
            self._commit_untouched(
                Plan(f"Undo an unfinished migration\n\n{plan.message}", changes, moves), digests
            )
        self._outcome.left_out = left_out

    def _digests(self, plan: Plan) -> dict[str, str]:
        tracked = self._checkout.committed_blobs() if self._checkout and plan.moves else {}
        contents = {change.path: change.new for change in plan.changes}
        return {
            old: hashlib.sha256(contents[old]).hexdigest() if old in contents else self._digest(old)
            for old, _ in plan.moves
            if as_git_spells(old, tracked) in tracked
        }

    def _digest(self, path: str) -> str:
        try:
            with (self._root / path).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except OSError:
            return ""
