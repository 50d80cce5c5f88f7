import marshal
import pkgutil
import random
import re
from importlib import import_module

import pytest

import stilltrue
from stilltrue.patterns import compiled, keep_programs_in, matches_at, matches_before, regex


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


@pytest.mark.parametrize(
    ("pattern", "flags"), [(r"(?P<word>é\w++)(\d)?", re.IGNORECASE), (rb"(?m)^a|(?<=b)c", 0), ("", re.ASCII)]
)
def test_a_later_run_has_the_same_pattern_without_compiling_it(pattern, flags, monkeypatch):
    plain, table = re.compile(pattern, flags), {}
    keep_programs_in(table)
    assert compiled(pattern, flags) == plain
    keep_programs_in(marshal.loads(marshal.dumps(table)))
    with monkeypatch.context() as broken:
        broken.delattr(re._parser, "parse")
        broken.delattr(re, "compile")
        again = compiled(pattern, flags)
    assert (again, again.groups, again.groupindex) == (plain, plain.groups, plain.groupindex)


def test_a_search_from_the_start_or_the_ending_finds_what_a_plain_one_does():
    chance, pattern = random.Random(0), re.compile(r"\b(?:let|var) \w+ = \[\d+\]")
    for _ in range(200):
        text = "".join(chance.choices(["let a = [1]", "var b = ", "[22]", "x", " ", "\n" * 200], k=12))
        plain = [each.span() for each in pattern.finditer(text)]
        assert [each.span() for each in matches_at(("var", "let", "le"), pattern, text)] == plain
        assert [each.span() for each in matches_before(re.compile(r"\[\d+\]"), pattern, text)] == plain
