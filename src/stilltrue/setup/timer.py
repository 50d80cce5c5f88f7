"""The nightly run, as a systemd user timer or a launchd agent."""

import os
import plistlib
import re
import shutil
import sys
from collections.abc import Mapping, Sequence
from datetime import time
from pathlib import Path
from typing import NamedTuple
from xml.parsers.expat import ExpatError

from stilltrue.config import read_machine_config
from stilltrue.errors import StilltrueError
from stilltrue.runs import TIMER
from stilltrue.setup.installation import (
    Command,
    FileEdit,
    Installation,
    launcher,
    our_arguments,
    read_exactly,
    succeeds,
)

_SETTLE_SECONDS = "30"  # a missed run is made up on waking, when someone may be typing
_GIT_PROGRAMS = ("git", "git-lfs", "ssh", "gpg", "gh")  # git calls the others to fetch, sign and push
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
_INHERITED = ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "CLAUDE_CONFIG_DIR")
_ESCAPES = {"\\": "\\\\", '"': '\\"', "%": "%%", "\n": "\\n", "\r": "\\r"}


class Job(NamedTuple):
    words: list[str]
    environment: dict[str, str]
    at: time


def nightly_job(flags: Sequence[str], sync: bool, at: time) -> Job:
    if not shutil.which("git"):
        raise StilltrueError("git was not found. Install it, or add its folder to PATH.")
    programs = [*_GIT_PROGRAMS, *_reader_programs()]
    folders = [str(Path(found).absolute().parent) for name in programs if (found := shutil.which(name))]
    environment = {"PATH": os.pathsep.join(dict.fromkeys([*folders, *_SYSTEM_PATH]))}
    environment |= {name: os.environ[name] for name in _INHERITED if os.environ.get(name)}
    run = ["reconcile", *(["--sync"] if sync else ["--settle", _SETTLE_SECONDS]), *flags]
    return Job([*launcher(), "hook", TIMER, "--", *run], environment, at)


def _reader_programs() -> list[str]:
    """Return what a reader may need on the PATH. Claude Code is among them, since it may be named later."""
    named = (read_machine_config().reader or "").split()[:1]
    return ["claude", *named, *(["node"] if shutil.which("claude") else [])]


class Systemd:
    program = "systemctl"
    advice = "It runs while you are logged in. On a server, also run `loginctl enable-linger`."
    logs = "journalctl --user -u stilltrue"
    _UNIT = "stilltrue.timer"

    def __init__(self) -> None:
        folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd/user"
        self.file, self._timer = folder / "stilltrue.service", folder / self._UNIT

    def plan_install(self, job: Job) -> Installation:
        remedy = (
            "The units are written, but not started. Run this again in a login of your own, not under "
            "`su` or `sudo`; on a server, run `loginctl enable-linger` first."
        )
        steps = (("daemon-reload",), ("enable", "--now", self._UNIT))
        edits = _edits({self.file: _service_unit(job), self._timer: _timer_unit(job.at)})
        return Installation(edits, after=[self._command(*step)._replace(remedy=remedy) for step in steps])

    def plan_uninstall(self) -> Installation:
        return Installation(
            _edits({self.file: None, self._timer: None}),
            before=[self._command("disable", "--now", self._UNIT)],
            after=[self._command("daemon-reload")],
        )

    def installed_words(self) -> list[str]:
        line = re.search("^ExecStart=(.*)", read_exactly(self.file) or "", re.MULTILINE)
        words = [
            quoted or bare for quoted, bare in re.findall(r'"((?:\\.|[^"])*)"|(\S+)', line[1] if line else "")
        ]
        plain = {escaped: letter for letter, escaped in _ESCAPES.items()}
        words = [re.sub(r"\\.|%%", lambda found: plain.get(found[0], found[0]), word) for word in words]
        return words[:1] + [word.replace("$$", "$") for word in words[1:]]

    def is_active(self) -> bool:
        return succeeds(*self._command("is-active", "--quiet", self._UNIT).words)

    def _command(self, *words: str) -> Command:
        return Command((self.program, "--user", *words))


