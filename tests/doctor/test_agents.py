import json
import sys

from stilltrue.paths import state_folder
from tests.world import Folder


def diagnoses(world, *checks):
    return [
        (row["status"], row["message"]) for row in world.json("doctor")["checks"] if row["check"] in checks
    ]


def test_installing_nothing_is_no_fault(world):
    assert [status for status, _ in diagnoses(world, "hooks", "mcp", "timer")] == ["ok", "ok"]


def test_it_says_when_each_hook_ran_and_how_that_ended(world):
    world.run("install", "claude")
    world.run("hook", "session-start", input="{}")
    world.run("hook", "post-tool-use", input="nonsense")
    (state_folder() / "runs/session-end.json").write_text("damaged")
    start, edit, end, server = diagnoses(world, "hooks", "mcp")
    assert start[0] == "ok" and "session-start hook last ran at 20" in start[1]
    assert edit[0] == "warning" and "failed: The hook's input is not a JSON object" in edit[1]
    assert end == ("ok", "The session-end hook is installed, and has not run yet.")
    assert server == ("ok", "The MCP server (user scope) is installed, and has not run yet.")


def test_a_server_that_could_not_start_is_reported(world):
    world.run("install", "claude")
    world.run("mcp", "--repos", "missing", exit_code=2)
    [(status, message)] = diagnoses(world, "mcp")
    assert status == "warning" and "failed: missing is not a folder" in message


def test_a_program_that_is_gone_is_named(world, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(sys, "executable", "/gone/python")
        world.run("install", "claude")
    found = diagnoses(world, "hooks", "mcp")
    assert len(found) == 4 and all(status == "warning" and "/gone/python" in text for status, text in found)


def test_broken_settings_are_a_warning(world, home):
    Folder(home).write({".claude/settings.json": "{"})
    [(status, message)] = diagnoses(world, "hooks")
    assert status == "warning" and "not valid JSON" in message


def test_hooks_without_the_failure_event_or_the_vault_ask_for_an_install(world, home):
    world.run("install", "claude")
    file = home / ".claude/settings.json"
    settings = json.loads(file.read_text())
    del settings["hooks"]["PostToolUseFailure"], settings["permissions"]
    file.write_text(json.dumps(settings))
    failing, closed = (message for status, message in diagnoses(world, "hooks") if status == "warning")
    assert "PostToolUseFailure" in failing and "may not open the notes" in closed
    world.run("install", "claude")
    assert {status for status, _ in diagnoses(world, "hooks")} == {"ok"}


def test_the_first_releases_matcher_asks_for_an_install(world, home):
    world.run("install", "claude")
    settings = home / ".claude/settings.json"
    settings.write_text(settings.read_text().replace("Bash|", ""))
    status, message = diagnoses(world, "hooks")[0]
    assert status == "warning" and "through the shell" in message
