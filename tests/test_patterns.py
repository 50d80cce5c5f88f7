import pkgutil
import re
from importlib import import_module

import stilltrue
from stilltrue.patterns import regex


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
