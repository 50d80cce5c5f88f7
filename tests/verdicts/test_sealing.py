"""The stamps of code that may hold a credential give nothing to test a guess against, and still work."""

import re

import pytest

from stilltrue.codebase.symbols import parsing
from tests.review.scene import anchor, days_ago, reconciled, tick, verdicts
from tests.world import World, note

PASSWORD = "db/s.py::DB_PASSWORD"
PLAIN = "0e99ff484cfc052a"  # what release 0.3 stored for it, with "hunter2"


def files(password):
    return {
        "db/s.py": f'DB_PASSWORD = "{password}"\n\n\ndef connect(password="{password}"):\n    return 1\n',
        "app.yaml": f"password:\n  prod: {password}\n",
        ".env": f"DB={password}\n",
        "plain.py": "LIMIT = 3\n",
    }


def start(world, *refs, first="Start"):
    world.code.commit(files("hunter2"), first, day=days_ago(100))
    world.vault.commit({"a.md": note(*refs)})
    assert reconciled(world) == "active"


def stored(world, key):
    return [ref[key][3:19] for ref in world.vault.properties("a.md")["code_refs"] if key in ref]


def test_the_same_code_in_another_repo_has_other_stamps(world, tmp_path):
    refs = [PASSWORD, "db/s.py::connect", "app.yaml::password.prod", "db/s.py", ".env", "db"]
    guess, stamps = World(tmp_path / "guess"), []
    for each, first in ((world, "Start"), (guess, "A guess")):
        start(each, "plain.py::LIMIT", *refs, first=first)
        each.code.commit(files("letmein"))
        each.run("reconcile")
        stamps.append(stored(each, "pin") + stored(each, "seen"))
    (ordinary, *ours), (ordinary_too, *theirs) = stamps
    parsed = parsing.parse("plain.py", b"LIMIT = 3\n")
    assert ordinary == ordinary_too == parsed.fingerprint(parsed.outline.symbols[0])
    assert len(ours) == 2 * len(refs)
    assert all(a[:6] != b[:6] and a[6:] != b[6:] for a, b in zip(ours, theirs, strict=True))


def test_a_new_password_marks_the_note_alike_on_each_machine_and_layout_does_not(world, tmp_path):
    start(world, PASSWORD, {"path": "db/s.py", "symbol": "DB_PASSWORD", "watch": "signature"})
    world.code.commit({"db/s.py": "DB_PASSWORD = (\n    'hunter2'  # for now\n)\n"})
    assert reconciled(world) == "active"
    world.code.commit(files("letmein"))
    there = tmp_path / "there"
    other = World(there, world.vault.clone(there / "vault"), world.code.clone(there / "repos/code"))
    assert verdicts(world) == ["code_changed", "ok"]
    assert reconciled(world) == reconciled(other) == "stale"
    assert world.vault.read("a.md") == other.vault.read("a.md")
    tick(world)
    assert reconciled(world) == "active"


def test_pending_code_is_sealed_and_is_known_after_a_squash(world, tmp_path):
    world.code.commit({"plain.py": "LIMIT = 3\n"}, day=days_ago(100))
    world.code.write(files("hunter2"))
    world.vault.commit({"a.md": note(PASSWORD, date=days_ago(0))})
    world.run("reconcile")
    [pending] = stored(world, "pending")
    assert pending[6:12] != PLAIN[6:12]
    world.code.commit()
    shallow = world.code.clone(tmp_path / "ci/repos/code", "--depth=1")
    assert verdicts(World(tmp_path / "ci", world.vault, shallow)) == ["unchecked"]
    assert reconciled(world) == "active"
    world.code.git("commit", "--amend", "-qm", "Reworded")
    world.code.git("reflog", "expire", "--expire=now", "--all")
    world.code.git("gc", "-q", "--prune=now")
    assert reconciled(world) == "active"
    assert stored(world, "pin") == [pending]


@pytest.mark.parametrize("is_commit_lost", [False, True])
def test_a_plain_pin_holds_and_its_successor_is_sealed(world, is_commit_lost):
    start(world, PASSWORD)
    old = f"v1:{PLAIN}{anchor(world)['pin'][19:]}"
    world.vault.edit(
        "a.md", anchor(world)["pin"], re.sub("@.*", "@" + "a" * 12, old) if is_commit_lost else old
    )
    world.code.commit({"db/s.py": "DB_PASSWORD = 'hunter2'\n"})
    assert verdicts(world) == ["ok"]
    world.code.commit(files("letmein"))
    assert reconciled(world) == "stale"
    tick(world)
    assert reconciled(world) == "active"
    assert stored(world, "pin")[0].endswith("5ea")
