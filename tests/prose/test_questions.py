"""Asking which folders should describe today's code, and putting linked notes first."""

import tomllib

import click
import pytest

from stilltrue.cache import Cache
from stilltrue.cli.review import questions
from stilltrue.prose.questions import FolderQuestion, folder_questions, plan_answer
from stilltrue.prose.text.records import is_record
from stilltrue.vault.note import parse_note
from stilltrue.vault.vault import Vault, is_listed

CLAIM = "---\nrepo: code\n---\nCall `drain_all` first.\n"


def vault_with(folder, settings):
    (folder / ".stilltrue.toml").write_bytes(settings.encode())
    return Vault(folder, Cache())


@pytest.mark.parametrize(
    ("settings", "path", "expected"),
    [
        ('records = ["docs/"]\nliving = ["docs/guides/"]', "docs/guides/a.md", False),
        ('records = ["docs/"]\nliving = ["docs/guides/"]', "docs/a.md", True),
        ('records = ["docs/guides/"]\nliving = ["docs/"]', "docs/guides/a.md", True),
        ('living = ["plans/"]', "plans/2025-01-02 Queue plan.md", False),
        ('living = ["/docs/"]', "docs/plans/a.md", True),
        ('living = ["/docs/"]', "docs/CHANGELOG.md", True),
        ('living = ["docs/*.md"]', "docs/2025-01-02 Queue.md", False),
    ],
)
def test_the_longer_pattern_wins_and_a_yes_spares_the_records_inside(tmp_path, settings, path, expected):
    assert is_record(parse_note(path, b"Text.\n"), vault_with(tmp_path, settings)) == expected


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        ("a/1 a/2 b/1 b/2 b/3 c/1 top other", [("b", 3), ("a", 2)]),
        ("specs/x/1 specs/y/deep/1", [("specs", 2)]),
        ("d/a/1 d/a/2 d/b/1 d/c/1", [("d", 2), ("d/a", 2)]),
        ("said/1 said/2 plans/1 plans/2", []),
    ],
)
def test_which_folders_are_asked_about(tmp_path, paths, expected):
    notes = [parse_note(f"{path}.md", b"Text.\n") for path in paths.split()]
    asked = folder_questions(vault_with(tmp_path, 'living = "said"'), notes)
    assert [(each.folder, len(each.notes)) for each in asked] == expected


@pytest.mark.parametrize(
    "settings",
    [
        "",
        "# Ours.\n\n# Why.\n[lint]\ndisable = []  # none\n",
        '# Ours.\r\nRecords = [\r\n  "old/",  # long ago\r\n]\r\n',
        'records = "old/"  # long ago',
    ],
)
def test_an_answer_keeps_the_comments_and_lists_just_its_folder(tmp_path, settings):
    folder = 'Büro [1] "x"'
    new = plan_answer(
        vault_with(tmp_path, settings), FolderQuestion(folder, []), is_living=False
    ).new.decode()
    records = vault_with(tmp_path, new).config.records
    assert is_listed(f"{folder}/a.md", records) and not is_listed(f"other/{folder}/a.md", records)
    assert ("old/" in records) == ("old/" in settings)
    assert all(line[line.index("#") :] in new for line in settings.splitlines() if "#" in line)
    assert "# Why." not in settings or "# Why.\n[lint]" in new
    assert "\r" not in settings or "\n" not in new.replace("\r\n", "")


def doubted(world, notes):
    world.code.commit({"a.py": "def drain_all():\n    pass\n"}, day="2025-01-01")
    world.vault.commit(notes, day="2025-01-10")
    world.code.commit({"a.py": "x = 1\n"}, day="2025-02-01")


FOLDERS = dict.fromkeys(("design/a.md", "design/b.md", "design/c.md", "guide/d.md", "guide/e.md"), CLAIM)


