"""robots.txt as RFC 9309 describes it."""

import asyncio
import logging
import re
from codecs import BOM_UTF8
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from time import monotonic
from urllib.parse import urljoin

from cachetools import LRUCache
from protego import Protego

from ajaxspider.politeness.urls import origin

logger = logging.getLogger(__name__)

MAX_BYTES = 500 * 1024
MAX_REDIRECTS = 5
MAX_CRAWL_DELAY = 300.0
MAX_SITES = 10_000
LIFETIME = 24 * 3600.0
UNREACHABLE_LIFETIME = 60.0

HIGH_OCTET = re.compile(rb"%([89a-fA-F][0-9a-fA-F])|[\x80-\xff]")
WIDE_SPACE = re.compile(rb"(?m)(^|:)(?:[ \t]*+(?:\xc2\xa0|\xe3\x80\x80))++|(?:\xc2\xa0|\xe3\x80\x80){1,40}+(?=\s|\Z)")
# Protego would apply the group of "ajax" to ajaxspider, and not that of "ajaxspider/1.0". So names get an end mark.
AGENT_LINE = re.compile(r"(?im)^([ \t]*+user[- ]?agent[ \t:]++[\w-]++)(?!\*).*")
NAME_END = "/"


class Unreachable(Exception):
    """No answer came."""


@dataclass(frozen=True)
class RobotsReply:
    status: int
    body: bytes = b""
    location: str = ""


Fetch = Callable[[str], Awaitable[RobotsReply]]


@dataclass(frozen=True)
class RobotsRules:
    """What one site's robots.txt says. ``outage`` tells why it could not be read, which forbids everything."""

    expires: float
    parsed: Protego | None = None
    outage: str = ""

    def allow(self, url: str, user_agent: str) -> bool:
        if self.parsed is None:
            return not self.outage
        return self.parsed.can_fetch(_by_octet(url.partition("#")[0].encode()), product_token(user_agent) + NAME_END)

    def crawl_delay(self, user_agent: str) -> float:
        delay = self.parsed.crawl_delay(product_token(user_agent) + NAME_END) if self.parsed else None
        return min(delay, MAX_CRAWL_DELAY) if delay and delay > 0 else 0.0


@lru_cache(maxsize=256)
def product_token(user_agent: str) -> str:
    """The crawler's name. Matching the whole header would obey the group of any crawler that it mentions."""
    found = re.search(r"compatible;\s*([\w-]+)", user_agent) or re.search(r"([\w-]+)", user_agent)
    return found[1] if found else "*"


class RobotsCache:
    """Each site's rules, fetched once however many requests ask at the same moment."""

    def __init__(self) -> None:
        self._rules: LRUCache[str, RobotsRules] = LRUCache(MAX_SITES)
        self._loading: dict[str, asyncio.Task[RobotsRules]] = {}

    def known(self, url: str) -> RobotsRules | None:
        rules = self._rules.get(origin(url))
        return rules if rules and rules.expires > monotonic() else None

    async def rules(self, url: str, fetch: Fetch) -> RobotsRules:
        if rules := self.known(url):
            return rules
        site = origin(url)
        if site not in self._loading:
            self._loading[site] = asyncio.create_task(self._load(site, fetch))
            self._loading[site].add_done_callback(lambda task: task.cancelled() or task.exception())
        return await asyncio.shield(self._loading[site])

    async def close(self) -> None:
        for task in self._loading.values():
            task.cancel()
        await asyncio.gather(*self._loading.values(), return_exceptions=True)

    async def _load(self, site: str, fetch: Fetch) -> RobotsRules:
        try:
            rules = RobotsRules(monotonic() + LIFETIME, await _download(f"{site}/robots.txt", fetch))
        except Unreachable as error:
            rules = self._during_outage(site, str(error))
        finally:
            del self._loading[site]
        self._rules[site] = rules
        return rules

    def _during_outage(self, site: str, cause: str) -> RobotsRules:
        expires = monotonic() + UNREACHABLE_LIFETIME
        if earlier := self._rules.get(site):
            return replace(earlier, expires=expires)
        outage = f"{site}/robots.txt is unreachable ({cause})"
        logger.warning("%s, so nothing is requested from that site until it answers", outage)
        return RobotsRules(expires, outage=outage)


async def _download(url: str, fetch: Fetch) -> Protego | None:
    for _ in range(MAX_REDIRECTS + 1):
        reply = await fetch(url)
        if reply.status >= 500 or reply.status == 429:
            raise Unreachable(f"status {reply.status}")
        if 200 <= reply.status < 300:
            return Protego.parse(_text(reply.body))
        if not (300 <= reply.status < 400 and reply.location):
            return None
        try:
            url = urljoin(url, reply.location)
        except ValueError:
            return None
        if not url.startswith(("http://", "https://")):
            return None
    return None


def _text(body: bytes) -> str:
    import chardet  # slow to import, and commands that only read the store need none

    # Paths are compared by their octets, so a file in any other encoding stays as it is.
    if chardet.detect(body, include_encodings=("utf-8", "utf-16"), no_match_encoding="utf-8")["encoding"] == "UTF-16":
        body = body[: 2 * MAX_BYTES].decode("utf-16", "replace").encode()
    if len(body) > MAX_BYTES:
        # Half a rule would forbid or allow too much.
        body = body[: max(body.rfind(ending, 0, MAX_BYTES) for ending in (b"\n", b"\r")) + 1]
    # Spaces that an input method or a web page put there are layout, and no part of a path.
    text = _by_octet(WIDE_SPACE.sub(rb"\1 ", body.removeprefix(BOM_UTF8)))
    return AGENT_LINE.sub(rf"\1{NAME_END}", text.replace("\r", "\n"))


def _by_octet(written: bytes) -> str:
    """Protego reads escapes as UTF-8, under which all paths in GBK look alike. Escaped twice, each stays itself."""
    return HIGH_OCTET.sub(lambda found: b"%25" + (found[1] or found[0].hex().encode()).upper(), written).decode()
