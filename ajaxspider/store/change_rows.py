"""What runs changed, as rows for people and programs."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from sqlalchemy import Connection, select

from ajaxspider.records.tables.edits import Edit, Edits
from ajaxspider.store.changes import Data, Kind, last_compared_run, told_changes
from ajaxspider.store.reading import Selection, spread
from ajaxspider.store.schema import crawls

OURS = ("change", "table", "changed_at", "old")
MAX_TITLE = 100


def change_rows(
    connection: Connection, selection: Selection, kind: Kind, name: str | None, edits: Edits
) -> Iterator[Data]:
    for row in told_changes(connection, selection, kind, name):
        own = edits.get(row.name, {}) if kind == "table" else {}
        data, old = (_edited(it or {}, own) for it in (row.data, row.old))
        if old or row.change != "edited":
            yield as_change(row.change, data, row.changed_at, row.name if kind == "table" and not name else None, old)


def as_change(change: str, data: Data, time: datetime, table: str | None = None, old: Data | None = None) -> Data:
    """A field of the site's that has one of our names, as a share's "change" does, moves aside."""
    own = {f"fields.{name}" if name in OURS else name: value for name, value in data.items()}
    ours = {"changed_at": time.isoformat(timespec="seconds")} | ({"old": old} if old else {})
    return {"change": change} | ({"table": table} if table else {}) | own | ours


def _edited(data: Data, edits: Mapping[str, Edit]) -> Data:
    pairs = ((name, edits.get(name, Edit())) for name in data)
    return {edit.name or name: data[name] for name, edit in pairs if not edit.drop}


def first_runs(connection: Connection, selection: Selection) -> dict[int, datetime]:
    """When each crawl began that has been run only once, and so has added all that it has."""
    query = select(crawls.c.id, crawls.c.started_at).where(selection.in_crawls(crawls.c.id), crawls.c.run <= 1)
    found = connection.execute(query.where(selection.in_period(crawls.c.started_at)))
    return {number: began for number, began in found if not last_compared_run(connection, number)}


def differences(row: Data) -> list[tuple[str, str, str]]:
    """Each edited field, with its earlier and its present value. Of a long text, only the lines that differ."""
    found, now = [], spread(row)
    for name, old in row.get("old", {}).items():
        before, after = (_text(it).split("\n") for it in (old, now.get(f"fields.{name}", now.get(name))))
        same = set(before) & set(after)
        went, came = ("\n".join(line for line in lines if line not in same) for lines in (before, after))
        found.append((name, went, came))
    return found


def title_of(row: Data) -> str:
    own = {name: it for name, it in spread(row).items() if isinstance(it, str) and it and name not in (*OURS, "kind")}
    words = (text for name, text in own.items() if not name.endswith("url"))
    named = (own[name] for name in ("title", "name", "text", "body") if name in own)
    return " ".join(next(named, next(words, own.get("url", ""))).split())[:MAX_TITLE]


def _text(value: object) -> str:
    return "\n".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)
