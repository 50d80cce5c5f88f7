"""What one clone has and another lacks reaches neither the hygiene note nor a commit."""

import builtins
import errno
import json

import pytest

from stilltrue.vault.vault import HYGIENE_NOTE
from tests.copies import built_once
from tests.world import Folder, World, note

FILES = {"Hub.md": "[[Spoke]] [[Secret]] ![[pic.png]]", "sub/Spoke.md": "[[Hub]]", "sub/pic.png": "x"}


@pytest.fixture
@built_once
def settled(world):
    world.code.commit({"a.py": "x = 1\n"})
    world.vault.commit(FILES | {".gitignore": "ignored/\n.obsidian/\n"})
    world.run("reconcile")
    return world


def commits_nothing(world):
    before = world.vault.git("rev-parse", "HEAD"), world.vault.read(HYGIENE_NOTE)
    world.run("reconcile", exit_code=None)
    return (world.vault.git("rev-parse", "HEAD"), world.vault.read(HYGIENE_NOTE)) == before


@pytest.mark.parametrize("staged", [False, True])
@pytest.mark.parametrize(
    "files",
    [
        {"Secret.md": note(type="letter", body="[[Private]]")},
        {"ignored/Secret.md": note("gone.py", {"watch": "no"}, body="[[Private]]")},
        {"Secret.canvas": json.dumps({"nodes": [{"type": "file", "file": "Private.md"}]})},
        {"other/pic.png": "y"},
        {"Hub.md": "[[Private]]"},
        {"Hub.md": None, ".Hub.md.icloud": "stub"},
        {"sub/pic.png": None},
    ],
)
def test_what_is_not_committed_does_not_count(settled, files, staged):
    settled.vault.write(files)
    if staged:
        settled.vault.git("add", "-A")
    assert commits_nothing(settled)


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_an_edit_that_git_is_told_to_overlook_does_not_count(settled, flag):
    settled.vault.git("update-index", flag, "Hub.md")
    settled.vault.write({"Hub.md": "[[Private]]"})
    assert commits_nothing(settled)


def test_a_sparse_clone_agrees(settled):
    settled.vault.git("sparse-checkout", "set", "elsewhere")
    assert not (settled.vault.path / "sub").exists()
    assert commits_nothing(settled)


def test_a_link_to_a_place_on_this_machine_does_not_count(settled):
    (settled.path / "Mine.md").write_text("")
    (settled.vault.path / "Secret.md").symlink_to(settled.path / "Mine.md")
    settled.vault.commit()
    assert commits_nothing(settled)


@pytest.fixture
def evict(monkeypatch):
    def evict(name):
        real = builtins.open

        def dataless(file, *args, **options):
            if str(file).endswith(name):
                raise OSError(errno.EDEADLK, "Resource deadlock avoided")
            return real(file, *args, **options)

        monkeypatch.setattr(builtins, "open", dataless)

    return evict


def test_an_unreadable_note_makes_no_orphans(settled, evict):
    evict("Hub.md")
    assert settled.json("hygiene")["orphans"] == ["sub/Spoke.md"]
    assert commits_nothing(settled)


def test_without_git_an_unreadable_note_stops_the_report(settled, evict):
    (settled.vault.path / ".git").rename(settled.path / "away")
    before = settled.vault.read(HYGIENE_NOTE)
    evict("Hub.md")
    assert "would pass for orphans" in settled.run("reconcile", exit_code=None).stderr
    assert settled.vault.read(HYGIENE_NOTE) == before


def test_our_own_marks_count_at_once(settled):
    settled.code.commit({"a.py": "class A:\n    def run(): ...\nclass B:\n    def run(): ...\n"})
    settled.vault.commit({"a.md": note("a.py::run")})
    settled.run("reconcile", exit_code=None)
    assert "| Invalid anchors | 1 |" in settled.vault.read(HYGIENE_NOTE)
    assert commits_nothing(settled)


@pytest.mark.parametrize(
    ("file", "key", "template"),
    [
        ("templates.json", "folder", note("a.py", title='"{{title}}"')),
        ("templates.json", "folder", note("a.py", body="# {{title}}\n")),
        ("plugins/templater-obsidian/data.json", "templates_folder", note("<% tp.user.path() %>")),
    ],
)
def test_templates_that_only_one_machine_knows_of(settled, file, key, template):
    settled.vault.commit({f".obsidian/{file}": json.dumps({key: "Forms"}), "Forms/A.md": template})
    assert '`exclude` in .stilltrue.toml: ["/Forms/"]' in settled.run("reconcile").stderr
    server = World(settled.path, settled.vault.clone(settled.path / "server"), settled.code)
    assert "Forms/A.md looks like a template" in server.run("reconcile", exit_code=None).stderr
    assert server.vault.git("rev-parse", "HEAD") == settled.vault.git("rev-parse", "HEAD")
    assert server.vault.read("Forms/A.md") == template
    settled.run("init")
    assert "templates" not in settled.run("reconcile").stderr


