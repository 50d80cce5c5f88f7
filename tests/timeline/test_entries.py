"""`stilltrue history`."""

import pytest

from tests.copies import built_once
from tests.world import Folder, World, note

DRAIN = "def drain(items):\n    taken = items[:100]\n    del items[:100]\n    return taken\n"
BODY = "".join(f"Line {number} of why we cap each drain.\n" for number in range(30))


@pytest.fixture
@built_once
def pinned(world):
    world.code.commit({"q.py": DRAIN}, day="2025-01-01")
    world.vault.commit({"Cap.md": note("q.py::drain", body=BODY, verified="2025-01-02")}, day="2025-01-02")
    world.run("reconcile")
    return world


def events(world, name="Cap"):
    return world.json("history", name, exit_code=0)["events"]


def kinds(world, name="Cap"):
    return " ".join(event["event"] for event in events(world, name))


def change_code(world, cap="500", message="Raise the *cap* [#12]"):
    commit = world.code.commit({"q.py": DRAIN.replace("100", cap)}, message, day="2025-02-01")
    world.run("reconcile")
    return commit


def test_a_whole_life_is_told_through_a_rename(pinned):
    pinned.vault.edit("Cap.md", "Line 3 ", "Line three ")
    pinned.vault.commit()
    cause = change_code(pinned)
    pinned.run("accept", "Cap", "--reason", "The cap is no number here.")
    pinned.run("migrate", "rename", "Cap", "queue/Limit.md", "--apply")
    pinned.run("new", "Stream instead")
    pinned.run("supersede", "Limit", "Stream instead")

    written, revised, flagged, accepted, renamed, superseded = events(pinned, "Limit")
    assert (written["event"], written["date"], written["path"]) == ("written", "2025-01-02", "Cap.md")
    assert (revised["detail"], revised["author"]) == ("+1 -1 lines", "Test")
    assert flagged["detail"] == "code_changed: code:q.py::drain"
    assert flagged["causes"] == [
        {"repo": "code", "commit": cause, "date": "2025-02-01", "subject": "Raise the *cap* [#12]"}
    ]
    assert (accepted["event"], accepted["reason"]) == ("accepted", "The cap is no number here.")
    assert renamed["detail"] == "Cap.md -> queue/Limit.md"
    assert (superseded["event"], superseded["detail"]) == ("superseded", "by Stream instead")
    assert kinds(pinned, "Stream instead") == "written supersedes"
    assert events(pinned, "Cap") == events(pinned, "Limit")
    shown = pinned.run("history", "Limit").stdout
    assert f"by {cause[:7]} Raise" in shown and '"The cap is no number here."' in shown


def test_a_tick_a_revert_and_a_move_are_told_apart(pinned):
    change_code(pinned)
    pinned.vault.edit("Cap.md", "still_true: false", "still_true: true")
    pinned.vault.commit()
    pinned.run("reconcile")
    change_code(pinned, "900")
    change_code(pinned, "500")
    pinned.code.git("mv", "q.py", "queue.py")
    pinned.code.commit()
    pinned.run("reconcile")
    assert kinds(pinned) == "written flagged ticked accepted flagged cleared reanchored"


@pytest.mark.parametrize("code", [DRAIN.replace("drain", "take"), "LIMIT = 1\n"], ids=["renamed", "missing"])
def test_accepting_code_that_is_renamed_or_missing_is_an_acceptance(pinned, code):
    pinned.code.commit({"q.py": code})
    pinned.run("reconcile")
    pinned.run("accept", "Cap")
    assert kinds(pinned).replace(" reanchored", "") == "written flagged accepted"


def test_the_reason_is_found_when_the_note_was_revised_and_committed_later(pinned):
    change_code(pinned)
    pinned.vault.edit("Cap.md", "Line 3 ", "Line three ")
    pinned.run("accept", "Cap", "--reason", "Corrected the figure.")
    for commit in (None, "later"):
        commit = commit and pinned.vault.commit()
        last = [(each["event"], each["commit"], each["reason"]) for each in events(pinned)[-2:]]
        assert last == [("revised", commit, None), ("accepted", commit, "Corrected the figure.")]


def test_an_acceptance_does_not_borrow_an_earlier_reason(pinned):
    change_code(pinned)
    pinned.run("accept", "Cap", "--reason", "Once.")
    change_code(pinned, "900")
    pinned.vault.edit("Cap.md", "still_true: false", "still_true: true")
    pinned.vault.commit()
    pinned.run("reconcile")
    assert [each["reason"] for each in events(pinned) if each["event"] == "accepted"] == ["Once.", None]


