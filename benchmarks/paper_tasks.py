"""The paper's first experiment: posts of the Tianya replica in ten minutes, by tasks and by requests at once in each.

A task is a process with a replica of its own. Posts are counted in a short window once every task is under way.
"""

import argparse
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from ajaxspider.demo.server import Replica
from ajaxspider.demo.tianya import Tianya
from benchmarks.harness import crawling, megabytes, plot, print_header, print_row, temporary_project

POSTS = 1200
FEATURED = 5  # the home page leads first to the busiest posts, which would fill a short window


class CountedTianya:
    def __init__(self, site):
        self.site = site
        self.write_paths = site.write_paths
        self.posts = set()

    def answer(self, path, query):
        # A post counts once its exploration begins. Its served page is fetched well ahead of that.
        if path.endswith("/comment_list.asp"):
            self.posts.add(query["PostID"])
        return self.site.answer(path, query)


def measure(tianya, tasks, concurrency, options):
    """Posts in ten minutes, and the peak memory of all the tasks."""
    sites = [CountedTianya(tianya) for _ in range(tasks)]
    with ExitStack() as stack:
        replicas = [stack.enter_context(Replica(site, latency=options.latency)) for site in sites]
        projects = [stack.enter_context(temporary_project()) for _ in sites]
        processes = [
            stack.enter_context(crawling(project, "tianya_blog", replica.url, concurrency=concurrency))
            for project, replica in zip(projects, replicas, strict=True)
        ]

        def pause():
            time.sleep(0.5)
            for project, process in zip(projects, processes, strict=True):
                if process.poll() is not None:
                    sys.exit(f"{project.finish(process).log[-3000:]}\nA task ended before its window did.")

        while any(len(site.posts) <= FEATURED + concurrency for site in sites):
            pause()
        started, before, peak = time.monotonic(), sum(len(site.posts) for site in sites), 0
        while time.monotonic() < started + options.window:
            peak = max(peak, megabytes(*processes))
            pause()
        posts = sum(len(site.posts) for site in sites) - before
        return posts * 600 / (time.monotonic() - started), peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--concurrency", type=int, nargs="+", default=[1, 3, 6])
    parser.add_argument("--latency", type=float, default=0.1, help="seconds that each answer takes")
    parser.add_argument("--window", type=float, default=10, help="seconds counted for each cell")
    parser.add_argument("--plot", type=Path, default=Path("docs/paper-tasks.svg"))
    options = parser.parse_args()

    tianya = Tianya(posts=POSTS)
    print(f"Latency {options.latency * 1000:.0f} ms; windows of {options.window:g} s, scaled to ten minutes.")
    print_header("Tasks", "Requests at once in each", "Posts in ten minutes", "Peak megabytes")
    lines = {}
    for tasks in options.tasks:
        for concurrency in options.concurrency:
            posts, peak = measure(tianya, tasks, concurrency, options)
            lines.setdefault(f"{concurrency} at once", {})[tasks] = posts
            print_row(tasks, concurrency, f"{posts:,.0f}", f"{peak:,.0f}")
    plot(options.plot, lines, "Tasks", "Posts in ten minutes")


if __name__ == "__main__":
    main()
