"""Each folder here is a vault as a released format wrote it, with its code. Add to them; never edit one."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from stilltrue.vault.vault import HYGIENE_NOTE, QUEUE_BASE

HERE = Path(__file__).parent


def only(name):
    return pytest.mark.parametrize("released", [HERE / name], indirect=True, ids=[name])


@pytest.fixture(params=sorted(HERE.glob("v*")), ids=lambda folder: folder.name)
def released(request, world):
    shutil.copytree(request.param / "vault", world.vault.path, dirs_exist_ok=True)
    # A sentence is as old as the commit that first had it.
    world.vault.commit(day="2025-01-10" if "prose" in request.param.name else None)
    history = (request.param / "code.fast-export").read_bytes()
    subprocess.run(["git", "-C", world.code.path, "fast-import", "--quiet"], input=history, check=True)
    world.code.git("reset", "-q", "--hard")
    return json.loads((request.param / "verdicts.json").read_text())


def verdicts(world):
    return {note["path"]: [ref["verdict"] for ref in note["refs"]] for note in world.json("check")["notes"]}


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


@only("v1")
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
