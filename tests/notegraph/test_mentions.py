import networkx
import pytest

from tests.world import Folder, note

CODE = "MAX_RETRIES = 3\ndef drain_all(queue): return send_one(queue)\ndef send_one(queue): return 1\n"
DRAIN = "code:src/feed.py::drain_all"
SENTENCE = "We call `drain_all` at exit."


@pytest.fixture
def feed(world, monkeypatch):
    world.code.commit({"src/feed.py": CODE}, day="2026-01-01")
    notes = {
        "Exit.md": f"# Exit\n\n{SENTENCE} It is in `src/feed.py`.\n\n"
        "Then `drain_all` is tried `MAX_RETRIES` (3) times.\n",
        "Reports/2026-01-02.md": "It runs `drain_all` and `send_one`.\n",
    }
    world.vault.commit(notes, day="2026-01-02")
    monkeypatch.chdir(world.code.path)
    return world


def test_notes_for_gives_each_sentence_and_living_notes_first(feed):
    found = feed.json("notes-for", "drain_all")
    assert found["notes"] == []
    assert [(each["path"], each["record"], each["line"]) for each in found["mentions"]] == [
        ("Exit.md", False, 3),
        ("Exit.md", False, 5),
        ("Reports/2026-01-02.md", True, 1),
    ]
    assert found["mentions"][0]["sentence"] == SENTENCE
    assert feed.json("notes-for", "src", "--limit", "1")["omitted_mentions"] == 3
    assert f"Exit.md:3\tactive\t{SENTENCE}" in feed.run("notes-for", "src/feed.py").stdout


def test_show_path_and_export_have_the_line_and_the_sentence(feed):
    edge = {"source": "Exit.md", "relation": "mentions", "target": DRAIN}
    edge |= {"record": False, "line": 3, "sentence": SENTENCE}
    for name in ("Exit", "drain_all", "src/feed.py"):
        assert edge in feed.json("show", name)["edges"]
    way = feed.json("path", "Exit", "send_one")["edges"]
    assert way == [edge, {"source": DRAIN, "relation": "calls", "target": "code:src/feed.py::send_one"}]
    assert f"-mentions-> {DRAIN}  line 3: {SENTENCE}" in feed.run("show", "Exit").stdout
    graph = networkx.node_link_graph(feed.json("export"))
    assert [each["line"] for each in graph["Exit.md"][DRAIN].values()] == [3, 5]
    assert list(graph["code:src/feed.py"][DRAIN]) == ["contains"]


def test_impact_shows_what_a_diff_makes_false_and_fails_unless_prose_is_off(feed):
    feed.vault.write({".stilltrue.toml": "prose = false\n"})
    feed.code.edit("src/feed.py", "= 3", "= 5")
    found = feed.json("impact", "--exit-code", exit_code=0)
    first = found["mentions"][0]
    assert (first["path"], first["line"], first["doubt"]["kind"]) == ("Exit.md", 5, "value")
    assert found["contradicted"] == 1
    feed.code.edit("src/feed.py", "MAX_RETRIES = 5\n", "")
    found = feed.json("impact", "--exit-code", exit_code=0)
    assert (found["contradicted"], found["needs_review"]) == (1, 0)
    feed.vault.write({".stilltrue.toml": None})
    shown = feed.run("impact", "--exit-code", exit_code=1).stdout
    assert "Exit.md:5" in shown and "is gone" in shown and "1 note contradicted" in shown
    assert "::error file=src/feed.py," in feed.run("impact", "--exit-code", "--github", exit_code=1).stdout
    feed.vault.edit("Exit.md", "`MAX_RETRIES` (3)", "many")
    feed.run("impact", "--exit-code")


def test_a_record_or_a_mere_change_fails_nothing(feed):
    feed.code.write({"src/feed.py": "MAX_RETRIES = 3\n\n\ndef drain_all(queue):\n    return 0\n"})
    found = feed.json("impact", "--exit-code", exit_code=0)["mentions"]
    assert {each["record"] for each in found if each["doubt"] and each["doubt"]["firm"]} == {True}
    assert {each["doubt"] for each in found if not each["record"]} == {None}


def test_anchor_suggests_what_is_mentioned_and_takes_several(feed):
    def suggested():
        return [each["ref"] for each in feed.json("anchor", "Exit", exit_code=0)["suggestions"]]

    before = feed.vault.contents()
    assert suggested() == [DRAIN, "code:src/feed.py::MAX_RETRIES"]
    assert f"stilltrue anchor Exit.md {DRAIN} " in feed.run("anchor", "Exit").stdout
    assert "`nope` was not found" in feed.run("anchor", "Exit", DRAIN, "nope", exit_code=2).stderr
    assert feed.vault.contents() == before
    done = feed.json("anchor", "Exit", DRAIN, "send_one", "drain_all", exit_code=0)
    assert [each["symbol"] for each in done["anchors"]] == ["drain_all", "send_one"]
    assert [each["symbol"] for each in feed.vault.properties("Exit.md")["code_refs"]] == [
        "drain_all",
        "send_one",
    ]
    assert feed.vault.git("rev-list", "--count", "HEAD").strip() == "2"
    assert suggested() == ["code:src/feed.py::MAX_RETRIES"]


