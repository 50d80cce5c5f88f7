import pytest

from tests.transcripts.talk import Talk
from tests.world import World, note

QUEUE = """\
LIMIT = 100


class Queue:
    def drain(self):
        return self.items[:LIMIT]

    def push(self, item):
        self.items.append(item)
"""


class Desk(World):
    def __init__(self, path):
        super().__init__(path)
        self.transcripts = self.path / "transcripts"
        self.transcripts.mkdir()
        self.code.commit({"src/queue.py": QUEUE, "README.md": "A queue.\n"}, day="2026-03-01")
        self.vault.commit({"Cap.md": note("src/queue.py::Queue.drain")}, day="2026-03-01")

    def talk(self, session, cwd=None, **fields):
        return Talk(self.transcripts, session, cwd or self.code.path, **fields)

    def found(self, *args):
        return self.json("sessions", *args, "--transcripts", str(self.transcripts), exit_code=0)

    def ids(self, *args):
        return [session["id"] for session in self.found(*args)["sessions"]]


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)
