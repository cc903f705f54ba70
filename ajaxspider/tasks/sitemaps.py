"""The addresses in a sitemap, in each of the formats that sitemaps.org allows: XML, RSS, Atom and plain text."""

import re
import zlib
from contextlib import suppress
from urllib.parse import urljoin

from lxml import etree
from scrapy.utils.gz import gunzip

from ajaxspider.errors import AjaxError

MAX_BYTES = 50 * 2**20  # the limit that sitemaps.org sets
TOO_LARGE = "it is larger than 50 MB"
# lxml's recovery drops one of these, and every well-written ampersand after it.
BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[[^<]*?\]\]>)|&(?!(?:amp|lt|gt|quot|apos|#\w+);)")
LISTED_URL = re.compile(r"^[^\S\r\n]*(https?://\S+)", re.IGNORECASE | re.MULTILINE)
# By the root's name.
PAGES = {"urlset": "{*}url/{*}loc", "rss": ".//{*}item/{*}link", "RDF": "{*}item/{*}link", "feed": "{*}entry/{*}link"}


def read_sitemap(body: bytes) -> tuple[dict[str, str], list[str]]:
    """Return its pages, each with any <lastmod>, and its further sitemaps. An address in a feed may be relative."""
    import chardet  # its models take a while to load, and most crawls need none

    body = _unpacked(body)
    encoding = chardet.detect(body, max_bytes=len(body) + 1, compat_names=False)["encoding"]
    text = body.decode(encoding or "utf-8", "replace").lstrip("\ufeff \t\r\n")
    if not text.startswith("<") and (urls := LISTED_URL.findall(text.replace("\r", "\n"))):
        return dict.fromkeys(urls, ""), []
    xml = BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", text) or "<empty/>"
    parser, parsed = etree.XMLParser(recover=True, resolve_entities=False, encoding="utf-8"), None
    with suppress(etree.XMLSyntaxError):
        parsed = etree.fromstring(xml.encode(), parser)
    root = etree.Element("empty") if parsed is None else parsed
    kind = str(root.tag).rpartition("}")[2]
    if kind == "sitemapindex":
        return {}, list(_addresses(root, "{*}sitemap/{*}loc"))
    if kind not in PAGES:
        raise AjaxError("it is not an XML sitemap, an RSS or Atom feed, or a list of URLs")
    if kind == "rss":
        for item in root.iterfind(".//{*}item"):
            guid = item.find("{*}guid")
            if not item.findtext("link") and guid is not None and guid.get("isPermaLink", "true").lower() == "true":
                guid.tag = "link"
    return _addresses(root, PAGES[kind]), []


def _unpacked(body: bytes) -> bytes:
    try:
        body = gunzip(body, max_size=MAX_BYTES) if body.startswith(b"\x1f\x8b") else body
    except (OSError, EOFError, zlib.error):
        raise AjaxError("its compression is broken") from None
    except ValueError:
        raise AjaxError(TOO_LARGE) from None
    if len(body) > MAX_BYTES:
        raise AjaxError(TOO_LARGE)
    return body


def _addresses(root: etree._Element, path: str) -> dict[str, str]:
    """Atom's other links lead to an entry's editor, its comments' feed or its media."""
    links = (link for link in root.iterfind(path) if link.get("rel", "alternate") == "alternate")
    found = ((_address_of(link), link.getparent().findtext("{*}lastmod")) for link in links)
    return {address: (changed or "").strip() for address, changed in found if address}


def _address_of(link: etree._Element) -> str:
    """With each xml:base around it applied."""
    address: str = (link.text or "").strip() or link.get("href") or ""
    with suppress(ValueError):
        return urljoin(link.base or "", address) if address else ""
    return address
