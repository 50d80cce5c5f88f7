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
