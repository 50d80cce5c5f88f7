"""Who is the reader, and what it is shown."""

import json
import shlex
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from stilltrue.config import machine_config_path
from stilltrue.errors import StilltrueError
from stilltrue.reader.readers import named_reader
from stilltrue.safe_files import replace_file
from tests.reader.scripted import CODE, NOTE, answer, doubts, finding
from tests.world import Folder


def test_only_this_machine_names_a_reader(world, reader):
    setting = f"reader = {json.dumps(reader.command)}\n"
    world.vault.commit({".stilltrue.toml": setting})
    assert "No reader is named" in world.run("read", exit_code=2).stderr
    replace_file(machine_config_path(), setting.encode())
    shown = world.run("read", "--dry-run").stdout
    assert "Outages.md: it was never read" in shown and "up to 2 files" in shown
    world.run("reconcile")
    assert reader.calls == []
    assert "Read 1 note in 1 call" in world.run("read").stdout


def test_a_command_is_run_without_a_shell_and_may_name_a_file_from_here(world, reader, monkeypatch):
    monkeypatch.chdir(reader.folder)
    world.run("read", "--reader", f"{shlex.quote(sys.executable)} reader.py ; touch {world.path}/made")
    assert len(reader.calls) == 1 and not (world.path / "made").exists()
    assert "not found" in world.run("read", "--reader", "./missing", exit_code=2).stderr


def test_the_folder_has_the_tracked_text_of_the_notes_repos_and_is_made_once(world, reader):
    Folder(world.path / "repos/other").init().commit({"lib.py": "pass\n"})
    (world.code.path / "link.py").symlink_to(world.vault.path / "Outages.md")
    private = dict.fromkeys([".env", "deploy/prod.env", "id_rsa", "tls/site.key", "secrets.yaml"], "x\n")
    world.code.commit(private | {"logo.png": b"\0PNG", "src/secrets.py": 'DB_PASSWORD = "hunter2hunter2"\n'})
    world.code.write({"draft.py": "pass\n", "src/feed.py": "uncommitted\n"})
    world.vault.commit({"A.md": NOTE, "B.md": NOTE.replace("repo: code", "repo: other")})
    reader.read()
    first, other, last = reader.calls
    assert sorted(first["files"]) == [f"code/code/src/{name}.py" for name in ("feed", "ledger", "secrets")]
    assert first["files"]["code/code/src/feed.py"][0] == CODE and "hunter2" not in json.dumps(first)
    assert list(other["files"]) == ["code/other/lib.py"] and last["files"] == first["files"]
    commit = world.code.git("rev-parse", "HEAD")
    assert first["repos"] == [{"name": "code", "folder": "code/code", "commit": commit}]
    assert (first["schema"], first["note"]) == (1, {"path": "A.md", "text": NOTE})


def test_changes_has_the_hunks_that_bear_on_the_note_and_no_credential(world, reader):
    reader.read()
    changed = CODE.replace("30", '40\nAPI_TOKEN = "abc123def456"')
    files = {"src/feed.py": changed, "src/ledger.py": "pass\n", ".env": "RETRIES=9\n"}
    world.code.commit(files, "Try for longer")
    reader.read("--again")
    changes = reader.calls[-1]["changes"]
    assert "Try for longer" in changes and "-MAX_RETRIES = 30\n+MAX_RETRIES = 40" in changes
    assert not [each for each in ("ledger", "abc123", "RETRIES=9") if each in changes]


def test_a_chat_server_can_be_the_reader(world):
    asked = []

    class Server(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append((self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
            self.send_response(200)
            self.end_headers()
            reply = {"choices": [{"message": {"content": json.dumps(answer(finding()))}}]}
            self.wfile.write(json.dumps(reply).encode())

    with HTTPServer(("127.0.0.1", 0), Server) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        world.run("read", "--reader", shlex.join([sys.executable, "-m", "stilltrue", "chat-reader", url]))
    [(path, body)] = asked
    assert path == "/v1/chat/completions" and "6\tAfter three retries" in body["messages"][1]["content"]
    assert len(doubts(world)) == 1


def test_claude_code_is_confined_however_it_is_named(tmp_path):
    (tmp_path / "claude").touch(0o700)
    assert "--restricted" in named_reader(shlex.quote(str(tmp_path / "claude"))).words
    with pytest.raises(StilltrueError, match="would not be confined"):
        named_reader("claude -p --model opus")


def test_a_chat_servers_address_that_is_none_is_named(world):
    command = shlex.join([sys.executable, "-m", "stilltrue", "chat-reader", "http://localhost:PORT/v1"])
    assert "Check the address" in world.run("read", "--reader", command, exit_code=2).stderr


def test_a_dry_run_says_what_the_limit_leaves_out(world):
    world.vault.commit({f"{name}.md": "On shutdown it calls `drain_all`.\n" for name in "abc"})
    assert "3 more notes would wait" in world.run("read", "--dry-run", "--limit", "1").stdout
    assert "would wait" not in world.run("read", "--dry-run").stdout
