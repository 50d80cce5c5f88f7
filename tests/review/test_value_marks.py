"""A constant that has another value marks the note that gives the old one."""

import pytest

from tests.copies import built_once
from tests.review.scene import tick
from tests.review.test_doubts import callout, settled

TEXT = "# Queue\n\nIt retries `MAX_RETRIES` (3) times.\n"


def retries(count):
    return {"q.rs": f"pub const MAX_RETRIES: u32 = {count};\n"}


@built_once
def change(world, text=TEXT):
    world.code.commit(retries(3), day="2025-01-01")
    world.vault.commit({".stilltrue.toml": "prose = true\n"}, day="2025-01-01")
    world.vault.commit({"a.md": text}, day="2025-01-10")
    world.code.commit(retries(5), "Retry more", day="2025-02-01")
    return settled(world)


def test_the_callout_has_both_values_and_the_right_number_clears_it(world):
    assert change(world)["stale_reason"] == "contradicted"
    assert "`MAX_RETRIES` is now 5, not 3." in callout(world)
    world.vault.edit("a.md", "times.\n", "times!\n")
    assert settled(world)["stale_reason"] == "contradicted"
    world.vault.edit("a.md", "(3) times!", "(5) times.")
    settled(world)
    assert world.vault.read("a.md") == TEXT.replace("3", "5")


def test_a_tick_dismisses_it(world):
    change(world)
    tick(world)
    marks = settled(world)
    assert len(marks["dismissed"]) == 1 and "stale_reason" not in marks


def test_a_weak_doubt_is_shown_and_marks_nothing(world):
    text = "Bump `MAX_RETRIES` to 3.\n"
    change(world, text)
    assert world.vault.read("a.md") == text
    assert "value?: `MAX_RETRIES` is now 5, not 3" in world.run("audit").stdout


@pytest.mark.parametrize("run_between", [False, True])
def test_a_tick_does_not_accept_a_value_that_was_not_shown(world, run_between):
    change(world)
    world.code.commit(retries(0))
    if run_between:
        settled(world)
        assert "is now 5" in callout(world)  # so that a tick from a phone meets no conflict
    tick(world)
    assert settled(world)["status"] == "stale" and "is now 0" in callout(world)
    tick(world)
    assert "status" not in settled(world)


def test_a_dismissal_holds_for_its_value_alone(world):
    change(world)
    tick(world)
    settled(world)
    world.code.commit(retries(0))
    assert settled(world)["status"] == "stale"
    world.code.commit(retries(5))
    assert "status" not in settled(world)


def test_a_fingerprint_names_the_value(world):
    change(world)
    [shown] = world.json("diff", "a")["notes"]
    world.code.commit(retries(0))
    world.run("accept", "a", "--fingerprint", shown["fingerprint"], exit_code=2)
