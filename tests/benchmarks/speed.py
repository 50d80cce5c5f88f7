"""Time stilltrue beside its peers, as whole processes on the same input.

    python -m tests.benchmarks.speed [check] [startup] [hygiene] [scale]

It installs the peers and Django 5.2 from PyPI into a scratch folder, and clones obsidianmd/obsidian-help
unless --help-vault names one. Cold means that no cache of the tool exists; the disk's own is warm.
"""

import argparse
import compileall
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import stilltrue
from tests.benchmarks.django_world import DjangoWorld
from tests.world import Folder

PEERS = ("docpin==1.0.0", "headless-vault-kit==0.1.0")
HELP_REPO = "https://github.com/obsidianmd/obsidian-help"


class Timing(NamedTuple):
    seconds: float
    megabytes: int
    output: str


class Bench:
    def __init__(self, work, options):
        self.work, self.options = work, options
        self.stilltrue = Path(sys.executable).with_name("stilltrue")
        # As an installer does, also for an editable install where bytecode is switched off.
        compileall.compile_dir(Path(stilltrue.__file__).parent, quiet=1)
        (work / "home").mkdir()
        (work / "home" / ".gitconfig").write_text(
            "[user]\nname = Bench\nemail = bench@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n"
        )
        self.outside = dict(os.environ)
        os.environ.update(HOME=str(work / "home"), XDG_CACHE_HOME=str(work / "cache"))
        for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"):
            os.environ.pop(name, None)

    def install(self, *arguments):
        pip = [self.peers / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, *arguments], env=self.outside, check=True, capture_output=True)

    @cached_property
    def peers(self):
        venv.create(self.work / "peers", with_pip=True)
        self.peers = self.work / "peers" / "bin"
        self.install(*PEERS)
        return self.peers

    @cached_property
    def django(self):
        self.install("--no-deps", "--no-compile", "--target", self.work / "django", "Django==5.2")
        return self.work / "django"

    @cached_property
    def pinned(self):
        """1,000 pinned notes, the same anchors for docpin, and a commit since that adds comments."""
        world = DjangoWorld(self.work / "pinned", self.django)
        self.once(self.stilltrue, "reconcile", *world.flags)
        docs = {
            f"docs/{number}.md": "".join(f"[pin:{t.path}#{t.symbol}]\n\n" for t in targets)
            for number, targets in enumerate(world.notes.values())
        }
        world.code.write(docs | {".git/info/exclude": "docs/\n"})
        self.once(self.peers / "docpin", "record", cwd=world.code.path)
        world.comment_a_tenth()
        return world

    def once(self, *command, cold=False, cwd=None, stdin="", env=None):
        if cold:
            shutil.rmtree(self.work / "cache", ignore_errors=True)
        with tempfile.TemporaryFile("w+") as source, tempfile.TemporaryFile("w+") as output:
            source.write(stdin)
            source.seek(0)
            started = time.perf_counter()
            process = subprocess.Popen(command, cwd=cwd, stdin=source, stdout=output, stderr=output, env=env)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            text = output.read()
        if process.returncode not in (0, 1):
            sys.exit(f"{command} failed:\n{text[-2000:]}")
        return Timing(seconds, usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10), text)

    def median(self, *command, runs=None, **options):
        return statistics.median(
            self.once(*command, **options).seconds for _ in range(runs or self.options.runs)
        )


def versus(label, ours, peer_name, theirs):
    print(f"{label}: {ours:.2f} s; {peer_name} {theirs:.2f} s; {theirs / ours:.1f} times faster", flush=True)


def check(bench):
    world = bench.pinned
    command = (bench.stilltrue, "check", *world.flags)
    assert "3,000 anchors in 1,000 notes: 3,000 ok" in bench.once(*command).output
    peer = bench.median(bench.peers / "docpin", "check", cwd=world.code.path, runs=3)
    versus("check, cold", bench.median(*command, cold=True), "docpin check", peer)
    versus("check, warm", bench.median(*command), "docpin check", peer)


