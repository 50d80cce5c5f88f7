import pytest
from hypothesis import given
from hypothesis import strategies as st

from stilltrue.vault.body import block_ids, headings, plain_heading_texts, prose
from stilltrue.vault.links.outgoing import note_links
from stilltrue.vault.markdown import blocks
from stilltrue.vault.markdown.link_syntax import text_links
from stilltrue.vault.note import parse_note

PREFIXES = ["", "", "", "  ", "   ", "    ", "\t", "\t\t", "> ", ">", "- ", "1. ", "2. ", "-\t", "[^1]: "]
CONTENTS = [
    *("", "", "", "a", "a [[x]]", "[[y]]", "**b** [t](z.md)", "`c`", "`a", "1", "![[e]]", "[a]: b"),
    *("```", "```py", "````", "~~~", "```a|b", "$$", "$$ [[m]] $$", "a $$", "<div>", "<!--", "-->"),
    *("</details>", '<p align="center">', "<h1>a|b", "<param>"),
    *("<pre>", "</pre>", "<b>", "# h", "## [[h]] ##", "#", "# a|b", "a|b", "-|-", "---", "===", "-", "***"),
]


def note(text):
    return parse_note("a.md", text.encode())


@st.composite
def documents(draw):
    random = draw(st.randoms(use_true_random=True))
    lines = [
        "".join(random.choices(PREFIXES, k=random.choice([0, 1, 1, 2, 3]))) + random.choice(CONTENTS)
        for _ in range(random.randint(1, 14))
    ]
    return random.choice(["\n", "\r\n"]).join(["x", "", *lines, ""])


@given(st.lists(documents(), min_size=10, max_size=10))
def test_the_short_cuts_give_what_a_full_parse_gives(texts):
    for text in texts:
        full = blocks.parse(text, 0, len(text))
        assert blocks.opaque_blocks(text, 0) == full.opaque
        assert note_links(note(text)) == list(text_links(text, 0, full.opaque))
        assert headings(note(text)) == [found._replace(line=found.line + 1) for found in full.headings]
        assert plain_heading_texts(note(text)) in (None, [found.text for found in full.headings])


@given(documents())
def test_prose_only_blanks(text):
    blanked = prose(note(text))
    assert all(
        new == old or (new == " " and old not in "\r\n") for old, new in zip(text, blanked, strict=True)
    )


def test_prose():
    text = "---\na: b\n---\none `code` $x$ <!-- c --> $5 and $6\n\n    code\n\n<div>\nhtml\n\n%% two %%\n"
    assert prose(note(text)).split() == ["one", "$5", "and", "$6", "%%", "two", "%%"]
    assert prose(note(text), keep_inline_code=True).split()[:3] == ["one", "`code`", "$5"]


def test_ordinary_notes_need_no_parser(monkeypatch):
    monkeypatch.delattr(blocks, "parse")
    text = "# T\n\n- a `b` [[c]]\n\t- d\n\t\t- e\n\n> [!note]\n> f\n\n```rust\n    # g\n```\n\n---\n\n## U\n"
    assert [link.target for link in note_links(note(text))] == ["c"]
    assert headings(note(text)) == [("T", 1, 1), ("U", 2, 16)]


def test_headings():
    text = "---\n# a: b\n---\n# C# `x` ##\nUnder\n---\n> ### Quoted\n#tag\n"
    assert headings(note(text)) == [("C# `x`", 1, 4), ("Under", 2, 5), ("Quoted", 3, 7)]


def test_block_ids():
    assert block_ids(note("a ^one\r\n\n^two-2\n```\nb ^code\n```\nc ^not here\n")) == ["one", "two-2"]


def test_a_quote_with_many_unmarked_lines_stays_prose():
    text = "> a\n" + "[[b]]\n" * 30 + ">     [[c]]\n\n>     [[code]]\n"
    assert [link.target for link in note_links(note(text))][:30] == ["b"] * 30
    assert "code" not in prose(note(text))


@pytest.mark.parametrize("unit", ["[[", "`", "[", "$", "<", ">", "\\`` ", "[a](", "<!--", "$a "])
def test_a_flood_of_openers_hides_no_link(unit):
    """At this size, quadratic time would stall the suite."""
    text = "a " + unit * (100_000 // len(unit)) + "\n\n[[x]]\n"
    assert note_links(note(text))[-1].target == "x"
