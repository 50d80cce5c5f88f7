"""Seeded damage to the language cases."""

import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

from stilltrue.codebase.languages import language_of
from stilltrue.codebase.symbols.spelling import own_name, resolve, respell
from stilltrue.errors import TextError
from tests.codebase.languages.test_cases import parse
from tests.conftest import THOROUGH

ROUNDS = 5000 if THOROUGH else 200
CASES = sorted(Path(__file__).with_name("cases").glob("*.txt"))
NOISE = [*(bytes([byte]) for byte in b"\0\xff\r\n\"'`\\(){}[]<>,;:.#!&|"), b"/*", b"::", b" as ", b"\n\n"]


def damaged(text, chance):
    tokens = re.findall(rb"(?s)\w+|.", text)
    for _ in range(chance.randrange(4)):
        at = chance.randrange(len(tokens) + 1)
        tokens[at : at + chance.randrange(3)] = chance.choices(NOISE + tokens, k=chance.randrange(3))
    return b"".join(tokens)


@pytest.mark.parametrize("file", CASES, ids=lambda file: file.stem)
@pytest.mark.long
def test_damaged_code_and_spellings(file):
    chance = random.Random(file.stem)
    path, other_path = f"a/src/b.{file.stem}", f"c/src/d/e.{file.stem}"
    sources = re.split(rb"(?m)^(?:=== .*|---)\n", file.read_bytes())[1:]
    for _ in range(ROUNDS):
        source = damaged(chance.choice([sources[0], chance.choice(sources)]), chance)
        parsed = parse(path, source)
        symbols = parsed.outline.symbols
        assert not language_of(path) or re.fullmatch("[0-9a-f]{16}", parsed.file_fingerprint())
        assert len({symbol.identity for symbol in symbols}) == len(symbols)
        for symbol in symbols:
            assert re.fullmatch("[0-9a-f]{16}", parsed.fingerprint(symbol))
            assert all(1 <= first <= last for first, last in symbol.spans), source
            assert resolve(symbol.name, path, symbols) == [symbol], source

            prefix = chance.choice(["", "b.", "crate::b::", "scip a b 1 b/"])
            spelling = damaged((prefix + symbol.name).encode(), chance).decode(errors="replace")
            with suppress(TextError):
                assert own_name(spelling), spelling
            assert set(resolve(spelling, path, symbols)) <= set(symbols)
            target = chance.choice(symbols)
            repaired = respell(spelling, path, symbol, other_path, target, symbols)
            assert resolve(repaired, other_path, symbols) == [target]
