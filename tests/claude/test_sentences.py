import json
import re
import subprocess
import sys

import pytest

from tests.claude.claude_code import context, edit, warm
from tests.world import Folder, note

CLIENT = """\
MAX_RETRIES = 3


class HttpClient:
    def send_all(self, batch):
        return [self.post_one(item) for item in batch]

    def close_pool(self):
        self.pool = None
"""
NOTES = {
    "Client.md": "# Client\n\nAll calls use `HttpClient`.\n\n`send_all(batch)` keeps the order.\n",
    "Limits.md": "We stop at `MAX_RETRIES` (3). Then `close_pool` runs.\n",
    "Outages.md": "# Outages\n\nBe calm. After three retries it gives up. We have three regions.\n",
    "reports/2026-01-05 Review.md": "It makes three retries, in `send_all(batch)`.\n",
    "Far.md": note(repo="other", body="It makes three retries, in `send_all(batch)`.\n"),
}


@pytest.fixture(params=["cold", "warm"])
def world(world, request):
    world.code.commit({"client.py": CLIENT})
    world.vault.commit(NOTES)
    if request.param == "warm":
        warm(world)
    return world


def quotes(told):
    return [line for line in told.splitlines() if line.startswith("- ")]


def test_a_changed_value_finds_its_number_and_its_paraphrase(world):
    assert quotes(edit(world, "= 3", "= 30", "client.py")) == [
        '- Limits.md:1: "We stop at `MAX_RETRIES` (3)." '
        "(`MAX_RETRIES` is now 30, not 3; likely fix: `3` → `30`)",
        '- Outages.md:3: "After three retries it gives up." (`MAX_RETRIES` is now 30, not 3)',
    ]


@pytest.mark.parametrize("world", ["warm"], indirect=True)
def test_a_changed_constant_loads_few_rules(world):
    world.code.edit("client.py", "= 3", "= 30")
    event = {"tool_input": {"file_path": str(world.code.path / "client.py")}}
    script = (
        "import os, sys; os._exit = lambda _: print(*sys.modules); import stilltrue.__main__ as m; m.main()"
    )
    command = [sys.executable, "-c", script, "hook", "post-tool-use", *world.flags]
    told = subprocess.run(command, input=json.dumps(event), capture_output=True, text=True).stdout
    assert "is now 30" in told
    assert "stilltrue.prose.rules.values" in told.split()
    assert not {"stilltrue.prose.rules.paths", "stilltrue.prose.rules.new_names", "difflib"} & {*told.split()}


def test_a_number_under_a_heading_with_its_word(world):
    world.vault.commit({"Outages.md": "# Retries\n\nAfter three retries `HttpClient` gives up.\n"})
    told = edit(world, "= 3", "= 30", "client.py")
    assert '"After three retries `HttpClient` gives up." (`MAX_RETRIES` is now 30, not 3)' in told


def test_the_method_comes_before_its_class_and_a_doubt_is_told_after_a_touch(world):
    assert quotes(edit(world, "in batch]", "in batch[::-1]]", "client.py")) == [
        '- Client.md:5: "`send_all(batch)` keeps the order." (`HttpClient.send_all` changed)',
        '- Client.md:3: "All calls use `HttpClient`." (`HttpClient` changed)',
    ]
    assert edit(world, "[::-1]", "[::-2]", "client.py") == ""
    told = edit(world, "(self, batch)", "(self, batch, timeout)", "client.py")
    assert "may now be false" in told and len(quotes(told)) == 1


def test_a_name_that_goes(world):
    told = edit(world, "def close_pool(self):\n        self.pool = None", "pass", "client.py")
    assert quotes(told)[0] == '- Limits.md:1: "Then `close_pool` runs." (`close_pool` is gone from the code)'


def test_a_comment_touches_nothing(world):
    assert (
        edit(world, "        return [", "        # Not MAX_RETRIES = 4.\n        return [", "client.py") == ""
    )


