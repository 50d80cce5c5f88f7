import pytest

from tests.review.scene import DRAIN, QUEUE, anchor, capped, flag_note, verdicts
from tests.world import Folder, note


@pytest.mark.parametrize(
    "ref",
    [
        f"code:{DRAIN}",
        DRAIN,
        "queue.rs::drain",
        "src/queue.rs:7",
        "code:queue.rs#L7",
        "queue.rs:drain",
        "code:src/queue.rs#drain",
        "drain",
        "Queue.drain()",
    ],
)
def test_every_way_to_name_a_symbol_gives_the_same_pinned_anchor(world, ref):
    commit = world.code.commit(capped(100))
    world.vault.commit({"a.md": "No frontmatter yet.\n"})
    world.run("anchor", "a", ref)
    written = anchor(world)
    assert written.pop("pin").endswith(commit[:12])
    assert written == {"repo": "code", "path": "src/queue.rs", "symbol": "Queue::drain"}
    assert world.vault.read("a.md").endswith("---\nNo frontmatter yet.\n")
    assert world.vault.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("ref", "path"), [("Cargo.toml:1", "Cargo.toml"), ("src/", "src"), ("queue.rs", "src/queue.rs")]
)
def test_files_and_folders_are_watched_whole(world, ref, path):
    world.code.commit(capped(100) | {"Cargo.toml": "[package]\n"})
    world.vault.write({"a.md": "---\ncode_refs: {repo: code, path: src/queue.rs, symbol: push}\n---\n"})
    world.run("anchor", "a", ref)
    assert (anchor(world, 1)["path"], anchor(world, 1).get("symbol")) == (path, None)
    assert verdicts(world) == ["ok", "ok"]


def test_anchoring_again_does_not_restamp(world):
    flag_note(world)
    before = world.vault.read("a.md")
    assert "already" in world.run("anchor", "a", "drain").stdout
    assert world.vault.read("a.md") == before


def test_unmerged_code_is_pending(world):
    world.code.commit(capped(100))
    world.code.write({"src/new.rs": "fn fresh() {}\n"})
    world.vault.write({"a.md": note()})
    world.run("anchor", "a", "fresh", "--watch", "signature")
    assert set(anchor(world)) == {"repo", "path", "symbol", "watch", "pending"}


def test_ambiguity_is_listed_unless_the_notes_project_settles_it(world):
    world.code.commit(capped(100))
    Folder(world.path / "repos" / "other").init().commit({"lib.rs": QUEUE})
    world.vault.write({"a.md": note(), "b.md": note(project="other")})
    error = world.run("anchor", "a", "drain", exit_code=2).stderr
    assert f"code:{DRAIN}\n  other:lib.rs::Queue::drain" in error
    assert world.json("anchor", "b", "drain")["anchor"]["repo"] == "other"


@pytest.mark.parametrize(
    ("ref", "cause"),
    [
        ("nothing", "not found"),
        ("nope:a.rs", "no repo"),
        ("queue.rs:4", "in no symbol"),
        ("../../vault/a.md", "not found"),
    ],
)
def test_a_bad_reference_writes_nothing(world, ref, cause):
    world.code.commit(capped(100))
    world.vault.write({"a.md": note()})
    assert cause in world.run("anchor", "a", ref, exit_code=2).stderr
    assert world.vault.read("a.md") == note()
