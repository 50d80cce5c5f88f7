import pytest

from stilltrue.vault.note import parse_note
from tests.migrate.vaults import messy_vault


def migrated(world, text, *flags, path="notes/n.md"):
    """The note after the migration, and what was skipped. A second run must change nothing."""
    tagged = "---\ntags: [project/{}]\n---\n"
    world.vault.commit(
        {
            path: text.encode(),
            "Projects/api/i.md": tagged.format("api"),
            "Projects/Market Feed/i.md": tagged.format("market-feed"),
        }
    )
    skipped = world.json("migrate", "tags", *flags, "--apply", exit_code=0)["skipped"]
    assert world.json("migrate", "tags", *flags)["changes"] == []
    return world.vault.read(path), [item["reason"] for item in skipped]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("tags: [2025, api] # mine", "tags: [2025, project/api] # mine"),
        ("tags:\n  -\n  - API\n  - rust", "tags:\n  -\n  - project/api\n  - rust"),
        ("tags: api, b", "tags: project/api, b"),
        ("Tags: '#market_feed b'", "Tags: '#project/market-feed b'"),
        ("tags: [api, x, project/api, x]", "tags: [x, project/api, x]"),
        ("tags: [project-api, project/market_feed]", "tags: [project/api, project/market-feed]"),
        ("tags: [api/auth, apis]", "tags: [api/auth, apis]"),
        ("project: Billing", "project: Billing\ntags:\n  - project/Billing"),
        ("tags: [a, status/outdated]", "tags: [a]\nstatus: stale"),
        ("status: active\ntags:\n  - status/obsolete", "status: deprecated\ntags: []"),
        ("status: Draft\ntags: status/wip, b", "status: Draft\ntags: b"),
    ],
)
def test_frontmatter(world, before, after):
    assert migrated(world, f"---\n{before}\n---\n") == (f"---\n{after}\n---\n", [])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Text", "---\ntags:\n  - project/api\n---\nText"),
        ("---\ntags:\n---\n", "---\ntags:\n  - project/api\n---\n"),
        ("---\ntags: rust\n---\n", "---\ntags:\n  - rust\n  - project/api\n---\n"),
        ("---\ntags: a, b\n---\n", "---\ntags: a, b, project/api\n---\n"),
        ("---\ntags: [project/market-feed]\n---\n", "---\ntags: [project/market-feed]\n---\n"),
        ("#project/api", "#project/api"),
    ],
)
def test_a_missing_project_tag_comes_from_the_folder(world, before, after):
    assert migrated(world, before, path="Projects/api/deep/n.md") == (after, [])


def test_another_projects_name_may_be_a_topic(world):
    text, [reason] = migrated(world, "---\ntags: [market-feed]\n---\n", path="Projects/api/n.md")
    assert text == "---\ntags: [market-feed, project/api]\n---\n" and "--rename market-feed" in reason


def test_project_folders_elsewhere(world):
    assert "project/Billing" in migrated(world, "", "--projects-in", "work", path="work/Billing/n.md")[0]


def test_a_rename_takes_nested_tags_and_the_body_and_nothing_else(world):
    kept = "`#old` [[N #old]] [a](n#old) x.test/#old #older #api\n\n```\n#old\n```\n"
    text = "---\ntags: [OLD/a]\n---\n#old, **#old/b**\r\n" + kept
    after, _ = migrated(world, text, "--rename", "#old", "old/new")
    assert after == "---\ntags: [old/new/a]\n---\n#old/new, **#old/new/b**\r\n" + kept


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("A\n#status/outdated\nB", "A\nB"),
        ("#status/outdated #a\r\nB", "#a\r\nB"),
        ("#api #status/outdated #b #status/stale\n", "#project/api #b\n"),
    ],
)
def test_a_status_tag_on_a_line_of_tags(world, before, after):
    assert migrated(world, f"---\n---\n{before}")[0] == f"---\nstatus: stale\n---\n{after}"