def _service_unit(job: Job) -> str:
    program, *arguments = job.words
    if re.search(r"""["'\\]""", program):
        raise StilltrueError(
            f"systemd runs no program with a quote or a backslash in its path, as {program} has. "
            "Install stilltrue in another folder."
        )
    # Variables are expanded in arguments, but not in the program's path.
    command = [program, *(argument.replace("$", "$$") for argument in arguments)]
    variables = "".join(
        f"Environment={_quoted(f'{name}={value}')}\n" for name, value in job.environment.items()
    )
    return (
        "# `stilltrue install timer` rewrites this. Add to it with `systemctl --user edit stilltrue`.\n"
        "[Unit]\nDescription=Check the vault's notes against the code\n\n"
        f"[Service]\nType=oneshot\nExecStart={' '.join(map(_quoted, command))}\n{variables}"
        "TimeoutStartSec=1h\nNice=10\n"
    )


def _timer_unit(at: time) -> str:
    return (
        "[Unit]\nDescription=Run stilltrue every night\n\n"
        f"[Timer]\nOnCalendar=*-*-* {at:%H:%M}:00\nPersistent=true\n\n"
        "[Install]\nWantedBy=timers.target\n"
    )


def _quoted(word: str) -> str:
    return word if re.fullmatch(r"[\w/.:=-]+", word) else f'"{word.translate(str.maketrans(_ESCAPES))}"'


class Launchd:
    program = "launchctl"
    advice = "If the vault is in Documents or iCloud Drive, macOS may ask you to allow access to it."
    logs = "cat ~/Library/Logs/stilltrue.log"
    _LABEL = "stilltrue.nightly"
    _DOWNLOADS = "MaterializeDatalessFiles"  # or a note that iCloud has evicted cannot be read

    def __init__(self) -> None:
        self.file = Path.home() / "Library/LaunchAgents" / f"{self._LABEL}.plist"
        self._domain = f"gui/{os.getuid()}"
        self._unload = Command((self.program, "bootout", f"{self._domain}/{self._LABEL}"))

    def plan_install(self, job: Job) -> Installation:
        log = str(Path.home() / "Library/Logs/stilltrue.log")
        agent = {
            "Label": self._LABEL,
            "ProgramArguments": job.words,
            "EnvironmentVariables": job.environment,
            "StartCalendarInterval": {"Hour": job.at.hour, "Minute": job.at.minute},
            "StandardOutPath": log,
            "StandardErrorPath": log,
            self._DOWNLOADS: True,
        }
        remedy = "The agent is written, and loads when you next log in at this Mac's screen."
        load = Command((self.program, "bootstrap", self._domain, str(self.file)), remedy)
        # launchd refuses to load an agent that it has, and does not read a changed file by itself.
        return Installation(_edits({self.file: plistlib.dumps(agent).decode()}), [self._unload], [load])

    def plan_uninstall(self) -> Installation:
        return Installation(_edits({self.file: None}), before=[self._unload])

    def installed_words(self) -> list[str]:
        try:
            return [str(word) for word in plistlib.loads(self.file.read_bytes())["ProgramArguments"]]
        except (FileNotFoundError, ValueError, ExpatError, KeyError, TypeError):
            return []

    def is_active(self) -> bool:
        return succeeds(self.program, "print", f"{self._domain}/{self._LABEL}")

    def reads_evicted_files(self) -> bool:
        return self._DOWNLOADS.encode() in self.file.read_bytes()


def this_scheduler() -> Systemd | Launchd:
    return Launchd() if sys.platform == "darwin" else Systemd()


def refuse_foreign_job(scheduler: Systemd | Launchd) -> None:
    """Someone may have written a job of their own under our name."""
    if scheduler.file.exists() and (our_arguments(scheduler.installed_words()) or [])[:2] != ["hook", TIMER]:
        raise StilltrueError(
            f"{scheduler.file} holds a job that `stilltrue install` did not write, so nothing was changed. "
            "Rename or delete it, and run this again."
        )


def _edits(texts: Mapping[Path, str | None]) -> list[FileEdit]:
    return [FileEdit(path, read_exactly(path), text) for path, text in texts.items()]
