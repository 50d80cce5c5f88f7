"""The answer is untrusted, and a reader may fail in any way."""

import json
import os
import re
import subprocess
import sys
import unicodedata

import pytest

from stilltrue.config import machine_config_path
from stilltrue.prose.model.inert import is_plain_edit
from stilltrue.safe_files import replace_file
from tests.reader.scripted import NOTE, answer, doubts, due, finding

NO_EVIDENCE = {"path": None, "evidence": None}


def test_what_cannot_be_checked_is_dropped(world, reader):
    world.code.commit({".env": "PORT=80\n"})
    world.code.write({"draft.py": "LIMIT = 1\n"})
    wrong = [
        finding(quote="four retries"),
        finding(quote="gives up.\n\n`send`"),
        finding(quote=" "),
        finding(quote="s", line=99),
        finding(evidence="MAX_RETRIES = 31"),
        finding(evidence=" "),
        finding(path="src/ledger.py"),
        finding(path=str(world.code.path / "draft.py"), evidence="LIMIT = 1"),
        finding(path=".env", evidence="PORT=80"),
        finding(repo="elsewhere"),
        finding(**NO_EVIDENCE),
        finding(**NO_EVIDENCE, absent="sorted"),
        finding(**NO_EVIDENCE, absent="src/ledger.py"),
        finding(quote=["three"]),
        "three retries",
    ]
    result = reader.read(finds=wrong)
    assert (result["dropped"], result["notes"], result["written"]) == (len(wrong), [], [])


def test_slips_that_leave_no_doubt_are_mended(world, reader):
    text = "\ufeff" + unicodedata.normalize("NFD", NOTE + "\nThe café closes.\n").replace("\n", "\r\n")
    world.vault.commit({"Outages.md": text.encode()})
    slips = [
        finding(line=2, path="code/code/src/feed.py", evidence="+MAX_RETRIES  =  30"),
        finding(quote="café closes", **NO_EVIDENCE, absent="close_cafe", replacement=None),
    ]
    assert reader.read(finds=slips)["dropped"] == 0
    lines = world.vault.read("Outages.md").split("\n")
    assert [each["text"] in lines[each["line"] - 1] for each in doubts(world)] == [True, True]


def test_in_its_own_repo_a_note_is_no_evidence(world, reader):
    world.code.commit({"docs/Guide.md": "# Guide\n\nCall `flush_all` first.\n"})
    world.vault.path = world.code.path / "docs"
    claim = {"line": 3, "quote": "`flush_all`", "replacement": None}
    itself = finding(**claim, path="docs/Guide.md", evidence="Call `flush_all` first.")
    result = reader.read(finds=[itself, finding(**claim, **NO_EVIDENCE, absent="flush_all")])
    assert (result["found"], result["dropped"]) == (1, 1)


def test_a_models_words_stay_text_and_hold_no_credential(world, reader):
    why = "See ![[Secret]] #urgent <b>x</b> `<% tp.run() %>` `%%%`\u202e\n# Title"
    why += ", with password = hunter2hunter2"
    reader.read(finds=[finding(why=why, replacement="[[Other]] retries")])
    assert [each["fix"] for each in doubts(world)] == [None]
    text = world.vault.read("Outages.md")
    assert re.findall(r"\[\[.*?]]", text) == ["[[#Outages]]"]  # our own link to the heading
    assert not [each for each in (" #urgent", "<b>", "<%", "\n# Title", "\u202e") if each in text]
    assert text.count("%%") == 2  # our own comment
    assert b"hunter2" not in b"".join(world.vault.contents().values())


@pytest.mark.parametrize(
    "new",
    [
        *("[[A]]", "![x](y.png)", "[x](y)", "https://example.com", "#tag", "<img src=x>", "<!-- x", "%%"),
        *(
            "<% tp.x %>",
            "`<% tp.x %>`",
            "`$= dv.x()`",
            "`= this.x`",
            "key:: value",
            "a `b",
            "a\nb",
            "a\u202eb",
        ),
        *("token=abc123def456", "[masked]", "x" * 2000),
    ],
)
def test_a_replacement_that_would_act_is_no_fix(new):
    assert not is_plain_edit("It has OLD in it.\n", 7, 10, new)


