"""The addresses in a sitemap."""

import re
import zlib

from lxml import etree

from ajaxspider.errors import AjaxError

MAX_BYTES = 50 * 2**20  # the limit that sitemaps.org sets
# After one of these, the parser would drop even the well-written ones.
BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[[^<]*?\]\]>)|&(?!(?:amp|lt|gt|quot|apos|#\w+);)")


def read_sitemap(body: bytes) -> tuple[list[str], list[str]]:
    """Return the pages and the further sitemaps that it lists."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(31).decompress(body, MAX_BYTES + 1)
        except zlib.error:
            raise AjaxError("its compression is broken") from None
    if len(body) > MAX_BYTES:
        raise AjaxError("it is larger than 50 MB")
    if not body.startswith((b"\xff\xfe", b"\xfe\xff")):  # in UTF-16 every ampersand would look bare
        body = BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", body)
    parser = etree.XMLParser(recover=True, resolve_entities=False)
    root = etree.fromstring(body.lstrip() or b"<empty/>", parser)
    if root is None or root.tag.rpartition("}")[2] not in ("urlset", "sitemapindex"):
        raise AjaxError("it is not an XML sitemap")
    pages, sitemaps = (
        [loc.text.strip() for loc in root.iterfind(f"{{*}}{entry}/{{*}}loc") if loc.text]
        for entry in ("url", "sitemap")
    )
    return pages, sitemaps
