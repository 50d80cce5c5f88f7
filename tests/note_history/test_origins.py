"""A sentence keeps the date on which it was first written, however git came to hold it."""

import base64

import pytest

from tests.prose.story import kinds, tell
from tests.world import Folder

BEFORE = {"src/queue.rs": "fn drain_all() {}\nfn keep() {}\n"}
AFTER = {"src/queue.rs": "fn keep() {}\n"}
HEAD = "---\nrepo: code\n---\n"
FALSE = "On shutdown the worker calls `drain_all` so that nothing is lost."
WRAPPED = FALSE.replace(" so", "\r\n  so")
REST = "Jobs wait in order of arrival, and a slow one holds up all that follow it."
OTHER = "Metrics are scraped each minute by the collector, which keeps them for thirty days in its store."


def doubted(world):
    return [note["path"] for note in world.json("audit")["notes"]]


@pytest.mark.parametrize("is_cut_first", [True, False])
@pytest.mark.parametrize(
    ("cut", "pasted"),
    [
        ({"Note.md": f"{HEAD}{REST}\n"}, {"Other.md": f"{HEAD}{OTHER} {FALSE}\n"}),
        ({"Note.md": f"{HEAD}{REST}\n"}, {"Other.md": f"{HEAD}- {WRAPPED}\r\n"}),
        ({"Note.md": None}, {"a/Moved.md": f"{HEAD}{REST} {FALSE}\n"}),
    ],
)
def test_a_sentence_that_moves_over_two_commits_stays_false(world, cut, pasted, is_cut_first):
    tell(world, BEFORE, f"{HEAD}{REST} {FALSE}\n", AFTER)
    world.vault.commit(cut if is_cut_first else pasted, day="2025-03-01")
    doubted(world)  # what this run caches must not outlive the second commit
    world.vault.commit(pasted if is_cut_first else cut, day="2025-03-02")
    assert doubted(world) == list(pasted)


def test_a_paste_counts_before_it_is_committed_and_a_new_sentence_does_not(world):
    tell(world, BEFORE, f"{HEAD}Calls `drain_all`.\n\n{REST}\n", AFTER)
    world.vault.commit({"Note.md": f"{HEAD}{REST}\n"}, day="2025-03-01")
    world.vault.write({"Note.md": f"{HEAD}{REST}\n\n## Shutdown\n\nCalls `drain_all`.\n"})
    assert doubted(world) == ["Note.md"]
    world.vault.commit({"Note.md": f"{HEAD}{REST}\n\n{FALSE}\n"}, day="2025-03-02")
    assert doubted(world) == []


def test_a_pasted_mention_may_have_an_unusual_space(world):
    sentence = FALSE.replace("drain_all", "drain_all(a,\u202fb)")
    tell(world, BEFORE, f"{HEAD}{REST} {sentence}\n", AFTER)
    world.vault.commit({"Note.md": f"{HEAD}{REST}\n", "New.md": f"{HEAD}{sentence}\n"}, day="2025-03-01")
    assert doubted(world) == ["New.md"]


def test_a_long_log_that_grows_may_lose_a_sentence_too(world):
    days = "".join(f"Day {number} was quiet.\n\n" for number in range(2000))
    tell(world, BEFORE, f"{HEAD}{days}{FALSE}\n\n{REST}\n", AFTER)
    world.vault.commit({"Note.md": f"{HEAD}{days}{FALSE}\n\n{OTHER}\n\n{REST}\n"}, day="2025-03-01")
    longer = f"{HEAD}{days}{'All was well. ' * 20}\n\n{OTHER}\n\n{REST}\n"
    world.vault.commit({"Note.md": longer, "New.md": f"{HEAD}{FALSE}\n"}, day="2025-03-02")
    assert doubted(world) == ["New.md"]


def test_a_short_line_that_another_note_lost_is_there_by_chance(world):
    tell(world, BEFORE, f"{HEAD}{REST}\n\n{OTHER}\n\n- `drain_all`\n", AFTER)
    world.vault.commit({"Note.md": None}, day="2025-03-01")
    world.vault.commit({"Names.md": f"{HEAD}Names to avoid.\n\n- `drain_all`\n"}, day="2025-03-02")
    assert doubted(world) == []


