"""The page in a real browser. `opened` also fails a test on any console message or request."""

from math import dist
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.report.browser import PHONE, opened
from tests.report.scene import MARKUP, ODD_NOTE, build, write
from tests.world import note

pytestmark = pytest.mark.long

expect = pytest.importorskip("playwright.sync_api").expect

VIEWS = {"#overview": ".hero", "#queue": ".heading", "#graph": ".browser"}


@pytest.fixture
def file(world):
    return write(build(world), "--evidence", "diff")


def drawn(page, name):
    return page.locator(".stage svg").get_by_role("link", name=name)


def centre(shape):
    box = shape.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_from_the_overview_to_a_sentence_and_its_diff(browser, file):
    with opened(browser, file) as page:
        expect(page.locator("h1")).to_have_text("2 notes may no longer be true.")
        page.locator(".trend").press("ArrowLeft")
        expect(page.locator("[aria-live]")).to_contain_text("0stale2doubted")
        page.get_by_role("row", name="feed").locator(".stale a").click()
        expect(page.locator(".entry h2")).to_contain_text(["Drain"])
        expect(page.locator(".entry")).to_have_count(1)
        expect(page.locator(".proof blockquote")).to_have_text("Each tick drain_all says before.")
        assert "before" in page.locator(".diff del").first.inner_text()
        page.get_by_label("Filter by state").select_option("")
        page.get_by_role("searchbox").fill("WE call")
        expect(page.locator(".entry mark")).to_have_text(["push_one"])
        expect(page.locator(".diff code")).to_contain_text("-pub fn push_one() -> u32 {")


def test_text_stays_text(browser, file):
    with opened(browser, file, "#queue") as page:
        expect(page.locator(".diff ins").first).to_contain_text(MARKUP)
        expect(page.locator(".commit").first).to_contain_text(MARKUP)
        expect(page.get_by_text("for <i>each</i> & all")).to_be_visible()
        page.get_by_role("link", name="Graph").first.click()
        page.get_by_label("Search notes and code").fill("onerror")
        page.keyboard.press("Enter")
        expect(page.locator(".details h2")).to_have_text(MARKUP)
        link = urlsplit(page.get_by_role("link", name="Open in Obsidian").get_attribute("href"))
        assert (link.scheme, parse_qs(link.query)) == ("obsidian", {"vault": ["vault"], "file": [ODD_NOTE]})
        assert page.locator("img").count() == 0


def test_the_policy_stops_a_script_that_is_not_ours(browser, file):
    file.write_text(file.read_text().replace("</body>", "<script>document.title = 'ran'</script></body>"))
    with pytest.raises(AssertionError, match="Content Security Policy"), opened(browser, file) as page:
        title = page.title()
    assert title == "vault · stilltrue"


def test_the_graph_opens_on_projects_and_goes_down_by_click_and_by_key(browser, file):
    with opened(browser, file, "#graph") as page:
        expect(page.locator(".node")).to_have_count(3)
        drawn(page, "feed, project").locator(".size").click()
        drawn(page, "Drain, stale").press("Enter")
        expect(page.locator(".details h2")).to_be_focused()
        expect(page.locator(".details h3")).to_contain_text(["needed by"])
        for switch, node in (("depends on", "Prices"), ("doubted", "Push"), ("code", "drain_all")):
            expect(drawn(page, node)).to_have_count(1)
            page.get_by_role("button", name=switch).click()
            expect(drawn(page, node)).to_have_count(0)
        page.go_back()
        expect(page.locator(".details h2")).to_have_text("feed")
        page.get_by_label("Filter by project").select_option("shop")
        expect(drawn(page, "Prices")).to_have_count(1)
        page.keyboard.press("/")
        expect(page.get_by_role("searchbox")).to_be_focused()


