"""One change that several rules read is told once, and accepted once."""

from stilltrue.prose.doubt import doubt_id, joined_facts
from tests.prose.story import doubts, kinds, tell

ENUM = "pub enum StoreKind {{\n    Sqlite,\n    Postgres,\n    Redis,\n{}}}\n"
WAIT = 'WAIT_SECONDS = int(\n    os.getenv("WAIT_SECONDS", str({}))\n)\n'
DRAIN = "def drain(queue):\n    queue.flush_pending(limit=10)\n    return queue.count_left()\n"
BEFORE = {
    "a.rs": ENUM.format(""),
    "b.rs": "pub enum Glaze {\n    WoodAsh,\n    TinWhite,\n    SaltPeel,\n    RawLead,\n}\n",
    "v.ts": "export const SDK_VERSION = '2.32.1';\n",
    "w.py": WAIT.format(3600),
    "q.py": DRAIN + "\n\ndef flush_pending(limit):\n    pass\n",
}
AFTER = {
    "a.rs": ENUM.format("    Memory,\n"),
    "b.rs": BEFORE["b.rs"].replace("    RawLead,\n", ""),
    "v.ts": "export const SDK_VERSION = '3.6.0';\n",
    "w.py": WAIT.format(86400),
    "q.py": DRAIN.replace("flush_pending(limit=10)", "close()"),
}
STORES = "`StoreKind` says where rows are kept.\nIt is `Sqlite`, `Postgres` or `Redis`.\n"
TEXT = f"""\
{STORES}
- `WoodAsh`
- `TinWhite`
- `SaltPeel`
- `RawLead`

`SDK_VERSION` is "2.32.1".

```python
{DRAIN}```
"""
# As release 0.3 names the doubts that it has about that text.
OLD_IDS = [
    doubt_id("detail", "StoreKind members"),
    doubt_id("gone", "RawLead"),
    doubt_id("value", "SDK_VERSION 2.32"),
    doubt_id("quote", "queue.flush_pending(limit=10)"),
]


def test_a_changed_value_or_list_is_no_detail_too(world):
    text = f"---\nrepo: code\n---\n| `WAIT_SECONDS` | The pause | `3600` (1 hour) |\n\n{STORES}"
    tell(world, BEFORE, text, AFTER)
    assert [kind for kind, *_ in kinds(world)] == ["value", "members"]


def test_what_was_accepted_under_another_kind_stays_so_until_the_code_changes_again(world):
    dismissed = ", ".join(f"v1:{each}" for each in OLD_IDS)
    tell(world, BEFORE, f"---\nrepo: code\ndismissed: [{dismissed}]\n---\n{TEXT}", AFTER)
    assert doubts(world) == []
    world.run("reconcile")
    assert doubts(world) == []
    assert "stale_reason" not in world.vault.properties("Note.md")
    world.code.commit({"a.rs": ENUM.format("    Memory,\n    Disk,\n")})
    assert [each["now"] for each in doubts(world)] == ["`StoreKind` now also has `Memory`, `Disk`"]


def test_a_list_or_a_version_hides_no_other_change_on_its_line(world):
    text = (
        "`MAX_ROWS` is 3. A `StoreKind` is `Sqlite`, `Postgres` or `Redis`.\n\n"
        "`SDK_VERSION` is 2.32.1, and `signUrl` signs.\n"
    )
    more = {"a.rs": "const MAX_ROWS: u32 = {};\n", "v.ts": "export function signUrl() {}\n"}
    before = {"a.rs": BEFORE["a.rs"] + more["a.rs"].format(3), "v.ts": BEFORE["v.ts"] + more["v.ts"]}
    after = {"a.rs": AFTER["a.rs"] + more["a.rs"].format(7), "v.ts": AFTER["v.ts"]}
    tell(world, before, f"---\nrepo: code\n---\n{text}", after)
    assert [kind for kind, *_ in kinds(world)] == ["value", "members", "version", "gone"]


def test_only_names_that_are_gone_from_one_place_share_a_clause():
    facts = ["`a` is gone from `x.py`", "`b` is gone from `y.py`", "`N` is now 2", "`c` is gone from `x.py`"]
    assert joined_facts([*facts, facts[0]]) == ["`a`, `c` are gone from `x.py`", *facts[1:3]]


def test_a_tick_on_a_new_name_or_path_does_not_accept_what_becomes_of_it_later(world):
    def code(name, part):
        return f"def {name}(queue):\n" + "".join(f"    queue.{part}_{at}({at})\n" for at in range(9))

    def version(number):
        files = {f"src/{part}{number}.py": code(f"use_{part}", part) for part in ("net", "log", "cut")}
        files |= {f"{part}.py": code(f"{part}_all{number}", part) for part in ("drain", "fill", "keep")}
        files["Makefile"] = f"smoke{number}:\n\tpytest tests/smoke --quiet --exitfirst\n"
        return files | {"Cargo.toml": f'[package]\nname = "code"\nversion = "1.{number}.0"\n'}

    spans = "src/net1.py", "src/log1.py", "src/cut1.py", "drain_all1", "fill_all1", "keep_all1", "make smoke1"
    text = "".join(f"Use `{each}`.\n\n" for each in (*spans, "cargo install code@1.1.0"))
    tell(world, version(1), f"---\nrepo: code\n---\n{text}", dict.fromkeys(version(1)) | version(2))
    assert len(doubts(world)) == 8
    world.run("reconcile")
    world.vault.edit("Note.md", "still_true: false", "still_true: true")
    world.run("reconcile")
    assert doubts(world) == []
    later = {
        path: text for path, text in version(3).items() if path in ("src/net3.py", "drain.py", "Cargo.toml")
    }
    world.code.commit(later | {"src/net2.py": None, "src/log2.py": None, "fill.py": "", "Makefile": "all:\n"})
    assert [each["now"] for each in doubts(world)] == [
        "`src/net1.py` is now `src/net3.py`",
        "`src/log1.py` is gone",
        "`drain_all1` is now `drain_all3`",
        "`fill_all1` is gone from the code",
        "the make target `smoke1` is no longer declared in `Makefile`",
        "the version in `Cargo.toml` is now 1.3.0, not 1.1.0",
    ]
