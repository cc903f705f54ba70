"""Claim waiting URLs host by host, at a cost that does not grow with the frontier."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, column, text

from ajaxspider.store import bulk
from ajaxspider.store.schema import UNCLAIMED, clean_urls

WAITING = f"FROM clean_urls WHERE crawl_id = :crawl AND {UNCLAIMED.text}"
# One step through the index for each host, where DISTINCT would read every row.
HOSTS = f"""
    WITH RECURSIVE found(host) AS (
        SELECT (SELECT host {WAITING} AND host > :after ORDER BY host LIMIT 1)
        UNION ALL
        SELECT (SELECT host {WAITING} AND host > found.host ORDER BY host LIMIT 1) FROM found WHERE host IS NOT NULL
    ) SELECT host FROM found WHERE host IS NOT NULL LIMIT :hosts
"""
BEST = "ORDER BY priority DESC, id LIMIT :quota"
CANDIDATES = {
    "sqlite": f"""
        SELECT best.id, best.key, best.host, best.request, best.tag
        FROM json_each(:rows) AS given CROSS JOIN clean_urls AS best
        WHERE best.id IN (SELECT id {WAITING} AND host = json_extract(given.value, '$.host') {BEST})
    """,
    "postgresql": f"""
        SELECT best.* FROM json_to_recordset(CAST(:rows AS json)) AS given(host text), LATERAL (
            SELECT id, key, host, request, tag {WAITING} AND host = given.host {BEST} FOR UPDATE SKIP LOCKED
        ) AS best
    """,
}


class Wish(NamedTuple):
    """What a worker has room for."""

    hosts: int  # how many hosts to look at
    minimum: int  # URLs for each host
    budget: int = 0  # URLs to share among the hosts, if that gives each more
    stocked: Collection[str] = ()  # hosts to pass over


class Claim(NamedTuple):
    id: int
    key: str
    host: str
    request: str | None
    tag: str | None  # set if it was queued again with its group


class Claimer:
    """Takes waiting URLs for one worker."""

    def __init__(self, dialect: str, crawl_id: int, worker_id: int) -> None:
        self.crawl_id = crawl_id
        self.after = ""  # the hosts take turns, in the order of their names
        self.find_hosts = bulk.gathered(dialect, text(HOSTS).columns(column("host")))
        self.find_urls = bulk.gathered(dialect, text(CANDIDATES[dialect]).columns(*map(column, Claim._fields)))
        self.take = clean_urls.update().where(bulk.among(dialect, clean_urls.c.id)).values(worker_id=worker_id)

    def claim(self, connection: Connection, wish: Wish) -> list[Claim]:
        hosts = [{"host": host} for host in self.next_hosts(connection, wish.hosts) if host not in wish.stocked]
        quota = max(wish.minimum, wish.budget // max(len(hosts), 1))
        rows = bulk.read(connection, self.find_urls, hosts, crawl=self.crawl_id, quota=quota)
        claims = sorted(Claim(*row) for row in rows)
        bulk.run(connection, self.take, [{"id": claim.id} for claim in claims])
        return claims

    def next_hosts(self, connection: Connection, count: int) -> list[str]:
        after = self.after
        hosts = [
            host for (host,) in bulk.gather(connection, self.find_hosts, crawl=self.crawl_id, after=after, hosts=count)
        ]
        self.after = hosts[-1] if len(hosts) == count else ""
        return hosts if hosts or not after else self.next_hosts(connection, count)
