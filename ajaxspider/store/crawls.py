"""The row that stands for a crawl."""

from datetime import UTC, datetime

from sqlalchemy import Connection, select

from ajaxspider.store import bulk
from ajaxspider.store.schema import crawls, site_memory

KEY_LENGTH = 500


def find_crawl(connection: Connection, name: str, key: str) -> int:
    """The id of the crawl with this name and key, which is added if it is new."""
    digest = bulk.digest(f"{name}\n{key}")
    row = {"name": name, "key": bulk.storable(key[:KEY_LENGTH]), "digest": digest, "started_at": datetime.now(UTC)}
    connection.execute(bulk.insert(connection.dialect.name, crawls).values(row).on_conflict_do_nothing())
    return int(connection.execute(select(crawls.c.id).where(crawls.c.digest == digest)).scalar_one())


def begin_run(connection: Connection, crawl_id: int) -> None:
    values = {"run": crawls.c.run + 1, "started_at": datetime.now(UTC), "finished_at": None}
    connection.execute(crawls.update().where(crawls.c.id == crawl_id).values(values))
    connection.execute(site_memory.delete().where(site_memory.c.crawl_id == crawl_id))


def finish_run(connection: Connection, crawl_id: int) -> None:
    connection.execute(crawls.update().where(crawls.c.id == crawl_id).values(finished_at=datetime.now(UTC)))
