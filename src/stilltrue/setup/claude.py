"""Our entries in Claude Code's settings: the hooks, access to the vault, the MCP server and the skill."""

import json
import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from stilltrue.cache import digest
from stilltrue.config import expanded
from stilltrue.errors import StilltrueError
from stilltrue.git.location import checkout_around
from stilltrue.setup.claude_access import FOLDERS_KEY, with_access
from stilltrue.setup.excludes import exclude_edits
from stilltrue.setup.installation import FileEdit, Installation, launcher, our_arguments, read_exactly
from stilltrue.setup.json_text import KeyPath, items_at, read_json, value_at, with_value, without_value

# Each event of Claude Code that we hear, with our hook for it and its matcher.
EVENTS = {
    "SessionStart": ("session-start", None),
    "PostToolUse": ("post-tool-use", "Bash|Edit|MultiEdit|Write"),
    "PostToolUseFailure": ("post-tool-use", "Bash"),  # a command may edit a file and then fail
    "SessionEnd": ("session-end", None),
}
HOOKS = tuple(dict.fromkeys(hook for hook, _ in EVENTS.values()))
_FIRST_MATCHER = "Edit|MultiEdit|Write"  # of the first release
_TIMEOUT_SECONDS = 10
_EMPTY = "{}\n"
_SEAL = "\n<!-- `stilltrue install claude` keeps this file up to date until you edit it: "


class ClaudeFiles(NamedTuple):
    settings: Path
    servers: Path
    server_key: KeyPath
    skill: Path
    project: Path | None = None  # in the local scope


class Handler(NamedTuple):
    """One of our hooks, as the settings have it."""

    event: str
    hook: str
    key_path: KeyPath
    words: list[str]


def places_of(scope: str, in_worktree: bool = False) -> ClaudeFiles:
    """`user` is every project. `local` is the repo around the current folder, for this user alone.

    Claude Code keeps that at the main checkout. `in_worktree` is where the first release put it.
    """
    moved = os.environ.get("CLAUDE_CONFIG_DIR")
    folder = expanded(moved).absolute() if moved else Path.home() / ".claude"
    servers = (folder if moved else Path.home()) / ".claude.json"
    key, skill = ("mcpServers", "stilltrue"), "skills/stilltrue/SKILL.md"
    if scope == "user":
        return ClaudeFiles(folder / "settings.json", servers, key, folder / skill)
    checkout = checkout_around(Path.cwd())
    project = checkout.root if checkout else Path.cwd()
    if checkout and not in_worktree and (checkout.main / ".git").exists():
        project = checkout.main
    folder, key_path = project / ".claude", ("projects", str(project), *key)
    return ClaudeFiles(folder / "settings.local.json", servers, key_path, folder / skill, project)


def plan_install(places: ClaudeFiles, flags: Sequence[str]) -> Installation:
    """Plan to add or renew our entries. `flags` say where the vault and the repos are."""
    server, server_warnings = _with_server(places, flags)
    skill, skill_warnings = _skill_edit(places.skill, _sealed_skill())
    old, text = read_settings(places.settings)
    text = _with_hooks(places.settings, text, flags)
    _require_containers(places.settings, read_json(text), FOLDERS_KEY, list)
    text, grant = with_access(places.settings, text, flags[flags.index("--vault") + 1])
    hooks = _settings_edit(places.settings, old, text)
    excludes, git_warnings = exclude_edits(places.project, [hooks, skill])
    edits = [*excludes, grant, hooks, server, skill]
    warnings = server_warnings + skill_warnings + git_warnings
    if read_json(text).get("disableAllHooks") is True:
        warnings.append(f"{places.settings} sets `disableAllHooks`, so no hook will run. Take that out.")
    return Installation(edits, warnings=warnings)


