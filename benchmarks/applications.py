"""The share of two real applications' text that is stored against the requests made, beside plain Scrapy.

Datasette and Mercurial's web interface are filled with marked text. Both offer far more URLs than they have text.
Their commands, datasette and hg, must be on PATH: pip install datasette mercurial, in any environment.
"""

import argparse
import random
import socket
import sqlite3
import subprocess
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import crawling, print_header, print_row, temporary_project
from tests.support.running import wait_until
from tests.support.server import Answer, Server

STEPS = (25, 50, 100, 200, 400)
CRAWLERS = {"ajaxspider": ("site", "auto"), "ajaxspider, no browser": ("site", "off"), "plain Scrapy": ("plain.py", "")}


def new_marks(count):
    draw = random.Random(count)
    return ["".join(draw.choices("ghjkmnpqrstvwxz", k=12)) for _ in range(count)]


def datasette(folder, port):
    """A table of 200 rows, in pages of 20, with columns to sort and facet by."""
    marks = new_marks(200)
    rows = [(mark, "ABCDE"[number % 5], "XY"[number % 2]) for number, mark in enumerate(marks)]
    with closing(sqlite3.connect(folder / "notes.db")) as database, database:
        database.execute("CREATE TABLE notes (id INTEGER PRIMARY KEY, note TEXT, shelf TEXT, room TEXT)")
        database.executemany("INSERT INTO notes VALUES (NULL, ?, ?, ?)", rows)
    return marks, ["datasette", "notes.db", "--port", str(port), "--setting", "default_page_size", "20"]


def mercurial(folder, port):
    """Twelve commits to four files. Each has a mark in its message, and one in a line that a later commit replaces."""
    marks = new_marks(24)
    subprocess.run(["hg", "init"], cwd=folder, check=True)
    for number in range(12):
        (folder / f"part{number % 4}.txt").write_text(f"A heading\n{marks[2 * number]}\n")
        message = f"Revise a part\n\n{marks[2 * number + 1]}"
        subprocess.run(["hg", "commit", "-qA", "-u", "author", "-m", message], cwd=folder, check=True)
    return marks, ["hg", "serve", "--address", "127.0.0.1", "--port", str(port)]


@contextmanager
def running(application):
    """Gives its marks, and a server that passes requests on to it and so keeps their log."""
    with TemporaryDirectory() as folder, Server() as server:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        marks, command = application(Path(folder), port)
        server["/*"] = lambda seen: forward(seen, port)
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                wait_until(lambda: is_listening(port))
                yield marks, server
            finally:
                process.terminate()


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


def forward(seen, port):
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request(seen.method, seen.target, seen.body or None, dict(seen.headers))
        reply = connection.getresponse()
        headers = {name: value for name in ("Location", "Cache-Control", "ETag") if (value := reply.getheader(name))}
        return Answer(reply.read(), reply.getheader("Content-Type", "text/plain"), reply.status, headers)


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
