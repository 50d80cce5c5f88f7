"""A note's life on one machine."""

import shutil

import pytest

from tests.review.scene import (
    DRAIN,
    PUSH,
    QUEUE,
    anchor,
    capped,
    days_ago,
    flag_note,
    pin_note,
    reconciled,
    status,
    tick,
    verdicts,
)
from tests.world import note


def test_a_first_run_pins_verifies_and_commits_once(world):
    pin_note(world, updated=days_ago(3))
    properties = world.vault.properties("a.md")
    assert anchor(world)["pin"].endswith("@" + world.code.git("rev-parse", "HEAD")[:12])
    assert (properties["verified"], properties["updated"]) == (days_ago(0), days_ago(3))
    assert world.vault.git("rev-list", "--count", "HEAD") == "2"
    assert world.vault.git("status", "--porcelain") == ""
    assert reconciled(world) == "active"


def test_a_change_marks_the_note_and_its_return_restores_every_byte(world, home):
    pin_note(world, status="draft")
    pinned = world.vault.read("a.md")
    commit = world.code.commit(capped(500), "Raise the cap")
    assert reconciled(world) == "stale"
    properties = world.vault.properties("a.md")
    marks = [properties[key] for key in ("stale_reason", "stale_since", "stale_from", "still_true")]
    assert marks == ["code_changed", days_ago(0), "draft", False]
    assert anchor(world)["pin"] in pinned
    assert f"> - `{commit[:7]}` {days_ago(0)} Raise the cap\n" in world.vault.read("a.md")
    shutil.rmtree(home / ".cache", ignore_errors=True)
    assert verdicts(world) == ["code_changed"]
    world.run("check", exit_code=1)

    world.code.commit(capped(100))
    assert reconciled(world) == "draft"
    assert world.vault.read("a.md") == pinned


def test_comments_formatting_and_neighbours_flag_nothing(world):
    pin_note(world)
    noisy = QUEUE.replace("    pub fn drain", "    /// Drains.\n    pub  fn\n drain").replace(
        "(item)", "(item + 1)"
    )
    world.code.commit({"src/queue.rs": noisy})
    assert verdicts(world) == ["ok"]


@pytest.mark.parametrize(
    "answer", [("still_true: false", "still_true: true"), ("status: stale", "status: active")]
)
def test_a_review_in_obsidian_accepts_what_was_reported(world, answer):
    flag_note(world)
    seen = anchor(world)["seen"]
    world.vault.edit("a.md", *answer)
    assert verdicts(world) == ["ok"]
    assert reconciled(world) == "active"
    assert anchor(world)["pin"] == seen
    assert "stale" not in world.vault.read("a.md")
    assert "[!warning" not in world.vault.read("a.md")
    assert world.vault.git("status", "--porcelain") == ""


@pytest.mark.parametrize("review", [tick, lambda world: world.run("accept", "a")])
def test_a_review_does_not_cover_a_later_change(world, review):
    flag_note(world)
    seen = anchor(world)["seen"]
    world.code.commit(capped(900), "Raise it again")
    review(world)
    assert reconciled(world) == "stale"
    assert (anchor(world)["pin"], world.vault.properties("a.md")["still_true"]) == (seen, False)
    assert "Raise it again" in world.vault.read("a.md")
    assert "Raise the cap" not in world.vault.read("a.md")


def test_a_review_does_not_cover_an_anchor_that_was_not_reported(world):
    flag_note(world, DRAIN, PUSH)
    world.code.edit("src/queue.rs", "push(item)", "insert(0, item)")
    world.code.commit()
    tick(world)
    assert verdicts(world) == ["ok", "code_changed"]


def test_accepting_repairs_a_rename_and_stops_watching_what_is_gone(world):
    pin_note(world, DRAIN, PUSH)
    world.code.commit(
        {"src/queue.rs": QUEUE[: QUEUE.index("\n    pub fn push")].replace("fn drain", "fn take") + "}\n"}
    )
    assert verdicts(world) == ["renamed", "symbol_missing"]
    assert reconciled(world) == "stale"
    assert world.vault.properties("a.md")["stale_reason"] == "symbol_missing"
    assert anchor(world)["symbol"] == "Queue::drain"
    tick(world)
    assert reconciled(world) == "active"
    assert (anchor(world)["symbol"], "missing" in anchor(world, 1)) == ("Queue::take", True)


def test_accepting_a_rename_follows_it_though_the_code_changed_again(world):
    pin_note(world)
    world.code.commit({"src/queue.rs": QUEUE.replace("fn drain", "fn take")})
    world.run("reconcile")
    world.code.commit({"src/queue.rs": QUEUE.replace("fn drain", "fn take").replace("100", "7")})
    tick(world)
    assert reconciled(world) == "stale"
    assert (anchor(world)["symbol"], verdicts(world)) == ("Queue::take", ["code_changed"])


