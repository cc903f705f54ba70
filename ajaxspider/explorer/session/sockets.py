"""Makes the WebSocket connections that a page, its frames and its workers ask for, and judges what they send."""

import asyncio
import re
from base64 import b64encode
from collections import Counter
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import dataclass, field

import msgspec

from ajaxspider.browser.agent import SocketCall, decode_socket_call
from ajaxspider.browser.cdp import ProtocolError
from ajaxspider.browser.tab import Frame, Tab
from ajaxspider.errors import BrowserCrashed
from ajaxspider.explorer.session.channels import LONG_POLLS, Channels
from ajaxspider.explorer.session.dry_run import DryRun
from ajaxspider.explorer.session.messenger import Messenger
from ajaxspider.explorer.session.navigation import Navigation
from ajaxspider.explorer.session.policy import Policy
from ajaxspider.explorer.session.recording import Recording
from ajaxspider.page.http import (
    ABNORMAL,
    Exchange,
    Network,
    PageReply,
    PageRequest,
    Refused,
    Socket,
    SocketClosed,
    Unanswered,
)
from ajaxspider.page.limits import MAX_CONNECTIONS, Clock, PageStopped
from ajaxspider.politeness.urls import origin

MAX_FAILURES = 3  # to connect to one address; further attempts are left waiting
TOO_BIG = 1009  # a close code
_SIGNAL = re.compile(rb"\d{0,2}")  # such as Socket.IO's pong, which nothing answers


@dataclass(eq=False)
class _Link:
    """A socket of the page."""

    frame: Frame
    id: int
    url: str
    handshake: Exchange
    # Each frame is text or binary, and keeps the page waiting until it has been sent. None closes the socket.
    outbox: asyncio.Queue[tuple[Exchange, str | bytes, ExitStack] | None] = field(default_factory=asyncio.Queue)
    task: asyncio.Task[None] | None = None
    is_open: bool = False
    is_closed_by_page: bool = False


