"""A whole crawl from Python. It runs in a helper process, as ``read`` does, and for the same reasons."""

import asyncio
import sys
from collections.abc import Mapping
from typing import Any

import msgspec

from ajaxspider.api.client import CLOSING_SECONDS, encoded_settings
from ajaxspider.api.messages import News, Order
from ajaxspider.api.reading import checked_options
from ajaxspider.api.results import Crawl
from ajaxspider.errors import AjaxError
from ajaxspider.processes import Helper
from ajaxspider.spiders.arguments import parse_url


def read_site(url: str, *, settings: Mapping[str, Any] | None = None, progress: bool = True, **options: Any) -> Crawl:
    """Crawl a site into the store, as ``scrapy crawl site`` does. Raises AjaxError.

    ``options`` are those of ``meta["ajax"]``, and ``settings`` are Scrapy's, laid over the bundled ones.
    """
    helper = _start(url, settings or {}, options)
    try:
        return _follow(helper, url, progress)
    finally:
        helper.close(CLOSING_SECONDS)  # after Ctrl-C it stores what it has, and the next call goes on from there


async def read_site_async(
    url: str, *, settings: Mapping[str, Any] | None = None, progress: bool = True, **options: Any
) -> Crawl:
    """Like ``read_site``. Cancelling it stops the crawl."""
    helper = _start(url, settings or {}, options)
    try:
        return await asyncio.to_thread(_follow, helper, url, progress)
    finally:
        await asyncio.to_thread(helper.close, CLOSING_SECONDS)


def _start(url: str, settings: Mapping[str, Any], options: dict[str, Any]) -> Helper:
    written = msgspec.to_builtins(checked_options(url, options))
    # The default browser is left out of what is written, but here it differs from the spider's.
    flag = written | ({"browser": options["browser"]} if "browser" in options else {})
    order = Order(parse_url(url), flag, msgspec.json.decode(encoded_settings(settings)))
    helper = Helper("ajaxspider.api.crawler")
    helper.send(order)
    return helper


def _follow(helper: Helper, url: str, progress: bool) -> Crawl:
    news = News()
    while not (news.error or news.store) and (line := helper.receive()):
        news = msgspec.json.decode(line, type=News)
        if news.progress and progress:
            print(news.progress, file=sys.stderr, flush=True)
    if not news.store:
        raise AjaxError(f"Cannot crawl {url}: {news.error or 'the helper process ended'}")
    return Crawl(news.store, news.crawl_id)
