import json
import shutil

import pytest

from tests.world import Folder, World


def rename(world, *args, **options):
    return world.run("migrate", "rename", *args, "--apply", **options)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("| a |\n|---|\n| [[LOG\\|x]] |", "| a |\n|---|\n| [[x Log\\|x]] |"),
        ("See [[LOG|x]].", "See [[x Log|x]]."),
        (
            "[[log]] [[LOG.md]] ![[LOG#Jan]] [[ LOG#^b1 |y]]",
            "[[x Log]] [[x Log.md]] ![[x Log#Jan]] [[ x Log#^b1 |y]]",
        ),
        ("[[x/LOG]] [[/x/LOG]] [[./LOG]]", "[[x/x Log]] [[/x/x Log]] [[./x Log]]"),
        ("[log](../x/LOG.md#Jan)", "[log](./x%20Log.md#Jan)"),
        ('[a](LOG.md "t") [b](<LOG.md>) ![c](x/LOG)', '[a](x%20Log.md "t") [b](<x Log.md>) ![c](x/x%20Log)'),
        ("> [!note]\n> %% [[LOG]] %%", "> [!note]\n> %% [[x Log]] %%"),
        (
            "\ufeff---\r\nup: '[[LOG]]' # c\r\n---\r\n[[LOG]]",
            "\ufeff---\r\nup: '[[x Log]]' # c\r\n---\r\n[[x Log]]",
        ),
        ('---\na:\n  - b: "[t](LOG.md)"\n---\n', '---\na:\n  - b: "[t](x%20Log.md)"\n---\n'),
        ('---\nup: "[[L\\x4fG]]"\n---\n', '---\nup: "[[x Log]]"\n---\n'),
        ("---\nauthor: @sam\n---\n[[LOG]]", "---\nauthor: @sam\n---\n[[x Log]]"),
        ("`[[LOG]]`\n\n```\n[[LOG]]\n```\n[[y/LOG]] [[#LOG]] [a](https://x.test/LOG.md)", None),
    ],
)
def test_only_the_target_of_a_link_changes(world, before, after):
    world.vault.commit({"x/LOG.md": "x", "y/LOG.md": "y", "x/s.md": before.encode(), "y/s.md": "[[LOG]]"})
    rename(world, "x/LOG.md", "x/x Log.md")
    assert world.vault.contents() == {
        "x/x Log.md": b"x",
        "y/LOG.md": b"y",
        "x/s.md": (after or before).encode(),
        "y/s.md": b"[[LOG]]",
    }


def test_it_is_a_plan_until_applied_then_one_commit_that_revert_undoes(world):
    world.vault.commit({"a/Old.md": "Text", "s.md": "[[Old]]\n"})
    before = world.vault.contents()
    plan = world.run("migrate", "rename", "a/Old.md", "b/New.md").stdout
    assert "rename a/Old.md -> b/New.md" in plan and "-[[Old]]\n+[[New]]" in plan and "--apply" in plan
    assert world.vault.contents() == before

    result = world.json("migrate", "rename", "a/Old.md", "b/New.md", "--apply")
    assert result["moves"] == [{"old": "a/Old.md", "new": "b/New.md"}]
    assert (result["written"], result["commit"]) == (
        ["b/New.md", "s.md"],
        world.vault.git("rev-parse", "HEAD"),
    )
    assert not world.vault.git("status", "--porcelain") and not (world.vault.path / "a").exists()
    world.vault.git("revert", "--no-edit", "HEAD")
    assert world.vault.contents() == before


@pytest.mark.parametrize(
    ("old", "new", "moved"),
    [
        ("a/Old.md", "New", "a/New.md"),
        ("a/Old.md", "v1.2", "a/v1.2.md"),
        ("a/Old.md", "New.md", "New.md"),
        ("Old", "New", "a/New.md"),
        ("old.md", "New.md", "a/New.md"),
        ("a/Old", "c/d/New", "c/d/New.md"),
        ("a/Old.md", "c/", "c/Old.md"),
        ("a/Old.md", "b", "b/Old.md"),
        ("a/Old.md", ".", "Old.md"),
        ("a/Old.md", "B/New.md", "b/New.md"),
        ("a/Old.md", "a/OLD.md", "a/OLD.md"),
        ("Old", "OLD", "a/OLD.md"),
        ("Old", "b/", "b/Old.md"),
        ("a", "c", "c/Old.md"),
        ("a/", "c/", "c/Old.md"),
        ("a", "b/", "b/a/Old.md"),
        ("a", "A", "A/Old.md"),
        ("a/Old.md", "a/-é (1) 100%.md", "a/-é (1) 100%.md"),
    ],
)
def test_the_ways_to_name_a_move_and_a_second_run_changes_nothing(world, old, new, moved):
    world.vault.commit({"a/Old.md": "Text", "b/s.md": "[x](../a/Old.md) [[a/Old]]"})
    rename(world, old, new)
    after, head = world.vault.contents(), world.vault.git("rev-parse", "HEAD")
    assert set(after) == {moved, "b/s.md"} == set(world.vault.git("ls-files", "-z").split("\0")) - {""}
    assert f"[[{moved[:-3]}]]" in world.vault.read("b/s.md")
    assert "Nothing to change" in rename(world, old, new).stdout
    assert (world.vault.contents(), world.vault.git("rev-parse", "HEAD")) == (after, head)


