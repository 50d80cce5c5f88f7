"""A file that is read in pieces gives what it gives whole."""

import random
import re
from pathlib import Path

import pytest

from stilltrue.cache import Cache
from stilltrue.codebase.symbols import parsing, pieces
from stilltrue.codebase.symbols.sources import Sources
from tests.codebase.languages.test_fuzz import ROUNDS, damaged

CASES = Path(__file__).parents[1] / "languages" / "cases"
PADDING = {
    "py": b"def padding():\n    '%s'\n\n",
    "rs": b'fn padding() {\n    "%s";\n}\n\n',
    "go": b'func padding() {\n    _ = "%s"\n}\n\n',
    **dict.fromkeys(("js", "ts", "tsx"), b'function padding() {\n    "%s";\n}\n\n'),
}


def read(sources, path, data):
    return sources.file(data.hex(), path, lambda: data)


def assert_same(sources, path, data):
    source, whole = read(sources, path, data), parsing.parse(path, data)
    assert source.outline == whole.outline, data
    for symbol in (*whole.outline.symbols, *source.wholes):
        assert source.fingerprint(symbol) == whole.fingerprint(symbol), (symbol, data)


@pytest.mark.long
@pytest.mark.parametrize("suffix", PADDING)
def test_any_items_in_any_order(suffix, monkeypatch):
    monkeypatch.setattr(pieces, "_LEAST_BYTES", 1)
    chance, sources = random.Random(suffix), Sources(Cache())
    cases = re.split(rb"(?m)^(?:=== .*|---)\n", (CASES / f"{suffix}.txt").read_bytes())[1:]
    for _ in range(ROUNDS // 3):
        items = [case.strip() + b"\n\n" for case in chance.choices(cases, k=3)]
        data = (PADDING[suffix] % b"").join(items)
        assert_same(sources, f"a.{suffix}", damaged(data, chance) if chance.random() < 0.3 else data)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("rs", b"struct A {\n len: u8\n}\n\n%simpl A { fn len(&self) {} }\n"),
        ("rs", b"#[cfg(a)]\nfn f() { 1 }\n%s#[cfg(b)]\nfn f() { 2 }\n"),
        ("rs", b"impl E for Vec<u8> { fn put() { 1 } }\n%simpl E for Vec<u16> { fn put() { 2 } }\n"),
        ("rs", b'const CODE: &str = r#"\n%sfn inside() {}\n"#;\n'),
        ("rs", b"/*\n%sfn inside() {}\n*/\n"),
        ("rs", b"mod unindented {\n%sfn inside() {}\n}\n"),
        ("py", b'CODE = """\n%sdef inside(): pass\n"""\n'),
        ("go", b"type A struct {\n n int\n}\n\n%sfunc (a A) Len() {}\n"),
        ("go", b"func init() { a() }\n%sfunc init() { b() }\n"),
        ("go", b"const code = `\n%sfunc inside() {}\n`\n"),
        ("py", b"f = 1\n%sdef f(): pass\n"),
        ("js", b"const code = `\n%sfunction inside() {}\n`;\n"),
        ("js", b"/*\n%sfunction inside() {}\n*/\n"),
        ("js", b"(function () {\n%sfunction inside() {}\n})();\n"),
        ("js", b"function Queue() {}\n%s// Drain it.\nQueue.prototype.drain = function () {};\n"),
        ("ts", b"interface A { x: 1 }\n%sinterface A { y: 2 }\n"),
        ("ts", b"const A = { x: 1 };\n%stype A = { x(): 1 };\n"),
        ("ts", b"namespace unindented {\n%sexport function inside() {}\n}\n"),
        ("py", b"%s@decorated\n\ndef f(): pass\n"),
    ],
)
def test_what_spans_a_cut(suffix, text):
    data = text % (PADDING[suffix] % (b"x" * 3000))
    assert len(list(pieces.cut(f"a.{suffix}", data))) == 2
    assert_same(Sources(Cache()), f"a.{suffix}", data)


@pytest.mark.parametrize(
    ("suffix", "opening", "closing"),
    [
        *((suffix, b"", b"") for suffix in PADDING),
        ("rs", b'const CODE: &str = r#"', b'"#;'),
        ("rs", b"/*", b"*/"),
        ("rs", b"mod unindented {", b"}"),
        ("py", b'CODE = """', b'"""'),
        ("go", b"const code = `", b"`"),
        ("js", b"const code = `", b"`;"),
        ("js", b"/*", b"*/"),
        ("ts", b"namespace unindented {", b"}"),
    ],
)
def test_one_name_is_read_from_its_own_piece_unless_that_lies_inside_something(
    suffix, opening, closing, monkeypatch
):
    path, names = f"a.{suffix}", (b"first", b"second", b"third")
    items = [(PADDING[suffix] % (b"x" * 3000)).replace(b"padding", name) for name in names]
    data = b"%s\n%s%s\n" % (opening, b"".join(items), closing)
    whole = tuple(each for each in parsing.parse(path, data).outline.symbols if each.word == "second")
    parsed, parse = [], parsing.parse
    monkeypatch.setattr(parsing, "parse", lambda path, data: parsed.append(data) or parse(path, data))
    assert read(Sources(Cache()), path, data).symbols_near("second") == whole
    assert parsed[-1] == (data if opening else items[1])


