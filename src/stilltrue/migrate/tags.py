"""Bring tags under the conventions: `project/x` for a project, and `status` for a status."""

import shlex
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import islice

from stilltrue.changes.plan import Change
from stilltrue.errors import StilltrueError, TextError
from stilltrue.migrate.dependents import tag_mentions
from stilltrue.migrate.migration import Migration, Skipped, titled_lists
from stilltrue.migrate.tag_edits import on_lines_of_tags, property_edits, retagged_body
from stilltrue.paths import folded, folders_of
from stilltrue.vault.frontmatter.splice import splice
from stilltrue.vault.links.linked_headings import LinkedHeadings
from stilltrue.vault.note import Note, is_project_tag, known_statuses
from stilltrue.vault.project_tags import ProjectTags, is_bare
from stilltrue.vault.projects import project_key
from stilltrue.vault.tags import Tag, body_tags, is_tag_name
from stilltrue.vault.vault import Vault
from stilltrue.wording import counted, listed

STEPS = ("merge", "add", "status")
STATUS_TAGS = {
    f"status/{word}": status
    for status, words in {
        "draft": "draft wip",
        "active": "active current",
        "stale": "stale outdated out-of-date",
        "deprecated": "deprecated obsolete",
        "superseded": "superseded replaced",
        "archived": "archived archive",
    }.items()
    for word in words.split()
}
_NO_PROJECTS = "No project was found. Name the folder that holds the project folders with --projects-in."


def plan_tags(
    vault: Vault,
    renames: Mapping[str, str] | None = None,
    statuses: Mapping[str, str] | None = None,
    steps: Collection[str] | None = None,
    projects_in: str | None = None,
) -> Migration:
    """With no `steps`: all of them, unless renames or statuses are given, and then only those."""
    steps = (() if renames or statuses else STEPS) if steps is None else steps
    if unknown := sorted(set(steps) - set(STEPS)):
        raise StilltrueError(f"There is no step `{unknown[0]}`. Choose from {', '.join(STEPS)}.")
    notes = vault.managed_notes()
    projects = ProjectTags(notes, projects_in)
    given = _checked_statuses(statuses or {}, known_statuses(vault.config))
    status_tags = (STATUS_TAGS if "status" in steps else {}) | given
    retagger = _Retagger(vault, projects, _checked_renames(renames or {}), status_tags, steps)
    changes = [change for note in notes if (change := retagger.change(note))]
    cautions = {
        "A tag gives these notes a project. If it is only a topic, `exclude` the note:": retagger.filed,
        "These bases and queries name a tag that changes. Update them:": tag_mentions(vault, retagger.lost),
    }
    warnings = titled_lists(cautions)
    warnings += overlooked_projects(notes, projects) if "add" in steps and projects_in is None else ()
    return Migration(
        "Migrate tags",
        tuple(changes),
        summary=tuple(f"{what}: {counted(count, 'note')}" for what, count in sorted(retagger.made.items())),
        warnings=warnings,
        skipped=tuple(retagger.skipped),
    )


def overlooked_projects(notes: list[Note], projects: ProjectTags) -> tuple[str, ...]:
    """Folders that only the user can call projects: they lie beside one, or their notes are tagged alike."""
    own = {note.path: projects.of(note) for note in notes}
    parents: Counter[str] = Counter()
    for note in notes:
        names = {*map(project_key, note.tags), project_key(own[note.path] or "").removeprefix("project/")}
        folders = note.path.split("/")[:-1]
        named = (depth for depth, folder in enumerate(folders) if project_key(folder) in names - {""})
        parents.update("".join(f"{folder}/" for folder in folders[:depth]) for depth in islice(named, 1))
    for parent, _ in parents.most_common(1):
        inside = (path.removeprefix(parent) for path in own if not own[path] and path.startswith(parent))
        if found := sorted({parent + path.partition("/")[0] for path in inside if "/" in path}):
            flag = f"--projects-in {shlex.quote(parent.rstrip('/') or '.')}"
            return (
                f"Notes in these folders get no project. If all are projects, add {flag}:{listed(found)}",
            )
    return () if any(own.values()) else (_NO_PROJECTS,)


def _tag_name(given: str) -> str:
    name = given.strip().removeprefix("#").strip("/")
    if not is_tag_name(name):
        raise StilltrueError(f"`{given}` is not a tag. Use letters, digits, `_`, `-` and `/`.")
    return name


def _checked_renames(given: Mapping[str, str]) -> dict[str, str]:
    renames = {folded(_tag_name(old)): _tag_name(new) for old, new in given.items()}
    for old, new in renames.items():
        if folded(new) != old and folded(new) in renames:
            raise StilltrueError(f"`{new}` is both a new name and an old one. Rename in two runs.")
    return renames


def _checked_statuses(given: Mapping[str, str], known: Collection[str]) -> dict[str, str]:
    for status in given.values():
        if status.lower() not in known:
            raise StilltrueError(f"`{status}` is not a status. Choose from {', '.join(known)}.")
    return {folded(_tag_name(tag)): status.lower() for tag, status in given.items()}


def _with_parents(tags: Iterable[str]) -> set[str]:
    """A query for `a` finds `a/b` too."""
    names = set(map(folded, tags))
    return names | folders_of(names)