class SocketRelay:
    """Stands between sockets.js and the Network."""

    def __init__(
        self,
        tab: Tab,
        network: Network,
        navigation: Navigation,
        policy: Policy,
        recording: Recording,
        messenger: Messenger,
        channels: Channels,
        dry_run: DryRun,
        clock: Clock,
    ) -> None:
        self._tab = tab
        self._network = network
        self._navigation = navigation
        self._policy = policy
        self._recording = recording
        self._messenger = messenger
        self._channels = channels
        self._dry_run = dry_run
        self._clock = clock
        self._links: dict[tuple[str, int | None, int], _Link] = {}
        self._failures: Counter[str] = Counter()
        self._connections: Counter[int] = Counter()  # by step
        self._paced_step = 0

    def on_call(self, payload: str, frame: Frame) -> None:
        try:
            call = decode_socket_call(payload)
        except (msgspec.DecodeError, UnicodeError):
            return
        key = (frame.session, frame.context, call.id)
        if call.call == "open":
            self._open(key, call, frame)
        elif (link := self._links.get(key)) and call.call == "send":
            self._queue(link, call)
        elif link and link.task:
            link.is_closed_by_page = True
            link.outbox.put_nowait(None)
            if not link.is_open:
                link.task.cancel()
                self._tell(link, "close", code=ABNORMAL)

    def close(self) -> None:
        """The document has gone."""
        for link in self._links.values():
            if link.task:
                link.task.cancel()

    def _open(self, key: tuple[str, int | None, int], call: SocketCall, frame: Frame) -> None:
        if self._dry_run.is_answered or self._failures[call.url.partition("?")[0]] >= MAX_FAILURES:
            return
        own = origin(self._navigation.url)
        asker, url = frame.origin or own, "http" + call.url.removeprefix("ws")
        foreign = "" if asker == own else asker
        request = PageRequest(url, "stream", headers={"Origin": asker}, foreign_origin=foreign, destination="websocket")
        handshake = self._recording.add(request, call.background)
        self._connections[handshake.step] += 1
        if max(self._connections[handshake.step], len(self._links) + 1) > MAX_CONNECTIONS:
            self._clock.stop(PageStopped("max_messages", f"it passed the limit of {MAX_CONNECTIONS} connections"))
            return
        link = self._links[key] = _Link(frame, call.id, call.url, handshake)
        self._messenger.announce("live")
        awaited = self._awaited(handshake)

        def ended(_: object) -> None:
            awaited.close()
            self._channels.open.discard(link)
            if self._links.get(key) is link:
                del self._links[key]
            while not link.outbox.empty():
                if queued := link.outbox.get_nowait():
                    queued[2].close()

        link.task = asyncio.create_task(self._run(link, [it for it in call.protocols.split(",") if it], awaited))
        link.task.add_done_callback(ended)

    def _awaited(self, exchange: Exchange) -> ExitStack:
        """Keeps the page waiting until it is closed."""
        stack = ExitStack()
        stack.enter_context(nullcontext() if exchange.background else self._channels.busy())
        return stack

    async def _run(self, link: _Link, protocols: list[str], awaited: ExitStack) -> None:
        if (socket := await self._connect(link, protocols)) is None:
            self._failures[link.url.partition("?")[0]] += 1
            self._tell(link, "close", code=ABNORMAL)
            return
        link.is_open = True
        self._channels.opened(link)
        if not link.handshake.background:
            self._channels.expect()
        self._tell(link, "open", socket.protocol, link.handshake.background)
        awaited.close()
        sending = asyncio.create_task(self._send_all(link, socket))
        try:
            await self._receive_all(link, socket)
        except SocketClosed as closed:
            if closed.code == TOO_BIG:
                self._clock.stop(PageStopped("max_bytes", f"a message on its socket was too large: {closed}"))
            elif closed.code == ABNORMAL and self._channels.is_expecting and not link.is_closed_by_page:
                self._recording.add_failure(link.handshake.request, "its socket broke while it was answering")
            elif self._channels.is_unanswered and not (link.is_closed_by_page or link.handshake.background):
                self._recording.add_failure(link.handshake.request, "its socket was closed with no answer")
            self._tell(link, "close", str(closed), not self._channels.is_expecting, closed.code)
        finally:
            sending.cancel()
            socket.close()

    async def _connect(self, link: _Link, protocols: list[str]) -> Socket | None:
        handshake = link.handshake
        waiting = nullcontext if handshake.background else self._messenger.waiting
        try:
            await self._policy.admit(handshake)
            cookies = (await self._tab.call("Network.getCookies", {"urls": [handshake.request.url]}))["cookies"]
            self._recording.sent += 1
            timeout = self._clock.request_timeout
            socket = await self._network.connect(handshake.request, protocols, cookies, timeout, waiting)
        except Refused as refused:
            handshake.refused_by = refused.guard
            self._policy.refused(handshake, refused)
        except (Unanswered, ProtocolError, BrowserCrashed) as error:
            handshake.failure = str(error)
            handshake.background |= LONG_POLLS in self._channels.open  # the page has another way
        else:
            handshake.reply = PageReply(101, (), b"")
            for cookie in socket.cookies:
                self._tab.connection.send("Network.setCookie", cookie, self._tab.main.session)
            return socket
        return None

    def _queue(self, link: _Link, call: SocketCall) -> None:
        message = call.text if call.binary is None else call.binary
        data = message.encode() if isinstance(message, str) else message
        if self._dry_run.is_answered or not self._channels.count(data):
            return
        exchange = self._recording.add(PageRequest(link.url, "stream", "SEND", body=data), call.background)
        try:
            self._policy.admit_frame(exchange)
        except Refused as refused:
            exchange.refused_by = refused.guard
            self._policy.refused(exchange, refused)
        else:
            link.outbox.put_nowait((exchange, message, self._awaited(exchange)))

    async def _send_all(self, link: _Link, socket: Socket) -> None:
        with suppress(SocketClosed, Unanswered):
            while queued := await link.outbox.get():
                exchange, message, awaited = queued
                with awaited:
                    is_action = exchange.control is not None and not exchange.background
                    is_first = is_action and exchange.step != self._paced_step
                    if is_first:  # an action costs the site like a request
                        self._paced_step = exchange.step
                        await socket.wait_for_turn(self._messenger.waiting)
                    # A later signal answers the server's ping. Waiting for its answer would last until the next ping.
                    if is_first or not (exchange.background or _SIGNAL.fullmatch(exchange.request.body)):
                        self._channels.expect()
                    await socket.send(message)
        socket.close()

    async def _receive_all(self, link: _Link, socket: Socket) -> None:
        # A worker has no page of its own to look at.
        shown_in = self._tab.main if link.frame.session in self._tab.workers else link.frame
        while True:
            message = await socket.receive()
            data = message.encode() if isinstance(message, str) else message
            if not self._channels.count(data):
                return
            is_background = not self._channels.received(link.handshake, shown_in, data)
            kind, value = ("text", message) if isinstance(message, str) else ("binary", b64encode(message).decode())
            # Waiting for the page keeps a fast server from filling our memory.
            await self._messenger.ask(link.frame, "socketEvent", link.id, kind, value, is_background)

    def _tell(self, link: _Link, kind: str, value: str = "", background: bool = True, code: int = 0) -> None:
        self._messenger.send(link.frame, "socketEvent", link.id, kind, value, background, code)
