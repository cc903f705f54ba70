"""Every request of a page, its frames and its workers passes here. The browser has no other way out."""

import asyncio
from contextlib import nullcontext

from ajaxspider.browser.cdp import Params
from ajaxspider.browser.interception import fulfilment, request_of
from ajaxspider.browser.tab import Tab
from ajaxspider.explorer.session.navigation import NO_CONTENT, Navigation
from ajaxspider.explorer.session.policy import Policy
from ajaxspider.explorer.session.polling import Polling
from ajaxspider.explorer.session.recording import Recording
from ajaxspider.explorer.session.replay import Replay
from ajaxspider.page.downloads import is_download
from ajaxspider.page.http import Exchange, Network, PageReply, Refused, Unanswered
from ajaxspider.page.limits import Clock

MAX_UNDER_WAY = 500


class Gate:
    """Takes each paused request from the browser, has it judged and fetched, and gives the browser its answer."""

    def __init__(
        self, tab: Tab, network: Network, policy: Policy, navigation: Navigation, replay: Replay, clock: Clock
    ) -> None:
        self.policy = policy
        self.navigation = navigation
        self.replay = replay
        self.recording = Recording()
        self.polling = Polling()
        self._tab = tab
        self._network = network
        self._clock = clock
        self._under_way: dict[asyncio.Task[None], bool] = {}  # with whether the page counts it itself
        self._polls: set[asyncio.Task[None]] = set()
        tab.on_request = self._on_request

    def pending(self, everything: bool) -> list[asyncio.Task[None]]:
        """Requests under way. The page itself waits for its fetches, and knows which are background."""
        return [task for task, counted in self._under_way.items() if everything or not counted]

    def close(self) -> None:
        self._tab.on_request = None
        for task in (*self._under_way, *self._polls):
            task.cancel()

    def _on_request(self, paused: Params, session: str) -> None:
        request = request_of(paused, self.recording.control is not None)
        is_main = request.kind == "document" and paused.get("frameId") == self._tab.main.id
        if self.navigation.is_expecting:  # anything else comes from the page that this tab showed before
            self._answer(paused, session, self.navigation.take_expected() if is_main else None)
            return
        if request.kind == "media" and not self.navigation.media:
            self._answer(paused, session, None)
            return
        if (verdict := self.polling.judge(request)) == "excess":
            self._answer(paused, session, NO_CONTENT if is_main else None)
            return
        exchange = self.recording.add(request, background=verdict == "poll" and not is_main)
        if len(self._under_way) >= MAX_UNDER_WAY:
            exchange.failure = f"{MAX_UNDER_WAY} other requests were under way"
            self._answer(paused, session, None)
            return
        task = asyncio.create_task(self._serve(paused, session, exchange, is_main))
        if exchange.background:
            self._polls.add(task)
            task.add_done_callback(self._polls.discard)
        else:
            self._under_way[task] = paused["resourceType"] in ("XHR", "Fetch")
            task.add_done_callback(self._under_way.pop)

    async def _serve(self, paused: Params, session: str, exchange: Exchange, is_main: bool) -> None:
        request, navigation = exchange.request, self.navigation
        reply = None
        try:
            if is_main and not navigation.allows(request, exchange.control, "redirectedRequestId" in paused):
                exchange.leads_away = True
            else:
                await self.policy.admit(exchange)
                reply = await self._fetch(exchange)
                exchange.leads_away = is_download(request, reply)  # so that a file behind a click becomes a link
                if request.kind == "document" and not is_main:
                    reply = navigation.for_subframe(request, reply)
        except Refused as refused:
            exchange.refused_by = refused.guard
            reply = self.policy.refused(exchange, refused)
        except Unanswered as error:
            exchange.failure = str(error)
        finally:
            if is_main:
                reply = navigation.for_main_frame(request, reply, exchange.control)
            self._answer(paused, session, reply, shared=request.kind == "asset")

    async def _fetch(self, exchange: Exchange) -> PageReply:
        request = exchange.request
        if (reply := self.replay.answer(request)) is None:
            self.recording.sent += 1
            waiting = nullcontext if exchange.background else self._clock.paused
            reply = await self._network.fetch(request, self._clock.request_timeout, waiting)
            self.replay.remember(request, reply)
        self.recording.answered(exchange, reply)
        return reply

    def _answer(self, paused: Params, session: str, reply: PageReply | None, shared: bool = False) -> None:
        params = fulfilment(reply, shared) if reply else {"errorReason": "BlockedByClient"}
        method = "Fetch.fulfillRequest" if reply else "Fetch.failRequest"
        self._tab.connection.send(method, params | {"requestId": paused["requestId"]}, session)
