from tests.world import note


def findings(world):
    return [(row["rule"], row["path"]) for row in world.json("lint")["findings"]]


def test_types_and_statuses_of_ones_own(world):
    world.vault.commit({"a.md": note(type="meeting", status="In Review", tags="[next]")})
    assert [rule for rule, _ in findings(world)] == ["unknown-status", "unknown-type"]
    assert "`types`" in world.run("new", "Kickoff", "--type", "meeting", exit_code=2).stderr
    world.vault.commit({".stilltrue.toml": 'types = "Meeting"\nstatuses = ["in review"]'})
    world.run("new", "Kickoff", "--type", "MEETING")
    assert world.vault.properties("Kickoff.md")["type"] == "meeting"
    world.vault.commit({"Templates/meeting template.md": "## Present\n", "b.md": note(tags="[next]")})
    world.run("new", "Retrospective", "--type", "meeting")
    assert "## Present" in world.vault.read("Retrospective.md")
    world.run("migrate", "tags", "--status", "next", "in review", "--apply")
    assert world.vault.properties("b.md")["status"] == "in review"
    assert findings(world) == []


def test_no_project_tag_is_asked_for_where_there_is_no_project(world):
    world.vault.commit({"a.md": note(type="decision")})
    assert findings(world) == []
    assert "no project" not in world.run("new", "Retry twice").stderr
    world.vault.commit({"Retry twice.md": None, "b.md": note(tags="[project/feed]")})
    assert findings(world) == [("missing-project-tag", "a.md")]


def test_migrate_refs_is_asked_for_only_where_it_would_act(world):
    notes = {"can.md": note(repo="code", body="`a.py:2`"), "cannot.md": note(repo="code", body="`gone.py:2`")}
    world.code.commit({"a.py": "def run():\n    return 1\n"}, day="2024-01-01")
    world.vault.commit(notes)
    assert findings(world) == [("unanchored-reference", "can.md")]
    world.run("migrate", "refs", "--apply")
    assert findings(world) == []


def test_a_record_needs_no_anchor(world):
    world.code.commit({"a.py": "def run():\n    return 1\n"}, day="2024-01-01")
    cites = {"repo": "code", "body": "`a.py:2`"}
    world.vault.commit(
        {
            "plans/guessed.md": note(**cites),
            "said.md": note(record="true", **cites),
            "plans/living.md": note(record="false", **cites),
        }
    )
    assert findings(world) == [("unanchored-reference", "plans/living.md")]
