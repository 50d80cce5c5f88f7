import pytest

from stilltrue.vault.links.relations import relations
from stilltrue.vault.note import parse_note


def read(text):
    return relations(parse_note("a.md", text.encode()))


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("- depends_on [[Cart]]", [("depends_on", "Cart")]),
        ("  * depends_on [[Cart#h|c]] (why `not`)\r", [("depends_on", "Cart")]),
        ('- "depends on" [[Cart]]', [("depends on", "Cart")]),
        ("> - See [[Cart]]", [("See", "Cart")]),
        ("- depends on [[Cart]]", []),
        ("- depends_on [[Cart]] for totals", []),
        ("- depends_on [[Cart]] [[Till]]", []),
        ("- [[Cart]]", []),
        ("- [x] [[Cart]]", []),
        ("- shows ![[Cart]]", []),
        ("```\n- depends_on [[Cart]]\n```", []),
        ("- `depends_on [[Cart]]`", []),
    ],
)
def test_lines(line, found):
    assert [relation[:2] for relation in read(f"{line}\n")] == found


@pytest.mark.parametrize(
    ("value", "targets"),
    [
        ('"[[Old|x]]"', ["Old"]),
        ("[[Old]]", ["Old"]),
        ("[[Salt, fat]]", ["Salt, fat"]),
        ("[[2025]]", ["2025"]),
        ("Old note", ["Old note"]),
        ('["[[A]]", B]', ["A", "B"]),
        ("\n  - [[A]]\n  - [[B]]", ["A", "B"]),
        ('"[[A]], [[B]]"', ["A", "B"]),
        ('"[t](A%20b.md)"', ["A b.md"]),
        ("", []),
        ("false", []),
        ("https://example.com/a", []),
    ],
)
def test_properties(value, targets):
    found = read(f"---\ntitle: T\nSuperseded-By: {value}\n---\n")
    assert found == [("superseded_by", target, 3, "frontmatter") for target in targets]


def test_places():
    text = (
        "---\nparent: Hub\n---\n- fixed_by [[A]]\n## Relations\n### More\n- needs [[B]]\n"
        "## Related\n[[C]] and ![[d.png]]\n- amends [[D]]\n- See [[E]]\n## Notes\n[[F]]\n"
    )
    assert read(text) == [
        ("relates_to", "Hub", 2, "frontmatter"),
        ("fixed_by", "A", 4, "body"),
        ("needs", "B", 7, "relations section"),
        ("relates_to", "C", 9, "related section"),
        ("amends", "D", 10, "related section"),
        ("relates_to", "E", 11, "related section"),
    ]
