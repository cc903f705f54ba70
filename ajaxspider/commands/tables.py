"""scrapy tables: the things of the crawled sites, as tables."""

import json
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from ajaxspider.commands.base import StoreCommand, refuse_arguments
from ajaxspider.commands.selecting import add_selection, selection_of
from ajaxspider.commands.tabling import add_task, open_tables
from ajaxspider.terminal import counted, printable, toml_text

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from ajaxspider.records.tables.building import Tables
    from ajaxspider.records.tables.table import Table

SAMPLE = 3  # rows
MAX_CELL = 32  # columns of a terminal


class Command(StoreCommand, ScrapyCommand):
    def syntax(self) -> str:
        return "[options]"

    def short_desc(self) -> str:
        return "Show the crawled sites as tables, with a row for each thing"

    def long_desc(self) -> str:
        return (
            "Show each table that is found in the stored pages, with its columns, a sample and how complete it is. "
            "scrapy export --table NAME writes one, and --tables all of them."
        )

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--json", action="store_true", help="print a JSON list, with an object for each table")
        parser.add_argument(
            "--print-task", action="store_true", help="print a task file in which to rename, drop and retype columns"
        )
        add_task(parser)
        add_selection(parser, dates=False)

    def execute(self, args: list[str], opts: Namespace) -> None:
        from ajaxspider.export.files import write

        refuse_arguments(args)
        if opts.json and opts.print_task:
            raise UsageError("give --json or --print-task, not both", print_help=False)
        assert self.settings is not None
        with self.reading() as connection, open_tables(connection, self.settings, opts) as tables:
            if opts.json:
                write(None, [json.dumps(list(map(summary, tables.values())), ensure_ascii=False), "\n"])
            else:
                lines = task_lines(_start_urls(connection, opts), tables) if opts.print_task else overview(tables)
                write(None, (f"{line}\n" for line in lines))


def summary(table: "Table") -> dict[str, Any]:
    return {
        "name": table.name,
        "rows": table.size,
        "columns": [column.name for column in table.columns],
        "types": {column.name: column.type for column in table.columns},
        "stated": table.stated,
        "unread": table.unread,
        "cut": table.cut,
        "sample": list(islice(table.rows(), SAMPLE)),
    }


def overview(tables: "Tables") -> Iterator[str]:
    """A line for each column, since a table may have more than a terminal is wide."""
    from rich.cells import cell_len, set_cell_size

    from ajaxspider.export.formats import as_text

    def fitted(text: str, width: int) -> str:
        text = printable(text)
        return set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"

    for table in tables.values():
        yield printable(f"{table.name}: {counted(table.size, 'row')}; {table.completeness}")
        sample = list(islice(table.rows(), SAMPLE))
        width = min(MAX_CELL, max((cell_len(column.name) for column in table.columns), default=0))
        for column in table.columns:
            values = [as_text(row[column.name]) for row in sample]
            if column.type in ("url", "list"):  # whose ends tell them apart
                values = [text if len(text) <= MAX_CELL else "…" + text[1 - MAX_CELL :] for text in values]
            cells = "  ".join(fitted(text, MAX_CELL) for text in values)
            yield f"  {fitted(column.name, width)}  {column.type:6}  {cells}".rstrip()
        yield ""
    if tables:
        yield printable(f"To write them: scrapy export --tables -o site.xlsx, or --table {next(iter(tables))} -o FILE")
        yield "To rename, drop or retype columns: scrapy tables --print-task"
    else:
        yield "No tables were found: the pages have no lists, posts or subjects of their own"


def task_lines(start_urls: list[str], tables: "Tables") -> Iterator[str]:
    yield "# Save this as tasks/NAME.toml, and give --task NAME to scrapy tables and scrapy export."
    yield '# Change a name or a type ("text", "number" or "date"), or add drop = true.'
    yield f"start_urls = [{', '.join(map(toml_text, start_urls))}]"
    for table in tables.values():
        yield from ("", f"[tables.{_key(table.name)}]")
        for column in table.found:
            can_change = column.part == "value" and column.place >= 0 and column.type != "url"
            kind = f', type = "{column.type}"' if can_change else ""
            name = f"name = {toml_text(column.name)}" if column.part == "value" else "drop = false"
            yield f"{_key(column.name)} = {{ {name}{kind} }}"


def _key(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name, re.ASCII) else toml_text(name)


def _start_urls(connection: "Connection", opts: Namespace) -> list[str]:
    from sqlalchemy import select

    from ajaxspider.store.schema import crawls

    keys = connection.scalars(select(crawls.c.key).where(selection_of(connection, opts).in_crawls(crawls.c.id)))
    return list(dict.fromkeys(word for key in keys for word in key.split() if word.startswith(("http:", "https:"))))
