import pytest

from tests.prose.story import doubts, edited, kinds, tell

BODY = "alpha(beta, gamma) + delta(epsilon, zeta)"
FUNCTIONS = {
    "q.rs": f"fn drain_all(limit: u32) -> u32 {{\n    {BODY}\n}}\n",
    "q.py": f"def drain_all(limit):\n    return {BODY}\n",
    "q.ts": f"export function drain_all(limit: number) {{\n  return {BODY};\n}}\n",
    "q.js": f"const drain_all = (limit) => {{\n  return {BODY};\n}};\n",
    "q.go": f"package q\n\nfunc drain_all(limit int) int {{\n\treturn {BODY}\n}}\n",
    "Q.java": f"class Q {{\n  public int drain_all(int limit) {{\n    return {BODY};\n  }}\n}}\n",
    "q.rb": f"def drain_all(limit)\n  {BODY}\nend\n",
    "q.c": f"static int\ndrain_all(int limit)\n{{\n  return {BODY};\n}}\n",
    "q.cpp": f"namespace q {{\nint drain_all(int limit) {{\n  return {BODY};\n}}\n}}\n",
}
QUEUE = """\
struct Queue;
impl Queue {
    fn drain(&self) { alpha(beta, gamma, delta, epsilon, zeta); }
}
fn other(items: Vec<u8>) {
    items.drain(..);
}
"""


@pytest.mark.parametrize("path", FUNCTIONS)
def test_an_exact_rename_is_found_in_every_language(world, path):
    found = edited(world, path, FUNCTIONS[path], "Call `drain_all()`.", "drain_all", "flush_all")
    assert found == [("renamed", "drain_all()", "flush_all()")]


@pytest.mark.parametrize("path", FUNCTIONS)
def test_another_parameter_is_found_in_every_language(world, path):
    found = edited(world, path, FUNCTIONS[path], "Call `drain_all(limit)`.", "limit", "deadline")
    assert found == [("signature", "drain_all(limit)", None)]


def test_a_signature_may_end_in_a_result_as_go_writes_it(world):
    found = edited(world, "q.go", FUNCTIONS["q.go"], "See `drain_all(limit int) int`.", "limit", "deadline")
    assert found == [("signature", "drain_all(limit int) int", None)]


def test_a_header_is_no_second_definition(world):
    before = {"q.h": "int drain_all(int limit);\n", "q.c": FUNCTIONS["q.c"]}
    after = {path: text.replace("drain_all", "flush_all") for path, text in before.items()}
    tell(world, before, "Call `drain_all`.\n", after)
    assert kinds(world) == [("renamed", "drain_all", "flush_all")]


def test_a_new_name_with_a_new_body_is_no_rename(world):
    after = "def flush_all(limit):\n    return None\n"
    tell(world, {"q.py": FUNCTIONS["q.py"]}, "Call `drain_all`.\n", {"q.py": after})
    assert kinds(world) == [("gone", "drain_all", None)]


@pytest.mark.parametrize(
    "left",
    [
        {"q.rs": "// drain_all was here\n"},
        {"q.rs": "#[cfg(test)]\nmod tests {\n    fn drain_all() {}\n}\n"},
        {"q.rs": None, "tests/it.rs": "fn drain_all() {}\n"},
        {"q.rs": None, "q.py": '"""Like drain_all."""\n'},
    ],
)
def test_a_name_that_survives_in_comments_and_tests_is_gone(world, left):
    commit = tell(world, {"q.rs": FUNCTIONS["q.rs"]}, "Call `drain_all`.\n", left)
    assert [(doubt["kind"], doubt["commit"]) for doubt in doubts(world)] == [("gone", commit)]


