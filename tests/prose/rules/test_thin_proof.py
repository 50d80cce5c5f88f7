"""Where the proof is thin, a doubt is not firm, or there is none."""

import pytest

from tests.prose.story import doubts, tell

FIRM, WEAK, SILENT = [True], [False], []


def judged(world, before, passages, after):
    """Each passage, with whether each of its doubts is firm."""
    tell(world, before, "\n\n".join(["---\nrepo: code\n---", *passages, ""]), after)
    by_line = [""] * 5 + [each for each in passages for _ in range(each.count("\n") + 2)]
    found = [each for each in doubts(world) if each["kind"] != "quote"]
    return {text: [each["firm"] for each in found if by_line[each["line"]] == text] for text in passages}


def fenced(code):
    return f"```python\n{code}\n```"


def test_a_kind_or_form_that_failed_its_sample_marks_no_note(world):
    before = {"cli.py": 'p.add_parser("weigh")\n', "pots.py": "def fire_pots():\n    return 1\n"}
    cases = {"Run `code weigh`.": FIRM, fenced("fire_pots()"): WEAK, "Call `fire_pots`.": FIRM}
    assert judged(world, before, cases, {"cli.py": "p.run()\n", "pots.py": "pass\n"}) == cases


def test_a_pattern_is_never_firm_and_a_convention_for_documents_is_left_alone(world):
    lost = ["old/a.py", "jobs/a.py", "bugs/BUG-1.md", "results/a.json"]
    before = {path: f"# {path}\n" for path in (*lost, "jobs/README.md", "bugs/README.md")}
    cases = {
        "See `old/*.py`.": WEAK,
        "See `jobs/<name>.py`.": WEAK,
        "See `results/*.json`.": WEAK,
        "See `bugs/BUG-*.md`.": SILENT,
    }
    assert judged(world, before, cases, dict.fromkeys(lost)) == cases


def test_a_subcommand_whose_word_is_a_string_elsewhere_is_not_firm(world, rules_own_word):
    before = {"cli.py": 'p.add_parser("weigh")\np.add_parser("trim")\n', "pots.py": 'STEP = "trim"\n'}
    cases = {"Run `code weigh`.": FIRM, "Run `code trim`.": WEAK}
    assert judged(world, before, cases, {"cli.py": "p.run()\n"}) == cases


def test_a_command_that_is_declared_in_another_way_still_works(world, rules_own_word):
    before = {"cli.py": 'p.add_parser("demo")\np.add_parser("join")\np.add_argument("--plain")\n'}
    after = {
        "cli.py": "p.run()\n",
        "commands/demo.py": "@click.command()\ndef demo():\n    pass\n",
        "shapes.py": "import tyro\n\n\nclass Args:\n    plain: bool = False\n",
    }
    cases = {"Run `code demo`.": SILENT, "Pass `--plain`.": SILENT, "Run `code join`.": FIRM}
    cases["Run `code team join`."] = WEAK  # there never was a `team`
    assert judged(world, before, cases, after) == cases


def test_a_declaration_that_still_works_is_not_false(world):
    pairs = {
        "load_rows(ids: List[int], by: Optional[str])": "load_rows(ids: list[int], by: str | None)",
        "open_file(at: pathlib.Path)": "open_file(at: Path)",
        "save_rows(rows)": "save_rows(rows, force=False)",
        "sort_rows(rows, key=None)": "sort_rows(rows, back=False, key=None)",
        "drop_rows(rows: Optional[list])": "drop_rows(rows: list)",
        "send_rows(rows)": "send_rows(rows, to)",
    }
    before, after = (
        "".join(f"def {each}:\n    pass\n\n\n" for each in side) for side in (pairs, pairs.values())
    )
    cases = {fenced(f"def {old}:"): WEAK if old[:4] in ("drop", "send") else SILENT for old in pairs}
    assert judged(world, {"a.py": before}, cases, {"a.py": after}) == cases


def test_an_examples_own_names_raise_no_doubt(world, rules_own_word):
    before = 'MAX_POTS = 4\nA = env("NODE_ENV")\nB = env("KILN_MODE")\n\n\ndef fire_pots():\n    pass\n'
    cases = {
        fenced("from a import fire_pots"): FIRM,
        fenced("fire_pots()"): WEAK,
        fenced("self.fire_pots(self.my_shelf, self.my_clay)"): SILENT,
        fenced("steps = ['fire_pots', 'my_step', 'my_other_step']"): SILENT,
        "```js\nconst MAX_POTS = 9;\nuse(MAX_POTS);\n```": SILENT,
        '```sh\nrg -n "one|fire_pots|two" .\n```': SILENT,
        "```sh\nexport NODE_ENV=production\n```": SILENT,
        "```sh\nexport KILN_MODE=hot\n```": FIRM,
    }
    assert judged(world, {"a.py": before}, cases, {"a.py": "A = 1\n"}) == cases


