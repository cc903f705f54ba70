"""Marks the links that our spiders follow. Only these are ranked and parked, and never a request that a user built."""

from scrapy import Request
from scrapy.http import Response

from ajaxspider.page.exploration import Link
from ajaxspider.politeness.urls import canonical, without_login
from ajaxspider.site.addresses import FollowedLink

FOLLOWED = "_ajax_followed"  # meta key: the URL of the page that has the link, and whether that page was a repeat
REPEAT = "_ajax_repeat"  # meta key: this page had no new wording
KNOWN_PATH = "_ajax_known_path"  # meta key: an earlier page had this one's path


def mark_followed(request: Request, response: Response) -> None:
    here = FollowedLink(without_login(response.url), response.meta.get(FOLLOWED, [""])[0])
    link = here.onward(request.url, not response.meta.get(REPEAT), bool(response.meta.get(KNOWN_PATH)))
    request.meta[FOLLOWED] = [link.referrer, link.is_from_repeat]


def followed_link(request: Request) -> FollowedLink | None:
    """The link that a request follows, also after redirects."""
    followed, link = request.meta.get(FOLLOWED), request.meta.get("ajax_link")
    if not followed or not isinstance(link, Link):
        return None
    url = request.meta.get("redirect_urls", [request.url])[0]
    # A spider may have handed a response's whole meta on to a request of its own.
    if url != link.url and url != Request(canonical(link.url)).url:
        return None
    return FollowedLink(url, followed[0], followed[1], "nofollow" in link.hints)
