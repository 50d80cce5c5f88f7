"""Files that change together. That only correlates: it is no edge of the graph."""

from collections import Counter
from itertools import combinations

from stilltrue.callgraph.answer import Answer, Row, answer
from stilltrue.callgraph.dependencies import weights_of
from stilltrue.callgraph.graph import CallGraph
from stilltrue.codebase.edges.graph import Node
from stilltrue.git.log import read_changes
from stilltrue.patterns import regex

MOST_COMMITS = 5000
BULK_FILES = 30  # a commit of more is a reformatting, an import or a sweep
_LEAST_TOGETHER = 2
_LOCK_FILE = regex(r"(?:\.lock|-lock\.\w+|go\.sum)$")


def _commits(call_graph: CallGraph) -> list[list[str]]:
    """The files of each commit but the merges, under the names that they have at the newest."""
    repo = call_graph.repo
    tip = call_graph.source.snapshot.commit or repo.git.ask("rev-parse", "--verify", "--quiet", "HEAD")

    def read() -> list[list[str]]:
        names: dict[str, str] = {}
        commits = []
        for commit in read_changes(repo.git, "--no-merges", f"-{MOST_COMMITS}", str(tip), renames=50):
            if commit.parents:  # the first commit, or a shallow clone's, only says what there was
                commits.append([names.get(change.path, change.path) for change in commit.changes])
            for change in commit.changes:
                names |= {old.path: names.get(change.path, change.path) for old in change.before}
        return commits

    key = f"cochange {tip} {sorted(repo.location.shallow())}"
    return repo.sources.cache.remember(key, read) if tip else []


def cochange(call_graph: CallGraph, node: Node | None) -> Answer:
    """The partners of a file, or the closest pairs of all."""
    commits, present = _commits(call_graph), set(call_graph.source.snapshot.files())
    kept = [sorted(present.intersection(files)) for files in commits if len(files) <= BULK_FILES]
    changes = Counter(path for files in kept for path in files)
    if node:
        pairs = [
            (node.path, path) for files in kept if node.path in files for path in files if path != node.path
        ]
    else:
        written = ([path for path in files if not _LOCK_FILE.search(path)] for files in kept)
        pairs = [pair for files in written for pair in combinations(files, 2)]
    weights, parsed = weights_of(call_graph.source.graph.edges()), call_graph.source.files

    def described(one: str, other: str, together: int) -> Row:
        is_linked = (one, other) in weights or (other, one) in weights
        return {
            "paths": [one, other],
            "together": together,
            "commits": [changes[one], changes[other]],
            "linked": is_linked if one in parsed and other in parsed else None,
        }

    def strength(each: Row) -> float:
        # A changelog changes with everything, so the share of either's commits counts as well as the number.
        return float(each["together"] ** 2 / (sum(each["commits"]) - each["together"]))

    rows = [described(*pair, count) for pair, count in Counter(pairs).items() if count >= _LEAST_TOGETHER]
    rows.sort(key=lambda each: (-each["together"] if node else 0, -strength(each), each["paths"]))
    history = {
        "commits": len(kept),
        "bulk_commits": len(commits) - len(kept),
        "shallow": call_graph.repo.is_shallow,
    }
    return answer(call_graph, node, {"pairs": rows}, evidence="correlation", **history)
