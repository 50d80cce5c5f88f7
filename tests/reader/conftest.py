import pytest

from tests.reader.scripted import CODE, NOTE, ScriptedReader


@pytest.fixture
def world(world):
    world.code.commit({"src/feed.py": CODE, "src/ledger.py": "def total(rows):\n    return sum(rows)\n"})
    world.vault.commit({"Outages.md": NOTE})
    return world


@pytest.fixture
def reader(world):
    return ScriptedReader(world)
