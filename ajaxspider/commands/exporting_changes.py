"""scrapy export --changes."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from scrapy.settings import Settings
from sqlalchemy import Connection

from ajaxspider.commands.selecting import selection_of
from ajaxspider.commands.tabling import edits_of
from ajaxspider.export import files, formats
from ajaxspider.export.change_rows import all_changes
from ajaxspider.export.changes import atom
from ajaxspider.export.formats import Row
from ajaxspider.export.table_files import write_rows
from ajaxspider.export.tables import Sheet
from ajaxspider.store.changes import Kind
from ajaxspider.store.reading import spread


def write_changes(connection: Connection, settings: Settings, opts: Namespace, path: Path | None) -> int:
    """Returns how many there are."""
    count = 0

    def counted() -> Iterator[Row]:
        nonlocal count
        for row in _rows(connection, settings, opts):
            count += 1
            yield row

    def again() -> Iterator[Row]:
        return map(spread, _rows(connection, settings, opts))

    if opts.format == "atom":
        files.write(path, atom(counted(), opts.table or opts.type or ("tables" if opts.tables else f"{opts.per}s")))
    elif opts.format == "markdown":
        files.write(path, map(formats.markdown, map(spread, counted())))
    elif opts.format == "jsonl":
        files.write(path, formats.json_lines(counted()))
    else:
        names = dict.fromkeys(name for row in again() for name in row if name not in ("changed_at", "old"))
        sheet = Sheet(map(spread, counted()), [*(names or ["change"]), "changed_at", "old"], "changes")
        write_rows(path, sheet, again(), opts.format, opts.raw)
    return count


def _rows(connection: Connection, settings: Settings, opts: Namespace) -> Iterator[Row]:
    selection = selection_of(connection, opts)
    kind: Kind = "table" if opts.table is not None or opts.tables else "record" if opts.per == "record" else "page"
    name = opts.table if kind == "table" else opts.type
    edits = edits_of(connection, settings, opts) if kind == "table" else {}
    return all_changes(connection, selection, kind, name, edits)
