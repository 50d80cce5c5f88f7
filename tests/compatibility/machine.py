"""What a release keeps outside the vault's commits, as a `machine.json` that fits any folder."""

import hashlib
import json
import os
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from tests.world import Folder

_IN_THE_CLONE = (".git/info/attributes", ".git/config")


@contextmanager
def scratch_machine():
    """For the scripts that record: a folder to work in, and from now on a HOME of their own."""
    with tempfile.TemporaryDirectory() as scratch:
        home = Folder(Path(scratch).resolve() / "home")
        for name in [
            name for name in os.environ if name.startswith(("GIT_", "XDG_", "STILLTRUE_", "CLAUDE_"))
        ]:
            del os.environ[name]
        os.environ["HOME"] = str(home.path)
        os.chdir(home.path)
        home.write({".gitconfig": "[user]\nname = T\nemail = t@t\n[init]\ndefaultBranch = main\n"})
        yield home.path.with_name("world")


def _places(world):
    """What differs from machine to machine, by the word that stands for it. The longer come first."""
    home = Path.home()

    def key(path):
        return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]

    return {
        "<program>": str(Path(sys.executable).with_name("stilltrue")),
        "<config>": str(platformdirs.user_config_path("stilltrue")),
        "<state>": str(platformdirs.user_state_path("stilltrue")),
        "<world>": str(world.path),
        "<home>": str(home),
        "<vault key>": key(world.vault.path),
        "<settings key>": key(home / ".claude/settings.json"),
        "<git folder>": str(Path(shutil.which("git")).parent),
    }


def _replaced(text, pairs):
    for old, new in pairs:
        text = text.replace(old, new)
    return text


def machine_text(world):
    """Every file in HOME but git's settings and our cache, and the merge driver of the vault's clone."""
    home, cache = Path.home(), platformdirs.user_cache_path("stilltrue")
    files = [home / name for name in Folder(home).contents() if name != ".gitconfig"]
    files = [file for file in files if not file.is_relative_to(cache) and not file.name.endswith("lock")]
    files += [world.vault.path / name for name in _IN_THE_CLONE]
    text = json.dumps({str(file): file.read_text().split("\n") for file in sorted(files)}, indent=1)
    return _replaced(text, ((value, word) for word, value in _places(world).items())) + "\n"


def restore_machine(world, release):
    """Put a release's files in their places on this machine."""
    stored = json.loads(_replaced((release / "machine.json").read_text(), _places(world).items()))
    Folder(Path.home()).write({path: "\n".join(lines).encode() for path, lines in stored.items()})
