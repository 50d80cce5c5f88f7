"""Reading commands with --as-of."""

import pytest

from tests.copies import built_once
from tests.world import Folder, World, note

DRAIN = "class Queue:\n    def drain(self):\n        return 100\n\n    def peek(self):\n        return None\n"


@pytest.fixture
@built_once
def aged(world):
    """In January a note on `drain`, in February it is stale, and in March both are gone."""
    world.code.commit({"q.py": DRAIN}, day="2025-01-01")
    world.code.git("tag", "v1")
    cap = note("q.py::Queue.drain", body="We drain a hundred. [[Why]]\n", verified="2025-01-02")
    world.vault.commit({"Cap.md": cap, "Why.md": "Bursts.\n"}, day="2025-01-02")
    world.code.commit({"q.py": DRAIN.replace("100", "500")}, day="2025-02-01")
    world.code.git("tag", "v2")
    world.run("reconcile", "--no-commit")
    world.vault.commit(day="2025-02-02")
    world.code.commit({"q.py": None, "stream.py": "def flow(): pass\n"}, day="2025-03-01")
    world.vault.commit({"Cap.md": None, "Stream.md": note(body="We stream.\n")}, day="2025-03-02")
    return world


def paths(world, *args):
    return [each["path"] for each in world.json(*args, exit_code=0)["notes"]]


def test_search_reads_the_notes_of_that_day_and_leaves_the_present_alone(aged):
    aged.vault.write({"Why.md": "A hundred, uncommitted.\n"})
    before = aged.vault.contents(), aged.vault.git("status", "--porcelain", "--branch")
    for _ in range(2):
        assert paths(aged, "search", "hundred", "--as-of", "2025-01-02") == ["Cap.md"]
        assert paths(aged, "search", "hundred", "--as-of", "2025-03-02") == []
        assert paths(aged, "search", "hundred") == ["Why.md"]
    assert (aged.vault.contents(), aged.vault.git("status", "--porcelain", "--branch")) == before


def test_an_answer_says_which_past_it_is_about(aged):
    commit = aged.vault.git("rev-parse", "HEAD~2")
    assert aged.json("queue", "--as-of", "2025-01-20")["as_of"] == {"date": "2025-01-20", "commit": commit}
    assert commit[:7] in aged.run("queue", "--as-of", "2025-01-20").stderr
    assert "as_of" not in aged.json("queue")


@pytest.mark.parametrize(
    ("when", "stale"),
    [
        ("2025-02-01", False),
        ("2025-02-02", True),
        ("2 Feb 2025", True),
        ("2025-02-02T11:59Z", False),
        ("2025-02-02 14:00+02:00", True),
        ("HEAD~1", True),
        ("HEAD~2", False),
        ("v2", False),
        ("code:main", True),
        ("2999-01-01", False),
    ],
)
def test_the_queue_at_each_kind_of_moment(aged, when, stale):
    assert paths(aged, "queue", "--as-of", when) == ["Cap.md"] * stale


def test_a_revision_is_first_that_of_the_repo_that_one_stands_in(aged, monkeypatch, tmp_path):
    monkeypatch.chdir(aged.code.path)
    assert aged.json("queue", "--as-of", "HEAD~1")["as_of"]["date"] == "2025-02-01"
    stranger = Folder(tmp_path / "stranger").init()
    stranger.commit()
    monkeypatch.chdir(stranger.path)
    assert aged.json("queue", "--as-of", "HEAD")["as_of"]["date"] == "2025-03-02"


def test_code_is_read_as_it_was(aged, monkeypatch):
    then = ("--as-of", "2025-01-15")
    assert aged.json("show", "peek", *then)["node"]["id"] == "code:q.py::Queue.peek"
    assert "no symbol or note" in aged.run("show", "flow", *then, exit_code=2).stderr
    assert {each["id"] for each in aged.json("show", "Cap", *then)["nodes"]} == {
        "Why.md",
        "code:q.py::Queue.drain",
    }
    assert aged.json("path", "Why", "drain", *then)["found"]
    monkeypatch.chdir(aged.code.path)
    assert paths(aged, "notes-for", "q.py:3", *then) == ["Cap.md"]
    assert paths(aged, "notes-for", "q.py:6", *then) == []
    aged.run("notes-for", "stream.py", *then, exit_code=2)


