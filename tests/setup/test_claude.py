import json
import shlex
import subprocess
import sys

import pytest
from click.testing import CliRunner

from stilltrue.cli.main import stilltrue
from stilltrue.setup import claude
from stilltrue.setup.installation import apply_installation
from tests.world import Folder, World, note

SETTINGS, SERVERS, SKILL = ".claude/settings.json", ".claude.json", ".claude/skills/stilltrue/SKILL.md"
THEIR_SETTINGS = b"""{
\t"permissions": {"allow": ["Bash(ls:*)",   "Read"]},
\t"hooks": {
\t\t"PostToolUse": [
\t\t\t{"matcher": "Edit", "hooks": [{"type": "command", "command": "fmt \\u00e9"}]}
\t\t],
\t\t"SessionEnd": [
\t\t\t{"hooks": [{"type": "command", "command": "stilltrue hook session-end --vault /v;say"}]}
\t\t]
\t},
\t"cost": 1.50
}
"""
THEIR_SERVERS = b'{\n  "mcpServers": {\n    "other": {"command": "x"}\n  },\n  "token": "s3cret"\n}'


def uninstall(*flags):
    result = CliRunner().invoke(stilltrue, ["uninstall", "claude", *flags])
    assert result.exit_code == 0, result.output
    return result


def written(home):
    return {name: data for name, data in Folder(home).contents().items() if name.startswith(".claude")}


def loaded(home, name):
    return json.loads((home / name).read_text())


@pytest.fixture
def theirs(home):
    Folder(home).write({SETTINGS: THEIR_SETTINGS, SERVERS: THEIR_SERVERS})
    return written(home)


def test_the_installed_hook_works_from_a_code_repo_with_no_path(tmp_path, home):
    world = World(tmp_path / "it's 100% $HOME; ok")
    world.code.commit({"a.py": "def f(): pass\n"})
    world.vault.commit({"Why f.md": note("a.py::f", type="decision")})
    world.run("install", "claude")

    command = loaded(home, SETTINGS)["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    environment = {"HOME": str(home), "PATH": "/nowhere"}
    done = subprocess.run(
        command, shell=True, cwd=world.code.path, env=environment, input=b"{}", capture_output=True
    )
    assert b"Why f.md" in done.stdout
    assert loaded(home, SERVERS)["mcpServers"]["stilltrue"]["args"][-5:] == ["mcp", *world.flags]
    assert (home / SKILL).read_text().startswith("---\nname: stilltrue\n")
    assert (home / SERVERS).stat().st_mode & 0o077 == 0

    assert "already" in world.run("install", "claude").stdout
    uninstall()
    assert written(home) == {}
    assert not (home / SKILL).parent.exists()


def test_other_entries_keep_every_byte(world, home, theirs):
    (home / SETTINGS).chmod(0o640)
    world.run("install", "claude")
    installed = written(home)
    ours = iter(installed[SETTINGS])
    assert all(byte in ours for byte in THEIR_SETTINGS)
    assert b'\n\t\t"SessionStart": [\n\t\t\t{\n' in installed[SETTINGS]
    assert [len(groups) for groups in loaded(home, SETTINGS)["hooks"].values()] == [2, 2, 1, 1]

    world.run("install", "claude")
    assert written(home) == installed
    uninstall()
    assert written(home) == theirs
    assert (home / SETTINGS).stat().st_mode & 0o777 == 0o640


def test_a_dry_run_shows_our_entries_alone(world, home, theirs):
    shown = world.run("install", "claude", "--dry-run").stdout
    assert "hook post-tool-use" in shown and '"mcp"' in shown and "SKILL.md" in shown
    assert "s3cret" not in shown
    assert written(home) == theirs
    world.run("install", "claude")
    installed = written(home)
    assert '-    "SessionStart"' in uninstall("--dry-run").stdout
    assert written(home) == installed


@pytest.mark.parametrize("name", [SETTINGS, SERVERS])
@pytest.mark.parametrize(
    "content", [b'{"a": 1,}', b"[]", b"\xff\xfe{\0}\0", b'{"hooks": {"SessionEnd": {}}, "mcpServers": []}']
)
def test_a_broken_file_stops_everything(world, home, name, content):
    Folder(home).write({name: content})
    assert str(home / name) in world.run("install", "claude", exit_code=2).stderr
    assert written(home) == {name: content}


def test_a_link_into_dotfiles_stays_a_link(world, home):
    Folder(home).write({"dotfiles/settings.json": "{}\n"})
    (home / ".claude").mkdir()
    (home / SETTINGS).symlink_to("../dotfiles/settings.json")
    world.run("install", "claude")
    assert "hooks" in loaded(home, "dotfiles/settings.json")
    uninstall()
    assert (home / SETTINGS).is_symlink() and (home / SETTINGS).read_text() == "{}\n"


def test_claude_config_dir_holds_all_three(world, home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "work"))
    world.run("install", "claude")
    assert set(Folder(home / "work").contents()) == {"settings.json", SERVERS, "skills/stilltrue/SKILL.md"}
    assert written(home) == {}


