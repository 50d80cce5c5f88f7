import pytest
import yaml
from ruamel.yaml import YAML

from stilltrue.errors import TextError
from stilltrue.vault.frontmatter.block import MAX_BLOCK_CHARACTERS, find_block, read_properties
from stilltrue.vault.frontmatter.yaml12 import MAX_DEPTH
from stilltrue.vault.frontmatter.yaml_text import block_lines, inline
from tests.conftest import THOROUGH
from tests.vault.frontmatter.samples import VALUES, Generator


def properties(source):
    text = f"---\n{source}\n---\n"
    return read_properties(text, find_block(text))


@pytest.fixture(scope="module")
def ruamel():
    """Dates stay text, as they do in Obsidian, and YAML 1.2 has no `_` in numbers."""
    reader = YAML(typ="safe", pure=True)
    reader.Constructor = constructor = type("DatesAsText", (reader.Constructor,), {})
    constructor.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
    constructor.add_constructor(
        "tag:yaml.org,2002:int",
        lambda self, node: node.value if "_" in node.value else self.construct_yaml_int(node),
    )
    return reader


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("12:30", "12:30"),
        ("2025_0304", "2025_0304"),
        ("2025-01-02", "2025-01-02"),
        ("2026-13-45", "2026-13-45"),
        ("no", "no"),
        ("010", 10),
        ("0o17", 15),
        ("1e3", 1000.0),
        ("True", True),
        ("[[Hub]]", [["Hub"]]),
        ("[2025, a]", [2025, "a"]),
        ("!!python/object/apply:os.getcwd []", []),
    ],
)
def test_values_are_read_by_yaml_12(source, value):
    assert repr(properties(f"content: {source}")) == repr({"content": value})


def test_the_loader_agrees_with_ruamel(ruamel):
    for seed in range(10_000 if THOROUGH else 250):
        text = Generator(seed).note()
        block = find_block(text)
        assert repr(read_properties(text, block)) == repr(ruamel.load(text[block.start : block.end]) or {})


@pytest.mark.parametrize("value", [value for value in VALUES if value != "2026-01-02"], ids=repr)
def test_what_we_write_means_the_same_in_yaml_11_and_12(value, ruamel):
    for source in ("\n".join(block_lines({"a": value})), inline({"a": value})):
        assert properties(source) == ruamel.load(source) == yaml.safe_load(source) == {"a": value}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("a: " + "[" * 500_000, "nest"),
        ("a:\n" + "- " * 400_000, "nested"),
        ("a: " + "x" * MAX_BLOCK_CHARACTERS, "characters"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30)), "aliases"),
        ("a: &a [*a]", "alias"),
        ("a: \x07", "control character"),
    ],
    ids=["brackets", "dashes", "size", "alias bomb", "alias loop", "bell"],
)
def test_past_a_limit_the_refusal_names_it(source, cause):
    with pytest.raises(TextError, match=cause):
        properties(source)


def test_just_below_the_limits_it_is_read():
    assert properties("a: " + "[" * (MAX_DEPTH - 1) + "]" * (MAX_DEPTH - 1))
    assert properties("a: " + "9" * 900_000) == {"a": "9" * 900_000}


def test_rules_in_the_body_are_not_frontmatter():
    for text in ("Text\n---\na: 1\n---\n", "---\n\nText after a rule.\n", "----\na: 1\n----\n"):
        assert not find_block(text).exists
        assert read_properties(text, find_block(text)) == {}


@pytest.mark.parametrize("depth", [65, 5000])
def test_deep_nesting_is_refused_with_the_limit_and_its_remedy(depth):
    text = f"---\na: {'[' * depth}{']' * depth}\n---\n"
    with pytest.raises(TextError, match=r"over 64 levels deep\. Flatten it$"):
        read_properties(text, find_block(text))
