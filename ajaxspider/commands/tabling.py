"""What the commands that show tables have in common: the task files that edit their columns."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.settings import Settings
from scrapy.spiderloader import get_spider_loader

from ajaxspider.commands.base import tell
from ajaxspider.commands.selecting import selection_of
from ajaxspider.errors import AjaxError

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from ajaxspider.records.tables.building import Tables
    from ajaxspider.records.tables.edits import Edits
    from ajaxspider.tasks.format import Task


def add_task(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--task", metavar="NAME", help="the task or file whose [tables] edit the columns, if not the crawl's"
    )


def task_called(settings: Settings, name: str) -> "Task | None":
    from ajaxspider.inputs.files import read_text
    from ajaxspider.tasks.format import parse_task
    from ajaxspider.tasks.spider import naming

    if place := getattr(get_spider_loader(settings), "tasks", {}).get(name):
        file = place[0] / place[1]
    elif name.lower().endswith(".toml"):
        file = Path(name).expanduser()
    else:
        return None
    with naming(file):
        return parse_task(read_text(file, max_megabytes=1))


def edits_of(connection: "Connection", settings: Settings, opts: Namespace) -> "Edits":
    from sqlalchemy import select

    from ajaxspider.store.schema import crawls

    if opts.task:
        if (task := task_called(settings, opts.task)) is None:
            raise AjaxError(f"There is no task {opts.task!r}: give the name of a file in tasks/, or a path to a .toml")
        return task.tables
    query = select(crawls.c.name).where(selection_of(connection, opts).in_crawls(crawls.c.id)).order_by(crawls.c.id)
    tasks = filter(None, (task_called(settings, name) for name in dict.fromkeys(connection.scalars(query))))
    return {name: edits for task in tasks for name, edits in task.tables.items()}


@contextmanager
def open_tables(connection: "Connection", settings: Settings, opts: Namespace) -> Iterator["Tables"]:
    from ajaxspider.crawl.storing.found import stored_tables
    from ajaxspider.store.snapshots import has_snapshots

    edits = edits_of(connection, settings, opts)
    with stored_tables(connection, selection_of(connection, opts), edits) as tables:
        if not tables and not has_snapshots(connection):
            raise AjaxError("The store has no markup of pages to find tables in: crawl again, with AJAX_SNAPSHOTS on")
        for warning in tables.unused_edits():
            tell(f"warning: {warning}")
        yield tables