def startup(bench):
    world = bench.pinned
    bench.once(bench.stilltrue, "init", *world.flags)
    target = next(iter(world.notes.values()))[0]
    limits = "".join(f"LIMIT_{number} = 3\n" for number in range(50))
    raised = limits.replace("_7 = 3", "_7 = 30")
    world.code.commit({"limits.py": limits})
    world.vault.commit({"Limits.md": f"---\nrepo: {world.code.path.name}\n---\nIt stops at `LIMIT_7` (3).\n"})
    time.sleep(2.2)  # until the notes' times can be trusted
    folders = world.code.path, world.vault.path, world.code.path.parent
    bench.once(sys.executable, "-m", "stilltrue.claude.warmer", *folders)
    before = world.code.read(target.path)
    lines = before.split("\n")
    at = target.line + (lines[0] == "# A comment.")
    after = "\n".join([*lines[:at], f"{' ' * target.column}changed = True", *lines[at:]])

    def hook(session, tool_input, expected="", **response):
        event = {"cwd": str(world.code.path), "session_id": session, "duration_ms": 10}
        event |= {"tool_input": tool_input, "tool_response": response}
        run = bench.once(bench.stilltrue, "hook", "post-tool-use", stdin=json.dumps(event))
        assert expected in run.output if expected else not run.output, run.output
        return run

    def edit(number, path, old, new, expected):
        """A new session and a new content of the file, so the hook has to parse and to answer."""
        world.code.write({path: f"{new}# {number}\n".encode()})
        run = hook(f"s{number}", {"file_path": str(world.code.path / path)}, expected, originalFile=old)
        world.code.write({path: old.encode()})
        return run

    cases = {
        "import click": lambda _: bench.once(sys.executable, "-c", "import click"),
        "--help": lambda _: bench.once(bench.stilltrue, "--help"),
        "hook, a command that only reads": lambda _: hook("shell", {"command": "git log | head"}),
        "hook, a command that git finds harmless": lambda _: hook("shell", {"command": "make test"}),
        "hook, an anchored symbol": lambda n: edit(n, target.path, before, after, target.symbol),
        "hook, a doubted value": lambda n: edit(n, "limits.py", limits, raised, "now 30"),
    }
    rounds = [
        [case(number).seconds for case in cases.values()] for number in range(bench.options.runs * 4 + 1)
    ]
    medians = dict(zip(cases, map(statistics.median, zip(*rounds, strict=True)), strict=True))
    floor = medians.pop("import click")
    for label, ours in medians.items():
        print(
            f"{label}: {ours * 1000:.0f} ms; {ours / floor:.1f} times `import click` ({floor * 1000:.0f} ms)"
        )
    world.code.git("reset", "-q", "--hard", "HEAD^")
    world.vault.commit({"Limits.md": None})


def hygiene(bench):
    vault = bench.work / "help"
    if bench.options.help_vault:
        shutil.copytree(bench.options.help_vault, vault, symlinks=True)
    else:
        subprocess.run(["git", "clone", "-q", HELP_REPO, vault], env=bench.outside, check=True)
    Folder(vault / ".obsidian")
    print(f"obsidian-help has {len(list(vault.glob('**/*.md'))):,} Markdown files")
    ours = (bench.stilltrue, "hygiene", "--vault", vault, "--backend", "builtin")
    peer = (bench.peers / "hvk", "scan", "--vault", vault, "--index", bench.work / "cache" / "hvk")
    cold = bench.median(*ours, cold=True)
    theirs = bench.median(*peer, cold=True, runs=3), bench.median(*peer)
    versus("hygiene, cold", cold, "hvk scan", theirs[0])
    bench.once(*ours)
    versus("hygiene, warm", bench.median(*ours), "hvk scan", theirs[1])

    def after_an_edit(command):
        with (vault / "en" / "Home.md").open("a") as note:
            note.write("\nAn edit.\n")
        return bench.once(*command).seconds

    edited = [statistics.median(after_an_edit(command) for _ in range(3)) for command in (ours, peer)]
    versus("hygiene, one note edited", edited[0], "hvk scan", edited[1])


def scale(bench):
    def timings(world):
        def run(*arguments):
            return bench.once(bench.stilltrue, *arguments, *world.flags, cold=True)

        yield "reconcile, first run with no pins", run("reconcile")
        world.comment_a_tenth()
        yield "reconcile, all pinned", run("reconcile")
        yield "lint", run("lint")
        world.change_symbols(0.31)  # with the classes around them, a third of the anchors
        failing = run("reconcile")
        print(next(line for line in failing.output.split("\n") if " anchors in " in line), flush=True)
        yield "reconcile, a third of the anchors fail", failing
        yield "migrate scope-names", run("migrate", "scope-names", "LOG", "TOPICS", "--apply")
        yield "migrate tags", run("migrate", "tags", "--rename", "type/decision", "kind/decision", "--apply")
        unanchored = {
            path: world.vault.read(path).replace("\ncode_refs:", "\nformer_refs:") for path in world.notes
        }
        world.vault.commit({path: text.encode() for path, text in unanchored.items()})
        yield "migrate refs", run("migrate", "refs", "--apply")

    small = dict(timings(DjangoWorld(bench.work / "small", bench.django)))
    for label, large in timings(DjangoWorld(bench.work / "large", bench.django, scale=10, repo_count=43)):
        ratio = large.seconds / small[label].seconds
        print(
            f"{label}: {small[label].seconds:.1f} s;",
            f"at ten times {large.seconds:.1f} s ({ratio:.1f} times), {large.megabytes} MB",
            flush=True,
        )


def main():
    parts = {part.__name__: part for part in (check, startup, hygiene, scale)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--runs", type=int, default=7, help="the median of how many runs")
    parser.add_argument("--help-vault", type=Path, help="a checkout of obsidian-help, to copy")
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it for profiling")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        if options.keep:
            options.keep.mkdir(parents=True)
        bench = Bench((options.keep or Path(scratch)).resolve(), options)
        for name in options.parts or parts:
            parts[name](bench)


if __name__ == "__main__":
    main()
