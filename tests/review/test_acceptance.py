"""`diff`, `accept` and `review`."""

import pytest

from tests.review.scene import (
    DRAIN,
    PUSH,
    QUEUE,
    anchor,
    capped,
    flag_note,
    pin_note,
    reconciled,
    status,
    verdicts,
)
from tests.world import Folder, note


def test_diff_shows_the_symbol_its_commits_and_a_fingerprint(world):
    flag_note(world)
    [shown] = world.json("diff", "a")["notes"]
    [ref] = shown["refs"]
    assert [commit["subject"] for commit in ref["commits"]] == ["Raise the cap"]
    assert [line for line in ref["diff"].split("\n") if line[0] in "+-"] == [
        "-    let count = self.items.len().min(100);",
        "+    let count = self.items.len().min(500);",
    ]
    assert f"--fingerprint {shown['fingerprint']}" in world.run("diff", "a.md").stdout


def test_a_fingerprint_accepts_exactly_the_code_that_was_shown(world):
    flag_note(world)
    outdated = world.json("diff", "a")["notes"][0]["fingerprint"]
    world.code.commit(capped(900))
    assert "Read the diff again" in world.run("accept", "a", "--fingerprint", outdated, exit_code=2).stderr
    world.run("accept", "a", "--fingerprint", world.json("diff", "a")["notes"][0]["fingerprint"])
    assert (status(world), verdicts(world)) == ("active", ["ok"])


def test_a_note_that_no_run_has_flagged_yet_can_be_accepted(world):
    pin_note(world)
    world.code.commit(capped(500))
    assert "Accepted a.md" in world.run("accept", "a").stdout
    assert reconciled(world) == "active"


def test_accepting_a_project_takes_its_flagged_notes_in_one_commit(world):
    world.vault.write({"market-feed/b.md": note(DRAIN), "c.md": note(DRAIN, project="other")})
    flag_note(world, project="Market_Feed")
    world.vault.commit()
    world.run("accept", "--project", "market-feed")
    assert [found["status"] for found in world.json("check")["notes"]] == ["active", "stale", "active"]
    assert world.vault.git("show", "--name-only", "--format=").split() == ["a.md", "market-feed/b.md"]
    assert "other" in world.run("accept", "--project", "typo", exit_code=2).stderr


@pytest.mark.parametrize("source", [QUEUE.replace("100", "5"), QUEUE.replace("fn drain", "fn take"), "\n"])
def test_accepting_the_working_tree_holds_once_it_merges(world, source):
    pin_note(world)
    world.code.write({"src/queue.rs": source})
    world.run("accept", "a", "--worktree")
    assert reconciled(world) == "active"
    assert verdicts(world, "--worktree") == ["ok"]
    world.code.commit()
    assert reconciled(world) == "active"
    assert "pending" not in anchor(world)


def test_review_writes_each_decision_and_commits_once(world):
    names = ["a.md", "b.md", "c.md", "d.md", "e.md"]
    world.vault.write(
        {name: note(DRAIN) for name in names[1:4]} | {"e.md": note(status="stale"), "new.md": note()}
    )
    flag_note(world)
    head = world.vault.git("rev-parse", "HEAD")
    result = world.run("review", input="a\ns\nno such note\ns\nnew\nd\nk\naccept\n")
    assert "+    let count = self.items.len().min(500);" in result.stdout
    statuses = [world.vault.properties(name)["status"] for name in names]
    assert statuses == ["active", "superseded", "deprecated", "stale", "active"]
    assert [name for name in names if "stilltrue" in world.vault.read(name)] == ["d.md"]
    assert world.vault.git("rev-parse", "HEAD~") == head
    assert world.vault.git("status", "--porcelain") == ""


def test_review_shows_an_edit_and_keeps_it_out_of_our_commit(world, monkeypatch):
    flag_note(world)
    editor = world.path / "editor"
    editor.write_text('#!/bin/sh\necho "Now 500." >> "$1"\n')
    editor.chmod(0o755)
    monkeypatch.setenv("VISUAL", str(editor))
    assert "Now 500." in world.run("review", input="e\na\n").stdout
    assert status(world) == "active"
    assert world.vault.git("status", "--porcelain") == "M a.md"


def test_no_commit_names_a_note_that_git_does_not_track(world):
    world.code.commit(capped(100))
    world.vault.commit({"a.md": note()})
    world.vault.write({"Secret.md": note(DRAIN)})
    world.run("reconcile")
    world.code.commit(capped(500))
    world.run("reconcile")
    world.run("accept", "Secret", "--reason", "It gives no number.")
    world.run("anchor", "a", DRAIN, "--no-commit")
    world.run("anchor", "Secret", "Queue::push")
    world.run("supersede", "a", "Secret")
    world.vault.commit({".gitignore": "private/"})
    world.run("new", "Open", "--type", "decision", "--no-commit")
    world.run("new", "Secret pay", "--type", "decision", "--folder", "private")
    log = world.vault.git("log", "--format=%B")
    told = ("It gives no number.", "anchor a note", "Supersede a with a note", "Add decision note")
    assert all(each in log for each in told) and "Secret" not in log


def test_review_ends_with_its_input(world):
    flag_note(world)
    assert "1 note left" in world.run("review", input="").stdout
    assert status(world) == "stale"


def test_the_working_tree_is_the_one_that_the_command_is_run_in(world, monkeypatch):
    pin_note(world)
    world.code.git("worktree", "add", "-qb", "feature", str(world.path / "side"))
    Folder(world.path / "side").write(capped(5))
    assert verdicts(world, "--worktree") == ["ok"]
    monkeypatch.chdir(world.path / "side" / "src")
    assert verdicts(world, "--worktree") == ["code_changed"]
    shown = world.json("diff", "a", "--worktree")["notes"][0]["fingerprint"]
    world.run("accept", "a", "--worktree", "--fingerprint", shown)
    assert verdicts(world, "--worktree") == ["ok"]


def test_accepting_missing_code_says_that_it_is_no_longer_watched(world):
    pin_note(world, DRAIN, PUSH, project="feed")
    world.code.commit({"src/queue.rs": "impl Queue { pub fn push(&mut self) {} }"})
    world.run("reconcile")
    assert world.run("diff", "a").stdout.count("Accepting stops watching it") == 1
    said = world.run("accept", "--project", "feed").stderr
    assert "a.md has nothing to watch at code:src/queue.rs::Queue::drain" in said and "push" not in said
    assert "Watching no code: 1 anchor." in world.run("check").stdout
    assert "no longer watches" not in world.run("accept", "a").stderr
