"""The Markdown that is checked though it is no ordinary note."""

import json

import pytest
from click.testing import CliRunner

from stilltrue.cli.main import stilltrue
from tests.world import Folder, World, note

CODE = """def purge_rows(table, limit):
    rows = [row for row in table.scan(limit) if row.age > 30]
    for row in rows:
        table.delete(row.key, reason="expired")
    return len(rows)
"""
CLAIM = "Call `purge_rows`.\n"
UNSHOWN = {
    ".claude/skills/review-plan/SKILL.md": "---\ndescription: Use it: often\n---\n" + CLAIM,
    ".claude/commands/fix.md": CLAIM,
    "web/.cursor/rules/db.mdc": "---\nglobs: *.py\n---\n" + CLAIM,
    ".github/copilot-instructions.md": CLAIM,
    "docs/a.mdx": CLAIM,
    "docs/b.markdown": CLAIM,
}


@pytest.fixture
def repo(tmp_path):
    """A world whose vault is the root of its code repo."""
    code = Folder(tmp_path / "repos" / "code").init()
    return World(tmp_path, vault=code, code=code)


def tell(repo, files, after="LIMIT = 1\n"):
    repo.code.commit({"m.py": CODE}, day="2025-01-01")
    repo.code.commit(files, day="2025-01-10")
    repo.code.commit({"m.py": after}, day="2025-02-01")


def doubted(repo, *names):
    return {each["path"] for each in repo.json("audit", *names)["notes"]}


def test_what_obsidian_hides_is_audited_and_fixed_but_is_no_note(repo):
    left_out = {".claude/mine.md": CLAIM, ".gitignore": "mine.md\n", ".other/a.md": CLAIM}
    tell(repo, UNSHOWN | left_out, CODE.replace("purge_rows", "clear_rows"))
    repo.code.git("worktree", "add", "-q", ".claude/worktrees/side")
    assert doubted(repo) == set(UNSHOWN)
    assert doubted(repo, "docs/a.mdx") == {"docs/a.mdx"}
    in_diff = repo.json("impact", "HEAD~1", "HEAD", "--repo", "code", "--limit", "0")["mentions"]
    assert {each["path"] for each in in_diff} == set(UNSHOWN)
    for command in (["lint"], ["hygiene"], ["search", "purge_rows"]):
        assert "mdx" not in repo.run(*command, exit_code=None).output
    repo.run("migrate", "prose", "--apply")
    for path, text in UNSHOWN.items():
        assert repo.code.read(path) == text.replace("purge_rows", "clear_rows")


@pytest.mark.parametrize("place", ["alone/side", "repos/side", "side"])
def test_a_vault_in_a_linked_worktree_reads_as_in_the_main_checkout(repo, place):
    tell(repo, {"docs/a.md": CLAIM, "docs/b.md": note({"repo": "side", "path": "m.py"})})
    repo.code.git("worktree", "add", "-q", str(repo.path / place))
    side = Folder(repo.path / place)
    (repo.path / "alone/repos").mkdir(parents=True)
    linked = World(repo.path / "alone" if "alone" in place else repo.path, vault=side, code=side)
    assert linked.json("audit")["notes"] == repo.json("audit")["notes"] != []
    [anchored] = linked.json("check")["notes"]
    assert anchored["refs"][0]["verdict"] != "unchecked"


def test_a_code_repos_readme_takes_no_marks_and_keeps_its_dismissals_apart(repo):
    tell(repo, dict.fromkeys(["README.md", "CLAUDE.md", "docs/Guide.md", "docs/a.mdx"], CLAIM))
    assert "No mark is written into CLAUDE.md" in repo.run("reconcile").output
    assert repo.code.properties("docs/Guide.md")["status"] == "stale"
    repo.run("accept", "README.md", "docs/a.mdx")
    assert {repo.code.read(path) for path in ("README.md", "CLAUDE.md", "docs/a.mdx")} == {CLAIM}
    assert doubted(repo) == {"CLAUDE.md", "docs/Guide.md"}
    assert repo.code.git("status", "--short") == ""


def test_status_does_not_advise_a_run_that_would_mark_nothing(repo):
    tell(repo, {"README.md": CLAIM})
    assert repo.json("status")["next"]["command"] == "stilltrue audit"


@pytest.mark.parametrize("answer", ["none", "ticked", "dismissed"])
def test_marks_that_a_readme_has_go_and_its_answer_holds(repo, answer):
    tell(repo, {"Guide.md": CLAIM})
    repo.run("reconcile")
    if answer != "none":
        repo.code.edit("Guide.md", "still_true: false", "still_true: true")
    if answer == "dismissed":
        repo.run("reconcile")
    repo.code.commit({"README.md": repo.code.read("Guide.md").encode(), "Guide.md": None})
    repo.run("reconcile")
    assert repo.code.read("README.md") == CLAIM
    assert doubted(repo) == ({"README.md"} if answer == "none" else set())


def test_an_anchored_readme_takes_marks(repo):
    tell(repo, {"README.md": note("m.py::purge_rows", body=CLAIM)})
    repo.run("reconcile")
    assert repo.code.properties("README.md")["status"] == "stale"


def test_the_readme_of_a_vault_takes_marks(world):
    world.code.commit({"m.py": CODE}, day="2025-01-01")
    world.vault.commit({"README.md": CLAIM}, day="2025-01-10")
    world.code.commit({"m.py": "LIMIT = 1\n"}, day="2025-02-01")
    world.run("reconcile")
    assert world.vault.properties("README.md")["status"] == "stale"


def test_a_bare_audit_reads_the_repo_around_it(repo, monkeypatch):
    tell(repo, {"README.md": CLAIM, "src/a.txt": "", ".gitignore": "build\n", "build/a.md": b"\xff"})
    (repo.code.path / ".obsidian").rmdir()
    monkeypatch.chdir(repo.code.path / "src")
    answer = json.loads(CliRunner().invoke(stilltrue, ["audit", "--json"]).stdout)
    assert ([each["path"] for each in answer["notes"]], answer["problems"]) == (["README.md"], [])
    assert "No vault found" in CliRunner().invoke(stilltrue, ["reconcile"]).output


def test_the_version_at_the_root_is_not_that_of_a_gem_beside_the_note(repo):
    manifest = '[package]\nname = "kiln"\nversion = "0.4.1"\n'
    notes = {f"{each}/README.md": "Run `gem install kiln-0.4.1.gem`.\n" for each in ("ruby", "docs")}
    tell(repo, notes | {"Cargo.toml": manifest, "ruby/kiln.gemspec": "s.version = '0.4.1'\n"})
    repo.code.commit({"Cargo.toml": manifest.replace("0.4.1", "0.6.0")}, day="2025-03-01")
    assert [note["path"] for note in repo.json("audit")["notes"] if note["doubts"]] == ["docs/README.md"]
