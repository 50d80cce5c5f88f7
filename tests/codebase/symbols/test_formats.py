"""Keys, tables and columns as anchors. Their outlines and fingerprints are among the language cases."""

import json

import pytest

from stilltrue.cache import Cache
from stilltrue.codebase.foreign_keys import foreign_keys
from stilltrue.codebase.repos.snapshot import WorkingTree
from stilltrue.codebase.symbols import formats
from stilltrue.codebase.symbols.parsing import parse_format
from stilltrue.codebase.symbols.sources import Sources
from stilltrue.codebase.symbols.spelling import resolve
from stilltrue.git.process import Git
from tests.review.scene import refs
from tests.world import note

CARGO = '[package]\nversion = "1"\n\n[features]\ntls = ["rustls"]\nzip = false\n'
YAML = "jobs:\n  a.b:\n    steps:\n      - image: x\n  /v1/users: {200: ok}\n"
SQL = 'create table public.Users (id int, "E Mail" text); create table b (id int);'


def pinned(world, symbol, files=None):
    files = files or {"Cargo.toml": CARGO}
    world.code.commit(files)
    world.vault.commit({"a.md": note({"path": next(iter(files)), "symbol": json.dumps(symbol)})})
    world.run("reconcile")


def verdict(world, files):
    world.code.commit(files)
    [ref] = refs(world)
    return ref["verdict"], ref["new_path"], ref["new_symbol"]


@pytest.mark.parametrize(
    ("path", "source", "spelling", "expected"),
    [
        ("a.toml", CARGO, "tls", ["features.tls"]),
        ("a.toml", CARGO, "[features]", ["features"]),
        ("a.toml", CARGO, "features::tls", ["features.tls"]),
        ("a.toml", CARGO, "package.tls", []),
        ("a.yml", YAML, "jobs.a.b", ['jobs."a.b"']),
        ("a.yml", YAML, "steps.0.image", ['jobs."a.b".steps[0].image']),
        ("a.yml", YAML, "steps.image", ['jobs."a.b".steps[0].image']),
        ("a.yml", YAML, "/v1/users.200", ["jobs./v1/users.200"]),
        ("a.sql", SQL, "TABLE users", ["public.Users"]),
        ("a.sql", SQL, "users.e mail", ['public.Users."E Mail"']),
        ("a.sql", SQL, "public.b", ["b"]),
        ("a.sql", SQL, "id", ["public.Users.id", "b.id"]),
    ],
)
def test_spellings(path, source, spelling, expected):
    symbols = parse_format(path, source.encode()).outline.symbols
    assert [symbol.name for symbol in resolve(spelling, path, symbols)] == expected


@pytest.mark.parametrize(
    ("path", "source", "cause"),
    [
        ("a.toml", "a = 1\nb = [\n", "line 2 is not valid TOML"),
        ("a.toml", "a = 1\na = 2\n", "a second time"),
        ("a.toml", "a = " + "[" * 5000, "100 deep"),
        ("a.json", '{"a": 1\n<<<<<<< HEAD\n}', "line 2 is not valid JSON"),
        ("a.json", "[" * 5000, "100 deep"),
        ("a.yaml", "a: 1\n b: 2", "line 2 is not valid YAML"),
        ("a.yaml", "a: &a [*a]", "alias of nothing"),
        ("a.yaml", "[" * 200 + "]" * 200, "100 deep"),
        (
            "a.yaml",
            "a0: &a0 1\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "100,000",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_cannot_be_read_says_why(path, source, cause):
    assert cause in parse_format(path, source.encode()).outline.fault


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"Cargo.toml": "features = { zip = true, tls = [\n'rustls',\n] }"}, ("ok", None, None)),
        ({"Cargo.toml": CARGO.replace("rustls", "openssl")}, ("code_changed", None, None)),
        ({"Cargo.toml": CARGO.replace("tls =", "https =")}, ("renamed", None, "features.https")),
        ({"Cargo.toml": None, "core/Cargo.toml": CARGO}, ("moved", "core/Cargo.toml", "features.tls")),
        ({"Cargo.toml": "[features]", "other/Cargo.toml": CARGO}, ("symbol_missing", None, None)),
        ({"Cargo.toml": CARGO + "=======\n"}, ("unchecked", None, None)),
    ],
)
def test_verdicts_on_a_key(world, files, expected):
    pinned(world, "features.tls")
    assert verdict(world, files) == expected


