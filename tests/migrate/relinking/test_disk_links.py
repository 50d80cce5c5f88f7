import pytest

from tests.world import Folder, World


@pytest.fixture
def inside(tmp_path):
    """A vault that is the folder `docs` of its repo."""
    repo = Folder(tmp_path / "repos" / "code").init()
    repo.write({"README.md": "", "src/a b.rs": "", "docs/README.md": "", "docs/.tools/run.sh": ""})
    repo.write({"docs/pics/a.png": "", "docs/other.md": ""})
    return World(tmp_path, Folder(repo.path / "docs"), repo)


def renamed(world, text, old, new, source="a/n.md"):
    world.vault.commit({source: text})
    world.run("migrate", "rename", old, new, "--apply")
    return world.vault.read(new if old == source else source)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[t](../../src/a%20b.rs#L3)", "[t](../src/a%20b.rs#L3)"),
        ("![t](<../../src/a b.rs> 'title')", "![t](<../src/a b.rs> 'title')"),
        ("[t](../../src/)", "[t](../src/)"),
        ("[t](../../../elsewhere/x%26y%C2%A0z.md?raw=1)", None),
        ("[t](../../README.md) [t](../README.md)", "[t](../README.md) [t](./README.md)"),
        ("[[../../src/x.rs]]", "[[../src/x.rs]]"),
        ("[t](../.tools/run.sh) [t](../pics/)", "[t](.tools/run.sh) [t](pics/)"),
        ("[t](../../docs/other.md)", "[t](other.md)"),
        ('---\nsee: "[t](../../README.md)"\n---\n', '---\nsee: "[t](../README.md)"\n---\n'),
        ("[t](../gone.md) [t](/src/x.rs)", "[t](../gone.md) [t](/src/x.rs)"),
    ],
)
def test_a_moved_note_leads_to_the_same_places(inside, before, after):
    assert renamed(inside, before, "a/n.md", "n.md") == (after or before.replace("../", "", 1))


@pytest.mark.parametrize(
    ("old", "new", "after"),
    [
        ("README.md", "Start.md", "[t](../../README.md) [t](../../docs/other.md) [t](../pics/)"),
        ("other.md", "more.md", "[t](../../README.md) [t](../more.md) [t](../pics/)"),
        ("pics", "images", "[t](../../README.md) [t](../../docs/other.md) [t](../images/)"),
    ],
)
def test_a_link_follows_the_place_that_it_means(inside, old, new, after):
    assert renamed(inside, "[t](../../README.md) [t](../../docs/other.md) [t](../pics/)", old, new) == after


@pytest.mark.parametrize("space", ["\xa0", "\u202f"])
@pytest.mark.parametrize("new", ["Shot.png", "9 AM.png"])
def test_a_no_break_space_in_a_name_is_a_space(world, space, new):
    world.vault.write({f"9{space}AM.png": "x"})
    text = f"![[9 AM.png]] ![[9{space}AM.png]] ![](9%20AM.png)"
    after = renamed(world, text, f"9{space}AM.png", new)
    assert after == (text if " " in new else "![[Shot.png]] ![[Shot.png]] ![](Shot.png)")
    assert world.vault.read(new) == "x"
    assert world.json("hygiene")["unresolved"] == []


@pytest.mark.parametrize(("new", "up"), [("n.md", "../"), ("b/n.md", "../../"), ("b/c/n.md", "../../../")])
def test_html_and_definitions_keep_their_way_out(inside, new, up):
    quoted = '`<img src="../../x">`\n\n```\n[c]: ../../x\n```\n'
    text = '<img src="{0}a.png">\n\n[r]: {0}README.md#top\n[s]: <{0}src/a b.rs> "t"\n\n' + quoted
    assert renamed(inside, text.format("../../"), "a/n.md", new) == text.format(up)


def test_html_and_definitions_within_the_vault_are_named(inside):
    text = '<img src="../pics/a.png">\n\n[gone]: ../gone.md\n[web]: https://x.test/n.md\n'
    inside.vault.commit({"a/n.md": text, "other.md": "[n]: a/n.md\n[r]: README.md\n"})
    output = inside.run("migrate", "rename", "a/n.md", "n.md", "--apply").output
    assert "Update them:\n  a/n.md:1: `../pics/a.png`\n  other.md:1: `a/n.md`\n" in output
    assert "gone.md" not in output and "README" not in output and inside.vault.read("n.md") == text
