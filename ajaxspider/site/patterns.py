"""Ranks links by what others like them have brought, and says which to park.

A site can only be endless through pages that repeat known text. So a link on a page with new wording is followed,
unless the same step from other pages has only given copies. A link on a repeat is followed while its pattern yields.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from ajaxspider.politeness.secrets import masked
from ajaxspider.site import thresholds
from ajaxspider.site.addresses import MAX_NAME, FollowedLink, address_of
from ajaxspider.site.backoff import Backoff
from ajaxspider.site.memory import Site
from ajaxspider.site.seen import News
from ajaxspider.site.tables import digest

MAX_PENALTY = 4  # for each of a link's parameters and its pattern's misses
_CHOICE = re.compile(r"[\w.,+-]{1,24}")


class Patterns:
    """The yield of one site's patterns in this run."""

    def __init__(self, site: Site) -> None:
        self._backoff = Backoff(site.patterns)
        self._labels = site.labels
        self._visited = site.visited
        self._sorting = site.seen.orders.parameters

    def rank(self, link: FollowedLink) -> int:
        """0 for the links to follow first. Plain URLs go before their variants, which then prove to be repeats."""
        misses = max(map(self._backoff.misses, (_area(link.url), _step(link))))
        values = [value for _, value in address_of(link.url).parameters]
        parameters = bool(values) + sum(not value.isdecimal() for value in values)  # a pager goes before a filter
        penalties = parameters, (misses // 2).bit_length(), link.is_nofollow, link.is_from_repeat
        return sum(min(penalty, MAX_PENALTY) for penalty in penalties)

    def parks(self, link: FollowedLink) -> str | None:
        """The pattern for whose sake the link is to be parked, if any. Ask once for each link."""
        for pattern, patience in self._limits(link):
            if self._backoff.misses(pattern) >= patience:
                return pattern if self._backoff.skips(pattern, patience) else None
        return None

    def is_spent(self, link: FollowedLink) -> bool:
        """Whether the link would be parked, but for a probe."""
        return any(self._backoff.misses(pattern) >= patience for pattern, patience in self._limits(link))

    def learn(self, link: FollowedLink, news: News) -> list[str]:
        """Returns the patterns whose parked links deserve a visit after all."""
        if aliases := self._aliases(link):
            return self._count({aliases: news.is_gain})
        self._visited[address_of(link.url).target] = hash(link.url)
        step, is_gain = _step(link), news.is_gain
        # Known lines may be a new fact under another subject, as a score is, and a filter that finds nothing here may
        # find something there. So a step has only failed if it gave its page again, with the same label as last time.
        is_same = news.label is not None and news.label == self._labels.get(step)
        self._labels[step] = news.label
        gains = {
            _area(link.url): is_gain,
            step: not is_same,
            _views(link): not news.is_copy,
            self._orders(link): is_gain,
            self._arrangements(link): not news.is_rearranged,
        }
        if link.is_view or link.is_series:
            gains[_own(link.url)] = is_gain
        if is_gain or (link.is_from_repeat and not (link.is_view or link.is_series)):
            gains[_folder(link.url)] = is_gain
        if news.has_wording and link.is_from_repeat:  # a list of bare links earns its place by their pages
            gains[_area(link.referrer)] = gains[_own(link.referrer)] = True
        # Filters that combine now and then give a count that no page had, however many of them have been visited.
        is_small = not (news.has_wording or link.is_series) and len(address_of(link.url).parameters) > 1
        return self._count(gains, is_small)

    def _count(self, gains: dict[str, bool], is_small: bool = False) -> list[str]:
        for pattern in (pattern for pattern, is_gain in gains.items() if pattern and not is_gain):
            self._backoff.miss(pattern)
        gain = self._backoff.small_gain if is_small else self._backoff.gain
        return [pattern for pattern, is_gain in gains.items() if is_gain and gain(pattern)]

    def _limits(self, link: FollowedLink) -> Iterator[tuple[str, int]]:
        """The patterns that can park a link, each with the misses in a row that it takes."""
        if aliases := self._aliases(link):
            yield aliases, thresholds.VIEW_MISSES
            return
        yield self._orders(link), thresholds.ORDER_MISSES
        yield self._arrangements(link), thresholds.PAGE_MISSES
        own = _own(link.url)
        has_missed = self._backoff.misses(own) > 0  # until then, what its siblings did is not held against a path
        if link.is_from_repeat and (link.is_series or link.is_view):
            yield own, thresholds.SERIES_MISSES if link.is_series else thresholds.VIEW_MISSES
        if link.is_from_repeat and not link.is_series and (has_missed or not link.is_view):
            yield _area(link.url), thresholds.PAGE_MISSES
        if link.is_from_repeat and not (link.is_series or link.is_view):
            yield _folder(link.url), thresholds.PAGE_MISSES  # paths that grow are in a new area each time
        yield _step(link), thresholds.VIEW_MISSES
        if has_missed:
            yield _views(link), thresholds.PAGE_MISSES

    def _aliases(self, link: FollowedLink) -> str:
        """Their pattern, if the link is one more spelling of a visited page."""
        address = address_of(link.url)
        is_alias = self._visited.get(address.target, hash(link.url)) != hash(link.url)
        return f"{address.siblings} (aliases)" if is_alias else ""

    def _orders(self, link: FollowedLink) -> str:
        """Their pattern, if the link asks for one of the orders of a list. Each list has its own."""
        address = address_of(link.url)
        others = [pair for pair in address.parameters if pair[0] not in self._sorting]
        is_sorted = len(others) < len(address.parameters)
        return f"{_own(link.url)} (orders of list {digest(address.path, others)[:6]})" if is_sorted else ""

    def _arrangements(self, link: FollowedLink) -> str:
        """Those of one page's links that name an order. A form's second keys seldom show that they sort."""
        is_sorted = self._orders(link) and not link.is_series
        return f"{_own(link.url)} (orders from page {digest(link.referrer)[:6]})" if is_sorted else ""


def _own(url: str) -> str:
    """The path without its ids, and ``?…`` for all its views."""
    address = address_of(url)
    return "/" + "/".join(address.segments) + "?…" * bool(address.parameters)


def _area(url: str) -> str:
    """The same with its siblings, such as ``/post/*`` and ``/post/*?…``."""
    address = address_of(url)
    return address.siblings + "?…" * bool(address.parameters)


def _folder(url: str) -> str:
    return "/".join(["", *address_of(url).segments[:-1][:1], "**"])


@lru_cache(maxsize=4096)
def _step(link: FollowedLink) -> str:
    """What the link changes in its page's address, as in ``/post/*/print`` or ``/post/*?view=paper``."""
    address, shared, changed = address_of(link.url), set(address_of(link.referrer).path.split("/")), _changed(link)
    first, *others = address.path.strip("/").split("/")
    path = address.siblings if link.is_view else "/".join(["", first, *(_starred(it, shared) for it in others)])
    step = path + "?" * bool(changed) + "&".join(f"{name}={value}" for name, value in changed)
    is_plain = all(_CHOICE.fullmatch(value) for _, value in changed) and masked(step) == step
    return f"{step} (copies)" if is_plain and (link.is_view or "*" in path) else ""


def _starred(segment: str, shared: set[str]) -> str:
    stem, dot, extension = segment.rpartition(".")
    return "*" if segment in shared else f"*{dot}{extension}" if stem and stem in shared else segment


def _views(link: FollowedLink) -> str:
    """Those with any value of the same parameters, such as the permalinks ``/topic/*?post=*``."""
    changed = _changed(link) if link.is_view and not link.is_series else []
    return f"{address_of(link.url).siblings}?{'&'.join(f'{name}=*' for name, _ in changed)}" if changed else ""


def _changed(link: FollowedLink) -> list[tuple[str, str]]:
    before = address_of(link.referrer).parameters
    return [(name[:MAX_NAME], value) for name, value in address_of(link.url).parameters if (name, value) not in before]
