"""Keeps a followed link from changing the language, skin or layout of the pages that come after it."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from ajaxspider.crawl.learning.leads import lead_of
from ajaxspider.crawl.learning.memory import site_of
from ajaxspider.site.addresses import Lead
from ajaxspider.site.memory import Site
from ajaxspider.site.switches import is_set_by, is_setting, switch_in

SWITCHES = "switches"  # the topic of those that are known to set a cookie


def isolate_switch(request: Request, page_url: str) -> None:
    """Follow a link that looks like a switch without cookies, since the site may keep the setting in the session."""
    if switch_in(request.url, page_url):
        request.meta["dont_merge_cookies"] = True


def drop_switch_cookies(crawler: Crawler, request: Request, response: Response) -> None:
    """Take from a followed link's answer the cookies that would change a setting. Call this before the jar sees it."""
    if not (lines := response.headers.getlist("Set-Cookie")) or not (lead := lead_of(request)):
        return
    kept = []
    for line in lines:
        name, _, value = (part.strip(' "') for part in line.decode("latin-1").partition(";")[0].partition("="))
        is_chosen = is_set_by(lead.url, name, value)
        if is_chosen and (switch := switch_in(lead.url, lead.referrer)):
            site_of(crawler, lead.url).table(SWITCHES).set(switch, True)
        # A redirect to the same address tests whether the cookie is kept, and would never end.
        is_test = response.headers.get("Location") and request.url != lead.url
        if is_test or not (is_chosen or is_setting(name, value)):
            kept.append(line)
    del response.headers["Set-Cookie"]
    if kept:
        response.headers.setlist("Set-Cookie", kept)


def known_switch(site: Site, lead: Lead) -> str | None:
    """The pattern of a link whose like has tried to switch the site. It leads to no page in the start's language."""
    switch = len(table := site.table(SWITCHES)) and switch_in(lead.url, lead.referrer)
    return switch if switch and table.get(switch) else None
