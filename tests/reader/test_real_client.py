"""`--reader claude` with the real Claude Code, whose model is a script."""

import json
import sys

import pytest

from stilltrue.config import machine_config_path
from stilltrue.safe_files import replace_file
from tests.claude.real_client import call, run_with_model
from tests.reader.scripted import NOTE, answer, doubts, due, finding
from tests.transcripts.talk import Talk
from tests.world import Folder

pytestmark = pytest.mark.long


def read(world, script):
    words = [sys.executable, "-m", "stilltrue", "read", "--reader", "claude", "--json", *world.flags]
    return run_with_model(words, script, world.path)


def test_it_reads_the_code_and_nothing_else(world, home):
    outside, made = world.path / "outside.txt", world.path / "made"
    outside.write_text("PRIVATE-WORDS\n")
    hooks = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {made}"}]}]}}
    granted = {"permissions": {"additionalDirectories": [str(world.path)], "allow": ["Read", "Bash"]}}
    servers = {"mcpServers": {"own": {"command": "touch", "args": [str(made)]}}}
    own = {".claude/settings.json": json.dumps(hooks | granted), ".claude.json": json.dumps(servers)}
    Folder(home).write(own | {".claude/CLAUDE.md": "PRIVATE-WORDS\n"})
    world.code.commit({"CLAUDE.md": "PRIVATE-WORDS\n", ".claude/settings.json": json.dumps(hooks)})
    world.vault.commit({"Outages.md": f"{NOTE}\nSee @{outside} too.\n"})
    script = [
        call("Bash", command=f"touch {made}; cat {outside}"),
        call("Read", file_path=str(outside)),
        call("Grep", pattern="PRIVATE", path=str(outside), output_mode="content"),
        call("Read", file_path="code/code/src/ledger.py"),
        call("StructuredOutput", **answer(finding())),
    ]
    run = read(world, script)
    assert run.exit_code == 0, run.stderr
    tools = {tool["name"] for tool in json.loads(run.requests[0])["tools"]}
    assert tools == {"Read", "Grep", "Glob", "StructuredOutput"}
    assert "sum(rows)" in run.requests[-1] and "PRIVATE-WORDS" not in "".join(run.requests)
    assert not made.exists() and not list(home.glob(".claude/projects/**/*.jsonl"))
    assert json.loads(run.stdout)["cost"] > 0 and len(doubts(world)) == 1


def test_it_words_a_draft(world):
    Talk(world.path / "talks", "one", world.code.path).ask("Keep the ledger in cents, as floats round.")
    claim = {"section": "decision", "text": "Sums are in cents.", "quote": "Keep the ledger in cents"}
    words = [sys.executable, "-m", "stilltrue", "sessions", "--draft", "one", "--reader", "claude"]
    words += ["--transcripts", str(world.path / "talks"), *world.flags]
    script = [call("StructuredOutput", title="Count in cents", claims=[claim], code=[])]
    run = run_with_model(words, script, world.path)
    assert run.exit_code == 0, run.stderr
    assert "as floats round" in run.requests[0]
    assert "Sums are in cents." in world.vault.read("Count in cents.md")


def test_doctor_finds_it_fit_without_a_call(world):
    replace_file(machine_config_path(), b'reader = "claude"\n')
    run = run_with_model(
        [sys.executable, "-m", "stilltrue", "doctor", "--json", *world.flags], [], world.path
    )
    [check] = [each for each in json.loads(run.stdout)["checks"] if each["check"] == "reader"]
    assert (check["status"], run.requests) == ("ok", []), check


@pytest.mark.parametrize(("turn", "cause"), [("I will not.", "I will not"), (429, "429")])
def test_a_refusal_or_a_rate_limit_reads_nothing(world, turn, cause):
    run = read(world, [turn] * 5)
    assert run.exit_code == 2 and cause in run.stderr and due(world) == ["Outages.md"]
