import pytest

from stilltrue.prose.decisions import decides
from stilltrue.prose.fixes import Fix, TextEdit, apply_fixes, fix_of
from stilltrue.vault.note import parse_note

TEXT = "é one\r\ntwo and three\r\n"


def fix(old, new):
    return fix_of(TEXT, [(TEXT.index(old), TEXT.index(old) + len(old), new)], certain=False)


def test_a_fix_counts_lines_and_characters_from_one():
    assert fix("one", "1") == Fix(False, (TextEdit(1, 3, "one", "1"),))
    assert fix("one\r\ntwo", "1") is None


def test_a_fix_takes_a_line_out_with_its_end_and_adds_one_within_another():
    fixes = [fix("é one\r\n", ""), fix("three", "three\r\nfour")]
    assert apply_fixes(TEXT, fixes) == ("two and three\r\nfour\r\n", fixes)
    assert apply_fixes("é one more\r\n", fixes[:1]) == ("é one more\r\n", [])


def test_fixes_in_one_line_are_made_together_and_each_once():
    fixes = [fix("two", "2"), fix("three", "3"), fix("two", "2")]
    assert apply_fixes(TEXT, fixes) == ("é one\r\n2 and 3\r\n", fixes)


def test_a_fix_that_crosses_another_or_misses_its_words_is_left_out():
    first = fix("two and", "2")
    assert apply_fixes(TEXT, [first, fix("and three", "3")]) == ("é one\r\n2 three\r\n", [first])
    assert apply_fixes("é one\n", [first]) == ("é one\n", [])


@pytest.mark.parametrize(
    ("path", "text", "is_decided"),
    [
        ("adr/1.md", "# T\n## Context\nA\n## Decision\n### Limits\nHere", True),
        ("adr/1.md", "# T\n## Decision\nA\n## Consequences\nHere", False),
        ("adr/1.md", "# T\n## Decision\nA\n### Alternatives considered\nHere", False),
        ("A.md", "---\ntype: decision\n---\n# T\nHere", True),
        ("A.md", "---\ntype: decision\n---\n# T\n## Context\nHere", False),
        ("A.md", "# T\n## Decision\nHere", False),
    ],
)
def test_what_a_decision_decided(path, text, is_decided):
    assert decides(parse_note(path, text.encode()), text.count("\n") + 1) == is_decided
