"""A fix is certain only where the sentence can be read in no other way."""

from tests.prose.story import doubts, tell


def body(name, count=20):
    return "".join(f"{name}_{at} = compute_{name}({at}, 'of {name}')\n" for at in range(count))


def certainty(world, before, passages, after):
    """For each passage, whether each of its doubts has a certain fix, or None if it has no fix."""
    text = "\n\n".join(["---\nrepo: code\n---", *passages, ""])
    tell(world, before, text, after)
    owners = [""] * 5 + [each for each in passages for _ in range(each.count("\n") + 2)]
    return {owners[each["line"]]: each["fix"] and each["fix"]["certain"] for each in doubts(world)}


def test_a_line_number_is_moved_only_alone_and_in_an_account_of_today(world):
    code = "def drain_all(queue):\n" + "".join(f"    queue.step({at})\n" for at in range(9))
    expected = {
        "`drain_all` is at `src/jobs.py:1`.": True,
        "`drain_all` spans `src/jobs.py:1-8`.": True,
        "`drain_all` spans `src/jobs.py:1`-`8`.": None,
        "`drain_all` runs from `src/jobs.py:1` to 8.": None,
        "`drain_all` (`src/jobs.py:1`) ends at `:8`.": None,
        "## Context and problem\n\n### Queue\n\n`drain_all` (`src/jobs.py:1`) never waits.": None,
    }
    assert certainty(world, {"src/jobs.py": code}, expected, {"src/jobs.py": body("top") + code}) == expected


def test_a_moved_path_is_certain_only_if_the_rest_of_the_sentence_moves_with_it(world):
    moves = {
        "crates/agent/turns.py": "crates/agent/turns/__init__.py",
        "src/scopes.py": "sdk/scopes.py",
        "tests/slow/test_login.py": "tests/unit/test_login.py",
    }
    before = {old: body(f"part{at}") for at, old in enumerate(moves)}
    after = dict.fromkeys(moves) | {new: before[old] for old, new in moves.items()}
    after["sdk/scopes.py"] = body("part1", 14) + body("other", 3)
    expected = {
        "See `src/scopes.py`.": True,
        "The scopes are listed in `src/scopes.py`.": False,
        "`src/scopes.py` holds the scopes.": False,
        "The loop is in `crates/agent/turns.py`.": True,
        "```sh\npytest tests/slow/test_login.py --verbose\n```": True,
        "```sh\npytest tests/slow/test_login.py --slow\n```": None,
        "```sh\npytest -m slow tests/slow/test_login.py\n```": None,
        "## `agent`\n\nSee `turns.py`.": True,
        "## `shell`\n\nSee `turns.py`.": None,
    }
    assert certainty(world, before | {"crates/shell/run.py": body("run")}, expected, after) == expected


def test_a_bare_name_that_another_file_has_had_is_not_followed(world):
    before, after = (
        {"agent/turns.py": body("turn")},
        {"agent/turns.py": None, "agent/rounds.py": body("turn")},
    )
    tell(world, before, "---\nrepo: code\n---\nSee `turns.py`.\n", after)
    assert doubts(world)[0]["fix"]["certain"]
    world.code.commit({"shell/turns.py": body("shell")}, day="2025-03-01")
    world.code.commit({"shell/turns.py": None}, day="2025-03-02")
    assert [each["fix"] for each in doubts(world)] == [None]


def test_a_name_that_was_renamed_and_then_shelved_is_gone(world):
    code = "def list_kinds(store):\n" + "".join(f"    store.gather({at}, 'kinds')\n" for at in range(9))
    renamed = code.replace("list_kinds", "skill_kinds")
    tell(
        world, {"src/tools.py": code}, "---\nrepo: code\n---\nCall `list_kinds`.\n", {"src/tools.py": renamed}
    )
    assert doubts(world)[0]["replacement"] == "skill_kinds"
    world.code.commit({"src/tools.py": None, "src/tools_legacy.py": renamed}, day="2025-03-01")
    assert [(each["kind"], each["fix"]) for each in doubts(world)] == [("gone", None)]
