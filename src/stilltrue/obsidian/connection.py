"""Whether the app serves this vault, and who answers when it does not."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from stilltrue.obsidian.registry import is_same_folder, read_registry
from stilltrue.obsidian.replies import ObsidianError

if TYPE_CHECKING:
    from stilltrue.obsidian.client import Client

T = TypeVar("T")

_OLDEST = (1, 12, 0)
_MISSING = (
    "The Obsidian CLI was not found on PATH. "
    "Install Obsidian 1.12.7 or later, and turn on Settings > General > Advanced > Command line interface"
)


@dataclass
class Backend:
    """The app, where `client` is set, and the files otherwise. Print `warnings` after the last question."""

    choice: str = "builtin"
    client: "Client | None" = None
    warnings: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return "obsidian" if self.client else "builtin"

    def ask(self, question: "Callable[[Client], T]") -> T | None:
        """The app's answer, or None when the files must answer. Only for questions that change nothing."""
        try:
            return question(self.client) if self.client else None
        except ObsidianError as error:
            self.give_up(error)
            return None

    def give_up(self, error: ObsidianError) -> None:
        if self.choice == "obsidian":
            raise ObsidianError(error.cause, f"{error} `--backend builtin` needs no app") from error
        self.client = None
        # The registry still calls a vault open after the app has quit.
        if error.cause != "not running":
            self.warnings.append(f"{error} The built-in backend answers instead.")


def connect(root: Path, choice: str = "auto") -> Backend:
    """`auto` runs nothing unless the app has this vault open. `obsidian` raises if it cannot be served."""
    backend = Backend(choice)
    if choice == "obsidian" or (choice == "auto" and is_open_in_app(root)):
        try:
            backend.client = open_client(root, may_launch=choice == "obsidian")
        except ObsidianError as error:
            backend.give_up(error)
    return backend


def is_open_in_app(root: Path) -> bool:
    entry = read_registry().find(root)
    return entry is not None and entry.is_open


def open_client(root: Path, may_launch: bool = False) -> "Client":
    """A client whose answers are about `root`, or ObsidianError. This opens the vault's window if closed."""
    from stilltrue.obsidian.client import Client
    from stilltrue.obsidian.executable import find_executables, launches_app

    selector = read_registry().selector(root)
    failures = []
    for program in find_executables():
        if not may_launch and launches_app(program):
            continue
        try:
            return _confirmed(Client(program, root, selector))
        except ObsidianError as error:
            if error.cause not in ("garbled", "missing"):
                raise
            failures.append(error)  # another program of that name, perhaps
    raise failures[0] if failures else ObsidianError("missing", _MISSING)


def _confirmed(client: "Client") -> "Client":
    if client.version.app < _OLDEST:
        raise ObsidianError("too old", f"Obsidian {client.version} is too old. Install 1.12.7 or later")
    answering = client.vault_path()
    if not is_same_folder(answering, client.root):
        raise ObsidianError(
            "wrong vault",
            f"Obsidian answered for another vault, {str(answering)[:200]}, not for {client.root}. "
            'Open this one with "Open folder as vault"',
        )
    return client
