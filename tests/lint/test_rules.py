import pytest

from stilltrue.cache import Cache
from stilltrue.lint.rules import RULES, lint_vault
from stilltrue.vault.vault import Vault
from tests.world import Folder, note

A, B, C = '"[[A]]"', '"[[B]]"', '"[[C]]"'
FEED = {"tags": "[project/feed]"}


def found(tmp_path, files):
    Folder(tmp_path).write(files)
    return [f"{rule} {path}:{line}" for rule, path, line, _ in lint_vault(Vault(tmp_path, Cache()))]


FAULTS = [
    ({"a.md": "---\nok: 1\nauthor: @sam\n---\n"}, "invalid-frontmatter a.md:3"),
    ({"a.md": b"caf\xe9"}, "invalid-frontmatter a.md:1"),
    ({"a.md": note("a.rs", verified="2026-13-45")}, "invalid-frontmatter a.md:3"),
    ({"a.md": note(type="desicion")}, "unknown-type a.md:3"),
    ({"a.md": b'\xef\xbb\xbf---\r\na: 1\r\n"Status": wip\r\n---\r\n'}, "unknown-status a.md:3"),
    ({"a.md": "## Relations\n- depends_on [[X]]\n- blocks [[X]]\n"}, "unknown-relation a.md:3"),
    ({"a.md": "Text.\n\n- blocked_by [[X]]\n"}, "unknown-relation a.md:3"),
    ({"A.md": note(), "B.md": note(supersedes=A)}, "one-sided-supersession B.md:3"),
    ({"A.md": note(status="superseded"), "B.md": "- supersedes [[A]]"}, "one-sided-supersession B.md:1"),
    ({"A.md": note(status="superseded", superseded_by=B), "B.md": ""}, "one-sided-supersession A.md:3"),
    ({"A.md": note(superseded_by=B), "B.md": note(supersedes=A)}, "one-sided-supersession A.md:3"),
    ({"A.md": note(supersedes=A)}, "circular-supersession A.md:3"),
    (
        {
            "A.md": note(status="superseded", superseded_by=B, supersedes=C),
            "B.md": note(status="superseded", superseded_by=C, supersedes=A),
            "C.md": note(status="superseded", superseded_by=A, supersedes=B),
        },
        "circular-supersession A.md:3",
    ),
    ({"A.md": note(status="superseded", superseded_by="")}, "superseded-without-successor A.md:2"),
    ({"A.md": note(status="superseded", superseded_by=B)}, "superseded-without-successor A.md:3"),
    ({"A.md": note(superseded_by=B)}, "superseded-without-successor A.md:3"),
    ({"A.md": note(status="deprecated", superseded_by=B), "B.md": ""}, "deprecated-with-successor A.md:2"),
    ({"A.md": note(status="deprecated"), "B.md": note(supersedes=A)}, "deprecated-with-successor A.md:2"),
    ({"a.md": note(project="feed", tags="[rust]")}, "missing-project-tag a.md:4"),
    ({"a.md": note(type="decision"), "b.md": note(**FEED)}, "missing-project-tag a.md:1"),
    ({"projects/feed/LOG.md": "`#project/feed`"}, "missing-project-tag projects/feed/LOG.md:1"),
    ({"feed/a.md": "", "b.md": note(**FEED)}, "missing-project-tag feed/a.md:1"),
    ({"a.md": note(project="Market Feed", tags="[market_feed]")}, "flat-project-tag a.md:4"),
    ({"a.md": note(tags="project-feed"), "b.md": note(**FEED)}, "flat-project-tag a.md:3"),
    ({"a.md": note(tags="projects/feed"), "b.md": note(**FEED)}, "flat-project-tag a.md:3"),
    *(
        ({"a.md": f"Text.\n\n{field}\n"}, "dataview-inline-field a.md:3")
        for field in ("status:: done", "- up::[[X]]", "**Due date**:: soon", "It is [due date:: soon].")
    ),
    ({"Drain cap.md": "", "b.md": note(title="The drain caps")}, "twin-notes Drain cap.md:1"),
    (
        {"x/Queue drain.md": note(**FEED), "y/queue-drain.md": note(**FEED)},
        "twin-notes y/queue-drain.md:1",
    ),
    *(
        ({"Queue design.md": "", f"{fork}.md": ""}, f"dated-fork {fork}.md:1")
        for fork in ("Queue design 2026-09-07", "2026-09-07-queue-design", "Queue design copy")
    ),
    ({"Queue design.md": "", "Queue design v2.md": ""}, "dated-fork Queue design.md:1"),
    (
        {f"Deploy 2026-0{month}-01.md": note(type="runbook", **FEED) for month in (1, 2)},
        "dated-fork Deploy 2026-01-01.md:1",
    ),
    ({"a.md": "Text.\nSee `queue.rs:10`,\nand `lib.rs:3-9`.\n"}, "unanchored-reference a.md:2"),
]


