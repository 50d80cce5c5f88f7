"""Which notes are due, and in what order."""

import shutil

import pytest

from stilltrue.cache import cache_folder
from tests.reader.scripted import CODE, NOTE, answer, due, finding
from tests.world import Folder

LEDGER = "src/ledger.py"


def test_a_night_with_no_change_that_bears_on_a_note_costs_no_call(world, reader):
    reader.read()
    world.code.commit(
        {LEDGER: "def total(rows):\n    return sum(rows) + 1\n", "README.md": "`send` retries\n"}
    )
    world.vault.edit("Outages.md", "gives up", "stops")
    shutil.rmtree(cache_folder())
    assert reader.read()["read"] == [] and len(reader.calls) == 1
    assert reader.read("--again")["read"] == ["Outages.md"]


@pytest.mark.parametrize(
    "files",
    [
        {"src/feed.py": CODE.replace("sorted", "list")},
        {"src/feed.py": CODE.replace("30", "40")},
        {"src/feed.py": None},
    ],
    ids=["the body of a name", "an uncommon word", "a deleted file"],
)
def test_a_change_that_shares_its_words_makes_it_due(world, reader, files):
    reader.read()
    world.code.commit(files)
    world.code.commit({LEDGER: "pass\n"})
    assert due(world) == ["Outages.md"]


def test_a_change_to_an_anchored_file_makes_it_due(world, reader):
    anchored = f"---\ncode_refs:\n  - repo: code\n    path: {LEDGER}\n    symbol: total\n---\nIt adds up.\n"
    world.vault.commit({"Sums.md": anchored})
    reader.read()
    world.code.commit({LEDGER: "def total(rows):\n    return max(rows)\n"})
    assert due(world) == ["Sums.md"]


def test_a_rewritten_history_counts_by_what_differs(world, reader):
    reader.read()
    world.code.git("commit", "--amend", "-m", "Reworded")
    assert due(world) == []
    world.code.write({"src/feed.py": CODE.replace("sorted", "list")})
    world.code.git("commit", "--amend", "-am", "Changed")
    assert due(world) == ["Outages.md"]


def test_much_new_text_makes_it_due(world, reader):
    reader.read()
    world.vault.write({"Outages.md": NOTE + "More about it. " * 30})
    assert due(world) == ["Outages.md"]


def test_records_ignored_notes_and_notes_of_absent_repos_are_not_sent(world, reader):
    notes = {"plans/Old.md": NOTE, "Diary.md": NOTE, "Far.md": NOTE.replace("repo: code", "repo: far")}
    world.vault.commit(notes | {".gitignore": "Diary.md\n"})
    assert reader.read()["read"] == ["Outages.md"]
    assert "cannot be tied" in world.run("read", "Far.md", "--reader", reader.command, exit_code=2).stderr


def test_a_note_that_names_no_repo_is_tied_by_its_mentions(world, reader):
    Folder(world.path / "repos/other").init().commit({"lib.py": "pass\n"})
    world.vault.commit({"Outages.md": "`MAX_RETRIES` is in `src/feed.py`.\n", "Soup.md": "Boil it.\n"})
    assert reader.read()["read"] == ["Outages.md"]
    assert [repo["name"] for repo in reader.calls[0]["repos"]] == ["code"]


def test_the_most_linked_are_read_first_within_the_limit(world, reader):
    world.vault.commit(
        {"Zenith.md": NOTE, "A.md": NOTE + "[[Zenith]]\n", "B.md": NOTE + "[[Zenith]] [[A]]\n"}
    )
    result = reader.read("--limit", "2")
    assert (result["read"], result["due"]) == (["Zenith.md", "A.md"], ["B.md", "Outages.md"])
    assert reader.read("--minutes", "0")["read"] == []


def test_a_long_note_is_read_in_sections_and_then_only_where_it_is_due(world, reader):
    filler = "".join(f"## Part {part}\n\n" + f"Lorem ipsum {part}. " * 900 + "\n\n" for part in "abc")
    world.vault.commit({"Outages.md": NOTE + filler + "## Sums\n\n`total` adds the `rows` up.\n"})
    assert reader.read()["calls"] == 4
    world.code.commit({LEDGER: "def total(rows):\n    return max(rows)\n"})
    assert reader.read()["calls"] == 1 and due(world) == []
    text = reader.calls[-1]["note"]["text"]
    assert "adds the" in text and "Lorem" not in text
    assert text.count("\n") == world.vault.read("Outages.md").count("\n")


def test_the_readers_own_fix_of_a_long_line_costs_no_second_call(world, reader):
    world.vault.commit({"Outages.md": NOTE.replace("gives up.", "gives up." + " It says so." * 40)})
    reader.read(finds=[finding()])
    world.vault.edit("Outages.md", "apply_fixes: false", "apply_fixes: true")
    world.run("reconcile")
    assert "After 30 retries" in world.vault.read("Outages.md") and due(world) == []


@pytest.mark.parametrize(("said", "expected"), [("", []), ("record: false\n", ["Outages.md"])])
def test_a_person_outranks_a_model_that_takes_the_note_for_a_record(world, reader, said, expected):
    world.vault.commit({"Outages.md": NOTE.replace("repo: code\n", f"repo: code\n{said}") + "\n"})
    reader.script(answer(record=True))
    reader.read()
    world.code.commit({"src/feed.py": CODE.replace("def send", "def post")})
    assert due(world) == expected
