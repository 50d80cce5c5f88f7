"""The process as a whole: its start, its errors and its output."""

import os
import re
import subprocess
import sys

from tests.world import note


def process(*args, **environment):
    command = [sys.executable, "-m", "stilltrue", *args]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, encoding="utf-8")


def test_help_imports_nothing_heavy():
    imported = set(
        re.findall(r"\| +([\w.]+)$", process("--help", PYTHONPROFILEIMPORTTIME="1").stderr, re.MULTILINE)
    )
    assert "click" in imported
    assert not imported & {"git", "rich", "yaml", "sqlite3", "tree_sitter", "mcp"}


def test_a_locale_that_is_not_utf8_gives_the_same_answer(world):
    world.vault.write({"Café.md": "[[Größe]]\n", "Größe.md": "[[Café]] [[Ünknown]]\n"})
    ascii_locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = process("hygiene", "--json", *world.flags, **ascii_locale)
    assert (done.returncode, done.stdout) == (0, world.run("hygiene", "--json").stdout)


def test_missing_git_is_an_error_with_a_remedy(world):
    world.vault.write({"a.md": note("a.rs")})
    done = process("check", *world.flags, PATH="")
    assert (done.returncode, done.stderr) == (
        2,
        "Error: git was not found. Install it, or add its folder to PATH.\n",
    )


def test_a_git_hooks_variables_do_not_redirect_us(world):
    world.code.commit({"a.rs": "fn a() {}\n"})
    world.vault.commit({"a.md": note("a.rs::a")})
    process("reconcile", *world.flags, GIT_DIR=str(world.code.path / ".git"), GIT_INDEX_FILE="elsewhere")
    assert "pin: v1:" in world.vault.git("show", "HEAD:a.md")
    assert world.code.git("rev-list", "--count", "HEAD") == "1"
