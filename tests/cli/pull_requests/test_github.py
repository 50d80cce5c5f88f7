import os
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from stilltrue.cli.pull_requests import github
from tests.cli.pull_requests.change import NOTES, change_code, write_notes
from tests.world import Folder

SCRIPT = Path(__file__).parents[3] / ".github/actions/impact/impact.sh"
IMPACT = ("impact", "HEAD~1..HEAD", "--repo", "code", "--github")


@pytest.fixture
def summary(world, monkeypatch):
    file = world.path / "summary.md"
    job = {"SERVER_URL": "https://example.com", "REPOSITORY": "team/code", "SHA": "abc", "STEP_SUMMARY": file}
    for name, value in (job | {"WORKSPACE": world.code.path}).items():
        monkeypatch.setenv(f"GITHUB_{name}", str(value))
    return file


def test_the_summary_has_every_finding_after_what_other_steps_wrote(world, summary):
    write_notes(world)
    change_code(world)
    summary.write_text("Earlier.\n")
    world.run(*IMPACT)
    page = summary.read_text()
    assert page.startswith("Earlier.\n## stilltrue\n")
    false, to_review, also = page.split("\n### ")[1:]
    link = "https://example.com/team/code/blob/abc/docs/Retry%20%C3%A9.md?plain=1#L1"
    assert f"[`Retry é.md:1`]({link})" in false
    assert "> It retries `MAX_RETRIES` (3) times." in false
    assert "likely fix: `3` → `10`" in false
    assert "`Cap.md`" in to_review
    assert "`Runbook.md` may be affected" in also


def test_a_note_puts_no_markup_or_credential_on_the_page(world, summary):
    sentence = "Call `flush_now` <img src=x> with [this](https://example.org) and password=Hunter2Hunter2x9."
    write_notes(world, {"<b>.md": sentence})
    change_code(world)
    world.run("audit", "--github", exit_code=1)
    html = MarkdownIt().render(summary.read_text())
    assert "<code>flush_now</code> &lt;img" in html
    assert [each for each in ("<img", "<b>", "example.org", "Hunter2") if each in html] == []


def test_a_summary_that_is_too_long_says_what_it_lacks(world, summary, monkeypatch):
    write_notes(world)
    change_code(world)
    monkeypatch.setattr(github, "_MOST_BYTES", 450)
    world.run(*IMPACT)
    assert "no room here for 3 more items" in summary.read_text()


def test_a_summary_is_no_all_clear_when_nothing_was_judged(world, summary):
    write_notes(world)
    change_code(world)
    shallow = world.code.clone(world.path / "shallow" / "repos" / "code", "--depth", "1")
    world.path, world.vault = world.path / "shallow", Folder(shallow.path / "docs")
    world.run("audit", "--github", exit_code=2)
    assert "Nothing could be judged" in summary.read_text()


def pull_request(world, folder):
    """Check out a merge with one commit of history, as GitHub does. The base has moved on since the fork."""
    code = world.code
    code.git("checkout", "-qb", "topic")
    code.edit("src/queue.rs", "= 3", "= 10")
    code.commit()
    code.git("checkout", "-q", "main")
    code.edit("src/queue.rs", "pub fn flush_now() {}\n", "")
    code.commit()
    code.git("checkout", "-q", "--detach")
    code.git("merge", "-q", "--no-ff", "topic")
    code.git("update-ref", "refs/pull/1/merge", "HEAD")
    code.git("checkout", "-q", "main")
    clone = Folder(folder).init()
    clone.git("remote", "add", "origin", code.path.as_uri())
    clone.git("fetch", "-q", "--depth=1", "origin", "refs/pull/1/merge:refs/remotes/pull/1/merge")
    clone.git("checkout", "-q", "pull/1/merge")


def action(workspace, **inputs):
    inputs = {"vault": "docs", "path": ".", "base": "main", "fail": "false", "sarif": ""} | inputs
    variables = {f"INPUT_{name.upper()}": value for name, value in inputs.items()}
    variables |= {
        "GITHUB_WORKSPACE": str(workspace),
        "STILLTRUE": str(Path(sys.executable).parent / "stilltrue"),
    }
    return subprocess.run(["bash", SCRIPT], env=os.environ | variables, capture_output=True, text=True)


@pytest.mark.long
def test_the_action_fetches_history_and_judges_only_the_pull_request(world, summary):
    write_notes(world)
    workspace = world.path / "work" / "code"
    pull_request(world, workspace)
    done = action(workspace, fail="true", sarif="out/notes.sarif")
    assert done.returncode == 1, done.stderr
    [annotation] = [line for line in done.stdout.splitlines() if line.startswith("::")]
    assert annotation.startswith("::error file=src/queue.rs,line=1,title=value::")
    assert summary.read_text().count("MAX_RETRIES` (3)") == 1
    assert '"sentence/value"' in (workspace / "out/notes.sarif").read_text()


def test_the_action_takes_a_vault_from_another_repo(world, summary):
    world.code.commit({"src/queue.rs": "const MAX_RETRIES: u32 = 3;\n\n\npub fn flush_now() {}\n"})
    world.vault.commit({"Retry.md": "---\nrepo: code\n---\n" + NOTES["Retry é.md"]})
    workspace = world.path / "work" / "code"
    pull_request(world, workspace)
    world.vault.clone(workspace / "my notes", "--depth", "1")
    done = action(workspace, vault="my notes")
    assert done.returncode == 0, done.stderr
    assert "::warning file=src/queue.rs,line=1,title=value::Retry.md:4" in done.stdout
    assert "- `Retry.md:4`, on [`src/queue.rs:1`](" in summary.read_text()


@pytest.mark.parametrize(
    "wrong", [{"base": ""}, {"base": "nope"}, {"vault": "x"}, {"path": "x"}, {"fail": "1"}]
)
def test_the_action_names_an_input_that_is_wrong(world, wrong):
    write_notes(world)
    done = action(world.code.path, **wrong)
    assert done.returncode == 2
    assert f"input '{next(iter(wrong))}'" in done.stdout


def test_a_name_that_a_line_repeats_is_annotated_once(world):
    write_notes(world, {"Flush.md": "Call `flush_now`, and then `flush_now` again.\n"})
    change_code(world)
    assert world.run("audit", "--github", exit_code=1).stdout.count("::error") == 1
