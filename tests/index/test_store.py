import os
import random
import shutil
import sqlite3
import subprocess
import sys

import pytest

from stilltrue.cache import Cache, cache_folder
from stilltrue.index.notes import open_index
from stilltrue.search.query import search
from stilltrue.vault.vault import Vault
from tests.world import note


def answers(world):
    index = open_index(Vault(world.vault.path, Cache()))
    cards = index.cards()
    return (
        cards,
        index.anchors_into("code"),
        [(index.links_from(card.path), index.links_to(card.path)) for card in cards],
        index.matching("text OR runtime OR drain OR alpha"),
        search(index, "text"),
    )


def databases():
    return sorted((cache_folder() / "graph").iterdir())


@pytest.fixture(params=["fresh", "settled"])
def either_age(request, monkeypatch):
    """Files are compared by content while they are fresh, and by their stamps after that."""
    if request.param == "settled":
        monkeypatch.setattr("stilltrue.vault.storage.SETTLING_NS", 0)


def flip(data, rng):
    data = bytearray(data)
    data[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
    return bytes(data)


def another_schema(data, rng):
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE files (other)")
    image = database.serialize()
    database.close()
    return image


DAMAGE = {
    "empty": lambda data, rng: b"",
    "truncated": lambda data, rng: data[: len(data) // 2],
    "garbage": lambda data, rng: rng.randbytes(len(data)),
    "row": lambda data, rng: (
        data.replace(b"active", b"stale ").replace(b"runtim", b"runtom").replace(b"Cap", b"Cop")
    ),
    "bit": flip,
    "schema": another_schema,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_changes_no_answer(shop, either_age, damage):
    expected, rng = answers(shop), random.Random(5)
    assert len(databases()) == 3
    for _ in range(8 if damage == "bit" else 1):
        for file in databases():
            damaged = DAMAGE[damage](file.read_bytes(), rng)
            assert damaged != file.read_bytes()
            file.write_bytes(damaged)
        assert answers(shop) == expected


def test_databases_in_each_others_place_change_no_answer(shop):
    expected = answers(shop)
    links, notes, _ = databases()
    notes.write_bytes(links.read_bytes())
    assert answers(shop) == expected


def test_a_cache_that_cannot_be_written_changes_no_answer(shop):
    expected = answers(shop)
    shutil.rmtree(cache_folder())
    cache_folder().write_text("a file where the folder belongs, which stops root too")
    assert answers(shop) == expected


def test_an_edit_of_the_same_size_and_mtime_is_seen(shop, either_age):
    file = shop.vault.path / "Runtime.md"
    answers(shop)
    before = file.stat()
    while file.stat().st_ctime_ns == before.st_ctime_ns:
        file.write_bytes(file.read_bytes().replace(b"stale", b"draft"))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert {card.path: card.status for card in answers(shop)[0]}["Runtime.md"] == "draft"


def test_an_edit_within_one_tick_of_the_clock_is_seen(shop, monkeypatch):
    file, real = shop.vault.path / "Runtime.md", os.stat
    frozen = file.stat()
    monkeypatch.setattr(
        os, "stat", lambda path, **more: frozen if str(path) == str(file) else real(path, **more)
    )
    answers(shop)
    file.write_bytes(file.read_bytes().replace(b"stale", b"draft"))
    assert {card.path: card.status for card in answers(shop)[0]}["Runtime.md"] == "draft"


@pytest.mark.long
def test_a_refreshed_index_answers_as_a_new_one(shop):
    rng, names = random.Random(1), ["A", "B", "sub/A", "Runtime", "sub/Cap"]
    for _ in range(25):
        name = rng.choice(names) + ".md"
        body = " ".join(rng.choices(["alpha", "text", "[[A]]", "[[Cap]]", "beta"], k=rng.randrange(1, 30)))
        is_deleted = rng.random() < 0.4 and (shop.vault.path / name).exists()
        shop.vault.write({name: None if is_deleted else note("src/a.rs::f", body=body)})
        refreshed = answers(shop)
        kept = {file: file.read_bytes() for file in databases()}
        shutil.rmtree(cache_folder() / "graph")
        assert refreshed == answers(shop)
        for file, data in kept.items():
            file.write_bytes(data)


def test_a_change_of_settings_is_seen(shop, either_age):
    answers(shop)
    shop.vault.write({".stilltrue.toml": 'exclude = ["Cap.md"]'})
    assert "Cap.md" not in str(answers(shop))


@pytest.mark.long
def test_processes_at_once_agree(shop):
    command = [sys.executable, "-m", "stilltrue", "search", "text", "--json", *shop.flags]
    running = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    outputs = {process.communicate()[0] for process in running}
    assert outputs == {shop.run("search", "text", "--json").stdout}
    assert {file.suffix for file in databases()} == {".sqlite"}


def test_a_warm_index_needs_no_parser_and_no_git(shop):
    answers(shop)
    script = f"""
import sys, pathlib
from stilltrue.index.notes import open_index
from stilltrue.workspace import open_workspace
with open_workspace(pathlib.Path({str(shop.vault.path)!r})) as workspace:
    found = open_index(workspace.vault).anchors_into("CODE", "src/queue.rs", retired=False)
heavy = {{"git", "yaml", "ruamel", "markdown_it", "rich"}}
print([each.note.title for each in found], heavy & set(sys.modules))
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output == "['Cap', 'File', 'Folder', 'Push', 'Type'] set()\n"


@pytest.mark.long
def test_text_that_sqlite_would_refuse_and_huge_notes(shop):
    odd = note({"path": "src/queue.rs", "symbol": '"\\0 <"'}, title='"a\\0b"', body="[[Cap]] needle")
    shop.vault.write({"Odd.md": odd, "Huge.md": "needle " + "aB_[[`" * 100_000})
    assert {each["path"] for each in shop.json("search", "needle")["notes"]} == {"Odd.md", "Huge.md"}
    for command in (["show", "Odd"], ["export"], ["export", "Odd", "--canvas"], ["notes-for", "code:src"]):
        assert "Odd.md" in shop.run(*command).stdout
