"""Remember a vault and its repos in this machine's settings, and keep all else that they hold."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import tomlkit

from stilltrue.config import machine_config_path, read_machine_config, read_settings_text
from stilltrue.paths import real_path
from stilltrue.safe_files import replace_file


class Remembering(NamedTuple):
    text: str | None  # the settings file, or None where it need not change
    becomes_default: bool
    other_default: Path | None
    added_repos: tuple[Path, ...]


def plan_remembering(vault: Path, repos: Sequence[Path]) -> Remembering:
    known = read_machine_config()
    known_repos = {real_path(folder) for folder in known.repos}
    added = tuple(folder for folder in dict.fromkeys(repos) if folder not in known_repos)
    document = tomlkit.parse(read_settings_text(machine_config_path()))
    keys = {key.lower(): key for key in document}
    if known.vault is None:
        document[keys.get("vault", "vault")] = str(vault)
    if added:
        key = keys.get("repos", "repos")
        if not isinstance(document.get(key), list):
            document[key] = [str(document[key])] if key in document else []
        document[key].extend(map(str, added))
    other = known.vault if known.vault and real_path(known.vault) != vault else None
    text = tomlkit.dumps(document) if added or known.vault is None else None
    return Remembering(text, known.vault is None, other, added)


def replace_settings(path: Path, text: str) -> None:
    """Write a settings file outside any vault in one step. It may be a link into a dotfiles repo."""
    replace_file(path, text.encode())
