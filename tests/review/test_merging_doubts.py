"""Merging a note that had no frontmatter before it was marked."""

from stilltrue.review.merging import merge_note
from tests.review.test_doubts import TEXT, flag


def test_a_first_property_meets_no_edit_to_the_first_line(world):
    flag(world)
    answered = world.vault.read("a.md").replace("status: stale", "status: draft")
    merged = merge_note(TEXT, answered, TEXT.replace("# Queue", "# Q"))
    assert "status: draft" in merged and "stilltrue]" in merged and "\n# Q\n" in merged
