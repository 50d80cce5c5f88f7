"""`review`, sentence by sentence."""

import io

import click
import pytest
from rich.console import Console

from stilltrue.cli.editor import edit_at
from stilltrue.cli.review import screen
from stilltrue.cli.review.pages import fix_list_lines
from stilltrue.errors import StilltrueError
from stilltrue.prose import audit
from stilltrue.prose.doubt import Doubt
from stilltrue.prose.fixes import Fix, TextEdit
from stilltrue.review.items import ReviewItem
from stilltrue.vault.note import parse_note
from tests.copies import built_once
from tests.review.scene import DRAIN, capped
from tests.world import note

LIMITS = "`MAX_RETRIES` is 3.\n\nCall `drain_all` first.\n\n`MAX_BATCH` is 20.\n"


@built_once
def flagged(world, notes):
    before = "MAX_RETRIES = 3\nMAX_BATCH = 20\ndef drain_all():\n    pass\n"
    world.code.commit({"a.py": before} | capped(100), day="2025-01-01")
    world.vault.commit(notes, day="2025-01-10")
    world.code.commit({"a.py": "MAX_RETRIES = 10\nMAX_BATCH = 50\n"} | capped(500), "Tune", day="2025-02-01")
    world.run("reconcile")


def status(world, name="a.md"):
    return "stale" if "status: stale" in world.vault.read(name) else "active"


def editor(world, monkeypatch, name, script='echo "$@" > "$0.arguments"', flags=""):
    program = world.path / name
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    monkeypatch.setenv("VISUAL", f"{program} {flags}".strip())
    return world.path / f"{name}.arguments"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_key_answers_one_sentence_and_all_make_one_commit(world, line_end):
    flagged(world, {"a.md": LIMITS.replace("\n", line_end)})
    head = world.vault.git("rev-parse", "HEAD")
    shown = world.run("review", input="f\na\nf\n").stdout
    assert (
        "- `MAX_RETRIES` is 3.\n+ `MAX_RETRIES` is 10.\n" in shown
        and "1 note corrected; 0 notes left" in shown
    )
    fixed = LIMITS.replace("3", "10").replace("20", "50").replace("\n", line_end)
    assert (world.vault.path / "a.md").read_bytes().endswith(fixed.encode()) and status(world) != "stale"
    assert world.vault.git("rev-parse", "HEAD~") == head and not world.vault.git("status", "--porcelain")
    assert world.json("reconcile")["commit"] is None


def test_a_key_judges_only_what_changed_or_was_in_doubt(world, monkeypatch):
    flagged(world, {"a.md": "See `a.py` and `Queue::push`.\n\n" + LIMITS})
    world.run("audit", exit_code=1)
    asked, against = [], audit._against
    monkeypatch.setattr(audit, "_against", lambda *given: asked.append(given[1].text) or against(*given))
    assert "1 note left" in world.run("review", input="k\na\nq\n").stdout and asked == []
    world.run("audit", exit_code=1)
    asked.clear()
    assert "1 note corrected; 0 notes left" in world.run("review", input="f\nf\n").stdout
    assert "MAX_BATCH" in asked and not {"a.py", "Queue::push"} & set(asked)
    assert world.json("reconcile")["commit"] is None


def test_a_fix_does_not_clear_a_note_with_a_passage_that_cannot_be_checked(world, monkeypatch):
    flagged(world, {"a.md": "`MAX_RETRIES` is 3.\n\nSee `b.py`.\n"})
    against = audit._against

    def lacking_a_file(context, mention):
        return ([], [], "git lacks b.py") if mention.text == "b.py" else against(context, mention)

    monkeypatch.setattr(audit, "_against", lacking_a_file)
    monkeypatch.setenv("XDG_CACHE_HOME", str(world.path / "empty"))
    world.run("review", input="f\nq\n")
    assert status(world) == "stale"


@pytest.mark.parametrize(
    ("edit", "next_page"),
    [
        ("s/^`MAX_RETRIES` is 3./One.\\n\\nTwo./", "drain_all"),
        ("s/^`MAX_RETRIES` is 3./## Changelog/", "0 notes left"),
        ("s/^status: stale/&\\nrecord: true/", "0 notes left"),
    ],
)
def test_after_an_edit_the_review_agrees_with_a_fresh_run(world, monkeypatch, edit, next_page):
    flagged(world, {"a.md": LIMITS})
    editor(
        world, monkeypatch, "ed", f'for f; do :; done; sed \'{edit}\' "$f" > "$0.new"; cat "$0.new" > "$f"'
    )
    shown = world.run("review", input="e\nq\n").stdout
    assert next_page in shown.partition("[q] quit")[2]
    marked = world.vault.read("a.md")
    world.run("reconcile")
    assert world.vault.read("a.md") == marked


