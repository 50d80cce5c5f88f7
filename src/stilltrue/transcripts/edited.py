"""The edits that were made to one note or one piece of code."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from stilltrue.config import repo_key
from stilltrue.git.log import Commit, read_changes
from stilltrue.git.process import GitError
from stilltrue.paths import composed
from stilltrue.transcripts.conversations import Conversations
from stilltrue.transcripts.places import VAULT
from stilltrue.transcripts.records import RecordedEdit
from stilltrue.vault.vault import Vault


def edits_of_note(conversations: Conversations, vault: Vault, path: str) -> list[RecordedEdit]:
    """Under its former names too."""
    checkout = vault.checkout
    names = _names(checkout.log, path) if checkout else {composed(path)}
    return [edit for edit in conversations.edits if edit.repo == VAULT and edit.path in names]


def edits_of_path(conversations: Conversations, repo: str, path: str) -> list[RecordedEdit]:
    """Of a file, under its former names too, or of all in a folder."""
    found, key = conversations.repos.get(repo), repo_key(repo)
    names = _names(partial(read_changes, found.git), path) if found and path != "." else {path}
    folder = "" if path == "." else f"{path}/"
    edits = (edit for edit in conversations.edits if edit.repo == key)
    return [edit for edit in edits if edit.path in names or edit.path.startswith(folder)]


def _names(log: Callable[..., Iterator[Commit]], path: str) -> set[str]:
    names = {path}
    with suppress(GitError):
        for commit in log("--follow", "--diff-filter=R", paths=[path], renames=50):
            for change in commit.changes:
                names.update(old.path for old in change.before if change.path in names)
    return set(map(composed, names))


def changes_symbol(
    conversations: Conversations, edit: RecordedEdit, parts: tuple[str, ...], watch: str | None = None
) -> bool | None:
    """With `watch`, as an anchor sees it; without, its members count too. None where nothing tells."""
    changed = conversations.symbols(edit)
    if changed is None:
        return None
    if watch is None:
        return any(symbol.parts[: len(parts)] == parts for symbol in changed)
    seen = ("exists", "signature", "body")[: {"exists": 1, "signature": 2}.get(watch, 3)]
    return any(symbol.parts == parts and symbol.watch in seen for symbol in changed)