@pytest.mark.parametrize(("files", "expected"), FAULTS, ids=[expected for _, expected in FAULTS])
def test_one_fault_is_one_finding(tmp_path, files, expected):
    assert found(tmp_path, files) == [expected]


def test_every_rule_has_a_case():
    assert {expected.split()[0] for _, expected in FAULTS} == set(RULES)


SOUND = {
    "other spellings": {"a.md": note(status="[Active]", Type="Decision", date="7 Sep 2026", **FEED)},
    "another scheme": {"Dune.md": note(type='["[[Novels]]"]', status='"[[Read]]"', date="spring 1965")},
    "the type that Basic Memory adds": {"a.md": note(type="note", permalink="a")},
    "templates": {"Templates/a.md": "---\ndate: {{date}}\ntype: x\n---\nkey:: value"},
    "prose lists": {
        "a.md": "- See [[X]]\n- Amended [[X]]\n\n## Related\n- Also [[X]]\n```\n- a_b [[X]]\n```"
    },
    "supersession in two spellings": {
        "x/A.md": note(status="superseded", superseded_by="[[B]]"),
        "B.md": "## Relations\n- supersedes [[x/a|the old one]]\n",
    },
    "a field that names no note": {
        "A.md": note(superseded_by="none"),
        "B.md": note(status="deprecated", superseded_by="N/A"),
    },
    "a draft successor": {"A.md": note(), "B.md": note(status="draft", supersedes=A)},
    "no project": {"projects/Archive/a.md": "", "Recipes/Soup.md": "example.com:8080 at 12:30"},
    "a tag in the body": {"projects/feed/a.md": "#project/feed"},
    "a topic named as another project": {
        "a.md": note(tags="[project/api, feed, project-management]"),
        "b.md": note(**FEED),
    },
    "Rust paths": {
        "a.md": "Queue::drain is (crate::queue) in [std::sync].\nstd:: is fine. All of engine:: too.\n`a:: b`"
    },
    "a log and a topics note in each project": {
        f"projects/{project}/{name}.md": note(tags=f"[project/{project}]", body=body)
        for project in ("feed", "api", "feed-v2")
        for name, body in (("LOG", "`a.rs:10`"), ("TOPICS", ""), ("README", ""), ("docs/README", ""))
    },
    "handovers and daily notes": {
        path: note(type="session", status="done", body="`a.rs:10`")
        for day in range(1, 4)
        for path in (f"daily/2026-09-0{day}.md", f"Handover 2026-09-0{day}.md")
    },
    "series": {
        "Standup.md": "",
        **{f"Standup 2026-09-0{day}.md": "" for day in range(1, 6)},
        **{f"Outage 2026-09-0{day}.md": note(type="debugging", **FEED) for day in (1, 2)},
        **{f"Protocol v{n}.md": note(type="reference", **FEED) for n in (1, 2)},
    },
    "one title, two types": {
        "a.md": note(title="Rotate keys", type="decision", **FEED),
        "b.md": note(title="Rotate keys", type="runbook", **FEED),
    },
    "an amendment": {"Cap.md": "", "Cap 2026-09-07.md": note(amends='"[[Cap]]"')},
    "retired notes": {"Cap.md": "", "Caps.md": note(status="archived", body="a:: b `a.rs:10`")},
    "anchored prose": {"a.md": note("a.rs", body="`a.rs:10`")},
}


@pytest.mark.parametrize("name", SOUND)
def test_does_not_cry_wolf(tmp_path, name):
    assert found(tmp_path, SOUND[name]) == []


def test_a_long_chain_of_successors_is_no_circle(tmp_path):
    files = {
        f"{n}.md": note(status="superseded", superseded_by=f'"[[{n + 1}]]"', supersedes=f'"[[{n - 1}]]"')
        for n in range(1200)
    }
    assert found(tmp_path, files) == ["superseded-without-successor 1199.md:3"]


def test_the_command(world, monkeypatch):
    world.vault.write({"a, b.md": note(type="desicion"), "c.md": note(status="wip"), "Fine.md": ""})
    before = world.vault.contents()
    message = "`desicion` is not a type. Write `decision`, if that is meant"
    message += ", or add it to `types` in .stilltrue.toml"
    assert world.json("lint", "a, b", exit_code=1) == {
        "schema": 1,
        "findings": [{"rule": "unknown-type", "path": "a, b.md", "line": 3, "message": message}],
        "omitted": 0,
        "problems": [],
    }
    assert world.run("lint", exit_code=1).stdout.startswith(f"a, b.md:3: unknown-type: {message}.\nc.md:2: ")
    assert world.run("lint", "Fine").stdout == "No findings in 1 note.\n"
    monkeypatch.chdir(world.path)
    annotation = "::error file=vault/a%2C b.md,line=3,title=unknown-type::`desicion`"
    assert world.run("lint", "--github", exit_code=1).stdout.startswith(annotation)
    assert "no note `Gone`" in world.run("lint", "Gone", exit_code=2).stderr
    assert world.vault.contents() == before

    world.vault.write({".stilltrue.toml": '[lint]\ndisable = ["unknown-type", "Unknown_Status", "nope"]'})
    assert "unknown rule `nope`" in world.run("lint").stderr


def test_limit_cuts_the_list_and_not_the_exit_code(world):
    world.vault.write({f"{name}.md": note(status="wip") for name in "abc"})
    document = world.json("lint", "--limit", "1", exit_code=1)
    assert ([row["path"] for row in document["findings"]], document["omitted"]) == (["a.md"], 2)
    assert len(world.json("lint", "--limit", "0")["findings"]) == 3
    assert "b.md" in (text := world.run("lint", "--limit", "2", exit_code=1).stdout) and "c.md" not in text
    assert "and 1 more" in text
    assert world.run("lint", "--limit", "2", "--github", exit_code=1).stdout.count("::error") == 2


def test_a_folder_stands_for_its_notes(world, monkeypatch):
    world.vault.write({"a/x/1.md": note(status="wip"), "ab/2.md": note(status="wip"), "empty/i.png": ""})
    assert [row["path"] for row in world.json("lint", "a")["findings"]] == ["a/x/1.md"]
    assert world.run("lint", "empty").stdout == "No findings in 0 notes.\n"
    monkeypatch.chdir(world.vault.path / "ab")
    assert [row["path"] for row in world.json("lint", ".")["findings"]] == ["ab/2.md"]


def test_migrate_tags_does_what_the_remedies_say(world):
    world.vault.commit(
        {
            "projects/my-api/usual.md": note(tags="[project/My_API]"),
            "projects/my-api/usual too.md": note(tags="[project/My_API]"),
            "projects/my-api/bare.md": note(),
            "projects/my-api/plural.md": note(tags="[projects/my-api]"),
            "projects/my-api/spelling.md": note(tags="[project/my-api]"),
            "projects/web/prefixed.md": note(tags="[project/web, project-my-api]"),
            "projects/web/topic.md": note(tags="[project/web, my-api]"),
            "two.md": note(project="[web, my-api]"),
        }
    )
    findings = world.json("lint")["findings"]
    promised = {row["path"] for row in findings if "`project/My_API`, or run" in row["message"]}
    assert len(promised) == 4
    world.run("migrate", "tags", "--apply")
    assert set(world.vault.git("show", "--name-only", "--format=").splitlines()) == promised
    assert all("project/My_API" in world.vault.properties(path)["tags"] for path in promised)
    [left] = world.json("lint")["findings"]
    assert left["path"] == "two.md" and "migrate" not in left["message"]


def test_the_hygiene_note_is_not_linted_where_it_was_moved(world):
    world.run("reconcile")
    report = world.vault.read("Vault hygiene.md")
    world.vault.write(
        {
            "Vault hygiene.md": None,
            "projects/a/Vault hygiene.md": report,
            "projects/b/Vault hygiene.md": "Mine.",
        }
    )
    assert [row["path"] for row in world.json("lint")["findings"]] == ["projects/b/Vault hygiene.md"]
