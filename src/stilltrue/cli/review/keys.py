"""The keys of `review`, and how they are offered."""

from collections.abc import Collection, Sequence

from stilltrue.review.items import ReviewItem
from stilltrue.wording import counted

# Each key, the word that may stand for it in a pipe, and what it does.
KEYS = {
    "f": ("fix", "make the fix that is shown"),
    "a": ("accept", "this sentence or anchor is still true"),
    "e": ("edit", "open your editor at this line; the edit is yours to commit"),
    "k": ("skip", "leave it in the queue; Enter does the same"),
    "n": ("note", "all that is left of this note is still true"),
    "l": ("later", "leave the rest of this note in the queue"),
    "c": ("commit", "accept what this commit did, in the notes still to come too"),
    "F": ("fixes", "show the fixes for all that this commit did, and make them on `y`"),
    "m": ("more", "show every doubt, the whole diff and the whole note"),
    "o": ("open", "open the note in Obsidian"),
    "s": ("supersede", "another note replaces it"),
    "d": ("deprecate", "it no longer applies, and is not checked again"),
    "q": ("quit", "stop here, and keep what was decided"),
}
_BY_WORD = {word: key for key, (word, _) in KEYS.items()}


def key_of(answer: str) -> str:
    return answer if answer in KEYS else _BY_WORD.get(answer.lower(), answer.lower() or "k")


def help_lines() -> list[str]:
    lines = [f"  {key}  {word:11}{meaning}" for key, (word, meaning) in KEYS.items()]
    return [*lines, "", "Space and the arrow keys scroll."]


def key_lines(can_fix: bool, of_note: Sequence[ReviewItem], of_commit: Sequence[ReviewItem]) -> list[str]:
    """Offer the keys. One that covers more than this sentence says how much."""
    lines = ["[f] fix  " * can_fix + "[a] still true  [e] edit  [k] skip  [m] more  [q] quit  [?] all keys"]
    if len(of_note) > 1:
        lines.append(f"This note: [n] accept {_counted_items(of_note)}  [l] later  [d] deprecate")
    if len(of_commit) > 1:
        notes, fixable = {item.note.path for item in of_commit}, sum(bool(item.fixes) for item in of_commit)
        fixes = f"  [F] fix {fixable:,}" if fixable else ""
        lines.append(
            f"This commit: [c] accept {_counted_items(of_commit)} in {counted(len(notes), 'note')}{fixes}"
        )
    return lines


def _counted_items(items: Collection[ReviewItem]) -> str:
    anchors = sum(item.finding is not None for item in items)
    numbers = {"sentence": len(items) - anchors, "anchor": anchors}
    return " and ".join(counted(number, noun) for noun, number in numbers.items() if number)
