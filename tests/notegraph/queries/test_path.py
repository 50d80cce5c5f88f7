import pytest

from stilltrue.codebase.edges import extraction
from tests.world import note


def way(world, start, end):
    return [node["id"] for node in world.json("path", start, end, exit_code=0)["nodes"]]


def test_from_a_decision_to_its_function(shop):
    shop.vault.write(
        {"Why.md": note(type="decision"), "How.md": note("src/queue.rs::lonely", implements="Why")}
    )
    assert shop.run("path", "Why", "lonely").stdout.splitlines() == [
        "Why.md [active]",
        "  <-implements- How.md [active]",
        "  -anchors-> code:src/queue.rs::lonely",
    ]


def test_to_a_function_that_no_note_anchors(shop):
    assert way(shop, "Folder", "other") == ["Folder.md", "code:src", "code:src/other.rs::other"]


def test_typed_relations_beat_a_detour_through_an_index_note(shop):
    shop.vault.write({"Home.md": note(type="index", body="[[Pager]] [[Runtime]] [[Alone]]")})
    assert way(shop, "Pager", "Runtime") == ["Pager.md", "Runbook.md", "Cap.md", "Runtime.md"]
    assert way(shop, "Pager", "Alone") == ["Pager.md", "Home.md", "Alone.md"]


def test_no_way_and_no_distance(shop):
    assert shop.json("path", "Cap", "Alone", exit_code=0)["found"] is False
    assert "Nothing leads" in shop.run("path", "Alone", "Cap").stdout
    assert way(shop, "Cap", "Cap") == ["Cap.md"]


def test_cap(shop):
    found = shop.json("path", "Pager", "drain", "--limit", "1")
    assert (found["found"], len(found["edges"]), found["omitted"]) == (True, 1, 2)


RANKING = {
    "src/rank.ts": "export function fuseAll() {}\nexport function rankAll() { fuseAll(); }\n",
    "lib/auth.ts": "export function signIn() {}\nexport function signOut() {}\n",
    "tests/other.test.ts": "import { signOut } from '../lib/auth';\nsignOut();\n",
}
BOTH = """\
import { signIn } from '../lib/auth';
import { fuseAll } from '../src/rank';
function tryBoth() { signIn(); fuseAll(); }
"""
LINKED = {"Start.md": "[[Middle]]\n", "Middle.md": "[[Last]]\n", "Last.md": "It uses `fuseAll`.\n"}


@pytest.mark.parametrize(
    ("notes", "between"),
    [
        ({}, ["Middle.md", "Last.md"]),
        ({"Middle.md": "[[Last]] has `rankAll`.\n"}, ["Middle.md", "rankAll"]),
        ({"Start.md": "[[Middle]] has `signIn`.\n"}, ["signIn", "tryBoth"]),
        ({"Start.md": "[[Middle]] is in `src/`.\n", "Apart.md": "It has `rankAll`.\n"}, ["code:src"]),
        (
            {
                "Start.md": note("lib/auth.ts::signOut", body="[[Middle]]\n"),
                "Apart.md": "`signOut`, `fuseAll`.\n",
            },
            ["signOut", "Apart.md"],
        ),
        ({"Last.md": "Nothing.\n", "Reports/2026-01-02.md": "[[Last]] ran `rankAll`.\n"}, None),
    ],
    ids=["links", "a near note", "a test case", "a folder", "a far note", "a record"],
)
def test_no_cheaper_way_is_left_unread(world, notes, between):
    world.code.commit(RANKING | {"tests/both.test.ts": BOTH}, day="2026-01-01")
    world.vault.commit(LINKED | notes, day="2026-01-02")
    between = between or ["Middle.md", "Last.md", "Reports/2026-01-02.md", "rankAll"]
    assert [each.rpartition("::")[2] for each in way(world, "Start", "fuseAll")[1:-1]] == between


def test_a_test_case_that_cannot_better_the_way_is_not_parsed(world, monkeypatch):
    world.code.commit(RANKING, day="2026-01-01")
    world.vault.commit(LINKED, day="2026-01-02")
    parsed, packed = [], extraction._packed
    monkeypatch.setattr(extraction, "_packed", lambda path, *rest: parsed.append(path) or packed(path, *rest))
    assert len(way(world, "Start", "fuseAll")) == 4
    assert {*RANKING} - {*parsed} == {"tests/other.test.ts"}
