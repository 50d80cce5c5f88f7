"""Rules on the `project/x` tag, which gathers a project's notes wherever they lie."""

from collections.abc import Iterator

from stilltrue.errors import Problem
from stilltrue.lint.context import LintContext
from stilltrue.prose.text.history import is_history
from stilltrue.vault.note import TYPES, Note, is_project_tag
from stilltrue.vault.project_tags import ProjectTags
from stilltrue.vault.tags import body_tags


def missing_project_tag(survey: LintContext) -> Iterator[Problem]:
    for note in survey.notes if survey.projects.names else ():
        if _has_project_tag(note) or _flat_tags(note, survey.project_tags):
            continue
        if tag := survey.project_tags.of(note):
            remedy = f"Add `{tag}`, or run `stilltrue migrate tags`"
        elif note.project or (note.type in TYPES and note.type != "index" and not is_history(note)):
            remedy = "Add `project/NAME` to its tags"
        else:
            continue  # a vault holds much that belongs to no project
        yield Problem(note.path, note.line("tags"), f"it has no project tag. {remedy}")


def flat_project_tag(survey: LintContext) -> Iterator[Problem]:
    for note in survey.notes:
        for tag, meant in _flat_tags(note, survey.project_tags).items():
            remedy = f"Write `{meant}`, or run `stilltrue migrate tags`"
            yield Problem(note.path, note.line("tags"), f"the tag `{tag}` names a project. {remedy}")


def _has_project_tag(note: Note) -> bool:
    if any(map(is_project_tag, note.tags)):
        return True
    return "#project/" in note.text.lower() and any(is_project_tag(tag.name) for tag in body_tags(note))


def _flat_tags(note: Note, projects: ProjectTags) -> dict[str, str]:
    """Each of its tags that `migrate tags` would merge into a project's."""
    meant = {tag: other for tag in note.tags if (other := projects.meant_by(tag))}
    return {tag: other for tag, other in meant.items() if not projects.may_be_topic(tag, projects.of(note))}
