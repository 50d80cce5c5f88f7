"""Every command reads a reference to code in the same way."""

import pytest

from stilltrue.code_reference import TypedPlace, parse_place, split_repo


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("src/q.rs", TypedPlace("src/q.rs")),
        ("src\\q.rs::Queue::drain", TypedPlace("src/q.rs", "Queue::drain")),
        ("Queue::drain", TypedPlace("Queue", "drain")),
        ("q.rs:L12-L14", TypedPlace("q.rs", line=12)),
        ("q.rs:12:5", TypedPlace("q.rs", line=12)),
    ],
)
def test_the_parts_of_a_place(text, place):
    assert parse_place(text) == place


@pytest.mark.parametrize("text", ["Queue::drain", "q.rs:12", "q.rs:L12", "src/q.rs:drain"])
def test_what_names_no_repo(text):
    assert split_repo(text) == (None, text)


def test_each_spelling_means_the_same_symbol_to_each_command(world):
    world.code.commit({"src/q.py": "def drain():\n    return 1\n\n\ndef main():\n    return drain()\n"})
    world.vault.commit({"A.md": "Text.\n"})
    for spelling in ("src/q.py::drain", "q.py#drain", "src/q.py:drain", "q.py#L2", "src/q.py:1-2"):
        reference = f"code:{spelling}"
        world.run("anchor", "A", reference, "--no-commit")
        assert [anchor["symbol"] for anchor in world.vault.properties("A.md")["code_refs"]] == ["drain"]
        assert "q.py::drain" in world.run("show", reference).stdout
        assert "main" in world.run("code", "callers", reference).stdout
