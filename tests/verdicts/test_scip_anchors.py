import pytest

from stilltrue.codebase import languages
from tests.codebase.indexed import index_of, project, put_index
from tests.world import note

LIMITS = "src/limits.rs"
PACKAGE = "rust-analyzer cargo engine"


@pytest.fixture
def rust(world):
    world.code.commit(project("rust"))
    put_index(world.code, index_of("rust"))
    return world


def anchored(world, *refs):
    world.vault.commit({"N.md": note(*refs)})
    world.run("reconcile")


def stored(world):
    return world.vault.properties("N.md")["code_refs"][0]


def verdicts(world):
    return [ref["verdict"] for ref in world.json("check")["notes"][0]["refs"]]


def assert_others_change_nothing(world, name="rust"):
    """Machines with no index, an old one and a damaged one, and then this one again."""
    text, index = world.vault.read("N.md"), (world.code.path / "index.scip").read_bytes()
    for data, age in ((None, 0), (index_of(name), 3600), (b"damaged", -5), (index, -5)):
        put_index(world.code, data, age=age) if data else world.code.write({"index.scip": None})
        world.run("reconcile")
        assert world.vault.read("N.md") == text


def move_on(world):
    world.code.commit(project("rust_later"))
    put_index(world.code, index_of("rust_later"))


def test_the_string_is_stored_once_and_outlives_a_version_bump(rust):
    anchored(rust, "src/queue.rs::drain")
    assert stored(rust)["scip"] == f"{PACKAGE} 0.1.0 queue/impl#[Queue]drain()."
    move_on(rust)
    assert_others_change_nothing(rust)


def test_a_move_repairs_the_string(rust):
    anchored(rust, f"{LIMITS}::clamp")
    move_on(rust)
    rust.run("reconcile")
    assert (stored(rust)["path"], stored(rust)["scip"]) == ("src/sizes.rs", f"{PACKAGE} 0.2.0 sizes/clamp().")


def test_with_an_old_index_a_move_drops_it(rust):
    anchored(rust, f"{LIMITS}::clamp")
    rust.code.commit(project("rust_later"))
    rust.run("reconcile")
    assert (stored(rust)["path"], stored(rust).get("scip")) == ("src/sizes.rs", None)


def test_an_anchor_edited_by_hand_gets_its_new_symbols_string(rust):
    anchored(rust, "src/queue.rs::drain")
    rust.vault.edit("N.md", "symbol: drain", "symbol: Queue::flush")
    rust.run("reconcile")
    assert stored(rust)["scip"].endswith("impl#[Queue][Flush]flush().")


def test_the_life_of_a_symbol_that_a_macro_makes(rust):
    anchored(rust, f"{LIMITS}::batch_size")
    assert (verdicts(rust), stored(rust)["scip"]) == (["ok"], f"{PACKAGE} 0.1.0 limits/batch_size().")
    assert_others_change_nothing(rust)

    rust.code.edit(LIMITS, "100", "200")
    rust.code.commit(message="Double the batch")
    put_index(rust.code, index_of("rust"), age=3600)
    assert verdicts(rust) == ["unchecked"]
    assert "index.scip of code is older than src/limits.rs" in rust.run("check").stderr

    put_index(rust.code, index_of("rust"))  # no name has shifted, so an indexer would write the same
    rust.run("reconcile")
    assert verdicts(rust) == ["code_changed"]
    assert "Double the batch" in rust.vault.read("N.md")
    assert "+limit!(batch_size, 200);" in rust.run("diff", "N").stdout
    assert_others_change_nothing(rust)

    rust.vault.edit("N.md", "still_true: false", "still_true: true")
    rust.run("reconcile")
    assert (verdicts(rust), rust.vault.properties("N.md")["status"]) == (["ok"], "active")


def test_only_a_machine_with_the_index_clears_it_when_the_code_returns(rust):
    anchored(rust, f"{LIMITS}::batch_size")
    rust.code.edit(LIMITS, "100", "200")
    rust.code.commit()
    put_index(rust.code, index_of("rust"))
    rust.run("reconcile")
    rust.code.commit(project("rust") | {"index.scip": None})
    assert verdicts(rust) == ["unchecked"]
    put_index(rust.code, index_of("rust"))
    assert verdicts(rust) == ["ok"]


def test_a_neighbours_change_flags_nothing(rust):
    anchored(rust, f"{LIMITS}::batch_size", f"{LIMITS}::retry_count")
    rust.code.edit(LIMITS, "    3\n", "    4, // more\n")
    rust.code.edit(LIMITS, "100);", "100,); // as before")
    rust.code.commit()
    put_index(rust.code, index_of("rust"))
    assert verdicts(rust) == ["ok", "code_changed"]


