"""Merge two machines' versions of a file, for git."""

from pathlib import Path

from stilltrue.errors import TextError
from stilltrue.hygiene.region import has_region, merge_regions
from stilltrue.review.merging import merge_note


def merged_text(base: Path, ours: Path, theirs: Path) -> str | None:
    """None where git's own merge is to decide: the people's edits conflict, or anything is in doubt."""
    try:
        old, *sides = (file.read_bytes().decode() for file in (base, ours, theirs))
        return (merge_regions if all(map(has_region, sides)) else merge_note)(old, *sides)
    except (UnicodeDecodeError, TextError):
        return None
