"""Obsidian's own list of vaults, `obsidian.json`. It is read, and never written."""

import json
import os
import sys
from pathlib import Path
from typing import NamedTuple


class RegisteredVault(NamedTuple):
    id: str
    path: Path
    is_open: bool  # stays true after the app quits: that is how it reopens its windows


class Registry(NamedTuple):
    file: Path | None = None  # None where the app has never run
    vaults: tuple[RegisteredVault, ...] = ()

    def find(self, root: Path) -> RegisteredVault | None:
        entries = [vault for vault in self.vaults if is_same_folder(vault.path, root)]
        return max(entries, key=lambda vault: vault.is_open, default=None)

    def selector(self, root: Path) -> str:
        """The value for `vault=`. The app takes the first vault of a name, so a shared name will not do."""
        ours = self.find(root)
        if ours is None:
            return root.name
        namesakes = [vault for vault in self.vaults if vault.path.name.lower() == ours.path.name.lower()]
        return ours.path.name if len(namesakes) == 1 else ours.id


def is_same_folder(path: Path, root: Path) -> bool:
    """Through symlinks, and whatever case or Unicode form the file system lets pass."""
    try:
        return path.is_absolute() and path.samefile(root)
    except (OSError, ValueError):
        return False


def registry_files() -> list[Path]:
    home = Path.home()
    if sys.platform == "darwin":
        folders = [home / "Library/Application Support"]
    else:
        folders = [
            Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config"),
            home / ".config",
            home / ".var/app/md.obsidian.Obsidian/config",
            home / "snap/obsidian/current/.config",
        ]
    return [folder / "obsidian/obsidian.json" for folder in folders]


def read_registry() -> Registry:
    """A file that is absent or broken lists no vault."""
    for file in registry_files():
        try:
            settings = json.loads(file.read_bytes())
        except (OSError, ValueError, RecursionError):
            continue
        if isinstance(settings, dict):
            entries = settings.get("vaults")
            vaults = [
                RegisteredVault(key, Path(entry["path"]), entry.get("open") is True)
                for key, entry in (entries.items() if isinstance(entries, dict) else ())
                if isinstance(entry, dict) and isinstance(entry.get("path"), str)
            ]
            return Registry(file, tuple(vaults))
    return Registry()
