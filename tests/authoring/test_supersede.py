import pytest

from tests.world import note


def test_both_notes_in_one_commit_and_no_other_byte(world):
    old = b"---\r\nStatus: 'active' # why\r\nsuperseded_by:\r\nupdated: 2026-01-01\r\n---\r\nText.\r\n"
    world.vault.commit({"Old.md": old, "x/New.md": "No frontmatter."})
    assert "+supersedes" in world.run("supersede", "Old", "New", "--dry-run").stdout
    assert world.json("supersede", "Old", "New")["written"] == ["Old.md", "x/New.md"]
    assert world.vault.contents() == {
        "Old.md": old.replace(b"active", b"superseded").replace(b"_by:", b'_by: "[[New]]"'),
        "x/New.md": b'---\nsupersedes: "[[Old]]"\n---\nNo frontmatter.',
    }
    world.run("lint")
    assert "already" in world.run("supersede", "Old", "New").stdout
    assert world.vault.git("rev-list", "--count", "HEAD") == "2"
    assert world.vault.git("status", "--porcelain") == ""


def test_links_open_the_right_one_of_colliding_names(world):
    world.vault.commit({"Plan.md": "", "a/Plan.md": "", "b/Plan.md": ""})
    world.run("supersede", "a/Plan", "b/Plan")
    assert world.vault.properties("a/Plan.md")["superseded_by"] == "[[b/Plan]]"
    assert world.vault.properties("b/Plan.md")["supersedes"] == "[[a/Plan]]"


@pytest.mark.parametrize("earlier", ['"[[A, B]]"', "[[A, B]]", '["[[A, B]]"]', '\n  - "[[A, B]]"'])
def test_keeps_earlier_predecessors(world, earlier):
    world.vault.commit({"A, B.md": "", "Old.md": "", "New.md": note(supersedes=earlier)})
    world.run("supersede", "Old", "New")
    assert world.vault.properties("New.md")["supersedes"] == ["[[A, B]]", "[[Old]]"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("D", "D", "itself"),
        ("C", "A", "circle"),
        ("A", "D", "already superseded by `B.md`"),
        ("D", "Bad", "Bad.md:2"),
        ("D", "C# port", "No link can open"),
        ("D", "Templates/T", "template"),
    ],
)
def test_refuses_and_writes_nothing(world, old, new, cause):
    world.vault.commit(
        {
            "A.md": note(status="superseded", superseded_by='"[[B]]"'),
            "C.md": "- supersedes [[B]]",
            "Bad.md": "---\na: @b\n---\n",
            **dict.fromkeys(("B.md", "D.md", "C# port.md", "Templates/T.md"), ""),
        }
    )
    before = world.vault.contents()
    assert cause in world.run("supersede", old, new, exit_code=2).stderr
    assert world.vault.contents() == before


def test_a_stale_note_loses_its_marks_and_keeps_its_pin(world):
    world.code.commit({"a.rs": "fn f() { one() }"})
    world.vault.commit({"Old.md": note("a.rs::f"), "New.md": ""})
    world.run("reconcile")
    pinned = world.vault.read("Old.md")
    world.code.commit({"a.rs": "fn f() { two() }"})
    world.run("reconcile")
    assert world.vault.properties("Old.md")["status"] == "stale"
    world.run("supersede", "Old", "New")
    retired = pinned.replace("active", "superseded").replace("\n---\n", '\nsuperseded_by: "[[New]]"\n---\n')
    assert world.vault.read("Old.md") == retired
