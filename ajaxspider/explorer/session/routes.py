"""Client-side routes: which changes of address make another page, and whether the server can serve that page."""

import re
from collections.abc import Collection
from urllib.parse import urldefrag, urlsplit

from ajaxspider.page.control import Control
from ajaxspider.page.exploration import Link
from ajaxspider.page.text import squeeze
from ajaxspider.politeness.urls import route
from ajaxspider.site import thresholds
from ajaxspider.site.memory import Site

_TRIES = " tries"  # a key that no shape has


def page_of(url: str) -> tuple[str, str]:
    """The path and the hash route. A query, or a hash such as #page=2, only chooses a view of the same page."""
    parts = urlsplit(url)
    hash_route = route(parts.fragment) if parts.fragment.startswith(("/", "!")) else ""
    return parts.path.rstrip("/"), hash_route.partition("?")[0].strip("!/")


def is_another_page(url: str, before: str, control: Control) -> bool:
    """An endless list may rewrite its path as the reader scrolls, and is still one page."""
    if url == before or control.event == "scroll":
        return False
    return url == control.href or page_of(url) != page_of(before)


def links_to_folds(links: Collection[Link], folds: Collection[str]) -> set[str]:
    """The links that only open a fold of the page, as these hash routes did: similar ones, and those inside them."""
    if not folds:
        return set()
    looks = {(urldefrag(link.url).url, link.hints) for link in links if link.url in folds and link.hints}
    inside = tuple(f"{fold}/" for fold in folds)
    routes = (link for link in links if page_of(link.url)[1])
    return {it.url for it in routes if f"{it.url}/".startswith(inside) or (urldefrag(it.url).url, it.hints) in looks}


def shows(lines: Collection[str], texts: Collection[str]) -> bool:
    """Whether a page with these lines has the texts that a route showed."""
    whole = squeeze("".join(lines))
    return sum(len(text) for text in texts if squeeze(text) in whole) >= thresholds.ROUTE_SHARE * sum(map(len, texts))


class Routes:
    """Remembers, for each shape of address on a site, whether loading it shows what the router showed.

    If it does, a route is a link for the crawl to follow. If not, it has to be explored where it was found.
    """

    def __init__(self, site: Site) -> None:
        self._verdicts = site.routes

    def is_served(self, url: str) -> bool | None:
        """None until an address of its shape has been tried."""
        verdict: bool | None = self._verdicts.get(shape_of(url))
        return verdict

    def note(self, url: str, is_served: bool) -> None:
        self._verdicts.set(shape_of(url), is_served)

    def must_click(self, href: str) -> bool:
        """Whether a link with a script has to be clicked, because its address alone may not give its page."""
        if not any(page_of(href)):  # every server has a front page
            return False
        if (verdict := self.is_served(href)) is not None:
            return not verdict
        if self._verdicts.count(shape_of(href)) >= thresholds.ROUTER_TRIES:
            return False
        verdicts = [verdict for shape, verdict in self._verdicts.facts().items() if shape != shape_of("/")]
        return not all(verdicts) if verdicts else self._verdicts.count(_TRIES) < thresholds.ROUTER_TRIES

    def link_clicked(self, href: str, only_led_away: bool) -> None:
        """Where no router steps in, the site itself counts on the address."""
        self._verdicts.add(_TRIES)
        if only_led_away:
            self._verdicts.add(shape_of(href))


def shape_of(url: str) -> str:
    """The first folder and the depth: /posts/7 is like /posts/hello, and /about like /contact."""
    return "#".join(re.sub(r"(?<=/)[^/]+(?=/?$)|(?<=.[^/]/)[^/]+|\d+", "*", part) for part in page_of(url))
