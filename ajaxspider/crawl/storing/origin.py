"""Which exploration of its URL a PageItem came from."""

from hashlib import blake2b
from typing import NamedTuple

import msgspec
from scrapy import Request, Spider

from ajaxspider.crawl.flag import options_for
from ajaxspider.items import PageItem

UNCHANGED = "unchanged"  # a response's flag: it was made from the page's snapshot


class Origin(NamedTuple):
    variant: str = ""
    first_state: int = 0


PLAIN = Origin()


def variant_of(request: Request, spider: Spider | None) -> str:
    """A digest of the request's steps and body, or nothing for a plain GET. A search's values are in its steps."""
    steps = options.steps if (options := options_for(request, spider)) else ()
    if not steps and not request.body:
        return ""
    return blake2b(msgspec.json.encode([steps, request.body]), digest_size=16).hexdigest()


def origin_of(item: PageItem) -> Origin:
    return getattr(item, "_origin", PLAIN)
