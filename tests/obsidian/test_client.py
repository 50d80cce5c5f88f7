import json
import os

import pytest

from stilltrue.obsidian import client as module
from stilltrue.obsidian.client import Client, settled
from stilltrue.obsidian.replies import ObsidianError
from tests.obsidian.app import DISABLED, NOT_RUNNING

NOISE = (
    "\ufeff2026-03-30 10:11:12 Loading updated app package /x/obsidian-1.13.7.asar\r\n"
    "Your Obsidian installer is out of date. Please download the latest installer which includes better CLI "
    "support: https://obsidian.md/download\r\n"
)


@pytest.fixture
def client(app):
    return Client(app.program, app.root, "vault")


@pytest.mark.parametrize(
    ("reply", "cause", "said"),
    [
        (NOT_RUNNING, "not running", "Start the app"),
        (DISABLED, "disabled", "Settings > General > Advanced"),
        (NOISE + DISABLED, "disabled", "not enabled"),
        ("Vault not found.\n", "unknown vault", "Open folder as vault"),
        ('Error: Command "orphans" not found. Did you mean: a, b, c?\n', "unknown command", "Did you mean"),
        ('Error: File "X.md" not found.\n', "refused", "X.md"),
        ('Error: Folder "X" not found.\n', "refused", "Folder"),
        ('Error: "X" is a folder, not a file.\n', "refused", "is a folder"),
        (
            "Error: No active file. Use file=<name> or path=<path> to specify a file.\n",
            "refused",
            "No active",
        ),
        ("Error: Missing required parameter: to=<path>\nUsage: move to=<path>\n", "refused", "to=<path>"),
        ("Missing required parameter: name\n", "refused", "Missing"),
        ("Error: Destination file already exists!\n", "refused", "already exists"),
        ("Error: ENOENT: no such file or directory, rename 'a' -> 'b'\n", "refused", "ENOENT"),
        ("Error: Invalid number: abc\n", "refused", "abc"),
        ("Error: Invalid date format. Use YYYY-MM-DD\n", "refused", "date format"),
        ("Error: View not found: Stale\nAvailable views: A, B\n", "refused", "Available views: A, B"),
        ("Error: Base file not found: X.base\n", "refused", "X.base"),
        ("Error: Not a base file: X.md\n", "refused", "Not a base"),
        ("Error: Failed to parse base file: bad indent\n", "refused", "bad indent"),
        ("Error: Active file is not a base file: X.md\n", "refused", "Active file"),
        ("Error: File is not a markdown file.\n", "refused", "markdown"),
        ("Uncaught Exception: TypeError\n", "refused", "Restart"),
        ("", "garbled", "no answer"),
        ("\n", "garbled", "no answer"),
        (NOISE, "garbled", "no answer"),
        ({"stderr": "No usable sandbox!\n", "status": 133}, "garbled", "No usable sandbox!"),
        ({"stdout": "a.md\n", "status": 1}, "garbled", "status 1"),
        ("Keine verwaisten Dateien gefunden.\n", "garbled", "not understood"),
    ],
)
def test_a_failure_is_never_an_answer(app, client, reply, cause, said):
    app.reply("*", reply)
    with pytest.raises(ObsidianError) as raised:
        client.orphans()
    assert raised.value.cause == cause
    assert said in str(raised.value)


def test_sentences_mean_empty(app, client):
    app.reply("links", "No links found.\n")
    app.reply("backlinks", "No backlinks found.\n")
    app.reply("bases", "No base files found in vault\n")
    app.reply("base:query", "[]\n")
    assert client.unresolved() == client.orphans() == client.deadends() == client.bases() == []
    assert client.links("a.md") == ([], [])
    assert client.backlinks("a.md") == {}
    assert client.query_base("Q.base", "Stale") == []


def test_reads_each_shape(app, client):
    app.report(unresolved=[("Ghost", 3, "a/One.md, Two.md")], deadends=["é.md", "b.png"])
    app.reply("links", "a/One.md\nGhost (unresolved)\n")
    app.reply("backlinks", '[{"file":"a/One.md","count":"2"}]\n')
    app.reply("base:query", '[{"path": "a/One.md", "file name": "One", "tags": null}]\n')
    assert client.unresolved() == [("Ghost", 3, ("a/One.md", "Two.md"))]
    assert client.deadends() == ["é.md", "b.png"]
    assert client.links("-x.md") == (["a/One.md"], ["Ghost"])
    assert client.backlinks("a.md") == {"a/One.md": 2}
    assert client.query_base("Stale notes.base", "Stale")[0]["path"] == "a/One.md"
    assert app.calls[0] == ["vault=vault", "unresolved", "counts", "verbose", "format=json"]
    assert ["vault=vault", "links", "path=-x.md"] in app.calls
    assert app.calls[-1] == [
        "vault=vault",
        "base:query",
        "path=Stale notes.base",
        "view=Stale",
        "format=json",
    ]


def test_noise_and_stderr_are_no_failure(app, client):
    app.reply("orphans", {"stdout": NOISE + "a.md\r\nError: b.md\r\n", "stderr": "libva error\n"})
    app.reply("orphans total", NOISE + "2\r\n")
    assert client.orphans() == ["a.md", "Error: b.md"]