def test_a_module_must_have_had_the_name_and_can_only_become_a_module(world):
    code = "def serve():\n    return listen(8080, backlog=5)\n"
    before = {"shop/__init__.py": "", "shop/web.py": code, "shop/cli/__init__.py": "A = 1\n"}
    after = {"shop/web.py": None, "shop/web.py.new": code, "shop/cli/__init__.py": None}
    tell(world, before, "---\nrepo: code\n---\nRun `shop.web`.\n\nImport `shop.cli.planned`.\n", after)
    assert [each["now"] for each in doubts(world)] == ["the module `shop.web` is gone"]


def test_a_count_of_files_is_weak_and_has_no_fix(world):
    before = {f"jobs/{name}.sh": f"echo {name}\n" for name in "abc"}
    cases = {"`jobs/` has 3 files.": WEAK, "`jobs/` has 3 job files.": WEAK}
    assert judged(world, before, cases, {"jobs/data/x.txt": "x\n", "jobs/data/y.txt": "y\n"}) == cases
    found = [(each["now"], bool(each["fix"])) for each in doubts(world)]
    assert found == [("`jobs/` now has 5 files, not 3", False), ("`jobs/` now has 5 files, not 3", False)]


def test_a_name_is_firmly_gone_only_if_the_program_defined_or_read_it(world):
    source = """
def fire_pots(shelf_name, max_heat=3):
    plan_file = env("KILN_MODE"), env("GIT_ASKPASS"), {"glaze_kind": "eu-west-1"}, count("pots_fired_total")
    os.environ["TWINE_PASSWORD"] = 1
    warn("To mend it, run: export KILN_HOME=/tmp")
    warn("nginx must pass on $remote_addr")
    run("git", "log", "--pretty=short")

p.add_argument("--dry-run")
p.add_argument("--no-glaze")
p.add_argument("--glaze")
"""
    before = {
        "kiln.py": source,
        "kiln.toml": 'cool_hours = 3\nname = "my-web-app"\n',
        "examples/shop.py": "def make_mug():\n    pass\n",
        ".github/workflows/ci.yml": "env:\n  TAP_TOKEN: 1\n",
        ".github/workflows/release.yml": "env:\n  SIGN_KEY: 1\n",
    }
    after = dict.fromkeys(before, "\n") | {"kiln.py": 'p.add_argument("--glaze")\n'}
    after["tests/test_kiln.py"] = 'assert "pots_fired_total" in metrics()\n'
    ours = ["fire_pots", "max_heat", "KILN_MODE", "glaze_kind", "cool_hours", "code --dry-run", "SIGN_KEY"]
    ours += ["KILN_HOME"]
    others = ["shelf_name", "plan_file", "GIT_ASKPASS", "eu-west-1", "pots_fired_total", "TWINE_PASSWORD"]
    others += ["$remote_addr", "--pretty", "--no-glaze", "my-web-app", "make_mug", "TAP_TOKEN"]
    others += ["rsync --dry-run", "kiln: {glaze_kind}"]
    cases = {f"See `{span}`.": FIRM if span in ours else WEAK for span in ours + others}
    cases["The secrets are for release.yml."] = SILENT
    assert judged(world, before, cases, after) == cases


def test_a_path_that_may_be_the_readers_own_is_not_firm(world):
    lost = ["examples/a/memory/day.py", ".tool/plan.py", "web/agent.js", "web/job_queue.js", "a/b/src/c.ts"]
    cases = {
        "See `memory/day.py`.": WEAK,
        "See `.tool/plan.py`.": WEAK,
        "See `src/*.ts`.": WEAK,
        "```text\nnode agent.js\n```": WEAK,
        "```text\nnode job_queue.js\n```": FIRM,
        "See `web/agent.js`.": FIRM,
    }
    assert judged(world, {path: f"# {path}\n" for path in lost}, cases, dict.fromkeys(lost)) == cases


def test_a_name_that_only_a_named_file_had_is_gone_until_a_test_has_it_again(world):
    before = {
        "tests/harness.py": "def assert_converged():\n    make_temp()\n\n\ndef pull_all():\n    pass\n",
        "app.py": "app.add_typer(pool)\n",
    }
    after = {"tests/harness.py": "pass\n", "tests/sync.py": "def pull_all():\n    pass\n", "app.py": "pass\n"}
    text = "`tests/harness.py` helps.\n\nCall `assert_converged`, `pull_all`, `make_temp` or `add_typer`.\n\n"
    tell(world, before, f"---\nrepo: code\n---\n{text}`app.py` calls `app.add_typer()`.\n", after)

    def found():
        return [(each["now"], each["firm"]) for each in world.json("audit")["notes"][0]["doubts"]]

    used = ("`add_typer` is gone from `app.py`", False)
    assert found() == [("`assert_converged` is gone from `tests/harness.py`", False), used]
    world.code.commit({"tests/again.py": "def assert_converged():\n    pass\n"})
    assert found() == [used]


