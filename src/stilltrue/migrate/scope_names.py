"""Give namesakes such as `LOG.md` a name that says which project each belongs to."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from string import Formatter
from typing import NamedTuple

from stilltrue.changes.plan import Move
from stilltrue.errors import StilltrueError
from stilltrue.migrate.destinations import UNLINKABLE
from stilltrue.migrate.migration import Migration, Skipped
from stilltrue.migrate.rename import plan_moves
from stilltrue.vault.links.resolver import Resolver
from stilltrue.vault.markdown.link_syntax import Link
from stilltrue.vault.vault import Vault, name_key
from stilltrue.wording import listed

DEFAULT_PATTERN = "{project} {name}"


class Misdirected(NamedTuple):
    """A bare link that opens a namesake outside the project of its note."""

    path: str
    line: int
    opens: str
    own: str


def plan_scope_names(
    vault: Vault,
    names: Sequence[str],
    pattern: str = DEFAULT_PATTERN,
    own_project: bool = False,
    keep_alias: bool = False,
) -> Migration:
    _check(pattern)
    resolver = Resolver(vault.files)
    namesakes = {name: resolver.namesakes(name) for name in names}
    files = sorted({path for paths in namesakes.values() for path in paths})
    reasons = {path: reason for path in files if (reason := _reason_to_stay(vault, path))}
    scoped = _scoped_names(vault, [path for path in files if path not in reasons], pattern)
    reasons |= {
        path: "its folders give it no name that is free. Rename it with `migrate rename`"
        for path in files
        if path not in scoped and path not in reasons
    }
    homes = {(posixpath.dirname(path), name_key(path)): path for path in files}
    misdirected = []

    def redirect(source: str, link: Link, opened: str) -> str:
        home = _home(homes, source, link, opened)
        if home:
            misdirected.append(Misdirected(source, link.line, opened, home))
        return home if home and own_project else opened

    migration = plan_moves(
        vault,
        [Move(path, posixpath.join(posixpath.dirname(path), name)) for path, name in scoped.items()],
        f"Name each {' and '.join(names)} after its project",
        keep_alias,
        redirect,
        remarks=[f"No file is named {name}." for name, paths in namesakes.items() if not paths],
    )
    return replace(
        migration,
        summary=(*_report(misdirected, own_project), *migration.summary),
        skipped=(*(Skipped(path, 1, reason) for path, reason in reasons.items()), *migration.skipped),
        replan=lambda later: plan_scope_names(later, names, pattern, own_project, keep_alias),
        details={"misdirected": [link._asdict() for link in misdirected]},
    )


def _check(pattern: str) -> None:
    try:
        fields = {field[1:] for field in Formatter().parse(pattern) if field[1] is not None}
    except ValueError:
        fields = set()
    if fields != {("project", "", None), ("name", "", None)} or "/" in pattern:
        raise StilltrueError(
            f"`{pattern}` is not a pattern for a name. "
            f"It needs {{project}} and {{name}}, and no `/`: the default is `{DEFAULT_PATTERN}`."
        )


def _reason_to_stay(vault: Vault, path: str) -> str | None:
    if "/" not in path:
        return "it is at the vault's root, in no project"
    if vault.is_skipped(path):
        return "it is a template, or excluded"
    return "it is behind a symbolic link" if vault.is_outside(path) or vault.real_path(path) != path else None


def _scoped_names(vault: Vault, files: list[str], pattern: str) -> dict[str, str]:
    """Each file takes one more of its folders until no other file has, or wants, its name."""
    taken = {name_key(path) for path in vault.files}
    scoped: dict[str, str] = {}
    for depth in range(1, max((path.count("/") for path in files), default=0) + 1):
        wanted = {path: _name(path, depth, pattern) for path in files if path not in scoped}
        claims = Counter(map(name_key, wanted.values()))
        for path, name in wanted.items():
            # One that has run out of folders comes before those that have more to offer.
            if name_key(name) not in taken and (claims[name_key(name)] == 1 or path.count("/") <= depth):
                scoped[path] = name
                taken.add(name_key(name))
    return dict(sorted(scoped.items()))


def _name(path: str, depth: int, pattern: str) -> str:
    *folders, name = path.split("/")
    stem, extension = posixpath.splitext(name)
    project = " ".join(UNLINKABLE.sub(" ", " ".join(folders[-depth:])).split())
    return pattern.format(project=project, name=stem).strip() + extension


def _home(homes: dict[tuple[str, str], str], source: str, link: Link, opened: str) -> str | None:
    """The namesake in the nearest folder above the source, if the link opens one outside that folder."""
    if not link.target or "/" in link.target or link.syntax == "canvas":
        return None
    folder, name = source, name_key(opened)
    while folder := posixpath.dirname(folder):
        if home := homes.get((folder, name)):
            return None if opened.startswith(f"{folder}/") else home
    return None


def _report(misdirected: list[Misdirected], own_project: bool) -> list[str]:
    if not misdirected:
        return []
    lines = [f"{path}:{line}: opens {opens}, not its own {own}" for path, line, opens, own in misdirected]
    links = f"Bare links that lead out of their project: {len(misdirected):,}."
    fate = "are pointed home" if own_project else "still will; to point them home, migrate with --own-project"
    return [f"{links} They {fate}.{listed(lines, len(lines))}"]
