"""Install the stand-in for Obsidian on a test's PATH, with a registry in the test's HOME."""

import json
import os
import shlex
import sys
from pathlib import Path

from stilltrue.obsidian import client, executable
from stilltrue.obsidian.registry import registry_files

NOT_RUNNING = {
    "stderr": "The CLI is unable to find Obsidian. Please make sure Obsidian is running and try again.\n",
    "status": 1,
}
DISABLED = "Command line interface is not enabled. Please turn it on in Settings > General > Advanced.\n"
HUNG = {"sleep": 60}


class App:
    """It has `root` open, and at first finds nothing wrong with it."""

    def __init__(self, root, monkeypatch):
        self.root, self.folder = root, Path.home() / "obsidian-bin"
        self.program = self.folder / "obsidian"
        self.folder.mkdir()
        words = [sys.executable, "-ISB", str(Path(__file__).with_name("stand_in.py")), str(self.folder)]
        self.program.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        self.program.chmod(0o755)
        # A real Obsidian on this machine must never be reached.
        found = executable.find_executables
        monkeypatch.setenv("PATH", f"{self.folder}{os.pathsep}{os.environ['PATH']}")
        monkeypatch.setattr(
            executable, "find_executables", lambda: [path for path in found() if Path.home() in path.parents]
        )
        monkeypatch.setattr(client, "PAUSES", (0, 0, 0))
        self.script = {}
        self.reply("version", "1.13.7 (installer 1.12.7)\n")
        self.reply("vault info=path", f"{root}\n")
        self.report()
        self.register({"0123456789abcdef": {"path": str(root), "ts": 1, "open": True}})

    def register(self, vaults, **settings):
        file = registry_files()[0]
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps({"vaults": vaults, "cli": True} | settings))

    def reply(self, command, *replies):
        """`*` is every command. A reply is stdout, or a dict of stdout, stderr, status and sleep."""
        self.script[command] = replies
        (self.folder / "replies.json").write_text(json.dumps(self.script))

    def report(self, unresolved=(), orphans=(), deadends=()):
        """Each of `unresolved` is a link, its count and its joined sources."""
        rows = [
            {"link": link, "count": str(count), "sources": sources} for link, count, sources in unresolved
        ]
        self.reply(
            "unresolved", (json.dumps(rows, indent=2) if rows else "No unresolved links found.") + "\n"
        )
        self.reply("orphans", ("\n".join(orphans) or "No orphan files found.") + "\n")
        self.reply("deadends", ("\n".join(deadends) or "No dead-end files found.") + "\n")
        for command, listed in (("unresolved", rows), ("orphans", orphans), ("deadends", deadends)):
            self.reply(f"{command} total", f"{len(listed)}\n")

    @property
    def calls(self):
        log = self.folder / "calls.jsonl"
        return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []
