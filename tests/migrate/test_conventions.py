from datetime import date

import pytest

from stilltrue.cache import Cache
from stilltrue.errors import TextError
from stilltrue.migrate.conventions.related import with_typed_relations
from stilltrue.migrate.conventions.signs import Signs
from stilltrue.note_history.days import GitDates, NoteDays
from stilltrue.vault.links.linked_headings import LinkedHeadings
from stilltrue.vault.vault import Vault
from tests.world import Folder, note

LINKS = "# All\n- [[a]]\n- [[b]]\n"
SHOWN = [
    ("a.md", "---\ntags: [project/feed]\n---\n", "project", "feed"),
    ("a.md", "Text\n\n#project-api\n", "project", "api"),
    ("projects/api/x/a.md", "", "project", "api"),
    ("a.md", "**Project**: API", "project", "api"),
    ("a.md", "**Project**: a bigger queue", "project", ""),
    ("a.md", "---\ntags: [api]\n---\nAsk #project/api about it.", "project", ""),
    ("a.md", "#project/api #project/feed", "project", "api feed"),
    ("architecture/02 Decisions/2025/a.md", "", "type", "decision"),
    ("architecture/a.md", "# ADR-12: Use SQLite", "type", "decision"),
    ("architecture/a.md", "# Queue", "type", "architecture"),
    ("architecture/ci/a.md", "# Queue", "type", ""),
    ("architecture/a.md", "# Signing guide", "type", ""),
    ("Deploy runbook.md", "", "type", "runbook"),
    ("a.md", "---\ntags: [type/debugging]\n---\n", "type", "debugging"),
    ("a.md", "---\ntags: [adr, architecture]\n---\n", "type", "decision"),
    ("a.md", "---\ntags: [debugging]\n---\n", "type", ""),
    ("decisions/a.md", "---\ntags: [type/plan]\n---\n", "type", ""),
    ("decisions/index.md", LINKS, "type", "index"),
    ("decisions/index.md", "We decide\nin meetings.", "type", ""),
    ("projects/reference/a.md", "", "type", ""),
    ("a.md", "# A\n> **Status:** ✅ Accepted (2025-01-02)", "status", "active"),
    ("a.md", "# A\n## Status\n\nProposed\n## Context", "status", "draft"),
    ("a.md", "| Status | Draft v2 |", "status", "draft"),
    ("a.md", "Version: 2 | Status: Deprecated", "status", "deprecated"),
    ("archive/a.md", "> **Superseded** by [[b]]\n\nStatus: Proposed", "status", "superseded"),
    ("archive/a.md", "Status: Active", "status", "active archived"),
    ("_Archive/a.md", "Status: Complete", "status", "archived"),
    ("completed/a.md", "Status: Draft", "status", ""),
    ("a.md", "#status/wip", "status", "draft"),
    *(
        ("a.md", text, "status", "")
        for text in (
            "Status: Active development",
            "Status: Draft | Accepted",
            "Status: Superseded in part",
            "# A\n## Step 1\nStatus: Draft",
            "```\nStatus: Draft\n```",
        )
    ),
    ("a.md", "**Date**: March 4, 2025 (Tuesday)", "date", "2025-03-04"),
    ("a.md", "---\nCreated: 2025-03-04T10:00\n---\n", "date", "2025-03-04"),
    ("2025-03-04 a.md", "Date: 2025-03-05", "date", "2025-03-04 2025-03-05"),
    ("a.md", "Date: 03/04/2025\nDue date: 2025-03-04\nCreated: 2999-01-01", "date", ""),
    ("a.md", "_Last updated: 2025-03-04_", "updated", "2025-03-04"),
]


@pytest.mark.parametrize(("path", "text", "name", "values"), SHOWN)
def test_what_a_note_shows(tmp_path, path, text, name, values):
    Folder(tmp_path).write({"projects/api/other.md": "", path: text})
    vault = Vault(tmp_path, Cache())
    signs = Signs(vault, None).of(vault.note(path), GitDates(None, None))
    assert sorted({sign.value for sign in signs[name]}) == values.split()