def test_the_drawing_zooms_and_pans_and_a_drag_opens_nothing(browser, file):
    with opened(browser, file, "#graph") as page:
        feed, shop = (drawn(page, f"{name}, project").locator(".shape") for name in ("feed", "shop"))
        start, other = centre(feed), centre(shop)
        page.get_by_role("button", name="Zoom in").click()
        assert dist(centre(feed), centre(shop)) == pytest.approx(1.5 * dist(start, other), abs=1)
        x, y = centre(feed)
        drawn(page, "feed, project").press("ArrowLeft")
        assert centre(feed) == pytest.approx((x + 60, y), abs=1)
        page.get_by_role("button", name="Fit").click()
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(start[0] + 40, start[1] + 20)
        page.mouse.up()
        assert centre(feed) == pytest.approx((start[0] + 40, start[1] + 20), abs=1)
        assert page.url.endswith("#graph")


def test_the_wheel_and_a_pinch_zoom_around_the_pointer(browser, file):
    with opened(browser, file, "#graph", has_touch=True) as page:
        feed, shop = (drawn(page, f"{name}, project").locator(".shape") for name in ("feed", "shop"))
        start, apart = centre(feed), dist(centre(feed), centre(shop))
        page.mouse.move(*start)
        page.mouse.wheel(0, -300)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert centre(feed) == pytest.approx(start, abs=1) and dist(start, centre(shop)) > 1.3 * apart
        page.get_by_role("button", name="Fit").click()
        touch, (x, y) = page.context.new_cdp_session(page), start
        for step, width in (("touchStart", 50), ("touchMove", 100)):
            fingers = [{"x": x, "y": y}, {"x": x, "y": y + width}]
            touch.send("Input.dispatchTouchEvent", {"type": step, "touchPoints": fingers})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        assert dist(centre(feed), centre(shop)) == pytest.approx(2 * apart, abs=2)
        assert page.url.endswith("#graph")


def test_a_large_project_is_drawn_in_steps_and_searched_whole(browser, world):
    world.vault.write({f"projects/big/Note {n}.md": note(status="stale") for n in range(130)})
    with opened(browser, write(world), "#graph?project=big") as page:
        expect(page.locator(".node")).to_have_count(60)
        page.get_by_role("button", name="Draw more").click()
        expect(page.locator(".node")).to_have_count(120)
        page.get_by_role("searchbox").fill("note 99")
        expect(page.locator(".details li")).to_have_text(["Note 99"])
        page.get_by_role("link", name="Queue 130").click()
        page.get_by_role("button", name="110 left").click()
        expect(page.locator(".entry")).to_have_count(40)


def test_a_file_whose_name_is_in_every_folder_is_told_by_its_folder(browser, world):
    files = ("crates/wire/src/lib.rs", "crates/wire/src/frames/mod.rs", "crates/wire/src/ring.rs")
    world.code.commit(dict.fromkeys(files, "fn f() {}"))
    world.vault.commit({"Wire.md": note(*files)})
    with opened(browser, write(world), "#graph?repo=code") as page:
        expect(page.locator(".details li")).to_have_count(3)
        names = page.locator(".details li").all_inner_texts()
    assert sorted(names) == ["frames/mod.rs", "ring.rs", "wire/src/lib.rs"]


def test_a_phone_in_the_dark(browser, file):
    with opened(browser, file, viewport=PHONE, color_scheme="dark") as page:
        for view, part in VIEWS.items():
            page.locator(f".masthead a[href='{view}']").click()
            expect(page.locator(part)).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        expect(page.locator("body")).to_have_css("background-color", "rgb(19, 21, 24)")
        page.get_by_role("button", name="light and dark").click()
        expect(page.locator("body")).to_have_css("background-color", "rgb(247, 245, 240)")


def test_an_empty_vault_and_an_address_that_names_nothing(browser, world):
    file = write(world)
    for view, part in VIEWS.items():
        with opened(browser, file, f"{view}?node=gone&project=gone") as page:
            expect(page.locator(part)).to_be_visible()
