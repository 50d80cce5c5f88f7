"""A Mac's disk opens a name in any case and Unicode form. Links that no one can see stand in for that."""

import os
import sys
from pathlib import Path

import pytest

from stilltrue.paths import real_path
from tests.world import Folder, World, note


@pytest.fixture
def also_opens_as(monkeypatch):
    hidden, listdir, realpath = set(), os.listdir, os.path.realpath

    def as_typed(path, **options):
        typed = os.path.normpath(Path(path).absolute())
        is_loose = any(f"{typed}/".startswith(f"{link}/") for link in hidden)
        return typed if is_loose else realpath(path, **options)

    def add(folder, spelling):
        for name in {spelling, spelling.swapcase()} - {folder.name} if sys.platform != "darwin" else ():
            folder.with_name(name).symlink_to(folder.name)
            hidden.add(str(folder.with_name(name)))
        return folder.with_name(spelling)

    monkeypatch.setattr(
        os, "listdir", lambda at: [name for name in listdir(at) if f"{at}/{name}" not in hidden]
    )
    monkeypatch.setattr(os.path, "realpath", as_typed)
    return add


@pytest.mark.parametrize(("name", "typed"), [("Notes", "notes"), ("Cafe\u0301", "caf\u00e9")])
def test_a_vault_typed_in_another_spelling_is_committed(tmp_path, also_opens_as, name, typed):
    top = Folder(tmp_path / "top").init()
    world = World(tmp_path, Folder(top.path / name))
    world.code.commit({"a.py": "def f(): pass\n"})
    top.commit({f"{name}/n.md": note("a.py::f")})
    world.vault = Folder(also_opens_as(world.vault.path, typed))
    assert world.json("reconcile")["commit"] and "pin:" in top.git("show", f"HEAD:{name}/n.md")


def test_a_file_of_a_repo_typed_in_another_case_has_its_notes(world, also_opens_as):
    world.code.commit({"Src/a.py": "def f(): pass\n"})
    world.vault.commit({"n.md": note("Src/a.py::f")})
    typed = also_opens_as(world.code.path / "Src", "src") / "a.py"
    assert "n.md" in world.run("notes-for", str(typed)).stdout


@pytest.mark.skipif(sys.platform == "darwin", reason="needs a disk that tells case apart")
def test_where_the_disk_tells_spellings_apart_they_stay_apart(tmp_path):
    for name in ("ab", "AB", "cd", "e\u0301"):
        (tmp_path / name).mkdir()
    for name in ("ab", "AB", "CD", "Ab", "\u00e9"):
        assert real_path(tmp_path / name) == tmp_path / name
