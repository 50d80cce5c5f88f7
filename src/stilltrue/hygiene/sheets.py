"""Each file's links, resolved, and kept between runs so that an edit costs only what it touches."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple
from zlib import crc32

from stilltrue.cache import digest
from stilltrue.paths import folders_of
from stilltrue.vault.links.resolver import Resolver
from stilltrue.vault.markdown.link_syntax import normal
from stilltrue.vault.note import parse_note
from stilltrue.vault.readings import remembered_each
from stilltrue.vault.vault import Vault, name_key

_SHELVES = 64  # cache entries for one vault, of which an edit rewrites one
_LEAST_SHARE = 400  # fewer files are read in the time that forking a large process takes

# The link, its source, its line and the file that it opens. Tens of thousands of records are slow to cache.
AmbiguousLink = tuple[str, str, int, str]


class Sheet(NamedTuple):
    stamp: str  # empty where it must be read again
    content: str  # the key of its summary in the cache
    other_names: list[str]  # its title and aliases
    anchor_problem: str
    problem: tuple[int, str] | None
    is_read: bool
    opens: list[str]  # each file once
    broken: list[tuple[int, str]]  # line and target
    ambiguous: list[AmbiguousLink]
    fragments: list[tuple[int, str, str, str]]  # line, target, fragment and the file that it opens
    folders: list[str]  # those that a link would open on a forge, if they exist


def read_sheets(
    vault: Vault, stamps: dict[str, str], slot: str, resolver: Callable[[], Resolver]
) -> dict[str, Sheet]:
    """Of each file in `stamps`. `slot` names this view of the vault in the cache."""
    listing = "\0".join(vault.files)
    former = vault.cache.get(slot) or ""
    known = _stored(vault, slot, digest(former))
    came_or_went = set() if former == listing else {*former.split("\0")} ^ {*vault.files}
    names, folders = set(map(name_key, came_or_went)), {"", *folders_of(map(normal, came_or_went))}
    outdated = [
        path
        for path, stamp in stamps.items()
        if not (sheet := known.get(path))
        or not sheet.stamp
        or sheet.stamp != stamp
        or (names and (_links_to(sheet, names) or not folders.isdisjoint(sheet.folders)))
    ]
    fresh = dict(_read(vault, outdated, stamps, resolver())) if outdated else {}
    sheets = {path: fresh.get(path) or known[path] for path in stamps}
    if former != listing:
        vault.cache.put(slot, listing)
        _store(vault, slot, digest(listing), sheets, range(_SHELVES))
    elif changed := {_shelf(path) for path, sheet in fresh.items() if sheet != known.get(path)}:
        _store(vault, slot, digest(listing), sheets, changed)
    return sheets


def summary_key(path: str, data: bytes) -> str:
    return digest("summary", path[-3:], data)


def _links_to(sheet: Sheet, names: set[str]) -> bool:
    """Only a file of a link's own name can change what it opens."""
    broken = (each for _, target in sheet.broken for each in (target, target.partition("?")[0]))
    return not names.isdisjoint(map(name_key, (*sheet.opens, *broken)))


def _shelf(path: str) -> int:
    """By folder, as neighbours link alike, and `marshal` writes a shared string once."""
    return crc32(path.rpartition("/")[0].encode(errors="surrogatepass")) % _SHELVES


def _stored(vault: Vault, slot: str, listing: str) -> dict[str, Sheet]:
    shelves = (vault.cache.get(f"{slot} {number}") for number in range(_SHELVES))
    kept = (shelf[1] for shelf in shelves if shelf and shelf[0] == listing)
    return {path: Sheet._make(row) for rows in kept for path, row in rows}


def _store(vault: Vault, slot: str, listing: str, sheets: dict[str, Sheet], numbers: Iterable[int]) -> None:
    shelves: dict[int, list[object]] = {number: [] for number in numbers}
    for path, sheet in sheets.items():
        if (number := _shelf(path)) in shelves:
            shelves[number].append((path, tuple(sheet)))
    for number, rows in shelves.items():
        vault.cache.put(f"{slot} {number}", (listing, rows))


def _read(
    vault: Vault, paths: list[str], stamps: dict[str, str], resolver: Resolver
) -> Iterable[tuple[str, Sheet]]:
    from stilltrue.hygiene.summary import Written, summarise

    found = {path: vault.note_bytes(path) for path in paths}
    contents = {path: data for path, data in found.items() if isinstance(data, bytes)}
    keys = {path: summary_key(path, data) for path, data in contents.items()}
    summaries = remembered_each(
        vault.cache, keys, lambda path: summarise(parse_note(path, contents[path])), _LEAST_SHARE
    )

    @cache
    def opened(target: str, folder: str) -> tuple[str, str | None, bool]:
        """A target means the same throughout a folder."""
        source = f"{folder}/"
        return target, resolver.resolve(target, source), len(resolver.candidates(target, source)) > 1

    def sheet_of(source: str, links: list[Written], *facts: Any) -> Sheet:
        sheet, folder = Sheet._make((*facts, [], [], [], [], [])), source.rpartition("/")[0]
        for written, fragment, line, is_markdown in links:
            target, file, is_ambiguous = opened(written, folder) if written else ("", source, False)
            if file is None and is_markdown and (plain := resolver.as_on_forge(target)) != target:
                _, file, is_ambiguous = opened(plain, folder) if plain else ("", source, False)
            if file is None and is_markdown and (meant := resolver.folder_meant(target, folder)) is not None:
                sheet.folders.append(meant)
                if (file := resolver.front_page(meant)) == "":
                    continue
            if file is None:
                sheet.broken.append((line, target))
                continue
            sheet.opens.append(file)
            if fragment:
                sheet.fragments.append((line, target, fragment, file))
            # Between two notes at the root, the bare name is the whole path, and means what it says.
            if is_ambiguous and (folder or "/" in file):
                sheet.ambiguous.append((target, source, line, file))
        return sheet._replace(opens=list(dict.fromkeys(sheet.opens)))

    for path, data in found.items():
        links, facts, _ = summaries[path] if isinstance(data, bytes) else summarise(data)
        stamp = stamps[path] if path in keys else ""
        yield path, sheet_of(path, links, stamp, keys.get(path, ""), *facts)
