"""Beside an editor, a backup loop and a second stilltrue, no edit is lost."""

import random
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from stilltrue.changes.files import FileReplacer
from stilltrue.changes.plan import Change
from stilltrue.errors import TextError
from tests.safety.jobs import errors_of, has_begun_writing, rounds, wait_until
from tests.world import Folder

pytestmark = pytest.mark.long


def save_in_place(file, line):
    with file.open("r+b") as opened:
        data = opened.read()
        opened.seek(0)
        opened.truncate()
        opened.write(data + line)


def save_by_rename(file, line):
    draft = file.with_name(".editor-draft")
    draft.write_bytes(file.read_bytes() + line)
    draft.replace(file)


EDITORS = pytest.mark.parametrize("save", [save_in_place, save_by_rename])


@EDITORS
def test_a_save_at_the_very_moment_of_the_swap(tmp_path, save):
    vault, scratch = Folder(tmp_path / "vault"), Folder(tmp_path / "scratch")
    files, chance, results = FileReplacer(vault.path, scratch.path), random.Random(0), Counter()
    with ThreadPoolExecutor(1) as editor:
        for _ in rounds(200, 20_000):
            vault.write({"n.md": b"old\n"})
            draft = files.prepare(Change("n.md", b"old\n", b"new\n"))
            saving = editor.submit(save, vault.path / "n.md", b"mine\n")
            if chance.random() < 0.5:
                time.sleep(chance.uniform(0, 0.0001))
            with suppress(TextError):
                files.install(draft)
            saving.result()
            files.finish()
            contents = vault.contents()
            results[contents["n.md"], len(contents)] += 1
            assert b"mine\n" in b"".join(contents.values())
            vault.write(dict.fromkeys(contents))
    print(dict(results))


@EDITORS
def test_an_editor_that_saves(job, save):
    saves = 0
    for seed in rounds(1, 50):
        chance, vault, lines = random.Random(seed), job.fresh(), []
        process = job.start(vault)
        wait_until(lambda vault=vault: has_begun_writing(vault), process)
        time.sleep(chance.uniform(0, 0.04) if seed else 0)
        for path in chance.sample(job.touched, 25):
            with suppress(FileNotFoundError):  # it has moved
                save(vault.path / path, line := f"Edit {len(lines)}.\n".encode())
                lines.append(line)
            time.sleep(chance.uniform(0, 0.002))
        errors_of(process)
        vault.commit(message="Mine")
        errors_of(job.start(vault))
        everything = b"".join(vault.contents().values())
        assert lines and [line for line in lines if line not in everything] == [], seed
        saves += len(lines)
    print(f"{job.command[0]}: {saves} saves")


def test_a_backup_that_commits_everything(job):
    backups = 0
    for seed in rounds(1, 50):
        vault, chance = job.fresh(), random.Random(seed)
        process = job.start(vault)
        wait_until(lambda vault=vault: has_begun_writing(vault), process)
        while process.poll() is None:
            for command in (["add", "-A"], ["commit", "-qm", "A backup"]):
                subprocess.run(["git", "-C", vault.path, *command], capture_output=True)
            time.sleep(chance.uniform(0, 0.03))
        message = errors_of(process)
        assert process.returncode == 0, message
        job.assert_done(vault)
        backups += vault.git("log", "--format=%s").count("A backup")
    print(f"{job.command[0]}: {backups} backups took some of our writes")


def test_a_second_stilltrue(job):
    for _ in rounds(1, 50):
        vault = job.fresh()
        before = vault.git("rev-parse", "HEAD")
        for process in [job.start(vault), job.start(vault)]:
            message = errors_of(process)
            assert process.returncode == 0, message
        job.assert_done(vault)
        assert vault.git("rev-list", "--count", f"{before}..HEAD") == "1"
