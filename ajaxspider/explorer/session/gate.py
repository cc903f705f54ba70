"""Every request of a page, its frames and its workers passes here. The browser has no other way out."""

import asyncio
import re
from collections import Counter
from contextlib import nullcontext, suppress
from time import time
from typing import Any
from urllib.parse import urldefrag, urlsplit

from ajaxspider.browser.cdp import Params
from ajaxspider.browser.interception import data_in, fulfilment, request_of
from ajaxspider.browser.tab import Tab
from ajaxspider.explorer.observation import Effect
from ajaxspider.explorer.planning.control_log import ControlLog
from ajaxspider.guard.rules import Rules
from ajaxspider.page.control import Control
from ajaxspider.page.document import Document
from ajaxspider.page.exploration import Refusal
from ajaxspider.page.http import Network, PageReply, PageRequest, Refused, Unanswered
from ajaxspider.page.limits import MAX_DOCUMENTS_WHILE_LOADING, Clock
from ajaxspider.politeness.secrets import masked

Memory = dict[tuple[str, str, bytes], PageReply]

POLLING_AFTER = 3  # times that one address is asked for during one action
MAX_POLLS = 25
MAX_UNDER_WAY = 500
MAX_REMEMBERED_BYTES = 64 << 20
NO_CONTENT = PageReply(204, (), b"")  # which leaves the current document in place
# Cheaper than refusing each of them here.
NO_MEDIA = ("Content-Security-Policy", "img-src data: blob:; media-src data: blob:; font-src data: blob:")
# requests.js has the same two.
_RANDOM = re.compile(r"0\.\d{6,}|\b(?:_|r|rnd|rand|random|nocache)=\d{6,}")
_TIME = re.compile(r"(?<!\d)(\d{10})(?:\d{3})?(?:\.\d+)?(?!\d)")
_TIMESTAMP = re.compile(r"[?&]_=\d+$")


