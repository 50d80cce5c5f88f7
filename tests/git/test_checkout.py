"""What a checkout says of HEAD is what git says, however the refs are stored and whenever it is asked."""

import os

import pytest

from stilltrue.git.checkout import Checkout
from tests.git.test_formats import DEFAULTS
from tests.world import Folder


def assert_agrees(checkout, folder, files):
    assert checkout.head() == folder.git("rev-parse", "HEAD")
    assert (checkout.branch() or "HEAD") == folder.git("rev-parse", "--symbolic-full-name", "HEAD")
    assert list(checkout.committed_blobs()) == files


@pytest.mark.parametrize(("variable", "value"), [("GIT_DEFAULT_HASH", "sha1"), *DEFAULTS])
def test_it_follows_head_as_that_moves(tmp_path, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    folder = Folder(tmp_path).init()
    checkout = Checkout.around(folder.path)
    assert (checkout.head(), checkout.branch(), checkout.committed_blobs()) == (None, "refs/heads/main", {})
    folder.commit({"a": "1"})
    assert_agrees(checkout, folder, ["a"])
    folder.git("pack-refs", "--all")
    assert_agrees(checkout, folder, ["a"])
    folder.git("switch", "-c", "topic/größe")
    folder.commit({"b": "2"})
    assert_agrees(checkout, folder, ["a", "b"])
    folder.git("switch", "--detach", "main")
    assert_agrees(checkout, folder, ["a"])
    folder.git("symbolic-ref", "refs/heads/alias", "refs/heads/topic/größe")
    folder.git("symbolic-ref", "HEAD", "refs/heads/alias")
    assert_agrees(checkout, folder, ["a", "b"])


def test_a_linked_worktree_has_a_head_of_its_own(world):
    world.vault.commit({"a": "1"})
    world.vault.git("worktree", "add", "-b", "side", str(world.path / "side"))
    side = Folder(world.path / "side")
    side.commit({"b": "2"})
    assert_agrees(Checkout.around(side.path), side, ["a", "b"])
    assert_agrees(Checkout.around(world.vault.path), world.vault, ["a"])


def test_git_decides_about_the_repository_of_another_user(world, monkeypatch):
    world.vault.commit({"a": "1"})
    monkeypatch.setattr(os, "geteuid", lambda: world.path.stat().st_uid + 1)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert Checkout.around(world.vault.path).head() is None
