"""The extension that tells the user what the read-only guard did: in the log, the summary, the stats and the store."""

import logging
from typing import Self
from urllib.parse import urlsplit

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from ajaxspider.crawl.extensions.shared_writes import SharedWrites
from ajaxspider.crawl.guarding import CONTEXT_LOGINS, KEY_HEADER, has_credentials
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.services import Services
from ajaxspider.crawl.signals import link_refused, summarising
from ajaxspider.errors import AjaxError
from ajaxspider.guard.memory import CrawlMemory, Hold, PossibleWrite
from ajaxspider.page.exploration import Refusal
from ajaxspider.politeness.secrets import masked
from ajaxspider.terminal import counted, printable

logger = logging.getLogger(__name__)

MAX_LISTED = 10  # in each row of the summary; the log has the rest


class ReadOnlyReport:
    """Announces a login, and reports what may have written, what was held back and what was accepted for the user."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._memory = CrawlMemory()  # until the spider opens, and for a crawl that cannot start
        self._shared: SharedWrites | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        report = cls(crawler)
        crawler.signals.connect(report._open, signals.spider_opened)
        crawler.signals.connect(report._close, signals.spider_closed)
        crawler.signals.connect(report._look_for_login, signals.request_reached_downloader)
        crawler.signals.connect(report._rows, summarising)
        return report

    def _open(self, spider: Spider) -> None:
        settings = self._crawler.settings
        services = Services.of(self._crawler)
        try:
            self._memory = memory = services.guard.memory
            if writer := services.store.writer:  # the frontier or the pipeline has opened one
                self._shared = SharedWrites(writer, memory)
        except AjaxError:
            return  # the link middleware reports a mistake in AJAX_WORDS, and the pipeline a fault of the store
        memory.on_write, memory.on_hold = self._on_write, self._on_hold
        defaults = [name.encode() for name, value in settings.getdict("DEFAULT_REQUEST_HEADERS").items() if value]
        if settings["AJAX_LOGIN"]:
            memory.note_login("AJAX_LOGIN")
        elif settings["HTTPAUTH_USER"] or getattr(spider, "http_user", None):
            memory.note_login("HTTP auth")
        elif any(name.lower() == b"cookie" or KEY_HEADER.fullmatch(name) for name in defaults):
            memory.note_login("DEFAULT_REQUEST_HEADERS")
        elif any(map(CONTEXT_LOGINS.intersection, settings.getdict("PLAYWRIGHT_CONTEXTS").values())):
            memory.note_login("PLAYWRIGHT_CONTEXTS")
        # Only now, so that the pipeline has the page before it gets what was accepted there.
        self._crawler.signals.connect(self._record_consent, signals.response_received)

    async def _close(self) -> None:
        if self._shared:
            await self._shared.writer.detach(self._shared)

    def _look_for_login(self, request: Request) -> None:
        """A downloader middleware of the project's own may add one."""
        if not self._memory.has_login and (request.cookies or has_credentials(request)):
            self._memory.note_login("cookies from the spider" if request.cookies else "HTTP auth")

    def _record_consent(self, response: Response) -> None:
        if isinstance(response, AjaxResponse) and (label := self._memory.accepted.get(url := response.exploration.url)):
            logger.info(
                'Answered a notice on %s with "%s". A reject rule for that label would stop it', url, printable(label)
            )
            record = Refusal("accepted", "it was the only way past a notice", f'click "{label}"')
            self._crawler.signals.send_catch_log(link_refused, page_url=url, refusal=record)

    def _on_write(self, write: PossibleWrite) -> None:
        self._crawler.stats.inc_value("ajax/may_have_written")
        logger.warning(
            "%s may have written: %s. It came from %s on %s, and is not sent again",
            *map(printable, (write.request, write.reason, write.control, write.page_url)),
        )
        if self._shared:
            self._shared.add(write)

    def _on_hold(self, hold: Hold) -> None:
        logger.info(
            "Holding back %s: %s. To allow it, accept %s", *map(printable, (hold.pattern, hold.reason, hold.rule))
        )

    def _rows(self) -> dict[str, str]:
        memory = self._memory
        writes = [
            f"{write.operation} may have written ({counted(write.times, 'time')}, from {write.control}): {write.reason}"
            for write in memory.writes.values()
        ]
        held = [
            f"{times:,} × {hold.pattern}: {hold.reason}\n  to allow: accept {hold.rule}"
            for hold, times in sorted(memory.held.items(), key=lambda pair: -pair[1])
        ]
        pages = {(urlsplit(url).netloc, label): url for url, label in memory.accepted.items()}
        accepted = [f'"{label}" on {masked(url)}' for (_, label), url in pages.items()]
        return {"Writes": _listed(writes), "Held back": _listed(held), "Accepted": _listed(accepted)}


def _listed(entries: list[str]) -> str:
    rest = [f"and {len(entries) - MAX_LISTED:,} more, named in the log"] if len(entries) > MAX_LISTED else []
    return "\n".join(entries[:MAX_LISTED] + rest)
