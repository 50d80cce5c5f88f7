"""Likely fixes on real histories, and where they are shown."""

import pytest

from tests.prose.story import doubts, mended, tell

HEAD = "---\nrepo: code\n---\n"
OLD = "def fetch_rows(table):\n    return table.scan(limit=10, order='asc')\n"
NEW = "def load_page(table, cursor):\n    page = cursor.advance(table)\n    return page.items\n"
USER = "def report(table):\n    rows = {0}\n    show(rows)\n"
USER += "\n\ndef count(table):\n    total = {0}\n    return total\n"
BEFORE = {"db.py": OLD, "use.py": USER.format("fetch_rows(table)")}
AFTER = {"db.py": NEW, "use.py": USER.format("load_page(table, None)")}


def test_the_successor_at_the_call_sites_is_followed_to_today_with_its_parameters(world):
    tell(world, BEFORE, HEAD + "Call `fetch_rows(table)`.\n", AFTER)
    assert mended(world) == HEAD + "Call `load_page(table, cursor)`.\n"
    world.code.commit({path: text.replace("load_page", "next_page") for path, text in AFTER.items()})
    assert mended(world) == HEAD + "Call `next_page(table, cursor)`.\n"
    assert [doubt["replacement"] for doubt in doubts(world)] == [None]


def test_no_successor_is_written_beside_itself_or_a_file_that_lacks_it(world):
    text = HEAD + "`db.py` has `fetch_rows`.\n\nSee `fetch_rows` and `load_page`.\n\nUse `fetch_rows`.\n"
    tell(world, BEFORE, text, AFTER | {"db.py": "OTHER = 1\n", "pages.py": NEW})
    assert mended(world) == text.replace("Use `fetch_rows", "Use `load_page")


@pytest.mark.parametrize(
    ("had", "has"),
    [(OLD + NEW, NEW), (OLD, NEW.replace("table", "shelf")), (OLD, "class load_page:\n    size = 1\n")],
    ids=["it was there before", "other parameters", "another sort"],
)
def test_an_unrelated_name_is_no_successor(world, had, has):
    tell(world, BEFORE | {"db.py": had}, HEAD + "`fetch_rows`\n", AFTER | {"db.py": has})
    assert [doubt["fix"] for doubt in doubts(world)] == [None]


def test_no_successor_is_written_where_words_for_the_old_name_would_stay(world):
    code = "import os\n\nmode = os.environ.get('APP_RUN_MODE', default_mode)\n"
    text = HEAD + "Set `APP_RUN_MODE=fast`.\n\nSet `APP_RUN_MODE`. Only APP_RUN_MODE counts.\n\n"
    text += "```sh\necho $APP_RUN_MODE\n```\n\nRead `APP_RUN_MODE`.\n"
    tell(world, {"a.py": code}, text, {"a.py": code.replace("RUN", "FAST")})
    assert mended(world) == text.replace("Read `APP_RUN", "Read `APP_FAST")


def test_no_successor_is_written_for_a_sentence_about_what_it_lacks(world):
    text = HEAD + "`fetch_rows` gives all the rows.\n\n`fetch_rows` reads a table.\n"
    tell(world, BEFORE, text, AFTER)
    assert mended(world) == text.replace("`fetch_rows` reads", "`load_page` reads")


def test_no_successor_is_written_into_the_heading_of_a_notice_about_it(world):
    tell(world, BEFORE, HEAD + "## `fetch_rows`\n\nPrefer `load_page`.\n", AFTER)
    assert [doubt["fix"] for doubt in doubts(world)] == [None]


def test_a_long_function_with_other_code_is_no_successor(world):
    old = OLD + "".join(f"    table.check_{part}(limit_{part})\n" for part in "abcdefgh")
    tell(world, BEFORE | {"db.py": old}, HEAD + "`fetch_rows`\n", AFTER)
    assert [doubt["fix"] for doubt in doubts(world)] == [None]


def test_call_sites_that_disagree_give_no_successor(world):
    use = AFTER["use.py"].replace("total = load_page", "total = count_rows")
    tell(
        world,
        BEFORE,
        HEAD + "`fetch_rows`\n",
        {"db.py": NEW + "def count_rows(a, b):\n    pass\n", "use.py": use},
    )
    assert [doubt["fix"] for doubt in doubts(world)] == [None]


