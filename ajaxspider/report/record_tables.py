"""The site's tables, as the report shows them."""

import json
from collections import Counter, defaultdict
from itertools import islice
from typing import Any

from sqlalchemy import Connection, func, select

from ajaxspider.crawl.storing.found import stored_tables
from ajaxspider.report.page_view import View
from ajaxspider.store.change_rows import change_rows, differences, title_of
from ajaxspider.store.changes import Kind
from ajaxspider.store.reading import Selection, spread, stream
from ajaxspider.store.schema import records
from ajaxspider.store.snapshots import has_snapshots

MAX_ROWS = 5000  # of one table; the rest are only counted
MAX_COLUMNS = 20
MAX_CELL = 500


def record_tables(connection: Connection, selection: Selection) -> list[View]:
    """The largest first. Stored records stand in where there are no snapshots to find tables in."""
    with stored_tables(connection, selection) as tables:
        found = [table_of(name, it.size, list(map(cells, islice(it.rows(), MAX_ROWS)))) for name, it in tables.items()]
        for view, table in zip(found, tables.values(), strict=True):
            view["completeness"] = table.completeness if table.stated or table.unread or table.cut else ""
    others = [] if has_snapshots(connection) else _stored(connection, selection, skipped=set(tables))
    return sorted(found + others, key=lambda view: -view["count"]) + _changes(connection, selection)


def _changes(connection: Connection, selection: Selection) -> list[View]:
    """What the latest runs changed, with a line for each edited value."""
    kinds: tuple[Kind, ...] = ("table", "record", "page")
    lines, count = [], 0
    for kind, row in ((it, own) for it in kinds for own in change_rows(connection, selection, it, None, {})):
        own = {
            "change": row["change"],
            "in": row.get("table", f"{kind}s"),
            "thing": title_of(row),
            "url": row.get("url"),
        }
        for field, old, new in differences(row) or [("", "", "")]:
            count += 1
            lines += [cells(own | {"field": field, "old": old, "new": new})] if count <= MAX_ROWS else []
    return [table_of("Changes of the latest run", count, lines)] if count else []


def cells(row: dict[str, Any]) -> dict[str, str]:
    return {name: text for name, value in row.items() if (text := cell(value))}


def _stored(connection: Connection, selection: Selection, skipped: set[str]) -> list[View]:
    counts: Counter[str] = Counter()
    shown: dict[str, list[dict[str, str]]] = defaultdict(list)
    for kind, count in connection.execute(
        select(records.c.type, func.count())
        .where(selection.of_records(), records.c.type.not_in(skipped))
        .group_by(records.c.type)
    ).all():
        query = select(records.c.data).where(selection.of_records(), records.c.type == kind).order_by(records.c.id)
        for (data,) in stream(connection, query if selection.host else query.limit(MAX_ROWS)):
            if selection.has_record(data):
                counts[kind] += 1
                if counts[kind] <= MAX_ROWS:
                    shown[kind].append(cells(spread(data)))
        if not selection.host:
            counts[kind] = count
    return [table_of(kind, count, shown[kind]) for kind, count in counts.most_common()]


def table_of(kind: str, count: int, rows: list[dict[str, str]]) -> View:
    """Records may differ in their fields, and the most often filled are shown."""
    filled = Counter(name for row in rows for name, text in row.items() if (name, text) != ("kind", kind))
    most = dict(filled.most_common(MAX_COLUMNS))
    columns = [name for name in filled if name in most]
    lines = [[row.get(name, "") for name in columns] for row in rows]
    return {"type": kind, "count": count, "columns": columns, "rows": lines, "completeness": ""}


def cell(value: Any) -> str:
    text = value if isinstance(value, str) else "" if value in (None, [], {}) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= MAX_CELL else text[:MAX_CELL] + "…"
