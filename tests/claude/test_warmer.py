from filelock import FileLock

from stilltrue.claude.watchlist import Watchlist
from stilltrue.git.location import checkout_around
from stilltrue.paths import state_folder
from stilltrue.workspace import open_workspace
from tests.claude.claude_code import QUEUE, context, edit, warm


def unread(world):
    with open_workspace(world.vault.path, [world.code.path.parent]) as workspace:
        return Watchlist(workspace, checkout_around(world.code.path)).unread


def test_one_warmer_runs_at_a_time_and_brings_what_only_history_tells(world):
    world.code.commit({"src/queue.py": QUEUE})
    world.vault.commit({"Layout.md": "The queue is in src/queue.py for now.\n"})
    with FileLock(state_folder() / "warmer.lock"):
        warm(world)
    assert unread(world) == ["Layout.md"]
    warm(world)
    assert unread(world) == []
    assert edit(world, "100", "200") == ""
    world.code.git("mv", "src/queue.py", "src/jobs.py")
    response = {"bashEditDiff": {"changedFiles": ["src/queue.py", "src/jobs.py"]}}
    told = context(world, "post-tool-use", tool_input={"command": "git mv"}, tool_response=response)
    assert '- Layout.md:1: "The queue is in src/queue.py for now."' in told and "src/jobs.py" in told
