"""Time stilltrue beside its peers and an earlier release, as whole processes on the same input.

    python -m tests.benchmarks.speed [check] [everyday] [startup] [hygiene] [reconcile] [refs] [barro] [scale]

It installs the peers and Django 5.2 from PyPI into a scratch folder, and clones obsidianmd/obsidian-help,
unless options name them. Cold means that no cache of the tool exists; the disk's own is warm. The floor is
the time in which Python starts and reads the same notes, and the blobs that the work cannot do without.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from tests.benchmarks.bench import run_parts, versus
from tests.benchmarks.django_world import DjangoWorld
from tests.benchmarks.rewrites import barro, reconcile, refs
from tests.world import Folder

HELP_REPO = "https://github.com/obsidianmd/obsidian-help"


def check(bench):
    world = bench.pinned
    cited = world.anchored_blobs("HEAD^")
    floor = bench.floor(world.vault, world.code, world.anchored_blobs() - cited)
    output = bench.once(bench.stilltrue, "check", *world.flags).output
    assert f"{3 * len(world.notes):,} ok" in output, output
    runs = min(bench.options.runs, 3)
    peer = bench.options.peers and bench.median(
        bench.peers / "docpin", "check", cwd=world.code.path, runs=runs
    )
    # docpin checks only anchors.
    for what, settings in (("check", ""), ("check, anchors alone", "prose = false\n")):
        world.vault.write({".stilltrue.toml": settings})
        for label, cold in ((f"{what}, cold", True), (f"{what}, warm", False)):
            ours = bench.tell(label, bench.in_turns("check", *world.flags, cold=cold), floor)
            if peer:
                versus(label, ours, "docpin check", peer)
    world.vault.write({".stilltrue.toml": None})


def everyday(bench):
    world = bench.pinned
    target = next(iter(world.notes.values()))[0]
    floor = bench.median(sys.executable, "-c", "import click")
    for command in (["queue"], ["lint"], ["search", "model"], ["notes-for", f"{target.repo}:{target.path}"]):
        bench.tell(f"{command[0]}, warm", bench.in_turns(*command, *world.flags), floor)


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
    print(f"hygiene: floor {bench.floor(Folder(vault)):.2f} s")
    ours = (bench.stilltrue, "hygiene", "--vault", vault, "--backend", "builtin")
    peer = (bench.peers / "hvk", "scan", "--vault", vault, "--index", bench.work / "cache" / "hvk")

    def timed(command, cold, edit):
        if edit:
            with (vault / "en" / "Home.md").open("a") as note:
                note.write("\nAn edit.\n")
        return bench.once(*command, cold=cold).seconds

    for label, cold, edit in (
        ("cold", True, False),
        ("warm", False, False),
        ("one note edited", False, True),
    ):
        for command in () if cold else (ours, peer):
            bench.once(*command)
        # They take turns, so that a change in the machine's load meets both.
        runs = min(bench.options.runs, 3) if cold else bench.options.runs
        rounds = [[timed(command, cold, edit) for command in (ours, peer)] for _ in range(runs)]
        mine, theirs = map(statistics.median, zip(*rounds, strict=True))
        versus(f"hygiene, {label}", mine, "hvk scan", theirs)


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
        world.drop_anchors()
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
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--runs", type=int, default=7, help="the median of how many runs; long ones have 3 at most"
    )
    parser.add_argument(
        "--release", type=Path, help="the `stilltrue` program of a release to time beside ours"
    )
    parser.add_argument("--no-peers", dest="peers", action="store_false", help="time `check` without docpin")
    parser.add_argument(
        "--fraction", type=float, default=1, help="of the 1,000 notes and their code, for a trial"
    )
    parser.add_argument("--django", type=Path, help="a folder into which Django 5.2 is installed")
    parser.add_argument("--barro", type=Path, help="a clone of 82beye/BarroAiTrade")
    parser.add_argument("--help-vault", type=Path, help="a checkout of obsidian-help, to copy")
    run_parts(parser, (check, everyday, startup, hygiene, reconcile, refs, barro, scale))


if __name__ == "__main__":
    main()
