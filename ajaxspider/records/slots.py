"""Lays alike blocks over each other, so that what the template put in one place can be compared across them."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache

from ajaxspider.page.elements import Element
from ajaxspider.page.text import BLOCK_TAGS
from ajaxspider.records.markup import own_text
from ajaxspider.records.repeats import Block

MAX_DEPTH = 24
MAX_CHILDREN = 40  # of one element; a template has fewer, and prose is known by its beginning
ROOT = "*"
VARYING = "?"  # stands for classes that few of the blocks have

Step = tuple[str, int]  # a tag with its classes, and the number of alike siblings before it
Path = tuple[Step, ...]


class Slot:
    """One place in the template, and the element that each block has there, by the block's number."""

    def __init__(self, parent: "Slot | None" = None, step: Step = ("", 0)) -> None:
        self.parent = parent
        self.path: Path = (*parent.path, step) if parent else ()
        self.name = step[0]
        self.tag = self.name.partition(".")[0]
        self.children: dict[Step, Slot] = {}
        self.elements: dict[int, Element] = {}
        self.texts: dict[int, str] = {}  # each element's own text, if it has any

    @property
    def example(self) -> Element:
        return next(iter(self.elements.values()))

    @property
    def line(self) -> "Slot":
        """This slot, or the nearest around it that makes a line."""
        slot = self
        while slot.tag not in BLOCK_TAGS and slot.parent and slot.parent.path:
            slot = slot.parent
        return slot

    def walk(self) -> Iterator["Slot"]:
        """This slot and all in it, in reading order."""
        stack = [self]
        while stack:
            yield (slot := stack.pop())
            stack.extend(reversed(slot.children.values()))

    def holds(self, other: "Slot | None") -> bool:
        return other is not None and other.path[: len(self.path)] == self.path


class Overlay:
    """The slots of a list of blocks. A block that is nested in another, as a reply is, is no part of it."""

    def __init__(self, blocks: list[Block], roots: Container[Element] = ()) -> None:
        self.blocks = blocks
        self.size = len(blocks)
        self.classes = _common_classes(blocks)
        self.top = Slot()
        for number, block in enumerate(blocks):
            self._add(number, block, roots)
        self.slots = list(self.top.walk())[1:]

    def share(self, slot: Slot) -> float:
        """The part of the blocks that have this slot."""
        return len(slot.elements) / self.size

    def regularity(self, without: Slot) -> float:
        """From 0 to 1: how alike the blocks are, apart from what is in one slot."""
        if self.size == 1:
            return 1
        counts = [
            len(slot.elements) for slot in self.slots if slot is without or not (without.path and without.holds(slot))
        ]
        return sum(count * (count - 1) for count in counts) / (sum(counts) * (self.size - 1))

    def _add(self, number: int, block: Block, roots: Container[Element]) -> None:
        stack = [(self.top, step, element) for step, element in steps(block.elements, self.classes, block.root)][::-1]
        while stack:
            parent, step, element = stack.pop()
            if (slot := parent.children.get(step)) is None:
                slot = parent.children[step] = Slot(parent, step)
            slot.elements[number] = element
            if text := own_text(element):
                slot.texts[number] = text
            if len(element) and len(slot.path) < MAX_DEPTH:
                inner = [child for child in element[:MAX_CHILDREN] if child not in roots and child.tag != "br"]
                stack += [(slot, step, child) for step, child in steps(inner, self.classes)][::-1]


def _common_classes(blocks: list[Block]) -> frozenset[str]:
    """The classes that belong to the template. Others tell one block's id or state."""
    counts: Counter[str] = Counter()
    for block in blocks:
        names = [element.get("class", "") for top in block.elements for element in top.iter()]
        counts.update(set(" ".join(names).split()))
    return frozenset(name for name, count in counts.items() if count >= 0.8 * len(blocks))


def steps(siblings: Iterable[Element], classes: frozenset[str], root: Element = None) -> Iterator[tuple[Step, Element]]:
    counts: dict[str, int] = {}
    for element in siblings:
        name = ROOT if element is root else step_name(element, classes)
        counts[name] = number = counts.get(name, -1) + 1
        yield (name, number), element


def step_name(element: Element, classes: frozenset[str]) -> str:
    names = element.get("class")
    return _step_name(element.tag, names, classes) if names else str(element.tag)


@lru_cache(maxsize=4096)
def _step_name(tag: str, names: str, classes: frozenset[str]) -> str:
    return f"{tag}.{'.'.join([name for name in names.split() if name in classes]) or VARYING}"


class Places:
    """Finds the element that one block has in a slot."""

    def __init__(self, block: Block, classes: frozenset[str], roots: Container[Element]) -> None:
        self.block = block
        self._classes = classes
        self._roots = roots
        self._found: dict[Path, Element | None] = {
            (step,): it for step, it in steps(block.elements, classes, block.root)
        }

    def at(self, path: Path) -> Element | None:
        if len(path) > 1 and path not in self._found:
            parent = self.at(path[:-1])
            self._found[path] = None if parent is None else self._child(parent, *path[-1])
        return self._found.get(path)

    def _child(self, parent: Element, name: str, number: int) -> Element | None:
        for child in parent:
            if step_name(child, self._classes) == name and child not in self._roots:
                if not number:
                    return child
                number -= 1
        return None

    def near(self, path: Path) -> Element | None:
        """Also looks for the slot's classes elsewhere in the block, as a first post may be wrapped otherwise."""
        if (found := self.at(path)) is not None or not path or "." not in (name := path[-1][0]) or VARYING in name:
            return found
        wanted = set(name.split(".")[1:])
        stack = self.block.elements[::-1]
        while stack:
            element = stack.pop()
            if wanted.issubset(element.get("class", "").split()):
                return element
            stack += [child for child in reversed(element) if child not in self._roots]
        return None
