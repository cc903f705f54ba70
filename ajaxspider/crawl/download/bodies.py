"""Watches a body as it arrives, so that an endless or unwanted one can be cut and what came can be kept."""

import asyncio
import re
from contextlib import suppress

from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes

from ajaxspider.crawl import internals
from ajaxspider.crawl.download.headers import reply_headers
from ajaxspider.page.content_types import PAGE_TYPES, UNTYPED, essence, is_attachment
from ajaxspider.page.http import PageReply, Progress

TRUNCATED = "truncated"  # response flags
NOT_A_PAGE = "not_a_page"

MAX_BYTES = 64 * 1024 * 1024
STREAM_TYPES = (
    "text/event-stream",
    "application/x-ndjson",
    "application/stream+json",
    "application/jsonl",
    "multipart/x-mixed-replace",
)
STREAM_FIRST_WORD = 2.0  # seconds
STREAM_QUIET = 0.5
STREAM_LONGEST = 10.0
HEARTBEAT = re.compile(rb"\s*+(:[^\n]*+\s*+)*+")


def media_type(headers: Headers) -> str:
    return essence((headers.get("Content-Type") or b"").decode("latin-1"))


class Body:
    """Any body: it ends after ``seconds`` or at ``max_bytes``, and what came by then is the response."""

    def __init__(self, seconds: float, max_bytes: int = MAX_BYTES) -> None:
        self.seconds = seconds
        self.max_bytes = max_bytes
        self.deadline: asyncio.Timeout
        self.flags: list[str] = []
        self.is_kept_open = False  # as a long poll or a stream
        self._status = 200  # an answer that goes on and on is taken to be a success, unless it is a stream
        self._headers = Headers()
        self._chunks: list[bytes] = []
        self._size = 0

    def start(self) -> asyncio.Timeout:
        self.deadline = asyncio.timeout(self.seconds)
        return self.deadline

    def end_in(self, seconds: float | None) -> None:
        if not self.deadline.expired():
            self.deadline.reschedule(None if seconds is None else asyncio.get_running_loop().time() + seconds)

    def headers_received(self, headers: Headers) -> None:
        self._headers = headers

    def bytes_received(self, data: bytes) -> None:
        self._chunks.append(data)
        self._size += len(data)
        if self._size > self.max_bytes:
            self._cut(TRUNCATED)

    def partial(self, url: str) -> Response | None:
        """What has come so far, if anything."""
        if not self._chunks:
            return None
        body = b"".join(self._chunks)
        cls = responsetypes.from_args(headers=self._headers, url=url, body=body)
        return cls(url, self._status, headers=self._headers, body=body, flags=[TRUNCATED])

    def _cut(self, flag: str) -> None:
        self.flags.append(flag)
        raise StopDownload(fail=False)


class PageRequestBody(Body):
    """The answer to a page's own request. A stream that is not kept open ends when it goes quiet."""

    def __init__(self, seconds: float, progress: Progress | None = None, cookies: bool = True) -> None:
        super().__init__(seconds)
        self._progress = progress
        self._cookies = cookies
        self._stream_ends: float | None = None
        self._is_passed_on = False
        self._is_started = False

    def start(self) -> asyncio.Timeout:
        self._is_started = True
        self.deadline = asyncio.timeout(None if self.is_kept_open else self.seconds)
        return self.deadline

    def keep_open(self) -> None:
        self.is_kept_open = True
        if self._is_started:
            with suppress(RuntimeError):  # the download has ended meanwhile
                self.end_in(None)

    def headers_received(self, headers: Headers) -> None:
        super().headers_received(headers)
        if media_type(headers) not in STREAM_TYPES:
            return
        self._status = internals.arriving_status()
        now = asyncio.get_running_loop().time()
        longest = min(STREAM_LONGEST, self.seconds / 2)  # the page needs time to show it
        self._stream_ends = now + longest
        self.end_in(min(STREAM_FIRST_WORD, longest))
        if self._progress and self._status == 200 and headers.get("Content-Encoding", b"identity") == b"identity":
            self._is_passed_on = True
            head = reply_headers(Response("http://stream", headers=headers), cookies=self._cookies)
            self._progress.stream_began(PageReply(200, head, b"", is_whole=False))

    def bytes_received(self, data: bytes) -> None:
        super().bytes_received(data)
        if self._is_passed_on and self._progress and not self._progress.stream_went_on(data):
            self._cut(TRUNCATED)
        if self._stream_ends is not None and not self.is_kept_open and not HEARTBEAT.fullmatch(data):
            self.end_in(min(STREAM_QUIET, self._stream_ends - asyncio.get_running_loop().time()))

    def partial(self, url: str) -> Response | None:
        if self._stream_ends is not None:
            self._chunks.append(b"")  # a stream that said nothing has still answered
        return super().partial(url)


class DocumentBody(Body):
    """The answer to a flagged request. A file is cut at once if a link led to it, and otherwise left to Scrapy."""

    def __init__(self, seconds: float, *, from_link: bool) -> None:
        super().__init__(seconds)
        self._from_link = from_link
        self._is_file = False
        self._sniffs = False

    def headers_received(self, headers: Headers) -> None:
        super().headers_received(headers)
        kind = media_type(headers)
        if is_attachment((headers.get("Content-Disposition") or b"").decode("latin-1")):
            self._found_file()
        elif kind in UNTYPED:
            self._sniffs = "Content-Encoding" not in headers
        elif kind not in PAGE_TYPES:
            is_text = kind.startswith("text/") or kind.endswith(("json", "/xml", "rss+xml", "atom+xml"))
            if kind in STREAM_TYPES or not (is_text and self._from_link):
                self._found_file()

    def bytes_received(self, data: bytes) -> None:
        if self._sniffs:
            self._sniffs = False
            if responsetypes.from_body(data) is Response or data.startswith(b"%PDF"):
                self._found_file()
        if not self._is_file:
            super().bytes_received(data)

    def _found_file(self) -> None:
        self._is_file = True
        self.end_in(None)
        if self._from_link:
            self._cut(NOT_A_PAGE)