def test_the_local_scope_is_for_one_repo(world, home, monkeypatch):
    monkeypatch.chdir(world.code.path)
    world.run("install", "claude", "--scope", "local")
    assert set(world.code.contents()) == {".claude/settings.local.json", SKILL}
    assert "stilltrue" in loaded(home, SERVERS)["projects"][str(world.code.path)]["mcpServers"]
    uninstall("--scope", "local")
    assert world.code.contents() == written(home) == {}


def test_installing_again_follows_the_program_and_keeps_what_the_user_tuned(world, home, monkeypatch):
    world.run("install", "claude")
    settings, servers = loaded(home, SETTINGS), loaded(home, SERVERS)
    handlers = settings["hooks"]["SessionEnd"][0]["hooks"]
    handlers[0]["timeout"] = 3
    handlers.append({"type": "command", "command": "say bye"})
    servers["mcpServers"]["stilltrue"]["args"].append("--read-only")
    servers["mcpServers"]["stilltrue"]["env"] = {"A": "b"}
    Folder(home).write({SETTINGS: json.dumps(settings), SERVERS: json.dumps(servers)})

    monkeypatch.setattr(sys, "executable", "/other place/python")
    world.run("install", "claude")
    launcher = ["/other place/python", "-P", "-m", "stilltrue"]
    handlers[0]["command"] = shlex.join([*launcher, "hook", "session-end", *world.flags])
    assert loaded(home, SETTINGS)["hooks"]["SessionEnd"] == [{"hooks": handlers}]
    server = loaded(home, SERVERS)["mcpServers"]["stilltrue"]
    assert (server["command"], server["args"][-1], server["env"]) == (launcher[0], "--read-only", {"A": "b"})
    uninstall()
    assert loaded(home, SETTINGS) == {"hooks": {"SessionEnd": [{"hooks": handlers[1:]}]}}


def granted(home):
    return loaded(home, SETTINGS)["permissions"]["additionalDirectories"]


def test_the_grant_follows_the_vault_and_leaves_the_users_folders(world, home):
    Folder(home).write({SETTINGS: '{"permissions": {"additionalDirectories": ["../docs"]}}'})
    world.run("install", "claude")
    assert granted(home) == ["../docs", str(world.vault.path)]
    other = World(world.path / "other")
    other.run("install", "claude")
    other.run("install", "claude")
    assert granted(home) == ["../docs", str(other.vault.path)]
    uninstall()
    assert granted(home) == ["../docs"]


@pytest.mark.parametrize("form", ["{}", "{}/", "{}/.."])
def test_a_grant_that_the_user_made_outlasts_us(world, home, form):
    own = [form.format(world.vault.path)]
    Folder(home).write({SETTINGS: json.dumps({"permissions": {"additionalDirectories": own}})})
    world.run("install", "claude")
    assert granted(home) == own
    uninstall()
    assert granted(home) == own


def test_a_server_of_the_same_name_is_left_alone(world, home):
    own = json.dumps({"mcpServers": {"stilltrue": {"command": "ssh", "args": ["box", "stilltrue", "mcp"]}}})
    Folder(home).write({SERVERS: own})
    assert "left as it is" in world.run("install", "claude").stderr
    uninstall()
    assert (home / SERVERS).read_text() == own


@pytest.mark.parametrize("edit", [lambda text: text + "Mine.\n", lambda text: text.replace("Search", "Ask")])
def test_an_edited_skill_is_never_lost(world, home, edit):
    world.run("install", "claude")
    edited = edit((home / SKILL).read_text())
    (home / SKILL).write_text(edited)
    assert "edits of yours" in world.run("install", "claude").stderr
    assert "edits of yours" in uninstall().stderr
    assert (home / SKILL).read_text() == edited


