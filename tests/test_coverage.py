"""A run that could judge nothing is no all-clear."""

import shutil

import pytest

from tests.prose.story import tell
from tests.world import Folder, World, note

CODE = {"queue.py": "def drain_all():\n    pass\n\n\nclass Scheduler:\n    pass\n"}
TEXT = "---\nrepo: code\n---\nOn shutdown it calls `drain_all`.\n"
RUNS = ["audit", "audit --json", "audit --github", "check", "check --json", "check --github", "reconcile"]


def assert_blind(world, runs, remedy):
    for run in runs:
        result = world.run(*run.split(), exit_code=2)
        assert remedy in result.stderr.splitlines()[-1]
        assert "No doubt" not in result.output
        assert "No firm doubt" not in result.output


def test_a_shallow_clone_of_the_code_or_of_the_vault(world):
    tell(world, CODE, TEXT, {"queue.py": "\n"})
    code = world.code.clone(world.path / "ci" / "repos" / "code", "--depth=1")
    assert_blind(World(world.path / "ci", world.vault, code), RUNS, "git fetch --unshallow")
    vault = world.vault.clone(world.path / "shallow", "--depth=1")
    assert_blind(World(world.path, vault, world.code), ["audit", "check"], "git fetch --unshallow")


def test_a_vault_without_git_and_a_partial_clone_that_cannot_fetch(world):
    tell(world, CODE, TEXT, {"queue.py": "\n"})
    world.code.git("config", "uploadpack.allowFilter", "true")
    code = world.code.clone(world.path / "ci" / "repos" / "code", "--filter=blob:none")
    code.git("remote", "set-url", "origin", str(world.path / "nowhere"))
    assert_blind(World(world.path / "ci", world.vault, code), ["audit", "check"], "Fetch it")
    shutil.rmtree(world.vault.path / ".git")
    assert_blind(world, ["audit", "check"], "Commit the vault")


@pytest.mark.parametrize("text", [TEXT, TEXT.replace("drain_all", "drain()"), note("queue.py::drain_all")])
def test_no_repos(world, text, monkeypatch):
    tell(world, CODE, text, {})
    shutil.rmtree(world.code.path)
    monkeypatch.chdir(world.vault.path)
    assert_blind(world, ["check", "reconcile --json", "impact", "impact --json"], "--repos")


def test_a_part_is_counted_in_the_last_line(world):
    tell(world, CODE, TEXT, {})
    world.vault.commit({"Feed.md": TEXT.replace("code", "feed"), "Tea.md": "Milk first.\n"})
    for run in RUNS:
        assert "1 of 2 notes" in world.run(*run.split()).output.splitlines()[-1]
    assert world.json("audit")["coverage"]["notes"] == {"judged": 1, "total": 2}


def test_a_vault_that_names_no_code_is_no_error(world, monkeypatch):
    world.vault.commit({"Tea.md": "Say `please`, and see [the cups](Cups.md).\n", "Cups.md": "Blue.\n"})
    shutil.rmtree(world.code.path)
    vault = world.vault.clone(world.path / "shallow", "--depth=1")
    monkeypatch.chdir(vault.path)
    for run in ("audit", "check", "reconcile", "impact"):
        assert "Judged" not in World(world.path, vault, world.code).run(run).output


def test_a_submodule_that_is_not_checked_out_is_named_with_the_remedy(world):
    tell(world, CODE, TEXT, {})
    team = Folder(world.path / "team").init()
    team.commit({"Team.md": TEXT})
    world.vault.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(team.path))
    world.vault.commit()
    assert "Judged" not in world.run("audit").output
    world.vault.git("submodule", "deinit", "-f", "team")
    said = "Judged only a part of the vault: the submodule team is not checked out. "
    for run in ("audit", "check", "reconcile"):
        assert said + "Run `git submodule update --init`" in world.run(run).output.splitlines()[-1]
    assert said in world.run("status").stderr
    assert world.json("check")["coverage"]["absent_submodules"] == ["team"]
    assert said not in world.run("audit", "Note").output + world.run("check", "Note").output
    server = World(world.path, world.vault.clone(world.path / "server"), world.code)
    assert said + "Run without --sync" in server.run("reconcile", "--sync", "--dry-run").output
    world.vault.commit({".stilltrue.toml": 'exclude = ["team/"]\n'})
    assert said not in world.run("audit").output
