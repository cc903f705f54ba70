"""Brings the script of a worker's worker to its tab. Chromium pauses that request only in its own session."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from ajaxspider.browser.cdp import Connection, Params

if TYPE_CHECKING:
    from ajaxspider.browser.tab import Tab

_tabs: WeakValueDictionary[str, "Tab"] = WeakValueDictionary()  # by their workers' targets, whose ids are random


def watch_worker(tab: "Tab", target: str) -> None:
    """Call it before the worker runs. A browser in which no page has a worker pays nothing."""
    _tabs[target] = tab
    if "" not in tab.connection.listeners:
        tab.connection.listeners[""] = partial(_on_event, tab.connection)
        tab.connection.send("Fetch.enable", {"patterns": [{"resourceType": "Other"}]})


def _on_event(connection: Connection, event: str, paused: Params, session: str) -> None:
    if event == "Fetch.requestPaused":  # its frame is the new worker
        asking = connection.call("Target.getTargetInfo", {"targetId": paused.get("frameId", "")})
        asking.add_done_callback(partial(_deliver, connection, paused))


def _deliver(connection: Connection, paused: Params, answer: "asyncio.Future[Params]") -> None:
    tab = None if answer.exception() else _tabs.get(answer.result()["targetInfo"].get("parentId", ""))
    if tab and tab.on_request:
        tab.on_request(paused, "")
    else:  # it belongs to someone else who uses this browser, or else gets no further than the dead proxy
        connection.send("Fetch.continueRequest", {"requestId": paused["requestId"]})
