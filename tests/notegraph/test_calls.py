import subprocess
import sys

import pytest

from stilltrue.codebase.edges.graph import CodeGraph
from stilltrue.codebase.scip.wire import message_class
from tests.codebase.indexed import index_of, project, put_index
from tests.world import note

CLAMP = "code:src/limits.rs::clamp"


def indexed(world, name):
    world.code.commit(project(name))
    put_index(world.code, index_of(name))
    return world


@pytest.fixture
def rust(world):
    world.vault.write(
        {
            "Run.md": note("src/lib.rs::run"),
            "Drain.md": note("src/queue.rs::drain"),
            "Flush.md": note("src/queue.rs::Queue::flush"),
            "Guide.md": note(depends_on="Drain"),
        }
    )
    return indexed(world, "rust")


def short(node):
    return node.partition("::")[2] or node


def calls(world, name):
    edges = (edge.values() for edge in world.json("show", name, exit_code=0)["edges"])
    return {
        f"{short(a)} {relation} {short(b)}" for a, relation, b in edges if relation in ("calls", "implements")
    }


def dependents(world, *args):
    found = world.json("impact", *args, exit_code=0)
    return [(each["path"], each["relation"], short(each["via"])) for each in found["dependents"]]


def test_rust(rust):
    assert calls(rust, "Queue::drain") == {
        "Queue::drain calls batch_size",
        "Queue::drain calls clamp",
        "run calls Queue::drain",
        "<Queue as Flush>::flush calls Queue::drain",
    }
    assert calls(rust, "batch_size") >= {"Queue::drain calls batch_size"}
    assert calls(rust, "src/queue.rs::Flush") == {"Queue implements Flush"}
    assert calls(rust, "src/queue.rs::Flush::flush") == {"<Queue as Flush>::flush implements Flush::flush"}
    assert [state["state"] for state in rust.json("show", "Queue::drain")["scip"]] == ["current"]


@pytest.mark.parametrize("parser", [True, False], ids=["with the parser", "the index alone"])
def test_an_index_with_no_extents(world, parser, monkeypatch):
    if not parser:
        monkeypatch.setattr(CodeGraph, "_edges", lambda *_: ())
    indexed(world, "rust_older")
    assert calls(world, "src/lib.rs::check") == {
        "Set::new calls check",  # after a `where` line
        "usage calls check",  # after unindented text
        "check calls limit",
    }
    assert calls(world, "tests::check") == {"tests::check calls usage", "tests::counts calls tests::check"}
    assert calls(world, "src/sink.rs::Sink") == {"Set implements Sink", "Null implements Sink"}
    assert calls(world, "src/sink.rs::Sink::close") == {
        "<Set as Sink>::close implements Sink::close",
        "<Null as Sink>::close implements Sink::close",
        "finish calls Sink::close",
    }


def reindexed(name, change):
    """The index, with each use of a symbol as `change` gives it."""
    index = message_class("Index").FromString(index_of(name))
    for at, document in enumerate(map(message_class("Document").FromString, index.documents)):
        for occurrence in document.occurrences:
            occurrence.symbol = occurrence.symbol if occurrence.roles & 1 else change(occurrence.symbol)
        index.documents[at] = document.SerializeToString()
    return index.SerializeToString()


def test_an_index_overrules_the_parser_but_not_by_silence(world):
    indexed(world, "rust_older")
    put_index(world.code, reindexed("rust_older", lambda used: used.replace(" check().", " tests/check().")))
    assert calls(world, "src/lib.rs::check") == {"check calls limit"}
    found = world.json("code", "callees", "Set::new", "--repo", "code")["callees"]
    assert [(each["symbol"], each["call_line"]) for each in found] == [("tests::check", 12)]
    put_index(world.code, reindexed("rust_older", lambda used: ""))
    assert "Set::new calls check" in calls(world, "src/lib.rs::check")


def test_with_no_index_a_decision_leads_through_its_function_to_the_callees(rust):
    rust.code.write({"index.scip": None})
    found = rust.json("show", "Drain", "--depth", "2")
    assert {"source": "code:src/queue.rs::Queue::drain", "relation": "calls", "target": CLAMP} in found[
        "edges"
    ]
    assert found["scip"] == []
    rust.code.edit("src/limits.rs", "pub fn clamp", "// Why.\npub fn clamp")
    assert dependents(rust) == []
    rust.code.edit("src/limits.rs", "fn clamp", "fn cap")
    assert dependents(rust) == [("Drain.md", "calls", "clamp"), ("Guide.md", "depends_on", "Drain.md")]


