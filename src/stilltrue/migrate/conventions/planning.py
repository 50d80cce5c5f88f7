"""Plan `migrate conventions`: add what the signs agree on, unless that changes how a note is checked."""

from collections import Counter, defaultdict
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from stilltrue.changes.plan import Change
from stilltrue.errors import TextError
from stilltrue.migrate.conventions import signs
from stilltrue.migrate.conventions.related import with_typed_relations
from stilltrue.migrate.conventions.signs import Sign, Signs
from stilltrue.migrate.migration import Migration, Skipped, titled_lists
from stilltrue.migrate.tags import overlooked_projects
from stilltrue.note_history.days import GitDates, NoteDays
from stilltrue.prose.text.records import is_record
from stilltrue.vault.anchors import read_anchors
from stilltrue.vault.documents import is_instruction, is_readme_or_agent_file
from stilltrue.vault.frontmatter.splice import splice
from stilltrue.vault.links.linked_headings import LinkedHeadings
from stilltrue.vault.note import RETIRED_STATUSES, Note
from stilltrue.vault.projects import Projects, project_key
from stilltrue.vault.vault import Vault
from stilltrue.verdicts.baseline import DATE_KEYS
from stilltrue.wording import counted

if TYPE_CHECKING:
    from stilltrue.codebase.repos.catalog import Repos

_PROPERTIES = ("project", "type", "status", "date", "updated")
_MOST_FOLDERS, _LEAST_DEPTH = 50, 2
_HIDES_CHANGES = "`updated` would hide changes from an anchor with no pin. Run `stilltrue reconcile` first"
_SOURCES = {
    signs.TAG: "a tag",
    signs.FOLDER: "the folder",
    signs.NAME: "the file's name",
    signs.OPENING: "the opening lines",
    signs.PROPERTY: "another property",
    signs.GIT: "git",
}


class _Added(NamedTuple):
    path: str
    property: str
    value: str
    source: str


def plan_conventions(
    vault: Vault, repos: "Repos", project: str | None = None, projects_in: str | None = None
) -> Migration:
    everything = vault.managed_notes()
    chosen = Projects(everything).members(project) if project else everything
    # A forge shows a README's properties as a table, and an agent would obey those of its instructions.
    notes = [note for note in chosen if not (is_readme_or_agent_file(note.path) or is_instruction(note.path))]
    planner = _Planner(vault, repos, projects_in)
    changes = tuple(change for note in notes if (change := planner.change(note)))
    has_projects = any(map(planner.signs.project_tags.of, everything))
    untold = {
        key: paths for key, paths in sorted(planner.untold.items()) if has_projects or key[1] != "project"
    }
    warnings = titled_lists(
        {"These notes are retired, so their anchors are no longer checked:": planner.retired}
    )
    warnings += overlooked_projects(everything, planner.signs.project_tags) if projects_in is None else ()
    return Migration(
        "Bring notes under the conventions",
        changes,
        summary=(*_gains(planner.added, len(planner.relinked)), *_by_folder(untold)),
        warnings=warnings,
        skipped=tuple(planner.skipped),
        details={
            "added": [each._asdict() for each in planner.added],
            "relations": planner.relinked,
            "untold": [
                {"folder": at, "property": name, "paths": paths} for (at, name), paths in untold.items()
            ],
        },
    )


def _gains(added: list[_Added], relinked: int) -> list[str]:
    lines = []
    for name in _PROPERTIES:
        if sources := Counter(each.source for each in added if each.property == name):
            shares = ", ".join(f"{count:,} from {_SOURCES[each]}" for each, count in sources.most_common())
            lines.append(f"`{name}` added: {counted(sources.total(), 'note')} ({shares})")
    return lines + [f"`Related` -> `Relations`: {counted(relinked, 'note')}"] * bool(relinked)


def _by_folder(untold: dict[tuple[str, str], list[str]]) -> tuple[str, ...]:
    """List the folders, those that lack the most first. Of many, the deepest count with their parents."""
    steps = {folder: folder.split("/") for folder, _ in untold}
    depth = max(map(len, steps.values()), default=0)
    while depth > _LEAST_DEPTH and len({tuple(each[:depth]) for each in steps.values()}) > _MOST_FOLDERS:
        depth -= 1
    folders: dict[str, Counter[str]] = defaultdict(Counter)
    for (folder, name), paths in untold.items():
        folders["/".join(steps[folder][:depth])][name] += len(paths)
    lines = [
        f"\n  {folder}/: " + ", ".join(f"{name} {counts[name]:,}" for name in _PROPERTIES if name in counts)
        for folder, counts in sorted(folders.items(), key=lambda item: -sum(item[1].values()))
    ]
    title = "Could not tell, in so many notes of each folder (one with no status counts as active):"
    return (title + "".join(lines),) if lines else ()


