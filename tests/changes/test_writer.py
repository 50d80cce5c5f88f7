import os
import stat
import subprocess
import sys
import threading
import time

import pytest

from stilltrue.changes import commit, files, pathspecs, scratch, system, writer
from stilltrue.changes.plan import Change, Plan
from stilltrue.changes.writer import writing
from stilltrue.errors import StilltrueError
from stilltrue.git.checkout import Checkout
from tests.world import Folder

FLAGGED = '---\ntags: [a, b] # mine\nstatus: stale\nstale_reason: "renamed"\nstill_true: false\n---\nText\n'
TICKED = "---\ntags:\n  - a\n  - b\nstatus: stale\nstale_reason: renamed\nstill_true: true\n---\nText\n"


@pytest.fixture
def vault(world):
    world.vault.commit({"A.md": "a\n", "[A].md": "bracket\n", "B.md": "b\n"})
    return world.vault


def appended(vault, *paths):
    return [Change(path, (old := vault.read(path).encode()), old + b"ours\n") for path in paths]


def run(vault, changes, commit=True, settle=0):
    with writing(vault.path) as opened:
        opened.write(changes, settle)
        if commit:
            opened.commit("Ours")
        return opened.outcome


def committed(vault):
    assert vault.git("log", "-1", "--format=%s") == "Ours"
    return vault.git("show", "--name-only", "--format=", "-z").strip("\0").split("\0")


def hook(vault, script, name="pre-commit"):
    file = vault.path / ".git/hooks" / name
    file.parent.mkdir(exist_ok=True)
    file.write_text(f"#!/bin/sh\n{script}\n")
    file.chmod(0o755)
    return file


@pytest.mark.parametrize("index_version", ["2", "4"])
def test_one_commit_of_our_paths_beside_the_users_staged_and_unstaged_edits(vault, index_version):
    vault.git("update-index", "--index-version", index_version)
    vault.write({"B.md": "staged\n", "A.md": "unstaged\n", "new.md": "untracked\n"})
    vault.git("add", "B.md")
    created = [Change(name, None, b"x") for name in ("-x/:(glob)*.md", ":é\n.md")]
    outcome = run(vault, [*appended(vault, "[A].md"), *created])
    assert committed(vault) == ["-x/:(glob)*.md", ":é\n.md", "[A].md"]
    assert outcome.commit == vault.git("rev-parse", "HEAD")
    assert vault.git("status", "--porcelain").split("\n") == ["M A.md", "M  B.md", "?? new.md"]


@pytest.mark.parametrize("staged", [False, True])
def test_a_note_with_the_users_edits_is_written_and_left_out(vault, staged):
    vault.write({"A.md": "mine\n", "new.md": "mine\n"})
    if staged:
        vault.git("add", "A.md")
    index = vault.git("show", ":A.md")
    assert run(vault, appended(vault, "A.md", "B.md", "new.md")).left_out == ["A.md", "new.md"]
    assert (committed(vault), vault.read("A.md"), vault.git("show", ":A.md")) == (
        ["B.md"],
        "mine\nours\n",
        index,
    )
    assert run(vault, appended(vault, "A.md")).commit is None


def test_our_earlier_writes_are_committed_by_the_next_run_unless_edited_since(vault):
    run(vault, [*appended(vault, "A.md", "B.md", "[A].md"), Change("new.md", None, b"x")], commit=False)
    vault.write({"B.md": "mine\n"})
    run(vault, appended(vault, "A.md"))
    assert committed(vault) == ["A.md", "[A].md", "new.md"]


def test_an_edit_between_two_writes_of_one_run_is_left_out(vault):
    with writing(vault.path) as opened:
        opened.write(appended(vault, "A.md", "B.md"))
        vault.write({"A.md": "mine\n"})
        opened.write(appended(vault, "A.md"))
        opened.commit("Ours")
    assert committed(vault) == ["B.md"]


