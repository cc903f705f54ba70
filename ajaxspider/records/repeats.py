"""Finds the blocks that a page repeats around its dates. Each list of them may be a thread of posts."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from ajaxspider.page.elements import Element
from ajaxspider.page.text import BLOCK_TAGS
from ajaxspider.records.dates import find_date
from ajaxspider.records.markup import FIGURES, block_of, own_text
from ajaxspider.records.prose import has_blocks

MAX_LEVELS = 14  # between a date and the edge of its post
MAX_SOURCE = 500  # characters of a text that may be a date, with the indentation around it
MAX_BESIDE = 60  # characters around a date, such as a name
MAX_SIBLINGS = 6  # that make one post together


@dataclass(eq=False)
class Block:
    """The elements of what may be one post: most often one, but a table may give a post several rows."""

    root: Element  # the one that holds the date
    elements: list[Element]


def date_in(element: Element) -> str | None:
    """The date that the element's own text gives, as written. One in the middle of a paragraph is not meant."""
    for text in (element.text, *(child.tail for child in element)):
        if text and len(text) < MAX_SOURCE and (found := _date_in(text)):
            is_paragraph = len(element) > 0 and len(own_text(element)) > len(found) + MAX_BESIDE
            return None if is_paragraph and element.find("br") is None and not has_blocks(element) else found
    return None


@lru_cache(maxsize=16384)
def _date_in(source: str) -> str | None:
    """Most texts of a page stand on the site's other pages too."""
    text = " ".join(source.split())
    return found if (found := find_date(text)) and len(text) - len(found) <= MAX_BESIDE else None


def is_dated(element: Element) -> bool:
    return element.get("datetime") is not None or date_in(element) is not None


def dated_elements(root: Element) -> list[Element]:
    return [element for element in root.iter() if is_dated(element)]


def repeated_blocks(marks: list[Element]) -> Iterator[list[Block]]:
    """Each way to cut the page so that alike marks fall into blocks of their own. Most of them are not threads."""
    seen = set()
    for lines in _alike(list(dict.fromkeys(map(block_of, marks)))):
        for roots in _levels(lines):
            if (key := tuple(roots)) not in seen:
                seen.add(key)
                yield with_siblings(roots)


def _alike(lines: list[Element]) -> list[tuple[Element, ...]]:
    """Grouped by class, which holds at any depth of replies, and by place, which needs no classes."""
    groups: defaultdict[Hashable, list[Element]] = defaultdict(list)
    for line in lines:
        chain = [line, *line.iterancestors()]
        named = next((level for level, above in enumerate(chain[:4]) if above.get("class")), 2)
        groups["class", *map(shape_of, chain[: named + 1])].append(line)
        tags = tuple(above.tag for above in chain)
        groups["path", tags, shape_of(line)].append(line)
        if len(chain) > 1 and len(chain[1]) <= 12:
            groups["place", tags, chain[1].index(line)].append(line)
    return list(dict.fromkeys(tuple(group) for group in groups.values() if len(group) > 1))


def shape_of(element: Element) -> str:
    """Its tag and its first class. Later classes and figures mostly tell a state, such as even or unread."""
    return f"{element.tag}.{FIGURES.sub('', element.get('class', '').strip().partition(' ')[0])}"


def _levels(lines: tuple[Element, ...]) -> Iterator[list[Element]]:
    """Climbs from all lines in step, and gives each level above which some of them would meet or differ."""
    level = list(lines)
    for _ in range(MAX_LEVELS):
        parents = [element.getparent() for element in level]
        above = list(dict.fromkeys(parent for parent in parents if parent is not None))
        is_mixed = len({parent.tag for parent in above}) > 1 or len(set(map(shape_of, above))) > len(
            set(map(shape_of, level))
        )
        if len(above) < len(level) or is_mixed:
            tag, count = Counter(element.tag for element in level).most_common(1)[0]
            if count > 1:
                yield [element for element in level if element.tag == tag]
        if len(above) < max(2, len(lines) / 3):
            return
        level = above


def with_siblings(roots: list[Element]) -> list[Block]:
    """Gives each root the siblings that lie between it and the next."""
    known = set(roots)
    gaps = [_run(one, known) for one, other in pairwise(roots) if one.getparent() is other.getparent()]
    if not gaps or 2 * sum(map(bool, gaps)) <= len(gaps):
        return [Block(root, [root]) for root in roots]
    size = max(map(len, gaps))
    before = [_run(root, known, preceding=True) for root in roots]
    # What stands before every root, the first too, opens its block. The rest closes the block before.
    leading = 0
    while leading < size and all(len(run) > leading for run in before):
        if Counter(_outline(run[leading]) for run in before)[_outline(before[0][leading])] < 0.8 * len(roots):
            break
        leading += 1
    taken = known.union(*[run[:leading] for run in before])
    return [
        Block(root, [*reversed(run[:leading]), root, *_run(root, taken)[: size - leading]])
        for root, run in zip(roots, before, strict=True)
    ]


def _run(start: Element, ends: set[Element], preceding: bool = False) -> list[Element]:
    run: list[Element] = []
    for sibling in start.itersiblings(preceding=preceding):
        if sibling in ends or len(run) == MAX_SIBLINGS:
            break
        run.append(sibling)
    return run


def _outline(element: Element) -> tuple[str, ...]:
    return (shape_of(element), *map(shape_of, element[:3] if element.tag == "tr" else ()))


def wrap_bare_text(dates: list[Element]) -> None:
    """Where datelines stand between bare text, each run of that gets an element, so that it can be a post's body."""
    lines = [line for line in dict.fromkeys(map(block_of, dates)) if line.tag == "p"]
    for parent in dict.fromkeys(line.getparent() for line in lines):
        if parent is None or not any((child.tail or "").strip() for child in parent if child.tag in BLOCK_TAGS):
            continue
        run = None
        for child in list(parent):
            if child.tag in BLOCK_TAGS:
                run = None
                if (child.tail or "").strip():
                    run = parent.makeelement("div")
                    run.text, child.tail = child.tail, None
                    child.addnext(run)
            elif run is not None:
                run.append(child)
