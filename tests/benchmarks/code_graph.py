"""Time the code graph as whole processes: cold, warm and after changes, and beside codegraph if it is given.

python -m tests.benchmarks.code_graph REPO [CODEGRAPH]

REPO is cloned, and not changed. CODEGRAPH is the command from npm's @colbymchenry/codegraph.
For a million lines, take a large repository, or give `--copies N` to lay N of a smaller one side by side.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from stilltrue.codebase.languages import language_of
from tests.benchmarks.graph_queries import measure

OFFLINE = {
    "CODEGRAPH_TELEMETRY": "0",
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DAEMON": "1",
}


def lay_out(source, repo, copies):
    """The source files. Each copy's differ by a line end, or the cache would parse only one."""
    for number in range(copies):
        folder = repo / f"copy{number}"
        subprocess.run(["git", "clone", "-q", "--shared", source, folder], check=True)
        shutil.rmtree(folder / ".git")
    files = [file for file in sorted(repo.rglob("*")) if language_of(file.name) and file.is_file()]
    files = [file for file in files if not file.is_symlink()]
    for file in files:
        file.write_bytes(file.read_bytes() + b"\n" * int(file.relative_to(repo).parts[0][len("copy") :]))
    subprocess.run(["git", "init", "-q", repo], check=True)
    subprocess.run(["git", "-C", repo, "add", "-A"], check=True)
    return files


def main(source, codegraph, copies, runs, query):
    with tempfile.TemporaryDirectory() as scratch:
        repo, home = Path(scratch, "code"), Path(scratch, "home")
        files = lay_out(source.resolve(), repo, copies)
        print(f"{len(files):,} files, {sum(file.read_bytes().count(10) for file in files):,} lines")
        environment = os.environ | OFFLINE | {"HOME": str(home), "XDG_CACHE_HOME": str(home / "cache")}
        ours = [Path(sys.executable).with_name("stilltrue"), "code", *query.split()]

        def best(title, command, before):
            clock, cpu, megabytes = min(before() or measure(command, repo, environment) for _ in range(runs))
            print(f"{title}\t{clock:.2f} s\t{cpu:.2f} s CPU\t{megabytes} MB", flush=True)

        def edit():
            files[0].write_bytes(files[0].read_bytes() + b"\n" * copies)

        def delete():
            files.pop(len(files) // 2).unlink()

        best("cold", ours, lambda: shutil.rmtree(home, ignore_errors=True))
        best("warm", ours, lambda: None)
        best("after an edit", ours, edit)
        best("after a file is deleted", ours, delete)
        if codegraph:
            command = [codegraph.resolve(), "init"]
            best("codegraph init", command, lambda: shutil.rmtree(repo / ".codegraph", ignore_errors=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("codegraph", type=Path, nargs="?")
    parser.add_argument("--copies", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--query", default="export", help="what follows `stilltrue code`")
    main(**vars(parser.parse_args()))