def plan_uninstall(places: ClaudeFiles) -> Installation:
    old_settings, settings = read_settings(places.settings)
    for handler in reversed(list(our_handlers(read_json(settings)))):
        *group, _, _ = handler.key_path
        is_alone = len(value_at(read_json(settings), handler.key_path[:-1])) == 1
        settings = without_value(settings, tuple(group) if is_alone else handler.key_path)
    old_servers, servers = read_settings(places.servers)
    if server_words(value_at(read_json(servers), places.server_key)):
        servers = without_value(servers, places.server_key)
    skill, warnings = _skill_edit(places.skill, None)
    settings, grant = with_access(places.settings, settings, None)
    hooks = _settings_edit(places.settings, old_settings, settings)
    excludes, _ = exclude_edits(places.project, [hooks, skill], adds=False)
    return Installation(
        [hooks, grant, _server_edit(places, old_servers, servers), skill, *excludes], warnings=warnings
    )


def read_settings(path: Path) -> tuple[str | None, str]:
    """The file's text, and the JSON to start from."""
    old = read_exactly(path)
    text = _startable(old)
    try:
        document = read_json(text)
    except (ValueError, RecursionError) as error:
        raise StilltrueError(f"{path} is not valid JSON: {error}. Correct it, and run this again.") from error
    if not isinstance(document, dict):
        raise StilltrueError(f"{path} does not hold a JSON object. Correct it, and run this again.")
    return old, text


def our_handlers(settings: Any) -> Iterator[Handler]:
    """A command that does anything more than call our hook is someone else's."""
    for event, (hook, _) in EVENTS.items():
        for group, members in enumerate(items_at(settings, ("hooks", event))):
            for index, handler in enumerate(items_at(members, ("hooks",))):
                words = _handler_words(handler)
                arguments = our_arguments(words) or []
                if arguments[:2] == ["hook", hook] and {*arguments[2::2]} <= {"--vault", "--repos"}:
                    yield Handler(event, hook, ("hooks", event, group, "hooks", index), words)


def server_words(entry: Any) -> list[str] | None:
    """The command line of an MCP entry, if it is one of ours."""
    words = _direct_words(entry)
    return words if (our_arguments(words) or [])[:1] == ["mcp"] else None


