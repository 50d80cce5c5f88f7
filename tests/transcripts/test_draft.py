import json
import shlex
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from stilltrue.config import machine_config_path
from stilltrue.drafts.text import as_title, quoted_sections
from stilltrue.drafts.work import pieces_of_work
from stilltrue.reader.readers import prompt_of
from stilltrue.transcripts.records import ANSWER, REQUEST, Turn
from stilltrue.vault.note import parse_note

ID = "0a6c5e29-9865"
TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
DRAIN, PUSH = "code:src/queue.py::Queue.drain", "code:src/queue.py::Queue.push"
CLAIM = {"section": "decision", "text": "`drain` stops at 50.", "quote": "A drain now takes at most 50"}


def capping(desk):
    """A conversation whose edit is in the code."""
    talk = desk.talk(ID).ask(f"Heartbeats are missed after a burst. My token is {TOKEN}")
    talk.answer("A drain starves them. We could cap it, or use a thread.")
    talk.ask("No threads, they are hard to test. Please halve each batch.").answer("Let me edit it:")
    talk.edit("src/queue.py", "[:LIMIT]", "[: LIMIT // 2]")
    talk.answer("Perfect! A drain now takes **at most 50** messages.")
    file = desk.code.path / "src/queue.py"
    desk.code.commit(
        {"src/queue.py": file.read_text().replace("[:LIMIT]", "[: LIMIT // 2]")}, day="2026-03-02"
    )
    return talk


def arguments(desk, *args):
    return "sessions", "--draft", ID[:4], "--transcripts", str(desk.transcripts), *args


def draft(desk, *args):
    found = desk.json(*arguments(desk, *args), exit_code=0)
    return found, parse_note(found["path"], (desk.vault.path / found["path"]).read_bytes())


def refusal(desk, *args):
    before = desk.vault.git("status", "--porcelain")
    result = desk.run(*arguments(desk, *args), exit_code=2)
    assert desk.vault.git("status", "--porcelain") == before
    return " ".join(result.output.split())


def reader(desk, answer):
    """A command that keeps its request, with what it finds in its folder, and gives this answer."""
    script = desk.path / "reader.py"
    script.write_text(
        "import json, os, sys\n"
        f"json.dump([json.load(sys.stdin), os.listdir()], open({str(desk.path / 'request.json')!r}, 'w'))\n"
        f"print({json.dumps(answer)!r})"
    )
    return shlex.join([sys.executable, "-S", str(script)])


def test_a_draft_has_the_request_the_outcome_anchors_and_its_source(desk):
    capping(desk)
    found, note = draft(desk)
    assert (found["title"], found["anchors"], found["changed"]) == ("Halve each batch", [DRAIN], [])
    assert (note.type, note.status, str(note.get("date"))) == ("decision", "draft", "2026-03-02")
    assert note.word("source") == f"Claude Code conversation {ID}, 2026-03-02"
    assert "> Heartbeats are missed" in note.body and "> No threads, they are hard to test." in note.body
    assert "> A drain now takes at most 50 messages." in note.body
    assert TOKEN[4:12] not in note.text and "Let me edit" not in note.text


def test_no_later_run_commits_a_draft(desk):
    capping(desk)
    found, _ = draft(desk)
    desk.code.commit({"src/queue.py": "class Queue:\n    def drain(self):\n        return []\n"})
    assert desk.json("reconcile")["commit"]
    assert desk.vault.git("ls-files", "--others", "-z").split("\0")[0] == found["path"]


def test_it_tells_what_has_changed_or_gone_since(desk):
    capping(desk).edit("src/queue.py", "append(item)", "insert(0, item)")
    desk.code.commit({"src/queue.py": "class Queue:\n    def drain(self):\n        return []\n"})
    found, note = draft(desk)
    assert (found["anchors"], found["changed"], found["gone"]) == ([DRAIN], [DRAIN], [PUSH])
    assert "has changed since then, so check that the decision still holds: Queue.drain." in note.body


def test_one_piece_of_work_is_drafted_and_code_chooses_another(desk):
    talk = capping(desk).ask("Now add a test.").write("tests/test_queue.py", "def test_cap():\n    pass\n")
    talk.answer("Tested.").ask("Let's log to a file.").write("src/log.py", "def log():\n    pass\n")
    talk.answer("Logs go to a file.").raw(json.dumps({"type": "ai-title", "aiTitle": "Starved beats"}) + "\n")
    desk.code.commit({"src/log.py": "def log():\n    pass\n"})
    found, note = draft(desk)
    assert (found["title"], found["anchors"]) == ("Starved beats", [DRAIN])
    assert found["other_files"] == ["code:src/log.py"] and "Logs go" not in note.body
    found, note = draft(desk, "code:src/log.py")
    assert (found["title"], found["anchors"]) == ("Log to a file", ["code:src/log.py::log"])
    assert "Heartbeats" not in note.body
    assert "edited no code called" in refusal(desk, "Queue.push")


