"""Transcripts in the shape that Claude Code writes them."""

import difflib
import json
from datetime import UTC, datetime, timedelta
from pathlib import Path


class Talk:
    """One conversation. Each method appends to its file."""

    def __init__(self, folder, session, cwd, day="2026-03-02", branch="main", name=None, **fields):
        self.file, self.cwd, self.count = Path(folder) / "project" / f"{name or session}.jsonl", Path(cwd), 0
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.start = datetime.fromisoformat(f"{day}T12:00").replace(tzinfo=UTC)
        self.fields = {
            "cwd": str(cwd),
            "sessionId": session,
            "gitBranch": branch,
            "isSidechain": False,
        } | fields

    def raw(self, text):
        with self.file.open("a") as output:
            output.write(text)
        return self

    def record(self, role, content, **fields):
        self.count += 1
        time = (self.start + timedelta(seconds=self.count)).strftime("%Y-%m-%dT%H:%M:%S.000Z")
        about = {"type": role, "uuid": f"{self.file.stem}-{self.count}", "timestamp": time}
        message = {"message": {"role": role, "content": content}}
        return self.raw(json.dumps(self.fields | about | message | fields, separators=(",", ":")) + "\n")

    def ask(self, text, **fields):
        return self.record("user", text, **fields)

    def answer(self, text):
        return self.record("assistant", [{"type": "text", "text": text}])

    def call(self, tool, **given):
        self.waiting = f"toolu_{self.file.stem}_{self.count}"
        return self.record(
            "assistant", [{"type": "tool_use", "id": self.waiting, "name": tool, "input": given}]
        )

    def result(self, result, content="Done.", is_error=False):
        block = {"type": "tool_result", "tool_use_id": self.waiting, "content": content, "is_error": is_error}
        return self.record("user", [block], toolUseResult=result)

    def edit(self, path, old, new, original=True, patch=True):
        """Of the file as it is on disk, which stays so."""
        file = self.cwd / path
        before = file.read_text()
        assert old in before
        lines = difflib.unified_diff(before.splitlines(), before.replace(old, new).splitlines(), lineterm="")
        hunks = []
        for line in list(lines)[2:] * patch:
            hunks.append({"lines": []}) if line.startswith("@@") else hunks[-1]["lines"].append(line)
        self.call("Edit", file_path=str(file), old_string=old, new_string=new)
        return self.result({"originalFile": before if original else None, "structuredPatch": hunks})

    def write(self, path, content):
        self.call("Write", file_path=str(self.cwd / path), content=content)
        return self.result({"type": "create", "content": content, "structuredPatch": []})

    def bash(self, command, **result):
        return self.call("Bash", command=command).result({"stdout": "", "stderr": ""} | result)
