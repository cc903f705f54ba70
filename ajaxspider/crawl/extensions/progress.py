"""Progress while a crawl runs, and a summary when it ends."""

import logging
import shlex
import sys
import time
from collections import deque
from typing import ClassVar, Self
from weakref import WeakKeyDictionary

from cachetools import LRUCache
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import SETTINGS_PRIORITIES
from scrapy.utils.asyncio import create_looping_call

from ajaxspider.crawl.extensions.completeness import (
    Ledger,
    Stats,
    failures,
    own_completeness,
    summary_rows,
    under,
    unfinished,
)
from ajaxspider.crawl.signals import page_explored, page_progressed
from ajaxspider.crawl.storing.target import is_one_off
from ajaxspider.page.exploration import Exploration, RowCount
from ajaxspider.processes import egg_command
from ajaxspider.store.completeness import Completeness
from ajaxspider.terminal import LiveLine, counted, is_terminal, printable

logger = logging.getLogger(__name__)

UNCHECKED = {
    "older_rows": "a list's older rows were not read again, so an edit there is found only without AJAX_RUN=update",
    "quiet": "unchanged for long, and checked within AJAX_QUIET_DAYS",
    "unlinked": "stored earlier, but no link led there this time",
}
REDRAW_SECONDS = 0.25
TURN_SECONDS = 2
MAX_LISTS = 10_000  # that are remembered, so that one which several pages show counts once
RATE_SECONDS = 30  # the rate is an average over at least this long
REASONS = {
    "read_only": "that may write",
    "rule": "by your rules",
    "robots": "by robots.txt",
    "private": "at private addresses",
    "offsite": "on other sites",
}


