"""Time scrapy tables on stores of two sizes, to show that it is linear in pages and that its memory is not.

The site is a shop: a page for each product, with reviews, and a list with twenty products on each of its pages.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from datetime import UTC, datetime

from ajaxspider.page.exploration import State
from ajaxspider.store.database import writing
from ajaxspider.store.pages import PageKey, Visit
from ajaxspider.store.snapshots import SnapshotWriter, dictionary_for, pack
from benchmarks.harness import print_header, print_row
from benchmarks.shop import PROSE
from tests.support.filling import VISIT, Stored

SITE = "http://shop.test"
PER_PAGE = 20


def product(number):
    reviews = "".join(
        f"<div class=review><b class=author>reader{number % 97 + n}</b> <i>2026-03-0{n + 1} 08:30</i>"
        f"<p>Review {n} of {number}: {PROSE[n : 80 + n]}</p></div>"
        for n in range(number % 4)
    )
    return f"""<h1>Product {number}</h1><p class=price>${number % 900}.50</p>
      <div class=about><p>{number} {PROSE}</p></div>
      <dl><dt>Code<dd>0{number}<dt>Weight<dd>{number % 50} kg</dl>{reviews}"""


def listing(start):
    entry = "<li><a href=/p/{0}>Product {0}</a><b>${1}.50</b><p>Shelf: {2}</p>".format
    return "<h1>Shop</h1><ul>" + "".join(entry(n, n % 900, n % 7) for n in range(start, start + PER_PAGE)) + "</ul>"


def fill(url, products):
    store = Stored(url)
    for start in range(0, products, PER_PAGE):
        pages = {f"{SITE}/?page={start // PER_PAGE}": listing(start)}
        pages |= {f"{SITE}/p/{number}": product(number) for number in range(start, start + PER_PAGE)}
        states = {PageKey(address): State(0, address, "", "", html) for address, html in pages.items()}
        with writing(store.engine) as connection:
            store.writer.write(connection, [Visit(key, VISIT, [], [], {}, is_whole=True) for key in states], [])
            dictionary = dictionary_for(connection, "shop.test", next(iter(states.values())))
            rows = store.writer.find(connection, list(states))
            packed = [(rows[key].id, pack([state], 0, dictionary, datetime.now(UTC))) for key, state in states.items()]
            SnapshotWriter(store.engine.name, store.crawl_id).write(connection, packed, set())
    store.engine.dispose()


def measure(products):
    """Seconds of processor time, and the most megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        fill(url := f"sqlite:///{folder}/store.db", products)
        command = [sys.executable, "-m", "ajaxspider", "tables", "--json", "-s", f"AJAX_STORE={url}"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            output = process.stdout.read()
            usage = os.wait4(process.pid, 0)[2]
    if (rows := [table["rows"] for table in json.loads(output)]) != [products, products * 3 // 2]:
        sys.exit(f"The tables of {products} products have {rows} rows")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--products", type=int, nargs="+", default=[3000, 30_000], help="multiples of 20")
    print_header("Products", "Processor seconds", "Ratio", "Peak MB")
    first = None
    for products in parser.parse_args().products:
        seconds, peak = measure(products)
        first = first or seconds
        print_row(f"{products:,}", f"{seconds:.1f}", f"{seconds / first:.1f}", f"{peak:.0f}")


if __name__ == "__main__":
    main()
