import json

import pytest

from stilltrue.actions.sessions import edited_with_note
from stilltrue.config import machine_config_path
from stilltrue.workspace import open_workspace
from tests.mcp.test_server import serving
from tests.world import note

FILE = "src/queue.py"
DRAIN, PUSH = ("[:LIMIT]", "[: LIMIT * 2]"), (".append(item)", ".insert(0, item)")


def test_the_conversations_behind_a_file_a_symbol_and_a_note(desk):
    first = desk.talk("first", branch="cap").ask("Drain twice as much.").answer("Looking.")
    first.edit(FILE, *DRAIN).write(desk.vault.path / "Cap.md", "Text.").answer("Doubled,\nfor the bell.")
    desk.talk("second", day="2026-03-05").ask("Push in front.").edit(FILE, *PUSH).answer("Done.")
    desk.talk("reader").ask("Explain.").call("Read", file_path=str(desk.code.path / FILE)).result({})
    before = desk.vault.contents()
    assert desk.ids(FILE) == desk.ids("Queue") == desk.ids("code:src") == ["second", "first"]
    assert desk.ids("Queue.push") == ["second"]
    assert desk.ids("Cap") == desk.ids(f"{FILE}::Queue.drain") == ["first"]
    assert desk.ids("LIMIT") == desk.ids("code:README.md") == []
    assert sorted(desk.ids()) == ["first", "reader", "second"]
    assert desk.found("--limit", "1")["omitted"] == 2
    assert desk.run("sessions", "Cap", "--transcripts", str(desk.transcripts)).stdout == (
        "2026-03-02  first  cap\n  Asked     Drain twice as much.\n  Answered  Doubled, for the bell.\n"
    )
    assert desk.vault.contents() == before


def test_nothing_is_read_unless_asked(desk, home):
    desk.transcripts = home / ".claude" / "projects"
    desk.talk("one").ask("Hello.")
    assert "only if you ask" in desk.run("sessions", exit_code=2).stderr
    assert "is not a folder" in desk.run("sessions", "--transcripts", "nowhere", exit_code=2).stderr
    machine_config_path().parent.mkdir(parents=True)
    machine_config_path().write_text('transcripts = "~/.claude/projects"')
    assert [session["id"] for session in desk.json("sessions")["sessions"]] == ["one"]


@pytest.mark.long
def test_mcp_offers_the_tool_only_when_asked(desk):
    desk.talk("one").ask("Double it.").edit(FILE, *DRAIN)
    with serving(desk.path, desk.code.path, "--transcripts", str(desk.transcripts)) as agent:
        assert agent.ask("sessions", name="Queue.drain", search="double") == desk.found(
            "Queue.drain", "--search", "double"
        )
        assert [session["id"] for session in agent.ask("sessions", undocumented=True)["sessions"]] == ["one"]


def test_a_long_conversation_also_gives_the_exchange_around_the_edit(desk):
    talk = desk.talk("long").ask("Fix the build.").answer("Fixed.")
    talk.ask("Now drain more.").edit(FILE, *DRAIN).answer("It drains 200.").ask("Thanks.").answer("Bye.")
    [session] = desk.found("Queue.drain")["sessions"]
    assert (session["request"], session["answer"]) == ("Fix the build.", "Bye.")
    assert session["turn"] == {"request": "Now drain more.", "answer": "It drains 200."}


def test_only_what_a_person_typed_is_a_request(desk):
    talk = desk.talk("one").ask("Caveat: local commands.", isMeta=True).ask("So far…", isCompactSummary=True)
    talk.ask("<command-name>/model</command-name>\n<command-args></command-args>")
    talk.ask("<local-command-stdout>Set.</local-command-stdout>").ask("[Request interrupted by user]")
    talk.ask([{"type": "text", "text": "<system-reminder>Be brief.</system-reminder>Half \ud83d an emoji"}])
    desk.talk("two").ask("<command-name>/fix</command-name>\n<command-args>the queue</command-args>")
    requests = {session["id"]: session["request"] for session in desk.found()["sessions"]}
    assert requests == {"one": "Half ? an emoji", "two": "/fix the queue"}


@pytest.mark.parametrize(("original", "patch"), [(True, False), (False, True), (False, False)])
def test_the_symbol_is_found_after_the_code_has_moved_on(desk, original, patch):
    desk.talk("one").edit(FILE, *DRAIN, original=original, patch=patch)
    desk.code.edit(FILE, "class Queue:", "def first():\n    pass\n\n\nclass Queue:")
    desk.code.edit(FILE, "self.items[:LIMIT]", "[]")
    desk.code.commit(day="2026-04-01")
    assert [(each["id"], each["certain"]) for each in desk.found("Queue.drain")["sessions"]] == [
        ("one", True)
    ]
    assert desk.ids("first") == desk.ids("Queue.push") == []


