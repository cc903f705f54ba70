"""Which requests are AJAX requests, and with which options. The dupe filter and the downloader must agree on it."""

import json
from collections.abc import Mapping
from typing import Any

import msgspec
from scrapy import Request, Spider
from scrapy.http.request import NO_CALLBACK

from ajaxspider.browser.options import Options, parse_options
from ajaxspider.errors import AjaxError

# Spider arguments and settings from the command line are text.
WORDS = {"true": True, "1": True, "false": False, "0": False, "": False}
MAX_CACHED = 256

_cache: dict[str, Options] = {}


def is_flagged(request: Request, spider: Spider | None) -> bool:
    """Never raises: a request with bad options is flagged, and fails when it is downloaded."""
    if not request.url.startswith(("http:", "https:")):
        return False
    own = request.meta.get("ajax")
    if own is not None:
        return _is_on(own)
    # Neither a pipeline's download nor a request meant for scrapy-playwright follows the spider's flag.
    return request.callback is not NO_CALLBACK and not request.meta.get("playwright") and _is_on(_default(spider))


def options_for(request: Request, spider: Spider | None) -> Options | None:
    """None for a request that is not flagged. Raises AjaxError for bad options."""
    return _options(_default(spider), request.meta.get("ajax")) if is_flagged(request, spider) else None


def spider_options(spider: Spider) -> Options:
    """The options of a flagged request that adds none of its own. Raises AjaxError."""
    return _options(_default(spider), None)


def _default(spider: Spider | None) -> object:
    written = getattr(spider, "ajax", None)
    if written is None and (settings := getattr(spider, "settings", None)) is not None:
        return settings.get("AJAX")
    return written


def _is_on(written: object) -> bool:
    if isinstance(written, str):
        return WORDS.get(written.lower(), True)
    return written not in (None, False)


def _options(default: object, own: object) -> Options:
    key = repr((default, own))
    if key not in _cache:
        if len(_cache) >= MAX_CACHED:
            _cache.clear()
        _cache[key] = parse_options({**_as_mapping(default), **_as_mapping(own)})
    return _cache[key]


def _as_mapping(written: object) -> Mapping[str, Any]:
    if isinstance(written, Options):
        written = msgspec.to_builtins(written)
    elif isinstance(written, str) and written.lstrip().startswith("{"):
        try:
            written = json.loads(written)
        except ValueError as error:
            raise AjaxError(f"The ajax options are not valid JSON: {error}") from None
    if isinstance(written, Mapping):
        return written
    if written is None or str(written).lower() in WORDS:
        return {}
    if (word := str(written).lower()) in ("always", "auto", "off"):
        return {"browser": word}
    raise AjaxError(f"ajax must be True, False, 'always', 'auto', 'off' or a dict of options, not {written!r}")
