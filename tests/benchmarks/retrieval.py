"""How often `search` puts a right note among the first three, for the questions in the two .tsv files.

python -m tests.benchmarks.retrieval HONEYCOMB FOLDER [FLAGS FOR SEARCH]

HONEYCOMB is a clone of the repository that the files name. FOLDER keeps the vaults between runs.
An answer is a pattern for the paths of the right notes.
"""

import io
import json
import subprocess
import sys
import tarfile
from collections import defaultdict
from fnmatch import fnmatchcase
from pathlib import Path


def main(clone, folder, *flags):
    for name in ("questions", "questions_among_records"):
        for kind, found in places(name, clone, Path(folder) / name, flags).items():
            reciprocals = [1 / place if place else 0 for place in found]
            top = sum(reciprocal >= 1 / 3 for reciprocal in reciprocals)
            print(
                f"{kind}: {top} of {len(found)} in the first three, MRR {sum(reciprocals) / len(found):.2f}"
            )


def places(name, clone, vault, flags):
    """By the kind of question, the place of each one's first right note, or None."""
    origin, _, *rows = Path(__file__).with_name(f"{name}.tsv").read_text().splitlines()
    source = dict(fact.split("=") for fact in origin.split()[1:])
    if not vault.exists():
        tree = "{commit}:{vault}".format(**source)
        archive = subprocess.check_output(["git", "-C", clone, "archive", tree, "*.md"])
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(vault, filter="data")
    found = defaultdict(list)
    for question, answers, *given in (row.split("\t") for row in rows):
        call = [sys.executable, "-m", "stilltrue", "search", question, "--vault", vault, "--json", *flags]
        paths = [note["path"] for note in json.loads(subprocess.check_output(call))["notes"]]
        right = [
            at
            for at, path in enumerate(paths, 1)
            if any(fnmatchcase(path, each) for each in answers.split("|"))
        ]
        kind = given[0] if given else "questions" if len(question.split()) > 2 else "exact terms"
        found[kind].append(min(right, default=None))
    return found


if __name__ == "__main__":
    main(*sys.argv[1:])
