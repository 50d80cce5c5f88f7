"""Has this version write one of each thing that it stores. To record a release, with it installed:

    python -m tests.compatibility.record tests/compatibility/FOLDER

Before a release, add to the story here what it newly stores.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from stilltrue.config import machine_config_path
from tests.compatibility.machine import machine_text, scratch_machine
from tests.reader.scripted import ScriptedReader, answer, finding
from tests.transcripts.talk import Talk
from tests.world import Folder, World, note

SETTINGS = """\
reverify_days = 100000
evidence = "diff"
records = ["Meetings/"]
living = ["Meetings/Howto/"]
"""
BEFORE = """\
MAX_TRIES = 3
MAX_RETRIES = 3


def drain_all(rows):
    return [row for row in rows if row.is_open][:100]


def send_all(host, port):
    return connect(host, port).flush()


def push(item):
    return [item]


def steady(item):
    return item * 2


def lone_step(a):
    return a * 2 + 1
"""
AFTER = (
    BEFORE.replace("MAX_TRIES = 3", "MAX_TRIES = 5")
    .replace("MAX_RETRIES = 3", "MAX_RETRIES = 30")
    .replace("drain_all", "take_open")
    .replace("host, port", "address")
    .replace("[item]", "[item, item]")
    .partition("\n\ndef lone_step")[0]
)
SWEEP = """\
def sweep_spool(folder, clock):
    files = [each for each in folder.entries() if each.age(clock) > 3]
    return sorted(files, key=by_size, reverse=True)
"""
CLAIMS = "It tries `MAX_TRIES` (3) times.\n\nThen `drain_all` runs.\n\nCall `send_all(host, port)`.\n"
SILENT_READER = """echo '{"record": false, "findings": []}'"""
SCIP = "scip-python python code 0.1 q/steady()."


def notes():
    def told(*refs, body="Text.\n", **properties):
        return note(*refs, body=body, repo="code", date="2025-01-10", **properties)

    claims = ["Contradicted", "Dismissed", "Ticked", "Fixes ticked", "Meetings/Monday", "Meetings/Howto/Send"]
    return {f"{name}.md": told(body=CLAIMS) for name in claims} | {
        ".stilltrue.toml": SETTINGS,
        "Guide.mdx": "Then `drain_all` runs.\n",
        "Read.md": told(body="After a few attempts it gives up.\n"),
        "Read and dismissed.md": told(body="It stops after a handful of attempts.\n"),
        "Steady.md": told({"path": "q.py", "symbol": "steady", "scip": SCIP}),
        "Changed.md": told("q.py::push", status="proposed"),
        "Missing.md": told("q.py::lone_step"),
        "Moved.md": told("sweep.py::sweep_spool", body="Each night `sweep_spool` runs.\n"),
        "Pending.md": told("late.py::late"),
        "Invalid.md": told({"symbol": "f"}),
    }


def write_vault(world):
    code, vault, tools = world.code, world.vault, Folder(world.path / "repos/tools").init()
    tools.commit({"README.md": "Tools.\n"}, "Start", day="2024-06-01")
    files = {"q.py": BEFORE, "sweep.py": SWEEP, "late.py": "def late():\n    return 1\n"}
    code.commit(files, "Start", day="2025-01-01")
    vault.commit(notes(), day="2025-01-10")
    world.run("init")
    world.run("reconcile")
    talk = Talk(world.path / "talks", "one", code.path, day="2025-02-01")
    talk.ask("Please try five times, as three lose batches.").edit("q.py", "MAX_TRIES = 3", "MAX_TRIES = 5")
    talk.answer("A send is now tried five times.")
    tools.commit({"lib/sweep.py": SWEEP}, "Take the sweeper in", day="2025-02-01")
    code.commit({"q.py": AFTER, "sweep.py": None}, "Rework it", day="2025-02-01")
    world.run("reconcile")

    code.git("switch", "-qc", "unmerged")
    code.commit({"late.py": "def late():\n    return 2\n"}, "Be later", day="2025-02-02")
    world.run("accept", "Pending", "--worktree")
    code.git("switch", "-q", "main")

    def found(quote):
        return answer(finding(quote=quote, path="q.py", replacement="30 attempts"))

    reader = ScriptedReader(world)
    answers = {"Read.md": found("a few attempts"), "Read and dismissed.md": found("a handful of attempts")}
    reader.script(answer(), answers)
    reader.read("Read", "Read and dismissed", "Steady")
    world.run("reconcile")
    world.run("accept", "Dismissed", "Missing", "Guide.mdx", "Read and dismissed")

    world.run("sessions", "--draft", "one", "--transcripts", str(world.path / "talks"))
    world.run("reconcile")
    vault.edit("Ticked.md", "still_true: false", "still_true: true")
    vault.edit("Fixes ticked.md", "apply_fixes: false", "apply_fixes: true")
    vault.write({"Vault hygiene.md": (vault.read("Vault hygiene.md") + "\nTyped by a person.\n").encode()})


def set_up_machine(world):
    """With the timers of both systems, which are installed through stand-ins."""
    stand_ins = Folder(world.path / "bin")
    for name in ("systemctl", "launchctl"):
        stand_ins.write({name: "#!/bin/sh\n"})
        (stand_ins.path / name).chmod(0o755)
    os.environ["PATH"] = f"{stand_ins.path}:{Path(shutil.which('git')).parent}"
    world.run("install", "merge")
    world.run("install", "claude")
    for platform in ("linux", "darwin"):
        with patch("stilltrue.setup.timer.sys", SimpleNamespace(platform=platform)):
            world.run("install", "timer", "--at", "4:05")
    world.run("hook", "timer", "--", "reconcile")


def record(world, folder):
    write_vault(world)
    answers = world.json("check")
    verdicts = {each["path"]: [ref["verdict"] for ref in each["refs"]] for each in answers["notes"]}
    doubts = sorted(f"{each['path']}: {each['kind']} {each['id']}" for each in answers["doubts"])
    files = {f"vault/{name}": data for name, data in world.vault.contents().items()}
    for repo in (world.path / "repos").iterdir():
        files[f"{repo.name}.fast-export"] = subprocess.check_output(["git", "fast-export", "--all"], cwd=repo)
    set_up_machine(world)
    with machine_config_path().open("a") as settings:
        settings.write(f'reader = {json.dumps(SILENT_READER)}\nreader_model = "opus"\nreader_seconds = 60\n')
    files["machine.json"] = machine_text(world).encode()
    for name, value in {"verdicts.json": verdicts, "doubts.json": doubts}.items():
        files[name] = f"{json.dumps(value, indent=1)}\n".encode()
    Folder(folder).write(files)


if __name__ == "__main__":
    target = Path(sys.argv[1]).absolute()
    with scratch_machine() as folder:
        record(World(folder), target)
