"""Find the Obsidian CLI, and run it so that it can neither hang us nor read our input."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from stilltrue.config import expanded
from stilltrue.obsidian.replies import ObsidianError

_MAC_APPLICATIONS = ("/Applications", "~/Applications")


def find_executables() -> list[Path]:
    """What may be the CLI, likeliest first. Timers get a short PATH, so its usual places are tried too."""
    if sys.platform == "darwin":
        names = [
            "obsidian",
            *(f"{folder}/Obsidian.app/Contents/MacOS/obsidian-cli" for folder in _MAC_APPLICATIONS),
        ]
    else:
        names = ["obsidian", "~/.local/bin/obsidian", "obsidian-cli"]
    found = (shutil.which(expanded(name)) for name in names)
    return sorted(dict.fromkeys(Path(path).absolute() for path in found if path), key=launches_app)


def launches_app(executable: Path) -> bool:
    """True for the app itself or a package's starter for it, which open a window when they are run."""
    real = executable.resolve()
    if real.name.lower() == "obsidian-cli":
        return False
    if real.name in ("snap", "md.obsidian.Obsidian") or real.suffix.lower() == ".appimage":
        return True
    if real.parent.name == "MacOS" or (real.parent / "resources" / "app.asar").exists():
        return True
    try:
        with real.open("rb") as file:
            head = file.read(4096)
    except OSError:
        return False
    is_app_image = head[8:11] == b"AI\x02"
    return is_app_image or (head.startswith(b"#!") and (b"app.asar" in head or b"flatpak run" in head))


def run(executable: Path, arguments: Sequence[str], folder: Path, seconds: float) -> tuple[int, bytes, bytes]:
    """The exit status, stdout and stderr."""
    # Files, not pipes: the CLI's children have been seen to keep a pipe open after it has answered.
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        try:
            process = subprocess.Popen(
                [executable, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                cwd=folder,
                start_new_session=True,
            )
        except OSError as error:
            message = f"{executable} cannot be run: {error.strerror}. Register the CLI again in Obsidian"
            raise ObsidianError("missing", message) from error
        try:
            status = process.wait(seconds)
        except subprocess.TimeoutExpired:
            raise ObsidianError(
                "timeout",
                f"Obsidian did not answer within {seconds:g} seconds, and the call timed out. "
                "Close any dialog in the app, or restart it",
            ) from None
        finally:
            if process.poll() is None:
                _kill(process)
        stdout.seek(0)
        stderr.seek(0)
        return status, stdout.read(), stderr.read()


def _kill(process: "subprocess.Popen[bytes]") -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