def test_a_neighbouring_call_that_only_got_an_argument_is_no_successor(world):
    code = "def pump_scripts(wait):\n    pass\n\n\ndef draw(app):\n{}    app.present()\n"
    before = (
        code.format("    app.pump_scripts()\n    app.pump_watches()\n")
        + "\n\ndef pump_watches():\n    pass\n"
    )
    tell(
        world, {"a.py": before}, HEAD + "`pump_watches`\n", {"a.py": code.format("    app.pump_scripts(1)\n")}
    )
    assert [doubt["fix"] for doubt in doubts(world)] == [None]


def test_a_rename_does_not_hide_new_parameters(world):
    old = OLD.replace("return", "rows =") + "    return sorted(rows, key=weight_of)\n"
    tell(world, {"db.py": old}, HEAD + "`fetch_rows(table)`\n", {"db.py": old.replace("fetch_", "load_")})
    assert doubts(world)[0]["fix"]["certain"]
    world.code.edit("db.py", "(table)", "(table, size)")
    world.code.commit()
    assert not doubts(world)[0]["fix"]["certain"]
    assert mended(world) == HEAD + "`load_rows(table, size)`\n"


def test_a_file_that_became_a_folder(world):
    parts = {
        f"src/queue/{name}.rs": f"fn {name}(q: Queue) {{\n    q.{name}_all({name}_limit, 3);\n}}\n"
        for name in "abc"
    }
    text = HEAD + "See `src/queue.rs`, or `src/queue.rs:2`.\n"
    tell(world, {"src/queue.rs": "".join(parts.values())}, text, {"src/queue.rs": None, **parts})
    assert mended(world) == HEAD + "See `src/queue/`, or `src/queue.rs:2`.\n"


CODE = """\
const MAX_RETRIES: u32 = 3;
enum JobState { Idle, Busy, Done }
fn run_job(job: Job) {
    prepare_queue(job.queue_name);
    start_worker(job.worker_count);
    finish_job(job.final_state);
}
"""
TEXT = """\
`MAX_RETRIES` is 3.

`JobState` is `Idle`, `Busy` or `Done`.

Call `run_job(job)` once.

## Code

```rust
prepare_queue(job.queue_name);
start_worker(job.worker_count);
finish_job(job.final_state);
```
"""
CHANGED = (
    CODE.replace("= 3", "= 10")
    .replace("Done", "Done, Lost")
    .replace("Job)", "Job, log: Log)")
    .replace("count", "max")
)


def test_every_way_out_shows_the_fixes_and_migrate_makes_them_on_request(world):
    tell(world, {"q.rs": CODE}, HEAD + TEXT, {"q.rs": CHANGED})
    for command in (["audit", "Note"], ["diff", "Note"], ["impact", "HEAD~1", "HEAD", "--repo", "code"]):
        shown = world.run(*command, exit_code=None).output
        assert shown.index("is now 10, not 3") < shown.index("likely fix: `3` → `10`")
    plain = world.json("migrate", "prose")
    assert plain["repairs"] == [] and "--likely" in str(plain["skipped"])
    assert "+`MAX_RETRIES` is 10." in world.run("migrate", "prose", "--likely").output
    world.run("migrate", "prose", "--likely", "--apply")
    expected = TEXT.replace("3", "10").replace(" or `Done`", ", `Done` or `Lost`").replace("count", "max")
    assert world.vault.read("Note.md") == HEAD + expected.replace("(job)", "(job, log)")


def test_what_was_decided_is_superseded_and_not_rewritten(world):
    tell(world, {"q.rs": CODE}, HEAD + "## Decision\n`MAX_RETRIES` is 3.\n", {"q.rs": CHANGED}, "adr/1.md")
    assert [(each["fix"], each["supersede"]) for each in doubts(world, "adr/1.md")] == [(None, True)]
    assert "stilltrue supersede" in world.run("audit", "adr/1.md", exit_code=None).output
    assert world.json("migrate", "prose", "--likely")["repairs"] == []


def test_diff_names_the_line_of_each_fix_where_one_change_needs_several(world):
    text = HEAD + "`MAX_BATCH` is 1000.\n\n`MAX_BATCH` is 1,000.\n"
    tell(world, {"q.py": "MAX_BATCH = 1000\n"}, text, {"q.py": "MAX_BATCH = 2000\n"})
    first = HEAD.count("\n") + 1
    assert [line.strip() for line in world.run("diff", "Note").stdout.splitlines() if "fix:" in line] == [
        f"likely fix: `1000` → `2000` (line {first})",
        f"likely fix: `1,000` → `2,000` (line {first + 2})",
    ]
