"""Sentences that plan a change or report one."""

import os

from stilltrue.cache import Cache
from stilltrue.prose.work import tells_of_work
from stilltrue.vault.note import parse_note
from stilltrue.vault.vault import Vault
from tests.prose.story import doubts, tell

BEFORE = {"a.py": "def drain_all():\n    pass\n", "jobs/old.py": "a = 1\n"}
AFTER = {"a.py": "x = 1\n", "jobs/old.py": None}
CLAIM, ORDER = "Today the worker calls `drain_all`.", "Add a helper `drain_all`."
TEXT = f"---\nrepo: code\n---\n{CLAIM}\n\n{ORDER}\n\n**Files to create:**\n- `jobs/old.py`\n"


def sentences(world, *args):
    return [doubt["sentence"] for doubt in doubts(world, *args)]


def test_a_plan_is_doubted_only_where_it_describes_the_code_until_its_folder_is_called_living(world):
    tell(world, BEFORE, TEXT, AFTER, "design/Queue overhaul.md")
    assert sentences(world) == [CLAIM]
    explained = world.run("audit", "Queue overhaul", "--explain", exit_code=1).stdout
    assert "the note is a plan or a record, and the sentence asks" in " ".join(explained.split())
    world.vault.commit({".stilltrue.toml": 'living = ["design/"]\n'}, day="2025-03-01")
    assert sentences(world) == [CLAIM, ORDER, "`jobs/old.py`"]


def test_a_guide_is_doubted_for_its_steps_and_a_record_is_not(world):
    tell(world, BEFORE, TEXT, AFTER, "Queue.md")
    assert sentences(world) == [CLAIM, ORDER, "`jobs/old.py`"]
    world.vault.commit({"Queue.md": TEXT.replace("repo:", "record: true\nrepo:")}, day="2025-03-01")
    assert sentences(world, "--all") == [CLAIM]


def test_the_folder_of_the_vault_may_have_a_name_that_is_not_utf8(tmp_path):
    vault = Vault(tmp_path / os.fsdecode(b"caf\xe9"), Cache())
    assert tells_of_work(parse_note("Queue proposal.md", b""), vault)
    vault.cache.close()