def test_a_skipped_sentence_keeps_its_mark(world):
    flagged(world, {"a.md": LIMITS})
    assert "1 note changed in part; 1 note left" in world.run("review", input="f\nk\na\n").stdout
    assert [doubt["text"] for doubt in world.json("audit")["notes"][0]["doubts"]] == ["drain_all"]
    assert status(world) == "stale" and not world.vault.git("status", "--porcelain")


def test_a_fix_does_not_hide_another_doubt_of_its_sentence(world):
    flagged(world, {"a.md": "`MAX_RETRIES` is 3, as `drain_all` needs.\n"})
    assert "1 note left" in world.run("review", input="f\nq\n").stdout
    assert "is 10, as" in world.vault.read("a.md") and status(world) == "stale"


def test_a_claim_is_dismissed_only_when_each_of_its_sentences_is_answered(world):
    flagged(world, {"a.md": "Call `drain_all` first.\n\nThen `drain_all` sleeps.\n"})
    before = world.vault.contents()
    assert "is not kept" in world.run("review", input="a\nk\n").stderr
    assert world.vault.contents() == before
    assert "[n] accept 2 sentences" in world.run("review", input="n\n").stdout and status(world) != "stale"


def test_the_fixes_of_a_commit_are_counted_and_shown_before_they_are_made(world):
    flagged(world, {"a.md": LIMITS, "b.md": "`MAX_BATCH` is 20 rows.\n"})
    before = world.vault.contents()
    shown = world.run("review", input="F\nn\nq\n").stdout
    assert "[c] accept 4 sentences in 2 notes  [F] fix 3" in shown and "+ `MAX_BATCH` is 50 rows." in shown
    assert world.vault.contents() == before
    world.run("review", input="F\ny\nq\n")
    assert world.vault.read("b.md").endswith("is 50 rows.\n")
    assert (status(world), status(world, "b.md")) == ("stale", "active")


def test_fixing_several_notes_at_once_leaves_each_its_other_doubts(world):
    flagged(world, {"a.md": "`MAX_RETRIES` is 3.\n", "b.md": LIMITS, "c.md": "`MAX_BATCH` is 20.\n"})
    world.run("review", input="F\ny\nq\n")
    assert [status(world, name) for name in ("a.md", "b.md", "c.md")] == ["active", "stale", "active"]
    assert world.json("reconcile")["commit"] is None


@pytest.mark.parametrize(
    ("old", "new", "is_fixed"), [("\nat most.", "\nin tests.", False), ("\nIntro.", "\nOne.\n\nTwo.", True)]
)
def test_a_fix_follows_a_sentence_that_moved_and_spares_one_that_was_edited(
    world, monkeypatch, old, new, is_fixed
):
    flagged(world, {"a.md": "Intro.\n\n`MAX_RETRIES` is 3\nat most.\n"})
    keys = iter("fq")

    def answer(self, page):
        if (key := next(keys)) == "f":
            world.vault.edit("a.md", old, new)
        return key

    monkeypatch.setattr(screen.Screen, "ask", answer)
    said = world.run("review").stderr
    assert ("\n`MAX_RETRIES` is 10\n" in world.vault.read("a.md")) == is_fixed
    assert ("has been edited since" in said) != is_fixed and new.strip() in world.vault.read("a.md")


def test_a_fix_that_removes_or_adds_lines_is_shown_whole():
    fix = Fix(False, (TextEdit(1, 1, "a\r\n", ""), TextEdit(2, 1, "b", "b\r\nc"), TextEdit(3, 1, "d", "e")))
    doubt = Doubt("", "quote", False, 1, 3, "a", "", "", None, 0, 1, "code", fix=fix)
    item = ReviewItem(parse_note("n.md", b"a\r\nb\r\nd\r\n"), (doubt,), ())
    shown = [line.plain for line in fix_list_lines([item])]
    assert shown == ["n.md:1", "- a", "n.md:2", "- b", "+ b", "+ c", "n.md:3", "- d", "+ e"]


def test_what_was_decided_is_offered_a_successor_and_no_fix(world):
    flagged(world, {"a.md": note(type="decision", body="## Decision\n\n`MAX_RETRIES` is 3.\n")})
    result = world.run("review", input="f\nq\n")
    assert "`s` names its successor" in result.stdout and "[f]" not in result.stdout
    assert world.vault.read("a.md").endswith("is 3.\n")


