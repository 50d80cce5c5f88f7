"""What the queue shows of a sentence, a value and a fix, in a real browser."""

import pytest

from tests.report.browser import opened
from tests.report.scene import write
from tests.world import note

pytestmark = pytest.mark.long

expect = pytest.importorskip("playwright.sync_api").expect

SECRET = "kT9vQ2xLm7Zp4Rw8"
LIMITS = 'TEST_GLOB = "{}"\nHELP_TEXT = "{}"\nMAX_RETRIES = {}\nDB_PASSWORD = "{}"\n'


@pytest.fixture(scope="module")
def files(module_world):
    """The page at each of two levels of `evidence`."""
    world = module_world
    moved = "def parse_frame(data):\n    return data.split(b'frame')[1:]\n"
    before = {"limits.py": LIMITS.format("*.py", "none", 3, "changeme"), "old/frames.py": moved}
    before["pay.ts"] = 'export type Currency = "eur" | "usd" | "gbp";\nexport function signUrl() {}\n'
    world.code.commit(before, day="2025-01-01")
    notes = {
        "Globs.md": '`TEST_GLOB` is "*.py" in __tests__, and **all** of src/**/gen/** is skipped.\n',
        "Help.md": '`HELP_TEXT` is "none".\n',
        "Anchored.md": note("limits.py::TEST_GLOB", body='`TEST_GLOB` is "*.py".\n'),
        "Retries.md": "`MAX_RETRIES` is 3.\n",
        "Money.md": note(repo="code", body="A `Currency` is `eur`, `usd` or `gbp`.\n"),
        "Decided.md": note(type="decision", body="`MAX_RETRIES` is 3.\n"),
        "Signing.md": note("pay.ts::signUrl", body="`signUrl` signs.\n"),
        "Login.md": '`DB_PASSWORD` is "changeme".\n',
        "private/Diary.md": "See [[Confidant]].\n",
        ".gitignore": "private/\n",
        "Frames.md": "Frames are parsed in `old/frames.py`.\n",
    }
    world.vault.commit(notes, day="2025-01-02")
    world.run("reconcile")
    after = {"limits.py": LIMITS.format("tests/**/*.py", "see [x](y)", 10, SECRET)}
    after["pay.ts"] = 'export type Currency = "eur" | "usd" | "gbp" | "chf";\n'
    world.code.commit(after | {"old/frames.py": None, "wire/frames.py": moved}, "Widen it", day="2025-02-01")
    world.run("reconcile")
    return {
        level: write(world, "--evidence", level).rename(world.path / f"{level}.html")
        for level in ("none", "commits")
    }


def card(page, title):
    return page.locator(".entry", has=page.get_by_role("heading", name=title))


def test_values_and_sentences_keep_what_looks_like_markdown(browser, files):
    with opened(browser, files["commits"], "#queue") as page:
        expect(card(page, "Globs").locator("blockquote")).to_have_text(
            'TEST_GLOB is "*.py" in __tests__, and all of src/**/gen/** is skipped.'
        )
        expect(card(page, "Globs").locator(".against")).to_contain_text("tests/**/*.py")
        expect(card(page, "Help").locator(".against")).to_contain_text("see [x](y)")


def test_an_anchored_note_is_told_the_new_value(browser, files):
    with opened(browser, files["commits"], "#queue") as page:
        expect(card(page, "Anchored").locator(".proof")).to_have_count(1)
        expect(card(page, "Anchored").locator(".against")).to_contain_text("tests/**/*.py")


def test_a_fix_strikes_the_old_words_and_says_how_sure_it_is(browser, files):
    with opened(browser, files["commits"], "#queue") as page:
        fix = card(page, "Frames").locator(".fix")
        expect(fix.locator(".tag")).to_have_text("certain fix")
        expect(fix.locator("del")).to_have_text("old/frames.py")
        expect(fix.locator("del")).to_have_css("text-decoration-line", "line-through")
        expect(fix.locator("ins")).to_have_text("wire/frames.py")


def test_a_fix_that_is_not_certain_is_called_likely(browser, files):
    with opened(browser, files["commits"], "#queue") as page:
        fix = card(page, "Retries").locator(".fix")
        expect(fix.locator(".tag")).to_have_text("likely fix")
        expect(fix.locator("del")).to_have_text("3")
        expect(fix.locator("ins")).to_have_text("10")


def test_a_list_is_marked_and_its_fix_has_whole_code_spans(browser, files):
    with opened(browser, files["commits"], "#queue") as page:
        expect(card(page, "Money").locator("mark")).to_have_text(["eur", "usd", "gbp"])
        expect(card(page, "Money").locator("ins")).to_have_text("`usd`, `gbp` or `chf`")


def test_a_decision_is_offered_supersede_and_a_removal_is_told_once(browser, files):
    with opened(browser, files["commits"], "#queue") as page:
        expect(card(page, "Decided").locator(".said")).to_contain_text("stilltrue supersede")
        expect(card(page, "Signing").locator(".against .tag")).to_have_text(["gone"])


def test_no_fix_gives_a_credential_away_and_no_broken_link_an_ignored_note(files):
    page = files["commits"].read_text()
    assert "Login.md" in page
    assert [text for text in (SECRET, "Diary", "Confidant") if text in page] == []


def test_without_evidence_the_page_has_no_fix_and_says_what_it_left_out(browser, files):
    with opened(browser, files["none"], "#queue") as page:
        expect(page.locator(".entry")).to_have_count(9)
        expect(page.locator(".fix")).to_have_count(0)
        expect(page.get_by_role("status")).to_contain_text(
            'With evidence = "none" this page leaves out the commits, what the code says now, the fixes'
        )
    assert not [text for text in ("tests/**/*.py", "[x](y)", "Widen it") if text in files["none"].read_text()]
