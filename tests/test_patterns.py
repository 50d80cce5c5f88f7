import pkgutil
import random
import re
from importlib import import_module

import stilltrue
from stilltrue.patterns import (
    matches_at,
    matches_before,
    matches_on_lines,
    may_match,
    places_of,
    regex,
    seldom_found,
)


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


def test_no_text_that_matches_is_ruled_out_by_its_words():
    chance = random.Random(0)
    atoms = [
        *"ab1 ,}İks",
        "ab",
        "\u0131",
        ".",
        r"\w",
        r"\b",
        r"\(",
        r"\x61",
        r"\141",
        "[]a(]",
        "[^b|]",
        r"[\]b]",
    ]
    openings = ["(", "(?:", "(?i:", "(?=", "(?!", "(?>"]
    repeats = ["", "", "", "?", "*", "+", "??", "*+", "{0}", "{0,2}", "{,1}", "{1,2}", "{2}"]

    def pattern(depth):
        def part():
            is_group = depth and chance.random() < 0.4
            atom = f"{chance.choice(openings)}{pattern(depth - 1)})" if is_group else chance.choice(atoms)
            return atom + ("" if atom == r"\b" else chance.choice(repeats))

        ways = ("".join(part() for _ in range(chance.randint(1, 3))) for _ in range(chance.randint(1, 2)))
        return "|".join(ways)

    ruled_out = 0
    for each in (pattern(2) for _ in range(1200)):
        for text in ("".join(chance.choices("aAbB1 ,(iI\u0131İ\u212a\u017f", k=4)) for _ in range(12)):
            if not may_match(each, text):
                ruled_out += 1
                assert not re.search(each, text, re.IGNORECASE), (each, text)
    assert ruled_out > 1000


def test_a_seldom_found_pattern_is_compiled_only_for_a_text_with_its_words():
    pattern = seldom_found(r"\bwas (?:\w+ly )?(?:removed|renamed)", re.IGNORECASE)
    assert not pattern.search("It was kept.")
    assert not pattern.search("It was removed.", 0, 9)
    assert "_compiled" not in vars(pattern)
    assert pattern.search("It WAS lately renamed.").span() == (3, 21)
    assert not pattern.match("It was removed.")


def test_a_search_from_the_start_or_the_ending_finds_what_a_plain_one_does():
    chance, pattern = random.Random(0), re.compile(r"\b(?:let|var) \w+ = \[\d+\]")
    for _ in range(200):
        text = "".join(chance.choices(["let a = [1]", "var b = ", "[22]", "x", " ", "\n" * 200], k=12))
        plain = [each.span() for each in pattern.finditer(text)]
        assert [each.span() for each in matches_at(("var", "let", "le"), pattern, text)] == plain
        assert [each.span() for each in matches_before(re.compile(r"\[\d+\]"), pattern, text)] == plain


def test_a_quick_search_counts_characters_in_any_script_and_case():
    chance, pattern = random.Random(0), re.compile(r"^x|let \d", re.IGNORECASE | re.MULTILINE)
    for _ in range(200):
        text = "".join(chance.choices(["let 1", "LET 2", "é", "日本", "🙂", "\udc80", "x", "\r\n"], k=80))
        plain = [each.span() for each in pattern.finditer(text)]
        assert [each.span() for each in matches_at(("let", "x"), pattern, text)] == plain
        assert [*places_of("x", text)] == [at for at, each in enumerate(text) if each == "x"]
        assert not [*places_of("caf\udce9.py", "cafe.py")]  # a file's name that is not UTF-8
        starts = [each.span() for each in re.finditer("(?m)^x", text)]
        assert [each.span() for each in matches_on_lines(re.compile("(?m)^x"), text)] == starts