def test_a_second_run_does_not_take_a_namesake(world):
    world.vault.commit({"LOG.md": "root", "a/LOG.md": "a"})
    for _ in range(2):
        rename(world, "LOG.md", "Diary.md")
    assert set(world.vault.contents()) == {"Diary.md", "a/LOG.md"}


def test_without_git_a_second_run_is_taken_for_one(world):
    world.vault.write({"a/Old.md": "Text"})
    shutil.rmtree(world.vault.path / ".git")
    rename(world, "Old", "New")
    assert "Nothing to change" in rename(world, "Old", "New").stdout


@pytest.mark.parametrize(
    ("old", "new", "moved"),
    [("p.jpeg", "q.jpg", "q.jpg"), ("p.txt", "q.md", "q.md"), ("p.png", "q.dark", "q.dark.png")],
)
def test_an_attachment_takes_the_extension_that_it_is_given(world, old, new, moved):
    world.vault.commit({old: "x", "s.md": f"![[{old}]]"})
    for _ in range(2):
        rename(world, old, new)
        assert world.vault.contents() == {moved: b"x", "s.md": f"![[{moved.removesuffix('.md')}]]".encode()}


def test_a_name_that_the_locale_cannot_spell(world, monkeypatch):
    world.vault.commit({"Old.md": ""})
    monkeypatch.setattr("sys.getfilesystemencoding", lambda: "ascii")
    assert "PYTHONUTF8=1" in rename(world, "Old", "Café", exit_code=2).stderr


def test_a_second_run_from_a_subfolder(world, monkeypatch):
    world.vault.commit({"a/b/Old.md": "Text"})
    monkeypatch.chdir(world.vault.path / "a")
    for _ in range(2):
        rename(world, "b/Old.md", "b/New.md")
    assert set(world.vault.contents()) == {"a/b/New.md"}


def test_paths_from_the_current_folder(world, monkeypatch):
    world.vault.commit({"a/Old.md": "Text"})
    monkeypatch.chdir(world.vault.path / "a")
    rename(world, "Old.md", "New.md")
    rename(world, str(world.vault.path / "a/New.md"), str(world.vault.path / "a/Newer.md"))
    assert set(world.vault.contents()) == {"a/Newer.md"}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("a/Old.md", "b/LOG.md", "b/LOG.md exists already"),
        ("a/Old.md", "b/log.md", "b/LOG.md exists already"),
        ("a/Old.md", "a/Cafe\u0301.md", "exists already"),
        ("a/Old.md", "a/Old.md/x.md", "a file stands"),
        ("a/Old.md", "../Out.md", "not in the vault"),
        ("a/Old.md", ".git/x.md", "dot"),
        ("a/Old.md", "a/C# notes.md", "cannot hold '#'"),
        ("a/Old.md", "a/" + "x" * 300, "255 bytes"),
        ("a/Old.md", "a/x`y.md", "upset its Markdown"),
        ("a/Old.md", "private/Old.md", "git ignores"),
        ("a", "b", "exists already"),
        ("a", "a/x", "into itself"),
        ("LOG", "Diary", "Several files"),
        ("Absent", "New", "There is no `Absent`"),
        ("", "New", "not in the vault"),
        ("a/Odl.md", "a/LOG.md", "There is no `a/Odl.md`"),
        ("Odl", "s", "There is no `Odl`"),
        ("a/Odl", "b/", "There is no `a/Odl`"),
        ("c", "b", "There is no `c`"),
        ("Old.md", "s.md", "s.md exists already"),
        ("a/Old.md", "a/Old.txt", "another kind of file"),
        ("a/Old.md", "a/New ", "ends with a space"),
    ],
)
def test_refusals_write_nothing(world, old, new, cause):
    files = {"a/Old.md": "", "a/Café.md": "", "a/LOG.md": "", "b/LOG.md": "", ".gitignore": "private/"}
    world.vault.commit(files | {"s.md": "`a [[Old]] b\n\nx [[Old]] y [[Old]] z`\n"})
    before = world.vault.contents()
    assert cause in rename(world, old, new, exit_code=2).stderr
    assert world.vault.contents() == before