def test_in_a_stranger_a_bare_name_means_the_vaults_code(feed, monkeypatch):
    feed.vault.write({"Send.md": note("src/feed.py::send_one")})
    twins = "def send_one(): ...\ndef drain_all(): ...\n"
    stranger = Folder(feed.path / "stranger").init()
    stranger.commit({"a.py": f"{twins}def own(): ...\n", "b.py": twins})
    monkeypatch.chdir(stranger.path)
    for name, repo in (
        ("send_one", "code"),
        ("drain_all", "code"),
        ("own", "stranger"),
        ("a.py::send_one", "stranger"),
    ):
        assert feed.json("show", name)["node"]["repo"] == repo


def test_the_note_at_one_end_settles_a_bare_name_at_the_other(feed):
    Folder(feed.path / "repos" / "other").init().commit({"a.py": "def send_one(): ...\n"})
    feed.vault.write({"Send.md": note({"repo": "other", "path": "a.py", "symbol": "send_one"})})
    assert feed.json("path", "Send", "send_one")["to"]["repo"] == "other"
    assert feed.json("path", "send_one", "Send")["from"]["repo"] == "other"
    assert feed.json("show", "send_one")["node"]["repo"] == "code"


def test_a_question_about_one_file_finds_what_reading_all_mentions_finds(world, monkeypatch):
    def function(name, word):
        return f"def {name}(queue):\n    return [{word}_one(job) for job in queue.{word}ing(7)]\n\n\n"

    queue, stays = "class Queue:\n    def drain(self):\n        return 1\n", function("left_behind", "stay")
    moved = [function("send_all", "send"), function("read_all", "read")]
    world.code.commit(
        {"old.py": queue + function("pack_all", "pack"), "other.py": stays + "".join(moved)}, day="2026-01-01"
    )
    sentences = ["`old.py`", "`Queue.drain`", "`pack_all`", "`send_all`", "`read_all`", "`left_behind`"]
    notes = {
        f"{number}.md": f"---\nrepo: code\n---\nIt is {words}.\n" for number, words in enumerate(sentences)
    }
    world.vault.commit(notes, day="2026-01-02")
    world.code.edit("other.py", "send_all", "post_all")
    world.code.commit({"old.py": None, "new.py": queue + function("pack_all", "pack")}, day="2026-02-01")
    now = queue + function("wrap_all", "pack") + function("post_all", "send") + function("load_all", "read")
    world.code.commit({"new.py": now, "other.py": stays}, day="2026-03-01")
    world.vault.commit({"Quote.md": f"```py\n{function('wrap_all', 'pack')}```\n"}, day="2026-03-02")
    monkeypatch.chdir(world.code.path)

    for symbol, path in {"Queue": "1.md", "wrap_all": "2.md", "post_all": "3.md", "load_all": "4.md"}.items():
        assert [each["path"] for each in world.json("notes-for", f"new.py::{symbol}")["mentions"]] == [path]
    alone = world.json("notes-for", "new.py")["mentions"]
    assert {each["path"]: each["symbol"] for each in alone} == {
        "0.md": None,
        "1.md": "Queue.drain",
        "2.md": "wrap_all",
        "3.md": "post_all",
        "4.md": "load_all",
        "Quote.md": None,
    }
    assert alone == [
        each for each in world.json("notes-for", "code:.")["mentions"] if each["file"] == "new.py"
    ]


def test_a_question_about_one_file_misses_no_way_of_naming_it(world, monkeypatch):
    def kind(name, *members):
        return f"export class {name} {{\n" + "".join(f"  {each}\n" for each in members) + "}\n"

    field, method, lost = "maxSize = 3;", "takeOne() {\n  }", "export function goneNow() {}\n"
    local = "export function run() {\n  const sendOne = load();\n}\n"
    files = {"src/queue.ts": kind("Queue", field, method) + kind("Pool") + lost + local}
    files |= {"src/other.ts": "export function sendOne() {}\n", "lib/queue.ts": "export const a = 1;\n"}
    world.code.commit(files, day="2026-01-01")
    ours = ["`Queue.maxSize`", "`Queue.takeOne`", "`goneNow`", "`run()`", "`SRC/Queue.ts`"]
    ours += ["[it](https://github.com/o/code/blob/main/src/%71ueue.ts)", "`queue.ts`\n\n`src/queue.ts`"]
    others = ["`maxSize`", "`sendOne`", "`run`", "`lib/queue.ts`"]
    notes = {
        f"{number:02}.md": note(repo="code", body=f"Before.\n\nIt is {words}.\n\nAfter `other.ts`.")
        for number, words in enumerate(ours + others)
    }
    world.vault.commit(notes, day="2026-01-02")
    now = kind("Queue", field) + kind("Pool", method) + "export function run() {}\n"
    world.code.commit({"src/queue.ts": now}, day="2026-02-01")
    monkeypatch.chdir(world.code.path)

    alone = world.json("notes-for", "src/queue.ts")["mentions"]
    assert sorted({each["path"] for each in alone}) == [*notes][: len(ours)]
    whole = world.json("notes-for", "code:.")["mentions"]
    assert sorted(map(str, alone)) == sorted(str(each) for each in whole if each["file"] == "src/queue.ts")


def test_path_goes_through_a_record_where_no_living_note_leads(feed):
    feed.vault.commit({"Start.md": "See [[2026-01-02]].\n"}, day="2026-01-03")
    way = feed.json("path", "Start", "send_one")["edges"]
    assert [edge["source"] for edge in way] == ["Start.md", "Reports/2026-01-02.md"]