@pytest.mark.parametrize(
    ("line", "is_parsed"),
    [
        (b"// See name.", False),
        (b"/**\n * See name.\n */", False),
        (b"import { name } from './b';", False),
        (b"const a = name(b.name, { c: name() });", False),
        (b"const renamed = 1;", False),
        (b"import {\n  type A,\n  name,\n} from './b';", False),
        (b"function a(\n  name: B,\n) {\n  name({ name: () => 1 });\n}", False),
        (b"export async function a() {\n  const name: B = await b();\n}", False),
        (b"function a() {\n  function name() {}\n}", True),
        (b"function a() {\n  const b = 1, name = c => c;\n}", True),
        (b"function a() {\n  const name: B<\n    C\n  > = () => 1;\n}", True),
        (b"function a() {\n  interface B {\n    name: C;\n  }\n}", True),
        (b"function a() {\n  const B = class {\n    name() {}\n  };\n}", True),
        (b"function a() {\n}\n  const name = 1;", True),
        (b"import b from './b'; const name = 1;", True),
        (b"/** Doc. */ const name = 1;", True),
        (b"class A {\n  * name() {}\n}", True),
        (b"const { a: name } = b;", True),
        (b"const { a, ...name } = b;", True),
        (b"const a = { b: 1, name: 2 };", True),
        (b"A.prototype.name = function () {};", True),
        (b"A.name.b = function () {};", True),
    ],
)
def test_a_piece_that_only_uses_a_name_is_not_parsed_for_it(line, is_parsed):
    data = PADDING["ts"] % (b"x" * 3000) + b"const last = 1;\n%s\n" % line
    whole = tuple(each for each in parsing.parse("a.ts", data).outline.symbols if "name" in each.parts[-2:])
    assert read(Sources(Cache()), "a.ts", data).symbols_near("name") == whole
    assert bool(pieces.holding("name", "a.ts", data)) == is_parsed


@pytest.mark.parametrize(
    ("line", "has_only_fields"),
    [
        (b"interface A {\n  readonly name?: () => void;\n}", True),
        (b"const a = { b: 1, name: 2 };", True),
        (b"const a = { name: async () => 2 };", False),
        (b"const a = {\n  name:\n    b => b,\n};", False),
        (b"class A {\n  name?: B = () => 1;\n}", False),
        (b"interface A {\n  name(): void;\n}", False),
        (b"const name: A = 1;", False),
        (b"const a = 1,\n  name: A = 1;", False),
        (b"enum A {\n  name,\n}", False),
    ],
)
def test_a_name_that_only_fields_have_is_known_without_parsing(line, has_only_fields):
    data = PADDING["ts"] % (b"x" * 3000) + b"const last = 1;\n%s\n" % line
    kinds = {each.kind for each in parsing.parse("a.ts", data).outline.symbols if each.word == "name"}
    assert (kinds == {"field"}) == has_only_fields
    assert bool(pieces.holding("name", "a.ts", data, as_field=False)) != has_only_fields


def test_a_member_is_read_only_from_pieces_that_may_define_its_owner():
    first, second = (b"class %s extends Base {\n  name() {}\n}\n" % each for each in (b"A", b"B"))
    data = first + b"\n" + PADDING["ts"] % (b"x" * 3000) + second + b"use(A);\n"
    found = read(Sources(Cache()), "a.ts", data).symbols_near("name", "A")
    assert [each.name for each in found] == ["A.name"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_small_file_is_read_for_a_name_however_it_was_saved(encoding, line_end):
    data = f"// First.{line_end}function name() {{}}{line_end}".encode(encoding)
    assert [each.name for each in read(Sources(Cache()), "a.ts", data).symbols_near("name")] == ["name"]


@pytest.mark.parametrize(
    ("line", "is_parsed"),
    [
        (b"use crate::{name, other};", False),
        (b'fn a(b: &name) -> name { let c = name::new("name"); b.name(name) }', False),
        (b"fn name_of() {}", False),
        (b"struct A { b: u8, name: u8 }", True),
        (b"enum A {\n    name(u8),\n}", True),
        (b"impl a::name { fn b() {} }", True),
        (b"impl<T> A<T>\n    for &name { fn b() {} }", True),
        (b"macro_rules! name { () => {} }", True),
    ],
)
def test_nor_is_one_of_rust(line, is_parsed):
    data = PADDING["rs"] % (b"x" * 3000) + b"const LAST: u8 = 1;\n%s\n" % line
    whole = tuple(each for each in parsing.parse("a.rs", data).outline.symbols if "name" in each.parts[-2:])
    assert read(Sources(Cache()), "a.rs", data).symbols_near("name") == whole
    assert bool(pieces.holding("name", "a.rs", data)) == is_parsed


@pytest.mark.parametrize("suffix", PADDING)
def test_a_new_version_parses_only_the_piece_that_changed(suffix, monkeypatch):
    sources, path = Sources(Cache()), f"a.{suffix}"
    items = [(PADDING[suffix] % (name * 3000)).replace(b"padding", name) for name in (b"a", b"b", b"c")]
    assert read(sources, path, b"".join(items)).outline.symbols
    parsed, parse = [], parsing.parse
    monkeypatch.setattr(parsing, "parse", lambda path, data: parsed.append(data) or parse(path, data))
    items[1] = items[1].replace(b"b(", b"d(")
    source = read(sources, path, b"".join(items))
    assert [symbol.name for symbol in source.outline.symbols] == ["a", "d", "c"]
    assert source.fingerprint(source.outline.symbols[1])
    assert parsed == [items[1]]