def test_diff_shows_the_change_of_that_time_and_offers_no_acceptance(aged):
    [judged] = aged.json("diff", "Cap", "--as-of", "2025-02-15")["notes"]
    [ref] = judged["refs"]
    assert (ref["verdict"], judged["fingerprint"]) == ("code_changed", None)
    assert "+    return 500" in ref["diff"]
    assert paths(aged, "impact", "v1", "v2", "--as-of", "2025-01-15") == ["Cap.md"]


def test_a_vault_inside_its_repo_is_read_at_the_very_commit(tmp_path):
    code = Folder(tmp_path / "repos/code").init()
    code.commit({"q.py": "def early(): pass\n"}, day="2024-12-01")
    world = World(tmp_path, Folder(code.path / "docs"), code)
    first = code.commit({"docs/Größe.md": note("q.py::early")}, day="2025-01-01")
    code.commit({"q.py": "def late(): pass\n", "docs/Größe.md": None}, day="2025-01-01")
    assert paths(world, "notes-for", "early", "--as-of", first) == ["Größe.md"]
    world.run("notes-for", "late", "--as-of", first, exit_code=2)
    assert "starts on 2025-01-01" in world.run("queue", "--as-of", "2024-12-15", exit_code=2).stderr


def test_what_is_excluded_today_stays_out_and_a_symlink_is_no_second_note(world):
    (world.vault.path / "Twin.md").symlink_to("Plan.md")
    (world.vault.path / "Out.md").symlink_to("../elsewhere.md")
    world.vault.commit({"Plan.md": "A plan.\n", "Private/Plan.md": "A plan.\n"})
    world.vault.write({".stilltrue.toml": 'exclude = ["Private"]\n'})
    assert paths(world, "search", "--as-of", "HEAD") == ["Plan.md"]


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        (("queue", "--as-of", "2024-06-01"), "history starts on 2025-01-02"),
        (("queue", "--as-of", "last week"), "neither a date nor a revision"),
        (("queue", "--as-of", "2025-02-30"), "neither a date nor a revision"),
        (("queue", "--as-of", "--all"), "neither a date nor a revision"),
        (("queue", "--as-of", ""), "neither a date nor a revision"),
        (("queue", "--as-of", "HEAD", "--backend", "obsidian"), "only today's vault"),
        (("diff", "Cap", "--as-of", "HEAD~1", "--worktree"), "no working tree"),
        (("impact", "--as-of", "HEAD~1"), "no working tree in the past"),
    ],
)
def test_what_cannot_be_answered_names_its_cause(aged, args, complaint):
    assert complaint in aged.run(*args, exit_code=2).stderr


def test_a_tag_of_two_repos_must_be_qualified(aged):
    other = Folder(aged.path / "repos/other").init()
    other.commit(day="2025-02-10")
    other.git("tag", "v2")
    assert "other:v2" in aged.run("queue", "--as-of", "v2", exit_code=2).stderr
    assert paths(aged, "queue", "--as-of", "other:v2") == ["Cap.md"]


def test_a_vault_without_its_history_says_so(aged, tmp_path):
    shallow = World(aged.path, aged.vault.clone(tmp_path / "shallow", "--depth=1"), aged.code)
    assert "--unshallow" in shallow.run("queue", "--as-of", "2025-01-15", exit_code=2).stderr
    plain = World(aged.path, Folder(tmp_path / "plain"), aged.code)
    assert "no git history" in plain.run("queue", "--as-of", "2025-01-15", exit_code=2).stderr
