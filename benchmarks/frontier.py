"""The frontier's costs: python -m benchmarks.frontier [--urls N] [--pages N] [--postgresql]

size:  a crawl queues ten thousand URLs and another a million. Memory must be flat, and claims at least half as fast.
speed: a static crawl with the frontier and the store, beside the same spider on stock Scrapy.
"""

import argparse
import statistics
import sys
import time
from contextlib import ExitStack
from functools import partial
from textwrap import dedent

from ajaxspider.store.claims import Wish
from ajaxspider.store.database import writing
from ajaxspider.store.frontier import Changes, Frontier, Outcome
from benchmarks.harness import print_header, print_row, temporary_project
from tests.support.databases import PostgreSQL, opened
from tests.support.server import Server, page

FRONTIER = {"SCHEDULER": "ajaxspider.crawl.frontier.scheduler.FrontierScheduler"}
SMALL = 10_000
CLAIMED = 5000
SLOTS = 20

FLOOD = """
    import resource, scrapy

    class Flood(scrapy.Spider):
        name = "flood"

        async def start(self):
            self.crawler.engine.pause()
            for number in range({urls}):
                request = scrapy.Request(f"{url}/{{number}}", meta=dict(download_slot=f"slot{{number % {slots}}}"))
                self.crawler.engine.crawl(request)
            raise scrapy.exceptions.CloseSpider("queued")
            yield

        def closed(self, reason):
            print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
STATIC = """
    import scrapy
    {imports}

    class Static(scrapy.Spider):
        name = "static"
        start_urls = ["{url}/0"]

        def parse(self, response):
            url, text = response.url, " ".join(response.css("p::text").getall())
            yield {item}(url=url, title="", text=text, page_url=url)
            yield from response.follow_all(css="a")
"""


def claims_per_second(store):
    """Claim and settle in batches of a hundred, as a worker does."""
    with opened(store) as engine:
        frontier = Frontier(engine.name, 1)
        with writing(engine) as connection:
            frontier.join(connection, "resume")
        claims, total, began = [], 0, time.perf_counter()
        while total < CLAIMED:
            settled = {claim.key: Outcome("done") for claim in claims}
            with writing(engine) as connection:
                claims = frontier.exchange(connection, Changes(settled=settled), Wish(2 * SLOTS, 100 // SLOTS)).claims
            if not claims:
                sys.exit("The frontier ran out of URLs")
            total += len(claims)
        return total / (time.perf_counter() - began)


def size(server, urls, postgresql):
    print_header("URLs", "queued a second", "peak memory, ratio", "claimed a second", "ratio")
    first = None
    for count in SMALL, urls:
        with temporary_project() as project:
            if postgresql:
                project.store = postgresql.new_database()
            began = time.perf_counter()
            (project.folder / "spider.py").write_text(dedent(FLOOD).format(urls=count, url=server.url, slots=SLOTS))
            run = project.finish(project.start("runspider", "spider.py", **FRONTIER), timeout=None)
            seconds = time.perf_counter() - began
            if f"'ajax/frontier/waiting': {count}," not in run.log:
                sys.exit(f"{run.log[-3000:]}\nNot every URL was queued")
            memory, rate = int(run.out), claims_per_second(project.store)
        first = first or (memory, rate)
        print_row(
            f"{count:,}",
            f"{count / seconds:,.0f}",
            f"{memory / first[0]:.2f}",
            f"{rate:,.0f}",
            f"{rate / first[1]:.2f}",
        )


def speed(server, pages, rounds, postgresql):
    def answer(width, seen):
        number = int(seen.path[1:])
        children = (child for child in range(width * number + 1, width * (number + 1) + 1) if child < pages)
        return page(f"<p>{number} {'word ' * 400}</p>" + "".join(f"<a href=/{n}>x</a>" for n in children))

    def seconds(ours):
        parts = ("from ajaxspider import PageItem", "PageItem") if ours else ("", "dict")
        with temporary_project(ours) as project:
            if postgresql:
                project.store = postgresql.new_database()
            began = time.perf_counter()
            source = STATIC.format(url=server.url, imports=parts[0], item=parts[1])
            run = project.run_spider(source, LOG_LEVEL="INFO", ROBOTSTXT_OBEY=False, **(FRONTIER if ours else {}))
            if run.code or len(run.items) != pages:
                sys.exit(f"{run.log[-3000:]}\n{len(run.items)} of {pages} pages were crawled")
            return time.perf_counter() - began

    print_header(f"{pages:,} pages", "stock Scrapy, s", "frontier and store, s", "speed, ratio")
    for shape, width in ("a tree", 10), ("a chain", 1):
        server["/*"] = partial(answer, width)
        stock, ours = map(
            statistics.median, zip(*[(seconds(False), seconds(True)) for _ in range(rounds)], strict=True)
        )
        print_row(shape, f"{stock:.1f}", f"{ours:.1f}", f"{stock / ours:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--urls", type=int, default=1_000_000, help="the large frontier; 0 leaves this part out")
    parser.add_argument("--pages", type=int, default=1500, help="the static crawl; 0 leaves this part out")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--postgresql", action="store_true", help="start a PostgreSQL on loopback and use it")
    options = parser.parse_args()
    with ExitStack() as stack:
        server = stack.enter_context(Server())
        postgresql = stack.enter_context(PostgreSQL()) if options.postgresql else None
        if options.urls:
            size(server, options.urls, postgresql)
            print()
        if options.pages:
            speed(server, options.pages, options.rounds, postgresql)


if __name__ == "__main__":
    main()
