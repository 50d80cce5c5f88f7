"""A note is written about some code, and then the code changes."""


def tell(world, before, text, after, path="Note.md"):
    """Returns the commit of the change."""
    world.code.commit(before, day="2025-01-01")
    world.vault.commit({"README.md": "Notes.\n"}, day="2025-01-01")
    world.vault.commit({path: text}, day="2025-01-10")
    return world.code.commit(after, "Rework it", day="2025-02-01")


def doubts(world, *args):
    return [doubt for note in world.json("audit", *args)["notes"] for doubt in note["doubts"]]


def kinds(world, *args):
    return [(doubt["kind"], doubt["text"], doubt["replacement"]) for doubt in doubts(world, *args)]


def edited(world, path, code, text, old, new):
    """The doubts after one edit to one file."""
    assert old in code
    tell(world, {path: code}, f"---\nrepo: code\n---\n{text}\n", {path: code.replace(old, new)})
    return kinds(world)
