import pytest

from tests.migrate.refs.scenes import QUEUE, SHIFTED, anchors, plan, symbols, write

RUST = """\
use std::fmt;

/// Holds items.
pub struct Queue {
    len: usize,
}

impl Queue {
    /// Takes a few.
    #[inline]
    pub fn drain(&mut self) -> usize {
        let taken = self.len;
        self.clear();
        self.len += 1;
        self.len -= 1;
        taken
    }

    fn clear(&mut self) {
        self.len = 0;
        self.len = 0;
        self.len = 0;
        self.len = 0;
    }
}
"""
# Method `mN` is on lines 3 + 4N to 5 + 4N.
HUGE = 'class Huge:\n    """Doc."""\n' + "".join(
    f"    def m{number}(self):\n        a = 1\n        return a\n\n" for number in range(40)
)
FOUND = {
    "`queue.rs:12`": ["Queue::drain"],
    "`queue.rs:9`": ["Queue::drain"],
    "`queue.rs:3-6`": ["Queue"],
    "`queue.rs:5`": ["Queue::len"],
    "`queue.rs:9-19`": ["Queue::drain"],
    "`queue.rs:8-25`": ["Queue::drain", "Queue::clear"],
    "`queue.rs:12,20`": ["Queue::drain", "Queue::clear"],
    "`queue.rs:~14`": ["Queue::drain"],
    "`queue.rs::drain`": ["Queue::drain"],
    "`clear` (`queue.rs:13`)": ["Queue::drain"],
    "`drain` (`queue.rs:21`)": ["Queue::drain"],
    "| `queue.rs:21` | `Queue::drain()` |": ["Queue::drain"],
    "`drain` (`queue.rs:12`), `clear` (`:20`)": ["Queue::drain", "Queue::clear"],
    "## queue.rs\n- `:20`": ["Queue::clear"],
    "`huge.py:3` and `queue.rs:12`\n\n`m1` (`:8`)": ["Huge.m0", "Queue::drain", "Huge.m1"],
    "`huge.py:7-21`": ["Huge.m1", "Huge.m2", "Huge.m3", "Huge.m4"],
    "`huge.py:1`": ["Huge"],
    "`Huge` (`huge.py:8`)": ["Huge.m1"],
    "`drain queue.rs:21`": ["Queue::clear"],
    "`run.sh:2`": ["None"],
}
SKIPPED = {
    "`queue.rs:1`": "in no symbol",
    "`queue.rs:99`": "no line 99",
    "`queue.rs:0`": "no line 0",
    "`queue.rs:14-22`": "may have shifted",
    "`queue.rs:~17`": "approximate",
    "`queue.rs::ghost`": "did not define `ghost`",
    "The `drain` method is slow, see `queue.rs:21`": "names other code",
    "`taken` (`queue.rs:21`)": "`taken` was not at those lines",
    "`drain` (`queue.rs:21`) zeroes `len`": "names other code",
    "`huge.py:10`": "in no symbol",
    "`huge.py:3-101`": "span 25 symbols",
    "`long.sh:2`": "too long to watch whole",
}


@pytest.fixture
def world(world):
    files = {"queue.rs": RUST, "huge.py": HUGE, "run.sh": "a\nb\n", "long.sh": "a\n" * 500}
    world.code.commit(files, day="2025-01-01")
    return world


def planned(world, texts):
    """One run over a note for each text."""
    paths = {f"{number}.md": text for number, text in enumerate(texts)}
    world.vault.commit(paths, day="2025-02-01")
    return paths, plan(world)


def test_which_symbols_the_lines_and_the_names_mean(world):
    paths, document = planned(world, FOUND)
    found = {text: [] for text in FOUND}
    for row in document["references"]:
        found[paths[row["path"]]] += symbols({"references": [row]})
    assert found == FOUND


def test_what_is_skipped(world):
    paths, document = planned(world, SKIPPED)
    reasons = {paths[row["path"]]: row["reason"] for row in document["skipped"]}
    assert {
        text: wanted if wanted in reasons.get(text, "") else None for text, wanted in SKIPPED.items()
    } == SKIPPED
    assert anchors(document) == []


def test_a_bare_line_does_not_take_the_file_of_the_line_above(world):
    write(world, "`queue.rs:12`\n\nAnd `:20`.\n")
    document = plan(world)
    assert symbols(document) == ["Queue::drain"]
    assert "names a file" in document["skipped"][0]["reason"]


def test_a_note_committed_after_its_code_moved_is_read_against_the_version_that_its_names_fit(world):
    seen = world.code.commit({"queue.py": QUEUE}, day="2025-01-01")
    world.code.commit({"queue.py": SHIFTED}, day="2025-01-30")
    write(world, "`push` (`queue.py:7`)\n\nThe cap is in `queue.py:12`.\n")
    document = plan(world)
    assert symbols(document) == ["push", "drain"]
    assert {row["anchors"][0]["commit"] for row in document["references"]} == {seen}


def test_lines_are_not_trusted_when_the_notes_other_lines_of_that_file_are_off(world):
    world.code.commit({"queue.py": SHIFTED}, day="2025-01-30")
    write(world, "`push` (`queue.py:7`)\n\nThe cap is in `queue.py:12`.\n")
    document = plan(world)
    assert symbols(document) == ["push"]
    assert "do not fit" in document["skipped"][0]["reason"]


def test_a_note_may_be_committed_before_its_file(world):
    write(world, "`queue.py:7`\n")
    world.code.commit({"queue.py": QUEUE}, day="2025-02-03")
    assert symbols(plan(world)) == ["push"]


def test_one_range_that_fits_an_earlier_version_exactly_may_be_chance(world):
    world.code.commit({"queue.py": QUEUE}, day="2025-01-01")
    world.code.commit({"queue.py": "def fill(items):\n" + "    items.append(0)\n" * 20}, day="2025-01-30")
    write(world, "`queue.py:6-8`\n", path="One.md")
    write(world, "`queue.py:6-8` and `queue.py:11-13`\n", path="Two.md")
    document = plan(world)
    assert symbols(document) == ["push", "drain"]
    assert document["skipped"][0]["candidates"] == ["code:queue.py::fill", "code:queue.py::push"]
