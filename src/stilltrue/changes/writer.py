"""Apply plans to a vault: one run at a time, file by file, then one commit."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from stilltrue.cache import digest
from stilltrue.changes.commit import NO_GIT, commit_paths, refuse_during_operation
from stilltrue.changes.files import CHANGED_MEANWHILE, FileReplacer, attempt
from stilltrue.changes.hidden import OUTSIDE_SPARSE, SHOW_AGAIN
from stilltrue.changes.journal import Journal
from stilltrue.changes.ledger import Ledger
from stilltrue.changes.obstacles import refuse_conflicted, refuse_git_obstacles, touched_paths
from stilltrue.changes.outcome import Outcome
from stilltrue.changes.plan import Change, Plan
from stilltrue.changes.transaction import Transaction
from stilltrue.errors import Problem, StilltrueError, TextError
from stilltrue.git.checkout import Checkout
from stilltrue.paths import folders_of, real_path, state_folder
from stilltrue.safe_files import make_private_folder
from stilltrue.vault.note import CONFLICTED, conflict_line
from stilltrue.wording import listed

if TYPE_CHECKING:
    from stilltrue.obsidian.client import Client

LOCK_WAIT_SECONDS = 30
_LEDGER = "uncommitted.json"
_MESSAGES = "uncommitted-messages.txt"


class Writer:
    """Get one from `writing`, before reading the vault, so that no other run writes in between."""

    def __init__(self, root: Path, checkout: Checkout | None, state: Path) -> None:
        self.root, self.checkout = root, checkout
        self.state = state  # a folder for this vault's lock and bookkeeping, never synced
        self.files = FileReplacer(root, state)
        self.outcome = Outcome()
        self._operations: dict[str, str | None] = {}  # by folder, what is under way in its own repository
        self._transaction = Transaction(root, checkout, self.files, Journal(state), self.outcome)

    @cached_property
    def ledger(self) -> Ledger | None:
        return Ledger(self.checkout, self.state / _LEDGER) if self.checkout else None

    def write(self, changes: Iterable[Change], settle: float = 0, are_ours: bool = True) -> list[Change]:
        """Make each change that still can be made, and return those. The others become problems.

        Changes that are not ours count as the user's own edits, which no later run commits.
        """
        wanted = [
            change for change in changes if change.old != change.new and self._may_write(change, settle)
        ]
        if not wanted:
            return []
        if self.checkout:
            refuse_during_operation(self.checkout)
        shared = set(self.ledger.record(map(self._behind_links, wanted)) if are_ours and self.ledger else ())
        done = {}
        for change, draft in zip(wanted, self.files.prepare_each(wanted), strict=True):
            try:
                self.files.install(draft())
                done[change.path] = change
            except TextError as error:
                self.outcome.problems.append(error.at(change.path))
        for path in self.files.finish():
            done.pop(path, None)
            self.outcome.problems.append(Problem(path, 1, CHANGED_MEANWHILE))
        self._report_second_versions()
        self.outcome.written += done
        self._report_left_out([path for path in done if shared and self.files.real_path(path) in shared])
        self._report_other_repositories(list(done))
        return list(done.values())

    def _may_write(self, change: Change, settle: float) -> bool:
        try:
            if line := conflict_line((change.old or b"").decode(errors="replace")):
                raise TextError(CONFLICTED, line)
            if change.old is None and self.ledger and self.ledger.hidden.is_taken(change.path):
                raise TextError(OUTSIDE_SPARSE)
            self._refuse_inner_operation(change.path)
            file = self.files.target(change.path)
            if change.old is None and file.with_name(f".{file.name}.icloud").exists():
                raise TextError("iCloud has a file of this name that is not downloaded. Download it")
        except TextError as error:
            self.outcome.problems.append(error.at(change.path))
            return False
        with suppress(OSError):
            if settle and abs(time.time() - file.stat().st_mtime) < settle:
                self.outcome.unsettled.append(change.path)
                return False
        return True

    def _refuse_inner_operation(self, path: str) -> None:
        """Our change would stop a rebase in a submodule, or be lost when a merge there is given up."""
        for folder in folders_of([path]):
            if folder not in self._operations:
                inner = Checkout.at(self.root / folder)
                self._operations[folder] = inner.operation() if inner else None
            if operation := self._operations[folder]:
                raise TextError(f"a git {operation} is under way in {folder}. Finish it, and run again")

    def _behind_links(self, change: Change) -> Change:
        return change._replace(path=self.files.real_path(change.path))

    def _report_left_out(self, paths: list[str]) -> None:
        marked = [path for path in paths if self.ledger and self.ledger.hidden.is_marked(path)]
        self.outcome.left_out += [path for path in paths if path not in marked]
        if marked:
            self.outcome.warnings.append(
                f"Written but not committed, as git is told to overlook them. {SHOW_AGAIN} undoes that:"
                + listed(marked)
            )

    def _report_other_repositories(self, paths: list[str]) -> None:
        """Name the notes in a submodule or a nested clone, whose branch is not ours to commit on."""
        if not self.checkout:
            return
        inner = [folder for folder in folders_of(paths) if (self.root / folder / ".git").exists()]
        prefixes = tuple(f"{folder}/" for folder in inner)
        if notes := [path for path in paths if path.startswith(prefixes)]:
            self.outcome.warnings.append(
                "Written but not committed, as they are in a git repository of their own. Commit them there:"
                + listed(notes)
            )

    def _report_second_versions(self) -> None:
        while self.files.scratch.second_versions:
            path = self.files.scratch.second_versions.pop()
            self.outcome.warnings.append(f"A note was saved as we replaced it. Merge {path} into it.")

    def committable(self, changes: list[Change]) -> list[Change]:
        """Those that a commit's message may name. An untracked or ignored note's name is private."""
        ledger, left_out = self.ledger, set(self.outcome.left_out)
        return [each for each in changes if ledger and ledger.base(each.path) and each.path not in left_out]

    def commit(self, message: str, allow_empty: bool = False) -> None:
        """Commit what we wrote, and what an earlier run wrote and could not commit."""
        if not self.checkout or not self.ledger:
            if self.outcome.written:
                self.outcome.warnings.append(NO_GIT)
            return
        # A message that must be kept, such as a reviewer's reason, waits here until it is in a commit.
        waiting = self.state / _MESSAGES
        earlier = waiting.read_text(encoding="utf-8") if waiting.exists() else ""
        if allow_empty or earlier or self.ledger.ready():
            message = f"{message}\n\n{earlier}".strip()
            keeps_message = allow_empty or bool(earlier)
            commit = commit_paths(self.checkout, self.ledger.ready, message, allow_empty=keeps_message)
            if commit.id:
                waiting.unlink(missing_ok=True)
            elif allow_empty:
                waiting.write_text(message, encoding="utf-8")
            self.outcome.commit = commit.id
            self.outcome.warn(commit.warnings)
            del self.ledger

    def apply(self, plan: Plan, commit: bool = True, is_ours: bool = True) -> Outcome:
        """For a command about a few notes: write all of them or none, and commit."""
        done = self.write(plan.changes, are_ours=is_ours)
        if problems := list(self.outcome.problems):
            self.write(Change(path, new, old) for path, old, new in done if old is not None)
            for path, old, new in done:
                if old is None:
                    with suppress(TextError):
                        self.files.remove(path, new)
            raise StilltrueError("Not done:" + listed(f"{problem}." for problem in problems))
        if commit:
            self.commit(plan.message, allow_empty=plan.keeps_message and bool(done))
        return self.outcome

    def migrate(
        self, plan: Plan, app: "Client | None" = None, verify: Callable[[], None] | None = None
    ) -> Outcome:
        """Make all of a plan or none, as a commit of its own. `verify` may object before the commit."""
        if not plan.moves and all(change.old == change.new for change in plan.changes):
            return self.outcome
        plan = plan._replace(changes=tuple(attempt(c.path, self._behind_links, c) for c in plan.changes))
        refuse_conflicted(plan)
        if self.checkout and self.ledger:
            refuse_during_operation(self.checkout)
            refuse_git_obstacles(plan, self.checkout, self.ledger)
            self._commit_earlier_writes(self.checkout, self.ledger, plan)
            del self.ledger
        try:
            self._transaction.run(plan, app, verify)
        except StilltrueError as error:
            self._report_second_versions()
            raise StilltrueError("\n".join([str(error), *self.outcome.warnings])) from error
        return self.outcome

    def _commit_earlier_writes(self, checkout: Checkout, ledger: Ledger, plan: Plan) -> None:
        """Reverting the migration must not take these with it."""
        if earlier := [path for path in touched_paths(plan) if ledger.status(path)]:
            commit_paths(checkout, lambda: earlier, "Commit earlier stilltrue changes")
        existing = {*(path for path, old, new in plan.changes if old not in (None, new)), *dict(plan.moves)}
        if unknown := sorted(path for path in existing if not ledger.base(path) and path not in earlier):
            self.outcome.warnings.append(
                "git does not track these, so `git revert` will not put them back:" + listed(unknown)
            )

    def recover(self) -> None:
        self._transaction.recover()
        self._report_second_versions()


def _state_of(root: Path, checkout: Checkout | None) -> Path:
    if checkout:
        return checkout.git_dir / "stilltrue" / digest(checkout.prefix, digits=8)
    return state_folder() / "vaults" / digest(str(root), digits=16)


@contextmanager
def writing(root: Path, checkout: Checkout | None = None) -> Iterator[Writer]:
    """Hold the vault's lock, and settle an interrupted migration. Refuses during a merge or rebase.

    The caller's `checkout` of the vault may have listed the last commit already.
    """
    from filelock import FileLock, Timeout

    root = real_path(root)
    if not checkout or (checkout.git.folder, checkout.tip) != (root, "HEAD"):
        checkout = Checkout.around(root)
    state = _state_of(root, checkout)
    if checkout:
        state.mkdir(parents=True, exist_ok=True)  # as open as the repository, which a group may share
    else:
        make_private_folder(state)
    lock = FileLock(state / "lock")
    try:
        lock.acquire(timeout=LOCK_WAIT_SECONDS)
    except Timeout as error:
        raise StilltrueError(f"Another stilltrue is writing to {root}. Run again when it ends.") from error
    try:
        if checkout:
            refuse_during_operation(checkout)
        writer = Writer(root, checkout, state)
        writer.files.scratch.check_room()
        writer.recover()
        yield writer
    finally:
        lock.release()
        if checkout:
            checkout.git.close()


def migration_obstacle(root: Path, checkout: Checkout | None, plan: Plan) -> str | None:
    """Why `Writer.migrate` would not make this plan as it stands. Writes nothing."""
    state = _state_of(root, checkout)
    if Journal(state).is_open:
        return "Another migration is under way or was interrupted. --apply settles that, and plans afresh."
    try:
        refuse_conflicted(plan)
        if checkout and (plan.changes or plan.moves):
            refuse_git_obstacles(plan, checkout, Ledger(checkout, state / _LEDGER))
    except StilltrueError as error:
        return str(error)
    return None
