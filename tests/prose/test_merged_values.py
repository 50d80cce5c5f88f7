"""A value that stood only on a branch, which was merged later."""

import pytest

from tests.prose.story import doubts
from tests.world import World, note

SENTENCE = note(repo="code", body="`MAX_RETRIES` is 7.\n")


def limit(value):
    return {"limit.py": f"MAX_RETRIES = {value}\n" if value else "OTHER = 1\n"}


def start(world, value=3):
    world.code.commit(limit(value), day="2025-01-01")
    world.vault.commit({"README.md": "Notes.\n"}, day="2025-01-01")
    world.code.git("switch", "-qc", "side")
    world.code.commit(limit(7), day="2025-01-05")


def merge(world, *options):
    world.code.git("switch", "-q", "main")
    world.code.git("merge", "-q", "--no-ff", *options, "side", "-m", "Merge", day="2025-03-01")
    return world.code.git("rev-parse", "HEAD")


def in_the_merge(world):
    mentions = world.json("impact", "HEAD~1", "HEAD", "--repo", "code", "--limit", "0")["mentions"]
    return [each["doubt"] for each in mentions if each["doubt"]]


def without_commit(doubt):
    return doubt | dict.fromkeys(("commit", "day", "subject", "merge"))


@pytest.mark.parametrize(("first", "last"), [(3, 9), (3, 3), (None, 9)], ids=["changed", "put back", "new"])
def test_it_is_doubted_by_audit_from_a_warm_cache_and_by_impact(world, first, last):
    start(world, first)
    world.vault.commit({"Note.md": SENTENCE}, day="2025-01-10")
    cause = world.code.commit(limit(last), day="2025-02-01")
    world.code.git("switch", "-q", "main")
    assert not doubts(world)
    merged = merge(world)
    [doubt] = doubts(world)
    assert (doubt["now"], doubt["firm"]) == (f"`MAX_RETRIES` is now {last}, not 7", True)
    assert (doubt["commit"], doubt["merge"], doubt["fix"]["edits"][0]["new"]) == (cause, merged, str(last))
    assert in_the_merge(world) == [without_commit(doubt)]


def test_a_cached_answer_goes_with_a_second_merge_that_changes_nothing(world):
    start(world)
    world.vault.commit({"Note.md": SENTENCE}, day="2025-01-10")
    cause = world.code.commit(limit(3), day="2025-02-01")
    world.code.git("switch", "-qc", "other", "main")
    world.code.commit({"other.py": "OTHER = 1\n"}, day="2025-02-02")
    world.code.git("switch", "-q", "main")
    world.code.git("merge", "-q", "--no-ff", "other", "-m", "Other", day="2025-02-03")
    assert not doubts(world)
    merge(world)
    assert [each["commit"] for each in doubts(world)] == [cause]


def test_a_merge_that_drops_it_is_named_until_it_changes_again_or_moves(world):
    start(world)
    world.vault.commit({"Note.md": SENTENCE}, day="2025-01-10")
    world.code.git("switch", "-q", "main")
    world.code.commit(limit(5), day="2025-02-01")
    merged = merge(world, "-Xours")
    [doubt] = doubts(world)
    assert (doubt["now"], doubt["commit"], doubt["merge"]) == ("`MAX_RETRIES` is now 5, not 7", merged, None)
    assert in_the_merge(world) == [without_commit(doubt)]
    later = world.code.commit(limit(6), day="2025-03-02")
    assert [(each["commit"], each["id"]) for each in doubts(world)] == [(later, doubt["id"])]
    world.code.commit({"limit.py": None, "limits.py": "MAX_RETRIES = 6\n"}, day="2025-03-03")
    assert [each["now"] for each in doubts(world)] == ["`MAX_RETRIES` is now 6, not 7"]
    world.code.commit({"limits.py": "MAX_RETRIES = 7\n"}, day="2025-03-04")
    assert not doubts(world)


def test_a_sentence_needs_the_value_to_have_stood_after_it_was_written(world):
    start(world)
    world.vault.commit({"Never.md": SENTENCE.replace("7", "8")}, day="2025-01-10")
    world.code.commit(limit(9), day="2025-01-11")
    world.vault.commit({"Late.md": note(repo="code", body="Here `MAX_RETRIES` is 7.\n")}, day="2025-01-20")
    merge(world)
    assert not doubts(world)


def test_an_old_value_that_a_branch_only_inherited_proves_nothing(world):
    world.code.commit(limit(7), day="2025-01-01")
    world.vault.commit({"README.md": "Notes.\n"}, day="2025-01-01")
    world.code.git("switch", "-qc", "side")
    world.code.commit({"other.py": "OTHER = 1\n"}, day="2025-01-02")
    world.code.git("switch", "-q", "main")
    world.code.commit(limit(9), day="2025-01-05")
    world.vault.commit({"Note.md": SENTENCE}, day="2025-01-10")
    merge(world)
    assert not doubts(world) and not in_the_merge(world)


@pytest.mark.parametrize("is_early", [True, False])
def test_a_note_on_the_branch_itself_is_doubted_if_it_came_before_the_change(world, is_early):
    world = World(world.path, world.code, world.code)
    start(world)
    steps = [{"Note.md": SENTENCE}, limit(9)]
    for day, files in enumerate(steps if is_early else steps[::-1], 10):
        world.code.commit(files, day=f"2025-01-{day}")
    merge(world)
    found = doubts(world)
    assert [each["now"] for each in found] == ["`MAX_RETRIES` is now 9, not 7"] * is_early
    assert in_the_merge(world) == [*map(without_commit, found)]
