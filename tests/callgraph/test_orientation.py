import subprocess
import sys

import pytest

from tests.world import Folder, note


def test_layers_leave_tests_out_and_name_what_closes_a_cycle(ask, world):
    def layers():
        found = ask.json("layers")
        cycles = [(row["source"], row["target"]) for row in found["cycles"]]
        return {row["path"]: row["layer"] for row in found["layers"]}, cycles

    order = {"src/main.rs": 2, "src/cart.rs": 1, "src/till.rs": 1, "src/money.rs": 0}
    assert layers() == (order, [])
    world.code.edit("src/money.rs", "pub fn", "fn back() { crate::cart::Cart; crate::till::guess() }\npub fn")
    assert layers() == (order, [("src/money.rs", "src/till.rs")])
    assert "such as back -> guess" in ask.run("layers", ".").stdout
    assert "has no folder" in ask.run("layers", "nope", exit_code=2).stderr


def test_overview_tour_and_neighbors_with_their_notes(ask, world):
    found = ask.json("overview")
    assert (found["counts"]["languages"], found["undescribed"]) == ({"rust": 4}, [])
    assert [row["symbol"] for row in found["entry_points"]] == ["main"]
    assert {row["symbol"] for row in found["most_used"][:2]} == {"Priced", "Priced::total"}
    world.vault.commit({"Price.md": note("src/money.rs::Priced"), "Plans/Next.md": "Drop `round_down`.\n"})
    assert [row["symbol"] for row in world.json("code", "overview")["undescribed"]] == ["round_down", "ring"]

    stops = world.json("code", "tour")["stops"]
    assert [stop["name"] for stop in stops] == ["money.rs", "cart.rs", "till.rs", "main.rs"]
    assert stops[0]["summary"] == "Sums of money."
    assert [each["path"] for each in stops[0]["notes"]] == ["Price.md"]
    assert "Note: Price.md\n" in world.run("code", "tour").stdout
    assert ask.json("tour", "--limit", "3")["omitted"] == 1

    near = world.json("code", "neighbors", "money.rs")
    assert (near["uses"], near["notes"][0]["path"]) == ([], "Price.md")
    assert [row["name"] for row in near["used_by"]] == ["cart.rs", "till.rs", "main.rs"]


def test_cochange_follows_renames_and_leaves_bulk_commits_out(ask, world):
    def change(*paths, others=0):
        texts = {path: f"{world.code.read(path)}// more\n" for path in paths}
        world.code.commit(texts | {f"bulk/{n}.txt": texts[paths[0]] for n in range(others)})

    for _ in range(3):
        change("src/cart.rs", "Cargo.toml")
        change("src/cart.rs", "src/money.rs", others=40)
    change("src/cart.rs", "src/till.rs")
    world.code.git("mv", "src/cart.rs", "src/basket.rs")
    world.code.commit()
    found = ask.json("cochange", "basket.rs")
    assert found["pairs"] == [
        {"paths": ["src/basket.rs", "Cargo.toml"], "together": 3, "commits": [5, 3], "linked": None}
    ]
    assert (found["evidence"], found["bulk_commits"]) == ("correlation", 3)
    assert [row["paths"] for row in ask.json("cochange")["pairs"]] == [["Cargo.toml", "src/basket.rs"]]
    assert "src/basket.rs  3 of its 3 commits" in ask.run("cochange", "Cargo.toml").stdout


@pytest.mark.parametrize("command", ["overview", "layers", "tour", "cochange", "find x"])
def test_a_repo_with_nothing_in_it(ask, tmp_path, monkeypatch, command):
    monkeypatch.chdir(Folder(tmp_path / "empty").init().path)
    assert "0 calls left unresolved in empty" in ask.run(*command.split()).stdout


def test_a_warm_question_loads_no_parser_and_no_notes(ask):
    ask.run("overview")
    command = [sys.executable, "-X", "importtime", "-m", "stilltrue", "code", "callers", "ring"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not [name for name in ("tree_sitter", "yaml", "rich", "stilltrue.vault") if name in loaded]