RELATED = {
    "- [[A]]\n* **[[B|b]]** — why (so)\n": "- relates_to [[A]]\n* relates_to [[B|b]] (why (so))\n",
    "1. [A](a.md): why\n- `a.rs`": "1. relates_to [A](a.md) (why)\n- `a.rs`",
    "- **Depends on:** [[A]], [[B]]\n": "- depends_on [[A]]\n- depends_on [[B]]\n",
    "- amends [[A]] (why)\n- Parent: [[B]]\n": "- amends [[A]] (why)\n- relates_to [[B]] (Parent)\n",
    "[[A]] · [[B]]\n[[C]]\n": "- relates_to [[A]]\n- relates_to [[B]]\n- relates_to [[C]]\n",
    "\nIt is told in\n[[A]]\n": "\n- relates_to [[A]]\n\nIt is told in\n[[A]]\n",
    "- [[A]] is\n  wrapped\n": "- relates_to [[A]]\n- [[A]] is\n  wrapped\n",
    "- [ ] [[A]]\n- [[B]] ^id\n": "- relates_to [[A]]\n- relates_to [[B]]\n- [ ] [[A]]\n- [[B]] ^id\n",
    "- [[A]]\n```\n- [[A]]\n```\n## Next\n- [[B]]": "- relates_to [[A]]\n```\n- [[A]]\n```\n## Next\n- [[B]]",
}


def typed(folder, text, **others):
    Folder(folder).write({"n.md": text.encode(), **others})
    vault = Vault(folder, Cache())
    return with_typed_relations(vault.note("n.md"), LinkedHeadings(vault))


@pytest.mark.parametrize("old", RELATED)
def test_related_becomes_relations(tmp_path, old):
    before, after = f"\ufeff## Related\n{old}", f"\ufeff## Relations\n{RELATED[old]}"
    assert typed(tmp_path, before) == after == typed(tmp_path, after)
    assert typed(tmp_path, before.replace("\n", "\r\n")) == after.replace("\n", "\r\n")


def test_related_joins_the_relations_that_a_note_has(tmp_path):
    text = "## Related\n- [[A]]\n- [[B]]\n\n## Relations\n- relates_to [[B]]\n\n## End\n"
    assert typed(tmp_path, text) == "## Relations\n- relates_to [[B]]\n- relates_to [[A]]\n\n## End\n"


def test_a_heading_that_a_link_leads_to_stays(tmp_path):
    with pytest.raises(TextError, match="links lead"):
        typed(tmp_path, "## Related\n- [[A]]\n", **{"o.md": "[[n#Related]]"})


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Related\n-------\n[[A]], [[B]]\n", "underlined"),
        ("## Related\n%%\n- [[A]]\n%%\n- [[B]]\n", "in a comment"),
        ("+++\r\ntitle = 'x'\r\n+++\r\nStatus: Draft\r\n", "TOML"),
        ("---\nkanban-plugin: basic\n---\n## Related\n- [ ] [[A]]\n", "Nothing to change"),
    ],
)
def test_what_a_rewrite_would_damage_stays(world, text, reason):
    world.vault.commit({"n.md": text.encode()})
    assert reason in world.run("migrate", "conventions", "--apply", exit_code=None).output
    assert world.vault.read("n.md") == text


