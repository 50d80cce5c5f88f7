"""Ticking `apply_fixes` makes exactly the edits that the callout showed."""

import re

import pytest

from stilltrue.review.merging import merge_note
from tests.review.scene import tick
from tests.review.test_doubts import callout, other_machine, settled
from tests.review.test_value_marks import TEXT, change, retries
from tests.world import note

FIXED = TEXT.replace("3", "5")
BODY = "(items):\n    sizes = [item.size for item in items]\n    return sum(sizes) + len(sizes)\n"


def tick_fixes(world):
    world.vault.edit("a.md", "apply_fixes: false", "apply_fixes: true")


def own_text(world):
    return world.vault.read("a.md").rpartition("%%")[2].lstrip()


@pytest.mark.parametrize("text", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n")])
def test_a_tick_makes_the_fix_and_clears_the_note_in_one_commit(world, text):
    change(world, text.encode())
    assert "times.” ([[#Queue]])" in callout(world) and "fix: `3` → `5`" in callout(world)
    before = world.vault.git("rev-parse", "HEAD")
    tick_fixes(world)
    assert "Made 1 correction in 1 note" in world.run("reconcile").stdout
    assert world.vault.read("a.md") == text.replace("3", "5")
    assert world.vault.git("log", "--format=%s", f"{before}..") == "stilltrue: 1 fixed"
    assert not world.vault.git("status", "--porcelain") and settled(world) == {}


@pytest.mark.parametrize("run_between", [False, True])
def test_a_value_that_was_not_shown_is_not_written(world, run_between):
    change(world)
    world.code.commit(retries(0))
    if run_between:
        settled(world)
    tick_fixes(world)
    assert "no longer fitted" in world.run("reconcile").stderr
    assert own_text(world) == TEXT and "`3` → `0`" in callout(world)
    assert settled(world)["apply_fixes"] is False


def test_an_edited_or_a_new_sentence_is_left_alone_and_the_others_are_fixed(world):
    second = "\nKeep in mind that `MAX_RETRIES` is 3 for now.\n"
    change(world, TEXT + second)
    tick_fixes(world)
    world.vault.edit("a.md", "# Queue\n\nIt retries", "# Queue\n\nA new line.\n\nIt always retries")
    settled(world)
    assert "always retries `MAX_RETRIES` (3) times." in own_text(world) and "is 5 for now" in own_text(world)
    assert "always" in callout(world) and "for now" not in callout(world)


def test_a_fix_that_was_edited_in_the_callout_is_not_made(world):
    change(world)
    world.vault.edit("a.md", "→ `5`", "→ `five or so`")
    tick_fixes(world)
    assert settled(world)["apply_fixes"] is False and own_text(world).endswith(TEXT)
    assert "five or so" in callout(world) and "→ `5`" in callout(world)


def test_with_both_boxes_the_fixes_are_made_and_the_rest_is_accepted(world):
    world.code.commit(retries(3) | {"old.py": "def drain_all():\n    return 1\n"}, day="2025-01-01")
    world.vault.commit({"a.md": TEXT + "\nThen `drain_all` runs.\n"}, day="2025-01-10")
    world.code.commit(retries(5) | {"old.py": None}, day="2025-02-01")
    settled(world)
    assert "tick both boxes" in callout(world)
    tick(world)
    tick_fixes(world)
    marks = settled(world)
    assert len(marks["dismissed"]) == 1 and "status" not in marks and "(5) times" in world.vault.read("a.md")


def test_a_clone_that_is_behind_keeps_the_tick_for_another(world):
    world.code.commit(retries(3), day="2024-12-01")
    behind = other_machine(world)
    change(world)
    tick(world)
    tick_fixes(world)
    ticked = world.vault.read("a.md")
    behind.run("reconcile", exit_code=None)
    assert world.vault.read("a.md") == ticked
    settled(world)
    assert world.vault.read("a.md") == FIXED


def test_without_evidence_no_fix_is_shown_or_made(world):
    change(world)
    tick_fixes(world)
    world.vault.write({".stilltrue.toml": 'evidence = "none"'})
    assert "apply_fixes" not in settled(world)
    assert own_text(world) == TEXT and not re.search("[Ff]ix|now 5", callout(world))


def test_what_was_decided_gets_no_fix_and_supersede_is_offered(world):
    marks = change(world, f"---\ntype: decision\n---\n{TEXT}")
    assert "apply_fixes" not in marks and "stilltrue supersede" in callout(world)


def test_a_rename_is_told_once_and_its_fix_takes_the_anchor_along(world):
    world.code.commit({"q.py": f"def pack_items{BODY}"}, day="2025-01-01")
    text = note("q.py::pack_items", body="Workers call `pack_items` first.\n", verified="2025-01-10")
    world.vault.commit({"a.md": text}, day="2025-01-10")
    world.code.commit({"q.py": f"def bundle_items{BODY}"}, "Say bundle", day="2025-02-01")
    settled(world)
    assert callout(world).count("Say bundle") == 1 and "renamed to" not in callout(world)
    assert "both boxes" not in callout(world)
    tick_fixes(world)
    marks = settled(world)
    assert (marks["status"], marks["code_refs"][0]["symbol"]) == ("active", "bundle_items")
    assert world.vault.read("a.md").endswith("---\nWorkers call `bundle_items` first.\n")


def test_the_merge_driver_keeps_a_tick_with_its_own_fixes(world):
    change(world)
    flagged = world.vault.read("a.md")
    fixes, true = (flagged.replace(f"{box}: false", f"{box}: true") for box in ("apply_fixes", "still_true"))
    assert merge_note(flagged, true, fixes) == fixes.replace("still_true: false", "still_true: true")
    assert merge_note(flagged, FIXED, fixes) == FIXED
    world.code.commit(retries(0))
    tick_fixes(world)
    settled(world)
    world.vault.commit({"a.md": merge_note(flagged, world.vault.read("a.md"), fixes)})
    settled(world)
    assert own_text(world) == TEXT and "`3` → `0`" in callout(world)


def test_the_link_follows_its_heading(world):
    change(world, TEXT.replace("# Queue", "# A\n## Limits: `x`\n# B\n## Limits: `x`"))
    assert "([[#B#Limits x]])" in callout(world)
    world.vault.edit("a.md", "# B\n", "# C\n")
    settled(world)
    assert callout(world).count("[[") == 1 and "[[#C#Limits x]]" in callout(world)
    assert "Limits" not in world.vault.read("Vault hygiene.md")


MORE = "and then some more words about it " * 14


@pytest.mark.parametrize("rest", ["", f" {MORE}"], ids=["short", "long"])
def test_a_fix_in_the_first_line_after_a_byte_order_mark(world, rest):
    text = f"\ufeffIt retries `MAX_RETRIES` (3) times{rest}.\r\n"
    change(world, text.encode())
    tick_fixes(world)
    settled(world)
    assert world.vault.read("a.md") == text.replace("3", "5")


def test_each_fix_stands_under_a_quote_of_its_own_words(world):
    world.code.commit(retries(3) | {"b.py": "BATCH_SIZE = 20\n"}, day="2025-01-01")
    text = f"It retries `MAX_RETRIES` (3) times {MORE}. Batches hold `BATCH_SIZE` (20) items {MORE}.\n"
    world.vault.commit({"a.md": text}, day="2025-01-10")
    world.code.commit(retries(5) | {"b.py": "BATCH_SIZE = 30\n"}, day="2025-02-01")
    settled(world)
    first, second = callout(world).split("“")[1:]
    assert "(3) times" in first and "`3` → `5`" in first and "(20) items" in second and "→ `30`" in second
    assert "2 to decide" in world.run("review", input="q\n").output


def test_a_copy_that_was_not_shown_is_not_fixed(world):
    change(world)
    tick_fixes(world)
    world.vault.edit("a.md", "# Queue\n", TEXT.replace("Queue", "Elsewhere") + "\n# Queue\n")
    assert settled(world)["apply_fixes"] is False
    assert own_text(world).count("(3)") == 2 and "`3` → `5` (2 times)" in callout(world)
    tick_fixes(world)
    assert settled(world) == {} and own_text(world).count("(5)") == 2


def test_both_boxes_do_not_accept_a_sentence_whose_fix_no_longer_fits(world):
    change(world)
    tick(world)
    tick_fixes(world)
    world.vault.edit("a.md", "times.\n", "times or so.\n")
    marks = settled(world)
    assert "dismissed" not in marks and (marks["still_true"], marks["apply_fixes"]) == (False, False)
    assert "or so" in callout(world) and "`3` → `5`" in callout(world)


def test_a_fix_that_was_made_by_hand_gives_no_warning(world):
    change(world)
    tick_fixes(world)
    world.vault.edit("a.md", "(3) times.\n", "(5) times.\n")
    assert "fitted" not in world.run("reconcile").stderr and world.vault.read("a.md") == FIXED


def test_accept_and_review_leave_a_ticked_note_to_its_fixes(world):
    change(world, f"---\nproject: feed\n---\n{TEXT}")
    tick_fixes(world)
    ticked = world.vault.read("a.md")
    for command, code in (("accept a", 2), ("accept --project feed", 0), ("review", 0)):
        assert "a.md has `apply_fixes` ticked" in world.run(*command.split(), exit_code=code).stderr
    assert world.vault.read("a.md") == ticked


def test_one_tick_makes_25_fixes_of_which_most_are_folded(world):
    def limits(form, first):
        return "".join(form.format(chr(65 + each), first + each) for each in range(25))

    world.code.commit({"q.py": limits("LIMIT_FOR{} = {}\n", 10)}, day="2025-01-01")
    world.vault.commit({"a.md": limits("- `LIMIT_FOR{}` is {}.\n", 10)}, day="2025-01-10")
    world.code.commit({"q.py": limits("LIMIT_FOR{} = {}\n", 100)}, day="2025-02-01")
    settled(world)
    assert "22 more sentences" in callout(world) and callout(world).count("→") == 25
    tick_fixes(world)
    assert settled(world) == {} and world.vault.read("a.md") == limits("- `LIMIT_FOR{}` is {}.\n", 100)


def test_a_list_is_shown_in_whole_code_spans(world):
    union = 'export type Currency = "eur" | "usd" | "gbp"{};\n'
    world.code.commit({"pay.ts": union.format("")}, day="2025-01-01")
    text = note(repo="code", body="A `Currency` is `eur`, `usd` or `gbp`.\n")
    world.vault.commit({"a.md": text}, day="2025-01-10")
    world.code.commit({"pay.ts": union.format(' | "chf"')}, day="2025-02-01")
    assert "»`eur`, `usd` or `gbp`«" in world.run("audit", exit_code=1).stdout
    settled(world)
    assert "`` `usd` or `gbp` `` → `` `usd`, `gbp` or `chf` ``" in callout(world)
    tick_fixes(world)
    settled(world)
    assert world.vault.read("a.md") == text.replace(" or `gbp`", ", `gbp` or `chf`")


def test_the_callout_says_that_a_fix_does_not_answer_a_changed_anchor(world):
    change(world, note(f"{next(iter(retries(3)))}::MAX_RETRIES", body=TEXT, verified="2025-01-10"))
    assert "If the rest is still true, tick both boxes." in callout(world)
    tick(world)
    tick_fixes(world)
    assert settled(world)["status"] == "active" and world.vault.read("a.md").endswith(FIXED)


def test_a_tick_in_the_queue_on_a_note_with_no_fix_is_answered(world):
    change(world, f"---\ntype: decision\n---\n{TEXT}")
    world.vault.edit("a.md", "\n---\n>", "\napply_fixes: true\n---\n>")
    assert "a.md: `apply_fixes` was ticked, but the callout showed no fix" in world.run("reconcile").stderr
    assert settled(world)["status"] == "stale" and own_text(world) == TEXT


def test_names_that_went_together_are_told_in_one_clause(world):
    world.code.commit({"q.py": f"def pack_items{BODY}def drain_all():\n    pass\n"}, day="2025-01-01")
    world.vault.commit({"a.md": "Call `pack_items` and `drain_all`.\n"}, day="2025-01-10")
    world.code.commit({"q.py": "x = 1\n"}, day="2025-02-01")
    settled(world)
    assert "`pack_items`, `drain_all` are gone from the code." in callout(world)
    tick(world)
    assert len(settled(world)["dismissed"]) == 2
