"""An `obsidian` executable that replays replies in the shapes recorded from the real one.

It knows nothing of links and imports nothing of stilltrue. `replies.json` beside it maps a command line,
or else a command, to a list of replies: one for each call, and the last one from then on.
"""

import json
import os
import sys
import time
from pathlib import Path


def main(folder, arguments):
    script = json.loads((folder / "replies.json").read_text())
    log = folder / "calls.jsonl"
    earlier = [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []
    with log.open("a") as file:
        file.write(json.dumps(arguments) + "\n")
    sys.stdin.read()  # as the real one does
    if not arguments[0].startswith("vault="):
        sys.exit("Without `vault=` first, the real CLI answers for the vault last in focus.")
    command = arguments[1]
    unknown = [f'Error: Command "{command}" not found. It may require a plugin to be enabled.\n']
    replies = script.get("*") or script.get(" ".join(arguments[1:])) or script.get(command) or unknown
    reply = replies[min(earlier.count(arguments), len(replies) - 1)]
    reply = reply if isinstance(reply, dict) else {"stdout": reply}
    if "child" in reply:  # which keeps stdout open, and holds the named pipe for as long as it lives
        pipe = os.open(reply["child"], os.O_WRONLY)
        if os.fork() == 0:
            os.write(pipe, b"started")
            time.sleep(reply.get("child_seconds", 60))
            os._exit(0)
    time.sleep(reply.get("sleep", 0))
    sys.stdout.buffer.write(reply.get("stdout", "").encode())
    sys.stderr.write(reply.get("stderr", ""))
    return reply.get("status", 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
