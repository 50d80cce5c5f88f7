"""Files that git is told to overlook, a sparse checkout, and a detached HEAD."""

import pytest

from tests.world import Folder, note

MARKS = ["--skip-worktree", "--assume-unchanged"]


@pytest.fixture
def world(world):
    world.code.commit({"a.py": "def f(): pass\n"})
    notes = {"Old.md": note("a.py::f", tags="[red]"), "Hub.md": "[[Old]]\n", "far/Kept.md": "precious\n"}
    world.vault.commit({**notes, ".obsidian/app.json": "{}"})
    return world


def refusal(world, *command):
    """Its message, once it is known that nothing was written or committed."""
    before = world.vault.contents(), world.vault.git("rev-parse", "HEAD")
    message = world.run(*command, exit_code=2).stderr
    assert (world.vault.contents(), world.vault.git("rev-parse", "HEAD")) == before
    return message


@pytest.mark.parametrize("mark", MARKS)
@pytest.mark.parametrize("path", ["Old.md", "Hub.md"])
def test_a_rename_commits_no_hidden_edit(world, mark, path):
    world.vault.git("update-index", mark, path)
    world.vault.write({path: world.vault.read(path) + "private\n"})
    message = refusal(world, "migrate", "rename", "Old.md", "New.md", "--apply")
    assert "--no-skip-worktree" in message and path in message


@pytest.mark.parametrize("mark", MARKS)
def test_reconcile_writes_a_hidden_note_says_so_and_never_commits_it(world, mark):
    world.vault.git("update-index", mark, "Old.md")
    world.vault.edit("Old.md", "Text.", "private")
    assert "told to overlook" in world.run("reconcile").stderr
    assert "pin:" in world.vault.read("Old.md")
    world.vault.git("update-index", mark.replace("--", "--no-"), "Old.md")
    world.run("reconcile")
    assert "private" not in world.vault.git("log", "-p")


@pytest.mark.parametrize("target", ["far/Kept.md", "FAR/kept.md", "far/Kept.md/In.md"])
def test_a_rename_replaces_nothing_outside_a_sparse_checkout(world, target):
    world.vault.git("sparse-checkout", "set", ".obsidian")
    assert "outside this sparse" in refusal(world, "migrate", "rename", "Old.md", target, "--apply")


def test_a_new_note_replaces_nothing_outside_a_sparse_checkout(world):
    world.vault.git("sparse-checkout", "set", ".obsidian")
    assert "sparse-checkout add" in refusal(world, "new", "Kept", "--folder", "far")


@pytest.mark.parametrize("link", ["[[my plan]]", "[x](../My%20plan.md)"])
def test_a_rename_breaks_no_link_outside_a_sparse_checkout(world, link):
    world.vault.commit({"My plan.md": "Text.\n", "far/Links.md": link})
    world.vault.git("sparse-checkout", "set", ".obsidian")
    assert "far/Links.md" in refusal(world, "migrate", "rename", "My plan.md", "New.md", "--apply")


@pytest.mark.parametrize("target", ["New.md", "far/New.md"])
def test_a_rename_that_concerns_nothing_outside_is_made(world, target):
    world.vault.git("sparse-checkout", "set", ".obsidian")
    world.run("migrate", "rename", "Old.md", target, "--apply")
    tracked = world.vault.git("ls-tree", "-r", "--name-only", "HEAD").split()
    assert set(tracked) == {".obsidian/app.json", "Hub.md", target, "far/Kept.md"}


@pytest.mark.parametrize("command", ["reconcile", "migrate rename Old.md New.md --apply", "new X"])
def test_what_is_written_on_a_detached_head_is_committed_on_the_next_branch(world, command):
    world.run("reconcile", *(["--dry-run"] if command == "reconcile" else []))
    world.vault.git("switch", "-q", "--detach")
    assert world.run(*command.split()).stderr.count("git switch BRANCH") == 1
    assert world.vault.git("rev-list", "--count", "main..HEAD") == "0"
    assert world.vault.git("status", "--porcelain")
    world.vault.git("switch", "-q", "main")
    world.run("reconcile")
    assert not world.vault.git("status", "--porcelain")


def test_a_migration_on_a_detached_head_waits_for_a_commit_of_its_own(world):
    world.vault.git("switch", "-q", "--detach")
    assert "detached" in world.run("doctor", exit_code=None).output
    world.run("migrate", "rename", "Old.md", "New.md", "--apply")
    second = ("migrate", "rename", "far/Kept.md", "Near.md", "--apply")
    assert "earlier migration" in refusal(world, *second)
    world.vault.git("switch", "-q", "main")
    world.run(*second)
    first = world.vault.git("show", "--name-only", "--no-renames", "--format=", "HEAD~")
    assert first.split() == ["Hub.md", "New.md", "Old.md"]


def test_a_migration_that_is_thrown_away_holds_up_no_other(world):
    world.vault.git("switch", "-q", "--detach")
    world.run("migrate", "rename", "Old.md", "New.md", "--apply")
    world.vault.git("stash", "--include-untracked")
    world.run("migrate", "rename", "Old.md", "Other.md", "--apply")
    assert world.vault.read("Hub.md") == "[[Other]]\n"


def test_a_note_in_a_submodule_is_written_and_named(world):
    inner = Folder(world.vault.path / "stack").init()
    inner.commit({"deep/In.md": note("a.py::f")})
    world.vault.commit()
    warning = world.run("reconcile").stderr
    assert "repository of their own" in warning and "stack/deep/In.md" in warning and "Old.md" not in warning
    assert inner.git("diff", "--name-only") == "deep/In.md"


def test_a_note_waits_for_a_merge_in_its_submodule(world):
    inner = Folder(world.vault.path / "stack").init()
    inner.commit({"In.md": note("a.py::f")})
    inner.git("switch", "-qc", "side")
    inner.commit({"Other.md": "Text.\n"})
    inner.git("switch", "-q", "main")
    inner.git("merge", "-q", "--no-ff", "--no-commit", "side")
    assert "merge is under way in stack" in world.run("reconcile", exit_code=None).output
    assert inner.read("In.md") == note("a.py::f")
