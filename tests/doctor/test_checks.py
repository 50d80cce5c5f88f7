import functools
import json
import os
import shutil
import sqlite3
import subprocess
import sys

import pytest
from click.testing import CliRunner

from stilltrue.cli.main import stilltrue
from stilltrue.codebase.symbols import syntax
from stilltrue.config import machine_config_path
from tests.copies import built_once
from tests.obsidian.app import DISABLED, NOT_RUNNING, App
from tests.world import Folder, note

PLUGIN = ".obsidian/plugins/obsidian-git/data.json"
QUEUE = "Stale notes.base"


@pytest.fixture
@built_once
def world(world):
    world.code.commit({"a.rs": "fn f() {}"})
    world.vault.write({"a.md": note("a.rs::f"), ".obsidian/app.json": '{"alwaysUpdateLinks": true}'})
    world.run("init", "--no-commit")
    return world


def faults(world, *flags):
    """Each as `status check: message remedy`."""
    result = world.run("doctor", "--json", *flags, exit_code=None)
    checks = [check for check in json.loads(result.stdout)["checks"] if check["status"] != "ok"]
    assert result.exit_code == (2 if any(check["status"] == "error" for check in checks) else 0)
    assert all(check["remedy"] for check in checks)
    return ["{status} {check}: {message} {remedy}".format(**check) for check in checks]


def assert_one_fault(world, start, words):
    [fault] = faults(world)
    assert fault.startswith(start) and words in fault


def synced(**settings):
    return {".stilltrue.toml": "reverify_days = 30", PLUGIN: json.dumps({"autoPullOnBoot": True} | settings)}


def test_a_sound_set_up(world):
    world.vault.write(synced())
    before = world.vault.contents()
    output = world.run("doctor").stdout
    assert "ok: repos: Anchors lead into 1 repo: code at main." in output and output.endswith(
        "All is well.\n"
    )
    assert world.vault.contents() == before


@pytest.mark.parametrize(
    ("files", "start", "words"),
    [
        ({".stilltrue.toml": "reverify_days = ["}, "error vault", "not valid TOML"),
        ({".stilltrue.toml": "reverfy = 3"}, "warning vault", "`reverfy`"),
        ({".stilltrue.toml": "lint.disable = ['x']"}, "warning vault", "unknown rule `x`"),
        ({"b.md": "---\na: @b\n---\n"}, "warning vault", "b.md"),
        ({".git/MERGE_HEAD": ""}, "error commits", "merge is under way"),
        ({"b.md": note({"repo": "other", "path": "a.rs"})}, "warning repos", "1 anchor unchecked: other"),
        ({"a.md": note({"repo": "other", "path": "a.rs"})}, "error repos", "--repos"),
        ({"a.md": None, ".stilltrue.toml": "prose = false"}, "warning repos", "nothing is watched"),
        ({".stilltrue.toml": "repos.code.rev = 'gone'"}, "error repos", "no revision `gone`"),
        ({QUEUE: None}, "warning queue", "stilltrue init"),
        ({QUEUE: "views:\n- a: b: c"}, "error queue", f"{QUEUE}:2"),
        ({QUEUE: "views: [{name: Mine}]"}, "warning queue", "no view named Stale"),
        ({QUEUE: "views: [{name: Stale}]"}, "warning queue", 'status == "stale"'),
        ({QUEUE: "views: [{name: Stale, filters: status == 'stale'}]"}, "warning queue", "still_true"),
        ({".obsidian/app.json": "{"}, "warning obsidian-settings", "update internal links"),
        ({".obsidian/core-plugins.json": '{"bases": false}'}, "warning obsidian-settings", "Bases is off"),
        (
            {".obsidian/app.json": '{"alwaysUpdateLinks": true, "userIgnoreFilters": ["a"]}'},
            "warning obsidian-settings",
            "a.md",
        ),
        ({PLUGIN: "{}"}, "warning obsidian-git", "reverify_days = 30"),
        (synced(syncMethod="reset"), "warning obsidian-git", "syncMethod"),
        (synced(mergeStrategy="ours"), "warning obsidian-git", "mergeStrategy"),
        (synced(pullBeforePush=False), "warning obsidian-git", "pullBeforePush"),
        (synced(autoPullOnBoot=False), "warning obsidian-git", "never pulls"),
    ],
)
def test_one_fault_is_told_once_with_its_remedy(world, files, start, words):
    world.vault.write(files)
    assert_one_fault(world, start, words)


