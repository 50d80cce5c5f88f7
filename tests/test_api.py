import re
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

import stilltrue
from tests.world import note


@pytest.fixture
def vault(world):
    world.vault.commit(
        {
            "projects/api/LOG.md": "---\nowner: sam # for now\ntags: [api]\n---\n",
            "projects/api/Queue.md": note("src/a.rs::f", type="decision", body="[[LOG]]\n"),
            "broken.md": "---\nauthor: @sam\n---\n",
        }
    )
    return stilltrue.open_vault(str(world.vault.path), repos=[world.code.path])


def test_importing_the_package_loads_nothing_else_and_every_name_exists():
    script = "import sys, stilltrue; print([name for name in sys.modules if name.startswith('stilltrue')])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "['stilltrue']\n"
    assert all(getattr(stilltrue, name) for name in stilltrue.__all__)
    assert not hasattr(stilltrue, "plan_rename")


def test_a_plan_is_shown_and_applied_once(world, vault):
    before = world.vault.contents()
    plan = vault.plan_scope_names("LOG")
    assert "-[[LOG]]\n+[[api LOG]]" in str(plan) and world.vault.contents() == before
    result = vault.apply(plan)
    assert result == (
        ("projects/api/Queue.md", "projects/api/api LOG.md"),
        world.vault.git("rev-parse", "HEAD"),
        (),
    )
    assert vault.apply(plan) == ((), None, ()) and not vault.plan_scope_names("LOG")


def test_a_rename_is_refused_once_any_note_has_gained_a_link(world, vault):
    plan = vault.plan_rename({"LOG": "Diary"})
    world.vault.commit({"new.md": "[[LOG]]"})
    with pytest.raises(stilltrue.StilltrueError, match="Build it again"):
        vault.apply(plan)


def test_an_edit_is_refused_once_its_note_has_changed(world, vault):
    plan = vault.plan_tags()
    world.vault.commit({"projects/api/Queue.md": "mine"})
    before = world.vault.contents()
    with pytest.raises(stilltrue.StilltrueError, match=r"Queue\.md"):
        vault.apply(plan)
    assert world.vault.contents() == before


def test_a_scripts_own_edits(world, vault):
    edits = {
        "LOG": {"owner": stilltrue.REMOVE, "since": date(2026, 1, 2), ("tags", 1): "log"},
        "projects/api/Queue.md": {("code_refs", 0, "watch"): "signature", "team": ("a", "b")},
        "broken.md": {"a": 1},
    }
    plan = vault.plan_properties(edits, message="Tidy")
    assert [item[:2] for item in plan.skipped] == [("broken.md", 2)]
    vault.apply(plan)
    assert (
        world.vault.read("projects/api/LOG.md")
        == "---\n# for now\ntags: [api, log]\nsince: 2026-01-02\n---\n"
    )
    properties = {found.path: found.properties for found in vault.notes()}["projects/api/Queue.md"]
    assert (properties["code_refs"][0]["watch"], properties["team"]) == ("signature", ["a", "b"])
    assert world.vault.git("log", "-1", "--format=%s") == "Tidy"


@pytest.mark.parametrize(
    "edits",
    [{"Absent": {"a": 1}}, {"LOG": {"a": {1}}}, {"LOG": {"tags": [], ("tags", 0): "x"}}, {"LOG": {(): 1}}],
)
def test_bad_edits(vault, edits):
    with pytest.raises(stilltrue.StilltrueError):
        vault.plan_properties(edits)


def test_references_become_anchors(world, vault):
    world.code.commit({"src/queue.rs": "fn drain() {\n    1;\n}\n"}, day="2020-01-01")
    world.vault.commit({"Design.md": "`drain` is at `src/queue.rs:2`.\n"})
    vault.apply(vault.plan_refs(watch="signature"))
    [anchor] = world.vault.properties("Design.md")["code_refs"]
    assert (anchor["symbol"], anchor["watch"]) == ("drain", "signature")


def test_the_manuals_examples_run(world, vault):
    world.vault.write({"Old.md": "Text"})
    world.vault.git("add", "-A")
    world.vault.git("commit", "-qm", "Add", "--date=2024-05-06T12:00")
    assert vault.git_dates()["Old.md"] == (date(2024, 5, 6), date(2024, 5, 6))
    manual = (Path(__file__).parents[1] / "docs/migrations.md").read_text()
    script = "\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    exec(script.replace('"~/notes"', repr(str(vault.root))), {})
    assert world.vault.properties("projects/api/api LOG.md")["maintainer"] == "sam"
    assert world.vault.read("Old.md") == "> Is this still needed?\n\nText"
    assert all(f"`{name}" in manual for name in stilltrue.__all__)