def test_renames_are_followed(desk):
    desk.talk("one").edit(FILE, *DRAIN).write(desk.vault.path / "Cap.md", "Text.")
    desk.code.git("mv", FILE, "src/line.py")
    desk.vault.git("mv", "Cap.md", "Limit.md")
    desk.code.commit()
    desk.vault.commit()
    assert desk.ids("code:src/line.py::Queue.drain") == desk.ids("Limit.md") == ["one"]


def test_an_edit_that_did_not_happen_is_none(desk):
    given = {"file_path": str(desk.code.path / FILE), "old_string": "100", "new_string": "200"}
    desk.talk("refused").call("Edit", **given).result("Error: no.", is_error=True)
    desk.talk("staged").call("Edit", **given).result({"staged": True})
    desk.talk("unanswered").call("Edit", **given)
    assert desk.ids(FILE) == []


def test_a_command_that_failed_has_edited_and_one_that_was_refused_has_not(desk):
    outcomes = {"failed": "Exit code 1\n2 failed", "slow": "Command timed out after 2m", "refused": "Denied."}
    for name, said in outcomes.items():
        talk = desk.talk(name).call("Bash", command=f"sed -i s/100/200/ {FILE} && pytest")
        talk.result(f"Error: {said}", content=said, is_error=True)
    assert sorted(desk.ids(FILE)) == ["failed", "slow"]


def test_what_a_person_types_mid_turn_is_a_request(desk):
    queued = {
        "text": {"prompt": "Keep the walrus."},
        "blocks": {"prompt": [{"type": "image"}, {"type": "text", "text": "This walrus."}]},
        "task": {"prompt": "The walrus job ended.", "commandMode": "task-notification"},
    }
    for name, fields in queued.items():
        attachment = {"type": "queued_command", "commandMode": "prompt"} | fields
        desk.talk(name).ask("Tidy up.").record("attachment", None, attachment=attachment)
    assert sorted(desk.ids("--search", "walrus")) == ["blocks", "text"]


def test_shell_edits_count_but_name_no_symbol(desk):
    desk.talk("sed", day="2026-03-09").bash("cd src && sed -i 's/100/200/' queue.py")
    desk.talk("script", day="2026-03-08").bash("python fix.py", bashEditDiff={"changedFiles": [FILE]})
    desk.talk("cat").bash(f"cat {FILE} > /dev/null")
    desk.talk("edit").edit(FILE, *DRAIN)
    found = [(each["id"], each["certain"]) for each in desk.found("Queue.drain")["sessions"]]
    assert found == [("edit", True), ("sed", False), ("script", False)]
    assert desk.ids("--undocumented") == ["edit"]


def test_subagents_and_worktrees_belong_to_their_conversation_and_repo(desk):
    desk.talk("parent").ask("Delegate it.").answer("It is done.")
    helper = desk.talk("parent", name="parent/subagents/agent-1", isSidechain=True)
    helper.ask("You are to edit.").edit(FILE, *DRAIN).answer("Edited the zeppelin.")
    desk.code.git("worktree", "add", "-q", str(desk.path / "tree"))
    desk.talk("linked", desk.path / "tree", day="2026-03-03").edit(FILE, *PUSH)
    desk.talk("removed", desk.code.path / ".claude/worktrees/x", day="2026-03-04").write(FILE, "x = 1\n")
    assert desk.ids(FILE) == ["removed", "linked", "parent"]
    [parent] = desk.found("--search", "zeppelin")["sessions"]
    assert (parent["request"], parent["answer"]) == ("Delegate it.", "It is done.")


def test_a_resumed_conversation_does_not_own_the_past_that_it_repeats(desk):
    first = desk.talk("first").ask("Drain the zeppelin.").edit(FILE, *DRAIN)
    resumed = desk.talk("a-resumed", day="2026-03-04")
    resumed.raw(first.file.read_text().replace('"sessionId":"first"', '"sessionId":"a-resumed"'))
    resumed.edit(FILE, *PUSH)
    assert desk.ids("Queue.drain") == desk.ids("--search", "zeppelin") == ["first"]
    assert desk.ids("Queue.push") == ["a-resumed"]


def test_search_takes_words_phrases_and_questions(desk):
    desk.talk("bell").ask("Why do we lag?").edit(FILE, *DRAIN).answer("The opening bell floods `drainQueue`.")
    desk.talk("door").ask("The bell is opening the door.")
    assert desk.ids("--search", '"opening bell"') == desk.ids("--search", "drain_queue flood") == ["bell"]
    assert desk.ids("--search", "what floods us at the bell") == ["bell", "door"]
    assert desk.ids(FILE, "--search", "bell") == ["bell"]
    assert desk.ids("--search", "zebra") == desk.ids("--search", "*") == []
    assert (
        desk.found("--search", "floods")["sessions"][0]["snippet"] == "The opening bell floods `drainQueue`."
    )


