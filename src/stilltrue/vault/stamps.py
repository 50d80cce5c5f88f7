"""The values of `pin`, `seen` and `pending`: `v1:<hex>@<commit or day>`."""

import re
from datetime import timedelta
from typing import NamedTuple

from stilltrue.patterns import regex

MISSING = "0" * 16
PENDING_DAYS = timedelta(days=14)  # how long after a note its code may reach the branch

_FIELDS = "v1:([0-9a-f]{16})([0-9a-f]{4})([0-9a-f]{4})([01])@"
_AT_COMMIT = regex(_FIELDS + "([0-9a-f]{7,64})")
_ON_DAY = regex(_FIELDS + "([0-9]{4}-[0-9]{2}-[0-9]{2})")


class Stamp(NamedTuple):
    fingerprint: str  # MISSING where the code was not there
    identity: str  # which symbol the anchor's spelling meant
    check: str  # of the anchor's own fields, to notice a hand edit
    unpushed: bool  # other machines may lack the commit without it being gone
    at: str

    def __str__(self) -> str:
        return f"v1:{self.fingerprint}{self.identity}{self.check}{int(self.unpushed)}@{self.at}"


def read_stamp(value: object, dated: bool = False) -> Stamp | None:
    """None for anything else, a damaged stamp included: that counts as lost."""
    if not isinstance(value, str):
        return None
    found = (_ON_DAY if dated else _AT_COMMIT).fullmatch(value.strip().lower())
    return Stamp(found[1], found[2], found[3], found[4] == "1", found[5]) if found else None


def is_from_later_version(value: object) -> bool:
    return isinstance(value, str) and bool(re.match(r"v(?!1:)\d+:", value))
