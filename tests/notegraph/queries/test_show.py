import shutil

import pytest

from tests.world import note

DRAIN = "code:src/queue.rs::Queue::drain"


def edges(world, *args):
    return {tuple(edge.values()) for edge in world.json("show", *args, exit_code=0)["edges"]}


def test_a_note_with_relations_both_ways_and_anchors(shop):
    assert edges(shop, "Cap") == {
        ("Cap.md", "anchors", DRAIN),
        ("Cap.md", "depends_on", "Runtime.md"),
        ("Cap.md", "links_to", "Type.md"),
        ("Cap.md", "supersedes", "Middle.md"),
        ("Runbook.md", "depends_on", "Cap.md"),
    }
    assert edges(shop, "Far") == {("Runtime.md", "relates_to", "Far.md"), ("Far.md", "relates_to", "Type.md")}


def test_a_symbol_with_the_notes_on_it_and_on_what_holds_it(shop):
    anchoring = {source for source, relation, _ in edges(shop, "drain") if relation == "anchors"}
    assert anchoring == {"Cap.md", "Old.md", "Type.md", "File.md", "Folder.md"}
    assert "<-anchors- Old.md [superseded, now Cap.md]" in shop.run("show", "drain").stdout


@pytest.mark.parametrize("name", ["Queue.drain", "src/queue.rs::drain", "queue.rs::Queue::drain", DRAIN])
@pytest.mark.parametrize("has_code", [True, False])
def test_spellings_are_one_node_with_or_without_the_code(shop, name, has_code):
    if not has_code:
        shutil.rmtree(shop.code.path)
    assert {("Cap.md", "anchors", DRAIN), ("Old.md", "anchors", DRAIN)} <= edges(shop, name)


def test_pins_tell_namesakes_apart_after_the_code_has_gone(world):
    world.code.commit({"a.py": "def run(): pass\nclass Job:\n    def run(self): pass\n"})
    world.vault.write({"A.md": note("a.py::run"), "B.md": note("a.py::Job.run"), "C.md": note("a.py::a.run")})
    world.run("reconcile")
    shutil.rmtree(world.code.path)
    targets = [edges(world, name).pop()[2] for name in "ABC"]
    assert targets == ["code:a.py::run", "code:a.py::Job.run", "code:a.py::run"]


def test_depth_and_cap(shop):
    depths = {node["id"]: node["depth"] for node in shop.json("show", "Pager", "--depth", "2")["nodes"]}
    assert depths == {"Runbook.md": 1, "Cap.md": 2}
    found = shop.json("show", "Cap", "--limit", "2")
    assert (len(found["edges"]), found["omitted"]) == (2, 3)


def test_a_draft_does_not_replace_a_live_successor_and_a_circle_ends(shop):
    shop.vault.write({"Next.md": note(status="draft", supersedes="Cap")})
    assert shop.json("show", "Old")["node"]["successor"] == "Cap.md"
    shop.vault.write({f"{a}.md": note(status="superseded", superseded_by=b) for a, b in ("XY", "YX")})
    assert shop.json("show", "X")["node"]["successor"] == "Y.md"


def test_by_title_and_through_a_symlink(shop):
    shop.vault.write({"t.md": note(title="Plain words"), "Fan.md": "[[Twin]]"})
    (shop.vault.path / "Twin.md").symlink_to("t.md")
    assert edges(shop, "plain WORDS") == edges(shop, "Twin") == {("Fan.md", "links_to", "t.md")}


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Runtim", "Runtime.md"),
        ("Vault hygiene", "no part of the graph"),
        ("other", "code:src/more.rs::other"),
        ("code:../vault/Cap.md", "no symbol or note"),
        ("", "no symbol or note"),
    ],
)
def test_a_name_that_means_nothing_or_several_things(shop, name, message):
    shop.code.commit({"src/more.rs": "pub fn other() {}\n"})
    assert message in shop.run("show", name, exit_code=2).stderr
