"""Gives each crawl its one read-only guard, and tells it when the crawl has a login."""

import logging
import re
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.utils.httpobj import urlparse_cached

from ajaxspider.guard.readonly import Guard
from ajaxspider.words.vocabulary import Words

logger = logging.getLogger(__name__)

PASSWORD_FIELD = re.compile(rb"""(?:pass(?:w|\b)|pwd)[\w%\]]*["']?\s*[=:\r]""", re.IGNORECASE)
KEY_HEADER = re.compile(rb"authorization|x-[\w-]*(?:auth|token|api-?key)[\w-]*", re.IGNORECASE)

_guards: WeakKeyDictionary[Crawler, Guard] = WeakKeyDictionary()


def guard_of(crawler: Crawler) -> Guard:
    """Raises AjaxError for a mistake in AJAX_WORDS."""
    if crawler not in _guards:
        _guards[crawler] = Guard(Words.load(crawler.settings.getdict("AJAX_WORDS")))
    return _guards[crawler]


def login_in(request: Request) -> str | None:
    """The sign of a login in a request as the spider made it, before the cookie jar has had its say."""
    if request.cookies or request.headers.get("Cookie"):
        return "cookies from the spider"
    if request.method == "POST" and PASSWORD_FIELD.search(request.body):
        return "a password that the spider sends"
    return "HTTP auth" if has_credentials(request) else None


def has_credentials(request: Request) -> bool:
    has_key = any(values and KEY_HEADER.fullmatch(name) for name, values in request.headers.items())
    return has_key or bool(request.meta.get("http_user") or urlparse_cached(request).username)


def note_login(crawler: Crawler, sign: str) -> None:
    """From now on the strict rules hold, for the whole crawl."""
    memory = guard_of(crawler).memory
    if not memory.has_login:
        memory.has_login = True
        logger.info(
            "This crawl has a login (%s), so the read-only guard is strict: "
            "it holds back what nothing shows to be reading, and the summary lists it",
            sign,
        )
