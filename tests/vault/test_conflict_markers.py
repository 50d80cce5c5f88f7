import pytest

from stilltrue.vault.note import conflict_line
from tests.world import note

CONFLICT = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> other\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after", "is_real"),
    [
        ("```\n", "```\n", False),
        ("\ufeff~~~text\n", "~~~\n", False),
        ("````md\n```\n", "````\n", False),
        ("````md\n```\ninner\n```\n", "````\n", False),
        ("```\n~~~\n", "```\n", False),
        ("````md\n```\n````\n", "```\nlater\n```\n", True),
        ("````\n", "```\n", True),
        ("```\n", "", True),
        ("1. ~~~\n   run\n   ~~~\n", "~~~\nlater\n~~~\n", True),
        ("> ```\n> quoted\n\n", "```\nlater\n```\n", True),
        ("```a``` is a span\n", "```\nlater\n```\n", True),
    ],
)
def test_markers_count_outside_closed_fences(before, after, is_real, line_end):
    text = (before + CONFLICT + after).replace("\n", line_end)
    assert conflict_line(text) == (before.count("\n") + 1 if is_real else None)


def test_a_conflict_below_a_fence_in_a_list_is_not_pinned(world):
    world.code.commit({"a.py": "def run():\n    pass\n"})
    text = note("a.py::run", body=f"* ```\n  run\n  ```\n\n{CONFLICT}\n```\nlater\n```\n")
    world.vault.commit({"a.md": text})
    assert "conflict markers" in world.run("reconcile", exit_code=None).stderr
    assert world.vault.read("a.md") == text
