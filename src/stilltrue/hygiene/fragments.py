"""Links to a heading or block that their note does not have. Obsidian never reports these."""

from collections import defaultdict
from collections.abc import Container
from typing import NamedTuple
from urllib.parse import unquote

from stilltrue.forking import forked_map
from stilltrue.hygiene.repo_links import committed_paths
from stilltrue.hygiene.vault_links import VaultLinks
from stilltrue.hygiene.web_targets import WebTargets
from stilltrue.vault.body import block_ids, headings
from stilltrue.vault.documents import is_note
from stilltrue.vault.frontmatter.block import find_block
from stilltrue.vault.links.heading_names import bare, heading_names
from stilltrue.vault.links.resolver import leaves_vault
from stilltrue.vault.markdown.link_syntax import normal
from stilltrue.vault.note import Note

_LEAST_SHARE = 200


class BrokenFragment(NamedTuple):
    link: str
    source: str
    line: int
    opens: str


def broken_fragments(survey: VaultLinks, history: str) -> list[BrokenFragment]:
    asked = defaultdict(set)
    for sheet in survey.reported_sheets.values():
        for _, _, fragment, opens in sheet.fragments:
            asked[opens].add(fragment)
    found = _answers(survey, {path: each for path, each in asked.items() if _has_places(survey, path)})
    broken = [
        BrokenFragment(f"{target}#{fragment}", source, line, opens)
        for source, sheet in survey.reported_sheets.items()
        for line, target, fragment, opens in sheet.fragments
        if opens in found and not found[opens][fragment] and not _means_other_file(survey, target, source)
    ]
    # A site starts `/README.md` at the vault, but a forge at the repo's root, whose file is another.
    checkout = None if survey.is_obsidian or not survey.prefix else survey.vault.checkout
    if not checkout or not history or not any(row.link.startswith("/") for row in broken):
        return broken
    others = {f"/{path}" for path in committed_paths(checkout) if not path.startswith(survey.prefix)}
    return [row for row in broken if normal(row.link).partition("#")[0] not in others]


def _means_other_file(survey: VaultLinks, target: str, source: str) -> bool:
    """Obsidian opens a namesake for a link to a file above the vault, whose headings say nothing of it."""
    return bool(survey.prefix) and survey.is_obsidian and leaves_vault(target, source.rpartition("/")[0])


def _has_places(survey: VaultLinks, path: str) -> bool:
    """A drawing's fragments name its shapes, and the hygiene note's headings come and go."""
    is_plain = is_note(path) and not path.endswith(".excalidraw.md") and path != survey.own_note
    return is_plain and survey.sheets[path].is_read


def _answers(survey: VaultLinks, asked: dict[str, set[str]]) -> dict[str, dict[str, bool]]:
    """Whether each note has each of these fragments. It is read again only if it or the question is new."""
    slot = f"{survey.slot} fragments"
    stored = survey.vault.cache.get(slot) or {}
    found = {
        path: stored[path][1]
        for path in asked
        if path in stored and stored[path][0] == survey.sheets[path].content
    }
    unknown = [path for path in asked if not asked[path] <= found.get(path, {}).keys()]
    summaries = {path: survey.vault.cache.get(survey.sheets[path].content) for path in unknown}
    contents = {path: survey.vault.content(path) or b"" for path in unknown}

    def look_up(path: str) -> dict[str, bool]:
        answers = _look_up(path, contents[path], summaries[path] and summaries[path][2], asked[path])
        if not survey.is_obsidian and not all(answers.values()):
            targets = WebTargets(_without_properties(path, contents[path]))
            answers = {fragment: is_found or fragment in targets for fragment, is_found in answers.items()}
        return answers

    found.update(zip(unknown, forked_map(look_up, unknown, _LEAST_SHARE), strict=True))
    if unknown:
        survey.vault.cache.put(slot, {path: (survey.sheets[path].content, found[path]) for path in found})
    return found


def _look_up(path: str, data: bytes, texts: list[str] | None, fragments: set[str]) -> dict[str, bool]:
    """`texts` are those of its headings, if they are known."""
    blocks = []
    if texts is None or "^" in "".join(fragments):
        note = _without_properties(path, data)
        texts = [heading.text for heading in headings(note)] if texts is None else texts
        blocks = [f"^{name.lower()}" for name in block_ids(note)]
    names = set() if fragments.issubset(texts) else heading_names(texts)
    return {fragment: fragment in texts or _is_found(fragment, names, blocks) for fragment in fragments}


def _without_properties(path: str, data: bytes) -> Note:
    """Reading them would cost as much again."""
    text = data.decode(errors="replace")
    return Note(path, b"", text, find_block(text), {})


def _is_found(fragment: str, names: Container[str], blocks: Container[str]) -> bool:
    fragment = fragment.strip()
    if fragment.startswith("[^"):
        return True  # a footnote
    if fragment.startswith("^"):
        return fragment.lower() in blocks
    if bare(fragment) in names or bare(unquote(fragment)) in names:
        return True
    return all(bare(step) in names or step.lower() in blocks for step in fragment.split("#") if step)
