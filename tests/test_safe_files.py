import os
import resource

import pytest

from stilltrue.cache import cache_folder
from stilltrue.paths import state_folder
from stilltrue.runs import run_recorded
from stilltrue.safe_files import replace_file
from tests.world import note


@pytest.fixture(autouse=True)
def open_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def open_to_others(folder):
    return [
        path for path in (folder, *folder.rglob("*")) if not path.is_symlink() and path.stat().st_mode & 0o77
    ]


def test_what_we_keep_is_the_users_alone(world):
    cache, state = cache_folder(), state_folder()
    world.code.commit({"q.py": "def drain_all():\n    pass\n"})
    world.vault.commit({"Queue.md": note(body="`drain_all` empties it.\n")})
    world.run("audit")
    world.run("search", "empties")
    run_recorded("timer", lambda: "done")
    assert {"results.sqlite", "graph", "runs"} <= {path.name for path in (*cache.iterdir(), *state.iterdir())}
    assert open_to_others(cache) == open_to_others(state) == []


@pytest.mark.parametrize("find", [cache_folder, state_folder])
def test_a_folder_that_was_left_open_is_closed_but_not_what_it_links_to(find, tmp_path):
    folder = find()
    (folder / "old").mkdir(parents=True)
    (folder / "old/file").touch()
    (tmp_path / "model").touch()
    (folder / "link").symlink_to(tmp_path / "model")
    assert open_to_others(find()) == []
    assert (tmp_path / "model").stat().st_mode & 0o777 == 0o666


def test_a_failed_write_keeps_the_old_file_and_a_good_one_keeps_its_link_and_mode(tmp_path):
    folder = tmp_path / "out"
    replace_file(folder / "real", b"old")
    (folder / "real").chmod(0o640)
    (folder / "link").symlink_to("real")
    limit = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, limit[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            replace_file(folder / "link", b"new" * 100)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {"real": b"old", "link": b"old"}
    replace_file(folder / "link", b"new")
    assert ((folder / "real").read_bytes(), (folder / "real").stat().st_mode & 0o777) == (b"new", 0o640)
