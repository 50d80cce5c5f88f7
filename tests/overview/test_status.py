import time

import pytest

from stilltrue.runs import TIMER, LastRun, record
from tests.world import Folder, World, note

QUEUE = "pub fn drain_all() -> u32 {\n    100\n}\n\npub fn push_one() -> u32 {\n    1\n}\n"
COUNTS = ("notes", "living", "records", "watched", "stale", "doubted", "sound", "unchecked", "unwatched")


@pytest.fixture
def world(world):
    world.code.commit({"src/queue.rs": QUEUE}, day="2025-01-01")
    notes = {
        "projects/feed/Drain.md": note("src/queue.rs::drain_all", body="See [[Nowhere]].\n"),
        "projects/feed/Push.md": "We call `push_one` for each.\n",
        "projects/shop/Values.md": "We are kind.\n",
        "projects/shop/2025-01-02 meeting.md": "We spoke of `push_one`.\n",
    }
    world.vault.commit(notes, day="2025-01-02")
    return world


def counts(world, *flags):
    status = world.json("status", *flags, exit_code=0)
    return {key: status[key] for key in COUNTS if status[key]}


def next_command(world):
    step = world.json("status")["next"]
    return step and step["command"].removeprefix("stilltrue ")


def test_anchors_and_mentions_both_watch_and_nothing_is_written(world):
    before = world.vault.contents()
    assert counts(world) == {"notes": 4, "living": 3, "records": 1, "watched": 2, "sound": 2, "unwatched": 1}
    assert world.vault.contents() == before
    assert "Watched       2 of 3 living notes (66%)" in world.run("status").stdout


def test_the_next_step_follows_a_change_through_its_review(world):
    world.run("reconcile")
    assert next_command(world) == "hygiene"
    commit = world.code.commit({"src/queue.rs": QUEUE.replace("100", "500")}, "Drain more")
    assert (counts(world)["doubted"], next_command(world)) == (1, "reconcile")
    assert "Stale  Doubted" in world.run("status").stdout

    world.run("reconcile")
    assert "Doubted" not in world.run("status").stdout
    status = world.json("status")
    assert (status["stale"], status["doubted"], status["reasons"]) == (1, 0, {"code_changed": 1})
    assert [(each["name"], each["stale"]) for each in status["projects"]] == [("feed", 1), ("shop", 0)]
    assert [(each["commit"], each["subject"], each["notes"]) for each in status["causes"]] == [
        (commit, "Drain more", 1)
    ]
    assert status["last_run"]["commit"] == world.vault.git("rev-parse", "HEAD")
    assert (status["broken_links"], next_command(world)) == (1, "review")

    world.vault.edit("projects/feed/Drain.md", "still_true: false", "still_true: true")
    assert next_command(world) == "reconcile"
    world.vault.write({"Nowhere.md": "Here.\n"})
    world.run("reconcile")
    assert next_command(world) is None and world.run("status").stdout.endswith("Nothing to do.\n")


def test_a_contradicted_sentence_counts_with_no_set_up_but_not_in_a_record(world):
    commit = world.code.commit({"src/queue.rs": QUEUE.partition("\n\n")[0]}, day="2025-02-01")
    status = world.json("status")
    assert (status["stale"], status["doubted"], status["watched"], status["last_run"]) == (0, 1, 2, None)
    assert [(each["commit"], each["notes"]) for each in status["causes"]] == [(commit, 1)]
    assert next_command(world) == "reconcile"
    world.vault.write({".stilltrue.toml": "prose = false"})
    assert next_command(world) == "audit"


def test_a_corrected_sentence_needs_a_run_and_no_review(world):
    world.code.commit({"src/queue.rs": QUEUE.partition("\n\n")[0]}, day="2025-02-01")
    world.run("reconcile")
    assert next_command(world) == "review"
    world.vault.edit("projects/feed/Push.md", "\nWe call `push_one` for each.", "\nWe push none.")
    assert next_command(world) == "reconcile"