def test_faults_of_the_vaults_repository(world, home):
    (home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    assert_one_fault(world, "warning commits", "no identity")
    world.vault.write({".git/index.lock": ""})
    assert len(faults(world)) == 1
    os.utime(world.vault.path / ".git/index.lock", (0, 0))
    assert "index.lock is old" in faults(world)[0]
    shutil.rmtree(world.vault.path / ".git")
    assert_one_fault(world, "warning commits", "git init")
    shutil.rmtree(world.vault.path)
    assert_one_fault(world, "error vault", "not a folder")


def test_prose_needs_no_anchors_and_a_vault_in_its_repo_no_repos(world):
    world.vault.write({"a.md": "Text."})
    assert "ok: repos: Prose is held to 1 repo: code at main." in world.run("doctor").stdout
    world.code.commit({"docs/.stilltrue.toml": "prose = true"})
    machine_config_path().unlink()
    alone = CliRunner().invoke(stilltrue, ["doctor", "--vault", str(world.code.path / "docs")])
    assert "ok: repos: Prose is held to 1 repo: code at main." in alone.stdout


@pytest.mark.parametrize("text", [note("a.rs::f"), "With no anchor."])
def test_a_shallow_clone_that_has_not_fetched(world, text):
    world.vault.write({"a.md": text})
    world.code.commit()
    origin = Folder(world.code.path.rename(world.path / "origin"))
    clone = origin.clone(world.code.path, "--depth=1")
    assert_one_fault(world, "warning repos", "--unshallow")
    for file in (clone.path / ".git").rglob("*"):
        os.utime(file, (1, 1))
    assert "has not fetched" in faults(world)[1]


def test_a_grammar_that_does_not_load(world, monkeypatch):
    def load(grammar, real=syntax._load):
        return real(grammar._replace(wheel="absent") if grammar.family == "go" else grammar)

    monkeypatch.setattr(syntax, "_load", load)
    assert_one_fault(world, "error grammars", "tree-sitter-go does not load")


def test_without_git(world):
    command = [sys.executable, "-m", "stilltrue", "doctor", *world.flags]
    done = subprocess.run(command, env=os.environ | {"PATH": ""}, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (2, "")
    assert done.stdout.startswith("error: git: git was not found. Install it")


@pytest.fixture
def app(world, monkeypatch):
    return App(world.vault.path, monkeypatch)


def test_the_apps_version_and_its_command_line(world, app):
    assert "ok: obsidian: Obsidian 1.13.7 (installer 1.12.7) answers" in world.run("doctor").stdout
    app.reply("version", "1.13.7 (installer 1.9.0)\n")
    assert_one_fault(world, "warning obsidian", "installer of 1.12.7")
    app.reply("version", DISABLED)
    assert_one_fault(world, "warning obsidian", "Settings > General")
    app.reply("version", NOT_RUNNING)
    assert faults(world) == []
    assert faults(world, "--compare")[0].startswith("error compare: Obsidian is not running")


def test_a_vault_that_is_not_open_is_not_opened(world, app):
    app.register({"0123456789abcdef": {"path": str(app.root)}})
    assert faults(world) == []
    app.register({})
    assert_one_fault(world, "warning obsidian", "Open folder as vault")
    assert app.calls == []


def test_compare(world, app):
    app.reply("base:query", "[]\n")
    app.report(orphans=["a.md"], deadends=["a.md"])
    assert "ok: compare: Both backends" in world.run("doctor", "--compare").stdout
    app.report(orphans=["a.md"])
    [difference] = faults(world, "--compare")
    assert difference.startswith("warning compare: deadends: only builtin lists a.md.")


class WithoutSerialize(sqlite3.Connection):
    def __getattribute__(self, name):
        return super().__getattribute__("absent" if name.endswith("serialize") else name)


class WithoutFts5(sqlite3.Connection):
    def executescript(self, script):
        return super().executescript(script.replace("fts5", "fts5_absent"))


@pytest.mark.parametrize(
    ("kind", "status", "words"),
    [(WithoutSerialize, "warning", "`serialize`"), (WithoutFts5, "error", "FTS5")],
)
def test_a_lesser_sqlite_is_a_finding_and_no_bug(world, monkeypatch, kind, status, words):
    monkeypatch.setattr(sqlite3, "connect", functools.partial(sqlite3.connect, factory=kind))
    assert_one_fault(world, f"{status} sqlite", words)
    assert "a.md" in world.run("notes-for", "code:a.rs").stdout
    searched = world.run("search", "text", exit_code=2 if status == "error" else 0)
    assert ("another Python" if status == "error" else "a.md") in searched.output
