"""Give a note's replacement its creation time, Finder tags and access list, on a Mac."""

import ctypes
import struct
from functools import cache
from pathlib import Path

# From <copyfile.h> and <sys/attr.h>.
_COPYFILE_ACL, _COPYFILE_XATTR = 1, 4
_ATTR_BIT_MAP_COUNT, _ATTR_CMN_CRTIME = 5, 0x200
# A `struct attrlist`: a count, a reserved field, and the common, volume, folder, file and fork attributes.
_CREATION_TIME = struct.pack("=HH5I", _ATTR_BIT_MAP_COUNT, 0, _ATTR_CMN_CRTIME, 0, 0, 0, 0)
# `fgetattrlist` answers with a 32-bit length and a `struct timespec`. `fsetattrlist` takes the latter alone.
_LENGTH_BYTES, _TIME_BYTES = 4, 16


def copy_metadata(source: Path, target: int) -> None:
    """Copy them to the open file `target`. A disk that lacks one of them refuses it, which is no fault."""
    system = _system_library()
    with source.open("rb", buffering=0) as opened:
        answer = ctypes.create_string_buffer(_LENGTH_BYTES + _TIME_BYTES)
        if system.fgetattrlist(opened.fileno(), _CREATION_TIME, answer, ctypes.c_size_t(len(answer)), 0) == 0:
            created = answer.raw[_LENGTH_BYTES:]
            system.fsetattrlist(target, _CREATION_TIME, created, ctypes.c_size_t(len(created)), 0)
        # Last, as an access list may forbid further changes.
        system.fcopyfile(opened.fileno(), target, None, _COPYFILE_XATTR | _COPYFILE_ACL)


@cache
def _system_library() -> ctypes.CDLL:
    return ctypes.CDLL(None)
