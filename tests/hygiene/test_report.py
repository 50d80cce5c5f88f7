import json
import os
import random
import subprocess
import sys

import pytest

from stilltrue.cache import Cache
from stilltrue.hygiene.compare import compare_backends
from stilltrue.hygiene.findings import hygiene_report
from stilltrue.hygiene.vault_links import VaultLinks
from stilltrue.obsidian.connection import Backend, connect
from stilltrue.vault.vault import Vault
from tests.world import Folder, note

FILES = {
    "a.md": "[[b]] [[Ghost]] [[Ghost#h|x]] [[ghost]] ![[pic.png]]",
    "b.md": "[x](Ghost.md)",
    "self.md": "# H\n[[#H]]",
    "Cafe\u0301, tea.md": "[[Ghost]]",
    "on canvas.md": "",
    "Board.canvas": json.dumps({"nodes": [{"type": "file", "file": "on canvas.md"}]}),
    "pic.png": "",
    "unused.png": "",
    "Templates/T.md": "[[{{date}}]] [[Ghost]] [[Ghost]]",
    "old/x.md": "[[Gone]]",
    ".trash/y.md": "[[a]]",
    ".stilltrue.toml": 'exclude = ["old"]',
}


def report_as_the_app_would(app):
    app.report(
        unresolved=[
            ("{{date}}", 1, "Templates/T.md"),
            ("Ghost", 6, "a.md, b.md, Caf\xe9, tea.md, Templates/T.md"),
            ("ghost", 1, "a.md"),
            ("Gone", 1, "old/x.md"),
        ],
        orphans=["a.md", "Board.canvas", "Caf\xe9, tea.md", "old/x.md", "Templates/T.md", "unused.png"],
        deadends=["b.md", "Caf\xe9, tea.md", "old/x.md", "on canvas.md", "pic.png", "Templates/T.md"],
    )


@pytest.mark.parametrize("backend", ["builtin", "obsidian"])
def test_both_backends_give_the_same_answers(world, app, backend):
    world.vault.write(FILES)
    report_as_the_app_would(app)
    before = world.vault.contents()
    report = world.json("hygiene", "--backend", backend, exit_code=0)
    assert (report["schema"], report["backend"]) == (1, backend)
    assert report["orphans"] == ["Cafe\u0301, tea.md", "a.md"]
    assert report["deadends"] == ["Cafe\u0301, tea.md", "b.md", "on canvas.md"]
    assert [(row["link"], row["count"], row["sources"]) for row in report["unresolved"]] == [
        ("Ghost", 4, ["Cafe\u0301, tea.md", "a.md", "b.md"]),
        ("ghost", 1, ["a.md"]),
    ]
    assert world.vault.contents() == before


@pytest.mark.parametrize("backend", ["builtin", "obsidian"])
def test_the_links_of_our_callout_hide_no_orphan_or_dead_end(world, app, backend):
    callout = "> [!warning|stilltrue] This note may no longer be true\n> “It waits.” ([[#H]])\n\n"
    world.vault.write({"a.md": f"{callout}# H\n", "self.md": f"{callout}# H\n[[#H]]"})
    app.report()
    report = world.json("hygiene", "--backend", backend)
    assert report["orphans"] == report["deadends"] == ["a.md"]


def test_the_app_is_believed_where_it_differs(world, app):
    world.vault.write({"a.md": "[[b]]", "b.md": "[[a]]"})
    app.report(orphans=["a.md"], unresolved=[("b", 1, "a.md")])
    assert world.json("hygiene")["orphans"] == ["a.md"]
    differences = compare_backends(Vault(app.root, Cache()), connect(app.root).client)
    assert list(map(str, differences)) == [
        "unresolved: only obsidian lists b (1x in a.md)",
        "orphans: only obsidian lists a.md",
    ]


def test_an_index_that_lags_is_awaited(world, app):
    world.vault.write({"a.md": "[[b]]", "b.md": "[[a]]"})
    app.reply("orphans", "a.md\n", "a.md\n", "No orphan files found.\n")
    app.reply("orphans total", "1\n", "1\n", "0\n")
    report = world.json("hygiene")
    assert (report["backend"], report["orphans"]) == ("obsidian", [])


