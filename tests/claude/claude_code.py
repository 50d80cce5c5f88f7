"""Call the hooks as Claude Code does."""

import json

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
    assert output["hookEventName"] == hook.title().replace("-", "")
    assert len(output["additionalContext"].encode("utf-16-le")) // 2 <= 10_000
    return output["additionalContext"]
