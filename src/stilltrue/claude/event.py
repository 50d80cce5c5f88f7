"""What Claude Code tells a hook, and the few rules for what a hook says back."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from stilltrue.errors import StilltrueError

# Claude Code takes 10,000 UTF-16 units, and a character may be two.
MOST_CHARACTERS = 5000


class Event(NamedTuple):
    cwd: Path
    listener: str  # the session, or one of its subagents, which has a context of its own
    tool_input: dict[str, Any]
    tool_response: dict[str, Any]
    seconds: float | None  # that the tool took
    source: str  # why a session starts
    name: str  # Claude Code's name for the event


class Reply(NamedTuple):
    context: str  # for the agent; empty for silence
    summary: str  # for `doctor`


def read_event(stdin: TextIO | None) -> Event:
    """With no input, as when a person tries a hook, the event is one in the current folder."""
    data = b"" if stdin is None or stdin.isatty() else stdin.buffer.read()
    try:
        fields = json.loads(data.decode("utf-8-sig", errors="replace").strip() or "{}")
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise StilltrueError("The hook's input is not a JSON object. Give it what Claude Code sends.")

    def field(name: str, kind: type) -> Any:
        return fields[name] if isinstance(fields.get(name), kind) else kind()

    cwd = Path(field("cwd", str) or os.environ.get("CLAUDE_PROJECT_DIR") or ".").absolute()
    listener = f"{field('session_id', str)} {field('agent_id', str)}".strip()
    took = fields.get("duration_ms")
    seconds = took / 1000 if isinstance(took, int | float) and 0 <= took < 1e10 else None
    tool = field("tool_input", dict), field("tool_response", dict)
    return Event(cwd, listener, *tool, seconds, field("source", str), field("hook_event_name", str))


def one_line(text: str, most: int = 200) -> str:
    """Text from a note must not start a line of its own, nor crowd out the others."""
    line = " ".join("".join(letter if letter.isprintable() else " " for letter in text[: most * 2]).split())
    return line if len(line) <= most else line[: most - 1] + "…"


def fitting(lines: list[str], room: int) -> list[str]:
    """As many of the first lines as fit."""
    for count, line in enumerate(lines):
        room -= len(line) + 1
        if room < 0:
            return lines[:count]
    return lines
