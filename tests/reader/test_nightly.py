"""The reader in the timer, `status` and `doctor`."""

import json
from datetime import time

import pytest

from stilltrue.config import machine_config_path
from stilltrue.runs import TIMER, last_run
from stilltrue.safe_files import replace_file
from stilltrue.setup.timed_run import run_timed
from stilltrue.setup.timer import nightly_job
from tests.reader.scripted import CODE, NOTE, answer, finding


def name_reader(command):
    replace_file(machine_config_path(), f"reader = {json.dumps(command)}\n".encode())


def diagnosis(world):
    [check] = [each for each in world.json("doctor")["checks"] if each["check"] == "reader"]
    return check["status"], check["message"]


@pytest.mark.long
@pytest.mark.parametrize("flags", [["--settle", "0", "--backend", "builtin"], ["--sync"]])
def test_the_timer_reads_after_it_reconciles(world, reader, flags):
    remote = world.vault.clone(world.path / "remote.git", "--bare")
    world.vault.git("remote", "add", "origin", str(remote.path))
    name_reader(reader.command)
    reader.script(answer(finding()))
    assert run_timed(["reconcile", *flags, *world.flags]) == 0
    assert last_run(TIMER).summary.endswith("Read 1 note. Found 1 doubt; 0 still due.")
    assert "a model says" in (remote if "--sync" in flags else world.vault).git("show", "main:Outages.md")


@pytest.mark.long
def test_the_timer_and_doctor_tell_of_a_reader_that_fails(world, reader):
    name_reader(reader.command)
    reader.script("sys.exit('Not logged in')")
    world.run("hook", "timer", exit_code=2)
    assert "reconciled, but `read` failed" in last_run(TIMER).summary
    status, message = diagnosis(world)
    assert status == "warning" and "Not logged in" in message
    reader.read(finds=[])
    assert diagnosis(world)[0] == "ok"
    name_reader("./gone")
    assert "was not found" in diagnosis(world)[1]


def test_the_timer_can_find_claude(world, monkeypatch):
    program = world.path / "tools/claude"
    replace_file(program, b"#!/bin/sh\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent), prepend=":")
    assert str(program.parent) in nightly_job([], False, time(3)).environment["PATH"].split(":")
    name_reader("claude")
    assert "it lacks --safe-mode" in diagnosis(world)[1]


def test_status_counts_the_unread_and_the_due(world, reader):
    reader.read()
    world.vault.commit({"New.md": NOTE + "More.\n"})
    world.code.commit({"src/feed.py": CODE.replace("sorted", "list")})
    status = world.json("status")
    assert (status["unread"], status["due"]) == (1, 2)
    assert "2, of which 1 never read" in world.run("status").stdout
