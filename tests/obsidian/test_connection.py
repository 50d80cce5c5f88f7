import shutil

import pytest

from stilltrue.obsidian import client
from stilltrue.obsidian.connection import connect
from stilltrue.obsidian.registry import read_registry, registry_files
from tests.obsidian.app import DISABLED, HUNG, NOT_RUNNING

FAULTS = {
    "hung": (lambda app: app.reply("*", HUNG), "timed out"),
    "missing": (lambda app: app.program.unlink(), "not found on PATH"),
    "disabled": (lambda app: app.reply("*", DISABLED), "not enabled"),
    "unknown vault": (lambda app: app.reply("*", "Vault not found.\n"), "does not know this vault"),
    "wrong vault": (lambda app: app.reply("vault info=path", f"{app.folder}\n"), "another vault"),
    "dead bridge": (lambda app: app.reply("*", ""), "no answer"),
    "another program": (lambda app: app.reply("version", "obsidian-cli v0.2\n"), "not understood"),
    "too old": (lambda app: app.reply("version", "1.11.5 (installer 1.11.5)\n"), "too old"),
    "fails later": (lambda app: app.reply("deadends", ""), "no answer"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_cli_that_cannot_serve(world, app, monkeypatch, fault):
    world.vault.write({"a.md": "[[Ghost]]"})
    app.report(unresolved=[("Ghost", 1, "a.md")], orphans=["a.md"])
    cause, said = FAULTS[fault]
    cause(app)
    if fault == "hung":
        monkeypatch.setattr(client, "PROBE_SECONDS", 0.2)
    builtin = world.run("hygiene", "--json", "--backend", "builtin").stdout

    refused = world.run("hygiene", "--json", "--backend", "obsidian", exit_code=2)
    assert (refused.stdout, said in refused.stderr) == ("", True)

    while_open = world.run("hygiene", "--json")
    assert (while_open.stdout, said in while_open.stderr) == (builtin, True)

    app.register({"0123456789abcdef": {"path": str(app.root), "ts": 1}})
    calls = app.calls
    while_closed = world.run("hygiene", "--json")
    assert (while_closed.stdout, while_closed.stderr, app.calls) == (builtin, "", calls)


def test_an_app_that_has_quit_is_no_cause_for_a_warning(world, app):
    app.reply("*", NOT_RUNNING)
    backend = connect(app.root)
    assert (backend.name, backend.warnings) == ("builtin", [])
    assert "Start the app" in world.run("queue", "--backend", "obsidian", exit_code=2).stderr


def test_builtin_runs_nothing(app):
    assert connect(app.root, "builtin").client is None
    assert app.calls == []


def test_auto_takes_the_app_that_has_the_vault_open(app):
    assert connect(app.root).name == "obsidian"


def test_a_shared_name_is_told_apart_by_id(app, tmp_path):
    app.register({"aa": {"path": str(tmp_path / "x" / "VAULT")}, "bb": {"path": str(app.root), "open": True}})
    connect(app.root)
    assert {call[0] for call in app.calls} == {"vault=bb"}


def test_a_vault_that_the_app_knows_through_a_symlink(app, tmp_path):
    (tmp_path / "Wiki").symlink_to(app.root)
    app.register({"aa": {"path": str(tmp_path / "Wiki"), "open": True}})
    app.reply("vault info=path", f"{tmp_path / 'Wiki'}\n")
    assert connect(app.root).name == "obsidian"
    assert app.calls[0][0] == "vault=Wiki"


def test_auto_never_runs_the_app_itself(app):
    (app.folder / "resources").mkdir()
    (app.folder / "resources" / "app.asar").touch()
    assert connect(app.root).name == "builtin"
    assert app.calls == []


def test_the_cli_is_found_behind_another_program_of_its_name(app, home, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    (home / ".local/bin").mkdir(parents=True)
    shutil.copy(app.program, home / ".local/bin/obsidian")
    app.program.write_text("#!/bin/sh\necho usage: obsidian NOTE\n")
    assert connect(app.root, "obsidian").client.program == home / ".local/bin/obsidian"


@pytest.mark.parametrize("text", ["", "{", "[]", '{"vaults": []}', '{"vaults": {"a": 1, "b": {"path": 2}}}'])
def test_a_broken_registry_lists_no_vault(app, text):
    registry_files()[0].write_text(text)
    assert read_registry().vaults == ()
    assert connect(app.root).name == "builtin"
