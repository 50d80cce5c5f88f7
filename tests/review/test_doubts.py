"""A firm doubt marks a living note."""

import os
import shutil
import time
from pathlib import Path

import pytest

from stilltrue.cache import Cache
from stilltrue.config import read_vault_config
from stilltrue.prose.engine import ids_and_sentences
from stilltrue.review.merging import merge_note
from stilltrue.vault.links.outgoing import links_of
from stilltrue.vault.vault import Vault
from tests.copies import built_once
from tests.prose.story import doubts
from tests.review.scene import tick
from tests.world import World, note

SENTENCE = "Workers call `drain_all` at shutdown."
TEXT = f"# Queue\n\n{SENTENCE}\n\nThen `flush_all` runs.\n"
NAMES = ["drain_all", "flush_all"]


def code(*names):
    return {
        "q.py": "".join(f"def {name}():\n    return {len(name) * name!r}\n\n" for name in (*names, "kept"))
    }


def write(world, text=TEXT, names=NAMES, settings=""):
    world.code.commit(code(*names), day="2025-01-01")
    world.vault.commit({".stilltrue.toml": settings}, day="2025-01-01")
    world.vault.commit({"a.md": text.encode()}, day="2025-01-10")


@built_once
def flag(world, text=TEXT, **options):
    write(world, text, **options)
    cause = world.code.commit(code("flush_all"), "Drop the drain", day="2025-02-01")
    assert settled(world)["stale_reason"]
    return cause


def settled(world, exit_code=0):
    """The note's properties after a run. A second one must change nothing."""
    world.run("reconcile", exit_code=exit_code)
    before = world.vault.contents()
    assert world.json("reconcile")["commit"] is None
    assert world.vault.contents() == before
    return world.vault.properties("a.md")


def callout(world):
    return "".join(line for line in world.vault.read("a.md").splitlines(True) if line.startswith(">"))


def test_the_marks_and_the_callout_quote_the_sentence(world):
    cause = flag(world)
    marks = world.vault.properties("a.md")
    assert (marks["stale_reason"], marks["still_true"]) == ("contradicted", False)
    assert marks["stale_quote"] == "Workers call drain_all at shutdown."
    assert callout(world).splitlines()[1:4] == [
        f"> “{SENTENCE}” ([[#Queue]])",
        "> In `code`: `drain_all` is gone from the code.",
        f"> - `{cause[:7]}` 2025-02-01 Drop the drain",
    ]
    assert [doubt["text"] for doubt in doubts(world)] == ["drain_all"]
    assert [(row["path"], row["text"]) for row in world.json("check", exit_code=1)["doubts"]] == [
        ("a.md", "drain_all")
    ]
    assert cause[:7] in world.run("history", "a").stdout


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        f"\n\n> {SENTENCE}",
        f"---\n---\n{TEXT}",
        f"---\ntags: [a] # mine\n---\n\n{TEXT}",
        f"---\nStatus: 'Draft'\n---\n{TEXT}",
    ],
)
def test_correcting_the_sentence_leaves_no_byte_of_ours(world, text):
    flag(world, text)
    head, _, tail = world.vault.read("a.md").rpartition("`drain_all`")
    world.vault.commit({"a.md": f"{head}`kept()`{tail}".encode()})
    settled(world)
    assert world.vault.read("a.md") == text.replace("`drain_all`", "`kept()`")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("drainAll", "keptAll"),
        ("`drainAll`", "nothing"),
        ("Workers call `drainAll` at shutdown.", "They stop."),
    ],
)
def test_a_correction_by_replace_all_leaves_only_what_a_person_typed_in_the_callout(world, old, new):
    write(world, text := TEXT.replace("drain_all", "drainAll"), ["drainAll", "flush_all"])
    world.code.commit(code("flush_all"), "Drop drainAll")
    world.run("reconcile")
    flagged = world.vault.read("a.md")
    world.vault.edit("a.md", old, new)
    settled(world)
    assert world.vault.read("a.md") == text.replace(old, new)
    world.vault.write({"a.md": flagged.replace(old, new).replace("is gone", "is (ask Sam) gone")})
    settled(world)
    assert "(ask Sam)" in world.vault.read("a.md")