def test_text(world):
    world.vault.write({"a.md": "\n[[#Nowhere]] " + " ".join(f"[[G{number}]]" for number in range(30))})
    text = world.run("hygiene").stdout
    assert "Unresolved links (30)" in text
    assert "and 10 more" in text
    assert "#Nowhere in a.md:2" in text
    assert "1 note, builtin backend" in text
    assert world.run("hygiene", "--all").stdout.count(" in a.md\n") == 30


@pytest.mark.parametrize(
    ("link", "likely"),
    [
        ("wrong/Async runtime", "docs/Async runtime.md"),
        ("async-runtime", "docs/Async runtime.md"),
        ("Async runtme", "docs/Async runtime.md"),
        ("Tokio", "docs/Async runtime.md"),
        ("How tasks run", "docs/Async runtime.md"),
        ("Plan", "Plan.base"),
        ("projects/web/LOG", "p/web/LOG.md"),
        ("nowhere/LOG", None),
        ("Standup 2026-01-02", None),
        ("Something else", None),
    ],
)
def test_likely_target(world, link, likely):
    world.vault.write(
        dict.fromkeys(["Plan.base", "p/web/LOG.md", "p/api/LOG.md", "Standup 2026-01-01.md"], "")
    )
    world.vault.write({"docs/Async runtime.md": "---\ntitle: How tasks run\naliases: [Tokio]\n---\n"})
    world.vault.write({"s.md": f"[[{link}]]"})
    assert world.json("hygiene")["unresolved"][0]["likely_target"] == likely


def test_broken_heading_and_block_links(world):
    fine = [
        "b#C notes why",
        "b#c# NOTES: why?",
        "b#C notes why#Sub",
        "b#^ID",
        "b#",
        "b#[^1]x",
        "d.pdf#page=2",
    ]
    broken = ["b#Gone", "b#In code", "b#Sub#Gone", "b#^gone", "#Own"]
    world.vault.write(
        {
            "a.md": "\n".join(f"[[{link}]]" for link in fine + broken) + " [x](b.md#c-notes%3A-why)",
            "b.md": "# C# notes: why?\n## [Sub](https://example.com)\ntext ^id\n```\n# In code\n```\n",
            "d.pdf": "",
        }
    )
    assert [row["link"] for row in world.json("hygiene")["broken_fragments"]] == broken


def test_collisions(world):
    world.vault.write(
        dict.fromkeys(["api/LOG.md", "webapp/log.md", "a/i.png", "b/i.png", "Templates/s.md"], "")
    )
    world.vault.write({"webapp/docs/s.md": "[[LOG]]\n[[webapp/LOG]] [x](../log.md)"})
    assert world.json("hygiene")["collisions"] == [
        {
            "name": "LOG.md",
            "paths": ["api/LOG.md", "webapp/log.md"],
            "links": [{"link": "LOG", "source": "webapp/docs/s.md", "line": 1, "opens": "api/LOG.md"}],
        }
    ]


def test_a_bad_note_is_a_problem_and_the_run_goes_on(world, tmp_path):
    (tmp_path / "private.md").write_text("[[Secret]]")
    (world.vault.path / "out.md").symlink_to(tmp_path / "private.md")
    world.vault.write({"a.md": "---\nb: @\n---\n[[Ghost]]", "latin.md": b"\xe9 [[a]]", "x.canvas": "{"})
    report = world.json("hygiene", exit_code=0)
    assert sorted(problem["path"] for problem in report["problems"]) == ["a.md", "latin.md", "out.md"]
    assert [row["link"] for row in report["unresolved"]] == ["Ghost"]
    assert report["orphans"] == ["latin.md"]


def test_the_cache_changes_no_answer(world):
    def links():
        return [row["link"] for row in world.json("hygiene")["unresolved"]]

    world.vault.write({"a.md": "[[X]]"})
    written = (world.vault.path / "a.md").stat()
    assert links() == links() == ["X"]
    world.vault.write({"a.md": "[[Y]]"})
    os.utime(world.vault.path / "a.md", ns=(written.st_atime_ns, written.st_mtime_ns))
    assert links() == ["Y"]
    world.vault.write({".stilltrue.toml": 'exclude = ["a.md"]'})
    assert links() == []
    world.vault.write({".stilltrue.toml": None, "Y.md": ""})
    assert links() == []