class Progress:
    """Keeps a live line on a terminal, and logs the same line every LOGSTATS_INTERVAL when the log goes elsewhere."""

    on_terminal: ClassVar[list["Progress"]] = []  # the crawlers of one process take turns on the line

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        settings = crawler.settings
        log_file = bool(settings["LOG_FILE"])
        live = settings.getbool("LOG_ENABLED") and is_terminal(sys.stderr) and not feeds_the_terminal(crawler)
        self.line = LiveLine(sys.stderr) if live else None
        self.log_interval = settings.getfloat("LOGSTATS_INTERVAL") if log_file or not live else 0
        self.print_summary = live and log_file
        self.drawing = create_looping_call(self.draw)
        self.logging = create_looping_call(self.log)
        self.started = time.monotonic()
        self.under_way: WeakKeyDictionary[Request, Exploration] = WeakKeyDictionary()  # the latest part of long pages
        self.counts: LRUCache[str, RowCount] = LRUCache(MAX_LISTS)
        self.samples = deque([(self.started, 0)])
        self.ledger = Ledger(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if is_one_off(crawler):
            raise NotConfigured
        progress = cls(crawler)
        crawler.signals.connect(progress.start, signals.spider_opened)
        crawler.signals.connect(progress.page_progressed, page_progressed)
        crawler.signals.connect(progress.page_explored, page_explored)
        # Later than spider_closed, so that the store has counted everything and the summary is the log's last word.
        crawler.signals.connect(progress.finish, signals.engine_stopped)
        return progress

    @property
    def name(self) -> str:
        assert self.crawler.spider
        return self.crawler.spider.name

    @property
    def stats(self) -> Stats:
        assert self.crawler.stats
        return self.crawler.stats.get_stats()

    def start(self) -> None:
        if self.line:
            self.line.open()
            self.on_terminal.append(self)
            self.drawing.start(REDRAW_SECONDS, now=False)
        if self.log_interval:
            self.logging.start(self.log_interval, now=False)

    def page_progressed(self, request: Request, exploration: Exploration) -> None:
        self.under_way[request] = exploration

    def page_explored(self, request: Request, exploration: Exploration) -> None:
        self.under_way.pop(request, None)
        for count in exploration.row_counts:
            before = self.counts.get(count.key, RowCount(count.key, 0))
            if count.stated and count.seen >= before.seen and self.crawler.stats:
                self.counts[count.key] = count
                self.crawler.stats.inc_value("ajax/rows/seen", count.seen - before.seen)
                self.crawler.stats.inc_value("ajax/rows/stated", count.stated - before.stated)

    def draw(self) -> None:
        turn = int(time.monotonic() / TURN_SECONDS) % len(self.on_terminal)
        if self.line and self.on_terminal[turn] is self and (is_ours(self.stats) or self.under_way):
            self.line.show(self.describe())

    def log(self) -> None:
        if is_ours(self.stats) or self.under_way:
            logger.info(self.describe(), extra={"spider": self.crawler.spider})

    def describe(self) -> str:
        now, pages = time.monotonic(), self.stats.get("ajax/pages", 0)
        while len(self.samples) > 1 and now - self.samples[1][0] >= RATE_SECONDS:
            self.samples.popleft()
        then, pages_then = self.samples[0]
        self.samples.append((now, pages))
        rate = 60 * (pages - pages_then) / (now - then)
        parts = list(self.under_way.values())
        states = self.stats.get("ajax/states", 0) + sum(part.first_state + len(part.states) for part in parts)
        line = progress_line(self.stats | {"ajax/states": states}, rate, now - self.started)
        return f"{self.name}: {rows_so_far([count for part in parts for count in part.row_counts])}{line}"

    def finish(self) -> None:
        for call in (self.drawing, self.logging):
            if call.running:
                call.stop()
        if self.line and self in self.on_terminal:
            self.on_terminal.remove(self)
            self.line.close()
        # A crawl that could not start has said why, and that line should be the one that is read.
        never_began = self.stats.get("finish_reason") == "ajax_error" and not self.stats.get("ajax/pages")
        if never_began or not is_ours(self.stats):
            return
        # The next command must be told of a store that only this command line named.
        named = (self.crawler.settings.getpriority("AJAX_STORE") or 0) > SETTINGS_PRIORITIES["project"]
        seconds, more = time.monotonic() - self.started, summary_rows(self.crawler)
        text = summary(self.name, self.stats, seconds, named, more, self.ledger.answer())
        logger.info(text, extra={"spider": self.crawler.spider})
        if self.print_summary:
            print(text, file=sys.stderr)


def feeds_the_terminal(crawler: Crawler) -> bool:
    return is_terminal(sys.stdout) and any(str(uri).startswith("stdout:") for uri in crawler.settings.getdict("FEEDS"))


def is_ours(stats: Stats) -> bool:
    """A project's other spiders keep the log that they had."""
    return any(key.startswith("ajax/") for key in stats)


def rows_so_far(counts: list[RowCount]) -> str:
    """Of the lists that are being paged."""
    seen, stated = sum(it.seen for it in counts), sum(it.stated for it in counts)
    if not seen:
        return ""
    return f"{seen:,} of {counted(stated, 'row')}, " if all(it.stated for it in counts) else f"{counted(seen, 'row')}, "


def progress_line(stats: Stats, pages_per_minute: float, seconds: float) -> str:
    queued = stats.get("scheduler/enqueued", 0) - stats.get("scheduler/dequeued", 0)
    return (
        f"{counted(stats.get('ajax/pages', 0), 'page')} done, {stats.get('ajax/frontier/waiting', queued):,} waiting, "
        f"{counted(stats.get('ajax/states', 0), 'state')}, {pages_per_minute:,.0f} pages/min, "
        f"{failures(stats):,} failed, {duration(seconds)}"
    )


def summary(
    name: str,
    stats: Stats,
    seconds: float,
    name_store: bool,
    more: dict[str, str] | None = None,
    answer: Completeness | None = None,
) -> str:
    reason = stats.get("finish_reason", "finished")
    ending = "finished in" if reason == "finished" else f"stopped ({reason}) after"
    work = ", ".join(counted(stats.get(f"ajax/{noun}s", 0), noun) for noun in ("page", "state", "action"))
    stored = {noun: stats.get(f"ajax/stored/{noun}s", 0) for noun in ("page", "state", "record")}
    store = stats.get("ajax/store")
    program = egg_command() or "scrapy"
    option = f" -s {shlex.quote(f'AJAX_STORE={store}')}" if name_store or program != "scrapy" else ""
    more = dict(more or {})
    answer = answer or own_completeness(stats, more)
    skipped = {label: text for label, text in skipped_rows(stats, more.pop("Not visited", "")).items() if text}
    rows = {
        "Complete?": f"{answer}{advice(answer, stats)}",
        "Stored": store
        and (", ".join(counted(count, noun) for noun, count in stored.items() if count) or "nothing new"),
        "This run": "; ".join(
            f"{kind}: " + ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items())
            for kind in ("pages", "records")
            if (counts := under(stats, f"ajax/run/{kind}/"))
        ),
        "In": store,
        "Incomplete": tally(unfinished(stats)),
        **skipped,
        "Left alone": tally(in_words(under(stats, "ajax/refused/") | {"accepted": 0})),
        "Not followed": tally(in_words(under(stats, "ajax/dropped/") | {"duplicate": 0})),
        **more,
        "Tables": store and (stats.get("ajax/pages") or stored["state"]) and f"{program} tables{option}",
        "Next": store
        and (
            f"{program} report{option}" if stats.get("ajax/pages") or stored["state"] else f"{program} status{option}"
        ),
    }
    lines = (
        f"  {'' if number else label:<14}{printable(line)}"
        for label, text in rows.items()
        for number, line in enumerate(text.split("\n") if text else ())
    )
    return "\n".join([f"Crawl of {name} {ending} {duration(seconds)}: {work}", *lines])


def advice(answer: Completeness, stats: Stats) -> str:
    if answer.missing == "waiting" and "ajax/frontier/waiting" in stats:
        return "; the same command goes on with them"
    return "; -s AJAX_RUN=retry tries again" if answer.missing == "cut short" else ""


def in_words(counts: dict[str, int]) -> dict[str, int]:
    return {REASONS.get(reason, reason): count for reason, count in counts.items()}


def skipped_rows(stats: Stats, parked: str) -> dict[str, str]:
    """The work that was left on a guess."""
    pages, controls = (stats.get(f"ajax/skipped/{name}", 0) for name in ("browser", "controls"))
    return {
        "Not visited": parked,
        "Not checked": "\n".join(
            f"{counted(count, 'page')}: {why}"
            for name, why in UNCHECKED.items()
            if (count := stats.get(f"ajax/unchecked/{name}"))
        ),
        "Not rendered": pages
        and f"{counted(pages, 'page')}, because scripts added nothing to samples of their templates; "
        "-a ajax=always renders them",
        "Not fired": controls
        and f"{counted(controls, 'control')}, because others like them gave nothing new; scrapy explore URL lists them",
    }


def tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in sorted(counts.items(), key=lambda pair: -pair[1]) if count)


def duration(seconds: float) -> str:
    minutes, whole = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{whole:02}"