def test_git_dates(world):
    words = " ".join(f"word{n}\n" for n in range(30))
    world.vault.commit({"first.md": "One", "edited.md": "Two"}, day="2025-01-01")
    world.vault.commit({"old.md": words + "[[x]]", "back.md": "Back", "reused.md": "Gone"}, day="2025-02-01")
    world.vault.commit({"old.md": words + "More [[x]]", "edited.md": "Three"}, day="2025-03-01")
    world.vault.commit({"back.md": None, "reused.md": None}, day="2025-04-01")
    moved = {"old.md": None, "new.md": f"---\na: 1\n---\n{words}**More** [[y]] #tag\n## Related\n- [[z]]"}
    world.vault.commit(moved | {"back.md": "Back", "reused.md": "Another"}, day="2025-05-01")
    world.vault.commit({f"many/{n}.md": str(n) for n in range(20)}, day="2025-06-01")
    world.vault.write({"untracked.md": ""})
    days = NoteDays(Vault(world.vault.path, Cache()))
    months = {"first": (0, 0), "edited": (0, 3), "new": (2, 3), "back": (2, 2), "reused": (5, 5)}
    for name, expected in (months | {"many/1": (0, 0), "untracked": (0, 0)}).items():
        assert days.of(f"{name}.md") == tuple(date(2025, n, 1) if n else None for n in expected), name
    shallow = world.vault.clone(world.path / "shallow", "--depth=1")
    assert NoteDays(Vault(shallow.path, Cache())).of("new.md") == (None, None)


def test_it_is_a_migration_like_the_others(world):
    world.vault.commit(
        {"README.md": "Status: Draft", "misc/Idea.md": "## Related\n[[Cap]]"}, day="2025-01-01"
    )
    cap = "projects/feed/decisions/Cap.md"
    text = "\ufeff---\r\ntype: note # added\r\nDate:\r\n---\r\nStatus: Accepted\r\n"
    world.vault.commit({cap: text.encode()}, day="2025-02-01")
    before = world.vault.contents()
    shown = world.run("migrate", "conventions").stdout
    assert "misc/: project 1, type 1, status 1, date 1, updated 1" in shown
    assert "`type` added: 1 note (1 from the folder)" in shown and world.vault.contents() == before
    done = world.json("migrate", "conventions", "--apply")
    assert (done["written"], done["relations"]) == (["misc/Idea.md", cap], ["misc/Idea.md"])
    assert {"folder": "misc", "property": "type", "paths": ["misc/Idea.md"]} in done["untold"]
    assert world.vault.read(cap) == (
        "\ufeff---\r\ntype: decision # added\r\nDate: 2025-02-01\r\nproject: feed\r\nstatus: active\r\n"
        "updated: 2025-02-01\r\n---\r\nStatus: Accepted\r\n"
    )
    assert world.json("migrate", "conventions")["changes"] == []
    world.vault.git("revert", "--no-edit", "HEAD")
    assert world.vault.contents() == before
    assert world.json("migrate", "conventions")["added"] == done["added"]


def test_no_value_changes_how_a_note_is_checked(world):
    held = {
        "architecture/Queue plan.md": ("", "type", "record"),
        "plans/a.md": ("#type/decision", "type", "record"),
        "audit/a.md": ("#project/audit", "project", "record"),
        "solutions/a.md": ("Created: 2025-01-02", "date", "living note"),
        "projects/shop/code/a.md": ("", "project", "repo"),
        "Anchored.md": (note("a.rs", date="2025-01-02", body="Updated: 2025-06-01"), "updated", "no pin"),
        "Torn.md": ("#status/draft\n\nStatus: Accepted", "status", "more than one"),
    }
    world.vault.commit({path: text for path, (text, _, _) in held.items()} | {"archive/adr/a.md": ""})
    plan = world.json("migrate", "conventions")
    added = {(row["path"], row["property"]): row["value"] for row in plan["added"]}
    reasons = {row["path"]: row["reason"] for row in plan["skipped"]}
    for path, (_, name, why) in held.items():
        assert (path, name) not in added and why in reasons[path]
    assert (added["archive/adr/a.md", "status"], added["archive/adr/a.md", "type"]) == (
        "archived",
        "decision",
    )


def test_no_note_is_updated_before_its_date(world):
    world.vault.commit({"a.md": note(date="2025-03-02", body="Updated: 2025-03-01")})
    plan = world.json("migrate", "conventions")
    assert plan["added"] == plan["skipped"] == []