def test_a_flags_new_zero_may_only_mean_that_it_was_not_given(world):
    flags = 'p.add_argument("--depth", default={})\np.add_argument("--width", default={})\n'
    cases = {"`--depth` defaults to 5.": WEAK, "`--width` defaults to 7.": FIRM}
    assert judged(world, {"cli.py": flags.format(5, 7)}, cases, {"cli.py": flags.format(0, 9)}) == cases
    assert [bool(each["fix"]) for each in doubts(world)] == [False, True]


def test_a_toolchain_is_not_doubted_for_the_version_that_brought_a_feature(world, rules_own_word):
    cases = {
        "It needs Go 1.24+.": FIRM,
        "Use the Go 1.24+ `b.Loop()` pattern.": SILENT,
        "On Go 1.24+ it streams.": SILENT,
        "Pick this if your minimum is Go 1.24.": SILENT,
    }
    before, after = (
        {"go.mod": f"module code\n\ngo {each}\n", "a.go": "package a\n"} for each in ("1.24", "1.25")
    )
    assert judged(world, before, cases, after) == cases


def test_a_dotted_name_that_the_code_still_quotes_is_no_lost_module(world, rules_own_word):
    tools = {"app/tools.py": 'TOOLS = ["app.books.get"]\n', "app/__init__.py": "\n"}
    before = tools | {"app/books.py": "def get():\n    pass\n\n\ndef put():\n    pass\n"}
    cases = {"Call `app.books.get`.": SILENT, "See `app.books`.": FIRM}
    assert judged(world, before, cases, {"app/books.py": None}) == cases


def test_a_flag_that_a_test_still_has_is_not_firm(world):
    before = {"cli.py": 'p.add_argument("--dry-glaze")\np.add_argument("--wet-glaze")\n'}
    after = {"cli.py": "p.run()\n", "tests/test_cli.py": 'run("--wet-glaze")\n'}
    cases = {"```sh\ncode --dry-glaze\n```": FIRM, "```sh\ncode --wet-glaze\n```": WEAK}
    assert judged(world, before, cases, after) == cases


@pytest.mark.parametrize(
    ("manifest", "text", "came", "expected"),
    [
        (
            "pyproject.toml",
            '[project]\nname = "flask-kiln"\ndependencies = ["flask"%s]\n',
            ', "kiln-core>=1"',
            WEAK,
        ),
        (
            "pyproject.toml",
            '[project]\nname = "flask-kiln"\ndependencies = ["flask"%s]\n',
            ', "flask-core"',
            FIRM,
        ),
        ("Cargo.toml", '[package]\nname = "kiln"\n[dependencies]\n%s', 'kiln-heat = "1"\n', WEAK),
        ("Cargo.toml", '[package]\nname = "kiln"\n[dependencies]\n%s', 'kiln-heat = { path = "a" }\n', FIRM),
        ("tui/Cargo.toml", '[package]\nname = "code-tui"\n[dependencies]\n%s', 'tui-term = "1"\n', FIRM),
        ("package.json", '{"name": "kiln", "dependencies": {%s}}', '"@kiln/heat": "1"', WEAK),
        ("go.mod", "module example.com/kiln\n%s", "require example.com/kiln-heat v1.0.0\n", WEAK),
    ],
)
def test_a_name_may_live_on_in_a_dependency_that_was_split_off(world, manifest, text, came, expected):
    before = {manifest: text % "", "pots.py": "def fire_pots():\n    return 1\n"}
    after = {manifest: text % came, "pots.py": None}
    assert judged(world, before, ["Call `fire_pots`."], after) == {"Call `fire_pots`.": expected}


def test_an_error_that_the_code_only_caught_was_not_its_own(world):
    before, said = (
        {"a.py": "try:\n    import kiln\nexcept ImportError:\n    pass\n"},
        "It raises `ImportError`.",
    )
    assert judged(world, before, [said], {"a.py": "import kiln\n"}) == {said: SILENT}


