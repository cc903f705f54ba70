"""What the shortcuts save and lose, against the same crawl with all of them off.

The sites are seeded random ones, and the applications of real_sites.py, which says how to install them.
"""

import argparse
import time
from contextlib import contextmanager

from ajaxspider.crawl.shortcuts import ALL
from benchmarks.harness import crawling, print_header, print_row, temporary_project
from benchmarks.real_sites import APPLICATIONS, running
from tests.support import random_sites
from tests.support.reference import losses
from tests.support.server import Server


@contextmanager
def site_named(name):
    """Gives the texts that it is known to hold, and its server. A number is the seed of a random site."""
    if name in APPLICATIONS:
        with running(APPLICATIONS[name]) as found:
            yield found
    else:
        with Server() as server:
            site = random_sites.RandomSite(server, int(name), random_sites.SERVED + random_sites.SCRIPTED)
            yield {line for _, line in site.facts}, server


def crawl(server, shortcuts, seconds):
    """Returns the run, its requests other than for scripts and styles, and its seconds."""
    server.seen.clear()
    began = time.monotonic()
    with temporary_project() as project, Server() as nowhere:
        # Whatever an application asks of other hosts ends here.
        project.environment |= {"http_proxy": nowhere.url, "https_proxy": nowhere.url, "no_proxy": "127.0.0.1"}
        settings = {"AJAX_SHORTCUTS": ",".join(shortcuts), "CLOSESPIDER_TIMEOUT": seconds}
        with crawling(project, "site", server.url, concurrency=4, **settings) as process:
            process.wait()
        run = project.finish(process)
    return run, sum(not seen.path.endswith((".js", ".css")) for seen in server.seen), time.monotonic() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", nargs="*", default=["101", "102", *APPLICATIONS], help="applications, or seeds")
    parser.add_argument("--without", nargs="*", choices=ALL, default=[], help="also crawl with each of these off alone")
    parser.add_argument("--seconds", type=int, default=600, help="after which a crawl is stopped")
    parser.add_argument("--show", type=int, default=0, help="how many of the lost facts to print")
    options = parser.parse_args()
    crawls = {"default": ALL} | {f"without {off}": [it for it in ALL if it != off] for off in options.without}

    print_header("Site", "Shortcuts", "Marks", "Facts lost", "In silence", "Requests", "Seconds")
    for name in options.sites:
        with site_named(name) as (marks, server):
            reference = None
            for label, shortcuts in ({"none": ()} | crawls).items():
                run, requests, seconds = crawl(server, shortcuts, options.seconds)
                reference = reference or run
                lost, ending = losses(run, reference), ", stopped" * ("closespider_timeout" in run.log)
                found = f"{sum(mark in run.text for mark in marks)} of {len(marks)}"
                print_row(
                    name, label, found, len(lost.facts), len(lost.silent), f"{requests:,}{ending}", f"{seconds:.0f}"
                )
                for url, line in sorted(lost.facts, key=lambda fact: (fact not in lost.silent, fact))[: options.show]:
                    print(f"    {url.removeprefix(server.url)}: {line[:100]!r}")


if __name__ == "__main__":
    main()
