import shutil
import subprocess

import pytest

from tests.migrate.refs.scenes import QUEUE, SHIFTED, anchors, plan, shifting, symbols, write
from tests.world import note


def test_the_anchor_is_pinned_then_and_reconcile_follows_it_to_today(world):
    old, _ = shifting(world.code)
    moved = {"src/queue.py": None, "src/core/queue.py": SHIFTED.replace("[:LIMIT]", "[:5]")}
    world.code.commit(moved, day="2025-09-01")
    write(world, "Appends in `queue.py:7`.\n", path="Push.md")
    write(world, "Capped in `queue.py:12`.\n", path="Drain.md")
    before = world.vault.contents()

    assert plan(world)["would_go_stale"] == ["Drain.md"]
    assert "1 note would go stale" in world.run("migrate", "refs").stdout
    assert world.vault.contents() == before

    world.run("migrate", "refs", "--apply")
    (anchor,) = world.vault.properties("Push.md")["code_refs"]
    assert (anchor["repo"], anchor["path"], anchor["symbol"]) == ("code", "src/queue.py", "push")
    assert anchor["pin"].endswith(old[:12])
    assert world.vault.read("Push.md").endswith("\n---\nAppends in `queue.py:7`.\n")
    verdicts = {each["path"]: each["refs"][0]["verdict"] for each in world.json("check")["notes"]}
    assert verdicts == {"Push.md": "moved", "Drain.md": "code_changed"}

    world.vault.git("revert", "--no-edit", "HEAD")
    assert world.vault.contents() == before


@pytest.mark.parametrize("flags", [(), ("--include-anchored",)])
def test_a_second_run_changes_nothing_even_after_the_code_has_moved(world, flags):
    shifting(world.code)
    world.code.commit({"src/queue.py": None, "lib/queue.py": SHIFTED}, day="2025-09-01")
    write(world, "`queue.py:7`, `queue.py:8` and `queue.py::push`.\n")
    world.run("migrate", "refs", "--apply")
    assert len(world.vault.properties("Queue.md")["code_refs"]) == 1
    assert plan(world, *flags)["changes"] == []
    world.run("reconcile")
    assert world.vault.properties("Queue.md")["code_refs"][0]["path"] == "lib/queue.py"
    assert plan(world, *flags)["changes"] == []


def test_a_symbol_cited_twice_keeps_the_older_pin(world):
    old = world.code.commit({"queue.py": QUEUE}, day="2025-01-01")
    world.code.commit({"queue.py": QUEUE.replace("append", "extend")}, day="2025-06-01")
    write(world, "Appends: `queue.py:7`\n")
    write(world, "Returns the list, see `queue.py:8`\n\nAppends: `queue.py:7`\n", day="2025-08-01")
    world.run("migrate", "refs", "--apply")
    (anchor,) = world.vault.properties("Queue.md")["code_refs"]
    assert anchor["pin"].endswith(old[:12])


def test_history_anchored_and_retired_notes_are_left_out_unless_asked_for(world):
    shifting(world.code)
    write(world, "`queue.py:7`\n", path="LOG.md")
    write(world, note("src/queue.py::drain", body="`queue.py:7` `queue.py:12`\n"), path="Done.md")
    write(world, note(status="superseded", body="`queue.py:7`\n"), path="Old.md")
    write(world, "---\ncode_refs: []\n---\n`queue.py:7`\n", path="Empty.md")

    document = plan(world)
    assert [change["path"] for change in document["changes"]] == ["Empty.md"]
    assert [row["reason"] for row in document["left_out"]] == ["anchored", "history", "retired"]

    world.run("migrate", "refs", "--include-history", "--include-anchored", "--apply")
    assert [each["symbol"] for each in world.vault.properties("Done.md")["code_refs"]] == ["drain", "push"]
    assert world.vault.properties("LOG.md")["code_refs"]
    assert "code_refs" not in world.vault.properties("Old.md")


def test_project_and_watch_take_the_change_in_steps(world):
    shifting(world.code)
    world.code.commit({"src/queue.py": SHIFTED.replace("append", "extend")}, day="2025-09-01")
    write(world, note(repo="code", body="`queue.py:7`\n"), path="projects/market-feed/A.md")
    write(world, note(repo="code", body="`queue.py:7`\n"), path="projects/other/B.md")
    assert len(plan(world)["would_go_stale"]) == 2
    document = plan(world, "--project", "Market_Feed", "--watch", "signature", "--apply")
    assert (document["written"], document["would_go_stale"]) == (["projects/market-feed/A.md"], [])
    assert world.vault.properties("projects/market-feed/A.md")["code_refs"][0]["watch"] == "signature"
    assert "market-feed" in world.run("migrate", "refs", "--project", "feed", exit_code=2).stderr


def test_watch_claims_is_offered_and_written(world):
    shifting(world.code)
    write(world, note(repo="code", body="`queue.py:7`\n"))
    assert "claims" in world.run("migrate", "refs", "--help").stdout
    plan(world, "--watch", "claims", "--apply")
    assert world.vault.properties("Queue.md")["code_refs"][0]["watch"] == "claims"


def test_a_bom_and_line_ends_survive_and_a_broken_note_is_only_reported(world):
    shifting(world.code)
    write(world, b"\xef\xbb\xbfSee\r\n`queue.py:7`\r\n")
    write(world, "---\nauthor: @sam\n---\n`queue.py:7`\n", path="Broken.md")
    write(world, "<<<<<<< a\n`queue.py:7`\n=======\n>>>>>>> b\n", path="Conflict.md")
    document = plan(world, "--apply")
    assert [row["path"] for row in document["skipped"]] == ["Broken.md", "Conflict.md"]
    text = world.vault.read("Queue.md")
    assert text.startswith("\ufeff---\r\ncode_refs:\r\n") and text.endswith("---\r\nSee\r\n`queue.py:7`\r\n")


def test_a_repo_without_commits_is_reported_and_the_rest_goes_on(world):
    shifting(world.code)
    type(world.code)(world.path / "repos" / "empty").init()
    write(world, "`queue.py:7`\n")
    document = plan(world)
    assert symbols(document) == ["push"]
    assert "empty has no commits" in document["warnings"][0]


def test_the_number_of_git_processes_does_not_grow_with_the_references(world, monkeypatch):
    shifting(world.code)
    started = []
    start = subprocess.Popen.__init__
    monkeypatch.setattr(subprocess.Popen, "__init__", lambda *args, **kw: started.append(start(*args, **kw)))

    def processes(notes):
        for number in notes:
            write(world, f"`queue.py:7` {number}\n", day=f"2025-02-{number:02}", path=f"{number}.md")
        started.clear()
        assert len(anchors(plan(world))) == notes[-1]
        return len(started)

    assert processes(range(1, 3)) >= processes(range(3, 20)) > 0


def test_with_no_code_repo_the_remedy_is_named(world):
    write(world, "`queue.py:7`\n")
    shutil.rmtree(world.code.path)
    assert "--repos" in plan(world)["warnings"][0]
    shutil.rmtree(world.vault.path / ".git")
    assert "--repos" in world.run("migrate", "refs", exit_code=2).stderr
