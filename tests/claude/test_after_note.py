import pytest

from tests.claude.claude_code import context, edit
from tests.world import Folder, note

CODE = "class JobQueue:\n    def drain_all(self):\n        return os.environ['QUEUE_LIMIT']\n"


@pytest.fixture
def world(world):
    world.code.commit({"src/jobs/queue.py": CODE, ".gitignore": "*.log\n"})
    Folder(world.path / "repos/billing").init().commit({"pay.py": "def charge_card(): ...\n"})
    return world


def write(world, body, path="Queue.md", **properties):
    world.vault.write({path: note(body=body, **properties)})
    tool_input = {"file_path": str(world.vault.path / path)}
    told = context(world, "post-tool-use", tool_input=tool_input, tool_response={"type": "create"})
    return [line.split(": ", 1)[1] for line in told.splitlines()[1:]]


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("Call `drain_al()`.", "code has no `drain_al`. It has `drain_all`."),
        ("It is a `JobsQueue`.", "code has no `JobsQueue`. It has `JobQueue`."),
        ("Then `JobQueue.flush` runs.", "code has no `flush`."),
        ("Then `purge_expired` runs.", "code has no `purge_expired`."),
        ("See `src/queue.py`.", "code has no `src/queue.py`. It has `src/jobs/queue.py`."),
        ("See src/jobs/worker.py for more.", "code has no `src/jobs/worker.py`."),
    ],
)
def test_what_the_repo_lacks_is_told_once(world, body, told):
    assert write(world, body) == [told]
    assert write(world, body) == []


@pytest.mark.parametrize(
    "body",
    [
        "`JobQueue.drain_all` in `jobs/queue.py` reads `QUEUE_LIMIT`, and writes `src/run.log`.",
        "A `worker` is `idle` or `and/or`, see `/etc/app.toml`, `~/x.py` and `setup.py`.",
        "It calls `tokio::spawn_blocking` and `Path.read_text`.",
        "Raise the Postgres setting `max_connections`.",
        "Then `charge_card` runs.",
        "In billing, `drain_al` does it.",
        "`drain_some` was removed. We will add `drain_any`.",
    ],
)
def test_no_wolf(world, body):
    assert write(world, body) == []


def test_a_plan_and_a_note_of_another_repo_are_left_alone(world):
    assert write(world, "`drain_al`", "Rollout plan.md") == write(world, "`drain_al`", repo="far") == []
    assert write(world, "`drain_all`", repo="billing") == []


def test_only_what_the_edit_added_is_told(world):
    world.vault.write({"Queue.md": "`drain_al` is one.\n"})
    told = edit(world, "one.", "one of `JobsQueue`.", "Queue.md", checkout=world.vault)
    assert "JobsQueue" in told and "drain_al" not in told
