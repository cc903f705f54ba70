"""Check that one page costs time in proportion to its size: ten times the steps, at most twelve times the seconds.

Exploring is timed from the page's first read to its last, so that the fixed cost of starting hides nothing.
"""

import argparse
import sys
import time
from statistics import median

from benchmarks.harness import crawling, print_header, print_row, require_all, temporary_project
from tests.support.server import Server, page

MOST_RATIO = 12
ROWS_PER_STEP = 20
SCRIPT = """
const list = document.querySelector("ul"), button = document.querySelector("button");
let step = 0;
(button.onclick = async () => {
  const {rows, last} = await (await fetch("/rows?step=" + step++)).json();
  if (button.textContent == "Next") list.replaceChildren();
  list.insertAdjacentHTML("beforeend", rows.map(row => `<li><b>${row}</b> <span>in stock</span></li>`).join(""));
  if (last) button.remove();
})();
"""
# The button's label, and the steps of the larger size.
WORKLOADS = {"pager": ("Next", 1000), "load more": ("Load more", 10_000 // ROWS_PER_STEP)}


def rows(step):
    return [f"s{step}r{row}" for row in range(ROWS_PER_STEP)]


def seconds(label, steps):
    """The seconds of the exploration, and of the whole process."""

    def answer(seen):
        step = int(seen.query["step"])
        return {"rows": rows(step), "last": step + 1 >= steps}

    with Server() as server, temporary_project() as project:
        server["/"] = page(f"<ul></ul><button>{label}</button>", SCRIPT)
        server["/rows"] = answer
        started = time.monotonic()
        with crawling(project, "site", server.url, AJAX_MAX_STATES=steps * 2, AJAX_PAGE_TIMEOUT=3600) as process:
            process.wait()
        whole = time.monotonic() - started
        require_all(project.finish(process), [row for step in range(steps) for row in rows(step)], label)
        reads = server.requests_to("/rows")
        return reads[-1].at - reads[0].at, whole


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of steps")
    options = parser.parse_args()

    print_header("Workload", "Steps", "Rows", "Seconds exploring", "Ratio", "Seconds in all", "Ratio")
    worst = 0
    for name, (label, most_steps) in WORKLOADS.items():
        few = max(2, round(most_steps * options.scale / 10))
        first = None
        for steps in (few, few * 10):
            rounds = [seconds(label, steps) for _ in range(options.rounds)]
            exploring, whole = map(median, zip(*rounds, strict=True))
            first = first or (exploring, whole)
            ratios = exploring / first[0], whole / first[1]
            worst = max(worst, *ratios)
            figures = (f"{figure:.1f}" for figure in (exploring, ratios[0], whole, ratios[1]))
            print_row(name, steps, steps * ROWS_PER_STEP, *figures)
    if worst > MOST_RATIO:
        sys.exit(f"Ten times the size took {worst:.1f} times as long.")


if __name__ == "__main__":
    main()
