"""scrapy export: the store as JSON Lines, CSV, Markdown, XLSX or Parquet."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from ajaxspider.commands.base import StoreCommand, refuse_arguments, tell
from ajaxspider.commands.selecting import add_selection, selection_of
from ajaxspider.commands.tabling import add_task, edits_of, open_tables
from ajaxspider.errors import AjaxError
from ajaxspider.terminal import counted

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from ajaxspider.export.formats import Row
    from ajaxspider.store.changes import Kind

FORMATS = ("jsonl", "csv", "markdown", "xlsx", "parquet", "atom")
SUFFIXES = {f".{name}": name for name in FORMATS if name != "markdown"} | {
    ".jl": "jsonl",
    ".ndjson": "jsonl",
    ".md": "markdown",
    ".xml": "atom",
}
TABLES = ("csv", "xlsx", "parquet")


class Command(StoreCommand, ScrapyCommand):
    exported = 0

    def syntax(self) -> str:
        return "[options]"

    def short_desc(self) -> str:
        return "Export the store as JSON Lines, CSV, Markdown, XLSX or Parquet"

    def long_desc(self) -> str:
        return (
            "Export what was crawled. For example, scrapy export -o pages.csv; scrapy export --tables -o site.xlsx; "
            "scrapy export --type post --added; "
            "scrapy export --main --format markdown -o notes (a folder with a file for each page)."
        )

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        output = "a file, or for Markdown also a folder (default standard output)"
        parser.add_argument("-o", "--output", metavar="PATH", help=output)
        parser.add_argument("--format", choices=FORMATS, help="by default that of the file's suffix, or else jsonl")
        parser.add_argument(
            "--per",
            choices=("page", "state", "chunk", "record"),
            help="a row for each page, with its states joined (default), or for each state, chunk or record",
        )
        parser.add_argument("--chunk-size", type=int, metavar="N", help="characters in a chunk (default 2000)")
        parser.add_argument("--type", help="only records of this type; implies --per record")
        parser.add_argument("--table", metavar="NAME", help="one of the tables that scrapy tables shows")
        parser.add_argument(
            "--tables", action="store_true", help="all tables, as the sheets of a workbook or in a folder"
        )
        parser.add_argument(
            "--as-written", action="store_true", help="a table's amounts and dates as the site wrote them"
        )
        add_task(parser)
        parser.add_argument("--main", action="store_true", help="only a page's own content, with its author and date")
        parser.add_argument("--changes", action="store_true", help="what the latest run added, edited and removed")
        parser.add_argument("--added", action="store_true", help="only what the latest run added")
        parser.add_argument("--raw", action="store_true", help="CSV for programs, with no apostrophes or split cells")
        add_selection(parser)

    def execute(self, args: list[str], opts: Namespace) -> None:
        refuse_arguments(args)
        path = None if opts.output in (None, "-") else Path(opts.output).expanduser()
        check_table_options(opts, path)
        opts.per = opts.per or ("record" if opts.type else "page" if opts.chunk_size is None else "chunk")
        opts.format = opts.format or (
            "csv" if opts.tables and not opts.changes and path and not path.suffix else format_of(path)
        )
        check_options(opts, path)
        if path:
            self.check_output(path)
        if opts.changes:
            self.export_changes(opts, path)
            return
        if opts.table is not None or opts.tables:
            self.export_tables(opts, path)
            return
        with self.reading() as connection:
            check_contents(connection, opts)
            write(connection, opts, path, self.counting(rows_of(connection, opts)))
        if path or not self.exported:
            tell(f"Exported {counted(self.exported, opts.per)}" + (f" to {path}" if path else ""))

    def export_changes(self, opts: Namespace, path: Path | None) -> None:
        from ajaxspider.export.change_files import write_changes
        from ajaxspider.export.change_rows import all_changes

        assert self.settings is not None
        with self.reading() as connection:
            if opts.type:
                check_contents(connection, opts)
            is_table = opts.table is not None or opts.tables
            kind: Kind = "table" if is_table else "record" if opts.per == "record" else "page"
            name = opts.table if is_table else opts.type
            edits = edits_of(connection, self.settings, opts) if is_table else {}
            changes = partial(all_changes, connection, selection_of(connection, opts), kind, name, edits)
            count = write_changes(path, changes, name or f"{kind}s", opts.format, opts.raw)
        if path or not count:
            tell(f"Exported {counted(count, 'change')}" + (f" to {path}" if path else ""))

    def export_tables(self, opts: Namespace, path: Path | None) -> None:
        from ajaxspider.export.table_files import write_table, write_tables

        assert self.settings is not None
        with self.reading() as connection, open_tables(connection, self.settings, opts) as tables:
            if not tables:
                raise AjaxError("No tables were found: leave out --table and --tables to export the pages' text")
            if opts.tables and path:
                write_tables(path, tables, opts.format, opts.raw, opts.as_written)
                tell(f"Exported {counted(len(tables), 'table')} to {path}")
            elif opts.table not in tables:
                raise AjaxError(f"There is no table {opts.table!r}; there are {', '.join(tables)}")
            else:
                write_table(path, table := tables[opts.table], opts.format, opts.raw, opts.as_written)
                if path:
                    tell(f"Exported {counted(table.size, 'row')} to {path}")

    def counting(self, rows: "Iterator[Row]") -> "Iterator[Row]":
        for row in rows:
            self.exported += 1
            yield row


def format_of(path: Path | None) -> str:
    if path is None:
        return "jsonl"
    if path.suffix.lower() not in SUFFIXES:
        endings = ".jsonl, .csv, .md, .xlsx or .parquet"
        raise AjaxError(f"Cannot tell the format of {path}: end its name with {endings}, or give --format")
    return SUFFIXES[path.suffix.lower()]


def check_table_options(opts: Namespace, path: Path | None) -> None:
    is_table = opts.table is not None or opts.tables
    is_one_file = path and path.suffix.lower() in SUFFIXES and path.suffix.lower() != ".xlsx"
    refuse(
        {
            "give --table or --tables, not both": opts.table is not None and opts.tables,
            "a table has its own rows: leave out --per, --type and --main": is_table
            and (opts.per or opts.type or opts.main),
            "a table is of the whole site: for what is new in it, give --changes": is_table
            and not opts.changes
            and (opts.added or opts.since or opts.until),
            "--as-written and --task go with --table or --tables": (opts.as_written or opts.task) and not is_table,
            "--tables needs a workbook or a folder: add -o site.xlsx or -o FOLDER": opts.tables
            and not opts.changes
            and (not path or is_one_file),
            "--changes takes no --added, --main or --as-written, and is per page or record": opts.changes
            and (opts.added or opts.main or opts.as_written or opts.per not in (None, "page", "record")),
        }
    )


def refuse(mistakes: dict[str, object]) -> None:
    for message, is_made in mistakes.items():
        if is_made:
            raise UsageError(message, print_help=False)


def check_options(opts: Namespace, path: Path | None) -> None:
    mistakes = {
        "--type goes with --per record": opts.type and opts.per != "record",
        "--main goes with pages and states, and records have no menus": opts.main and opts.per == "record",
        "--chunk-size goes with --per chunk": opts.chunk_size is not None and opts.per != "chunk",
        "--chunk-size must be at least 100": opts.chunk_size is not None and opts.chunk_size < 100,
        "a feed is of changes: add --changes": opts.format == "atom" and not opts.changes,
        "--raw goes with CSV": opts.raw and opts.format != "csv",
        f"{opts.format} needs a file: add -o PATH": opts.format in ("xlsx", "parquet") and not path,
    }
    refuse(mistakes)
    if opts.format == "parquet" and not find_spec("pyarrow"):
        raise AjaxError("Parquet needs pyarrow: pip install 'ajaxspider[parquet]'")


def write(connection: "Connection", opts: Namespace, path: Path | None, rows: "Iterator[Row]") -> None:
    from ajaxspider.export import files, formats, table_files, tables
    from ajaxspider.store.reading import runs_so_far

    if opts.format != "markdown":
        sheet = tables.Sheet(rows, columns_of(connection, opts) if opts.format in TABLES else [])
        again = rows_of(connection, Namespace(**vars(opts) | {"main": False})) if opts.format == "parquet" else ()
        table_files.write_rows(path, sheet, again, opts.format, opts.raw)
    elif path and path.suffix.lower() != ".md":
        period = f" {opts.since} {opts.until}" if opts.since or opts.until else ""
        files.write_folder(path, rows, period + (f" {runs_so_far(connection)}" if opts.added else ""))
    else:
        files.write(path, map(formats.markdown, rows))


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
    from ajaxspider.content.chunks import SIZE
    from ajaxspider.export.changes import without_removed
    from ajaxspider.export.rows import page_rows, record_rows, state_rows
    from ajaxspider.export.texts import Texts
    from ajaxspider.store.reading import spread

    selection = replace(selection_of(connection, opts), added=opts.added)
    if opts.per == "record":
        records = without_removed(connection, selection, record_rows(connection, selection, opts.type), opts.per)
        return map(spread, records) if opts.format in TABLES else records
    texts = Texts(connection, selection, opts.main, as_markdown=opts.format == "markdown")
    size = (opts.chunk_size or SIZE) if opts.per == "chunk" else 0
    rows = (
        state_rows(connection, selection, texts)
        if opts.per == "state"
        else page_rows(connection, selection, texts, size)
    )
    return without_removed(connection, selection, rows, opts.per)


def columns_of(connection: "Connection", opts: Namespace) -> list[str]:
    from ajaxspider.export.rows import extra_columns, own_columns, record_columns

    if opts.per == "record":
        return record_columns(rows_of(connection, opts))
    return [*own_columns(opts.per, opts.main), *extra_columns(connection, selection_of(connection, opts))]
