"""Each `machine.json` is what a release installed: settings, hooks, timers and the merge driver.

`v1-prose` has that of 0.3, and `v1-reader` that of 0.4.
"""

import json
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from stilltrue.cli.main import stilltrue
from stilltrue.setup.timer import this_scheduler
from tests.compatibility.machine import restore_machine
from tests.world import Folder, note

MACHINES = sorted(file.parent for file in Path(__file__).parent.glob("v*/machine.json"))


@pytest.fixture(autouse=True, params=MACHINES, ids=lambda folder: folder.name)
def release(request, world, monkeypatch):
    stand_ins = Folder(world.path / "bin")
    for name in ("systemctl", "launchctl"):
        stand_ins.write({name: "#!/bin/sh\n"})
        (stand_ins.path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{stand_ins.path}:{os.environ['PATH']}")
    world.code.commit({"q.py": "def drain():\n    return 100\n"})
    world.vault.commit({"Cap.md": note("q.py::drain", body="A drain takes 100.\n")})
    restore_machine(world, request.param)


@pytest.fixture(params=["linux", "darwin"])
def scheduler(request, monkeypatch):
    monkeypatch.setattr("stilltrue.setup.timer.sys", SimpleNamespace(platform=request.param))
    return this_scheduler()


def run(*words):
    """With no flags, so by the machine's settings."""
    result = CliRunner().invoke(stilltrue, words)
    assert result.exit_code == 0, result.output
    return result


def hooks(home):
    return json.loads((home / ".claude/settings.json").read_text())["hooks"]


def test_its_settings_name_the_vault_and_the_code():
    result = run("check", "--json")
    assert [each["path"] for each in json.loads(result.stdout)["notes"]] == ["Cap.md"]
    assert json.loads(result.stdout)["revisions"][0]["repo"] == "code"
    assert "unknown" not in result.stderr


def test_its_edit_hook_answers(world, home):
    [[hook]] = [group["hooks"] for group in hooks(home)["PostToolUse"]]
    world.code.edit("q.py", "100", "500")
    edit = {"file_path": str(world.code.path / "q.py"), "old_string": "100", "new_string": "500"}
    event = json.dumps({"cwd": str(world.code.path), "tool_name": "Edit", "tool_input": edit})
    assert "Cap.md" in subprocess.check_output(hook["command"], shell=True, input=event, text=True)


@pytest.mark.long
def test_its_timer_runs_and_can_be_taken_out(world, scheduler):
    checks = world.json("doctor")["checks"]
    assert any("last ran" in each["message"] for each in checks if each["check"] == "timer")
    os.utime(world.vault.path / "Cap.md", (1, 1))
    subprocess.run(scheduler.installed_words(), check=True)
    assert "pin: v1:" in world.vault.read("Cap.md")
    run("uninstall", "timer")
    assert not scheduler.installed_words()


def test_its_hooks_and_skill_are_known_as_ours(home):
    run("install", "claude")
    assert {len(group["hooks"]) * len(groups) for groups in hooks(home).values() for group in groups} == {1}
    run("uninstall", "claude")
    left = [data for name, data in Folder(home).contents().items() if name.startswith(".claude")]
    assert not any(b"stilltrue" in data or b"vault" in data for data in left)


@pytest.mark.long
def test_its_merge_driver_joins_a_mark_and_an_edit_beside_it(world):
    world.run("reconcile")
    world.vault.git("switch", "-qc", "phone")
    world.vault.edit("Cap.md", "A drain takes", "Each drain takes")
    world.vault.commit()
    world.vault.git("switch", "-q", "main")
    world.code.commit({"q.py": "def drain():\n    return 500\n"})
    world.run("reconcile")
    world.vault.git("merge", "-q", "--no-edit", "phone")
    assert world.vault.properties("Cap.md")["status"] == "stale"
    assert world.vault.read("Cap.md").endswith("\nEach drain takes 100.\n")
    run("uninstall", "merge")
    assert "stilltrue" not in world.vault.read(".git/config")
