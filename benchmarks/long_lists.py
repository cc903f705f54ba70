"""Whether long lists come whole with default settings, and at how many times the requests of a reader."""

import argparse
import sys
import time
from functools import partial

from benchmarks.harness import crawling, print_header, print_row, require_all, temporary_project
from tests.support.long_lists import Shop, Table
from tests.support.server import Server

MOST_TIMES = 1.5
SITES = {
    "table": ("A paged table of 2,000 rows", partial(Table, rows=2000)),
    "details": ("The same, with a button for each row's details", partial(Table, rows=2000, details=True)),
    "hashes": ("200 products behind hash routes", partial(Shop, products=200)),
    "paths": ("200 products behind routes with paths", partial(Shop, products=200, by_hash=False)),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", nargs="*", default=list(SITES), help=f"any of {', '.join(SITES)}")
    names = parser.parse_args().sites
    if unknown := set(names) - SITES.keys():
        parser.error(f"no such site: {', '.join(sorted(unknown))}")
    print_header("Site", "Texts", "Requests", "A reader's", "Ratio", "Seconds")
    worst = 0.0
    for label, build in map(SITES.get, names):
        with Server() as server, temporary_project() as project:
            site, began = build(server), time.monotonic()
            with crawling(project, "site", server.url, concurrency=4) as process:
                process.wait()
            require_all(project.finish(process), site.marks, label)
            worst = max(worst, ratio := len(server.seen) / site.needs)
            figures = (f"{it:,}" for it in (len(site.marks), len(server.seen), site.needs))
            print_row(label, *figures, f"{ratio:.2f}", f"{time.monotonic() - began:.0f}")
    if worst > MOST_TIMES:
        sys.exit(f"A crawl took over {MOST_TIMES} times the requests of a reader")


if __name__ == "__main__":
    main()
