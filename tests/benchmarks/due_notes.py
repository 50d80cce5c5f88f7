"""Measure which share of the living notes one commit makes due for the reader.

    python -m tests.benchmarks.due_notes CLONE [--commits 20]

The clone is the vault and the repo. It is reset to each of its last commits in turn, so use a throwaway one.
All notes count as read at the commit before. Commits that change only documents and tests are left out.
"""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

from stilltrue.actions.read import ReadOptions, choose_notes
from stilltrue.codebase.roles import is_test_file
from stilltrue.reader.readings import Readings
from stilltrue.reader.shown_code import is_document
from stilltrue.workspace import open_workspace
from tests.world import Folder


def due_after(clone, before, after):
    """The notes that were read at one commit, and those of them that are due at another."""
    with tempfile.TemporaryDirectory() as state:
        os.environ["XDG_STATE_HOME"] = state
        clone.git("reset", "-q", "--hard", before)
        with open_workspace(clone.path) as workspace:
            readings = Readings(workspace.root)
            first = choose_notes(workspace, readings, ReadOptions())
            for note in first.due:
                commits = {repo.name: repo.revision.commit for repo in note.subject.repos}
                for due in note.sections:
                    readings.add(note.path, due.section, first.chooser.sections[note.path], commits, False)
        clone.git("reset", "-q", "--hard", after)
        with open_workspace(clone.path) as workspace:
            second = choose_notes(workspace, Readings(workspace.root), ReadOptions())
    read = {note.path for note in first.due}
    return read, read & {note.path for note in second.due}


def shares(clone, count):
    found = []
    for commit in clone.git("rev-list", "--first-parent", "--min-parents=1", "HEAD").split():
        paths = clone.git("diff", "--name-only", "--no-renames", f"{commit}^", commit).splitlines()
        if not all(is_document(path) or is_test_file(path) for path in paths):
            read, due = due_after(clone, f"{commit}^", commit)
            found.append(len(due) / len(read))
        if len(found) == count:
            break
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--commits", type=int, default=20)
    options = parser.parse_args()
    found = shares(Folder(options.clone.resolve()), options.commits)
    print(f"median {statistics.median(found):.1%} of", *(f"{share:.1%}" for share in sorted(found)))


if __name__ == "__main__":
    main()
