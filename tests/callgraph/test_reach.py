import pytest

from tests.world import Folder, note

TOTAL = "<Cart as Priced>::total"


def test_callers_come_through_the_trait_with_the_calls_left_unresolved(ask):
    assert ask.run("callers", "Cart::total").stdout == (
        f"{TOTAL}  method, src/cart.rs:7\n\n"
        "Callers (1)\n"
        "  src/till.rs:4  ring  [through Priced::total] goods.total()\n\n"
        "Unresolved calls of something named `total`, which may be this (1)\n"
        "  src/till.rs:8  guess  elsewhere::fetch().total();\n\n"
        "1 call left unresolved in code. "
        "Code with no callers here may still be used.\n"
    )


def test_callers_of_a_declaration_a_type_and_a_recursive_function(ask):
    assert ask.names("implementations", "callers", "total") == [TOTAL, "<Gift as Priced>::total"]
    assert ask.names("callers", "callers", "Priced") == ["ring"]
    assert ask.names("callers", "callers", "round_down") == [TOTAL, "round_down", "rounds"]
    assert ask.names("callers", "callers", "total", "--depth", "2") == ["ring", "main", "checks::rings"]


def test_callees(ask):
    found = ask.json("callees", "main", "--depth", "0")["callees"]
    assert [(row["symbol"], row["depth"], row["implementations"]) for row in found] == [
        ("ring", 1, 0),
        ("Priced::total", 2, 2),
    ]
    assert "total" in [row["called"] for row in ask.json("callees", "guess")["unresolved_calls"]]


def test_impact_goes_up_through_a_trait_and_not_down_to_its_other_implementations(ask):
    found = ask.json("impact", "round_down")
    assert [(row["symbol"], row["depth"]) for row in found["dependents"]] == [
        (TOTAL, 1),
        ("ring", 2),
        ("main", 3),
    ]
    assert [row["symbol"] for row in found["tests"]] == ["rounds", "checks::rings"]
    assert "<Gift as Priced>::total" in ask.names("dependents", "impact", "Priced::total")
    capped = ask.json("impact", "round_down", "--limit", "1")
    assert (len(capped["dependents"]), capped["omitted"], capped["omitted_tests"]) == (1, 2, 1)


def test_impact_follows_imports_of_a_value_and_foreign_keys(ask, world):
    sql = "CREATE TABLE a (id int);\nCREATE TABLE b (a_id int REFERENCES a (id));\n"
    world.code.write({"a.py": "LIMIT = 1\n", "b.py": "from a import LIMIT\n", "db.sql": sql})
    assert ask.names("dependents", "impact", "LIMIT") == ["b.py"]
    assert ask.names("dependents", "impact", "db.sql::a") == ["b.a_id"]


def test_impact_reaches_notes_by_anchor_and_by_mention(ask, world):
    world.vault.commit(
        {
            "Ring.md": note("src/till.rs::ring"),
            "Cents.md": "# Cents\n\n`round_down` drops whole euros.\n",
            "Gift.md": note("src/cart.rs::Gift"),
            "Old.md": note("src/money.rs::round_down", status="archived"),
        }
    )
    found = world.json("code", "impact", "round_down")["notes"]
    assert [(row["path"], row["relation"], row["depth"], row["line"]) for row in found] == [
        ("Cents.md", "mentions", 0, 3),
        ("Ring.md", "anchors", 2, None),
    ]
    assert (
        "Cents.md:3  round_down  `round_down` drops whole euros."
        in world.run("code", "impact", "money.rs").stdout
    )


@pytest.mark.parametrize(
    "name",
    ["ring", "till::ring", "till.rs::ring", "src/till.rs::ring", "till.rs:4", "code:src/till.rs::ring"],
)
def test_ways_to_name_a_symbol(ask, name):
    assert ask.json("callers", name)["node"]["id"] == "code:src/till.rs::ring"


def test_a_name_that_fits_several_or_none(ask, world):
    world.code.write({"src/bell.rs": "pub fn ring() {}\n"})
    assert (
        "Give one of:\n  src/till.rs::ring\n  src/bell.rs::ring"
        in ask.run("callers", "ring", exit_code=2).stderr
    )
    assert "nearest are:\n  src/money.rs::round_down" in ask.run("callers", "rond_down", exit_code=2).stderr
    assert "is a folder" in ask.run("impact", "src/", exit_code=2).stderr
    for name in ("", "::", "a\nb", "../../x.rs", "till.rs::nope", "x" * 5000, "-.-"):
        assert "has no symbol or file" in ask.run("callers", "--", name, exit_code=2).stderr


def test_a_name_is_found_in_the_other_repos(ask, world, monkeypatch):
    Folder(world.path / "repos" / "other").init().commit({"a.py": "def ring(): ...\ndef only_here(): ...\n"})
    assert world.json("code", "callers", "ring")["repo"] == "code"
    assert world.json("code", "callers", "only_here")["repo"] == "other"
    monkeypatch.chdir(world.vault.path)
    assert world.json("code", "callers", "round_down")["repo"] == "code"
    assert "code:ring\n  other:ring" in world.run("code", "callers", "ring", exit_code=2).stderr
    assert "--repo" in world.run("code", "overview", exit_code=2).stderr


@pytest.mark.parametrize(
    ("text", "first", "match"),
    [
        ("RoundDown", "round_down", "exact"),
        ("round", "round_down", "prefix"),
        ("down", "round_down", "substring"),
        ("Priced.total", "Priced::total", "exact"),
        ("down round", "round_down", "fuzzy"),
        ("roudo", "round_down", "fuzzy"),
        ("round_dwon", "round_down", "fuzzy"),
        ("money.rs", None, "exact"),
    ],
)
def test_find(ask, text, first, match):
    found = ask.json("find", text)["matches"][0]
    assert (found["symbol"], found["match"]) == (first, match)


def test_find_by_kind_and_in_vain(ask):
    assert ask.names("matches", "find", "cart", "--kind", "type") == ["Cart"]
    assert "No symbol or file" in ask.run("find", "zebra").stdout


def test_config_keys_and_foreign_keys(ask, world):
    schema = "CREATE TABLE users (id int);\nCREATE TABLE orders (user_id int REFERENCES users (id));\n"
    world.code.write({"schema.sql": schema, "conf.yaml": "server:\n  Timeout_Secs: 30\n  port: 80\n"})
    assert ask.names("matches", "find", "timeout") == ["server.Timeout_Secs"]
    for name in ("conf.yaml::server.port", "server.port"):
        assert ask.json("impact", name)["node"]["id"] == "code:conf.yaml::server.port"
    assert "orders.user_id  references users.id" in ask.run("callers", "users").stdout
    assert ask.names("callees", "callees", "orders") == ["users.id"]
