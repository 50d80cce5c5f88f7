"""A generated vault in the shape of a large real one that coding agents wrote."""

import json
import random

from stilltrue.cache import Cache
from stilltrue.vault.links.outgoing import link_sources, links_of
from stilltrue.vault.links.resolver import Resolver
from stilltrue.vault.vault import Vault

NOTES, PROJECTS, LINKS, UNTAGGED = 1051, 44, 16788, 295
_WORDS = ("queue", "drain", "cache", "retry", "order", "book", "feed", "ledger", "parser", "socket", "clock")


def messy_vault(scale=1.0, seed=0):
    """Path to bytes. At scale 1: 1,051 notes in 44 projects, 43 with a LOG and a TOPICS, 16,788 wikilinks."""
    chance = random.Random(seed)
    projects = [f"{chance.choice(_WORDS)}-{number}" for number in range(max(3, round(PROJECTS * scale)))]
    paths = [f"projects/{project}/{name}.md" for project in projects[1:] for name in ("LOG", "TOPICS")]
    for number in range(round(NOTES * scale) - len(paths)):
        folder = chance.choice(["", "", "decisions/", "debugging/"])
        title = " ".join(chance.sample(_WORDS, 3)).capitalize()
        paths.append(f"projects/{projects[number % len(projects)]}/{folder}{title} {number}.md")
    links = {path: [] for path in paths}
    for source in chance.choices(paths, k=round(LINKS * scale)):
        links[source].append(_line(chance, source, chance.choice(paths)))
    untagged = set(chance.sample(paths, round(UNTAGGED * scale)))
    files = {path: _note(chance, path, links[path], path in untagged) for path in paths}
    cards = [{"id": str(number), "type": "file", "file": path} for number, path in enumerate(paths[:4])]
    files["Map.canvas"] = json.dumps({"nodes": cards, "edges": []}, indent="\t")
    return {path: text.encode() for path, text in files.items()}


def _line(chance, source, other):
    """One wikilink, in a sentence, a table or a list."""
    shared = chance.choice(["LOG", "TOPICS"])
    own = f"{source.split('/')[1]}/{shared}"
    name = other.rpartition("/")[2][:-3]
    targets = [name, other[:-3], shared, shared.lower(), own, f"projects/{own}", f"Ghost {len(name)}"]
    [target] = chance.choices(targets, [60, 15, 12, 2, 4, 5, 2])
    words = " ".join(chance.choices(_WORDS, k=14))
    return chance.choice(
        [
            f"The {words} is in [[{target}]].",
            f"- relates_to [[{target}|{chance.choice(_WORDS)}]]",
            f"| What | Where |\n|---|---|\n| {words} | [[{target}#Jan\\|see]] |",
            f"`{chance.choice(_WORDS)}.rs:{len(words)}` and ![[{target}#Summary]], not `[[LOG]]`. {words}",
        ]
    )


def _note(chance, path, lines, untagged):
    project = path.split("/")[1]
    tags = [] if untagged else [chance.choice([f"project/{project}", f"project/{project}", project])]
    tags += chance.choices([["rust"], ["status/outdated"], []], [10, 1, 9])[0]
    listed = chance.choice([f" [{', '.join(tags)}]", "".join(f"\n  - {tag}" for tag in tags)])
    example = chance.choice(["", "", '\n```rust\nlet log = "[[LOG]]"; // #rust\n```\n'])
    text = f"---\ndate: 2026-03-{chance.randint(10, 28)} # by an agent\ntags:{listed}\n---\n# Summary\n\n"
    text += "\n\n".join(lines) + "\n" + example
    return text.replace("\n", "\r\n") if chance.random() < 0.02 else text


def opened(vault):
    """The file that each link opens, by source. Takes a Vault or its folder."""
    vault = vault if isinstance(vault, Vault) else Vault(vault, Cache())
    resolver = Resolver(vault.files)
    return {
        source: [resolver.resolve(link.target, source) for link in links_of(vault, source)]
        for source in link_sources(vault)
    }


def followed(links, moves):
    """What `opened` must give after these moves."""
    return {
        moves.get(source, source): [moves.get(file, file) for file in files]
        for source, files in links.items()
    }
