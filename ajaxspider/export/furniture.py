"""Leaves a site's menus, footers and hidden interface text out of its pages."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ajaxspider.page.markdown import PlacedLine
from ajaxspider.site.repeats import Repeats

EDGE = ""  # the neighbour of a page's first and last lines
SECTION_PAGES = 5  # a short line on this many pages may be the menu of a section
SHORT = 80  # characters
SAME_NEIGHBOUR = 0.6  # shares of pages
NEARLY_ALL = 0.8


class Furniture:
    """Counts the lines of one site's pages, and then sifts each page.

    Being repeated is not enough, since so are the names of a forum's regulars. Furniture also keeps its neighbours, or
    is marked up as such. Whatever is not marked up stays on the first page that has it, in case it was content.
    """

    def __init__(self) -> None:
        self._lines, self._neighbours, self._singles = Repeats(), Repeats(), Repeats()
        self._given: set[str] = set()

    def count(self, lines: Sequence[str]) -> None:
        name = str(hash(tuple(lines)))  # so that one page under many URLs counts once
        self._lines.add_page(name, [EDGE, *lines])
        self._neighbours.add_page(name, _pairs(lines))
        self._singles.add_page(name, [line for line, copies in Counter(lines).items() if copies == 1])

    def main(self, lines: list[PlacedLine], title: str) -> list[PlacedLine]:
        texts = [line.text for line in lines if line.text.strip()]
        fixed = {line for pair in _pairs(texts) if self._go_together(pair) for line in pair.split("\n")}
        repeated = {id(line) for line in lines if self._is_furniture(line, title, fixed)}
        kept = [line for line in lines if not self._is_interface(line)]
        kept = [line for line in kept if id(line) not in repeated or _name_of(line) not in self._given]
        self._given.update(_name_of(line) for line in lines if id(line) in repeated)
        return kept

    def _is_interface(self, line: PlacedLine) -> bool:
        uses = {block.use for block in line.blocks}
        if uses == {"navigation"}:
            return line.is_image or self._lines.pages_with(line.text) > 1 or line.blocks[0].markdown.startswith("[")
        return uses == {"hidden"} or (uses == {"control"} and self._lines.is_repeated(line.text))

    def _is_furniture(self, line: PlacedLine, title: str, fixed: set[str]) -> bool:
        if line.is_image:
            return True  # so a logo stays once
        kinds, text = {block.kind for block in line.blocks}, line.text
        if kinds & {"code", "header"} or not text.strip():
            return False
        pages = self._lines.pages_with(text)
        if not self._lines.is_repeated(text):
            return text in fixed and pages >= SECTION_PAGES and len(text) < SHORT and text not in title
        is_once_everywhere = self._singles.pages_with(text) >= NEARLY_ALL * self._lines.pages_with(EDGE)
        return text in fixed or (is_once_everywhere and not kinds & {"heading", "row"})

    def _go_together(self, pair: str) -> bool:
        most = max(self._lines.pages_with(line) for line in pair.split("\n") if line != EDGE)
        return self._neighbours.pages_with(pair) >= max(2, SAME_NEIGHBOUR * most)


def _pairs(lines: Sequence[str]) -> Iterator[str]:
    """Neighbours that the page has equally often. Each comment ends in "Reply", but only some begin with one name."""
    copies = Counter([EDGE, *lines])
    for first, second in pairwise([EDGE, *lines, EDGE]) if lines else ():
        if copies[first] == copies[second] or EDGE in (first, second):
            yield f"{first}\n{second}"


def _name_of(line: PlacedLine) -> str:
    return line.blocks[0].markdown if line.is_image else line.text
