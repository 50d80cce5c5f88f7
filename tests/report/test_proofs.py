from tests.report.scene import data_of, write
from tests.world import note


def proofs(world):
    [entry] = data_of(write(world, "--evidence", "diff"), "queue")
    return entry["proofs"]


def test_a_doubt_shows_where_its_name_was_defined_and_not_where_it_was_used(world):
    use = "import limits\n\n\ndef run():\n    return limits.MAX_RETRIES\n"
    world.code.commit({"app.py": use, "limits.py": "MAX_RETRIES = 3\n"}, day="2025-01-01")
    world.vault.commit({"Retries.md": "We try `MAX_RETRIES` (3) times.\n"}, day="2025-01-02")
    after = {"app.py": use.replace("MAX_RETRIES", "BUDGET"), "limits.py": "BUDGET = 5\n"}
    world.code.commit(after, day="2025-02-01")
    [proof] = proofs(world)
    assert proof["sentences"][0]["text"] == "We try `MAX_RETRIES` (3) times."
    assert proof["diff"] == ["@@ limits.py", "-MAX_RETRIES = 3", "+BUDGET = 5"]


def test_a_doubt_shows_the_new_value_however_much_changed_beside_it(world):
    def limits(value):
        return {"limits.py": "".join(f"MAX_{name} = {value}\n" for name in ("RETRIES", *"ABCDEFG"))}

    world.code.commit(limits(3), day="2025-01-01")
    world.vault.commit({"Retries.md": "`MAX_RETRIES` is 3.\n"}, day="2025-01-02")
    world.code.commit(limits(5), day="2025-02-01")
    [proof] = proofs(world)
    assert [line for line in proof["diff"] if "RETRIES" in line] == ["-MAX_RETRIES = 3", "+MAX_RETRIES = 5"]


def test_the_sentences_that_one_change_made_false_are_one_proof(world):
    world.code.commit({"a.py": "def drain_all(): ...\ndef push_one(): ...\nx = 1\n"}, day="2025-01-01")
    text = "Call `drain_all`.\n\nUse `push_one`.\n\nThen `drain_all` sleeps.\n"
    world.vault.commit({"Drain.md": text}, day="2025-01-02")
    world.code.commit({"a.py": "x = 1\n"}, day="2025-02-01")
    assert [[each["line"] for each in proof["sentences"]] for proof in proofs(world)] == [[1, 5], [3]]


def test_an_anchor_and_a_doubt_about_the_same_code_are_one_proof(world):
    world.code.commit({"a.py": "def drain_all():\n    pass\n\n\nx = 1\n"}, day="2025-01-01")
    world.vault.commit({"Drain.md": note("a.py::drain_all", body="Call `drain_all`.\n")}, day="2025-01-02")
    world.run("reconcile")
    world.code.commit({"a.py": "x = 1\n"}, day="2025-02-01")
    [proof] = proofs(world)
    assert [each["text"] for each in proof["sentences"]] == ["Call `drain_all`."]
    assert [kind for kind, _ in proof["facts"]] == ["gone"] and "-def drain_all():" in proof["diff"]
