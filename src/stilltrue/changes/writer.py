"""Apply plans to a vault: one run at a time, file by file, then one commit."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from stilltrue.cache import digest
from stilltrue.changes.commit import commit_paths, refuse_during_operation
from stilltrue.changes.files import CHANGED_MEANWHILE, FileReplacer
from stilltrue.changes.ledger import Ledger
from stilltrue.changes.plan import Change, Plan
from stilltrue.config import state_folder
from stilltrue.errors import Problem, StilltrueError, TextError, listed
from stilltrue.vault.checkout import Checkout
from stilltrue.vault.note import CONFLICTED, conflict_line

LOCK_WAIT_SECONDS = 30


@dataclass
class Outcome:
    written: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # written, but they hold the user's edits too
    unsettled: list[str] = field(default_factory=list)  # edited too recently to be written
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    commit: str | None = None


class Writer:
    """Get one from `writing`, before reading the vault, so that no other run writes in between."""

    def __init__(self, root: Path, checkout: Checkout | None, state: Path) -> None:
        self.root, self.checkout = root, checkout
        self.state = state  # a folder for this vault's lock and bookkeeping, never synced
        self.files = FileReplacer(root, state)
        self.outcome = Outcome()

    @cached_property
    def ledger(self) -> Ledger | None:
        return self.checkout and Ledger(self.checkout, self.state / "uncommitted.json")

    def write(self, changes: Iterable[Change], settle: float = 0) -> list[Change]:
        """Make each change that still can be made, and return those. The others become problems."""
        wanted = [
            change for change in changes if change.old != change.new and self._may_write(change, settle)
        ]
        if not wanted:
            return []
        if self.checkout:
            refuse_during_operation(self.checkout)
        shared = set(self.ledger.record(wanted) if self.ledger else ())
        done = {}
        for change in wanted:
            try:
                self.files.write(change)
                done[change.path] = change
            except TextError as error:
                self.outcome.problems.append(error.at(change.path))
        for path in self.files.finish():
            del done[path]
            self.outcome.problems.append(Problem(path, 1, CHANGED_MEANWHILE))
        self.outcome.written += done
        self.outcome.left_out += [path for path in done if path in shared]
        return list(done.values())

    def _may_write(self, change: Change, settle: float) -> bool:
        if line := conflict_line((change.old or b"").decode(errors="replace")):
            self.outcome.problems.append(Problem(change.path, line, CONFLICTED))
            return False
        file = self.root / change.path
        if settle and file.exists() and abs(time.time() - file.stat().st_mtime) < settle:
            self.outcome.unsettled.append(change.path)
            return False
        return True

    def commit(self, message: str) -> None:
        """Commit what we wrote, and what an earlier run wrote and could not commit."""
        if not self.checkout or not self.ledger:
            if self.outcome.written:
                self.outcome.warnings.append("The vault is not in a git repository, so nothing is committed.")
        elif paths := self.ledger.ready():
            commit = commit_paths(self.checkout, paths, message)
            self.outcome.commit = commit.id
            self.outcome.warnings += commit.warnings

    def apply(self, plan: Plan, commit: bool = True) -> Outcome:
        """For a command about a few notes: write all of them or none, and commit."""
        done = self.write(plan.changes)
        if problems := list(self.outcome.problems):
            self.write(
                Change(change.path, change.new, change.old) for change in done if change.old is not None
            )
            raise StilltrueError("Not done:" + listed(f"{problem}." for problem in problems))
        if commit:
            self.commit(plan.message)
        return self.outcome


@contextmanager
def writing(root: Path) -> Iterator[Writer]:
    """Hold the vault's lock. Refuses during a merge or rebase."""
    from filelock import FileLock, Timeout

    checkout = Checkout.around(root)
    if checkout:
        refuse_during_operation(checkout)
        state = checkout.git_dir / "stilltrue" / digest(checkout.prefix, digits=8)
    else:
        state = state_folder() / "vaults" / digest(str(root), digits=16)
    state.mkdir(parents=True, exist_ok=True)
    lock = FileLock(state / "lock")
    try:
        lock.acquire(timeout=LOCK_WAIT_SECONDS)
    except Timeout as error:
        raise StilltrueError(f"Another stilltrue is writing to {root}. Run again when it ends.") from error
    try:
        yield Writer(root, checkout, state)
    finally:
        lock.release()
        if checkout:
            checkout.git.close()
