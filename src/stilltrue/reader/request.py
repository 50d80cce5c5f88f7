"""The request that a reader gets, and the schema of its answer."""

from functools import cache
from pathlib import Path
from typing import Any

from stilltrue.codebase.history.branch import BranchHistory
from stilltrue.codebase.repos.repo import Repo
from stilltrue.prose.binding.dates import Dates
from stilltrue.prose.binding.window import window_of
from stilltrue.prose.doubt import Doubt
from stilltrue.prose.model.finding import READ
from stilltrue.reader.code_changes import MOST_STEPS, CodeChange, CodeChanges
from stilltrue.reader.due import Chooser, DueSection
from stilltrue.reader.hunks import changes_text
from stilltrue.reader.scratch import folder_of
from stilltrue.reader.sections import only_section
from stilltrue.reader.subjects import Subject
from stilltrue.vault.note import Note
from stilltrue.vault.vault import Vault

_TEXT_OR_NULL = {"type": ["string", "null"]}
_FINDING = {
    "line": {"type": "integer"},
    "quote": {"type": "string"},
    "repo": {"type": "string"},
    "path": _TEXT_OR_NULL,
    "evidence": _TEXT_OR_NULL,
    "absent": _TEXT_OR_NULL,
    "why": {"type": "string"},
    "sure": {"type": "boolean"},
    "replacement": _TEXT_OR_NULL,
}


def object_schema(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }


ANSWER_SCHEMA = object_schema(
    {"record": {"type": "boolean"}, "findings": {"type": "array", "items": object_schema(_FINDING)}}
)


@cache
def instructions() -> str:
    return Path(__file__).with_name("instructions.md").read_text("utf-8")


class Requests:
    def __init__(self, vault: Vault, chooser: Chooser, room: int) -> None:
        """`room` is the most characters of `changes`."""
        self._vault, self._chooser, self._room, self._dates = vault, chooser, room, Dates(vault)

    def of(self, subject: Subject, due: DueSection, doubts: list[Doubt]) -> dict[str, Any]:
        note, section = subject.note, due.section
        steps = [
            (repo.derived(CodeChanges), step)
            for repo in subject.repos
            for step in self._steps(note, due, repo)
        ]
        rarities = (
            {term: self._chooser.rarity(term) for term in self._chooser.terms(section)} if steps else {}
        )
        shown = {"path": note.path, "text": note.text}
        if len(self._chooser.sections[note.path]) > 1:
            shown |= {"text": only_section(note, section), "lines": f"{section.first}-{section.last}"}
        return {
            "schema": 1,
            "instructions": instructions(),
            "answer_schema": ANSWER_SCHEMA,
            "note": shown,
            "repos": [
                {"name": repo.name, "folder": folder_of(repo), "commit": repo.revision.commit}
                for repo in subject.repos
            ],
            "changes": changes_text(steps, rarities, self._room),
            "doubts": [
                each.as_json()
                for each in doubts
                if each.kind != READ and section.first <= each.line <= section.last
            ],
        }

    def _steps(self, note: Note, due: DueSection, repo: Repo) -> list[CodeChange]:
        """Return the steps since the section was last read, or else since it was written."""
        changes, base = repo.derived(CodeChanges), due.reading and due.reading.commits.get(repo.name)
        if steps := base and changes.steps_since(base):
            return steps
        branch, dated = BranchHistory(repo, holds_vault=False), self._dates.of(note).items()
        moments = {
            moment
            for each, moment in dated
            if moment.span and due.section.first <= each.line <= due.section.last
        }
        first = min((window_of(branch, moment).first for moment in moments), default=branch.tip - MOST_STEPS)
        return changes.steps_since(branch.commits[max(0, first)].id) or []
