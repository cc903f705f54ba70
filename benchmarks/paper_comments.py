"""The paper's second experiment: the NetEase replica with AJAX on, with AJAX off, and under plain Scrapy.

A task is a process that crawls a whole replica of its own. Speed is timed from the first request to the last.
"""

import argparse
import sys
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

from ajaxspider.demo.netease import Netease
from ajaxspider.demo.server import Replica
from benchmarks.harness import crawling, plot, print_header, print_row, temporary_project

CRAWLERS = {"AJAX on": ("site",), "AJAX off": ("site", "-a", "ajax=off"), "plain Scrapy": ("plain.py",)}


class TimedReplica(Replica):
    first = last = 0.0

    def respond(self, method, target):
        self.first = self.first or time.monotonic()
        reply = super().respond(method, target)
        self.last = time.monotonic()
        return reply


def share_of_comments(netease, items):
    texts = defaultdict(str)
    for item in items:
        texts[item["url"].rpartition("/")[2].partition(".")[0]] += "".join(item["text"].split())
    found = [
        "".join(comment["content"].split()) in texts[article.id]
        for article in netease.articles.values()
        for comment in article.comments.values()
    ]
    return sum(found) / len(found)


def measure(netease, crawler, tasks, options):
    """The kilobytes and seconds of all the tasks, and their items."""
    spider, *arguments = CRAWLERS[crawler]
    with ExitStack() as stack:
        replicas = [stack.enter_context(TimedReplica(netease, latency=options.latency)) for _ in range(tasks)]
        projects = [stack.enter_context(temporary_project(ours=spider == "site")) for _ in replicas]
        processes = [
            stack.enter_context(crawling(project, spider, replica.url, *arguments, concurrency=options.concurrency))
            for project, replica in zip(projects, replicas, strict=True)
        ]
        runs = [project.finish(process, timeout=None) for project, process in zip(projects, processes, strict=True)]
    for run in runs:
        if run.code or not run.items:
            sys.exit(f"{run.log[-3000:]}\n{crawler} failed.")
    seconds = max(replica.last for replica in replicas) - min(replica.first for replica in replicas)
    return sum(replica.bytes_sent for replica in replicas) / 1024, seconds, [run.items for run in runs]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--concurrency", type=int, default=3, help="requests at once in each task")
    parser.add_argument("--articles", type=int, default=40)
    parser.add_argument("--latency", type=float, default=0.1, help="seconds that each answer takes")
    parser.add_argument("--plot", type=Path, default=Path("docs/paper-comments.svg"))
    options = parser.parse_args()

    netease = Netease(articles=options.articles)
    print(f"Latency {options.latency * 1000:.0f} ms; {options.articles} articles for each task.")
    print_header("Crawler", "Tasks", "KB/s", "Pages", "States", "States in ten minutes", "Comments")
    lines = defaultdict(dict)
    for crawler in CRAWLERS:
        for tasks in options.tasks:
            kilobytes, seconds, feeds = measure(netease, crawler, tasks, options)
            pages = sum(len({item.get("page_url", item["url"]) for item in items}) for items in feeds)
            states = sum(map(len, feeds))
            share = min(share_of_comments(netease, items) for items in feeds)
            lines[crawler][tasks] = speed = kilobytes / seconds
            print_row(crawler, tasks, f"{speed:.0f}", pages, states, f"{states * 600 / seconds:,.0f}", f"{share:.1%}")
    plot(options.plot, lines, "Tasks", "KB/s")


if __name__ == "__main__":
    main()
