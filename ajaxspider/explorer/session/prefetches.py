"""Keeps what a page fetches ahead from costing the host's turns."""

import asyncio
from urllib.parse import urlsplit

from ajaxspider.browser.cdp import Params
from ajaxspider.explorer.session.recording import Recording
from ajaxspider.explorer.session.transfer import Transfer
from ajaxspider.page.http import PageRequest

MAX_HELD = 200


class Prefetches:
    """Leaves a router's prefetch unanswered until its link is clicked. After a failure, a router may stop working."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._held: dict[Transfer, asyncio.Future[None]] = {}

    def has_room(self, request: PageRequest, paused: Params) -> bool:
        """False for a prefetch that is to fail at once. No script waits for those that the browser makes itself."""
        if request.kind == "document" or not is_prefetch(request):
            return True
        return paused["resourceType"] in ("XHR", "Fetch") and len(self._held) < MAX_HELD

    async def until_needed(self, transfer: Transfer) -> None:
        if self._is_needed(transfer):
            return
        transfer.exchange.background = True
        needed = self._held[transfer] = asyncio.get_running_loop().create_future()
        try:
            await transfer.set_aside(background=True)
            await needed
        finally:
            self._held.pop(transfer, None)

    def release_needed(self) -> None:
        """Call this when an action begins."""
        for transfer in [it for it in self._held if self._is_needed(it)]:
            if not (needed := self._held.pop(transfer)).done():
                transfer.exchange.background = False
                transfer.wait_again()
                needed.set_result(None)

    def _is_needed(self, transfer: Transfer) -> bool:
        control = self._recording.control
        if control is None or control.event != "click" or not control.href:
            return False
        return urlsplit(control.href).path == urlsplit(transfer.exchange.request.url).path


def is_prefetch(request: PageRequest) -> bool:
    """Browsers and routers say so in a header."""
    return request.method == "GET" and any(
        "prefetch" in name.lower() or (name.lower().endswith("purpose") and "prefetch" in value)
        for name, value in request.headers.items()
    )
