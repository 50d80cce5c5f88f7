"""A rewritten note keeps its creation time and Finder tags."""

import os
import struct
import subprocess
import sys

import pytest

from stilltrue.changes import files, macos
from stilltrue.changes.plan import Change
from stilltrue.changes.writer import writing

TAGS = "com.apple.metadata:_kMDItemUserTags"


class StandInLibrary:
    """The three calls as their manual pages describe them, with what they keep held by inode."""

    def __init__(self):
        self.created, self.tags, self.has_creation_times = {}, {}, True

    def fgetattrlist(self, file, request, answer, size, options):
        assert struct.unpack("=HH5I", request) == (5, 0, 0x200, 0, 0, 0, 0)
        assert (size.value, options) == (20, 0)
        if not self.has_creation_times:
            return -1
        answer.raw = struct.pack("=Iqq", 20, *self.created[os.fstat(file).st_ino])
        return 0

    def fsetattrlist(self, file, request, values, size, options):
        assert struct.unpack("=HH5I", request) == (5, 0, 0x200, 0, 0, 0, 0)
        assert (size.value, options) == (16, 0)
        self.created[os.fstat(file).st_ino] = struct.unpack("=qq", values)
        return 0

    def fcopyfile(self, source, target, state, flags):
        assert state is None and flags == 1 | 4  # neither the data nor the times
        self.tags[os.fstat(target).st_ino] = self.tags[os.fstat(source).st_ino]
        return 0


@pytest.fixture
def file(world):
    world.vault.commit({"A.md": "a\n"})
    return world.vault.path / "A.md"


def rewrite(file):
    with writing(file.parent) as writer:
        assert writer.write([Change(file.name, b"a\n", b"b\n")])


@pytest.mark.parametrize("has_creation_times", [True, False])
def test_with_a_stand_in_for_the_system(file, monkeypatch, has_creation_times):
    system, old = StandInLibrary(), file.stat().st_ino
    system.created[old], system.tags[old] = (1_000_000_000, 123_456_789), "Red"
    system.has_creation_times = has_creation_times
    monkeypatch.setattr(files, "_IS_MAC", True)
    monkeypatch.setattr(macos, "_system_library", lambda: system)
    rewrite(file)
    new = file.stat().st_ino
    assert new != old and system.tags[new] == "Red"
    assert system.created.get(new) == (system.created[old] if has_creation_times else None)


@pytest.mark.skipif(sys.platform != "darwin", reason="needs a Mac's system calls")
def test_on_a_mac(file):
    os.utime(file, (1e9, 1e9))  # a modification before the creation moves that back too
    os.utime(file)
    subprocess.run(["/usr/bin/xattr", "-w", TAGS, "Red", file], check=True)
    rewrite(file)
    assert file.stat().st_birthtime == 1e9 < file.stat().st_mtime
    assert subprocess.check_output(["/usr/bin/xattr", "-p", TAGS, file], text=True).strip() == "Red"
