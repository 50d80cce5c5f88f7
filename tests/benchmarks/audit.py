"""Time `audit`: beside docrot on a public vault, and on a generated vault over 43 Rust repos.

    python -m tests.benchmarks.audit [peer] [generated] [tenfold] [dry_run]

`peer` installs docrot from PyPI into a scratch folder, and clones 82beye/BarroAiTrade unless --source names a
clone. Cold means that stilltrue has no cache; the disk's own is warm. The floor is the time in which Python
starts and reads the same notes, and each git object that the run reads, once.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys

from tests.benchmarks.bench import run_parts, versus
from tests.world import Folder

SOURCE, COMMIT = "https://github.com/82beye/BarroAiTrade", "d574fc18645b1726c10d3545edbeb9ad03085264"
REPOS, NOTES, SPANS, FILES, FUNCTIONS, COMMITS = 43, 1000, 50, 40, 12, 100
START, DAY = 1_700_000_000, 86_400
_TELLING = """
import os, sys
from stilltrue.cli.main import main
from stilltrue.git.process import Git

log, read, read_each = sys.argv.pop(1), Git.read, Git.read_each

def told(git, names):
    with open(f"{log}/{os.getpid()}", "a") as file:
        file.writelines(f"{git.folder}\\t{name}\\n" for name in names)
    return names

