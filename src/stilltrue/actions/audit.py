"""Find the sentences that the code has made false."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from stilltrue.codebase.repos.catalog import Repos
from stilltrue.coverage import Coverage
from stilltrue.errors import Problem
from stilltrue.index.capping import capped
from stilltrue.progress import Progress, no_progress
from stilltrue.prose.audit import AuditedNote, audit_notes, touched_in
from stilltrue.prose.binding.targets import Touch
from stilltrue.prose.dismissals import id_of
from stilltrue.prose.questions import FolderQuestion, folder_questions
from stilltrue.prose.upkeep import Upkeep, upkeep_of
from stilltrue.review.stored_doubts import reported_origins
from stilltrue.vault.links.inbound import inbound_counts
from stilltrue.vault.note import Note
from stilltrue.vault.projects import Projects
from stilltrue.wording import counted, some
from stilltrue.workspace import Workspace


class AuditReport(NamedTuple):
    notes: list[AuditedNote]  # all that were read, the surest and most linked first
    touched: dict[str, list[Touch]] | None  # by the note's path, if asked for
    problems: list[Problem]
    unknown: list[str]  # what could not be known, and the remedy
    records: int  # how many were passed over
    links: Mapping[str, int] = MappingProxyType({})  # how many other notes link to each doubted one
    questions: Sequence[FolderQuestion] = ()
    absent_submodules: Sequence[str] = ()

    @property
    def has_firm_doubt(self) -> bool:
        return any(each.firm for each in self.notes)

    @property
    def coverage(self) -> Coverage:
        obstacles = [each.unchecked or each.undated for each in self.notes if each.names_code]
        return Coverage(
            notes=obstacles, has_findings=self.has_firm_doubt, absent_submodules=self.absent_submodules
        )

    def first(self, limit: int) -> tuple["AuditReport", int]:
        """The report on at most so many notes, or on all for 0, and the number of the rest.

        Living notes with a firm doubt are the last to be left out. The order stays.
        """
        listed = [each for each in self.notes if each.doubts or (self.touched or {}).get(each.note.path)]
        best, omitted = capped(
            sorted(listed, key=lambda each: (not each.firm, each.record, not each.doubts)), limit
        )
        kept = {each.note.path for each in best}
        touched = self.touched and {path: found for path, found in self.touched.items() if path in kept}
        return self._replace(
            notes=[each for each in listed if each.note.path in kept], touched=touched
        ), omitted

    def as_json(self) -> dict[str, Any]:
        notes = []
        for each in self.notes:
            path, touched = each.note.path, (self.touched or {}).get(each.note.path, [])
            if each.doubts or touched:
                row = {
                    "path": path,
                    "record": each.record,
                    "doubts": [doubt.as_json() for doubt in each.doubts],
                }
                notes.append(
                    row | ({} if self.touched is None else {"touched": [t._asdict() for t in touched]})
                )
        return {
            "problems": [each._asdict() for each in self.problems],
            "notes": notes,
            "questions": [each.as_json() for each in self.questions],
            "unknown": self.unknown,
            "coverage": self.coverage.as_json(),
        }


def audit_vault(
    workspace: Workspace,
    names: Sequence[str] = (),
    *,
    records: bool = False,
    touched: bool = False,
    project: str | None = None,
    progress: Progress = no_progress,
) -> AuditReport:
    """Find the doubts in the notes that are named, or in all. It writes nothing."""
    vault = workspace.vault
    notes = vault.find_notes(names) if names else None
    if project:
        members = Projects(vault.managed_notes()).members(project)
        notes = members if notes is None else [note for note in notes if note in members]
    report = audit_report(workspace, notes, records, touched, progress)
    return report if names else report._replace(absent_submodules=vault.absent_submodules())


def audit_report(
    workspace: Workspace,
    notes: Sequence[Note] | None,
    records: bool = False,
    touched: bool = False,
    progress: Progress = no_progress,
) -> AuditReport:
    """Find the doubts in exactly these notes, or in all for None."""
    vault, repos = workspace.vault, workspace.repos
    audit = audit_notes(vault, repos, notes, records, progress)
    touches = touched_in(vault, repos, audit.notes, progress) if touched else None
    doubted = [each.note.path for each in audit.notes if each.doubts]
    links = inbound_counts(vault, doubted if len(doubted) > 1 else ())  # one note needs no order
    upkeep = upkeep_of(vault, (each.note for each in audit.notes if each.firm and len(doubted) > 1))
    judged = [each._replace(unchecked=each.unchecked or _lost_cause(each, repos)) for each in audit.notes]
    ranked = sorted(
        judged,
        key=lambda each: _urgency(each, links[each.note.path], upkeep.get(each.note.path, Upkeep())),
    )
    questions = folder_questions(vault, (each.note for each in ranked if each.firm))
    unknown = [*audit.warnings, *_unknown(judged)]
    return AuditReport(ranked, touches, audit.problems, unknown, audit.records, links, questions)


def _lost_cause(audited: AuditedNote, repos: Repos) -> str:
    """Why a sentence that is marked may be false though no doubt is found, as after a squash, or ""."""
    found = {each.id for each in (*audited.doubts, *audited.dismissed)} | audited.excused
    for key, origin in reported_origins(audited.note).items():
        repo = repos.get(origin.repo)
        if repo and id_of(key) not in found and not repo.has_on_branch(origin.commit):
            return f"it is marked for a commit that {repo.name}'s history lacks. `stilltrue check` says more"
    return ""


def _urgency(note: AuditedNote, links: int, upkeep: Upkeep) -> tuple[int, ...]:
    """The key that sorts first the notes that others rely on, are kept up, and are most surely false.

    A false alarm mostly stands alone, so firm doubts about two different things are surer than one.
    """
    proofs = len({doubt.id for doubt in note.firm})
    return not proofs, not links, *upkeep.rank, proofs < 2, -links


def _unknown(notes: list[AuditedNote]) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for each in notes:
        for reason in filter(None, (each.unchecked, each.undated)):
            by_reason.setdefault(reason, []).append(each.note.path)
    return [
        f"Cannot know all about {counted(len(paths), 'note')} ({some(paths, 2)}): {reason}."
        for reason, paths in by_reason.items()
    ]
