"""Rust impls that share a symbol, and those for types with no plain name."""

import pytest

from stilltrue.codebase.symbols.instances import narrowed
from stilltrue.codebase.symbols.parsing import parse
from stilltrue.codebase.symbols.spelling import resolve
from tests.review.scene import refs
from tests.world import note

IMPLS = """\
impl Put for Vec<u8> { fn put() { 1 } }
impl Put for Vec<std::string::String> { fn put() { 2 } }
impl<'a, T> Put for Vec<Option<&'a T>> { fn put() { 3 } }
impl io::Write for Log { fn flush() { 4 } }
impl fmt::Write for Log { fn flush() { 5 } }
impl<T> Gate<T, Shut> { fn lock() { 6 } }
impl<T> Gate<T, Open> { fn lock() { 7 } }
impl<'a, A, B> Put for (&'a A, B) { fn put() { 8 } }
impl<T, const N: usize> Put for [T; N] { fn put() { 9 } }
impl Put for io::Error { fn put() { 10 } }
impl Put for fmt::Error { fn put() { 11 } }
impl<T> Put for *const Cell<T> { fn put() { 12 } }
impl Put for dyn Any + Send { fn put() { 13 } }
"""


@pytest.mark.parametrize(
    ("spelling", "lines"),
    [
        ("<Vec as Put>::put", [1, 2, 3]),
        ("<Vec<T> as Put>::put", [1, 2, 3]),
        ("<Vec<u8> as Put>::put", [1]),
        ("Vec::<String>::put", [2]),
        ("<Vec<Option<&U>> as Put>::put", [3]),
        ("<Log as Write>::flush", [4, 5]),
        ("<Log as std::io::Write>::flush", [4]),
        ("Gate<T, state::Open>::lock", [7]),
        ("<(&'a A, B) as Put>::put", [8]),
        ("<[T; N] as Put>::put", [9]),
        ("<fmt::Error as Put>::put", [11]),
        ("<*const Cell<T> as Put>::put", [12]),
        ("<dyn Any + Send as Put>::put", [13]),
    ],
)
def test_spellings(spelling, lines):
    [symbol] = resolve(spelling, "a.rs", parse("a.rs", IMPLS.encode()).outline.symbols)
    assert [first for first, _ in narrowed(spelling, symbol).spans] == lines


def pin(world, spelling):
    world.code.commit({"a.rs": IMPLS})
    world.vault.commit({"a.md": note({"path": "a.rs", "symbol": f'"{spelling}"'})})
    world.run("reconcile")


def after(world, files):
    world.code.commit(files)
    return refs(world)[0]["verdict"]


def test_verdicts_on_one_instance(world):
    pin(world, "Gate<T, Shut>::lock")
    assert after(world, {"a.rs": IMPLS.replace("7", "0")}) == "ok"
    assert after(world, {"a.rs": IMPLS.replace("6", "0")}) == "code_changed"
    assert after(world, {"a.rs": IMPLS.replace("Shut", "Ajar")}) == "code_changed"
    assert after(world, {"a.rs": IMPLS.replace("fn lock() { 6 }", "")}) == "symbol_missing"
    assert after(world, {"a.rs": None, "b.rs": IMPLS}) == "moved"


def test_a_trait_may_be_imported_once_it_is_the_only_one(world):
    pin(world, "<Log as io::Write>::flush")
    assert after(world, {"a.rs": "impl Write for Log { fn flush() { 4 } }"}) == "ok"
    assert after(world, {"a.rs": "impl Write for Log { fn flush() { 0 } }"}) == "code_changed"


def test_a_pin_of_all_instances_goes_on_watching_them(world, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("stilltrue.codebase.symbols.instances.narrowed", lambda name, symbol: symbol)
        pin(world, "<Vec<u8> as Put>::put")
    assert after(world, {"a.rs": IMPLS.replace("{ 4 }", "{}")}) == "ok"
    assert after(world, {"a.rs": IMPLS.replace("{ 1 }", "{}")}) == "code_changed"
