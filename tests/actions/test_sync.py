"""A server on --sync and two laptops, around one bare remote for the vault and one for the code."""

import shutil

import pytest

from stilltrue.cache import cache_folder
from tests.review.scene import DRAIN, PUSH, capped, status, tick
from tests.world import Folder, World, note


@pytest.fixture
def remotes(world):
    world.code.commit(capped(100))
    world.vault.commit({"a.md": note(DRAIN), "b.md": note(PUSH), ".stilltrue.toml": "reverify_days = 30\n"})
    return World(
        world.path / "remotes",
        world.vault.clone(world.path / "remotes" / "vault.git", "--bare"),
        world.code.clone(world.path / "remotes" / "code.git", "--bare"),
    )


def machine(remotes, name, *code_options):
    path = remotes.path.parent / name
    return World(
        path, remotes.vault.clone(path / "vault"), remotes.code.clone(path / "repos/code", *code_options)
    )


def back_up(laptop):
    """As obsidian-git does."""
    laptop.vault.git("add", "-A")
    if laptop.vault.git("status", "--porcelain"):
        laptop.vault.git("commit", "-qm", "vault backup")
    laptop.vault.git("pull", "-q", "--no-rebase")
    laptop.vault.git("push", "-q")


def statuses_of(remotes):
    """Each change of the note's status, over every commit that any machine made."""
    commits = remotes.vault.git("rev-list", "--reverse", "--topo-order", "--no-merges", "main", "--", "a.md")
    seen = [
        "stale" if "status: stale" in remotes.vault.git("show", f"{c}:a.md") else "active"
        for c in commits.split()
    ]
    return [now for before, now in zip([None, *seen], seen, strict=False) if now != before]


@pytest.mark.long
def test_three_machines_lose_no_edit_and_never_flap(remotes):
    server, behind, working = (machine(remotes, name) for name in ("server", "behind", "working"))
    written = []

    def round_of_runs():
        for name, laptop in (("behind", behind), ("working", working)):
            written.append(f"Edit {len(written)} on {name}.")
            back_up(laptop)
            laptop.vault.write({"b.md": laptop.vault.read("b.md") + written[-1] + "\n"})
            server.run("reconcile", "--sync")
            laptop.run("reconcile")
            back_up(laptop)
        back_up(behind)
        return {status(behind), status(working)}

    server.run("reconcile", "--sync")
    assert round_of_runs() == {"active"}
    working.code.commit(capped(500))
    working.code.git("push", "-q")
    working.code.git("switch", "-qc", "feature")
    working.code.commit(capped(900))
    server.run("reconcile", "--sync")
    assert round_of_runs() == round_of_runs() == {"stale"}

    tick(behind)
    back_up(behind)
    server.run("reconcile", "--sync")
    assert "status: active" in remotes.vault.git("show", "main:a.md")
    assert round_of_runs() == round_of_runs() == {"active"}
    assert statuses_of(remotes) == ["active", "stale", "active"]
    assert remotes.vault.git("show", "main:b.md").endswith("\n".join(written))


@pytest.mark.long
def test_the_servers_own_checkout_is_never_touched(remotes):
    server = machine(remotes, "server")
    server.vault.write({"a.md": "half-typed", "new.md": "untracked"})
    (server.vault.path / ".git" / "MERGE_HEAD").write_text(server.vault.git("rev-parse", "HEAD"))
    before = server.vault.contents(), server.vault.git("for-each-ref")
    assert "Pushed" in server.run("reconcile", "--sync").stdout
    assert (server.vault.contents(), server.vault.git("for-each-ref")) == before
    assert "pin: v1:" in remotes.vault.git("show", "main:a.md")


