"""The browser's only way out. It opens no connection itself: a Network fetches everything for it."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from ajaxspider.page.control import Control

# "data" is fetch, XHR and JSONP; "asset" is any other script or style; "stream" is an event stream, or a
# WebSocket's handshake or message.
RequestKind = Literal["document", "data", "asset", "media", "stream", "beacon"]
Waiting = Callable[[], AbstractContextManager[None]]

ABNORMAL = 1006  # the close code of a WebSocket that broke, or never opened


@dataclass(frozen=True, slots=True)
class PageRequest:
    url: str
    kind: RequestKind
    method: str = "GET"
    headers: dict[str, str] = field(default_factory=dict)  # as the browser made them, Cookie included
    body: bytes = b""
    foreign_origin: str = ""  # that of the frame or worker which asks, if it is not the page's own; "null" if unknown
    destination: str = "empty"  # as the Fetch standard names it: "script", "iframe", "websocket" and so on

    def header(self, name: str) -> str:
        return next((value for key, value in self.headers.items() if key.lower() == name), "")


@dataclass(frozen=True, slots=True)
class PageReply:
    """A decompressed response. A redirect is not followed, so that its next hop passes the gate too."""

    status: int
    headers: tuple[tuple[str, str], ...]
    body: bytes
    is_whole: bool = True

    def header(self, name: str) -> str:
        return next((value for key, value in self.headers if key.lower() == name), "")


@dataclass(slots=True, eq=False)
class Exchange:
    """A request of a page, with the action that caused it and what became of it."""

    request: PageRequest
    control: Control | None = None  # None while the page loads
    step: int = 0  # counts the loads and actions of the page; the requests of one action share it
    background: bool = False  # it is a poll, and no part of the action
    reply: PageReply | None = None  # only a read, a script and a style sheet keep their bodies
    data: Any = None  # the JSON object or array in the reply
    refused_by: str = ""  # the guard that kept it from being sent
    is_needed: bool | None = None  # whether the page would have shown the answer to it, if that is known
    failure: str = ""  # why it brought no usable answer
    leads_away: bool = False  # it was a navigation to another page, and became a link

    @property
    def is_read(self) -> bool:
        """Whether it asks for something that may become text."""
        return self.request.kind in ("data", "document", "stream") and not self.background


class Refused(Exception):
    """The request may not be sent."""

    def __init__(self, guard: str, reason: str) -> None:
        super().__init__(reason)
        self.guard = guard


class Unanswered(Exception):
    """The request was sent, with its retries, and no response came."""


class SocketClosed(Exception):
    def __init__(self, code: int, reason: str) -> None:
        super().__init__(reason)
        self.code = code


class Progress(Protocol):
    """Hears how a request is getting on, so that it can be kept open as a long poll or a stream."""

    def sent(self, keep_open: Callable[[], None]) -> None:
        """It has had its turn. ``keep_open`` lifts its time limit, and frees its place among the host's requests."""

    def stream_began(self, head: PageReply) -> None:
        """The headers say that the body comes bit by bit."""

    def stream_went_on(self, chunk: bytes) -> bool:
        """Returns whether more is wanted."""


class Socket(Protocol):
    """An open WebSocket. ``send`` and ``receive`` raise SocketClosed."""

    protocol: str
    cookies: list[dict[str, Any]]  # that the handshake has set, as the browser takes them
    wait_for_turn: Callable[[Waiting], Awaitable[None]]  # in the host's pace; raises Unanswered

    async def send(self, message: str | bytes) -> None: ...

    async def receive(self) -> str | bytes: ...

    def close(self) -> None: ...


class Network(Protocol):
    async def fetch(
        self, request: PageRequest, timeout: float, waiting: Waiting, progress: Progress | None = None
    ) -> PageReply:
        """Raise Refused or Unanswered, or return the last reply, whatever its status.

        ``timeout`` bounds the time on the wire. Waits for the host's pace happen inside ``waiting()``, which
        stops the page's clock. The call is cancelled when the page ends.
        """

    async def connect(
        self,
        request: PageRequest,
        protocols: list[str],
        cookies: list[dict[str, Any]],
        timeout: float,
        waiting: Waiting,
    ) -> Socket:
        """Like ``fetch``, for a WebSocket's handshake at its http address. ``cookies`` are the browser's for it."""


# A page's replies by method, URL and body, in order: a server that keeps a cursor answers one address differently.
Answers = dict[tuple[str, str, bytes], list[PageReply]]
