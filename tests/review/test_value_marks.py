"""A constant that has another value marks the note that gives the old one."""

from tests.review.scene import tick
from tests.review.test_doubts import callout, settled

TEXT = "# Queue\n\nIt retries `MAX_RETRIES` (3) times.\n"


def retries(count):
    return {"q.rs": f"pub const MAX_RETRIES: u32 = {count};\n"}


def change(world, text=TEXT):
    world.code.commit(retries(3), day="2025-01-01")
    world.vault.commit({".stilltrue.toml": "prose = true\n"}, day="2025-01-01")
    world.vault.commit({"a.md": text}, day="2025-01-10")
    world.code.commit(retries(5), "Retry more", day="2025-02-01")
    return settled(world)


def test_the_callout_has_both_values_and_the_right_number_clears_it(world):
    assert change(world)["stale_reason"] == "contradicted"
    assert "`MAX_RETRIES` is now 5, not 3 (`value`)" in callout(world)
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
