"""A written page in headless Chromium, with all that it logs and asks for."""

import shutil
from contextlib import contextmanager

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DESKTOP, PHONE = {"width": 1280, "height": 860}, {"width": 390, "height": 844}

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
        yield browser
        browser.close()


@contextmanager
def opened(browser, file, view="", viewport=DESKTOP, **options):
    """Fails if the page logs anything, throws, or requests anything but itself."""
    page, faults, url = browser.new_page(viewport=viewport, **options), [], file.as_uri()
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("request", lambda request: request.url.partition("#")[0] == url or faults.append(request.url))
    page.goto(url + view)
    try:
        yield page
    finally:
        page.close()
        assert not faults, faults
