import json

import pytest

from tests.world import note

BASE = "views:\n  - type: table\n    name: Stale\n"
QUEUE = [
    {"path": "z.md", "status": "stale", "reason": "renamed", "since": "2026-01-02", "project": "market-feed"},
    {"path": "a.md", "status": "stale", "reason": "code_changed", "since": "2026-02-01", "project": "web"},
    {"path": "by hand.md", "status": "stale", "reason": None, "since": None, "project": None},
]
QUEUE = [row | {"quote": None, "record": False} for row in QUEUE]


@pytest.fixture(autouse=True)
def notes(world):
    world.vault.write(
        {
            "a.md": note(
                status="stale", stale_reason="code_changed", stale_since="2026-02-01", project="web"
            ),
            "z.md": note(
                status="stale", stale_reason="renamed", stale_since="2026-01-02", tags="[project/market-feed]"
            ),
            "by hand.md": note(status="Stale"),
            "fine.md": note(),
            "Templates/t.md": note(status="stale"),
            "Stale notes.base": BASE,
        }
    )


def rows(*paths):
    return json.dumps([{"path": path, "Note": "x", "Reason": None} for path in paths], indent=2) + "\n"


def test_the_longest_stale_comes_first(world):
    assert world.json("queue", exit_code=0) == {
        "schema": 1,
        "backend": "builtin",
        "notes": QUEUE,
        "problems": [],
    }
    result = world.run("queue")
    assert result.stdout.splitlines()[0] == "z.md\trenamed\t2026-01-02\tmarket-feed"
    assert "3 stale notes, builtin backend" in result.stderr


def test_project(world):
    assert world.json("queue", "--project", "Market_Feed")["notes"] == QUEUE[:1]


def test_the_app_answers_through_the_base_wherever_it_lies(world, app):
    world.vault.write({"Stale notes.base": None, "views/Stale notes.base": BASE})
    app.reply("base:query", rows(), rows("a.md", "by hand.md", "Templates/t.md", "z.md"))
    queue = world.json("queue")
    assert (queue["backend"], queue["notes"]) == ("obsidian", QUEUE)
    assert app.calls[-1][1:] == ["base:query", "path=views/Stale notes.base", "view=Stale", "format=json"]


@pytest.mark.parametrize(
    ("reply", "said"), [("[]\n", "is broken"), ("Error: View not found: Stale\n", "View not found")]
)
def test_a_broken_base_is_never_an_empty_queue(world, app, reply, said):
    app.reply("base:query", reply)
    assert said in world.run("queue", "--backend", "obsidian", exit_code=2).stderr
    result = world.run("queue", "--json")
    assert said in result.stderr
    assert (json.loads(result.stdout)["backend"], json.loads(result.stdout)["notes"]) == ("builtin", QUEUE)


def test_an_empty_queue(world, app):
    world.vault.write(dict.fromkeys(["a.md", "z.md", "by hand.md"]))
    app.reply("base:query", "[]\n")
    assert world.json("queue", "--backend", "obsidian", exit_code=0)["notes"] == []


def test_a_stale_note_that_the_base_hides_is_named(world, app):
    app.reply("base:query", rows("a.md", "z.md"))
    assert "by hand.md" in world.run("queue").stderr


def test_a_missing_base(world, app):
    world.vault.write({"Stale notes.base": None})
    assert "stilltrue init" in world.run("queue", "--backend", "obsidian", exit_code=2).stderr


def test_an_unreadable_note_is_not_passed_over_in_silence(world):
    world.vault.write({"bad.md": note(status="stale", owner="@sam")})
    assert "bad.md:3" in world.run("queue").stderr


def test_a_project_is_known_by_its_folder_and_among_several(world):
    world.vault.write(
        {"projects/api/x.md": note(status="stale"), "both.md": note(status="stale", project="[web, API]")}
    )
    found = world.json("queue", "--project", "api")["notes"]
    assert [(row["path"], row["project"]) for row in found] == [
        ("both.md", "web"),
        ("projects/api/x.md", "api"),
    ]


def test_a_mistyped_project_is_not_a_clean_one(world):
    world.vault.write({"clean.md": note(project="clean")})
    assert "No note has the project `wbe`" in world.run("queue", "--project", "wbe").stderr
    assert "No note has" not in world.run("queue", "--project", "clean").stderr