def test_twins_and_second_drafts_are_refused(desk):
    capping(desk)
    desk.vault.commit({"Halve every batch.md": "We halve them.\n"})
    assert "Halve every batch.md" in refusal(desk, "--title", "Halve every batch")
    draft(desk, "--title", "Spare the heartbeat")
    assert "Spare the heartbeat.md" in refusal(desk, "--title", "Something else")
    assert draft(desk, "--title", "Something else", "--force")[0]["path"] == "Something else.md"


def test_the_reader_words_it_and_only_proved_claims_count(desk):
    capping(desk).edit("src/queue.py", "append(item)", "insert(0, item)")
    claims = [
        CLAIM,
        {"section": "alternatives", "text": "[[Threads]] lost. #no", "quote": "they are  hard to test"},
        CLAIM | {"text": "It is faster.", "quote": "This is ten times faster"},
        CLAIM | {"text": "It stops at 500."},
        CLAIM | {"text": "`flush` stops."},
        CLAIM | {"text": "It is so.", "quote": "drain"},
        "no claim",
    ]
    answer = {"title": "Cap drains at 50", "claims": claims, "code": [DRAIN, "code:src/other.py"]}
    found, note = draft(desk, "--reader", reader(desk, answer))
    assert (found["title"], found["anchors"]) == ("Cap drains at 50", [DRAIN])
    assert (found["claims"], found["dropped"]) == (2, 5)
    assert "- `drain` stops at 50.\n  > The agent: “A drain now takes at most 50”" in note.body
    assert "- Threads lost. \\#no\n  > The developer: “they are hard to test”" in note.body
    request, files = json.loads((desk.path / "request.json").read_text())
    assert (request["code"], files) == ([DRAIN, PUSH], [])
    assert "No threads" in prompt_of(request) and TOKEN not in prompt_of(request)


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        ({"title": "", "claims": [], "code": []}, "found no decision. Nothing was written."),
        ({"claims": [CLAIM | {"quote": "Nobody has said this"}]}, "1 claim failed the check"),
        ([], "The reader failed: its answer is not an object"),
    ],
)
def test_a_reader_with_no_decision_writes_nothing(desk, answer, told):
    capping(desk)
    assert told in refusal(desk, "--reader", reader(desk, answer))


def test_a_draft_that_is_refused_as_a_twin_is_not_paid_for_again(desk):
    capping(desk)
    desk.vault.commit({"Cap drains.md": "Text.\n"})
    command = reader(desk, {"title": "Cap drains", "claims": [CLAIM]})
    assert "already has notes like" in refusal(desk, "--reader", command)
    (desk.path / "request.json").unlink()
    assert draft(desk, "--reader", command, "--title", "Halve batches")[0]["claims"] == 1
    assert not (desk.path / "request.json").exists()


def test_this_machines_reader_is_not_started_for_a_dry_run_nor_against_a_flag(desk):
    capping(desk)
    command = reader(desk, {"title": "Cap drains", "claims": [CLAIM]})
    machine_config_path().parent.mkdir(parents=True, exist_ok=True)
    machine_config_path().write_text(f"reader = {json.dumps(command)}")
    assert "+status: draft" in desk.run(*arguments(desk, "--dry-run")).output
    assert not desk.vault.git("status", "--porcelain")
    assert draft(desk, "--no-reader")[0]["claims"] is None
    assert not (desk.path / "request.json").exists()
    assert draft(desk, "--force")[0]["title"] == "Cap drains"


def test_an_id_must_name_one_conversation_that_ran_here(desk):
    assert "No conversation `0a6c`" in refusal(desk)
    desk.talk(ID, cwd=desk.path).ask("Private.").edit(desk.code.path / "src/queue.py", "100", "50")
    assert "ran outside the vault and its repos" in refusal(desk)
    desk.talk("0a6c0000").ask("Hello.")
    assert f"Give one of: 0a6c0000 {ID}" in refusal(desk)


def test_undocumented_points_to_a_draft(desk):
    capping(desk)
    output = desk.run("sessions", "--undocumented", "--transcripts", str(desk.transcripts)).output
    assert f"stilltrue sessions --draft {ID}" in output


MARKUP = [
    *"`\\\n#%<>![]()$=:-| a",
    "[[a]]",
    "<%",
    "%%",
    "```",
    "&lt;",
    "](a)",
    "<b>",
    "[!note]",
    "    ",
    "- [ ] ",
]


@given(st.lists(st.sampled_from(MARKUP), max_size=14).map("".join))
def test_what_was_said_stays_text(said):
    turns = [Turn("", role, "", "", role, f"{said}.") for role in (REQUEST, ANSWER)]
    [work] = pieces_of_work(turns, [], bool)
    body = "\n\n".join(quoted_sections(work))
    tokens = MarkdownIt().parse(body)
    kinds = {each.type for token in tokens for each in (token, *(token.children or ()))}
    assert not kinds & {"link_open", "image", "html_inline", "html_block", "fence"}
    assert sum(token.type == "heading_open" for token in tokens) == 2
    assert "<%" not in body and "%%" not in body
    assert not set(as_title(said)) & set("[]<>#%`\n")
