import random

import pytest

from stilltrue.prose.citations import citations
from stilltrue.prose.text.history import is_history
from stilltrue.vault.note import parse_note


def cited(text):
    return citations(parse_note("a.md", text.encode()))


def places(text):
    return [(found.file, found.name or list(found.ranges)) for found in cited(text)]


@pytest.mark.parametrize(
    ("text", "file", "place"),
    [
        ("f.rs:10-20", "f.rs", [(10, 20)]),
        ("src/f.rs:10", "src/f.rs", [(10, 10)]),
        ("f.rs:10,20", "f.rs", [(10, 10), (20, 20)]),
        ("f.rs:10-20, 30-40", "f.rs", [(10, 20), (30, 40)]),
        ("f.py::name", "f.py", "name"),
        ("f.rs::Queue::drain()", "f.rs", "Queue::drain()"),
        ("f.rs::<Queue as Display>::fmt", "f.rs", "<Queue as Display>::fmt"),
        ("f.py line 10", "f.py", [(10, 10)]),
        ("f.py, lines 10-12", "f.py", [(10, 12)]),
        ("line 10 of f.py", "f.py", [(10, 10)]),
        ("f.py:Queue.drain", "f.py", "Queue.drain"),
        ("f.rs:10\u201320", "f.rs", [(10, 20)]),
        ("f.rs:L10", "f.rs", [(10, 10)]),
        ("f.rs L10-12", "f.rs", [(10, 12)]),
        ("f.rs#L10", "f.rs", [(10, 10)]),
        ("f.rs#L10-L20", "f.rs", [(10, 20)]),
        ("f.rs:10:5", "f.rs", [(10, 10)]),
        ("f.rs:~10", "f.rs", [(10, 10)]),
        ("/Users/me/code/f.test.ts:3", "/Users/me/code/f.test.ts", [(3, 3)]),
        ("src\\f.rs:3", "src/f.rs", [(3, 3)]),
        ("app/(shop)/[id]/page.tsx:3", "app/(shop)/[id]/page.tsx", [(3, 3)]),
        ("pages/[id].tsx:3", "pages/[id].tsx", [(3, 3)]),
        ("donn\u00e9es.py:3", "donn\u00e9es.py", [(3, 3)]),
        ("docker/Dockerfile:3", "docker/Dockerfile", [(3, 3)]),
    ],
)
@pytest.mark.parametrize(
    "frame", ["See `{}`.", "See {}.", "| a | {} |", "({})\r\n", "**{}** is it", "값{}에서"]
)
def test_spellings(text, file, place, frame):
    if frame.startswith("값") and (isinstance(place, str) or text.startswith("line")):
        frame = "값 {} 에서"
    (found,) = cited(frame.format(text))
    assert (found.text, found.file, found.name or list(found.ranges)) == (text, file, place)


def test_the_file_may_stand_in_its_own_code_span():
    assert places("`f.py` line 10, `g.py`:20 and `h.py` (lines 3-4)") == [
        ("f.py", [(10, 10)]),
        ("g.py", [(20, 20)]),
        ("h.py", [(3, 4)]),
    ]


@pytest.mark.parametrize("rest", ["3 times", "2026-01-02", "1.5 s", "50%", "12:30", "1시간"])
def test_a_quantity_after_a_comma_is_no_line(rest):
    assert places(f"f.rs:10, {rest}") == [("f.rs", [(10, 10)])]


@pytest.mark.parametrize(
    "text",
    [
        "```\nf.rs:10\n```\n",
        "- item\n  ```\n  f.rs:10\n  ```\n",
        "http://localhost:8080 and example.com:443 and https://docs.rs:443/x and 10.0.0.1:22",
        "https://example.com/f.js:10",
        "at 12:30, a 3:1 ratio, `items[:10]`, `:8080`",
        "---\nsource: f.rs:10\n---\n",
        "> [!warning|stilltrue] Stale\n> - `f.rs::drain` changed\n",
        "f.rs: the queue, and Node.js:20",
        "notes.md:10",
        "`f.rs` listens on port `:8080`, with `limit`:10",
    ],
)
def test_what_is_no_reference(text):
    assert cited(text) == []


def test_a_bare_line_takes_the_last_file_of_its_line():
    assert places("`a.rs:1`, `:2`, then `b.rs` (`:3-4`)") == [
        ("a.rs", [(1, 1)]),
        ("a.rs", [(2, 2)]),
        ("b.rs", [(3, 4)]),
    ]
    assert places("`a.rs:1`, `notes.md` `:2`")[1] == ("", [(2, 2)])


def test_a_bare_line_takes_the_file_of_its_heading_but_not_of_the_line_above():
    text = "## `a.rs`\n`b.rs:1`\n### Detail\n`:2`\n## Next\n`b.rs:3`\n`:4`\n## a.rs and b.rs\n`:5`\n"
    assert [file for file, _ in places(text)] == ["b.rs", "a.rs", "b.rs", "", ""]


def test_lines_count_from_the_top_of_the_file():
    assert [found.line for found in cited("\ufeff---\r\na: 1\r\n---\r\n\r\nf.rs:1\r\n")] == [5]


def test_any_text_gives_citations_that_stand_where_they_say():
    pieces = "f.rs f.rs:1 a/b.py : :: 10 - , ` ``` # L ~ ( ) [ ] | < > name \\ . é 값 http:// --- $"
    pieces = [*pieces.split(), " ", "\n", "\r\n", "line ", " of "]
    dice, total = random.Random(4), 0
    for _ in range(3000):
        text = "".join(dice.choices(pieces, k=dice.randrange(60)))
        previous = 0
        for found in cited(text):
            total += 1
            assert previous <= found.start < found.end
            assert text[found.start : found.end].replace("`", "") == found.text
            assert found.line == text.count("\n", 0, found.start) + 1
            assert bool(found.ranges) != bool(found.name)
            assert all(first <= last for first, last in found.ranges)
            previous = found.end
    assert total > 100


@pytest.mark.parametrize("piece", ["a.rs", "a/", "[a]/", " :1", "1,", "f.rs::a", "line 1 of "])
def test_a_very_long_line_ends(piece):
    assert cited(piece * 20_000 + " z.rs:7")[-1].file == "z.rs"


@pytest.mark.parametrize(
    ("path", "history"),
    [
        ("projects/api/LOG.md", True),
        ("projects/api/api LOG.md", True),
        ("log.md", True),
        ("projects/api/api log.md", True),
        ("LOG (api).md", True),
        ("LOG_LEVEL.md", False),
        ("CHANGELOG.md", True),
        ("Work log 2026-01.md", True),
        ("SESSION_HANDOVER_2.md", True),
        ("2026-01-02 handoff.md", True),
        ("handovers/queue.md", True),
        ("2026-01-02.md", True),
        ("Daily notes/Monday.md", True),
        ("2026-01-02-queue-design.md", False),
        ("Log rotation.md", False),
        ("Write-ahead log.md", False),
        ("Catalog.md", False),
        ("BACKLOG.md", False),
        ("projects/journal/Design.md", False),
    ],
)
def test_history(path, history):
    assert is_history(parse_note(path, b"")) is history


def test_a_type_makes_history():
    assert is_history(parse_note("a.md", b"---\ntype: handover\n---\n"))
    assert is_history(parse_note("a.md", b"---\ntags: [type/log]\n---\n"))