def test_with_prose_off_nothing_is_marked_and_marks_go(world):
    flag(world)
    world.vault.commit({".stilltrue.toml": "prose = false"})
    settled(world)
    assert world.vault.read("a.md") == TEXT
    assert "doubts" not in world.json("check", exit_code=0)


def test_a_record_is_not_marked_even_while_an_anchor_hides_its_status(world):
    write(world, note("q.py::drain_all", status="done", body=TEXT, verified="2025-01-10"))
    world.code.commit(code("flush_all"))
    marks = settled(world)
    assert marks["stale_reason"] == "symbol_missing" and "stale_quote" not in marks
    assert world.json("check")["doubts"] == []


@pytest.mark.parametrize("answer", [tick, lambda world: world.run("accept", "a")], ids=["tick", "accept"])
def test_an_answer_dismisses_what_was_reported_and_no_more(world, answer):
    flag(world)
    [first] = doubts(world)
    world.code.commit(code())
    before = world.vault.read("a.md")
    settled(world)
    assert world.vault.read("a.md") == before
    answer(world)
    marks = settled(world)
    assert (marks["dismissed"], marks["stale_quote"]) == ([f"v1:{first['id']}"], "Then flush_all runs.")
    answer(world)
    assert [*settled(world)] == ["dismissed"]
    assert world.vault.read("a.md").count("\n") == TEXT.count("\n") + 3


def test_a_dismissal_lasts_for_as_long_as_its_mention(world):
    flag(world)
    tick(world)
    kept = settled(world)
    for names in (NAMES, ["flush_all"]):
        world.code.commit(code(*names))
        assert settled(world) == kept
    world.vault.edit("a.md", "at shutdown", "when they shut down")
    assert settled(world) == kept
    world.vault.edit("a.md", "`drain_all`", "nothing")
    settled(world)
    assert world.vault.read("a.md").startswith("# Queue")


def test_every_kind_of_doubt_has_an_id_that_the_note_alone_can_give(world):
    before = "MAX_TRIES = 3\n\ndef send_all(host, port):\n    return 'ok_sent'\n\ndef old_name():\n    pass\n"
    after = "MAX_TRIES = 5\n\ndef send_all(address):\n    return 'fine'\n"
    text = (
        "It tries `MAX_TRIES` (3) times.\n\nCall `send_all(host, port)`.\n\nSee `old_name` in `lib/b.py`.\n"
    )
    world.code.commit({"a.py": before, "lib/b.py": "x = 1\n"}, day="2025-01-01")
    world.vault.commit({"a.md": f"---\nrepo: code\n---\n{text}"}, day="2025-01-10")
    world.code.commit({"a.py": after, "lib/b.py": None})
    found, vault = doubts(world), Vault(world.vault.path, Cache())
    assert {"value", "signature", "gone", "path_gone"} <= {doubt["kind"] for doubt in found}
    assert {doubt["id"] for doubt in found} <= dict(ids_and_sentences(vault.note("a.md"), vault.cache)).keys()


def test_what_a_person_keeps_in_dismissed_stays(world):
    flag(world, f"---\ndismissed: the first idea\n---\n{TEXT}")
    tick(world)
    assert settled(world)["dismissed"][0] == "the first idea"


def test_many_doubts_are_folded_and_one_tick_answers_them_all(world):
    names = [f"step_number_{n:02}" for n in range(25)]
    write(world, text := "".join(f"- Then `{name}` runs.\n" for name in names), names)
    world.code.commit(code(), "Drop the steps")
    settled(world)
    opening, _, folded = callout(world).partition("> > [!quote]- 22 more sentences\n")
    assert opening.count("“") == 3 and folded.count("> > “") == 22 and "Drop the steps" not in folded
    tick(world)
    assert len(settled(world)["dismissed"]) == 25 and world.vault.read("a.md").endswith(f"---\n{text}")


def test_a_report_shrinks_as_its_sentences_are_corrected(world):
    write(world, TEXT + "\nA retry calls `drain_all` twice.\n")
    world.code.commit(code())
    line = settled(world)["stale_report"]
    world.vault.edit("a.md", f"\n{SENTENCE}", "")
    marks = settled(world)
    assert (marks["stale_report"], marks["stale_quote"]) == (line, "Then flush_all runs.")
    assert "shutdown" not in callout(world) and "twice" in callout(world)


