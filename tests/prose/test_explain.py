from tests.prose.story import tell

BEFORE = "MAX_RETRIES = 3\n\n\ndef drain_all(q):\n    return q\n\n\ndef keep_all(q):\n    return 1\n"
NOTE = """\
Call `drain_all`.

The old `drain_all` was slow.

`keep_all` stays, and so does `queue`. See `never_there`.

For example, `MAX_RETRIES` is 7.
"""


def test_each_mention_has_its_date_its_definition_and_its_rule_or_cue(world):
    commit = tell(world, {"q.py": BEFORE}, NOTE, {"q.py": BEFORE.replace("def drain_all(q)", "if q")})
    [note] = world.json("audit", "Note", "--explain")["explained"]
    raised, silenced, kept, plain, unknown, example = note["mentions"]
    assert note["reason"].startswith("It is a living note because")
    assert (kept["written"], kept["repos"], kept["definition"]) == (
        "2025-01-10",
        ["code"],
        "code:q.py::keep_all",
    )
    assert raised["findings"] == [
        f"The rule `gone` found that `drain_all` is gone from the code, since commit {commit[:7]}. "
        "That is a firm doubt."
    ]
    assert "That raises no doubt, because" in silenced["findings"][0] and "(cue `" in silenced["findings"][0]
    assert kept["findings"][0].startswith("No rule found a change")
    assert "a plain word" in plain["findings"][0]
    assert "did not have it" in unknown["findings"][0]
    assert example["findings"][1].startswith("The value 7 is no plain claim")


def test_commands_versions_lists_and_trees_are_explained_whether_doubted_or_not(world):
    before = {
        "Makefile": "smoke:\n\ttrue\nbuild:\n\ttrue\n",
        "v.py": 'SDK_VERSION = "2.3.1"\n',
        "src/a.py": "A = 1\n",
        "src/b.py": "B = 1\n",
    }
    text = "---\nrepo: code\n---\nRun `make smoke` or `make build`.\n\n`SDK_VERSION` was 2.3.1.\n\n"
    text += "Use `ash`, `tin` or `salt`.\n\n```\nsrc/\n├── a.py\n└── b.py\n```\n"
    after = {"Makefile": "build:\n\ttrue\n", "v.py": 'SDK_VERSION = "3.0.0"\n', "src/b.py": None}
    tell(world, before, text, after)
    [note] = world.json("audit", "Note", "--explain")["explained"]
    said = {each["text"]: each["findings"][0] for each in note["mentions"]}
    assert said["make smoke"].startswith("The rule `command` found that the make target `smoke`")
    assert said["make build"].endswith("These were tried: `command`.")
    assert "in the form `constant`" in said["2.3.1"] and "(cue `past-change`)" in said["2.3.1"]
    assert said["`ash`, `tin` or `salt`"].endswith("These were tried: `members`.")
    assert said["a.py"].startswith("No rule found a change")
    assert said["b.py"].startswith("The rule `path_gone`, in the form `tree`, found")


def test_doubts_come_first_and_what_holds_is_folded(world):
    text = "Use `keep_all`.\n\n" * 40 + "The old `drain_all` was slow.\n\nCall `drain_all`.\n"
    tell(world, {"q.py": BEFORE}, text, {"q.py": BEFORE.replace("def drain_all(q)", "if q")})
    said = world.run("audit", "Note", "--explain", exit_code=None).stdout
    assert [line for line in said.split("\n") if line.startswith(("  line", "  40 ", "    keep_all"))][
        -4:
    ] == [
        "  line 83: drain_all",
        "  line 81: drain_all",
        "  40 other mentions, each with its line: No rule found a change that makes it false.",
        "    keep_all (1, 3, 5 and 37 more)",
    ]


def test_a_record_says_why_it_is_one(world):
    tell(world, {"q.py": BEFORE}, NOTE, {"q.py": ""}, path="plans/Next.md")
    said = world.run("audit", "Next", "--explain", exit_code=None).stdout
    assert "It is a record because" in said and "line 1: drain_all" in said


def test_it_needs_a_note(world):
    assert "--explain needs a note" in world.run("audit", "--explain", exit_code=2).stderr
