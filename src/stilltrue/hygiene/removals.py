"""Files that a commit deleted or renamed while links still lead to them, from the vault's git history."""

import os
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stilltrue.cache import digest
from stilltrue.git.checkout import Checkout
from stilltrue.git.process import GitError, common_dir
from stilltrue.hygiene.survey import Survey
from stilltrue.vault.links.resolver import Resolver
from stilltrue.vault.markdown.link_syntax import reported
from stilltrue.vault.vault import composed, folded

# Everything that a user's git settings could change is spelled out, so that every clone reads the same.
_LOG = ("log", "-m", "-z", "--name-status", "--relative", "--encoding=UTF-8", "--format=%H%n%P%n%as%n%s")
_SHORT = 12
_COMMIT_ID = re.compile(rb"[0-9a-f]{40}|[0-9a-f]{64}")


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


class _Commit(NamedTuple):
    id: str
    parents: list[str]
    day: str
    subject: str


class History(NamedTuple):
    checkout: Checkout
    state: str  # equal where git would give the same answers


def history_of(root: Path) -> History | None:
    """None for a vault with no commit."""
    checkout = Checkout.around(root)
    head = checkout and (_plain_head(checkout) or checkout.head())
    if not checkout or not head:
        return None
    return History(checkout, digest(head, checkout.prefix, _shallow(checkout)))


def linked_removals(survey: Survey, history: History) -> list[Removal]:
    """Sorted by path. The log is read only if a link is unresolved, and never once per file."""
    broken = {
        (target, source)
        for source, _, target, _, opens in survey.edges
        if not opens and source in survey.reported
    }
    try:
        return _removals(survey, *history, broken) if broken else []
    finally:
        history.checkout.git.close()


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
    return bool(_shallow(checkout)) and checkout.git.read(f"{commit}~1") is None


def _removals(survey: Survey, checkout: Checkout, state: str, broken: set[tuple[str, str]]) -> list[Removal]:
    cache = survey.vault.cache
    deleted = cache.remember(f"{state} deleted", lambda: _deletions(checkout))
    present = set(map(folded, survey.vault.files))
    resolver = Resolver(path for path in deleted if folded(path) not in present)
    wanted = defaultdict(list)
    for target, source in broken:
        if path := resolver.resolve(target, source):
            wanted[path].append((reported(target), source))
    if not wanted:
        return []
    commits = {path: _Commit._make(deleted[path]) for path in sorted(wanted, key=composed)}
    fates = cache.remember(digest(state, *commits), lambda: _fates(checkout, commits))
    return [
        Removal(
            path,
            commit.id[:_SHORT],
            commit.day,
            commit.subject,
            *fates[path],
            sorted({link for link, _ in wanted[path]}),
            sorted({source for _, source in wanted[path]}, key=composed),
        )
        for path, commit in commits.items()
    ]


def _deletions(checkout: Checkout) -> dict[str, tuple[object, ...]]:
    """The commit that last deleted each file that HEAD lacks."""
    options = ("--no-renames", "--diff-filter=D", "--full-history", "--date-order", "HEAD", "--", ".")
    deleted: dict[str, _Commit] = {}
    for commit, (path,) in _changes(checkout.git.fields(*_LOG, *options)):
        # A merge repeats the deletions of the side that it brings in. It is to blame only if none did it.
        if path not in deleted or len(deleted[path].parents) > 1:
            deleted[path] = commit
    committed = set(checkout.git.fields("ls-tree", "-rz", "--name-only", "HEAD") if deleted else ())
    return {path: tuple(commit) for path, commit in deleted.items() if path not in committed}


def _fates(checkout: Checkout, commits: dict[str, _Commit]) -> dict[str, tuple[str, str | None, str]]:
    """For each path, its `last_in`, `renamed_to` and `moved_folder`."""
    ids = "".join(f"{commit}\n" for commit in sorted({commit.id for commit in commits.values()})).encode()
    question = (*_LOG, "--no-walk", "--stdin", "--diff-filter=R", "-l5000")
    try:
        fields = checkout.git.fields(*question, "-M50%", stdin=ids)
    except GitError:  # a partial clone that cannot fetch the old contents
        fields = checkout.git.fields(*question, "-M100%", stdin=ids)
    # Obsidian deletes a note by moving it into `.trash`.
    renamed = {(commit.id, old): new for commit, (old, new) in _changes(fields) if "/." not in "/" + new}
    moved = {(commit, folder) for commit, old in renamed for folder in _folders_down(old)}
    return {
        path: (
            _last_in(checkout, commit, path),
            renamed.get((commit.id, path)),
            max((folder for folder in _folders_down(path) if (commit.id, folder) in moved), default=""),
        )
        for path, commit in commits.items()
    }


def _last_in(checkout: Checkout, commit: _Commit, path: str) -> str:
    for number, parent in enumerate(commit.parents[1:] if "\n" not in path else (), 2):
        has_it = [checkout.git.read(f"{side}:./{path}") is not None for side in (commit.parents[0], parent)]
        if has_it == [False, True]:
            return f"{commit.id[:_SHORT]}^{number}"
    return f"{commit.id[:_SHORT]}~1"


def _changes(output: list[str]) -> Iterator[tuple[_Commit, list[str]]]:
    fields = iter(output)
    commit = _Commit("", [], "", "")
    for field in fields:
        status = field.strip()
        if "\n" in status:
            name, parents, day, subject = field.lstrip("\n").split("\n", 3)
            commit = _Commit(name, parents.split(), day, subject)
        elif status:
            yield commit, [next(fields) for _ in range(2 if status[0] == "R" else 1)]


def _plain_head(checkout: Checkout) -> str | None:
    """HEAD's commit where files plainly hold it. Starting git is a fifth of a run with nothing to do."""
    try:
        head = (checkout.git_dir / "HEAD").read_bytes().strip()
        if head.startswith(b"ref: refs/heads/"):
            name, shared = head.removeprefix(b"ref: "), common_dir(checkout.git_dir)
            if (loose := shared / os.fsdecode(name)).exists():
                head = loose.read_bytes().strip()
            else:
                packed = (shared / "packed-refs").read_bytes().splitlines()
                head = next((line.split()[0] for line in packed if line.endswith(b" " + name)), b"")
    except OSError:
        return None
    return head.decode() if _COMMIT_ID.fullmatch(head) else None


def _shallow(checkout: Checkout) -> bytes:
    file = common_dir(checkout.git_dir) / "shallow"
    return file.read_bytes() if file.is_file() else b""


def _folders_down(path: str) -> Iterator[str]:
    return (path[:index] for index, letter in enumerate(path) if letter == "/")


def _topmost_missing(removal: Removal, folders: set[str]) -> str:
    """To restore a folder that was moved would make a second copy of its notes."""
    deleted = (folder for folder in _folders_down(removal.path) if len(folder) > len(removal.moved_folder))
    return next((folder for folder in deleted if composed(folder) not in folders), removal.path)
