"""A row as one state shows it, and the naming of its columns."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from ajaxspider.page.elements import Element
from ajaxspider.records.data import Object, scalars
from ajaxspider.records.markup import flat_text, is_button

DETAILS = "details"  # the field for what a row's dialog or fold shows


@dataclass(eq=False)
class Row:
    """A row of a table or an item of a list."""

    fields: dict[str, str]
    elements: list[Element] = field(default_factory=list)
    cells: dict[str, Element] = field(default_factory=dict)  # where each field was read


@dataclass(eq=False)
class Column:
    """One field of all the rows of a list, by each row's number."""

    header: str = ""
    guess: str = ""  # a name for when neither a header nor the data gives one
    texts: dict[int, str] = field(default_factory=dict)
    links: dict[int, str] = field(default_factory=dict)
    cells: dict[int, Element] = field(default_factory=dict)
    anchors: dict[int, Element] = field(default_factory=dict)


class Keys:
    """Tells under which key of the page's JSON the texts of a column stand."""

    def __init__(self, lists: list[list[Object]]) -> None:
        self._lists = lists

    @cached_property
    def _by_value(self) -> dict[str, dict[str, None]]:
        keys: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for objects in self._lists:
            for entry in objects:
                for key, value in scalars(entry):
                    keys[" ".join(str(value).split())][key] = None
        return keys

    def of(self, texts: Iterable[str]) -> str:
        texts = list(texts)
        counts = Counter(key for text in texts for key in self._by_value.get(text, ()))
        key, count = counts.most_common(1)[0] if counts else ("", 0)
        return key if 2 * count > len(texts) else ""


def make_rows(columns: list[Column], elements: list[list[Element]], keys: Keys) -> list[Row]:
    rows = [Row({}, own) for own in elements]
    taken: Counter[str] = Counter()
    for column in columns:
        if not column.texts and not column.links:
            continue
        name = column.header or keys.of(column.texts.values()) or column.guess
        taken[name] += 1
        name += f"_{taken[name]}" if taken[name] > 1 else ""
        for number, text in column.texts.items():
            rows[number].fields[name] = text
        for number, link in column.links.items():
            rows[number].fields[f"{name}_url"] = link
        for number in column.cells.keys() & column.texts.keys():
            rows[number].cells[name] = column.cells[number]
        for number in column.anchors.keys() & column.links.keys():
            rows[number].cells[f"{name}_url"] = column.anchors[number]
    return [row for row in rows if row.fields]


def buttons_among(elements: Iterable[Element], rows: int) -> set[Element]:
    """The controls that the rows share, such as "Details". One with a label of its own may be the row's title."""
    labels = {it: flat_text(it) for top in elements for it in top.iter() if is_button(it)}
    counts = Counter(labels.values())
    are_titles = sum(count == 1 for count in counts.values()) > rows / 2
    return {
        it for it, label in labels.items() if counts[label] > 1 or not are_titles or (rows, it.tag) == (1, "button")
    }
