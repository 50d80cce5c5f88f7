"""Which code is judged, and clones that know less than the note does."""

import os
import time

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
    refs,
    status,
    tick,
    verdicts,
)
from tests.world import Folder, World, note


def second_machine(world, *options, name="second"):
    """It shares the vault's folder, and has its own clone of the code."""
    path = world.path / name
    return World(path, world.vault, world.code.clone(path / "repos" / "code", *options))


def fetch(machine):
    """The vault's commits are dated to the second, so a fetch counts only once that has passed."""
    machine.code.git("fetch", "-q")
    later = time.time() + 2
    os.utime(machine.code.path / ".git" / "FETCH_HEAD", (later, later))


def backdate_cloning(machine, days):
    for sign in ("description", "refs/remotes/origin/HEAD", "refs/heads"):
        if (file := machine.code.path / ".git" / sign).exists():
            os.utime(file, (time.time() - days * 86400,) * 2)


def amend_and_prune(code, files):
    code.write(files)
    code.git("commit", "-qa", "--amend", "-m", "Amended")
    code.git("reflog", "expire", "--expire=now", "--all")
    code.git("gc", "-q", "--prune=now")


def test_feature_branches_and_half_typed_edits_flag_nothing(world):
    pin_note(world)
    world.code.git("switch", "-qc", "feature")
    world.code.commit(capped(5))
    world.code.write(capped(6))
    assert verdicts(world) == ["ok"]
    assert verdicts(world, "--worktree") == ["code_changed"]
    assert "code at main" in world.run("check").stdout
    world.vault.write({".stilltrue.toml": '[repos.Code]\nrev = "feature"'})
    assert verdicts(world) == ["code_changed"]


def test_whichever_is_ahead_is_judged_and_the_upstream_if_they_diverge(world):
    pin_note(world)
    second = second_machine(world)
    second.code.commit(capped(5))
    assert second.json("check")["revisions"][0]["name"] == "main"
    assert verdicts(second) == ["code_changed"]
    world.code.commit({"other.txt": "x"})
    second.code.git("fetch", "-q")
    assert second.json("check")["revisions"][0]["name"] == "origin/main"
    assert verdicts(second) == ["ok"]


@pytest.mark.parametrize("option", ["--mirror", "--bare"])
def test_a_bare_mirror_is_judged(world, option):
    flag_note(world)
    assert verdicts(second_machine(world, option)) == ["code_changed"]


def test_a_repo_with_no_usual_branch_is_judged_at_head(world):
    pin_note(world)
    world.code.git("branch", "-m", "release")
    assert world.json("check")["revisions"][0]["name"] == "HEAD"


def test_a_repos_name_ignores_case_dashes_and_underscores(world):
    Folder(world.path / "repos" / "Market-Feed").init().commit(capped(100))
    world.vault.write({"a.md": note({"repo": "market_feed", "path": "src/queue.rs"})})
    assert verdicts(world) == ["ok"]


def test_a_clone_that_is_behind_neither_clears_nor_flags(world):
    pin_note(world)
    behind = second_machine(world)
    world.code.commit(capped(500))
    world.run("reconcile")
    for step in (lambda: None, lambda: tick(world), lambda: world.run("reconcile")):
        step()
        before = world.vault.read("a.md")
        assert "git fetch" in behind.run("reconcile").stderr
        assert (verdicts(behind), world.vault.read("a.md")) == (["unchecked"], before)
    fetch(behind)
    assert (verdicts(behind), status(world)) == (["ok"], "active")


def test_a_branch_that_is_an_ancestor_of_the_stamp_is_behind(world):
    flag_note(world)
    world.code.git("reset", "-q", "--hard", "HEAD~")
    assert verdicts(world) == ["unchecked"]
    assert reconciled(world) == "stale"


def test_commits_that_one_machine_has_not_pushed_do_not_flap(world):
    pin_note(world)
    laptop, server = second_machine(world), second_machine(world, name="server")
    laptop.code.commit(capped(500))
    for review, expected in ((lambda: None, "stale"), (lambda: tick(world), "active")):
        review()
        assert reconciled(laptop) == expected
        fetch(server)
        assert reconciled(server) == expected
        assert "not pushed" in refs(server)[0]["detail"]
    world.code.commit({"other.txt": "x"})
    fetch(laptop)
    assert reconciled(laptop) == "active"


@pytest.mark.parametrize(("limit", "expected"), [(100, "active"), (500, "stale")])
def test_an_amended_and_pruned_commit_is_judged_by_fingerprint(world, limit, expected):
    pin_note(world)
    gone = anchor(world)["pin"]
    amend_and_prune(world.code, capped(limit))
    assert reconciled(world) == expected
    assert (anchor(world)["pin"] == gone) == (expected == "stale")
    assert ("no longer has" in world.run("diff", "a").stdout) == (expected == "stale")
    world.run("accept", "a")
    assert reconciled(world) == "active"


