"""What one engine found on a page that another did not, and whether that is the same on every page."""

import re
from collections.abc import Iterable
from html import unescape

from ajaxspider.page.exploration import Exploration
from ajaxspider.page.http import Exchange
from ajaxspider.page.text import squeeze
from ajaxspider.site.addresses import address_of
from ajaxspider.site.constants import holds_nothing
from ajaxspider.site.memory import Site
from ajaxspider.site.tables import digest

COMMON_PAGES = 3
_DATED = re.compile(r"<([a-z-]+)\s[^<>]*\bdatetime=[^<>]*>(.{0,400}?)</\1>", re.DOTALL)
_MOMENT = re.compile(r".{0,22}\b(?:19|20)\d\d\b.{0,22}")
_TAG = re.compile(r"<[^>]*>")


def additions(base: Exploration, other: Exploration, exchanges: Iterable[Exchange] = ()) -> set[str]:
    """The lines and links that only ``other`` has, and its reads, as an empty one may give text on another page."""
    lines = added_lines(base, other)
    known = {link.url.partition("#")[0] for state in base.states for link in state.links}
    links = (link.url for state in other.states for link in state.links if link.url.startswith("http"))
    reads = {_read(exchange, other.url) for exchange in exchanges if exchange.is_read}
    return lines | reads | {url for url in links if _is_another_page(url, known)}


def added_lines(base: Exploration, other: Exploration) -> set[str]:
    text = squeeze("".join(state.text for state in base.states))
    lines = {line for state in other.states for line in state.text.split("\n") if squeeze(line) not in text}
    if not lines or not (dates := _dates_in(base) | _dates_in(other)):
        return lines
    # Scripts write a served date anew, as "3 days ago" or in the reader's zone, and show it in full in a tooltip.
    any_date = re.compile("|".join(map(re.escape, sorted(dates, key=len, reverse=True))))
    text = any_date.sub("", text)
    return {line for line in lines if any_date.sub("", squeeze(line)) not in text and not is_moment(line)}


def is_moment(line: str) -> bool:
    """Whether a line is little more than a date."""
    return _MOMENT.fullmatch(line) is not None


def note_additions(site: Site, url: str, added: set[str]) -> None:
    """Count each addition once for a path, since the variants of one page all have the same."""
    table, path = site.table("additions", per_run=True), digest(address_of(url).path)
    for key in map(digest, added):
        if path not in (paths := table.get(key, [])) and len(paths) < COMMON_PAGES:
            table.set(key, [*paths, path])


def are_common(site: Site, added: set[str]) -> bool:
    """Whether all of them are the site's furniture, such as a consent notice or a count of unread messages."""
    table = site.table("additions", per_run=True)
    return all(len(table.get(digest(addition), [])) >= COMMON_PAGES for addition in added)


def is_empty_answer(exchange: Exchange) -> bool:
    """Whether a read gave nothing that can be compared: an empty list, an error or a stream."""
    return exchange.request.kind == "stream" or not exchange.reply or holds_nothing(exchange.reply)


def _is_another_page(url: str, known: set[str]) -> bool:
    address, _, fragment = url.partition("#")
    return address not in known or fragment.startswith(("/", "!"))


def _read(exchange: Exchange, page_url: str) -> str:
    """Equal on two pages only if both asked the same and got the same, and that was neither nothing nor a stream."""
    request, reply = exchange.request, exchange.reply
    answer = page_url if reply is None or is_empty_answer(exchange) else reply.body
    return digest(request.method, request.url, request.body, answer)


def _dates_in(page: Exploration) -> set[str]:
    found = (_DATED.findall(state.html) for state in page.states if "datetime=" in state.html)
    return {squeeze(unescape(_TAG.sub("", inner))) for matches in found for _, inner in matches} - {""}
