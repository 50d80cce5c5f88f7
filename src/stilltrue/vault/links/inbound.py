"""Count the notes that link to a note. One that many rely on is the first to put right."""

from collections import Counter
from collections.abc import Collection

from stilltrue.vault.links.outgoing import links_of
from stilltrue.vault.links.resolver import Resolver
from stilltrue.vault.vault import Vault


def inbound_counts(vault: Vault, paths: Collection[str]) -> Counter[str]:
    """Return, for each of these notes, how many other notes link to it."""
    counts, wanted = Counter[str](), set(paths)
    if not wanted:
        return counts
    resolver = Resolver(vault.files)
    for note in vault.managed_notes():
        targets = {link.target for link in links_of(vault, note.path)}
        opened = filter(None, (resolver.resolve(target, note.path) for target in targets))
        counts.update(wanted.intersection(map(vault.real_path, opened)) - {note.path})
    return counts