def test_paths_that_look_like_errors_or_lists(world, app, client):
    world.vault.write({"Error: disk full.md": "", "a.md, b.md": "", "Salt, fat.md": ""})
    app.report(unresolved=[("G", 3, "a.md, b.md, Salt, fat.md, c.canvas")], orphans=["Error: disk full.md"])
    assert client.orphans() == ["Error: disk full.md"]
    assert client.unresolved()[0].sources == ("a.md, b.md", "Salt, fat.md", "c.canvas")


def test_a_list_that_was_cut_short_is_refused(app, client):
    app.reply("orphans", "a.md\n")
    app.reply("orphans total", "2\n")
    with pytest.raises(ObsidianError, match="listed 1 rows but counts 2"):
        client.orphans()
    app.reply("unresolved", '[{"link": "Ghost", "cou')
    with pytest.raises(ObsidianError, match="not understood"):
        client.unresolved()


def test_a_read_is_tried_again_while_the_window_opens(app, client):
    app.reply("links", 'Error: Command "links" not found.\n', "b.md\n")
    assert client.links("a.md") == (["b.md"], [])


def test_a_new_base_is_awaited(world, app, client):
    world.vault.write({"Q.base": "views: []"})
    app.reply("base:query", "Error: Base file not found: Q.base\n", json.dumps([{"path": "a.md"}]))
    app.reply("bases", "No base files found in vault\n", "Q.base\n")
    assert client.query_base("Q.base", "Stale") == [{"path": "a.md"}]


def test_rename_and_move(app, client):
    app.reply("rename", "Renamed: a/Old.md -> a/v1.2.md\n")
    app.reply("move", "Moved: a/v1.2.md -> b/New.md\n")
    client.rename("a/Old.md", "v1.2.md")
    client.move("a/v1.2.md", "b/New.md")
    assert [call[1:] for call in app.calls] == [
        ["rename", "path=a/Old.md", "name=v1.2.md"],
        ["move", "path=a/v1.2.md", "to=b/New.md"],
    ]


@pytest.mark.parametrize("reply", ['Error: Command "move" not found.\n', "", "Done\n"])
def test_a_write_is_never_tried_again(app, client, reply):
    app.reply("move", reply, "Moved: a.md -> b.md\n")
    with pytest.raises(ObsidianError):
        client.move("a.md", "b.md")
    assert len(app.calls) == 1


@pytest.mark.parametrize("path", ["", "../a.md", "/a.md", "a\n.md", "a\0.md", "a" * 4000])
def test_unsafe_paths_are_not_sent(app, client, path):
    with pytest.raises(ObsidianError):
        client.move(path, "b.md")
    assert app.calls == []


@pytest.fixture
def pipe(tmp_path):
    """A named pipe that reads as ended only once the stand-in's child is dead."""
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as file:
        yield file


@pytest.mark.long
def test_a_timeout_kills_the_children_too(app, client, monkeypatch, tmp_path, pipe):
    monkeypatch.setattr(module, "CALL_SECONDS", 1.5)
    app.reply("links", {"sleep": 600, "child": str(tmp_path / "pipe"), "child_seconds": 600})
    with pytest.raises(ObsidianError, match="timed out"):
        client.links("a.md")
    os.set_blocking(pipe.fileno(), True)
    assert pipe.read() == b"started"


def test_a_child_that_keeps_stdout_open_holds_nothing_up(app, client, tmp_path, pipe):
    app.reply("links", {"stdout": "b.md\n", "child": str(tmp_path / "pipe"), "child_seconds": 5})
    assert client.links("a.md") == (["b.md"], [])
    pipe.read(100)
    assert pipe.read(100) != b"", "the child is still alive"


def test_our_input_is_not_swallowed(app, client):
    reading, writing = os.pipe()
    os.write(writing, b"ours")
    os.close(writing)
    saved = os.dup(0)
    os.dup2(reading, 0)
    try:
        client.vault_path()
    finally:
        os.dup2(saved, 0)
        os.close(saved)
    assert os.read(reading, 10) == b"ours"
    os.close(reading)


@pytest.mark.parametrize(
    ("answers", "taken", "asked"), [("e", "e", 1), ("ooe", "e", 3), ("xxx", "x", 3), ("oxyy", "y", 4)]
)
def test_a_lagging_index_is_asked_until_it_settles(app, answers, taken, asked):
    remaining = list(answers)
    assert settled(lambda: remaining.pop(0), "e") == taken
    assert len(answers) - len(remaining) == asked


def test_an_index_that_never_settles_is_a_failure(app):
    with pytest.raises(ObsidianError, match="keep changing"):
        settled(iter(range(9)).__next__, -1)


def test_a_name_goes_to_the_app_with_its_accents_composed(app, client):
    app.reply("move", "Moved: a -> b\n")
    client.move("Cafe\u0301.md", "e\u0301/Cafe\u0301.md")
    assert app.calls[-1][2:] == ["path=Caf\u00e9.md", "to=\u00e9/Caf\u00e9.md"]
