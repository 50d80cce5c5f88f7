import subprocess
import sys

import pytest

from tests.world import note

FILE = "src/queue.rs"
ON_DRAIN = dict.fromkeys(["Cap.md", "File.md", "Folder.md"], "code_changed")


@pytest.fixture(autouse=True)
def inside_the_repo(shop, monkeypatch):
    monkeypatch.chdir(shop.code.path / "src")


def touched(world, *args):
    return {
        each["path"]: each["refs"][0]["verdict"] for each in world.json("impact", *args, exit_code=0)["notes"]
    }


def test_touched_notes_then_those_that_depend_on_them(shop):
    shop.code.edit(FILE, "100", "200")
    found = shop.json("impact", exit_code=0)
    assert touched(shop).items() >= ON_DRAIN.items()
    assert not {"Old.md", "Push.md"} & touched(shop).keys()
    dependents = [(each["path"], each["via"], each["depth"]) for each in found["dependents"]]
    assert dependents == [("Runbook.md", "Cap.md", 1), ("Pager.md", "Runbook.md", 2)]
    capped = shop.json("impact", "--limit", "1", "--exit-code", exit_code=1)
    assert (capped["omitted"], capped["omitted_dependents"]) == (len(found["notes"]) - 1, 1)


def test_comments_and_formatting_touch_nothing(shop):
    shop.code.edit(FILE, "let count = self.items", "// Why.\n        let count = self\n            .items")
    assert "no note is touched" in shop.run("impact", "--exit-code").stdout


def test_watch(shop):
    shop.vault.write(
        {
            f"{level}.md": note({"path": FILE, "symbol": "push", "watch": level})
            for level in ("exists", "none")
        }
    )
    ours = {"Push.md", "exists.md", "none.md"}
    shop.code.edit(FILE, "push(item)", "insert(0, item)")
    assert ours & touched(shop).keys() == set()
    shop.code.edit(FILE, "item: u32", "item: u64")
    assert ours & touched(shop).keys() == {"Push.md"}
    shop.code.write({FILE: None})
    assert ours & touched(shop).keys() == {"Push.md", "exists.md"}


def test_revisions_as_git_diff_takes_them(shop):
    code = shop.code
    code.git("switch", "-qc", "topic")
    code.edit(FILE, "100", "200")
    code.commit()
    code.git("switch", "-q", "main")
    code.edit(FILE, "item: u32", "item: u64")
    code.commit()
    code.git("tag", "-am", "Tag", "v1")

    def of(*revisions):
        return sorted(touched(shop, *revisions).keys() & {"Cap.md", "Push.md"})

    assert of() == []
    assert of("main...topic") == of("...topic") == of("topic^!") == ["Cap.md"]
    assert of("main..topic") == of("v1", "topic") == of("topic") == ["Cap.md", "Push.md"]
    assert of("HEAD~1") == of("topic...") == ["Push.md"]


def test_staged_is_not_the_working_tree(shop):
    shop.code.edit(FILE, "100", "200")
    assert touched(shop, "--staged") == {}
    shop.code.git("add", ".")
    shop.code.edit(FILE, "200", "100")
    assert touched(shop) == {}
    assert touched(shop, "--staged").items() >= ON_DRAIN.items()


@pytest.mark.parametrize("flags", [[], ["--staged"]])
def test_a_move_needs_no_review_and_a_rename_does(shop, flags):
    shop.vault.write({"File.md": None, "Folder.md": None})
    shop.code.git("mv", FILE, "src/line.rs")
    assert touched(shop, "--exit-code", *flags)["Cap.md"] == "moved"
    assert shop.json("impact", *flags)["dependents"] == []
    shop.code.edit("src/line.rs", "fn drain", "fn take")
    shop.code.git("add", ".")
    assert touched(shop, *flags)["Cap.md"] == "renamed"


def test_pre_commit_on_a_range_checks_that_range(shop, monkeypatch):
    shop.code.edit(FILE, "100", "200")
    shop.code.git("commit", "-am", "Raise the cap")
    assert touched(shop, "--staged") == {}
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "HEAD~1")
    monkeypatch.setenv("PRE_COMMIT_TO_REF", "HEAD")
    assert touched(shop, "--staged").items() >= ON_DRAIN.items()


def test_accepting_the_new_code_turns_the_check_green(shop):
    shop.vault.write({"File.md": None, "Folder.md": None, "Type.md": None})
    shop.run("reconcile")
    shop.code.edit(FILE, "100", "200")
    shop.run("impact", "--exit-code", exit_code=1)
    shop.run("accept", "Cap", "--worktree")
    assert "already reviewed" in shop.run("impact", "--exit-code").stdout
    shop.code.edit(FILE, "200", "300")
    shop.run("impact", "--exit-code", exit_code=1)


@pytest.mark.long
@pytest.mark.parametrize("how", [["-a"], [FILE]])
def test_as_a_pre_commit_hook(shop, how):
    hook = shop.code.path / ".git/hooks/pre-commit"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(
        f"#!/bin/sh\n'{sys.executable}' -m stilltrue impact --staged --exit-code --vault '{shop.vault.path}'"
    )
    hook.chmod(0o755)
    shop.code.edit(FILE, "100", "200")
    done = subprocess.run(
        ["git", "commit", "-m", "x", *how], cwd=shop.code.path, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "Cap.md\tactive\tcrate::queue::Queue::drain\tbody changed" in done.stderr


def test_annotations_point_at_the_code(shop, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(shop.code.path))
    shop.code.edit(FILE, "100", "200")
    assert (
        "::warning file=src/queue.rs,line=6,title=Cap::Cap.md [active]"
        in shop.run("impact", "--github").stdout
    )
    assert "::error " in shop.run("impact", "--github", "--exit-code", exit_code=1).stdout


def test_before_the_first_commit_all_is_added(shop):
    shop.code.git("checkout", "-q", "--orphan", "new")
    assert set(touched(shop).values()) == set(touched(shop, "--staged").values()) == {"added"}


def test_a_syntax_error_is_unchecked(shop):
    shop.code.edit(FILE, "pub fn drain(&mut self) -> Vec<u32> {", "pub fn drain(&mut self -> {{ (")
    assert touched(shop)["Cap.md"] == "unchecked"


def test_from_outside_any_repo(shop, monkeypatch):
    shop.code.edit(FILE, "100", "200")
    monkeypatch.chdir(shop.vault.path)
    assert "Cap.md" in touched(shop).keys() & touched(shop, "--repo", "code").keys()
    assert "no repo `nope`" in shop.run("impact", "--repo", "nope", exit_code=2).stderr


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["nope..HEAD"], "no commit `nope`"),
        (["HEAD..--output=x"], "no commit `--output=x`"),
        (["HEAD", "HEAD", "HEAD"], "too many"),
        (["--staged", "HEAD..HEAD"], "one revision"),
    ],
)
def test_bad_revisions(shop, args, message):
    assert message in shop.run("impact", *args, exit_code=2).stderr
