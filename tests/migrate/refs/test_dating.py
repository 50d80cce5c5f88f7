import shutil

import pytest

from tests.migrate.refs.scenes import QUEUE, SHIFTED, plan, shifting, symbols, write
from tests.world import Folder, World

SENTENCE = "Items are added at the end, in `queue.py:7`, and never sorted.\n"


@pytest.fixture
def world(world):
    shifting(world.code)
    return world


def test_each_line_has_its_own_date_and_git_outranks_the_properties(world):
    header = "---\ndate: 2025-08-01\n---\n"
    write(world, header + SENTENCE)
    write(world, header + SENTENCE + "\nTo look first: `queue.py:7`\n", day="2025-08-01")
    document = plan(world)
    assert symbols(document) == ["push", "peek"]
    assert [row["written"] for row in document["references"]] == ["2025-02-01", "2025-08-01"]


def test_a_reference_keeps_its_age_through_edits_renames_and_reverts(world):
    write(world, f"[[LOG]]\n{SENTENCE}", path="a/TOPICS.md")
    edited = "[[a LOG]]\n" + SENTENCE.replace("never", "not ever")
    world.vault.commit({"a/TOPICS.md": None, "a/a TOPICS.md": edited}, day="2025-08-01")
    world.vault.commit({"a/a TOPICS.md": "Emptied by mistake.\n"}, day="2025-08-02")
    world.vault.git("revert", "--no-edit", "HEAD", day="2025-08-03")
    assert symbols(plan(world)) == ["push"]


def test_a_line_keeps_its_age_when_it_moves_to_another_note(world):
    write(world, "Much else.\n" * 30 + SENTENCE)
    world.vault.commit({"Queue.md": "Much else.\n" * 30, "Part.md": SENTENCE}, day="2025-08-01")
    assert symbols(plan(world)) == ["push"]


def test_a_line_keeps_its_age_through_a_merge(world):
    filler = "".join(f"Line {number}.\n" for number in range(9))
    write(world, filler, day="2025-01-15")
    world.vault.git("switch", "-qc", "laptop")
    write(world, SENTENCE + filler)
    world.vault.git("switch", "-q", "main")
    world.vault.commit({"Queue.md": None, "Moved.md": filler + "More.\n"}, day="2025-08-01")
    world.vault.git("merge", "-q", "laptop", day="2025-08-02")
    assert symbols(plan(world)) == ["push"]


@pytest.mark.parametrize(
    ("path", "header"),
    [("Queue.md", "---\ndate: 2025-02-01\n---\n"), ("2025-02-01 Queue design.md", "")],
)
@pytest.mark.parametrize("how", ["first commit", "many notes", "untracked", "no git"])
def test_an_import_dates_nothing_so_the_note_does(world, how, path, header):
    if how == "many notes":
        write(world, "Earlier.\n", path="Earlier.md")
        world.vault.write({f"{number}.md": str(number) for number in range(25)})
    world.vault.write({path: header + SENTENCE})
    if how == "no git":
        shutil.rmtree(world.vault.path / ".git")
    elif how != "untracked":
        world.vault.commit(day="2025-08-01")
    document = plan(world)
    assert (symbols(document), document["references"][0]["dated_by"]) == (["push"], "note")


def test_an_import_of_undated_notes_is_taken_with_a_warning(world):
    world.vault.commit({"Queue.md": SENTENCE}, day="2025-02-01")
    document = plan(world)
    assert symbols(document) == ["push"]
    assert "import" in document["warnings"][0]


def test_an_uncommitted_line_is_of_today(world):
    write(world, "Text.\n")
    world.vault.write({"Queue.md": SENTENCE})
    assert symbols(plan(world)) == ["peek"]


@pytest.mark.parametrize("header", ["", "---\ndate: 2025-02-01\nupdated: 2025-08-01\n---\n"])
def test_without_one_date_only_what_every_version_agrees_on_is_taken(world, header):
    world.vault.write({"Queue.md": f"{header}`queue.py:3`\n\n`queue.py:7`\n"})
    world.vault.write({"Named.md": f"{header}`push` (`queue.py:7`)\n"})
    document = plan(world)
    assert symbols(document) == ["push", "LIMIT"]
    (skipped,) = document["skipped"]
    assert {each.partition("::")[2] for each in skipped["candidates"]} == {"push", "peek"}


def test_a_note_older_than_its_file_is_skipped_unless_it_gives_a_name(world):
    write(world, "`queue.py:7`\n\n`queue.py::drain`\n", day="2024-03-01")
    document = plan(world)
    assert symbols(document) == ["drain"]
    assert "no such file existed on 2024-03-01" in document["skipped"][0]["reason"]


def test_a_shallow_clone_is_named_as_the_cause(world):
    write(world, SENTENCE)
    shallow = world.code.clone(world.path / "other" / "repos" / "code", "--depth", "1")
    (skipped,) = plan(World(world.path / "other", world.vault, shallow))["skipped"]
    assert "--unshallow" in skipped["reason"]


def test_inside_the_code_repo_the_commit_itself_is_read(tmp_path):
    code = Folder(tmp_path / "repos" / "code").init()
    world = World(tmp_path, Folder(code.path / "docs"), code)
    code.commit({"README.md": "Hello.\n"}, day="2025-01-01")
    code.commit({"queue.py": QUEUE, "notes/Queue.md": SENTENCE}, day="2025-01-01")
    code.commit({"queue.py": SHIFTED}, day="2025-01-01")
    code.commit({"notes/Queue.md": None, "docs/Queue.md": SENTENCE}, day="2025-01-01")
    assert symbols(plan(world)) == ["push"]


def test_code_of_an_unmerged_branch_is_not_pinned(tmp_path):
    code = Folder(tmp_path / "repos" / "code").init()
    world = World(tmp_path, Folder(code.path / "docs"), code)
    merged = code.commit({"queue.py": QUEUE}, day="2025-01-01")
    code.git("switch", "-qc", "feature")
    code.commit({"queue.py": SHIFTED, "docs/Queue.md": "`queue.py:7`\n\n`queue.py:12`\n"}, day="2025-02-01")
    document = plan(world)
    assert symbols(document) == ["push"]
    assert document["references"][0]["anchors"][0]["commit"] == merged
    assert "has not reached main" in document["skipped"][0]["reason"]


def test_a_date_that_is_added_after_an_import_counts(world):
    world.vault.commit({"Queue.md": SENTENCE}, day="2025-08-01")
    assert "needs a `date`" in plan(world)["warnings"][0]
    world.vault.commit({"Queue.md": f"---\ndate: 2025-02-01\n---\n{SENTENCE}"}, day="2025-08-02")
    assert symbols(plan(world)) == ["push"]


def test_a_date_that_cannot_be_read_is_named_and_not_taken_for_the_imports(world):
    world.vault.commit({"Queue.md": f"---\ndate: 01/02/2025\n---\n{SENTENCE}"}, day="2025-08-01")
    document = plan(world)
    assert symbols(document) == []
    assert "Queue.md:2" in document["warnings"][-1]
