"""A reader whose answers are written beforehand, and which keeps what it was shown."""

import json
import shlex
import sys

CODE = "MAX_RETRIES = 30\n\n\ndef send(batch):\n    return sorted(batch)\n"
NOTE = "---\nrepo: code\n---\n# Outages\n\nAfter three retries it gives up.\n\n`send` sorts a batch.\n"
_PROGRAM = """
import json, os, pathlib, sys
here, request = pathlib.Path(__file__).parent, json.load(sys.stdin)
shown = [file for file in pathlib.Path().rglob("*") if file.is_file()]
files = {str(file): (file.read_text(), file.stat().st_ctime_ns) for file in shown}
with (here / "calls").open("a") as log:
    print(json.dumps(request | {"files": files}), file=log)
path, script = request["note"]["path"], json.loads((here / "script").read_text())
answer = script.get(path, script["*"])
exec(answer) if isinstance(answer, str) else print(json.dumps(answer))
"""


def finding(**changes):
    return {
        "line": 6,
        "quote": "three retries",
        "why": "The limit is 30 now.",
        "sure": True,
        "repo": "code",
        "path": "src/feed.py",
        "evidence": "MAX_RETRIES = 30",
        "absent": None,
        "replacement": "30 retries",
    } | changes


def answer(*findings, record=False):
    return {"record": record, "findings": findings}


class ScriptedReader:
    def __init__(self, world):
        self.world, self.folder = world, world.path / "reader"
        self.folder.mkdir()
        (self.folder / "reader.py").write_text(_PROGRAM)
        self.command = shlex.join([sys.executable, "-S", str(self.folder / "reader.py")])
        self.script(answer())

    def script(self, default, by_path=None):
        """Each is an answer, or Python code to run in its place."""
        (self.folder / "script").write_text(json.dumps({"*": default} | (by_path or {})))

    def read(self, *arguments, finds=None, exit_code=0):
        if finds is not None:
            self.script(answer(*finds))
        return self.world.json("read", "--reader", self.command, *arguments, exit_code=exit_code)

    @property
    def calls(self):
        log = self.folder / "calls"
        return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []


def doubts(world):
    return [doubt for note in world.json("audit")["notes"] for doubt in note["doubts"]]


def due(world):
    return world.json("read", "--dry-run", exit_code=0)["due"]
