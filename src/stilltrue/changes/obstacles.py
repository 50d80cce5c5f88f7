"""What would keep a migration from being one commit that `git revert` undoes."""

from stilltrue.changes.commit import needs_whole_index, refuse_staged
from stilltrue.changes.ledger import Ledger
from stilltrue.changes.plan import Plan
from stilltrue.errors import StilltrueError
from stilltrue.git.checkout import Checkout
from stilltrue.vault.note import CONFLICTED, conflict_line
from stilltrue.wording import listed


def touched_paths(plan: Plan) -> list[str]:
    return sorted(
        {*(change.path for change in plan.changes), *(path for move in plan.moves for path in move)}
    )


def refuse_conflicted(plan: Plan) -> None:
    conflicted = [
        f"{path}:{line}: {CONFLICTED}."
        for path, old, new in plan.changes
        if old and old != new and (line := conflict_line(old.decode(errors="replace")))
    ]
    if conflicted:
        raise StilltrueError("The migration cannot be applied:" + listed(conflicted, 50))


def refuse_git_obstacles(plan: Plan, checkout: Checkout, ledger: Ledger) -> None:
    ledger.hidden.refuse_migration(touched_paths(plan), plan.moves)
    if edited := [path for path in touched_paths(plan) if _is_edited(path, checkout, ledger)]:
        raise StilltrueError(
            "The migration would change files that hold uncommitted edits. Commit these first:"
            + listed(edited, 50)
        )
    if ignored := checkout.ignored([move.new for move in plan.moves if ledger.base(move.old)]):
        raise StilltrueError(
            "git ignores these paths, so the files would drop out of the repository. "
            "Choose others, or change .gitignore:" + listed(ignored)
        )
    if needs_whole_index(checkout, plan.moves):
        refuse_staged(checkout)


def _is_edited(path: str, checkout: Checkout, ledger: Ledger) -> bool:
    if not ledger.status(path):
        return False
    file = checkout.git.folder / path
    return not file.is_file() or ledger.holds_user_edits(path, file.read_bytes())
