"""Files that a commit deleted or renamed while links still lead to them, from the vault's git history."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stilltrue.cache import digest
from stilltrue.git.checkout import Checkout
from stilltrue.git.log import Commit, listing
from stilltrue.hygiene.vault_links import VaultLinks
from stilltrue.paths import composed, folded
from stilltrue.vault.links.resolver import Resolver
from stilltrue.vault.markdown.link_syntax import reported

_SHORT = 12


class Removal(NamedTuple):
    path: str
    commit: str
    day: str
    subject: str
    last_in: str  # the revision that still has the file
    renamed_to: str | None
    moved_folder: str  # the innermost folder around it from which that commit moved a file elsewhere
    links: list[str]  # as Obsidian reports them
    sources: list[str]


def history_state(checkout: Checkout | None) -> str:
    """Equal where git would give the same answers, and empty for a vault with no commit."""
    head = checkout and checkout.head()
    return digest(head, checkout.prefix, checkout.location.shallow()) if checkout and head else ""


def linked_removals(survey: VaultLinks, state: str) -> list[Removal]:
    """Sorted by path. The log is read only if a link is unresolved, and never once per file."""
    broken = {(target, source) for source, _, target in survey.broken}
    checkout = survey.vault.checkout
    if not (checkout and state and broken):
        return []
    cache = survey.vault.cache
    deleted = cache.remember(
        f"{state} deleted", lambda: {path: tuple(commit) for path, commit in checkout.deletions().items()}
    )
    key = digest(state, str(sorted(broken)), "\0".join(survey.vault.files))
    wanted = cache.remember(key, lambda: _still_linked(deleted, survey.vault.files, broken))
    if not wanted:
        return []
    commits = {path: Commit._make(deleted[path]) for path in sorted(wanted, key=composed)}
    fates = cache.remember(digest(state, *commits), lambda: _fates(checkout, commits))
    return [
        Removal(
            path,
            commit.id[:_SHORT],
            commit.authored_day,
            commit.subject,
            *fates[path],
            sorted({link for link, _ in wanted[path]}),
            sorted({source for _, source in wanted[path]}, key=composed),
        )
        for path, commit in commits.items()
    ]


def _still_linked(
    deleted: Iterable[str], files: list[str], broken: set[tuple[str, str]]
) -> dict[str, list[tuple[str, str]]]:
    present = set(map(folded, files))
    resolver = Resolver(path for path in deleted if folded(path) not in present)
    wanted = defaultdict(list)
    for target, source in broken:
        if path := resolver.resolve(target, source):
            wanted[path].append((reported(target), source))
    return dict(wanted)


def restore_command(removals: list[Removal], folders: set[str]) -> str:
    """For files that one commit deleted, run in the vault. A folder not among `folders` is restored whole."""
    paths = sorted({_topmost_missing(removal, folders) for removal in removals})
    is_pattern = any(path[0] == ":" or letter in path for path in paths for letter in "*?[\\")
    source = removals[0].last_in
    words = ["git", *(["--literal-pathspecs"] if is_pattern else []), "restore", "--source"]
    return " ".join(
        [*words, source if "~" in source else shlex.quote(source), "--", *map(shlex.quote, paths)]
    )


def is_cut_off(checkout: Checkout, commit: str) -> bool:
    """Whether this is a shallow clone that cannot see what the commit changed."""
    return bool(checkout.location.shallow()) and checkout.git.read(f"{commit}~1") is None


def _fates(checkout: Checkout, commits: dict[str, Commit]) -> dict[str, tuple[str, str | None, str]]:
    """For each path, its `last_in`, `renamed_to` and `moved_folder`."""
    ids = listing({commit.id for commit in commits.values()})
    log = checkout.log("--no-walk", "--stdin", "--diff-filter=R", merges="each", renames=50, stdin=ids)
    moves = ((commit.id, old.path, new) for commit in log for new, _, (old,) in commit.changes)
    # Obsidian deletes a note by moving it into `.trash`.
    renamed = {(commit, old): new for commit, old, new in moves if "/." not in "/" + new}
    moved = {(commit, folder) for commit, old in renamed for folder in _folders_down(old)}
    return {
        path: (
            _last_in(checkout, commit, path),
            renamed.get((commit.id, path)),
            max((folder for folder in _folders_down(path) if (commit.id, folder) in moved), default=""),
        )
        for path, commit in commits.items()
    }


def _last_in(checkout: Checkout, commit: Commit, path: str) -> str:
    for number, parent in enumerate(commit.parents[1:] if "\n" not in path else (), 2):
        has_it = [checkout.git.read(f"{side}:./{path}") is not None for side in (commit.parents[0], parent)]
        if has_it == [False, True]:
            return f"{commit.id[:_SHORT]}^{number}"
    return f"{commit.id[:_SHORT]}~1"


def _folders_down(path: str) -> Iterator[str]:
    return (path[:index] for index, letter in enumerate(path) if letter == "/")


def _topmost_missing(removal: Removal, folders: set[str]) -> str:
    """To restore a folder that was moved would make a second copy of its notes."""
    deleted = (folder for folder in _folders_down(removal.path) if len(folder) > len(removal.moved_folder))
    return next((folder for folder in deleted if composed(folder) not in folders), removal.path)
