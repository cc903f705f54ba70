"""Open a report as its reader would."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from ajaxspider.browser.executables import candidates


@contextmanager
def opened(path):
    """The page may raise no error and request nothing."""
    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=candidates(None, headless=True)[0])
        page = browser.new_page(offline=True)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.goto(path.as_uri())
        page.wait_for_selector(".node")
        yield page
    assert faults == []
