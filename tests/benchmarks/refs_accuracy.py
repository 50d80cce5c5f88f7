"""Measure `stilltrue migrate refs` on notes that cite known symbols of a real repository at an old commit.

    python tests/benchmarks/refs_accuracy.py REPO --old COMMIT

The truth comes from Python's `ast`. For another language, give `--symbols`: a tab-separated file whose
header has `path`, `symbol` and `lines` (`10-20`), listed at the old commit by any other tool.
"""

import argparse
import ast
import csv
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import frontmatter

# With a weight and the number of symbols cited. `a` is a line in the first, and `a0` to `a1` is all of it.
SPELLINGS = {
    "`{file}:{a0}-{a1}`": (20, 1),
    "`{file}:{a}-{a1}`": (10, 1),
    "`{file}:{a}`": (25, 1),
    "{file}:{a}": (5, 1),
    "`{file}:{a}` and `:{b}`": (8, 2),
    "`{file}:{a},{b}`": (5, 2),
    "`{file}:{a0}-{a1}, {b0}-{b1}`": (4, 2),
    "`{file}::{name}`": (4, 1),
    "`{file}` line {a}": (3, 1),
    "`{file}:{name}`": (3, 1),
    "`{file}:{a0}\N{EN DASH}{a1}`": (3, 1),
    "`{file}:L{a}`": (3, 1),
    "`{file}#L{a}`": (3, 1),
    "`{file}:{a}:5`": (2, 1),
    "`{file}:~{a}`": (2, 1),
}
SENTENCES = ("The rule is in {}.", "| Rule | {} |", "- Checked against {}, which holds.")


class Known(NamedTuple):
    path: str
    name: str
    first: int
    last: int


class Case(NamedTuple):
    text: str
    meant: list[Known]
    is_unambiguous: bool


def git(folder, *args, **environment):
    command = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", *args]
    done = subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True, check=True)
    return done.stdout.decode(errors="replace")


def python_symbols(repo, old, paths):
    def walk(node, path, owners):
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                first = min(each.lineno for each in (child, *child.decorator_list))
                yield Known(path, ".".join([*owners, child.name]), first, child.end_lineno)
                yield from walk(child, path, [*owners, child.name])
            else:
                yield from walk(child, path, owners)

    for path in paths:
        if path.endswith(".py"):
            try:
                yield from walk(ast.parse(git(repo, "show", f"{old}:{path}")), path, [])
            except SyntaxError:
                continue


def listed_symbols(file):
    rows = (line for line in file.read_text().splitlines() if not line.startswith("#"))
    for row in csv.DictReader(rows, delimiter="\t"):
        first, last = row["lines"].split("-")
        yield Known(row["path"], row["symbol"], int(first), int(last))


def parts(name):
    """`<Queue<T> as Display>::fmt` and `Queue.fmt` are both Queue, fmt."""
    name = re.sub(r"^(?:field|type|value|module|variant|macro) ", "", name)
    name = re.sub(r"<&?(?:mut )?([\w:]+).*? as .*>::", r"\1::", name)
    return re.split(r"::|\.", name.removesuffix("!"))


def cases(repo, old, symbols, paths, count, dice):
    by_path = defaultdict(list)
    for symbol in symbols:
        by_path[symbol.path].append(symbol)
    sources = {path: git(repo, "show", f"{old}:{path}").split("\n") for path in by_path}

    def own_lines(symbol):
        others = (other for other in by_path[symbol.path] if other != symbol)
        inner = [other for other in others if symbol.first <= other.first and other.last <= symbol.last]
        lines = range(symbol.first, min(other.first for other in inner) if inner else symbol.last + 1)
        return [line for line in lines if re.search(r"\w", sources[symbol.path][line - 1])]

    usable = [symbol for symbol in symbols if own_lines(symbol)]
    for a in dice.sample(usable, min(count, len(usable))):
        b = dice.choice([symbol for symbol in usable if symbol.path == a.path])
        (spelling,) = dice.choices(list(SPELLINGS), [weight for weight, _ in SPELLINGS.values()])
        # Six in ten real references have no folder.
        (depth,) = dice.choices([1, 2, 99], [60, 14, 26])
        file = "/".join(a.path.split("/")[-depth:])
        lines = {"a": dice.choice(own_lines(a)), "b": dice.choice(own_lines(b))}
        text = spelling.format(file=file, name=a.name, a0=a.first, a1=a.last, b0=b.first, b1=b.last, **lines)
        if "{name}" not in spelling and dice.random() < 0.1:
            text = f"`{parts(a.name)[-1]}` ({text})"
        namesakes = [path for path in paths if f"/{path}".endswith(f"/{file}")]
        is_unambiguous = len(namesakes) == 1 or (file == a.path and "/" in file)
        yield Case(dice.choice(SENTENCES).format(text), [a, b][: SPELLINGS[spelling][1]], is_unambiguous)


