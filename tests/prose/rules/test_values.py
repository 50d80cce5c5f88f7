import pytest

from stilltrue.cache import Cache
from stilltrue.prose.engine import ids_and_sentences
from stilltrue.vault.note import parse_note
from tests.prose.story import doubts, edited, kinds, tell
from tests.world import Folder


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
    assert doubts(world)[0]["firm"] == (path != "q.yaml")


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
    assert {each["id"] for each in found} <= dict(
        ids_and_sentences(parse_note("a.md", sentence.encode()), Cache())
    ).keys()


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


def firmness(world):
    return [doubt["firm"] for doubt in doubts(world)]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("It tries `MAX_TRIES` (3) times if the request was refused.", [True]),
        ("It gives up at `MAX_TRIES = 3`.", [True]),
        ("`max_tries` defaults to 3.", [True]),
        ("A quick run has `max_tries = 3`.", [False]),
        ("Bump `MAX_TRIES` to 3.", [False]),
    ],
)
def test_only_a_plain_statement_is_firm(world, sentence, expected):
    edited(world, "q.py", "MAX_TRIES = 3\n\nclass Settings:\n    max_tries: int = 3\n", sentence, "3", "5")
    assert firmness(world) == expected


FIELD = "class Settings(BaseSettings):\n    pool_size: int = Field(default=50, ge=1)\n"
READ = 'size = int(os.getenv("POOL_SIZE", "50"))\n'
COMPOSE = "services:\n  app:\n    environment:\n      - POOL_SIZE=50\n"


@pytest.mark.parametrize(
    ("before", "changed", "expected"),
    [
        ({"app.py": FIELD, "compose.yml": COMPOSE}, "compose.yml", []),
        ({"app.py": FIELD, "compose.yml": COMPOSE}, "app.py", [True]),
        ({"app.py": READ, "prod.toml": "POOL_SIZE = 50\n"}, "prod.toml", []),
        ({"app.py": READ, ".env.example": "POOL_SIZE=50\n"}, "app.py", [True]),
        ({"app.py": READ, "examples/big.py": "POOL_SIZE = 50\n"}, "examples/big.py", []),
        ({"app.py": 'os.environ["POOL_SIZE"]\n', "compose.yml": COMPOSE}, "compose.yml", []),
        ({"app.py": 'read("POOL_SIZE")\n', "app.toml": "POOL_SIZE = 50\n"}, "app.toml", [False]),
        ({"app.py": READ, "job.py": READ}, "app.py", []),
        ({"app.py": READ, "job.py": "POOL_SIZE = 8\n"}, "app.py", [False]),
        ({"app.py": "def run():\n    start(POOL_SIZE=50)\n"}, "app.py", [False]),
    ],
)
def test_only_the_one_definition_in_the_source_is_proof(world, before, changed, expected):
    after = {changed: before[changed].replace("50", "20")}
    tell(world, before, "---\nrepo: code\n---\n`POOL_SIZE`: connections to keep (default: 50)\n", after)
    assert firmness(world) == expected


@pytest.mark.parametrize(("before", "expected"), [({}, [True]), ({"b.py": "POOL_SIZE = 20\n"}, [])])
def test_a_constant_may_move_as_it_changes_but_a_namesake_is_not_it(world, before, expected):
    after = {"a.py": None, "b.py": "POOL_SIZE = 20\n"}
    tell(world, {"a.py": "POOL_SIZE = 50\n", **before}, "`POOL_SIZE` is 50.\n", after)
    assert firmness(world) == expected


def test_a_deployment_counts_where_the_passage_names_it(world):
    before, after = {"app.py": READ, "ops/compose.yml": COMPOSE}, COMPOSE.replace("50", "20")
    before["app.py"] = READ.replace("50", "5")
    tell(world, before, "In `ops/compose.yml`, `POOL_SIZE` is 50.\n", {"ops/compose.yml": after})
    assert firmness(world) == [False]


@pytest.mark.parametrize(
    "new", ['{"max_tries": "How often."}', "max_tries = max(1, read_tries(3))", "max_tries = tries_for(4)"]
)
def test_what_is_no_new_value(world, new):
    assert edited(world, "q.py", "max_tries = 3\n", "`max_tries` is 3.", "max_tries = 3", new) == []


def test_a_default_at_the_end_of_a_chain(world):
    code = 'fn size() -> u32 {\n    env::var("POOL_SIZE")\n        .ok()\n        .unwrap_or(50)\n}\n'
    edited(world, "q.rs", code, "`POOL_SIZE` defaults to 50.", "50", "20")
    assert firmness(world) == [True]


def test_a_value_that_another_of_the_notes_repos_still_has_is_true(world):
    other = Folder(world.path / "repos" / "other").init()
    other.commit({"q.py": "MAX_RETRIES = 3\n"}, day="2025-01-01")
    text = "---\nrepos: [code, other]\n---\n`MAX_RETRIES` is 3.\n"
    tell(world, {"q.py": "MAX_RETRIES = 3\n"}, text, {"q.py": "MAX_RETRIES = 5\n"})
    assert kinds(world) == []
    other.commit({"q.py": "MAX_RETRIES = 5\n"}, day="2025-02-02")
    assert kinds(world) == [("value", "MAX_RETRIES", None)]


def test_a_value_that_may_be_a_credential_is_not_shown(world):
    tell(
        world,
        {"s.py": 'DB_PASSWORD = "changeme"\n'},
        '`DB_PASSWORD` is "changeme".',
        {"s.py": 'DB_PASSWORD = "Zq8x"\n'},
    )
    [doubt] = doubts(world)
    assert doubt["firm"] and "has changed" in doubt["now"] and "Zq8x" not in str(doubt)


def test_a_value_that_changed_twice_names_the_commit_that_gave_it_todays(world):
    tell(world, {"s.py": "MAX_RETRIES = 3\n"}, "`MAX_RETRIES` is 3.", {"s.py": "MAX_RETRIES = 4\n"})
    last = world.code.commit({"s.py": "MAX_RETRIES = 0\n"}, day="2025-03-01")
    world.code.commit({"s.py": "MAX_RETRIES = 0\nOTHER = 1\n"}, day="2025-04-01")
    assert [doubt["commit"] for doubt in doubts(world)] == [last]
