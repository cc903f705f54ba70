"""What runs changed as an Atom feed, and the ordinary rows without those that were removed."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from hashlib import sha256

from lxml import etree
from sqlalchemy import Connection, select

from ajaxspider.export.formats import Row, as_json, as_text
from ajaxspider.page.elements import Element
from ajaxspider.store.change_rows import OURS, differences, title_of
from ajaxspider.store.changes import absent
from ajaxspider.store.reading import Selection, spread
from ajaxspider.store.schema import records

MAX_VALUE = 1000  # characters of a value in a feed

_ATOM = "{http://www.w3.org/2005/Atom}"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def atom(rows: Iterable[Row], name: str) -> Iterator[str]:
    """All that was crawled is plain text in it."""
    head = {"id": _urn(name), "title": f"Changes: {name}", "updated": datetime.now(UTC).isoformat(timespec="seconds")}
    feed = etree.Element(f"{_ATOM}feed", nsmap={None: _ATOM[1:-1]})
    for tag, text in head.items():
        _child(feed, tag, text)
    _child(_child(feed, "author"), "name", "ajaxspider")
    yield '<?xml version="1.0" encoding="utf-8"?>\n' + etree.tostring(feed, encoding="unicode").removesuffix("</feed>")
    for row in rows:
        entry = etree.Element(f"{_ATOM}entry", nsmap={None: _ATOM[1:-1]})
        _child(entry, "id", _urn(as_json(row)))
        _child(entry, "title", f"{row['change'].capitalize()}: {title_of(row)}")
        _child(entry, "updated", row["changed_at"])
        if re.match("https?://", url := as_text(row.get("url"))):
            _child(entry, "link").set("href", _NOT_XML.sub("", url))
        _child(entry, "content", "\n".join(_lines(row))).set("type", "text")
        yield "\n" + etree.tostring(entry, encoding="unicode")
    yield "\n</feed>\n"


def _lines(row: Row) -> Iterator[str]:
    if row["change"] == "edited":
        return (f"{name}: {old[:MAX_VALUE]} → {new[:MAX_VALUE]}" for name, old, new in differences(row))
    values = ((name, as_text(value)) for name, value in spread(row).items() if name not in OURS)
    return (f"{name}: {text[:MAX_VALUE]}" for name, text in values if text)


def _child(parent: Element, tag: str, text: str = "") -> Element:
    child = etree.SubElement(parent, _ATOM + tag)
    child.text = _NOT_XML.sub("\ufffd", text) or None
    return child


def _urn(text: str) -> str:
    return f"urn:ajaxspider:{sha256(text.encode(errors='replace')).hexdigest()[:32]}"


def without_removed(connection: Connection, selection: Selection, rows: Iterator[Row], per: str) -> Iterator[Row]:
    """They stay in the store, and --changes tells of them."""
    if per == "record":
        ids = [int(it.key) for it in absent(connection, selection, "record")]
        query = select(records.c.crawl_id, records.c.type, records.c.key)
        keys = {tuple(row) for number in ids for row in connection.execute(query.where(records.c.id == number))}
        return (
            (it for it in rows if (it.get("_crawl_id"), it.get("_type"), it.get("_key")) not in keys) if keys else rows
        )
    gone = {(it.crawl_id, it.data["url"]) for it in absent(connection, selection, "page")}
    return (it for it in rows if (it.get("crawl_id"), it.get("page_url", it["url"])) not in gone) if gone else rows
