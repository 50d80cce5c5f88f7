from stilltrue.errors import TextError
from stilltrue.vault.frontmatter.block import find_block, read_properties
from stilltrue.vault.frontmatter.positions import line_of, read_spans, spans_by_ruamel
from tests.conftest import THOROUGH
from tests.vault.frontmatter.samples import Generator


def test_the_fast_parser_gives_the_marks_that_ruamel_gives():
    for seed in range(30_000 if THOROUGH else 500):
        generator = Generator(seed)
        text = generator.damage(generator.note()) if seed % 2 else generator.note()
        block = find_block(text)
        try:
            read_properties(text, block)
            expected = spans_by_ruamel(text, block)
        except TextError:
            continue
        assert read_spans(text, block) == expected, seed


def test_the_line_of_a_value_or_of_its_nearest_owner():
    text = "---\né: 😀\nrefs:\n  - a: 1\n\n  - b: 2\n    c: 3\n---\n"
    block = find_block(text)
    assert line_of(text, block, ("refs", 1, "c")) == 7
    assert line_of(text, block, ("refs", 1, "absent")) == 6
    assert line_of(text, block, ("absent",)) == 1
