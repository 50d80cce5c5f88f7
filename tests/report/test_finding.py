"""Searching the page and coming back to it, in a real browser."""

from itertools import combinations
from math import dist

import pytest

from tests.report.browser import opened
from tests.report.scene import write
from tests.world import note

pytestmark = pytest.mark.long

expect = pytest.importorskip("playwright.sync_api").expect

LONG = "a-project-whose-name-begins-like-all-the-others-and-ends-in-billing"


@pytest.fixture(scope="module")
def file(module_world):
    world = module_world
    kept = "def keep_it():\n    return 1\n\n\n"
    renamed = "def {}(rows):\n    return sorted(row.price * row.count for row in rows if row.is_open)\n"
    gone = "def drain_all():\n    pass\n\n\ndef push_one():\n    return 2\n\n\n"
    world.code.commit({"a.py": kept + gone + renamed.format("sum_up")}, day="2025-01-01")
    notes = {f"projects/big/Note {n}.md": note(status="stale", body="[[Note 0]]\n") for n in range(70)}
    notes |= {
        "projects/big/Cafe\u0301 Łódź.md": note(status="stale"),
        "projects/big/api/LOG.md": "See [[Nowhere]] and [[Note 1#No heading]].\n",
        "projects/big/web/LOG.md": "Text.\n",
        f"projects/{LONG}/Code.md": note("a.py::keep_it", "a.py::drain_all", "a.py::sum_up"),
        f"projects/{LONG}/Words.md": "We call `push_one`.\n",
    }
    world.vault.commit(notes, day="2025-01-02")
    world.run("reconcile")
    world.code.commit({"a.py": kept + renamed.format("add_up")}, day="2025-02-01")
    return write(world)


def test_back_and_reload_keep_the_search_and_the_place_in_the_queue(browser, file):
    with opened(browser, file, "#queue") as page:
        page.get_by_role("searchbox").fill("big note")
        page.get_by_role("button", name="50 left").click()
        link = page.locator(".entry").nth(30).get_by_role("link", name="Graph")
        link.scroll_into_view_if_needed()
        scrolled = page.evaluate("scrollY")
        assert scrolled > 2000
        link.click()
        expect(page.locator(".browser")).to_be_visible()
        for come_back in (page.go_back, page.reload):
            come_back()
            expect(page.locator(".entry")).to_have_count(40)
            expect(page.get_by_role("searchbox")).to_have_value("big note")
            assert page.evaluate("scrollY") == scrolled
        page.get_by_role("link", name="Queue").dispatch_event("click")
        expect(page.get_by_role("searchbox")).to_have_value("")


def test_back_and_reload_keep_the_search_and_the_place_in_the_graph(browser, file):
    with opened(browser, file, "#graph") as page:
        page.get_by_role("searchbox").fill("note")
        result = page.locator(".details li a").nth(35)
        result.scroll_into_view_if_needed()
        scrolled = page.locator(".details").evaluate("panel => panel.scrollTop")
        assert scrolled > 0
        result.click()
        expect(page.get_by_role("searchbox")).to_have_value("")
        for come_back in (page.go_back, page.reload):
            come_back()
            expect(page.locator(".details h2")).to_have_text("70 results")
            assert page.locator(".details").evaluate("panel => panel.scrollTop") == scrolled


@pytest.mark.parametrize(
    ("view", "results", "shown"), [("#graph", ".details li a", 40), ("#queue", ".entry", 20)]
)
def test_the_arrow_keys_go_through_the_results(browser, file, view, results, shown):
    with opened(browser, file, view) as page:
        page.get_by_role("searchbox").fill("note")
        for key in ("ArrowDown", "ArrowDown", "ArrowUp"):
            page.keyboard.press(key)
        expect(page.locator(results).first).to_be_focused()
        page.keyboard.press("ArrowUp")
        expect(page.get_by_role("searchbox")).to_be_focused()
        page.locator(results).last.press("ArrowDown")
        expect(page.locator(results).nth(shown)).to_be_focused()


@pytest.mark.parametrize(("view", "results"), [("#graph", ".details li"), ("#queue", ".entry")])
def test_a_search_ignores_accents(browser, file, view, results):
    with opened(browser, file, view) as page:
        for query in ("cafe lodz", "CAFÉ"):
            page.get_by_role("searchbox").fill(query)
            expect(page.locator(results)).to_have_count(1)
            expect(page.locator(results)).to_contain_text("Łódź")


def test_namesakes_are_told_apart_by_folder(browser, file):
    with opened(browser, file, "#graph?project=big&q=log") as page:
        expect(page.locator(".details li .muted")).to_have_text(["api", "web"])
        page.get_by_role("button", name="Draw more").click()
        expect(page.locator(".node .name", has_text="LOG")).to_have_text(["api/LOG", "web/LOG"])


def test_a_long_project_name_keeps_its_end(browser, file):
    with opened(browser, file, "#graph") as page:
        for name in (".node .name", "option"):
            assert page.locator(name, has_text="ends-in-billing").text_content().startswith("…")
        line = page.locator(".details .front", has_text=LONG)
        room, text = line.bounding_box(), line.locator("bdi").bounding_box()
        assert text["x"] < room["x"]
        assert text["x"] + text["width"] == pytest.approx(room["x"] + room["width"], abs=1)


def test_the_count_of_broken_links_leads_to_them(browser, file):
    with opened(browser, file) as page:
        page.get_by_role("link", name="broken links").click()
        expect(page.locator(".entry h2")).to_have_text(["projects/big/api/LOG.md"])
        expect(page.locator(".entry > p")).to_contain_text(
            ["No heading no such heading", "Nowhere no such file"]
        )
        assert "api%2FLOG.md" in page.get_by_role("link", name="Open in Obsidian").get_attribute("href")


def test_the_graph_marks_code_that_is_gone_or_renamed(browser, file):
    with opened(browser, file, "#graph?repo=code") as page:
        expect(page.locator(".node.code")).to_have_count(4)
        assert sorted(page.locator(".node.gone .name").all_text_contents()) == ["drain_all", "push_one"]
        expect(page.locator(".node.renamed .name")).to_have_text(["sum_up"])
        page.locator(".stage").get_by_role("link", name="drain_all, code, gone").press("Enter")
        expect(page.locator(".details")).to_contain_text("The code no longer has this.")


def test_the_drawing_is_the_same_each_time_and_no_nodes_overlap(browser, file):
    def places():
        expect(page.locator(".node")).to_have_count(60)
        moves = page.locator(".node").evaluate_all(
            "nodes => nodes.map((node) => node.getAttribute('transform'))"
        )
        return [tuple(map(float, move.removeprefix("translate(")[:-1].split(","))) for move in moves]

    with opened(browser, file, "#graph?project=big") as page:
        first, stage = places(), page.locator(".stage").bounding_box()
        page.reload()
        assert places() == first
    assert all(0 < x < stage["width"] and 0 < y < stage["height"] for x, y in first)
    assert min(dist(*pair) for pair in combinations(first, 2)) > 18  # the width of a note's dot