def test_a_name_may_live_on_in_parts_in_a_macro_in_the_source_or_out_of_sight(world):
    method = "impl Kind {\n    pub fn weight(&self) -> u8 { 1 }\n}\n"
    before = {
        "env.py": 'a = os.environ["KILN_MAX_HEAT_LEVEL"]\nb = os.environ["KILN_MIN_HEAT_LEVEL"]\n',
        "kind.rs": "pub enum Kind { A }\n" + method,
        "kiln.yaml": "glaze:\n  dryMinutes: 3\n  wetMinutes: 4\n",
        "glaze.rs": "pub struct Glaze {\n    dry_minutes: u8,\n}\n",
        "pot.rs": "pub struct BigPot {\n    pub dry_minutes: u8,\n}\n",
        "local/run.py": "def fire_pots():\n    return 1\n",
    }
    after = {
        "env.py": 'a = os.environ[f"{prefix}_MAX_HEAT_LEVEL"]\n',
        "kind.rs": "macro_rules! kinds {\n    ($k:ident) => {\n        impl $k {\n"
        "            pub fn weight(&self) -> u8 { 2 }\n        }\n    };\n}\nkinds!(Kind);\n",
        "kiln.yaml": "glaze:\n  thick: 1\n",
        "pot.rs": "pots! {\n    pub struct BigPot => Clay, 3;\n}\n",
        "local/run.py": None,
        ".gitignore": "local/\n",
    }
    cases = {
        "Set `KILN_MAX_HEAT_LEVEL`.": WEAK,
        "Set `KILN_MIN_HEAT_LEVEL`.": FIRM,
        "Call `Kind::weight`.": WEAK,
        "Set `BigPot.dry_minutes`.": WEAK,
        "Set `glaze.dryMinutes`.": WEAK,
        "Set `glaze.wetMinutes`.": FIRM,
        "Call `fire_pots`.": WEAK,
    }
    assert judged(world, before, cases, after) == cases


def test_words_that_only_look_like_our_path_or_variant_mark_no_note(world):
    before = {
        "winget/acme/code/app.yaml": "id: 1\n",
        "config/kiln.yaml": "heat: 1\n",
        "main.go": 'package main\n\nconst place = "/config/kiln.yaml"\n',
        "examples/shop/api.py": "run()\n",
        "net.rs": "pub enum Link {\n    WireGuard,\n    Plain,\n}\n",
    }
    after = dict.fromkeys(["winget/acme/code/app.yaml", "config/kiln.yaml", "examples/shop/api.py"])
    cases = {
        "Clone `acme/code`.": SILENT,
        "See `winget/acme/code`.": FIRM,
        "It reads `/config/kiln.yaml`.": WEAK,
        "As in the examples, keep your views in `api.py`.": WEAK,
        "People ask for WireGuard.": WEAK,
        "Pick `Link::WireGuard`.": FIRM,
    }
    assert judged(world, before, cases, after | {"net.rs": "pub enum Link {\n    Plain,\n}\n"}) == cases


def test_a_call_that_still_works_and_a_list_that_was_left_on_purpose_mark_no_note(world):
    code = "def fire(pot{}):\n    return 1\n\n\nclass Sign(Enum):\n    GT = 1\n    LT = 2\n    EQ = 3\n{}"
    cases = {
        "`fire(pot) -> int` is the core.": WEAK,
        "Limits take `gt`, `lt` or `eq`.": WEAK,
        "So much for limits. " * 40: SILENT,
        "States take `eq` or `ne`.": SILENT,
    }
    after = {"a.py": code.format(", heat=1", "    NE = 4\n")}
    assert judged(world, {"a.py": code.format("", "")}, cases, after) == cases


def test_a_folder_called_spec_holds_no_tests_in_rust(world):
    code = "pub fn fire_pots(heat: u8) -> u8 {\n    heat + 1\n}\n"
    after = {"src/pots.rs": None, "src/spec/pots.rs": code}
    assert judged(world, {"src/pots.rs": code}, ["Call `fire_pots`."], after) == {"Call `fire_pots`.": SILENT}


def test_a_setting_is_not_the_function_that_shares_its_name(world):
    cases = {"It adds `parse_time=true`.": SILENT, "Call `parse_time`.": FIRM}
    assert judged(world, {"a.py": "def parse_time():\n    return 1\n"}, cases, {"a.py": "pass\n"}) == cases


def test_a_weak_doubt_that_shares_a_firm_one_s_id_changes_no_second_run(world):
    text = "---\nrepo: code\n---\nCall `fire_pots`.\n\nThe folder is `<fire_pots>`.\n"
    tell(world, {"a.py": "def fire_pots():\n    return 1\n"}, text, {"a.py": "pass\n"})
    assert [each["firm"] for each in doubts(world)] == [True, False]
    world.run("reconcile")
    marked = world.vault.read("Note.md")
    world.run("reconcile")
    assert world.vault.read("Note.md") == marked
