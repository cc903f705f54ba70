"""Logs in with an ordinary browser, by steps or by hand.

A login may pass through other hosts and many documents, which a page under exploration may not. So this browser is
Playwright's own, and makes its own connections.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import msgspec
from playwright.sync_api import BrowserContext, Error, Page, Route, sync_playwright

from ajaxspider.browser.context import VIEWPORT
from ajaxspider.browser.executables import candidates
from ajaxspider.errors import AjaxError
from ajaxspider.login.form import typed_by
from ajaxspider.login.messages import Outcome, Plan
from ajaxspider.login.state import Login
from ajaxspider.page.options import Step
from ajaxspider.politeness.urls import origin
from ajaxspider.processes import pipes_to_parent, send

QUIET_MILLISECONDS = 3000  # at most, for the requests that follow a login
STORAGE = "[location.origin, {localStorage: {...localStorage}, sessionStorage: {...sessionStorage}}]"


def by_steps(plan: Plan) -> Login:
    with _browser(plan, headless=True) as page:
        place, has_password = f"{plan.url} did not open", False
        try:
            page.goto(plan.url, wait_until="domcontentloaded")
            for number, step in enumerate(plan.steps, 1):
                place = f"step {number} found no {step.css!r} to act on"
                has_password |= _take(step, page)
                place = f"{step.wait_for!r} did not appear after step {number}; check the name and the password"
                if step.wait_for:
                    page.locator(f"css={step.wait_for}").first.wait_for(state="attached")
            place = "the page still asks for a password; check the name and the password"
            if has_password and not plan.steps[-1].wait_for:
                page.locator("input[type=password]:visible").first.wait_for(state="detached")
        except Error as error:
            cause = "" if "Timeout" in error.message else f" ({error.message.splitlines()[0][:200]})"
            raise AjaxError(place + cause) from None
        with suppress(Error):
            page.wait_for_load_state("networkidle", timeout=QUIET_MILLISECONDS)
        return _login_in(page.context, Login())


def by_hand(plan: Plan, is_done: Callable[[], bool]) -> Login:
    """Keep a window open until it is closed or ``is_done``. Its sessionStorage goes with it, so it is read often."""
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise AjaxError("there is no display")
    with _browser(plan, headless=False) as page:
        try:
            page.goto(plan.url, wait_until="commit")
        except Error as error:
            raise AjaxError(error.message.splitlines()[0]) from None
        login, context, is_last = Login(), page.context, False
        while context.pages and not is_last and context.browser and context.browser.is_connected():
            is_last = is_done()
            with suppress(Error):  # a tab has just been closed
                context.pages[0].wait_for_timeout(200)
                login = _login_in(context, login)
        return login


def _take(step: Step, page: Page) -> bool:
    """Returns whether it typed a password."""
    element, text = page.locator(f"css={step.css}").first, typed_by(step)
    if text is None and step.event == "hover":
        element.hover()
    elif text is None:
        element.click()
    elif element.evaluate("it => it.localName") == "select":
        element.select_option(text)
    else:
        is_password = element.get_attribute("type") == "password"
        element.fill(text.removesuffix("\n"))
        if text.endswith("\n"):
            element.press("Enter")
        return is_password
    return False


def _login_in(context: BrowserContext, earlier: Login) -> Login:
    storage = dict(earlier.storage)
    for frame in (frame for page in context.pages for frame in page.frames):
        with suppress(Error):  # a frame that has no storage, or is on its way to another page
            site, areas = frame.evaluate(STORAGE)
            storage[site] = {area: items for area, items in areas.items() if items}
    return Login([dict(cookie) for cookie in context.cookies()], {site: it for site, it in storage.items() if it})


@contextmanager
def _browser(plan: Plan, headless: bool) -> Iterator[Page]:
    def with_headers(route: Route) -> None:
        is_own = origin(route.request.frame.url) in (origin(plan.url), "about://")
        route.continue_(headers=route.request.headers | plan.headers if is_own else None)

    options: dict[str, Any] = {"chromium_sandbox": hasattr(os, "geteuid") and os.geteuid() != 0, **plan.launch_options}
    options["headless"] = headless
    with sync_playwright() as playwright:
        named = options.pop("executable_path", None)
        programs = [named] if named else candidates(options.pop("channel", None), headless)
        attempts: list[dict[str, Any]] = [
            {"executable_path": it, **sandbox} for it in programs for sandbox in ({}, {"chromium_sandbox": False})
        ]
        failure = "no Chromium or Chrome is installed" + ("" if headless else " that can open a window")
        for attempt in attempts:
            try:
                browser = playwright.chromium.launch(**options | attempt)
                break
            except Error as error:
                failure = f"the browser did not start ({error.message.splitlines()[0][:200]})"
        else:
            raise AjaxError(failure)
        context = browser.new_context(
            **{"viewport": VIEWPORT} if headless else {"no_viewport": True}, **plan.context_options
        )
        context.set_default_timeout(plan.seconds * 1000)
        if plan.headers:
            context.route(lambda url: origin(url) == origin(plan.url), with_headers)
        yield context.new_page()
        with suppress(Error):
            browser.close()


def main() -> None:
    """The helper process that a crawl logs in with."""
    incoming, outgoing = pipes_to_parent()
    try:
        send(outgoing, Outcome(by_steps(msgspec.json.decode(incoming.readline(), type=Plan))))
    except (AjaxError, Error) as error:
        send(outgoing, Outcome(error=str(error).splitlines()[0]))
