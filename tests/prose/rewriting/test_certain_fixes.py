"""A fix is certain only where the sentence can be read in no other way."""

from tests.prose.story import doubts, mended, moving, tell


def body(name, count=20):
    return "".join(f"{name}_{at} = compute_{name}({at}, 'of {name}')\n" for at in range(count))


def certainty(world, before, passages, after):
    """For each passage, whether each of its doubts has a certain fix, or None if it has no fix."""
    text = "\n\n".join(["---\nrepo: code\nrecord: false\n---", *passages, ""])
    tell(world, before, text, after)
    owners = [""] * 6 + [each for each in passages for _ in range(each.count("\n") + 2)]
    return {owners[each["line"]]: each["fix"] and each["fix"]["certain"] for each in doubts(world)}


def test_a_line_number_is_moved_only_alone_and_in_an_account_of_today(world):
    code = "def drain_all(queue):\n" + "".join(f"    queue.step({at})\n" for at in range(9))
    expected = {
        "`drain_all` is at `src/jobs.py:1`.": True,
        "`drain_all` spans `src/jobs.py:1-8`.": True,
        "`drain_all` spans `src/jobs.py:1`-`8`.": None,
        "`drain_all` runs from `src/jobs.py:1` to 8.": None,
        "`drain_all` (`src/jobs.py:1`) ends at `:8`.": None,
        "`drain_all` (src/jobs.py:1 for one, :4 for the other) waits.": None,
        "## Context and problem\n\n### Queue\n\n`drain_all` (`src/jobs.py:1`) never waits.": None,
    }
    assert certainty(world, {"src/jobs.py": code}, expected, {"src/jobs.py": body("top") + code}) == expected


def test_a_moved_path_is_certain_only_if_the_rest_of_the_sentence_moves_with_it(world):
    moves = {
        "crates/agent/turns.py": "crates/agent/turns/__init__.py",
        "src/scopes.py": "sdk/scopes.py",
        "tests/slow/test_login.py": "tests/unit/test_login.py",
    }
    before, after = moving(moves, body)
    after["sdk/scopes.py"] = body("part1", 14) + body("other", 3)
    expected = {
        "See `src/scopes.py`.": True,
        "The scopes are listed in `src/scopes.py`.": False,
        "`src/scopes.py` holds the scopes.": False,
        "The loop is in `crates/agent/turns.py`.": True,
        "```sh\npytest tests/slow/test_login.py --verbose\n```": False,
        "```sh\n$ pytest tests/slow/test_login.py  # all of it\n```": True,
        "```sh\npytest tests/slow/test_login.py --slow\n```": None,
        "```sh\npytest -m slow tests/slow/test_login.py\n```": None,
        "## `agent`\n\nSee `turns.py`.": False,
        "## `shell`\n\nSee `turns.py`.": None,
    }
    assert certainty(world, before | {"crates/shell/run.py": body("run")}, expected, after) == expected


def test_no_fix_is_certain_where_a_library_a_release_or_the_home_folder_may_be_meant(world):
    code = "import pandas\n\n\ndef read_table(a):\n" + "".join(f"    a.step({at})\n" for at in range(9))
    before, after = moving({"config/app.py": "config/main.py"}, body)
    before |= {"src/rows.py": code, "Cargo.toml": '[dependencies]\npolars = "1.2"\n'}
    after["src/rows.py"] = code.replace("read_table", "load_table")
    expected = {
        "Call `read_table` from the rows module.": True,
        "Edit `config/app.py`.": True,
        "Edit `code:config/app.py`.": True,
        "The Pandas function `read_table` guesses.": False,
        "Use `read_table` (from `polars`).": False,
        "Version 1.0 ships `read_table`.": False,
        "On 1.x, call `read_table`.": False,
        "In your home folder, edit `config/app.py`.": False,
        "Under `~/.shop/`, edit `config/app.py`.": False,
        "See `v1.0.0:config/app.py`.": None,
        "## pandas\n\nIts `read_table` guesses.": False,
    }
    assert certainty(world, before, expected, after) == expected


