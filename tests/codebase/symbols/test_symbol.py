import pytest

from stilltrue.codebase.symbols.parsing import parse
from stilltrue.codebase.symbols.symbol import symbol_at

SOURCE = b"""\
struct A {
    b: u8,
}

enum C { D, E }
mod m {
    #[test]
    fn f() {}
}
"""


@pytest.mark.parametrize(
    ("line", "name"), [(1, "A"), (2, "A::b"), (4, None), (5, "C"), (7, "m::f"), (9, "m")]
)
def test_symbol_at(line, name):
    symbol = symbol_at(parse("a.rs", SOURCE).outline.symbols, line)
    assert (symbol and symbol.name) == name


def test_identity_outlasts_a_namesake():
    alone = parse("a.rs", SOURCE).outline.symbols[1]
    beaten = parse("a.rs", SOURCE + b"impl A { fn b() {} }").outline.symbols[1]
    assert (alone.name, beaten.name) == ("A::b", "field A::b")
    assert alone.identity == beaten.identity