def test_a_malformed_anchor_shows_before_any_reconcile(world):
    outside = "../../etc/passwd"
    world.vault.write({"a.md": note(outside), "b.md": note("a.rs"), "c.md": note(outside, status="archived")})
    assert [row["path"] for row in world.json("hygiene")["invalid_anchors"]] == ["a.md"]


def test_remembered_targets_follow_the_files(world):
    def unresolved(files):
        world.vault.write(files)
        return [row["link"] for row in world.json("hygiene")["unresolved"]]

    assert unresolved({"x/a.md": "[[b]] [[#top]]"}) == ["b"]
    assert unresolved({"x/a.md": "[[b]] [[c]]"}) == ["b", "c"]
    assert unresolved({"b.md": ""}) == ["c"]
    assert unresolved({"b.md": None, "c.md": ""}) == ["b"]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names are always read as UTF-8")
def test_a_locale_that_misreads_names_makes_no_false_report(world):
    world.vault.write({"a.md": "[[Caf\u00e9]]", "Caf\u00e9.md": ""})
    code = "from stilltrue.cli.main import stilltrue; stilltrue()"
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = subprocess.run(
        [sys.executable, "-c", code, "hygiene", *world.flags], env=ascii_only, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (2, "") and "PYTHONUTF8=1" in done.stderr


def test_a_remembered_guess_follows_an_alias(world):
    world.vault.write({"a.md": "[[Nickname]]", "b.md": "", "c.md": note(aliases="[Nickname]")})
    assert world.json("hygiene")["unresolved"][0]["likely_target"] == "c.md"
    world.vault.write({"b.md": note(aliases="[Nickname]"), "c.md": ""})
    assert world.json("hygiene")["unresolved"][0]["likely_target"] == "b.md"


def test_headings_that_take_a_full_parse_are_found(world):
    world.vault.write(
        {"a.md": "[[b#Under]] [[b#quoted]] [[b#Code]]", "b.md": "Under\n---\n> # Quoted\n\n    # Code"}
    )
    assert [row["link"] for row in world.json("hygiene")["broken_fragments"]] == ["b#Code"]


@pytest.mark.long
def test_after_any_edits_the_report_is_that_of_an_empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("stilltrue.vault.storage.SETTLING_NS", -(10**9))
    chance, folder, cache = random.Random(0), Folder(tmp_path / "edited"), Cache()
    paths = [f"{place}{name}" for place in ("", "a/", "b/c/") for name in ("x.md", "X y.md", "z.md", "p.png")]
    paths.append("b/README.md")
    targets = ["x", "X Y", "c/z", "./z", "../x", "p.png", "gone", ""]

    def report(view):
        return hygiene_report(VaultLinks(Vault(folder.path, cache), view=view), Backend())

    for step in range(150):
        path = chance.choice(paths)
        links = (f"[[{chance.choice(targets)}#{chance.choice(['', 'One', 'Two'])}]]" for _ in range(3))
        # Each has another size, as the clock may not tick between two steps.
        text = f"# {chance.choice(['One', 'Two'])}\n" + "\n".join(links) + " " * step * 40
        text += f"[t]({chance.choice(['a', 'b/c/', '../b', '..'])})"
        is_deleted = (folder.path / path).exists() and chance.random() < 0.4
        folder.write({path: None if is_deleted else text})
        assert report("kept") == report(f"new {step}")


def test_an_answer_is_kept_only_until_something_changes(world, monkeypatch):
    monkeypatch.setattr("stilltrue.vault.storage.SETTLING_NS", -(10**9))
    world.vault.commit({"a.md": "[[b]] [[Ghost]]", "b.md": "", "old/c.md": "[[Gone]]"})
    changes = [
        lambda: world.vault.write({"a.md": "[[b]] [[Phantom]]"}),
        lambda: world.vault.write({".stilltrue.toml": 'exclude = ["old"]'}),
        lambda: world.vault.write({"b.md": None}),
        lambda: world.vault.commit({}),
        lambda: world.vault.write({"Phantom.png": ""}),
    ]
    shown = [world.run("hygiene").stdout]
    for change in changes:
        with monkeypatch.context() as patch:
            patch.delattr("stilltrue.cli.notes.hygiene.hygiene_report")
            assert world.run("hygiene").stdout == shown[-1]
        change()
        shown.append(world.run("hygiene").stdout)
    assert len(set(shown)) == len(shown)
