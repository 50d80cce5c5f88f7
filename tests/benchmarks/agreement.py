"""Compare the firm doubts that `impact` gives for a commit with those that `audit` gains by it.

    python -m tests.benchmarks.agreement CLONE VAULT_FOLDER LAST_COMMIT [--commits 50]

It walks first-parent commits in a scratch clone, oldest first and with one cache, and prints each difference.
Records are left out, as `audit` leaves them out.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.world import Folder


def ask(vault, *arguments):
    command = [Path(sys.executable).with_name("stilltrue"), *arguments, "--json", "--vault", vault]
    return json.loads(subprocess.run(command, cwd=vault, capture_output=True, check=False).stdout)


def key(path, doubt):
    return path, doubt["line"], doubt["id"], doubt["kind"], doubt["text"], doubt["now"]


def gained(vault, had):
    """The firm doubts that `audit` did not have before, and all that it has now.

    A doubt is known again by its id and its cause, as its note may have been renamed.
    """
    notes = ask(vault, "audit", "--limit", "0")["notes"]
    firm = [(note["path"], doubt) for note in notes for doubt in note["doubts"] if doubt["firm"]]
    causes = {key(path, doubt): (doubt["id"], doubt["merge"] or doubt["commit"]) for path, doubt in firm}
    return {each for each, cause in causes.items() if cause not in had}, {*causes.values()}


def in_diff(vault):
    mentions = ask(vault, "impact", "HEAD~1", "HEAD", "--limit", "0")["mentions"]
    doubted = (each for each in mentions if each["doubt"] and not each["record"])
    return {key(each["path"], each["doubt"]) for each in doubted if each["doubt"]["firm"]}


def walk(repo, folder, commits):
    vault, totals, every = repo.path / folder, Counter(), set()
    for commit in commits:
        repo.git("checkout", "-q", "-B", "main", commit)
        audited, every = gained(vault, every)
        if commit == commits[0]:
            continue
        found = in_diff(vault)
        parts = {"both": audited & found, "only audit": audited - found, "only impact": found - audited}
        totals.update({name: len(each) for name, each in parts.items()}, differing=audited != found)
        print(commit[:7], {name: len(each) for name, each in parts.items()}, flush=True)
        for name in ("only audit", "only impact"):
            for each in sorted(parts[name]):
                print(f"  {name}:", *each, flush=True)
    print(f"{len(commits) - 1} commits:", dict(totals))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("folder", help="the vault's, in the repo")
    parser.add_argument("last", help="the newest commit to compare")
    parser.add_argument("--commits", type=int, default=50)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        os.environ.update({f"XDG_{kind}_HOME": f"{work}/{kind}" for kind in ("CACHE", "CONFIG", "STATE")})
        repo = Folder(Path(work) / "repo")
        subprocess.run(
            ["git", "clone", "-q", "--shared", "--no-checkout", options.clone, repo.path], check=True
        )
        listed = repo.git("rev-list", "--first-parent", f"-{options.commits + 1}", options.last)
        repo.git("remote", "remove", "origin")
        repo.git("sparse-checkout", "set", "--no-cone", "*.md", ".gitignore")
        walk(repo, options.folder, listed.split()[::-1])


if __name__ == "__main__":
    main()