def test_a_table_may_change_its_case_or_its_file(world):
    pinned(world, "b.id", {"a.sql": SQL})
    assert verdict(world, {"a.sql": SQL.upper()}) == ("ok", None, None)
    assert verdict(world, {"a.sql": "", "b.sql": SQL.upper().replace("B (ID", "b (id")})[:2] == (
        "moved",
        "b.sql",
    )


@pytest.mark.parametrize(("symbol", "elsewhere"), [("features.tls", "ok"), ("the TLS part", "code_changed")])
def test_a_pin_of_the_whole_file_from_before_keys_were_read(world, monkeypatch, symbol, elsewhere):
    with monkeypatch.context() as earlier:
        earlier.setattr(formats, "_READERS", {})
        pinned(world, symbol)
    assert verdict(world, {})[0] == "ok"
    assert verdict(world, {"Cargo.toml": CARGO.replace('"1"', '"2"')})[0] == elsewhere
    assert verdict(world, {"Cargo.toml": CARGO.replace("rustls", "openssl")})[0] == "code_changed"
    world.run("reconcile")
    world.run("accept", "a.md")
    assert verdict(world, {})[0] == "ok"


@pytest.mark.parametrize(
    ("symbol", "files", "cause"),
    [
        ("drain", {"Queue.kt": "fun drain() {}"}, "no grammar reads it"),
        ("rustls", None, "`rustls` names nothing in it"),
        ("image", {"chart.yaml": "{{- if a }}\nimage: b\n"}, "is not valid YAML"),
    ],
)
def test_a_symbol_that_narrows_nothing_is_warned_of(world, symbol, files, cause):
    pinned(world, symbol, files)
    [ref] = refs(world)
    assert ref["verdict"] == "ok"
    assert cause in ref["detail"]
    assert "is watched" in world.run("check").stderr


def test_a_key_that_never_was_is_missing(world):
    pinned(world, "features.tlss")
    assert refs(world)[0]["detail"] == "not found; perhaps Cargo.toml::features.tls"


@pytest.mark.parametrize("reference", ["Cargo.toml::tls", "features.tls", "code:Cargo.toml::tls"])
def test_anchor_and_notes_for(world, reference):
    world.code.commit({"Cargo.toml": CARGO})
    world.vault.commit({"a.md": note()})
    assert world.json("anchor", "a.md", reference)["anchor"]["symbol"] == "features.tls"
    assert len(world.json("notes-for", "code:Cargo.toml::features")["notes"]) == 1
    assert not world.json("notes-for", "code:Cargo.toml::package")["notes"]


def test_foreign_keys(world):
    users = "create table users (id int, org int);"
    world.code.commit(
        {
            "a/1.sql": users,
            "b/1.sql": users,
            "a/2.sql": "create table orders (buyer int references users, a int, b int,"
            " constraint c foreign key (a, b) references public.users (id, org));",
            "a/3.sql": "alter table users add foreign key (org) references orders (a);",
            "c/1.sql": "create table torn (user_id int references users (id));",
        }
    )
    edges = foreign_keys("code", WorkingTree(Git(world.code.path), Sources(Cache()), bytes))
    assert [f"{source} {target}".replace("code:", "") for source, _, target in edges] == [
        "a/2.sql::orders.a a/1.sql::users.id",
        "a/2.sql::orders.b a/1.sql::users.org",
        "a/2.sql::orders.buyer a/1.sql::users",
        "a/3.sql::users.org a/2.sql::orders.a",
    ]


@pytest.mark.parametrize(
    ("path", "symbol", "text"), [("a.py", "f", "def f(): 1"), ("a.json", "f", '{"f": 1}')]
)
def test_an_lfs_pointer_is_not_read_as_the_file(world, path, symbol, text):
    pinned(world, symbol, {path: text})
    world.code.commit({path: f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"})
    [ref] = refs(world)
    assert ref["verdict"] == "unchecked"
    assert "LFS pointer" in ref["detail"]


def test_a_nul_byte_in_source_hides_no_diff(world):
    source = 'const gap = "\0"\nfunction f() { return 1 }\n'
    pinned(world, "f", {"a.js": source})
    world.code.commit({"a.js": source.replace("1", "27")})
    assert "return 27" in world.run("diff", "a.md", exit_code=None).stdout
