"""Compares a sorted or filtered view of a page with the views of it that came before."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from cachetools import LRUCache

from ajaxspider.site.addresses import Address, tokens

MAX_CHARACTERS = 4_000_000
MAX_PATH_CHARACTERS = 400_000
CELL_BORDER = " | "


class Views:
    """The text that each path has shown, under whatever parameters. What it has forgotten seems new."""

    def __init__(self) -> None:
        self._texts: LRUCache[str, str] = LRUCache(MAX_CHARACTERS, getsizeof=len)

    def __len__(self) -> int:
        return int(self._texts.currsize) // 40  # in lines, roughly

    def add(self, address: Address, lines: Sequence[str]) -> None:
        if earlier := self._texts.get(address.page):
            lines = list(dict.fromkeys([*earlier.split("\n"), *lines]))
        if len(text := "\n".join(lines)) <= MAX_PATH_CHARACTERS:
            self._texts[address.page] = text

    def words(self, address: Address) -> set[str]:
        return set(tokens(self._texts.get(address.page, "")))

    def shown(self, address: Address, lines: Iterable[str]) -> set[str]:
        """Those that an earlier view had, perhaps as a row with more columns, or in another format."""
        if address.format and not address.is_table:
            known = self.words(address)
            return {line for line in lines if known.issuperset(tokens(line))}
        earlier = set(self._texts.get(address.page, "").split("\n"))
        rows: defaultdict[str, list[set[str]]] = defaultdict(list)  # by each of their cells
        for cells in (set(line.split(CELL_BORDER)) for line in earlier if CELL_BORDER in line):
            for cell in cells:
                rows[cell].append(cells)

        def is_part_of_a_row(cells: list[str]) -> bool:
            return any(row.issuperset(cells) for row in min((rows.get(cell, ()) for cell in cells), key=len))

        return {line for line in lines if line in earlier or is_part_of_a_row(line.split(CELL_BORDER))}
