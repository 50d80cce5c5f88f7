import shutil

import pytest

from stilltrue.prose import audit
from tests.prose.story import doubts, kinds, tell
from tests.world import Folder, World

BEFORE = {"src/queue.rs": "fn drain_all() { work(); }\nfn push_one() { rest(); }\n"}
AFTER = {"src/queue.rs": "fn push_one() { rest(); }\n"}
TEXT = "# Queue\n\nIt is quick. Call `drain_all` at the\nend of the day. Then rest.\n"
GONE = [("gone", "drain_all", None)]


def test_a_doubt_comes_with_its_proof_and_nothing_is_written(world):
    commit = tell(world, BEFORE, TEXT, AFTER)
    contents = world.vault.contents()
    [note] = world.json("audit", exit_code=1)["notes"]
    [doubt] = note["doubts"]
    assert (note["path"], note["record"]) == ("Note.md", False)
    assert doubt | {"id": ""} == {
        "id": "",
        "kind": "gone",
        "firm": True,
        "line": 3,
        "end_line": 3,
        "text": "drain_all",
        "sentence": "Call `drain_all` at the end of the day.",
        "now": "`drain_all` is gone from the code",
        "replacement": None,
        "fix": None,
        "repo": "code",
        "commit": commit,
        "day": "2025-02-01",
        "subject": "Rework it",
        "merge": None,
        "supersede": False,
        "form": None,
    }
    assert world.run("audit", exit_code=1).stdout.splitlines()[:4] == [
        f"code {commit[:7]} 2025-02-01 Rework it",
        "  Note.md:3",
        "    Call »drain_all« at the end of the day.",
        "    gone: `drain_all` is gone from the code",
    ]
    assert "Note.md,line=3,title=gone::" in world.run("audit", "--github", exit_code=1).stdout
    assert world.vault.contents() == contents


def test_a_bom_and_crlf_change_nothing(world):
    tell(world, BEFORE, ("\ufeff" + TEXT.replace("\n", "\r\n")).encode(), AFTER)
    assert [(each["line"], each["sentence"]) for each in doubts(world)] == [
        (3, "Call `drain_all` at the end of the day.")
    ]


def test_records_are_shown_only_with_all(world):
    tell(world, BEFORE, TEXT, AFTER, path="plans/Queue.md")
    assert world.json("audit", exit_code=0)["notes"] == []
    assert [note["record"] for note in world.json("audit", "--all", exit_code=1)["notes"]] == [True]


def test_an_id_survives_edits_and_a_move_and_can_be_dismissed(world):
    tell(world, BEFORE, TEXT, AFTER)
    [doubt] = doubts(world)
    text = "New.\n\n" + TEXT.replace("Call", "Always call")
    world.vault.commit({"Note.md": None, "jobs/Queue.md": text}, day="2025-03-01")
    assert [each["id"] for each in doubts(world)] == [doubt["id"]]
    world.vault.write({"jobs/Queue.md": f"---\ndismissed:\n  - v1:{doubt['id']}\n---\n{text}"})
    assert "1 dismissed" in world.run("audit", exit_code=0).stderr


def test_what_was_written_after_the_change_is_no_doubt(world):
    tell(world, BEFORE, "Nothing yet.\n", AFTER)
    world.vault.commit({"Note.md": TEXT}, day="2025-02-02")
    world.vault.write({"Draft.md": TEXT})
    assert kinds(world) == []


def test_a_note_may_be_committed_a_day_before_its_code(world):
    tell(world, {"README": "Soon.\n"}, TEXT, {})
    world.code.git("reset", "-q", "--hard", "HEAD^")
    world.code.commit(BEFORE, day="2025-01-11")
    world.code.commit(AFTER, day="2025-02-01")
    assert kinds(world) == GONE


def test_a_removal_on_a_branch_counts_once_merged_and_names_the_branchs_commit(world):
    tell(world, BEFORE, TEXT, {})
    world.code.git("switch", "-qc", "topic")
    world.code.commit(AFTER, message="Drop the drain", day="2025-02-02")
    assert kinds(world) == []
    world.code.git("switch", "-q", "-")
    world.code.git("merge", "-q", "--no-ff", "-m", "Merge", "topic", day="2025-02-03")
    assert [each["subject"] for each in doubts(world)] == ["Drop the drain"]


