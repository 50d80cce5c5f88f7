"""Links to a heading or block that their note does not have. Obsidian never reports these."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from stilltrue.cache import code_revision
from stilltrue.hygiene.survey import Survey
from stilltrue.vault.frontmatter import find_block
from stilltrue.vault.markdown import block_ids, headings
from stilltrue.vault.note import Note
from stilltrue.vault.vault import folded, is_note

_PUNCTUATION = re.compile(r"[\W_]+")
_MARKDOWN_DESTINATION = re.compile(r"\]\([^()]*+\)")


class BrokenFragment(NamedTuple):
    link: str
    source: str
    line: int
    opens: str


def bare(text: str) -> str:
    """Without case and punctuation, which links to headings drop and change freely."""
    return _PUNCTUATION.sub("", folded(text))


def broken_fragments(survey: Survey) -> list[BrokenFragment]:
    edges = [edge for edge in survey.edges if edge.fragment and edge.source in survey.reported]
    targets = [path for path in {edge.opens for edge in edges} if path and _has_places(survey, path)]
    found = survey.remembered("places" + code_revision(__file__), targets, _places)
    return [
        BrokenFragment(f"{target}#{fragment}", source, line, opens)
        for source, line, target, fragment, opens in edges
        if opens in found and not _is_found(fragment, found[opens])
    ]


def _has_places(survey: Survey, path: str) -> bool:
    """A drawing's fragments name its shapes, and the hygiene note's headings come and go."""
    is_plain = is_note(path) and not path.endswith(".excalidraw.md") and path != survey.own_note
    return is_plain and survey.summaries[path].is_read


def _places(path: str, data: bytes) -> frozenset[str]:
    source = data.decode(errors="replace")
    note = Note(path, data, source, find_block(source), {})  # its YAML is not worth parsing
    texts = [heading.text for heading in headings(note)]
    texts += [_MARKDOWN_DESTINATION.sub("", text) for text in texts if "](" in text]
    return frozenset([*map(bare, texts), *(f"^{name.lower()}" for name in block_ids(note))])


def _is_found(fragment: str, places: frozenset[str]) -> bool:
    fragment = fragment.strip()
    if fragment.startswith("[^"):
        return True  # a footnote
    if fragment.startswith("^"):
        return fragment.lower() in places
    if bare(fragment) in places or bare(unquote(fragment)) in places:
        return True
    return all(bare(step) in places or step.lower() in places for step in fragment.split("#") if step)
