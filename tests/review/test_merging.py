"""A laptop's answers and edits, merged with what another machine wrote."""

import re
import subprocess

import pytest

from stilltrue.review.merging import merge_note
from tests.review.scene import (
    DRAIN,
    PUSH,
    QUEUE,
    anchor,
    capped,
    flag_note,
    pin_note,
    reconciled,
    status,
    tick,
)
from tests.world import World, note

ANSWERS = [("still_true: false", "still_true: true"), ("status: stale", "status: active")]


def laptop_of(world, driver=False):
    laptop = World(world.path, world.vault.clone(world.path / "laptop"), world.code)
    if driver:
        laptop.run("install", "merge")
    return laptop


def pulls(laptop, *how):
    laptop.vault.commit()
    line = ["git", "-C", laptop.vault.path, "pull", "-q", *(how or ["--no-rebase"])]
    return subprocess.run(line, capture_output=True).returncode == 0


def report_anew(world):
    """The report goes and another comes, which leaves both answering lines as they were."""
    for limit in (100, 900):
        world.code.commit(capped(limit))
        world.run("reconcile")


@pytest.mark.long
@pytest.mark.parametrize("answer", ANSWERS)
@pytest.mark.parametrize("how", [("--no-rebase", "-Xours"), ("--rebase", "-Xours"), ("--rebase", "-Xtheirs")])
def test_an_answer_never_passes_to_a_later_report(world, answer, how):
    flag_note(world)
    laptop = laptop_of(world)
    laptop.vault.edit("a.md", *answer)
    report_anew(world)
    assert pulls(laptop, *how)
    assert reconciled(laptop) == "stale"
    tick(laptop)
    assert reconciled(laptop) == "active"


@pytest.mark.long
def test_an_unanswered_report_is_not_rewritten_and_a_tick_survives_its_shrinking(world):
    pin_note(world, DRAIN, PUSH)
    pushing = QUEUE.replace("(item)", "(item + 1)")
    world.code.commit({"src/queue.rs": pushing.replace("100", "500")})
    world.run("reconcile")
    laptop, report = laptop_of(world), world.vault.read("a.md")
    tick(laptop)
    world.code.commit({"src/queue.rs": pushing.replace("100", "900")})
    world.run("reconcile")
    assert world.vault.read("a.md") == report
    world.code.commit({"src/queue.rs": pushing})
    world.run("reconcile")
    assert "`Queue::drain`" not in world.vault.read("a.md")
    assert pulls(laptop, "--rebase")
    assert reconciled(laptop) == "active"


@pytest.mark.parametrize("merged", [False, True])
def test_machines_at_different_commits_write_the_same_bytes(world, merged):
    pin_note(world)
    laptop = laptop_of(world)
    if merged:
        world.code.git("switch", "-qc", "topic")
    world.code.commit(capped(500))
    if merged:
        world.code.git("switch", "-q", "main")
        world.code.git("merge", "-q", "--no-ff", "topic", "-m", "Merge")
    brought = world.code.git("rev-parse", "HEAD")
    world.run("reconcile")
    world.code.commit({"src/queue.rs": QUEUE.replace("100", "500").replace("(item)", "(item + 1)")})
    laptop.run("reconcile")
    assert laptop.vault.read("a.md") == world.vault.read("a.md")
    assert anchor(world)["seen"].endswith(brought[:12])


