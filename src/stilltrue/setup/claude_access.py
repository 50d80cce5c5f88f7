"""Let Claude Code open the vault's notes from any project, and take that permission back.

A folder in Claude Code's list does not say who put it there, so the state folder records ours.
"""

from pathlib import Path
from typing import Any

from stilltrue.cache import digest
from stilltrue.config import expanded
from stilltrue.paths import real_path, state_folder
from stilltrue.setup.installation import FileEdit, read_exactly
from stilltrue.setup.json_text import items_at, read_json, with_value, without_value

FOLDERS_KEY = ("permissions", "additionalDirectories")


def with_access(settings_file: Path, text: str, vault: str | None) -> tuple[str, FileEdit]:
    """Return the settings with our grant moved to `vault`, or removed for None, and its record's edit."""
    record = state_folder() / "granted" / digest(str(settings_file), digits=16)
    recorded = granted = read_exactly(record)
    folders = items_at(read_json(text), FOLDERS_KEY)
    if granted not in folders:
        granted = None
    elif granted != vault:
        text = without_value(text, (*FOLDERS_KEY, folders.index(granted)))
        granted = None
    settings = read_json(text)
    if vault and not may_open(settings, vault):
        text = with_value(text, (*FOLDERS_KEY, len(items_at(settings, FOLDERS_KEY))), vault)
        granted = vault
    return text, FileEdit(record, recorded, granted, (recorded or "", granted or ""))


def may_open(settings: Any, vault: str) -> bool:
    """Tell whether these settings list the vault, or a folder that holds it."""
    listed = (expanded(folder) for folder in items_at(settings, FOLDERS_KEY) if isinstance(folder, str))
    place = real_path(expanded(vault))
    return any(folder.is_absolute() and place.is_relative_to(real_path(folder)) for folder in listed)
