"""Decides which lists and pages show the same things, and gathers what each says of a thing."""

from collections import Counter
from dataclasses import dataclass, field

from ajaxspider.records.addresses import address_shape, has_figure, page_key
from ajaxspider.records.spool import Shelf, Spool
from ajaxspider.records.things import Source, Thing

SAMPLE = 500  # rows of a list, whose pages tell which table it belongs to
MINOR = 0.2  # of a list's pages; a template with no more is one that some of its things have, such as a video's
LEAST_NUMBERED = 10  # addresses with figures, and none without, which show that a list's things are numbered

Sighting = tuple[int, Thing]  # with the number of its source in the group


@dataclass(eq=False)
class Group:
    """What becomes one table."""

    sightings: Shelf[Sighting]  # by the thing's key
    sources: list[Source] = field(default_factory=list)

    def add(self, key: str, source: Source, thing: Thing) -> None:
        if source not in self.sources:
            self.sources.append(source)
        self.sightings.put(key, (self.sources.index(source), thing))


def join(sources: list[Source], spool: Spool) -> list[Group]:
    joining = _Joining(sources, spool)
    for source in sorted(sources, key=lambda it: (it.is_furniture, -it.things.size)):
        if source.kind == "row" and not source.name:
            joining.add_list(source)
    for source in sources:
        if source.kind != "row" or source.name:
            joining.add_rest(source)
    for source in sources:
        if source.kind == "item":
            joining.add_parts(source)
    return [group for group in joining.groups if group.sightings.size]


class _Joining:
    def __init__(self, sources: list[Source], spool: Spool) -> None:
        self._spool = spool
        self._sources = sources
        self.groups: list[Group] = []
        self._of_template: dict[int, Group] = {}
        self._items: Shelf[tuple[int, str]] = spool.shelf()  # the source and the id of each page's subject
        self._placed: Shelf[int] = spool.shelf()  # the group of each thing that has a page
        for number, source in enumerate(sources):
            for thing in source.things if source.kind == "item" else ():
                if not thing.search and not thing.link:
                    self._items.put(page_key(thing.url), (number, thing.id))

    def add_list(self, source: Source) -> None:
        if (group := self._group_for(source)) is None:
            return
        for thing in source.things:
            key = page_key(thing.link) if thing.link else ""
            item = self._items.get(key) if key else None
            placed = self._placed.get(key) if key else None
            if source.is_furniture and key and item is None and placed is None:
                continue
            own = group if placed is None else self.groups[placed]
            if item and placed is None and not self._sources[item[0]].is_mixed:
                own = self._of_template.get(item[0]) or self._new_for(item[0])
            row_key = thing.id if not key or thing.shares_link else key
            if item and row_key not in own.sightings and (page := self._sources[item[0]].things.get(item[1])):
                own.add(row_key, self._sources[item[0]], page)
            own.add(row_key, source, thing)
            if key and placed is None:
                self._placed.put(key, self.groups.index(own))

    def add_rest(self, source: Source) -> None:
        """Posts, a task's records, and the pages that no list leads to."""
        number = self._sources.index(source)
        group = self._of_template.get(number) or self._new_for(number)
        places = {False: self.groups.index(group)}  # by whether a page is a stray
        listed = [thing.link for _, thing in group.sightings.sample(SAMPLE) if thing.link]
        are_numbered = source.kind == "item" and len(listed) >= LEAST_NUMBERED and all(map(has_figure, listed))
        for thing in source.things:
            key = page_key(thing.url) if source.kind == "item" and not thing.search else thing.id
            if key not in self._placed and not self._is_part(source, thing):
                # /orders/import is no order, though it is built like /orders/7.
                is_stray = are_numbered and not has_figure(thing.url)
                if is_stray not in places:
                    places[is_stray] = self.groups.index(self._new())
                self.groups[places[is_stray]].add(key, source, thing)
                if source.kind == "item":
                    self._placed.put(key, places[is_stray])

    def add_parts(self, source: Source) -> None:
        """The pages that tell more of a thing that has its own."""
        for thing in source.things:
            if self._is_part(source, thing) and (placed := self._placed.get(page_key(thing.link))) is not None:
                self.groups[placed].add(page_key(thing.link), source, thing)

    def _is_part(self, source: Source, thing: Thing) -> bool:
        return source.kind == "item" and bool(thing.link) and page_key(thing.link) in self._items

    def _group_for(self, source: Source) -> Group | None:
        """That of the things which most of its rows lead to. None for a menu."""
        links = [thing.link for thing in source.things.sample(SAMPLE) if thing.link]
        placed = Counter(number for link in links if (number := self._placed.get(page_key(link))) is not None)
        targets = [(item[0], link) for link in links if (item := self._items.get(page_key(link)))]
        templates = Counter(number for number, _ in targets if not self._sources[number].is_mixed)
        if 2 * placed.total() > len(links):
            return self.groups[placed.most_common(1)[0][0]]
        if not templates:
            return self._new() if not source.is_furniture or not links else None
        main = templates.most_common(1)[0][0]
        group = self._of_template.get(main) or self._new_for(main)
        shapes = {address_shape(link) for number, link in targets if number == main}
        for number, link in targets:
            is_minor = max(templates[number], self._sources[number].things.size) <= MINOR * len(targets)
            if number in templates and (is_minor or address_shape(link) in shapes):
                self._of_template.setdefault(number, group)
        return group

    def _new(self) -> Group:
        self.groups.append(Group(self._spool.shelf()))
        return self.groups[-1]

    def _new_for(self, template: int) -> Group:
        self._of_template[template] = self._new()
        return self._of_template[template]
