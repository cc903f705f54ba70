"""Asks for a page a second time, to learn something of its site."""

import logging

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from ajaxspider.crawl.learning.links import FOLLOWED

logger = logging.getLogger(__name__)

PROBE = "_ajax_probe"  # meta key: the request only tests the site, and its answer is no page of the crawl


async def ask_again(crawler: Crawler, like: Request, url: str) -> Response | None:
    """None if there was no answer."""
    meta = {name: value for name, value in like.meta.items() if name != FOLLOWED and "redirect" not in name}
    meta |= {PROBE: None, "dont_cache": True}
    try:
        response = await crawler.engine.download_async(like.replace(url=url, meta=meta))
    except Exception as error:  # noqa: BLE001 - whatever stopped it, the probe has shown nothing
        logger.debug("Could not ask for %s again: %r", url, error)
        return None
    answer: Response | None = response.meta[PROBE]
    return answer


def withhold(probe: Request, response: Response) -> Response:
    """Keep the answer for ``ask_again``, so that no later middleware or extension takes it for a page."""
    probe.meta[PROBE] = response
    return Response(response.url, status=204)
