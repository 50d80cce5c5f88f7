"""Claude Code's side of a hook: the JSON that comes in, and the context that goes out."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from stilltrue.claude.event import Event, read_event
from stilltrue.claude.written import NOTHING, Written, written_by


def answer(hook: str, stdin: TextIO | None, vault: Path | None, repos: Sequence[Path]) -> None:
    """Never raises. A failure goes to stderr, which the agent does not see, and to the record."""
    heard: tuple[Event, Written] | Exception
    try:
        event = read_event(stdin)
        heard = event, written_by(event) if hook == "post-tool-use" else NOTHING
        # Most shell commands end here. They leave no record, which would hide that of a failed edit.
        if hook == "post-tool-use" and not heard[1].files and "command" in event.tool_input:
            return
    except Exception as error:
        heard = error

    def read() -> tuple[Event, Written]:
        if isinstance(heard, Exception):
            raise heard
        return heard

    from stilltrue.runs import run_recorded
    from stilltrue.wording import printable

    if hook == "session-end":
        from stilltrue.claude.session_end import detach

        run = detach(lambda: read()[0], vault, repos)
    else:
        run = run_recorded(hook, lambda: _tell(hook, *read(), vault, repos))
    if run.succeeded is False:
        print(printable(f"stilltrue: {run.summary}"), file=sys.stderr)


def _tell(hook: str, event: Event, written: Written, vault: Path | None, repos: Sequence[Path]) -> str:
    from stilltrue.workspace import open_workspace

    with open_workspace(vault, repos) as workspace:
        if hook == "session-start":
            from stilltrue.claude.briefing import briefing

            name, (context, summary) = "SessionStart", briefing(workspace, event)
        else:
            from stilltrue.claude.after_edit import after_edit

            # Claude Code drops an answer that names another event than the one it sent.
            name = event.name if event.name == "PostToolUseFailure" else "PostToolUse"
            context, summary = after_edit(workspace, event, written)
    if context:
        print(
            json.dumps({"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}}),
            flush=True,
        )
    return summary
