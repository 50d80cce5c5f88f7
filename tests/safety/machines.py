"""Two laptops and a server take seeded random turns at one vault and one code repo.

Each function returns a number that tells its version, so what a person saw is read from the callout's diff,
and what was accepted from the code at the pin. The two people never edit the same or neighbouring lines, so
every conflict is one that our lines caused.
"""

import os
import random
import re
import time
from collections import Counter

from stilltrue.vault.note import parse_note
from tests.world import Folder, World, note

NOTES = {"a": ("drain", "push"), "b": ("push",)}
NAMES = ("drain", "push")
TURN_SECONDS = 1500
OUR_LINES = re.compile(r"^ *(pin|seen|verified|stale_\w+|still_true|apply_fixes):.*\n", re.MULTILINE)


def source(name, value):
    return {f"{name}.py": f"def {name}():\n    return '{name} {value}'\n"}


def first_form(name):
    refs = (f"{symbol}.py::{symbol}" for symbol in NOTES[name])
    body = f"# Title 0\n\nAbout {name}.\n\n## left\n\n.\n\n.\n\n## right\n\n"
    body += f"More on {name}. " * 300 + "\n"  # enough for git to follow a rename
    return note(*refs, body=body, status="draft").replace("\n---\n", "\nowner: 0\n---\n")


