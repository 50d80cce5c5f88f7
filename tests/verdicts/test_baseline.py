"""Anchors with no pin, with a lost one, edited by hand, or written before their code merges."""

import re

import pytest

from tests.review.scene import (
    DRAIN,
    QUEUE,
    anchor,
    capped,
    days_ago,
    flag_note,
    pin_note,
    reconciled,
    tick,
    verdicts,
)
from tests.world import note

PEEK = "src/queue.rs::peek"


def with_peek(value):
    return {"src/queue.rs": QUEUE + f"\npub fn peek() -> u32 {{\n    {value}\n}}\n"}


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        ({"date": 50}, "stale"),
        ({"date": 50, "updated": 40}, "active"),
        ({"date": 50, "updated": 30, "verified": 41}, "stale"),
        ({"date": 200}, "active"),
        ({}, "active"),
    ],
)
def test_the_first_run_finds_the_rot_since_the_notes_day(world, dates, expected):
    old = world.code.commit(capped(100), day=days_ago(100))
    world.code.commit(capped(500), day=days_ago(40))
    world.vault.commit({"a.md": note(DRAIN, **{key: days_ago(age) for key, age in dates.items()})})
    assert reconciled(world) == expected
    assert (old[:12] in anchor(world)["pin"]) == (expected == "stale")


def test_the_baseline_is_what_the_default_branch_had_that_day(world):
    world.code.commit(capped(100), day=days_ago(100))
    world.code.git("switch", "-qc", "feature")
    world.code.commit(capped(500), day=days_ago(60))
    world.code.git("switch", "-q", "main")
    world.code.git("merge", "-q", "--no-ff", "feature", day=days_ago(40))
    world.vault.write({"a.md": note(DRAIN, date=days_ago(50))})
    assert verdicts(world) == ["code_changed"]


@pytest.mark.parametrize("rewritten", [DRAIN, "src/queue.rs::drain"])
def test_a_lost_pin_comes_back_from_the_vaults_history(world, rewritten):
    flag_note(world)
    world.vault.commit({"a.md": note(rewritten, verified=days_ago(0), body="Rewritten by an agent.\n")})
    assert reconciled(world) == "stale"


@pytest.mark.parametrize("order", [1, -1], ids=["deleted first", "added first"])
def test_a_lost_pin_comes_back_after_a_move_over_two_commits(world, order):
    flag_note(world)
    rewritten = note(DRAIN, body="Rewritten by an agent.\n")
    world.vault.commit({"a.md": rewritten})
    for step in [{"a.md": None}, {"moved.md": rewritten}][::order]:
        world.vault.commit(step)
    world.run("reconcile")
    assert world.vault.properties("moved.md")["status"] == "stale"


def test_a_respelled_anchor_keeps_its_pin(world):
    pin_note(world)
    world.code.commit(capped(500))
    world.vault.edit("a.md", "Queue::drain", "Queue.drain()")
    assert reconciled(world) == "stale"


def test_an_anchor_pointed_at_another_symbol_is_new(world):
    flag_note(world)
    world.vault.edit("a.md", "symbol: Queue::drain", "symbol: Queue::push")
    assert reconciled(world) == "active"
    assert verdicts(world) == ["ok"]


def test_a_path_corrected_by_hand_does_not_hide_a_change(world):
    pin_note(world)
    world.code.commit({"src/queue.rs": None, "src/feed.rs": QUEUE.replace("100", "5")})
    world.vault.edit("a.md", "src/queue.rs", "src/feed.rs")
    assert reconciled(world) == "stale"
    tick(world)
    assert reconciled(world) == "active"


def test_a_typo_does_not_cost_the_pin(world):
    pin_note(world)
    world.code.commit(capped(500))
    world.vault.edit("a.md", "Queue::drain", "Queue::drian")
    assert reconciled(world) == "stale"
    assert verdicts(world) == ["symbol_missing"]
    world.vault.edit("a.md", "symbol: Queue::drian", "symbol: Queue::drain")
    assert verdicts(world) == ["code_changed"]


def on_a_branch(world, files, ref, **properties):
    world.code.commit(capped(100), day=days_ago(100))
    world.code.git("switch", "-qc", "feature")
    world.code.commit(files)
    world.vault.commit({"a.md": note(ref, **{"date": days_ago(0)} | properties)})
    assert reconciled(world) == "active"


def squash(world):
    world.code.git("switch", "-q", "main")
    world.code.git("merge", "-q", "--squash", "feature")
    world.code.git("branch", "-qD", "feature")
    return world.code.commit(message="Squashed")


@pytest.mark.parametrize(
    ("files", "ref", "waiting"), [(with_peek(1), PEEK, "unchecked"), (capped(5), DRAIN, "ok")]
)
def test_pending_code_becomes_the_pin_after_a_squash(world, files, ref, waiting):
    on_a_branch(world, files, ref)
    assert anchor(world)["pending"].endswith("@" + days_ago(0))
    assert verdicts(world) == [waiting]
    assert verdicts(world, "--worktree") == ["ok"]
    commit = squash(world)
    assert reconciled(world) == "active"
    assert anchor(world)["pin"].endswith(commit[:12])
    assert "pending" not in anchor(world)