def test_the_cause_is_found_again_where_the_callout_gave_none(pinned):
    pinned.vault.commit({".stilltrue.toml": 'evidence = "none"\n'})
    pinned.code.commit({"q.py": f"import os\n\n\n{DRAIN}"})
    cause = change_code(pinned)
    change_code(pinned, "500", "Nothing")
    assert [each["commit"] for each in events(pinned)[1]["causes"]] == [cause]


def test_a_machine_without_the_repo_still_names_the_cause(pinned, tmp_path):
    cause = change_code(pinned)
    other = World(tmp_path / "other", pinned.vault, Folder(tmp_path / "other/repos/unrelated").init())
    assert events(other)[1]["causes"][0]["commit"] == cause[:7]


def test_an_edit_under_the_old_name_on_another_machine_counts(world):
    vault = world.vault
    vault.commit({"Cap.md": BODY}, day="2025-01-01")
    vault.git("checkout", "-qb", "laptop")
    vault.commit({"Cap.md": BODY + "More.\n"}, day="2025-01-03")
    vault.git("checkout", "-q", "main")
    vault.commit({"Cap.md": None, "Limit.md": BODY}, day="2025-01-02")
    vault.git("merge", "-q", "laptop")
    assert kinds(world, "Limit") == "written renamed revised"


def test_another_note_of_the_same_path_is_not_taken(world):
    world.vault.commit({"Untitled.md": ""})
    world.vault.commit({"Untitled.md": BODY})
    world.vault.commit({"Untitled.md": None, "Cap.md": BODY})
    world.vault.commit({"Untitled.md": ""})
    assert kinds(world, "Untitled") == "written"
    assert kinds(world) == "written revised renamed"


def test_a_deleted_note_has_a_history_and_keeps_it_when_restored(world):
    world.vault.commit({"a/Cap.md": BODY})
    world.vault.write({"a/Cap.md": None})
    assert kinds(world) == "written deleted"
    world.vault.commit()
    assert kinds(world) == "written deleted"
    world.vault.commit({"b/Cap.md": BODY})
    assert kinds(world) == "written deleted restored"


def test_what_is_not_committed_comes_last(world):
    world.vault.commit({"Cap.md": BODY})
    world.vault.write({"Cap.md": None, "Limit.md": BODY, "New.md": "Text.\n"})
    assert [(each["event"], bool(each["commit"])) for each in events(world, "Limit")] == [
        ("written", True),
        ("renamed", False),
    ]
    assert "uncommitted\t\twritten" in world.run("history", "New").stdout


def test_line_ends_and_broken_frontmatter_make_no_false_events(pinned):
    text = pinned.vault.read("Cap.md")
    pinned.vault.commit({"Cap.md": ("\ufeff" + text.replace("\n", "\r\n")).encode()})
    pinned.vault.commit({"Cap.md": text.replace("status: active", "status: [")})
    pinned.vault.commit({"Cap.md": text.replace("status: active", "status: deprecated")})
    assert kinds(pinned) == "written damaged status"


def test_one_days_revisions_share_a_row(world):
    for count in range(4):
        world.vault.commit({"Cap.md": BODY + "More.\n" * count}, day="2025-01-01")
    rows = world.run("history", "Cap").stdout.splitlines()
    assert [row.split("\t")[3:] for row in rows] == [["written", "Cap.md"], ["revised", "in 3 commits"]]


def test_a_terminal_gets_plain_headings(pinned, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "dumb")
    assert pinned.run("history", "Cap").stdout.split()[:5] == ["Date", "Commit", "By", "Event", "Detail"]


def test_what_git_does_not_know_is_said(pinned, tmp_path):
    shallow = World(pinned.path, pinned.vault.clone(tmp_path / "shallow", "--depth=1"), pinned.code)
    assert kinds(shallow) == "present"
    assert "--unshallow" in shallow.run("history", "Cap").stderr
    assert "no note `Nothing`" in pinned.run("history", "Nothing", exit_code=2).stderr
    plain = World(pinned.path, Folder(tmp_path / "plain"), pinned.code)
    assert "no git history" in plain.run("history", "Cap", exit_code=2).stderr
