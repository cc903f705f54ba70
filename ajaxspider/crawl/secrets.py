"""Finds the credentials that a crawl is given or sent, and keeps them out of its log and its items."""

import json
import logging
import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self
from urllib.parse import parse_qsl, unquote

from itemadapter import ItemAdapter, is_item
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.utils.httpobj import urlparse_cached

from ajaxspider.crawl.download.headers import as_text
from ajaxspider.crawl.flag import written_options
from ajaxspider.errors import AjaxError
from ajaxspider.guard.tokens import cookies_in
from ajaxspider.politeness.credentials import has_credentials, is_password_name, keep_credential, without_credentials
from ajaxspider.politeness.secrets import (
    is_key_header,
    keep_cookie,
    keep_parameters,
    keep_stored_value,
    masked,
)

MAX_FORM_BYTES = 10_000  # a longer body is no login
SWITCH = re.compile(r".{0,2}|true|false|null|none|yes|off", re.IGNORECASE)
ADDRESS_FIELDS = ("url", "page_url")  # of an item. Like the store, a feed masks their secret parameters.


class Secrets:
    """An extension. The cookies that a site sets are noted where they enter the jar."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        crawler.signals.connect(self._spider_opened, signals.spider_opened)
        crawler.signals.connect(self._note_request, signals.request_scheduled)
        crawler.signals.connect(self._note_request, signals.request_reached_downloader)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _spider_opened(self, spider: Spider) -> None:
        for handler in logging.root.handlers:
            handler.addFilter(mask_record)
        for context in self._crawler.settings.getdict("PLAYWRIGHT_CONTEXTS").values():
            _note_context(context)
        # Reading a generator here would leave nothing for the spider.
        for url in spider.start_urls if isinstance(spider.start_urls, list | tuple) else ():
            keep_parameters(str(url))

    def _note_request(self, request: Request, spider: Spider) -> None:
        for name, values in request.headers.items():
            for value in values:
                self._note_header(name.decode("latin-1").lower(), as_text(value), request)
        cookies = request.cookies
        for key, content in (
            cookies.items() if isinstance(cookies, dict) else ((it["name"], it["value"]) for it in cookies)
        ):
            keep_cookie(*(as_text(it) if isinstance(it, bytes) else str(it) for it in (key, content)))
        for password in _passwords(request, spider):
            keep_credential(password)
        _note_context(request.meta.get("playwright_context_kwargs") or {})

    def _note_header(self, name: str, value: str, request: Request) -> None:
        has_jar = self._crawler.settings.getbool("COOKIES_ENABLED") and not request.meta.get("dont_merge_cookies")
        if name == "cookie" and not has_jar:  # a jar would have written it, perhaps with only a visitor's cookies
            for key, content in cookies_in(value):
                keep_cookie(key, content)
        elif is_key_header(name):
            _note_key(name, value)


class SecretsPipeline:
    """The last pipeline, so that feeds hold no credential. Callbacks still get the real values."""

    def process_item(self, item: Any) -> Any:
        if is_item(item):
            fields = ItemAdapter(item)
            for name, value in list(fields.items()):
                is_address = name in ADDRESS_FIELDS and isinstance(value, str)
                if (safe := masked(value) if is_address else without_credentials(value)) is not value and safe != value:
                    with suppress(AttributeError):  # a frozen item
                        fields[name] = safe
        return item


def mask_record(record: logging.LogRecord) -> bool:
    """A log filter. Scrapy's own messages quote addresses and items too, and so may a traceback."""
    try:
        message = record.getMessage()
    except (TypeError, ValueError, KeyError):
        return True  # logging reports the bad arguments itself
    if (safe := masked(message) if "://" in message else without_credentials(message)) != message:
        record.msg, record.args = safe, ()
    if record.exc_info and has_credentials():
        record.exc_text = without_credentials(logging.Formatter().formatException(record.exc_info))
    return True


def _note_key(name: str, value: str) -> None:
    scheme, _, key = value.rpartition(" ")
    keep_cookie(name, key)
    if scheme.lower() == "basic":
        with suppress(ValueError):
            keep_credential(as_text(b64decode(key).partition(b":")[2]))


def _note_context(options: dict[str, Any]) -> None:
    keep_credential((options.get("http_credentials") or {}).get("password", ""))
    if isinstance(state := options.get("storage_state"), dict):
        for cookie in state.get("cookies", ()):
            keep_cookie(cookie["name"], cookie["value"])
        for item in (item for origin in state.get("origins", ()) for item in origin.get("localStorage", ())):
            keep_stored_value(item["name"], item["value"])


def _passwords(request: Request, spider: Spider) -> Iterator[str]:
    yield unquote(urlparse_cached(request).password or "")
    yield str(request.meta.get("http_pass") or "")
    if 0 < len(request.body) <= MAX_FORM_BYTES:
        text = as_text(request.body)
        try:
            fields = list(json.loads(text).items())
        except (ValueError, AttributeError, RecursionError):
            fields = parse_qsl(text)
        # A switch such as rememberPassword has such a name too.
        yield from (str(value) for name, value in fields if is_password_name(name) and not SWITCH.fullmatch(str(value)))
    with suppress(AjaxError):  # reported when the request is downloaded
        for step in options.steps if (options := written_options(request, spider)) else ():
            if step.text and is_password_name(step.css):
                yield step.text.removesuffix("\n")
