"""Plan a new note from its type's template."""

from collections.abc import Mapping
from typing import Any

from stilltrue.authoring.placing import file_name, free_path, given_folder, project_at, usual_folder
from stilltrue.authoring.similar import similar_notes
from stilltrue.authoring.templates import fill_template
from stilltrue.changes.plan import Change, Plan, edit_properties
from stilltrue.config import CONFIG_FILE
from stilltrue.errors import StilltrueError
from stilltrue.patterns import regex
from stilltrue.vault.frontmatter.splice import splice
from stilltrue.vault.note import Note, known_types, parse_note
from stilltrue.vault.projects import Projects, project_key, project_tag
from stilltrue.vault.vault import Vault
from stilltrue.wording import listed

_NOT_TEXT = regex("[\0\ud800-\udfff]")  # Python holds an argument's stray bytes as surrogates


class NearDuplicateError(StilltrueError):
    def __init__(self, title: str, notes: list[Note]) -> None:
        lines = (f"{note.path} ({note.status[:20]})" for note in notes)
        super().__init__(
            f"The vault already has notes like `{title}`:{listed(lines)}\n"
            "Revise one of those, or pass --force to add this one too."
        )
        self.notes = notes


def plan_new(
    vault: Vault,
    title: str,
    note_type: str,
    project: str | None = None,
    folder: str | None = None,
    body: str | None = None,
    force: bool = False,
    given: Mapping[str, str] | None = None,
) -> Plan:
    """The plan's one change is the note. A `body` and `given` properties replace the template's.

    With neither a project nor a folder, it joins the project that holds the current folder.
    """
    project = project or (project_at(vault, vault.here) if not folder else None)
    title = " ".join(title.split())
    for name, text in {"title": title, "project": project, "folder": folder, "body": body}.items():
        if _NOT_TEXT.search(text or ""):
            raise StilltrueError(
                f"The {name} is not UTF-8 text. Check the terminal's encoding, and retype it."
            )
    note_type, types = note_type.strip().lower(), known_types(vault.config)
    if note_type not in types:
        raise StilltrueError(
            f"`{note_type}` is not a type of note. Use one of {', '.join(types)}, "
            f"or add it to `types` in {CONFIG_FILE}."
        )
    if project and not project_key(project):
        raise StilltrueError(f"`{project}` cannot name a project. Give a name with a letter or a digit.")
    projects = Projects(vault.managed_notes())
    project = project and (projects.named(project) or " ".join(project.split()))
    if folder is None:
        folder = usual_folder(vault, projects, project, note_type)
    else:
        folder = given_folder(vault, folder)
        project = project or projects.around(f"{folder}/")
    if not force:
        _refuse_twin(vault, folder, title, note_type, project, body)
    path = free_path(vault, folder, title, project)
    if vault.is_skipped(path):
        raise StilltrueError(f"`{path}` would be a template or excluded, and never checked. Pass --folder.")

    now = vault.standpoint.now
    template = fill_template(vault, note_type, title, now)
    properties = _properties(template, title, note_type, project, now.date().isoformat())
    properties.update(given or {})
    data = edit_properties(template, {(template.key(key),): value for key, value in properties.items()}).new
    if body is not None:
        data = _with_body(parse_note(path, data), body)
    # The commit may still be made, of earlier writes, and an ignored note's title is private.
    named = "" if vault.checkout and vault.checkout.ignored([path]) else f": {title}"
    return Plan(f"Add {note_type} note{named}", (Change(path, None, data),))


def _refuse_twin(
    vault: Vault, folder: str, title: str, note_type: str, project: str | None, body: str | None
) -> None:
    path = f"{folder}/{file_name(title)}.md".removeprefix("/")
    block = splice("", {("title",): title, ("type",): note_type, ("project",): project})
    if similar := similar_notes(vault, parse_note(path, (block + (body or "")).encode())):
        raise NearDuplicateError(title, similar)


def _properties(
    template: Note, title: str, note_type: str, project: str | None, today: str
) -> dict[str, Any]:
    """What the conventions need, whether or not the vault's own template has it."""
    defaults = {"status": "active", "date": today, "updated": today}
    properties: dict[str, Any] = {"title": title, "type": note_type}
    properties |= {"project": project} if project else {}
    properties |= {key: value for key, value in defaults.items() if not template.word(key)}
    if project and project_tag(project) not in template.tags:
        properties["tags"] = [project_tag(project), *template.tags]
    return properties


def _with_body(note: Note, body: str) -> bytes:
    data = (note.text[: note.block.body_start].rstrip(" ") + body.strip("\r\n") + "\n").encode()
    if problem := parse_note(note.path, data).problem:
        raise StilltrueError(f"{problem}. Give the body without frontmatter.")
    return data
