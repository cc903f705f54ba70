"""Marks the links that our spiders follow. Only these are ranked and parked, and never a request that a user built."""

from scrapy import Request
from scrapy.http import Response

from ajaxspider.page.exploration import Link
from ajaxspider.politeness.urls import canonical, without_login
from ajaxspider.site.addresses import Lead
from ajaxspider.site.novelty import Novelty

FOLLOWED = "_ajax_followed"  # meta key: the URL of the page that has the link, and whether that brought nothing new
BARREN = "_ajax_barren"  # meta key: this page brought nothing new


def mark_followed(request: Request, response: Response) -> None:
    request.meta[FOLLOWED] = [without_login(response.url), response.meta.get(BARREN, False)]


def note_referrers_verdict(request: Request, novelty: Novelty) -> None:
    """A slow page's links are followed before it has been judged."""
    if (followed := request.meta.get(FOLLOWED)) and (is_barren := novelty.was_barren(followed[0])) is not None:
        request.meta[FOLLOWED] = [followed[0], is_barren]


def lead_of(request: Request) -> Lead | None:
    """The link that a request follows, also after redirects."""
    followed, link = request.meta.get(FOLLOWED), request.meta.get("ajax_link")
    if not followed or not isinstance(link, Link):
        return None
    url = request.meta.get("redirect_urls", [request.url])[0]
    # A spider may have handed a response's whole meta on to a request of its own.
    if url != link.url and url != Request(canonical(link.url)).url:
        return None
    return Lead(url, followed[0], followed[1], "nofollow" in link.hints)
