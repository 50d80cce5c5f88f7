import pkgutil
import random
import re
from importlib import import_module

import stilltrue
from stilltrue.patterns import matches_at, matches_before, regex


def test_it_answers_as_a_compiled_one():
    word = regex("[a-z]+", re.IGNORECASE)
    assert word.findall("One, two") == ["One", "two"]
    assert word.search("One, two", 3).span() == (5, 8)


def test_every_pattern_of_the_package_compiles():
    names = (module.name for module in pkgutil.walk_packages(stilltrue.__path__, "stilltrue."))
    constants = (value for name in names for value in vars(import_module(name)).values())
    patterns = [value for value in constants if type(value) is type(regex(""))]
    assert len(patterns) > 100
    assert all(pattern.groups >= 0 for pattern in patterns)


def test_a_search_from_the_start_or_the_ending_finds_what_a_plain_one_does():
    chance, pattern = random.Random(0), re.compile(r"\b(?:let|var) \w+ = \[\d+\]")
    for _ in range(200):
        text = "".join(chance.choices(["let a = [1]", "var b = ", "[22]", "x", " ", "\n" * 200], k=12))
        plain = [each.span() for each in pattern.finditer(text)]
        assert [each.span() for each in matches_at(("var", "let", "le"), pattern, text)] == plain
        assert [each.span() for each in matches_before(re.compile(r"\[\d+\]"), pattern, text)] == plain
