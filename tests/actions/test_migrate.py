"""Renames through Obsidian. The stand-in answers, and each test does to the files what the app would."""

import json

import pytest

from stilltrue.obsidian.client import Client
from tests.changes.test_transaction import Killed, recover
from tests.obsidian.app import App

BEFORE = {
    ".obsidian/app.json": b'{"alwaysUpdateLinks": true}',
    "a/Old.md": b"Text\n",
    "s.md": b'---\nup: ["[[Old]]"] # mine\n---\n[[a/Old]] [Old](a/Old.md#H) [[Old|see]]\n',
    "m.canvas": b'{"nodes": [{"type": "file", "file": "a/Old.md"}]}',
}
PLANNED = {
    ".obsidian/app.json": BEFORE[".obsidian/app.json"],
    "a/New.md": b"Text\n",
    "s.md": BEFORE["s.md"].replace(b"[[Old", b"[[New").replace(b"a/Old", b"a/New"),
    "m.canvas": BEFORE["m.canvas"].replace(b"Old", b"New"),
}
IN_THE_APPS_STYLE = {
    "a/Old.md": None,
    "a/New.md": b"Text\n",
    "s.md": b'---\nup:\n  - "[[New]]"\n---\n[[New]] [New](New.md#H) [[New|see]]\n',
    "m.canvas": json.dumps(json.loads(PLANNED["m.canvas"]), indent="\t").encode(),
}


@pytest.fixture
def app(world, monkeypatch):
    """`app.does` is written to the vault after each rename or move, and then `app.then` is called."""
    world.vault.commit(BEFORE)
    app = App(world.vault.path, monkeypatch)
    app.reply("rename", "Renamed: a/Old.md -> a/New.md\n")
    app.reply("move", "Moved: a/Old.md -> b/Old.md\n")
    app.does, app.then, write = IN_THE_APPS_STYLE, lambda: None, Client._write
    monkeypatch.setattr(
        Client, "_write", lambda *args: (write(*args), world.vault.write(app.does), app.then())
    )
    return app


def rename(world, *flags, new="a/New.md", **options):
    return world.run("migrate", "rename", "a/Old.md", new, "--apply", *flags, **options)


def writes(app):
    return [call[1:] for call in app.calls if call[1] in ("rename", "move")]


@pytest.mark.parametrize("does", [IN_THE_APPS_STYLE, {"a/Old.md": None, "a/New.md": b"Text\n"}])
def test_the_app_renames_and_the_files_end_as_planned(world, app, does):
    app.does = does
    rename(world)
    assert writes(app) == [["rename", "path=a/Old.md", "name=New.md"]]
    assert world.vault.contents() == PLANNED and not world.vault.git("status", "--porcelain")
    world.vault.git("revert", "--no-edit", "HEAD")
    assert world.vault.contents() == BEFORE


def test_a_move_and_a_note_that_only_the_app_would_touch(world, app):
    world.vault.commit({"t.md": "[[Old]]"})
    app.does = {"a/Old.md": None, "b/Old.md": b"Text\n", "t.md": "[[b/Old|Old]]"}
    rename(world, "--backend", "obsidian", new="b/")
    assert writes(app) == [["move", "path=a/Old.md", "to=b/Old.md"]]
    assert world.vault.read("t.md") == "[[Old]]" and not world.vault.git("status", "--porcelain")


def test_auto_keeps_the_app_away_from_uncommitted_edits(world, app):
    world.vault.write({"t.md": "[[Old]]"})
    assert "t.md" in rename(world, "--backend", "obsidian", new="b/", exit_code=2).stderr
    rename(world, new="b/")
    assert writes(app) == [] and world.vault.read("b/Old.md")


def test_never_through_the_app_when_it_would_ask_about_links(world, app):
    world.vault.commit({".obsidian/app.json": "{}"})
    assert "alwaysUpdateLinks" in rename(world, "--backend", "obsidian", exit_code=2).stderr
    rename(world)
    assert app.calls == [] and world.vault.read("s.md").encode() == PLANNED["s.md"]


@pytest.mark.parametrize(
    "reply", ["Renamed: a/Old.md -> a/New.md\n", "Error: Destination file already exists!\n", ""]
)
def test_an_app_that_does_not_rename_is_asked_once(world, app, reply):
    app.does = {}
    app.reply("rename", reply)
    assert "Nothing was changed" in rename(world, exit_code=2).stderr
    assert len(writes(app)) == 1 and world.vault.contents() == BEFORE


@pytest.mark.parametrize("edit", [("see]]", "see]] mine"), ("[[New|", "[[Other|"), ("see", "look")])
def test_what_a_person_types_meanwhile_is_not_taken_for_the_apps_work(world, app, edit):
    app.then = lambda: world.vault.edit("s.md", *edit)
    assert rename(world, exit_code=2).stderr.endswith("Check them:\n  s.md\n")
    assert edit[1] in world.vault.read("s.md") and world.vault.read("a/Old.md")


def test_links_are_checked_on_disk(world, app):
    world.vault.commit({"t.md": "[[s]]"})
    app.does = IN_THE_APPS_STYLE | {"t.md": "[[New]]"}
    assert "t.md" in rename(world, exit_code=2).stderr
    assert world.vault.contents() == BEFORE | {"t.md": b"[[New]]"}


def test_a_kill_after_the_app_has_worked_is_undone(world, app):
    def kill():
        raise Killed

    app.then = kill
    with pytest.raises(Killed):
        rename(world)
    assert "undone" in recover(world.vault) and world.vault.contents() == BEFORE


def test_a_name_that_the_app_would_respell_on_this_disk_is_moved_without_it(world, app, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    world.vault.commit({"Cafe\u0301.md": "Text\n"})
    world.run("migrate", "rename", "Caf\u00e9.md", "Bar.md", "--apply", "--backend", "obsidian")
    assert not writes(app) and world.vault.read("Bar.md") == "Text\n"
