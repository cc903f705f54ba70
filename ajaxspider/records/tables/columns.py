"""Finds which fields of a table's sources are one column: those whose values agree for the same things."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import islice, permutations
from operator import eq

from ajaxspider.records.addresses import page_key
from ajaxspider.records.naming import FIRST, Field
from ajaxspider.records.tables.joining import Group, Sighting
from ajaxspider.records.template import MAX_FIELDS, Cell
from ajaxspider.records.things import Thing
from ajaxspider.records.values import agree, agree_in_words, fuller

SAMPLE = 60  # things for each pair of sources
LEAST_AGREEMENT = 0.8
POST_COLUMNS = ("author", "date", "text", "id", "reply_to")

Member = tuple[int, str]  # a source's number, and its name for the field


@dataclass(eq=False)
class Merged:
    """One column, and where each source has it."""

    name: str
    label: str = ""
    meaning: str = ""
    is_guessed: bool = True  # its name is not the site's
    members: dict[int, str] = field(default_factory=dict)

    def cell_in(self, sightings: list[Sighting]) -> tuple[Member, Thing, Cell] | None:
        """The first that has it. A later one may say the same more fully."""
        best = None
        for number, thing in sightings:
            if not (name := self.members.get(number)) or not (cell := thing.cells.get(name)):
                continue
            if best is None or (agree(best[2].text, cell.text) and fuller(best[2].text, cell.text) != best[2].text):
                best = (number, name), thing, cell
        return best


def merged_columns(group: Group) -> list[Merged]:
    names, both, agreeing = _compared(group)
    columns: list[Merged] = []
    for number, source in sorted(enumerate(group.sources), key=lambda it: it[1].kind == "row"):
        for name in names[number]:
            own = source.fields.get(name.removesuffix("_url") if name not in source.fields else name)
            new = _column(name, own, source.kind == "post")
            scores = {
                it: _likeness(it, new, (number, name), both, agreeing) for it in columns if number not in it.members
            }
            best = max(scores, key=scores.__getitem__, default=None)
            if best is None or not scores[best]:
                columns.append(best := new)
            elif not best.label and (new.label or (best.is_guessed and not new.is_guessed)):
                best.name, best.label, best.is_guessed = new.name, new.label, False
            best.meaning = best.meaning or new.meaning
            best.members[number] = name
    _name_links(columns)
    if group.sources[0].kind == "post":
        return sorted(columns, key=lambda it: (*POST_COLUMNS, it.name).index(it.name))
    has_pages = any(source.kind == "item" for source in group.sources)
    return sorted(columns, key=lambda it: (*FIRST, it.meaning).index(it.meaning)) if has_pages else columns


def _name_links(columns: list[Merged]) -> None:
    """A link keeps the name of its text, to which another source may have given a better one."""
    names = {member: it.name for it in columns for member in it.members.items()}
    for column in columns:
        number, name = next(iter(column.members.items()))
        if name.endswith("_url") and not column.label and (text := names.get((number, name.removesuffix("_url")))):
            column.name = f"{text}_url"


def _column(name: str, own: Field | None, is_of_post: bool) -> Merged:
    if own is None:
        return Merged(name, "" if is_of_post else name, name if name in ("author", "text") else "", is_guessed=False)
    is_link = name != own.name
    label = own.label and name
    return Merged(name, label, "" if is_link else own.meaning, not label and own.name != own.example.key)


def _compared(group: Group) -> tuple[list[list[str]], Counter[tuple[Member, Member]], Counter[tuple[Member, Member]]]:
    """The names that each source fills. For two fields, how many things have both, and in how many they agree."""
    filled: list[Counter[str]] = [Counter() for _ in group.sources]
    both: Counter[tuple[Member, Member]] = Counter()
    agreeing: Counter[tuple[Member, Member]] = Counter()
    pairs: Counter[tuple[int, int]] = Counter()
    titles = {
        (n, name) for n, it in enumerate(group.sources) for name in it.fields if it.fields[name].meaning == "title"
    }
    for sightings in group.sightings.groups():
        for number, thing in sightings:
            link = thing.link or (thing.url if group.sources[number].kind == "item" else "")
            own_page = link and page_key(link)
            is_new = [name for name, cell in thing.cells.items() if not (own_page and _leads_to(name, cell, own_page))]
            is_new = [name for name in is_new if name != group.sources[number].own_link or thing.shares_link]
            filled[number].update(name for name in is_new if name in filled[number] or len(filled[number]) < 10_000)
        for (one, first), (other, second) in permutations(sightings[:6], 2):
            pairs[one, other] += 1
            if one != other and pairs[one, other] <= SAMPLE:
                for name, cell in islice(first.cells.items(), 60):
                    for other_name, other_cell in islice(second.cells.items(), 60):
                        both[pair := ((one, name), (other, other_name))] += 1
                        is_link = name.endswith("_url") or other_name.endswith("_url")
                        test = eq if is_link else agree if titles.isdisjoint(pair) else agree_in_words
                        agreeing[pair] += test(cell.text, other_cell.text)
    names = []
    for source, counts in zip(group.sources, filled, strict=True):
        most = dict(counts.most_common(MAX_FIELDS))
        in_order = [it for name in source.fields for it in (name, f"{name}_url")]
        names.append([name for name in dict.fromkeys([*in_order, *counts]) if name in most])
    return names, both, agreeing


def _leads_to(name: str, cell: Cell, own_page: str) -> bool:
    return name.endswith("_url") and page_key(cell.text) == own_page


def _likeness(
    column: Merged,
    new: Merged,
    member: Member,
    both: Counter[tuple[Member, Member]],
    agreeing: Counter[tuple[Member, Member]],
) -> float:
    """Zero if they are two columns. Each of two labels keeps its column, though their values agree."""
    if column.label and new.label and column.label != new.label:
        return 0
    compared = sum(both[other, member] for other in column.members.items())
    is_named_alike = column.name == new.name or bool(new.meaning and column.meaning == new.meaning)
    if not compared:
        is_telling = new.label or new.meaning or not new.is_guessed or new.name.endswith("_url")
        return 0.5 * bool(is_named_alike and is_telling)
    share = sum(agreeing[other, member] for other in column.members.items()) / compared
    return share + 0.1 * is_named_alike if share >= (0.5 if is_named_alike else LEAST_AGREEMENT) else 0
