"""Every request of a page, its frames and its workers passes here. The browser has no other way out."""

import asyncio
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from time import monotonic

from cachetools import LRUCache

from ajaxspider.browser.cdp import Params
from ajaxspider.browser.interception import request_of
from ajaxspider.browser.tab import Tab
from ajaxspider.explorer.session.channels import Channels
from ajaxspider.explorer.session.dry_run import DryRun
from ajaxspider.explorer.session.messenger import Messenger
from ajaxspider.explorer.session.navigation import NO_CONTENT, Navigation
from ajaxspider.explorer.session.policy import Policy
from ajaxspider.explorer.session.polling import Facts, Lap, Polling
from ajaxspider.explorer.session.prefetches import Prefetches, is_prefetch
from ajaxspider.explorer.session.recording import Recording
from ajaxspider.explorer.session.replay import Replay
from ajaxspider.explorer.session.sockets import SocketRelay
from ajaxspider.explorer.session.transfer import Transfer, answer
from ajaxspider.page.downloads import is_download
from ajaxspider.page.http import Network, PageReply, PageRequest, Refused, Unanswered
from ajaxspider.page.limits import Clock
from ajaxspider.politeness.urls import origin, same_host

MAX_UNDER_WAY = 500
RECEIPT_BYTES = 512  # a reply to a POST that is no longer may only say that the answer will come on a channel


