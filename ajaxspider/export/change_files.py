"""Writes changes in any format."""

from collections.abc import Callable, Iterator
from pathlib import Path

from ajaxspider.export import files, formats
from ajaxspider.export.changes import atom
from ajaxspider.export.formats import Row
from ajaxspider.export.table_files import write_rows
from ajaxspider.export.tables import Sheet
from ajaxspider.store.reading import spread


def write_changes(path: Path | None, changes: Callable[[], Iterator[Row]], title: str, format: str, raw: bool) -> int:
    """Returns how many there are. A table's columns come first, so ``changes`` may be read more than once."""
    count = 0

    def counted() -> Iterator[Row]:
        nonlocal count
        for row in changes():
            count += 1
            yield row

    if format == "atom":
        files.write(path, atom(counted(), title))
    elif format == "markdown":
        files.write(path, map(formats.markdown, map(spread, counted())))
    elif format == "jsonl":
        files.write(path, formats.json_lines(counted()))
    else:
        names = dict.fromkeys(name for row in changes() for name in spread(row) if name not in ("changed_at", "old"))
        sheet = Sheet(map(spread, counted()), [*(names or ["change"]), "changed_at", "old"], "changes")
        write_rows(path, sheet, map(spread, changes()), format, raw)
    return count
