"""A marked sentence stays marked when the code's history no longer shows why it is false."""

import shutil

import pytest

from tests.copies import built_once
from tests.review.scene import tick

KEPT = "\n\ndef kept():\n    return 0\n"
# A sentence, the code of which it is true, and the code of which it is false.
CASES = {
    "name": ("Workers call `drain_all` at shutdown.", "def drain_all():\n    return 1\n" + KEPT, KEPT),
    "value": ("It retries `MAX_RETRIES` (3) times.", "MAX_RETRIES = 3\n", "MAX_RETRIES = 5\n"),
    "signature": (
        "Call `load_user(name, limit)` for each row.",
        "def load_user(name, limit):\n    return 1\n",
        "def load_user(tenant):\n    return 1\n",
    ),
    "path": ("The queue is in `src/q.py`.", KEPT, None),
}


@built_once
def flag(world, case="name", more=""):
    sentence, true, false = CASES[case]
    world.code.commit({"main.py": "START = 1\n"}, day="2024-12-01")
    world.code.commit({"src/q.py": true}, day="2025-01-01")
    world.vault.commit(day="2025-01-01")
    world.vault.commit({"a.md": f"---\nrepo: code\n---\n{more}{sentence}\n"}, day="2025-01-10")
    world.code.commit({"src/q.py": false, "CHANGES.md": "No more `drain_all`.\n"}, day="2025-02-01")
    assert is_stale(world)


def is_stale(world):
    world.run("reconcile")
    return world.vault.properties("a.md").get("status") == "stale"


def start_afresh(world):
    shutil.rmtree(world.code.path / ".git")
    world.code.init().commit()


def squash_the_last_two(world):
    world.code.git("reset", "-q", "--soft", "HEAD~2")
    world.code.commit(day="2025-01-01")


@pytest.mark.parametrize("rewrite", [start_afresh, squash_the_last_two])
@pytest.mark.parametrize("case", CASES)
def test_it_stays_marked_until_the_code_comes_back(world, case, rewrite):
    flag(world, case)
    rewrite(world)
    assert "was rewritten" in world.run("reconcile").output
    assert world.vault.properties("a.md")["status"] == "stale"
    assert "history lacks" in world.run("audit").output
    world.code.commit({"src/q.py": CASES[case][1]})
    assert not is_stale(world)


@pytest.mark.parametrize(
    "answer", [tick, lambda world: world.vault.edit("a.md", "\nWorkers call", "\nNo more")]
)
def test_a_tick_or_a_correction_clears_it(world, answer):
    flag(world)
    start_afresh(world)
    answer(world)
    assert not is_stale(world)


def test_correcting_the_first_sentence_does_not_clear_the_second(world):
    flag(world, more="First comes `drain_all`, and then the rest.\n\n")
    start_afresh(world)
    world.vault.edit("a.md", "\nFirst comes `drain_all`", "\nFirst comes nothing")
    assert is_stale(world)


@pytest.mark.parametrize("case", CASES)
def test_a_force_push_that_drops_the_cause_clears_it(world, case):
    flag(world, case)
    world.code.git("reset", "-q", "--hard", "HEAD~")
    world.code.commit()  # until then the clone looks as if it were behind
    assert not is_stale(world)