@pytest.mark.long
def test_a_refused_push_is_redone_on_the_new_head(remotes, home):
    server, laptop = machine(remotes, "server"), machine(remotes, "laptop")
    laptop.vault.commit({"a.md": note(DRAIN, body="Pushed first.\n")})
    hook = home / "hooks" / "post-commit"
    hook.parent.mkdir()
    hook.write_text(
        f'#!/bin/sh\nrm "$0"\nenv -u GIT_DIR -u GIT_INDEX_FILE git -C {laptop.vault.path} push -q\n'
    )
    hook.chmod(0o755)
    laptop.vault.git("config", "--global", "core.hooksPath", str(hook.parent))
    server.run("reconcile", "--sync")
    assert remotes.vault.git("rev-parse", "main~") == laptop.vault.git("rev-parse", "HEAD")
    assert "pin: v1:" in remotes.vault.git("show", "main:a.md")
    assert remotes.vault.git("show", "main:a.md").endswith("Pushed first.")


@pytest.mark.long
def test_a_push_that_is_not_allowed_says_so(remotes):
    hook = remotes.vault.path / "hooks" / "pre-receive"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text("#!/bin/sh\necho read-only key >&2\nexit 1\n")
    hook.chmod(0o755)
    assert "read-only key" in machine(remotes, "server").run("reconcile", "--sync", exit_code=2).stderr


@pytest.mark.long
@pytest.mark.parametrize("option", ["--bare", "--mirror"])
def test_bare_code_clones_are_fetched(remotes, option):
    server, laptop = machine(remotes, "server", option), machine(remotes, "laptop")
    server.run("reconcile", "--sync")
    laptop.code.commit(capped(500))
    laptop.code.git("push", "-q")
    server.run("reconcile", "--sync")
    assert statuses_of(remotes) == ["active", "stale"]


@pytest.mark.long
@pytest.mark.parametrize("options", [(), ("--bare",)])
def test_a_renamed_default_branch_is_followed(remotes, options):
    server, laptop = machine(remotes, "server", *options), machine(remotes, "laptop")
    server.run("reconcile", "--sync")
    remotes.code.git("branch", "-m", "main", "develop")
    laptop.code.commit(capped(500))
    laptop.code.git("push", "-q", "origin", "HEAD:develop")
    server.run("reconcile", "--sync")
    assert statuses_of(remotes) == ["active", "stale"]


@pytest.mark.long
def test_a_mirror_whose_branch_has_left_its_remote_follows_it_or_says_so(remotes):
    server = machine(remotes, "server", "--mirror")
    remotes.code.git("branch", "-m", "main", "develop")
    said = server.run("reconcile", "--sync").stderr
    follows = server.code.git("symbolic-ref", "--short", "HEAD") == "develop"  # a newer git's fetch does that
    assert ("`main`, which was not found at its remote" in said) != follows


@pytest.mark.long
@pytest.mark.parametrize("damaged", ["index.lock", "HEAD", "index"])
def test_a_damaged_private_clone_is_replaced(remotes, damaged):
    server = machine(remotes, "server")
    server.run("reconcile", "--sync", "--dry-run")
    assert "pin:" not in remotes.vault.git("show", "main:a.md")
    [git_dir] = cache_folder().glob("clones/*/vault/.git")
    (git_dir / damaged).write_text("garbage")
    server.run("reconcile", "--sync")
    assert "pin:" in remotes.vault.git("show", "main:a.md")


@pytest.mark.long
def test_unreachable_remotes(remotes):
    server = machine(remotes, "server")
    shutil.rmtree(remotes.code.path)
    assert "as it was last fetched" in server.run("reconcile", "--sync").stderr
    shutil.rmtree(remotes.vault.path)
    assert "cannot be reached" in server.run("reconcile", "--sync", exit_code=2).stderr


def test_a_vault_with_no_remote_is_refused(world):
    world.vault.commit()
    assert "set-upstream" in world.run("reconcile", "--sync", exit_code=2).stderr
    world.vault = Folder(world.path / "plain")
    assert "needs a git clone" in world.run("reconcile", "--sync", exit_code=2).stderr
