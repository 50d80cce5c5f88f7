"""How every action writes: it reads the vault under the lock, plans, and hands the plan to the writer."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from stilltrue.changes.outcome import Outcome
from stilltrue.changes.plan import Plan
from stilltrue.changes.writer import Writer, writing
from stilltrue.workspace import Workspace

T = TypeVar("T")
# After "no commit" a later run commits the files. After "hand over" only the user does.
Mode = Literal["commit", "no commit", "hand over", "dry run"]


class Done(NamedTuple, Generic[T]):
    plan: Plan
    outcome: Outcome  # nothing is written in a dry run
    subject: T


def outcome_json(outcome: Outcome) -> dict[str, Any]:
    return {"written": outcome.written, "commit": outcome.commit}


@contextmanager
def locked(workspace: Workspace) -> Iterator[Writer]:
    """What is read inside is read afresh, and no other run writes in between."""
    with writing(workspace.root, workspace.standpoint.checkout) as writer:
        workspace.reread_vault()
        yield writer


@contextmanager
def applying(workspace: Workspace, mode: Mode) -> Iterator[Callable[[Plan], Outcome]]:
    """For a plan about a few notes, of which all are written or none."""
    if mode == "dry run":
        yield lambda _: Outcome()
        return
    with locked(workspace) as writer:
        yield lambda plan: writer.apply(plan, commit=mode == "commit", is_ours=mode != "hand over")