def test_any_tag_can_become_a_status(world):
    text, _ = migrated(world, "---\ntags: [done, api]\n---\n", "--status", "done", "archived")
    assert text == "---\ntags: [api]\nstatus: archived\n---\n"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("---\ntags: [status/done]\n---\n", "no known status"),
        ("---\ntags: [status/wip, status/outdated]\n---\n", "several statuses"),
        ("---\nstatus: superseded\ntags: [status/outdated]\n---\n", "disagree"),
        ("---\nstatus: stale\nstale_reason: renamed\ntags: [status/outdated]\n---\n", "review queue"),
        ("Mark old notes with #status/outdated.", "among other text"),
        ("---\nauthor: @sam\n---\n#api", "not valid YAML"),
    ],
)
def test_what_is_in_doubt_is_skipped(world, text, reason):
    after, [given] = migrated(world, text)
    assert after == text and reason in given


@pytest.mark.parametrize(
    "flags",
    [
        ("--rename", "a", "two words"),
        ("--rename", "a", "2025"),
        ("--rename", "a", "b", "--rename", "b", "c"),
        ("--status", "a", "finished"),
        ("--projects-in", "absent"),
    ],
)
def test_bad_arguments(world, flags):
    assert world.run("migrate", "tags", *flags, exit_code=2).stderr.startswith("Error: ")


@pytest.mark.long
def test_in_a_messy_vault_every_note_ends_with_its_projects_tag(world):
    before = messy_vault(0.1)
    world.vault.commit(before)
    world.run("migrate", "tags", "--apply")
    assert "project-tag" not in world.run("lint", exit_code=None).stdout
    for path, data in world.vault.contents().items():
        if path.endswith(".md"):
            note = parse_note(path, data)
            assert set(note.tags) - {"rust"} == {f"project/{path.split('/')[1]}"}
            assert (note.status == "stale") == (b"status/outdated" in before[path])
            assert note.body == parse_note(path, before[path]).body


@pytest.mark.parametrize(
    ("parent", "tag", "flag"), [("", "api", "."), ("My work/", "project/api", "'My work'")]
)
def test_folders_that_may_be_projects_are_named_with_their_flag(world, parent, tag, flag):
    world.vault.commit({f"{parent}api/n.md": f"---\ntags: [{tag}]\n---\n", f"{parent}web/n.md": "Text"})
    [warning] = world.json("migrate", "tags")["warnings"]
    assert f"--projects-in {flag}:" in warning and warning.endswith(f"\n  {parent}web")
    assert world.json("migrate", "tags", "--projects-in", flag.strip("'"))["warnings"] == []


def test_bases_and_queries_that_name_a_changed_tag_are_listed(world):
    world.vault.commit(
        {
            "projects/api/a.md": "---\ntags: [api, rust, status/wip]\n---\n",
            "Api.base": 'filters:\n  and:\n    - file.hasTag("rust", "API")\n    - project == "api"\n'
            '    - file.hasTag("status")\n',
            "Query.md": "```query\ntag:api tag:#rust\n```\n\n```dataview\nLIST FROM #status/wip\n```\n",
        }
    )
    [warning] = world.json("migrate", "tags")["warnings"]
    places = ["Api.base:3: `API`", "Api.base:5: `status`", "Query.md:2: `api`", "Query.md:6: `status/wip`"]
    assert warning.split("\n  ")[1:] == places


def test_a_note_that_only_a_bare_tag_ties_to_a_project_is_listed(world):
    notes = {"projects/api/a.md": "#api", "Clippings/REST.md": "#api", "Meant.md": "#project-api"}
    world.vault.commit(notes)
    [warning] = world.json("migrate", "tags")["warnings"]
    assert warning.split("\n  ")[1:] == ["Clippings/REST.md"]


@pytest.mark.parametrize(
    "link", ["[[n#Start old]]", "[t](n.md#start-old)", "[t](n.md#Start%20old)", "![[n#Top#Start old|label]]"]
)
@pytest.mark.parametrize("heading", ["## Start #old", "> ## Start #old", "Start\n#old\n---"])
def test_a_tag_stays_in_a_heading_that_a_link_leads_to(world, heading, link):
    world.vault.write({"other.md": link})
    text, skipped = migrated(world, f"# Top\n\n{heading}\n\n## End #old\n\n#old\n", "--rename", "old", "new")
    assert text == f"# Top\n\n{heading}\n\n## End #new\n\n#new\n"
    assert len(skipped) == 1
    assert "#old is in a heading that links lead to" in skipped[0]
