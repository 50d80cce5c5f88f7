import pytest

from stilltrue.cache import Cache
from stilltrue.prose.doubts.ids import possible_ids
from stilltrue.vault.note import parse_note
from tests.prose.story import doubts, edited, kinds, tell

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
    ("path", "code"),
    [
        ("q.rs", "pub const MAX_RETRIES: u32 = 3;\n"),
        ("q.py", 'MAX_RETRIES = int(os.getenv("MAX_RETRIES", "3"))\n'),
        ("q.ts", "export const MAX_RETRIES: number = 3;\n"),
        ("q.js", "const retries = process.env.MAX_RETRIES ?? 3;\n"),
        ("q.go", "package q\n\nconst MAX_RETRIES int = 3 // times\n"),
        ("Q.java", "class Q {\n  static final long MAX_RETRIES = 3L;\n}\n"),
        ("q.rb", "MAX_RETRIES = 3\n"),
        ("q.c", "#define MAX_RETRIES 3\n"),
        ("q.cpp", "constexpr int MAX_RETRIES = 3;\r\n"),
        ("q.yaml", "MAX_RETRIES: 3\n"),
    ],
)
def test_another_value_is_found_in_every_language(world, path, code):
    found = edited(world, path, code, "It retries `MAX_RETRIES` (3) times.", "3", "5")
    assert found == [("value", "MAX_RETRIES", None)]


@pytest.mark.parametrize(
    ("sentence", "is_doubted"),
    [
        ("`TIMEOUT_MS = 30_000`", True),
        ("`TIMEOUT_MS` is 30,000.", True),
        ("It waits 30 s (`TIMEOUT_MS`).", True),
        ("| `TIMEOUT_MS` | 30s | how long |", True),
        ("`TIMEOUT_MS` bounds the wait.", False),
        ("`TIMEOUT_MS` is set on line 30000.", False),
        ("`TIMEOUT_MS` must be at least 30000.", False),
        ("Keep `TIMEOUT_MS` >= 30_000.", False),
        ("`TIMEOUT_MS` bounds the wait[^30000], see [[Design 30000]].", False),
        ("`TIMEOUT_MS` is 20000.", False),
        ("`TIMEOUT_MS` increased from 10000 to 30000.", False),
        ("The limit was raised to `TIMEOUT_MS = 30000`.", False),
        ("`TIMEOUT_MS` (30000) can be raised to suit slow links.", True),
        ("In the first version we had `TIMEOUT_MS` (30000).", False),
        ("Raise `TIMEOUT_MS` from 30000 to 45000.", False),
        ("`TIMEOUT_MS` and `IDLE_MS` (30000) bound it.", False),
    ],
)
def test_the_value_must_be_the_one_that_it_had(world, sentence, is_doubted):
    code = "const TIMEOUT_MS: u64 = 30 * 1000;\nconst IDLE_MS: u64 = 30_000;\n"
    assert bool(edited(world, "q.rs", code, sentence, "30 *", "45 *")) == is_doubted


@pytest.mark.parametrize(
    ("sentence", "is_doubted"),
    [
        ("| `use_cache` | bool | `false` | keeps replies |", True),
        ("`use_cache` defaults to false.", True),
        ("`use_cache`: set it to `false` to turn that off.", False),
        ("`use_cache = false` turns that off.", False),
    ],
)
def test_a_choice_is_no_claim_about_the_default(world, sentence, is_doubted):
    assert bool(edited(world, "q.py", "use_cache = False\n", sentence, "False", "True")) == is_doubted


SETTINGS = """\
const IDLE_WAIT: Duration = Duration::from_secs(60);
const MIN_EDGE: Decimal = dec!(0.02);
const TOPIC_NAME: &str = "ticks.v1";
struct Settings {
    /// Where to listen.
    #[arg(long, default_value_t = 8080)]
    pub listen_port: u16,
    admin_port: u16,
    #[serde(default = "usual_depth")]
    book_depth: usize,
}
fn usual_depth() -> usize {
    20
}
"""


@pytest.mark.parametrize(
    ("sentence", "old", "new", "now"),
    [
        ("`IDLE_WAIT` is 60 s.", "secs(60)", "mins(1)", None),
        (
            "`IDLE_WAIT` is 1 min.",
            "secs(60)",
            "millis(500)",
            "Duration::from_millis(500), not Duration::from_s",
        ),
        ("`MIN_EDGE` is 2%.", "0.02", "0.03", "0.03, not 0.02"),
        ("`TOPIC_NAME` is `ticks.v1`.", "v1", "v2", '"ticks.v2"'),
        ("`--listen-port` defaults to 8080.", "8080", "9090", "9090, not 8080"),
        ("`admin_port` defaults to 8080.", "8080", "9090", None),
        ("| `book_depth` | 20 | levels |", "20", "50", "50, not 20"),
        ("| `book_depth` | 20 | levels |", "8080", "9090", None),
    ],
)
def test_values_as_rust_spells_them(world, sentence, old, new, now):
    edited(world, "q.rs", SETTINGS, sentence, old, new)
    found = doubts(world)
    assert [f"is now {now}" in each["now"] for each in found] == [True] * bool(now)
    assert {each["id"] for each in found} <= possible_ids(parse_note("a.md", sentence.encode()), Cache())


def test_the_next_item_of_a_list_is_no_value(world):
    code = 'WAITING = ["in_progress", "blocked"]\n'
    assert edited(world, "q.py", code, "`in_progress`, `blocked`", "blocked", "deferred") == []


def test_a_corrected_value_is_watched_anew(world):
    tell(
        world,
        {"q.py": "MAX_RETRIES = 3\n"},
        "It retries `MAX_RETRIES` (3) times.\n",
        {"q.py": "MAX_RETRIES = 5\n"},
    )
    world.vault.commit({"Note.md": "It retries `MAX_RETRIES` (5) times.\n"}, day="2025-02-02")
    assert kinds(world) == []
    commit = world.code.commit({"q.py": "MAX_RETRIES = 7\n"}, day="2025-03-01")
    assert [(each["now"], each["commit"]) for each in doubts(world)] == [
        ("`MAX_RETRIES` is now 7, not 5", commit)
    ]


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
    assert found == [("detail", "JobState", None)]
