"""Each `surface.txt` is what a release offered to programs. Add one for a new release; never edit one."""

from pathlib import Path

from tests.compatibility.surface import surface


def test_nothing_that_was_released_is_lost(tmp_path):
    records = Path(__file__).parent.glob("v*/surface.txt")
    released = {fact for record in records for fact in record.read_text().splitlines()}
    assert released
    assert sorted(released.difference(surface(tmp_path))) == []
