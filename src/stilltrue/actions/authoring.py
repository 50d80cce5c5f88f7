"""Set a vault up, and start, anchor and supersede its notes."""

from collections.abc import Mapping, Sequence

from stilltrue.actions.writes import Done, Mode, applying
from stilltrue.authoring.anchor import plan_anchor
from stilltrue.authoring.new import NearDuplicateError, plan_new
from stilltrue.authoring.similar import like_titled
from stilltrue.authoring.starter_files import plan_init
from stilltrue.authoring.supersede import plan_supersede
from stilltrue.errors import StilltrueError
from stilltrue.review.judging import judge_notes
from stilltrue.search.meaning import machine_meaning
from stilltrue.search.model import NoModelError
from stilltrue.vault.anchors import WATCH_LEVELS, Anchor, read_anchors
from stilltrue.vault.note import Note, parse_note
from stilltrue.vault.projects import Projects
from stilltrue.workspace import Workspace


def init_vault(workspace: Workspace, mode: Mode) -> Done[None]:
    with applying(workspace, mode) as apply:
        plan = plan_init(workspace.vault)
        return Done(plan, apply(plan), None)


def create_note(
    workspace: Workspace,
    title: str,
    note_type: str,
    project: str | None,
    folder: str | None,
    force: bool,
    body: str | None = None,
    anchors: Sequence[str] = (),
    mode: Mode = "commit",
    properties: Mapping[str, str] | None = None,
) -> Done[Note]:
    with applying(workspace, mode) as apply:
        plan = plan_new(workspace.vault, title, note_type, project, folder, body, force, properties)
        [change] = plan.changes
        has_projects = bool(Projects(workspace.vault.managed_notes()).names)
        note = parse_note(change.path, change.new)
        warnings = [] if force else _refuse_paraphrase(workspace, note)
        for reference in anchors:
            note = parse_note(note.path, plan_anchor(workspace, note, reference).plan.changes[0].new)
        plan = plan._replace(changes=(change._replace(new=note.data),))
        outcome = apply(plan)
    outcome.warnings.extend(warnings)
    if not note.project and note.type != "index" and has_projects:
        outcome.warnings.append("It has no project, which `lint` will point out. Add a `project/NAME` tag.")
    return Done(plan, outcome, note)


def _refuse_paraphrase(workspace: Workspace, note: Note) -> list[str]:
    """Only on a machine that has search by meaning turned on. Returns a warning if the model fails."""
    meaning = machine_meaning(workspace.cache)
    try:
        similar = meaning and like_titled(workspace.vault, note, meaning.of_titles)
    except NoModelError as error:
        return [f"{error} Titles were compared by words alone."]
    if similar:
        raise NearDuplicateError(note.title, similar)
    return []


def anchor_note(
    workspace: Workspace,
    name: str,
    references: Sequence[str],
    watch: str | None,
    mode: Mode = "commit",
    may_silence: bool = True,
) -> Done[dict[Anchor, bool]]:
    """All of them or none. The subject tells of each anchor whether the note changed for it."""
    with applying(workspace, mode) as apply:
        note = original = workspace.vault.find_note(name)
        anchors: dict[str, tuple[Anchor, bool]] = {}
        for reference in references:
            plan, anchor = plan_anchor(workspace, note, reference, watch)
            if not may_silence:
                _refuse_silencing(workspace, note, anchor)
            [change] = plan.changes
            anchors.setdefault(str(anchor), (anchor, change.new != note.data))
            note = parse_note(note.path, change.new)
        plan = plan._replace(changes=(change._replace(old=original.data),))
        return Done(plan, apply(plan), dict(anchors.values()))


def _refuse_silencing(workspace: Workspace, note: Note, new: Anchor) -> None:
    """Watching less of code that has changed would accept it with no diff and no reason."""
    for old in read_anchors(note):
        if (
            old.fault
            or str(old) != str(new)
            or WATCH_LEVELS.index(new.watch)
            <= WATCH_LEVELS.index(old.watching(workspace.vault.config.watch).watch)
        ):
            continue
        for worktree in (False, True):
            for judged in judge_notes(workspace.vault, workspace.repos, [note], worktree, prose=False).notes:
                if any(written == old and finding.fails for written, finding in judged.pairs):
                    raise StilltrueError(
                        f"Nothing was written, as {old} has changed since {note.path} was reviewed. Use "
                        f"`diff` and `accept`{' with `worktree`' * worktree} first, then lower its `watch`."
                    )


def supersede_note(workspace: Workspace, old: str, new: str, mode: Mode = "commit") -> Done[dict[str, str]]:
    """Its subject is the `old` and the `new` path."""
    with applying(workspace, mode) as apply:
        retired, successor = map(workspace.vault.find_note, (old, new))
        plan = plan_supersede(workspace.vault, retired, successor)
        return Done(plan, apply(plan), {"old": retired.path, "new": successor.path})