def test_the_quote_makes_no_link_tag_or_html_and_shows_no_comment(world):
    sentence = "**See** [[Other|it]], #ops, <b>[x](y.md)</b>, a:: b %%secret%% and `drain_all` `= 1` `[[t]]`."
    flag(world, f"{sentence}\n\nThen `flush_all` runs.\n")
    assert "“See it, \\#ops, \\<b\\>x\\</b\\>, a\\:: b  and `drain_all` `\u2060= 1` `[[t]]`.”" in callout(
        world
    )
    assert len(links_of(Vault(world.vault.path, Cache()), "a.md")) == 2
    assert "[[" not in world.vault.properties("a.md")["stale_quote"]


def test_our_quotes_date_no_sentence(world):
    flag(world)
    world.vault.edit("a.md", f"\n{SENTENCE}", "")
    world.vault.commit()
    world.vault.edit("a.md", "# Queue\n", f"# Queue\n\nMind this: {SENTENCE}\n")
    world.vault.commit()
    assert not doubts(world)


def test_evidence_none_shows_nothing_of_the_code(world):
    cause = flag(world, settings='evidence = "none"')
    assert SENTENCE in callout(world)
    assert not any(word in callout(world) for word in (cause[:7], "Drop the", "from the code"))


def test_an_anchor_and_a_doubt_share_one_report(world):
    write(world, note("q.py::drain_all", "q.py::kept", body=TEXT, verified="2025-01-10"))
    world.code.commit(code("flush_all"))
    marks = settled(world)
    assert marks["stale_reason"] == "symbol_missing" and marks["stale_quote"]
    assert callout(world).count(SENTENCE) == 1
    tick(world)
    marks = settled(world)
    assert marks["status"] == "active" and len(marks["dismissed"]) == 1


def test_a_doubt_keeps_verified_where_it_is_and_a_broken_anchor_does_not_hold_it(world):
    flag(world, note("q.py::kept", body=TEXT, verified="2025-01-10"))
    assert world.vault.properties("a.md")["verified"] == "2025-01-10"
    world.vault.edit("a.md", "code_refs:\n", "code_refs:\n  - {repo: elsewhere, path: a.rs}\n")
    world.vault.edit("a.md", f"\n{SENTENCE}", "")
    assert settled(world)["status"] == "active"


def test_a_note_with_conflict_markers_is_not_written(world):
    write(world, text := f"{TEXT}\n<<<<<<< a\nOne\n=======\nTwo\n>>>>>>> b\n")
    world.code.commit(code("flush_all"))
    assert "conflict markers" in world.run("reconcile").stderr
    assert world.vault.read("a.md") == text


def other_machine(world):
    """The same vault, with a clone of the code as it is now, made an hour ago."""
    clone = world.code.clone(world.path / "other" / "repos" / "code")
    for sign in ("description", "refs/remotes/origin/HEAD"):
        os.utime(clone.path / ".git" / sign, (time.time() - 3600,) * 2)
    return World(world.path / "other", world.vault, clone)


def test_a_clone_that_is_behind_or_absent_clears_and_drops_nothing(world):
    write(world)
    behind, bare = other_machine(world), World(world.path / "bare", world.vault)
    bare.code.path.rename(bare.code.path.with_name("another"))
    world.code.commit(code("flush_all"))
    marks = settled(world)
    for machine, remedy, status in ((behind, "git fetch", 0), (bare, "not on this machine", 2)):
        assert remedy in machine.run("reconcile", exit_code=status).stderr
        assert settled(machine, exit_code=status) == marks
    tick(world)
    assert [*settled(bare, exit_code=2)] == [*settled(behind)] == [*settled(world)] == ["dismissed"]


@pytest.mark.parametrize("has_git", [True, False])
def test_a_copy_of_the_vault_without_its_history_clears_nothing(world, has_git):
    flag(world)
    copy = World(world.path, world.vault.clone(world.path / "copy", "--depth=1"), world.code)
    if not has_git:
        shutil.rmtree(copy.vault.path / ".git")
    assert ("--unshallow" if has_git else "neither git nor") in copy.run("reconcile", exit_code=2).stderr
    assert copy.vault.read("a.md") == world.vault.read("a.md")


