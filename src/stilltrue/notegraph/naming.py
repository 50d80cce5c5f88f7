"""Which note or which code a person means."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from stilltrue.code_reference import TypedPlace, parse_place, paths_ending_in, split_repo
from stilltrue.codebase.relations import Code
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.codebase.repos.clones import take_anchored_name
from stilltrue.codebase.repos.repo import Repo
from stilltrue.codebase.scip.definitions import full_name
from stilltrue.codebase.scip.sighting import search_with_index
from stilltrue.codebase.symbols.notation import MAX_SPELLING_LENGTH
from stilltrue.codebase.symbols.spelling import own_name
from stilltrue.config import expanded, repo_key
from stilltrue.errors import StilltrueError, TextError
from stilltrue.index.notes import Index
from stilltrue.notegraph.code import CodeMap
from stilltrue.paths import real_path
from stilltrue.vault.anchors import normal_path
from stilltrue.wording import listed


def repo_here(index: Index, repos: Repos, folder: Path) -> Repo | None:
    """The checkout around a folder, standing for its name from now on."""
    if repo := repos.around(folder):
        take_anchored_name(repo, index.vault.config, index.has_anchors_into)
        repos.prefer(repo)
    return repo


def find_node(codes: CodeMap, name: str, likely: Collection[Code] = ()) -> str | Code:
    """A note's path, or else code. A bare name means the `likely` code that has it, before any other."""
    notes = codes.index.vault.notes_named(name, codes.index.titled)
    # What several notes match may be a Markdown file of a repo.
    may_be_code = not notes or (len(notes) > 1 and ("/" in name or ":" in name))
    if may_be_code and (found := _among(codes, name, likely) or find_code(codes, name)):
        return _only(name, found)
    return in_graph(codes.index, codes.index.vault.only_note(name, notes, "symbol or note"))


def _among(codes: CodeMap, name: str, likely: Collection[Code]) -> list[Code]:
    named = (code for code in likely if code.parts and code.parts[-1] in name and "/" not in name)
    return sorted({code for code in named if code in codes.named(code.repo, code.path, name)}, key=str)


def in_graph(index: Index, path: str) -> str:
    if path not in index:
        raise StilltrueError(
            f"{path} is no part of the graph: it is a template, excluded, or written by stilltrue. "
            "Name another note."
        )
    return path


def _only(name: str, found: list[Code]) -> Code:
    if len(found) > 1:
        raise StilltrueError(f"`{name}` is ambiguous. Give one of:{listed(map(str, found))}")
    return found[0]


def find_code(codes: CodeMap, reference: str) -> list[Code]:
    """Every meaning of `[repo:]path[::Symbol]`, `path:LINE` or a symbol, from the likeliest place only."""
    reference, folder = reference.strip(), codes.index.vault.here
    if not reference or not reference.isprintable() or len(reference) > MAX_SPELLING_LENGTH:
        return []
    name, rest = split_repo(reference)
    if name:
        repo_here(codes.index, codes.repos, folder)
        if codes.repos.get(name) or codes.index.has_anchors_into(name):
            return _in_repos(codes, [name], rest or ".")
    place = parse_place(reference)
    written = place.path
    file = _on_disk(folder, written)
    is_path = os.path.lexists(file) or written.startswith(("/", "~/", "../"))
    here = repo_here(codes.index, codes.repos, file if is_path and not os.path.islink(file) else folder)  # noqa: PTH114
    if here and file.is_relative_to(here.root.resolve()):
        path = normal_path(file.relative_to(here.root.resolve()).as_posix())
        # `queue::Queue` is a symbol even beside a folder named `queue`.
        if _exists(codes, here.name, path) and not (place.symbol and os.path.isdir(file)):  # noqa: PTH112
            return _in_file(codes, here.name, place._replace(path=path))
    everywhere = {repo for repo, _ in codes.anchored_paths()}
    everywhere |= {repo_key(repo.name) for repo in codes.repos.all}
    found = _in_repos(codes, [here.name], reference) if here else []
    if here in codes.repos.unlisted and here and not codes.index.has_anchors_into(here.name):
        # The vault knows nothing of this repo, so its own code goes first, unless only this repo is clear.
        others = sorted(everywhere - {repo_key(here.name)})
        anchored = {code for repo in others for code in _among_anchors(codes, repo, reference)}
        found = sorted(anchored, key=str) or (len(found) > 1 and _in_repos(codes, others, reference)) or found
    if found:
        return found
    # A path that this repo lacks is a slip, not a question about another repo's file of that name.
    if here and codes.index.has_anchors_into(here.name) and "/" in written:
        return []
    return _in_repos(codes, sorted(everywhere), reference)


def _on_disk(folder: Path, written: str) -> Path:
    """With links followed, except one that is itself the file: a repo may track that."""
    file = os.path.normpath(folder / expanded(written))
    parent, name = (file, "") if os.path.isdir(file) else os.path.split(file)  # noqa: PTH112
    return real_path(parent) / name


def _exists(codes: CodeMap, repo: str, path: str) -> bool:
    found = codes.repos.get(repo)
    if path.startswith(("/", "../")) or path == "..":
        return False
    with suppress(TextError):
        if found and (found.worktree or found.judged).entry(path):
            return True
    return any(
        f"{each}/".startswith(f"{path}/") or path == "." for each in codes.index.paths_around(repo, path)
    )


def _in_repos(codes: CodeMap, repos: list[str], reference: str) -> list[Code]:
    for look in (_by_path, _among_anchors, _in_source):
        if found := sorted({code for repo in repos for code in look(codes, repo, reference)}, key=str):
            return found
    return []


def _by_path(codes: CodeMap, repo: str, reference: str) -> list[Code]:
    place = parse_place(reference)
    path = normal_path(place.path)
    if not _exists(codes, repo, path) or (place.symbol and "." not in path and "/" not in path):
        return []
    return _in_file(codes, repo, place._replace(path=path))


def _in_file(codes: CodeMap, repo: str, place: TypedPlace) -> list[Code]:
    path, symbol, line = place
    if symbol:
        return codes.named(repo, path, symbol)
    around = [] if line is None else list(_in_source(codes, repo, f"{path}:{line}"))
    return around or [Code(codes.repo_name(repo), path)]


def _among_anchors(codes: CodeMap, repo: str, reference: str) -> Iterator[Code]:
    place = parse_place(reference)
    anchored_paths = (path for key, path in codes.anchored_paths() if key == repo_key(repo))
    for path in paths_ending_in(place.path, anchored_paths):
        yield from _in_file(codes, repo, place._replace(path=path))
    with suppress(TextError):
        for key, path in codes.anchored_paths(own_name(reference)):
            if key == repo_key(repo):
                anchored = {code for code, _ in codes.anchored(repo, path)}
                yield from anchored.intersection(codes.named(repo, path, reference))


def _in_source(codes: CodeMap, name: str, reference: str) -> Iterator[Code]:
    repo = codes.repos.get(name)
    with suppress(TextError, OSError, ValueError):
        for found in search_with_index(repo, reference) if repo else ():
            code = Code(codes.repo_name(name), found.path)
            if symbol := found.symbol:
                spelled = (
                    full_name(found.path, symbol.parts, symbol.trait) if found.is_indexed else symbol.name
                )
                code = code._replace(symbol=spelled, parts=symbol.parts)
            yield code
