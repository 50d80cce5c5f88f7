"""Keep an Obsidian vault true to the code it describes.

The names in `__all__` are the Python API, for scripted migrations. Everything else is private.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stilltrue.api import (
        REMOVE,
        GitDates,
        Link,
        Migration,
        Note,
        Result,
        StilltrueError,
        Vault,
        open_vault,
    )

__all__ = [
    "REMOVE",
    "GitDates",
    "Link",
    "Migration",
    "Note",
    "Result",
    "StilltrueError",
    "Vault",
    "open_vault",
]


def __getattr__(name: str) -> object:
    # Every command and hook imports this package, and most need none of the API.
    if name not in __all__:
        raise AttributeError(f"module 'stilltrue' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module("stilltrue.api"), name)


def __dir__() -> list[str]:
    return __all__
