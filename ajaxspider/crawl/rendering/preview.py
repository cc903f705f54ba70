"""Hands on what a document holds as served, while its exploration is slow to begin or to end."""

from lxml import etree
from msgspec.structs import replace
from scrapy.crawler import Crawler
from scrapy.http import Response

from ajaxspider.crawl.rendering.shortcut import Candidate
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.signals import page_progressed
from ajaxspider.explorer.job import PageJob
from ajaxspider.page.addresses import resolve
from ajaxspider.page.exploration import Exploration

# A signal. Arguments: request, and served, a response whose state has the links that need not wait.
page_held_up = object()

# Links that a script may have made into controls. Only the exploration can tell what they do.
_SCRIPTED = etree.XPath(
    "//a[@role = 'button' or @*[starts-with(name(), 'on') or starts-with(name(), 'data-')"
    " or starts-with(name(), 'hx-')]]/@href"
)


def unexplored(job: PageJob) -> Exploration:
    """A page as served, which a resumed crawl will take up again."""
    return job.document.unexplored().stopped("shutdown", "the crawl stopped before it had a tab")


def hand_on_links(crawler: Crawler, page: Candidate, response: Response) -> None:
    document, options, words = page.job.document, page.job.options, page.job.guard.words
    if options.steps or options.reject or options.mode != "automatic":
        return  # the user's rules speak of elements, which only the browser has
    scripted = {resolve(document.url, str(href), document.encoding) for href in _SCRIPTED(document.tree)}
    # A pager may be turned in place, and its pages would then be read twice.
    plain = [link for link in document.links if link.url not in scripted and words.label_role(link.text) == "other"]
    served = document.unexplored()
    first = served.states[0]
    # They come as a later state, for which no middleware makes the items of a whole page.
    served.states[:] = [
        replace(first, links=tuple(link for link in first.links if link.url in scripted)),
        replace(first, index=1, links=tuple(plain)),
    ]
    preview = AjaxResponse(
        document.url, headers=response.headers, body=first.html, encoding="utf-8", exploration=served, state_index=1
    )
    crawler.signals.send_catch_log(page_held_up, request=page.request, served=preview)


def store_served_text(crawler: Crawler, page: Candidate) -> None:
    """So that it is there even if the process is killed before the page has a tab."""
    job, served = page.job, unexplored(page.job)
    lines = [line.text for line in job.document.lines if not job.guard.words.is_placeholder(line.text)]
    if not job.options.steps and page.site.seen.unseen(lines):
        served.states[0].text = "\n".join(lines)
        crawler.signals.send_catch_log(page_progressed, request=page.request, exploration=served)
