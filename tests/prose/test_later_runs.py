from tests.prose.story import kinds

LIMITS = {"retry.py": "MAX_RETRIES = 3\n", "pool.py": "POOL_SIZE = 8\n", "feed.py": "def drain_all(): pass\n"}
TEXT = "`MAX_RETRIES` is 3.\n\n`POOL_SIZE` is 8.\n\nWe call `drain_all`.\n"


def test_passages_that_a_commit_spares_keep_their_doubts_when_the_body_moves(world):
    world.code.commit(LIMITS, day="2025-01-01")
    world.vault.commit({"README.md": "Notes.\n"}, day="2025-01-01")
    world.vault.commit({"Note.md": f"---\nrepo: code\n---\n{TEXT}"}, day="2025-01-10")
    world.code.commit({"retry.py": "MAX_RETRIES = 5\n"}, day="2025-02-01")
    assert kinds(world) == [("value", "MAX_RETRIES", None)]

    world.vault.edit("Note.md", "repo: code\n", "repo: code\ntags: [feed]\n")
    world.code.commit({"feed.py": "\n"}, day="2025-02-02")
    [note] = world.json("audit")["notes"]
    assert [(each["kind"], each["line"]) for each in note["doubts"]] == [("value", 5), ("gone", 9)]
    assert note["doubts"][0]["fix"]["edits"] == [{"line": 5, "column": 18, "old": "3", "new": "5"}]

    world.code.commit({"retry.py": LIMITS["retry.py"], "pool.py": "POOL_SIZE = 9\n"}, day="2025-02-03")
    assert kinds(world) == [("value", "POOL_SIZE", None), ("gone", "drain_all", None)]
