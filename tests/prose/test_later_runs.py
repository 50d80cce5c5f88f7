import random
import shutil

import pytest

from stilltrue.prose import audit
from tests.prose.story import kinds, tell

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


def test_only_the_mentions_that_a_commit_bears_on_are_tried_again(world, monkeypatch):
    tell(
        world, LIMITS, f"---\nrepo: code\n---\n{' '.join(TEXT.split())}\n", {"retry.py": "MAX_RETRIES = 5\n"}
    )
    assert kinds(world) == [("value", "MAX_RETRIES", None)]
    tried, run = [], audit.run_on_each
    monkeypatch.setattr(audit, "run_on_each", lambda context, some: tried.extend(some) or run(context, some))
    world.code.commit({"feed.py": "\n"}, day="2025-02-02")
    assert kinds(world) == [("value", "MAX_RETRIES", None), ("gone", "drain_all", None)]
    assert [each.text for each in tried] == ["MAX_RETRIES", "drain_all"]  # the first leads the passage


def test_a_lost_file_is_tried_again_when_its_folder_becomes_a_link_but_not_at_a_release(world, monkeypatch):
    files = {"src/feed.py": LIMITS["feed.py"], "src/main.py": "pass\n", "package.json": '{"version": "1"}\n'}
    tell(world, files, "---\nrepo: code\n---\nWe call `drain_all`.\n", {"src/feed.py": None})
    [doubt] = world.json("audit")["notes"][0]["doubts"]
    tried, run = [], audit.run_on_each
    monkeypatch.setattr(audit, "run_on_each", lambda context, some: tried.extend(some) or run(context, some))
    world.code.commit({"package.json": '{"version": "2", "main": "src"}\n'}, day="2025-03-01")
    assert world.json("audit")["notes"][0]["doubts"] == [doubt]
    assert doubt["firm"]
    assert not tried

    shutil.rmtree(world.code.path / "src")
    (world.code.path / "src").symlink_to("../elsewhere")
    world.code.commit({}, day="2025-03-02")
    assert not world.json("audit")["notes"][0]["doubts"][0]["firm"]


def test_a_sentence_about_the_newest_commit_is_tried_again_after_the_next(world):
    world.code.commit({"level.rs": "enum Level { Low, Middle, High }\n"}, day="2025-01-01")
    world.vault.commit({"README.md": "Notes.\n"}, day="2025-01-01")
    text = "---\nrepo: code\n---\nThe levels are `Low`, `Middle` and `High`.\n"
    world.vault.commit({"Note.md": text}, day="2025-01-10")
    assert kinds(world) == []
    world.code.commit({"level.rs": "enum Level { Low, Middle, High, Top }\n"}, day="2025-02-01")
    assert [kind for kind, *_ in kinds(world)] == ["members"]


def test_a_merge_of_work_from_the_hour_of_a_sentence_dates_it_anew(world, monkeypatch, tmp_path):
    world.code.commit(LIMITS, day="2025-01-01")
    world.code.git("switch", "-qc", "side")
    world.code.commit({"other.py": "pass\n"}, day="2025-01-10")
    world.code.git("switch", "-q", "-")
    world.vault.commit({"README.md": "Notes.\n"}, day="2025-01-01")
    world.vault.commit({"Note.md": "---\nrepo: code\n---\nWe call `drain_all`.\n"}, day="2025-01-10")
    world.code.commit({"feed.py": "\n"}, day="2025-02-01")
    earlier = world.json("audit")
    world.code.git("merge", "-q", "--no-ff", "side", "-m", "Merge", day="2025-03-01")
    later = world.json("audit")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cold"))
    assert later == world.json("audit") != earlier


VERSIONS = {
    "src/retry.py": ["MAX_RETRIES = 3\n", "MAX_RETRIES = 5\n", "# MAX_RETRIES = 3\n", None],
    "src/limits.py": [None, "MAX_RETRIES = 3\n", "def drain_all(): pass\n"],
    "src/queue.py": [
        f"class Queue:\n    def {head}:\n        return {body}\n"
        for head in ("drain_all(self, size)", "drain_all(self, size, wait)", "empty_all(self, size)")
        for body in ("flush_once(size)", "None")
    ],
    "src/level.rs": [f"enum Level {{ Low, Middle, High{more} }}\n" for more in ("", ", Top")],
    "src/feed/read.py": ["def read_feed(): pass\n", None],
}
CLAIMS = """`MAX_RETRIES` is 3, in `src/retry.py`. `Queue.drain_all(size)` calls `flush_once`.
A level is `Low`, `Middle` or `High`. `src/feed/` has `read_feed`.

```
src/
├── feed/
│   └── read.py
└── retry.py
```
"""


@pytest.mark.long
def test_a_later_run_gives_what_a_first_one_does(world, monkeypatch, tmp_path):
    chance, seen = random.Random(1), set()
    first = {path: versions[0] for path, versions in VERSIONS.items() if versions[0]}
    tell(world, first, f"---\nrepo: code\n---\n{CLAIMS}", {})
    for day in range(2, 14):
        for path in chance.sample([*VERSIONS], 2):
            if (text := chance.choice(VERSIONS[path])) or (world.code.path / path).exists():
                world.code.commit({path: text}, day=f"2025-02-{day:02}")
        later = world.json("audit")
        with monkeypatch.context() as cold:
            cold.setenv("XDG_CACHE_HOME", str(tmp_path / f"cache {day}"))
            assert world.json("audit") == later
        seen.update(doubt["kind"] for note in later["notes"] for doubt in note["doubts"])
    assert seen >= {"value", "gone", "path_gone", "members"}


def test_a_lost_path_is_no_longer_doubted_once_its_folder_is_a_link(world):
    before, after = {"engine/parts.py": "A = 1\n", "main.py": ""}, {"engine/parts.py": None}
    tell(world, before, "---\nrepo: code\n---\nSee `engine/parts.py`.\n", after)
    assert world.json("audit")["notes"]
    shutil.rmtree(world.code.path / "engine", ignore_errors=True)
    (world.code.path / "engine").symlink_to("../engine")
    world.code.commit({}, day="2025-03-01")
    assert not world.json("audit")["notes"]
