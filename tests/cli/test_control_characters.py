"""Nothing that a note, a file name or a commit holds may steer the terminal."""

import pytest

from tests.world import note

TITLE = "\x1b]0;owned\x07"  # click strips colours from what is piped, but not this
NAME = f"n{TITLE}\x9b2J.md"


@pytest.mark.parametrize(
    "command",
    [
        ["accept", "n"],
        ["check", "--github"],
        ["lint", "--github"],
        ["queue", "--project", TITLE],
        ["queue", NAME],
        ["diff", NAME],
        ["hygiene"],
        ["review"],
    ],
)
def test_no_control_character_is_printed(world, monkeypatch, command):
    world.code.commit({"a.py": "def f(): pass\n"})
    body = f"{TITLE} <http://a/%1B]0;owned%07> [[{TITLE}]]\n"
    world.vault.commit(
        {NAME: note("a.py::f", body=body), f"b/{NAME}": note("a.py::g", body=body, verified="soon")}
    )
    world.run("reconcile")
    world.code.commit({"a.py": f"def f(): '{TITLE}'\n"}, TITLE)
    world.run("reconcile")
    monkeypatch.setenv("FORCE_COLOR", "1")
    output = world.run(*command, exit_code=None, input="k\nk\n").output
    assert output and not any(sign in output for sign in ("\x1b]0", "\x07", "\x9b"))


def test_a_line_break_in_the_name_of_a_source_file_starts_no_row(world):
    world.code.commit({"a\nb.py": "def drain_all(): pass\n"})
    assert "a b.py:1" in world.run("code", "find", "drain_all", "--repo", "code").stdout