def test_paths_may_be_path_objects(world):
    world.vault.commit({"a.md": "Text"})
    vault = stilltrue.open_vault(world.vault.path, repos=world.code.path)
    vault.apply(vault.plan_properties({Path("a.md"): {"k": 1}}))
    vault.apply(vault.plan_rename({Path("a.md"): Path("b/c.md")}))
    assert world.vault.contents() == {"b/c.md": b"---\nk: 1\n---\nText"}


@pytest.mark.parametrize(("message", "backend"), [(" ", "auto"), ("a\0", "auto"), ("Edit", "app")])
def test_a_bad_message_or_backend_is_refused_before_anything_is_written(world, message, backend):
    world.vault.commit({"a.md": "Text"})
    vault = stilltrue.open_vault(world.vault.path)
    with pytest.raises(stilltrue.StilltrueError, match=r"message|backend"):
        vault.apply(vault.plan_properties({"a": {"k": 1}}, message=message), backend=backend)
    assert world.vault.read("a.md") == "Text"


def test_links_backlinks_and_dates(world, vault):
    text = (
        '---\ndepends_on:\n  - "[[Queue]]"\n---\n![[Queue#Top|q]] `[[LOG]]`\n- amends [x](Gone.md)\n[[#Own]]'
    )
    world.vault.commit({"a.md": text}, day="2099-01-01")
    queue = "projects/api/Queue.md"
    assert vault.links()["a.md"] == [
        ("a.md", 3, "Queue", "", queue, False, "depends_on"),
        ("a.md", 5, "Queue", "Top", queue, True, None),
        ("a.md", 6, "Gone.md", "", None, False, "amends"),
        ("a.md", 7, "", "Own", "a.md", False, None),
    ]
    backlinks = vault.backlinks()
    assert (backlinks[queue], backlinks["a.md"]) == (vault.links()["a.md"][:2], [])
    assert vault.git_dates()["a.md"] == (None, None)  # its clock was ahead


def test_a_plan_edits_bodies_and_no_other_byte(world):
    files = {"a.md": "\ufeff---\r\nk:  1 # so\r\n---\r\nOwner: sam\r\n".encode(), "b.md": "---\nk: 1\n---"}
    world.vault.commit(files)
    vault, before = stilltrue.open_vault(world.vault.path), world.vault.contents()
    edits = {"a": lambda body: body.replace("Owner: sam", "One\nTwo"), Path("b.md"): "New"}
    plan = vault.plan_bodies(edits, properties={"a": {"owner": "sam"}})
    assert vault.apply(plan).written == ("a.md", "b.md") and not vault.apply(plan).commit
    assert world.vault.read("a.md") == "\ufeff---\r\nk:  1 # so\r\nowner: sam\r\n---\r\nOne\r\nTwo\r\n"
    assert world.vault.read("b.md") == "---\nk: 1\n---\nNew"
    world.vault.git("revert", "--no-edit", "HEAD")
    assert world.vault.contents() == before


def test_a_new_body_loses_nothing(world):
    callout = "> [!warning|stilltrue] Stale\n> Why\n\n"
    world.vault.commit({"a.md": "# Top", "b.md": "[[a#Top]]", "c.md": callout, "d.md": "# Free\n[[#Free]]"})
    vault = stilltrue.open_vault(world.vault.path)
    plan = vault.plan_bodies({"a": "# Other", "b": "---\nk: 1\n---\n", "c": "Text", "d": "# New\n[[#New]]"})
    assert [item.path for item in plan.skipped] == ["a.md", "b.md", "c.md"] and len(plan.changes) == 1
    with pytest.raises(stilltrue.StilltrueError, match="cannot be a body"):
        vault.plan_bodies({"a": lambda body: None})
    edits = {each.path: each.body + "!" for each in vault.notes()}
    world.vault.commit({"b.md": "[[d#Free]]"})
    with pytest.raises(stilltrue.StilltrueError, match=r"b\.md has changed"):
        vault.plan_bodies(edits)
    with pytest.raises(stilltrue.StilltrueError, match="Build it again"):
        vault.apply(plan)


def test_a_new_body_keeps_a_block_that_a_link_leads_to(world):
    world.vault.commit({"A.md": "One ^kept\n\nTwo ^free\n", "B.md": "![[A#^kept]]\n"})
    vault = stilltrue.open_vault(world.vault.path)
    assert vault.plan_bodies({"A": "One ^kept\n"}).changes
    [skipped] = vault.plan_bodies({"A": "One\n"}).skipped
    assert "`^kept` to which B.md:1 links" in skipped.reason
