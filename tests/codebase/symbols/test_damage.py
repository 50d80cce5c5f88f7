"""Beside a syntax error, changed text never holds, and unchanged text always does."""

import pytest

from stilltrue.cache import Cache
from stilltrue.codebase.languages import ruby
from stilltrue.codebase.symbols.damage.layout import Layout
from stilltrue.codebase.symbols.sources import Sources
from stilltrue.codebase.symbols.spelling import resolve
from tests.benchmarks.mutations import Version, holds
from tests.review.scene import refs
from tests.world import note

SPLIT = "#if A\n  while (a) {\n#else\n  while (b) {\n#endif\n    step(41);\n  }\n"
CLASS = "class Bag {\n  open() {\n    return 1\n  }\n  shut() {\n    return 2\n  }\n}\n"

# In each, 41 is part of the symbol and 77 is not.
MISREAD = {
    "a prototype's definition": (
        "a.c",
        "run",
        f"int run(void);\n\nint run(void) {{\n{SPLIT}}}\n\nint b = 77;\n",
    ),
    "a method declared in its class": (
        "a.cc",
        "A::run",
        f"struct A {{\n  void run();\n}};\n\nvoid A::run() {{\n{SPLIT}}}\n\n"
        f"void B::run() {{\n{SPLIT.replace('41', '77')}}}\n",
    ),
    "a method taken for a variable": (
        "a.cc",
        "A::run",
        "struct A {\n  int run(this A& a);\n};\n\nint A::run(this A& a) {\n  return 41;\n}\n\nint b = 77;\n",
    ),
    "a handler of a whole function": (
        "a.cc",
        "run",
        f"void run();\n\nvoid run() try {{\n{SPLIT.replace('41', '1')}}}\n"
        "catch (...) {\n  step(41);\n}\n\nint b = 77;\n",
    ),
    "a declared variable among macros": (
        "a.c",
        "table",
        "extern struct s table;\n\nstruct s EARLY table ALIGNED(8) = {\n  .a = 41,\n};\n\nint b = 77;\n",
    ),
    "an impl in a macro call": (
        "a.rs",
        "A::run",
        "#[cfg(a)]\nimpl A { fn run() {} }\ncfg_select! { b => {\n"
        "    impl<T: B<C>> A<T> where T: D { const fn run<U: [const] E>() { 41 } fn b() { 77 } }\n} }\n",
    ),
    "a URL in text of JSX": (
        "a.tsx",
        "run",
        "function run() {\n  return (\n    <p>\n      R & D at https://a.test/41\n    </p>\n  );\n}\n\n"
        "const b = 77;\n",
    ),
    "a caller that is misread too": (
        "a.c",
        "run",
        f"int run(int);\n\nint run(int a) {{\n{SPLIT}}}\n\n"
        f"void b(void) {{\n{SPLIT.replace('step(41)', 'run(77)')}}}\n",
    ),
    "two headers for one body": (
        "a.c",
        "run",
        "#if A\nint run(long a)\n#else\nint run(int a)\n#endif\n{\n  return 41;\n}\nint b = 77;\n",
    ),
    "parameters in the old style": (
        "a.c",
        "run",
        "char *\nrun(a)\n\tchar *a;\n{\n\treturn 41;\n}\nint b = 77;\n",
    ),
    "a cfg twin": (
        "a.rs",
        "run",
        "#[cfg(a)]\nfn run() {}\n\n#[cfg(b)]\nfn run(( {\n    41\n}\n\nfn b() { 77 }\n",
    ),
    "an overload": (
        "A.java",
        "A.run",
        "class A {\n  void run() {}\n  }\n  int run(int a) {\n    return 41;\n  }\n  int b = 77;\n}\n",
    ),
    "a body after a type": (
        "a.ts",
        "run",
        "export function run(): import('a').B<C> {\n  return d(41);\n}\nconst b = 77;\n",
    ),
    "a class whose type parameters take several lines": (
        "a.ts",
        "A",
        "class A<\n  B,\n> extends C<B> {\n  d() {\n    e(f({\n      g: 41,\n    })\n  }\n}\nconst b = 77;\n",
    ),
    "a decorator that is not closed": (
        "a.py",
        "run",
        "@a(\n    41\n\n@c()\ndef run():\n    pass\n\nb = 77\n",
    ),
    "a string that is taken for a comment": (
        "a.go",
        "run",
        'package a\n\nfunc run() *string {\n\treturn new("a://b", 41)\n}\n\nvar b = 77\n',
    ),
    "a function that a string has swallowed": (
        "a.ts",
        "run",
        "function a() {\n  b.c(q<{ d: E; f: G }>`(77, 'h')`)\n}\n\n"
        "function run() {\n  b.c(q<{ d: E; f: G }>`(41, 'h')`)\n}\n",
    ),
}


