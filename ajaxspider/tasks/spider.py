"""The spider that a task file describes."""

import math
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from scrapy import Request
from scrapy.http import Response

from ajaxspider.attachments.kinds import names_a_file
from ajaxspider.crawl.flag import overlay, reads_files, spider_options
from ajaxspider.crawl.internals import fail
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.errors import AjaxError
from ajaxspider.inputs.files import read_text
from ajaxspider.inputs.searches import searches
from ajaxspider.login.form import parse_form
from ajaxspider.page.exploration import Exploration, Link
from ajaxspider.politeness.urls import Scope, without_login
from ajaxspider.spiders.arguments import parse_url
from ajaxspider.spiders.base import AjaxSpider, host_of
from ajaxspider.tasks.format import Task, parse_task
from ajaxspider.tasks.limit import COUNTED, PageLimit
from ajaxspider.tasks.markup import finds_as_much
from ajaxspider.tasks.records import Extractor
from ajaxspider.tasks.sitemaps import read_sitemap
from ajaxspider.tasks.urllist import read_urls


class TaskSpider(AjaxSpider):
    folder: Traversable
    file_name: str

    def _configure(self) -> None:
        with naming(self.folder / self.file_name):
            self.task = task = parse_task(read_text(self.folder / self.file_name, max_megabytes=1))
            own_flag = overlay(task.ajax, "always" if task.browser_urls else "auto")
            if task.login is not None:
                parse_form(task.login)  # so that a mistake names the file
                self.login = task.login
            self.sitemaps = [parse_url(url) for url in task.sitemaps]
            self.start_urls = [parse_url(url) for url in task.start_urls]
            hosts = [host_of(parse_url(host)) for host in task.hosts]
            if self.url is not None:
                self.sitemaps = []
            elif task.start_file:
                with naming(f"start_file {task.start_file}"):
                    self.start_urls += read_urls(self.locate(task.start_file))
            elif not (self.start_urls or self.sitemaps):
                raise AjaxError("has nowhere to start: add start_urls, start_file or sitemaps, or pass -a url=URL")
            self.settings.setdict(self._task_settings(task), priority="spider")
        self._choose_flag(own_flag)
        with naming(self.folder / self.file_name):
            searches(spider_options(self).steps, self.locate)  # a mistake stops the task before it touches the store
        if self.url is not None:
            self.start_urls = [parse_url(self.url)]
        else:
            # The list's name and not its content, so that a longer list is still the same crawl.
            sources = filter(None, [*task.start_urls, task.start_file, *task.sitemaps])
            self.crawl_key = " ".join(map(without_login, sources))
        self.scope = Scope(frozenset(hosts), task.allow, task.deny)
        self._admit(*map(host_of, self.start_urls + self.sitemaps))
        self.pages_left = task.max_pages or math.inf
        self._extractors = [Extractor(record) for record in task.records]

    def locate(self, name: str) -> Traversable:
        """A file that the task names."""
        path = Path(name.strip().replace("\\", "/")).expanduser()
        return path if path.is_absolute() else self.folder / path.as_posix()

    def _task_settings(self, task: Task) -> dict[str, Any]:
        settings: dict[str, Any] = {"DOWNLOAD_DELAY": task.delay, "CONCURRENT_REQUESTS_PER_DOMAIN": task.concurrency}
        if task.concurrency and task.concurrency > self.settings.getint("CONCURRENT_REQUESTS") > 0:
            settings["CONCURRENT_REQUESTS"] = task.concurrency
        if task.max_pages:
            self.settings["DOWNLOADER_MIDDLEWARES"][PageLimit] = 950
        settings["AJAX_FILES"] = task.files
        if task.files_dir:
            settings["AJAX_FILES_DIR"] = str(self.locate(task.files_dir))
        if task.login_state:
            settings["AJAX_LOGIN"] = str(self.locate(task.login_state))
        return {name: value for name, value in settings.items() if value is not None}

    async def start(self) -> AsyncIterator[Any]:
        async for request in super().start():
            yield request
        for url in () if self._mistake else self.sitemaps:
            yield self._sitemap_request(url)

    def _sitemap_request(self, url: str) -> Request:
        return Request(url, self.parse_sitemap, meta={"ajax": False, COUNTED: True})

    def parse_sitemap(self, response: Response) -> Iterator[Request]:
        self._learn_host(response)
        try:
            pages, sitemaps = read_sitemap(response.body)
        except AjaxError as error:
            self.logger.error("Cannot use the sitemap %s: %s", response.url, error)
            return
        for url in sitemaps:
            if self._request_for(Link(url)) and host_of(url) in self.scope.hosts:
                yield self._sitemap_request(url)
        for url, changed in pages.items():
            if request := self._request_for(Link(_absolute(response.url, url))):
                if changed:
                    request.meta["_ajax_lastmod"] = changed  # an update passes over a page that has not changed
                yield request

    def records(self, response: AjaxResponse) -> Iterator[Any]:
        try:
            with naming(self.folder / self.file_name):
                for extractor in self._extractors:
                    yield from extractor.items(response)
        except AjaxError as error:
            fail(self.crawler, error)

    def _keeps_records(self, rendered: Exploration, direct: Exploration) -> bool:
        with suppress(AjaxError):  # an expression that cannot be evaluated is reported with the page's records
            return all(finds_as_much(record, direct, rendered) for record in self.task.records)
        return False

    def closed(self, reason: str) -> None:
        for extractor in () if self._mistake else self._extractors:
            for warning in extractor.warnings():
                self.logger.warning(warning)

    def _request(self, url: str, **kwargs: Any) -> Request:
        request = super()._request(url, **kwargs)
        if self.task.browser_urls and not any(re.search(pattern, url) for pattern in self.task.browser_urls):
            request.meta["ajax"] = "off"
        return request

    def _queued_refusal(self, request: Request) -> str | None:
        link, depth = request.meta["ajax_link"], self.task.link_depth
        is_file = isinstance(link, Link) and names_a_file(link)
        if depth is not None and request.meta.get("_ajax_steps", 0) > depth + is_file:
            return "too_deep"
        return super()._queued_refusal(request)

    def _has_depth_limit(self) -> bool:
        return self.task.link_depth is not None or super()._has_depth_limit()

    def _follow(self, response: AjaxResponse) -> Iterator[Request]:
        # Counted here because DEPTH_LIMIT has no way to say "no links", and would count sitemaps as steps.
        steps = response.meta.get("_ajax_steps", 0)
        if self.pages_left <= 0:
            return
        requests = super()._follow(response)
        if self.task.link_depth is not None and steps >= self.task.link_depth:
            # A page's attachments are part of it.
            files = filter(names_a_file, response.state.links if reads_files(self.settings) else ())
            requests = filter(None, map(self._request_for, files))
        for request in requests:
            request.meta["_ajax_steps"] = steps + 1
            yield request


def _absolute(base: str, address: str) -> str:
    with suppress(ValueError):
        return urljoin(base, address)
    return address


@contextmanager
def naming(culprit: object) -> Iterator[None]:
    try:
        yield
    except AjaxError as error:
        raise AjaxError(f"{culprit}: {error}") from None