class _Planner:
    def __init__(self, vault: Vault, repos: "Repos", projects_in: str | None) -> None:
        self._vault, self._days, self._linked = vault, NoteDays(vault), LinkedHeadings(vault)
        self._repo_names = {
            project_key(name) for each in repos.all for name in (each.name, *each.config.projects)
        }
        self.signs = Signs(vault, projects_in)
        self.added: list[_Added] = []
        self.relinked: list[str] = []
        self.retired: list[str] = []  # of those with anchors
        self.skipped: list[Skipped] = []
        self.untold: dict[tuple[str, str], list[str]] = defaultdict(list)  # by folder and property

    def change(self, note: Note) -> Change | None:
        if note.problem:
            self.skipped.append(Skipped(*note.problem))
            return None
        if note.text.lstrip("\ufeff").partition("\n")[0].rstrip() == "+++":
            self.skipped.append(Skipped(note.path, 1, "its frontmatter is TOML. Write it as YAML"))
            return None
        try:
            text = with_typed_relations(note, self._linked)
        except TextError as error:
            self.skipped.append(Skipped(*error.at(note.path)))
            text = note.text
        found = self._values(note)
        try:
            edits: dict[Any, str] = {
                (note.key(name),): found[name].value for name in _PROPERTIES if name in found
            }
            new = splice(text, edits)
        except TextError as error:
            self.skipped.append(Skipped(*error.at(note.path)))
            return None
        self.added += (_Added(note.path, name, *sign) for name, sign in found.items())
        self.relinked += [note.path] * (text != note.text)
        if "status" in found and found["status"].value in RETIRED_STATUSES and note.get("code_refs"):
            self.retired.append(note.path)
        return Change(note.path, note.data, new.encode()) if new != note.text else None

    def _values(self, note: Note) -> dict[str, Sign]:
        lacking = {name for name in _PROPERTIES if not (note.has_type if name == "type" else note.word(name))}
        git = self._days.of(note.path) if lacking & {"date", "updated"} else GitDates(None, None)
        # An anchor with no pin is compared with the code of the note's last date.
        is_baseline = any(map(note.word, DATE_KEYS)) and any(not each.pin for each in read_anchors(note))
        found = {}
        for name, shown in self.signs.of(note, git).items():
            if name not in lacking:
                continue
            with suppress(TextError):  # a `date` from another time zone may be later than the last commit
                if name == "updated" and (first := note.date("date")):
                    shown[:] = [sign for sign in shown if sign.value >= first.isoformat()]
            if shown:
                later = note._replace(properties=note.properties | {note.key(name): shown[0].value})
                values = tuple(sorted({sign.value for sign in shown}))
                if len(values) > 1:
                    reason = f"it shows more than one `{name}`. Set the right one"
                    self.skipped.append(Skipped(note.path, 1, reason, values))
                elif name == "updated" and is_baseline and values[0] != note.word("date"):
                    self.skipped.append(Skipped(note.path, 1, _HIDES_CHANGES, values))
                elif reason := self._objection(note, later, name, shown[0]):
                    self.skipped.append(Skipped(note.path, 1, reason, values))
                else:
                    note, found[name] = later, shown[0]
            if name not in found:
                self.untold[note.path.rpartition("/")[0] or ".", name].append(note.path)
        return found

    def _objection(self, note: Note, later: Note, name: str, sign: Sign) -> str:
        """Why the note must not gain this value, or "". `later` is the note with it."""
        was_record, becomes_record = is_record(note, self._vault), is_record(later, self._vault)
        if was_record and not becomes_record:
            return f"it is a record, which this `{name}` would make a living note. If it is one, set that"
        if becomes_record and not was_record and (name != "status" or sign.source == signs.FOLDER):
            return f"it is a living note, which this `{name}` would make a record. If it is one, set that"
        if name == "status" and note.get("stale_reason"):
            return "it waits in the review queue, so its status stays. Review it first"
        if name == "project" and not (note.project or note.get("repo")):
            in_repos_folder = not self._repo_names.isdisjoint(map(project_key, note.path.split("/")[:-1]))
            if in_repos_folder and project_key(sign.value) not in self._repo_names:
                return "its folder names its repo, which a `project` would hide. Set its `repo` first"
        return ""
