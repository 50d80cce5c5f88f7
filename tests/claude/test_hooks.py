import json

import pytest
from click.testing import CliRunner

from stilltrue.cli.main import stilltrue
from stilltrue.runs import last_run
from tests.world import note

HOOKS = ["session-start", "post-tool-use", "session-end"]


def assert_quiet(*args, input="{}"):
    result = CliRunner().invoke(stilltrue, ["hook", *args], input=input, catch_exceptions=False)
    assert (result.exit_code, result.stdout) == (0, "")
    return result.stderr


@pytest.mark.parametrize("args", [[], ["stop"], ["session-start", "--nope"], ["session-end", "--vault"]])
def test_bad_arguments_exit_0(args):
    assert "Error" in assert_quiet(*args)


@pytest.mark.parametrize("hook", HOOKS)
@pytest.mark.parametrize("text", ["{", "[]", b"\xff\0", "[" * 100_000], ids=range(4))
def test_bad_input_exits_0(world, hook, text):
    assert "not a JSON object" in assert_quiet(hook, *world.flags, input=text)


@pytest.mark.parametrize("hook", HOOKS)
def test_no_vault_is_recorded(hook):
    assert "No vault found" in assert_quiet(hook)
    assert last_run(hook).succeeded is False


@pytest.mark.parametrize("hook", HOOKS)
def test_a_vault_in_nobodys_home_exits_0(hook):
    assert assert_quiet(hook, "--vault", "~nobody-here/vault").startswith("stilltrue: ")


@pytest.mark.parametrize("hook", HOOKS[:2])
def test_a_broken_config_is_recorded(world, hook):
    world.vault.write({".stilltrue.toml": "="})
    event = json.dumps({"tool_input": {"file_path": str(world.code.path / "a.py")}})
    assert_quiet(hook, *world.flags, input=event)
    assert "not valid TOML" in last_run(hook).summary


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"tool_input": 3, "cwd": []},
        {"tool_input": {"file_path": 3}},
        {"tool_input": {"file_path": "gone"}},
        {"tool_input": {"file_path": "a\0b"}},
    ],
)
def test_odd_fields_are_no_failure(world, fields):
    assert assert_quiet("post-tool-use", *world.flags, input=json.dumps(fields)) == ""


def test_it_answers_even_where_no_record_can_be_kept(world, home):
    (home / ".local").write_text("")
    (home / "Library").write_text("")
    world.vault.write({"Why.md": note(project="code", type="decision")})
    event = json.dumps({"cwd": str(world.code.path)})
    assert "Why.md" in world.run("hook", "session-start", input=event).stdout