@pytest.mark.parametrize(
    ("first", "later", "ref"), [(with_peek(1), with_peek(2), PEEK), (capped(5), capped(6), DRAIN)]
)
def test_code_that_merges_in_another_form_is_not_accepted_unseen(world, first, later, ref):
    on_a_branch(world, first, ref)
    world.code.commit(later)
    squash(world)
    assert reconciled(world) == "stale"
    tick(world)
    assert reconciled(world) == "active"


def test_pending_code_that_arrived_and_changed_is_compared_with_what_arrived(world):
    on_a_branch(world, with_peek(1), PEEK)
    commit = squash(world)
    world.code.commit(with_peek(2), "Peek further")
    assert reconciled(world) == "stale"
    assert anchor(world)["pin"].endswith(commit[:12])
    assert "Peek further" in world.vault.read("a.md")


@pytest.mark.parametrize(("age", "verdict"), [(14, "unchecked"), (15, "symbol_missing")])
def test_a_symbol_that_does_not_arrive_is_missing(world, age, verdict):
    on_a_branch(world, with_peek(1), PEEK)
    world.vault.edit("a.md", "@" + days_ago(0), "@" + days_ago(age))
    assert verdicts(world) == [verdict]
    world.run("reconcile")
    squash(world)
    assert reconciled(world) == "active"


def test_an_old_note_does_not_vouch_for_the_working_tree(world):
    on_a_branch(world, capped(5), DRAIN, date=days_ago(30))
    squash(world)
    assert reconciled(world) == "stale"


@pytest.mark.parametrize("place", ["worktree", "branch"])
def test_a_new_symbol_is_also_looked_for_where_agents_work(world, place):
    world.code.commit(capped(100))
    world.code.git("worktree", "add", "-qb", "feature", str(world.path / "side"))
    side = type(world.code)(world.path / "side")
    side.write(with_peek(1))
    if place == "branch":
        side.commit()
        world.code.git("worktree", "remove", str(side.path))
    world.vault.commit({"a.md": note(PEEK, date=days_ago(0))})
    assert reconciled(world) == "active"
    assert "pending" in anchor(world)


def test_a_flag_raised_before_the_code_was_visible_gives_way_to_pending(world):
    pin_note(world, PEEK, date=days_ago(0))
    assert verdicts(world) == ["symbol_missing"]
    world.code.write(with_peek(1))
    assert reconciled(world) == "active"


def test_an_anchor_updated_for_an_unmerged_rename_waits_for_it(world):
    pin_note(world)
    world.code.git("switch", "-qc", "feature")
    world.code.commit({"src/queue.rs": QUEUE.replace("fn drain", "fn take")})
    world.vault.edit("a.md", "Queue::drain", "Queue::take")
    assert reconciled(world) == "active"
    squash(world)
    assert reconciled(world) == "active"
    assert re.fullmatch(r"v1:[0-9a-f]+@[0-9a-f]{12}", anchor(world)["pin"])


@pytest.mark.parametrize("spelling", ["Queue.drain", "drain()", "crate::queue::Queue::drain"])
def test_a_rewrite_in_another_spelling_does_not_lose_the_flag(world, spelling):
    flag_note(world)
    world.vault.commit({"a.md": note(f"src/queue.rs::{spelling}")})
    assert reconciled(world) == "stale"


def test_an_anchor_that_a_revision_adds_is_not_judged_from_before_that_revision(world):
    pin_note(world, "src/queue.rs::push")
    world.vault.edit("a.md", f"verified: {days_ago(0)}", f"verified: {days_ago(20)}\nupdated: {days_ago(2)}")
    world.code.commit(capped(500), day=days_ago(5))
    world.vault.edit("a.md", "code_refs:\n", f"code_refs:\n  - code:{DRAIN}\n")
    assert verdicts(world) == ["ok", "ok"]
    world.code.commit(capped(900))
    assert verdicts(world) == ["code_changed", "ok"]


def test_pending_code_that_merged_and_changed_between_two_runs_is_the_baseline(world):
    world.code.commit(capped(100))
    world.code.write(capped(500))
    world.vault.commit({"a.md": note(DRAIN)})
    world.run("reconcile")
    world.code.commit(message="What the note describes")
    world.code.commit(capped(900), "What it does not")
    assert reconciled(world) == "stale"
    assert "pending" not in anchor(world)
    assert "What it does not" in world.vault.read("a.md")
    assert "What the note describes" not in world.vault.read("a.md")


def test_an_anchor_written_twice_gets_its_pin_back(world):
    flag_note(world, DRAIN, DRAIN)
    world.vault.commit({"a.md": note(DRAIN, DRAIN)})
    assert reconciled(world) == "stale"
