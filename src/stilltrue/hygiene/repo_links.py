"""Links that Obsidian cannot open, though they lead to a file or folder of the repo that holds the vault."""

import posixpath
from typing import NamedTuple

from stilltrue.cache import digest
from stilltrue.git.checkout import Checkout
from stilltrue.hygiene.vault_links import VaultLinks
from stilltrue.paths import composed, folders_of
from stilltrue.patterns import regex
from stilltrue.vault.markdown.link_syntax import normal, reported

_LINE_OR_QUERY = regex(r":\d+(?:[-:]\d+)?$|\?.*")


class RepoLink(NamedTuple):
    link: str  # as in `unresolved`
    source: str
    line: int
    path: str  # from the repo's root


def repo_links(survey: VaultLinks, history: str) -> list[RepoLink]:
    """By the last commit, on which all clones agree."""
    checkout = survey.vault.checkout
    if not checkout or not history or not survey.broken:
        return []
    asked = {(source.rpartition("/")[0], target) for source, _, target in survey.broken}
    meant = {each: _places(checkout.prefix, *each) for each in asked}
    places = sorted({place for each in meant.values() for place in each})
    key = digest("repo links", history, *places)
    found = survey.vault.cache.remember(key, lambda: committed_paths(checkout) & {*places}) if places else ()
    links = (
        RepoLink(reported(target), source, line, path)
        for source, line, target in (survey.broken if found else ())
        if (
            path := next(
                (place for place in meant[source.rpartition("/")[0], target] if place in found), None
            )
        )
    )
    return sorted(links, key=lambda link: (composed(link.source), link.link, link.line))


def _places(prefix: str, folder: str, target: str) -> list[str]:
    """From the note's folder, and else from the repo's root, as forges read `/src` and agents write `src`."""
    target = _LINE_OR_QUERY.sub("", target)
    paths = [] if target.startswith("/") else [normal(f"{prefix}{folder or '.'}/{target}")]
    paths += [target.lstrip("/")] if "/" in target and not target.startswith("../") else []
    places = [posixpath.normpath(path) + ending for path in paths for ending in ("", ".md")]
    # Within the vault, only what is hidden from Obsidian.
    return [place for place in places if not f"{place}/".startswith(normal(prefix)) or "/." in f"/{place}"]


def committed_paths(checkout: Checkout) -> set[str]:
    files = set(map(normal, checkout.git.fields("ls-tree", "-rz", "--name-only", "--full-tree", "HEAD")))
    return files | folders_of(files) | {"."}
