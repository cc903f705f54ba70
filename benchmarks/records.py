"""Time a static crawl with and without found records: a shop that has none, and a forum that is nothing but posts.

Times are of the whole process, with the store on. A forum's run counts only if it found every post.
"""

import argparse
import sys
import time
from statistics import median

from benchmarks.harness import crawling, print_header, print_row, temporary_project
from benchmarks.shop import LATENCY, PROSE, Shop
from tests.records.templates import TEMPLATES, Said, document
from tests.support.server import Server

POSTS_PER_PAGE = 10


def shop(server, pages):
    Shop(server, pages, api_pages=0)
    return 0


def forum(server, pages):
    def answer(seen):
        time.sleep(LATENCY)
        return thread(int(seen.path.rpartition("/")[2]))

    server["/"] = document("".join(f"<a href=/thread/{number}>{number}</a> " for number in range(pages)))
    server["/thread/*"] = answer
    return pages * POSTS_PER_PAGE


def thread(number):
    ids = range(10_000 + number * POSTS_PER_PAGE, 10_000 + (number + 1) * POSTS_PER_PAGE)
    # Each post has a word of its own, since threads that only repeat known text are parked.
    posts = [
        Said(n, f"reader{n % 97}", f"2026-3-{n % 28 + 1} {n % 24}:{n % 60:02}", f"p{n} {PROSE[n % 40 :]}") for n in ids
    ]
    # Its links to profiles and answers would be pages of their own.
    return document(TEMPLATES["blog_comments"](posts)).replace('href="?', 'href="#').replace('href="/', 'href="#')


def seconds(workload, pages, finds_records):
    with Server() as server, temporary_project() as project:
        posts = workload(server, pages) * finds_records
        started = time.monotonic()
        with crawling(project, "site", server.url, AJAX_RECORDS=finds_records) as process:
            process.wait()
        elapsed = time.monotonic() - started
        run = project.finish(process)
    found = sum(item.get("kind") == "post" for item in run.items)
    if run.code or found != posts:
        sys.exit(f"{run.log[-3000:]}\nThe crawl exited with {run.code} and found {found} of {posts} posts")
    return elapsed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    print_header("Site", "Median seconds", "With records", "Ratio")
    for workload in (shop, forum):
        rounds = [[seconds(workload, options.pages, on) for on in (False, True)] for _ in range(options.rounds)]
        plain, finding = map(median, zip(*rounds, strict=True))
        print_row(
            f"{workload.__name__}, {options.pages} pages", f"{plain:.1f}", f"{finding:.1f}", f"{finding / plain:.2f}"
        )


if __name__ == "__main__":
    main()
