"""Which hosts belong together, by the Public Suffix List."""

from functools import cache, lru_cache
from urllib.parse import urlsplit

from tldextract import TLDExtract


def site_of(url: str) -> str:
    """The domain that an address's owner has registered, such as example.com.cn, or else its whole host."""
    host = urlsplit(url).hostname or ""
    return _registered_domain(host) or host


def is_public_suffix(domain: str) -> bool:
    """Whether anyone can register names under it, as under com.cn or github.io."""
    return not _suffix_list()(domain).domain


@lru_cache(maxsize=1024)
def _registered_domain(host: str) -> str:
    parts = _suffix_list()(host)
    return f"{parts.domain}.{parts.suffix}" if parts.domain and parts.suffix else ""


@cache
def _suffix_list() -> TLDExtract:
    """The copy that comes with the library. A download would block the crawl and go past its proxy."""
    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)
