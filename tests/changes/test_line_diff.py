import difflib

from hypothesis import given
from hypothesis import strategies as st

from stilltrue.changes.line_diff import hunks
from stilltrue.changes.undo import without_change

LINES = st.lists(st.sampled_from("abcde"), max_size=20)


@given(LINES, LINES)
def test_a_short_note_reads_as_difflib_writes_it(old, new):
    assert list(hunks(old, new)) == list(difflib.unified_diff(old, new, lineterm="", n=2))[2:]


def long_note(name):
    return [line for number in range(10_000) for line in (f"[[{name}]] {number}", f"Kept {number}")]


def test_a_long_note_with_an_edit_on_every_other_line():
    old, new = long_note("Old"), ["Added", *long_note("New")]
    lines = list(hunks(old, new))
    assert [line[1:] for line in lines if line[0] == "-"] == old[::2]
    assert [line[1:] for line in lines if line[0] == "+"] == ["Added", *new[1::2]]


def test_such_a_change_can_be_taken_back():
    old, new = ("\n".join([*long_note(name), ""]).encode() for name in ("Old", "New"))
    assert without_change(new + b"Mine\n", old, new) == (old + b"Mine\n", True)
