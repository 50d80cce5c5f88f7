import json
import os
import subprocess
import sys
from itertools import combinations

import networkx
import pytest

from tests.world import note


def test_networkx_loads_the_whole_graph(shop):
    graph = networkx.node_link_graph(json.loads(shop.run("export").stdout))
    assert graph.nodes["Old.md"]["successor"] == "Cap.md"
    assert graph.has_edge("Cap.md", "Runtime.md", "depends_on")
    assert sorted(graph.predecessors("code:src/queue.rs::Queue::drain")) == [
        "Cap.md",
        "Old.md",
        "code:src",
        "code:src/queue.rs",
        "code:src/queue.rs::Queue",
    ]
    assert "Alone.md" in graph
    assert not {"Vault hygiene.md", "Templates/Decision.md"} & set(graph)
    assert all("kind" in data for _, data in graph.nodes(data=True))


@pytest.mark.long
def test_another_process_exports_the_same_bytes(shop):
    for args in (["export"], ["export", "Cap", "--canvas", "--depth", "3"]):
        command = [sys.executable, "-m", "stilltrue", *args, *shop.flags]
        other = subprocess.run(
            command, env=os.environ | {"PYTHONHASHSEED": "7"}, capture_output=True, text=True
        )
        assert other.stdout == shop.run(*args).stdout


def test_a_neighbourhood(shop):
    assert set(networkx.node_link_graph(shop.json("export", "Pager"))) == {"Pager.md", "Runbook.md"}


def test_the_canvas_is_laid_out_with_stale_notes_in_red(shop):
    canvas = json.loads(shop.run("export", "Cap", "--canvas", "--depth", "3").stdout)
    nodes = canvas["nodes"]
    assert [node["file"] for node in nodes if node.get("color") == "1"] == ["Runtime.md"]
    ids = [item["id"] for item in (*nodes, *canvas["edges"])]
    assert len(ids) == len(set(ids)) > 20
    assert {edge[end] for edge in canvas["edges"] for end in ("fromNode", "toNode")} == set(ids[: len(nodes)])
    for one, other in combinations(nodes, 2):
        assert any(
            one[at] + one[size] <= other[at] or other[at] + other[size] <= one[at]
            for at, size in (("x", "width"), ("y", "height"))
        )


def test_a_capped_canvas_says_so_and_one_needs_a_centre(shop):
    assert "3 more ties" in shop.run("export", "Cap", "--canvas", "--limit", "2").stdout
    shop.run("export", "--canvas", exit_code=2)


def test_no_arrow_of_a_canvas_runs_across_a_column(shop):
    shop.vault.write({"Runbook.md": note(body="- depends_on [[Cap]]\n\n[[Runtime]]\n"), "In.md": "[[Cap]]"})
    canvas = json.loads(shop.run("export", "Cap", "--canvas", "--depth", "3", "--limit", "0").stdout)
    columns = sorted({node["x"] for node in canvas["nodes"]})
    column = {node["id"]: columns.index(node["x"]) for node in canvas["nodes"]}
    assert columns[0] < 0 < columns[-1]
    assert all(abs(column[edge["fromNode"]] - column[edge["toNode"]]) <= 1 for edge in canvas["edges"])
