"""Time the graph's commands as whole processes, on a vault generated for a clone of ripgrep.

python -m tests.benchmarks.graph_queries RIPGREP FOLDER NOTES
"""

import os
import random
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

from stilltrue.codebase.symbols.parsing import parse
from tests.world import note

SYMBOL = "crates/searcher/src/searcher/mod.rs::Searcher::search_path"
COMMANDS = [
    ["search", "binary detection"],
    ["show", "Note 7"],
    ["show", SYMBOL],
    ["notes-for", SYMBOL],
    ["path", "Note 7", SYMBOL],
    ["impact", "HEAD~20"],
    ["export"],
]


def generate(repo, vault, count):
    """Each note has 300 words from the repo's guide, three anchors, three links and one relation."""
    rng = random.Random(1)
    words = re.findall(r"\w+", (repo / "GUIDE.md").read_text())
    references = [
        f"{file.relative_to(repo)}::{symbol.name}"
        for file in sorted(repo.glob("crates/**/*.rs"))
        for symbol in parse(file.name, file.read_bytes()).outline.symbols
        if symbol.kind in ("function", "type") and not symbol.trait and "test" not in symbol.name
    ]
    for number in range(count):
        anchors = (reference.split("::", 1) for reference in rng.sample(references, 3))
        links = [f"[[Note {rng.randrange(count)}]]" for _ in range(4)]
        prose = "\n\n".join(" ".join(rng.choices(words, k=100)) + f" {link}" for link in links[:3])
        text = note(
            *({"repo": repo.name, "path": path, "symbol": symbol} for path, symbol in anchors),
            title=" ".join(rng.choices(words, k=4)) + f" {number}",
            project=f"project-{number % 43}",
            body=f"{prose}\n\n## Relations\n- depends_on {links[3]}\n",
        )
        file = vault / f"projects/project-{number % 43}/Note {number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)


def measure(command, repo, environment):
    """Seconds on the clock, seconds of CPU, and megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=repo, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    megabytes = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes


def main(repo, folder, count):
    vault, cache = folder / f"vault-{count}", folder / "home"
    if not vault.exists():
        generate(repo, vault, count)
        time.sleep(3)  # until the files' times have settled
    places = {"HOME": cache, "XDG_CACHE_HOME": cache, "STILLTRUE_VAULT": vault}
    environment = os.environ | {name: str(path) for name, path in places.items()}
    for words in COMMANDS:
        shutil.rmtree(cache, ignore_errors=True)
        command = [Path(sys.executable).with_name("stilltrue"), *words]
        cold, *later = (measure(command, repo, environment) for _ in range(4))
        figures = (f"{clock:.2f} s ({cpu:.2f} CPU, {size} MB)" for clock, cpu, size in (cold, min(later)))
        print(" ".join(words).replace(SYMBOL, "SYMBOL"), *figures, sep="\t", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), int(sys.argv[3]))