def test_such_a_symbol_moves_or_goes(rust):
    anchored(rust, f"{LIMITS}::batch_size", f"{LIMITS}::retry_count")
    rust.code.commit(project("rust_later"))
    assert verdicts(rust) == ["unchecked", "unchecked"]
    put_index(rust.code, index_of("rust_later"))
    assert verdicts(rust) == ["moved", "symbol_missing"]
    rust.run("reconcile")
    assert (stored(rust)["path"], stored(rust)["scip"]) == (
        "src/sizes.rs",
        f"{PACKAGE} 0.2.0 sizes/batch_size().",
    )
    assert verdicts(rust) == ["ok", "symbol_missing"]
    assert_others_change_nothing(rust)


def test_a_machine_with_no_index_does_not_flag_it_first(rust):
    rust.code.write({"index.scip": None})
    rust.vault.commit({"N.md": note(f"{LIMITS}::retry_count", f"{LIMITS}::never_was")})
    assert verdicts(rust) == ["unchecked", "symbol_missing"]
    put_index(rust.code, index_of("rust"))
    assert verdicts(rust) == ["ok", "symbol_missing"]


def test_one_that_has_not_merged_is_pending(world):
    world.code.commit(project("rust") | {LIMITS: "pub fn clamp() {}\n"})
    world.code.write(project("rust"))
    put_index(world.code, index_of("rust"))
    anchored(world, f"{LIMITS}::batch_size")
    assert (verdicts(world), "pending" in stored(world)) == (["unchecked"], True)
    world.code.commit()
    world.run("reconcile")
    assert (verdicts(world), stored(world).keys() & {"pin", "pending"}) == (["ok"], {"pin"})


@pytest.mark.parametrize("reference", ["batch_size", f"{LIMITS}::batch_size", "clamp"])
def test_the_anchor_command_uses_the_index(rust, reference):
    rust.vault.commit({"N.md": note()})
    rust.run("anchor", "N", reference)
    rust.run("anchor", "N", reference)
    assert stored(rust)["scip"].endswith(f"limits/{stored(rust)['symbol']}().")
    assert verdicts(rust) == ["ok"]


def test_an_index_kept_in_git_is_dated_by_its_commit(world):
    world.code.commit(project("rust") | {"index.scip": index_of("rust")})
    anchored(world, f"{LIMITS}::batch_size")
    assert verdicts(world) == ["ok"]
    world.code.edit(LIMITS, "100", "200")
    world.code.commit()
    assert verdicts(world) == ["unchecked"]


def test_a_configured_index_of_a_subfolder(world):
    world.code.commit({f"web/{path}": data for path, data in project("typescript").items()})
    put_index(world.code, index_of("typescript"), at="web/out/cart.scip")
    world.vault.write({".stilltrue.toml": '[repos.code]\nscip = "web/out/cart.scip"\n'})
    anchored(world, "web/src/cart.ts::Cart.total")
    assert stored(world)["scip"] == "scip-typescript npm cart 1.0.0 src/`cart.ts`/Cart#total()."


@pytest.fixture
def python_has_no_grammar(monkeypatch):
    monkeypatch.delitem(languages._BY_SUFFIX, "py")
    languages.language_of.cache_clear()
    yield
    languages.language_of.cache_clear()


def test_a_language_with_no_grammar(world, python_has_no_grammar):
    world.code.commit(project("python"))
    anchored(world, "jobs.py::Backup.run", "jobs.py::archive")
    world.code.edit("jobs.py", ".tar", ".zip")
    world.code.commit()
    assert verdicts(world) == ["code_changed", "code_changed"]  # the whole file is watched

    put_index(world.code, index_of("python"))
    assert verdicts(world) == ["ok", "code_changed"]
    world.run("reconcile")
    assert stored(world)["scip"] == "scip-python python jobs 1.0 jobs/Backup#run()."
    assert_others_change_nothing(world, "python")

    world.code.edit("jobs.py", '"vault"', '"notes"')
    world.code.commit({"index.scip": None})
    assert verdicts(world)[0] == "unchecked"
    put_index(world.code, index_of("python"))
    assert verdicts(world)[0] == "code_changed"


def test_a_typo_beside_an_old_string_is_missing_on_any_machine(rust):
    anchored(rust, "src/queue.rs::drain")
    rust.code.write({"index.scip": None})
    rust.vault.edit("N.md", "symbol: drain", "symbol: drian")
    assert verdicts(rust) == ["symbol_missing"]


def test_accepting_a_rename_drops_the_string(rust):
    anchored(rust, f"{LIMITS}::clamp")
    rust.code.edit(LIMITS, "clamp", "bound")
    rust.code.commit()
    rust.run("reconcile")
    assert (verdicts(rust), "scip" in stored(rust)) == (["renamed"], True)
    rust.run("accept", "N")
    assert (stored(rust)["symbol"], "scip" in stored(rust)) == ("bound", False)
