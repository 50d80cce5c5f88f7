"""The life of a finding: stored, shown, dismissed, fixed, withdrawn, and carried between machines."""

import json

import pytest
from click.testing import CliRunner

from stilltrue.cli.main import stilltrue
from tests.reader.scripted import CODE, NOTE, ScriptedReader, answer, doubts, due, finding
from tests.world import World

STORE = ".stilltrue/findings.jsonl"


def test_a_finding_is_a_models_doubt_and_marks_the_note(world, reader):
    cause = world.code.git("rev-parse", "HEAD")
    world.code.commit({"other.py": "pass\n"})
    result = reader.read(finds=[finding()])
    assert (result["read"], result["due"], result["dropped"]) == (["Outages.md"], [], 0)
    assert result["commit"] == world.vault.git("rev-parse", "HEAD") and not world.vault.git("status", "-s")
    [as_read], [doubt] = result["notes"][0]["doubts"], doubts(world)
    assert (as_read["id"], as_read["line"], as_read["fix"]["edits"][0]["line"]) == (doubt["id"], 6, 6)
    assert (doubt["kind"], doubt["firm"], doubt["commit"]) == ("read", True, cause)
    assert doubt["now"] == "a model says, from `src/feed.py:1`: The limit is 30 now"
    assert doubt["evidence"] == "MAX_RETRIES = 30"
    edit = {"line": doubt["line"], "column": 7, "old": "three retries", "new": "30 retries"}
    assert doubt["fix"] == {"certain": False, "edits": [edit]}
    text = world.vault.read("Outages.md")
    assert "status: stale" in text and "a model says" in text
    assert text.split("\n")[doubt["line"] - 1] == "After three retries it gives up."
    world.run("reconcile")
    assert world.vault.read("Outages.md") == text


def test_one_that_is_not_sure_marks_nothing(world, reader):
    reader.read(finds=[finding(sure=False)])
    assert [each["firm"] for each in doubts(world)] == [False] and world.vault.read("Outages.md") == NOTE
    reader.read("--again", finds=[finding()])
    assert [each["firm"] for each in doubts(world)] == [True]


def test_a_record_raises_nothing_and_is_not_read_again(world, reader):
    reader.script(answer(finding(), record=True))
    assert reader.read()["records"] == ["Outages.md"]
    world.code.commit({"src/feed.py": None})
    assert due(world) == [] and STORE not in world.vault.contents()


@pytest.mark.parametrize(("old", "new", "stays"), [("three", "30", False), ("gives up", "stops", True)])
def test_it_goes_with_its_quote(world, reader, old, new, stays):
    reader.read(finds=[finding()])
    world.vault.edit("Outages.md", old, new)
    world.run("reconcile")
    assert bool(doubts(world)) == ("status: stale" in world.vault.read("Outages.md")) == stays


def test_a_fix_that_only_adds_words_ends_it(world, reader):
    reader.read(finds=[finding(quote="gives up", replacement="gives up and logs")])
    world.vault.edit("Outages.md", "gives up.", "gives up and logs.")
    assert doubts(world) == []


def test_it_does_not_jump_to_another_line_with_the_same_words(world, reader):
    world.vault.commit({"Outages.md": NOTE + "\nThe other client makes three retries.\n"})
    reader.read(finds=[finding()])
    world.vault.edit("Outages.md", "After three", "After 30")
    assert doubts(world) == []


def test_it_follows_a_moved_note_which_stays_read(world, reader):
    reader.read(finds=[finding()])
    world.vault.git("mv", "Outages.md", "Failures.md")
    world.vault.commit()
    assert [each["path"] for each in world.json("audit")["notes"]] == ["Failures.md"]
    assert reader.read()["read"] == [] and len(doubts(world)) == 1


def test_a_dismissal_outlasts_other_words_but_not_other_code(world, reader):
    reader.read(finds=[finding()])
    world.run("accept", "Outages.md")
    reader.read("--again", finds=[finding(quote="After three")])
    world.run("reconcile")
    assert doubts(world) == []
    world.code.commit({"src/feed.py": CODE.replace("30", "0")})
    reader.read(finds=[finding(evidence="MAX_RETRIES = 0")])
    assert [each["evidence"] for each in doubts(world)] == ["MAX_RETRIES = 0"]


def test_silence_withdraws_it_only_once_its_evidence_has_left(world, reader):
    reader.read(finds=[finding()])
    reader.read("--again", finds=[])
    assert len(doubts(world)) == 1
    world.code.commit({"src/feed.py": CODE.replace("30", "3")})
    assert len(doubts(world)) == 1
    assert reader.read()["read"] == ["Outages.md"]
    assert doubts(world) == [] and "stale" not in world.vault.read("Outages.md")


