import pytest

from stilltrue.changes.undo import without_change


@pytest.mark.parametrize(
    ("old", "new", "current", "restored", "whole"),
    [
        ("a b c", "a B c", "x a B c y", "x a b c y", True),
        ("a b c", "a B c", "x a b c y", "x a b c y", True),
        ("a b c", "a B c", "a B! c", "a B! c", False),
        ("a b c d", "a B C d", "a B! C d", "a B! c d", False),
        ("a c", "a b c", "x a b c", "x a c", True),
        ("a c", "a b c", "a c x", "a c x", True),
        ("a b c", "a c", "a c x", "a b c x", True),
        ("a b c", "a c", "a b c x", "a b c x", True),
        ("a b c", "a c", "a x c", "a x c", False),
        ("a b", "b", "b x", "a b x", True),
    ],
)
def test_only_lines_that_are_still_ours_are_put_back(old, new, current, restored, whole):
    old, new, current, restored = (
        f"{text} ".replace(" ", "\n").encode() for text in (old, new, current, restored)
    )
    assert without_change(current, old, new) == (restored, whole)
