"""What the guard learns and notes during one crawl."""

import json
import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote_plus, urlsplit

from cachetools import LRUCache

from ajaxspider.guard.needs import Need
from ajaxspider.guard.operations import IDENTITY, Operation
from ajaxspider.guard.parameters import Fields

logger = logging.getLogger(__name__)

MAX_ADDRESSES = 50_000
MAX_PATTERNS = 2000


class Hold(NamedTuple):
    """A refusal, with the accept rule that would release it and similar requests."""

    reason: str
    pattern: str  # for people: host/post.php?action=trash
    url: str  # a regular expression for the addresses of that pattern
    label: str = ""  # and one for the label of its control, where the address alone would allow too much

    @property
    def rule(self) -> str:
        return json.dumps({"url": self.url} | ({"label": self.label} if self.label else {}), ensure_ascii=False)


@dataclass
class PossibleWrite:
    """An operation that was sent, and then behaved as a write does."""

    operation: str
    request: str  # the method and the masked address of the first
    control: str
    page_url: str
    reason: str
    times: int = 1


class CrawlMemory:
    """Shared by all pages and links of a crawl. ``on_write`` and ``on_hold`` tell whoever reports them."""

    def __init__(self) -> None:
        self.has_login = False
        self.writes: dict[str, PossibleWrite] = {}  # by operation
        self.barred: set[str] = set()  # the operations that may have written, here or in another worker
        self.fruitful: LRUCache[Operation, bool] = LRUCache(MAX_PATTERNS)  # the operations that have brought text
        self.needs: LRUCache[Operation, Need] = LRUCache(MAX_PATTERNS)  # what dry runs have shown
        self.refused_addresses: LRUCache[tuple[str, str], str] = LRUCache(MAX_ADDRESSES)  # by address and label
        self.open_patterns: LRUCache[str, bool] = LRUCache(MAX_PATTERNS)  # the verbs that the spider itself asks for
        self.row_actions: LRUCache[Operation, bool] = LRUCache(MAX_PATTERNS)
        self.held: LRUCache[Hold, int] = LRUCache(MAX_PATTERNS)
        self.accepted: LRUCache[str, str] = LRUCache(MAX_PATTERNS)  # the answer to a notice, by its page
        self.on_write: Callable[[PossibleWrite], None] = lambda write: None
        self.on_hold: Callable[[Hold], None] = lambda hold: None

    def note_login(self, sign: str) -> None:
        """From now on the strict rules hold, for the whole crawl."""
        if not self.has_login:
            self.has_login = True
            logger.info(
                "This crawl has a login (%s), so the read-only guard is strict: "
                "it holds back what nothing shows to be reading, and the summary lists it",
                sign,
            )

    def is_barred(self, operation: Operation) -> bool:
        return bool(self.barred) and str(operation) in self.barred

    def note_write(self, write: PossibleWrite) -> None:
        if (first := self.writes.setdefault(write.operation, write)) is not write:
            first.times += 1
        self.barred.add(write.operation)
        self.on_write(write)

    def note_hold(self, hold: Hold) -> None:
        if hold not in self.held:
            self.on_hold(hold)
        self.held[hold] = self.held.get(hold, 0) + 1


def hold(
    reason: str,
    url: str,
    verbs: Fields,
    names: tuple[str, ...] = (),
    *,
    any_page: bool = False,
    label: str = "",
    calls: str = "",
) -> Hold:
    """A refusal of the addresses that have this path and these parameters. With ``any_page`` the path may differ.

    ``calls`` names the function that a POST or a frame calls, so that the rule releases no other at that address.
    """
    parts = urlsplit(url)
    segments = [
        None if IDENTITY.fullmatch(segment) or "***" in segment else segment for segment in parts.path.split("/")
    ]
    shown = "/*" if any_page else "/".join("*" if segment is None else segment for segment in segments)
    path = "" if any_page else "/".join("[^/?]+" if it is None else _escaped(it) for it in segments)
    # The rule must spell each parameter as the address does, and in its order.
    wanted = []
    for pair in re.split("[&;]", parts.query):
        name, _, value = pair.partition("=")
        if (unquote_plus(name), unquote_plus(value)) in verbs:
            wanted.append(f"{_escaped(pair)}([&;#]|$)")
        elif unquote_plus(name) in names:
            wanted.append(f"{_escaped(name)}=")
    query = "[?](.*[&;])?" + ".*".join(wanted) if wanted else "([?#]|$)"
    shown += "?" + "&".join([f"{name}={value}" for name, value in verbs] + [f"{name}=*" for name in names])
    if calls:
        query = f"([?].*)?#{_escaped(calls)}$"
    shown = parts.netloc.rpartition("@")[2] + shown.rstrip("?") + (f" {calls}" if calls and not verbs else "")
    return Hold(reason, shown, path + query, label and f"^{_escaped(label)}$")


def _escaped(text: str) -> str:
    """Without backslashes where it can be, so that the rule reads the same in JSON, TOML and Python."""
    return re.sub(
        r"[^\w/%=,@:~ -]", lambda found: re.escape(found[0]) if found[0] in "[]^\\" else f"[{found[0]}]", text
    )
