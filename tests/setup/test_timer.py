import os
import plistlib
import shutil
import subprocess
import time

import pytest
from click.testing import CliRunner

from stilltrue import runs
from stilltrue.cli.main import stilltrue
from stilltrue.setup import timer
from stilltrue.setup.timed_run import run_timed
from stilltrue.setup.timer import this_scheduler
from tests.world import Folder, World, note

UNITS = ".config/systemd/user"


class StandIns:
    """`systemctl` and `launchctl` that log their arguments, and fail for one word on request."""

    def __init__(self, folder):
        self.folder = Folder(folder)
        script = f"""\
            #!/bin/sh
            echo "$*" >> '{folder}/calls'
            for word; do if [ -e '{folder}'/"fail-$word" ]; then echo "no bus" >&2; exit 1; fi; done
            """
        self.folder.write({"systemctl": script, "launchctl": script, "calls": ""})
        for name in ("systemctl", "launchctl"):
            (folder / name).chmod(0o755)

    @property
    def calls(self):
        return self.folder.read("calls").splitlines()

    def fail(self, word):
        self.folder.write({f"fail-{word}": ""})


@pytest.fixture(autouse=True)
def stand_ins(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")
    on_platform(monkeypatch, "linux")
    return StandIns(tmp_path / "bin")


def on_platform(monkeypatch, name):
    monkeypatch.setattr(timer, "sys", type("Platform", (), {"platform": name}))


@pytest.fixture(params=["linux", "darwin"])
def platform(request, monkeypatch, stand_ins):
    on_platform(monkeypatch, request.param)


@pytest.fixture
def odd_world(tmp_path):
    return World(tmp_path / 'a "b" 100%h $HOME \\ é')


def uninstall(*flags):
    result = CliRunner().invoke(stilltrue, ["uninstall", "timer", *flags])
    assert result.exit_code == 0, result.output
    return result


def diagnoses(world, check):
    return [
        (row["status"], row["message"]) for row in world.json("doctor")["checks"] if row["check"] == check
    ]


def test_systemd_units_are_written_started_and_removed(world, home, stand_ins):
    world.run("install", "timer", "--at", "4:05")
    assert "OnCalendar=*-*-* 04:05:00\nPersistent=true" in (home / UNITS / "stilltrue.timer").read_text()
    assert stand_ins.calls == ["--user daemon-reload", "--user enable --now stilltrue.timer"]
    uninstall()
    assert stand_ins.calls[2:] == ["--user disable --now stilltrue.timer", "--user daemon-reload"]
    assert not list((home / UNITS).iterdir())
    assert "No timer" in uninstall().stdout and len(stand_ins.calls) == 4


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_accepts_the_units(odd_world, home):
    odd_world.run("install", "timer")
    assert '\\"b\\" 100%%h $$HOME \\\\ é/vault"' in (home / UNITS / "stilltrue.service").read_text()
    done = subprocess.run(
        ["systemd-analyze", "verify", "--man=no", *(home / UNITS).iterdir()], capture_output=True, text=True
    )
    assert done.returncode == 0 and "stilltrue" not in done.stderr


def test_the_launchd_agent_is_written_loaded_and_removed(world, home, stand_ins, monkeypatch):
    on_platform(monkeypatch, "darwin")
    stand_ins.fail("bootout")  # as it does when nothing is loaded
    world.run("install", "timer")
    file = home / "Library/LaunchAgents/stilltrue.nightly.plist"
    agent = plistlib.loads(file.read_bytes())
    assert agent["StartCalendarInterval"] == {"Hour": 3, "Minute": 15}
    assert shutil.which("git", path=agent["EnvironmentVariables"]["PATH"]) == shutil.which("git")
    assert stand_ins.calls[-1] == f"bootstrap gui/{os.getuid()} {file}"
    uninstall()
    assert not file.exists()


@pytest.mark.long
def test_the_scheduled_command_reconciles_and_leaves_its_record(platform, odd_world):
    odd_world.code.commit({"a.py": "def f(): pass\n"})
    odd_world.vault.commit({"n.md": note("a.py::f")})
    os.utime(odd_world.vault.path / "n.md", (1, 1))
    odd_world.run("install", "timer")
    assert diagnoses(odd_world, "timer") == [("ok", "The timer is installed, and has not run yet.")]

    words = this_scheduler().installed_words()
    assert words[-4:] == odd_world.flags
    assert subprocess.run(words, capture_output=True).returncode == 0
    assert "pin: v1:" in odd_world.vault.read("n.md")
    [(status, message)] = diagnoses(odd_world, "timer")
    assert status == "ok" and "last ran at" in message and "Committed" in message


@pytest.mark.long
def test_a_failed_run_is_recorded_and_reported(world):
    world.run("install", "timer")
    (world.vault.path / ".git/MERGE_HEAD").write_text("0" * 40)
    assert subprocess.run(this_scheduler().installed_words(), capture_output=True).returncode == 2
    [(status, message)] = diagnoses(world, "timer")
    assert status == "warning" and "failed" in message and "merge" in message


def test_a_dry_run_writes_and_starts_nothing(platform, world, stand_ins):
    shown = world.run("install", "timer", "--dry-run").stdout
    assert "reconcile" in shown and "Would run" in shown
    assert not this_scheduler().file.exists() and not stand_ins.calls


def test_a_job_of_the_users_own_is_left_alone(platform, world, stand_ins):
    file, own = this_scheduler().file, "[Service]\nExecStart=/bin/my-script\n"
    Folder(file.parent).write({file.name: own})
    assert "did not write" in world.run("install", "timer", exit_code=2).stderr
    assert CliRunner().invoke(stilltrue, ["uninstall", "timer"]).exit_code == 2
    assert file.read_text() == own and not stand_ins.calls


def test_sync_needs_a_remote(platform, world):
    assert "no git remote" in world.run("install", "timer", "--sync", exit_code=2).stderr
    world.vault.git("remote", "add", "origin", str(world.path / "remote.git"))
    world.run("install", "timer", "--sync")
    assert this_scheduler().installed_words()[-6:] == ["reconcile", "--sync", *world.flags]


@pytest.mark.long
def test_the_scheduled_sync_pushes(world):
    world.code.commit({"a.py": "def f(): pass\n"})
    world.vault.commit({"n.md": note("a.py::f")})
    remote = world.vault.clone(world.path / "remote.git", "--bare")
    world.vault.git("remote", "add", "origin", str(remote.path))
    world.vault.git("push", "-qu", "origin", "main")
    world.run("install", "timer", "--sync")
    assert subprocess.run(this_scheduler().installed_words(), capture_output=True).returncode == 0
    assert "pin: v1:" in remote.git("show", "main:n.md")
    run = runs.last_run(runs.TIMER)
    assert run.succeeded and run.summary.startswith("1 anchor in 1 note") and run.summary.endswith("Pushed.")


def test_a_timer_that_does_not_start_is_an_error(world, stand_ins):
    stand_ins.fail("enable")
    stand_ins.fail("is-active")
    complaint = world.run("install", "timer", exit_code=2).stderr
    assert "no bus" in complaint and "enable-linger" in complaint
    assert ("warning", "The timer is installed, but not started.") in diagnoses(world, "timer")


def test_without_a_scheduler_it_gives_a_line_for_cron(world, tmp_path, monkeypatch):
    (tmp_path / "only-git").mkdir()
    (tmp_path / "only-git/git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "only-git"))
    assert "\n15 3 * * * /" in world.run("install", "timer", exit_code=2).stderr


def test_doctor_notices_a_run_that_was_killed_and_none_since(world):
    world.run("install", "timer")
    long_ago = time.time() - 5 * 24 * 3600
    os.utime(this_scheduler().file, (long_ago, long_ago))
    runs.record(runs.TIMER, runs.LastRun(long_ago, None, ""))
    overdue, killed = diagnoses(world, "timer")
    assert overdue == ("warning", "The timer has not run for three days.")
    assert killed[0] == "warning" and "never ended" in killed[1]


def test_the_launchd_agent_may_download_evicted_notes_and_one_that_may_not_is_told(
    world, home, stand_ins, monkeypatch
):
    on_platform(monkeypatch, "darwin")
    world.run("install", "timer")
    file = home / "Library/LaunchAgents/stilltrue.nightly.plist"
    agent = plistlib.loads(file.read_bytes())
    assert agent.pop("MaterializeDatalessFiles") is True
    file.write_bytes(plistlib.dumps(agent))
    assert diagnoses(world, "timer")[0] == ("warning", "The timer cannot read notes that iCloud has evicted.")


def test_a_run_that_takes_too_long_is_stopped_and_recorded(world, monkeypatch):
    monkeypatch.setattr("stilltrue.setup.timed_run.MOST_SECONDS", 0)
    world.run("hook", "timer", exit_code=2)
    [(status, message)] = diagnoses(world, "timer")
    assert status == "warning" and "was stopped after" in message


@pytest.mark.long
def test_a_run_leaves_a_feature_branch_of_the_code_alone(world):
    code = world.code
    code.commit({"app.py": "def drain_all():\n    pass\n"}, day="2025-01-01")
    code.commit({"docs/Queue.md": "`drain_all` empties it.\n"}, day="2025-01-02")
    tip = code.commit({"app.py": "x = 1\n"}, day="2025-03-01")
    arguments = ["reconcile", f"--vault={code.path / 'docs'}", "--repos", str(code.path)]
    for elsewhere in ("--create=feature", "--detach"):
        code.git("switch", "-q", elsewhere)
        assert run_timed(arguments) == 0
        assert (code.git("rev-parse", "HEAD"), code.git("status", "--porcelain")) == (tip, "")
    code.git("switch", "-q", "main")
    assert run_timed(arguments) == 0
    assert "status: stale" in code.git("show", "HEAD:docs/Queue.md")


@pytest.mark.long
def test_a_run_commits_on_any_branch_of_a_vault_that_is_only_notes(world):
    world.code.commit({"app.py": "def drain_all():\n    pass\n"}, day="2025-01-01")
    world.vault.commit({"Queue.md": "---\nrepo: code\n---\n`drain_all` empties it.\n"}, day="2025-01-02")
    world.code.commit({"app.py": "x = 1\n"}, day="2025-03-01")
    world.vault.git("switch", "-qc", "laptop")
    assert run_timed(["reconcile", *world.flags]) == 0
    assert "status: stale" in world.vault.git("show", "HEAD:Queue.md")
