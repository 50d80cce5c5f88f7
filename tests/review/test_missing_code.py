"""Accepting that an anchor's code is gone does not end the watch."""

import pytest

from tests.review.scene import tick
from tests.review.test_doubts import callout, settled
from tests.world import World, note


def code(value=None):
    drain = f"def drain(x):\n    return x + {value}\n\n\n" if value else ""
    return {"m.py": drain + "KEPT = 1\n"}


@pytest.fixture
def accepted(world):
    world.code.commit(code(1))
    world.vault.commit({"a.md": note("m.py::drain")})
    settled(world)
    world.code.commit(code())
    settled(world)
    tick(world)
    assert settled(world)["status"] == "active"
    return world


def test_it_flags_when_the_code_comes_back_changed(accepted):
    accepted.code.commit(code(99))
    assert settled(accepted)["stale_reason"] == "code_changed" and "drain" in callout(accepted)
    tick(accepted)
    assert "missing" not in settled(accepted)["code_refs"][0]


def test_code_that_comes_back_as_it_was_is_watched_again(accepted):
    accepted.code.commit(code(1))
    assert settled(accepted)["status"] == "active" and accepted.json("status")["sound"] == 1
    accepted.code.commit(code())
    assert settled(accepted)["stale_reason"] == "symbol_missing"


def test_a_clone_from_before_the_loss_leaves_the_acceptance_alone(accepted, tmp_path):
    behind = World(tmp_path / "b", accepted.vault, accepted.code.clone(tmp_path / "b/repos/code"))
    behind.code.git("reset", "-q", "--hard", "HEAD~")
    behind.code.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert "missing" in settled(behind)["code_refs"][0]


def test_a_note_that_nothing_watches_is_not_counted_as_watched(accepted):
    muted = note({"path": "m.py", "watch": "none"})
    accepted.vault.commit({"muted.md": muted, "invalid.md": note({"path": "/etc"})})
    status = accepted.json("status")
    assert (status["watched"], status["sound"], status["unwatched"]) == (0, 0, 2)
    accepted.run("reconcile", exit_code=None)
    assert accepted.vault.read("muted.md") == muted