def test_nor_does_a_comment_that_loses_the_constants_name_and_a_number(world):
    world.code.commit({"client.py": f"# MAX_RETRIES was 5.\n{CLIENT}"})
    world.vault.commit({"Limits.md": "Each of the 5 workers heeds `MAX_RETRIES`.\n"})
    warm(world)
    assert edit(world, "# MAX_RETRIES was 5.", "# It is low.", "client.py") == ""


def test_a_note_that_was_edited_since_is_quoted_as_it_is_now(world):
    world.vault.write({"Client.md": "\n\n\nOnly `close_pool` frees it.\n", "Limits.md": None})
    assert quotes(edit(world, "None", "0", "client.py")) == [
        '- Client.md:4: "Only `close_pool` frees it." (`HttpClient.close_pool` changed)'
    ]


def test_it_is_told_again_after_a_compaction(world):
    assert "Client.md" in edit(world, "None", "0", "client.py")
    context(world, "session-start", source="resume")
    assert edit(world, "= 0", "= []", "client.py") == ""
    context(world, "session-start", source="compact")
    assert "Client.md" in edit(world, "[]", "{}", "client.py")


def test_long_sentences_stay_within_the_cap(world):
    world.vault.write({f"{'n' * 200}{n}.md": f"`close_pool` {'🙂 ' * 300}\n" for n in range(12)})
    told = edit(world, "None", "0", "client.py")
    assert len(told) <= 5000 and quotes(told)[-1].startswith("- and ")


def test_an_anchored_note_may_name_its_symbol_by_a_plain_word(world):
    world.code.commit({"q.py": "def drain():\n    return []\n"})
    world.vault.write({"Q.md": note("q.py::drain", body="`drain` gives a list.\n"), "R.md": "A `drain`.\n"})
    told = edit(world, "[]", "()", "q.py")
    assert '"`drain` gives a list."' in told and "R.md" not in told


@pytest.mark.parametrize("own", [False, True])
def test_watch_claims_names_the_note_only_with_proof(world, own):
    anchor = {"path": "client.py", "symbol": "send_all"} | ({"watch": "claims"} if own else {})
    world.vault.write({"A.md": note(anchor, body="Call `send_all(batch)`.\n")})
    world.vault.write({} if own else {".stilltrue.toml": 'watch = "claims"\n'})
    assert "anchored" not in edit(world, "in batch]", "in batch[::-1]]", "client.py")
    assert "- A.md (active" in edit(world, "(self, batch)", "(self, batch, timeout)", "client.py")


def test_a_repo_that_is_not_the_vaults_hears_nothing(world):
    stranger = Folder(world.path / "elsewhere/tool").init()
    stranger.commit({"client.py": CLIENT})
    assert edit(world, "= 3", "= 30", "client.py", checkout=stranger) == ""


def test_one_warmer_is_started_and_only_when_the_cache_is_behind(world, warmers, request):
    edit(world, "None", "0", "client.py")
    assert len(warmers) == (request.node.callspec.params["world"] == "cold")
    world.vault.write({"New.md": "x"})
    edit(world, "= 0", "= 1", "client.py")
    edit(world, "= 1", "= 2", "client.py")
    assert len(warmers) == 1


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.ts", "class Syncer {\n  private readonly maxAutomaticRetries: number = 3;\n}\n"),
        ("a.rs", "fn config() -> Config {\n    Config { delay: 9, max_retries: 3u32 }\n}\n"),
        ("a.py", "class Settings:\n    retries: int = Field(default=3)\n"),
        ("a.c", "#define MAX_RETRIES 3\n"),
        ("a.yaml", "sync:\n  retries: 3\n"),
    ],
)
def test_a_number_however_the_code_names_it(world, path, code):
    world.code.commit({path: code})
    changed = re.sub(r"\b3", "30", code)
    assert '- Outages.md:3: "After three retries it gives up."' in edit(world, code, changed, path)