def test_an_anchor_is_accepted_apart_from_the_sentences(world):
    flagged(world, {"a.md": note(DRAIN, verified="2025-01-10", body="Call `drain_all` first.\n")})
    assert "[n] accept 1 sentence and 1 anchor" in world.run("review", input="k\na\n").stdout
    assert world.vault.properties("a.md")["stale_reason"] == "contradicted"


def test_the_editor_opens_at_the_sentence_and_a_correction_clears_the_note(world, monkeypatch):
    flagged(world, {"a.md": "Intro.\n\nCall `drain_all` first.\n"})
    editor(world, monkeypatch, "vim", 'sed "${1#+}s/.*/It drains./" "$2" > "$0.new" && cp "$0.new" "$2"')
    assert "1 note corrected" in world.run("review", input="e\n").stdout
    assert world.vault.read("a.md").endswith("Intro.\n\nIt drains.\n") and status(world) != "stale"


@pytest.mark.parametrize(
    ("name", "flags", "arguments"),
    [
        ("nano", "", "+7 {}"),
        ("emacs", "-nw", "-nw +7 {}"),
        ("code", "--wait", "--wait --goto {}:7"),
        ("hx", "", "{}:7"),
        ("zed", "", "--wait {}:7"),
        ("my editor", "", "{}"),
    ],
)
def test_each_editor_gets_the_line_in_its_own_way(world, monkeypatch, name, flags, arguments):
    file, got = world.path / 'a "b" $(c) {d}.md', editor(world, monkeypatch, name, flags=flags)
    edit_at(file, 7)
    assert got.read_text() == arguments.format(file) + "\n"


def test_an_editor_that_is_missing_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("VISUAL", "no-such-editor")
    with pytest.raises(StilltrueError, match=r"no-such-editor.*Set VISUAL"):
        edit_at(tmp_path / "a.md", 1)


def test_the_name_stays_in_view_and_a_long_fix_is_read_before_it_is_made(monkeypatch):
    output, frames = io.StringIO(), []

    def press():
        frames.append(click.unstyle(output.getvalue()).splitlines()[-24:])
        output.truncate(output.seek(0))
        return "f"

    monkeypatch.setattr(screen, "console", lambda: Console(file=output, width=80, height=24))
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setattr(click, "getchar", press)
    lines = [screen.styled(f"line {number}") for number in range(100)]
    page = screen.ReviewPage("deep/" * 30 + "Name.md:4", "note 1 of 2", lines, ["[f] fix"], 30, "f")
    assert screen.Screen().ask(page) == "f"
    assert ["line 29" in "".join(frame) for frame in frames] == [False, True]
    assert all("Name.md:4  note 1 of 2" in frame[0] and "[f] fix" in frame[-1] for frame in frames)


def test_the_code_shown_is_the_definition_and_each_line_stands_once(world):
    code = {
        "a.ts": 'import { type PageProps } from "./z";\n',
        "z.ts": "export interface PageProps {\n  pollEvery: number;\n}\n",
    }
    world.code.commit(code, day="2025-01-01")
    world.vault.commit({"a.md": "# Pages\n\n## `PageProps` and its `pollEvery`\n"}, day="2025-01-10")
    world.code.commit({"a.ts": "let x = 1;\n", "z.ts": "let y = 1;\n"}, day="2025-02-01")
    world.run("reconcile")
    shown = world.run("review", input="q\n").stdout
    assert "`pollEvery` is gone" in shown and shown.count("pollEvery: number") == 1
    assert "import" not in shown and "# Pages" not in shown


def test_a_note_whose_subject_is_gone_is_offered_deprecation(world):
    flagged(world, {"a.md": "".join(f"Step {step} calls `drain_all`.\n\n" for step in "abcde")})
    assert "set `status` to `deprecated`" in world.vault.read("a.md")
    assert "[d] deprecate" in world.run("review", input="d\n").stdout
    assert world.vault.properties("a.md")["status"] == "deprecated"


def test_a_correction_counts_in_an_imported_note_that_has_the_old_name_elsewhere(world):
    # A name that the repo never had leaves the imported note partly unknown.
    world.code.commit({"first.py": "x = 1\n"}, day="2024-12-01")
    flagged(world, {"a.md": "Call `drain_all` first.\n\n`MAX_BATCH` is 20.\n\nSee `never_there`.\n"})
    assert "import" in str(world.json("audit")["unknown"])
    world.vault.edit("a.md", "\nCall `drain_all` first.", "\nIt drains by itself.")
    world.vault.commit({"a.md": world.vault.read("a.md") + "\nGrep the logs for `drain_all`.\n"})
    assert "0 notes left" in world.run("review", input="a\n").stdout
    assert status(world) != "stale"
