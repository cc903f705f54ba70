"""What all the records of a page have in common."""

from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Visit:
    """The page, and the time and the search with which it was visited."""

    url: str
    time: datetime
    language: str
    search: dict[str, str]

    def identity(self, *parts: object, is_sitewide: bool) -> str:
        """A record with an id or an address of its own is the same record on every page of the site."""
        scope = urlsplit(self.url).netloc if is_sitewide else self.url
        return sha256(ascii((scope, sorted(self.search.items()), parts)).encode()).hexdigest()[:20]
