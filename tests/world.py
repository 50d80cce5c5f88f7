"""Real git repositories and vaults in a temp folder, and the command run on them."""

import json
import os
import re
import subprocess
from pathlib import Path
from textwrap import dedent

from click.testing import CliRunner

from stilltrue.cli.main import stilltrue
from stilltrue.vault.note import parse_note

_NEW_REPOSITORIES = {}


def read_files(folder):
    """The mode of everything below a folder, parents first, with the bytes of each file."""
    paths = sorted(folder.rglob("*"))
    return {
        str(path.relative_to(folder)): (path.stat().st_mode, path.read_bytes() if path.is_file() else None)
        for path in paths
    }


def write_files(folder, files):
    for name, (mode, content) in files.items():
        if content is None:
            (folder / name).mkdir(mode, exist_ok=True)
        else:
            descriptor = os.open(folder / name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode)
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)


class Folder:
    """A folder that may be a git repository."""

    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)

    def git(self, *args, day=None):
        dates = {f"GIT_{role}_DATE": f"{day}T12:00:00+0000" for role in ("AUTHOR", "COMMITTER") if day}
        env = os.environ | dates if dates else None
        done = subprocess.run(["git", "-C", self.path, *args], env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def init(self):
        """The first `git init` with these settings is real, and the rest are copies, which cost less."""
        settings = Path.home() / ".gitconfig"
        variables = frozenset((name, os.environ[name]) for name in os.environ if name.startswith("GIT_"))
        key, git_dir = (settings.is_file() and settings.read_bytes(), variables), self.path / ".git"
        if git_dir.exists():
            self.git("init", "-q")
        elif key in _NEW_REPOSITORIES:
            git_dir.mkdir()
            write_files(git_dir, _NEW_REPOSITORIES[key])
        else:
            self.git("init", "-q")
            _NEW_REPOSITORIES[key] = read_files(git_dir)
        return self

    def clone(self, path, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), str(path))
        return Folder(path)

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes."""
        for name, content in files.items():
            file = self.path / name
            if content is None:
                file.unlink()
                continue
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())

    def commit(self, files=None, message="Change", day=None):
        self.write(files or {})
        self.git("add", "-A")
        summary = self.git("-c", "core.abbrev=no", "commit", "--allow-empty", "-m", message, day=day)
        return re.search(r" ([0-9a-f]{40,})\] ", summary)[1]

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def edit(self, name, old, new):
        text = self.read(name)
        assert old in text, text
        self.write({name: text.replace(old, new).encode()})

    def properties(self, name):
        return parse_note(name, (self.path / name).read_bytes()).properties

    def contents(self):
        """Every file's bytes, git's own aside."""
        files = (file for file in self.path.rglob("*") if file.is_file())
        named = {file.relative_to(self.path).as_posix(): file for file in files}
        return {name: file.read_bytes() for name, file in named.items() if ".git" not in name.split("/")}


class World:
    """One machine: a vault, and a folder of repos that holds one named `code`."""

    def __init__(self, path, vault=None, code=None):
        self.path = Path(path)
        self.vault = vault or Folder(self.path / "vault").init()
        self.code = code or Folder(self.path / "repos" / "code").init()
        (self.vault.path / ".obsidian").mkdir(exist_ok=True)

    @property
    def flags(self):
        return ["--vault", str(self.vault.path), "--repos", str(self.path / "repos")]

    def run(self, *args, exit_code=0, input=None):
        """Run the command in this process. `exit_code=None` takes any."""
        result = CliRunner().invoke(
            stilltrue, [*args, *self.flags], input=input, env={"STILLTRUE_DEBUG": "1"}, catch_exceptions=False
        )
        assert exit_code is None or result.exit_code == exit_code, result.output
        return result

    def json(self, *args, exit_code=None):
        result = self.run(*args, "--json", exit_code=exit_code)
        assert result.stdout, result.stderr
        return json.loads(result.stdout)


def note(*refs, body="Text.\n", **properties):
    """A note's text. Each ref is `path::symbol` in the repo `code`, or a dict of an anchor's keys."""
    lines = [f"{key}: {value}" for key, value in ({"status": "active"} | properties).items()]
    lines += ["code_refs:"] if refs else []
    for ref in refs:
        keys = (
            ref if isinstance(ref, dict) else dict(zip(("path", "symbol"), ref.split("::", 1), strict=False))
        )
        lines += [f"  - repo: {keys.get('repo', 'code')}"]
        lines += [f"    {key}: {value}" for key, value in keys.items() if key != "repo"]
    return "---\n" + "\n".join(lines) + "\n---\n" + body
