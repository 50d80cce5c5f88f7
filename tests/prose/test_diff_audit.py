import pytest

from stilltrue.prose.mention_index import MentionIndex, targets_of
from stilltrue.workspace import open_workspace
from tests.world import Folder

CODE = """\
    const MAX_RETRIES: u32 = 3;

    struct Queue { items: Vec<u8> }

    impl Queue {
        fn drain_all(&mut self, limit: usize) {
            let path = std::env::var("QUEUE_PATH");
            self.items.truncate(limit);
        }
    }
"""
NOTE = """\
    It retries `MAX_RETRIES` (3) times.

    `Queue::drain_all(limit)` empties it. See `src/queue.rs`.

    Set `QUEUE_PATH` first.
"""


@pytest.fixture
def written(world):
    world.code.commit({"src/queue.rs": CODE}, day="2025-01-01")
    world.vault.commit({"README.md": "Notes.\n"}, day="2025-01-01")
    world.vault.commit({"Queue.md": NOTE, "plans/Next.md": "Split `drain_all`.\n"}, day="2025-01-05")
    return world


def opened(world):
    return open_workspace(world.vault.path, [world.path / "repos"])


def effects(world):
    mentions = world.json("impact", "--repo", "code")["mentions"]
    return [
        (each["line"], each["doubt"] and each["doubt"]["kind"]) for each in mentions if not each["record"]
    ]


def test_mentions_are_edges_to_todays_files_and_symbols(written):
    written.code.git("mv", "src/queue.rs", "src/jobs.rs")
    written.code.commit(day="2025-02-01")
    with opened(written) as workspace:
        edges = targets_of(workspace.vault, workspace.repos, [workspace.vault.note("Queue.md")])
    assert [(edge.line, edge.file, edge.symbol) for edge in edges] == [
        (1, "src/jobs.rs", "MAX_RETRIES"),
        (3, "src/jobs.rs", "Queue::drain_all"),
        (3, "src/jobs.rs", None),
    ]


def test_the_table_answers_from_the_cache_with_living_notes_first(written):
    with opened(written) as workspace:
        table = MentionIndex(workspace.vault, workspace.repos.get("code"))
        assert table.is_cold
        table.refresh(workspace.repos)
    with opened(written) as workspace:
        edges = MentionIndex(workspace.vault, workspace.repos.get("code")).to("src/queue.rs", "Queue")
    assert [(edge.path, edge.record, edge.sentence) for edge in edges] == [
        ("Queue.md", False, "`Queue::drain_all(limit)` empties it."),
        ("plans/Next.md", True, "Split `drain_all`."),
    ]


@pytest.mark.parametrize(
    ("old", "new", "first"),
    [
        ("= 3", "= 30", (1, "value")),
        ("drain_all", "flush_all", (3, "renamed")),
        ("limit: usize", "limit: usize, force: bool", (3, "signature")),
        ("QUEUE_PATH", "JOBS_PATH", (5, "gone")),
        ("truncate", "reserve", (3, None)),
    ],
)
def test_an_uncommitted_edit_shows_the_sentence_that_it_bears_on(written, old, new, first):
    written.code.edit("src/queue.rs", old, new)
    found = effects(written)
    assert found[0] == first
    assert not any(kind for _, kind in found[1:])


def test_a_comment_touches_nothing(written):
    written.code.edit("src/queue.rs", "impl Queue", "// Jobs.\nimpl Queue")
    assert effects(written) == []


def test_a_deleted_file_makes_all_its_sentences_false(written):
    written.code.write({"src/queue.rs": None})
    assert sorted(effects(written)) == [(1, "gone"), (3, "gone"), (3, "path_gone"), (5, "gone")]


def test_another_note_of_the_vault_is_no_code(world):
    text = "See [the plan](Other.md), `docs/Other.md` and `src/queue.rs`.\n"
    world.code.commit({"src/queue.rs": CODE}, day="2025-01-01")
    world.code.commit({"docs/Queue.md": text, "docs/Other.md": "Text.\n"}, day="2025-01-05")
    with open_workspace(world.code.path / "docs") as workspace:
        edges = targets_of(workspace.vault, workspace.repos, [workspace.vault.note("Queue.md")])
    assert [edge.file for edge in edges] == ["src/queue.rs"]


def test_an_annotation_is_on_the_line_that_changed(written):
    written.code.edit("src/queue.rs", "QUEUE_PATH", "JOBS_PATH")
    assert "queue.rs,line=7," in written.run("impact", "--repo", "code", "--github").stdout


def test_a_sentence_that_the_diff_itself_brings_is_not_doubted(world):
    world.code.commit({"src/queue.rs": CODE, "docs/Old.md": "Set `QUEUE_PATH`.\n"}, day="2025-01-01")
    world.code.commit({"src/queue.rs": "", "docs/New.md": "Forget `QUEUE_PATH`.\n"}, day="2025-02-01")
    world.vault = Folder(world.code.path / "docs")
    found = world.json("impact", "HEAD~1", "HEAD", "--repo", "code")
    assert [each["path"] for each in found["mentions"] if each["doubt"]] == ["Old.md"]


def test_a_sentence_is_dated_in_a_diff_as_in_the_history(world):
    before = {
        "docs/Old.md": "Set `QUEUE_PATH` before the start.\n",
        "docs/Reworded.md": "The jobs are read from `QUEUE_PATH`.\n",
        "docs/Rewritten.md": "The jobs are read from `QUEUE_PATH`.\n",
    }
    after = {
        "docs/Old.md": None,
        "docs/Renamed.md": before["docs/Old.md"],
        "docs/Reworded.md": "All the jobs are read from `QUEUE_PATH` at once.\n",
        "docs/Rewritten.md": "Unset `QUEUE_PATH` when upgrading.\n",
    }
    world.code.commit({"src/queue.rs": CODE}, day="2024-12-01")
    world.code.commit(before, day="2025-01-01")
    world.code.commit({"src/queue.rs": ""} | after, day="2025-02-01")
    world.vault = Folder(world.code.path / "docs")
    found = world.json("impact", "HEAD~1", "HEAD", "--repo", "code")
    in_diff = {each["path"] for each in found["mentions"] if each["doubt"]}
    assert in_diff == {each["path"] for each in world.json("audit")["notes"]} == {"Renamed.md", "Reworded.md"}


def test_a_file_that_git_lacks_is_no_all_clear(written):
    blob = written.code.git("rev-parse", "HEAD:src/queue.rs")
    written.code.commit({"src/queue.rs": "", "src/main.rs": "fn main() {}\n"})
    (written.code.path / ".git" / "objects" / blob[:2] / blob[2:]).unlink()
    problems = written.json("impact", "HEAD~1", "HEAD", "--repo", "code")["problems"]
    assert any(each["path"] == "Queue.md" and "git lacks" in str(each) for each in problems)
