"""Time `sessions` on generated transcripts against `json.loads` on each of their lines.

python -m tests.benchmarks.transcripts FOLDER MEGABYTES

The code is the standard library's, and the talk is its documentation strings.
"""

import inspect
import json
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

from tests.transcripts.talk import Talk
from tests.world import World, note

MODULES = ["argparse", "calendar", "configparser", "difflib", "fractions", "shutil", "tempfile", "zipapp"]
USAGE = {"usage": {"input_tokens": 3, "cache_read_input_tokens": 12610, "output_tokens": 278}, "version": "2"}


def generate(world, folder, megabytes):
    """Conversations of about 0.8 MB: each request leads to reads, commands, an edit and an answer."""
    rng, modules = random.Random(1), [__import__(name) for name in MODULES]
    sources = {f"{module.__name__}.py": inspect.getsource(module) for module in modules}
    world.code.commit({name: text.encode() for name, text in sources.items()})
    functions = [
        (module, *each) for module in modules for each in inspect.getmembers(module, inspect.isfunction)
    ]
    functions = [(f"{m.__name__}.py", name, f) for m, name, f in functions if f.__module__ == m.__name__]
    world.vault.commit({f"{path} {name}.md": note(f"{path}::{name}") for path, name, _ in functions[::4]})
    sentences = [line for _, _, function in functions for line in (function.__doc__ or "").split(". ")]

    def prose(count):
        return ". ".join(rng.choices(sentences, k=count)) + f" See src/step_{rng.randrange(10**6)}.py."

    size = number = 0
    while size < megabytes * 10**6:
        talk = Talk(folder, f"session-{(number := number + 1)}", world.code.path, **USAGE)
        for _ in range(6):
            talk.ask(prose(4))
            for path, text in rng.choices(list(sources.items()), k=4):
                part = text[(start := rng.randrange(len(text))) : start + 8000]
                talk.answer(prose(2)).call("Read", file_path=path).result({"file": {"content": part}}, part)
                talk.call("Bash", command=f"pytest -q {path} 2>&1 | tail").result(
                    {"stdout": part[:900]}, part[:900]
                )
            path, name, _ = rng.choice(functions)
            talk.call("Edit", file_path=path, old_string=f"\ndef {name}(", new_string=f"\ndef {name}(new, ")
            talk.result({"originalFile": sources[path]}).answer(prose(15))
        size += talk.file.stat().st_size
    return talk


def timed(world, folder, *args):
    call = [sys.executable, "-m", "stilltrue", "sessions", *args, "--transcripts", folder, *world.flags]
    env = os.environ | {"XDG_CACHE_HOME": str(world.path / "cache")}
    _, status, usage = os.wait4(subprocess.Popen(call, env=env, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    return f"{usage.ru_utime + usage.ru_stime:.2f} s of CPU, {usage.ru_maxrss // 1024} MB"


def main(place, megabytes):
    world = World(Path(place).resolve())
    folder = world.path / "transcripts"
    if not folder.exists():
        generate(world, folder, int(megabytes))
    shutil.rmtree(world.path / "cache", ignore_errors=True)
    started = time.process_time()
    for file in folder.rglob("*.jsonl"):
        with file.open("rb") as lines:
            for line in lines:
                json.loads(line)
    print(f"json.loads: {time.process_time() - started:.2f} s of CPU")
    print("first run:", timed(world, folder))
    Talk(folder, "session-1", world.code.path, day="2026-04-01").ask("One more thing.")
    print("after a line is appended:", timed(world, folder))
    for args in (["--search", "temporary directory"], ["shutil.py::copy"], ["--undocumented"]):
        print(*args, "first:", timed(world, folder, *args), "; again:", timed(world, folder, *args))


if __name__ == "__main__":
    main(*sys.argv[1:])
