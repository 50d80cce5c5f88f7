from datetime import date

import pytest

from stilltrue.vault.dates import read_date


@pytest.mark.parametrize(
    "text",
    [
        *("2026-09-17", "2026-9-17", "2026/09/17", "2026.09.17", 20260917, "[[2026-09-17]]", "2026年9月17日"),
        *("2026-09-17T23:30:00+02:00", "2026-09-17 08:15", "17.09.2026", "17/09/2026", "9/17/2026"),
        *("17 Sep 2026", "17-SEP-2026", "Sept. 17, 2026", "Thursday, September 17th 2026 at 9:30 am"),
    ],
)
def test_spellings(text):
    assert read_date(text) == date(2026, 9, 17)


@pytest.mark.parametrize(
    "text", ["01/02/2026", "2026-02-30", "2026-09", "17/09/26", "soon", "{{date}}", True]
)
def test_what_is_not_plainly_one_day_is_refused(text):
    with pytest.raises(ValueError, match=r"not a date|day first"):
        read_date(text)
