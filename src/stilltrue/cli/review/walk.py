"""Go through stale notes sentence by sentence, and carry out each key."""

import os
import sys
from collections import defaultdict
from pathlib import Path
from urllib.parse import quote

import click

from stilltrue.actions.authoring import supersede_note
from stilltrue.actions.review import accept_notes, accept_shown, deprecate_note
from stilltrue.actions.review_items import judged_note, list_items, settle_items
from stilltrue.changes.outcome import Outcome
from stilltrue.cli.editor import edit_at
from stilltrue.cli.output import progress
from stilltrue.cli.review.keys import KEYS, help_lines, key_lines, key_of
from stilltrue.cli.review.pages import bare_note_lines, fix_list_lines, item_lines, note_lines
from stilltrue.cli.review.screen import ReviewPage, Screen, styled
from stilltrue.errors import StilltrueError
from stilltrue.paths import composed
from stilltrue.prose.edited_notes import EditedNotes
from stilltrue.review.causes import Cause
from stilltrue.review.items import ReviewItem, Subject, review_items
from stilltrue.review.marks import JudgedNote
from stilltrue.wording import counted, printable
from stilltrue.workspace import Workspace


class Walk:
    """One review of these notes, in this order."""

    def __init__(self, workspace: Workspace, screen: Screen, paths: list[str]) -> None:
        self._workspace, self._screen, self._paths = workspace, screen, paths
        self._edited = EditedNotes()
        items = list_items(workspace, self._edited, paths, progress)
        # The notes still to come, with what stood against each when last read.
        self._waiting = {path: items.get(path, []) for path in paths}
        self._true: dict[str, set[Subject]] = defaultdict(set)
        self._skipped: dict[str, set[Subject]] = defaultdict(set)
        self._corrected: set[str] = set()
        self.settled: dict[str, str] = {}  # what became of each note that has left the queue
        self.written: set[str] = set()

    def run(self) -> None:
        """Raises `click.Abort` when the reviewer quits."""
        while path := next(iter(self._waiting), None):
            try:
                self._visit(judged_note(self._workspace, self._edited, path))
            except StilltrueError as error:  # it cannot be shown, so asking again would not help
                self._screen.tell(str(error))
                self._leave(path)

    def _visit(self, judged: JudgedNote) -> None:
        """Ask about the note's next sentence, or move on if it has none."""
        path = judged.note.path
        items = self._waiting[path] = review_items(judged, self._workspace.repos)
        answered = self._true[path] | self._skipped[path]
        left = [item for item in items if not item.subjects <= answered]
        if judged.note.status != "stale":
            self._leave(path, "corrected" if path in self._corrected else "accepted")
        elif items and not left:
            self._leave(path)
        else:
            self._ask(judged, left)

    def _ask(self, judged: JudgedNote, left: list[ReviewItem]) -> None:
        path, item = judged.note.path, left[0] if left else None
        lines, must_read, line = (
            item_lines(self._workspace, judged, item) if item else (bare_note_lines(judged), 0, 1)
        )
        cause = item.causes[-1] if item and item.causes else None
        position = f"note {self._paths.index(path) + 1} of {len(self._paths)}"
        position += f", {len(left):,} to decide" if len(left) > 1 else ""
        keys = key_lines(bool(item and item.fixes), left, self._caused_by(cause))
        page = ReviewPage(f"{path}:{line}" if item else path, position, lines, keys, must_read, "f")
        while (key := key_of(self._screen.ask(page))) == "m" or key not in KEYS:
            more = note_lines(self._workspace, judged) if key == "m" else [*map(styled, help_lines())]
            self._screen.show(page._replace(lines=more))
        try:
            self._press(key, judged, left, line, cause)
        except StilltrueError as error:
            self._screen.tell(str(error))

    def _press(
        self, key: str, judged: JudgedNote, left: list[ReviewItem], line: int, cause: Cause | None
    ) -> None:
        path, item, caused = judged.note.path, left[0] if left else None, self._caused_by(cause)
        match key:
            case "f" if item and item.fixes:
                self._settle([path], [item])
            case "F" if cause and any(each.fixes for each in caused):
                self._fix_all(cause, [each for each in caused if each.fixes])
            case "f" | "F":
                self._screen.tell("There is no fix for this. `e` opens your editor at the line.")
            case "a" | "n" if not item:
                self._wrote(accept_shown(self._workspace, judged))
            case "a":
                self._accept(path, left[:1])
            case "n":
                self._accept(path, left)
            case "c" if cause:
                self._accept_commit(cause, caused)
            case "e":
                self._edit(judged, line)
            case "o":
                _open(self._workspace.root / composed(path))
            case "s":
                self._supersede(path)
            case "d":
                self._wrote(deprecate_note(self._workspace, path))
                self._leave(path, "deprecated")
            case "k" if item:
                self._skipped[path] |= item.subjects
            case "k" | "l":
                self._leave(path)
            case "q":
                self._leave(path)
                raise click.Abort

    def _caused_by(self, cause: Cause | None) -> list[ReviewItem]:
        return [item for items in self._waiting.values() for item in items if cause in item.causes]

    def _accept(self, path: str, items: list[ReviewItem]) -> None:
        true = self._true[path].union(*(item.subjects for item in items))
        self._wrote(settle_items(self._workspace, self._edited, {path: true}))
        self._true[path] = true

    def _accept_commit(self, cause: Cause, items: list[ReviewItem]) -> None:
        paths = list(dict.fromkeys(item.note.path for item in items))
        names = [str(self._workspace.root / path) for path in paths]
        self._wrote(accept_notes(self._workspace, names, mode="no commit", commits=[cause.commit]).outcome)
        self._look_again(paths)

    def _fix_all(self, cause: Cause, items: list[ReviewItem]) -> None:
        lines, paths = fix_list_lines(items), list(dict.fromkeys(item.note.path for item in items))
        keys = [f"[y] fix {counted(len(items), 'sentence')} in {counted(len(paths), 'note')}  [n] go back"]
        page = ReviewPage(f"{cause.repo} {cause.commit[:7]}", "all its fixes", lines, keys, len(lines), "y")
        if self._screen.ask(page) == "y":
            try:
                self._settle(paths, items)
            finally:
                self._look_again(paths)

    def _edit(self, judged: JudgedNote, line: int) -> None:
        path = judged.note.path
        with self._screen.paused():
            edit_at(self._workspace.root / path, line)
        if judged_note(self._workspace, self._edited, path).note.data != judged.note.data:
            self._settle([path], [])

    def _supersede(self, path: str) -> None:
        with self._screen.paused():
            successor = click.prompt(f"The successor of {printable(path)}", default="", show_default=False)
        if successor:
            name = str(self._workspace.root / path)
            self._wrote(supersede_note(self._workspace, name, successor, "no commit").outcome)
            self._leave(path, "superseded")

    def _settle(self, paths: list[str], fixed: list[ReviewItem]) -> None:
        self._wrote(
            settle_items(self._workspace, self._edited, {path: self._true[path] for path in paths}, fixed)
        )
        self._corrected.update(paths)

    def _look_again(self, paths: list[str]) -> None:
        """After one key has written several notes, let go of those that it settled."""
        self._workspace.reread_vault()
        self._waiting |= list_items(self._workspace, self._edited, paths)
        for path in paths:
            if self._workspace.vault.note(path).status != "stale":
                self._leave(path, "corrected" if path in self._corrected else "accepted")

    def _wrote(self, outcome: Outcome) -> None:
        self.written.update(outcome.written)
        self._screen.keep(outcome)

    def _leave(self, path: str, decision: str = "") -> None:
        items = self._waiting.pop(path, [])
        if decision:
            self.settled[path] = decision
        elif any(item.subjects <= self._true[path] for item in items):
            self._screen.tell(
                f"{path}: “still true” is not kept, as the same claim waits in another sentence."
            )


def _open(file: Path) -> None:
    # Over ssh the launcher starts, and then fails where we cannot see it.
    is_headless = sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if is_headless or click.launch(f"obsidian://open?path={quote(str(file), safe='')}"):
        raise StilltrueError("Obsidian could not be opened from here. Press `e` to use your editor.")
