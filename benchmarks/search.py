"""How long a query takes on a large store, beside a scan of every state for the same words.

python -m benchmarks.search [--states 100000] [--store postgresql://…/an_empty_database]
"""

import argparse
import random
import statistics
import string
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import accumulate

from sqlalchemy import Connection, Engine, func, select

from ajaxspider.store.crawls import find_crawl
from ajaxspider.store.database import open_store, writing
from ajaxspider.store.pages import PageState, PageWriter
from ajaxspider.store.reading import Selection, reading
from ajaxspider.store.schema import states
from ajaxspider.store.search.query import parse_query
from ajaxspider.store.search.ranking import catch_up, find

GOAL_MS = 100
VOCABULARY = 30_000
chance = random.Random(1)
# Words and characters are as unevenly used as in real text: the nth is about n times rarer than the first.
WEIGHTS = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))
HAN = [chr(0x4E00 + rank) for rank in range(3500)]
CHINESE = ["".join(chance.choices(HAN, cum_weights=WEIGHTS[: len(HAN)], k=2)) for _ in range(VOCABULARY)]
ENGLISH = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 9))) for _ in range(VOCABULARY)]
QUERIES = {
    "one character, common": (HAN[0], Selection()),
    "one character, rare": (HAN[3000], Selection()),
    "two characters, common": (CHINESE[0], Selection()),
    "two characters, rare": (CHINESE[5000], Selection()),
    "four characters": (CHINESE[0] + CHINESE[1], Selection()),
    "English, common": (ENGLISH[0].upper(), Selection()),
    "English, rare": (ENGLISH[5000], Selection()),
    "phrase": (f'"{ENGLISH[3]} {ENGLISH[5]}"', Selection()),
    "three terms": (" ".join(CHINESE[10:13]), Selection()),
    "common, on one host": (CHINESE[0], Selection(host="site7.example")),
    "no match": ("天涯海角", Selection()),
}


def state(number: int) -> PageState:
    """Three in four are 500 Chinese characters, the others 150 English words."""
    url = f"http://site{number // 5 % 20}.example/{number // 5}"
    if number % 4:
        text = "，".join("".join(chance.choices(CHINESE, cum_weights=WEIGHTS, k=7)) for _ in range(33))
    else:
        text = " ".join(chance.choices(ENGLISH, cum_weights=WEIGHTS, k=150))
    return PageState(url, number % 5, url, text[:12], text)


def fill(engine: Engine, count: int) -> None:
    with writing(engine) as connection:
        writer = PageWriter(engine.name, find_crawl(connection, "benchmark", ""))
        for start in range(0, count, 1000):
            writer.write(connection, [], [state(number) for number in range(start, min(count, start + 1000))])


def milliseconds(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - began))
    return statistics.median(times)


def measure(connection: Connection, name: str, query: str, selection: Selection) -> float:
    scan = select(func.count()).where(states.c.text.contains(query.strip('"').split()[0].lower()))
    results = find(connection, parse_query(query), selection, 10)
    searching = milliseconds(lambda: find(connection, parse_query(query), selection, 10))
    scanning = milliseconds(lambda: connection.scalar(scan), 1)
    matches = f"{results.matches:,}{'+' * results.more}"
    print(f"{name:<26}{matches:>9}{searching:>11.1f}{scanning / searching:>16.1f}")
    return searching


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--states", type=int, default=100_000)
    parser.add_argument("--store", help="an empty store (default: a temporary SQLite file)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        url = options.store or f"sqlite:///{folder}/store.db"
        engine = open_store(url, create=True)
        fill(engine, options.states)
        indexing = milliseconds(lambda: catch_up(engine), 1)
        engine.dispose()
        print(f"{options.states:,} states on {engine.name}, indexed in {indexing / 1000:.1f} s")
        print(f"{'query':<26}{'matches':>9}{'median ms':>11}{'scan / search':>16}")
        with reading(url) as connection:
            slowest = max(measure(connection, name, *query) for name, query in QUERIES.items())
    print(f"Slowest: {slowest:.0f} ms; the goal is {GOAL_MS} ms")
    return int(slowest >= GOAL_MS)


if __name__ == "__main__":
    sys.exit(main())
