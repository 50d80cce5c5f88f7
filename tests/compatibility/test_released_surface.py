"""Each `surface.txt` is what a release's manual offered to programs. Add one for a new release.

`v1` is that of 0.1. `v1-prose` is that of 0.2 and of 0.3, which offered the same. `v1-reader` is
that of 0.4.
"""

from pathlib import Path

import pytest

from tests.compatibility.surface import surface

pytestmark = pytest.mark.long


def test_nothing_that_was_released_is_lost(tmp_path):
    records = Path(__file__).parent.glob("v*/surface.txt")
    released = {fact for record in records for fact in record.read_text().splitlines()}
    assert released
    assert sorted(released.difference(surface(tmp_path))) == []
