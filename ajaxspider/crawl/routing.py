"""Which requests are AJAX requests, and with which options. The dupe filter and the downloader must agree on it."""

from scrapy import Request, Spider
from scrapy.http.request import NO_CALLBACK

from ajaxspider.browser.options import Options, parse_options
from ajaxspider.crawl.flag import is_on, options_in

MAX_CACHED = 256

_cache: dict[str, Options] = {}


def is_flagged(request: Request, spider: Spider | None) -> bool:
    """Never raises: a request with bad options is flagged, and fails when it is downloaded."""
    if not request.url.startswith(("http:", "https:")):
        return False
    own = request.meta.get("ajax")
    if own is not None:
        return is_on(own)
    # Neither a pipeline's download nor a request meant for scrapy-playwright follows the spider's flag.
    return request.callback is not NO_CALLBACK and not request.meta.get("playwright") and is_on(_default(spider))


def options_for(request: Request, spider: Spider | None) -> Options | None:
    """None for a request that is not flagged. Raises AjaxError for bad options."""
    return _options(_default(spider), request.meta.get("ajax")) if is_flagged(request, spider) else None


def spider_options(spider: Spider | None) -> Options:
    """The options of a flagged request that adds none of its own. Raises AjaxError."""
    return _options(_default(spider), None)


def _default(spider: Spider | None) -> object:
    written = getattr(spider, "ajax", None)
    if written is None and (settings := getattr(spider, "settings", None)) is not None:
        return settings.get("AJAX")
    return written


def _options(default: object, own: object) -> Options:
    key = repr((default, own))
    if key not in _cache:
        if len(_cache) >= MAX_CACHED:
            _cache.clear()
        _cache[key] = parse_options(options_in(default) | options_in(own))
    return _cache[key]
