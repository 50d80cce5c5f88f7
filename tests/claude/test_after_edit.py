import json
import subprocess
import sys

import pytest

from stilltrue.codebase.symbols import parsing
from tests.claude.claude_code import QUEUE, context, edit
from tests.codebase.indexed import index_of, project, put_index
from tests.world import Folder, note


@pytest.fixture
def world(world):
    world.code.commit({"src/queue.py": QUEUE, "conf.toml": "size = 1\n"})
    world.vault.commit(
        {
            "Drain.md": note("src/queue.py::Queue.drain", type="decision"),
            "Push.md": note("src/queue.py::push"),
        }
    )
    return world


@pytest.mark.parametrize("pinned", [False, True])
@pytest.mark.parametrize("sends", ["original", "replacement", "path"])
def test_only_the_changed_symbols_notes_are_told_once_a_session(world, sends, pinned):
    if pinned:
        world.run("reconcile")
    assert edit(world, "    def push", "    # Adds one.\n    def push", sends=sends) == ""
    told = edit(world, "100", "200", sends=sends)
    assert "- Drain.md (active decision): `Queue.drain` was changed" in told and "Push.md" not in told
    assert edit(world, "200", "300", sends=sends) == ""
    assert "Drain.md" in edit(world, "300", "400", sends=sends, session_id="two")
    assert "Drain.md" in edit(world, "400", "500", sends=sends, agent_id="explorer")


@pytest.mark.parametrize("sends", ["original", "replacement"])
def test_what_differed_before_the_edit_is_not_told(world, sends):
    world.code.edit("src/queue.py", "100", "200")
    told = edit(world, "append(item)", "insert(0, item)", sends=sends)
    assert "Push.md" in told and "Drain.md" not in told


def test_a_replacement_whose_text_was_elsewhere_too_blames_only_its_own_symbol(world):
    told = edit(world, "self.items[:100]", "self.items", sends="replacement")
    assert "Drain.md" in told and "Push.md" not in told


def test_line_ends_are_no_change(world):
    world.code.write({"src/queue.py": QUEUE.replace("\n", "\r\n").encode()})
    told = edit(world, "100", "200")
    assert "Drain.md" in told and "Push.md" not in told


def test_a_rename_and_an_awaited_symbol(world):
    world.vault.write({"Take.md": note("src/queue.py::take")})
    told = edit(world, "def drain", "def take")
    assert "`Queue.drain` was removed or renamed" in told and "`take` was added" in told


def test_a_change_made_through_a_syntax_error_is_told_by_the_end(world):
    told = edit(world, "def drain(self):", "def drain(self, most:") + edit(world, "most:", "most):")
    assert told.count("Drain.md") == 1 and "removed" not in told


def test_watch_status_and_repo_narrow_what_is_told(world):
    drain = {"path": "src/queue.py", "symbol": "drain"}
    world.vault.write(
        {f"{watch}.md": note(drain | {"watch": watch}) for watch in ("signature", "exists", "none")}
    )
    world.vault.write({"Old.md": note(drain, status="superseded"), "Far.md": note(drain | {"repo": "other"})})
    assert edit(world, "100", "200").count("\n- ") == 1
    told = edit(world, "drain(self)", "drain(self, most)")
    assert told.count("\n- ") == 1 and "signature.md" in told


@pytest.mark.parametrize(
    "refs",
    [
        "[{repo: code, path: src}]",
        '[{repo: Code, path: "./src/"}]',
        "[{repo: code, path: .}]",
        "[{repo: code, path: src//queue.py}]",
        "[{repo: code, path: src/./queue.py}]",
        "[{repo: code, path: src/old/../queue.py}]",
        "\n  - repo: code\n    path: '.'",
        "\n  - repo: code\n    path: src\\queue.py # why",
        "code:src/queue.py::drain",
    ],
)
def test_every_spelling_of_an_anchor_is_found(world, refs):
    world.vault.write({"Other.md": f"---\ncode_refs: {refs}\n---\n".encode()})
    assert "Other.md" in edit(world, "100", "200")


def test_a_file_with_no_grammar_and_one_with_an_accent(world):
    world.code.write({"café.py": QUEUE})
    world.vault.write({"Conf.md": note("conf.toml"), "Cafe.md": note("cafe\u0301.py::drain")})
    assert "conf.toml changed" in edit(world, "1", "2", "conf.toml")
    assert "Cafe.md" in edit(world, "100", "200", "café.py")


