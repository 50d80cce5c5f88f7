"""The SDK's own client against the real command. Starting it is slow, so the tests share one."""

import json
import os
import shutil
import sys
from contextlib import contextmanager
from datetime import date, timedelta
from functools import partial

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from stilltrue.mcp.results import MOST_BYTES
from tests.claude.claude_code import QUEUE
from tests.world import Folder, World, note

READING = {"search", "read_note", "notes_for", "show", "path", "impact", "queue", "diff"}
READING |= {"code_symbol", "code_map", "audit"}
SECRET = "def hidden_function():\n    return 'classified'\n"


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def start(self, tool, **arguments):
        return self.portal.start_task_soon(partial(self.client.call_tool, tool, arguments))

    def ask(self, tool, **arguments):
        answer = self.start(tool, **arguments).result()
        [content] = answer.content
        assert not answer.is_error, content.text
        assert len(content.text.encode()) <= MOST_BYTES
        assert json.loads(content.text) == answer.structured_content
        return answer.structured_content

    def refusal(self, tool, **arguments):
        answer = self.start(tool, **arguments).result()
        assert answer.is_error and "has a bug" not in answer.content[0].text, answer.content
        return answer.content[0].text


@contextmanager
def serving(path, cwd, *flags):
    home = Folder(path.parent / "server-home")
    home.write({".gitconfig": "[user]\nname = Agent\nemail = agent@example.com\n"})
    server = StdioServerParameters(
        command=sys.executable,
        args=[
            "-m",
            "stilltrue",
            "mcp",
            "--vault",
            str(path / "vault"),
            "--repos",
            str(path / "repos"),
            *flags,
        ],
        env={"HOME": str(home.path), "GIT_CONFIG_NOSYSTEM": "1", "CLAUDE_PROJECT_DIR": str(cwd)},
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield Agent(portal, client)


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    path = tmp_path_factory.mktemp("served") / "world"
    for name in ("vault", "repos"):
        Folder(path / name)
    return path


@pytest.fixture(scope="module")
def agent(place):
    with serving(place, place / "repos/code") as agent:
        yield agent


@pytest.fixture
def world(place):
    """Built anew under the running server, which must notice."""
    shutil.rmtree(place)
    world = World(place)
    world.code.commit({"src/queue.py": QUEUE})
    world.vault.commit(
        {
            "Cap each drain.md": note("src/queue.py::drain", type="decision", body="Heartbeats starved.\n"),
            "Runtime.md": note(body="- depends_on [[Cap each drain]]\n"),
        }
    )
    world.run("reconcile")
    return world


@pytest.fixture
def stranger(world):
    repo = Folder(world.path / "private").init()
    repo.commit({"secret.py": SECRET, "Diary.md": "classified"})
    return repo


def paths(answer):
    return [found["path"] for found in answer["notes"]]


def test_the_tools_are_described_and_say_whether_they_write(agent):
    tools = agent.tools()
    assert {name for name, tool in tools.items() if tool.annotations.read_only_hint} == READING
    assert set(tools) - READING == {"create_note", "anchor", "supersede", "accept"}
    assert all(40 < len(tool.description) < 2000 for tool in tools.values())
    assert set(tools["accept"].input_schema["required"]) == {"note", "fingerprint", "reason"}


def test_the_queries_answer_as_the_commands_do(agent, world, monkeypatch):
    monkeypatch.chdir(world.code.path)
    world.code.edit("src/queue.py", "100", "200")
    assert agent.ask("search", text="heartbeats") == world.json("search", "heartbeats")
    assert agent.ask("show", name="Runtime", depth=2) == world.json("show", "Runtime", "--depth", "2")
    assert agent.ask("path", start="Runtime", end="drain") == world.json("path", "Runtime", "drain")
    assert agent.ask("impact") == world.json("impact")
    assert (
        paths(agent.ask("impact"))
        == paths(agent.ask("notes_for", code="src/queue.py"))
        == ["Cap each drain.md"]
    )
    assert agent.ask("read_note", note="runtime")["text"] == world.vault.read("Runtime.md")


def test_the_code_tools_answer_as_the_commands_do(agent, world, stranger, monkeypatch):
    monkeypatch.chdir(world.code.path)
    world.code.write({"run.py": "from src.queue import Queue\ndef main(queue: Queue): queue.drain()\n"})
    for question in ("find", "callers", "callees", "impact"):
        assert agent.ask("code_symbol", question=question, name="drain") == world.json(
            "code", question, "drain"
        )
    assert paths(agent.ask("code_symbol", question="impact", name="drain")) == ["Cap each drain.md"]
    for view in ("overview", "layers", "tour", "cochange"):
        assert agent.ask("code_map", view=view) == world.json("code", view)
    assert agent.ask("code_map", view="neighbors", path="run.py") == world.json("code", "neighbors", "run.py")
    assert "Give its `path`" in agent.refusal("code_map", view="neighbors")
    assert "No repo" in agent.refusal("code_symbol", question="find", name="hidden", repo=str(stranger.path))
    assert "has no symbol" in agent.refusal(
        "code_symbol", question="callers", name=f"{stranger.path}/secret.py"
    )


def test_every_reading_tool_answers_about_the_past(agent, world):
    assert {name for name, tool in agent.tools().items() if "as_of" in tool.input_schema["properties"]} == {
        name for name, tool in agent.tools().items() if tool.annotations.read_only_hint
    }
    then = world.vault.commit()
    world.vault.commit({"Cap each drain.md": None})
    read = agent.ask("read_note", note="Cap each drain", as_of=then)
    assert "Heartbeats starved." in read["text"] and read["as_of"]["commit"] == then
    assert agent.ask("search", text="starved", as_of=then) == world.json("search", "starved", "--as-of", then)
    assert paths(agent.ask("notes_for", code="drain", as_of=then)) == ["Cap each drain.md"]
    assert paths(agent.ask("search", text="starved")) == []
    assert "neither a date" in agent.refusal("queue", as_of="lately")


def test_accepting_needs_a_reason_and_the_fingerprint_of_the_present_code(agent, world):
    world.code.commit({"src/queue.py": QUEUE.replace("100", "200")})
    world.run("reconcile")
    [name] = paths(agent.ask("queue"))
    [shown] = agent.ask("diff", note=name)["notes"]
    assert "+    return self.items[:200]" in shown["refs"][0]["diff"]

    before = world.vault.contents()
    assert "reason" in agent.refusal("accept", note=name, fingerprint=shown["fingerprint"], reason=" . ")
    assert "fingerprint" in agent.refusal("accept", note=name, reason="Fine.")
    assert "fingerprint" in agent.refusal("accept", note=name, fingerprint="", reason="Fine.")
    world.code.commit({"src/queue.py": QUEUE.replace("100", "300")})
    refusal = agent.refusal("accept", note=name, fingerprint=shown["fingerprint"], reason="Fine.")
    assert world.vault.contents() == before

    fingerprint = agent.ask("diff", note=name)["notes"][0]["fingerprint"]
    assert "Read the diff again" in refusal and fingerprint not in refusal
    assert agent.ask("accept", note=name, fingerprint=fingerprint, reason="It is still capped.")["commit"]
    assert "It is still capped." in world.vault.git("log", "-1", "--format=%B")
    assert agent.ask("queue")["notes"] == []


def test_the_reason_for_a_revised_note_is_kept_with_nothing_of_the_users(agent, world):
    name = "Cap each drain.md"
    world.code.commit({"src/queue.py": QUEUE.replace("100", "200")})
    world.run("reconcile")
    world.vault.edit(name, "Heartbeats starved.", "Now 200.")
    world.vault.write({"Staged.md": "Mine.\n"})
    world.vault.git("add", "Staged.md")
    status = world.vault.git("status", "--porcelain")
    fingerprint = agent.ask("diff", note=name)["notes"][0]["fingerprint"]
    done = agent.ask("accept", note=name, fingerprint=fingerprint, reason="Revised to 200.")
    assert done["status"] == "active" and "not committed" in done["warnings"][0]
    assert "Revised to 200." in world.vault.git("log", "-1", "--format=%B", done["commit"])
    assert world.vault.git("diff", "HEAD~", "HEAD") == ""
    assert world.vault.git("status", "--porcelain") == status


@pytest.mark.parametrize("worktree", [False, True])
def test_watching_less_is_no_way_around_accepting(agent, world, worktree):
    (world.code.write if worktree else world.code.commit)({"src/queue.py": QUEUE.replace("100", "200")})
    about, before = {"note": "Cap each drain"}, world.vault.contents()
    for watch in ("signature", "exists", "none"):
        assert "`accept`" in agent.refusal("anchor", **about, code="Queue.drain", watch=watch)
    assert world.vault.contents() == before
    fingerprint = agent.ask("diff", **about, worktree=worktree)["notes"][0]["fingerprint"]
    agent.ask("accept", **about, fingerprint=fingerprint, reason="Still capped.", worktree=worktree)
    assert agent.ask("anchor", **about, code="Queue.drain", watch="none")["anchor"]["watch"] == "none"


def test_a_misnamed_argument_is_refused(agent, world):
    before = world.vault.contents()
    assert "It takes text, project" in agent.refusal("search", query="drain")
    assert "'anchor'" in agent.refusal("create_note", title="Pushing", body="Text.", anchor=["push"])
    assert world.vault.contents() == before


def test_a_clone_of_another_name_stands_for_its_repo(agent, world):
    second = world.code.clone(world.path / "repos/second")
    second.edit("src/queue.py", "100", "200")
    there = {"cwd": str(second.path)}
    assert agent.ask("diff", note="Cap each drain", worktree=True, **there)["notes"][0]["fingerprint"]
    assert agent.ask("anchor", note="Runtime", code="push", **there)["anchor"]["repo"] == "code"


def test_work_in_a_linked_worktree_is_accepted_for_when_it_merges(agent, world):
    world.code.git("worktree", "add", "-q", str(world.path / "feature"))
    feature = Folder(world.path / "feature")
    feature.edit("src/queue.py", "100", "200")
    there = {"note": "Cap each drain", "worktree": True, "cwd": str(feature.path)}
    assert agent.ask("diff", note="Cap each drain", worktree=True)["notes"][0]["fingerprint"] is None
    fingerprint = agent.ask("diff", **there)["notes"][0]["fingerprint"]
    agent.ask("accept", fingerprint=fingerprint, reason="Still capped.", **there)
    world.code.commit({"src/queue.py": feature.read("src/queue.py")})
    world.run("check")


def test_a_decision_is_searched_for_created_anchored_and_superseded(agent, world):
    new = {"title": "Cap each drain again", "body": "Now 200.", "anchors": ["Queue.drain"]}
    before = world.vault.contents()
    assert "Cap each drain.md (active)" in agent.refusal("create_note", **new)
    assert "not found" in agent.refusal("create_note", **new | {"anchors": ["push", "nothing"]}, force=True)
    assert world.vault.contents() == before

    path = agent.ask("create_note", **new, force=True)["path"]
    assert "watch" in agent.refusal("anchor", note=path, code="push", watch="all")
    agent.ask("anchor", note=path, code="src/queue.py:6", watch="signature")
    agent.ask("supersede", old="Cap each drain", new=path)
    assert [ref["symbol"] for ref in world.vault.properties(path)["code_refs"]] == [
        "Queue.drain",
        "Queue.push",
    ]
    assert agent.ask("read_note", note="Cap each drain")["successor"] == path
    assert world.vault.git("status", "--porcelain") == ""


def test_overlapping_calls_all_succeed(agent, world):
    titles = ["Alpha", "Bravo", "Charlie", "Delta"]
    calls = [agent.start("create_note", title=title, body="Text.", anchors=["push"]) for title in titles]
    calls += [agent.start("diff", note="Cap each drain") for _ in titles]
    assert not any(call.result().is_error for call in calls)
    assert paths(agent.ask("notes_for", code="push")) == [f"{title}.md" for title in titles]


def test_long_answers_come_in_pages_and_the_fingerprint_comes_last(agent, world):
    text = note(body='🙂"\n' * 20_000)
    world.vault.write({"Long.md": text})
    pages = range(1, agent.ask("read_note", note="Long")["pages"] + 1)
    assert "".join(agent.ask("read_note", note="Long", page=page)["text"] for page in pages) == text
    assert "no page" in agent.refusal("read_note", note="Long", page=len(pages) + 1)

    lines = "".join(f"        self.step('{number}{'x' * 100}')\n" for number in range(400))
    world.code.commit({"src/queue.py": QUEUE.replace("        return", f"{lines}        return")})
    pages = range(1, agent.ask("diff", note="Cap each drain")["pages"] + 1)
    *early, last = shown = [agent.ask("diff", note="Cap each drain", page=page)["notes"][0] for page in pages]
    [whole] = world.json("diff", "Cap each drain")["notes"]
    assert "".join(page["refs"][0]["diff"] for page in shown) == whole["refs"][0]["diff"]
    assert {page["fingerprint"] for page in early} == {None} and last["fingerprint"] == whole["fingerprint"]


def test_a_long_list_is_cut_and_counted(agent, world):
    world.vault.write({f"{number}.md": note(status="draft", title="long " * 900) for number in range(60)})
    answer = agent.ask("search", status="draft", limit=200)
    assert answer["omitted"] and len(answer["notes"]) + answer["omitted"] == 60


def test_nothing_outside_is_read(agent, world, stranger):
    (world.vault.path / "Linked.md").symlink_to(stranger.path / "Diary.md")
    (world.code.path / "linked").symlink_to(stranger.path)
    for name in (
        str(stranger.path / "Diary.md"),
        "../private/Diary.md",
        "Linked",
        "a\0b",
        "~nobody-here/x",
        "~/../world/private/Diary.md",
    ):
        assert "classified" not in agent.refusal("read_note", note=name)
    assert agent.ask("search", text="classified")["notes"] == []
    for code in (
        f"{stranger.path}/secret.py:1",
        "../../private/secret.py:1",
        "linked/secret.py:1",
        "~nobody-here/x",
    ):
        assert "hidden_function" not in agent.refusal("notes_for", code=code)
        assert "hidden_function" not in agent.refusal("show", name=code)
        assert "hidden_function" not in agent.refusal("anchor", note="Runtime", code=code)
    assert "vault's repos" in agent.refusal("impact", cwd=str(stranger.path))
    assert "no repo" in agent.refusal("impact", repo="../private")


def test_nothing_outside_is_written(agent, world, stranger):
    (world.vault.path / "out").symlink_to(stranger.path)
    before = stranger.contents()
    for folder in ("../private", str(stranger.path), "out", ".git"):
        agent.refusal("create_note", title="Escape", body="Text.", folder=folder)
    agent.refusal("anchor", note="out/Diary.md", code="push")
    agent.refusal("supersede", old="out/Diary.md", new="Runtime")
    agent.refusal("impact", revisions=[f"--output={stranger.path}/written"])
    assert stranger.contents() == before


def test_a_fault_in_the_vault_is_a_tool_error_and_passes(agent, world):
    world.vault.write({".stilltrue.toml": "="})
    assert "not valid TOML" in agent.refusal("queue")
    world.vault.write({".stilltrue.toml": None})
    assert agent.ask("queue")["notes"] == []


@pytest.mark.skipif(sys.platform == "darwin", reason="a Mac's disk takes only UTF-8 names")
def test_a_file_name_that_is_not_utf8_does_not_end_the_server(agent, world):
    world.vault.write({os.fsdecode(b"caf\xe9.md"): note(status="stale")})
    assert paths(agent.ask("queue")) == ["caf?.md"]


@pytest.mark.long
def test_read_only_in_a_repo_that_is_not_the_vaults(world, stranger):
    world.vault.write(
        {"Probe.md": note({"repo": "private", "path": "secret.py", "symbol": "hidden_function"})}
    )
    with serving(world.path, stranger.path, "--read-only") as agent:
        assert set(agent.tools()) == READING
        agent.refusal("supersede", old="Runtime", new="Cap each drain")
        assert agent.ask("diff", note="Probe", worktree=True)["notes"][0]["refs"][0]["verdict"] == "unchecked"
        assert agent.ask("impact")["repo"] == "code"


def test_a_new_note_joins_the_project_of_the_agents_repo(agent, world):
    def project(title, **arguments):
        made = agent.ask("create_note", title=title, body="x", **arguments)
        assert made["warnings"] == []
        return made["path"], world.vault.properties(made["path"])["project"]

    assert project("The first")[1] == "code"
    world.vault.commit({"projects/feed/Index.md": "x"})
    assert project("Loose", folder="inbox") == ("inbox/Loose.md", "code")
    assert project("Filed", folder="projects/feed") == ("projects/feed/Filed.md", "feed")


def test_a_new_note_may_have_the_vaults_own_type_and_hears_of_what_the_code_lacks(agent, world):
    world.vault.commit({".stilltrue.toml": 'types = ["howto"]\n'})
    assert "howto" in agent.tools()["create_note"].input_schema["properties"]["type"]["enum"]
    made = agent.ask("create_note", title="Empty it", body="See `src/queu.py`.", type="howto")
    assert [(each["text"], each["near"]) for each in made["unknown"]] == [("src/queu.py", ["src/queue.py"])]
    assert "has no `src/queu.py`" in made["warnings"][0]


def test_one_section_of_a_note(agent, world):
    world.vault.write({"Long.md": "# A\n## Why\none\n### Deep\n```\n# no\n```\n# B\n## Why\ntwo\n"})
    first, second = (agent.ask("read_note", note="Long", heading=each) for each in ("## why", "B#Why"))
    assert (first["line"], first["text"]) == (2, "## Why\none\n### Deep\n```\n# no\n```\n")
    assert second["text"] == "## Why\ntwo\n"
    assert "Deep" in agent.refusal("read_note", note="Long", heading="no")


def test_audit_gives_the_commands_doubts_up_to_a_limit(agent, world):
    world.code.commit({"limits.py": "MAX_ITEMS = 3\nMAX_BYTES = 4\n"})
    then = world.vault.commit({"Limits.md": note(repo="code", body="`MAX_ITEMS` is 3. `MAX_BYTES` is 4.\n")})
    later = (date.today() + timedelta(days=5)).isoformat()
    world.code.commit({"limits.py": "MAX_ITEMS = 30\nMAX_BYTES = 40\n"}, day=later)
    assert agent.ask("audit")["notes"] == world.json("audit")["notes"]
    first = agent.ask("audit", notes=["Limits"], limit=1)
    assert [doubt["text"] for doubt in first["notes"][0]["doubts"]] == ["MAX_ITEMS"] and first["omitted"] == 1
    assert agent.ask("audit", as_of=then)["as_of"]["commit"] == then


def test_a_mistyped_project_is_no_empty_queue(agent, world):
    assert "`nope`" in agent.ask("queue", project="nope")["warnings"][0]
