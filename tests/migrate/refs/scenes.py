"""Code that moves about, and what the migration makes of notes that cite it."""

from textwrap import dedent

QUEUE = dedent("""\
    import os

    LIMIT = 100


    def push(items, item):
        items.append(item)
        return items


    def drain(items):
        taken = items[:LIMIT]
        return taken
    """)
# Line 7 was in `push`, and is now in `peek`.
SHIFTED = QUEUE.replace("def push", "def peek(items):\n    first = items[0]\n    return first\n\n\ndef push")


def shifting(code, path="src/queue.py"):
    """Commit QUEUE in January and SHIFTED in June."""
    return code.commit({path: QUEUE}, day="2025-01-01"), code.commit({path: SHIFTED}, day="2025-06-01")


def plan(world, *flags):
    return world.json("migrate", "refs", *flags, exit_code=0)


def anchors(document):
    return [
        f"{anchor['repo']}:{anchor['path']}::{anchor['symbol']}"
        for row in document["references"]
        for anchor in row["anchors"]
    ]


def symbols(document):
    return [anchor.partition("::")[2] for anchor in anchors(document)]


def write(world, text, day="2025-02-01", path="Queue.md"):
    """Commit a note to a vault that has a history already."""
    if not world.vault.git("rev-list", "--all"):
        world.vault.commit({"Home.md": "Home.\n"}, day="2024-01-01")
    return world.vault.commit({path: text}, day=day)