def test_no_fix_is_certain_where_the_sentence_gives_a_source_that_is_not_ours(world):
    world.code.git("config", "remote.origin.url", "git@github.com-work:acme/code.git")
    code = "class Sheet:\n    pass\n\n\ndef read_table(a):\n" + "".join(
        f"    a.step({at})\n" for at in range(9)
    )
    before, after = moving({"src/net.py": "src/link.py"}, body)
    before["src/rows.py"], after["src/rows.py"] = code, code.replace("read_table", "load_table")
    expected = {
        "We use `read_table` from rows.": True,
        "Call `read_table` in `Sheet`.": True,
        "It has `read_table` for this.": True,
        "The function `read_table` in the parser guesses.": True,
        "We use `read_table` from pandas.": False,
        "Polars has `read_table` for this.": False,
        "The `read_table` hook of `react-use` waits.": False,
        "In Arrow, call `read_table`.": False,
        "The Dask function `read_table` guesses.": False,
        "Take `read_table` out of the csv crate.": False,
        "See `code/src/net.py`.": True,
        "See `../code/src/net.py`.": True,
        "See `other/code/src/net.py`.": False,
        "See [it](https://github.com/acme/code/blob/main/src/net.py).": True,
        "See [it](https://gitlab.com/acme/code/-/blob/main/src/net.py).": False,
        "See [`src/net.py`](https://codeberg.org/acme/code).": False,
    }
    assert certainty(world, before, expected, after) == expected


def test_a_second_copy_of_a_template_is_no_certain_move(world):
    crate = (
        "pub fn add(left: u64, right: u64) -> u64 {\n    left + right\n}\n#[cfg(test)]\nmod tests {\n"
        "    #[test]\n    fn it_works() {\n        let result = add(2, 2);\n        assert_eq!(result, 4);\n"
        "    }\n}\n"
    )
    packages = {
        ("pay", "mail"): {"Cargo.toml": "[package]\n", "src/lib.rs": crate},
        ("shop", "blog"): {"package.json": "{}\n", "src/app.js": body("app")},
        ("feed", "stream"): {"pyproject.toml": "[project]\n", "src/run.py": body("run", 120)},
    }
    before, after = {}, {}
    for (old, new), files in packages.items():
        for name, text in files.items():
            before[f"{old}/{name}"], after[f"{old}/{name}"], after[f"{new}/{name}"] = text, None, text
    expected = {
        "See `pay/src/lib.rs`.": None,
        "See `shop/src/app.js`.": False,
        "See `feed/src/run.py`.": True,
    }
    assert certainty(world, before, expected, after) == expected


def test_a_bare_name_that_another_file_has_had_is_not_followed(world):
    before, after = (
        {"agent/turns.py": body("turn")},
        {"agent/turns.py": None, "agent/rounds.py": body("turn")},
    )
    tell(world, before, "---\nrepo: code\n---\nSee `turns.py`.\n", after)
    assert doubts(world)[0]["fix"]["certain"]
    world.code.commit({"shell/turns.py": body("shell")}, day="2025-03-01")
    world.code.commit({"shell/turns.py": None}, day="2025-03-02")
    assert [each["fix"] for each in doubts(world)] == [None]


def test_a_name_that_was_renamed_and_then_shelved_is_gone(world):
    code = "def list_kinds(store):\n" + "".join(f"    store.gather({at}, 'kinds')\n" for at in range(9))
    renamed = code.replace("list_kinds", "skill_kinds")
    tell(
        world, {"src/tools.py": code}, "---\nrepo: code\n---\nCall `list_kinds`.\n", {"src/tools.py": renamed}
    )
    assert doubts(world)[0]["replacement"] == "skill_kinds"
    world.code.commit({"src/tools.py": None, "src/tools_legacy.py": renamed}, day="2025-03-01")
    assert [(each["kind"], each["fix"]) for each in doubts(world)] == [("gone", None)]


def fixes_of(world, notes):
    """For each note, whether its fixes for a moved `src/queue.py` are certain, or None if there are none."""
    before = {"src/queue.py": body("queue"), "src/log.py": "def write_row(): ...\n"}
    world.code.commit(before, day="2025-01-01")
    world.vault.commit(notes, day="2025-01-10")
    after = {"src/queue.py": None, "src/jobs/queue.py": body("queue"), "src/log.py": "X = 1\n"}
    world.code.commit(after, day="2025-02-01")
    return {
        note["path"]: [each["fix"] and each["fix"]["certain"] for each in note["doubts"]]
        for note in world.json("audit")["notes"]
    }


