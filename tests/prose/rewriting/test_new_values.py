from types import SimpleNamespace

import pytest

from stilltrue.cache import Cache
from stilltrue.prose.fixes import apply_fixes, fix_of
from stilltrue.prose.rules import values
from stilltrue.prose.rules.rule import SymbolChange
from stilltrue.prose.text.mentions import read_mentions
from stilltrue.vault.note import parse_note
from tests.prose.story import doubts, edited, tell

HEADER = "| Name | Default | Meaning |\n|---|---|---|\n"


def mended(text, old, new, name="THE_LIMIT"):
    note = parse_note("A.md", text.encode())
    mentions = read_mentions([note], Cache())["A.md"]
    before, now = (
        SimpleNamespace(code=f"const {name}: T = {each};", path="q.rs", symbol=True) for each in (old, new)
    )
    [objection] = values.compare(SymbolChange(text, mentions[0], mentions, before, now))
    fix = fix_of(text, objection.rewrites, certain=False)
    return fix and apply_fixes(text, [fix])[0]


@pytest.mark.parametrize(
    ("old", "new", "said", "expected"),
    [
        ("3", "10", "is 3.", "is 10."),
        ("3", "5", "is 3. It takes 1-10.", "is 5. It takes 1-10."),
        ("3", "20", "is 3. It takes 1-10.", None),
        ("0", "10", "is 0.", "is 10."),
        ("30_000", "1_500_000", "is 30,000.", "is 1,500,000."),
        ("30_000", "45_000", "is `30_000`.", "is `45_000`."),
        ("30_000", "45_000", "is 30000 (30s).", "is 45000 (45s)."),
        ("30_000", "500", "is 30 s.", "is 0.5 s."),
        ("1000", "2000", "is 1 second.", "is 2 seconds."),
        ("7200", "3600", "is 7200 (two hours).", "is 3600 (one hour)."),
        ("3", "1", "is 3 retries.", "is 1 retry."),
        ("3", "1", "is 3 geese.", None),
        ("30", "8", "(30) is a 30-second wait.", "(8) is an 8-second wait."),
        ("3", "5", "(3) makes it try three times.", "(5) makes it try five times."),
        ("3", "5", "is 3, and `OTHER_LIMIT` is 3.", "is 5, and `OTHER_LIMIT` is 3."),
        ("10", "5", "is 10, with a maximum of 10.", None),
        ("604800", "86400", "is 604800 (1 week).", None),
        ("300", "100", "is 5 minutes.", None),
        ("64 * 1024", "128 * 1024", "is 64 KB.", "is 128 KB."),
        ("0.8", "0.75", "is 80%.", "is 75%."),
        ("0.5", "1.0", "is 0.50.", "is 1.00."),
        ("0xFF", "0x1A", "is 0xFF.", "is 0x1A."),
        ("Duration::from_millis(500)", "Duration::from_secs(2)", "is 500 ms.", "is 2000 ms."),
        ("Duration::from_millis(500)", "Duration::from_secs(2)", "is 500.", None),
        ("false", "true", "defaults to `False`.", "defaults to `True`."),
        ("false", "true", "defaults to `false`, so it is opt-in.", None),
        ('"a.db"', '"*|b"', 'is `"a.db"`.', 'is `"*|b"`.'),
        ('"a.db"', '"<b>"', 'is "a.db".', None),
        ('"a.db"', '"b`c"', "is `a.db`.", None),
    ],
)
def test_the_new_value_is_spelled_as_the_old_one_was(old, new, said, expected):
    assert mended(f"`THE_LIMIT` {said}", old, new) == (expected and f"`THE_LIMIT` {expected}")


def test_a_bar_does_not_end_a_cell():
    text = HEADER + "| `THE_LIMIT` | `a.db` | where |\n"
    assert mended(text, '"a.db"', '"a|b"') == text.replace("a.db", r"a\|b")


def test_a_quoted_product_is_replaced_whole():
    assert mended("`THE_LIMIT = 64 * 1024`", "64 * 1024", "1 << 20") == "`THE_LIMIT = 1 << 20`"


def test_a_credential_is_never_written():
    assert mended('`DB_PASSWORD` is "first".', '"first"', '"hunter2x9"', "DB_PASSWORD") is None


def test_audit_gives_the_fix(world):
    edited(world, "q.rs", "const MAX_RETRIES: u32 = 3;\n", "`MAX_RETRIES` is 3.", "= 3", "= 10")
    edit = {"line": 4, "column": 18, "old": "3", "new": "10"}
    assert doubts(world)[0]["fix"] == {"certain": False, "edits": [edit]}


def test_a_sentence_of_hundreds_of_values_is_doubted_without_a_fix(world):
    text = "---\nrepo: code\n---\n" + "`MAX_TRIES` is 3; " * 120 + "\n"
    tell(world, {"a.py": "MAX_TRIES = 3\n"}, text, {"a.py": "MAX_TRIES = 4\n"})
    assert {each["fix"] for each in world.json("audit")["notes"][0]["doubts"]} == {None}