@pytest.mark.long
@pytest.mark.parametrize("dress", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize(
    "edit",
    [
        ("Text.", "Other text."),
        ("status: active", "status: draft"),
        ("\n---\nText", "\nowner: me\n---\nText"),
    ],
)
def test_an_edit_beside_our_lines_merges_with_a_report(world, edit, dress):
    pin_note(world)
    base = world.vault.read("a.md")
    world.code.commit(capped(500))
    world.run("reconcile")
    versions = [dress(text) for text in (base, base.replace(*edit), world.vault.read("a.md"))]
    merged = merge_note(*versions)
    assert merged == merge_note(versions[0], versions[2], versions[1])
    world.vault.commit({"a.md": merged.encode()})
    assert world.json("reconcile")["commit"] is None
    world.code.commit(capped(100))
    world.run("reconcile")
    assert world.vault.read("a.md") == versions[1]


@pytest.mark.long
def test_of_two_reports_the_ticked_one_is_kept_and_accepts_no_more(world):
    pin_note(world)
    laptop = laptop_of(world, driver=True)
    world.code.commit(capped(500))
    laptop.run("reconcile")
    seen = anchor(laptop)["seen"]
    laptop.vault.edit("a.md", " %%\n", " %%\n> Looks fine.\n")
    tick(laptop)
    world.code.commit(capped(900))
    world.run("reconcile")
    assert pulls(laptop, "--rebase")
    assert (reconciled(laptop), anchor(laptop)["pin"]) == ("stale", seen)
    assert laptop.vault.read("a.md").count("> Looks fine.\n") == 1


def test_a_tick_gives_way_to_a_machine_that_has_cleared_the_report(world):
    flag_note(world)
    laptop = laptop_of(world, driver=True)
    tick(laptop)
    world.code.commit(capped(100))
    world.run("reconcile")
    assert pulls(laptop)
    assert laptop.vault.read("a.md") == world.vault.read("a.md")


@pytest.mark.long
def test_a_retired_note_takes_no_report(world):
    pin_note(world)
    laptop = laptop_of(world, driver=True)
    laptop.vault.edit("a.md", "status: active", "status: deprecated")
    retired = laptop.vault.read("a.md")
    world.code.commit(capped(500))
    world.run("reconcile")
    assert pulls(laptop)
    assert (status(laptop), laptop.vault.read("a.md")) == ("deprecated", retired)


@pytest.mark.long
def test_the_peoples_own_conflict_stays_one(world):
    flag_note(world)
    laptop = laptop_of(world, driver=True)
    laptop.vault.edit("a.md", "Text.", "Mine.")
    world.vault.edit("a.md", "Text.", "Yours.")
    report_anew(world)
    world.vault.commit()
    assert not pulls(laptop)
    assert "<<<<<<< ours\nMine.\n=======\nYours.\n>>>>>>> theirs\n" in laptop.vault.read("a.md")


@pytest.mark.long
@pytest.mark.parametrize("start", [b"\xe9\n", b"---\na: [\n---\n", None])
def test_in_any_doubt_git_merges_by_itself(world, start):
    text = (start or b"") + b"1\n\n2\n\n3\n"
    world.vault.commit({"a.md": text})
    laptop = laptop_of(world, driver=True)
    if start is None:  # stilltrue was uninstalled
        driver = laptop.vault.git("config", "merge.stilltrue.driver")
        laptop.vault.git("config", "merge.stilltrue.driver", "/gone" + driver.lstrip("'"))
    laptop.vault.write({"a.md": text.replace(b"1", b"one")})
    world.vault.commit({"a.md": text.replace(b"3", b"three")})
    assert pulls(laptop)
    assert laptop.vault.contents()["a.md"] == text.replace(b"1", b"one").replace(b"3", b"three")


@pytest.mark.long
@pytest.mark.parametrize("shared", [True, False])
def test_two_hygiene_notes_merge_and_keep_what_was_typed(world, shared):
    world.vault.commit({"a.md": note()})
    if shared:
        world.run("reconcile")
    laptop = laptop_of(world, driver=True)
    for machine, name in ((world, "b.md"), (laptop, "c.md")):
        machine.vault.commit({name: "Text.\n"})
        machine.run("reconcile")
    if shared:
        world.vault.edit("Vault hygiene.md", "## Orphans\n", "## Orphans\nMy remark.\n")
        world.vault.commit()
    assert pulls(laptop)
    laptop.run("reconcile")
    text = laptop.vault.read("Vault hygiene.md")
    assert [text.count(part) for part in ("## Orphans", "My remark.")] == [1, shared]
    assert "`b.md`" in text and "`c.md`" in text


def test_pins_that_were_dropped_are_found_under_the_notes_earlier_names(world):
    body = "A line.\n" * 30
    pin_note(world, body=body)
    world.code.commit(capped(500))
    world.vault.commit({"a.md": None, "b.md": note(DRAIN, body=body)})
    world.vault.commit({"b.md": None, "c.md": note(DRAIN, body=body)})
    world.run("reconcile")
    assert world.vault.properties("c.md")["status"] == "stale"


def test_a_tick_does_not_accept_what_a_resolved_conflict_took_out_of_the_callout(world):
    flag_note(world)
    old = world.vault.read("a.md")
    report_anew(world)
    old_commit, new_commit = (re.search("> - `.*", text)[0] for text in (old, world.vault.read("a.md")))
    world.vault.edit("a.md", new_commit, old_commit)
    tick(world)
    assert reconciled(world) == "stale"
    tick(world)
    assert reconciled(world) == "active"


def test_a_status_and_an_empty_date_that_a_person_wrote_are_kept(world):
    world.code.commit(capped(100))
    world.vault.commit({"a.md": note(DRAIN).replace("status: active\n", "")})
    world.run("reconcile")
    base = re.sub("verified: .*", "verified:", world.vault.read("a.md"))
    world.vault.commit({"a.md": base})
    world.code.commit(capped(500))
    world.run("reconcile")
    merged = merge_note(base, base.replace("verified:", "verified:\nstatus: draft"), world.vault.read("a.md"))
    assert "\nverified:\nstatus: stale\n" in merged
    assert "\nstale_from: draft\n" in merged


def test_what_a_resolved_conflict_left_of_a_report_is_not_taken_for_a_stale_set_by_hand(world):
    flag_note(world)
    rest = re.sub(r" *(seen|stale_reason|stale_since): .*\n", "", world.vault.read("a.md"))
    world.vault.commit({"a.md": rest})
    world.code.commit(capped(100))
    assert reconciled(world) == "active"
    assert "still_true" not in world.vault.read("a.md")


def test_two_dates_that_people_gave_a_note_with_no_anchor_conflict():
    assert merge_note(*(note(verified=f"2025-01-0{day}") for day in (1, 2, 3))) is None


def test_a_date_that_one_side_dropped_meets_no_edit_beside_it():
    base = note(DRAIN).replace("\n---\n", "\nowner: A\nverified: 2026-01-01\n---\n")
    dropped, edited = base.replace("verified: 2026-01-01\n", ""), base.replace("owner: A", "owner: B")
    expected = dropped.replace("owner: A", "owner: B")
    assert merge_note(base, dropped, edited) == merge_note(base, edited, dropped) == expected