def test_the_moved_notes_own_links_stay_relative_and_right(world):
    text = "[o](./o.md) [p](o.md) ![i](img/i.png) [[../top]] [[o]] [[LOG]] [[#Self]] [me](n.md)"
    files = {"a/n.md": text, "a/o.md": "", "a/img/i.png": "", "top.md": "", "a/LOG.md": "", "b/c/LOG.md": ""}
    world.vault.commit(files)
    rename(world, "a/n.md", "b/c/m.md")
    assert world.vault.read("b/c/m.md") == (
        "[o](../../a/o.md) [p](../../a/o.md) ![i](../../a/img/i.png) [[../../top]] [[o]] [[a/LOG]] "
        "[[#Self]] [me](m.md)"
    )


def test_a_third_notes_link_is_not_captured_and_a_broken_one_is_reported(world):
    world.vault.commit({"deep/er/Plan.md": "", "a/Old.md": "", "s.md": "[[Plan]]\n[[a/Plan]] [[Old]]"})
    result = rename(world, "a/Old.md", "a/Plan.md")
    assert world.vault.read("s.md") == "[[deep/er/Plan]]\n[[a/Plan]] [[a/Plan]]"
    assert "s.md:2: `a/Plan` will open a/Plan.md" in result.stderr


def test_a_link_is_not_left_to_a_tie(world):
    world.vault.commit({"a/Plan.md": "", "b/Old.md": "", "s.md": "[[Plan]]"})
    rename(world, "b/Old.md", "b/Plan.md")
    assert world.vault.read("s.md") == "[[a/Plan]]"


def test_a_folder_moves_with_its_attachments_and_hidden_files(world):
    nodes = [{"type": "file", "file": "a/i.png"}, {"type": "text", "text": 'é "[[a/n|x]]"\n[n](a/n.md)'}]
    world.vault.commit(
        {
            "a/n.md": "![](./i.png) [up](../s.md)",
            "a/i.png": b"\x89\xff",
            "a/.gitkeep": "",
            "s.md": "![[i.png|100]] [[a/n]]",
            "Templates/t.md": "[[a/n]]",
            "m.canvas": json.dumps({"nodes": nodes}),
        }
    )
    rename(world, "a", 'x/it\'s "b"')
    nodes[0]["file"], nodes[1]["text"] = (
        'x/it\'s "b"/i.png',
        'é "[[x/it\'s "b"/n|x]]"\n[n](x/it\'s%20%22b%22/n.md)',
    )
    assert world.vault.contents() == {
        'x/it\'s "b"/n.md': b"![](./i.png) [up](../../s.md)",
        'x/it\'s "b"/i.png': b"\x89\xff",
        'x/it\'s "b"/.gitkeep': b"",
        "s.md": b'![[i.png|100]] [[x/it\'s "b"/n]]',
        "Templates/t.md": b'[[x/it\'s "b"/n]]',
        "m.canvas": json.dumps({"nodes": nodes}).encode(),
    }
    assert not world.vault.git("status", "--porcelain")


def test_bases_queries_and_settings_that_name_a_moved_path_are_reported(world):
    world.vault.commit(
        {
            "a/Old.md": "",
            "b/Other.md": '```dataview\nLIST FROM "a"\n```\n"a"',
            "v.base": r"""filters:
  and:
    - 'file.inFolder("a")'
    - "file.inFolder(\"a\")"
    - file.inFolder("b")""",
            ".obsidian/daily-notes.json": '{"template": "a/Old"}',
        }
    )
    [warning] = world.json("migrate", "rename", "a", "c")["warnings"]
    assert warning.split("\n  ")[1:] == [
        ".obsidian/daily-notes.json:1: `a/Old`",
        "b/Other.md:2: `a`",
        "v.base:3: `a`",
        "v.base:4: `a`",
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Text", "---\naliases:\n  - a/Old\n---\nText"),
        ("---\naliases: [x]\n---\n[[Old]]", "---\naliases: [x, a/Old]\n---\n[[New]]"),
        ("---\naliases: x\n---\n", "---\naliases:\n  - x\n  - a/Old\n---\n"),
        ("---\naliases: [a/Old]\n---\n", "---\naliases: [a/Old]\n---\n"),
    ],
)
def test_keep_alias(world, before, after):
    world.vault.commit({"a/Old.md": before})
    rename(world, "a/Old.md", "New", "--keep-alias")
    assert world.vault.read("a/New.md") == after


