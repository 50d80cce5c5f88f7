"""Turn a note's `## Related` into `## Relations`, with one typed link a line and every remark kept."""

import re
from itertools import pairwise
from typing import NamedTuple

from stilltrue.errors import TextError
from stilltrue.patterns import regex
from stilltrue.vault.body import headings
from stilltrue.vault.frontmatter.block import line_end_of
from stilltrue.vault.links.linked_headings import LinkedHeadings
from stilltrue.vault.links.relations import Place, place_under, relations
from stilltrue.vault.markdown.inline import DESTINATION, WIKILINK
from stilltrue.vault.markdown.link_syntax import whole_link
from stilltrue.vault.note import RELATIONS, Note, parse_note

_LINK = regex(rf"(?<!!)(?:{WIKILINK}|\[[^\[\]\n]*+\]{DESTINATION.pattern})")
_MARKER = regex(r"[ \t]*+(?:[-*+]|[0-9]{1,9}[.)])[ \t]++")
_NEW_BLOCK = regex(rf"{_MARKER.pattern}|\s*(?:$|[#>|]|```|---)")
_BETWEEN_LINKS = regex(r"(?:[\s,;·•|*]|\band\b)*+")
_LABEL = regex(r"[\w /-]{1,40}(?=:$)|[\w-]*")
_BEFORE_A_REMARK = regex(r"\**+(?:\s*+[:,\u2013\u2014]\s*+|\s++(?:-++\s++)?|\.?$)")
_COMMENT = regex(r"%%[^%]*+%%")
_LABELS = {name.replace("_", " "): name for name in RELATIONS} | {
    "replaces": "supersedes",
    "replaced by": "superseded_by",
    **dict.fromkeys(("", "see", "see also", "related", "related to"), "relates_to"),
}
_LONGEST_LINE = 2000


class _Section(NamedTuple):
    """Places in the list of the note's lines."""

    heading: int
    end: int


def with_typed_relations(note: Note, linked: LinkedHeadings) -> str:
    """The note's text. Raises TextError where a link would break, or a relation be lost."""
    before = relations(note)
    linking = {each.line - 1 for each in before if each.place == "related section"}
    if not linking or note.get("kanban-plugin"):  # a board's heading is a lane, and its items are cards
        return note.text
    lines, line_end = re.split(r"(?<=\n)", note.text), line_end_of(note.text)
    is_open = not note.text.endswith("\n")
    lines[-1] += line_end * is_open
    targets = {each.target for each in before if each.place == "related section"}
    home = next(iter(_sections(note, "relations section", len(lines))), None)
    sections = _sections(note, "related section", len(lines))
    for heading, end in (each for each in sections if not linking.isdisjoint(range(*each))):
        if linked.links_to(note, heading + 1):
            raise TextError("links lead to its `Related` heading. Point them at the note", heading + 1)
        if not lines[heading].lstrip("\ufeff \t").startswith("#"):
            raise TextError("its `Related` heading is underlined. Write it as `## Related`", heading + 1)
        if any(_LINK.search(each) for each in _COMMENT.findall("".join(lines[heading:end]))):
            raise TextError(
                "its `Related` section has a link in a comment. Take one of them out", heading + 1
            )
        typed = _typed_lines(lines, range(heading + 1, end), linking, targets, line_end)
        if home and all(_MARKER.match(line) or not line.strip() for line in typed):
            last = max(at for at in range(*home) if lines[at].strip())
            gap = "" if last == home.heading or _MARKER.match(lines[last]) else line_end
            own = "".join(lines[home.heading : home.end]).splitlines(keepends=True)
            lines[last] += gap + "".join(line for line in typed if line.strip() and line not in own)
            lines[heading:end] = [""] * (end - heading)
        else:
            title = re.sub(r"(?i)related(?: notes)?", "Relations", lines[heading], count=1)
            lines[heading:end] = [title, *typed]
    text = "".join(lines).removesuffix(line_end * is_open)
    after = relations(parse_note(note.path, text.encode()))
    is_whole = {each.target for each in before} == {each.target for each in after}
    if not is_whole or any(each.place == "related section" for each in after):
        raise TextError("its `Related` section cannot be rewritten. Put one link on a line", min(linking) + 1)
    return text


def _sections(note: Note, place: Place, length: int) -> list[_Section]:
    found, sections = headings(note), []
    for number, heading in enumerate(found):
        if place_under(heading.text) == place:
            later = (found[at] for at in range(number + 1, len(found)))
            ends = (each.line - 1 for each in later if each.level <= heading.level or place_under(each.text))
            sections.append(_Section(heading.line - 1, next(ends, length)))
    return sections


def _typed_lines(
    lines: list[str], places: range, linking: set[int], targets: set[str], line_end: str
) -> list[str]:
    """One text for each line. A sentence stays as it is, and its links get lines of their own above it."""
    typed, loose = list[str](), list[str]()
    for at in places:
        line, following = lines[at].rstrip(), "".join(lines[at + 1 : at + 2])
        links = _links(line, targets) if at in linking else []
        # A line of a paragraph, or of an item that is wrapped, cannot be changed alone.
        starts = _MARKER.match(line) or at == places[0] or not lines[at - 1].strip()
        starts = starts or typed[-1] != lines[at - 1]
        ends = _NEW_BLOCK.match(following) or _BETWEEN_LINKS.fullmatch(_LINK.sub("", following))
        new = _typed(line, links) if links and starts and ends and len(line) < _LONGEST_LINE else None
        typed.append("".join(each + line_end for each in new) if new else lines[at])
        loose += () if new else (link[0].replace("\\|", "|") for link in links)
    if loose:
        first = next(at for at, line in enumerate(typed) if line.strip())
        added = "".join(f"- relates_to {link}{line_end}" for link in dict.fromkeys(loose))
        typed[first] = added + line_end * (not _MARKER.match(typed[first])) + typed[first]
    return typed


def _links(line: str, targets: set[str]) -> list[re.Match[str]]:
    return [each for each in _LINK.finditer(line) if (link := whole_link(each[0])) and link.target in targets]


def _typed(line: str, links: list[re.Match[str]]) -> list[str] | None:
    """The lines for `Label: link, link` or `Label: link - remark`, and None for any other."""
    marker = found[0] if (found := _MARKER.match(line)) else ""
    lead, rest = line[len(marker) : links[0].start()].replace("*", "").strip(), line[links[-1].end() :]
    gaps = (line[one.end() : other.start()] for one, other in pairwise(links))
    label, gap = _LABEL.match(lead), _BEFORE_A_REMARK.match(rest)
    kind = _LABELS.get(lead.removesuffix(":").lower().replace("_", " ").replace("-", " "))
    is_labelled = kind or (label and label[0] == lead.removesuffix(":"))
    if not (is_labelled and gap and all(map(_BETWEEN_LINKS.fullmatch, gaps))):
        return None
    remark = rest[gap.end() :]
    remark = remark[1:-1] if re.fullmatch(r"\([^()]*\)", remark) else remark
    # In brackets, a tag or a block's id would be none.
    if (remark and len(links) > 1) or re.search(r"^#|\^[\w-]+$|\[\[|\\$", remark):
        return None
    context = ": ".join(filter(None, ("" if kind else lead.removesuffix(":"), remark)))
    ending = f" ({context})" if context else ""
    return [f"{marker or '- '}{kind or 'relates_to'} {link[0]}{ending}" for link in links]
