"""Keeps a followed link from changing the language, skin or layout of the pages that come after it."""

from scrapy import Request
from scrapy.http import Response

from ajaxspider.crawl.learning.links import followed_link
from ajaxspider.site.addresses import FollowedLink
from ajaxspider.site.memory import Site, Sites
from ajaxspider.site.switches import is_set_by, is_setting, switch_in


def isolate_switch(request: Request, page_url: str) -> None:
    """Follow a link that looks like a switch without cookies, since the site may keep the setting in the session."""
    if switch_in(request.url, page_url):
        request.meta["dont_merge_cookies"] = True


def drop_switch_cookies(sites: Sites, request: Request, response: Response) -> None:
    """Take from a followed link's answer the cookies that would change a setting. Call this before the jar sees it."""
    if not (lines := response.headers.getlist("Set-Cookie")) or not (link := followed_link(request)):
        return
    kept = []
    for line in lines:
        name, _, value = (part.strip(' "') for part in line.decode("latin-1").partition(";")[0].partition("="))
        is_chosen = is_set_by(link.url, name, value)
        if is_chosen and (switch := switch_in(link.url, link.referrer)):
            sites.of(link.url).switches.set(switch, True)
        # A redirect to the same address tests whether the cookie is kept, and would never end.
        is_test = response.headers.get("Location") and request.url != link.url
        if is_test or not (is_chosen or is_setting(name, value)):
            kept.append(line)
    del response.headers["Set-Cookie"]
    if kept:
        response.headers.setlist("Set-Cookie", kept)


def known_switch(site: Site, link: FollowedLink) -> str | None:
    """The link's pattern, if another link of it has tried to switch the site's language, skin or layout."""
    switch = len(site.switches) and switch_in(link.url, link.referrer)
    return switch if switch and site.switches.get(switch) else None
