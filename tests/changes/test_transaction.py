import errno
import os
from itertools import count

import pytest

from stilltrue.changes.files import FileReplacer
from stilltrue.changes.plan import Change
from stilltrue.changes.writer import writing
from tests.changes.test_writer import hook
from tests.world import Folder, World

BEFORE = {
    "a/LOG.md": b"[[b/LOG]]\n",
    "b/LOG.md": b"b\n",
    "one.md": b"Intro\n[[a/LOG]]\nEnd\n",
    "two.md": b"[[b/LOG]]\n",
    "other.md": b"other\n",
}
AFTER = {
    "a/a LOG.md": b"[[b/b LOG]]\n",
    "b/b LOG.md": b"b\n",
    "one.md": b"Intro\n[[a/a LOG]]\nEnd\n",
    "two.md": b"[[b/b LOG]]\n",
    "other.md": b"other\n",
}
STEPS = 5  # three edits, then two moves


class Killed(BaseException):
    """Nothing catches it, so the files are left as a kill leaves them."""


@pytest.fixture
def vault(world):
    world.vault.commit(BEFORE)
    return world.vault


def migrate(world, **options):
    return world.run("migrate", "scope-names", "LOG", "--apply", **options)


def migrate_with(world, step, action, **options):
    """Run the migration, with `action` just after its nth step."""
    steps = count(1)

    def followed(method):
        return lambda *args: (method(*args), next(steps) == step and action())

    with pytest.MonkeyPatch.context() as patch:
        for name in ("install", "move"):
            patch.setattr(FileReplacer, name, followed(getattr(FileReplacer, name)))
        return migrate(world, **options)


def kill_after(world, step):
    def kill():
        raise Killed

    with pytest.raises(Killed):
        migrate_with(world, step, kill)


def recover(vault):
    with writing(vault.path) as writer:
        return "\n".join(writer.outcome.warnings)


@pytest.mark.parametrize("staged", [False, True])
def test_uncommitted_edits_in_its_files_are_refused_by_name_and_others_do_not_matter(world, vault, staged):
    edits = {
        "one.md": BEFORE["one.md"] + b"mine",
        "b/LOG.md": b"mine",
        "new.md": b"[[a/LOG]]",
        "other.md": b"x",
    }
    vault.write(edits)
    if staged:
        vault.git("add", "-A")
    for result in (world.run("migrate", "scope-names", "LOG"), migrate(world, exit_code=2)):
        assert result.stderr.split()[-3:] == ["b/LOG.md", "new.md", "one.md"]
    assert vault.contents() == BEFORE | edits
    vault.git("add", "new.md")
    vault.git("commit", "-qm", "Mine", "one.md", "b/LOG.md", "new.md")
    migrate(world)
    assert vault.git("status", "--porcelain") == ("M  other.md" if staged else "M other.md")


def test_revert_does_not_take_our_earlier_uncommitted_writes(world, vault):
    earlier = {"two.md": BEFORE["two.md"] + b"ours\n", "b/LOG.md": b"ours\n"}
    with writing(vault.path) as writer:
        writer.write(Change(path, BEFORE[path], new) for path, new in earlier.items())
    migrate(world)
    vault.git("revert", "--no-edit", "HEAD")
    assert vault.contents() == BEFORE | earlier


def test_an_ignored_note_is_migrated_and_stays_out_of_git(world, vault):
    vault.commit({".gitignore": "private/", "private/p.md": "[[one]]"})
    assert "private/p.md" in world.run("migrate", "rename", "one.md", "uno.md", "--apply").stderr
    world.run("migrate", "rename", "private/p.md", "p.md", "--apply")
    assert (vault.read("p.md"), vault.git("status", "--porcelain")) == ("[[uno]]", "?? p.md")


def test_a_vault_in_a_subfolder(tmp_path):
    repo = Folder(tmp_path / "repo").init()
    world = World(tmp_path, vault=Folder(repo.path / "docs"))
    world.vault.commit(BEFORE)
    migrate(world)
    assert world.vault.contents() == AFTER and not repo.git("status", "--porcelain")


@pytest.mark.long
@pytest.mark.parametrize("step", range(1, STEPS + 1))
@pytest.mark.parametrize("backup", [None, "staged", "committed"])
def test_any_writing_run_settles_a_killed_migration(world, vault, step, backup):
    kill_after(world, step)
    if backup:
        vault.git("add", "-A")
    if backup == "committed":
        vault.commit()
    assert "interrupted" in world.run("migrate", "tags").stderr
    assert "interrupted migration" in world.run("reconcile").stderr
    found = {
        path: data for path, data in vault.contents().items() if path.endswith("LOG.md") or path in BEFORE
    }
    assert found == (AFTER if step == STEPS else BEFORE)
    assert not vault.git("status", "--porcelain") and not recover(vault)


