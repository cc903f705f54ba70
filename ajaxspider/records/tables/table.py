"""A table: a row for each thing, with typed columns."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal, NamedTuple

from ajaxspider.errors import AjaxError
from ajaxspider.records.addresses import page_key
from ajaxspider.records.dates import CLOCK
from ajaxspider.records.spool import Shelf, Spool
from ajaxspider.records.tables.columns import Merged, merged_columns
from ajaxspider.records.tables.edits import Edit
from ajaxspider.records.tables.joining import Group, Sighting
from ajaxspider.records.tables.types import Evidence, Reader, Type, is_nothing
from ajaxspider.records.template import DETAILS
from ajaxspider.records.things import Source, Thing
from ajaxspider.records.values import date_of, is_age

Row = dict[str, Any]


@dataclass(frozen=True)
class Column:
    name: str
    type: Type
    place: int  # among the values of a stored row
    part: Literal["value", "unit", "text"] = "value"
    reader: Reader | None = None


class Origin(NamedTuple):
    """Where a row's values come from."""

    page: str  # its own, if that was read
    lists: list[str]  # the pages that list it
    time: datetime
    unknown: frozenset[str] = frozenset()  # the columns that those pages cannot tell, or that they tell as an age


class Absences(NamedTuple):
    """What a crawl's history says of the rows that its pages no longer show."""

    removed: Mapping[str, datetime] = {}  # by key
    unseen: Mapping[str, Mapping[str, Row]] = {}  # by table and key. The site has not said that they are gone.


class _Value(NamedTuple):
    text: Any  # as it is written
    date: str | None = None