def _with_hooks(path: Path, text: str, flags: Sequence[str]) -> str:
    for event, (hook, matcher) in EVENTS.items():
        _require_containers(path, read_json(text), ("hooks", event), list)
        settings = read_json(text := _with_todays_matcher(text, event))
        words = [*launcher(), "hook", hook, *flags]
        command = shlex.join(words)
        present = [handler for handler in our_handlers(settings) if handler.event == event]
        for handler in present:  # a timeout or a matcher that the user has changed stays
            is_direct = value_at(settings, (*handler.key_path, "args")) is not None
            for name, value in (
                {"command": words[0], "args": words[1:]} if is_direct else {"command": command}
            ).items():
                text = with_value(text, (*handler.key_path, name), value)
        if not present:
            handlers = [{"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS}]
            group = {"matcher": matcher, "hooks": handlers} if matcher else {"hooks": handlers}
            text = with_value(text, ("hooks", event, len(items_at(settings, ("hooks", event)))), group)
    return text


def has_first_matcher(settings: Any, handler: Handler) -> bool:
    matcher = value_at(settings, (*handler.key_path[:3], "matcher"))
    return handler.event == "PostToolUse" and matcher == _FIRST_MATCHER


def _with_todays_matcher(text: str, event: str) -> str:
    """Where others' hooks share the old matcher, they keep it, and ours moves to a group of its own."""
    _, matcher = EVENTS[event]
    for handler in reversed(list(our_handlers(read_json(text)))):
        settings = read_json(text)
        if handler.event != event or not has_first_matcher(settings, handler):
            continue
        if len(value_at(settings, handler.key_path[:-1])) == 1:
            text = with_value(text, (*handler.key_path[:3], "matcher"), matcher)
        else:
            group = {"matcher": matcher, "hooks": [value_at(settings, handler.key_path)]}
            end = ("hooks", event, len(value_at(settings, ("hooks", event))))
            text = with_value(without_value(text, handler.key_path), end, group)
    return text


def _with_server(places: ClaudeFiles, flags: Sequence[str]) -> tuple[FileEdit, list[str]]:
    old, text = read_settings(places.servers)
    document, key = read_json(text), places.server_key
    _require_containers(places.servers, document, key, dict)
    entry = value_at(document, key)
    present = server_words(entry)
    if entry and not present:
        warning = f"{places.servers} has its own MCP server named stilltrue, which was left as it is."
        return FileEdit(places.servers, old, old), [warning]
    words = [*launcher(), "mcp", *flags, *(word for word in present or () if word == "--read-only")]
    for name, value in {"type": "stdio", "command": words[0], "args": words[1:]}.items():
        text = with_value(text, (*key, name), value)
    return _server_edit(places, old, text), []


def _require_containers(path: Path, document: Any, key_path: KeyPath, innermost: type) -> None:
    for depth in range(1, len(key_path) + 1):
        kind = innermost if depth == len(key_path) else dict
        if not isinstance(value_at(document, key_path[:depth]), kind | None):
            name, wanted = ".".join(map(str, key_path[:depth])), "a list" if kind is list else "an object"
            raise StilltrueError(f"{path}: `{name}` is not {wanted}. Correct it, and run this again.")


def _settings_edit(path: Path, old: str | None, text: str) -> FileEdit:
    def ours(version: str) -> str:
        settings = read_json(version)
        entries = {}
        for handler in our_handlers(settings):
            group = value_at(settings, handler.key_path[:3])
            entries[handler.event] = [group | {"hooks": [value_at(settings, handler.key_path)]}]
        shown = {"hooks": entries, "permissions": {FOLDERS_KEY[1]: items_at(settings, FOLDERS_KEY)}}
        return _shown(shown) if entries else ""

    return _json_edit(path, old, text, (ours(_startable(old)), ours(text)))


def _server_edit(places: ClaudeFiles, old: str | None, text: str) -> FileEdit:
    def ours(version: str) -> str:
        entry = value_at(read_json(version), places.server_key)
        if not server_words(entry):
            return ""
        entry = {name: entry[name] for name in ("type", "command", "args") if name in entry}
        return _shown(read_json(with_value(_EMPTY, places.server_key, entry)))

    return _json_edit(places.servers, old, text, (ours(_startable(old)), ours(text)))


def _json_edit(path: Path, old: str | None, text: str, excerpts: tuple[str, str]) -> FileEdit:
    if text == _startable(old):
        return FileEdit(path, old, old)
    # An empty file that the user keeps, perhaps in git, differs from ours in its text or its mode.
    was_made_by_us = text == _EMPTY and not path.lstat().st_mode & 0o077 and not path.is_symlink()
    return FileEdit(path, old, None if was_made_by_us else text, excerpts)


def _startable(text: str | None) -> str:
    return text if text and text.strip("\ufeff \t\r\n") else _EMPTY


def _shown(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def _direct_words(entry: Any) -> list[str]:
    return [str(word) for word in (value_at(entry, ("command",)), *items_at(entry, ("args",)))]


def _handler_words(handler: Any) -> list[str]:
    """With `args` Claude Code runs the command directly, and without them through a shell."""
    is_direct = value_at(handler, ("args",)) is not None
    words = _direct_words(handler) if is_direct else _shell_words(value_at(handler, ("command",)))
    return [part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word])]


def _shell_words(command: Any) -> list[str]:
    """None of them for a line that holds more than one command."""
    if not isinstance(command, str):
        return []
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        words = shlex.split(command)
        return words if words == list(lexer) else []
    except ValueError:
        return []


def _sealed_skill() -> str:
    return _sealed(Path(__file__).with_name("skill.md").read_text("utf-8"))


def _sealed(text: str) -> str:
    return f"{text}{_SEAL}{digest(text, digits=12)} -->\n"


def _skill_edit(path: Path, new: str | None) -> tuple[FileEdit, list[str]]:
    """The seal tells an earlier version's skill from one that the user has edited."""
    old = read_exactly(path)
    if old is None or old == _sealed(old.rpartition(_SEAL)[0]):
        return FileEdit(path, old, new), []
    remedy = "Delete it and run this again to get the current text" if new else "Delete it if you wish"
    return FileEdit(path, old, old), [f"{path} holds edits of yours, so it was left as it is. {remedy}."]
