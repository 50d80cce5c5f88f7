"""Time `status` and `report`, and the page in Chromium. It fails if the page logs or requests anything.

    python -m tests.benchmarks.report FOLDER [--notes 10000] [--vault DIR]

FOLDER gets a generated vault, or keeps the one that it has. With --vault, that one is measured instead.
"""

import argparse
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import time
from datetime import date, timedelta
from pathlib import Path

from tests.report.browser import chromium, opened
from tests.world import World, note

AREAS = ["market-feed", "gateway", "ledger", "billing", "search", "risk", "dashboard", "storage"]
VERBS = ["drain", "retry", "flush", "merge", "expire", "replay", "settle", "index"]
NOUNS = ["orders", "sessions", "batches", "quotes", "tokens"]
NAMES = [f"{verb}_{noun}" for verb in VERBS for noun in NOUNS]
WEEKS = 12

_PAINT = """new Promise((done) => new PerformanceObserver((list) => {
    const [paint] = list.getEntriesByName("first-contentful-paint");
    if (paint) done(paint.startTime);
}).observe({type: "paint", buffered: true}))"""
_GO = """(hash) => new Promise((done) => {
    const start = performance.now();
    const afterPaint = () => setTimeout(() => done(performance.now() - start));
    addEventListener("hashchange", () => requestAnimationFrame(afterPaint));
    location.hash = hash;
})"""


def generate(world, count):
    """A third of the notes have anchors, a third mention code, and a sixth are records."""
    chance, start = random.Random(1), date.today() - timedelta(weeks=WEEKS + 1)
    projects = [AREAS[n % 8] + (f"-{n // 8}" if n >= 8 else "") for n in range(max(6, min(43, count // 40)))]
    limits = {(project, name): 100 for project in projects for name in NAMES}

    def function(project, name):
        return f"{name}_{project.replace('-', '_')}"

    def module(project):
        body = "pub fn {}(items: &[Item]) -> usize {{\n    items.iter().take({}).count()\n}}\n\n"
        alive = (name for name in NAMES if limits[project, name])
        return {
            f"src/{project}.rs": "".join(body.format(function(project, n), limits[project, n]) for n in alive)
        }

    world.code.commit({k: v for project in projects for k, v in module(project).items()}, "Start", day=start)
    homes = chance.choices(projects, [1 / (rank + 3) for rank in range(len(projects))], k=count)
    subjects = [chance.choice(NAMES) for _ in homes]
    titles = [f"{name.replace('_', ' ').capitalize()} {number}" for number, name in enumerate(subjects)]
    by_home = {
        project: [t for t, home in zip(titles, homes, strict=True) if home == project] for project in projects
    }
    for number, (home, name, title) in enumerate(zip(homes, subjects, titles, strict=True)):
        links = f"See [[{chance.choice(by_home[home])}]] and [[{chance.choice(titles)}]].\n"
        said = f"Each tick, `{function(home, name)}` takes at most 100 items.\n\n" if number % 6 != 5 else ""
        anchors = [f"src/{home}.rs::{function(home, name)}"] if number % 6 < 2 else []
        kind = "report" if number % 6 == 4 else "architecture"
        text = note(*anchors, body=said + links, type=kind, verified=start + timedelta(1))
        world.vault.write({f"projects/{home}/{title}.md": text})
    world.vault.commit(day=start + timedelta(1))
    for week in range(1, WEEKS + 1):
        day = start + timedelta(weeks=week)
        for project in chance.sample(projects, max(1, len(projects) // 4)):
            goes = chance.random() < 0.4
            for name in chance.sample(NAMES, 3):
                limits[project, name] = limits[project, name] and (0 if goes else 100 * (week + 1))
            subject = f"Drop what {project} no longer needs" if goes else f"Take larger batches in {project}"
            world.code.commit(module(project), subject, day=day)
        if week % 4 == 0:
            world.run("reconcile", "--no-commit")
            for path in world.vault.git("diff", "--name-only", "-z", "-Sstale_since").strip("\0").split("\0"):
                text = world.vault.read(path) if path else ""
                if (today := f"stale_since: {date.today()}") in text:
                    world.vault.edit(path, today, f"stale_since: {day}")
            world.vault.commit(message="stilltrue: mark the stale notes", day=day)


def timed(label, *command):
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    started, before = time.perf_counter(), used()
    subprocess.run([Path(sys.executable).with_name("stilltrue"), *command], check=True, capture_output=True)
    print(f"{label}: {time.perf_counter() - started:.1f} s ({used() - before:.1f} s of CPU)", flush=True)


def in_browser(file):
    runs = []
    with chromium() as browser:
        for _ in range(5):
            with opened(browser, file) as page:
                times = {"first paint": page.evaluate(_PAINT)}
                times |= {view: page.evaluate(_GO, f"#{view}") for view in ("queue", "graph")}
                for step in ("the largest project", "a note"):
                    times[step] = page.evaluate(
                        _GO, page.locator(".details li a").first.get_attribute("href")
                    )
                runs.append(times)
    for label in runs[0]:
        print(f"{label}: {statistics.median(run[label] for run in runs):.0f} ms")
    print("No console message and no request.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--vault")
    options = parser.parse_args()
    folder, file = options.folder, options.folder / "report.html"
    folder.mkdir(parents=True, exist_ok=True)
    os.environ.update(
        {f"XDG_{kind}_HOME": str(folder / kind.lower()) for kind in ("CACHE", "CONFIG", "STATE")}
    )
    for role in ("AUTHOR", "COMMITTER"):
        os.environ.update({f"GIT_{role}_NAME": "Bench", f"GIT_{role}_EMAIL": "bench@example.com"})
    if options.vault:
        flags = ["--vault", options.vault]
    else:
        world = World(folder)
        flags = world.flags
        if not (world.vault.path / "projects").exists():
            generate(world, options.notes)
    shutil.rmtree(folder / "cache", ignore_errors=True)
    for cache in ("cold", "warm"):
        timed(f"report, {cache}", "report", "--output", file, "--evidence", "diff", *flags)
    timed("status, warm", "status", *flags)
    print(f"size: {file.stat().st_size / 1e6:.1f} MB")
    in_browser(file)


if __name__ == "__main__":
    main()