def test_signs_of_work_anywhere_in_an_unknown_note_leave_a_fix_likely(world):
    said, head = "## Queue\n\nSee `src/queue.py`.\n\n", "---\nrepo: code\n---\n"
    notes = {
        "Plain.md": f"{head}{said}## Workers\n\n```\n- [ ] 2025-01-02, phase 1\n```\n",
        "One sign.md": f"{head}{said}## Workers\n\n- [ ] More of them.\n",
        "Three signs.md": f"{head}{said}## Workers\n\n- [ ] More in phase 2 (#41).\n",
        "Korean.md": f"{head}{said}## 작업자\n",
        "README.md": f"{head}{said}## Workers\n\n- [ ] More in phase 2 (#41).\n",
        "Same section.md": f"---\nrepo: code\nrecord: false\n---\n{said}- [ ] More workers.\n",
        "Half false.md": f"{head}See `src/queue.py`, and call `write_row`. Then see `src/queue.py`.\n",
    }
    assert fixes_of(world, notes) == {
        "Plain.md": [True],
        "One sign.md": [False],
        "Three signs.md": [None],
        "Korean.md": [False],
        "README.md": [True],
        "Same section.md": [False],
        "Half false.md": [False, None, True],
    }


def test_the_words_of_a_link_change_with_its_address(world):
    address = "https://github.com/acme/code/tree/main/packages/app"
    before = {"packages/app/examples/sampling/run.py": body("run"), "packages/app/net.py": body("net")}
    after = dict.fromkeys(before) | {
        "packages/app/examples/more/sampling/run.py": body("run"),
        "packages/app/link.py": body("net"),
    }
    text = f"[examples/sampling/]({address}/examples/sampling) has it.\n\n[net.py]({address}/net.py) too.\n"
    tell(world, before, f"---\nrepo: code\n---\n{text}", after)
    assert mended(world).endswith(text.replace("examples/", "examples/more/").replace("net.py", "link.py"))


def test_a_name_that_changed_its_file_too_is_only_likely(world):
    code = "def list_kinds(store):\n" + "".join(f"    store.gather({at}, 'kinds')\n" for at in range(9))
    renamed, text = code.replace("list_kinds", "all_kinds"), "---\nrepo: code\n---\nCall `list_kinds`.\n"
    tell(world, {"src/tools.py": body("tool") + code}, text, {"src/tools.py": body("tool") + renamed})
    world.code.commit({"src/tools.py": body("tool"), "src/kinds.py": renamed}, day="2025-03-01")
    assert [(each["kind"], each["fix"]["certain"]) for each in doubts(world)] == [("renamed", False)]


def test_a_file_that_may_have_another_job_now_is_only_likely(world):
    moves = {
        "conf/dev.yaml": "docker/dev.yaml",
        "conf/app.yaml": "conf/main.yaml",
        "src/bind.py": "kw/take.py",
    }
    before, after = moving(moves, body)
    after["kw/take.py"] = body("part2", 14) + body("other", 3)
    expected = {"See `conf/dev.yaml`.": False, "See `conf/app.yaml`.": True, "See `src/bind.py`.": None}
    assert certainty(world, before, expected, after) == expected


def test_words_that_may_be_about_other_code_or_other_places_get_no_certain_fix(world):
    code = "def read_text(store):\n" + "".join(f"    store.gather({at}, 'text')\n" for at in range(9))
    before = {"src/store.py": code, "lib/cart.py": body("cart"), "web/src/main.py": body("main")}
    after = {"src/store.py": code.replace("read_text", "read_blob"), "src/cart.py": body("cart")}
    after |= {"lib/cart.py": None, "web/src/main.py": None, "client/main.py": body("main")}
    expected = {
        "Call `read_text`.": True,
        "Call pathlib's `read_text`.": False,
        "On the `lts` branch, call `read_text`.": None,
        "The upstream project has `lib/cart.py`.": None,
        "> Error: cannot open `lib/cart.py`": False,
        "> [!tip]\n> See `lib/cart.py`.": True,
        "The cart is in `lib/cart.py`, and not under the source.": None,
        "In the web folder, start at `src/main.py`.": False,
        "See [the cart](Cart.md#The%20`lib/cart.py`%20file).": None,
        "See [[Cart#The `lib/cart.py` file]].": None,
    }
    found = certainty(world, before, expected, after)
    assert {passage: found.get(passage) for passage in expected} == expected


