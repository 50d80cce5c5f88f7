"""A migration's plan: what it would write, and what the person who decides should know."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from stilltrue.changes.plan import Change, Move, Plan
from stilltrue.errors import StilltrueError
from stilltrue.vault.vault import Vault
from stilltrue.wording import counted, listed

_MOST_LISTED = 200


class Skipped(NamedTuple):
    """Something that the migration leaves alone, and why."""

    path: str
    line: int
    reason: str
    candidates: tuple[str, ...] = ()

    def __str__(self) -> str:
        choice = f" ({', '.join(self.candidates)})" if self.candidates else ""
        return f"{self.path}:{self.line}: {self.reason}{choice}"


def titled_lists(lists: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    """A warning for each list that is not empty, under its title."""
    return tuple(title + listed(items, _MOST_LISTED) for title, items in lists.items() if items)


@dataclass(frozen=True)
class Migration:
    """A plan. Building one writes nothing, and `print` shows it."""

    message: str  # of the commit
    changes: tuple[Change, ...] = ()  # a file that moves is named by its old path
    moves: tuple[Move, ...] = ()
    summary: tuple[str, ...] = ()  # sentences about the whole
    warnings: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    details: Mapping[str, Any] = field(default_factory=dict)  # this migration's own JSON keys
    bystanders: tuple[str, ...] = ()  # they link to a file that moves, so Obsidian may touch them

    # For a plan that depends on files that it does not change: any note may gain a link.
    replan: Callable[[Vault], "Migration"] | None = field(default=None, repr=False, compare=False)

    def __bool__(self) -> bool:
        return bool(self.changes or self.moves)

    def __str__(self) -> str:
        remarks = (*(f"Skipped {item}" for item in self.skipped), *self.warnings, *self.summary)
        return "\n".join((*self.diff(), *remarks, self.totals()))

    @property
    def plan(self) -> Plan:
        return Plan(self.message, self.changes, self.moves)

    def renewed(self, vault: Vault) -> "Migration":
        """This plan for the vault as it is now, or StilltrueError if that would be another plan."""
        moved = dict(self.moves)
        is_written = all(vault.read(moved.get(path, path)) == new for path, _, new in self.changes)
        files = set(vault.files)
        if is_written and not files & moved.keys():
            return Migration(self.message)
        renewed = self.replan(vault) if self.replan else self
        if renewed.plan._replace(message=self.message) != self.plan:
            raise StilltrueError("The vault has changed since this plan was built. Build it again.")
        return replace(renewed, message=self.message)

    def diff(self) -> Iterator[str]:
        """The changes as a unified diff, then the moves."""
        for change in self.changes:
            yield from change.diff()
        yield from self.move_lines()

    def move_lines(self) -> list[str]:
        return [f"rename {old} -> {new}" for old, new in self.moves]

    def totals(self) -> str:
        steps = ((len(self.moves), "to rename"), (len(self.changes), "to edit"))
        parts = [f"{counted(number, 'file')} {verb}" for number, verb in steps if number]
        return f"Plan: {', '.join(parts)}." if parts else "Nothing to change."