@pytest.mark.parametrize("flag_is_committed", [True, False])
@pytest.mark.parametrize(
    ("review", "is_ours"),
    [
        (TICKED, True),
        (FLAGGED.replace("still_true: false", "still_true: yes"), True),
        (FLAGGED.replace("status: stale", "status: active"), True),
        (TICKED.replace("Text", "Revised"), False),
        (TICKED.replace("- b", "- c"), False),
    ],
)
def test_a_review_tick_is_not_an_edit_even_when_obsidian_reformats(vault, flag_is_committed, review, is_ours):
    run(vault, [Change("A.md", b"a\n", FLAGGED.encode())], commit=flag_is_committed)
    vault.write({"A.md": review})
    outcome = run(vault, appended(vault, "A.md"))
    assert (bool(outcome.commit), outcome.left_out) == (is_ours, [] if is_ours else ["A.md"])


def test_a_note_that_changed_or_has_conflict_markers_is_skipped_and_the_run_goes_on(vault):
    vault.commit({"C.md": "x\n<<<<<<< a\n1\n=======\n2\n>>>>>>> b\n", "D.md": "d"})
    changes = [*appended(vault, "A.md", "B.md", "C.md", "D.md"), Change("[A].md", None, b"x")]
    vault.write({"A.md": "mine\n", "D.md": None})
    problems = run(vault, changes).problems
    assert sorted(problem[:2] for problem in problems) == [
        ("A.md", 1),
        ("C.md", 2),
        ("D.md", 1),
        ("[A].md", 1),
    ]
    assert (committed(vault), vault.read("A.md"), vault.read("[A].md")) == (["B.md"], "mine\n", "bracket\n")


def test_settle_leaves_a_fresh_note(vault):
    os.utime(vault.path / "B.md", (time.time() - 600,) * 2)
    outcome = run(vault, appended(vault, "A.md", "B.md"), settle=60)
    assert (outcome.unsettled, outcome.written) == (["A.md"], ["B.md"])
    assert (vault.path / "B.md").stat().st_mtime > time.time() - 300


@pytest.mark.parametrize("can_swap", [True, False])
@pytest.mark.parametrize("same_disk", [True, False])
def test_modes_and_symlinks_survive_and_a_read_only_note_is_left(vault, monkeypatch, can_swap, same_disk):
    if not can_swap:
        monkeypatch.setattr(system, "_system_rename", lambda: None)
    monkeypatch.setattr(scratch, "can_rename_between", lambda *_: same_disk)
    (vault.path / "link.md").symlink_to("A.md")
    (vault.path / "A.md").chmod(0o750)
    (vault.path / "B.md").chmod(0o444)
    vault.commit()
    [problem] = run(vault, appended(vault, "link.md", "B.md")).problems
    assert problem.path == "B.md" and "read-only" in problem.message
    assert (vault.path / "link.md").is_symlink() and vault.read("A.md") == "a\nours\n"
    assert stat.S_IMODE((vault.path / "A.md").stat().st_mode) == 0o750
    assert committed(vault) == ["A.md"] and not vault.git("status", "--porcelain")


def test_nothing_is_written_outside_the_vault(vault, tmp_path):
    outside = Folder(tmp_path / "outside")
    outside.write({"o.md": "o"})
    (vault.path / "link.md").symlink_to(outside.path / "o.md")
    (vault.path / "folder").symlink_to(outside.path)
    created = ("../outside/n.md", "folder/n.md", ".git/hooks/n", str(outside.path / "n.md"))
    outcome = run(vault, [Change("link.md", b"o", b"x"), *(Change(path, None, b"x") for path in created)])
    assert len(outcome.problems) == 5 and outside.contents() == {"o.md": b"o"}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has a file open")
