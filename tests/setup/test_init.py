import tomllib

import pytest

from stilltrue.config import machine_config_path, read_machine_config, read_vault_config
from stilltrue.vault.note import TYPES
from tests.changes.test_writer import hook
from tests.world import Folder, World

BASES = {"Stale notes.base", "Decisions.base", "Anchored notes.base", "Unanchored notes.base"}


def test_sets_a_vault_up_in_one_commit_and_a_second_run_changes_nothing(world):
    world.vault.commit({"Mine.md": "Text."})
    world.vault.write({"Draft.md": "Not committed."})
    output = world.run("init").output
    templates = {f"Templates/{name} template.md" for name in TYPES}
    committed = world.vault.git("show", "--name-only", "--format=").splitlines()
    assert set(committed) == {".stilltrue.toml", *BASES, *templates}
    assert "stilltrue reconcile" in output and "obsidian-git" not in output
    config = read_vault_config(world.vault.path)
    assert (config.reverify_days, config.warnings) == (1, ())
    assert (read_machine_config().vault, read_machine_config().repos) == (
        world.vault.path,
        (world.path / "repos",),
    )

    before = world.vault.contents(), machine_config_path().read_bytes()
    assert "already set up" in world.run("init").output
    assert (world.vault.contents(), machine_config_path().read_bytes()) == before
    assert world.vault.git("rev-list", "--count", "HEAD") == "2"


def test_every_commented_setting_is_one_that_is_read(world):
    world.run("init")
    lines = world.vault.read(".stilltrue.toml").splitlines()
    settings = [line.removeprefix("# ") for line in lines if " = " in line or line.startswith("# [")]
    world.vault.write({".stilltrue.toml": "\n".join(settings)})
    config = read_vault_config(world.vault.path)
    assert (config.warnings, config.repo("my_repo").rev) == ((), "origin/release")
    assert "unknown" not in world.run("lint").stderr.lower()


@pytest.mark.parametrize("file", ["plugins/obsidian-git/data.json", "community-plugins.json"])
def test_obsidian_git_spaces_the_dates_out(world, file):
    world.vault.write({f".obsidian/{file}": '["obsidian-git"]'})
    assert "obsidian-git, so reverify_days is 30" in world.run("init").output
    assert read_vault_config(world.vault.path).reverify_days == 30


def test_keeps_what_the_user_has_and_follows_the_template_setting(world):
    own = {
        ".obsidian/templates.json": b'{"folder": "Meta/Forms/"}',
        ".stilltrue.toml": b"reverify_days = 7\n",
        "Meta/Forms/Decision.md": b"Mine.",
        "Meta/Forms/RUNBOOK template.md": b"<% tp.file.title %>",
        "Meta/Review.base": b"stilltrue: queue\n",
        "decisions.base": b"views: []\n",
    }
    world.vault.commit(own)
    world.run("init")
    contents = world.vault.contents()
    assert {path: contents[path] for path in own} == own
    templates = {f"Meta/Forms/{name} template.md" for name in TYPES if name not in ("decision", "runbook")}
    assert contents.keys() - own.keys() == {"Anchored notes.base", "Unanchored notes.base", *templates}


def test_keeps_the_machines_settings_and_its_default_vault(world, home):
    real = Folder(home / "dotfiles")
    real.write({"config.toml": '# Mine.\nvault = "~/other"  # work\nrepos = "~/src"\n\n[later]\nkey = 1\n'})
    machine_config_path().parent.mkdir(parents=True)
    machine_config_path().symlink_to(real.path / "config.toml")
    assert f"default vault stays {home / 'other'}" in world.run("init").stderr
    text = real.read("config.toml")
    assert text.startswith('# Mine.\nvault = "~/other"  # work\n')
    assert tomllib.loads(text) == {
        "vault": "~/other",
        "repos": ["~/src", str(world.path / "repos")],
        "later": {"key": 1},
    }


def test_dry_run_writes_nothing_anywhere(world):
    assert "+++ b/Stale notes.base" in world.run("init", "--dry-run").output
    assert not world.vault.contents() and not machine_config_path().exists()


def test_no_commit_and_no_git(world, tmp_path):
    world.run("init", "--no-commit")
    assert world.vault.git("rev-list", "--all") == ""
    plain = World(tmp_path / "plain", vault=Folder(tmp_path / "plain" / "vault"))
    assert "not in a git repository" in plain.run("init").stderr
    assert plain.vault.contents().keys() >= BASES


def test_json(world):
    assert world.json("init", "--dry-run", exit_code=0) == {"schema": 1, "written": [], "commit": None}
    assert not machine_config_path().exists()
    done = world.json("init", exit_code=0)
    assert set(done["written"]) > BASES and done["commit"] == world.vault.git("rev-parse", "HEAD")
    assert read_machine_config().vault == world.vault.path


def test_after_a_commit_that_fails_the_next_run_finds_the_vault(world):
    hook(world.vault, "exit 1")
    assert "the next run commits them" in world.run("init", exit_code=2).stderr
    assert read_machine_config().vault == world.vault.path
