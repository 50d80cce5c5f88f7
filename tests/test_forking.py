import os
import shutil
import sqlite3

import pytest

from stilltrue import forking
from stilltrue.cache import Cache, cache_folder
from stilltrue.forking import forked, forked_if_long, forked_map
from tests.world import World, note


@pytest.fixture(autouse=True)
def cores(monkeypatch):
    monkeypatch.setattr(forking, "_cores", lambda: 2)
    monkeypatch.setattr(forking.threading, "active_count", lambda: 1)  # the test runner may have some


def test_work_comes_back_in_order_even_if_a_child_dies():
    parent = os.getpid()
    assert forked_map(str, range(2001)) == list(map(str, range(2001)))
    assert forked_map(lambda n: n if os.getpid() == parent else os._exit(1), range(900)) == list(range(900))


@pytest.mark.parametrize(("count", "alone"), [(3, 3), (15, 15), (40, 5)])
def test_work_is_shared_only_once_its_pace_shows_that_much_is_left(monkeypatch, count, alone):
    done, shared = [], []
    monkeypatch.setattr(forking.time, "thread_time", lambda: 0.5 * len(done))
    monkeypatch.setattr(forking, "forked_map", lambda work, items, *_: shared.extend(items) or [*items])
    assert forked_if_long(lambda n: done.append(n) or n, range(count)) == [*range(count)]
    assert (done, shared) == ([*range(alone)], [*range(alone, count)])


def test_work_begins_before_its_results_are_asked_for(tmp_path):
    os.mkfifo(begun := tmp_path / "begun")

    def work(number):
        if number == 0:
            begun.write_text("yes")
        return os.getpid()

    with forked(work, range(10), least_share=1) as results:
        assert begun.read_text() == "yes"
        assert results()[0] != os.getpid()


def test_each_process_begins_with_a_stretch_of_its_own(tmp_path):
    os.mkfifo(met := tmp_path / "met")
    done = []

    def work(number):
        done.append(number)
        if number == 4:
            met.write_text("yes")
        elif number == 5:
            met.read_text()
        return done[:]

    results = forked_map(work, range(10), least_share=1)
    assert (results[4], results[5]) == ([0, 1, 2, 3, 4], [5])


def test_an_error_is_raised_here_whoever_met_it_and_frees_the_cores():
    with pytest.raises(ZeroDivisionError):
        forked_map(lambda n: 1 / (n - 700), range(900))
    assert not forking._forked.locked()


def in_a_child(work, cache):
    """What `work` gave in a forked process."""
    os.mkfifo(begun := cache_folder().parent / "begun")
    parent = os.getpid()

    def first_in_the_child(number):
        if number or os.getpid() == parent:
            return None
        begun.write_text("yes")
        return work()

    with forked(first_in_the_child, range(2), least_share=1, close=cache.close) as results:
        begun.read_text()
        return results()[0]


@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_child_shares_the_cache_and_never_opens_sqlite(monkeypatch, is_damaged):
    cache, parent, connect = Cache(), os.getpid(), sqlite3.connect
    cache.put("ours", b"x" * 200_000)
    cache.close()
    if is_damaged:
        (cache_folder() / "results.sqlite").write_text("no database" * 100)
    # A child that did open it would get no cache.
    monkeypatch.setattr(
        sqlite3, "connect", lambda file, **rest: connect(file if os.getpid() == parent else "", **rest)
    )

    def work():
        cache.put("theirs", 2)
        return len(cache.get("ours") or "")

    assert in_a_child(work, cache) == (0 if is_damaged else 200_000)
    assert cache.get("theirs") == (None if is_damaged else 2)
    cache.close()


@pytest.mark.long
def test_two_cores_write_what_one_does(tmp_path, monkeypatch):
    def source(value):
        return "".join(f"def step_{number}():\n    return {number * value}\n\n\n" for number in range(5))

    first = World(tmp_path / "first")
    first.code.commit({f"m{number}.py": source(1) for number in range(20)}, day="2025-04-01")
    places = [(f"m{number % 20}.py", number // 20 % 5) for number in range(200)]
    notes = {
        f"Note {number}.md": note(body=f"`step_{at}` at `{path}:{4 * at + 2}` follows [[Note {at}]].\n")
        for number, (path, at) in enumerate(places)
    }
    first.vault.commit(notes, day="2025-04-02")
    first.code.commit({f"m{number}.py": source(2) for number in range(18)}, day="2025-04-03")
    shutil.copytree(first.path, tmp_path / "second")

    def outcome(world, cores):
        monkeypatch.setattr(forking, "_cores", lambda: cores)
        monkeypatch.setenv("XDG_CACHE_HOME", str(world.path / "cache"))
        plan = world.json("migrate", "refs", "--apply")
        world.run("reconcile")
        return plan["references"], plan["would_go_stale"], world.vault.contents()

    references, stale, contents = outcome(first, 1)
    assert (len(references), len(stale)) == (200, 144)
    assert sum(b"status: stale" in data for path, data in contents.items() if path in notes) == 144
    assert outcome(World(tmp_path / "second"), 2) == (references, stale, contents)
