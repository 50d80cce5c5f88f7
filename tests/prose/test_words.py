import random

from stilltrue.codebase.history.words import is_generated, lines_only_in, without_comments, words_in


def test_a_returned_string_is_code_and_a_docstring_is_not():
    source = b'def page():\n    """Has old_name."""\n    return f"""\n    function drawChart() {}\n    """\n'
    code = without_comments("page.py", source)
    assert b"drawChart" in code
    assert b"old_name" not in code


def test_skipping_what_two_versions_share_loses_no_line():
    chance = random.Random(1)
    lines = [b"let step_%d = work();" % number for number in range(600)]
    for _ in range(200):
        other = lines[:]
        for _ in range(chance.randrange(3)):
            at = chance.choice([0, chance.randrange(len(other)), len(other) - 1])
            other[at : at + chance.randrange(3)] = [b"new"] * chance.randrange(3)
        end = chance.choice([b"", b"\n"])
        found = lines_only_in(b"\n".join(lines) + end, b"\n".join(other) + end)
        assert found - {b""} == set(lines) - set(other)


def test_the_tests_of_a_rust_file_are_no_code_wherever_they_stand():
    first, tests, last = (
        b"fn first() {}\n",
        b"#[cfg(test)]\nmod tests {\n    fn it() {}\n}\n",
        b"fn last() {}\n",
    )
    for source in (first + last + tests, first + tests + last, first + tests + b"fn last() {\n}"):
        assert words_in(without_comments("a.rs", source)) == {"fn", "first", "last"}


def test_a_bundle_is_generated_though_most_of_its_lines_are_short():
    short = b"let step = work();\n" * 10_000
    assert is_generated("plugin/worker.cjs", short + b"a();" * 30_000)
    assert not is_generated("plugin/worker.cjs", short)
