"""`migrate prose` changes the words that are certain, and no other byte."""

import pytest

from tests.prose.story import kinds

BODY = "    total = sum(item.size for item in items)\n    return total * 2 + len(items)\n"
QUEUE = f"def drain_all(items):\n{BODY}\n\ndef drop_all():\n    return 'dropped'\n"
LIMITS = "def check_limit(count):\n    return count < 100\n"
TEXT = (
    "\ufeff---\r\nrepo:   code # mine\r\n---\r\n"
    "Größe: `drain_all(items)` lies in `src/queue.py`.  \r\n\r\n"
    "`check_limit` is at `limits.py:1`.\r\n\r\n"
    "Then `drop_all` runs."
)


@pytest.fixture
def tell(world):
    def tell(notes):
        world.code.commit({"src/queue.py": QUEUE, "limits.py": LIMITS}, day="2025-01-01")
        world.vault.commit({"README.md": "Notes.\n"}, day="2025-01-01")
        world.vault.commit({path: text.encode() for path, text in notes.items()}, day="2025-01-10")
        moved = {"src/queue.py": None, "src/jobs/queue.py": QUEUE, "limits.py": "# Limits.\n" * 9 + LIMITS}
        world.code.commit(moved, day="2025-02-01")
        world.code.commit({"src/jobs/queue.py": f"def drain_every(items):\n{BODY}"}, day="2025-03-01")

    return tell


def test_it_plans_first_then_repairs_living_notes_in_one_commit(world, tell):
    tell({"a.md": TEXT, "plans/b.md": TEXT})
    before = world.vault.contents()
    plan = world.json("migrate", "prose")
    assert world.vault.contents() == before
    assert [row["kind"] for row in plan["repairs"]] == ["renamed", "path_moved", "line_drift"]
    assert [(row["line"], row["reason"][:11]) for row in plan["skipped"]] == [(8, "`drop_all`:")]
    world.run("migrate", "prose", "--apply")
    repaired = TEXT.replace("drain_all", "drain_every").replace("src/", "src/jobs/").replace("py:1", "py:10")
    assert world.vault.contents() == before | {"a.md": repaired.encode()}
    assert kinds(world) == [("gone", "drop_all", None)]
    assert "Nothing to change" in world.run("migrate", "prose", "--apply").stdout
    world.vault.git("revert", "--no-edit", "HEAD")
    assert world.vault.contents() == before


def test_a_repair_clears_the_flag_at_the_next_run(world, tell):
    tell({"a.md": "Call `drain_all`.\n", ".stilltrue.toml": "prose = true"})
    world.run("reconcile")
    assert world.vault.properties("a.md")["status"] == "stale"
    world.run("migrate", "prose", "--apply")
    world.run("reconcile")
    assert world.vault.read("a.md") == "Call `drain_every`.\n"


def test_a_linked_heading_a_conflict_and_a_dismissed_doubt_are_left(world, tell):
    conflict = "Call `drain_all`.\n\n<<<<<<< a\nOne\n=======\nTwo\n>>>>>>> b\n"
    notes = {"a.md": "# `drain_all`\n", "b.md": "See [[a#`drain_all`]].\n", "c.md": conflict}
    tell(notes | {"d.md": "Call `drain_all`.\n", ".stilltrue.toml": "prose = true"})
    world.run("accept", "d")
    plan = world.json("migrate", "prose")
    assert plan["changes"] == []
    reasons = {row["path"]: row["reason"] for row in plan["skipped"]}
    assert "heading" in reasons["a.md"] and "conflict" in reasons["c.md"]
