"""A thing as one template shows it, once the site's evidence has settled its fields and its identity."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from ajaxspider.records.dates import ANY_ORDER, Orders, customary, narrowed, orders_of, read_date
from ajaxspider.records.naming import Field
from ajaxspider.records.record import FoundRecord, Kind
from ajaxspider.records.spool import Shelf
from ajaxspider.records.template import Cell
from ajaxspider.records.values import date_of, is_age

MAX_PAGES = 8
MEDIA = "media_url"  # the field for the picture or file of a post with no text
SECTION = "section"  # the field for the heading that a row stands under


@dataclass(slots=True)
class Thing:
    id: str
    url: str  # of the page that shows it
    time: datetime
    cells: dict[str, Cell]
    search: dict[str, str]
    link: str = ""  # its own page
    files: list[str] = field(default_factory=list)
    pages: list[str] = field(default_factory=list)  # that show it, the latest last
    heading: str = ""  # of the page that shows it
    shares_link: bool = False  # with another thing of its list
    has_more: bool = False  # values that are in no cell, being too rare or too many


@dataclass(eq=False)
class Source:
    """The things of one template of pages, of one shape of list, or a site's posts."""

    kind: Kind
    host: str
    things: Shelf[Thing]
    fields: dict[str, Field] = field(default_factory=dict)
    language: str = ""
    is_mixed: bool = False  # its pages have no template in common
    is_aside: bool = False  # it stands beside the subjects of pages, as a list of related things does
    is_in_sidebar: bool = False
    is_furniture: bool = False  # the same entries stand beside most of the site's pages
    stated: int | None = None  # how many there are, by the site's own count
    own_link: str = ""  # the field that leads to the things' own pages
    name: str = ""  # if it is not to be taken from the addresses
    site_orders: Orders = ANY_ORDER
    _orders: dict[str, Orders] = field(default_factory=dict)
    _with_ages: set[str] = field(default_factory=set)

    def add(self, thing: Thing) -> None:
        self.things.put(thing.id, thing)
        for name, cell in thing.cells.items():
            if written := date_of(cell.text):
                self._orders[name] = self._orders.get(name, ANY_ORDER) & orders_of([written])
                if is_age(written):
                    self._with_ages.add(name)

    def orders(self) -> Iterable[Orders]:
        """What each column of dates shows of the site's way to write them."""
        return self._orders.values()

    def date_in(self, name: str, cell: Cell, visited: datetime) -> str | None:
        """Where some dates are ages, those with no year are of the past twelve months."""
        orders = narrowed(self._orders.get(name, ANY_ORDER), self.site_orders, customary(self.language))
        written = filter(None, map(date_of, (cell.exact, cell.text)))
        return next(filter(None, (read_date(it, visited, orders, name in self._with_ages) for it in written)), None)

    def record(self, thing: Thing) -> FoundRecord:
        texts = {name: cell.text for name, cell in thing.cells.items()}
        if self.kind == "post":
            parts = [texts.pop(name, None) for name in ("author", "text", "reply_to")]
            written = thing.cells.get("date", Cell(""))
            texts.pop("date", None)
            numbers = {name: text if name in ("id", MEDIA) else _number(text) for name, text in texts.items()}
            date = written.exact or None, written.text or None
            fields = numbers | thing.search
            return FoundRecord("post", thing.url, parts[0], *date, parts[1] or "", fields, thing.id, parts[2])
        if SECTION not in self.fields:  # like the page's heading, it is around the row and no part of it
            texts.pop(SECTION, None)
        meant = {it.meaning: name for name, it in reversed(self.fields.items()) if it.meaning and name in texts}
        dated = meant.get("date") or next((name for name, text in texts.items() if date_of(text)), None)
        if self.kind == "row":
            body = " | ".join(text for name, text in texts.items() if not name.endswith("_url") and name != "id")
        else:
            body = texts.get(meant.get("text", ""), "")
        return FoundRecord(
            self.kind,
            thing.url,
            author=texts.get(meant.get("author", "")),
            date=self.date_in(dated, thing.cells[dated], thing.time) if dated else None,
            date_text=date_of(texts[dated]) if dated else None,
            body=body,
            fields=texts | thing.search,
            id=thing.id,
        )


def _number(text: str) -> int | float:
    return int(text) if text.lstrip("-").isdecimal() else float(text)