def test_off_a_terminal_the_lines_are_printed_and_nothing_is_asked(world):
    doubted(world, FOLDERS)
    assert world.json("audit")["questions"] == [
        {"folder": "design", "notes": 3},
        {"folder": "guide", "notes": 2},
    ]
    line = 'records = ["/design/", "/guide/"]'
    assert line in world.run("audit", exit_code=1).stdout and line in world.run("init", input="n\n").stdout
    world.run("reconcile")
    assert line in world.run("review", input="q\n").stdout
    assert not tomllib.loads(world.vault.read(".stilltrue.toml"))


@pytest.mark.parametrize("command", ["init", "review"])
def test_on_a_terminal_each_answer_is_kept_and_a_no_takes_the_marks_out(world, monkeypatch, command):
    doubted(world, FOLDERS)
    world.run("reconcile")
    monkeypatch.setattr(questions, "_can_ask", lambda: True)
    monkeypatch.setattr(click, "getchar", iter("xny").__next__)
    world.run(command, input="q\n")
    assert tomllib.loads(world.vault.read(".stilltrue.toml")) == {
        "records": ["/design/"],
        "living": ["/guide/"],
    }
    assert world.vault.read("design/a.md") == CLAIM and "stale" in world.vault.read("guide/d.md")
    assert world.json("audit")["questions"] == [] and not world.vault.git("status", "--porcelain")


def test_the_notes_that_others_link_to_come_first(world):
    links = {"x.md": "[[c]], [[b]], [[b]] and [[b]].\n", "y.md": "[it](c.md)\n", "a.md": CLAIM + "\n[[a]]\n"}
    doubted(world, {"b.md": CLAIM, "c.md": CLAIM} | links)
    order = ["c.md", "b.md", "a.md"]
    assert [each["path"] for each in world.json("audit")["notes"]] == order
    printed = world.run("audit", exit_code=1).stdout
    world.run("reconcile")
    assert [each["path"] for each in world.json("queue")["notes"]] == order
    for shown in (printed, world.run("review", input="k\nk\nk\n").stdout):
        assert sorted(order, key=shown.index) == order


def test_of_the_linked_notes_those_with_two_firm_doubts_come_first(world):
    world.code.commit({"a.py": "def drain_all():\n    pass\ndef fill_all():\n    pass\n"}, day="2025-01-01")
    both, weak = CLAIM + "\nThen `fill_all`.\n", CLAIM.replace("Call", "Never call")
    notes = {"a.md": weak, "b.md": both, "c.md": CLAIM, "d.md": both}
    world.vault.commit(notes | {"x.md": "[[a]] [[c]] [[d]]\n", "y.md": "[[a]] [[c]]\n"}, day="2025-01-10")
    world.code.commit({"a.py": "pass\n"}, day="2025-02-01")
    assert [each["path"] for each in world.json("audit")["notes"]] == ["d.md", "c.md", "b.md", "a.md"]


def test_notes_that_are_kept_up_come_first_and_the_question_says_so(world):
    plan = CLAIM.replace("Call", "# Queue overhaul\n\nCall")
    doubted(world, {"docs/a.md": plan, "docs/b.md": CLAIM, "docs/c.md": CLAIM, "docs/d.md": CLAIM})
    for day, words in (("2025-01-20", "\nMore.\n"), ("2025-01-30", "\nYet more.\n")):
        marked = CLAIM.replace("repo:", f"seen: {day}\nrepo:")
        world.vault.commit(
            {"docs/a.md": plan + words, "docs/b.md": marked, "docs/d.md": CLAIM + words}, day=day
        )
    order = ["docs/d.md", "docs/b.md", "docs/c.md", "docs/a.md"]
    assert [each["path"] for each in world.json("audit")["notes"]] == order
    assert (
        "  d (kept up)\n  b\n  c\n  a: Queue overhaul (kept up, like a plan or a report)\n"
        "  Edited after their first week: 2 of 4. Like a plan or a report: 1 of 4.\n"
    ) in world.run("audit", exit_code=1).stdout
    world.run("reconcile")
    walked = world.run("review", input="k\n" * 4).stdout
    assert sorted(order, key=walked.index) == order
