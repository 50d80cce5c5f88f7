import subprocess
import sys

import pytest

from tests.codebase.indexed import index_of, project, put_index
from tests.world import note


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


def test_an_old_index_is_named_and_adds_nothing_to_impact(rust):
    rust.code.edit("src/queue.rs", "use crate", "\nuse crate")
    rust.code.commit()
    rust.code.edit("src/limits.rs", "{ most }", "{ most - 1 }")
    assert dependents(rust) == []
    for command in (["impact"], ["show", "Queue::drain"], ["path", "Run", "Queue::drain"]):
        assert "index.scip of code is older than src/" in rust.run(*command).stderr
        assert rust.json(*command)["scip"][0]["state"] == "outdated"
    assert "run calls Queue::drain" in calls(rust, "Queue::drain")


def test_a_damaged_index_is_named(rust):
    put_index(rust.code, index_of("rust")[:-9])
    assert "cannot be read" in rust.run("show", "Queue::drain").stderr
    assert calls(rust, "Queue::drain") == set()


def test_protobuf_is_loaded_only_for_an_index_that_is_not_cached(rust):
    def loads_it():
        command = [sys.executable, "-X", "importtime", "-m", "stilltrue", "show", "Queue::drain", *rust.flags]
        return "protobuf" in subprocess.run(command, capture_output=True, text=True, check=True).stderr

    assert [loads_it(), loads_it()] == [True, False]


def test_the_whole_export_is_the_same_without_the_index(rust):
    exported = rust.run("export").stdout
    rust.code.write({"index.scip": None})
    assert rust.run("export").stdout == exported
