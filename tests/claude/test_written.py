import json
import subprocess
import sys
import time

import pytest

from stilltrue.claude.written import only_reads
from tests.claude.claude_code import QUEUE, context
from tests.world import note


@pytest.fixture
def world(world):
    world.code.commit({"src/queue.py": QUEUE}, day="2025-01-01")  # git's log of HEAD counts whole seconds
    world.vault.commit(
        {"Drain.md": note("src/queue.py::drain"), "Push.md": note("src/queue.py::push")}, day="2025-01-02"
    )
    time.sleep(0.02)  # and a file's times tick slowly too
    context(world, "session-start")
    return world


def shell(world, command, reported=None, **fields):
    subprocess.run(command, shell=True, cwd=fields.get("cwd", world.code.path), check=True)
    response = {} if reported is None else {"bashEditDiff": {"changedFiles": reported}}
    return context(world, "post-tool-use", tool_input={"command": command}, tool_response=response, **fields)


@pytest.mark.parametrize("is_reported", [False, True])
@pytest.mark.parametrize("then", ["", " && git commit -qam More"])
def test_an_edit_through_the_shell(world, is_reported, then):
    reported = [str(world.code.path / "src/queue.py")] if is_reported else None
    told = shell(world, f"git ls-files | xargs sed -i.bak s/100/200/{then}", reported)
    assert "- Drain.md" in told and "Push.md" not in told


def test_a_failed_command_is_answered_under_its_own_event(world):
    assert "- Drain.md" in shell(
        world, "sed -i.bak s/100/200/ src/*.py", hook_event_name="PostToolUseFailure"
    )


def test_an_edit_that_is_committed_in_a_reftable(world):
    if subprocess.run(["git", "-C", world.code.path, "refs", "migrate", "--ref-format=reftable"]).returncode:
        pytest.skip("this git cannot move a repo to a reftable")
    command = "sed -i.bak s/100/200/ src/*.py && git commit -qam More && git commit -q --amend -m Most"
    assert "- Drain.md" in shell(world, command)


def test_a_removed_file_and_a_command_run_from_elsewhere(world):
    told = shell(world, f"rm {world.code.path}/src/queue.py && cd {world.code.path}", cwd=str(world.path))
    assert "`drain` was removed" in told and "`push` was removed" in told


def test_what_differed_before_the_command_is_not_told(world):
    world.code.edit("src/queue.py", "100", "200")
    time.sleep(0.02)
    context(world, "session-start")
    assert shell(world, "touch other.txt") == ""


def test_a_checkout_is_no_edit(world):
    assert shell(world, "git checkout -qb side && git checkout -q main", ["src/queue.py"]) == ""


def test_a_note_written_through_the_shell(world):
    told = shell(world, f"echo 'See `src/queu.py`.' > '{world.vault.path}/New note.md'")
    assert "- New note.md:1: code has no `src/queu.py`. It has `src/queue.py`." in told


@pytest.mark.parametrize(
    "command", ["ls -la | head", "git log -3 2>&1", "sed -n 1,5p a 2>/dev/null", "rg 'a > b; rm' src"]
)
def test_commands_that_only_read(command):
    assert only_reads(command)


@pytest.mark.parametrize(
    "command",
    ["cat a > b", "sed -Ei s/a/b/ c", "ls; make", "find . -delete", "echo $(make)", "git apply p", "A=1 ls"],
)
def test_commands_that_may_write(command):
    assert not only_reads(command)


def test_a_command_that_changed_nothing_loads_next_to_nothing(world):
    event = json.dumps({"cwd": str(world.code.path), "session_id": "one", "tool_input": {"command": "make"}})
    command = [sys.executable, "-X", "importtime", "-m", "stilltrue", "hook", "post-tool-use", *world.flags]
    done = subprocess.run(command, input=event, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "stilltrue.claude.written" in imported and not done.stdout
    assert not imported & {"click", "sqlite3", "stilltrue.config", "stilltrue.workspace"}
