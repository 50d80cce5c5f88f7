"""Run and time whole processes, in a scratch folder with a home and a cache of its own."""

import compileall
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

PEERS = ("docpin==1.0.0", "headless-vault-kit==0.1.0")
_FLOOR = """
import os, subprocess, sys
for folder, below, names in os.walk(sys.argv[1]):
    below[:] = [name for name in below if name[0] != "."]
    for name in names:
        if name.endswith(".md"):
            open(f"{folder}/{name}", "rb").read()
for repo, names in zip(sys.argv[2:], sys.stdin.buffer.read().split(b"\\0")):
    subprocess.check_output(["git", "-C", repo, "cat-file", "--batch"], input=names)
"""


class Timing(NamedTuple):
    seconds: float
    megabytes: int
    output: str
    cpu: float  # seconds, with the processes that it waited for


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
        if self.options.django:
            return self.options.django.resolve()
        self.install("--no-deps", "--no-compile", "--target", self.work / "django", "Django==5.2")
        return self.work / "django"

    @cached_property
    def pinned(self):
        """1,000 pinned notes, the same anchors for docpin, and a commit since that adds comments."""
        world = DjangoWorld(self.work / "pinned", self.django, self.options.fraction)
        self.once(self.stilltrue, "reconcile", *world.flags)
        if self.options.peers:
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
        megabytes = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
        cpu = usage.ru_utime + usage.ru_stime
        return Timing(cpu if self.options.cpu else seconds, megabytes, text, cpu)

    def median(self, *command, runs=None, measure="seconds", **options):
        timings = (self.once(*command, **options) for _ in range(runs or self.options.runs))
        return statistics.median(getattr(timing, measure) for timing in timings)

    @property
    def programs(self):
        return [self.stilltrue, *([self.options.release.absolute()] if self.options.release else [])]

    def in_turns(self, *arguments, cold=False):
        """Each program's timings. They take turns, so that a change in the machine's load meets both."""
        timings = {program: [] for program in self.programs}
        for program in () if cold else self.programs:
            self.once(program, *arguments)
        for program in self.programs * self.options.runs:
            timings[program].append(self.once(program, *arguments, cold=cold))
        return timings

    def floor(self, vault, code=None, blobs=()):
        return self.floor_over(vault.path, {code.path: blobs} if code else {})

    def floor_over(self, vault, blobs_by_repo, measure="seconds"):
        listings = ("".join(f"{blob}\n" for blob in blobs) for blobs in blobs_by_repo.values())
        return self.median(
            sys.executable,
            "-c",
            _FLOOR,
            vault,
            *blobs_by_repo,
            stdin="\0".join(listings),
            runs=3,
            measure=measure,
        )

    def tell(self, label, timings, floor):
        """Returns our time."""
        (ours, cpu), *others = (
            [statistics.median(getattr(run, measure) for run in runs) for measure in ("seconds", "cpu")]
            for runs in timings.values()
        )
        parts = [f"{label}: {ours:.2f} s ({cpu:.2f} of CPU)", f"floor {floor:.2f} s"]
        parts += [
            f"release {wall:.2f} s ({cpu:.2f} of CPU); {wall / ours:.2f} times faster" for wall, cpu in others
        ]
        print("; ".join(parts), flush=True)
        return ours


def versus(label, ours, peer_name, theirs):
    print(f"{label}: {ours:.2f} s; {peer_name} {theirs:.2f} s; {theirs / ours:.1f} times faster", flush=True)


def run_parts(parser, functions):
    """Run those that the command line names, or all, on one bench."""
    parts = {part.__name__: part for part in functions}
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it for profiling")
    parser.add_argument(
        "--cpu", action="store_true", help="give seconds of CPU, which a busy machine shifts less"
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        if options.keep:
            options.keep.mkdir(parents=True)
        bench = Bench((options.keep or Path(scratch)).resolve(), options)
        for name in options.parts or parts:
            parts[name](bench)
