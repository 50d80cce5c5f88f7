import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stilltrue.cache import Cache
from stilltrue.vault.links.canvas import canvas_links
from stilltrue.vault.links.outgoing import links_of, note_links
from stilltrue.vault.markdown.link_syntax import reported
from stilltrue.vault.note import parse_note
from stilltrue.vault.vault import Vault


def links(text):
    return note_links(parse_note("a.md", text.encode()))


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("[[A]] ![[B]] [c](C.md) ![d](D.png)", ["A", "B", "C.md", "D.png"]),
        ("> [!note] [[A]]\n> [[B]]", ["A", "B"]),
        ("| a | b |\n|-|-|\n| [[A\\|x]] | [[B#h\\|y]] |", ["A", "B"]),
        ("%%[[A]]%%\n\n%%\n[[B]]\n%%", ["A", "B"]),
        ("```\n[[A]]\n```\n`[[B]]` ``[[C]] ` `` $[[D]]$", []),
        ("- a\n  ```\n  [[A]]\n  ```\n- [[B]]", ["B"]),
        ("> ```\n> [[A]]\n\n[[B]]", ["B"]),
        ("a\n\n    [[A]]\n\n- b\n\n    [[B]]", ["B"]),
        ("[^1]: a\n\n    [[A]]", ["A"]),
        ("$$\n[[A]]\n\n$$\n\na\n$$\n[[B]]\n$$", []),
        ("<div>\n[[A]]\n</div>\n\n<!--\n\n[[B]]\n-->\na <!-- [[C]] --> <b>[[D]]</b>", ["D"]),
        ("`a\n[[A]]` b", []),
        ("- `a\n- [[A]] `b", ["A"]),
        ("$5 for [[A]], or $6", ["A"]),
        ("\\[[A]] \\\\[[B]] \\`[[C]]`", ["B", "C"]),
        ("[a][ref]\n\n[ref]: A.md", []),
        ("[[a]b]] [[c [[D]] e]] [[f\ng]] [[]] [[ ]]", ["a]b", "D"]),
        ("[[ A |x]] [[|B]] [[C\xa0D]] [[Cafe\u0301]] [[#h]]", ["A", "|B", "C D", "Caf\xe9", ""]),
        (
            "[[https://x.test]] [a](https://x.test) [b](mailto:a) [c](./a:b.md)",
            ["https://x.test", "./a:b.md"],
        ),
        ("[a](A%20%C3%A9.md) [b](A%26B%2C.md) [c](100%.md) [d](%FF.md)", ["A é.md", "A%26B%2C.md"]),
        ("[a](A B.md) [b](<C D.md>) [c](E.md?q) [d](F(1).md 't') [e]()", ["C D.md", "E.md?q", "F(1).md"]),
        ("[`a]`](A.md) [![b](B.png)](C.md) [c\nd](D.md) [e\n\nf](E.md)", ["A.md", "B.png", "C.md", "D.md"]),
        ("[[A `b` $c$]] [d](D$e$.md)", ["A `b` $c$", "D$e$.md"]),
        ('---\na: "[[A]]"\nb: {c: ["[t](B.md)"]}\n---\n', ["A", "B.md"]),
        ('---\na: "see [[A]]"\nb: [[B]]\nc: "[[C]] [[D]]"\nd: "[t](E.md) (x)"\n# "[[F]]"\n---\n', []),
        ('---\na: "[[A]]"\nb: @\n---\n[[B]]', ["B"]),
        ('\ufeff---\r\na: "[[A]]"\r\n---\r\n```\r\n[[B]]\r\n```\r\n[[C]]', ["A", "C"]),
    ],
)
def test_what_counts_as_a_link(text, targets):
    assert [link.target for link in links(text)] == targets


