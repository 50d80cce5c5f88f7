"""Write files that no other user can read, and files that are never seen half written."""

import os
import stat
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

PRIVATE = 0o600
_FOR_OTHERS = 0o077


def make_private_folder(folder: Path) -> None:
    """Create the folder, and those missing above it, for the user alone."""
    missing = takewhile(lambda each: not each.is_dir(), (folder, *folder.parents))
    for each in reversed(list(missing)):
        each.mkdir(0o700, exist_ok=True)


def touch_private(file: Path, exist_ok: bool = True) -> None:
    make_private_folder(file.parent)
    file.touch(PRIVATE, exist_ok)


def closed_to_others(folder: Path) -> Path:
    """The folder. If other users could enter it, it and all that it holds are closed to them first."""
    with suppress(OSError):
        if folder.stat().st_mode & _FOR_OTHERS:
            for parent, _, names in os.walk(folder, topdown=False):
                for path in (*(Path(parent, name) for name in names), Path(parent)):
                    with suppress(OSError):
                        if path == folder or not path.is_symlink():
                            path.chmod(stat.S_IMODE(path.stat().st_mode) & ~_FOR_OTHERS)
    return folder


def replace_file(file: Path, *parts: bytes, private: bool = False) -> None:
    """Write a file in one step, so that a failure keeps the old one. A link to it and its mode stay.

    A `private` file is one of our own, which can be made again and so does not wait for the disk.
    """
    if file.exists() and not file.is_file():  # a device or a pipe, such as /dev/stdout
        file.write_bytes(b"".join(parts))
        return
    target = file.resolve()
    if private:
        make_private_folder(target.parent)
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        draft.touch(PRIVATE if private else 0o666, exist_ok=False)
        with draft.open("wb") as output:
            if not private and target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            output.writelines(parts)
            if not private:
                output.flush()
                os.fsync(output.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
