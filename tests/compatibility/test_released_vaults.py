"""Each folder here is a vault as a released format wrote it, with its code. Add to them; never edit one."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from stilltrue.cache import Cache
from stilltrue.obsidian.bases import shipped_base
from stilltrue.vault.vault import HYGIENE_NOTE, QUEUE_BASE, Vault
from tests.compatibility.machine import restore_machine
from tests.world import Folder

HERE = Path(__file__).parent


def only(*names):
    return pytest.mark.parametrize("released", [HERE / name for name in names], indirect=True, ids=names)


@pytest.fixture
def released(request, world):
    shutil.copytree(request.param / "vault", world.vault.path, dirs_exist_ok=True)
    # A sentence is as old as the commit that first had it.
    world.vault.commit(day=None if request.param.name == "v1" else "2025-01-10")
    for history in request.param.glob("*.fast-export"):
        repo = Folder(world.path / "repos" / history.stem).init()
        subprocess.run(
            ["git", "fast-import", "--quiet"], cwd=repo.path, input=history.read_bytes(), check=True
        )
        repo.git("reset", "-q", "--hard")
    return json.loads((request.param / "verdicts.json").read_text())


def verdicts(world):
    return {note["path"]: [ref["verdict"] for ref in note["refs"]] for note in world.json("check")["notes"]}


@only("v1", "v1-prose")
def test_it_reads_the_same_and_no_note_is_rewritten(world, released):
    before = world.vault.contents()
    assert verdicts(world) == released
    assert "unknown" not in world.run("reconcile").stderr
    after = world.vault.contents()
    # The report's wording is free to change.
    assert after.pop(HYGIENE_NOTE).endswith(b"\nTyped by a person.\n")
    del before[HYGIENE_NOTE]
    del before[QUEUE_BASE], after[QUEUE_BASE]  # an unedited one is upgraded
    if "Dismissed.md" in after:  # its dismissals gain what the code says
        after["Dismissed.md"] = re.sub(rb'\.[0-9a-f]{4}"', b'"', after["Dismissed.md"])
        # A callout that has fixes to show is written again.
        assert "`3` → `5`".encode() in after["Contradicted.md"]
        for texts in (before, after):
            texts["Contradicted.md"] = texts["Contradicted.md"].rpartition(b"%%")[2]
    assert after == before


@only("v1")
def test_its_flags_can_be_accepted_and_its_callouts_come_out(world, released):
    flagged = ["Changed.md", "Renamed.md", "Missing.md"]
    for path in flagged:
        world.vault.edit(path, "still_true: false", "still_true: true")
    world.run("reconcile")
    assert [world.vault.properties(path)["status"] for path in flagged] == ["draft", "active", "active"]
    assert world.vault.read("Changed.md").endswith("\n---\n> Typed by a person.\n\nText.\n")
    assert world.vault.properties("Renamed.md")["code_refs"][0]["symbol"] == "Queue::add"


@only("v1", "v1-reader")
def test_its_pending_code_becomes_the_pin(world, released):
    world.code.git("merge", "-q", "unmerged")
    world.run("reconcile")
    [anchor] = world.vault.properties("Pending.md")["code_refs"]
    assert anchor["pin"].endswith(world.code.git("rev-parse", "HEAD")[:12])
    assert "pending" not in anchor


@only("v1")
def test_its_pins_still_notice_a_change_in_every_language(world, released):
    carts = [file.relative_to(world.code.path).as_posix() for file in (world.code.path / "carts").iterdir()]
    edits = [("sum", "max"), ("length", "size"), ("return 1", "return 2")]
    for path in carts:
        world.code.edit(path, *next(edit for edit in edits if edit[0] in world.code.read(path)))
    world.code.commit()
    assert verdicts(world)["Every language.md"] == [
        *["code_changed"] * len(carts),
        "ok",
        "ok",
        "ok",
        "code_changed",
    ]


@only("v1-prose")
def test_its_doubts_can_be_dismissed_and_its_dismissals_hold(world, released):
    assert "Dismissed.md" not in [note["path"] for note in world.json("audit")["notes"]]
    flagged = ["Contradicted.md", "Both.md", "Claims.md"]
    for path in flagged:
        world.vault.edit(path, "still_true: false", "still_true: true")
    world.vault.edit("Bare.md", "\nThen `drain_all`", "\nThen nothing")
    world.run("reconcile")
    assert [world.vault.properties(path)["status"] for path in flagged] == ["proposed", "active", "active"]
    assert (
        world.vault.properties(flagged[0])["dismissed"] == world.vault.properties("Dismissed.md")["dismissed"]
    )
    assert world.vault.read("Bare.md") == "Then nothing runs.\n"


@only("v1-prose")
@pytest.mark.parametrize(("old", "new"), [("= 5", "= 0"), ("(address)", "(address, timeout)")])
def test_its_dismissals_and_ticks_do_not_cover_a_later_change(world, released, old, new):
    ticked = world.vault.read("Contradicted.md").replace("still_true: false", "still_true: true")
    world.run("reconcile")
    world.vault.write({"Contradicted.md": ticked})
    world.code.edit("q.py", old, new)
    world.code.commit()
    world.run("reconcile")
    for path in ("Contradicted.md", "Dismissed.md"):
        assert world.vault.properties(path)["status"] == "stale"
        assert [doubt["path"] for doubt in world.json("check")["doubts"]].count(path) == 1


def doubts(world):
    return sorted(f"{each['path']}: {each['kind']} {each['id']}" for each in world.json("check")["doubts"])


def stale(world):
    return {each["path"] for each in world.json("queue")["notes"]}


@only("v1-reader")
def test_it_has_the_same_doubts_and_only_its_ticked_notes_are_rewritten(world, released):
    before = world.vault.contents()
    assert verdicts(world) == released
    assert doubts(world) == json.loads((HERE / "v1-reader/doubts.json").read_text())
    assert "unknown" not in world.run("reconcile").stderr
    after = world.vault.contents()
    assert after[HYGIENE_NOTE].endswith(b"\nTyped by a person.\n")
    vault = Vault(world.vault.path, Cache())
    bases = {name: shipped_base(vault, name) for name in before if name.endswith(".base")}
    assert len(bases) == 4
    rewritten = {name: after[name] for name in (HYGIENE_NOTE, "Ticked.md", "Fixes ticked.md")}
    assert after == before | bases | rewritten


@only("v1-reader")
def test_its_open_ticks_are_honoured(world, released):
    world.run("reconcile")
    assert world.vault.read("Ticked.md") == world.vault.read("Dismissed.md")
    assert world.vault.read("Fixes ticked.md") == (
        "---\nstatus: active\nrepo: code\ndate: 2025-01-10\n---\n"
        "It tries `MAX_TRIES` (5) times.\n\nThen `take_open` runs.\n\nCall `send_all(address)`.\n"
    )


@only("v1-reader")
def test_its_marks_can_be_answered(world, released):
    world.vault.edit("Read.md", "apply_fixes: false", "apply_fixes: true")
    for path in ("Changed.md", "Contradicted.md", "Meetings/Howto/Send.md"):
        world.vault.edit(path, "still_true: false", "still_true: true")
    world.run("reconcile")
    assert stale(world) == set()
    assert world.vault.read("Read.md").endswith("\n---\nAfter 30 attempts it gives up.\n")
    assert world.vault.properties("Changed.md")["status"] == "proposed"


@only("v1-reader")
def test_its_dismissals_and_pins_still_notice_a_change(world, released):
    world.run("reconcile")
    before = stale(world)
    world.code.edit("q.py", "MAX_TRIES = 5", "MAX_TRIES = 0")
    world.code.edit("q.py", "item * 2\n", "item * 3\n\n\ndef lone_step(a):\n    return a - 1\n")
    world.code.commit()
    tools = Folder(world.path / "repos/tools")
    tools.edit("lib/sweep.py", "True", "False")
    tools.commit()
    world.run("reconcile")
    assert stale(world) - before >= {"Dismissed.md", "Ticked.md", "Steady.md", "Missing.md", "Moved.md"}


@only("v1-reader")
def test_a_machine_without_the_repo_that_code_moved_to_does_not_doubt_it(world, released):
    shutil.rmtree(world.path / "repos/tools")
    assert not [each for each in doubts(world) if each.startswith("Moved.md")]
    world.vault.commit({".stilltrue/moves.jsonl": None})
    assert [each for each in doubts(world) if each.startswith("Moved.md")]


@only("v1-reader")
def test_what_its_reader_has_read_is_not_paid_for_again(world, released):
    read = {"Read.md", "Read and dismissed.md", "Steady.md"}
    assert read <= set(world.json("read", "--dry-run")["due"])
    restore_machine(world, HERE / "v1-reader")
    assert read.isdisjoint(world.json("read", "--dry-run")["due"])
    world.vault.git("rm", "-q", ".stilltrue/findings.jsonl")
    world.vault.git("commit", "-q", "--amend", "--no-edit")  # as after a reset: the vault never had them
    assert world.json("read", "Read", exit_code=0)["calls"] == 0
    assert any(each.startswith("Read.md: read") for each in doubts(world))