class Gate:
    """Takes each paused request from the browser, has it judged and fetched, and gives the browser its answer."""

    def __init__(
        self,
        tab: Tab,
        network: Network,
        policy: Policy,
        navigation: Navigation,
        replay: Replay,
        clock: Clock,
        patient: bool = False,
    ) -> None:
        self.policy = policy
        self.navigation = navigation
        self.replay = replay
        self.recording = Recording()
        self.polling = Polling()
        self.prefetches = Prefetches(self.recording)
        self.messenger = Messenger(tab, clock)
        self.channels = Channels(self.messenger, self.recording, clock, patient)
        self.dry_run = DryRun(tab, policy, self.recording, self.messenger, self.release_held)
        self.last_unseen_answer = float("-inf")  # when a script, or a request of a subframe, was last answered
        self._sockets = SocketRelay(
            tab, network, navigation, policy, self.recording, self.messenger, self.channels, self.dry_run, clock
        )
        self._tab = tab
        self._network = network
        self._clock = clock
        self._transfers: dict[Transfer, asyncio.Task[None]] = {}
        self._asked_urls: LRUCache[str, str] = LRUCache(MAX_UNDER_WAY)  # by request, in case it is redirected
        self._held: dict[Transfer, asyncio.Future[None]] = {}
        tab.on_request, tab.on_socket_call = self._on_request, self._sockets.on_call

    def pending(self, everything: bool) -> list[asyncio.Future[None]]:
        """Requests to wait for. The page itself waits for its fetches, and knows which are background."""
        return [it.awaited for it in self._transfers if not it.awaited.done() and (everything or not it.is_counted)]

    @property
    def is_holding(self) -> bool:
        return bool(self._held)

    def release_held(self) -> bool:
        """The page has settled without the requests that the policy holds. Returns whether there were any."""
        held, self._held = self._held, {}
        for transfer, settled in held.items():
            if not settled.done():
                transfer.wait_again()
                settled.set_result(None)
        return bool(held)

    def close(self) -> None:
        self._tab.on_request = self._tab.on_socket_call = None
        self.messenger.close()
        self._sockets.close()
        for task in self._transfers.values():
            task.cancel()

    def _on_request(self, paused: Params, session: str) -> None:
        request = request_of(paused, self.recording.control is not None)
        if (asker := self._tab.asker_of(request, paused.get("frameId", ""))) and asker != origin(self.navigation.url):
            request = replace(request, foreign_origin=asker)
        if request.header("accept") == "text/event-stream":
            request = replace(request, kind="stream")
        is_main = request.kind == "document" and paused.get("frameId") == self._tab.main.id
        if is_main:
            request = replace(request, destination="document")
        if self.navigation.is_expecting:  # anything else comes from the page that this tab showed before
            reply = self.navigation.take_expected() if is_main else None
            self._note_code(request, reply, is_main)
            answer(self._tab, paused, session, reply)
        elif (request.kind == "media" and not self.navigation.media) or not self.prefetches.has_room(request, paused):
            answer(self._tab, paused, session, None)
        elif len(self._transfers) >= MAX_UNDER_WAY:
            self.recording.add_failure(request, f"{MAX_UNDER_WAY} other requests were under way")
            answer(self._tab, paused, session, None)
        else:
            exchange = self.recording.add(request, background=False)
            transfer = Transfer(self._tab, paused, session, exchange, self.messenger, self.channels)
            transfer.asked_url = self._asked_urls.pop(paused.get("redirectedRequestId", ""), transfer.asked_url)
            self._asked_urls[paused["requestId"]] = transfer.asked_url
            task = self._transfers[transfer] = asyncio.create_task(self._serve(transfer, self.polling.begin(request)))
            task.add_done_callback(lambda _: self._transfers.pop(transfer))

    async def _serve(self, transfer: Transfer, lap: Lap) -> None:
        exchange, navigation = transfer.exchange, self.navigation
        request, reply = exchange.request, None
        try:
            if is_prefetch(request) and not transfer.is_main:
                await self.prefetches.until_needed(transfer)
            await self._judge_polling(transfer, lap)
            until_settled = partial(self._until_settled, transfer)
            if self.dry_run.is_answered and not self.dry_run.lets_pass(transfer):
                exchange.background = True
            elif request.kind == "document" and lap.verdict == "excess":
                reply = NO_CONTENT
            elif transfer.is_main and not navigation.allows(request, exchange.control, transfer.is_redirected):
                exchange.leads_away = True
            elif not await self.policy.admit(exchange, until_settled, self.dry_run.can_try(transfer)):
                reply = await self.dry_run.stand_in(transfer, until_settled)
            else:
                reply = await self._fetch(transfer, lap)
                exchange.leads_away = is_download(request, reply)  # so that a file behind a click becomes a link
                if request.kind == "document" and not transfer.is_main:
                    reply = navigation.for_subframe(request, reply)
        except Refused as refused:
            exchange.refused_by = refused.guard
            reply = self.policy.refused(exchange, refused)
        except Unanswered as error:
            exchange.failure = str(error)
        finally:
            self.polling.end(lap, reply, transfer.seconds)
            if transfer.is_main:
                reply = navigation.for_main_frame(request, reply, exchange.control)
            self._note_code(request, reply, transfer.is_main)
            is_unseen = request.kind == "asset" or transfer.frame is not self._tab.main
            if is_unseen and not exchange.background:
                self.last_unseen_answer = monotonic()
            transfer.finish(reply)

    async def _judge_polling(self, transfer: Transfer, lap: Lap) -> None:
        exchange, facts = transfer.exchange, None
        if lap.previous and exchange.request.kind in ("data", "stream"):
            facts = await self.messenger.ask(transfer.frame, "about", exchange.request.url)
        verdict = self.polling.judge(lap, Facts(**facts) if facts else None)
        if lap.cut_short:
            self.recording.add_failure(exchange.request, "it was asked again and again, and still brought text")
        if verdict == "read" or transfer.is_main:
            transfer.hold_limit = lap.hold_limit if exchange.request.kind == "data" else None
        elif verdict == "long poll":
            transfer.become_long_poll()
        else:
            exchange.background = True
            await transfer.set_aside(background=True)
            if verdict == "excess" and transfer.is_counted:
                await asyncio.Future()  # left waiting until the page ends, since a failure might be shown or retried
            elif verdict == "excess" and exchange.request.kind != "document":
                raise Unanswered("it is polling")

    async def _until_settled(self, transfer: Transfer) -> bool:
        """False for a page that cannot settle: without its next document, or in the midst of a synchronous request."""
        if transfer.is_main or transfer.exchange.background or not await transfer.set_aside(background=False):
            return False
        settled = self._held[transfer] = asyncio.get_running_loop().create_future()
        try:
            await settled
        finally:
            if self._held.pop(transfer, None):  # the policy has stopped waiting, and may answer it now
                transfer.wait_again()
        return True

    async def _fetch(self, transfer: Transfer, lap: Lap) -> PageReply:
        exchange, channels = transfer.exchange, self.channels
        request = exchange.request
        # What is sent to a page with channels may be answered on one of them, which no memory can do.
        is_live = "live" in self.messenger.conditions and (request.method != "GET" or lap.is_duplex or lap.count > 0)
        # The answers in memory may have been given to the page's login.
        if is_live or exchange.background or request.foreign_origin or (reply := self.replay.answer(request)) is None:
            self.recording.sent += 1
            is_idle = exchange.background or (lap.count > 0 and lap.previous is not None and lap.previous.is_stale)
            stops_clock = channels.is_expecting if transfer.is_long_poll else not is_idle
            waiting = self.messenger.waiting if stops_clock else nullcontext
            try:
                reply = await self._network.fetch(request, self._clock.request_timeout, waiting, transfer)
            except Unanswered:
                await transfer.download_ended()
                raise
            await transfer.download_ended()
            if transfer.is_streaming:  # its messages have been recorded one by one
                reply = replace(reply, body=b"", is_whole=True)
            elif not exchange.background and not request.foreign_origin and request.kind != "stream":
                self.replay.remember(request, reply)
        self.recording.answered(exchange, reply)
        if transfer.is_long_poll:
            lap.verdict = "long poll"
            is_news = channels.count(reply.body) and channels.received(exchange, transfer.frame, reply.body)
            await transfer.set_aside(background=not is_news)
        elif channels.open and exchange.is_read and self._is_question(request, reply):
            channels.expect()
        return reply

    def _is_question(self, request: PageRequest, reply: PageReply) -> bool:
        is_receipt = request.method == "POST" and reply.status < 300 and len(reply.body) <= RECEIPT_BYTES
        return is_receipt and request.kind == "data" and same_host(request.url, self.navigation.url)

    def _note_code(self, request: PageRequest, reply: PageReply | None, is_main: bool) -> None:
        """A new document ends the channels of the last. Code that calls import() has work that no agent can see."""
        if not reply or request.kind not in ("document", "asset"):
            return
        if is_main and reply is not NO_CONTENT and not 300 <= reply.status < 400:
            self._sockets.close()
            self.channels.open.clear()
            for transfer, task in self._transfers.items():
                if transfer.is_streaming or transfer.exchange.background:
                    task.cancel()
        if "lazy" not in self.messenger.conditions:
            site = origin(self.navigation.url)
            if site in self._tab.lazy_origins or b"import(" in reply.body:
                self._tab.lazy_origins.add(site)
                self.messenger.announce("lazy")
