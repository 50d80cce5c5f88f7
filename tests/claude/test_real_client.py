"""What `install claude` sets up, in a session of the real Claude Code."""

import time

import pytest

from stilltrue.runs import last_run
from tests.claude.claude_code import QUEUE
from tests.claude.real_client import call, run_with_model
from tests.world import note

pytestmark = pytest.mark.long


def test_a_session_from_its_briefing_to_its_end(world, home):
    world.code.commit({"src/queue.py": QUEUE})
    notes = {
        "Cap drains.md": note("src/queue.py::drain", type="decision", body="A drain takes a hundred.\n"),
        "Pushing.md": note("src/queue.py::push"),
    }
    world.vault.commit(notes)
    world.run("install", "claude")
    code, cap = str(world.code.path / "src/queue.py"), str(world.vault.path / "Cap drains.md")
    script = [
        call("Read", file_path=code),
        call("Edit", file_path=code, old_string="100", new_string="200"),
        call("Bash", command="sed -i s/append/remove/ src/queue.py && false"),
        call("Read", file_path=cap),
        call("Edit", file_path=cap, old_string="a hundred", new_string="two hundred"),
        call("mcp__stilltrue__notes_for", code="src/queue.py::push"),
        "The cap is raised.",
    ]
    allowed = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash,mcp__stilltrue"]
    session = run_with_model(["claude", "-p", "Raise the cap.", *allowed], script, world.code.path)
    assert (session.exit_code, session.stdout.strip()) == (0, "The cap is raised."), session.stderr

    def first_heard(text):
        """How many calls the model had made when this reached it."""
        return next((calls for calls, request in enumerate(session.requests) if text in request), None)

    assert first_heard("Cap drains.md") == 0
    assert first_heard("`drain` was changed") == 2
    assert first_heard("Exit code 1") == first_heard("`push` was changed") == 3
    assert "two hundred" in world.vault.read("Cap drains.md")
    assert first_heard(r"\"path\":\"Pushing.md\"") == 6

    found = world.json("sessions", "src/queue.py::push", "--transcripts", str(home / ".claude/projects"))
    assert [each["request"] for each in found["sessions"]] == ["Raise the cap."]
    assert found["skipped"]["unknown"] == 0

    give_up = time.monotonic() + 120
    while not ((run := last_run("session-end")) and run.succeeded is not None) and time.monotonic() < give_up:
        time.sleep(0.2)
    assert run.succeeded and "pin" in world.vault.properties("Pushing.md")["code_refs"][0]
