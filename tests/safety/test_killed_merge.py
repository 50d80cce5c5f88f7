"""A merge driver that dies leaves git's own merge, with every word of both people."""

import os
import random
import shlex
import signal
import subprocess
import time
from collections import Counter
from contextlib import suppress

import pytest

from tests.review.scene import capped, pin_note
from tests.review.test_merging import laptop_of
from tests.safety.jobs import rounds, wait_until

pytestmark = pytest.mark.long


def test_killed_at_a_random_moment_of_a_merge(world):
    pin_note(world)
    laptop = laptop_of(world, driver=True).vault
    world.code.commit(capped(500))
    world.run("reconcile")
    world.vault.commit({"a.md": world.vault.read("a.md") + "Theirs.\n"})
    mine = laptop.commit({"a.md": laptop.read("a.md").replace("\n---\n", "\n---\nMine.\n")})
    laptop.git("fetch", "-q")
    pid_file = world.path / "pid"
    telling = shlex.join(["sh", "-c", 'echo $$ > "$0"; exec "$@"', str(pid_file)])
    laptop.git(
        "config", "merge.stilltrue.driver", f"{telling} {laptop.git('config', 'merge.stilltrue.driver')}"
    )

    def merge(delay):
        laptop.git("reset", "-q", "--hard", mine)
        pid_file.write_text("")
        line = ["git", "-C", laptop.path, "merge", "-q", "--no-edit", "origin/main"]
        with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as git:
            wait_until(pid_file.read_text, git)
            started, is_killed = time.monotonic(), False
            with suppress(subprocess.TimeoutExpired):
                git.wait(delay)
            if git.poll() is None:
                with suppress(ProcessLookupError):
                    os.kill(int(pid_file.read_text()), signal.SIGKILL)
                    is_killed = True
        return is_killed, git.returncode, time.monotonic() - started

    _, status, whole_run = merge(None)
    merged, chance, outcomes = laptop.read("a.md"), random.Random(0), Counter()
    assert status == 0
    while outcomes.total() < len(rounds(3, 100)):
        is_killed, status, seconds = merge(whole_run * chance.uniform(0.6, 1))
        text = laptop.read("a.md")
        assert text == merged if status == 0 else "<<<<<<<" in text
        assert (text.count("Mine.\n"), text.count("Theirs.\n")) == (1, 1)
        if is_killed:
            outcomes["conflict" if status else "merged"] += 1
        else:
            whole_run = min(seconds, whole_run * 0.9)
    print(f"merge-driver: at the kill: {dict(outcomes)}")
