"""What is kept of a transcript's lines. The format is Claude Code's own, and may change at any time."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from stilltrue.masking import masked
from stilltrue.patterns import regex
from stilltrue.transcripts.places import VAULT, CheckoutFinder, RepoFile
from stilltrue.transcripts.shell import written_files

REQUEST, ANSWER, ASIDE = "request", "answer", "aside"  # the last is said by or to a subagent

_EDITORS = frozenset(["Edit", "MultiEdit", "Write", "NotebookEdit"])
_OUR_TOOL = regex(r"mcp__.*stilltrue.*__(?:create_note|anchor|accept|supersede)")
_BOOKKEEPING = regex(
    "system|attachment|progress|summary|(?:custom|ai)-title|last-prompt|tag|agent-(?:name|setting)|pr-link"
    "|file-history-(?:snapshot|delta)|queue-operation|worktree-state|content-replacement|relocated"
    "|attribution-snapshot|derived-from|api-(?:request|response)(?:-[a-z-]+)?|tools-used|call-[a-z]+|agent-color"
    "|(?:[a-z-]+-)?(?:latch|state|mode)"
)
# How the result of a command begins that ran and failed, unlike one that was refused.
_RAN_AND_FAILED = regex(r"(?:Error: )?(?:Exit code -?\d+|Command (?:timed out|was aborted))")
# What Claude Code says in the person's name.
_NOT_TYPED = regex(
    r"<(system-reminder|local-command-\w+|bash-\w+|ide_\w+|task-notification|[\w-]+-hook)>.*?(?:</\1>|\Z)"
    r"|\[Request interrupted by user[^]]*\]",
    re.DOTALL,
)
_SLASH_COMMAND = regex(r"<command-name>(.*?)</.*<command-args>(.*\S)\s*</command-args>", re.DOTALL)
_MOST_LETTERS = 20_000  # of one message: more is a pasted log


class Turn(NamedTuple):
    session: str
    uuid: str
    time: str
    branch: str
    role: str
    text: str


class RecordedEdit(NamedTuple):
    session: str
    uuid: str  # of the call
    time: str
    branch: str
    repo: str
    path: str
    call_at: int  # where the two lines start in the transcript, so that no code need be kept
    result_at: int


class TranscriptReader:
    """Of one file. A later run goes on from its `state`."""

    def __init__(self, places: CheckoutFinder, name: str, state: str) -> None:
        self._places, self._name, kept = places, name, json.loads(state)
        self._calls: dict[str, list[Any]] = kept.get("calls", {})  # those that wait for their results
        self._cwd, self._branch = kept.get("place", ("", ""))  # a record without them has the last one's
        self.skipped = Counter[str](kept.get("skipped"))
        self.turns: list[Turn] = []
        self.edits: list[RecordedEdit] = []

    @property
    def state(self) -> str:
        place = (self._cwd, self._branch) if self._places.is_ours(self._cwd) else ("", "")
        return json.dumps({"calls": self._calls, "place": place, "skipped": self.skipped})

    def read(self, line: bytes, offset: int) -> None:
        try:
            record = parsed(line)
        except (ValueError, RecursionError):
            self.skipped["torn"] += not line.isspace()
            return
        try:
            if record["type"] in ("user", "assistant"):
                self._message(record, offset)
            elif record["type"] == "attachment" and (queued := _queued_request(record)):
                self._message(record | {"type": "user", "message": {"content": queued}}, offset)
            elif not _BOOKKEEPING.fullmatch(record["type"]):
                self.skipped["unknown"] += 1
        except (AttributeError, LookupError, TypeError, ValueError):  # another shape than we know
            self.skipped["unknown"] += 1

    def _message(self, record: dict[str, Any], offset: int) -> None:
        self._cwd = _text(record.get("cwd") or self._cwd)
        content, is_ours = record["message"]["content"], self._places.is_ours(self._cwd)
        self._branch = _text(record.get("gitBranch") or self._branch) if is_ours else ""
        self.skipped["elsewhere"] += not is_ours
        texts = []
        for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
            if (kind := block["type"]) == "text":
                texts.append(block["text"])
            elif kind == "tool_use":
                self._call(block, offset)
            elif kind == "tool_result":
                is_ours = False
                if (call := self._calls.pop(block["tool_use_id"], None)) and _has_run(call[0], block):
                    self._result(record, block, call, offset)
        if (
            is_ours
            and texts
            and not any(map(record.get, ("isMeta", "isCompactSummary", "isApiErrorMessage")))
        ):
            self._turn(record, "\n".join(texts), offset)

    def _turn(self, record: dict[str, Any], text: str, offset: int) -> None:
        is_request = record["type"] == "user"
        if text := (_typed(text) if is_request else text).strip():
            role = ASIDE if record.get("isSidechain") else REQUEST if is_request else ANSWER
            uuid = record.get("uuid") or f"{self._name} {offset}"
            # Cut after masking too, so that no credential is cut into a piece that passes.
            kept = masked(_text(text[: 2 * _MOST_LETTERS]))[:_MOST_LETTERS]
            self.turns.append(Turn(*self._about(record, uuid), role, kept))

    def _about(self, record: dict[str, Any], uuid: str) -> tuple[str, str, str, str]:
        session, time = record.get("sessionId") or self._name, record.get("timestamp") or ""
        return _text(session), _text(uuid), _text(time), self._branch

    def _call(self, block: dict[str, Any], offset: int) -> None:
        name, given = block["name"], block["input"]
        if name in _EDITORS:
            files = [os.path.join(self._cwd, given.get("file_path") or given["notebook_path"])]  # noqa: PTH118
        elif name == "Bash":
            files = list(written_files(given["command"], self._cwd))
        elif _OUR_TOOL.fullmatch(name):
            files = []
        else:
            return
        self._calls[block["id"]] = [
            name,
            [place for file in files for place in self._places.of(file)],
            offset,
        ]

    def _result(self, record: dict[str, Any], block: dict[str, Any], call: list[Any], offset: int) -> None:
        result, (tool, places, at) = outcome(record), call
        if result.get("staged"):
            return
        if (changed := (result.get("bashEditDiff") or {}).get("changedFiles")) is not None:
            files = (os.path.join(self._cwd, file) for file in changed)  # noqa: PTH118
            places = [place for file in files for place in self._places.of(file)]
        elif tool.startswith("mcp__") and self._places.is_ours(self._cwd):
            places = list(_written_notes(block["content"]))
        for repo, path in dict.fromkeys(map(tuple, places)):
            self.edits.append(
                RecordedEdit(*self._about(record, block["tool_use_id"]), repo, path, at, offset)
            )


def parsed(line: bytes) -> Any:
    return json.loads(line.decode("utf-8-sig" if line[:1] == b"\xef" else "utf-8", "replace"))


def titles_in(line: bytes, session: str) -> dict[str, str]:
    """Return the conversation's `customTitle` or `aiTitle`, if this line sets one."""
    with suppress(ValueError, RecursionError, AttributeError):
        record = parsed(line) if b'Title"' in line else {}
        if record.get("sessionId", session) == session:
            return {
                key: record[key] for key in ("customTitle", "aiTitle") if isinstance(record.get(key), str)
            }
    return {}


