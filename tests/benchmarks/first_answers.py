"""Time the first answer to each question, in seconds of CPU, beside an earlier release and beside ctxlint.

    python -m tests.benchmarks.first_answers [questions] [later] [server] [agent_files] [--release OLD]

The vault is the `library` of legioncodeinc/honeycomb, which it clones unless --source names a clone.
`agent_files` installs ctxlint from npm into a scratch folder, and runs on honeycomb and on each --repo.
Cold means that the tool has no cache; the disk's own is warm. The floor is the time in which Python starts
and reads the same notes, and each git object that the run reads, once.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import time
from functools import partial
from pathlib import Path

from tests.benchmarks.audit import floor
from tests.benchmarks.bench import run_parts
from tests.world import Folder

SOURCE, COMMIT = "https://github.com/legioncodeinc/honeycomb", "c1cb6bf5"
CTXLINT = "@yawlabs/ctxlint@0.14.1"
FILE = "src/daemon/runtime/assemble.ts"
QUESTIONS = (
    f"notes-for {FILE}",
    "show fuseHits",
    "path auth-architecture fuseHits",
    "audit",
    "report --output ../report.html",
    "lint",
    "impact HEAD~3",
)


def clone(bench, source, name, commit="HEAD"):
    repo = Folder(bench.work / name)
    if not (repo.path / ".git").exists():
        subprocess.run(["git", "clone", "-q", "--shared", "--no-checkout", source, repo.path], check=True)
        repo.git("remote", "remove", "origin")
        # A partial clone may lack the pictures.
        repo.git("sparse-checkout", "set", "--no-cone", "/*", "!*.gif", "!*.png", "!*.jpg", "!*.mp4")
    repo.git("checkout", "-q", "-B", "main", commit)
    time.sleep(2.2)  # until the files' times can be trusted
    return repo


def honeycomb(bench, commit=COMMIT):
    return clone(bench, bench.options.source, "honeycomb", commit)


def tell(label, least, ours, theirs=None, name="release"):
    beside = f"; {name} {theirs:.2f} s; {theirs / ours:.2f} times faster" if theirs else ""
    print(f"{label}: {ours:.2f} s of CPU; floor {least:.2f} s{beside}", flush=True)


def chosen(bench, questions):
    return [
        each.split() for each in questions if each.split()[0] in (bench.options.only or [each.split()[0]])
    ]


def questions(bench):
    repo = honeycomb(bench)
    vault = repo.path / "library"
    for words in chosen(bench, QUESTIONS):
        least = floor(bench, vault, *words, cold=True, cwd=repo.path, measure="cpu")
        run = partial(_cold_seconds, bench, [*words, "--vault", vault], repo.path)
        tell(f"{' '.join(words)}, cold", least, *medians(bench, run))


def _cold_seconds(bench, words, folder, program):
    return bench.once(program, *words, cold=True, cwd=folder).cpu


def medians(bench, run):
    """Of each program. They take turns, so that a change in the machine's load meets both."""
    turns = [[run(program) for program in bench.programs] for _ in range(bench.options.runs)]
    return [statistics.median(seconds) for seconds in zip(*turns, strict=True)]


def later(bench):
    repo, floors = honeycomb(bench), []
    vault = repo.path / "library"

    def run(words, program):
        honeycomb(bench, f"{COMMIT}~5")
        bench.once(program, *words, "--vault", vault, cold=True, cwd=repo.path)
        honeycomb(bench)
        if program == bench.stilltrue:
            floors.append(floor(bench, vault, *words, cwd=repo.path, measure="cpu"))
        return bench.once(program, *words, "--vault", vault, cwd=repo.path).cpu

    for words in chosen(bench, (QUESTIONS[0], "audit")):
        seconds = medians(bench, partial(run, words))
        tell(f"{' '.join(words)}, after five commits", floors[-1], *seconds)


def server(bench):
    repo = honeycomb(bench)
    client = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "b", "version": "1"},
    }
    start = [("initialize", client), ("notifications/initialized", {}), ("tools/list", {})]
    call = "tools/call", {"name": "notes_for", "arguments": {"code": FILE}}

    def session(program, requests):
        shutil.rmtree(bench.work / "cache", ignore_errors=True)
        command = [program, "mcp", "--vault", repo.path / "library"]
        process = subprocess.Popen(command, cwd=repo.path, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        for number, (method, params) in enumerate(requests):
            is_question = not method.startswith("notifications/")
            message = {"jsonrpc": "2.0", "method": method, "params": params}
            process.stdin.write(
                json.dumps(message | ({"id": number} if is_question else {})).encode() + b"\n"
            )
            process.stdin.flush()
            assert not is_question or not json.loads(process.stdout.readline())["result"].get("isError")
        process.stdin.close()
        _, process.returncode, usage = os.wait4(process.pid, 0)
        return usage.ru_utime + usage.ru_stime

    least = bench.median(bench.stilltrue.with_name("python"), "-c", "import mcp.server", measure="cpu")
    tell(
        "the server's start", least, *(min(session(each, start) for _ in range(3)) for each in bench.programs)
    )
    tell(
        "with a first call of notes_for, cold",
        least,
        *(session(each, [*start, call]) for each in bench.programs),
    )


def agent_files(bench):
    install = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", bench.work / "npm", CTXLINT]
    subprocess.run(install, env=bench.outside, check=True)
    ctxlint, settings = bench.work / "npm/node_modules/.bin/ctxlint", bench.work / "ctxlint.json"
    settings.write_text('{"contextFiles": ["README.md"]}')
    for repo in (honeycomb(bench), *(clone(bench, each, each.name) for each in bench.options.repo)):
        files = [name for name in ("README.md", "CLAUDE.md", "AGENTS.md") if (repo.path / name).is_file()]
        theirs = bench.median(ctxlint, "--config", settings, "--depth", "0", cwd=repo.path, measure="cpu")
        command = bench.stilltrue, "audit", *files, "--vault", repo.path
        for state, cold in (("cold", True), ("warm", False)):
            least = floor(bench, repo.path, "audit", *files, cold=cold, cwd=repo.path, measure="cpu")
            ours = bench.median(*command, cold=cold, cwd=repo.path, measure="cpu")
            tell(f"{repo.path.name}, {' '.join(files)}, {state}", least, ours, theirs, "ctxlint")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--release", type=Path, help="the `stilltrue` program of a release to time beside ours"
    )
    parser.add_argument("--source", default=SOURCE, help="a clone of honeycomb")
    parser.add_argument("--repo", type=Path, action="append", default=[], help="another clone, for ctxlint")
    parser.add_argument("--only", action="append", help="time only this command")
    parser.add_argument("--runs", type=int, default=3, help="the median of how many runs")
    run_parts(parser, (questions, later, server, agent_files))


if __name__ == "__main__":
    main()
