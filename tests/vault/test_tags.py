import pytest

from stilltrue.vault.note import parse_note
from stilltrue.vault.tags import body_tags


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("#a #b/c-d_e, #é日本 #😀.", ["a", "b/c-d_e", "é日本", "😀"]),
        ("\ufeff#a\r\n> #b\n\n- **#c** ==#d==", ["a", "b", "c", "d"]),
        ("# Heading #a\n## Other", ["a"]),
        ("#2025 #y2025 C# a#b \\#c &#39; (#d) a=#e", ["y2025"]),
        ("`#a` `x`#b $ #c$\n\n    #d\n\n```\n#e\n```", ["c"]),
        ("[[N #a]] [[#b]] [t](#c) [t](<n #d>) https://x.test/#e", []),
        ("a <b style=\"color: #a\"> #b </b> <font\ncolor= #c> <i title='x > #d'/> #e", ["b", "e"]),
        ('[t](u "see #a") [t]( #b ) #c\n\n[t]: #d "and #e"\n\n[^1]: #f\n\n[x]: #g is done', ["c", "f", "g"]),
        ('a <b style="color: #a"title="x<y" / > #b', ["b"]),
        ('> a <b\n> style="color: #a"> #b', ["b"]),
        ("a <STYLE> p { color: #a } </style> <code>x #b</code> <% f(' #c') %> #d <code> #e", ["d", "e"]),
        ("a <b and #a > c", ["a"]),
        ("---\na: 1 #b\n---\n", []),
    ],
)
def test_body_tags(text, names):
    tags = body_tags(parse_note("n.md", text.encode()))
    assert [tag.name for tag in tags] == [text[tag.start : tag.end] for tag in tags] == names
