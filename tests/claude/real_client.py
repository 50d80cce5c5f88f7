"""Run a command beside a real Claude Code, whose model is a script served on loopback.

STILLTRUE_CLAUDE names a copy that was installed for the tests, as `.ci/run` does. It runs in a network
namespace that has only loopback, with the test's HOME, an invented key and no other setting.
"""

import fcntl
import json
import os
import shutil
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

CLIENT = os.environ.get("STILLTRUE_CLAUDE")
ISOLATED = ["unshare", "--map-root-user", "--net"]


def call(tool, **given):
    """A turn of the model that calls a tool. A string is a turn of text, and a number an HTTP error."""
    return {"name": tool, "input": given}


def run_with_model(words, script, cwd, **variables):
    """Run `words` with `claude` on the PATH. The result has its output and the model's `requests`."""
    if not CLIENT:
        pytest.skip("STILLTRUE_CLAUDE names no copy of Claude Code")
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"]).returncode:
        pytest.skip("this machine gives no network namespace to isolate Claude Code in")
    environment = {
        "HOME": os.environ["HOME"],
        "PATH": os.pathsep.join(
            [str(Path(CLIENT).parent), str(Path(shutil.which("git")).parent), os.defpath]
        ),
        "GIT_CONFIG_NOSYSTEM": "1",
        "ANTHROPIC_API_KEY": "invented-for-this-test",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    done = subprocess.run(
        [*ISOLATED, sys.executable, "-P", __file__],
        input=json.dumps({"words": words, "script": script}),
        env=environment | variables,
        cwd=cwd,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return SimpleNamespace(**json.loads(done.stdout))


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        text = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if "count_tokens" in self.path:
            return self.reply(200, "application/json", '{"input_tokens": 1}')
        turn = "Done."
        if json.loads(text).get("tools"):  # any other request is on the side, such as for a title
            self.server.requests.append(text)
            turn = self.server.script.pop(0) if self.server.script else turn
        if isinstance(turn, int):
            error = {"type": "error", "error": {"type": "api_error", "message": "Scripted failure"}}
            return self.reply(turn, "application/json", json.dumps(error))
        events = streamed(turn, len(self.server.requests))
        stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        return self.reply(200, "text/event-stream", stream)

    def reply(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())


def streamed(turn, number):
    if isinstance(turn, str):
        block, stop = {"type": "text", "text": ""}, "end_turn"
        delta = {"type": "text_delta", "text": turn}
    else:
        block, stop = (
            {"type": "tool_use", "id": f"toolu_{number}", "name": turn["name"], "input": {}},
            "tool_use",
        )
        delta = {"type": "input_json_delta", "partial_json": json.dumps(turn["input"])}
    usage = {"input_tokens": 100, "output_tokens": 10}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted"}
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def serve_and_run(words, script):
    """This is the part that runs inside the namespace, where loopback starts switched off."""
    set_interface_flags, is_up = 0x8914, 1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_interface_flags, struct.pack("16sH22x", b"lo", is_up))
    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    server.script, server.requests = script, []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    environment = os.environ | {"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{server.server_port}"}
    done = subprocess.run(
        words, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300
    )
    return {
        "exit_code": done.returncode,
        "stdout": done.stdout,
        "stderr": done.stderr,
        "requests": server.requests,
    }


if __name__ == "__main__":
    json.dump(serve_and_run(**json.load(sys.stdin)), sys.stdout)