def test_a_shallow_vault_does_not_go_by_the_date_of_a_note_that_may_have_been_edited_since(world):
    write(world, "---\ndate: 2025-01-10\n---\n`flush_all` runs.\n")
    world.code.commit(code("flush_all"), day="2025-02-01")
    text = world.vault.read("a.md") + "\nWe may want a `drain_all` again.\n"
    world.vault.commit({"a.md": text}, day="2025-03-01")
    copy = World(world.path, world.vault.clone(world.path / "copy", "--depth=1"), world.code)
    copy.run("reconcile", exit_code=2)
    assert copy.vault.read("a.md") == text


def test_a_clone_that_has_not_seen_the_code_come_back_does_not_flag_again(world):
    flag(world)
    behind = other_machine(world)
    world.code.commit(code(*NAMES))
    assert settled(world) == {}
    assert "git fetch" in behind.run("reconcile").stderr
    assert world.vault.read("a.md") == TEXT


def test_code_that_came_back_clears_once_it_is_pushed(world):
    flag(world)
    world.code.git("config", "receive.denyCurrentBranch", "updateInstead")
    ahead = other_machine(world)
    ahead.code.commit(code(*NAMES))
    assert settled(ahead)["status"] == "stale"
    ahead.code.git("push", "-q")
    assert settled(ahead) == {}


def test_a_server_fetches_the_repos_that_only_prose_names(world):
    write(world)
    remote = world.vault.clone(world.path / "notes.git", "--bare")
    server = World(world.path / "other", remote.clone(world.path / "served"), other_machine(world).code)
    world.code.commit(code("flush_all"))
    server.run("reconcile", "--sync")
    assert "stale_reason: contradicted" in remote.git("show", "main:a.md")


def test_a_merge_keeps_the_dismissals_and_the_text_of_both_sides(world):
    flag(world)
    flagged = world.vault.read("a.md")
    tick(world)
    [ours] = settled(world)["dismissed"]
    dismissed, other = world.vault.read("a.md"), f'---\ndismissed: ["v1:00000000"]\n---\n{TEXT}'
    assert merge_note(TEXT, dismissed, other) == other.replace('0"]', f'0", "{ours}"]')
    world.vault.commit({"a.md": merge_note(TEXT, flagged, dismissed)})
    settled(world)
    assert world.vault.read("a.md") == dismissed
    assert merge_note(TEXT, flagged, "Top.\n" + TEXT) == flagged.replace("# Queue", "Top.\n# Queue")
    assert merge_note(flagged, TEXT, flagged.replace("# Queue", "# Q")) == TEXT.replace("# Queue", "# Q")


def test_only_an_unedited_base_of_the_first_release_is_upgraded(world):
    old = (Path(__file__).parents[1] / "compatibility/v1/vault/Stale notes.base").read_bytes()
    write(world)
    for data in (old.replace(b"Days stale", b"Age"), b"# Mine\n" + old, old.replace(b"\n", b"\r\n")):
        world.vault.commit({"meta/Queue.base": data})
        settled(world)
        assert ("stale_quote" in world.vault.read("meta/Queue.base")) == (b"\r" in data)


def test_init_leaves_it_on(world):
    assert "Next:\n  stilltrue reconcile" in world.run("init").stdout
    assert read_vault_config(world.vault.path).prose


def test_our_properties_stand_in_one_run_of_lines(world):
    flag(world, f"---\ndismissed: [mine]\nstatus: draft\nowner: me\n---\n{TEXT}")
    ours = ["stale_report", "still_true", "stale_since", "stale_from", "stale_reason", "stale_quote"]
    assert [*world.vault.properties("a.md")] == ["status", *ours, "dismissed", "owner"]


def test_a_name_in_an_example_neither_joins_the_callout_nor_keeps_the_mark(world):
    example = "\n## Example\n\n```python\njobs = drain_all()\n```\n"
    flag(world, TEXT + example)
    assert [each["firm"] for each in doubts(world)] == [True, False]
    assert "jobs = " not in world.vault.read("a.md").partition("# Queue")[0]
    world.vault.edit("a.md", f"\n{SENTENCE}\n", "\nWorkers stop.\n")
    assert "stale_reason" not in settled(world)
