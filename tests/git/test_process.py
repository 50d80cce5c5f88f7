import tempfile

import pytest

from stilltrue.errors import StilltrueError
from stilltrue.git.process import Git


def test_a_temp_folder_that_takes_no_file_is_named_with_a_remedy(world, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(world.path / "absent"))
    with pytest.raises(StilltrueError, match="set TMPDIR"):
        Git(world.vault.path).run("hash-object", "--stdin", stdin=b"text")


def test_a_command_that_hangs_is_ended(world):
    with pytest.raises(StilltrueError, match=r"took over 0\.1 seconds"):
        Git(world.vault.path).run("-c", "alias.hang=!exec sleep 5", "hang", timeout=0.1)


def test_blobs_are_read_in_one_go_past_one_that_is_absent_or_damaged(world):
    world.code.commit({"a": "one\n", "b": "", "c": "three" * 9000})
    a, b, c = world.code.git("rev-parse", "HEAD:a", "HEAD:b", "HEAD:c").split()
    git = Git(world.code.path)
    assert list(git.read_each([a, "0" * 40, b, c, a])) == [b"one\n", None, b"", b"three" * 9000, b"one\n"]
    file = world.code.path / ".git" / "objects" / c[:2] / c[2:]
    file.chmod(0o600)
    file.write_bytes(file.read_bytes()[:60])
    assert list(git.read_each([a, c, a])) == [b"one\n", None, b"one\n"]
