"""A review in little time: the note's words first, and one decision for a cause."""

import pytest

from stilltrue.review.callouts.hunks import touching_hunks
from tests.review.scene import DRAIN, capped, flag_note
from tests.review.test_doubts import NAMES, TEXT, code
from tests.world import note


def long_function(limit, noise):
    steps = "".join(f"    step_{n}({noise if n % 10 == 0 else 0})\n" for n in range(200))
    return {"job.py": f"def run_job():\n{steps}    wait(timeout_secs={limit})\n"}


def test_the_passage_and_its_hunk_come_first_and_the_rest_on_request(world):
    passage = "`run_job` waits for `timeout_secs`,\nand then gives up."
    world.code.commit(long_function(30, 0), day="2025-01-01")
    text = note("job.py::run_job", body=f"Of other things.\n\n{passage}\n", verified="2025-01-10")
    world.vault.commit({"a.md": text, ".stilltrue.toml": 'evidence = "diff"'})
    world.code.commit(long_function(60, 1), day="2025-02-01")
    world.run("reconcile")
    callout = world.vault.read("a.md").partition("Of other")[0]
    for shown in (callout, world.run("diff", "a").stdout, world.run("review", input="q\n").stdout):
        assert shown.index("waits for") < shown.index("timeout_secs=60")
        assert "step_10(1)" not in shown and "Of other" not in shown and "more lines" in shown
    assert "step_190(1)" in world.run("diff", "a", "--all").stdout
    assert "Of other" in world.run("review", input="m\nq\n").stdout
    [ref] = world.json("diff", "a")["notes"][0]["refs"]
    assert [each["text"] for each in ref["passages"]] == [passage]
    assert "step_10(1)" in ref["diff"] and "step_10(1)" not in ref["hunks"]


@pytest.mark.parametrize(
    ("passage", "touches"),
    [("It retries twice.", True), ("After 25 seconds.", True), ("Return this.", False)],
)
def test_plain_words_and_numbers_touch_a_hunk_and_common_words_do_not(passage, touches):
    diff = [*["-a = 1", "+a = 2", "@@"] * 5, "-return this.maxRetry(25)", "+stop()"]
    assert touching_hunks(diff, [passage]) == diff[-2:] * touches


@pytest.fixture
def causes(world):
    """The first commit makes three notes stale, and the second one of those and a fourth."""
    world.code.commit(code(*NAMES) | capped(100), day="2025-01-01")
    notes = {"both.md": TEXT, "one.md": "Call `drain_all` first.\n", "late.md": "Call `flush_all` last.\n"}
    notes |= {"anchored.md": note(DRAIN, verified="2025-01-10"), "by hand.md": note(status="stale")}
    world.vault.commit({".stilltrue.toml": "prose = true"}, day="2025-01-01")
    world.vault.commit(notes, day="2025-01-10")
    first = world.code.commit(code("flush_all") | capped(500), "First", day="2025-02-01")
    second = world.code.commit(code(), "Second", day="2025-03-01")
    world.run("reconcile")
    return first, second


def queued(world):
    return [row["path"].removesuffix(".md") for row in world.json("queue")["notes"]]


def test_the_queue_by_commit_and_one_acceptance_for_a_cause(world, causes):
    first, second = causes
    assert queued(world) == ["both", "late", "one", "anchored", "by hand"]
    assert [(row["commit"], row["notes"]) for row in world.json("queue", "--by", "commit")["commits"]] == [
        (first, ["both.md", "one.md", "anchored.md"]),
        (second, ["both.md", "late.md"]),
        (None, ["by hand.md"]),
    ]
    assert f"still waits for {second[:7]}" in world.run("accept", "--commit", first[:7].upper()).stdout
    assert queued(world) == ["both", "late", "by hand"]
    assert world.vault.properties("both.md")["stale_quote"] == "Then flush_all runs."
    assert world.json("reconcile")["commit"] is None
    assert "no note waits" in world.run("accept", "--commit", first, exit_code=2).stderr
    assert "no commit's hash" in world.run("accept", "--commit", "", exit_code=2).stderr


def test_review_goes_cause_by_cause(world, causes):
    shown = world.run("review", input="c\na\nk\nk\n").stdout
    assert shown.index("»drain_all«") < shown.index("and 1 anchor in 3 notes") < shown.index("Second")
    assert "3 notes accepted; 2 notes left" in shown
    assert queued(world) == ["late", "by hand"]
    assert not world.vault.git("status", "--porcelain")


def test_a_doubt_shows_its_hunk_once_for_all_its_sentences(world):
    world.code.commit({"a.py": "def drain_all():\n    pass\nx = 1\n"}, day="2025-01-01")
    world.vault.commit({"a.md": "Call `drain_all`.\n\nThen `drain_all` sleeps.\n"}, day="2025-01-02")
    world.code.commit({"a.py": "x = 1\n"}, day="2025-02-01")
    assert world.run("diff", "a").stdout.splitlines()[1:6] == [
        "  1: Call »drain_all«.",
        "  3: Then »drain_all« sleeps.",
        "    gone: `drain_all` is gone from the code",
        "      @@ a.py",
        "      -def drain_all():",
    ]


def test_review_says_when_a_note_has_been_corrected(world, causes):
    world.vault.edit("late.md", "\nCall `flush_all` last.", "\nIt flushes by itself.")
    shown = world.run("review", input="l\n" * 5).stdout
    assert shown.count("Nothing flags it any more") == 1 and "flushes by itself" not in shown


def test_review_explains_its_keys_and_an_unknown_one_decides_nothing(world, causes):
    before = world.vault.contents()
    assert world.run("review", input="?\nx\nq\n").stdout.count("another note replaces it") == 2
    assert world.vault.contents() == before


def test_accepting_a_commit_accepts_no_other_change_to_the_same_code(world):
    flag_note(world)
    first, second = world.code.git("rev-parse", "HEAD"), world.code.commit(capped(900))
    before = world.vault.read("a.md")
    assert f"Also decide on {first[:7]}" in world.run("accept", "--commit", second).stderr
    assert world.vault.read("a.md") == before
    world.run("accept", "--commit", first)
    assert world.vault.properties("a.md")["code_refs"][0]["pin"].endswith(first[:12])
    assert second[:7] in world.vault.read("a.md") and "Raise the cap" not in world.vault.read("a.md")
    world.run("accept", "--commit", second)
    assert queued(world) == []


def test_living_notes_come_before_records_and_proof_before_change(world):
    def stale(day, **more):
        return note(status="stale", stale_reason="code_changed", stale_since=f"2025-01-0{day}", **more)

    notes = {
        "plans/x.md": stale(1, stale_quote="A"),
        "changed.md": stale(2),
        "proven.md": stale(3, stale_quote="B"),
    }
    world.vault.write(notes)
    assert queued(world) == ["proven", "changed", "plans/x"]


def test_anchors_that_were_accepted_as_missing_are_listed(world):
    flag_note(world)
    assert world.json("check", "--unwatched")["unwatched"] == []
    world.code.commit({"src/queue.rs": "pub struct Queue;\n"})
    world.run("review", input="a\n")
    assert world.run("check", "--unwatched").stdout == f"a.md:5\tcode:{DRAIN}\n"
