"""Writes a site's tables: one in any format, or all as the sheets of a workbook or the files of a folder."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from ajaxspider.export import files, formats, tables
from ajaxspider.export.formats import Row
from ajaxspider.records.tables.table import Table

SUFFIXES = {"markdown": "md"}


def write_rows(path: Path | None, sheet: tables.Sheet, again: Iterable[Row], form: str, raw: bool) -> None:
    """``again`` has the same rows, for a format that must know their types beforehand."""
    if form == "jsonl":
        files.write(path, formats.json_lines(sheet.rows))
    elif form == "csv":
        files.write(path, (formats.raw_csv_lines if raw else formats.csv_lines)(sheet.rows, sheet.columns))
    elif path and form == "xlsx":
        with files.replacing(path) as file:
            tables.write_workbook(file, [sheet])
    elif path and form == "parquet":
        kinds = tables.column_kinds(again, sheet.columns, sheet.dates)
        with files.replacing(path) as file:
            tables.write_parquet(file, iter(sheet.rows), kinds)
    else:
        files.write(path, formats.markdown_table(sheet.rows, sheet.columns))


def write_table(path: Path | None, table: Table, form: str, raw: bool, as_written: bool) -> None:
    write_rows(path, sheet_of(table, as_written), table.rows(as_written), form, raw)


def write_tables(path: Path, found: Mapping[str, Table], form: str, raw: bool, as_written: bool) -> None:
    if form == "xlsx":
        with files.replacing(path) as file:
            tables.write_workbook(file, (sheet_of(table, as_written) for table in found.values()))
        return
    taken: set[str] = set()
    for table in found.values():
        name = tables.free_name(re.sub(r"[^\w-]", "_", table.name), taken)
        write_table(path / f"{name}.{SUFFIXES.get(form, form)}", table, form, raw, as_written)


def sheet_of(table: Table, as_written: bool) -> tables.Sheet:
    columns = table.columns_for(as_written)
    dates = frozenset(column.name for column in columns if column.type == "date")
    return tables.Sheet(table.rows(as_written), [column.name for column in columns], table.name, dates)
