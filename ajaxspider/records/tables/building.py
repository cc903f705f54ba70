"""Makes the tables of what was found, under names that last from run to run."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property

from ajaxspider.records.addresses import words_in
from ajaxspider.records.spool import Spool
from ajaxspider.records.tables.edits import Edits
from ajaxspider.records.tables.joining import Group, join
from ajaxspider.records.tables.table import Absences, Table
from ajaxspider.records.things import Source

MAX_NAME = 24  # characters, so that with a number it is still the name of a sheet


class Tables(Mapping[str, Table]):
    """By their names. Each is built when it is first asked for."""

    def __init__(
        self, sources: list[Source], spool: Spool, edits: Edits | None = None, absences: Absences | None = None
    ) -> None:
        self._sources = sources
        self._spool = spool
        self._edits = edits or {}
        self._absences = absences or Absences()
        self._built: dict[str, Table] = {}

    @cached_property
    def _groups(self) -> dict[str, Group]:
        """Of two that would have one name, the first site's keeps it, then the one with pages, then the larger.

        A sidebar's comes after the others.
        """
        hosts = {host: number for number, host in enumerate(dict.fromkeys(it.host for it in self._sources))}
        groups: dict[str, Group] = {}
        copies: Counter[str] = Counter()
        for group in sorted(join(self._sources, self._spool), key=lambda it: _rank(it, hosts)):
            name = base = _name(group)
            while name in groups:
                copies[base] += 1
                name = f"{base}_{copies[base] + 1}"
            groups[name] = group
        return groups

    def unused_edits(self) -> Iterator[str]:
        """Each in words. They may be mistyped, or the site may have changed."""
        for name, edits in self._edits.items():
            if name not in self:
                yield f"there is no table {name!r} to edit; there are {', '.join(self) or 'none'}"
            elif missing := edits.keys() - {column.name for column in self[name].found}:
                yield f"the table {name!r} has no column {', '.join(map(repr, sorted(missing)))} to edit"

    def count(self) -> tuple[int, int]:
        """The rows of the tables that state a total, and the sum of those totals."""
        tables = [self[name] for name, group in self._groups.items() if any(it.stated for it in group.sources)]
        return sum(it.size for it in tables if it.stated), sum(it.stated or 0 for it in tables)

    def __getitem__(self, name: str) -> Table:
        if name not in self._built:
            self._built[name] = Table(name, self._groups[name], self._spool, self._edits.get(name, {}), self._absences)
        return self._built[name]

    def __contains__(self, name: object) -> bool:
        return name in self._groups

    def __iter__(self) -> Iterator[str]:
        return iter(self._groups)

    def __len__(self) -> int:
        return len(self._groups)


def _rank(group: Group, hosts: dict[str, int]) -> tuple[int, bool, bool, bool, int]:
    first = group.sources[0]
    has_pages = any(source.kind == "item" and not source.is_mixed for source in group.sources)
    size = max(it.things.size for it in group.sources)
    return hosts[first.host], first.kind == "post", first.is_in_sidebar, not has_pages, -size


def _name(group: Group) -> str:
    """The last word that the addresses of the things have in common, such as "goods" for /shop/goods/7."""
    first = group.sources[0]
    if first.name or (first.is_mixed and len(group.sources) == 1):
        return first.name or "pages"
    things = [thing for _, thing in group.sightings.sample(50)]
    addresses = [words_in(thing.link or thing.url) for thing in things]
    counts = Counter(word for words in addresses for word in dict.fromkeys(words))
    shared = [word for word, count in counts.items() if count >= 0.8 * len(addresses)]
    if shared:
        return re.sub(r"\W", "", shared[-1])[:MAX_NAME]
    return "items" if first.kind == "item" or any(thing.link for thing in things) else "rows"
