"""The files that pages offer."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, literal, select

from ajaxspider.politeness.secrets import masked
from ajaxspider.store import bulk
from ajaxspider.store.bulk import NOW
from ajaxspider.store.schema import files


class Offer(NamedTuple):
    page_url: str
    url: str
    label: str


def add_files(connection: Connection, crawl_id: int, offers: Sequence[Offer]) -> None:
    """The digests are those of the stored, masked URLs, which is what a reader has to go by."""
    rows = {}
    for offer in offers:
        page_url, url = masked(offer.page_url), masked(offer.url)
        digests = {"page_digest": bulk.digest(page_url), "digest": bulk.digest(url)}
        rows[page_url, url] = {"page_url": page_url, "url": url, "label": offer.label, **digests}
    if rows:
        names = ("page_url", "page_digest", "url", "digest", "label")
        add = bulk.insert_given(connection.dialect.name, files, names, crawl_id=literal(crawl_id), first_seen=NOW)
        bulk.run(connection, add.on_conflict_do_nothing(), list(rows.values()))


def has_files(connection: Connection) -> bool:
    return connection.scalar(select(files.c.id).limit(1)) is not None


def ties_of(connection: Connection, crawl_id: int, url: str) -> dict[str, list[str]]:
    """The files that the page at this URL offers, and the pages that offer the file at it."""
    sides = {"files": (files.c.url, files.c.page_digest), "offered_by": (files.c.page_url, files.c.digest)}
    found = {
        name: connection.scalars(
            select(other).where(files.c.crawl_id == crawl_id, own == bulk.digest(url)).order_by(files.c.id)
        ).all()
        for name, (other, own) in sides.items()
    }
    return {name: list(urls) for name, urls in found.items() if urls}
