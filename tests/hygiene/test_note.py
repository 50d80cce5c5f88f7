import pytest
from hypothesis import given
from hypothesis import strategies as st

from stilltrue.cache import Cache
from stilltrue.hygiene.note import plan_hygiene_note
from stilltrue.hygiene.region import region, replace_region
from stilltrue.obsidian.connection import Backend, connect
from stilltrue.vault.body import prose
from stilltrue.vault.links.outgoing import note_links
from stilltrue.vault.note import parse_note
from stilltrue.vault.vault import HYGIENE_NOTE, Vault
from tests.world import note

FILES = {
    "Home.md": "[[Ghost]] [[Async runtme]] [[a/LOG#Gone]] [[LOG]] [[Lost]] [[Vault hygiene]]\n",
    "Async runtime.md": note(type="novel", anchor_problem='"`drain` is ambiguous: [[a]] #tag <b>"'),
    "a/LOG.md": "",
    "b/LOG.md": "",
    "Cafe\u0301 ``[[x]] %%.md": "",
    "Stale notes.base": "views: []\n",
}


@pytest.fixture
def vault(world):
    world.vault.commit(FILES | {"Lost.md": "lost"})
    world.vault.commit({"Lost.md": None}, message="Drop [[Lost]] #tag `x`")
    return world.vault


def plan(folder, backend=None):
    return plan_hygiene_note(Vault(folder.path, Cache()), backend or Backend())


def write(folder, **arguments):
    change = plan(folder, **arguments)
    folder.write({change.path: change.new})
    return change.new.decode()


def test_the_note(vault):
    text = write(vault)
    assert vault.properties(HYGIENE_NOTE) == {"publish": False, "draft": True}
    assert text.index("| Unresolved links | 3 |") < text.index("## ")
    for line in (
        "- `Async runtme` in `Home.md`. Likely `Async runtime.md`",
        "- `a/LOG#Gone` in `Home.md`",
        "    - `LOG` in `Home.md` opens `a/LOG.md`",
        "    - `Lost.md`, linked from `Home.md`",
        "- `Async runtime.md`: `` `drain` is ambiguous: [[a]] #tag <b> ``",
        "- `unknown-type`: 1 in `Async runtime.md`",
    ):
        assert line in text.splitlines()
    assert "git restore --source" in text
    assert "Vault hygiene" not in text


def test_it_changes_no_graph_and_is_written_once(world, vault):
    vault.edit("Home.md", " [[Vault hygiene]]", "")
    vault.commit()
    before = world.json("hygiene")
    written = parse_note(HYGIENE_NOTE, write(vault).encode())
    assert [link.target for link in note_links(written)] == ["Stale notes.base"]
    assert "#tag" not in prose(written)
    assert world.json("hygiene") == before
    assert plan(vault) is None


def test_a_link_to_it_needs_no_second_write(vault):
    write(vault)
    assert plan(vault) is None


def test_it_embeds_no_base_that_is_not_there(vault):
    vault.commit({"Stale notes.base": None})
    assert "![[" not in write(vault)


def test_marks_that_shift_lines_change_nothing(vault):
    write(vault)
    marks = note(status="stale", verified="2026-01-01", body="> [!warning|stilltrue]\n> Changed.\n\n")
    vault.commit({"Home.md": marks + FILES["Home.md"]})
    assert plan(vault) is None


def test_every_clone_writes_the_same_bytes(vault, tmp_path, monkeypatch):
    vault.commit({".gitignore": "private/\n"})
    ours = plan(vault).new
    other = vault.clone(tmp_path / "elsewhere" / "Notes")
    other.git("config", "core.abbrev", "20")
    other.git("config", "log.date", "relative")
    other.write({"private/Diary.md": "[[Secret]] [[b/LOG]]"})
    name = next(name for name in FILES if name.startswith("Caf"))
    (other.path / name).rename(other.path / name.replace("e\u0301", "\xe9"))
    monkeypatch.setenv("TZ", "Pacific/Kiritimati")
    assert plan(other).new == ours


def test_the_app_gives_a_second_opinion_and_no_byte(vault, app):
    backend = connect(app.root)
    assert plan(vault, backend) == plan(vault)
    assert "doctor --compare" in backend.warnings[0]


def test_a_shallow_clone_does_not_drop_the_deletions(vault, tmp_path):
    write(vault)
    vault.commit()
    backend = Backend()
    assert plan(vault.clone(tmp_path / "shallow", "--depth=1"), backend) is None
    assert "--unshallow" in backend.warnings[0]


@pytest.mark.parametrize("path", [HYGIENE_NOTE, "vault Hygiene.md", "mine/Vault hygiene.md"])
def test_a_note_of_the_users_keeps_its_name_and_its_links(vault, path):
    vault.write({path: "How I keep my vault clean.\n"})
    backend = Backend()
    assert plan(vault, backend) is None
    assert "Rename" in backend.warnings[0]


def test_it_stays_where_the_user_moves_it(vault):
    vault.write({"meta/Vault hygiene.md": plan(vault).new})
    assert plan(vault) is None
    vault.commit({"New.md": ""})
    assert plan(vault).path == "meta/Vault hygiene.md"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_what_a_person_adds_is_kept(vault, line_end):
    text = write(vault).replace("draft: true\n---\n", "draft: true\npermalink: x\n---\nAbove.\n") + "Below.\n"
    text = text.replace("- `Ghost` in `Home.md`", "- `Ghost` in `Home.md` ask Sam\n- `Mine`")
    vault.write({HYGIENE_NOTE: text.replace("\n", line_end).encode()})
    assert plan(vault) is None
    vault.edit("Home.md", "[[Ghost]] [[Async runtme]]", "")
    vault.commit()
    new = write(vault)
    assert new.count("\n") == new.count(line_end)
    new = new.replace(line_end, "\n")
    assert new.startswith("---\npublish: false\ndraft: true\npermalink: x\n---\nAbove.\n")
    assert new.endswith("-->\nBelow.\n\n- `Ghost` in `Home.md` ask Sam\n- `Mine`\n")
    assert "runtme" not in new
    assert plan(vault) is None


@given(st.lists(st.tuples(st.integers(0, 99), st.sampled_from(["- a", "x", " y", "```", "-->", "é"]))))
def test_no_typed_line_is_lost(insertions):
    lines = region(["- a", "", "- b"]).split("\n")
    for place, line in insertions:
        lines.insert(place % (len(lines) + 1), line)
    new = replace_region("\n".join(lines), ["- c"]).split("\n")
    rest = [line for line in new if line and "stilltrue:" not in line]
    assert sorted(rest) == sorted(["- c", *(line for _, line in insertions)])


def test_a_conflict_is_left_for_a_person(vault):
    vault.write({HYGIENE_NOTE: write(vault).replace("## Orphans", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x")})
    backend = Backend()
    assert plan(vault, backend) is None
    assert "conflict" in backend.warnings[0]


@pytest.mark.long
def test_thousands_of_findings_stay_readable(world):
    world.vault.commit({f"p{n % 3}/n{n // 3}.md": f"[[g{n}]] [[h{n}]] [[n{n // 6}#x]]" for n in range(1200)})
    text = write(world.vault)
    assert "| Unresolved links | 2,400 |" in text
    assert "- and 2,350 more" in text
    assert text.count("\n") < 400