@pytest.mark.parametrize(
    ("text", "renamed"),
    [
        ("| [[LOG\\|x]] |", "| [[NEW\\|x]] |"),
        ("é\r\n![[ LOG#Jan|x]]", "é\r\n![[ NEW#Jan|x]]"),
        ('[log](../x/L%4FG.md#Jan "t")', '[log](NEW#Jan "t")'),
        ("[log](<a LOG.md#Jan>)", "[log](<NEW#Jan>)"),
        ("---\n# '[[LOG]]'\na: '[[LOG|it''s]]'\n---\n", "---\n# '[[LOG]]'\na: '[[NEW|it''s]]'\n---\n"),
        ('---\na: see "[[LOG]]"\nb: "[[LOG]]"\n---\n', '---\na: see "[[LOG]]"\nb: "[[NEW]]"\n---\n'),
    ],
)
def test_the_offsets_hold_the_target_alone(text, renamed):
    (link,) = links(text)
    assert text[: link.start] + "NEW" + text[link.end :] == renamed


def test_the_fields_of_a_link():
    (link,) = links("---\n---\n\n![x](./Old%20Note.md#A%20b#c)")
    assert link[:5] == ("./Old Note.md", "A b#c", "markdown", True, 4)
    assert reported(link.target) == "./Old Note"


def test_a_target_behind_yaml_escapes_is_found_by_its_key():
    (link,) = links("---\nup:\n  - '[[it''s#h]]'\n---\n")
    assert (link.is_spliceable, link.key, link.line) == (False, ("up", 0), 3)
    assert "[[it's#h]]"[slice(*link.in_value)] == "it's"


PIECES = [*"[]()!`$<>|#\\%\n \t\"'aé", "[[", "]]", "](", "%20", "<!--", "-->", "\r\n", "```", "[[x]]"]
SOUP = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@given(SOUP)
def test_any_text_gives_links_in_order_on_their_lines(text):
    found = links(text)
    edges = [edge for link in found for edge in (link.start, link.end)]
    assert edges == sorted(edges)
    for link in found:
        assert link.line == text.count("\n", 0, link.start) + 1
        assert link.syntax == "markdown" or text[link.start : link.end] == link.target


@given(st.lists(SOUP.map("[[{}]]".format), max_size=4), st.booleans())
def test_property_links_point_into_their_value(values, ascii_only):
    text = f"---\nup: {json.dumps(values, ensure_ascii=ascii_only)}\n---\n"
    for link in links(text):
        written = values[link.key[1]][slice(*link.in_value)]
        assert written == link.target
        assert not link.is_spliceable or text[link.start : link.end] == written


@given(st.lists(SOUP.map("😀{}[[é/x]]".format), max_size=3), st.booleans(), st.sampled_from([None, "\t"]))
def test_canvas_links_point_into_the_json(texts, ascii_only, indent):
    nodes = [{"type": "text", "x": {"text": "[[no]]"}, "text": text} for text in texts]
    nodes += [{"file": "é/a.md", "subpath": "#h", "type": "file"}, {"type": "link", "url": "[[no]]"}, 7]
    source = json.dumps(
        {"edges": [{"text": "[[no]]"}], "nodes": nodes}, ensure_ascii=ascii_only, indent=indent
    )
    found = canvas_links(source)
    assert found[-1][:3] == ("é/a.md", "h", "canvas")
    for link in found:
        _, index, name = link.key
        assert json.loads(f'"{source[link.start : link.end]}"') == nodes[index][name][slice(*link.in_value)]


@pytest.mark.parametrize("text", ["", "[]", "7", '{"nodes": 1}', '{"nodes": [{"type": []}]}', "[" * 100_000])
def test_a_broken_canvas_has_no_links(text):
    assert canvas_links(text) == []


def test_the_cache_follows_the_content(world):
    cache = Cache()
    for name in "AB":
        canvas = json.dumps({"nodes": [{"type": "file", "file": f"{name}.md"}]})
        world.vault.write({"a.md": f"[[{name}]]", "b.canvas": canvas, "c.base": "[[no]]"})
        for _ in range(2):
            vault = Vault(world.vault.path, cache)
            assert [reported(link.target) for path in vault.files for link in links_of(vault, path)] == [
                name,
                name,
            ]
    cache.close()
