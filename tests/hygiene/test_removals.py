import subprocess

import pytest

from tests.world import Folder, World

TEXT = "".join(f"A line of some length, number {number}.\n" for number in range(20))


def restore(world, deletion):
    subprocess.run(deletion["restore"], shell=True, cwd=world.vault.path, check=True)


@pytest.mark.parametrize("subfolder", ["", "docs"])
def test_a_deleted_folder_is_restored_whole(tmp_path, subfolder):
    repo = Folder(tmp_path / "repo").init()
    world = World(tmp_path, vault=Folder(repo.path / subfolder))
    project = {"p/api/Design.md": TEXT, "p/api/deep/Unlinked.md": "u", "p/api/it's [é].md": "i"}
    world.vault.commit({"Home.md": "[[Design]] [x](<it's [é].md>) [[Never]]", "p/web/w.md": "", **project})
    before = world.vault.contents()
    world.vault.git("rm", "-rq", "p/api")
    commit = world.vault.commit(message="vault backup", day="2026-03-04")
    world.vault.commit({"later.md": ""})
    (deletion,) = world.json("hygiene")["deleted"]
    assert commit.startswith(deletion["commit"])
    assert (deletion["date"], deletion["subject"]) == ("2026-03-04", "vault backup")
    assert [file["path"] for file in deletion["files"]] == ["p/api/Design.md", "p/api/it's [é].md"]
    restore(world, deletion)
    assert world.vault.contents() == before | {"later.md": b""}
    assert world.json("hygiene")["deleted"] == []


def test_restoring_touches_nothing_else(world):
    world.vault.commit({"Home.md": "[x](<[a].md>)", "[a].md": TEXT, "a.md": "old"})
    world.vault.commit({"[a].md": None, "a.md": "new"})
    restore(world, world.json("hygiene")["deleted"][0])
    assert (world.vault.read("[a].md"), world.vault.read("a.md")) == (TEXT, "new")


def test_a_rename_is_no_deletion_and_names_the_target(world):
    world.vault.git("config", "diff.renames", "false")
    world.vault.commit({"Home.md": "[[Old]]", "Old.md": TEXT})
    world.vault.commit({"Old.md": None, "x/Unlike.md": TEXT + "More.\n"})
    report = world.json("hygiene")
    assert (report["deleted"], report["unresolved"][0]["likely_target"]) == ([], "x/Unlike.md")


def test_a_folder_that_was_moved_is_not_restored_beside_itself(world):
    world.vault.commit({"Home.md": "[[Lost]]", "old/Kept.md": TEXT, "old/Lost.md": "lost"})
    world.vault.git("rm", "-rq", "old")
    world.vault.commit({"new/Kept.md": TEXT})
    assert world.json("hygiene")["deleted"][0]["restore"].endswith(" -- old/Lost.md")


def test_a_move_to_the_trash_is_a_deletion(world):
    world.vault.commit({"Home.md": "[[Old]]", "Old.md": TEXT})
    world.vault.commit({"Old.md": None, ".trash/Old.md": TEXT})
    assert world.json("hygiene")["deleted"][0]["files"] == [{"path": "Old.md", "sources": ["Home.md"]}]


def test_the_last_deletion_counts_and_an_uncommitted_one_does_not(world):
    world.vault.commit({"Home.md": "[[A]] [[B]]", "A.md": "first", "B.md": "b"})
    world.vault.commit({"A.md": None, "B.md": None})
    world.vault.commit({"A.md": "second", "B.md": "b"})
    world.vault.write({"A.md": None})
    world.vault.git("commit", "-qam", "", "--allow-empty-message")
    world.vault.write({"B.md": None})
    (deletion,) = world.json("hygiene")["deleted"]
    restore(world, deletion)
    assert world.vault.read("A.md") == "second"


def test_deletions_around_a_merge(world):
    vault = world.vault
    vault.commit({"Home.md": "[[Side]] [[Dropped]]", "Side.md": TEXT})
    vault.git("switch", "-qc", "laptop")
    on_the_side = vault.commit({"Side.md": None, "Dropped.md": "dropped"})
    vault.git("switch", "-q", "main")
    vault.commit({"other.md": ""})
    vault.git("merge", "-q", "--no-commit", "laptop")
    merge = vault.commit({"Dropped.md": None})
    deleted = world.json("hygiene")["deleted"]
    assert {row["files"][0]["path"]: row["commit"] for row in deleted} == {
        "Side.md": on_the_side[:12],
        "Dropped.md": merge[:12],
    }
    for deletion in deleted:
        restore(world, deletion)
    assert (vault.read("Side.md"), vault.read("Dropped.md")) == (TEXT, "dropped")


def test_a_vault_without_git(tmp_path):
    world = World(tmp_path, vault=Folder(tmp_path / "plain"))
    world.vault.write({"a.md": "[[Ghost]]"})
    assert world.json("hygiene", exit_code=0)["deleted"] == []


@pytest.mark.parametrize("then", [("pack-refs", "--all"), ("checkout", "--detach"), ("status",)])
def test_a_new_commit_is_noticed_wherever_git_keeps_head(world, then):
    world.vault.commit({"a.md": "[[b]]", "b.md": "Text."})
    world.vault.git(*then)
    world.vault.write({"b.md": None})
    assert world.json("hygiene")["deleted"] == []
    commit = world.vault.commit()
    world.vault.git(*then)
    assert [row["commit"] for row in world.json("hygiene")["deleted"]] == [commit[:12]]
