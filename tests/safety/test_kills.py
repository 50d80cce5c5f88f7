"""A run that dies or fails leaves every note whole, and the next one finishes the job."""

import os
import random
import resource
import signal
import time
from collections import Counter
from contextlib import suppress

import pytest

from tests.changes.test_writer import hook
from tests.safety.jobs import errors_of, has_begun_writing, notes_of, rounds, wait_until

pytestmark = pytest.mark.long

# Read now, as each test runs without this machine's STILLTRUE_ variables.
KILLS = int(os.environ.get("STILLTRUE_KILLS") or len(rounds(4, 300)))


def kill_while_writing(job, vault, chance):
    """At the start of the writing phase, as some note is replaced, or on the way to the commit."""
    moment = chance.choice(["start", "note", "note", "note", "commit"])
    path = job.touched[-1] if moment == "commit" else chance.choice(job.touched)
    inode = (vault.path / path).stat().st_ino

    def is_replaced():
        with suppress(FileNotFoundError):
            return (vault.path / path).stat().st_ino != inode
        return True

    with job.start(vault) as process:
        wait_until((lambda: has_begun_writing(vault)) if moment == "start" else is_replaced, process)
        if moment != "note":
            time.sleep(chance.uniform(0, 0.01 if moment == "start" else 0.05))
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
    return process.returncode == -signal.SIGKILL


def test_killed_at_a_random_moment(job):
    states = Counter()
    for seed in range(10_000):
        chance, vault = random.Random(seed), job.fresh()
        if not kill_while_writing(job, vault, chance):
            continue
        job.assert_whole(vault)
        found = notes_of(vault)
        states["none" if found == job.before else "all" if found == job.after else "some"] += 1
        if chance.random() < 0.3 and found != job.after:
            vault.commit(message="A backup")
        job.assert_done(job.finish(vault))
        if states.total() >= KILLS and states["some"]:
            break
    print(f"{job.command[0]}: notes written at the kill: {dict(states)}")
    assert states["some"] > KILLS // 6


def test_a_disk_that_fills(job):
    """A limit on a file's size makes real writes fail half way."""
    for room in (0, 400, *(random.Random(seed).randrange(2**seed) for seed in rounds(0, 20))):
        vault = job.fresh()
        process = job.start(
            vault, preexec_fn=lambda room=room: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        )
        message = errors_of(process)
        assert notes_of(vault) == job.after or "too large" in message, message
        job.assert_whole(vault)
        job.assert_done(job.finish(vault))


def test_a_read_only_note(job):
    vault = job.fresh()
    path = next(path for path in job.touched[5:] if path in job.after)
    (vault.path / path).chmod(0o444)
    assert f"{path}:" in errors_of(job.start(vault))
    assert vault.read(path).encode() == job.before[path]
    job.assert_whole(vault)
    (vault.path / path).chmod(0o644)
    job.assert_done(job.finish(vault))


def test_a_failing_hook(job):
    vault = job.fresh()
    failing = hook(vault, "echo Not today >&2; exit 1")
    assert "Not today" in errors_of(job.start(vault))
    job.assert_whole(vault)
    failing.unlink()
    job.assert_done(job.finish(vault))
    assert vault.git("rev-parse", "HEAD~") == job.world.vault.git("rev-parse", "HEAD")
