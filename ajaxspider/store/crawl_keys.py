"""Which stored crawl a spider's name and start URLs mean."""

from sqlalchemy import Connection, select

from ajaxspider.politeness.secrets import masked
from ajaxspider.store import bulk
from ajaxspider.store.crawls import KEY_LENGTH, find_crawl
from ajaxspider.store.schema import crawls

NO_BROWSER = "(no browser)"  # ends the key of a crawl that runs without one


def existing_crawl(connection: Connection, name: str, key: str, starts_may_change: bool = False) -> int | None:
    """The id of the crawl with this name and key, or else of the latest that shares a start URL, if that will do."""
    exact: int | None = connection.scalar(select(crawls.c.id).where(crawls.c.digest == _digest(name, key)))
    if exact is not None or not starts_may_change:
        return exact
    starts = set(masked(key).removesuffix(NO_BROWSER).split())
    earlier = select(crawls.c.id, crawls.c.key).where(crawls.c.name == name).order_by(crawls.c.started_at.desc())
    for crawl in connection.execute(earlier).all():
        if crawl.key.endswith(NO_BROWSER) == key.endswith(NO_BROWSER) and starts & set(masked(crawl.key).split()):
            return int(crawl.id)
    return None


def open_crawl(connection: Connection, name: str, key: str, starts_may_change: bool = False) -> int:
    """As ``existing_crawl``, but a crawl that is new is added, and one that is found takes this key."""
    found = existing_crawl(connection, name, key, starts_may_change) or find_crawl(connection, name, key)
    suffix = NO_BROWSER if key.endswith(NO_BROWSER) else ""
    shown = bulk.storable(masked(key).removesuffix(suffix)[:KEY_LENGTH] + suffix)
    connection.execute(crawls.update().where(crawls.c.id == found).values(key=shown, digest=_digest(name, key)))
    return found


def _digest(name: str, key: str) -> str:
    return bulk.digest(f"{name}\n{key}")
