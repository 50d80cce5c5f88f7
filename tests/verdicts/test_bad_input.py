"""Notes as agents and people really write them."""

import pytest

from tests.review.scene import DRAIN, QUEUE, capped, days_ago, pin_note, reconciled, refs, verdicts
from tests.world import note

ANCHOR = "{repo: code, path: src/queue.rs, symbol: drain}"


@pytest.mark.long
@pytest.mark.parametrize(
    "frontmatter",
    [
        "code_refs: code:src/queue.rs::Queue::drain",
        "repo: code\ncode_refs:\n- src/queue.rs::Queue::drain # why\n-",
        "code_refs:\n  repo: code\n  path: src/queue.rs\n  symbol: drain",
        f"code_refs: [{ANCHOR}]",
        f"Status: Active\nCode_Refs:\n  - {ANCHOR.replace('path', 'Path')}",
        "project: Code\ncode_refs:\n  - path: .\\src\\queue.rs\n    symbol: drain()\n    why: kept",
        "code_refs:\n  - repo: code\n    path: src/queue.rs#drain",
        "code_refs:\n  - repo: code\n    path: src/queue.rs:Queue::drain",
        "code_refs:\n  - repo: code\n    path: src/queue.rs\n    symbol: pub fn drain(&mut self) -> Vec<u32>",
        "code_refs:\n  - repo: code\n    path: ./src//queue.rs::drain\n    pin: damaged\n    watch: Body",
    ],
)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_what_is_plain_is_read_as_meant_through_a_whole_life(world, frontmatter, saved):
    world.code.commit(capped(100))
    world.vault.write({"a.md": saved(f"---\n{frontmatter}\n---\nText.\n").encode()})
    assert world.json("reconcile")["problems"] == []
    world.code.commit({"src/queue.rs": None, "src/feed.rs": QUEUE.replace("100", "5")})
    assert world.json("reconcile")["notes"][0]["status"] == "stale"
    world.run("accept", "a")
    assert [(ref["path"], ref["verdict"]) for ref in refs(world)] == [("src/feed.rs", "ok")]
    text = world.vault.read("a.md")
    assert text.lower().count("status:") == 1
    assert text.count("why") == frontmatter.count("why")
    assert saved(text.removeprefix("\ufeff").replace("\r\n", "\n")) == text


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (note(DRAIN, author="@sam").encode(), 3, "not valid YAML"),
        (note(DRAIN, body="Caf\xe9\n").encode("latin-1"), 8, "not UTF-8"),
        (note(DRAIN).encode("utf-16"), 1, "not UTF-8"),
        (note(DRAIN, body="<<<<<<< HEAD\na\n=======\nb\n>>>>>>> theirs\n").encode(), 8, "conflict"),
        (note(DRAIN, date="01/02/2026").encode(), 3, "day first or month first"),
        (note(DRAIN, date="2026-13-45").encode(), 3, "not a date"),
    ],
)
def test_a_bad_note_is_reported_and_untouched_and_the_rest_are_done(world, text, line, cause):
    world.code.commit(capped(100))
    world.vault.write({"bad.md": text, "a.md": note(DRAIN)})
    [problem] = world.json("reconcile", exit_code=0)["problems"]
    assert (problem["path"], problem["line"]) == ("bad.md", line)
    assert cause in problem["message"]
    assert world.vault.contents()["bad.md"] == text
    assert "pin: v1:" in world.vault.read("a.md")
    assert f"bad.md:{line}: " in world.run("check", exit_code=1).stderr


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"path": "../secret.rs"}, "outside the repo"),
        ({"path": "src/../../secret.rs"}, "outside the repo"),
        ({"path": "/etc/hosts"}, "outside the repo"),
        ({"symbol": "drain"}, "no `path`"),
        ({"path": "src/queue.rs:6"}, "names a line"),
        ({"path": "src/queue.rs", "symbol": "[a, b]"}, "one piece of text"),
        ({"path": "src/queue.rs", "watch": "all"}, "watch: all"),
        ({"path": "src/two.rs", "symbol": "run"}, "`A::run`, `B::run`"),
    ],
)
def test_an_invalid_anchor_is_named_in_the_note_while_it_is(world, keys, cause):
    world.code.commit({"src/two.rs": "impl A { fn run() {} }\nimpl B { fn run() {} }\n"})
    pin_note(world, DRAIN, keys)
    [problem] = world.json("check", exit_code=1)["problems"]
    assert (problem["line"], verdicts(world)) == (9, ["ok", "invalid"])
    assert reconciled(world) == "active"
    properties = world.vault.properties("a.md")
    assert cause in properties["anchor_problem"]
    assert "verified" not in properties
    world.vault.write({"a.md": note(DRAIN, anchor_problem="old")})
    world.run("reconcile")
    assert "anchor_problem" not in world.vault.properties("a.md")


