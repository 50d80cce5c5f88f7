"""The graph that is built for some symbols has all the edges between them, though it skips other bodies."""

import pytest

from stilltrue.codebase.edges.loading import code_graph, graph_among
from tests.codebase.edges.test_cases import CASES
from tests.codebase.edges.test_relinking import opened
from tests.world import Folder

JOB = "export class Job { run(): void {} }\n"
REACHING_OUT = [
    {"a.ts": JOB + "let job;\nfunction set(): void { job = new Job(); }\nfunction go() { job.run(); }"},
    {"a.ts": JOB + "class A { set(): void { this.job = new Job(); } go() { this.job.run(); } }"},
    {"a.ts": JOB + "class A { set(): void { const me = this; me.x ??= new Job(); } go() { this.x.run(); } }"},
    {"a.ts": JOB, "b.ts": "async function load(): Promise<void> { await import('./a'); }"},
    {"a.ts": "function run() {}\nfunction outer(): void { function inner() { run(); } }"},
    {
        "a.py": "class Job:\n    def run(self): ...\nclass A:\n    def set(self) -> None: self.job = Job()\n"
        "    def go(self): self.job.run()\n",
        "b.py": "def load() -> None:\n    import a\n",
    },
    {"lib.rs": "struct Job;\ntrait Run {}\nfn outer() { impl Run for Job {} }\n"},
]


@pytest.mark.parametrize("files", [*REACHING_OUT, *(case.values[0] for case in CASES[::5])])
def test_no_edge_is_lost(tmp_path, files):
    Folder(tmp_path).init().write(files)
    with opened(tmp_path) as inquiry:
        tree = inquiry.call_graph.repo.worktree
        whole = code_graph(tree)
        for source in {edge.source for edge in whole.edges() if edge.relation != "contains"}:
            edges = {edge for edge in whole.edges_from(source) if edge.relation != "contains"}
            some = graph_among(tree, {source.code(""), *(edge.target.code("") for edge in edges)})
            assert {edge for edge in some.edges_from(source) if edge.relation != "contains"} == edges


def test_other_calls_are_left_out(tmp_path):
    Folder(tmp_path).init().write({"a.rs": "fn a() { b(); }\nfn b() { a(); }\n"})
    with opened(tmp_path) as inquiry:
        tree = inquiry.call_graph.repo.worktree
        some = graph_among(tree, [code_graph(tree).node("a.rs", "a").code("")])
    assert [edge.source.symbol for edge in some.edges("calls")] == ["a"]
