import stat

from stilltrue.cache import cache_folder
from stilltrue.transcripts.records import TranscriptReader

FILE = "src/queue.py"


def kept():
    return b"".join(file.read_bytes() for file in cache_folder().rglob("*") if file.is_file())


def test_the_index_is_private_and_holds_nothing_it_should_not(desk):
    key = "ghp_" + "aB3" * 12
    talk = desk.talk("ours").ask(f"Use {key} for the zeppelin.").write("src/new.py", "sourcecode = 1\n")
    talk.call("Read", file_path="/etc/hosts").result({}, "tooloutput")
    desk.talk("theirs", desk.path / "repos" / "code-private").ask("A diagnosis.").write(FILE, "x = 1\n")
    visitor = desk.talk("visitor", desk.path, branch="hidden").ask("Another diagnosis.")
    visitor.write(desk.code.path / "README.md", "Text.")
    assert desk.found("--search", "zeppelin")["sessions"][0]["request"] == "Use [masked] for the zeppelin."
    assert desk.ids(FILE) == desk.ids("--search", "diagnosis") == []
    [session] = desk.found("code:README.md")["sessions"]
    assert (session["id"], session["request"], session["branch"]) == ("visitor", None, None)
    assert b"zeppelin" in kept()
    assert not any(text in kept() for text in (b"aB3", b"diagnos", b"sourcecode", b"tooloutput", b"hidden"))
    folder = cache_folder() / "transcripts"
    assert {stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())} == {0o700, 0o600}


def test_a_second_run_reads_only_what_was_appended(desk, monkeypatch):
    talk = desk.talk("one").ask("Hello.").call("Write", file_path=str(desk.code.path / FILE), content="")
    desk.talk("two").ask("Unchanged.")
    assert desk.ids(FILE) == desk.ids("--search", "zeppelin") == []
    lines, read = [], TranscriptReader.read
    monkeypatch.setattr(TranscriptReader, "read", lambda *args: (lines.append(args[1]), read(*args)))
    talk.result({"type": "create"}).answer("A zeppelin.")
    assert desk.ids(FILE) == desk.ids("--search", "zeppelin") == ["one"]
    assert lines == talk.file.read_bytes().splitlines(keepends=True)[-2:]


def test_a_record_without_a_folder_is_from_the_last_one_named(desk):
    ours, theirs = desk.talk("ours", branch="cap").ask("Hello."), desk.talk("theirs", desk.path).ask("Hello.")
    assert desk.ids() == ["ours"]
    for talk in (ours, theirs):
        talk.fields |= {"cwd": None, "gitBranch": None}
        talk.answer("Goodbye.")
    assert [(each["id"], each["branch"], each["answer"]) for each in desk.found()["sessions"]] == [
        ("ours", "cap", "Goodbye.")
    ]


def test_torn_lines_and_unknown_records_are_counted(desk):
    talk = desk.talk("one").raw('\ufeff{"type":"summary"}\r\n\n{"type":"us\n{"type":"hologram"}\n[1]\nnull\n')
    talk.raw('{"type":"user","message":7}\n' + "[" * 100_000 + "\n").ask(7).ask("Hello.", sessionId=[1])
    talk.ask("Whole.").answer("Late.")
    whole = talk.file.read_bytes()
    talk.file.write_bytes(whole[:-20])
    found = desk.found()
    assert found["skipped"] == {"torn": 3, "unknown": 6, "elsewhere": 0, "unreadable": 0}
    assert [(each["request"], each["answer"]) for each in found["sessions"]] == [("Whole.", None)]
    talk.raw(whole[-20:].decode())
    found = desk.found()
    assert (found["skipped"]["torn"], found["sessions"][0]["answer"]) == (2, "Late.")
    printed = desk.run("sessions", "--transcripts", str(desk.transcripts))
    assert printed.stderr == "Skipped 2 torn lines, 6 unknown records.\n"


def test_what_leaves_the_transcripts_leaves_the_index(desk):
    rewritten, deleted = desk.talk("one").ask("A zeppelin."), desk.talk("two").ask("A submarine.")
    assert desk.ids("--search", "zeppelin") == ["one"]
    rewritten.file.write_text("")
    rewritten.ask("A much longer bicycle.")
    deleted.file.unlink()
    assert desk.ids("--search", "zeppelin") == desk.ids("--search", "submarine") == []
    assert desk.ids() == desk.ids("--search", "bicycle") == ["one"]
    assert b"submarin" not in kept()


def test_a_damaged_index_and_a_new_repo_are_both_read_afresh(desk):
    desk.talk("one").ask("Hello.")
    desk.talk("two", desk.path / "repos" / "later", day="2026-03-03").ask("Hello.")
    assert desk.ids() == ["one"]
    [file] = cache_folder().glob("transcripts/*.sqlite")
    file.write_bytes(b"damaged" * 1000)
    assert desk.ids() == ["one"]
    desk.code.clone(desk.path / "repos" / "later")
    assert desk.ids() == ["two", "one"]
    assert not file.exists()