def test_a_note_that_is_open_for_writing_is_left(vault):
    with (vault.path / "A.md").open("ab", buffering=0) as editor:
        [problem] = run(vault, appended(vault, "A.md")).problems
        editor.write(b"mine\n")
    assert "changed while" in problem.message and vault.read("A.md") == "a\nmine\n"


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_save_into_the_replaced_file_is_kept(vault, monkeypatch, saved_again):
    install = files.FileReplacer.install

    def crossed(*args):
        install(*args)
        editor.write(b"first\n")
        vault.write({"A.md": "second\n"} if saved_again else {})

    for module in (files, scratch):
        monkeypatch.setattr(module, "is_open_for_writing", lambda _: False)
    monkeypatch.setattr(files.FileReplacer, "install", crossed)
    with (vault.path / "A.md").open("ab", buffering=0) as editor:
        outcome = run(vault, appended(vault, "A.md"))
    kept = "A (saved during a run 1).md" if saved_again else "A.md"
    assert vault.read(kept) == "a\nfirst\n" and outcome.problems
    assert not saved_again or (vault.read("A.md") == "second\n" and kept in outcome.warnings[0])


def test_an_index_lock_is_waited_for_and_never_deleted(vault, monkeypatch):
    lock = vault.path / ".git/index.lock"
    lock.touch()
    with monkeypatch.context() as patch:
        patch.setattr(commit, "_WAITS", (0, 0))
        with pytest.raises(StilltrueError, match="delete that lock file"):
            run(vault, appended(vault, "A.md"))
    assert lock.exists()
    threading.Timer(0.2, lock.unlink).start()
    run(vault, [])
    assert committed(vault) == ["A.md"]


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick"])
def test_nothing_is_written_during_a_merge_or_rebase(vault, operation):
    vault.git("switch", "-qc", "other")
    vault.commit({"B.md": "theirs\n"})
    vault.git("switch", "-q", "main")
    vault.commit({"B.md": "mine\n"})
    subprocess.run(["git", "-C", vault.path, operation, "other"], capture_output=True)
    with pytest.raises(StilltrueError, match=f"git {operation} is under way"):
        run(vault, appended(vault, "A.md"))
    assert vault.read("A.md") == "a\n"


def test_after_a_failing_hook_the_next_run_commits(vault):
    failing = hook(vault, "echo Cargo.lock is stale >&2; exit 1")
    with pytest.raises(StilltrueError, match=r"(?s)written but not committed.*is stale.*hook"):
        run(vault, [*appended(vault, "A.md"), Change("new.md", None, b"x")])
    failing.unlink()
    run(vault, [])
    assert committed(vault) == ["A.md", "new.md"]


@pytest.mark.parametrize("backup", [["add -A"], ["add -A", "commit -qm Backup"]])
def test_a_backup_that_takes_our_bytes_first(vault, backup):
    with writing(vault.path) as opened:
        opened.write(appended(vault, "A.md"))
        for command in backup:
            vault.git(*command.split())
        opened.commit("Ours")
    assert vault.git("show", "HEAD:A.md") == "a\nours" and not vault.git("status", "--porcelain")


def test_a_staged_write_that_we_take_back_leaves_nothing_to_commit(vault):
    run(vault, appended(vault, "A.md"), commit=False)
    vault.git("add", "-A")
    assert run(vault, [Change("A.md", b"a\nours\n", b"a\n")]).commit is None
    assert not vault.git("status", "--porcelain")


