import json
import os
import subprocess
import sys
import time
from datetime import date

import pytest

from stilltrue.changes.writer import writing
from stilltrue.claude import settled_run
from stilltrue.claude.settled_run import reconcile_after_session
from stilltrue.runs import last_run
from tests.claude.claude_code import QUEUE
from tests.world import Folder, note


@pytest.fixture
def world(world):
    world.code.commit({"queue.py": QUEUE})
    world.vault.commit({"Drain.md": note("queue.py::drain")})
    return world


def after_session(world, cwd, settle=0):
    return reconcile_after_session(cwd, world.vault.path, [world.path / "repos"], settle)


def anchor(world):
    return world.vault.properties("Drain.md")["code_refs"][0]


@pytest.mark.long
def test_the_hook_returns_while_its_run_goes_on(world):
    os.utime(world.vault.path / "Drain.md", (1, 1))
    world.code.write({"json.py": "raise SystemExit('imported from the repo')"})
    command = [sys.executable, "-P", "-m", "stilltrue", "hook", "session-end", *world.flags]
    event = json.dumps({"cwd": str(world.code.path)}).encode()
    with writing(world.vault.path):  # the run cannot end while we hold the lock
        done = subprocess.run(command, input=event, capture_output=True, cwd=world.code.path)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
        assert "pin" not in anchor(world)
    for _ in range(1200):
        if (run := last_run("session-end")) and run.succeeded is not None:
            break
        time.sleep(0.05)
    assert run.succeeded, run.summary
    assert "pin" in anchor(world) and world.vault.git("status", "--porcelain") == ""
    assert not (world.vault.path / "Vault hygiene.md").exists()


def test_a_note_that_is_still_being_edited_is_waited_for(world, monkeypatch):
    waits = []

    def sleep(seconds):
        waits.append(seconds)
        assert "pin" not in anchor(world)
        os.utime(world.vault.path / "Drain.md", None if len(waits) < 3 else (1, 1))

    monkeypatch.setattr(settled_run, "time", type("Clock", (), {"sleep": sleep, "time": time.time}))
    assert "still being edited" not in after_session(world, world.code.path, settle=1000)
    assert len(waits) == 3 and all(800 < seconds <= 1000 for seconds in waits)
    assert "pin" in anchor(world)


def test_pending_code_comes_from_the_sessions_own_worktree(world):
    world.code.git("worktree", "add", "-q", str(world.path / "feature"))
    feature = Folder(world.path / "feature")
    feature.edit("queue.py", "100", "200")
    world.code.edit("queue.py", "100", "999")
    after_session(world, feature.path)
    assert "pending" in anchor(world)

    world.code.commit({"queue.py": feature.read("queue.py")})
    world.run("reconcile")
    assert world.vault.properties("Drain.md")["status"] == "active" and "pending" not in anchor(world)


def test_pending_code_comes_from_a_clone_of_another_name(world):
    world.run("reconcile")
    second = world.code.clone(world.path / "second")
    second.edit("queue.py", "def push", "def put")
    world.vault.write({"Put.md": note("queue.py::put", date=date.today().isoformat())})
    after_session(world, second.path)
    assert "pending" in world.vault.properties("Put.md")["code_refs"][0]


def test_a_stranger_of_the_same_name_flags_nothing(world):
    world.run("reconcile")
    stranger = Folder(world.path / "elsewhere/code").init()
    stranger.commit({"other.py": ""})
    assert after_session(world, stranger.path) == "Wrote 0 files; 0 stale notes."


def test_a_repo_with_no_notes_starts_no_run(world):
    before = world.vault.contents()
    assert "nothing ran" in after_session(world, Folder(world.path / "repos/other").init().path)
    assert world.vault.contents() == before


@pytest.mark.parametrize("folder", ["docs", "."])
def test_in_a_code_repo_it_commits_nothing_and_dirties_no_file(world, folder):
    vault, names = Folder(world.code.path / folder), ["Clean.md", "Edited.md", "Staged.md"]
    vault.write(dict.fromkeys(names, note("queue.py::drain")))
    world.code.commit()
    vault.write(dict.fromkeys(["Edited.md", "Staged.md", "New.md"], note("queue.py::drain", body="More.\n")))
    world.code.git("add", f"{folder}/Staged.md")
    before = world.code.git("status", "--porcelain"), world.code.git("rev-parse", "HEAD")
    reconcile_after_session(world.code.path, vault.path, [], settle=0)
    assert (world.code.git("status", "--porcelain"), world.code.git("rev-parse", "HEAD")) == before
    assert [name for name in (*names, "New.md") if "pin:" in vault.read(name)] == ["Edited.md", "New.md"]


def test_a_repo_of_notes_alone_gets_its_commit_though_the_vault_is_a_subfolder(world):
    world.vault.commit({"notes/Inner.md": note("queue.py::drain"), ".gitignore": "*.tmp\n"})
    reconcile_after_session(world.code.path, world.vault.path / "notes", [world.path / "repos"], settle=0)
    assert "pin:" in world.vault.git("show", "HEAD:notes/Inner.md")
