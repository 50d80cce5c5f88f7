import codecs

import pytest

from stilltrue.codebase.symbols import limits
from stilltrue.codebase.symbols.parsing import MAX_SOURCE_BYTES, parse, text_fingerprint
from stilltrue.codebase.symbols.symbol import FINGERPRINT_DIGITS, SIGNATURE_DIGITS
from stilltrue.errors import TextError

SOURCE = 'def f():\n    return """é\n"""\n\ndef g():\n    return 1\n'


def fingerprints(path, source):
    parsed = parse(path, source)
    return {symbol.name: parsed.fingerprint(symbol) for symbol in parsed.outline.symbols}


@pytest.mark.parametrize(
    "saved",
    [
        SOURCE.replace("\n", "\r\n").encode(),
        SOURCE.replace("\n", "\r").encode(),
        SOURCE.rstrip().encode(),
        codecs.BOM_UTF8 + SOURCE.encode(),
        SOURCE.encode("latin-1"),
        SOURCE.encode("utf-16"),
    ],
)
def test_encoding_and_line_ends_do_not_matter(saved):
    assert parse("a.py", saved).outline == parse("a.py", SOURCE.encode()).outline
    assert fingerprints("a.py", saved) == fingerprints("a.py", SOURCE.encode())


def test_a_large_file_reads_like_a_small_one():
    padding = "# é, é and é\n" * 2000
    assert fingerprints("a.py", (padding + SOURCE).encode()) == fingerprints("a.py", SOURCE.encode())


@pytest.mark.parametrize(
    ("old", "new", "source"),
    [("a.js", "a.ts", b"export const f = (a, b) => a(b)"), ("a.c", "a.h", b"int f() { if (a) b(); }")],
)
def test_a_move_within_a_family_keeps_the_fingerprint(old, new, source):
    assert fingerprints(old, source)["f"] == fingerprints(new, source)["f"]


def test_file_fingerprint():
    def of(source):
        digits = parse("a.py", source).file_fingerprint()
        assert len(digits) == FINGERPRINT_DIGITS
        return digits[:SIGNATURE_DIGITS], digits[SIGNATURE_DIGITS:]

    signature, whole = of(b"import a\ndef f(): return 1")
    assert of(b'"""Docs."""\nimport a  # Why.\n\ndef f():\n    return (1)') == (signature, whole)
    for edited in (b"import b\ndef f(): return 1", b"import a\ndef f(): return 2"):
        assert of(edited)[0] == signature
        assert of(edited)[1] != whole
    assert of(b"import a\ndef g(): return 1")[0] != signature


def test_text_fingerprint():
    assert len(text_fingerprint(b"")) == FINGERPRINT_DIGITS
    assert text_fingerprint(b"a\r\nb\r\n") == text_fingerprint(codecs.BOM_UTF8 + b"a\nb\n")
    assert text_fingerprint(b"a b\n") != text_fingerprint(b"a  b\n")
    assert text_fingerprint(b"\0\r\n") != text_fingerprint(b"\0\n")


@pytest.mark.parametrize(
    ("path", "broken", "sound"),
    [
        ("a.rs", "fn broken() {\n    if a {\n}\n", "#[inline]\nfn sound() {\n    1\n}\n"),
        ("a.py", "def broken(:\n    g(\n", "@cache\ndef sound():\n    return 1\n"),
        ("a.ts", "class broken {\n  f() { g(\n}\n", "export function sound() {\n  return 1\n}\n"),
        ("a.go", "func broken() {\n\tif a {\n}\n", "func sound() {\n\tg()\n}\n"),
        ("a.c", "int broken() {\n  if (a) {\n}\n", "int\nsound(void)\n{\n  return 1;\n}\n"),
        ("a.rb", "def broken\n  if a\nend\n", "def sound\n  1\nend\n"),
    ],
)
def test_a_syntax_error_spoils_only_its_own_item(path, broken, sound):
    source = f"{broken}\n{sound}".encode()
    assert fingerprints(path, source)["sound"] == fingerprints(path, sound.encode())["sound"]
    unreadable = parse(path, source).outline.unreadable
    assert "broken" in unreadable
    assert "sound" not in unreadable


def test_a_method_of_a_broken_owner_is_not_taken_for_a_function():
    outline = parse("a.rs", b"impl for {{ )\n    fn drain() {}\n}\n").outline
    assert "drain" not in [symbol.name for symbol in outline.symbols]
    assert "drain" in outline.unreadable


def test_an_edit_inside_a_syntax_error_is_seen():
    assert fingerprints("a.rs", b"fn f() { a ` 1 }")["f"] != fingerprints("a.rs", b"fn f() { a ` 2 }")["f"]


@pytest.mark.parametrize(
    ("path", "source", "cause"),
    [
        ("a.toml", b"", "no grammar"),
        ("a.py", b" " * (MAX_SOURCE_BYTES + 1), "4 MiB"),
        ("a.py", b"a = " + b"(" * 5000 + b"1" + b")" * 5000, "2000 levels"),
        ("a.rs", b"mod a {" * 200 + b"}" * 200, "100 deep"),
        ("a.py", b"".join(b"a%d, " % n for n in range(2000)) + b"= b", "share the same code"),
        ("a.java", b"a<" * 5000, "open at once"),
    ],
    ids=["grammar", "size", "depth", "nested definitions", "overlap", "generics"],
)
def test_limits(path, source, cause):
    with pytest.raises(TextError, match=cause):
        parse(path, source)


def test_a_parse_that_runs_out_of_time_is_refused(monkeypatch):
    clock = iter(range(0, 10**6, 100))
    monkeypatch.setattr(limits, "thread_time", lambda: next(clock))
    with pytest.raises(TextError, match="too long"):
        parse("a.py", b"a = 1\n" * 2000)


def test_depth_below_the_limit_needs_no_recursion():
    assert fingerprints("a.py", b"a = " + b"(" * 1900 + b"1" + b")" * 1900) == fingerprints("a.py", b"a = 1")
