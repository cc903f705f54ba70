"""The shortcut of AJAX_ENGINE=api: a template's pages are read by the requests that its samples made."""

import logging
from contextlib import suppress

import msgspec
from cachetools import LRUCache
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from ajaxspider.crawl import internals
from ajaxspider.crawl.rendering.shortcut import Candidate, Reading, Shortcut
from ajaxspider.crawl.storing.target import is_one_off
from ajaxspider.direct.describing import describe, describe_sample, holds_secrets
from ajaxspider.direct.engine import Visit
from ajaxspider.direct.learner import Learner, Verdict
from ajaxspider.direct.recipe import NeedsBrowser, Recipe
from ajaxspider.direct.samples import Sample
from ajaxspider.page.exploration import COMPLETE, Exploration
from ajaxspider.page.http import PageReply
from ajaxspider.politeness.secrets import masked
from ajaxspider.terminal import printable

logger = logging.getLogger(__name__)

# A signal of commands that look at one page. Arguments: lines, which say what its requests seem to be.
api_described = object()

MAX_SIZE = 64 << 20  # of the samples of all templates
LEAST_SIZE = 10_000
MAX_UNDECIDED = 8  # samples in a row
NEEDS_MARKUP = "the spider's records need selectors over rendered markup"


class Api(Shortcut):
    """Keeps a learner for each template. Its recipe also goes into the site's memory, for other workers and runs."""

    name = "api"

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._learners: LRUCache[tuple[str, str], Learner] = LRUCache(MAX_SIZE, lambda it: LEAST_SIZE + it.size)

    def suits(self, page: Candidate) -> bool:
        """The browser alone can go on with a long page, or stop at the rows that an update has already."""
        return page.job.way_back is None and page.job.caught_up is None

    async def take(self, page: Candidate) -> Reading | None:
        learner = self._learner(page)
        if learner.recipe is None or not learner.is_ready:
            return None
        visit = Visit(page.job, Jar(self._crawler, page.request))
        try:
            exploration = await visit.read(learner.recipe)
        except NeedsBrowser as doubt:
            logger.debug("%s needs the browser: %s", masked(page.job.document.url), printable(masked(str(doubt))))
            self._crawler.stats.inc_value("ajax/api/declined")
            return None
        learner.is_in_use = True
        return Reading(exploration, visit.exchanges)

    async def check(self, page: Candidate, full: Reading) -> bool | None:
        verdict, learner = await self._study(page, full), self._learner(page)
        learner.undecided = 0 if verdict.result else learner.undecided + 1
        if not verdict.fault and (learner.undecided < MAX_UNDECIDED or learner.is_in_use):
            return True if verdict.result else None
        why = verdict.fault or "its samples are incomplete, or unlike each other"
        logger.info("Pages like %s stay in the browser: %s", masked(page.job.document.url), printable(masked(why)))
        self._learners[page.site.name, page.template] = Learner()
        return False

    async def learn(self, page: Candidate, full: Reading) -> None:
        await self._study(page, full)

    async def _study(self, page: Candidate, full: Reading) -> Verdict:
        document, learner = page.job.document, self._learner(page)
        try:
            cookies = Jar(self._crawler, page.request).header_for(document.url)
            sample = Sample(document, full.exploration, full.exchanges, cookies)
        except NeedsBrowser:
            return Verdict()
        if is_one_off(self._crawler):
            self._crawler.signals.send_catch_log(api_described, lines=list(describe_sample(sample)))
        if full.exploration.stop_reason not in COMPLETE or full.exploration.first_state:
            return Verdict()
        before = learner.recipe
        verdict = await learner.study(sample)
        with suppress(ValueError):  # it is too large to keep
            self._learners[page.site.name, page.template] = learner  # which weighs it again
        if verdict.result and not self._keeps_records(full.exploration, verdict.result):
            learner.recipe = None
            return Verdict(fault=NEEDS_MARKUP)
        if learner.recipe and learner.is_ready and learner.recipe != before:
            self._remember(page, learner.recipe)
        return verdict

    def _keeps_records(self, rendered: Exploration, direct: Exploration) -> bool:
        judge = getattr(self._crawler.spider, "_keeps_records", None)
        return judge is None or bool(judge(rendered, direct))

    def _learner(self, page: Candidate) -> Learner:
        key = page.site.name, page.template
        if (learner := self._learners.get(key)) is None:
            learner = self._learners[key] = Learner()
        # Another worker may have learned it meanwhile.
        if learner.recipe is None and (stored := page.site.recipes.get(page.template)):
            with suppress(msgspec.ValidationError):  # it is another release's
                learner.adopt(msgspec.convert(stored, Recipe))
        return learner

    def _remember(self, page: Candidate, recipe: Recipe) -> None:
        table = page.site.recipes
        if recipe.calls and page.template not in table:
            lines = "".join(f"\n  {printable(line)}" for line in describe(recipe))
            logger.info("Pages like %s are read by their API:%s", masked(page.job.document.url), lines)
        stored: object = {}
        with suppress(UnicodeEncodeError):  # a fixed value that is not UTF-8
            stored = {} if holds_secrets(recipe) else msgspec.json.decode(msgspec.json.encode(recipe))
        table.set(page.template, stored)


class Jar:
    """The cookies of a page's request, for the requests that are made in the page's name."""

    def __init__(self, crawler: Crawler, request: Request) -> None:
        uses_jar = not request.meta.get("dont_merge_cookies")
        self._jar = internals.cookie_jar(crawler, request.meta.get("cookiejar")) if uses_jar else None

    def header_for(self, url: str) -> str:
        if not self._jar:
            return ""
        self._jar.add_cookie_header(request := Request(url))
        return (request.headers.get("Cookie") or b"").decode(errors="replace")

    def take_from(self, url: str, reply: PageReply) -> None:
        lines = [value for name, value in reply.headers if name.lower() == "set-cookie"]
        if lines and self._jar is not None:
            self._jar.extract_cookies(Response(url, headers={"Set-Cookie": lines}), Request(url))
