"""Rules on the `project/x` tag, which gathers a project's notes wherever they lie."""

from collections.abc import Iterator

from stilltrue.errors import Problem
from stilltrue.lint.survey import Survey, key_line
from stilltrue.vault.citations import is_history
from stilltrue.vault.note import TYPES, Note
from stilltrue.vault.projects import Projects, project_key, project_tag
from stilltrue.vault.tags import body_tags


def missing_project_tag(survey: Survey) -> Iterator[Problem]:
    for note in survey.notes:
        if _has_project_tag(note) or _flat_tags(note, survey.projects):
            continue
        if project := survey.projects.of(note):
            remedy = f"Add `{project_tag(project)}`, or run `stilltrue migrate tags`"
        elif note.type in TYPES and note.type != "index" and not is_history(note):
            remedy = "Add `project/NAME` to its tags"
        else:
            continue  # a vault holds much that belongs to no project
        yield Problem(note.path, key_line(note, "tags"), f"it has no project tag. {remedy}")


def flat_project_tag(survey: Survey) -> Iterator[Problem]:
    for note in survey.notes:
        for tag, project in _flat_tags(note, survey.projects).items():
            remedy = f"Write `{project_tag(project)}`, or run `stilltrue migrate tags`"
            yield Problem(note.path, key_line(note, "tags"), f"the tag `{tag}` names a project. {remedy}")


def _has_project_tag(note: Note) -> bool:
    in_body = body_tags(note) if "#project/" in note.text.lower() else []
    return any(tag.lower().startswith("project/") for tag in (*note.tags, *(tag.name for tag in in_body)))


def _flat_tags(note: Note, projects: Projects) -> dict[str, str]:
    named = {
        tag: project
        for tag in note.tags
        if "/" not in tag
        and (project := projects.named(tag) or projects.named(project_key(tag).removeprefix("project-")))
    }
    # On a note of the project `billing`, the tag `api` is a topic, even if a project has that name too.
    own = named and projects.of(note)
    return {tag: project for tag, project in named.items() if own in (None, project)}