class Machines:
    names = tuple(NOTES)

    def __init__(self, path, seed, driver, monkeypatch):
        self.random, self.driver, self.monkeypatch = random.Random(seed), driver, monkeypatch
        self.clock, self.counts, self.log = int(time.time()) - 10 * 86400, Counter(), []
        self.versions, self.code_at, self.edits = [0], {}, {}
        self.shown = {(name, symbol, 0) for name in NOTES for symbol in NAMES}
        self.pass_time()
        code, vault = Folder(path / "code").init(), Folder(path / "notes").init()
        for folder, files in zip((code, vault), self.first_files(), strict=True):
            folder.commit(files)
        code, self.remote = code.clone(path / "code.git", "--bare"), vault.clone(path / "notes.git", "--bare")
        self.left, self.right, self.server = (
            World(path / at, self.remote.clone(path / at / "vault"), code.clone(path / at / "repos" / "code"))
            for at in ("left", "right", "server")
        )
        self.laptops = (self.left, self.right)
        self.serve()
        for laptop in self.laptops:
            if driver:
                laptop.run("install", "merge")
            self.pull_code(laptop)
            self.sync(laptop)

    def first_files(self):
        notes = {f"{name}.md": first_form(name) for name in NOTES}
        return source("drain", 0) | source("push", 0), notes | {".stilltrue.toml": 'evidence = "diff"'}

    def other_actions(self):
        return []

    def pass_time(self, skew=0):
        self.clock += TURN_SECONDS
        for role in ("AUTHOR", "COMMITTER"):
            self.monkeypatch.setenv(f"GIT_{role}_DATE", f"{self.clock + skew} +0000")

    def take_turn(self):
        laptop = self.random.choice(self.laptops)
        usual = [self.change_code, self.reconcile, self.tick, self.tick, self.sync, self.sync, self.serve]
        seldom = [self.push_code, self.pull_code, self.revert, self.type_line, self.edit_beside_ours]
        rare = [self.force_push, self.rewrite, self.rename, self.add_note, self.change_other_code]
        action = self.random.choice(usual * 4 + seldom * 2 + rare + self.other_actions())
        self.log.append(f"{action.__name__} {laptop.path.name}")
        self.pass_time()
        action(laptop)

    # The code

    def change_code(self, laptop, version=None):
        self.versions.append(len(self.versions))
        version = self.versions[-1] if version is None else version
        laptop.code.commit(source(self.random.choice(NAMES), version))
        if self.random.random() < 0.7:
            self.push_code(laptop)

    def revert(self, laptop):
        self.change_code(laptop, self.random.choice([0, self.random.choice(self.versions)]))

    def change_other_code(self, laptop):
        laptop.code.commit({f"{laptop.path.name}.txt": str(self.clock)})
        self.push_code(laptop)

    def pull_code(self, laptop):
        laptop.code.git("pull", "-q", self.random.choice(("--rebase", "--no-rebase")), "-Xtheirs")
        for sign in ("FETCH_HEAD", "description", "refs/remotes/origin/HEAD"):
            os.utime(laptop.code.path / ".git" / sign, (self.clock, self.clock))

    def push_code(self, laptop):
        self.pull_code(laptop)
        laptop.code.git("push", "-q")

    def force_push(self, laptop):
        self.pull_code(laptop)
        if laptop.code.git("rev-list", "--count", "HEAD") != "1":
            if self.random.random() < 0.5:
                self.versions.append(len(self.versions))
                laptop.code.write(source(self.random.choice(NAMES), self.versions[-1]))
            laptop.code.git("commit", "-q", "-a", "--amend", "--allow-empty", "-m", "Amended")
            laptop.code.git("push", "-q", "--force")

    # The people

    def path_of(self, laptop, name):
        return next(laptop.vault.path.glob(f"{name}*.md")).name

    def some_note(self, laptop, name=None):
        name = name or self.random.choice(self.names)
        return name, self.path_of(laptop, name), laptop.vault.read(self.path_of(laptop, name))

    def tick(self, laptop, name=None):
        name, path, text = self.some_note(laptop, name)
        if "still_true: false" in text and "status: stale" in text:
            answer = self.random.choice([("true: false", "true: true"), ("status: stale", "status: draft")])
            laptop.vault.edit(path, *answer)
            self.counts["ticks"] += 1
            self.saw(name, text)

    def saw(self, name, text):
        for symbol, version in re.findall(r"^> [+ ] +return '(\w+) (\d+)'", text, re.MULTILINE):
            self.shown.add((name, symbol, int(version)))

    def type_line(self, laptop):
        name, path, _ = self.some_note(laptop)
        heading, line = f"## {laptop.path.name}\n", f"Typed at {self.clock}.\n"
        laptop.vault.edit(path, heading, heading + line)
        self.edits[name, line] = line

    def edit_beside_ours(self, laptop):
        """One person keeps the heading under the callout, and the other the property beside the marks."""
        name, path, text = self.some_note(laptop)
        start = "# Title " if laptop is self.left else "owner: "
        if old := re.search(rf"^{start}\d+\n", text, re.MULTILINE):
            self.edits[name, start] = f"{start}{self.clock}\n"
            laptop.vault.edit(path, old[0], self.edits[name, start])

    def rewrite(self, laptop):
        """An agent writes the frontmatter again from memory."""
        self.sync(laptop)
        _, path, text = self.some_note(laptop)
        laptop.vault.write({path: OUR_LINES.sub("", text).replace("status: stale", "status: draft").encode()})
        self.sync(laptop)

    def rename(self, laptop):
        """Only one of them does, as two new names for one note are a real conflict."""
        self.sync(self.left)
        name, path, text = self.some_note(self.left)
        if self.random.random() < 0.5:  # obsidian-git commits in the middle of the move
            self.left.vault.commit({path: None})
            self.pass_time()
            self.counts["moves over two commits"] += 1
        else:
            self.left.vault.write({path: None})
        self.left.vault.commit({f"{name} {self.clock}.md": text.encode()})
        self.sync(self.left)

    def add_note(self, laptop):
        laptop.vault.write({f"Note {self.clock}.md": f"See [[Missing {self.clock}]].\n"})

    # The vault

    def reconcile(self, laptop):
        laptop.run("reconcile")
        self.check_pins(laptop.vault)

    def serve(self, _=None):
        self.counts["syncs"] += 1
        self.server.run("reconcile", "--sync")

    def sync(self, laptop):
        """As obsidian-git does it, in each of its ways, and by a clock that may be hours out."""
        vault, how = laptop.vault, self.random.choice(("merge", "rebase", "squash", "autostash"))
        self.log.append(f"  {how}")
        self.counts["syncs"] += 1
        self.counts["pulls"] += 1
        self.pass_time(skew=self.random.choice((0, 0, -7200, 7200)))
        if how == "squash":
            vault.git("reset", "-q", "--soft", vault.git("merge-base", "HEAD", "@{upstream}"))
        if how == "autostash":
            vault.git("add", "-A")
        else:
            self.commit(vault)
        pull = ("pull", "-q", "--rebase" if how in ("rebase", "squash") else "--no-rebase", "--autostash")
        if not self.succeeds(vault, *pull) or (how == "autostash" and vault.git("ls-files", "--unmerged")):
            self.counts["conflicts"] += 1
            diff = vault.git("diff")
            assert not self.driver or self.is_real_conflict(diff), f"a conflict:\n{diff}"
            self.resolve(laptop)
        for name in self.names:
            path = self.path_of(laptop, name)
            assert not parse_note(path, vault.read(path).encode()).problem, "broken:\n" + vault.read(path)
        self.commit(vault)
        vault.git("push", "-q")
        self.pass_time()

    def is_real_conflict(self, diff):
        return False

    def commit(self, vault):
        vault.git("add", "-A")
        self.succeeds(vault, "commit", "-q", "-m", "vault backup")

    def succeeds(self, folder, *args):
        try:
            folder.git(*args)
        except AssertionError:
            return False
        return True

    def resolve(self, laptop):
        """Carelessly: each hunk for a random side. What a person drops so is not our loss."""
        vault, git_dir = laptop.vault, laptop.vault.path / ".git"
        while paths := set(vault.git("diff", "--name-only", "-z", "--diff-filter=U").split("\0")) - {""}:
            for path in sorted(paths):
                self.log.append(f"  conflict in {path}")
                self.resolve_file(vault, path)
            vault.git("add", "-A")
            if (git_dir / "rebase-merge").exists():
                self.succeeds(vault, "-c", "core.editor=true", "rebase", "--continue")
            elif (git_dir / "MERGE_HEAD").exists():
                self.succeeds(vault, "commit", "-q", "--no-edit")

    def resolve_file(self, vault, path):
        hunk = re.compile(r"^<{7} .*?\n(.*?)^={7}\n(.*?)^>{7} .*?\n", re.DOTALL | re.MULTILINE)
        conflicted = vault.read(path)
        text = hunk.sub(lambda found: found[self.random.choice((1, 2))], conflicted)
        if parse_note(path, text.encode()).problem or path.startswith("Vault"):  # they see that, and choose
            text = vault.git("show", f":2:{path}") + "\n"
        vault.write({path: text.encode()})
        dropped = [key for key, line in self.edits.items() if line in conflicted and line not in text]
        for key in dropped:
            del self.edits[key]

    # What must hold

    def version_at(self, commit, symbol):
        if (commit, symbol) not in self.code_at:
            clones = (machine.code for machine in (*self.laptops, self.server))
            clone = next(clone for clone in clones if self.succeeds(clone, "cat-file", "-e", commit))
            self.code_at[commit, symbol] = int(
                re.search(r"\d+", clone.git("show", f"{commit}:{symbol}.py"))[0]
            )
        return self.code_at[commit, symbol]

    def pinned(self, text):
        refs = parse_note("", text.encode()).properties.get("code_refs", [])
        pins = {ref["symbol"]: ref["pin"].partition("@")[2] for ref in refs if "pin" in ref}
        return {symbol: self.version_at(commit, symbol) for symbol, commit in pins.items()}

    def check_pins(self, vault):
        for name in NOTES:
            text = next(vault.path.glob(f"{name}*.md")).read_text()
            for symbol, version in self.pinned(text).items():
                assert (name, symbol, version) in self.shown, f"{symbol} {version} accepted unseen:\n{text}"

    def is_contradicted(self, name, text):
        return False

    def round(self):
        """Everyone runs on the same notes, with whatever code they have. Returns the remote's commit."""
        for laptop in self.laptops:
            self.sync(laptop)
            self.reconcile(laptop)
            self.sync(laptop)
        self.serve()
        return self.remote.git("rev-parse", "main")

    def finish(self):
        self.log.append("finish")
        self.round()
        assert self.round() == self.round(), "flaps"
        for laptop in (*self.laptops, self.left):
            self.pass_time()
            self.push_code(laptop)
        self.round()
        self.sync(self.left)
        self.check_pins(self.left.vault)
        head = self.left.code.git("rev-parse", "HEAD")
        for name in self.names:
            symbols = NOTES.get(name, ())
            text = self.left.vault.read(self.path_of(self.left, name))
            lost = [line for (owner, _), line in self.edits.items() if owner == name and line not in text]
            assert not lost, f"lost {lost}:\n{text}"
            differs = self.pinned(text) != {symbol: self.version_at(head, symbol) for symbol in symbols}
            differs = self.is_contradicted(name, text) or differs
            assert ("status: stale" in text) == ("stilltrue]" in text) == differs, f"wrong flag:\n{text}"
            assert not re.search("(still_true|apply_fixes): true", text), f"a tick waits:\n{text}"
