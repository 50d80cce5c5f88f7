"""How often `search` puts a right note among the first three, for the questions in questions.tsv.

python -m tests.benchmarks.retrieval HONEYCOMB FOLDER [FLAGS FOR SEARCH]

HONEYCOMB is a clone of the repository that the file names. FOLDER keeps the vault between runs.
"""

import io
import json
import subprocess
import sys
import tarfile
from pathlib import Path


def main(clone, folder, *flags):
    origin, _, *rows = Path(__file__).with_name("questions.tsv").read_text().splitlines()
    source, vault = dict(fact.split("=") for fact in origin.split()[1:]), Path(folder) / "vault"
    if not vault.exists():
        tree = "{commit}:{vault}".format(**source)
        archive = subprocess.check_output(["git", "-C", clone, "archive", tree, "*.md"])
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(vault, filter="data")
    places = {"questions": [], "exact terms": []}
    for question, answers in (row.split("\t") for row in rows):
        call = [sys.executable, "-m", "stilltrue", "search", question, "--vault", vault, "--json", *flags]
        notes = json.loads(subprocess.check_output(call))["notes"]
        right = [at for at, note in enumerate(notes, 1) if note["path"] in answers.split("|")]
        places["questions" if len(question.split()) > 2 else "exact terms"].append(min(right, default=None))
    for kind, found in places.items():
        reciprocals = [1 / place if place else 0 for place in found]
        top = sum(reciprocal >= 1 / 3 for reciprocal in reciprocals)
        print(f"{kind}: {top} of {len(found)} in the first three, MRR {sum(reciprocals) / len(found):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
