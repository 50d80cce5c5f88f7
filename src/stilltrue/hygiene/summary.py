"""All that hygiene needs of one file's bytes."""

from stilltrue.vault.anchors import read_anchors
from stilltrue.vault.body import plain_heading_texts
from stilltrue.vault.links.canvas import canvas_links
from stilltrue.vault.links.outgoing import is_canvas, note_links
from stilltrue.vault.note import RETIRED_STATUSES, Note
from stilltrue.vault.review_signs import quoting_stretches

Written = tuple[str, str, int, bool]  # a link's target, fragment and line, and whether it is `[text](target)`
Facts = tuple[list[str], str, tuple[int, str] | None, bool]  # as in a Sheet


def summarise(note: Note) -> tuple[list[Written], Facts, list[str] | None]:
    """Last come its headings, where the reading of its links has made them cheap."""
    links = canvas_links(note.text) if is_canvas(note.path) else note_links(note)
    # Our callout links to the note's own headings, which would hide that it is an orphan or a dead end.
    for start, end in quoting_stretches(note.text):
        links = [link for link in links if link.target or not start <= link.start < end]
    facts = (
        [*note.words("title"), *note.aliases],
        note.word("anchor_problem") or _malformed_anchor(note),
        note.problem and (note.problem.line, note.problem.message),
        bool(note.text) or not note.problem,
    )
    headings = None if is_canvas(note.path) else plain_heading_texts(note)
    written = [(link.target, link.fragment, link.line, link.syntax == "markdown") for link in links]
    return written, facts, headings


def _malformed_anchor(note: Note) -> str:
    """What is plain without the code, and so before `reconcile` has seen the note."""
    faults = (anchor.fault for anchor in read_anchors(note) if anchor.fault and not anchor.too_new)
    return "" if note.status in RETIRED_STATUSES else next(faults, "")