@pytest.mark.parametrize(
    "table", ["\ufeff# mine\r\na.md -> x.md\r\n\r\nb.md\ty/z.md\r\n", "old,new\na.md,x.md\nb.md,y/z.md\n"]
)
def test_a_map_is_one_commit(world, table):
    world.vault.commit({"a.md": "[[b]]", "b.md": "[[a]]"})
    (world.path / "map").write_bytes(table.encode())
    rename(world, "--map", str(world.path / "map"))
    assert world.vault.contents() == {"x.md": b"[[z]]", "y/z.md": b"[[x]]"}
    assert world.vault.git("rev-list", "--count", "HEAD") == "2"


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("a.md -> x.md\nb.md -> X.md", "would get that name too"),
        ("a.md -> x.md\na.md -> y.md", "two new names"),
        ("a.md -> b.md\nb.md -> a.md", "exists already"),
        ("a.md -> x.md\nb.md y.md", "map:2"),
    ],
)
def test_a_bad_map_is_refused(world, table, cause):
    world.vault.commit({"a.md": "", "b.md": ""})
    (world.path / "map").write_text(table)
    assert cause in rename(world, "--map", str(world.path / "map"), exit_code=2).stderr
    assert set(world.vault.contents()) == {"a.md", "b.md"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"caf\xe9 [[Old]]", "UTF-8"),
        (b'---\na: "[[Old]]"\na: 2\n---\n', "appears twice"),
        (b"<<<<<<< a\n[[Old]]\n=======\n>>>>>>> b\n", "conflict"),
        (b"[[Old]]" + b" " * 11_000_000, "10 MiB"),
    ],
    ids=["latin-1", "bad frontmatter", "conflict", "huge"],
)
def test_a_link_that_cannot_be_rewritten_stops_the_rename_and_no_other(world, content, cause):
    world.vault.commit({"Old.md": "", "Other.md": "", "s.md": content})
    assert cause in rename(world, "Old.md", "New.md", exit_code=2).stderr
    rename(world, "Other.md", "Another.md")
    assert world.vault.contents() == {"Old.md": b"", "Another.md": b"", "s.md": content}


def test_symbolic_links_are_written_through_and_never_moved(world):
    world.vault.write({"Old.md": "", "real.md": "[[Old]]"})
    (world.vault.path / "twin.md").symlink_to("real.md")
    world.vault.commit()
    rename(world, "Old.md", "New.md")
    assert (world.vault.path / "twin.md").is_symlink() and world.vault.read("twin.md") == "[[New]]"
    for name in ("real.md", "twin.md"):
        assert "symbolic link" in rename(world, name, "x/y.md", exit_code=2).stderr


@pytest.mark.parametrize("names", [("Old.md", "inner/Old.md"), ("inner/Own.md", "Own.md")])
def test_no_note_passes_to_or_from_a_repository_inside_the_vault(world, names):
    Folder(world.vault.path / "inner").init().commit({"Own.md": ""})
    head = world.vault.commit({"Old.md": ""})
    assert "one git repository to another" in rename(world, *names, exit_code=2).stderr
    assert world.vault.git("rev-parse", "HEAD") == head


def test_a_vault_without_git(tmp_path):
    world = World(tmp_path, vault=Folder(tmp_path / "plain"))
    world.vault.write({"Old.md": "", "s.md": "[[Old]]"})
    assert "not in a git repository" in rename(world, "Old", "New").stderr
    assert world.vault.contents() == {"New.md": b"", "s.md": b"[[New]]"}


@pytest.mark.parametrize(("old", "new"), [("a/Old.md", "a/OLD.md"), ("a", "A")])
def test_a_change_of_case_where_git_ignores_case(world, old, new):
    world.vault.commit({"a/Old.md": "Text", "s.md": "[[a/Old]]", "mine.md": ""})
    world.vault.git("config", "core.ignorecase", "true")
    world.vault.write({"mine.md": "edit"})
    world.vault.git("add", "mine.md")
    assert "mine.md" in rename(world, old, new, exit_code=2).stderr
    world.vault.git("restore", "--staged", "mine.md")
    rename(world, old, new)
    assert set(world.vault.git("ls-tree", "-r", "--name-only", "HEAD").split()) == set(world.vault.contents())
    assert "a/Old.md" not in world.vault.contents()
    assert world.vault.git("status", "--porcelain") == "M mine.md"
