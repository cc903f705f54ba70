"""Watch the memory of the whole process tree while every page of a large shop is explored in the browser.

Recycling makes memory rise and fall, so each figure is the median over a tenth of the crawl.
"""

import argparse
import sys
import time
from statistics import median

from benchmarks.harness import crawling, megabytes, print_header, print_row, require_all, temporary_project
from benchmarks.shop import Shop
from tests.support.server import Server

MOST_GROWTH = 0.15
MOST_MEGABYTES = 1536


def sample_crawl(pages):
    """Pairs of the pages begun so far and the megabytes in use."""
    samples = []
    with Server() as server, temporary_project() as project:
        shop = Shop(server, pages, api_pages=2)
        with crawling(project, "site", server.url, "-a", "ajax=always") as process:
            while process.poll() is None:
                if 0 < shop.products_served < pages:
                    samples.append((shop.products_served, megabytes(process)))
                time.sleep(0.5)
        require_all(project.finish(process), shop.marks, "The crawl")
    return samples


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=5000)
    pages = parser.parse_args().pages

    samples = sample_crawl(pages)

    def around(page):
        nearest = sorted(samples, key=lambda sample: abs(sample[0] - page))
        return median(memory for _, memory in nearest[: max(1, len(samples) // 10)])

    early, peak = around(pages // 10), max(memory for _, memory in samples)
    print_header("Page", "Megabytes", "Change")
    for page in (pages * tenths // 10 for tenths in (1, 2, 4, 6, 8, 10)):
        print_row(page, f"{around(page):.0f}", f"{around(page) / early - 1:+.0%}")
    print(f"\nThe peak was {peak:.0f} MB.")
    if around(pages) > early * (1 + MOST_GROWTH) or peak > MOST_MEGABYTES:
        sys.exit(f"Memory grew by more than {MOST_GROWTH:.0%}, or passed {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
