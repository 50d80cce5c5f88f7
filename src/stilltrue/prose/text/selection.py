"""Read the mentions of only some parts of a note, as a reading of the whole note would give them."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from stilltrue.cache import Cache
from stilltrue.patterns import regex
from stilltrue.prose.citations import heirs_and_headings
from stilltrue.prose.text.containers import with_containers_open
from stilltrue.prose.text.mentions import Mention, has_lone_crs, read_mentions
from stilltrue.vault.markdown.blocks import Stretch, opaque_blocks, stretch_around
from stilltrue.vault.note import Note

# Before a paragraph, item or row that is in nothing else. A web address alone is no passage.
_CUT = regex(r"\n(?:\r?\n(?=\S)(?!\w++://)|(?=[-*] [\w*`\[])|(?:(?<=\|\n)|(?<=\|\r\n))(?=\|))")
_GAP = "\n\n"  # also between neighbours, as two rows without their table would be one paragraph


def mentions_around(note: Note, offsets: Iterable[int], cache: Cache) -> list[Mention]:
    """At least those of each passage that has one of the offsets, in the order of the text."""
    if _is_entangled(note):
        return read_mentions([note], cache)[note.path]
    text, parts = note.text, _parts(note, offsets)
    excerpt = _GAP.join(text[start:end] for start, end in parts)
    starts = [*accumulate((end - start + len(_GAP) for start, end in parts), initial=0)]
    left_out = zip([0, *(end for _, end in parts)], (start for start, _ in parts), strict=False)
    lines = [*accumulate(text.count("\n", *each) - len(_GAP) for each in left_out)]

    def in_note(mention: Mention) -> Mention:
        form, written, start, end, line, end_line, sentence, passage, *others = mention
        part = bisect_right(starts, start) - 1
        by, down = parts[part][0] - starts[part], lines[part] + len(_GAP)
        around = ((sentence[0] + by, sentence[1] + by), (passage[0] + by, passage[1] + by))
        return Mention._make(
            (form, written, start + by, end + by, line + down, end_line + down, *around, *others)
        )

    shortened = note._replace(text=excerpt, data=excerpt.encode(errors="replace"))
    return [*map(in_note, read_mentions([shortened], cache)[note.path])]


def _is_entangled(note: Note) -> bool:
    """Whether one passage may change how another is read, as a comment or a link's definition does."""
    text, start = note.text, note.block.body_start
    return (
        "%%" in text
        or ("]:" in text and "://" in text)
        or has_lone_crs(note)
        or with_containers_open(text, start) != text
    )


def _parts(note: Note, offsets: Iterable[int]) -> list[Stretch]:
    """The first, with the frontmatter, and that of each offset. A fence stays with the passage before it."""
    text, start = note.text, note.block.body_start
    opaque, cuts = opaque_blocks(text, start), (cut.end() for cut in _CUT.finditer(text, start))
    edges = [0, *(cut for cut in cuts if not stretch_around(opaque, cut)), len(text)]
    numbers = sorted({bisect_right(edges, offset) for offset in (0, *offsets, *heirs_and_headings(text))})
    return [(edges[number - 1], edges[number]) for number in numbers]
