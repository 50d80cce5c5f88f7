"""The shipped bases, run by headless-vault-kit: a Bases engine that we did not write."""

import json
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import pytest
import yaml

from stilltrue.cache import Cache
from stilltrue.errors import TextError
from stilltrue.obsidian.bases import find_queue_base, read_base, shipped_base, shipped_base_names, views_of
from stilltrue.review.base_upgrades import plan_bases
from stilltrue.shipped import shipped_folder
from stilltrue.vault.vault import QUEUE_BASE, Vault
from tests.world import Folder, note

QUEUE = (shipped_folder("bases") / QUEUE_BASE).read_bytes()
RELEASES = sorted((Path(__file__).parent / "released_bases").iterdir())
AGES = (1500, 366, 59, 1, 0)


def stale(days, *refs, **properties):
    since = date.today() - timedelta(days)
    marks = {"status": "stale", "stale_reason": "code_changed", "stale_since": since, "still_true": "false"}
    return note(*refs, **marks | properties)


@pytest.fixture(scope="module")
def query(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("vault"))
    folder.write(
        {
            ".obsidian/templates.json": '{"folder": "Meta/Forms: new"}',
            "Meta/Forms: new/decision.md": (shipped_folder("templates") / "decision.md").read_bytes(),
            "1500.md": stale(1500, "src/q.rs::Queue::drain", "docs", project="feed", apply_fixes="false"),
            "366.md": stale(366, *(f"a.rs::f{n}" for n in range(5)), project="api"),
            "59.md": stale(59, code_refs="code:a.rs::f"),
            "1.md": stale(1, code_refs="{repo: code, path: a.rs}"),
            "0.md": stale(0, "a.rs", status="[STALE]"),
            "By hand.md": note(status="Stale"),
            "Fine.md": note("a.rs::f", type="Decision", verified="2024-01-01"),
            "Broken.md": note("../x", anchor_problem="outside the repo"),
            "Old.md": note("a.rs::g", type="decision", status="Superseded"),
            "Plain.md": "No properties.",
            "Map.md": note(type="Index", status=2),
            "Emptied.md": note(code_refs="[]"),
        }
    )
    vault = Vault(folder.path, Cache())
    for name in shipped_base_names():
        # This engine has no `.map`, which that one column needs.
        folder.write({name: shipped_base(vault, name).replace(b"      - formula.anchors\n", b"")})
    index = tmp_path_factory.mktemp("index")
    hvk = [Path(sys.executable).with_name("hvk"), "--vault", folder.path, "--index", index, "--json"]
    subprocess.run([*hvk, "scan"], check=True, capture_output=True)

    def run(base, *view):
        done = subprocess.run([*hvk, "base", base, *view], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return {row["path"].removesuffix(".md"): row["values"] for row in json.loads(done.stdout)["rows"]}

    return run


def test_the_first_view_is_the_queue_oldest_first(query):
    rows = query(QUEUE_BASE)
    assert list(rows) == [*map(str, AGES), "By hand"]
    assert rows["1500"] == {
        "file.name": "1500.md",
        "still_true": False,
        "apply_fixes": False,
        "stale_quote": None,
        "formula.reason": "code changed",
        "stale_since": str(date.today() - timedelta(1500)),
        "project": "feed",
        "formula.rank": 1,
    }


@pytest.mark.parametrize(
    ("base", "view", "expected"),
    [
        (QUEUE_BASE, "By project", {*map(str, AGES), "By hand"}),
        (QUEUE_BASE, "Broken anchors", {"Broken"}),
        ("Decisions.base", "In force", {"Fine"}),
        ("Decisions.base", "All", {"Fine", "Old"}),
        ("Anchored notes.base", "By last verification", {*map(str, AGES), "Fine", "Broken"}),
        ("Unanchored notes.base", "No anchors", {"By hand", "Plain", "Emptied"}),
    ],
)
def test_views(query, base, view, expected):
    assert set(query(base, "--view", view)) == expected


def vault_of(tmp_path, files):
    Folder(tmp_path).write(files)
    return Vault(tmp_path, Cache())


def test_a_vault_with_only_other_bases_gets_the_queue(tmp_path):
    vault = vault_of(tmp_path, {"Books.base": "views: [{name: Stale}]", "Bad.base": "still_true: ["})
    assert plan_bases(vault) == [(QUEUE_BASE, None, QUEUE)]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (QUEUE_BASE, "not: [yaml"),
        ("meta/stale NOTES.base", ""),
        ("meta/To review.base", QUEUE),
        ("Mine.base", "views: [{type: table, name: Stale, order: [still_true]}]"),
    ],
)
def test_the_users_queue_is_found_and_left_alone(tmp_path, path, content):
    vault = vault_of(tmp_path, {path: content})
    assert find_queue_base(vault) == path
    assert plan_bases(vault) == []


AS_SAVED = {
    "as shipped": lambda text: text,
    "with CRLF and a BOM": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "as the app lays it out": lambda text: yaml.safe_dump(yaml.safe_load(text)),
}


@pytest.mark.parametrize("saved", AS_SAVED)
@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_the_unedited_bases_of_a_release_are_upgraded_where_they_lie(tmp_path, release, saved):
    usual = '        - file.inFolder("Templates")\n'
    own = usual + '        - "file.inFolder(\\"Meta/Formulär\\")"\n'  # as `init` adds it
    files = {".obsidian/templates.json": '{"folder": "Meta/Formulär"}'}
    for name in shipped_base_names():
        files[f"Meta/My {name}"] = AS_SAVED[saved]((release / name).read_text().replace(usual, own))
    vault = vault_of(tmp_path, files)
    upgraded = {path: after for path, _, after in plan_bases(vault)}
    assert upgraded == {f"Meta/My {name}": shipped_base(vault, name) for name in shipped_base_names()}
    assert own.encode() in upgraded["Meta/My Decisions.base"]
    assert plan_bases(vault_of(tmp_path, upgraded)) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("views:", "# Mine.\nviews:"),
        ("type: table", "type: table  # for now"),
        ("type: table", "type: cards"),
        ('    - file.ext == "md"\n', '    - file.ext == "md"\n    - file.inFolder("Work")\n'),
    ],
)
def test_an_edited_base_of_a_release_stays(tmp_path, old, new):
    files = {file.name: file.read_text().replace(old, new) for file in RELEASES[-1].iterdir()}
    assert plan_bases(vault_of(tmp_path, files)) == []


def test_a_run_upgrades_the_bases_and_commits_them(world):
    world.vault.commit({file.name: file.read_bytes() for file in RELEASES[-1].iterdir()})
    world.run("reconcile")
    for name in shipped_base_names():
        assert world.vault.read(name) == (shipped_folder("bases") / name).read_text()
    assert world.vault.git("status", "--porcelain") == ""


def test_reading(tmp_path):
    vault = vault_of(tmp_path, {"q.base": QUEUE, "bad.base": "views:\n  - a: b: c\n"})
    assert list(views_of(read_base(vault, "q.base"))) == ["Stale", "By project", "Broken anchors"]
    with pytest.raises(TextError, match="not valid YAML") as raised:
        read_base(vault, "bad.base")
    assert raised.value.line == 2
