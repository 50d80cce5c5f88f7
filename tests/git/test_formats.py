"""What git 3 makes the defaults: SHA-256 names, reftable, and bare repositories only where they are named."""

import shutil
import subprocess

import pytest

from stilltrue.git.process import Git
from tests.world import Folder, World, note

HAS_REFTABLE = b"--ref-format" in subprocess.run(["git", "init", "-h"], capture_output=True).stdout
needs_reftable = pytest.mark.skipif(not HAS_REFTABLE, reason="git 2.45 brought reftable")
DEFAULTS = [
    ("GIT_DEFAULT_HASH", "sha256"),
    pytest.param("GIT_DEFAULT_REF_FORMAT", "reftable", marks=needs_reftable),
]


def code(number):
    return {"src/a.py": f"def f():\n    return {number}\n", "src/logo.png": b"\0\xff"}


def pinned(path):
    world = World(path)
    world.code.commit(code(1))
    world.vault.commit({"n.md": note("src/a.py::f", "src")})
    world.run("reconcile")
    return world


def verdicts(world, *flags):
    return [ref["verdict"] for note in world.json("check", *flags)["notes"] for ref in note["refs"]]


@pytest.mark.parametrize(("variable", "value"), DEFAULTS)
def test_a_repo_is_judged(tmp_path, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    world = pinned(tmp_path)
    assert verdicts(world) == verdicts(world, "--worktree") == ["ok", "ok"]
    commit = world.code.commit(code(2))
    world.run("reconcile")
    assert verdicts(world) == ["code_changed", "code_changed"] and commit[:7] in world.vault.read("n.md")
    world.run("accept", "n.md")
    assert verdicts(world) == ["ok", "ok"] and not world.vault.git("status", "--porcelain")


@pytest.mark.parametrize("name", ["sha1", "sha256"])
def test_bytes_get_the_name_that_git_gives_them(tmp_path, name):
    folder = Folder(tmp_path)
    folder.git("init", f"--object-format={name}")
    folder.commit({"a": "text"})
    assert Git(tmp_path).blob_id(b"text") == folder.git("rev-parse", "HEAD:a")


@pytest.mark.long
@pytest.mark.parametrize("is_the_vaults", [True, False])
@pytest.mark.parametrize(("variable", "value"), DEFAULTS)
def test_a_server_syncs_a_vault_whose_format_is_not_its_default(
    tmp_path, monkeypatch, variable, value, is_the_vaults
):
    with monkeypatch.context() as earlier:
        if is_the_vaults:
            earlier.setenv(variable, value)
        world = pinned(tmp_path)
        remote = world.vault.clone(tmp_path / "remote.git", "--bare")
        server = World(tmp_path, remote.clone(tmp_path / "server"), world.code)
    if not is_the_vaults:
        monkeypatch.setenv(variable, value)
    for number, status in ((2, "stale"), (1, "active")):
        world.code.commit(code(number))
        server.run("reconcile", "--sync")
        assert f"status: {status}" in remote.git("show", "main:n.md")


@needs_reftable
@pytest.mark.parametrize("operation", ["cherry-pick", "revert"])
def test_an_operation_is_seen_with_reftable(tmp_path, monkeypatch, operation):
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")
    world = World(tmp_path)
    commits = [world.vault.commit({"a.txt": text}) for text in "123"]
    subprocess.run(["git", "-C", world.vault.path, operation, commits[1]], capture_output=True)
    assert f"git {operation} is under way" in world.run("reconcile", exit_code=2).stderr


def test_a_mirror_is_judged_where_bare_repositories_must_be_named(tmp_path):
    world = pinned(tmp_path)
    world.code.commit(code(2))
    world.code.clone(tmp_path / "repos/code.git", "--mirror")
    shutil.rmtree(world.code.path)
    world.vault.git("config", "--global", "safe.bareRepository", "explicit")
    assert verdicts(world) == ["code_changed", "code_changed"]


def test_a_bare_repository_that_came_inside_a_checkout_stays_refused(world):
    world.code.commit()
    inner = world.code.clone(world.vault.path / "vendor/inner.git", "--bare")
    world.vault.commit()
    world.vault.git("config", "--global", "safe.bareRepository", "explicit")
    is_enforced = subprocess.run(["git", "-C", inner.path, "rev-parse"], capture_output=True).returncode != 0
    assert (Git(inner.path).ask("rev-parse", "HEAD") is None) == is_enforced