class _Retagger:
    def __init__(
        self,
        vault: Vault,
        projects: ProjectTags,
        renames: dict[str, str],
        statuses: dict[str, str],
        steps: Collection[str],
    ) -> None:
        self._projects, self._renames, self._statuses, self._steps = projects, renames, statuses, steps
        self._headings = LinkedHeadings(vault)
        self.made: Counter[str] = Counter()
        self.skipped: list[Skipped] = []
        self.filed: list[str] = []  # notes of no project, which a bare tag files under one
        self.lost: set[str] = set()  # folded tags, and parents of tags, that some note no longer has

    def change(self, note: Note) -> Change | None:
        if note.problem:
            self.skipped.append(Skipped(*note.problem))
            return None
        in_body, own = body_tags(note), self._projects.of(note)
        names = dict.fromkeys([*note.tags, *(tag.name for tag in in_body)])
        new = {name: self._merged(note, self._renamed(name), own) for name in names}
        status, dropped = self._status(note, in_body)
        lacks_project = "add" in self._steps and not any(map(is_project_tag, new.values()))
        added = [own] if own and lacks_project else []
        renamed = {tag: new[tag.name] for tag in set(in_body) - set(dropped) if new[tag.name] != tag.name}
        for tag, line, links in list(self._headings.held_tags(note, renamed)):
            remedy = f"Use Obsidian's Rename this heading to write #{renamed.pop(tag)}"
            self._skip(
                note, line, f"#{tag.name} is in a heading that links lead to. {remedy}", tuple(links[:5])
            )
        try:
            edits = property_edits(
                note, lambda tag: None if status and self._status_of(tag) else new.get(tag, tag), added
            )
            if status and note.word("status").lower() != status:
                edits[(note.key("status"),)] = status
            text = splice(retagged_body(note.text, renamed, dropped), edits)
        except TextError as error:
            self.skipped.append(Skipped(*error.at(note.path)))
            return None
        if text == note.text:
            return None
        self.made.update(f"#{name} -> #{new[name]}" for name in names if new[name] != name)
        gone = [name for name in names if status and self._status_of(name)]
        self.made.update(
            [*(f"#{tag} added" for tag in added), *(f"#{tag} -> status: {status}" for tag in gone)]
        )
        self.lost |= _with_parents(names) - _with_parents(new[name] for name in names if name not in gone)
        return Change(note.path, note.data, text.encode())

    def _merged(self, note: Note, tag: str, own: str | None) -> str:
        meant = self._projects.meant_by(tag) if "merge" in self._steps else None
        if meant and self._projects.may_be_topic(tag, own):
            self._skip(
                note, 1, f"#{tag} may be a topic here, in #{own}. Merge it with --rename {tag} {meant}"
            )
            return tag
        if meant and not own and is_bare(tag) and note.path not in self.filed[-1:]:
            self.filed.append(note.path)
        return meant or tag

    def _renamed(self, tag: str) -> str:
        """Nested tags follow their parent, as in Obsidian."""
        steps = tag.split("/")
        for depth in range(len(steps), 0, -1):
            old = folded("/".join(steps[:depth]))
            if new := self._renames.get(old):
                # After `a` has become `a/b`, a second run must not make `a/b/b`.
                is_done = folded(new).startswith(f"{old}/") and f"{folded(tag)}/".startswith(
                    f"{folded(new)}/"
                )
                return tag if is_done else "/".join([new, *steps[depth:]])
        return tag

    def _status_of(self, tag: str) -> str | None:
        return self._statuses.get(folded(tag)) or self._statuses.get(folded(self._renamed(tag)))

    def _status(self, note: Note, in_body: list[Tag]) -> tuple[str | None, list[Tag]]:
        """The status that the note's tags give it, and the tags in its body that say so."""
        for name in dict.fromkeys([*note.tags, *(tag.name for tag in in_body)]):
            if "status" in self._steps and folded(name).startswith("status/") and not self._status_of(name):
                self._skip(note, 1, f"#{name} is no known status. Give it one with --status {name} STATUS")
        saying = [tag for tag in in_body if self._status_of(tag.name)]
        dropped = on_lines_of_tags(note.text, saying)
        if tag := min(set(saying) - set(dropped), key=lambda tag: tag.start, default=None):
            line = note.text.count("\n", 0, tag.start) + 1
            self._skip(note, line, f"#{tag.name} stands among other text, and may not mean the note")
        names = (*note.tags, *(tag.name for tag in dropped))
        wanted = sorted({status for name in names if (status := self._status_of(name))})
        if not wanted:
            return None, []
        if len(wanted) > 1:
            self._skip(note, 1, "its tags give it several statuses. Keep one", tuple(wanted))
        elif note.get("stale_reason"):
            self._skip(note, 1, "it waits in the review queue, so its status stays. Review it first")
        elif note.status not in (wanted[0], "active"):
            self._skip(note, 1, "its tag and its `status` disagree. Keep one", (wanted[0], note.status))
        else:
            return wanted[0], dropped
        return None, []

    def _skip(self, note: Note, line: int, reason: str, candidates: tuple[str, ...] = ()) -> None:
        self.skipped.append(Skipped(note.path, line, reason, candidates))