class Table:
    """Its rows stay on disk, and can be read any number of times while the site's records are open."""

    def __init__(self, name: str, group: Group, spool: Spool, edits: Mapping[str, Edit], absences: Absences) -> None:
        self.name = name
        self.is_of_posts = group.sources[0].kind == "post"
        self._removed = absences.removed
        self._unseen = dict(absences.unseen.get(name, {}))
        self.unread = 0  # rows whose own page was not read, though others' were
        self.cut = 0  # rows with values that no column holds
        self._group = group
        self._merged = merged_columns(group)
        self._members = {member for it in self._merged for member in it.members.items()}
        self._rows: Shelf[tuple[str, dict[int, _Value], Origin, list[int]]] = spool.shelf()
        self._evidence = [Evidence() for _ in self._merged]
        self._extras: dict[str, int] = {}  # the columns that no field gives, and their places
        self._headings: set[str] = set()
        for sightings in group.sightings.groups():
            self._add(sightings)
        self.size = self._rows.size + len(self._unseen)
        totals = [source.stated for source in group.sources if source.stated]
        self.stated = max(totals) if totals and max(totals) >= self.size else None
        self.found = self._columns({})  # as they are without the user's edits
        self.columns = self._edited(edits) if edits else self.found

    @property
    def completeness(self) -> str:
        """In words."""
        stated = f"{self.size:,} of the {self.stated:,} that the site states" if self.stated else ""
        unread = f"the pages of {self.unread:,} were not read" if self.unread else ""
        cut = f"no column holds some values of {self.cut:,}" if self.cut else ""
        return "; ".join(filter(None, (stated or "the site states no total", unread, cut)))

    def rows(self, as_written: bool = False) -> Iterator[Row]:
        columns = self.columns_for(as_written)
        for _, values, *_ in self._rows:
            yield {it.name: _cell(it, values.get(it.place), as_written) for it in columns}
        names = {(it.place, it.part, it.type): it.name for it in self.found}
        for row in self._unseen.values():
            yield {it.name: row.get(names.get((it.place, it.part, it.type), "")) for it in columns}

    def rows_with_origins(self) -> Iterator[tuple[str, Row, Origin]]:
        """Without the user's edits. A thing has the same key in every run."""
        for key, values, origin, unknown in self._rows:
            names = frozenset(it.name for it in self.found if it.place in unknown)
            yield key, {it.name: _cell(it, values.get(it.place)) for it in self.found}, origin._replace(unknown=names)

    def columns_for(self, as_written: bool) -> list[Column]:
        if not as_written:
            return self.columns
        own = (it for it in self.columns if it.part == "value")
        return [replace(it, type="text") if it.type in ("number", "date") else it for it in own]

    def _add(self, sightings: list[Sighting]) -> None:
        sources = self._group.sources
        pages = [thing for number, thing in sightings if sources[number].kind == "item"]
        first = pages[0] if pages else sightings[0][1]
        has_page = bool(pages or first.link) and not (self.is_of_posts or first.search)
        has_page &= not any(thing.shares_link for _, thing in sightings)
        key = page_key(first.link or first.url) if has_page else sightings[-1][1].id
        lists = [
            url
            for n, it in sightings
            if sources[n].kind != "item" and not (has_page and _is_aside(sources[n]))
            for url in it.pages
        ]
        origin = Origin(pages[0].url if pages else "", lists, max(thing.time for _, thing in sightings))
        self._unseen.pop(key, None)
        if key in self._removed and self._removed[key] >= origin.time:
            return
        # A page is believed before a list, and the later of the two before the earlier.
        sightings = sorted(sightings[:2], key=lambda it: it[1].time, reverse=True) + sightings[2:]
        values: dict[int, _Value] = {}
        for place, column in enumerate(self._merged):
            if found := column.cell_in(sightings):
                (number, name), thing, cell = found
                source = sources[number]
                date = cell.exact or None if source.kind == "post" else source.date_in(name, cell, thing.time)
                if cell.text or date:
                    values[place] = _Value(cell.text or date, date)
                    self._evidence[place].add(date or cell.text if source.kind == "post" else cell.text, bool(date))
        extras: Row = {"url": first.link or first.url, "files": first.files, **first.search}
        if sources[0].kind == "post":
            extras["key"] = first.id
        elif not pages and not first.link:
            extras["page_title"] = first.heading
            self._headings |= {first.heading} if len(self._headings) < 2 else set()
        for name, value in extras.items():
            if value:
                values[self._extras.setdefault(name, -1 - len(self._extras))] = _Value(value)
        self.unread += not pages and any(source.kind == "item" and not source.is_mixed for source in sources)
        self.cut += any(self._lacks_values(*sighting) for sighting in sightings)
        present = {number for number, _ in sightings}
        unknown = [place for place, it in enumerate(self._merged) if present.isdisjoint(it.members)]
        unknown += [place for place, it in values.items() if place >= 0 and is_age(it.text)]
        self._rows.put("", (key, values, origin, unknown))

    def _lacks_values(self, number: int, thing: Thing) -> bool:
        """A link to the thing's own page is in no column, since ``url`` has it."""
        texts = (name for name in thing.cells if not name.endswith("_url"))
        return thing.has_more or any((number, name) not in self._members for name in texts)

    def _columns(self, types: Mapping[int, Type]) -> list[Column]:
        extras = [Column(name, "list" if name == "files" else "text", place) for name, place in self._extras.items()]
        columns = [replace(it, type="url") for it in extras if it.name == "url"]
        for place, merged in enumerate(self._merged):
            if not (merged.name == DETAILS and self._says_nothing_new(place)):
                columns += self._typed(place, merged, types.get(place))
        columns += [it for it in extras if it.name != "url" and (it.name != "page_title" or len(self._headings) > 1)]
        labels = {merged.label for merged in self._merged} - {"url", "files"}
        taken: set[str] = set()
        for position, column in sorted(enumerate(columns), key=lambda it: it[1].place >= 0 and not self._label(it[1])):
            name, number = column.name, 1
            while name in taken or (number > 1 and name in labels):
                link = "_url" * column.name.endswith("_url")
                stem = re.sub(r"_\d+$", "", column.name.removesuffix(link))
                name = f"{stem}_{(number := number + 1)}{link}"
            taken.add(name)
            columns[position] = replace(column, name=name)
        return columns

    def _label(self, column: Column) -> str:
        return self._merged[column.place].label if column.part == "value" else ""

    def _typed(self, place: int, merged: Merged, forced: Type | None) -> list[Column]:
        """The column, its unit if it has one, and its text if some values say more than a number or a date does."""
        evidence, name = self._evidence[place], merged.name
        is_words = merged.meaning in ("title", "author", "text") or name == "reply_to"
        kind = forced or ("url" if name.endswith("_url") else evidence.type(name, bool(merged.label), is_words))
        if kind not in ("number", "date"):
            return [Column(name, kind, place)]
        language = next((source.language for source in self._group.sources if source.language), "")
        reader = evidence.reader(self._evidence, language, bool(merged.label), is_forced=forced is not None)
        is_named = (
            kind == "number" and merged.is_guessed and not merged.meaning and bool(reader.words and evidence.noun)
        )
        name = evidence.noun if is_named else name
        columns = [Column(name, kind, place, reader=reader)]
        units: set[str | None] = set()
        is_lossy = False
        for value in (values[place] for _, values, *_ in self._rows if place in values):
            if not is_nothing(value.text):
                is_lossy |= _cell(columns[0], value) is None or (kind == "date" and _has_more(value.text))
            if kind == "number" and len(units) < 20:
                units.add(_unit(reader, value.text))
        if units - {None} and not (is_named and evidence.noun in units):
            is_currency = evidence.is_money and units <= {None, *evidence.units}
            columns.append(Column(f"{name}_{'currency' if is_currency else 'unit'}", "text", place, "unit", reader))
        return [*columns, Column(f"{name}_text", "text", place, "text")] if is_lossy else columns

    def _says_nothing_new(self, place: int) -> bool:
        """Whether the details have only the dialog's title, and what the row's other columns have."""
        rests = set()
        for _, values, *_ in self._rows:
            others = {value.text for other, value in values.items() if other != place and other >= 0}
            lines = values.get(place, _Value("")).text.split("\n")
            rests.add(tuple(line for line in lines if line and line not in others))
            if len(rests - {()}) > 1:
                return False
        return self._evidence[place].filled > 1

    def _edited(self, edits: Mapping[str, Edit]) -> list[Column]:
        """An edit of a column that this crawl lacks does nothing, since a site may drop a field for a while."""
        found = {it.name: it for it in self.found}
        own = {(found[name].place, found[name].part): edit for name, edit in edits.items() if name in found}
        types = {
            place: edit.type for (place, part), edit in own.items() if edit.type and part == "value" and place >= 0
        }
        types = {place: kind for place, kind in types.items() if not self._has_type(place, kind)}
        names = {it.place: it.name for it in self.found if it.part == "value"}
        columns = []
        for column in self._columns(types):
            main, edit = own.get((column.place, "value"), Edit()), own.get((column.place, column.part), Edit())
            base = main.name or names[column.place]
            name = base if column.part == "value" else f"{base}_{column.name.rpartition('_')[2]}"
            if not (edit.drop or main.drop):
                columns.append(replace(column, name=edit.name or name))
        if twice := next((it.name for it in columns if sum(it.name == other.name for other in columns) > 1), None):
            raise AjaxError(f"The table {self.name!r} would have two columns called {twice!r}: rename one")
        return columns

    def _has_type(self, place: int, kind: str) -> bool:
        return any((it.place, it.part, it.type) == (place, "value", kind) for it in self.found)


def _is_aside(source: Source) -> bool:
    return source.is_aside or source.is_furniture


def _cell(column: Column, value: _Value | None, as_written: bool = False) -> Any:
    if value is None:
        return [] if column.type == "list" else None
    if column.part == "unit" and column.reader:
        return _unit(column.reader, value.text)
    if column.type == "number" and column.reader and not as_written:
        return column.reader.number(value.text)
    return value.date if column.type == "date" and not as_written else value.text


def _unit(reader: Reader, text: str) -> str | None:
    """With what follows it, as in "元/月"."""
    amount = reader.amount(text)
    if amount is None:
        return None
    if reader.words and amount.unit:  # the same in every row
        return amount.unit
    words = amount.suffix.rstrip("* ")  # a star leads to a footnote
    words = words if words[:1] in "([（【" else words.rstrip(")]）】")
    return amount.unit + words.replace("/ ", "/") or None


def _has_more(text: str) -> bool:
    """Such as the end of a span of time."""
    is_span = any(clock["end"] for clock in CLOCK.finditer(text))
    return is_span or re.search(r"\d", text.replace(date_of(text) or text, "")) is not None
