"""Check that one page costs in proportion to its size: ten times the size, at most twelve times the seconds.

Exploring is timed from the page's first read to its last, so that the fixed cost of starting hides nothing. Memory is
the peak of the crawler's own process, without the browser.
"""

import argparse
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from statistics import median
from typing import NamedTuple

import psutil

from benchmarks.harness import crawling, print_header, print_row, require_all, temporary_project
from tests.support.server import Server, page

MOST_RATIO = 12
MOST_MEGABYTES = 400
ROWS_PER_STEP = 20
OPENED_ROWS = 400
LIST = """
const list = document.querySelector("ul"), button = document.querySelector("button");
let step = 0;
(button.onclick = async () => {
  const {rows, last} = await (await fetch("/rows?step=" + step++)).json();
  if (button.textContent == "Next") list.replaceChildren();
  list.insertAdjacentHTML("beforeend", rows.map(row => `<li><b>${row}</b> <span>in stock</span></li>`).join(""));
  if (last) button.remove();
})();
"""
TABLE = """for (const button of document.querySelectorAll("button")) button.onclick = async () => {
  const {rows} = await (await fetch("/rows?step=" + button.value)).json();
  button.closest("tr").lastChild.textContent = rows.join(" ");
}"""
HEAVY = f'<svg><path d="{"M1 2 L3 4 " * 40_000}"/></svg><h2>Comments 😀</h2>'


class Site(NamedTuple):
    html: str
    steps: int  # reads whose rows must be stored
    max_states: int


class Workload(NamedTuple):
    size: int  # the larger one
    make: Callable[[int], Site]
    most_megabytes: float = MOST_MEGABYTES


def listing(label, extra=""):
    return lambda steps: Site(page(f"{extra}<ul></ul><button>{label}</button>", LIST), steps, 2 * steps)


def table(size):
    row = "<tr><td>Order {0}<td><button value={0}>Details</button><td>"
    opened = min(OPENED_ROWS, size)
    return Site(page(f"<table>{''.join(map(row.format, range(size)))}</table>", TABLE), opened, opened)


def served(size):
    return Site(f"<table>{''.join(f'<tr><td>Order {n}<td>in stock' for n in range(size))}</table>", 0, 0)


WORKLOADS = {
    "pager": Workload(3000, listing("Next")),
    "heavy pager": Workload(700, listing("Next", HEAVY)),
    "load more": Workload(10_000 // ROWS_PER_STEP, listing("Load more")),
    "table": Workload(5000, table),
    "served": Workload(500_000, served, most_megabytes=800),  # the larger passes the limit of elements
}


def rows(step):
    return [f"s{step}r{row}" for row in range(ROWS_PER_STEP)]


def peak_megabytes(process):
    peak = 0
    with suppress(psutil.NoSuchProcess):
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            peak = max(peak, watched.memory_info().rss / 2**20)
            time.sleep(0.05)
    return peak


def measure(name, site, size):
    """The seconds of the exploration and of the whole process, and the megabytes."""
    with Server() as server, temporary_project() as project:
        server["/"] = site.html
        server["/rows"] = lambda seen: {"rows": rows(step := int(seen.query["step"])), "last": step + 1 >= size}
        started = time.monotonic()
        with crawling(project, "site", server.url, AJAX_MAX_STATES=site.max_states, AJAX_PAGE_TIMEOUT=3600) as process:
            megabytes = peak_megabytes(process)
        whole = time.monotonic() - started
        require_all(project.finish(process), [row for step in range(site.steps) for row in rows(step)], name)
        reads = server.requests_to("/rows")
        return reads[-1].at - reads[0].at if reads else whole, whole, megabytes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(WORKLOADS), help=", ".join(WORKLOADS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the sizes")
    options = parser.parse_args()

    print_header("Workload", "Size", "Seconds exploring", "Ratio", "Seconds in all", "Ratio", "MB")
    faults = []
    for name in options.names:
        workload, first = WORKLOADS[name], None
        few = max(2, round(workload.size * options.scale / 10))
        for size in (few, few * 10):
            rounds = [measure(name, workload.make(size), size) for _ in range(options.rounds)]
            exploring, whole, megabytes = map(median, zip(*rounds, strict=True))
            first = first or (exploring, whole)
            ratios = exploring / first[0], whole / first[1]
            figures = (f"{figure:.1f}" for figure in (exploring, ratios[0], whole, ratios[1]))
            print_row(name, size, *figures, round(megabytes))
            if max(ratios) > MOST_RATIO or megabytes > workload.most_megabytes:
                faults.append(f"{name} took {max(ratios):.1f} times as long at {size}, and {megabytes:.0f} MB")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