def test_without_an_identity(vault, home):
    (home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    assert run(vault, appended(vault, "A.md")).warnings == [commit.NO_IDENTITY]
    assert vault.git("log", "-1", "--format=%an") == "stilltrue"


def test_without_git_and_without_a_first_commit(tmp_path):
    vault = Folder(tmp_path / "plain")
    assert run(vault, [Change("A.md", None, b"a")]).warnings == [commit.NO_GIT]
    run(vault.init(), [Change("B.md", None, b"b")])
    assert committed(vault) == ["B.md"] and vault.contents() == {"A.md": b"a", "B.md": b"b"}


def test_a_vault_in_a_subfolder_with_an_ignored_note(vault):
    vault.commit({"docs/A.md": "a\n", "docs/secret.md": "s\n", ".gitignore": "secret.md"})
    vault.write({"A.md": "mine\n"})
    docs = Folder(vault.path / "docs")
    outcome = run(docs, [*appended(docs, "A.md", "secret.md"), Change("new.md", None, b"x")])
    assert outcome.written == ["A.md", "secret.md", "new.md"]
    assert committed(vault) == ["docs/A.md", "docs/new.md"]


def test_a_git_hooks_variables_do_not_redirect_us(vault, world, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(world.code.path / ".git"))
    run(vault, appended(vault, "A.md"))
    assert committed(vault) == ["A.md"]


def test_one_run_at_a_time(vault, monkeypatch):
    monkeypatch.setattr(writer, "LOCK_WAIT_SECONDS", 0.05)
    with writing(vault.path), pytest.raises(StilltrueError, match="Another stilltrue"):
        run(vault, [])


def test_apply_writes_all_or_none(vault):
    before = vault.contents()
    plan = Plan(
        "Ours", (Change("new/n.md", None, b"x"), *appended(vault, "A.md"), Change("B.md", b"gone", b"x"))
    )
    with pytest.raises(StilltrueError, match=r"B\.md"), writing(vault.path) as opened:
        opened.apply(plan)
    assert vault.contents() == before


def test_a_name_that_git_composes_as_on_a_mac():
    assert commit.as_git_spells("Cafe\u0301.md", {"Café.md"}) == "Café.md"
    assert commit.as_git_spells("Cafe\u0301.md", {"Café.md", "Cafe\u0301.md"}) == "Cafe\u0301.md"


@pytest.mark.parametrize("folder", ["", "notes/"])
def test_a_commit_of_most_of_the_vault_takes_nothing_else(world, monkeypatch, folder):
    monkeypatch.setattr(pathspecs, "_FEW", 2)
    top, ours = world.vault, [f"d/{number}.md" for number in range(8)]
    theirs = ["d/[0].md", "d/staged.md", "d/deleted.md", "d/removed.md"]
    top.commit({folder + path: "a\n" for path in ours + theirs} | {"code.py": "a\n"})
    edits = {"d/[0].md": "b\n", "d/staged.md": "b\n", "d/deleted.md": None, "d/added.md": "", "d/new.md": ""}
    top.write({folder + path: text for path, text in edits.items()} | {"code.py": "b\n"})
    top.git("add", f"{folder}d/staged.md", f"{folder}d/added.md")
    top.git("rm", "-q", f"{folder}d/removed.md")
    before = top.git("status", "--porcelain")
    vault = Folder(top.path / folder)
    assert pathspecs.pathspecs(Checkout.around(vault.path), ours, may_widen=True)[0] == "."
    run(vault, appended(vault, *ours))
    assert committed(top) == [folder + path for path in ours]
    assert top.git("status", "--porcelain") == before


def before_git_commits(monkeypatch, action):
    git_commit = commit._commit
    monkeypatch.setattr(commit, "_commit", lambda *args: (action(), git_commit(*args)))


@pytest.mark.parametrize("has_hook", [False, True])
def test_files_staged_each_time_that_git_starts_stay_out_of_a_large_commit(vault, monkeypatch, has_hook):
    monkeypatch.setattr(pathspecs, "_FEW", 2)
    ours, theirs = [f"d/{number}.md" for number in range(9)], []
    vault.commit(dict.fromkeys(ours, "a\n"))
    if has_hook:
        hook(vault, "true")

    def stage():
        theirs.append(f"Diary {len(theirs)}.md")
        vault.write({theirs[-1]: "private\n"})
        vault.git("add", theirs[-1])

    before_git_commits(monkeypatch, stage)
    run(vault, appended(vault, *ours))
    assert committed(vault) == ours
    assert vault.git("diff", "--cached", "--name-only").splitlines() == theirs


@pytest.mark.parametrize("script", [None, "true", "echo formatted > B.md; git add B.md"])
def test_a_save_just_as_git_reads_the_note_stays_out(vault, monkeypatch, script):
    if script:
        hook(vault, script)
    before_git_commits(monkeypatch, lambda: vault.write({"A.md": "private\n"}))
    run(vault, appended(vault, "A.md", "B.md"))
    assert committed(vault) == ["B.md"] and vault.read("A.md") == "private\n"


@pytest.mark.parametrize("path", ["A.md", "index.txt"])
def test_a_hook_may_format_our_file_or_add_one_of_its_own(vault, path):
    hook(vault, f"echo formatted > {path}; git add {path}")
    run(vault, appended(vault, "A.md"))
    assert "A.md" in committed(vault) and vault.git("show", f"HEAD:{path}") == "formatted"


def test_each_hook_runs_once_from_its_own_folder_and_sees_the_users_settings(vault):
    vault.git("config", "core.hooksPath", ".git/my hooks")
    names = ("pre-commit", "commit-msg", "post-commit")
    for name in names:
        hook(vault, 'echo "${0##*/.git/} $# $(git config core.hooksPath)" >> .git/calls', name)
    (vault.path / ".git/hooks").rename(vault.path / ".git/my hooks")
    run(vault, appended(vault, "A.md"))
    assert vault.read(".git/calls").splitlines() == [
        f"my hooks/{name} {int(name == 'commit-msg')} .git/my hooks" for name in names
    ]
    assert committed(vault) == ["A.md"] and not list(vault.path.glob(".git/stilltrue-hooks-*"))


def test_a_message_that_must_be_kept_waits_for_a_branch(vault):
    vault.git("switch", "-q", "--detach")
    with writing(vault.path) as opened:
        opened.apply(
            Plan("Accept A\n\n# 12 is only a typo", tuple(appended(vault, "A.md")), keeps_message=True)
        )
    vault.git("switch", "-q", "main")
    run(vault, [])
    assert committed(vault) == ["A.md"] and "# 12 is only a typo" in vault.git("log", "-1", "--format=%b")
    assert run(vault, []).commit is None


@pytest.mark.parametrize("is_killed", [False, True])
def test_the_next_run_rescues_a_late_save_into_the_displaced_file(vault, monkeypatch, is_killed):
    for module in (files, scratch):
        monkeypatch.setattr(module, "is_open_for_writing", lambda _: False)
    monkeypatch.setattr(scratch, "can_see_writers", lambda _: is_killed)
    with (vault.path / "A.md").open("ab", buffering=0) as editor:
        with writing(vault.path) as opened:
            opened.files.write(*appended(vault, "A.md"))
            if not is_killed:
                opened.files.finish()
        editor.write(b"late\n")
    [warning] = run(vault, []).warnings
    assert "A (saved during a run 1).md" in warning
    assert (vault.read("A.md"), vault.read("A (saved during a run 1).md")) == ("a\nours\n", "a\nlate\n")
    assert not run(vault, []).warnings


def test_a_displaced_file_is_not_kept_for_ever(vault, monkeypatch):
    monkeypatch.setattr(scratch, "can_see_writers", lambda _: False)
    run(vault, appended(vault, "A.md"))
    assert len(list(vault.path.glob(".git/stilltrue/*/.*-tmp"))) == 1
    monkeypatch.setattr(scratch, "_WATCH_SECONDS", 0)
    assert not run(vault, []).warnings and not list(vault.path.glob(".git/stilltrue/*/.*-tmp"))


def test_on_a_disk_that_cannot_swap_a_save_in_the_last_instant_is_kept(vault, monkeypatch):
    saves = [{"A.md": "mine\n"}]

    def cannot_rename(*_):
        vault.write(saves.pop() if saves else {})
        return False

    monkeypatch.setattr(system, "_rename", cannot_rename)
    [problem] = run(vault, appended(vault, "A.md")).problems
    assert "changed while" in problem.message and vault.read("A.md") == "mine\n"