@pytest.mark.parametrize("step", [1, 4, 5])
def test_without_git_too(tmp_path, step):
    world = World(tmp_path, vault=Folder(tmp_path / "plain"))
    world.vault.write(BEFORE)
    kill_after(world, step)
    migrate(world)
    assert world.vault.contents() == AFTER


@pytest.mark.parametrize("step", range(1, STEPS + 1))
def test_edits_made_between_the_kill_and_the_recovery_are_kept_and_not_committed(world, vault, step):
    kill_after(world, step)
    vault.write({path: b"top\n" + data + b"bottom\n" for path, data in vault.contents().items()})
    assert ("undone" in recover(vault)) == (step < STEPS)
    state = BEFORE if step < STEPS else AFTER
    assert vault.contents() == {path: b"top\n" + data + b"bottom\n" for path, data in state.items()}
    assert vault.git("rev-list", "--count", "HEAD") == "1"


def test_one_that_another_machine_has_finished_is_not_undone(world, vault):
    kill_after(world, 1)
    pulled = AFTER | {"one.md": b"Intro\n[[a LOG|restyled]]\nEnd\n", "two.md": AFTER["two.md"] + b"More\n"}
    head = vault.commit({"a/LOG.md": None, "b/LOG.md": None} | pulled)
    assert "is complete" in recover(vault)
    assert (vault.contents(), vault.git("rev-parse", "HEAD")) == (pulled, head)


def test_an_edit_of_the_very_line_is_kept_and_reported(world, vault):
    kill_after(world, 3)
    vault.edit("one.md", "LOG]]", "LOG]] and mine")
    assert recover(vault).endswith("Check them:\n  one.md")
    assert vault.contents() == BEFORE | {"one.md": b"Intro\n[[a/a LOG]] and mine\nEnd\n"}


def test_a_note_saved_again_at_its_old_path_is_kept(world, vault):
    kill_after(world, 4)
    vault.write({"a/LOG.md": "from an open editor"})
    assert "a/a LOG.md (beside a/LOG.md)" in recover(vault)
    assert (vault.read("a/LOG.md"), vault.read("a/a LOG.md")) == ("from an open editor", "[[b/b LOG]]\n")


@pytest.mark.parametrize(("step", "path"), [(1, "two.md"), (3, "b/b LOG.md")])
def test_a_save_in_the_middle_undoes_it(world, vault, step, path):
    result = migrate_with(world, step, lambda: vault.write({path: "mine"}), exit_code=2)
    assert "changed while" in result.stderr
    assert vault.contents() == BEFORE | {path: b"mine"}


def test_a_backup_in_the_middle_is_reported(world, vault):
    assert "committed during the migration" in migrate_with(world, 2, vault.commit).stderr
    assert vault.contents() == AFTER and not vault.git("status", "--porcelain")


def test_a_read_only_note_stops_it_before_any_change(world, vault):
    (vault.path / "two.md").chmod(0o444)
    assert "two.md: it is read-only" in migrate(world, exit_code=2).stderr
    assert vault.contents() == BEFORE and not recover(vault)


@pytest.mark.parametrize("room", range(4))
def test_so_does_a_full_disk(world, vault, monkeypatch, room):
    written = count()

    def fsync(_):
        if next(written) >= room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        message = migrate(world, exit_code=2).stderr
    assert "No space left" in message and "Nothing was changed" in message
    assert vault.contents() == BEFORE
    migrate(world)
    assert vault.contents() == AFTER


def test_after_a_failing_hook_the_next_run_commits_all_but_what_was_edited(world, vault):
    failing = hook(vault, "exit 1")
    assert "written but not committed" in migrate(world, exit_code=2).stderr
    failing.unlink()
    vault.write({"two.md": "mine"})
    assert "is now committed" in migrate(world).stderr
    assert vault.contents() == AFTER | {"two.md": b"mine"}
    assert vault.git("status", "--porcelain") == "M two.md"
    assert vault.git("log", "--format=%s") == "Name each LOG after its project\nChange"


def test_a_damaged_journal_is_named(world, vault):
    kill_after(world, 1)
    [journal] = vault.path.glob(".git/stilltrue/*/migration.*")
    journal.write_text("[1")
    assert str(journal) in migrate(world, exit_code=2).stderr
