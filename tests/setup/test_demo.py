import shlex
import tempfile
from pathlib import Path

from click.testing import CliRunner

from stilltrue.cli.main import stilltrue
from stilltrue.config import machine_config_path
from tests.world import Folder, World


def run(*args):
    return CliRunner().invoke(stilltrue, args, env={"STILLTRUE_DEBUG": "1"}, catch_exceptions=False)


def test_shows_every_verdict_whatever_the_users_git_settings(tmp_path, home, monkeypatch):
    Folder(home).write(
        {
            ".gitconfig": "[commit]\ngpgSign = true\n[core]\nhooksPath = ~/hooks\nexcludesFile = ~/ignore\n",
            "hooks/pre-commit": "#!/bin/sh\nexit 1\n",
            "ignore": "*.md\n*.rs\n",
        }
    )
    (home / "hooks/pre-commit").chmod(0o755)
    result = run("demo", str(tmp_path / "my demo"))
    assert (result.exit_code, result.stderr) == (0, "")
    assert "+    let count = self.ticks.len().min(500);" in result.stdout
    assert result.stdout.index("`MAX_MISSED_BEATS` is now 10, not 3") < result.stdout.index("Ladder.update")
    assert not machine_config_path().exists()
    readme = (Path(__file__).parents[2] / "README.md").read_text()
    assert readme.split("```text\n")[1].partition("```")[0] in result.stdout

    folder = tmp_path / "my demo"
    world = World(folder, Folder(folder / "vault"), Folder(folder / "repos/market_feed"))
    assert world.vault.git("status", "--porcelain") == ""
    assert world.vault.git("log", "--format=%an").splitlines() == ["stilltrue demo"] * 2
    assert world.code.git("log", "--format=%an").splitlines() == ["stilltrue demo"] * 6
    assert {row.split("\t")[1]: row.split("\t")[2] for row in result.stdout.splitlines() if "\t" in row} == {
        "Ladder.update": "ok",
        "Limiter.Allow": "ok",
        "Book::apply": "ok",
        "retry_delay": "moved",
        "Queue::drain": "code_changed",
        "formatPrice": "renamed",
        "Sessions.Flush": "symbol_missing",
    }
    assert "1 symbol missing" in world.run("status").stdout
    assert "::Sessions.Flush: gone\n" in world.run("diff", "Revoke a token").stdout
    assert len(world.json("queue")["notes"]) == 4
    assert [finding["rule"] for finding in world.json("lint")["findings"]] == ["unanchored-reference"]
    assert [row["link"] for row in world.json("hygiene")["unresolved"]] == ["Exchange rate limits"]
    assert {check["status"] for check in world.json("doctor")["checks"]} == {"ok"}

    steps = [shlex.split(line, comments=True) for line in result.stdout.splitlines() if line[:2] == "  "]
    monkeypatch.chdir(next(step[1] for step in steps if step[0] == "cd"))
    suggested = [step[1:] for step in steps if step[0] == "stilltrue" and step[1] != "review"]
    assert [run(*step).exit_code for step in suggested] == [0, 0, 1]

    advice, command, _ = result.stdout.partition("Or open")[2].split("`")
    assert 'tick "Apply fixes"' in advice
    feed = "projects/market-feed/When the feed reconnects.md"
    world.vault.edit(feed, "apply_fixes: false", "apply_fixes: true")
    run(*command.split()[1:])
    assert "`MAX_MISSED_BEATS` (10)" in world.vault.read(feed)


def test_without_a_folder_it_leaves_the_current_one_alone(tmp_path, home, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.chdir(Folder(home / "work").path)
    assert str(tmp_path) in run("demo").stdout
    assert not list((home / "work").iterdir())


def test_never_writes_into_a_folder_that_holds_something(tmp_path):
    Folder(tmp_path).write({".mine": "Mine."})
    for target in (tmp_path, tmp_path / ".mine"):
        result = run("demo", str(target))
        assert result.exit_code == 2 and "not an empty folder" in result.stderr
    assert Folder(tmp_path).contents() == {".mine": b"Mine."}
