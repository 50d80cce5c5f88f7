"""Planning `migrate refs`: the anchors to add, and the references to skip with the reason."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from math import inf
from typing import Any

from stilltrue.codebase.languages import language_of
from stilltrue.codebase.repos.catalog import Repos
from stilltrue.errors import StilltrueError, TextError
from stilltrue.git.process import GitError
from stilltrue.migrate.migration import Migration, Skipped
from stilltrue.migrate.refs.adding import add_anchors
from stilltrue.migrate.refs.anchoring import new_anchors
from stilltrue.migrate.refs.clues import clue_reader
from stilltrue.migrate.refs.code_log import CodeLog
from stilltrue.migrate.refs.resolution import date_all, resolve_all
from stilltrue.migrate.refs.resolving import NoteResolver, Resolved, Unresolved
from stilltrue.migrate.refs.selection import LEFT_OUT, Selection, select
from stilltrue.migrate.refs.version_choice import Reference
from stilltrue.paths import file_name
from stilltrue.progress import Progress, no_progress
from stilltrue.prose.binding.dating import Moment, unreadable_date
from stilltrue.prose.binding.places import RepoFinder
from stilltrue.prose.citations import citations_in
from stilltrue.vault.anchors import WATCH_LEVELS
from stilltrue.vault.note import Note, conflict_line
from stilltrue.vault.projects import Projects
from stilltrue.vault.vault import Vault
from stilltrue.wording import counted, listed

_LEAST_SHARE = 500  # of notes. With fewer, each process would spend its time parsing the same files


def plan_refs(
    vault: Vault,
    repos: Repos,
    *,
    projects: Sequence[str] = (),
    watch: str = "body",
    include_history: bool = False,
    include_anchored: bool = False,
    progress: Progress = no_progress,
) -> Migration:
    """Add a pinned anchor for each reference in prose whose code can be told. The prose stays as it is."""
    if watch not in WATCH_LEVELS:
        raise StilltrueError(f"`watch` is `{watch}`. Use one of {', '.join(WATCH_LEVELS)}.")
    known_projects = Projects(vault.managed_notes())
    selection = select(vault, known_projects, projects, include_history, include_anchored)
    moments = date_all(vault, repos, selection.cited, progress)
    places, warnings = _places(vault, repos, known_projects, selection, moments)
    skipped, resolved = list(selection.skipped), {}
    for path, outcomes in resolve_all(vault, repos, places, selection.cited, moments, progress).items():
        skipped += [Skipped(path, *outcome) for outcome in outcomes if isinstance(outcome, Unresolved)]
        resolved[path] = [outcome for outcome in outcomes if isinstance(outcome, Resolved)]
    anchors = {path: new_anchors(vault.note(path), found, repos, watch) for path, found in resolved.items()}
    changes, refused, stale = add_anchors(vault, repos, anchors, progress)
    skipped += refused
    added = sum(len(anchors[change.path]) for change in changes)
    rows = [_row(change.path, each) for change in changes for each in resolved[change.path]]
    if selection.cited and not changes and [repo.root for repo in repos.all] == [vault.root]:
        warnings.append("The only repo known is the vault itself. Name your code's folder with --repos.")
    if undated := sum(row["dated_by"] == "import" for row in rows):
        warnings.append(
            f"{counted(undated, 'reference')} came with an import of notes, and "
            f"{'is' if undated == 1 else 'are'} read as of that commit. An older note needs a `date`."
        )
    unknown = (path for path, each in moments.items() if any(moment.source == "unknown" for moment in each))
    if unread := [f"{problem}." for path in unknown if (problem := unreadable_date(vault.note(path)))]:
        warnings.append("These dates cannot be read, so fewer references resolve:" + listed(unread, 50))
    message = f"stilltrue: add {counted(added, 'anchor')} to {counted(len(changes), 'note')} from their prose"
    return Migration(
        message,
        tuple(changes),
        summary=_summary(selection, len(rows), added, len(changes), len(stale)),
        warnings=tuple(warnings),
        skipped=tuple(sorted(skipped, key=lambda item: item[:2])),
        details={"references": rows, "would_go_stale": stale, "left_out": selection.left_out},
    )


def beyond_anchoring(vault: Vault, repos: Repos, paths: list[str]) -> set[str]:
    """The notes in which `plan_refs` would skip every reference. Empty if this machine has no code."""
    cited = citations_in(map(vault.note, paths), vault.cache)
    moments = date_all(vault, repos, cited, no_progress)
    try:
        places, _ = _places(vault, repos, Projects(vault.managed_notes()), Selection(cited, [], []), moments)
    except StilltrueError:
        return set()

    @cache
    def size(name: str) -> float:
        """Small files are tried first, since one reference that resolves settles the question."""
        found = ((log.repo.judged, path) for log in places.all for path in log.paths_named(name))
        with suppress(TextError, GitError):
            sizes = [len(source.data) for tip, path in found if (source := tip.source(path))]
            return sum(sizes) * bool(language_of(name)) if sizes else inf
        return inf

    def outcomes(note: Note) -> Iterator[Resolved | Unresolved]:
        """File by file. Only a bare `:10`, which comes last, depends on the references to other files."""
        dated, by_file = [*zip(cited[note.path], moments[note.path], strict=True)], defaultdict(list)
        for citation, moment in dated:
            by_file[file_name(citation.file)].append((citation, moment))
        clues = cache(clue_reader(note, cited[note.path], places.by_name))
        for name in sorted(by_file, key=lambda name: (size(name), not name)):
            references = [Reference(each, clues(each), at) for each, at in (by_file[name] if name else dated)]
            own = (each for each in references if name or not each.citation.file)
            yield from map(NoteResolver(note, references, places, one_is_enough=True).resolve, own)

    def resolves(note: Note) -> bool:
        return not conflict_line(note.text) and any(isinstance(each, Resolved) for each in outcomes(note))

    found = repos.spread(resolves, [*map(vault.note, paths)], _LEAST_SHARE, no_progress, "")
    skipped = {path for path, has_one in zip(paths, found, strict=True) if not has_one}
    lacks_code = len(skipped) == len(paths) and [repo.root for repo in repos.all] == [vault.root]
    return set() if lacks_code else skipped


def _places(
    vault: Vault, repos: Repos, projects: Projects, selection: Selection, moments: dict[str, list[Moment]]
) -> tuple[RepoFinder[CodeLog], list[str]]:
    """Open the log of each repo, and give a warning for each that cannot be read."""
    names = {file_name(citation.file) for cited in selection.cited.values() for citation in cited}
    spans = {moment.span for each in moments.values() for moment in each}
    since = None if None in spans else min((span[0] for span in spans if span), default=None)
    around = repos.around(vault.root)
    logs, warnings = [], []
    for repo in repos.all if selection.cited else ():
        if repo is not repos.get(repo.name):
            continue
        holds_vault = around is not None and around.name == repo.name
        try:
            repo.judged  # noqa: B018
            logs.append(CodeLog(repo, names, since, holds_vault))
        except (TextError, GitError) as error:
            warnings += [] if repo.root == vault.root else [f"{error}."]
    if selection.cited and not logs:
        raise StilltrueError(f"No code repo is known. Pass --repos DIR.{listed(warnings)}")
    prefix = vault.checkout.prefix if vault.checkout else ""
    return RepoFinder(logs, projects, vault.managed_notes(), prefix), warnings


def _row(path: str, resolved: Resolved) -> dict[str, Any]:
    citation, _, moment = resolved.reference
    return {
        "path": path,
        "line": citation.line,
        "text": citation.text,
        "written": moment.day and moment.day.isoformat(),
        "dated_by": moment.source,
        "anchors": [
            {
                "repo": resolved.repo.name,
                "path": code.path,
                "symbol": code.symbol and code.symbol.name,
                "commit": code.snapshot.commit,
            }
            for code in resolved.code
        ],
    }


def _summary(selection: Selection, resolved: int, anchors: int, notes: int, stale: int) -> tuple[str, ...]:
    reasons = Counter(row["reason"] for row in selection.left_out)
    lines = [f"Left out {counted(count, 'note')}: {LEFT_OUT[reason]}." for reason, count in reasons.items()]
    if notes:
        total = counted(sum(map(len, selection.cited.values())), "reference")
        lines.append(
            f"{resolved:,} of {total} resolved: {counted(anchors, 'anchor')} in {counted(notes, 'note')}."
        )
        steps = " To take that in steps, use --project, or --watch signature." if stale > 1 else ""
        lines.append(f"{counted(stale, 'note')} would go stale at the next reconcile.{steps}")
    return tuple(lines)
