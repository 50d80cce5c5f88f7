from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stilltrue.authoring.new import NearDuplicateError, plan_new
from stilltrue.cache import Cache
from stilltrue.errors import StilltrueError
from stilltrue.vault.markdown.link_syntax import text_links
from stilltrue.vault.note import TYPES, parse_note
from stilltrue.vault.vault import Vault
from tests.world import note

TODAY = date.today().isoformat()
FEED = {"tags": "[project/market-feed]"}


def vault_of(world, files):
    world.vault.write(files)
    return Vault(world.vault.path, Cache())


@pytest.mark.parametrize("note_type", TYPES)
def test_each_type_gives_one_commit_of_a_note_that_passes_lint(world, note_type):
    printed = world.run("new", "Cap: each drain?", "--type", note_type, "--project", "feed").stdout
    assert Path(printed.strip()) == world.vault.path / "Cap each drain.md"
    assert world.vault.properties("Cap each drain.md") == {
        "title": "Cap: each drain?",
        "type": note_type,
        "project": "feed",
        "status": "active",
        "date": TODAY,
        "updated": TODAY,
        "tags": ["project/feed", f"type/{note_type}"],
    }
    assert f"\ndate: {TODAY}\n" in world.vault.read("Cap each drain.md")
    assert not list(text_links(world.vault.read("Cap each drain.md")))
    assert world.vault.git("status", "--porcelain") == ""
    world.run("lint")


def test_stops_at_a_near_duplicate_until_forced(world):
    world.vault.commit({"x/Cap each drain at 100 items.md": note(status="deprecated")})
    refusal = world.run("new", "Cap drains at 200 items", exit_code=2).stderr
    assert "x/Cap each drain at 100 items.md (deprecated)" in refusal and "--force" in refusal
    assert "+title: Cap drains" in world.run("new", "Cap drains at 200 items", "--force", "--dry-run").stdout
    assert len(world.vault.contents()) == 1
    assert world.json("new", "Cap drains at 200 items", "--force")["path"] == "Cap drains at 200 items.md"
    before = world.vault.contents()
    assert "exists already" in world.run("new", "cap DRAINS at 200 items", "--force", exit_code=2).stderr
    assert world.vault.contents() == before


def test_what_counts_as_similar(world):
    vault = vault_of(
        world,
        {
            "a/Deploy runbook.md": note(aliases="[Ship it]", **FEED),
            "a/Handover 2026-09-01.md": note(**FEED),
        },
    )
    for title in ("Runbook for deploys", "Ship it", "Deploy runbook 2026-09-07"):
        with pytest.raises(NearDuplicateError) as raised:
            plan_new(vault, title, "runbook", "Market_Feed")
        assert [similar.path for similar in raised.value.notes] == ["a/Deploy runbook.md"]
    assert plan_new(vault, "Handover 2026-09-02", "reference").changes
    # A second `Deploy runbook.md` would capture links to the first.
    assert plan_new(vault, "Deploy runbook", "runbook", "api").changes[0].path == "api Deploy runbook.md"


@pytest.mark.parametrize(
    ("note_type", "project", "folder", "expected"),
    [
        ("decision", "Market Feed", None, "Projects/market_feed/adr"),
        ("runbook", "market-feed", None, "Projects/market_feed"),
        ("runbook", "fresh", None, "Projects/fresh"),
        ("runbook", None, None, "Inbox"),
        ("runbook", None, "projects\\Market_Feed/ops/", "Projects/market_feed/ops"),
    ],
)
def test_the_folder(world, note_type, project, folder, expected):
    files = {
        "Projects/market_feed/adr/One.md": note(type="decision", **FEED),
        ".obsidian/app.json": '{"newFileLocation": "folder", "newFileFolderPath": "Inbox"}',
    }
    path, _, data = plan_new(vault_of(world, files), "Two", note_type, project, folder).changes[0]
    assert path == f"{expected}/Two.md"
    assert (b"project/market-feed" in data) == ("market_feed" in expected)


@pytest.mark.parametrize("folder", ["../out", "/etc", ".git/hooks", ".obsidian", "Templates", "link"])
def test_refuses_a_folder_where_no_note_belongs(world, folder):
    (world.vault.path / "link").symlink_to(world.code.path)
    with pytest.raises(StilltrueError, match=folder):
        plan_new(vault_of(world, {}), "Two", "decision", folder=folder)


