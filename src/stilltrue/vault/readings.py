"""Work on many files that is done once for each content, and on every core."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from stilltrue.cache import Cache
from stilltrue.forking import forked_if_long, forked_map

T = TypeVar("T")


def remembered_each(
    cache: Cache, keys: Mapping[str, str], read: Callable[[str], T], least_share: int | None = 200
) -> dict[str, T]:
    """`read(path)` for each path of `keys`, unless its key is cached. `read` gives plain values, not None."""
    values = dict(zip(keys, cache.get_each(keys.values()), strict=True))
    unknown = [path for path, value in values.items() if value is None]
    found = forked_map(read, unknown, least_share) if least_share else forked_if_long(read, unknown)
    for path, value in zip(unknown, found, strict=True):
        cache.put(keys[path], value)
        values[path] = value
    return values
