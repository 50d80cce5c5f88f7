"""Links to a heading or block that their note does not have. Obsidian never reports these."""

from collections.abc import Callable, Container, Iterable
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from stilltrue.hygiene.survey import Survey
from stilltrue.vault.body import block_ids, headings
from stilltrue.vault.links.heading_names import bare, heading_names
from stilltrue.vault.note import Note, parse_note
from stilltrue.vault.vault import is_note


class BrokenFragment(NamedTuple):
    link: str
    source: str
    line: int
    opens: str


def broken_fragments(survey: Survey) -> list[BrokenFragment]:
    has_places = cache(lambda path: _has_places(survey, path))
    links = [
        (source, line, target, fragment, opens)
        for source, line, target, fragment, opens in survey.edges
        if fragment and opens and source in survey.reported and has_places(opens)
    ]
    written = {opens: survey.summaries[opens].headings for *_, opens in links}
    parsed = _read(survey, (path for path, texts in written.items() if texts is None), _heading_texts)
    blocks = _read(survey, {opens for *_, fragment, opens in links if "^" in fragment}, _block_names)
    names = cache(lambda path: heading_names(written[path] or parsed.get(path, [])))
    return [
        BrokenFragment(f"{target}#{fragment}", source, line, opens)
        for source, line, target, fragment, opens in links
        if fragment not in (written[opens] or ())
        and not _is_found(fragment, names(opens), blocks.get(opens, ()))
    ]


def _has_places(survey: Survey, path: str) -> bool:
    """A drawing's fragments name its shapes, and the hygiene note's headings come and go."""
    is_plain = is_note(path) and not path.endswith(".excalidraw.md") and path != survey.own_note
    return is_plain and survey.summaries[path].is_read


def _read(survey: Survey, paths: Iterable[str], read: Callable[[Note], list[str]]) -> dict[str, list[str]]:
    """What is too slow to put in every note's summary."""
    return survey.remembered(read.__name__, paths, lambda path, data: read(parse_note(path, data)))


def _heading_texts(note: Note) -> list[str]:
    return [heading.text for heading in headings(note)]


def _block_names(note: Note) -> list[str]:
    return [f"^{name.lower()}" for name in block_ids(note)]


def _is_found(fragment: str, names: Container[str], blocks: Container[str]) -> bool:
    fragment = fragment.strip()
    if fragment.startswith("[^"):
        return True  # a footnote
    if fragment.startswith("^"):
        return fragment.lower() in blocks
    if bare(fragment) in names or bare(unquote(fragment)) in names:
        return True
    return all(bare(step) in names or step.lower() in blocks for step in fragment.split("#") if step)
