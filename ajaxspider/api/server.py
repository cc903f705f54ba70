"""The helper behind ``read``: a crawl that stays open, and whose start requests are the caller's questions."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from time import time
from typing import Any, BinaryIO

import msgspec
from scrapy import Request, Spider, signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.http import Response
from scrapy.settings import Settings, default_settings
from scrapy.utils.httpobj import urlparse_cached

from ajaxspider.api.messages import Answer, Question
from ajaxspider.crawl import internals
from ajaxspider.crawl.download.transport import header
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.politeness.pace import retry_after
from ajaxspider.processes import pipes_to_parent, send

LONGEST_PAUSE = 60.0  # seconds of Retry-After that a caller is kept waiting
SETTINGS = {
    "SCHEDULER": default_settings.SCHEDULER,
    "ITEM_PIPELINES": {"ajaxspider.pipelines.StorePipeline": None},
    "SPIDER_MODULES": [],
    "SPIDER_LOADER_CLASS": default_settings.SPIDER_LOADER_CLASS,
}


class FirstError(logging.Handler):
    """Keeps the line by which a crawl that cannot go on says why."""

    message = ""

    def emit(self, record: logging.LogRecord) -> None:
        if record.name == "ajaxspider":
            self.message = self.message or record.getMessage()


class Answering(Spider):
    """Answers each question once."""

    name = "read"
    incoming: BinaryIO
    outgoing: BinaryIO

    async def start(self) -> AsyncIterator[Request]:
        self._open: dict[int, str] = {}  # the unanswered questions, with their hosts
        self._paused: dict[str, float] = {}
        self._scheduled: set[int] = set()
        self.crawler.signals.connect(self._note_scheduled, signals.request_scheduled)
        self.crawler.signals.connect(self._note_pause, signals.response_downloaded)
        lines: asyncio.Queue[bytes] = asyncio.Queue()
        threading.Thread(target=self._listen, args=(asyncio.get_running_loop(), lines), daemon=True).start()
        while line := await lines.get():
            question = msgspec.json.decode(line, type=Question)
            meta = {"ajax": msgspec.to_builtins(question.options), "question": question.number}
            request = Request(question.url, errback=self.failed, dont_filter=True, meta=meta)
            self._open[question.number] = urlparse_cached(request).netloc
            self._refuse_paused()
            if question.number in self._open:
                yield request
            if question.number not in self._scheduled:  # no errback hears of one that a spider middleware drops
                limit = self.settings.getint("URLLENGTH_LIMIT")
                why = (
                    f"it is longer than URLLENGTH_LIMIT ({limit})" if 0 < limit < len(request.url) else "it was dropped"
                )
                self._answer(Answer(question.number, error=why))
        self._closing = asyncio.ensure_future(self.crawler.stop_async())

    def parse(self, response: Response) -> None:
        number = response.meta["question"]
        if isinstance(response, AjaxResponse):
            self._answer(Answer(number, msgspec.Raw(msgspec.json.encode(response.exploration))))
        else:
            kind = header(response, "Content-Type") or "no type"
            self._answer(
                Answer(number, error=f"it is not an HTML page ({kind}); AJAX_FILES reads PDF and Office files")
            )

    def failed(self, failure: Any) -> None:
        response = getattr(failure.value, "response", None)
        why = f"it answered {response.status}" if response else failure.getErrorMessage() or failure.type.__name__
        if not internals.has_failed(self.crawler):  # or else all get the reason for that
            self._answer(Answer(failure.request.meta["question"], error=why))

    def _listen(self, loop: asyncio.AbstractEventLoop, lines: asyncio.Queue[bytes]) -> None:
        with suppress(RuntimeError):  # the loop has closed
            for line in self.incoming:
                loop.call_soon_threadsafe(lines.put_nowait, line)
            loop.call_soon_threadsafe(lines.put_nowait, b"")

    def _note_scheduled(self, request: Request) -> None:
        self._scheduled.add(request.meta.get("question", -1))

    def _note_pause(self, response: Response, request: Request) -> None:
        if response.status in (429, 503) and (asked := header(response, "Retry-After")):
            self._paused[urlparse_cached(request).netloc] = time() + retry_after(asked, header(response, "Date"))
            if self._refuse_paused():
                request.meta["dont_retry"] = True

    def _refuse_paused(self) -> bool:
        """A crawl sits out a long pause, but a caller should hear of it."""
        waits = {number: self._paused.get(host, 0) - time() for number, host in self._open.items()}
        for number, seconds in waits.items():
            if seconds > LONGEST_PAUSE:
                self._answer(Answer(number, error=f"its host asks for a pause of {seconds:.0f} s (Retry-After)"))
        return len(self._open) < len(waits)

    def _answer(self, answer: Answer) -> None:
        if answer.number in self._open:
            del self._open[answer.number]
            self._scheduled.discard(answer.number)
            with suppress(OSError):  # the caller has gone
                send(self.outgoing, answer)


def main() -> None:
    incoming, outgoing = pipes_to_parent()
    errors = FirstError(logging.ERROR)
    try:
        process = AsyncCrawlerProcess(_settings(msgspec.json.decode(incoming.readline())))
        logging.getLogger("ajaxspider").addHandler(errors)
        crawler: Crawler = process.create_crawler(Answering)
        crawling = process.crawl(crawler, incoming=incoming, outgoing=outgoing)
        process.start()
        crawling.result()
    except Exception as error:  # noqa: BLE001 - a wrong setting fails in many ways, and the caller needs one line
        errors.message = errors.message or f"{type(error).__name__}: {error}"
    with suppress(OSError):
        send(outgoing, Answer(None, error=errors.message or "the crawl was stopped"))


def bundled_settings(ours: dict[str, Any], callers: dict[str, Any]) -> Settings:
    settings = Settings()
    settings.setmodule("ajaxspider.settings", "project")
    settings.setdict(ours | {"LOG_ENABLED": "LOG_LEVEL" in callers or "LOG_FILE" in callers}, "project")
    settings.setdict(callers, "cmdline")
    return settings


def _settings(callers: dict[str, Any]) -> Settings:
    settings = bundled_settings(SETTINGS, callers)
    settings["EXTENSIONS"]["ajaxspider.crawl.extensions.progress.Progress"] = None
    return settings