def test_what_a_rule_has_too_is_shown_once_with_the_models_fix(world, reader):
    world.code.commit({"src/old.py": "def flush_all():\n    pass\n"})
    world.vault.commit({"Outages.md": NOTE + "\nCall `flush_all` first.\n"})
    world.code.commit({"src/old.py": None}, day="2099-01-01")
    gone = {"quote": "`flush_all`", "path": None, "evidence": None, "absent": "flush_all"}
    reader.read(finds=[finding(**gone, replacement="`send`")])
    [doubt] = doubts(world)
    assert doubt["kind"] == "gone" and doubt["fix"]["edits"][0]["new"] == "`send`" and "model" in doubt["now"]
    assert [each["kind"] for each in reader.calls[0]["doubts"]] == ["gone"]


@pytest.mark.parametrize("level", ["none", "commits", "diff"])
def test_the_vault_gets_only_what_evidence_allows(world, reader, level):
    world.vault.commit({".stilltrue.toml": f'evidence = "{level}"\n'})
    reader.read(finds=[finding()])
    written = b"".join(world.vault.contents().values()).decode()
    assert ("MAX_RETRIES" in written, "30 now" in written) == (level == "diff", level != "none")
    assert "model" in world.vault.read("Outages.md")
    world.run("report", "-o", str(page := world.path / "report.html"))
    assert ("a model" in page.read_text(), "30 now" in page.read_text()) == (True, level != "none")


def test_the_findings_of_an_untracked_note_wait_until_it_is_committed(world, reader):
    world.vault.write({"Diary.md": NOTE})
    reader.read("Diary.md", finds=[finding()])
    assert len(doubts(world)) == 1 and STORE not in world.vault.contents()
    world.vault.commit()
    reader.read("Diary.md")
    assert "Diary.md" in world.vault.read(STORE) and len(reader.calls) == 1


def test_a_reset_of_the_vault_loses_no_finding(world, reader):
    reader.read(finds=[finding()])
    world.vault.git("reset", "--hard", "HEAD^")
    assert reader.read()["read"] == [] and len(doubts(world)) == 1


def test_a_damaged_line_of_the_store_is_passed_over(world, reader):
    reader.read(finds=[finding()])
    damage = '\ufeff<<<<<<< HEAD\r\n[1]\r\n{"quote": 3}\r\n'
    world.vault.write({STORE: (damage + world.vault.read(STORE).replace("\n", "\r\n")).encode()})
    assert len(doubts(world)) == 1


def test_two_machines_findings_merge_and_show_without_a_reader(world, reader):
    world.vault.commit({"Copy.md": NOTE})
    other = World(
        world.path / "other",
        world.vault.clone(world.path / "other/vault"),
        world.code.clone(world.path / "other/repos/code"),
    )
    reader.read("Outages.md", finds=[finding()])
    ScriptedReader(other).read("Copy.md", finds=[finding()])
    other.vault.git("pull", "--no-rebase", "--no-edit")
    assert len(doubts(other)) == 2
    marked = [other.vault.read(name) for name in ("Outages.md", "Copy.md")]
    other.run("reconcile")
    assert [other.vault.read(name) for name in ("Outages.md", "Copy.md")] == marked


def test_sync_pushes_and_pays_once_though_the_remote_moves(world, reader):
    remote = world.vault.clone(world.path / "remote.git", "--bare")
    world.vault.git("remote", "add", "origin", str(remote.path))
    world.vault.commit({"Later.txt": "Later.\n"})
    pushing = (
        f"os.system('git -C {world.vault.path} push -q origin main'); print(json.dumps({answer(finding())}))"
    )
    reader.script(pushing)
    reader.read("--sync")
    world.vault.git("pull", "--ff-only", "origin", "main")
    assert len(doubts(world)) == len(reader.calls) == 1 and due(world) == []


@pytest.mark.parametrize("path", ["CLAUDE.md", ".claude/skills/send/SKILL.md", "docs/outages.mdx"])
def test_a_file_that_takes_no_marks_is_read_and_its_finding_stays_on_this_machine(world, reader, path):
    text = "# Outages\n\nAfter three retries it gives up.\n"
    head = world.code.commit({path: text})
    reader.script(answer(finding(line=3)))
    world.vault = world.code
    result = reader.read(path)
    assert result["read"] == [path] and [each["path"] for each in result["notes"]] == [path]
    assert world.code.git("rev-parse", "HEAD") == head and not world.code.git("status", "-s")
    assert path not in world.json("read", "--dry-run", exit_code=0)["due"]
    world.run("migrate", "prose", "--likely", "--apply")
    assert world.code.read(path) == text.replace("three", "30")


@pytest.mark.parametrize("new", ["30 retries", "three retries and 27 more"])
def test_a_tick_makes_the_models_fix_once(world, reader, new):
    reader.read(finds=[finding(replacement=new)])
    assert f"Likely fix: `three retries` → `{new}`" in world.vault.read("Outages.md")
    world.vault.edit("Outages.md", "apply_fixes: false", "apply_fixes: true")
    for _ in range(2):
        world.run("reconcile")
        assert world.vault.read("Outages.md") == NOTE.replace("three retries", new)


