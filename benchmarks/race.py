"""Time the site spider, which knows nothing of the shop, beside two spiders that were written for it.

Times are of the whole process, with the gate and the store on. A run counts only if it stored all the text.
"""

import argparse
import time
from statistics import median

from benchmarks.harness import crawling, print_header, print_row, require_all, temporary_project
from benchmarks.shop import Shop
from tests.support.server import Server

# Products, and pages of the API for each.
WORKLOADS = {"static": (1000, 0), "render": (200, 1), "explore": (60, 10)}
ENGINES = ["chromium", "light", "api"]
RIVALS = {"scrapy-playwright": ("shop_playwright.py", {}), "API only": ("shop_api.py", {})}
CRAWLERS = {engine: ("site", {"AJAX_ENGINE": engine}) for engine in ENGINES} | RIVALS


def seconds(crawler, products, api_pages):
    spider, settings = CRAWLERS[crawler]
    with Server() as server, temporary_project(ours=spider == "site") as project:
        shop = Shop(server, products, api_pages)
        started = time.monotonic()
        with crawling(project, spider, server.url, **settings) as process:
            process.wait()
        elapsed = time.monotonic() - started
        require_all(project.finish(process), shop.marks, crawler)
    return elapsed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=ENGINES)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of products")
    options = parser.parse_args()

    print_header("Workload", "Crawler", "Median seconds", "Speed ÷ scrapy-playwright's", "Speed ÷ API only's")
    for workload in options.workloads:
        products, api_pages = WORKLOADS[workload]
        products = max(1, round(products * options.scale))
        # Nobody would write a browser spider for a site that needs no browser.
        crawlers = [*options.engines, *(["scrapy-playwright"] if api_pages else []), "API only"]
        rounds = [[seconds(crawler, products, api_pages) for crawler in crawlers] for _ in range(options.rounds)]
        times = dict(zip(crawlers, map(median, zip(*rounds, strict=True)), strict=True))
        for crawler, own in times.items():
            ratios = [f"{times[rival] / own:.2f}" if rival in times else "" for rival in RIVALS]
            print_row(f"{workload}, {products} pages", crawler, f"{own:.1f}", *ratios)


if __name__ == "__main__":
    main()
