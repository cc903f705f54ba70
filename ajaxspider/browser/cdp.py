"""A client for the DevTools protocol. It costs a fraction of the same calls through Playwright's driver."""

import asyncio
import json
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any, Self, cast

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from ajaxspider.errors import BrowserCrashed

Params = dict[str, Any]
Listener = Callable[[str, Params, str], None]  # the event, its parameters, and its session

CONNECT_TIMEOUT = 20

# At DEBUG, which is Scrapy's default, websockets would log every message, cookies included.
_socket_logger = logging.getLogger(__name__)
_socket_logger.setLevel(logging.WARNING)


class ProtocolError(Exception):
    """The browser refused a command, most often because its frame or request has gone."""


class Connection(ABC):
    """Sends commands to a browser's sessions, and hands each event to the listener of its session."""

    def __init__(self) -> None:
        self.listeners: dict[str, Listener] = {}  # by session; the browser's own is ""
        self.closed = False
        self._ids = count(1)
        self._calls: dict[int, tuple[asyncio.Future[Params], str]] = {}

    def call(self, method: str, params: Params | None = None, session: str = "") -> asyncio.Future[Params]:
        """The command is sent whether or not the answer is awaited."""
        answer: asyncio.Future[Params] = asyncio.get_running_loop().create_future()
        answer.add_done_callback(_mark_retrieved)
        if self.closed:
            answer.set_exception(BrowserCrashed("the browser has gone"))
        else:
            self._calls[self.send(method, params, session)] = answer, session
        return answer

    def send(self, method: str, params: Params | None = None, session: str = "") -> int:
        """For a command whose answer does not matter."""
        message = {"id": (number := next(self._ids)), "method": method, "params": params or {}}
        if session:
            message["sessionId"] = session
        try:
            self._transmit(msgspec.json.encode(message))
        except UnicodeEncodeError:
            self._transmit(json.dumps(message).encode())
        return number

    def abandon(self, session: str, error: Exception) -> None:
        """A session that has crashed or detached never answers."""
        for number, (answer, owner) in list(self._calls.items()):
            if session in (owner, "") and not self._calls.pop(number)[0].done():
                answer.set_exception(error)

    def close(self, why: str = "the browser has gone") -> None:
        if self.closed:
            return
        self.closed = True
        self.abandon("", BrowserCrashed(why))
        for session, listener in list(self.listeners.items()):
            listener("Inspector.targetCrashed", {}, session)
        self._hang_up()

    @abstractmethod
    def _transmit(self, data: bytes) -> None: ...

    @abstractmethod
    def _hang_up(self) -> None: ...

    def _receive(self, data: bytes) -> None:
        try:
            message = msgspec.json.decode(data)
        except ValueError:  # a page put a lone surrogate into an event
            message = json.loads(data.decode(errors="replace"))
        if "id" not in message:
            session = message.get("sessionId") or ""
            if listener := self.listeners.get(session):
                listener(message["method"], message.get("params") or {}, session)
        elif (waiting := self._calls.pop(message["id"], None)) and not waiting[0].done():
            if "error" in message:
                waiting[0].set_exception(ProtocolError(message["error"].get("message")))
            else:
                waiting[0].set_result(message.get("result") or {})


class SocketConnection(Connection):
    """A connection over a WebSocket."""

    def __init__(self, socket: ClientConnection) -> None:
        super().__init__()
        self._socket = socket
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue()
        self._tasks = [asyncio.create_task(self._read()), asyncio.create_task(self._write())]

    @classmethod
    async def open(cls, url: str, headers: dict[str, str] | None = None, path: str | None = None) -> Self:
        """``path`` names a Unix socket."""
        where: Params = {"unix": True, "path": path} if path else {}
        try:
            return cls(
                await connect(
                    url,
                    additional_headers=headers,
                    compression=None,
                    max_size=None,
                    max_queue=None,
                    open_timeout=CONNECT_TIMEOUT,
                    ping_interval=None,
                    proxy=None,
                    logger=_socket_logger,
                    **where,
                )
            )
        except (OSError, WebSocketException) as error:
            raise BrowserCrashed(f"cannot connect to the browser: {error}") from error

    def _transmit(self, data: bytes) -> None:
        self._outbox.put_nowait(data)

    def _hang_up(self) -> None:
        for task in self._tasks:
            task.cancel()
        self._socket.transport.abort()

    async def _read(self) -> None:
        try:
            with suppress(ConnectionClosed):
                while True:
                    self._receive(await self._socket.recv(decode=False))
        finally:
            self.close()

    async def _write(self) -> None:
        with suppress(ConnectionClosed):
            while True:
                await self._socket.send(await self._outbox.get(), text=True)


class PipeConnection(Connection, asyncio.Protocol):
    """A connection over Chromium's pipe, on which each message ends with a NUL."""

    def __init__(self) -> None:
        super().__init__()
        self._transport: asyncio.Transport | None = None
        self._unfinished: list[bytes] = []

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self.close()

    def data_received(self, data: bytes) -> None:
        *endings, rest = data.split(b"\0")
        for ending in endings:
            message = b"".join([*self._unfinished, ending])
            self._unfinished.clear()
            self._receive(message)
        self._unfinished.append(rest)

    def _transmit(self, data: bytes) -> None:
        if self._transport and not self._transport.is_closing():
            self._transport.write(data + b"\0")

    def _hang_up(self) -> None:
        if self._transport:
            self._transport.abort()


def _mark_retrieved(answer: asyncio.Future[Params]) -> None:
    if not answer.cancelled():
        answer.exception()