def test_an_earlier_versions_skill_is_replaced(world, home, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(claude, "_sealed_skill", lambda: claude._sealed("Old advice.\n"))
        world.run("install", "claude")
    world.run("install", "claude")
    assert "Old advice" not in (home / SKILL).read_text()


@pytest.mark.parametrize(("text", "mode"), [(b"{}", 0o600), (b"{}\n", 0o644)])
def test_an_empty_file_of_the_users_outlasts_us(world, home, text, mode):
    Folder(home).write({SETTINGS: text})
    (home / SETTINGS).chmod(mode)
    world.run("install", "claude")
    uninstall()
    assert written(home) == {SETTINGS: text}


@pytest.mark.parametrize(
    "handler",
    [
        {"command": "stilltrue hook session-start --vault=/old"},
        {"command": "stilltrue", "args": ["hook", "session-start", "--vault", "/old"]},
    ],
)
def test_our_hook_written_by_hand_is_updated_and_not_doubled(world, home, handler):
    Folder(home).write({SETTINGS: json.dumps({"hooks": {"SessionStart": [{"hooks": [handler]}]}}).encode()})
    world.run("install", "claude")
    [group] = loaded(home, SETTINGS)["hooks"]["SessionStart"]
    [updated] = group["hooks"]
    assert updated.keys() == handler.keys()
    assert (updated.get("args") or shlex.split(updated["command"]))[-4:] == world.flags


def test_it_warns_where_hooks_are_switched_off(world, home):
    Folder(home).write({SETTINGS: b'{"disableAllHooks": true}'})
    assert "no hook will run" in world.run("install", "claude").stderr


@pytest.fixture
def worktree(world, monkeypatch):
    world.code.commit()
    world.code.git("worktree", "add", "-q", str(world.path / "linked"))
    monkeypatch.chdir(world.path / "linked")
    return Folder(world.path / "linked")


def test_from_a_linked_worktree_the_local_scope_is_the_main_checkout(world, home, worktree):
    exclude = world.code.read(".git/info/exclude")
    world.run("install", "claude", "--scope", "local")
    assert set(world.code.contents()) == {".claude/settings.local.json", SKILL} and not worktree.contents()
    assert list(loaded(home, SERVERS)["projects"]) == [str(world.code.path)]
    assert not world.code.git("status", "--porcelain")
    assert "already" in world.run("install", "claude", "--scope", "local").stdout
    uninstall("--scope", "local")
    assert not world.code.contents() and world.code.read(".git/info/exclude") == exclude


def test_what_the_first_release_put_in_a_worktree_is_taken_out_too(world, home, worktree):
    apply_installation(claude.plan_install(claude.places_of("local", in_worktree=True), world.flags))
    world.run("install", "claude", "--scope", "local")
    uninstall("--scope", "local")
    assert worktree.contents() == world.code.contents() == written(home) == {}


def test_local_settings_that_outlive_us_stay_ignored_and_tracked_ones_are_told(world, monkeypatch):
    monkeypatch.chdir(world.code.path)
    world.code.write({".claude/settings.local.json": '{"model": "x"}', ".git/info/exclude": "*.log"})
    world.run("install", "claude", "--scope", "local")
    uninstall("--scope", "local")
    world.code.write({"a.log": ""})
    assert not world.code.git("status", "--porcelain")
    world.code.git("add", "-f", ".claude")
    assert "git rm --cached" in world.run("install", "claude", "--scope", "local").stderr


@pytest.mark.parametrize("is_shared", [False, True])
@pytest.mark.parametrize(
    ("old", "new"), [("Edit|MultiEdit|Write", "Bash|Edit|MultiEdit|Write"), ("Write", "Write")]
)
def test_the_first_releases_matcher_is_upgraded_for_our_hook_alone(world, home, old, new, is_shared):
    ours = {"type": "command", "command": "/old/stilltrue hook post-tool-use", "timeout": 7}
    theirs = [{"type": "command", "command": "fmt"}] * is_shared
    (home / SETTINGS).parent.mkdir(exist_ok=True)
    groups = [{"matcher": old, "hooks": [ours, *theirs]}]
    (home / SETTINGS).write_text(json.dumps({"hooks": {"PostToolUse": groups}}))
    world.run("install", "claude")
    groups = loaded(home, SETTINGS)["hooks"]["PostToolUse"]
    matchers = [(hook.get("timeout"), group["matcher"]) for group in groups for hook in group["hooks"]]
    assert sorted(matchers, key=str) == [(7, new), *[(None, old)] * is_shared]
