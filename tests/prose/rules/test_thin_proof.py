"""Where the proof is thin, a doubt is not firm, or there is none."""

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
    cases = {"Run `code weigh`.": WEAK, fenced("fire_pots()"): WEAK, "Call `fire_pots`.": FIRM}
    assert judged(world, before, cases, {"cli.py": "p.run()\n", "pots.py": "pass\n"}) == cases


def test_a_pattern_is_firm_only_if_its_folder_of_source_is_gone(world):
    lost = ["old/a.py", "jobs/a.py", "bugs/BUG-1.md", "results/a.json"]
    before = {path: f"# {path}\n" for path in (*lost, "jobs/README.md", "bugs/README.md")}
    cases = {
        "See `old/*.py`.": FIRM,
        "See `jobs/<name>.py`.": WEAK,
        "See `results/*.json`.": WEAK,
        "See `bugs/BUG-*.md`.": SILENT,
    }
    assert judged(world, before, cases, dict.fromkeys(lost)) == cases


def test_a_subcommand_whose_word_is_a_string_elsewhere_is_not_firm(world, rules_own_word):
    before = {"cli.py": 'p.add_parser("weigh")\np.add_parser("trim")\n', "pots.py": 'STEP = "trim"\n'}
    cases = {"Run `code weigh`.": FIRM, "Run `code trim`.": WEAK}
    assert judged(world, before, cases, {"cli.py": "p.run()\n"}) == cases


def test_a_declaration_that_still_works_is_not_false(world, rules_own_word):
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
    cases = {fenced(f"def {old}:"): FIRM if old[:4] in ("drop", "send") else SILENT for old in pairs}
    cases[fenced('def send_rows(rows):\n    """Sends them."""')] = FIRM
    cases[fenced("def send_rows(rows):\n    print(rows)")] = WEAK
    cases[fenced('def send_rows(rows):\n    """Prints them."""\n    print(rows)')] = WEAK
    assert judged(world, {"a.py": before}, cases, {"a.py": after}) == cases


def test_an_examples_own_names_raise_no_doubt(world, rules_own_word):
    before = 'MAX_POTS = 4\nA = env("NODE_ENV")\nB = env("KILN_MODE")\n\n\ndef fire_pots():\n    pass\n'
    cases = {
        fenced("fire_pots()"): FIRM,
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


def test_a_count_is_firm_only_if_it_is_plain_what_it_counts(world, rules_own_word):
    enum = "pub enum TreeKind {\n    Oak,\n    Ash,\n    Elm,\n%s}\n"
    before = {f"jobs/{name}.sh": f"echo {name}\n" for name in "abc"} | {"a.rs": enum % ""}
    after = {"jobs/data/x.txt": "x\n", "jobs/data/y.txt": "y\n", "a.rs": enum % "    Yew,\n"}
    cases = {
        "`jobs/` has 3 files.": FIRM,
        "`jobs/` has 3 job files.": WEAK,
        "`TreeKind` has 3 variants.": FIRM,
        "Plant 3 young trees.": WEAK,
    }
    assert judged(world, before, cases, after) == cases
    assert "`jobs/` now has 5 files, not 3" in [each["now"] for each in doubts(world)]


def test_a_flags_new_zero_may_only_mean_that_it_was_not_given(world):
    flags = 'p.add_argument("--depth", default={})\np.add_argument("--width", default={})\n'
    cases = {"`--depth` defaults to 5.": WEAK, "`--width` defaults to 7.": FIRM}
    assert judged(world, {"cli.py": flags.format(5, 7)}, cases, {"cli.py": flags.format(0, 9)}) == cases
    assert [bool(each["fix"]) for each in doubts(world)] == [False, True]
