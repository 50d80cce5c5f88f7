"""The graph that is built for some symbols has all the edges between them, though it skips other bodies."""

import pytest

from stilltrue.codebase.edges.loading import code_graph, graph_among
from stilltrue.codebase.relations import Code
from stilltrue.codebase.symbols import parsing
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
    {"lib.rs": "struct Job;\ntrait Run {}\nfn outer() {\n    impl Run for Job {}\n}\n"},
    {"lib.rs": "fn run() {}\nfn outer(\n    a: u8,\n) {\n    fn inner() {\n        run();\n    }\n}\n"},
    {"lib.rs": "fn run() {}\nfn a() {\n    }\n    fn b() {\n    run();\n}\n"},
    {"lib.rs": 'fn text() {\n    "\n}\n";\n}\nfn go() {\n    text();\n}\n'},
]
GO = "export function go() {\n  %s;\n}\n"
MAKE = "import { Job } from './job';\nexport function make(): Job {\n  return new Job();\n}\n"
# In each, an edge depends on code that the wanted symbols do not name, or that is laid out to mislead.
SCRIPTS = [
    {
        "make.ts": MAKE,
        "index.ts": "export { make as build } from './make';\n",
        "a.ts": "import { build as create } from '.';\n" + GO % "create().run()",
    },
    {
        "make.ts": MAKE + "export const other = make;\nexport default make;\n",
        "all.ts": "export * from './make';\n",
        "a.ts": "import { other } from './all';\nimport made from './make';\n" + GO % "made().run()",
    },
    {"make.ts": MAKE, "a.ts": GO % "(await import('./make')).make().run()"},
    {"a.ts": MAKE + "const a = 1,\n  job = make();\n" + GO % "job.run()"},
    {"a.ts": MAKE + "function a() {}; const job = make();\n" + GO % "job.run()"},
    {"a.ts": MAKE + "let job;\nfunction set(): void {\n  job = make();\n}\n" + GO % "job.run()"},
    {"a.ts": MAKE + "class A {\n  set(): void {\n    this.x = make();\n  }\n}\n" + GO % "new A().x.run()"},
    {"a.ts": MAKE + "function get(): () => {\n  job: Job;\n} {\n}\n" + GO % "get()().job.run()"},
    {"a.ts": MAKE + GO % "`\n  // ${make().run()}\nconst a = 1;\n`"},
    {"a.ts": MAKE + "const text = `\n// `;\nconst job = make(); // `\n" + GO % "job.run()"},
    {
        "a.ts": MAKE
        + "class A {\n  go() {\n    use({\n      b(): void {\n        make();\n      }\n    });\n  }\n}\n"
    },
    {
        "b.ts": "import { Job } from './job';\ndeclare global {\n  const job: Job;\n}\n",
        "a.ts": GO % "job.run()",
    },
    {
        "b.js": "import { Job } from './job';\nJob.prototype.next = function () {\n  return new Job();\n};\n",
        "a.ts": MAKE + GO % "make().next().run()",
    },
    {"a.ts": "\ufeff" + (MAKE + GO % "make().run()").replace("\n", "\r\n")},
    {"a.ts": MAKE + "export function go() {\nconst job = make();\n}\nconst a = `\nconst b = ${go()};\n`;\n"},
    {"a.ts": MAKE + "const a = 1,\njob = make();\nconst b = 1, // one\n  c = make();\n" + GO % "job.run()"},
    {"a.ts": MAKE + "const a = 1\n function b() {\n   return make()\n }\nconst c = 1; b();\n"},
    {"a.ts": MAKE + "/*\nfunction old() {\n} */\n" + GO % "make()" + "a(); /* b */\n"},
    {"a.ts": MAKE + "function a() {\n }\n function b() {\n  return make();\n}\n" + GO % "b().run()"},
    {"a.ts": MAKE + "/* old\n// go */\n" + GO % "make()" + "a(); /* b */\n"},
    {
        "a.ts": MAKE
        + "let tâche // later\nfunction set(): void {\n  tâche = make();\n}\n"
        + GO % "tâche.run()"
    },
    {"a.ts": MAKE + "class A {\n  public 作る(): void {\n    make();\n  }\n}\nconst _ = new Job();\n"},
    {
        "make.ts": MAKE + "export const from = make;\nexport const enum Kind {\n  A,\n}\n",
        "all.ts": "export * from './make';\n",
        "a.ts": "import { from } from './all';\n" + GO % "from().run()",
        "b.ts": "import { Kind } from './all';\n",
    },
]


