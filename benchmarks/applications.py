"""The share of two real applications' text that is stored against the requests made, beside plain Scrapy.

Datasette and Mercurial's web interface are filled with marked text. Both offer far more URLs than they have text.
real_sites.py says how to install them.
"""

import argparse

from benchmarks.harness import crawling, print_header, print_row, temporary_project
from benchmarks.real_sites import datasette, mercurial, running

STEPS = (25, 50, 100, 200, 400)
CRAWLERS = {"ajaxspider": ("site", "auto"), "ajaxspider, no browser": ("site", "off"), "plain Scrapy": ("plain.py", "")}


def measure(crawler, marks, server, limit):
    """How many requests came before each mark's page, how many there were in all, and whether the crawl ended."""
    spider, flag = CRAWLERS[crawler]
    server.seen.clear()
    with temporary_project(ours=spider == "site") as project:
        arguments = ("-a", f"ajax={flag}") if flag else ()
        with crawling(project, spider, server.url, *arguments, concurrency=2, CLOSESPIDER_PAGECOUNT=limit) as process:
            process.wait()
        run = project.finish(process)
    targets = [seen.target for seen in server.seen if "/static/" not in seen.path]
    order = {server.url + target: number for number, target in reversed(list(enumerate(targets, 1)))}
    found = {}
    for item in run.items:
        number = order.get(item["url"], len(targets))
        found |= {mark: min(number, found.get(mark, number)) for mark in marks if mark in (item.get("text") or "")}
    return list(found.values()), len(targets), "closespider_pagecount" not in run.log


def main():
    applications = {"datasette": datasette, "mercurial": mercurial}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--applications", nargs="+", choices=applications, default=list(applications))
    parser.add_argument("--crawlers", nargs="+", choices=CRAWLERS, default=list(CRAWLERS))
    parser.add_argument("--limit", type=int, default=1000, help="pages after which a crawl is stopped")
    options = parser.parse_args()

    print_header("Application", "Crawler", *(f"After {step}" for step in STEPS), "At the end", "Requests")
    for name in options.applications:
        with running(applications[name]) as (marks, server):
            for crawler in options.crawlers:
                numbers, total, has_ended = measure(crawler, marks, server, options.limit)
                shares = (f"{sum(number <= step for number in numbers) / len(marks):.0%}" for step in (*STEPS, total))
                print_row(name, crawler, *shares, f"{total:,}" + ("" if has_ended else ", stopped"))


if __name__ == "__main__":
    main()
