"""robots.txt as RFC 9309 describes it."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from time import monotonic
from urllib.parse import urljoin

from protego import Protego

from ajaxspider.politeness.urls import origin

logger = logging.getLogger(__name__)

MAX_BYTES = 500 * 1024
MAX_REDIRECTS = 5
MAX_CRAWL_DELAY = 300.0
MAX_SITES = 10_000
LIFETIME = 24 * 3600.0
UNREACHABLE_LIFETIME = 60.0


class Unreachable(Exception):
    """No answer came."""


@dataclass(frozen=True)
class RobotsReply:
    status: int
    body: bytes = b""
    location: str = ""


Fetch = Callable[[str], Awaitable[RobotsReply]]


@dataclass(frozen=True)
class Rules:
    """What one site's robots.txt says. ``outage`` tells why it could not be read, which forbids everything."""

    expires: float
    parsed: Protego | None = None
    outage: str = ""

    def allow(self, url: str, user_agent: str) -> bool:
        if self.parsed is None:
            return not self.outage
        return self.parsed.can_fetch(url.partition("#")[0], product_token(user_agent))

    def crawl_delay(self, user_agent: str) -> float:
        delay = self.parsed.crawl_delay(product_token(user_agent)) if self.parsed else None
        return min(delay, MAX_CRAWL_DELAY) if delay and delay > 0 else 0.0


@lru_cache(maxsize=256)
def product_token(user_agent: str) -> str:
    """The crawler's name. Matching the whole header would obey the group of any crawler that it mentions."""
    found = re.search(r"compatible;\s*([\w-]+)", user_agent) or re.search(r"([\w-]+)", user_agent)
    return found[1] if found else "*"


class RobotsCache:
    """Each site's rules, fetched once however many requests ask at the same moment."""

    def __init__(self) -> None:
        self._rules: dict[str, Rules] = {}
        self._loading: dict[str, asyncio.Task[Rules]] = {}

    def known(self, url: str) -> Rules | None:
        rules = self._rules.get(origin(url))
        return rules if rules and rules.expires > monotonic() else None

    async def rules(self, url: str, fetch: Fetch) -> Rules:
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

    async def _load(self, site: str, fetch: Fetch) -> Rules:
        try:
            rules = Rules(monotonic() + LIFETIME, await _download(f"{site}/robots.txt", fetch))
        except Unreachable as error:
            rules = self._during_outage(site, str(error))
        finally:
            del self._loading[site]
        self._rules.pop(site, None)
        self._rules[site] = rules
        if len(self._rules) > MAX_SITES:
            del self._rules[next(iter(self._rules))]
        return rules

    def _during_outage(self, site: str, cause: str) -> Rules:
        expires = monotonic() + UNREACHABLE_LIFETIME
        if earlier := self._rules.get(site):
            return replace(earlier, expires=expires)
        outage = f"{site}/robots.txt is unreachable ({cause})"
        logger.warning("%s, so nothing is requested from that site until it answers", outage)
        return Rules(expires, outage=outage)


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
    if body.startswith((b"\xff\xfe", b"\xfe\xff")):
        return body[:MAX_BYTES].decode("utf-16", "replace")
    if len(body) > MAX_BYTES:
        body = body[:MAX_BYTES].rpartition(b"\n")[0]  # half a rule would forbid or allow too much
    return body.decode("utf-8-sig", "replace")
