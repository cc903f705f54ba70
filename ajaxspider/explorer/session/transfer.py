"""One request of a page on its way: whether the page waits for it, and how its answer gets there."""

import asyncio
import re
from base64 import b64encode
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from time import monotonic

from ajaxspider.browser.cdp import Params
from ajaxspider.browser.interception import fulfilment
from ajaxspider.browser.tab import Tab
from ajaxspider.explorer.session.channels import LONG_POLLS, Channels
from ajaxspider.explorer.session.messenger import Messenger, result_of
from ajaxspider.page.http import Exchange, PageReply

STREAM_AFTER_SECONDS = 0.1  # an answer that ends sooner is given in one piece
_NO_MESSAGE = re.compile(rb"\s*$|:|event:|id:|retry:")
_stream_ids = count(1)


def answer(tab: Tab, paused: Params, session: str, reply: PageReply | None, shared: bool = False) -> None:
    """With None, the request fails."""
    params = fulfilment(reply, shared) if reply else {"errorReason": "BlockedByClient"}
    method = "Fetch.fulfillRequest" if reply else "Fetch.failRequest"
    tab.connection.send(method, params | {"requestId": paused["requestId"]}, session)


class Transfer:
    """A paused request. It is also the Progress that the network reports to."""

    def __init__(
        self, tab: Tab, paused: Params, session: str, exchange: Exchange, messenger: Messenger, channels: Channels
    ) -> None:
        self.exchange = exchange
        self.asked_url = exchange.request.url  # by which the page knows it, whatever redirects have followed
        self.frame = tab.subframes.get(paused.get("frameId", ""), tab.main)
        self.is_counted = paused["resourceType"] in ("XHR", "Fetch")  # by the agent of its frame
        self.is_main = exchange.request.kind == "document" and paused.get("frameId") == tab.main.id
        self.is_redirected = "redirectedRequestId" in paused
        self.awaited: asyncio.Future[None] = asyncio.get_running_loop().create_future()  # done once it need not be
        self.hold_limit: float | None = None  # seconds on the wire after which it is a long poll
        self.is_long_poll = False
        self.is_streaming = False
        self._tab = tab
        self._paused = paused
        self._session = session
        self._messenger = messenger
        self._channels = channels
        self._sent_at: float | None = None
        self._keep_open: Callable[[], None] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._offer: asyncio.Task[None] | None = None  # of the stream to the page
        self._stream = 0
        self._unsent: list[bytes] = []
        self._line = b""  # the stream's last, as far as it has come
        self._is_answered = False

    @property
    def seconds(self) -> float:
        """On the wire."""
        return 0 if self._sent_at is None else monotonic() - self._sent_at

    async def set_aside(self, background: bool) -> bool:
        """Stop waiting for it, here and in the page. Returns whether the page could be told."""
        was_told = await self._messenger.ask(self.frame, "setAside", self.asked_url, background)
        if was_told is not None or background:
            self.stop_waiting()
        return was_told is not None

    def wait_again(self) -> None:
        self.awaited, self.is_counted = asyncio.get_running_loop().create_future(), False
        self._messenger.send(self.frame, "waitAgain", self.asked_url)

    def stop_waiting(self) -> None:
        if not self.awaited.done():
            self.awaited.set_result(None)

    def become_long_poll(self) -> None:
        self.is_long_poll = self.exchange.background = True
        self._channels.opened(LONG_POLLS)
        self._messenger.send(self.frame, "setAside", self.asked_url, True)
        self.stop_waiting()
        if self._keep_open:
            self._keep_open()

    def sent(self, keep_open: Callable[[], None]) -> None:
        self._sent_at, self._keep_open = monotonic(), keep_open
        if self.is_long_poll:
            keep_open()
        elif self.hold_limit is not None:
            self._after(self.hold_limit, self.become_long_poll)

    def stream_began(self, head: PageReply) -> None:
        def offer() -> None:
            self._offer = asyncio.create_task(self._offer_stream(head))

        self._after(STREAM_AFTER_SECONDS, offer)

    def stream_went_on(self, chunk: bytes) -> bool:
        if not self.is_streaming:
            self._unsent.append(chunk)
            return True
        if not self._channels.count(chunk):
            return False
        news = self._take_messages(chunk)
        # The rest of a message, or the blank line that ends it, may come in a chunk of its own.
        is_background = not any(news) if news else not self._channels.is_expecting
        if fed := self._messenger.send(
            self.frame, "feedStream", self._stream, b64encode(chunk).decode(), is_background
        ):
            fed.add_done_callback(self._note_feeding)
        return self in self._channels.open

    async def download_ended(self) -> None:
        self._cancel_timer()
        if self._offer:
            await self._offer
        if self._unsent and not self.is_streaming:  # a stream that ended at once may still hold an awaited answer
            self._take_messages(b"".join(self._unsent) + b"\n")

    def finish(self, reply: PageReply | None) -> None:
        self._cancel_timer()
        if self._offer:
            self._offer.cancel()
        if self.is_streaming:
            self._channels.open.discard(self)
            self._messenger.send(self.frame, "feedStream", self._stream, None, not self._channels.is_expecting)
        self._answer(reply)
        self.stop_waiting()

    async def _offer_stream(self, head: PageReply) -> None:
        """Only a fetch in a frame can be fed. Any other request gets what has come when the stream goes quiet."""
        self._stream = next(_stream_ids)
        offer = self._messenger.send(self.frame, "streamInto", self.asked_url, self._stream)
        if offer:
            await asyncio.wait([offer], timeout=5)
        if not result_of(offer) or not self._keep_open:
            return
        self.is_streaming = True
        self._keep_open()
        self._channels.opened(self)
        if not self.exchange.background:
            self._channels.expect()
        self._answer(replace(head, body=b""))
        if self._unsent:
            self.stream_went_on(b"".join(self._unsent))
        self.stop_waiting()

    def _take_messages(self, chunk: bytes) -> list[bool]:
        """Returns, for each message that the chunk completes, whether it is news."""
        *lines, self._line = (self._line + chunk).split(b"\n")
        messages = [line.removeprefix(b"data:").strip() for line in lines if not _NO_MESSAGE.match(line)]
        return [self._channels.received(self.exchange, self.frame, message) for message in messages]

    def _note_feeding(self, fed: asyncio.Future[Params]) -> None:
        if not result_of(fed):  # the page has closed the stream
            self._channels.open.discard(self)

    def _answer(self, reply: PageReply | None) -> None:
        if not self._is_answered:
            self._is_answered = True
            answer(self._tab, self._paused, self._session, reply, shared=self.exchange.request.kind == "asset")

    def _after(self, seconds: float, callback: Callable[[], None]) -> None:
        self._cancel_timer()
        self._timer = asyncio.get_running_loop().call_later(seconds, callback)

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
