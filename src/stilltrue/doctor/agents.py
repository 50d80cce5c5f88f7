"""`doctor`'s checks of what runs unwatched: Claude Code's hooks, the MCP entry and the timer."""

import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Any

from stilltrue.config import expanded
from stilltrue.doctor.diagnosis import Diagnosis, explained, ok, warning
from stilltrue.errors import StilltrueError
from stilltrue.runs import MCP, TIMER, last_run
from stilltrue.setup.claude import (
    HOOKS,
    has_first_matcher,
    our_handlers,
    places_of,
    read_settings,
    server_words,
)
from stilltrue.setup.claude_access import may_open
from stilltrue.setup.installation import is_executable
from stilltrue.setup.json_text import read_json, value_at
from stilltrue.setup.timer import Launchd, this_scheduler
from stilltrue.workspace import Workspace

_SCOPES = ("user", "local")
_INSTALL_CLAUDE = "Run `stilltrue install claude`."
_INSTALL_TIMER = "Run `stilltrue install timer`."
_LONGEST_RUN_SECONDS = 3600
_OVERDUE_SECONDS = 3 * 24 * 3600


def check_hooks(workspace: Workspace) -> Iterator[Diagnosis]:
    try:
        files = [read_json(read_settings(places_of(scope).settings)[1]) for scope in _SCOPES]
    except StilltrueError as fault:
        yield explained("warning", str(fault))
        return
    installed = {handler.hook: handler.words for settings in files for handler in our_handlers(settings)}
    if not installed and not any(map(last_run, HOOKS)):
        yield ok("Claude Code's hooks are not installed. `stilltrue install claude` adds them.")
        return
    if installed and any(settings.get("disableAllHooks") for settings in files):
        yield warning("Claude Code's settings turn all hooks off.", "Remove `disableAllHooks` from them.")
    yield from _outdated(files)
    for hook in HOOKS:
        name = f"The {hook} hook"
        if hook in installed:
            yield _broken(name, installed[hook], _INSTALL_CLAUDE) or _last(
                name, hook, workspace, installed[hook]
            )
        elif installed:
            yield warning(f"{name} is not installed.", _INSTALL_CLAUDE)
        elif last_run(hook):  # from a plugin or a command of the user's own
            yield _last(name, hook, workspace, ())


def _outdated(files: Sequence[Any]) -> Iterator[Diagnosis]:
    """Name what an installation by an earlier version lacks."""
    for scope, settings in zip(_SCOPES, files, strict=True):
        handlers = {handler.event: handler for handler in our_handlers(settings)}
        if not (after_edit := handlers.get("PostToolUse")):
            continue
        remedy = _INSTALL_CLAUDE if scope == "user" else "Run `stilltrue install claude --scope local`."
        if has_first_matcher(settings, after_edit):
            yield warning("The post-tool-use hook does not hear of edits through the shell.", remedy)
        if "PostToolUseFailure" not in handlers:
            missed = "edits by a command that then fails, since it is not on the event PostToolUseFailure"
            yield warning(f"The post-tool-use hook does not hear of {missed}.", remedy)
        vault = dict(pairwise(after_edit.words)).get("--vault")
        if vault and Path(vault).is_dir() and not any(may_open(each, vault) for each in files):
            yield warning(f"Claude Code may not open the notes in {vault} from another project.", remedy)


def check_mcp(workspace: Workspace) -> Iterator[Diagnosis]:
    try:
        servers = read_json(read_settings(places_of("user").servers)[1])
    except StilltrueError as fault:
        yield explained("warning", str(fault))
        return
    for scope in _SCOPES:
        if words := server_words(value_at(servers, places_of(scope).server_key)):
            name = f"The MCP server ({scope} scope)"
            yield _broken(name, words, _INSTALL_CLAUDE) or _last(name, MCP, workspace, words)


def check_timer(workspace: Workspace) -> Iterator[Diagnosis]:
    scheduler, run = this_scheduler(), last_run(TIMER)
    words = scheduler.installed_words()
    if not words:
        if run:  # from cron, perhaps
            yield _last("The timer", TIMER, workspace, ())
        else:
            yield ok("No timer is installed. `stilltrue install timer` adds one.")
        return
    if broken := _broken("The timer", words, _INSTALL_TIMER):
        yield broken
    elif not scheduler.is_active():
        yield warning("The timer is installed, but not started.", _INSTALL_TIMER)
    elif isinstance(scheduler, Launchd) and not scheduler.reads_evicted_files():
        yield warning("The timer cannot read notes that iCloud has evicted.", _INSTALL_TIMER)
    elif time.time() - max(run.started if run else 0, scheduler.file.stat().st_mtime) > _OVERDUE_SECONDS:
        yield warning("The timer has not run for three days.", f"See `{scheduler.logs}`. {scheduler.advice}")
    yield _last("The timer", TIMER, workspace, words)


def _broken(name: str, words: Sequence[str], remedy: str) -> Diagnosis | None:
    program = expanded(words[0])
    if program.is_absolute() and not is_executable(program):
        return warning(f"{name} runs {program}, which is gone.", remedy)
    for flag, folder in pairwise(words):
        if flag in ("--vault", "--repos") and folder.startswith("/") and not Path(folder).is_dir():
            return warning(f"{name} has `{flag} {folder}`, which is gone.", remedy)
    return None


def _elsewhere(workspace: Workspace, words: Sequence[str]) -> str:
    vault = dict(pairwise(words)).get("--vault")
    return f", for the vault {vault}," if vault and Path(vault) != workspace.root else ""


def _last(name: str, record: str, workspace: Workspace, words: Sequence[str]) -> Diagnosis:
    name, run = name + _elsewhere(workspace, words), last_run(record)
    if run is None:
        return ok(f"{name} is installed, and has not run yet.")
    when = f"{datetime.fromtimestamp(run.started):%Y-%m-%d %H:%M}"
    if run.succeeded:
        return ok(f"{name} last ran at {when}: {run.summary}")
    if run.succeeded is False:
        return warning(
            f"{name} last ran at {when}, and failed: {run.summary}", "Mend that before its next run."
        )
    if time.time() - run.started < _LONGEST_RUN_SECONDS:
        return ok(f"{name} started at {when}, and has not ended yet.")
    return warning(f"{name} started at {when}, and never ended.", "Run `stilltrue reconcile` to see why.")