def ends(edges):
    return {(edge.source.code(""), edge.relation, edge.target.code("")) for edge in edges}


@pytest.mark.parametrize("files", SCRIPTS)
def test_each_edge_of_a_script_is_found_by_its_two_ends_alone(tmp_path, files):
    Folder(tmp_path).init().write({"job.ts": JOB, **files})
    with opened(tmp_path) as inquiry:
        tree = inquiry.call_graph.repo.worktree
        edges = ends(code_graph(tree).edges("calls", "imports"))
        assert any(source.path == "a.ts" and relation == "calls" for source, relation, _ in edges)
        for edge in edges:
            assert edge in ends(graph_among(tree, edge[::2]).edges())


@pytest.mark.parametrize("other", ["function other()\n{\n  make();\n}\n", "const other = () =>\nmake();\n"])
def test_no_part_of_a_declaration_is_left_for_the_file_to_call(tmp_path, other):
    Folder(tmp_path).init().write({"job.ts": JOB, "a.ts": MAKE + other})
    with opened(tmp_path) as inquiry:
        wanted = [Code("", "a.ts"), Code("", "a.ts", "make", ("make",))]
        some = graph_among(inquiry.call_graph.repo.worktree, wanted)
    assert [edge.source.symbol for edge in some.edges("calls")] == ["make"]


def test_what_the_wanted_code_cannot_reach_is_not_parsed(tmp_path, monkeypatch):
    unused = "/** Unused. */\nexport interface Unused {\n  job: Job;\n}\n"
    files = {"job.ts": JOB, "make.ts": MAKE + unused, "script.ts": "unused();\n"}
    files["lib.rs"] = "fn unused<T>()\nwhere\n    T: Copy,\n{\n    unused();\n}\n"
    Folder(tmp_path).init().write(files | {"a.ts": "import { make } from './make';\n" + GO % "make().run()"})
    parsed, parse = {}, parsing.parse
    monkeypatch.setattr(parsing, "parse", lambda path, data: parse(path, parsed.setdefault(path, data)))
    with opened(tmp_path) as inquiry:
        graph_among(inquiry.call_graph.repo.worktree, [Code("", "a.ts", "go", ("go",))])
    assert parsed["make.ts"] == b"\nimport { Job } from './job';\nexport function make(): Job {\n}"
    assert parsed["script.ts"] == b""
    assert b"unused();" not in parsed["lib.rs"]


@pytest.mark.parametrize("files", [*REACHING_OUT, *(case.values[0] for case in CASES[::5])])
def test_no_edge_is_lost(tmp_path, files):
    Folder(tmp_path).init().write(files)
    with opened(tmp_path) as inquiry:
        tree = inquiry.call_graph.repo.worktree
        whole = code_graph(tree)
        for source in {edge.source for edge in whole.edges() if edge.relation != "contains"}:
            edges = {edge for edge in whole.edges_from(source) if edge.relation != "contains"}
            some = graph_among(tree, {source.code(""), *(edge.target.code("") for edge in edges)})
            assert ends(edge for edge in some.edges_from(source) if edge.relation != "contains") == ends(
                edges
            )


def test_other_calls_are_left_out(tmp_path):
    Folder(tmp_path).init().write({"a.rs": "fn a() { b(); }\nfn b() { a(); }\n"})
    with opened(tmp_path) as inquiry:
        tree = inquiry.call_graph.repo.worktree
        some = graph_among(tree, [code_graph(tree).node("a.rs", "a").code("")])
    assert [edge.source.symbol for edge in some.edges("calls")] == ["a"]
