"""Score the verdicts on the real history of a Python repository, against Python's own parser.

    python -m tests.benchmarks.history_accuracy CLONE OLD NEW

Every function and method is anchored and pinned at OLD, and judged at NEW. One is unchanged if its syntax
tree, docstrings aside, stands under its name in the same file or, having left that, in another.
"""

import ast
import os
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from tests.world import Folder, World, note

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def trees(repo):
    """Each definition's syntax trees, by path and name."""
    found = defaultdict(list)
    for path in repo.git("ls-files", "*.py").splitlines():
        module = ast.parse(repo.read(path))
        for node in ast.walk(module):
            if isinstance(node, (*FUNCTIONS, ast.ClassDef)) and ast.get_docstring(node) is not None:
                del node.body[0]
        for top in module.body:
            owner, nodes = (f"{top.name}.", top.body) if isinstance(top, ast.ClassDef) else ("", [top])
            for node in nodes:
                if isinstance(node, FUNCTIONS):
                    found[path, owner + node.name].append(ast.dump(node))
    return dict(found)


def main(source, old, new):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HOME=scratch, XDG_CACHE_HOME=scratch)
        clone = Path(scratch, "repos/code")
        Folder(scratch).git("clone", "-q", "--shared", "--no-checkout", source, clone)
        world = World(scratch, code=Folder(clone))
        world.code.git("checkout", "-qB", "main", old)
        world.code.git("remote", "remove", "origin")
        before = trees(world.code)
        by_file = defaultdict(list)
        for path, name in before:
            by_file[path].append(f"{path}::{name}")
        world.vault.write({f"{number}.md": note(*refs) for number, refs in enumerate(by_file.values())})
        world.run("reconcile")
        world.code.git("checkout", "-qB", "main", new)
        after = trees(world.code)
        elsewhere = {(name, *tree) for (path, name), tree in after.items() if (path, name) not in before}
        counts = Counter()
        for ref in (ref for judged in world.json("check")["notes"] for ref in judged["refs"]):
            key = ref["path"], ref["symbol"]
            is_same = after[key] == before[key] if key in after else (key[1], *before[key]) in elsewhere
            is_quiet = ref["verdict"] in ("ok", "moved", "unchecked")
            counts["unchanged" if is_same else "changed"] += 1
            if is_same != is_quiet or ref["verdict"] == "unchecked":
                fault = (
                    "unchecked" if ref["verdict"] == "unchecked" else "missed" if is_quiet else "false alarms"
                )
                counts[fault] += 1
                print(fault, *key, ref["verdict"], ref["detail"])
        print(f"{len(before)} symbols: {dict(counts)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
