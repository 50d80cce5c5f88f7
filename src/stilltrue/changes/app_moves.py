"""Have Obsidian move the files, so that its tabs, bookmarks and plugins follow. The plan stays the truth."""

import json
import posixpath
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from stilltrue.changes.files import CHANGED_MEANWHILE, FileReplacer, attempt
from stilltrue.changes.plan import Change, Move, Plan
from stilltrue.errors import StilltrueError
from stilltrue.paths import composed
from stilltrue.patterns import regex
from stilltrue.vault.links.canvas import canvas_links
from stilltrue.vault.links.outgoing import is_canvas, note_links
from stilltrue.vault.markdown.link_syntax import Link
from stilltrue.vault.note import parse_note
from stilltrue.vault.vault import name_key

if TYPE_CHECKING:
    from stilltrue.obsidian.client import Client

_MASK = "stilltrue-link"
_WIKILINK_LABEL = regex(rf"(?<={_MASK})(#[^|\]\n\\]*+)?\\?\|(?P<label>[^\]\n]*+)(?=\]\])")
_MARKDOWN_LABEL = regex(rf"(?<=\[)()(?P<label>[^\[\]\n]*+)(?=\]\(<?{_MASK})")


def move_through_app(client: "Client", files: FileReplacer, plan: Plan) -> list[Change]:
    """Make the moves. Returns what turns the files, as the app leaves them, into the plan's."""
    from stilltrue.obsidian.client import tries

    for move in plan.moves:
        _move(client, files, move)
        if not any(files.has_moved(move) for _ in tries()):
            raise StilltrueError(f"Obsidian did not rename {move.old}. Use `--backend builtin`.")
    moved = dict(plan.moves)
    paths = [moved.get(change.path, change.path) for change in plan.changes]
    contents: list[bytes | None] = []
    for _ in tries():  # the app updates links after it has answered
        earlier, contents = contents, [files.read(path) for path in paths]
        if contents == earlier:
            break
    edits = AppEdits(plan.moves)
    remaining = []
    for path, current, (_, old, new) in zip(paths, contents, plan.changes, strict=True):
        if current not in (old, new) and not (current and old and edits.explain(path, old, current)):
            raise StilltrueError(f"{path}: {CHANGED_MEANWHILE}, or use `--backend builtin`.")
        remaining.append(Change(path, current, new))
    return remaining


def _move(client: "Client", files: FileReplacer, move: Move) -> None:
    (old_folder, _), (new_folder, name) = posixpath.split(move.old), posixpath.split(move.new)
    # The app sees no hidden file, and takes a name without a dot for a folder.
    is_unseen = "/." in f"/{move.old}" or "." not in name
    # It also composes accents, which only a Mac's disk takes for the same name.
    is_unseen |= sys.platform != "darwin" and any(composed(path) != path for path in move)
    if is_unseen or (move.is_respelling and old_folder != new_folder):
        attempt(move.old, files.move, move)
    elif old_folder == new_folder:
        client.rename(move.old, name)
    else:
        attempt(move.new, files.target, move.new).parent.mkdir(parents=True, exist_ok=True)
        client.move(move.old, move.new)
        files.prune(move.old)


class AppEdits:
    """Tells what the app does to a file on these moves from what a person types."""

    def __init__(self, moves: Iterable[Move]) -> None:
        self._renames = {(name_key(old), name_key(new)) for old, new in moves}
        self._names = {name for rename in self._renames for name in rename}

    def explain(self, path: str, old: bytes, current: bytes) -> bool:
        before, after = (data.decode(errors="replace") for data in (old, current))
        old_links, new_links = _links(path, old), _links(path, current)
        if len(old_links) != len(new_links):
            return False
        pairs = list(zip(old_links, new_links, strict=True))
        names = ((name_key(first.target), name_key(second.target)) for first, second in pairs)
        if not all(first == second or (first, second) in self._renames for first, second in names):
            return False
        before, after = self._masked(before, old_links), self._masked(after, new_links)
        if before == after or not any(first.key and first.target != second.target for first, second in pairs):
            return before == after
        # To change a link in frontmatter or a canvas, the app writes the whole of it afresh.
        if is_canvas(path):
            return bool(json.loads(before.lstrip("\ufeff")) == json.loads(after.lstrip("\ufeff")))
        first, second = (parse_note(path, text.encode()) for text in (before, after))
        return (first.properties, first.body) == (second.properties, second.body)

    def _masked(self, text: str, links: list[Link]) -> str:
        """Without the links' targets, or a label that only repeats a file's name."""
        pieces, cursor = [], 0
        for link in sorted((link for link in links if link.is_spliceable), key=lambda link: link.start):
            pieces += [text[cursor : link.start], _MASK]
            cursor = link.end
        text = "".join(pieces) + text[cursor:]
        for label in (_WIKILINK_LABEL, _MARKDOWN_LABEL):
            text = label.sub(
                lambda found: (found[1] or "") if name_key(found["label"]) in self._names else found[0], text
            )
        return text


def _links(path: str, data: bytes) -> list[Link]:
    return (
        canvas_links(data.decode(errors="replace")) if is_canvas(path) else note_links(parse_note(path, data))
    )
