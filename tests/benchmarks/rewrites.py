"""The parts of the speed benchmark that write to a vault. Every run has a fresh copy, and no cache."""

import json
import shutil
import subprocess
from collections import defaultdict

from tests.benchmarks.django_world import DjangoWorld
from tests.world import Folder

BARRO_COMMIT = "d574fc1"
_MOST_RUNS = 3


def race(bench, label, checkout, arguments, floor, folder="."):
    """Ours and the release take turns, so that a change in the machine's load meets both."""
    timings, written = defaultdict(list), {}
    for _ in range(min(bench.options.runs, _MOST_RUNS)):
        for program in bench.programs:
            copy = bench.work / "copy" / checkout.name
            shutil.rmtree(copy.parent, ignore_errors=True)
            shutil.copytree(checkout, copy, symlinks=True)
            Folder(copy).git("status", "--short")  # or git would read every file again at each question
            timings[program].append(bench.once(program, *arguments, "--vault", copy / folder, cold=True))
            written[program] = Folder(copy / folder).contents()
    bench.tell(label, timings, floor)
    if len(written) == 2:
        ours, theirs = written.values()
        differing = dict(ours.items() ^ theirs.items())
        print(f"  files that the two left differently: {len(differing):,}", flush=True)


def reconcile(bench):
    world = DjangoWorld(bench.work / "reconcile", bench.django, bench.options.fraction)
    command, vault = ("reconcile", "--repos", world.path / "repos"), world.vault.path
    floor = bench.floor(world.vault, world.code, world.anchored_blobs())
    race(bench, "reconcile, first run with no pins", vault, command, floor)
    bench.once(bench.programs[-1], "reconcile", *world.flags)
    pinned = world.anchored_blobs()
    world.comment_a_tenth()
    world.change_symbols(0.31)
    floor = bench.floor(world.vault, world.code, pinned ^ world.anchored_blobs())
    race(bench, "reconcile, a third of the anchors fail", vault, command, floor)


def refs(bench):
    world = DjangoWorld(bench.work / "refs", bench.django, bench.options.fraction)
    cited = world.anchored_blobs()
    world.comment_a_tenth()
    world.change_symbols(0.31)
    bench.once(bench.stilltrue, "reconcile", *world.flags)
    world.drop_anchors()
    floor = bench.floor(world.vault, world.code, cited | world.anchored_blobs())
    command = ("migrate", "refs", "--apply", "--repos", world.path / "repos")
    race(bench, "migrate refs", world.vault.path, command, floor)


def barro(bench):
    if not bench.options.barro:
        return print("migrate refs on BarroAiTrade: left out, as --barro names no clone")
    repo = Folder(bench.work / "BarroAiTrade")
    subprocess.run(["git", "clone", "-q", "--shared", "-n", bench.options.barro, repo.path], check=True)
    repo.git("checkout", "-q", "-B", "main", BARRO_COMMIT)
    repo.git("remote", "remove", "origin")  # or its later commits would be judged
    docs = Folder(repo.path / "docs")
    Folder(docs.path / ".obsidian")
    output = bench.once(bench.stilltrue, "migrate", "refs", "--json", "--vault", docs.path).output
    plan, _ = json.JSONDecoder().raw_decode(output, output.index("{"))
    anchors = [anchor for row in plan["references"] for anchor in row["anchors"]]
    blobs = {f"{commit}:{each['path']}" for each in anchors for commit in (each["commit"], "HEAD")}
    command, floor = ("migrate", "refs", "--apply"), bench.floor(docs, repo, blobs)
    return race(bench, "migrate refs on BarroAiTrade", repo.path, command, floor, "docs")
