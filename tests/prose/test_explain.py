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


def test_a_record_says_why_it_is_one(world):
    tell(world, {"q.py": BEFORE}, NOTE, {"q.py": ""}, path="plans/Next.md")
    said = world.run("audit", "Next", "--explain", exit_code=None).stdout
    assert "It is a record because" in said and "line 1: drain_all" in said


def test_it_needs_a_note(world):
    assert "--explain needs a note" in world.run("audit", "--explain", exit_code=2).stderr