def holds_after(path, name, before, after):
    sources = Sources(Cache())
    base = Version(sources, path, before)
    [symbol] = resolve(name, path, base.file.outline.symbols)
    return holds(base, Version(sources, path, after), path, symbol)


@pytest.mark.parametrize(("path", "name", "source"), MISREAD.values(), ids=MISREAD)
def test_misread_code_counts_for_its_own_symbol_alone(path, name, source):
    assert not holds_after(path, name, source, source.replace("41", "42"))
    assert holds_after(path, name, source, source.replace("77", "78"))


def test_a_namespace_that_lost_a_brace_keeps_its_content():
    source = "namespace a {\n\nvoid b() {\n  c(;\n\nvoid d() {\n  e();\n}\n\nint f = 41;\n}\n"
    assert not holds_after("a.cc", "a", source, source.replace("41", "42"))


def test_a_section_at_the_margin_does_not_end_its_class():
    layout = Layout(b"class A\n  def b\n    c(1\n  end\nprivate\n  def d; end\nend\nB = 1\n", ruby.LANGUAGE)
    assert [layout.span(block) for block in layout.blocks if not block.around] == [(1, 7), (8, 8)]


def test_a_space_in_a_misread_string_counts():
    source = 'package a\n\nfunc run() {\n\treturn new("a b")\n}\n'
    assert not holds_after("a.go", "run", source, source.replace("a b", "a  b"))


@pytest.mark.parametrize("damage", ["return f(1", "if (a) {", "return }"])
def test_an_error_in_one_method_leaves_the_next_as_it_was(damage):
    broken = CLASS.replace("return 1", damage)
    assert holds_after("a.ts", "Bag.shut", CLASS, broken)
    assert not holds_after("a.ts", "Bag.shut", CLASS, broken.replace("2", "3"))
    assert not holds_after("a.ts", "Bag.shut", CLASS, broken.replace("  shut", "  @once\n  shut"))
    assert not holds_after("a.ts", "Bag.shut", CLASS, broken.replace("Bag", "Box"))


def test_the_diff_shows_what_the_parser_left_out(world):
    path, name, source = MISREAD["a prototype's definition"]
    world.code.commit({path: source})
    world.vault.commit({"a.md": note(f"{path}::{name}")})
    world.run("reconcile")
    world.code.commit({path: source.replace("41", "42")})
    assert refs(world)[0]["verdict"] == "code_changed"
    assert "step(42)" in world.run("diff", "a.md", exit_code=None).stdout


@pytest.mark.parametrize(
    "head",
    ['// void a() {{ return {}; }}\nimport "C"', 'import (\n\t// int a = {};\n\t"C"\n)', "//go:build go1.{}"],
)
def test_a_go_file_includes_the_comments_that_are_compiled(head):
    sources = Sources(Cache())
    one, two = (Version(sources, "a.go", head.format(n) + "\n\nfunc f() {}\n").file for n in (1, 2))
    assert one.fingerprint(None) != two.fingerprint(None)