def test_a_move_is_repaired_with_its_module_prefix(world):
    pin_note(world, "src/queue.rs::crate::queue::Queue::drain")
    world.code.commit({"src/queue.rs": None, "src/feed/buffer.rs": QUEUE})
    assert verdicts(world) == ["moved"]
    assert reconciled(world) == "active"
    assert anchor(world)["path"] == "src/feed/buffer.rs"
    assert anchor(world)["symbol"] == "crate::feed::buffer::Queue::drain"
    assert verdicts(world) == ["ok"]


@pytest.mark.parametrize(
    ("watch", "expected"),
    [
        ("body", ["code_changed", "code_changed", "symbol_missing"]),
        ("signature", ["ok", "code_changed", "symbol_missing"]),
        ("exists", ["ok", "ok", "symbol_missing"]),
        ("none", ["ok", "ok", "ok"]),
    ],
)
def test_watch_levels(world, watch, expected):
    pin_note(world, {"path": "src/queue.rs", "symbol": "drain", "watch": watch})
    found = []
    for source in (QUEUE.replace("100", "5"), QUEUE.replace("drain(&mut self", "drain(self"), "\n"):
        world.code.commit({"src/queue.rs": source})
        found += verdicts(world)
    assert found == expected


def test_a_stale_set_by_hand_outlives_our_marks(world):
    pin_note(world, status="stale")
    assert reconciled(world) == "stale"
    world.code.commit(capped(500))
    world.run("reconcile")
    assert "by hand" in world.run("accept", "a").stderr
    assert reconciled(world) == "stale"
    assert "stale_reason" not in world.vault.read("a.md")


def test_a_retired_note_only_loses_its_marks(world):
    flag_note(world)
    world.vault.edit("a.md", "status: stale", "status: archived")
    assert reconciled(world) == "archived"
    assert set(world.vault.properties("a.md")) == {"status", "code_refs", "verified"}
    assert set(anchor(world)) == {"repo", "path", "symbol", "pin"}
    assert world.json("check")["notes"] == []


def test_templates_and_excluded_notes_are_skipped(world):
    world.code.commit(capped(100))
    names = ("Templates/t.md", "Forms/t.md", "old/deep/n.md", "x/n.draft.md", "kept.md")
    settings = {
        ".stilltrue.toml": 'exclude = ["old/", "*.draft.md"]',
        ".obsidian/templates.json": '{"folder": "Forms"}',
    }
    world.vault.write(dict.fromkeys(names, note(DRAIN)) | settings)
    assert [found["path"] for found in world.json("check")["notes"]] == ["kept.md"]


@pytest.mark.parametrize(("age", "expected_age"), [(29, 29), (30, 0), (-1, -1)])
def test_reverify_days_spaces_the_date_out(world, age, expected_age):
    pin_note(world)
    world.vault.write({".stilltrue.toml": "reverify_days = 30"})
    world.vault.edit("a.md", days_ago(0), days_ago(age))
    world.run("reconcile")
    assert world.vault.properties("a.md")["verified"] == days_ago(expected_age)


def test_an_absent_repo_sets_no_mark_clears_none_and_keeps_a_tick(world):
    flag_note(world)
    tick(world)
    ticked = world.vault.read("a.md")
    away = world.code.path.rename(world.path / "away")
    assert "not on this machine" in world.run("check", exit_code=2).stderr
    world.run("reconcile", exit_code=2)
    assert world.vault.read("a.md") == ticked
    away.rename(world.code.path)
    assert reconciled(world) == "active"


def test_an_unreported_anchor_in_an_absent_repo_does_not_block_a_review(world):
    flag_note(world, DRAIN, {"repo": "elsewhere", "path": "a.rs"})
    tick(world)
    assert reconciled(world) == "active"
    assert "verified" not in world.vault.properties("a.md")


def test_another_grammar_version_flags_nothing_and_rewrites_nothing(world):
    flag_note(world, DRAIN, PUSH)
    for stamp in (anchor(world, 1)["pin"], anchor(world)["seen"]):
        world.vault.edit("a.md", stamp, "v1:" + "f" * 16 + stamp[19:])
    assert verdicts(world) == ["code_changed", "ok"]
    before = world.vault.properties("a.md")
    world.run("reconcile")
    assert world.vault.properties("a.md") == before


def test_a_dry_run_prints_the_plan_and_writes_nothing(world):
    pin_note(world)
    world.code.commit(capped(500))
    before = world.vault.contents()
    assert "\n+status: stale\n" in world.run("reconcile", "--dry-run").stdout
    assert world.vault.contents() == before


def test_settle_leaves_a_note_that_was_just_edited(world):
    pin_note(world)
    world.code.commit(capped(500))
    assert "a.md" in world.run("reconcile", "--settle", "600").stderr
    assert status(world) == "active"


def test_a_vault_may_lie_inside_its_code_repo(world):
    world.code.commit(capped(100) | {"docs/a.md": note(DRAIN)})
    world.vault = type(world.code)(world.code.path / "docs")
    assert reconciled(world) == "active"
    world.code.commit(capped(500))
    assert reconciled(world) == "stale"
    assert world.code.git("status", "--porcelain") == ""