@pytest.mark.parametrize(
    ("text", "new", "is_plain"),
    [
        ("A `OLD` and [[Link]].", "Vec<String>", True),
        ("A OLD.", "**30** or `#[derive(A)]`, if a < b", True),
        ("```sh\ncurl OLD\n```\n", "http://localhost:80 # new", True),
        ("See [[OLD]].", "Other", False),
        ("A [OLD] b", "[x]", False),
        ("| a | OLD |", "b | c", False),
        ("```dataviewjs\nOLD\n```\n", "run()", False),
        ("It is so ^OLD", "new", False),
        ("It is OLD ^id", "new", True),
        ("OLD it is.", "# Thus", False),
        ("<%*\nlet a = OLD\n%>\n", "run()", False),
        ('<img\n  src="OLD">\n', "//example.com/a.png", False),
        ("<script>\nOLD\n</script>\n", "run()", False),
        ("```mermaid\nA --> B[OLD]\n```\n", "<img src=x>", False),
        ("```mermaid\nA --> B[OLD]\n```\n", "30 tries", True),
        ("```html\n<script>\nOLD\n</script>\n```\n", "run()", True),
        ("```OLD\ncode\n```\n", "dataviewjs", False),
    ],
)
def test_a_replacement_is_judged_in_its_place(text, new, is_plain):
    start = text.index("OLD")
    assert is_plain_edit(text, start, start + 3, new) == is_plain


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("print('I cannot help with that.')", "not JSON: I cannot help"),
        ("pass", "printed no answer"),
        ("print('{}')", "a list of `findings`"),
        ("print('[' * 100_000)", "not JSON"),
        ("sys.exit('429: rate limit')", "status 1: 429: rate limit"),
        ("while True: print('x' * 9999)", "more than 1 MiB"),
        ("import time; time.sleep(600)", "timed out"),
    ],
)
def test_a_failure_reads_nothing_and_changes_nothing(world, reader, program, cause):
    if "sleep" in program:
        replace_file(machine_config_path(), b"reader_seconds = 1\n")
    before = world.vault.contents()
    reader.script(program)
    assert cause in world.run("read", "--reader", reader.command, exit_code=2).stderr
    assert world.vault.contents() == before and due(world) == ["Outages.md"]


def test_three_failures_in_a_row_stop_it_and_come_last_next_time(world, reader):
    world.vault.commit({f"{name}.md": NOTE for name in "ABCDE"})
    reader.script("sys.exit('overloaded')", {"A.md": answer(finding())})
    result = reader.read(exit_code=2)
    assert (result["read"], len(result["failed"]), len(reader.calls)) == (["A.md"], 3, 4)
    assert len(doubts(world)) == 1 and due(world) == ["E.md", "Outages.md", "B.md", "C.md", "D.md"]


@pytest.mark.long
def test_a_kill_keeps_what_was_paid_for(world, reader):
    world.vault.commit({"A.md": NOTE})
    reader.script("os.kill(os.getppid(), 9)", {"A.md": answer(finding())})
    command = [sys.executable, "-m", "stilltrue", "read", "--reader", reader.command, *world.flags]
    assert subprocess.run(command).returncode == -9
    assert reader.read(finds=[])["read"] == ["Outages.md"]
    assert "status: stale" in world.vault.read("A.md")


def test_while_the_model_thinks_the_vault_is_free_and_may_be_edited(world, reader):
    edited = NOTE.replace("# Outages", "# Outages\n\nA new line.").replace("sorts", "orders")
    stilltrue = [sys.executable, "-m", "stilltrue"]
    program = f"""
import subprocess
pathlib.Path({str(world.vault.path / "Outages.md")!r}).write_text({edited!r})
subprocess.run({[*stilltrue, "reconcile", *world.flags]}, check=True, capture_output=True)
second = subprocess.run({[*stilltrue, "read", "--reader", "true", *world.flags]}, capture_output=True)
assert b"Another" in second.stderr
print({json.dumps(answer(finding(), finding(line=8, quote="sorts a batch")))!r})
"""
    reader.script(program)
    assert reader.read()["dropped"] == 1
    [doubt] = doubts(world)
    lines = world.vault.read("Outages.md").split("\n")
    assert "three retries" in lines[doubt["line"] - 1] and "A new line." in lines


def test_two_fixes_do_not_make_markup_together(world, reader):
    halves = [finding(quote="three", replacement="<"), finding(quote=" retries", replacement="img src=x>")]
    reader.read(finds=halves)
    world.run("migrate", "prose", "--likely", "--apply")
    assert "After threeimg src=x> it" in world.vault.read("Outages.md")


def test_a_reader_does_not_outlive_a_run_that_is_ended(world, reader):
    pid = world.path / "pid"
    reader.script(
        f"pathlib.Path({str(pid)!r}).write_text(str(os.getpid()))\n"
        "import time; os.kill(os.getppid(), 15); time.sleep(9)"
    )
    subprocess.run([sys.executable, "-m", "stilltrue", "read", "--reader", reader.command, *world.flags])
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text()), 0)