def outcome(record: dict[str, Any]) -> dict[str, Any]:
    result = record.get("toolUseResult")
    return result if isinstance(result, dict) else {}


def _queued_request(record: dict[str, Any]) -> Any:
    """Return what the person typed while the agent was at work, if this attachment holds that."""
    attachment = record.get("attachment") or {}
    is_prompt = attachment.get("type") == "queued_command" and attachment.get("commandMode") in (
        None,
        "prompt",
    )
    return attachment["prompt"] if is_prompt and not attachment.get("isMeta") else None


def _has_run(tool: str, result: dict[str, Any]) -> bool:
    """Tell whether a call may have changed files. A command that failed may have, before its last step."""
    if not result.get("is_error"):
        return True
    return tool == "Bash" and bool(_RAN_AND_FAILED.match(_first_text(result.get("content") or "")))


def _first_text(content: Any) -> str:
    return content if isinstance(content, str) else str(content[0]["text"])


def _written_notes(content: Any) -> Iterator[RepoFile]:
    for path in json.loads(_first_text(content))["written"]:
        yield RepoFile(VAULT, _text(path))


def _typed(text: str) -> str:
    """A slash command is a request only with words of the person's own."""
    if text.lstrip().startswith("<command-"):
        command = _SLASH_COMMAND.search(text)
        return f"{command[1]} {command[2]}" if command else ""
    return _NOT_TYPED.sub("", text) if "<" in text or "[" in text else text


def _text(value: str) -> str:
    """Claude Code may cut a text inside an emoji, and SQLite refuses the half."""
    return value if value.isascii() else value.encode(errors="replace").decode()
