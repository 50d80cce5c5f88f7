import json

import pytest
from click.testing import CliRunner

from stilltrue.cli.main import stilltrue
from tests.world import note

ABOUT_DRAIN = [
    ("Cap.md", "exact"),
    ("Type.md", "enclosing"),
    ("File.md", "enclosing"),
    ("Folder.md", "enclosing"),
    ("Old.md", "exact"),
]


def matches(found):
    return [(each["path"], each["refs"][0]["match"]) for each in found["notes"]]


@pytest.fixture
def ask(shop, monkeypatch):
    """With no flags, from a folder."""
    monkeypatch.setenv("STILLTRUE_VAULT", str(shop.vault.path))

    def ask(folder, *reference):
        monkeypatch.chdir(folder)
        result = CliRunner().invoke(stilltrue, ["notes-for", *reference, "--json"])
        assert result.exit_code == 0, result.output
        return matches(json.loads(result.stdout))

    return ask


@pytest.mark.parametrize(
    "reference", ["src/queue.rs::drain", "./src/queue.rs::Queue#drain", "src/queue.rs:7", "Queue::drain"]
)
def test_a_symbol_closest_first_and_retired_last(shop, ask, reference):
    assert ask(shop.code.path, reference) == ABOUT_DRAIN


def test_a_line_in_no_symbol_means_its_file_from_anywhere(world, monkeypatch):
    world.code.commit({"a.py": "import os\n\n\ndef f(): pass\n"})
    world.vault.commit({"File.md": note("a.py")})
    assert matches(world.json("notes-for", "code:a.py:1")) == [("File.md", "exact")]
    monkeypatch.chdir(world.code.path)
    assert matches(world.json("notes-for", "a.py:1")) == [("File.md", "exact")]


def test_from_a_subfolder_a_worktree_another_clone_and_outside(shop, ask, tmp_path):
    shop.code.git("worktree", "add", "-q", str(tmp_path / "topic"))
    shop.code.clone(tmp_path / "checkout")
    for root in (shop.code.path, tmp_path / "topic", tmp_path / "checkout"):
        assert ask(root / "src", "queue.rs::drain") == ask(root / "src", "src/queue.rs::drain") == ABOUT_DRAIN
    assert ask(tmp_path, f"{shop.code.path}/src/queue.rs::drain") == ABOUT_DRAIN
    assert ask(tmp_path, "code:src/queue.rs::drain") == ABOUT_DRAIN


def test_a_type_a_file_and_a_folder_take_in_their_members(shop, ask):
    members = [("Cap.md", "member"), ("Push.md", "member")]
    assert ask(shop.code.path, "src/queue.rs::Queue")[:3] == [("Type.md", "exact"), *members]
    assert ask(shop.code.path, "src/queue.rs")[:3] == [("File.md", "exact"), *members]
    assert ask(shop.code.path / "src")[:2] == [("Folder.md", "exact"), members[0]]
    assert ask(shop.code.path, "src/other.rs") == [("Folder.md", "enclosing")]
    assert ask(shop.code.path, "README.md") == []


def test_a_deleted_file_still_has_its_notes(shop, ask):
    shop.code.commit({"src/queue.rs": None})
    assert ask(shop.code.path, "src/queue.rs::drain") == ABOUT_DRAIN


def test_neither_a_longer_name_nor_another_repo_matches(shop, ask):
    shop.vault.write(
        {"A.md": note("src2/a.rs", "src.rs"), "B.md": note({"repo": "else", "path": "src/queue.rs"})}
    )
    assert not {"A.md", "B.md"} & {path for path, _ in ask(shop.code.path, "src")}


def test_cap_unknown_code_and_unreadable_notes(shop):
    shop.vault.write({"Bad.md": "---\ncode_refs: @\n---\n"})
    found = shop.json("notes-for", "code:src/queue.rs::drain", "--limit", "2")
    assert (matches(found), found["omitted"], found["problems"][0]["path"]) == (ABOUT_DRAIN[:2], 3, "Bad.md")
    assert "src/qeue.rs" in shop.run("notes-for", "src/qeue.rs", exit_code=2).stderr
