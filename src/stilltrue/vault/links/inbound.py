"""Count the notes that link to a note. One that many rely on is the first to put right."""

from collections import Counter
from collections.abc import Collection
from urllib.parse import unquote

from stilltrue.paths import file_name, folded
from stilltrue.patterns import regex
from stilltrue.vault.links.outgoing import links_of
from stilltrue.vault.links.resolver import Resolver
from stilltrue.vault.vault import Vault

_MOST_NAMES = 100
_FROM_A_LINK_ON = regex(r"\[\[.*"), regex(r"\]\(.*")


def inbound_counts(vault: Vault, paths: Collection[str]) -> Counter[str]:
    """Return, for each of these notes, how many other notes link to it."""
    counts, wanted = Counter[str](), set(paths)
    if not wanted:
        return counts
    resolver = Resolver(vault.files)
    names = {file_name(path).removesuffix(".md") for path in vault.files if vault.real_path(path) in wanted}
    for note in (each for each in vault.managed_notes() if _may_link(each.text, names)):
        targets = {link.target for link in links_of(vault, note.path)}
        opened = filter(None, (resolver.resolve(target, note.path) for target in targets))
        counts.update(wanted.intersection(map(vault.real_path, opened)) - {note.path})
    return counts


def _may_link(text: str, names: set[str]) -> bool:
    """This spares reading the links of most notes, as long as there are few names to look for."""
    if len(names) > _MOST_NAMES:
        return True
    lines = (line for pattern in _FROM_A_LINK_ON for line in pattern.findall(text))
    written = folded(unquote("\n".join(lines).replace("\\", "")))
    return any(name in written for name in names)