def test_a_sentence_pasted_from_a_plan_is_held_to_the_code_that_came_between(world):
    world.code.commit(AFTER, day="2025-01-01")
    world.vault.commit({"README.md": "Notes.\n"}, day="2025-01-01")
    world.vault.commit({"Idea.md": f"{HEAD}{FALSE}\n"}, day="2025-01-10")
    world.code.commit(BEFORE, day="2025-04-01")
    world.vault.commit({"Idea.md": HEAD, "Note.md": f"{HEAD}{FALSE}\n"}, day="2025-04-02")
    world.code.commit(AFTER, day="2025-06-01")
    assert doubted(world) == ["Note.md"]


def test_notes_behind_a_clean_filter_are_dated_and_stay_encrypted(world):
    for key, value in {"clean": "base64", "smudge": "base64 -d", "required": "true"}.items():
        world.vault.git("config", f"filter.crypt.{key}", value)
    world.vault.commit({".gitattributes": "old/** filter=crypt\n"}, day="2024-12-01")
    tell(world, BEFORE, f"{HEAD}{FALSE}\n", AFTER, "old/Note.md")
    world.vault.git("mv", "old", "new")
    world.vault.commit({".gitattributes": "new/** filter=crypt\n"}, day="2025-03-01")
    assert doubted(world) == ["new/Note.md"]
    world.run("reconcile")
    assert FALSE.encode() in base64.b64decode(world.vault.git("show", "HEAD:new/Note.md"))
    assert "written" in world.run("history", "Note").output


def test_a_note_in_a_submodule_is_dated_by_its_own_history(world):
    world.code.commit(BEFORE, day="2025-01-01")
    shared = Folder(world.path / "shared").init()
    shared.commit({"README.md": "Notes.\n"}, day="2025-01-01")
    shared.commit({"a/Note.md": f"{HEAD}{FALSE}\n"}, day="2025-01-10")
    world.code.commit(AFTER, day="2025-02-01")
    world.vault.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(shared.path), "team")
    world.vault.commit(day="2025-03-01")
    assert doubted(world) == ["team/a/Note.md"]
    assert [each["date"] for each in world.json("history", "Note")["events"]] == ["2025-01-10"]


@pytest.mark.parametrize(
    ("written", "later"),
    [
        ("2094-01-10", []),
        ("2094-01-10", ["2025-03-01"]),
        ("2025-09-10", ["2025-01-11"]),  # the clock's date has come since
        ("2025-01-10", ["2001-01-01"]),  # here the later clock is the wrong one
    ],
)
def test_a_wrong_clock_hides_nothing(world, written, later):
    world.code.commit(BEFORE, day="2025-01-01")
    world.code.commit(AFTER, day="2025-02-01")
    world.vault.commit({"README.md": "Notes.\n"}, day="2025-01-02")
    world.vault.commit({"Note.md": f"{HEAD}{FALSE}\n"}, day=written)
    doubted(world)
    for day in later:
        world.vault.commit({"README.md": day}, day=day)
    assert doubted(world) == ["Note.md"]


@pytest.mark.parametrize("is_inside", [False, True])
@pytest.mark.parametrize(("merged", "count"), [("2025-01-14", 2), ("2025-01-22", 2), ("2025-03-10", 0)])
def test_code_that_is_squashed_in_days_later_was_meant(world, merged, count, is_inside):
    notes, folder = (world.code, "docs/") if is_inside else (world.vault, "")
    world.code.commit(AFTER, day="2025-01-01")
    notes.commit({f"{folder}README.md": "Notes.\n"}, day="2025-01-01")
    notes.commit({f"{folder}Note.md": f"{HEAD}{FALSE} It is in `src/drain.rs`.\n"}, day="2025-01-10")
    world.code.commit({"src/drain.rs": "fn drain_all() {}\n"}, day=merged)
    world.code.commit({"src/drain.rs": None}, day="2025-06-01")
    world.vault = Folder(notes.path / folder)
    assert len(kinds(world)) == count