def test_touched_is_shown_on_request_and_fails_nothing(world):
    tell(world, BEFORE, TEXT, {"src/queue.rs": BEFORE["src/queue.rs"].replace("work", "play")})
    assert kinds(world) == []
    [note] = world.json("audit", "--touched", exit_code=0)["notes"]
    assert [(each["line"], each["symbol"], each["subject"]) for each in note["touched"]] == [
        (3, "drain_all", "Rework it")
    ]


def test_each_note_is_held_to_its_own_repo(world):
    other = Folder(world.path / "repos" / "feed").init()
    other.commit({"src/queue.rs": BEFORE["src/queue.rs"] + "fn read_feed() {}\n"}, day="2025-01-01")
    tell(world, BEFORE, TEXT, AFTER, path="projects/code/Queue.md")
    notes = {"projects/feed/Queue.md": TEXT, "Either.md": TEXT, "Feed.md": TEXT + "`read_feed` too.\n"}
    world.vault.commit(notes, day="2025-01-12")
    assert [note["path"] for note in world.json("audit")["notes"]] == ["projects/code/Queue.md"]
    assert kinds(world, "--project", "feed") == []


class TestWithoutHistory:
    def unknown(self, world, exit_code=0):
        answer = world.json("audit", exit_code=exit_code)
        assert answer["notes"] == []
        return " ".join(answer["unknown"])

    def test_no_git(self, world):
        tell(world, BEFORE, TEXT, AFTER)
        shutil.rmtree(world.vault.path / ".git")
        assert "neither git nor a `date`" in self.unknown(world, 2)

    def test_an_import_and_then_a_date(self, world):
        world.code.commit(BEFORE, day="2025-01-01")
        world.code.commit(AFTER, day="2025-02-01")
        world.vault.commit({"Note.md": TEXT}, day="2025-03-01")
        assert "came with an import" in self.unknown(world)
        world.vault.write({"Note.md": "---\ndate: 2025-01-10\n---\n" + TEXT})
        assert kinds(world) == GONE

    def test_a_shallow_clone(self, world):
        tell(world, BEFORE, TEXT, AFTER)
        clone = world.code.clone(world.path / "ci" / "repos" / "code", "--depth=1")
        assert "git fetch --unshallow" in self.unknown(World(world.path / "ci", world.vault, clone), 2)

    def test_an_absent_repo(self, world):
        tell(world, BEFORE, "---\nrepo: feed\n---\n" + TEXT, AFTER)
        assert "feed is not on this machine" in self.unknown(world, 2)

    def test_no_code_repo_is_named(self, world):
        tell(world, BEFORE, TEXT, AFTER)
        shutil.rmtree(world.code.path)
        assert "--repos" in self.unknown(world, 2)
        world.vault.commit({".stilltrue.toml": "prose = true\n", ".github/workflows/ci.yml": "on: push\n"})
        assert "--repos" in self.unknown(world, 2)

    def test_a_damaged_repo_does_not_stop_the_others(self, world):
        tell(world, BEFORE, TEXT, AFTER)
        feed = Folder(world.path / "repos" / "feed").init()
        feed.commit({"src/feed.rs": "fn read_feed() {}\n"})
        tree = feed.git("rev-parse", "HEAD:src")
        (feed.path / ".git" / "objects" / tree[:2] / tree[2:]).unlink()
        assert kinds(world) == GONE
        assert "git fsck" in world.json("audit")["unknown"][0]

    def test_an_absent_blob(self, world):
        tell(world, BEFORE, "---\nrepo: code\n---\n" + TEXT, AFTER)
        blob = world.code.git("rev-parse", "HEAD:src/queue.rs")
        (world.code.path / ".git" / "objects" / blob[:2] / blob[2:]).unlink()
        assert "git lacks a version of src/queue.rs" in self.unknown(world, 2)


