"""Call the hooks as Claude Code does."""

import json

from stilltrue.claude import warmer

QUEUE = """\
class Queue:
    def drain(self):
        return self.items[:100]

    def push(self, item):
        self.items.append(item)
"""


def context(world, hook, **fields):
    """What the hook tells the agent, or "" for silence."""
    event = {"session_id": "one", "cwd": str(world.code.path)} | fields
    result = world.run("hook", hook, input=json.dumps(event))
    assert result.stderr == ""
    if not result.stdout:
        return ""
    output = json.loads(result.stdout)["hookSpecificOutput"]
    assert output["hookEventName"] == fields.get("hook_event_name", hook.title().replace("-", ""))
    assert len(output["additionalContext"].encode("utf-16-le")) // 2 <= 10_000
    return output["additionalContext"]


def edit(world, old, new, path="src/queue.py", sends="original", checkout=None, **fields):
    """`sends` is how much the hook learns: the file as it was, the replacement, or only the path."""
    checkout = checkout or world.code
    original = checkout.read(path)
    checkout.edit(path, old, new)
    tool_input = {"file_path": str(checkout.path / path)}
    tool_input |= {"old_string": old, "new_string": new} if sends != "path" else {}
    response = {"originalFile": original.replace("\r\n", "\n")} if sends == "original" else {"success": True}
    return context(world, "post-tool-use", tool_input=tool_input, tool_response=response, **fields)


def warm(world):
    warmer.warm(world.code.path, world.vault.path, [world.code.path.parent])