@pytest.mark.parametrize("setting", ['exclude = ["Hub.md"]', 'evidence = "diff"', "prose = false"])
def test_settings_that_are_not_shared_are_named_and_do_not_count(settled, setting):
    settled.vault.git("remote", "add", "origin", "../elsewhere")
    settled.vault.write({".stilltrue.toml": setting})
    assert commits_nothing(settled)
    assert ".stilltrue.toml is not committed" in settled.run("reconcile").stderr


def test_settings_that_git_ignores_take_force_to_share(settled):
    settled.vault.git("remote", "add", "origin", "../elsewhere")
    settled.vault.commit({".gitignore": ".stilltrue.toml\n", ".stilltrue.toml": "prose = false"})
    assert "git add -f" in settled.run("reconcile").stderr


def test_with_no_remote_the_settings_count_as_they_are_here(settled):
    settled.vault.write({".stilltrue.toml": 'exclude = ["Hub.md"]'})
    assert "not committed" not in settled.run("reconcile").stderr
    assert "Secret" not in settled.vault.read(HYGIENE_NOTE)


def test_an_ignored_report_covers_everything(world):
    world.vault.commit({".gitignore": f"{HYGIENE_NOTE}\n"})
    world.vault.write({"Mine.md": "[[Private]]"})
    world.run("reconcile")
    assert "Private" in world.vault.read(HYGIENE_NOTE)


def test_a_commit_names_only_the_notes_that_it_holds(settled):
    settled.vault.commit({"Ours.md": note("a.py")})
    settled.vault.write({"Diary.md": note("a.py"), "ignored/Diary.md": note("a.py")})
    settled.run("reconcile")
    settled.code.commit({"a.py": "x = 2\n"})
    settled.run("reconcile")
    assert settled.vault.properties("Diary.md")["status"] == "stale"
    assert settled.vault.git("log", "-1", "--format=%B") == "stilltrue: 1 stale\n\nstale: Ours.md"


@pytest.mark.parametrize(
    "files", [{".stilltrue.toml": 'exclude = ["Forms"]'}, {".obsidian/templates.json": '{"folder": "Forms"}'}]
)
def test_marks_stay_while_other_clones_would_put_them_back(settled, files):
    settled.vault.git("remote", "add", "origin", "../elsewhere")
    settled.vault.commit({"Forms/A.md": note("a.py")})
    settled.run("reconcile")
    settled.code.commit({"a.py": "x = 2\n"})
    settled.run("reconcile")
    settled.vault.write(files)
    assert commits_nothing(settled)
    settled.vault.git("add", "--force", *files)
    settled.vault.commit()
    settled.run("reconcile")
    assert settled.vault.properties("Forms/A.md")["status"] == "active"


@pytest.mark.parametrize("name", [HYGIENE_NOTE, "Stale notes.base"])
def test_an_evicted_file_of_ours_is_not_made_anew(settled, name):
    settled.vault.commit({name: settled.vault.read(name) + "\n# Mine\n"})
    settled.vault.write({name: None, f".{name}.icloud": "stub"})
    assert "not downloaded" in settled.run("reconcile", exit_code=None).stderr
    assert "# Mine" in settled.vault.git("show", f"HEAD:{name}")


def test_links_to_a_submodule_count_and_a_clone_without_it_leaves_the_report(settled):
    for name, files in {"team": {"Secret.md": "[[Lone]]"}, "library": {"README.md": "[[Nothing]]"}}.items():
        inner = Folder(settled.path / name).init()
        inner.commit(files)
        settled.vault.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(inner.path))
    settled.vault.commit({"Lone.md": "[[Hub]]"})
    settled.vault.write({"team/Secret.md": "[[Uncommitted]]"})
    settled.run("reconcile")
    report = settled.vault.read(HYGIENE_NOTE)
    assert "| Unresolved links | 0 |" in report and "| Orphans | 0 |" in report
    settled.vault.git("submodule", "deinit", "-f", "library")
    assert commits_nothing(settled) and "submodule" not in settled.run("reconcile").stderr
    settled.vault.git("submodule", "deinit", "-f", "team")
    assert commits_nothing(settled)