def test_the_vaults_own_template_wins(world):
    template = "---\ncreated: {{date}} # mine\nowner: ops\n---\n# {{title}}\n{{date:[year] YYYY}} {{other}}\n"
    vault = vault_of(world, {"Templates/Runbook.md": template, "Templates/decision.md": "<% script %>"})
    made = parse_note("a.md", plan_new(vault, "A: b", "runbook").changes[0].new)
    assert made.body == f"# A: b\nyear {TODAY[:4]} {{{{other}}}}\n"
    assert [made.get(key) for key in ("created", "owner", "type", "title")] == [
        TODAY,
        "ops",
        "runbook",
        "A: b",
    ]
    assert b"## Context" in plan_new(vault, "A", "decision").changes[0].new


def test_what_tools_wrote_about_the_template_is_not_copied(world):
    template = (
        "---\npermalink: templates/decision\nUID: 7\ndate created: 2020-01-01\nupdated: 2020-01-02\n"
        'aliases: [Decision template, "ADR {{title}}"]\nslug: "{{title}}"\nid:\nowner: ops\n---\n'
    )
    vault = vault_of(world, {"Templates/decision template.md": template})
    made = parse_note("a.md", plan_new(vault, "A", "decision").changes[0].new)
    assert made.properties.keys().isdisjoint({"permalink", "UID", "date created"})
    assert [made.word(key) for key in ("updated", "slug", "owner")] == [TODAY, "A", "ops"]
    assert made.aliases == ["ADR A"] and "id" in made.properties


def test_a_title_in_another_encoding_is_refused(world):
    assert "title is not UTF-8" in world.run("new", "caf\udce9", exit_code=2).stderr


def test_a_body_takes_the_templates_place(world):
    vault = vault_of(world, {})
    assert plan_new(vault, "A", "decision", body="Text.").changes[0].new.endswith(b"\n---\nText.\n")
    with pytest.raises(StilltrueError, match="without frontmatter"):
        plan_new(vault, "A", "decision", body=note())


@pytest.mark.long
@given(title=st.text(st.sampled_from("ab1 \n\"'\\/:#|[]{}.-é%") | st.characters(codec="utf-8"), max_size=300))
def test_any_title_reads_back_and_can_be_linked(tmp_path, title):
    try:
        path, _, data = plan_new(Vault(tmp_path, Cache()), title, "decision").changes[0]
    except StilltrueError as error:
        assert "No file name" in str(error) or ("\0" in title and "not UTF-8 text" in str(error))
        return
    made = parse_note(path, data)
    assert made.get("title") == " ".join(title.split())
    assert "/" not in path and path[0] != "." and len(path.encode()) < 255
    assert [link.target for link in text_links(f"[[{made.name}]]")] == [made.name]


def test_another_figure_reopens_a_decision_but_not_a_series(world):
    world.vault.write({"Cap drains at 100.md": note(type="decision"), "Sprint 12 review.md": note()})
    assert "Cap drains at 100.md" in world.run("new", "Cap drains at 500", exit_code=2).stderr
    world.run("new", "Sprint 13 review")


def test_the_project_is_the_one_that_you_are_in(world, monkeypatch):
    world.vault.write({"projects/feed/LOG.md": "", "projects/code/LOG.md": ""})
    assert "no project" in world.run("new", "Somewhere else").stderr
    monkeypatch.chdir(world.vault.path / "projects/feed")
    assert world.json("new", "In the vault")["path"] == "projects/feed/In the vault.md"
    monkeypatch.chdir(world.code.path)
    assert "no project" not in world.run("new", "Beside the source").stderr
    assert world.vault.properties("projects/code/Beside the source.md")["project"] == "code"
    assert world.json("new", "Told so", "--project", "feed")["path"] == "projects/feed/Told so.md"


@pytest.mark.parametrize(
    ("title", "name"), [("Aux", "Aux note"), ("nul.rs", "nul note.rs"), ("Cons", "Cons")]
)
def test_no_name_is_a_device_on_windows(world, title, name):
    assert world.json("new", title)["path"] == f"{name}.md"