def test_a_chain_of_calls_beats_a_note_on_both_ends(world):
    steps = "".join(f"def step{n}(job: Job): step{n + 1}(job)\n" for n in range(6))
    jobs = "class Job:\n    def run(self): ...\nclass Copy(Job):\n    def run(self): finish()\n"
    world.code.commit({"m.py": f"{jobs}{steps}def step6(job: Job): job.run()\ndef finish(): ...\n"})
    world.vault.write({"Report.md": note("m.py::step0", "m.py::finish")})
    chain = [*(f"step{n}" for n in range(7)), "Job.run", "Copy.run", "finish"]
    for way in (chain, chain[::-1]):
        assert [short(node["id"]) for node in world.json("path", way[0], way[-1])["nodes"]] == way


def test_the_export_has_the_calls_between_its_nodes(rust):
    edges = {
        (short(e["source"]), short(e["target"])) for e in rust.json("export")["edges"] if e["key"] == "calls"
    }
    flush = "<Queue as Flush>::flush"
    assert edges == {("run", "Queue::drain"), ("run", flush), (flush, "Queue::drain")}


def test_typescript(world):
    assert calls(indexed(world, "typescript"), "Cart.total") == {
        "Cart.total calls round",
        "Cart.total implements Priced.total",
        "checkout calls Cart.total",
    }


def test_python(world):
    assert calls(indexed(world, "python"), "Backup.run") == {
        "Backup.run calls archive",
        "Backup.run implements Job.run",
    }


def test_a_path_runs_through_calls_and_members(rust):
    rust.vault.write({"Drain.md": note("src/queue.rs::Queue")})
    for start, between in (("Run", "run"), ("Drain", "Queue")):
        way = [short(node["id"]) for node in rust.json("path", start, "clamp")["nodes"]]
        assert way == [f"{start}.md", between, "Queue::drain", "clamp"]


@pytest.mark.parametrize(
    ("old", "new", "via"), [("{ most }", "{ most - 1 }", "clamp"), ("100", "1", "batch_size")]
)
def test_impact_reaches_the_notes_on_callers(rust, old, new, via):
    rust.code.edit("src/limits.rs", old, new)
    assert dependents(rust, "--exit-code") == [
        ("Drain.md", "calls", via),
        ("Guide.md", "depends_on", "Drain.md"),
    ]


def test_impact_reaches_implementations_and_ignores_comments(rust):
    rust.code.edit("src/limits.rs", "pub fn clamp", "// Why.\npub fn clamp")
    rust.code.edit("src/queue.rs", "fn flush(&mut self);", "fn flush(&mut self) -> bool;")
    assert dependents(rust) == [("Flush.md", "implements", "Flush::flush")]


def test_impact_on_a_symbol_that_only_the_index_sees(rust):
    rust.vault.write({"Size.md": note("src/limits.rs::batch_size")})
    rust.run("reconcile")

    def verdicts():
        return [each["refs"][0]["verdict"] for each in rust.json("impact")["notes"]]

    rust.code.edit("src/limits.rs", "    3\n", "    4\n")
    put_index(rust.code, index_of("rust"), age=1)
    assert verdicts() == []
    rust.code.edit("src/limits.rs", "100", "200")
    assert verdicts() == ["unchecked"]
    put_index(rust.code, index_of("rust"))
    assert verdicts() == ["code_changed"]


def test_an_old_index_is_named_and_the_parser_answers_for_it(rust):
    rust.code.edit("src/queue.rs", "use crate", "\nuse crate")
    rust.code.commit()
    rust.code.edit("src/limits.rs", "{ most }", "{ most - 1 }")
    assert dependents(rust)[0] == ("Drain.md", "calls", "clamp")
    for command in (["impact"], ["show", "Queue::drain"], ["path", "Run", "Queue::drain"]):
        assert "index.scip of code is older than src/" in rust.run(*command).stderr
        assert rust.json(*command)["scip"][0]["state"] == "outdated"
    assert "run calls Queue::drain" in calls(rust, "Queue::drain")


def test_a_damaged_index_is_named(rust):
    put_index(rust.code, index_of("rust")[:-9])
    assert "cannot be read" in rust.run("show", "Queue::drain").stderr
    assert calls(rust, "clamp") == {"Queue::drain calls clamp"}
    assert "Queue::drain calls batch_size" not in calls(rust, "Queue::drain")


def test_protobuf_is_loaded_only_for_an_index_that_is_not_cached(rust):
    def loads_it():
        command = [sys.executable, "-X", "importtime", "-m", "stilltrue", "show", "Queue::drain", *rust.flags]
        return "protobuf" in subprocess.run(command, capture_output=True, text=True, check=True).stderr

    assert [loads_it(), loads_it()] == [True, False]


def test_the_whole_export_is_the_same_without_the_index(rust):
    exported = rust.run("export").stdout
    rust.code.write({"index.scip": None})
    assert rust.run("export").stdout == exported