class TestLaterRuns:
    @pytest.fixture
    def tried(self, monkeypatch):
        paths, limit_of = [], audit.limit_of

        def noted(context):
            paths.append(context.note.path)
            return limit_of(context)

        monkeypatch.setattr(audit, "limit_of", noted)
        return paths

    def test_only_the_notes_that_a_commit_bears_on_are_read_again(self, world, tried):
        tell(world, {**BEFORE, "src/feed.rs": "fn read_feed() {}\n"}, TEXT, {})
        world.vault.commit({"Feed.md": "`read_feed` reads.\n"}, day="2025-02-02")
        assert kinds(world) == []
        tried.clear()
        world.code.commit(AFTER, day="2025-03-01")
        assert (kinds(world), tried) == (GONE, ["Note.md"])
        assert (kinds(world), tried) == (GONE, ["Note.md"])

    def test_our_marks_move_a_doubt_down_and_have_no_note_read_again(self, world, tried):
        tell(world, BEFORE, TEXT, AFTER)
        world.vault.commit({".stilltrue.toml": "prose = true\n"})
        [before] = doubts(world)
        world.run("reconcile")
        text, [after] = world.vault.read("Note.md"), doubts(world)
        lower = text.count("\n") - TEXT.count("\n")
        assert lower > 0
        assert after == before | {"line": 3 + lower, "end_line": 3 + lower}
        assert world.json("status")["stale"] == 1
        assert tried.count("Note.md") == 1

    def test_a_repair_is_in_its_place_after_the_frontmatter_has_grown(self, world, tried):
        text = "---\ntags: a\n---\nSee `src/queue.rs`.\n"
        tell(world, BEFORE, text, {"src/queue.rs": None, "src/line.rs": BEFORE["src/queue.rs"]})
        assert len(doubts(world)) == 1
        world.vault.commit({"Note.md": (text := text.replace("tags", "owner: me\ntags"))})
        world.run("migrate", "prose", "--apply")
        assert (world.vault.read("Note.md"), tried.count("Note.md")) == (text.replace("queue", "line"), 1)

    def test_a_name_that_comes_back_or_a_rewritten_branch_clears_the_doubt(self, world):
        tell(world, BEFORE, TEXT, AFTER)
        assert kinds(world) == GONE
        world.code.commit({"src/other.rs": "fn drain_all() {}\n"}, day="2025-03-01")
        assert kinds(world) == []
        world.code.git("reset", "-q", "--hard", "HEAD^")
        assert kinds(world) == GONE


@pytest.mark.parametrize(
    ("above", "is_doubted"),
    [
        ("---\nrepo: code\n# History of this note\n---\n", True),
        ("# Queue\n\n```sh\n# Before you start\nmake\n```\n\n", True),
        ("# Removed\n\n```sh\n# then build\nmake\n```\n\n", False),
        ("\ufeff# Removed\r\n\r\n#queue\r\n\r\n", False),
    ],
)
def test_only_a_real_heading_tells_that_its_section_is_past(world, above, is_doubted):
    text = f"{above}Call `drain_queue`.\n".encode()
    tell(world, {"q.py": "def drain_queue():\n    pass\n"}, text, {"q.py": "x = 1\n"})
    assert bool(kinds(world)) == is_doubted


def test_many_notes_in_a_vault_with_no_commit(world):
    world.code.commit({"q.py": "def drain_all():\n    return 1\n"})
    world.vault.write({f"{number}.md": "We call `drain_all()`.\n" for number in range(100)})
    assert world.json("audit", exit_code=2)["notes"] == []


@pytest.mark.parametrize(("others", "is_tied"), [(3, True), (4, False)])
def test_a_note_with_no_repo_is_about_one_that_had_a_quarter_of_its_names(world, others, is_tied):
    names = ", ".join(f"`other_name{number}`" for number in range(others))
    tell(world, {"q.py": "def drain_all():\n    pass\n"}, f"Call `drain_all`, {names}.\n", {"q.py": ""})
    assert bool(doubts(world)) == is_tied
