"""The reader that this machine's owner has named: Claude Code, or any command."""

import json
import os
import shlex
import shutil
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from stilltrue.config import expanded, machine_config_path, read_machine_config
from stilltrue.errors import StilltrueError
from stilltrue.prose.model.inert import plain_words
from stilltrue.reader.process import ReaderError, run_reader

CLAUDE = "claude"
_MODEL, _MOST_TURNS, _MOST_DOLLARS = "sonnet", 40, 2.0
# A timer's PATH may lack the folders in which Claude Code's installers put it.
_CLAUDE_FOLDERS = ("~/.local/bin", "~/.claude/local", "/opt/homebrew/bin", "/usr/local/bin")
CONFINING_FLAGS = (
    *("--safe-mode", "--strict-mcp-config", "--no-session-persistence"),
    *("--restricted", "--tools", "Read,Grep,Glob", "--permission-mode", "dontAsk"),
)
# Without the first, `@/a/file` in a note sends that file. Without the second, a rate limit takes minutes.
_CLAUDE_VARIABLES = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_MAX_RETRIES": "1"}


class ReaderReply(NamedTuple):
    answer: Any  # not checked yet
    cost: float | None = None  # in US dollars, if the reader tells


class NoteReader(Protocol):
    words: list[str]
    room: int  # the most characters of `changes`

    def ask(self, request: dict[str, Any], folder: Path) -> ReaderReply: ...


class CommandReader:
    room = 60_000

    def __init__(self, words: list[str], seconds: int) -> None:
        self.words, self._seconds = words, seconds

    def ask(self, request: dict[str, Any], folder: Path) -> ReaderReply:
        finished = run_reader(self.words, json.dumps(request), folder, self._seconds, {})
        if finished.status:
            raise finished.failure()
        return ReaderReply(finished.as_json())


class ClaudeReader:
    """Claude Code with three tools that read inside the folder, and no hooks, servers or skills."""

    room = 15_000  # it can read the code itself

    def __init__(self, program: str, model: str, seconds: int) -> None:
        caps = ("--max-turns", str(_MOST_TURNS), "--max-budget-usd", str(_MOST_DOLLARS))
        self.words = [program, "-p", *CONFINING_FLAGS, *caps, f"--model={model}", "--output-format", "json"]
        self._seconds = seconds

    def ask(self, request: dict[str, Any], folder: Path) -> ReaderReply:
        words = [*self.words, "--system-prompt", request["instructions"]]
        words += ["--json-schema", json.dumps(request["answer_schema"])]
        finished = run_reader(words, prompt_of(request), folder, self._seconds, _CLAUDE_VARIABLES)
        result = finished.as_json()
        if not isinstance(result, dict):
            raise ReaderError("Claude Code printed no result")
        cost = result.get("total_cost_usd")
        cost = float(cost) if isinstance(cost, int | float) else None
        # A missing login has the subtype `success`, and an answer in prose exits with 0.
        if finished.status or result.get("is_error") or result.get("structured_output") is None:
            said = plain_words(
                str(result.get("errors") or result.get("result") or result.get("subtype")), 300
            )
            raise ReaderError(f"Claude Code gave no answer: {said}", cost)
        return ReaderReply(result["structured_output"], cost)


def prompt_of(request: dict[str, Any]) -> str:
    """Write a request as text for a model, with the note's lines numbered.

    It starts with our own words, since Claude Code runs a prompt that starts with `/` as a command.
    """
    if "conversation" in request:
        facts = {key: request[key] for key in ("code", "conversation")}
        return f"Word the decision of this conversation.\n\n{json.dumps(facts, ensure_ascii=False, indent=1)}"
    lines = enumerate(request["note"]["text"].split("\n"), 1)
    facts = {"note": {key: value for key, value in request["note"].items() if key != "text"}}
    facts |= {key: request[key] for key in ("repos", "doubts")}
    parts = {
        "facts": json.dumps(facts, ensure_ascii=False),
        "changes": request["changes"],
        "note": "\n".join(f"{number}\t{line.rstrip()}" for number, line in lines if line.strip()),
    }
    opening = "Check this note against the code. Each of its lines follows its number and a tab."
    return "\n\n".join([opening, *(f"<{name}>\n{text}\n</{name}>" for name, text in parts.items())])


def named_reader(given: str | None = None) -> NoteReader:
    """Return the reader of `--reader`, or else of this machine's settings. A vault cannot name one."""
    config = read_machine_config()
    name = (given or config.reader or "").strip()
    if not name:
        raise StilltrueError(
            "No reader is named, so no model was started. Pass `--reader claude`, or put "
            f'`reader = "claude"` in {machine_config_path()}. Any other value is a command. '
            "The reader is sent each note that is due, and may read the tracked text files of its repos. "
            "With Claude Code, those go to its provider. "
            "`stilltrue read --dry-run` shows what would be sent."
        )
    try:
        program, *arguments = shlex.split(name)
    except ValueError as error:
        raise StilltrueError(
            f"The reader `{name}` is no command line: {error}. Correct its quotes."
        ) from error
    # The command runs in another folder, so the files that it names are looked for now.
    base = Path.cwd() if given else machine_config_path().parent
    program = str(base / expanded(program)) if "/" in program else program
    # As a plain command it would run with the user's own tools, hooks and attachments.
    if Path(program).name.lower() == CLAUDE:
        if arguments:
            raise StilltrueError(
                f"The reader `{name}` would not be confined. Name just `{CLAUDE}`, or its path, and "
                f"choose its model with `reader_model` in {machine_config_path()}."
            )
        folders = os.pathsep.join([*os.get_exec_path(), *(str(expanded(each)) for each in _CLAUDE_FOLDERS)])
        return ClaudeReader(_program(program, folders), config.reader_model or _MODEL, config.reader_seconds)
    files = [base / expanded(word) for word in arguments]
    arguments = [str(file) if _is_file(file) else word for word, file in zip(arguments, files, strict=True)]
    return CommandReader([_program(program), *arguments], config.reader_seconds)


def _is_file(file: Path) -> bool:
    return os.path.isfile(file)  # noqa: PTH113, since `Path.is_file` raises on a long argument


def _program(name: str, folders: str | None = None) -> str:
    if found := shutil.which(name, path=folders):
        return str(Path(found).absolute())
    raise StilltrueError(
        f"The reader `{name}` was not found, or is not executable. Install it, or add it to PATH."
    )
