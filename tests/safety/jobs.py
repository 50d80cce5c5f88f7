"""The commands that write many notes, as real processes on a vault where each has work to do."""

import shutil
import subprocess
import sys
import time

from tests.conftest import THOROUGH
from tests.migrate.vaults import messy_vault
from tests.world import Folder, World, note

COMMANDS = {
    "migrate": ("migrate", "scope-names", "LOG", "TOPICS", "--apply"),
    "reconcile": ("reconcile",),
    "fix": ("reconcile",),  # with `apply_fixes` ticked
    "repair": ("migrate", "prose", "--apply"),
}


def rounds(quick, thorough):
    return range(thorough if THOROUGH else quick)


class Job:
    """`before` and `after` are the notes' bytes around a run that nothing disturbed."""

    def __init__(self, world, name):
        self.world, self.command = world, COMMANDS[name]
        moving = "fn moves_with_its_file() {}\n"
        before = {"a.rs": "fn kept() {}\nfn edited() { 1 }\n", "src/old.rs": moving}
        after = {"a.rs": "fn kept() {}\nfn edited() { 2 }\n", "src/old.rs": None, "src/new.rs": moving}
        before["net.py"], after["net.py"] = (
            f"def dial({each}):\n    pass\n" for each in ("host", "host, port")
        )
        world.code.commit(before, day="2026-01-01")
        world.code.commit(after, day="2026-02-01")
        refs = ["a.rs::kept", "a.rs::kept", "a.rs::edited"]
        anchored = {
            f"notes/{n:02}.md": note(refs[n % 3], verified="2026-01-15", body="Text.\n" * n)
            for n in range(24)
        }
        # With no frontmatter, so that marking them makes some.
        doubted = {f"prose/{n:02}.md": "See `src/old.rs`.\n\n" + "Text.\n" * n for n in range(28)}
        if name == "fix":  # one that adds words would show if it were made twice
            doubted = {path: f"{text}\nCall `dial(host)` first.\n" for path, text in doubted.items()}
        notes = (
            messy_vault(0.04) if name == "migrate" else anchored | doubted if name == "reconcile" else doubted
        )
        world.vault.commit(notes, day="2026-01-15")
        if name == "fix":
            world.run("reconcile")
            for path in doubted:
                world.vault.edit(path, "apply_fixes: false", "apply_fixes: true")
            world.vault.commit()
        self.before = notes_of(world.vault)
        self.after = notes_of(self.finish(self.fresh()))
        for path, text in doubted.items() if name == "fix" else ():
            assert self.after[path].decode() == text.replace("old", "new").replace("host", "host, port")
        self.touched = sorted(path for path, data in self.before.items() if self.after.get(path) != data)

    def fresh(self):
        copy = self.world.path / "copy"
        shutil.rmtree(copy, ignore_errors=True)
        return Folder(shutil.copytree(self.world.vault.path, copy))

    def start(self, vault, *command, **options):
        flags = World(self.world.path, vault, self.world.code).flags
        line = [sys.executable, "-m", "stilltrue", *(command or self.command), *flags]
        quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        return subprocess.Popen(line, text=True, start_new_session=True, **quiet, **options)

    def finish(self, vault):
        World(self.world.path, vault, self.world.code).run(*self.command)
        return vault

    def assert_whole(self, vault):
        """Every note is wholly old or wholly new, and stands at exactly one of its paths."""
        found = notes_of(vault)
        assert sorted(map(_identity, found)) == sorted(map(_identity, self.before))
        versions = {
            (_identity(path), data) for state in (self.before, self.after) for path, data in state.items()
        }
        assert {(_identity(path), data) for path, data in found.items()} <= versions

    def assert_done(self, vault):
        assert notes_of(vault) == self.after
        assert not vault.git("status", "--porcelain")
        ever = set(vault.git("log", "--all", "--name-only", "--format=", "-z").replace("\n", "").split("\0"))
        assert ever - {""} <= {*self.before, *self.after, *GENERATED}


GENERATED = ("Vault hygiene.md", "Stale notes.base")


def notes_of(vault):
    return {path: data for path, data in vault.contents().items() if path not in GENERATED}


def _identity(path):
    """The same before and after `scope-names`."""
    folder, _, name = path.rpartition("/")
    return folder, name.split()[-1]


def wait_until(condition, process):
    """Looks often, as the writing phase lasts only milliseconds."""
    while not condition() and process.poll() is None:
        time.sleep(0.0002)


def has_begun_writing(vault):
    records = (".[0-9]*.stilltrue-tmp", "migration.*", "uncommitted.json")
    return any(any(vault.path.glob(f".git/stilltrue/*/{record}")) for record in records)


def errors_of(process):
    message = process.communicate(timeout=120)[1]
    assert process.returncode in (0, 2) and "has a bug" not in message, message
    return message
