"""Keeps a page's requests, each with its reply and the action that caused it."""

import re
from dataclasses import replace

from ajaxspider.explorer.observation import Traffic
from ajaxspider.explorer.session.replay import without_timestamp
from ajaxspider.page.control import Control
from ajaxspider.page.data import data_in
from ajaxspider.page.http import Exchange, PageReply, PageRequest
from ajaxspider.politeness.urls import same_host

MAX_KEPT_BYTES = 64 << 20  # of replies; later ones are kept without their bodies
RECEIVE = "RECEIVE"  # stands for the method of a message from the server, as "SEND" does for one to it
_ENVELOPE = re.compile(r"d|data|result|code|.*(err|msg|message).*", re.IGNORECASE)


class Recording:
    """All the exchanges of a page, in the order in which they began."""

    def __init__(self) -> None:
        self.exchanges: list[Exchange] = []
        self.control: Control | None = None  # the one that was fired last; None while the page loads
        self.sent = 0  # requests that went to the site, and were not answered from memory
        self.step = 0
        self._first = 0  # the index of the current step's first exchange
        self._bytes = 0

    @property
    def current(self) -> list[Exchange]:
        """Those of the current step."""
        return self.exchanges[self._first :]

    def begin_step(self, control: Control | None) -> None:
        self.control, self._first = control, len(self.exchanges)
        self.step += 1

    def add(self, request: PageRequest, background: bool) -> Exchange:
        self.exchanges.append(exchange := Exchange(request, self.control, self.step, background))
        return exchange

    def add_message(self, url: str, data: object) -> None:
        """The JSON of a message that came on a socket, a stream or a long poll."""
        self.add(PageRequest(url, "stream", RECEIVE), background=False).data = data

    def add_failure(self, request: PageRequest, why: str) -> None:
        """Text was lost at this request's address."""
        self.add(replace(request, kind="data") if request.kind == "stream" else request, background=False).failure = why

    def answered(self, exchange: Exchange, reply: PageReply) -> None:
        if reply.status >= 500 or reply.status in (408, 429):
            exchange.failure = f"status {reply.status}"
        elif not reply.is_whole:
            exchange.failure = "its answer did not end"
        if exchange.is_read:
            self._bytes += len(reply.body)
            exchange.data = data_in(reply) if exchange.request.kind == "data" else None
        is_code = exchange.request.destination in ("script", "style")  # which the asset cache mostly holds anyway
        is_kept = is_code or (exchange.is_read and self._bytes <= MAX_KEPT_BYTES)
        exchange.reply = reply if is_kept else replace(reply, body=b"")

    def traffic(self, page_url: str) -> Traffic:
        """What the current step has asked for."""
        current = self.current
        reads = [exchange for exchange in current if exchange.is_read]
        data = [read.data for read in reads if read.data is not None]
        return Traffic(
            tuple(_line(read.request) for read in reads if read.request.method != RECEIVE),
            any(
                it.refused_by and it.request.kind != "beacon" and same_host(it.request.url, page_url) for it in current
            ),
            any(read.request.kind == "data" and read.reply and not read.reply.is_whole for read in reads),
            bool(data) and all(map(_is_receipt, data)),
        )


def _line(request: PageRequest) -> str:
    """POSTs to one address are told apart without keeping what they hold."""
    body = f" (body {hash(request.body) & 0xFFFFFF:06x})" if request.body else ""
    return f"{request.method} {without_timestamp(request.url)}{body}"


def _is_receipt(value: object) -> bool:
    """A read that finds nothing answers with an empty list or text, or "comments": null. A write, with a status."""
    if isinstance(value, dict):
        found_none = any(inner is None and not _ENVELOPE.fullmatch(name) for name, inner in value.items())
        return len(value) <= 4 and not found_none and all(map(_is_receipt, value.values()))
    return not isinstance(value, list) and (not isinstance(value, str) or 0 < len(value) <= 20)
