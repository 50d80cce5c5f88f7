"""Tie a note to the code that a reference names."""

from contextlib import suppress
from typing import NamedTuple

from stilltrue.changes.plan import Plan, edit_properties, title_for_commit
from stilltrue.code_reference import split_repo
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.scip.definitions import full_name
from stilltrue.codebase.scip.sighting import search_with_index
from stilltrue.codebase.symbols.sources import has_symbols
from stilltrue.codebase.tracking.location import AmbiguousError, CodeLocation, locate
from stilltrue.config import repo_key
from stilltrue.errors import StilltrueError, TextError
from stilltrue.vault.anchors import Anchor, anchor_edits, append_edits, read_anchors
from stilltrue.vault.note import Note
from stilltrue.verdicts.findings import commit_stamp, is_same_code, pending_stamp
from stilltrue.verdicts.scip_anchors import scip_string
from stilltrue.wording import listed
from stilltrue.workspace import Workspace


class Anchored(NamedTuple):
    plan: Plan
    anchor: Anchor


def plan_anchor(workspace: Workspace, note: Note, reference: str, watch: str | None = None) -> Anchored:
    """Add a pinned anchor. One that the note already has keeps its pin, and only takes the new `watch`."""
    vault, repos = workspace.vault, workspace.repos
    repo, code = _find(note, reference.strip(), repos, repos.around(vault.here))
    message = f"stilltrue: anchor {title_for_commit(vault, note)}"
    if old := next((anchor for anchor in read_anchors(note) if _means(anchor, repo, code)), None):
        new = _watching(old, watch, vault.config.watch)
        return Anchored(Plan(message, (edit_properties(note, anchor_edits(note, old, new)),)), new)
    anchor = Anchor(repo.name, code.path, _spelling(code, reference), scip=scip_string(repo, code))
    anchor = _watching(anchor, watch, vault.config.watch)
    merged = None
    with suppress(TextError):
        merged = code.again(repo.judged)
    if merged:
        anchor = anchor._replace(pin=commit_stamp(anchor, merged, repo))
    if not merged or not is_same_code(anchor, merged, code):
        anchor = anchor._replace(pending=pending_stamp(anchor, code, vault.today))
    return Anchored(Plan(message, (edit_properties(note, append_edits(note, [anchor])),)), anchor)


def _watching(anchor: Anchor, watch: str | None, default: str) -> Anchor:
    return anchor._replace(watch=watch, default_watch=default) if watch else anchor.watching(default)


def _find(note: Note, reference: str, repos: Repos, here: Repo | None) -> tuple[Repo, CodeLocation]:
    if not repos.all:
        raise StilltrueError("No code repo is known. Pass --repos DIR, or run this inside the repo.")
    name, rest = split_repo(reference)
    if name and rest and (repos.get(name) or not has_symbols(name)):
        named = here if here and repo_key(here.name) == repo_key(name) else repos.get(name)
        if named is None:
            known = listed(sorted({repo.name for repo in repos.all}), 50)
            raise StilltrueError(f"There is no repo `{name}`. Name its folder with --repos. Known:{known}")
        circles, wanted = [[named]], rest
    else:
        names = [note.word("repo"), note.project, *(anchor.repo for anchor in read_anchors(note))]
        own = [repo for repo in repos.all if repo is repos.get(repo.name)]
        likely = [
            repo
            for repo in own
            if {*map(repo_key, (repo.name, *repo.config.projects))} & {*map(repo_key, names)}
        ]
        circles, wanted = [[here] if here else [], likely, own], reference
    for circle in circles:
        try:
            found = [(repo, code) for repo in circle for code in search_with_index(repo, wanted)]
        except TextError as error:
            raise StilltrueError(f"Cannot anchor `{reference}`: {error}.") from error
        if len(found) == 1:
            return found[0]
        if found:
            names = [
                str(Anchor(repo.name, code.path, code.symbol and code.symbol.name)) for repo, code in found
            ]
            raise StilltrueError(f"`{reference}` is ambiguous. Give one of:{listed(names)}")
    raise StilltrueError(
        f"`{reference}` was not found in {', '.join(repo.name for repo in circles[-1])}. "
        "Give repo:path::Symbol, path:LINE or a symbol's name."
    )


def _means(anchor: Anchor, repo: Repo, code: CodeLocation) -> bool:
    if anchor.fault or (repo_key(anchor.repo), anchor.path) != (repo_key(repo.name), code.path):
        return False
    if code.is_indexed and code.symbol:
        return anchor.symbol in (code.symbol.name, _spelling(code, "")) or anchor.scip == scip_string(
            repo, code
        )
    with suppress(TextError, AmbiguousError):
        found = locate(code.snapshot, anchor.path, anchor.symbol)
        return found is not None and found.symbol == code.symbol
    return False


def _spelling(code: CodeLocation, reference: str) -> str | None:
    """The symbol's full name in its file, or the person's own spelling where that is fuller."""
    if code.symbol is None:
        return None
    written = reference.partition(f"{code.path}::")[2]
    name = full_name(code.path, code.symbol.parts) if code.is_indexed else code.symbol.name
    return written if len(written) > len(name) else name