def test_what_cannot_be_judged_is_not_sound(world):
    world.vault.write({"Far.md": note({"repo": "absent", "path": "a.rs"}), "Torn.md": "---\na: [\n---\n"})
    status = world.json("status")
    assert (status["unchecked"], status["sound"]) == (2, 2)
    assert [problem["path"] for problem in status["problems"]] == ["Torn.md"]
    assert next_command(world) == "lint"


def test_as_of(world):
    marked = note(status="Stale", stale_since="2025-03-01")
    world.vault.commit(
        {"Old.md": marked, "Hand.md": note(status="stale")}, "stilltrue: 2 stale", day="2025-03-01"
    )
    world.vault.commit({"Old.md": None, "Hand.md": None}, "stilltrue: 2 cleared", day="2025-04-01")
    record(TIMER, LastRun(time.time(), False, "The disk is full."))
    then = world.json("status", "--as-of", "2025-03-11")
    assert then["longest_wait"] == {"path": "Old.md", "since": "2025-03-01", "days": 10}
    assert (then["reasons"], then["last_run"]["summary"], then["next"]) == ({"by_hand": 2}, "2 stale", None)
    now = world.json("status")
    assert (now["stale"], now["last_run"]["failed"], now["next"]["command"]) == (0, True, "stilltrue doctor")


def test_a_crowded_folder_is_divided_where_there_are_no_projects(tmp_path):
    world = World(tmp_path)
    files = [f"wiki/{area}/deep/{number}.md" for area in ("api", "ops") for number in range(15)]
    world.vault.write(dict.fromkeys([*files, "wiki/Index.md", "misc/a/b.md", "Home.md"], "Text.\n"))
    groups = {each["name"]: each["notes"] for each in world.json("status")["projects"]}
    assert groups == {"wiki/api": 15, "wiki/ops": 15, "wiki": 1, "misc": 1, "/": 1}


def test_it_stays_one_screen(world, monkeypatch):
    world.vault.write(
        {f"projects/p{n}/a.md": note(status="stale", stale_since="2025-01-01") for n in range(40)}
    )
    monkeypatch.setenv("FORCE_COLOR", "1")
    lines = world.run("status").stdout.splitlines()
    assert len(lines) <= 24 and any("and 36 more, with 34 stale" in line for line in lines)


def test_an_empty_vault_without_git(tmp_path):
    world = World(tmp_path, vault=Folder(tmp_path / "plain"))
    assert counts(world) == {} and "0 notes" in world.run("status").stdout


def test_doctor_tells_of_the_queue(world):
    world.vault.write({"Old.md": note(status="stale"), ".obsidian/app.json": '{"alwaysUpdateLinks": true}'})
    world.run("init")
    output = world.run("doctor").stdout
    assert "All is well" not in output and "1 stale note. `stilltrue status`" in output


def test_a_doubt_is_for_reconcile_to_mark(world):
    world.code.commit({"src/queue.rs": QUEUE.partition("\n\n")[0]}, day="2025-02-01")
    assert next_command(world) == "reconcile"
    world.run("reconcile")
    status = world.json("status")
    assert (status["reasons"], status["doubted"], len(status["causes"])) == ({"contradicted": 1}, 0, 1)


def test_to_name_another_note_of_the_repo_is_not_to_mention_code(world):
    notes = {"docs/Index.md": "Read `docs/Queue.md`.\n", "docs/Queue.md": "It is in `src/queue.rs`.\n"}
    world.code.commit(notes, day="2025-01-02")
    inside = World(world.path, vault=Folder(world.code.path / "docs"), code=world.code)
    assert counts(inside) == {"notes": 2, "living": 2, "watched": 1, "sound": 1, "unwatched": 1}


def test_a_mention_watches_though_the_audit_read_the_history_for_another_note_alone(world):
    world.run("audit")
    world.vault.commit({"projects/feed/All.md": "We call `drain_all` at night.\n"}, day="2025-01-03")
    assert counts(world)["watched"] == 3