def test_a_linked_worktree_counts_as_its_repo(world):
    world.code.git("worktree", "add", "-q", str(world.path / "feature"))
    assert "Drain.md" in edit(world, "100", "200", checkout=Folder(world.path / "feature"))


def test_a_clone_of_another_name_is_known_by_its_remote(world):
    second = world.code.clone(world.path / "second")
    assert "Drain.md" in edit(world, "100", "200", checkout=second)
    second.git("remote", "set-url", "origin", "git@example.com:team/Code.git")
    assert "Drain.md" in edit(world, "200", "300", checkout=second, session_id="two")
    second.git("remote", "set-url", "origin", "git@example.com:team/other.git")
    assert edit(world, "300", "400", checkout=second, session_id="three") == ""


@pytest.mark.parametrize(("old", "new"), [("absent", "missing"), ("self", "self"), ("gone", ""), (1, None)])
def test_a_replacement_that_tells_nothing_falls_back_on_the_pin(world, old, new):
    world.run("reconcile")
    world.code.edit("src/queue.py", "100", "200")
    tool_input = {"file_path": "src/queue.py", "old_string": old, "new_string": new}
    told = context(world, "post-tool-use", tool_input=tool_input)
    assert "Drain.md" in told and "Push.md" not in told


def test_the_committed_version_is_not_parsed_again(world, monkeypatch):
    world.run("reconcile")
    parsed, parse = [], parsing.parse
    monkeypatch.setattr(parsing, "parse", lambda path, data: parsed.append(data) or parse(path, data))
    assert "Drain.md" in edit(world, "100", "200")
    assert parsed == [QUEUE.replace("100", "200").encode()]


@pytest.mark.parametrize("sends", ["original", "replacement", "path"])
def test_a_symbol_that_only_an_index_sees(world, sends):
    world.code.commit(project("rust"))
    put_index(world.code, index_of("rust"))
    world.vault.write({"Batch.md": note("src/limits.rs::batch_size")})
    world.run("reconcile")
    assert edit(world, "macro_rules!", "// Shifts every line.\nmacro_rules!", "src/limits.rs", sends) == ""
    assert edit(world, "wanted > most", "wanted >= most", "src/limits.rs", sends) == ""
    assert "`batch_size` was changed" in edit(world, "100", "200", "src/limits.rs", sends)


def test_many_notes_are_capped_and_the_rest_wait_for_the_next_edit(world):
    world.vault.write({f"{n}.md": note("src/queue.py::drain", title="🙂" * 500) for n in range(30)})
    first, second = edit(world, "100", "200"), edit(world, "200", "300")
    assert "- and 11 more" in first
    assert (first + second).count("`Queue.drain` was") + (first + second).count("`drain` was") == 31


def test_it_imports_nothing_heavy(world):
    world.run("reconcile")
    world.run("check")
    world.code.edit("src/queue.py", "100", "200")
    event = json.dumps({"tool_input": {"file_path": str(world.code.path / "src/queue.py")}})
    command = [sys.executable, "-X", "importtime", "-m", "stilltrue", "hook", "post-tool-use", *world.flags]
    done = subprocess.run(command, input=event, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "Drain.md" in done.stdout
    assert not imported & {"git", "rich", "ruamel", "markdown_it", "mcp", "filelock", "rapidfuzz", "inspect"}


@pytest.mark.parametrize("separator", ["::", ":", "#"])
def test_a_path_that_ends_in_its_symbol(world, separator):
    anchor = f"  - repo: code\n    path: src/queue.py{separator}Queue.drain\n"
    world.vault.write({"Joined.md": f"---\ncode_refs:\n{anchor}---\n"})
    assert "Joined.md" in edit(world, "100", "200")


def test_a_second_clone_is_told_and_a_stranger_of_the_same_name_is_not(world):
    world.run("reconcile")
    clone, stranger = world.code.clone(world.path / "a/code"), Folder(world.path / "b/code").init()
    stranger.commit({"src/queue.py": QUEUE}, "Another project")
    assert edit(world, "100", "200", checkout=stranger) == ""
    assert "Drain.md" in edit(world, "100", "200", checkout=clone)
