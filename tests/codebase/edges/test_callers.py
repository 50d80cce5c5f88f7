"""The graph that is built for one symbol has all the edges at it, with few of the test cases."""

import pytest

from stilltrue.codebase.edges.loading import cases_around, code_graph
from stilltrue.codebase.relations import Code
from tests.codebase.edges.test_relinking import opened
from tests.world import Folder

RUN = "export function run() {}\n"
OTHER = {"other.test.ts": "other();\n"}


@pytest.mark.parametrize(
    ("files", "symbol", "is_partial"),
    [
        ({"a.ts": RUN, "a.test.ts": "import { run } from './a'; run();"}, "run", True),
        (
            {
                "a.ts": RUN,
                "b.ts": "export { run as go } from './a';",
                "b.test.ts": "import { go } from './b'; go();",
            },
            "run",
            False,
        ),
        (
            {"a.ts": "export default function run() {}", "a.test.ts": "import go from './a'; go();"},
            "run",
            False,
        ),
        (
            {
                "a.py": "class Job:\n    def run(self): ...\n",
                "test_base.py": "from a import Job\ndef make(): return Job()\n",
                "test_a.py": "from test_base import make\nmake().run()\n",
            },
            "Job.run",
            True,
        ),
        (
            {"a.py": "class Job:\n    def __init__(self): ...\n", "test_a.py": "from a import Job\nJob()\n"},
            "Job.__init__",
            False,
        ),
        (
            {
                "a.py": "def run(): ...\ndef idle(): ...\ndef pick(x): return run if x else idle\n",
                "test_a.py": "from a import pick\npick(1)()\n",
            },
            "run",
            False,
        ),
    ],
    ids=["imported", "renamed", "default", "through another test", "constructor", "returned"],
)
def test_no_caller_is_lost(tmp_path, files, symbol, is_partial):
    Folder(tmp_path).init().write(files | OTHER)
    code = Code("", next(iter(files)), symbol, tuple(symbol.split(".")))
    with opened(tmp_path) as inquiry:
        tree = inquiry.call_graph.repo.worktree
        around, whole = code_graph(tree, cases_around(tree, [code])), code_graph(tree)
        assert cases_around(tree, [code]) is None
    node = whole.node(code.path, symbol)
    assert around.edges_to(node) == whole.edges_to(node)
    assert (around.node(*OTHER) is None) == is_partial