Git.read = lambda git, name, *limit: read(git, *told(git, [name]), *limit)
Git.read_each = lambda git, names: read_each(git, told(git, list(names)))
main()
"""


def floor(bench, vault, *arguments, cold=False, cwd=None, measure="seconds"):
    """Of the run that comes next. A trial tells which objects that reads, and the cache is put back."""
    cache, kept, log = (bench.work / name for name in ("cache", "kept cache", "objects read"))
    log.mkdir()
    cache.mkdir(exist_ok=True)
    shutil.copytree(cache, kept)
    bench.once(sys.executable, "-c", _TELLING, log, *arguments, "--vault", vault, cold=cold, cwd=cwd)
    objects = {}
    for line in (line for file in sorted(log.iterdir()) for line in file.read_text().splitlines()):
        repo, name = line.split("\t")
        objects.setdefault(repo, {})[name] = None
    shutil.rmtree(log)
    shutil.rmtree(cache)
    kept.rename(cache)
    return bench.floor_over(vault, objects, measure)


def peer(bench):
    repo = Folder(bench.work / "BarroAiTrade")
    subprocess.run(["git", "clone", "-q", "--no-checkout", bench.options.source, repo.path], check=True)
    repo.git("checkout", "-q", "-B", "main", COMMIT)
    repo.git("remote", "remove", "origin")
    docrot = bench.peers / "docrot"
    bench.install("docrot==0.1.0")
    few = min(bench.options.runs, 3)
    theirs = bench.median(docrot, "check", "docs", cwd=repo.path, runs=few)
    for flags in ((), ("--all",)):
        command = (bench.stilltrue, "audit", *flags, "--vault", repo.path / "docs")
        for state, cold, runs in (("cold", True, few), ("warm", False, None)):
            label, least = (
                " ".join(("audit", *flags)),
                floor(bench, repo.path / "docs", "audit", *flags, cold=cold),
            )
            ours = bench.median(*command, cold=cold, runs=runs)
            versus(f"{label}, {state} (floor {least:.2f} s)", ours, "docrot check", theirs)


def add_commits(folder, commits):
    """Each is a time and the files that it writes."""
    stream = ["reset refs/heads/main\nfrom refs/heads/main^0\n"] if folder.git("for-each-ref") else []
    for time, files in commits:
        stream.append(f"commit refs/heads/main\ncommitter B <b@example.com> {time} +0000\ndata 6\nChange\n")
        stream += (f"M 644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())
    subprocess.run(
        ["git", "-C", folder.path, "fast-import", "--quiet"], input="".join(stream).encode(), check=True
    )


class Crate:
    """Each commit edits three functions, and every tenth renames one that was there from the start."""

    def __init__(self, path, files, chance):
        self.folder, self.name, self.chance = Folder(path).init(), path.name, chance
        self.edits = {(file, number): 0 for file in range(files) for number in range(FUNCTIONS)}
        self.keys, self.renamed, self.commits = list(self.edits), set(), 0
        add_commits(
            self.folder, [(START, {f"src/part_{file}.rs": self.source(file) for file in range(files)})]
        )

    def function(self, file, number):
        return f"handle_{self.name}_{file}_{number}"

    def source(self, file):
        lines = []
        for number in range(FUNCTIONS):
            name = self.function(file, number) + "_v2" * ((file, number) in self.renamed)
            lines += ["/// Handles one job.", f"pub fn {name}(job: &Job, limit: usize) -> Result<usize> {{"]
            lines += [f"    let budget = limit + {self.edits[file, number]};"]
            lines += [f"    let step_{at} = job.stage_{file}_{number}({at}, budget)?;" for at in range(12)]
            lines += ["    Ok(step_0 + step_11)", "}", ""]
        return "\n".join(lines)

    def commit(self, time):
        self.commits += 1
        chosen = self.chance.sample(self.keys, 3)
        for key in chosen[1:]:
            self.edits[key] += 1
        if self.commits % 10 == 0:
            self.renamed.add(chosen[0])
        return time, {f"src/part_{file}.rs": self.source(file) for file, _ in chosen}

    def note(self):
        """With no frontmatter, and the functions that it names."""
        keys = self.chance.sample(self.keys, SPANS // 5)
        text = "".join(
            f"`{self.function(*key)}(job, limit)` in `src/part_{key[0]}.rs` spends its `budget` from "
            f"`step_0` to `step_11`. It is called for each job that waits, in the order of arrival.\n\n"
            for key in keys
        )
        return text, keys


def generate(bench, scale):
    """Its folder, the vault, the crates, and each function that a note names."""
    root, chance = bench.work / f"generated-{scale}", random.Random(1)
    crates = [Crate(root / "repos" / f"crate{number}", FILES * scale, chance) for number in range(REPOS)]
    vault, commits, named = Folder(root / "vault").init(), [(START, {"README.md": "Notes.\n"})], []
    for number in range(NOTES * scale):
        crate = crates[number % REPOS]
        text, keys = crate.note()
        # One in ten lies in no project's folder, so only its mentions tell its repo.
        folder = f"projects/{crate.name}" if number % 10 else "inbox"
        commits.append((START + 1 + number, {f"{folder}/Topic {number}.md": text}))
        named += [(crate, key) for key in keys]
    add_commits(vault, commits)
    vault.git("reset", "-q", "--hard")
    for crate in crates:
        add_commits(crate.folder, [crate.commit(START + 9 * DAY + at) for at in range(COMMITS * scale)])
    return root, vault, crates, named


def generated(bench, scale=1):
    root, vault, crates, named = generate(bench, scale)

    def run(label, cold=False):
        # A trial of the large vault would take minutes.
        least = (
            f", floor {floor(bench, vault.path, 'audit', '--repos', root / 'repos', cold=cold):.2f} s"
            if scale == 1
            else ""
        )
        timing = bench.once(
            bench.stilltrue, "audit", "--json", "--vault", vault.path, "--repos", root / "repos", cold=cold
        )
        doubts = sum(len(note["doubts"]) for note in json.loads(timing.output)["notes"])
        assert doubts == sum(key in crate.renamed for crate, key in named), doubts
        cost = f"{timing.seconds:.1f} s, {timing.megabytes} MB{least}"
        print(f"{NOTES * scale:,} notes, {label}: {cost}, {doubts:,} doubts", flush=True)
        return timing

    run("cold", cold=True)
    warm = run("warm")
    dry = (bench.stilltrue, "read", "--dry-run", "--vault", vault.path, "--repos", root / "repos")
    for state in ("first", "again"):
        timing = bench.once(*dry)
        print(
            f"read --dry-run, {state}: {timing.cpu:.2f} s of CPU, {timing.megabytes} MB;",
            f"{timing.cpu / warm.cpu:.1f} times a warm audit ({warm.cpu:.2f} s)",
            flush=True,
        )
    for crate in crates[:3]:
        add_commits(crate.folder, [crate.commit(START + 99 * DAY + at) for at in range(10)])
    add_commits(vault, [(START + 99 * DAY, {"inbox/New.md": "`step_0` comes first.\n"})])
    vault.git("reset", "-q", "--hard")
    run("after 30 commits in 3 repos and a new note")


def tenfold(bench):
    generated(bench, scale=10)


def dry_run(bench):
    for scale in (1, 10):
        shutil.rmtree(bench.work / f"generated-{scale}", ignore_errors=True)
        root, vault, *_ = generate(bench, scale)
        for state in ("cold", "warm"):
            command = "read", "--dry-run", "--vault", vault.path, "--repos", root / "repos"
            timing = bench.once(bench.stilltrue, *command, cold=state == "cold")
            cost = f"{timing.cpu:.1f} s of CPU, {timing.megabytes} MB"
            print(f"read --dry-run on {NOTES * scale:,} notes, {state}: {cost}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=7, help="the median of how many warm runs")
    parser.add_argument("--source", default=SOURCE, help="a clone of BarroAiTrade")
    run_parts(parser, (peer, generated, tenfold, dry_run))


if __name__ == "__main__":
    main()
