"""Small repositories as data, with every edge that each must have and no other.

`=== title` starts a repository and `--- path` a file of it. `--- edges` lists `source relation target`, where
an end is a symbol's name, or `path::name` if two files have it. Imports count only if the list has one.
"""

import re
from collections import Counter
from pathlib import Path

import pytest

from stilltrue.actions.code import open_inquiry
from stilltrue.codebase.edges.loading import code_graph
from stilltrue.progress import no_progress
from tests.world import Folder


def read_cases():
    for file in sorted(Path(__file__).with_name("cases").iterdir()):
        for case in re.split(r"(?m)^=== ", file.read_text())[1:]:
            title, *parts = re.split(r"(?m)^--- (.+)\n", case)
            files = dict(zip(parts[::2], parts[1::2], strict=True))
            wanted = set(filter(None, files.pop("edges").split("\n")))
            yield pytest.param(files, wanted, id=f"{file.stem}: {title.strip()}")


CASES = list(read_cases())


def graph_of(folder, files):
    Folder(folder).init().write(files)
    with open_inquiry(str(folder), None, None, (), no_progress) as inquiry:
        return code_graph(inquiry.call_graph.repo.worktree)


@pytest.mark.parametrize(("files", "wanted"), CASES)
def test_case(tmp_path, files, wanted):
    graph = graph_of(tmp_path, {path: text.encode() for path, text in files.items()})
    counts = Counter(node.symbol for node in graph.nodes)

    def name(node):
        return node.symbol if node.symbol and counts[node.symbol] == 1 else str(node.code(""))[1:]

    relations = ["calls", "extends", "implements"] + ["imports"] * any(" imports " in line for line in wanted)
    assert {f"{name(e.source)} {e.relation} {name(e.target)}" for e in graph.edges(*relations)} == wanted


@pytest.mark.long
def test_code_that_is_being_typed_never_fails(tmp_path):
    """Every file of every case, cut short and with a piece cut out at places all through it."""
    damaged = {}
    for number, case in enumerate(CASES):
        for path, text in case.values[0].items():
            for at in range(number % 7, len(text), 61):
                damaged[f"{number}/{at}/{path}"] = text[:at].encode()
                damaged[f"{number}/{at}-gap/{path}"] = (text[:at] + text[at + 1 + at % 9 :]).encode()
    assert not graph_of(tmp_path, damaged).skipped
