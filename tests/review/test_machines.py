"""Two laptops and a server take seeded random turns at one vault and one code repo."""

import os
import random
import re
import time
from contextlib import suppress

import pytest

from tests.conftest import THOROUGH
from tests.world import Folder, World, note

NAMES = ("drain", "push")
TURN_SECONDS = 1500


class Machines:
    def __init__(self, path, seed, monkeypatch):
        self.random, self.monkeypatch = random.Random(seed), monkeypatch
        self.clock, self.typed, self.values = int(time.time()) - 10 * 86400, [], 0
        self.pass_time()
        code, vault = Folder(path / "code").init(), Folder(path / "notes").init()
        code.commit({f"{name}.py": f"def {name}():\n    return 0\n" for name in NAMES})
        body = "Text.\n\n## left\n\n.\n\n.\n\n## right\n"
        vault.commit({"a.md": note(*(f"{name}.py::{name}" for name in NAMES), body=body)})
        code, vault = code.clone(path / "code.git", "--bare"), vault.clone(path / "notes.git", "--bare")
        self.left, self.right, self.server = (
            World(path / at, vault.clone(path / at / "vault"), code.clone(path / at / "repos" / "code"))
            for at in ("left", "right", "server")
        )
        self.remote, self.laptops = vault, (self.left, self.right)
        self.serve()
        self.first_form = self.shared()
        self.shown = set(stamps(self.first_form, "pin"))
        for laptop in self.laptops:
            self.pull_code(laptop)
            self.sync_vault(laptop)

    def pass_time(self):
        self.clock += TURN_SECONDS
        for role in ("AUTHOR", "COMMITTER"):
            self.monkeypatch.setenv(f"GIT_{role}_DATE", f"{self.clock} +0000")

    def shared(self):
        return self.remote.git("show", "main:a.md") + "\n"

    def take_turn(self):
        laptop = self.random.choice(self.laptops)
        usual = [self.change_code, self.push_code, self.pull_code, self.reconcile, self.tick] * 3
        rare = [self.revert, self.force_push, self.type_line, self.rewrite, self.sync_vault]
        action = self.random.choice([*usual, *rare, *[self.serve] * 3])
        print(action.__name__, laptop.path.name)
        self.pass_time()
        action(laptop)
        assert set(stamps(self.shared(), "pin")) <= self.shown, "accepted unseen"

    def change_code(self, laptop):
        self.values += 1
        name = self.random.choice(NAMES)
        laptop.code.commit({f"{name}.py": f"def {name}():\n    return {self.values}\n"})
        if self.random.random() < 0.6:
            self.push_code(laptop)

    def revert(self, laptop):
        laptop.code.commit({f"{name}.py": f"def {name}():\n    return 0\n" for name in NAMES})
        self.push_code(laptop)

    def pull_code(self, laptop):
        laptop.code.git("pull", "-q", "--rebase", "-Xtheirs")
        for sign in ("FETCH_HEAD", "description", "refs/remotes/origin/HEAD"):
            os.utime(laptop.code.path / ".git" / sign, (self.clock, self.clock))

    def push_code(self, laptop):
        self.pull_code(laptop)
        laptop.code.git("push", "-q")

    def force_push(self, laptop):
        self.pull_code(laptop)
        if laptop.code.git("rev-list", "--count", "HEAD") != "1":
            laptop.code.git("commit", "-q", "--amend", "--allow-empty", "-m", "Reworded")
            laptop.code.git("push", "-q", "--force")

    def sync_vault(self, laptop):
        """As obsidian-git does it, with conflicts settled for either side."""
        if laptop.vault.git("status", "--porcelain"):
            laptop.vault.commit()
        self.pass_time()
        how = self.random.choice(("--rebase", "--no-rebase")), self.random.choice(("-Xours", "-Xtheirs"))
        laptop.vault.git("pull", "-q", *how)
        laptop.vault.git("push", "-q")

    def perhaps_sync(self, laptop):
        if self.random.random() < 0.7:
            self.sync_vault(laptop)

    def reconcile(self, laptop):
        self.perhaps_sync(laptop)
        laptop.run("reconcile")
        self.perhaps_sync(laptop)

    def serve(self, _=None):
        self.server.run("reconcile", "--sync")

    def tick(self, laptop):
        self.perhaps_sync(laptop)
        answer = self.random.choice([("true: false", "true: true"), ("status: stale", "status: active")])
        with suppress(AssertionError):  # nothing to tick
            laptop.vault.edit("a.md", *answer)
            self.shown.update(stamps(laptop.vault.read("a.md"), "seen"))
        self.perhaps_sync(laptop)

    def type_line(self, laptop):
        self.typed.append(f"Typed at {self.clock}.\n")
        heading = f"## {laptop.path.name}\n"
        laptop.vault.edit("a.md", heading, heading + self.typed[-1])

    def rewrite(self, laptop):
        """An agent writes the frontmatter again from memory."""
        self.sync_vault(laptop)
        body = laptop.vault.read("a.md").split("---\n", 2)[2]
        laptop.vault.write({"a.md": note(*(f"{name}.py::{name}" for name in NAMES), body=body)})
        self.sync_vault(laptop)

    def round(self):
        """Everyone runs on the same notes, with whatever code they have. Returns what each left."""
        texts = []
        for laptop in self.laptops:
            self.sync_vault(laptop)
        for laptop in self.laptops:
            self.sync_vault(laptop)
            laptop.run("reconcile")
            self.sync_vault(laptop)
            texts.append(self.shared())
        self.serve()
        return [*texts, self.shared()]


def stamps(text, key):
    return re.findall(rf"{key}: v1:(\w{{20}})", text)


@pytest.mark.parametrize("seed", range(300 if THOROUGH else 2))
def test_no_flag_is_lost_none_flaps_and_nothing_is_accepted_unseen(tmp_path, monkeypatch, seed):
    machines = Machines(tmp_path, seed, monkeypatch)
    for _ in range(20):
        machines.take_turn()
    machines.round()
    assert len({*machines.round()}) == 1, "flaps"

    for laptop in machines.laptops:
        machines.pass_time()
        machines.push_code(laptop)
    # Only the laptop that dropped an unpushed commit can know that it will never come.
    text = machines.round()[-1]
    assert set(stamps(text, "pin")) <= machines.shown
    assert all(line in text for line in machines.typed)

    # A machine that has only just come knows the truth.
    judge = World(tmp_path / "judge", code=machines.right.code.clone(tmp_path / "judge" / "repos" / "code"))
    judge.vault.write({"a.md": machines.first_form.replace("pin:", "was:").replace("verified:", "then:")})
    judge.run("reconcile")
    now, pins = stamps(judge.vault.read("a.md"), "pin"), stamps(text, "pin")
    assert stamps(text, "seen") == [code for code in now if code not in pins], text
    assert ("status: stale" in text) == ("stilltrue]" in text) == (now != pins), text
    assert "still_true: true" not in text