def migrate(folder, repo, old, notes, dated_by):
    """Each note's `code_refs` after the real command has run at today's HEAD."""
    vault = folder / "vault"
    vault.mkdir()
    time, day = git(repo, "show", "-s", "--format=%cI %cs", old).split()
    header = f"---\ndate: {day}\n---\n" if dated_by == "date" else ""
    for number, case in enumerate(notes):
        (vault / f"Note {number}.md").write_text(f"{header}{case.text}\n", encoding="utf-8")
    dates = {"GIT_AUTHOR_DATE": time, "GIT_COMMITTER_DATE": time} if dated_by == "git" else {}
    git(vault, "init")
    git(vault, "config", "user.name", "Benchmark")
    git(vault, "config", "user.email", "benchmark@example.com")
    git(vault, "add", "-A")
    git(vault, "commit", "-m", "Notes", **dates)
    homes = {f"XDG_{kind}_HOME": str(folder / kind) for kind in ("CACHE", "CONFIG", "STATE")}
    command = [Path(sys.executable).with_name("stilltrue"), "migrate", "refs", "--apply", "--json"]
    done = subprocess.run(
        [*command, "--vault", vault, "--repos", repo],
        env=os.environ | homes,
        stdout=subprocess.PIPE,
        check=True,
    )
    reasons = {row["path"]: row["reason"] for row in json.loads(done.stdout)["skipped"]}
    for number in range(len(notes)):
        name = f"Note {number}.md"
        yield frontmatter.load(vault / name).get("code_refs", []), reasons.get(name)


def match(anchor, known):
    """An anchor is right if it is the symbol, or something that is defined inside it."""
    ours, theirs = parts(anchor.get("symbol", "")), parts(known.name)
    if anchor["path"] != known.path or ours[: len(theirs)] != theirs:
        return None
    return "exact" if ours == theirs else "inner"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repo", type=Path)
    parser.add_argument("--old", required=True, help="a commit on the default branch's first-parent line")
    parser.add_argument("--symbols", type=Path)
    parser.add_argument("--dated-by", choices=["git", "date"], default="git")
    parser.add_argument("--notes", type=int, default=600)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="list what is wrong or missed")
    options = parser.parse_args()
    repo, old = options.repo.resolve(), options.old
    paths = git(repo, "ls-tree", "-rz", "--name-only", old).split("\0")
    symbols = list(listed_symbols(options.symbols) if options.symbols else python_symbols(repo, old, paths))
    if not symbols:
        parser.error("that commit has no Python symbols. Give --symbols")
    notes = list(cases(repo, old, symbols, paths, options.notes, random.Random(options.seed)))
    tally = Counter()
    with tempfile.TemporaryDirectory() as folder:
        results = list(migrate(Path(folder), repo, old, notes, options.dated_by))
    for case, (anchors, reason) in zip(notes, results, strict=True):
        verdicts = [
            min(filter(None, (match(anchor, known) for known in case.meant)), default="wrong")
            for anchor in anchors
        ]
        found = [any(match(anchor, known) for anchor in anchors) for known in case.meant]
        tally.update(verdicts)
        tally.update(["found" if each else "missed" for each in found if case.is_unambiguous])
        if options.verbose and ("wrong" in verdicts or (case.is_unambiguous and not all(found))):
            got = [f"{anchor['path']}::{anchor.get('symbol')}" for anchor in anchors]
            print(case.text, [known.name for known in case.meant], got, reason, sep="\n    ")
    right, unambiguous = tally["exact"] + tally["inner"], tally["found"] + tally["missed"]
    precision, recall = right / max(1, right + tally["wrong"]), tally["found"] / max(1, unambiguous)
    print(f"{repo.name} at {old[:12]}, {len(notes)} notes dated by {options.dated_by}")
    print(
        f"precision {precision:.1%}: {tally['exact']} exact, {tally['inner']} inner, {tally['wrong']} wrong"
    )
    print(f"recall    {recall:.1%}: {tally['found']} of {unambiguous} unambiguous references")
    return 0 if precision >= 0.98 and recall >= 0.9 else 1


if __name__ == "__main__":
    sys.exit(main())