def test_a_library_in_a_heading_makes_a_fix_likely_and_as_an_owner_makes_a_doubt_weak(world):
    code = "def read_text(store):\n" + "".join(f"    store.gather({at}, 'text')\n" for at in range(9))
    before = {"src/store.py": code, "lib/cart.py": body("cart"), "web-shop/a.py": "a = 1\n"}
    before["pyproject.toml"] = '[project]\nname = "till-kit"\ndependencies = ["anyio"]\n'
    after = {"src/store.py": code.replace("_text", "_blob"), "lib/cart.py": None, "src/cart.py": body("cart")}
    name, path = "Call `read_text`.", "See `lib/cart.py`."
    certain, likely, weak = (True, True), (True, False), (False, False)
    expected = {
        f"## Usage\n\n{name}": certain,
        f"## store\n\n{name}": certain,
        f"## tokio\n\n### Files\n\n{name}": likely,
        f"## Using `trio` 0.2\n\n{name}": likely,
        f"## Files in AnyIO\n\n{name}": likely,
        f"## Curio\n\nIt is at https://github.com/a/curio.\n\n{name}": likely,
        f"## AnyIO\n\n{path}": likely,
        f"## Files in AnyIO\n\n{path}": certain,
        "It runs from the-apiary's `lib/cart.py`.": weak,
        "Call AnyIO\u2019s own `read_text`.": weak,
        "It is at https://github.com/a/curio.\n\nSee curio's `lib/cart.py`.": weak,
        "See the sub-agent's `lib/cart.py`, a cart.": likely,
        "See today's `lib/cart.py`.": likely,
        "See web-shop's `lib/cart.py`.": likely,
        "See till-kit's `lib/cart.py`.": likely,
    }
    world.code.commit(before, day="2025-01-01")
    notes = {f"{at}.md": f"---\nrepo: code\nrecord: false\n---\n{text}\n" for at, text in enumerate(expected)}
    world.vault.commit(notes, day="2025-01-10")
    world.code.commit(after, day="2025-02-01")
    found = {note["path"]: note["doubts"][0] for note in world.json("audit", "--all")["notes"]}
    levels = ((found[path]["firm"], found[path]["fix"]["certain"]) for path in notes)
    assert dict(zip(expected, levels, strict=True)) == expected


def test_a_path_is_not_followed_to_one_of_two_copies(world):
    before = {"old/image/layers.py": body("layer"), "old/probe.py": body("probe")}
    after = dict.fromkeys(before) | {path.replace("old", "new"): code for path, code in before.items()}
    expected = {"See `old/image/`.": True, "See `old/probe.py`.": True}
    assert certainty(world, before, expected, after) == expected
    world.code.commit({path.replace("old", "core"): code for path, code in before.items()}, day="2025-03-01")
    assert [each["fix"] for each in doubts(world)] == [None, None]


def test_an_adr_keeps_its_names_and_its_paths_are_only_likely(world):
    code = "def list_kinds(store):\n" + "".join(f"    store.gather({at}, 'kinds')\n" for at in range(9))
    before = {"src/tools.py": code, "src/queue.py": body("queue")}
    after = {
        "src/tools.py": code.replace("list_", "all_"),
        "src/queue.py": None,
        "src/jobs.py": body("queue"),
    }
    text = "---\nrepo: code\n---\n## Decision\n\nCall `list_kinds`.\n\nSee `src/queue.py`.\n"
    tell(world, before, text, after, path="adr/001-kinds.md")
    assert [each["fix"] and each["fix"]["certain"] for each in doubts(world)] == [None, False]


def test_line_ends_a_byte_order_mark_and_a_stray_backtick_make_no_fix_certain(world):
    said = "See `src/queue.py`.\n"
    notes = {
        "Windows.md": f"> [!tip] Hello\n\n> {said}".replace("\n", "\r\n"),
        "Marked.md": f"\ufeff> {said}",
        "Stray.md": f"Press the ` key.\n\n- [ ] More workers.\n\n{said}",
    }
    assert fixes_of(world, notes) == {path: [False] for path in notes}