def test_undocumented(desk):
    signature = {"path": FILE, "symbol": "Queue.push", "watch": "signature"}
    desk.vault.write({"Push.md": note(signature), "Old.md": note(FILE, status="superseded")})
    desk.talk("silent").edit(FILE, *DRAIN)
    desk.talk("wrote").edit(FILE, *DRAIN).write(desk.vault.path / "Cap.md", "Text.")
    accepted = desk.talk("accepted").edit(FILE, *DRAIN).call("mcp__stilltrue__accept", note="Cap")
    accepted.result([], [{"type": "text", "text": json.dumps({"written": ["Cap.md"]})}])
    desk.talk("comment").edit(FILE, "[:LIMIT]", "[:LIMIT]  # at most")
    desk.talk("body").edit(FILE, *PUSH)
    desk.talk("signature", day="2026-03-03").edit(FILE, "push(self, item)", "push(self, item, at)")
    found = desk.found("--undocumented")["sessions"]
    assert [(each["id"], [(left["path"], left["code"]) for left in each["notes"]]) for each in found] == [
        ("signature", [("Push.md", [f"code:{FILE}::Queue.push"])]),
        ("silent", [("Cap.md", [f"code:{FILE}::Queue.drain"])]),
    ]
    assert desk.ids("Cap", "--undocumented") == desk.ids("Queue.drain", "--undocumented") == ["silent"]


def test_undocumented_counts_the_symbols_that_living_notes_name(desk):
    text = f"`Queue.push()` adds at the end, in `{FILE}`.\n"
    notes = {
        "Order.md": note(body=text),
        "Plan.md": note(body=text, record="true"),
        "Muted.md": note({"path": FILE, "symbol": "Queue.push", "watch": "none"}, body=text),
    }
    desk.vault.commit(notes, day="2026-03-02")
    desk.talk("push").edit(FILE, *PUSH)
    desk.talk("limit").edit(FILE, "100", "200")
    [session] = desk.found("--undocumented")["sessions"]
    assert (session["id"], [left["path"] for left in session["notes"]]) == ("push", ["Order.md"])


def test_undocumented_lists_last_a_named_file_and_a_note_that_was_revised_since(desk):
    desk.vault.commit({"Order.md": note(body=f"`Queue.push()` in `{FILE}` adds.\n")}, day="2026-03-02")
    desk.vault.commit({"Files.md": note(body=f"It is all in `{FILE}`.\n")}, day="2026-03-02")
    desk.talk("drain", day="2026-03-03").edit(FILE, *DRAIN)
    desk.talk("push", day="2026-03-04").edit(FILE, *PUSH)
    desk.talk("limit", day="2026-03-05").edit(FILE, "100", "200")

    def left():
        found = desk.found("--undocumented")["sessions"]
        return [(each["id"], *[(note["path"], note["revised"]) for note in each["notes"]]) for each in found]

    files = ("Files.md", None)
    assert left() == [
        ("push", ("Order.md", None), files),
        ("drain", ("Cap.md", None), files),
        ("limit", files),
    ]
    desk.vault.commit({"Order.md": note(body=f"`Queue.push()` in `{FILE}` appends.\n")}, day="2026-03-09")
    desk.talk("author", day="2026-03-10").write(desk.vault.path / "Cap.md", "Text.")
    assert left() == [
        ("limit", files),
        ("push", files, ("Order.md", "2026-03-09")),
        ("drain", files, ("Cap.md", "2026-03-10")),
    ]


def test_what_was_edited_with_a_note(desk):
    talk = desk.talk("author").write("README.md", "More.\n").edit(FILE, *DRAIN).edit(FILE, "[:LIMIT]", "[:9]")
    talk.write(desk.vault.path / "Cap.md", "Text.")
    desk.talk("other").edit(FILE, *PUSH)
    with open_workspace(desk.vault.path, [desk.code.path]) as workspace:
        assert edited_with_note(workspace, "Cap.md", []) == []
        found = edited_with_note(workspace, "Cap.md", [desk.transcripts])
    assert [(str(code), session) for code, session in found] == [
        (f"code:{FILE}::Queue.drain", "author"),
        ("code:README.md", "author"),
    ]


def test_anchor_suggests_it_only_when_transcripts_are_named(desk):
    desk.talk("author").write("README.md", "More.\n").edit(FILE, *PUSH).write(
        desk.vault.path / "Cap.md", "Text."
    )
    assert desk.json("anchor", "Cap")["suggestions"] == []
    [found] = desk.json("anchor", "Cap", "--transcripts", str(desk.transcripts))["suggestions"]
    assert (found["ref"], found["session"]) == (f"code:{FILE}::Queue.push", "author")
