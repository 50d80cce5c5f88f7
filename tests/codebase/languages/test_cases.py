"""Runs cases/<suffix>.txt. docs/architecture.md describes their form."""

import re
from pathlib import Path

import pytest

from stilltrue.codebase import languages
from stilltrue.codebase.symbols import parsing, spelling
from stilltrue.codebase.symbols.symbol import SIGNATURE_DIGITS


def cases(*kinds):
    for file in sorted(Path(__file__).with_name("cases").glob("*.txt")):
        for case in re.split(r"(?m)^=== ", file.read_text())[1:]:
            title, _, text = case.partition("\n")
            first, second = text.split("\n---\n")
            if title.startswith(kinds):
                yield pytest.param(f"a.{file.stem}", title, first, second, id=f"{file.stem}: {title}")


def parse(path, source):
    return (parsing.parse if languages.language_of(path) else parsing.parse_format)(path, source)


def fingerprint(path, source, name):
    parsed = parse(path, source.encode())
    symbols = parsed.outline.symbols
    [symbol] = spelling.resolve(name, path, symbols) if name else symbols[:1]
    return parsed.fingerprint(symbol)


@pytest.mark.parametrize(("path", "title", "source", "expected"), list(cases("outline")))
def test_outline(path, title, source, expected):
    outline = parse(path, source.encode()).outline
    listed = [
        " ".join([symbol.kind, symbol.name, *(f"{first}-{last}" for first, last in symbol.spans)])
        for symbol in outline.symbols
    ]
    assert sorted(listed) == sorted(expected.strip().splitlines())
    assert not outline.unreadable
    assert not outline.fault
    for symbol in outline.symbols:
        assert spelling.resolve(symbol.name, path, outline.symbols) == [symbol]
        assert spelling.resolve(f" {symbol.name} ", path, outline.symbols) == [symbol]
        assert spelling.own_name(symbol.name, path) in source or symbol.name.startswith("TEST_")


@pytest.mark.parametrize(("path", "title", "before", "after"), list(cases("same", "body", "signature")))
def test_fingerprint(path, title, before, after):
    expected, _, names = title.partition(": ")[0].partition(" ")
    old_name, _, new_name = names.partition(" -> ")
    old, new = fingerprint(path, before, old_name), fingerprint(path, after, new_name or old_name)
    if old[SIGNATURE_DIGITS:] == new[SIGNATURE_DIGITS:]:
        assert (expected, old) == ("same", new)
    else:
        assert expected == ("body" if old[:SIGNATURE_DIGITS] == new[:SIGNATURE_DIGITS] else "signature")


@pytest.mark.parametrize(
    ("path", "family"),
    [
        ("src/a.rs", "rust"),
        ("a.d.ts", "javascript"),
        ("a.mjs", "javascript"),
        ("A.H", "c"),
        ("a.c", "c"),
        ("a.toml", None),
        ("rs", None),
        ("a.py/Makefile", None),
    ],
)
def test_family(path, family):
    assert languages.language_of(path) == family
