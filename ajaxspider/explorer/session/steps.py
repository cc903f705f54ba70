"""Takes the steps that the user has named, each time that the page has been loaded."""

import os

from ajaxspider.browser.agent import call
from ajaxspider.explorer.session.firing import Firing
from ajaxspider.explorer.session.live_page import LivePage
from ajaxspider.page.control import Control
from ajaxspider.page.exploration import Event, extended
from ajaxspider.page.limits import PageStopped
from ajaxspider.page.options import Options, Step
from ajaxspider.politeness.credentials import MASK, keep_credential


async def take_steps(options: Options, page: LivePage, firing: Firing) -> None:
    await _wait_for(options.wait_for, page)
    firing.opening = ()
    for step in options.steps:
        await _take(step, page, firing)


async def _take(step: Step, page: LivePage, firing: Firing) -> None:
    await _wait_for(step.css, page)
    text = os.environ[step.env] if step.env else step.text
    event = Event(step.event if text is None else "type", (text or "").strip(), step.css)
    if is_password := bool(text) and await page.has(f":is({step.css})[type=password i]"):
        page.note_login("a password that a step has typed")
    if text and (step.env or is_password):
        keep_credential(text.removesuffix("\n"))
        event = Event("type", MASK, step.css)
    opening = firing.opening = extended(firing.opening, event)
    # The user has chosen it, so its requests are judged as those of a tab are.
    control = Control(0, event.type, step.css, step.css, aria="tab")
    await page.act(control, lambda: opening, call("step", step.css, step.event, text), event)
    firing.count += 1
    await _wait_for(step.wait_for, page)


async def _wait_for(selector: str | None, page: LivePage) -> None:
    try:
        while selector and not await page.has(selector):
            await page.catch_up(call("waitFor", selector))
    except PageStopped as stop:
        raise PageStopped(stop.reason, f"{stop} while waiting for {selector!r}") from None