@pytest.mark.parametrize(
    ("path", "code", "span", "word"),
    [
        ("app.toml", "[queue]\nmax_depth = 3\n", "max_depth", "max_depth"),
        ("app.yaml", "queue:\n  max-depth: 3\n", "max-depth", "max-depth"),
        ("app.json", '{\n  "maxDepth": 3\n}\n', "queue.maxDepth", "maxDepth"),
        ("app.toml", "[queue]\ndepth = 3\n", "queue.depth", "depth"),
        ("q.py", 'import os\nprint(os.getenv("QUEUE_PATH"))\n', "QUEUE_PATH=/tmp", "QUEUE_PATH"),
        ("q.rs", "pub struct Queue { pub max_depth: u32 }\n", "max_depth", "max_depth"),
        ("q.rs", "enum State { Idle, Busy }\n", "State::Busy", "Busy"),
        ("q.py", "def run(job, max_depth=3):\n    return job\n", "max_depth", "max_depth"),
        ("q.go", "package q\n\nfunc (q *Queue) Drain() {}\n", "Queue.Drain", "Drain"),
        ("q.cpp", "class Queue {\npublic:\n  int depth;\n};\n", "Queue::depth", "depth"),
        ("q.rb", "class Queue\n  def drain\n    1\n  end\nend\n", "Queue#drain", "drain"),
        ("q.sql", "CREATE TABLE jobs (\n  depth INT\n);\n", "jobs.depth", "depth"),
        ("q.py", 'parser.add_argument("--dry-run")\n', "queue --dry-run", "dry-run"),
        ("q.rs", "struct Args {\n    #[arg(long)]\n    dry_run: bool,\n}\n", "--dry-run", "dry_run"),
    ],
)
def test_keys_variables_and_flags_can_go(world, path, code, span, word):
    [(kind, text, _)] = edited(world, path, code, f"Use `{span}`.", word, "other")
    assert (kind in ("gone", "renamed"), text) == (True, span)


@pytest.mark.parametrize(
    ("new", "expected"),
    [(QUEUE, ("renamed", "job_queue", "work_list")), ("const N: u8 = 1;\n", ("gone", "job_queue", None))],
)
def test_a_module_is_renamed_only_with_its_file(world, new, expected):
    before = {"lib.rs": "pub mod job_queue;\n", "job_queue.rs": QUEUE}
    after = {"lib.rs": "pub mod work_list;\n", "job_queue.rs": None, "work_list.rs": new}
    tell(world, before, "It is in `job_queue`.\n", after)
    assert kinds(world) == [expected]


def test_a_member_is_gone_though_its_plain_name_is_not(world):
    found = edited(
        world, "q.rs", QUEUE, "`Queue::drain` empties it. `drain` is a word.", "fn drain", "fn flush"
    )
    assert found == [("renamed", "Queue::drain", "Queue::flush")]


def test_a_method_that_went_to_a_base_class_is_still_there(world):
    before = "class Base:\n    pass\nclass Queue(Base):\n    def drain(self):\n        return 1\n"
    after = "class Base:\n    def drain(self):\n        return 2\nclass Queue(Base):\n    pass\n"
    tell(world, {"q.py": before}, "---\nrepo: code\n---\n`Queue.drain` empties it.\n", {"q.py": after})
    assert kinds(world) == []


def test_a_name_that_moved_to_another_file_is_still_there(world):
    tell(world, {"q.rs": FUNCTIONS["q.rs"]}, "Call `drain_all`.\n", {"q.rs": None, "r.rs": FUNCTIONS["q.rs"]})
    assert kinds(world) == []


def test_what_the_code_only_used_lives_on_without_it(world):
    code = "fn run() {\n    let text = fs::read_to_string(path);\n}\n"
    assert edited(world, "q.rs", code, "`read_to_string` blocks.", "read_to_string", "read") == []


