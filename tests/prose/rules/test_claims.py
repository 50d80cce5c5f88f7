import pytest

from tests.prose.story import doubts, edited, tell

FETCH = """\
def fetch_all(url, retries=3):
    limit = BATCH_SIZE
    reply = send(url, mode="eager", limit=limit)
    return parse_reply(reply)

def other():
    return BATCH_SIZE, "eager"
"""
QUOTE = """It does:

```python
reply = send(url, mode='eager', limit=limit)  # at once
...
return parse_reply(reply)
```
"""


@pytest.mark.parametrize(
    ("sentence", "old", "new", "expected"),
    [
        ("`fetch_all` has `retries=3`.", "=3", "=4", ["value"]),
        ("`fetch_all` reads `BATCH_SIZE`.", "limit = BATCH_SIZE", "limit = 1", ["detail"]),
        ('`fetch_all` is `"eager"`.', 'mode="eager"', 'mode="lazy"', ["detail"]),
        ("`fetch_all` is quick.\n\n`BATCH_SIZE` is small.", "limit = BATCH_SIZE", "limit = 1", []),
        ("Call `fetch_all(url)`.", "retries=3", "retries=3, pause=1", []),
        ("Call `fetch_all(url)`.", "url, retries", "url, pause, retries", ["signature"]),
        ("It is `fetch_all(url, retries?)`.", "retries=3", "retries=3, pause=1", ["signature"]),
        ('Call `fetch_all("a")`.', "url, retries", "url, pause, retries", []),
        (QUOTE, '"eager", limit', '"lazy", limit', ["quote"]),
        (QUOTE, "send(url, mode", "send(\n        url,\n        mode", []),
        (QUOTE, "limit = BATCH_SIZE", "limit = 1", []),
    ],
)
def test_what_a_passage_claims_of_a_symbol(world, sentence, old, new, expected):
    assert [kind for kind, _, _ in edited(world, "q.py", FETCH, sentence, old, new)] == expected


def test_a_whole_list_of_members_that_has_grown(world):
    code = "enum JobState {\n    Idle,\n    Busy,\n    Done,\n}\n"
    found = edited(
        world, "q.rs", code, "`JobState` is `Idle`, `Busy` or `Done`.", "Done,", "Done,\n    Failed,"
    )
    assert found == [("members", "`Idle`, `Busy` or `Done`", None)]


def test_a_file_that_has_grown_too_large_to_read_has_lost_no_quote(world):
    jobs = "send_report:\n  runs_on: small-runner\n  max_parallel: 4\n"
    grown = jobs + "more: settings\n" * 5000
    assert edited(world, "ci.yml", jobs, f"It has:\n\n```yaml\n{jobs}```", jobs, grown) == []


@pytest.mark.parametrize(
    ("shown", "now"),
    [
        ("packBox(item, size?)", "packBox(item, size?, tape?, label?)"),
        ("packBox(item, size)", "packBox(label, item, size=…)"),
    ],
)
def test_a_parameter_with_a_default_is_shown_as_optional(world, shown, now):
    before = "export function packBox(item: string, size: number = 1) { return item; }\n"
    more = (
        "item: string, size: number = 1, tape = true, label?: string"
        if "?" in shown
        else "label: string, item: string, size: number = 1"
    )
    tell(
        world,
        {"m.ts": before},
        f"Call `{shown}`.\n",
        {"m.ts": before.replace("item: string, size: number = 1", more)},
    )
    assert [doubt["now"] for doubt in doubts(world)] == [f"it is now `{now}`"]


def test_so_is_a_keyword_with_a_default_in_ruby(world):
    before, after = ({"m.rb": f"def pack_box({each})\n  1\nend\n"} for each in ("item", "item, to:, size: 2"))
    tell(world, before, "Call `pack_box(item)`.\n", after)
    assert [doubt["now"] for doubt in doubts(world)] == ["it is now `pack_box(item, to, size=…)`"]
