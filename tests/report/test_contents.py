import pytest

from tests.report.scene import build, data_of, write
from tests.world import World, note


@pytest.mark.parametrize(
    ("level", "present"),
    [("none", []), ("commits", ["In the subject"]), ("diff", ["In the subject", "in the diff"])],
)
def test_what_evidence_leaves_out_is_not_in_the_file(world, level, present):
    build(world).vault.write({".stilltrue.toml": f'evidence = "{level}"'})
    page = write(world).read_text()
    assert [text for text in ("In the subject", "in the diff") if text in page] == present
    assert (world.code.git("rev-parse", "--short", "HEAD") in page) == (level != "none")
    assert "hunter2" not in page and str(world.path) not in page
    assert "in the diff" in write(world, "--evidence", "diff").read_text()


def test_the_same_state_gives_the_same_bytes_and_the_vault_is_left_alone(world):
    before = build(world).vault.contents()
    assert write(world).read_bytes() == write(world).read_bytes()
    assert world.vault.contents() == before


def test_a_note_is_never_overwritten(world):
    world.vault.write({"a.md": "Mine.\n"})
    (world.path / "link.html").symlink_to(world.vault.path / "a.md")
    for file in (world.vault.path / "a.md", world.path / "link.html"):
        assert "no HTML file" in world.run("report", "--output", str(file), exit_code=2).stderr
    assert world.vault.read("a.md") == "Mine.\n"


@pytest.mark.parametrize(
    "stale",
    [b"status: stale", b'Status: "Stale"\r', b"status:\n  - stale", b"{type: runbook, status: stale}"],
)
def test_the_trend_counts_marks_and_not_words_in_a_vault_inside_a_repo(tmp_path, stale):
    world = World(tmp_path)
    repo, world.vault = world.vault, type(world.vault)(world.vault.path / "döcs")
    marked = b"---\n" + stale + b"\n---\n"
    repo.commit({"README.md": marked}, day="2024-06-01")
    repo.commit({"döcs/a/x.md": note(), "döcs/a/words.md": "status: stale\n"}, day="2025-01-01")
    repo.commit({"döcs/a/x.md": marked, "döcs/b/é.md": marked, "döcs/.trash/z.md": marked}, day="2025-01-02")
    repo.commit({"döcs/b/é.md": None}, day="2025-01-03")
    repo.commit({"döcs/a/x.md": note()}, day="2025-01-04")
    trend = data_of(write(world, "--as-of", "2025-01-04"), "summary")["trend"]
    assert [(point["day"][-1], point["stale"]) for point in trend] == [
        ("1", {}),
        ("2", {"a": 1, "b": 1}),
        ("3", {"a": 1}),
        ("4", {}),
    ]


def test_the_trend_has_its_projects_in_an_order_that_no_hash_decides(world):
    world.vault.commit({f"{name}/x.md": note(status="stale") for name in "abcdefgh"}, day="2025-01-01")
    assert "".join(data_of(write(world), "summary")["trend"][0]["stale"]) == "abcdefgh"


def test_a_doubt_enters_the_trend_with_its_commit(world):
    trend = data_of(write(build(world)), "summary")["trend"]
    assert len(trend) <= 33 and trend[0]["day"] == "2025-01-02"
    assert all(bool(point["doubted"]) == (point["day"] >= "2025-02-01") for point in trend)
    assert (trend[-1]["stale"], trend[-1]["doubted"]) == ({"feed": 1}, {"feed": 1})
