"""What one engine found on a page that another did not."""

import re
from collections.abc import Iterable
from html import unescape

from lxml import etree

from ajaxspider.page.exploration import Exploration
from ajaxspider.page.http import Exchange
from ajaxspider.page.markup import parsed
from ajaxspider.page.text import squeeze
from ajaxspider.site.addresses import address_of
from ajaxspider.site.memory import Site
from ajaxspider.site.tables import digest

_DATED = re.compile(r"<([a-z-]+)\s[^<>]*\bdatetime=[^<>]*>(.{0,400}?)</\1>", re.DOTALL)
_TAG = re.compile(r"<[^>]*>")
_NOTHING = re.compile(rb"\[\s*\]|^\s*(?:\{\s*\}|null)?\s*$")
_INTERFACE = etree.XPath(
    "//nav | //button | (//header | //footer | //aside)[not(ancestor::article or ancestor::main)]"
    " | //body//*[contains(' navigation banner contentinfo menu tooltip ', concat(' ', @role, ' '))"
    " or contains(concat(@id, @class), 'cookie') or contains(concat(@id, @class), 'consent')]"
)


def additions(base: Exploration, other: Exploration, exchanges: Iterable[Exchange] = ()) -> set[str]:
    """The lines and links that only ``other`` has, and its reads, as an empty one may give text on another page."""
    known = {url for state in base.states for link in state.links for url in (link.url, link.url.partition("#")[0])}
    links = (link.url for state in other.states for link in state.links if link.url.startswith("http"))
    reads = {_read(exchange, other.url) for exchange in exchanges if exchange.is_read}
    return added_lines(base, other) | reads | {url for url in links if _is_another_page(url, known)}


def added_lines(base: Exploration, other: Exploration) -> set[str]:
    """A date that ``base`` shows and a script words anew, as "3 days ago", is no addition. One that it lacks is."""
    text = squeeze("".join(state.text for state in base.states))
    lines = {line for state in other.states for line in state.text.split("\n") if squeeze(line) not in text}
    if not lines or not (served := _dates_in(base)) or "" in served:
        return lines
    dates = sorted((served | _dates_in(other)) - {""}, key=len, reverse=True)
    any_date = re.compile("|".join(map(re.escape, dates)))
    text = any_date.sub("", text)
    return {line for line in lines if any_date.sub("", squeeze(line)) not in text}


def are_interface(lines: set[str], page: Exploration) -> bool:
    """Whether the lines all stand in the page's menus, buttons or cookie notice, and so say nothing of its subject."""
    left = set(map(squeeze, lines))
    for state in page.states:
        if left and (tree := parsed(state.html)) is not None:
            interface = squeeze("".join(text for part in _INTERFACE(tree) for text in part.itertext()))
            left = {line for line in left if line not in interface}
    return not left


def note_additions(site: Site, url: str, added: set[str]) -> None:
    """Remember two paths for each. The views of one path all have the same additions, which proves nothing."""
    path = digest(address_of(url).path)
    for key in map(digest, added):
        site.additions.set(key, list(dict.fromkeys([*(site.additions.get(key) or ()), path]))[:2])


def are_shared(site: Site, added: set[str]) -> bool:
    """Whether scripts have added each of them to more than one page."""
    return all(len(site.additions.get(digest(addition)) or ()) > 1 for addition in added)


def _is_another_page(url: str, known: set[str]) -> bool:
    address, _, fragment = url.partition("#")
    return url not in known and (address not in known or fragment.startswith(("/", "!")))


def _read(exchange: Exchange, page_url: str) -> str:
    """Equal on two pages only if both asked the same and got the same, and that was neither nothing nor a stream."""
    request, reply = exchange.request, exchange.reply
    if reply is None or request.kind == "stream" or reply.status != 200 or _NOTHING.search(reply.body):
        return digest(request.url, page_url)
    return digest(request.method, request.url, request.body, reply.body)


def _dates_in(page: Exploration) -> set[str]:
    found = (_DATED.findall(state.html) for state in page.states if "datetime=" in state.html)
    return {squeeze(unescape(_TAG.sub("", inner))) for matches in found for _, inner in matches}
