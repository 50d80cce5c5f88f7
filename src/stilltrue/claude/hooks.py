"""Claude Code's side of a hook: the JSON that comes in, and the context that goes out."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from stilltrue.claude.event import Event, read_event
from stilltrue.runs import run_recorded
from stilltrue.wording import printable


def answer(hook: str, stdin: TextIO | None, vault: Path | None, repos: Sequence[Path]) -> None:
    """Never raises. A failure goes to stderr, which the agent does not see, and to the record."""
    if hook == "session-end":
        from stilltrue.claude.session_end import detach

        run = detach(lambda: read_event(stdin), vault, repos)
    else:
        run = run_recorded(hook, lambda: _tell(hook, read_event(stdin), vault, repos))
    if run.succeeded is False:
        print(printable(f"stilltrue: {run.summary}"), file=sys.stderr)


def _tell(hook: str, event: Event, vault: Path | None, repos: Sequence[Path]) -> str:
    from stilltrue.workspace import open_workspace

    with open_workspace(vault, repos) as workspace:
        if hook == "session-start":
            from stilltrue.claude.briefing import briefing

            name, (context, summary) = "SessionStart", briefing(workspace, event)
        else:
            from stilltrue.claude.after_edit import after_edit

            name, (context, summary) = "PostToolUse", after_edit(workspace, event)
    if context:
        print(
            json.dumps({"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}}),
            flush=True,
        )
    return summary