def test_a_machine_without_the_repo_leaves_an_anchor_problem_alone(world):
    world.code.commit({"src/two.rs": "impl A { fn run() {} }\nimpl B { fn run() {} }\n"})
    pin_note(world, "src/two.rs::run")
    world.code.path.rename(world.path / "away")
    world.run("reconcile", exit_code=2)
    assert "ambiguous" in world.vault.properties("a.md")["anchor_problem"]


def test_an_empty_repo_is_unchecked(world):
    world.vault.write({"a.md": note(DRAIN)})
    assert "no commits yet" in world.run("reconcile").stderr
    assert world.vault.read("a.md") == note(DRAIN)


def test_a_name_inside_a_syntax_error_is_not_missing(world):
    pin_note(world)
    world.code.commit({"src/queue.rs": QUEUE.replace("pub fn drain(&mut self)", "pub fn drain((&mut self")})
    assert verdicts(world) == ["unchecked"]


def test_a_file_over_the_limit_is_unchecked(world):
    pin_note(world)
    world.code.commit({"src/queue.rs": QUEUE + "// filler\n" * 500_000})
    [ref] = refs(world)
    assert (ref["verdict"], "limit" in ref["detail"]) == ("unchecked", True)


def test_pins_of_a_later_version_are_left_alone(world):
    pin_note(world, {"path": "src/queue.rs", "pin": "v2:anything"})
    assert verdicts(world) == ["unchecked"]
    assert "pin: v2:anything" in world.vault.read("a.md")


def test_a_verified_that_is_no_date_is_not_overwritten(world):
    pin_note(world)
    world.vault.edit("a.md", days_ago(0), "by the team")
    assert "not a date" in world.run("reconcile").stderr
    assert world.vault.properties("a.md")["verified"] == "by the team"


def test_a_note_cannot_pass_an_option_to_git_or_read_through_a_link(world):
    (world.path / "secret.rs").write_text("fn secret() {}\n")
    (world.code.path / "out").symlink_to(world.path)
    option = f"--output={world.path}/written"
    pin_note(
        world, {"path": option, "symbol": "x", "pin": f"v1:{'0' * 25}@{option}"}, "out/secret.rs::secret"
    )
    world.vault.write({".stilltrue.toml": f'[repos.code]\nrev = "{option}"'})
    assert verdicts(world) == ["unchecked", "unchecked"]
    world.vault.write({".stilltrue.toml": ""})
    assert verdicts(world, "--worktree") == ["symbol_missing", "symbol_missing"]
    assert not (world.path / "written").exists()


@pytest.mark.parametrize(
    ("ref", "meant"),
    [
        ("code/src/queue.rs::drain", DRAIN),
        ("src/lib.rs::Queue::drain", DRAIN),
        ("src/queue.rs::drian", DRAIN),
        ("src/queue.rs::Feed::drain", DRAIN),
        ("Queue.rs", "src/queue.rs"),
    ],
)
def test_an_anchor_that_never_named_anything_gets_a_suggestion(world, ref, meant):
    world.code.commit(capped(100))
    world.vault.write({"a.md": note(ref)})
    assert reconciled(world) == "stale"
    assert f"not found; perhaps `{meant}`" in world.vault.read("a.md")
    assert f": not found; perhaps {meant}\n" in world.run("diff", "a").stdout


def test_a_pattern_is_invalid_rather_than_missing(world):
    world.code.commit(capped(100))
    world.vault.write({"a.md": note("src/*.rs")})
    assert verdicts(world) == ["invalid"]


def test_an_anchor_with_no_repo_does_not_guess_among_several_projects(world):
    world.code.commit(capped(100))
    world.vault.write({"a.md": "---\nproject: [code, other]\ncode_refs: src/queue.rs\n---\n"})
    assert "no `repo`" in refs(world)[0]["detail"]