@pytest.mark.parametrize(
    ("sentence", "is_doubted"),
    [
        ("`drain_all` was removed.", False),
        ("> `drain_all` and its helpers were\r\n> removed.", False),
        ("One call (`drain_all` and a wait; renamed 2025-02-01).", False),
        ("- **2025-01-09**: The queue gains `drain_all`.", False),
        ("Since 2025-01-09 the queue has `drain_all`.", True),
        ("- [x] Fix the panic in `drain_all`", False),
        ("- [ ] Fix the panic in `drain_all`", True),
        ("%% `drain_all` blocks. %%", False),
        ("`%%` escapes it in `drain_all`, and `%%` again.", True),
        ("We will remove `drain_all` soon.", False),
        ("The old `drain_all` blocked.", False),
        ("~~`drain_all`~~ blocks.", False),
        ("`drain_all` wurde entfernt.", False),
        ("`drain_all` は削除されました。", False),
        ("`drain_all` → `flush_all`", False),
        ("We used `drain_all` until March.", False),
        ("Before v2.1, `drain_all` emptied the queue.", False),
        ("Originally, `drain_all` did this.", False),
        ("Two months ago the worker still called `drain_all`.", False),
        ("We used a loop until March, but now `drain_all` does it.", True),
        ("We used `drain_all` to keep it simple.", True),
        ("`drain_all` blocks until the queue has drained.", True),
        ("`drain_all` is supported until March.", True),
        ("Previously queued jobs go through `drain_all`.", True),
        ("| 7 | `drain_all` is slow | ✅ fixed |", False),
        ("| `drain_all` | ✅ |", True),
        ("We will add a `drain_all` for this.", False),
        ("A future `drain_all` takes a deadline.", False),
        ("`drain_all` (planned) takes a deadline.", False),
        ("- [ ] Implement `drain_all`", False),
        ("We will add a deadline to `drain_all`.", True),
        ("`drain_all` removes old jobs.", True),
        ("Expired jobs are removed by `drain_all`.", True),
        ("`drain_all` leert die Warteschlange.", True),
    ],
)
def test_a_sentence_that_tells_of_the_change_the_past_or_a_plan_raises_no_doubt(world, sentence, is_doubted):
    assert bool(edited(world, "q.rs", FUNCTIONS["q.rs"], sentence, "drain_all", "flush_all")) == is_doubted


def test_a_note_with_lone_crs_is_not_guessed_at(world):
    text = "# Queue\r\r## Removed\r\r- `drain_all`\r\r```text\r`drain_all`\r```\r"
    tell(world, {"q.rs": FUNCTIONS["q.rs"]}, text, {"q.rs": None})
    report = world.json("audit")
    assert report["notes"] == [] and "lone CR" in report["unknown"][0]


@pytest.mark.parametrize(("field", "is_doubted"), [("types", False), ("kinds", True)])
def test_a_key_that_left_a_file_of_settings_lives_while_the_source_has_it(world, field, is_doubted):
    source = "struct Memory {\n    filter: Sieve,\n}\nstruct Sieve {\n    %s: Vec<String>,\n}\n"
    before = {"app.yml": "on: true\nfilter:\n  types: []\n", "config.rs": source % "types"}
    after = {"app.yml": "on: true\n", "config.rs": source % field, "other.rs": "fn types() {}\n"}
    tell(world, before, "---\nrepo: code\n---\nNarrow it with `filter.types`.\n", after)
    assert bool(kinds(world)) == is_doubted


@pytest.mark.parametrize(
    ("span", "is_ours"),
    [
        ("pandas.read_table", False),
        ("pd.read_table(path)", False),
        ("arrow::csv::read_table", False),
        ("Frame.read_table", False),
        ("tables.read_table", True),
        ("code.read_table()", True),
        ("read_table", True),
    ],
)
def test_a_namesake_in_a_library_is_not_ours(world, span, is_ours):
    code = f"def read_table(path):\n    return {BODY}\n"
    found = edited(world, "src/tables.py", code, f"Call `{span}`.", "read_table", "load_table")
    assert [kind for kind, *_ in found] == ["renamed"] * is_ours


def test_a_method_of_any_variable_is_ours(world):
    code = f"class Queue:\n    def drain_all(self):\n        return {BODY}\n"
    found = edited(world, "q.py", code, "Call `jobs.drain_all()`.", "drain_all", "flush_all")
    assert found == [("renamed", "jobs.drain_all()", "jobs.flush_all()")]


def test_a_method_that_moves_to_a_base_class_is_not_gone(world):
    before = "class Base:\n    pass\nclass Queue(Base):\n    def drain(self):\n        return 1\n"
    after = "class Base:\n    def drain(self):\n        return 2\nclass Queue(Base):\n    pass\n"
    tell(world, {"q.py": before}, "`Queue.drain` empties it.\n", {"q.py": after})
    assert kinds(world) == []


def test_a_function_that_became_a_method_is_told_with_its_owner(world):
    body = "(pid: u32) -> u32 {\n    let row = TABLE.lock().get(pid);\n    row.count + OFFSET\n}\n"
    before, after = f"fn find_job{body}", f"impl Jobs {{\nfn find{body}}}\n"
    tell(world, {"q.rs": before}, "---\nrepo: code\n---\nCall `find_job`.\n", {"q.rs": after})
    assert [each["now"] for each in doubts(world)] == ["`find_job` is now `Jobs::find`"]
