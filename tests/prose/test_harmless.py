"""Sentences that the code has outlived, and that deserve no edit all the same."""

import pytest

from stilltrue.prose import harmless
from stilltrue.prose.text import tense
from tests.prose.story import doubts, tell

BEFORE = {"a.py": "def drain_all():\n    pass\n", "scratch/try.py": "a = 1\n", "runs/daily/1.csv": "1\n"}
AFTER = {"a.py": "x = 1\n", "scratch/try.py": None, "runs/daily/1.csv": None}
ADR = "---\nrepo: code\n---\n## Context\n\n`drain_all` is slow.\n\n## Decision\n\n{}\n"


def test_only_a_claim_marks_its_note(world):
    sentences = {
        "The script is `scratch/try.py`.": True,
        "Source: `scratch/try.py`": False,
        "Give helpers a short name, e.g. `drain_all`.": False,
        "Do not call `drain_all` in a handler.": False,
        "Each run is saved to `runs/daily/`.": False,
        "The loader reads `runs/daily/`.": True,
        "Never create `scratch/try.py`.": None,
        "`scratch/try.py` must not exist.": None,
    }
    tell(world, BEFORE, "---\nrepo: code\n---\n" + "\n\n".join(sentences), AFTER)
    found = {doubt["sentence"]: doubt["firm"] for doubt in doubts(world)}
    assert {sentence: found.get(sentence) for sentence in sentences} == sentences
    assert (
        "does not mark the note, because its line only"
        in world.run("audit", "Note", "--explain", exit_code=1).stdout
    )


def test_only_what_a_decision_decides_marks_it(world):
    tell(world, BEFORE, ADR.format("We keep `drain_all`."), AFTER, "adr/1.md")
    assert [doubt["firm"] for doubt in doubts(world)] == [False, True]
    world.run("reconcile")
    callout = world.vault.read("adr/1.md").partition("## Context")[0]
    assert "We keep" in callout and "is slow" not in callout


@pytest.mark.parametrize("text", [ADR.format("We queue."), ADR.format("Never add `scratch/try.py`.")])
def test_a_mark_from_before_these_rules_goes_and_leaves_no_trace(world, monkeypatch, text):
    tell(world, BEFORE, text, AFTER, "adr/1.md")
    # With a commit that is not pushed, a doubt that merely vanished would keep its mark.
    world.code.git("remote", "add", "origin", str(world.code.clone(world.path / "origin", "--bare").path))
    world.code.git("fetch", "-q", "origin")
    with monkeypatch.context() as earlier:
        earlier.setenv("XDG_CACHE_HOME", str(world.path / "earlier cache"))
        earlier.setattr(harmless, "is_decision", lambda note: False)
        earlier.setattr(tense, "_tried", lambda note, mention: ())
        world.run("reconcile")
    assert world.vault.properties("adr/1.md")["status"] == "stale"
    world.code.commit({"b.py": "y = 1\n"})
    world.run("reconcile")
    assert world.vault.read("adr/1.md") == text