class Gate:
    def __init__(
        self, tab: Tab, network: Network, rules: Rules, log: ControlLog, clock: Clock, media: bool, memory: Memory
    ) -> None:
        self.control: Control | None = None  # the one being fired
        self.effect = Effect()
        self.replaying = bool(memory)
        self.data: list[Any] = []
        self.document: Document | None = None  # the last one that loading led to
        self.requests = 0
        self.reads = 0  # of data and frames
        self.failures: list[str] = []
        self.stopped_navigation = False
        self._tab = tab
        self._network = network
        self._rules = rules
        self._log = log
        self._clock = clock
        self._media = media
        self._memory = memory
        self._remembered = 0
        self._expected: PageReply | None = None
        self._documents = 0
        self._asked: Counter[int] = Counter()
        self._under_way: dict[asyncio.Task[None], bool] = {}  # with whether the page counts it itself
        self._polls: set[asyncio.Task[None]] = set()
        tab.on_request = self._on_request

    def begin(self, control: Control | None, effect: Effect) -> None:
        self.control, self.effect, self.data = control, effect, []
        self._asked.clear()

    def expect(self, document: Document, first: bool) -> None:
        """The next navigation gets this document, which Scrapy has already fetched."""
        self.document, self._expected, self._documents = document, self._for_browser(document, first), 0

    def pending(self, everything: bool) -> list[asyncio.Task[None]]:
        """Requests under way. The page itself waits for its fetches, and knows which are background."""
        return [task for task, counted in self._under_way.items() if everything or not counted]

    def close(self) -> None:
        self._tab.on_request = None
        for task in (*self._under_way, *self._polls):
            task.cancel()

    def _on_request(self, paused: Params, session: str) -> None:
        request = request_of(paused, self.control is not None)
        is_main = request.kind == "document" and paused.get("frameId") == self._tab.main.id
        if self._expected is not None:  # anything else comes from the page that this tab showed before
            self._answer(paused, session, self._expected if is_main else None)
            self._expected = None if is_main else self._expected
            return
        if request.kind == "media" and not self._media:
            self._answer(paused, session, None)
            return
        if len(self._under_way) >= MAX_UNDER_WAY:
            self._note_failure(request, f"{MAX_UNDER_WAY} other requests were under way", polling=False)
            self._answer(paused, session, None)
            return
        address = hash(_without_cache_busters(f"{request.url} {request.body.decode('latin-1')}"))
        self._asked[address] += 1
        if self._asked[address] > MAX_POLLS:
            self._answer(paused, session, NO_CONTENT if is_main else None)
            return
        polling = self._asked[address] > POLLING_AFTER and not is_main
        task = asyncio.create_task(self._serve(paused, session, request, is_main, polling))
        if polling:
            self._polls.add(task)
            task.add_done_callback(self._polls.discard)
            return
        if request.kind in ("data", "document", "stream"):
            self.reads += 1
            self.effect.requests.append(f"{request.method} {_TIMESTAMP.sub('', request.url)}{_digest(request)}")
        self._under_way[task] = paused["resourceType"] in ("XHR", "Fetch")
        task.add_done_callback(self._under_way.pop)

    async def _serve(self, paused: Params, session: str, request: PageRequest, is_main: bool, polling: bool) -> None:
        control, effect, data = self.control, self.effect, self.data
        reply = None
        try:
            if is_main and not self._may_navigate(request, "redirectedRequestId" in paused):
                effect.destinations.append(request.url)
            else:
                if refusal := self._rules.request_refusal(request, control):
                    raise Refused(*refusal)
                reply = await self._fetch(request, polling)
                if request.kind == "data" and not polling:
                    effect.stalled |= not reply.is_whole
                    if (value := data_in(reply)) is not None:
                        data.append(value)
                elif request.kind == "document" and not is_main and _is_page(reply):
                    reply = self._for_browser(Document(request.url, reply), first=True)
        except Refused as refused:
            effect.refused |= request.kind != "beacon" and same_host(request.url, self._tab.url)
            label = str(control.as_event()) if control else ""
            self._log.refuse(Refusal(refused.guard, str(refused), label, f"{request.method} {request.url}"))
        except Unanswered as error:
            self._note_failure(request, str(error), polling)
        finally:
            if is_main:
                reply = self._as_main_document(request, reply)
            self._answer(paused, session, reply, shared=request.kind == "asset")

    def _may_navigate(self, request: PageRequest, redirected: bool) -> bool:
        """The agent stops links itself, so this is mostly about reloads, postbacks and redirects while loading."""
        if not same_host(request.url, self._tab.url):
            return False
        if self.control is not None:
            return request.method == "POST" or redirected or request.url == urldefrag(self._tab.url).url
        self._documents += not redirected
        return self._documents <= MAX_DOCUMENTS_WHILE_LOADING

    def _as_main_document(self, request: PageRequest, reply: PageReply | None) -> PageReply:
        if reply and reply.status in (301, 302, 303, 307, 308):
            return reply
        if not reply or not _is_page(reply):
            self.stopped_navigation = True
            return NO_CONTENT
        document = Document(request.url, reply)
        if self.control is None:
            self.document = document
        return self._for_browser(document, first=True)

    def _for_browser(self, document: Document, first: bool) -> PageReply:
        reply = document.for_browser(first)
        return reply if self._media else PageReply(reply.status, (*reply.headers, NO_MEDIA), reply.body)

    async def _fetch(self, request: PageRequest, polling: bool) -> PageReply:
        key = (request.method, _TIMESTAMP.sub("", request.url), request.body)
        if self.replaying and key in self._memory:
            return self._memory[key]
        self.requests += 1
        waiting = nullcontext if polling else self._clock.paused
        reply = await self._network.fetch(request, self._clock.request_timeout, waiting)
        if reply.status >= 500 or reply.status in (408, 429):
            self._note_failure(request, f"status {reply.status}", polling)
        elif not reply.is_whole:
            self._note_failure(request, "its answer did not end", polling)
        elif self._may_remember(request, reply):
            self._remembered += len(reply.body)
            self._memory[key] = PageReply(
                reply.status, tuple(pair for pair in reply.headers if pair[0].lower() != "set-cookie"), reply.body
            )
        return reply

    def _may_remember(self, request: PageRequest, reply: PageReply) -> bool:
        allowed = reply.status == 200 and "no-store" not in reply.header("cache-control")
        return allowed and request.kind != "asset" and self._remembered < MAX_REMEMBERED_BYTES

    def _note_failure(self, request: PageRequest, why: str, polling: bool) -> None:
        # Advertisers' and counters' scripts fail all the time, and cost no text.
        ours = same_host(request.url, self._tab.url)
        if not polling and request.kind not in ("media", "stream") and (ours or request.kind == "data"):
            self.failures.append(f"{masked(request.url)} failed: {why}")

    def _answer(self, paused: Params, session: str, reply: PageReply | None, shared: bool = False) -> None:
        params = fulfilment(reply, shared) if reply else {"errorReason": "BlockedByClient"}
        method = "Fetch.fulfillRequest" if reply else "Fetch.failRequest"
        self._tab.connection.send(method, params | {"requestId": paused["requestId"]}, session)


def _is_page(reply: PageReply) -> bool:
    is_html = "html" in (reply.header("content-type") or "html")
    is_file = reply.header("content-disposition").startswith("attachment")
    return is_html and not is_file and reply.status not in (204, 205)


def _without_cache_busters(address: str) -> str:
    """Random figures and the present time go. Any other long figure may be an id."""
    return _TIME.sub(lambda found: "" if abs(int(found[1]) - time()) < 3600 else found[0], _RANDOM.sub("", address))


def _digest(request: PageRequest) -> str:
    """Tells POSTs to one address apart, without keeping what they hold."""
    return f" (body {hash(request.body) & 0xFFFFFF:06x})" if request.body else ""


def same_host(url: str, other: str) -> bool:
    with suppress(ValueError):
        one, two = ((urlsplit(it).hostname or "").removeprefix("www.") for it in (url, other))
        return one == two
    return False