def test_a_commit_is_gone_for_good_once_a_fetch_has_not_brought_it(world):
    world.code.commit(capped(1))
    second = second_machine(world)
    pin_note(world)
    amend_and_prune(world.code, capped(500))
    assert verdicts(second) == ["unchecked"]
    fetch(second)
    assert reconciled(second) == "stale"
    tick(world)
    assert reconciled(second) == "active"


def test_a_rewritten_commit_is_found_again_so_that_a_move_is_still_followed(world):
    pin_note(world)
    amend_and_prune(world.code, {})
    world.code.git("mv", "src/queue.rs", "src/feed.rs")
    world.code.commit()
    assert verdicts(world) == ["moved"]


@pytest.mark.parametrize("pinned", [True, False])
def test_a_shallow_clone_without_the_baseline_says_so(world, pinned):
    pin_note(world)
    if not pinned:
        world.vault.commit({"a.md": None, "b.md": note(DRAIN, date=days_ago(50))})
    world.code.commit(capped(500))
    [ref] = refs(second_machine(world, "--depth=1"))
    assert ref["verdict"] == "unchecked"
    assert "--unshallow" in ref["detail"]


@pytest.mark.parametrize("strategy", ["--no-rebase", "--rebase"])
def test_a_tick_merged_with_a_newer_report_accepts_only_the_older(world, strategy):
    flag_note(world)
    seen = anchor(world)["seen"]
    laptop = World(world.path, world.vault.clone(world.path / "laptop"), world.code)
    tick(laptop)
    laptop.vault.commit(day=days_ago(1) if strategy == "--rebase" else None)
    world.code.commit(capped(900))
    world.run("reconcile")
    laptop.vault.git("pull", "-q", strategy)
    assert laptop.vault.properties("a.md")["still_true"] is True
    assert reconciled(laptop) == "stale"
    assert anchor(laptop)["pin"] == seen
    tick(laptop)
    laptop.vault.commit()
    assert reconciled(laptop) == "active"


@pytest.mark.parametrize("committed", [True, False])
def test_typing_after_such_a_merge_is_no_second_tick(world, committed):
    flag_note(world)
    laptop = World(world.path, world.vault.clone(world.path / "laptop"), world.code)
    tick(laptop)
    laptop.vault.commit()
    world.code.commit(capped(900))
    world.run("reconcile")
    laptop.vault.git("pull", "-q", "--no-rebase")
    laptop.vault.edit("a.md", "Text.", "More text.")
    if committed:
        laptop.vault.commit()
    laptop.run("reconcile", "--no-commit")
    assert status(laptop) == "stale"
    tick(laptop)
    assert reconciled(laptop) == "active"


@pytest.mark.parametrize("comment", ["", "// Back to 100.\n"])
def test_a_clone_that_lacks_the_revert_does_not_flag_again(world, comment):
    flag_note(world)
    behind, server = second_machine(world), second_machine(world, name="server")
    world.code.commit({"src/queue.rs": comment + QUEUE})
    fetch(server)
    assert reconciled(server) == reconciled(behind) == "active"


def test_a_branch_left_over_from_before_a_force_push_hides_no_change(world):
    pin_note(world)
    server = second_machine(world)
    amend_and_prune(world.code, capped(500))
    fetch(server)
    assert reconciled(server) == "stale"


def test_a_tick_made_after_a_rebased_push_reaches_the_server(world):
    pin_note(world)
    laptop, server = second_machine(world), second_machine(world, name="server")
    laptop.code.commit(capped(500), day=days_ago(3))
    laptop.run("reconcile", "--no-commit")
    world.vault.commit(day=days_ago(3))
    world.code.commit(capped(500), "As it was merged", day=days_ago(2))
    tick(world)
    world.vault.commit()
    fetch(server)
    assert reconciled(server) == "active"


def test_a_clone_older_than_a_note_from_elsewhere_does_not_give_it_its_first_pin(world):
    world.code.commit(capped(100), day=days_ago(9))
    behind = second_machine(world)
    backdate_cloning(behind, days=8)
    world.code.commit(capped(500), day=days_ago(4))
    world.vault.commit({"a.md": note(DRAIN, date=days_ago(3))}, day=days_ago(3))
    assert "git fetch" in behind.run("reconcile").stderr
    assert reconciled(world) == "active"


def test_an_old_edit_rebased_onto_a_new_pin_does_not_make_the_pin_seem_old(world):
    pin_note(world)
    behind = second_machine(world)
    backdate_cloning(behind, days=1)
    world.code.commit(capped(900))
    world.run("reconcile")
    world.vault.edit("a.md", "Text.", "Typed a week ago.")
    world.vault.commit(day=days_ago(7))
    assert verdicts(behind) == ["unchecked"]


def test_an_anchor_that_takes_its_project_for_a_repo_is_told_the_repo(world):
    pin_note(world)
    world.vault.write(
        {
            ".stilltrue.toml": '[repos.code]\nprojects = ["shop"]',
            "b.md": f"---\nproject: shop\ncode_refs: {DRAIN}\n---\n",
        }
    )
    assert refs(world)[1]["detail"] == "shop is a project, not a repo. Set the anchor's `repo` to code"
