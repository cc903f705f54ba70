"""What the benchmarks share: crawls in folders of their own, their memory, and tables."""

import os
import platform
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.support.running import Project

RIVALS = Path(__file__).with_name("rivals")


@contextmanager
def temporary_project(ours=True):
    """Without ``ours`` it runs stock Scrapy: no add-on and none of our settings."""
    with TemporaryDirectory() as folder:
        project = Project(Path(folder))
        if not ours:
            del project.environment["SCRAPY_SETTINGS_MODULE"]
        yield project


@contextmanager
def crawling(project, spider, url, *arguments, concurrency=8, **settings):
    """Start a bundled spider, or a file of rivals/, and see that it has ended on leaving."""
    command = ("runspider", RIVALS / spider) if spider.endswith(".py") else ("crawl", spider)
    limits = {"CONCURRENT_REQUESTS": concurrency, "CONCURRENT_REQUESTS_PER_DOMAIN": concurrency, "LOG_LEVEL": "INFO"}
    process = project.start(*command, "-a", f"url={url}", "-O", project.feed, *arguments, **limits, **settings)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def require_all(run, expected, what):
    """A run that lost text has no time worth reporting."""
    stored = set(run.text.split())
    if run.code or not stored.issuperset(expected):
        lost = len(set(expected) - stored)
        sys.exit(f"{run.log[-3000:]}\n{what} exited with {run.code} and lost {lost} of {len(expected)} marks")


def megabytes(*processes):
    """The memory of the processes and all their children. On Linux, pages that they share count once."""
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            root = psutil.Process(process.pid)
            for member in (root, *root.children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    total += member.memory_full_info().pss if psutil.LINUX else member.memory_info().rss
    return total / 2**20


def print_header(*columns):
    memory = psutil.virtual_memory().total / 2**30
    print(f"{os.cpu_count()} cores, {memory:.0f} GB, {platform.system()}, Python {platform.python_version()}\n")
    print_row(*columns)
    print_row("---", *["---:"] * (len(columns) - 1))


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def plot(path, lines, x_label, y_label):
    """``lines`` maps each line's name to its points, as {x: y}."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, points in lines.items():
        axes.plot(list(points), list(points.values()), marker="o", label=name)
        axes.set_xticks(list(points))
    axes.set(xlabel=x_label, ylabel=y_label, ylim=(0, None))
    axes.legend()
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path)
    print(f"\nThe plot is in {path}.")
