"""scrapy export: the store as JSON Lines, CSV or Markdown."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from ajaxspider.commands.base import StoreCommand, refuse_arguments, tell
from ajaxspider.commands.selecting import add_selection, selection_of
from ajaxspider.errors import AjaxError
from ajaxspider.terminal import counted

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from ajaxspider.export.formats import Row

SUFFIXES = {".jsonl": "jsonl", ".jl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".md": "markdown"}


class Command(StoreCommand, ScrapyCommand):
    exported = 0

    def syntax(self) -> str:
        return "[options]"

    def short_desc(self) -> str:
        return "Export the store as JSON Lines, CSV or Markdown"

    def long_desc(self) -> str:
        return (
            "Export what was crawled. For example: scrapy export -o pages.csv; scrapy export --per state --since 1d; "
            "scrapy export --format markdown -o notes (a folder with a file for each page)."
        )

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "-o", "--output", metavar="PATH", help="a file, or for Markdown also a folder (default: standard output)"
        )
        parser.add_argument(
            "--format", choices=("jsonl", "csv", "markdown"), help="default: by the file's suffix, or else jsonl"
        )
        parser.add_argument(
            "--per",
            choices=("page", "state", "record"),
            help="a row for each page, with its states joined (default); for each state; or for each record",
        )
        parser.add_argument("--type", help="only records of this type; implies --per record")
        add_selection(parser)

    def execute(self, args: list[str], opts: Namespace) -> None:
        from ajaxspider.export import files, formats

        refuse_arguments(args)
        if opts.type and opts.per not in (None, "record"):
            raise UsageError("--type goes with --per record", print_help=False)
        opts.per = opts.per or ("record" if opts.type else "page")
        path = None if opts.output in (None, "-") else Path(opts.output).expanduser()
        chosen = opts.format or format_of(path)
        if path:
            self.check_output(path)
        with self.reading() as connection:
            check_contents(connection, opts)
            rows = self.counting(rows_of(connection, opts))
            if chosen == "csv":
                files.write(path, formats.csv_lines(rows, columns_of(connection, opts)))
            elif chosen == "jsonl":
                files.write(path, formats.json_lines(rows))
            elif path and path.suffix.lower() != ".md":
                files.write_folder(path, rows, f" {opts.since} {opts.until}" if opts.since or opts.until else "")
            else:
                files.write(path, map(formats.markdown, rows))
        if path or not self.exported:
            tell(f"Exported {counted(self.exported, opts.per)}" + (f" to {path}" if path else ""))

    def counting(self, rows: "Iterator[Row]") -> "Iterator[Row]":
        for row in rows:
            self.exported += 1
            yield row


def format_of(path: Path | None) -> str:
    if path is None:
        return "jsonl"
    if path.suffix.lower() not in SUFFIXES:
        raise AjaxError(f"Cannot tell the format of {path}: end its name with .jsonl, .csv or .md, or give --format")
    return SUFFIXES[path.suffix.lower()]


def check_contents(connection: "Connection", opts: Namespace) -> None:
    from ajaxspider.export.rows import record_types
    from ajaxspider.store.reading import require_text

    if opts.per != "record":
        require_text(connection)
    elif not (types := record_types(connection)):
        raise AjaxError("The store has no records: leave out --per record and --type to export its pages")
    elif opts.type and opts.type not in types:
        raise AjaxError(f"The store has no records of type {opts.type!r}; it has {', '.join(types)}")


def rows_of(connection: "Connection", opts: Namespace) -> "Iterator[Row]":
    from ajaxspider.export.rows import page_rows, record_rows, state_rows

    selection = selection_of(connection, opts)
    if opts.per == "record":
        return record_rows(connection, selection, opts.type)
    return (page_rows if opts.per == "page" else state_rows)(connection, selection)


def columns_of(connection: "Connection", opts: Namespace) -> list[str]:
    from ajaxspider.export.rows import PAGE_COLUMNS, STATE_COLUMNS, record_columns

    if opts.per == "record":
        return record_columns(rows_of(connection, opts))
    return list(PAGE_COLUMNS if opts.per == "page" else STATE_COLUMNS)
