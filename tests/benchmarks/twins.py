"""Time `lint` on 1,000 and on 10,000 generated notes, of which a twentieth have a twin.

python -m tests.benchmarks.twins FOLDER
"""

import json
import os
import random
import subprocess
import sys
from itertools import accumulate
from pathlib import Path

from tests.world import Folder

_NOTES_IN_A_PROJECT, _WORDS_IN_A_NOTE, _TWIN_EVERY = 50, 500, 20


def notes(count):
    """Words are as unevenly common as in a language, and every note ends in the same lines."""
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghijklmnoprstu", k=7)) for _ in range(30_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    footer, files, body = " ".join(words[:40]), {}, ""
    for number in range(count):
        project = f"p{number // _NOTES_IN_A_PROJECT}"
        title = " ".join([*chance.sample(words[:2000], 3), chance.choice(["plan", "design", "report"])])
        if number % _TWIN_EVERY != 1:
            body = " ".join(chance.choices(words, cum_weights=weights, k=_WORDS_IN_A_NOTE))
        text = f"---\ntags: [project/{project}]\n---\n# {title}\n\n{body}\n\n{footer}\n"
        files[f"projects/{project}/{title}.md"] = text.encode()
    return files


def main(folder):
    for count in (1_000, 10_000):
        vault = Folder(folder / str(count))
        vault.write(notes(count))
        command = [sys.executable, "-m", "stilltrue", "lint", "--json", "--vault", vault.path]
        environment = os.environ | {"XDG_CACHE_HOME": str(folder / f"cache {count}")}
        for run in ("cold", "warm"):
            before = sum(os.times()[2:4])
            findings = json.loads(subprocess.run(command, env=environment, capture_output=True).stdout)
            seconds, twins = sum(os.times()[2:4]) - before, len(findings["findings"])
            print(f"{count:,} notes, {run}: {seconds:.2f} s of CPU, {twins} of {count // _TWIN_EVERY} twins")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
