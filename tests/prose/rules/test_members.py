from tests.prose.story import fixed_lines

RUST = """\
pub enum Backend {
    #[serde(rename_all = "snake_case", alias = "a,b")]
    Sqlite { path: String, wal: bool },
    Postgres(Url, u16), // the usual, one
    Redis,
%s}
"""
GO = "package a\n\nconst (\n\tSmall Size = iota\n\tWide\n\tTall\n%s)\n"
BEFORE = {
    **{f"jobs/{name}.sh": f"echo {name}\n" for name in "abc"},
    "a.go": GO % "",
    "a.rs": RUST % "",
    "b.ts": "type Shade = 'light' | 'dark' | 'dim' | 'auto';\nconst GLAZES = ['ash', 'tin', 'salt'];\n",
    "c.py": "class LogLevel(str, Enum):\n    LOW = 1\n    MID = 2\n\n    HIGH = 3\n",
    "cli.py": 'add_parser("fire")\nadd_parser("load")\nadd_parser("trim")\n',
}
AFTER = {
    "jobs/d.sh": "echo d\n",
    "a.go": GO % "\tHuge\n",
    "a.rs": RUST % "    InMemory,\n",
    "b.ts": "type Shade = 'light' | 'dark' | 'auto';\nconst GLAZES = ['ash', 'tin', 'salt', 'lead'];\n",
    "c.py": BEFORE["c.py"] + "    TOP = 4\n",
    "cli.py": BEFORE["cli.py"] + 'add_parser("cool")\n',
}


def test_a_list_or_count_that_was_whole_is_doubted(world):
    fixes = {
        "Three: `sqlite`, `postgres` or `redis`.": "Four: `sqlite`, `postgres`, `redis` or `in_memory`.",
        "`Backend` has 3 variants.": None,
        "```yaml\nshade: dim  # light | dark | dim | auto\n```": "shade: dim  # light | dark | auto",
        "- `ash`: grey\n  - and rough\n- `tin`: white\n- `salt`: orange": None,
        "There are three log levels.": None,
        "| Level | Use |\n|---|---|\n| `low` | a |\n| `mid` | b |\n| `high` | c |": None,
        "- Sqlite\n- Postgres\n- Redis\n\nThat is all.": None,
        "The sizes are `Small`, `Wide` and `Tall`.": "The sizes are `Small`, `Wide`, `Tall` and `Huge`.",
        "`jobs/` has 3 job files.": None,
        "```\njobs/   # 3 jobs\n├── a.sh\n```": None,
        "It has 3 subcommands.": None,
        "All three commands print JSON.": None,
        "The sizes `Small`, `Wide` and `Tall` fit a door.": None,
        "`gate`: `Small`, `Wide` or `Tall`": None,
        "Doors come in (Small, Wide, Tall).": None,
        "Pick a size (Small, Wide, Tall).": "Pick a size (Small, Wide, Tall, Huge).",
        "Run `fire`, `load` and `trim`.": "Run `fire`, `load`, `trim` and `cool`.",
    }
    after = AFTER | {"a.rs": AFTER["a.rs"] + 'const IN_MEMORY: &str = "in_memory";\n'}
    assert fixed_lines(world, BEFORE, fixes, after, "members", "\r\n") == fixes


def test_a_list_takes_no_spelling_that_the_code_lacks_and_at_most_three_members(world):
    fixes = dict.fromkeys(
        ["Use `sqlite`, `postgres` or `redis`.", "The sizes are `Small`, `Wide` and `Tall`."]
    )
    after = AFTER | {"a.go": GO % "\tHuge\n\tTiny\n\tFlat\n\tDeep\n"}
    assert fixed_lines(world, BEFORE, fixes, after, "members") == fixes


def test_a_list_or_count_that_was_never_whole_raises_no_doubt(world):
    passages = [
        "Stores such as `sqlite`, `postgres` or `redis`.",
        "Shades: `light`, `dark` and `dim`.",
        "It has 5 backends, and at least 3 glazes.",
        "It tries 3 servers.",
        "`jobs/` runs on 3 servers, and `jobs/` has over 3 files.",
        "`jobs/` has 5 files.",
        "Use `ash`, `tin` or `salt`. There is also `lead`.",
    ]
    assert fixed_lines(world, BEFORE, passages, AFTER, "members") == {}


def test_a_list_takes_several_members_only_if_it_names_its_type(world):
    fixes = {
        "The sizes are `Small`, `Wide` and `Tall`.": None,
        "`Size` is `Small`, `Wide` or `Tall`.": "`Size` is `Small`, `Wide`, `Tall`, `Huge` or `Tiny`.",
    }
    after = AFTER | {"a.go": GO % "\tHuge\n\tTiny\n"}
    assert fixed_lines(world, BEFORE, fixes, after, "members") == fixes


def test_a_new_member_that_only_our_callout_names_clears_no_mark(world):
    filler = "So much for the doors. " * 40
    notes = {"Near.md": "", "Far.md": f"{filler}\n\n"}
    text = "---\nrepo: code\n---\n{}The sizes are `Small`, `Wide` and `Tall`.\n"
    world.code.commit(BEFORE, day="2025-01-01")
    world.vault.commit({path: text.format(lead) for path, lead in notes.items()}, day="2025-01-10")
    world.code.commit(AFTER, day="2025-02-01")
    world.run("reconcile")
    world.code.commit({"a.go": AFTER["a.go"] + "\nvar last = Small\n"})
    world.run("reconcile")
    assert [world.vault.properties(path).get("status") for path in notes] == ["stale", "stale"]