def test_a_tick_does_not_make_the_fix_of_a_later_reading(world, reader):
    reader.read(finds=[finding()])
    world.vault.edit("Outages.md", "apply_fixes: false", "apply_fixes: true")
    reader.read("--again", finds=[finding(replacement="thirty tries")])
    world.run("reconcile")
    assert "After thirty tries" not in world.vault.read("Outages.md")


def test_a_later_reading_changes_the_fix_that_is_shown_only_together_with_its_id(world, reader):
    reader.read(finds=[finding()])
    reader.read("--again", finds=[finding(replacement="thirty tries")])
    shown = "thirty tries" if "→ `thirty tries`" in world.vault.read("Outages.md") else "30 retries"
    world.vault.edit("Outages.md", "apply_fixes: false", "apply_fixes: true")
    world.run("reconcile")
    assert f"After {shown} it" in world.vault.read("Outages.md")


@pytest.mark.parametrize(
    ("limit", "stands"), [("30", False), ("3.5", False), ("3,000", False), ("3 now", True)]
)
def test_a_value_that_is_corrected_by_hand_ends_it(world, reader, limit, stands):
    world.vault.commit({"Outages.md": NOTE + "\nThe limit is 3.\n"})
    reader.read(finds=[finding(quote="limit is 3", replacement=None, sure=False)])
    world.vault.edit("Outages.md", "limit is 3", f"limit is {limit}")
    assert len(doubts(world)) == stands


def test_with_no_evidence_stored_added_words_end_it_on_every_machine(world, reader, monkeypatch):
    world.vault.commit({".stilltrue.toml": 'evidence = "none"\n'})
    reader.read(finds=[finding(quote="gives up", replacement="gives up and logs")])
    world.run("migrate", "prose", "--likely", "--apply")
    monkeypatch.setenv("XDG_STATE_HOME", str(world.path / "another machine"))
    assert "After three retries it gives up and logs." in world.vault.read("Outages.md")
    assert doubts(world) == []


@pytest.mark.parametrize("is_linked", [True, False])
def test_a_heading_is_fixed_unless_links_lead_to_it(world, reader, is_linked):
    text = NOTE.replace("After three retries it gives up.", "## Why three retries")
    world.vault.commit({"Outages.md": text, "B.md": "[[Outages#Why three retries]]\n" * is_linked})
    reader.read("Outages.md", finds=[finding()])
    assert ("apply_fixes" in world.vault.properties("Outages.md")) != is_linked
    world.run("migrate", "prose", "--likely", "--apply", exit_code=None)
    assert ("## Why three retries" in world.vault.read("Outages.md")) == is_linked


def test_a_sure_finding_keeps_the_fix_of_the_weaker_doubt_that_it_replaces(world, reader):
    lines = "def flush_all(rows):\n    return [row.strip() for row in rows if row]\n"
    world.code.commit({"src/old.py": lines})
    world.vault.commit({"Outages.md": NOTE + "\n`flush_all` is at `src/old.py:1`.\n"})
    world.code.commit({"src/old.py": "A = 1\n" * 40 + lines}, day="2099-01-01")
    [ruled] = doubts(world)
    reader.read(finds=[finding(quote="`src/old.py:1`", replacement=None)])
    [doubt] = doubts(world)
    assert (ruled["firm"], doubt["kind"]) == (False, "read")
    assert doubt["fix"]["edits"][0]["new"] == ruled["fix"]["edits"][0]["new"]


def test_the_models_records_are_offered_as_the_answer_to_their_folders_question(world, reader):
    world.vault.commit({f"feed/{name}.md": NOTE for name in "ABC"})
    reader.script(answer(finding()), {"feed/C.md": answer(record=True)})
    reader.read()
    assert "takes 1 note here for a record" in world.run("audit", exit_code=1).output


@pytest.mark.parametrize("moved", [["Failures.md"], []])
def test_another_note_with_the_same_line_is_not_taken_for_its_move(world, reader, moved):
    world.vault.commit({"Other client.md": NOTE})
    reader.read("Outages.md", finds=[finding()])
    world.vault.commit({"Outages.md": None} | dict.fromkeys(moved, NOTE))
    assert [each["path"] for each in world.json("audit")["notes"]] == moved


def test_in_a_repo_with_no_vault_it_is_kept_on_this_machine_and_nothing_is_written(
    world, reader, monkeypatch
):
    head = world.code.commit({"docs/Outages.md": NOTE})
    monkeypatch.chdir(world.code.path)
    reader.script(answer(finding()))
    for arguments in (["read", "--reader", reader.command], ["audit"]):
        [note] = json.loads(CliRunner().invoke(stilltrue, [*arguments, "--json"]).stdout)["notes"]
        assert (note["path"], [each["kind"] for each in note["doubts"]]) == ("docs/Outages.md", ["read"])
    assert (world.code.git("rev-parse", "HEAD"), world.code.git("status", "-s", "--ignored")) == (head, "")
    assert "Pass --vault" in CliRunner().invoke(stilltrue, ["read", "--sync"]).output
