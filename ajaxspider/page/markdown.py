"""A page's text as Markdown.

A state's text holds only the lines that were new in it, and its markup the whole page. So each line is looked up in
the markup, and the block that shows it is written. A line that is not found there is written as plain text.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate

from ajaxspider.page.blocks import Block, Container, blocks_of
from ajaxspider.page.elements import page_tree
from ajaxspider.page.exploration import State
from ajaxspider.page.markdown_text import escaped
from ajaxspider.page.text import squeeze


@dataclass(slots=True)
class PlacedLine:
    """A line of a page's text, and the blocks that show it. An image or a drawn formula is a line with no text."""

    state: int
    text: str
    blocks: list[Block] = field(default_factory=list)


def to_markdown(states: Iterable[State]) -> str:
    states = list(states)
    return written(placed_lines({state.index: state.text for state in states}, states))


def blocks_in(state: State) -> list[Block]:
    return blocks_of(page_tree(state.html), state.url)


def placed_lines(
    texts: Mapping[int, str], markups: Iterable[State], read: Callable[[State], list[Block]] = blocks_in
) -> list[PlacedLine]:
    """``texts`` are by state index. Several ``markups`` may have one index: the first that has a line places it."""
    lines = {index: [PlacedLine(index, line) for line in text.split("\n")] for index, text in texts.items() if text}
    images: set[str] = set()
    for state in markups:
        if any(not line.blocks and line.text.strip() for line in lines.get(state.index, ())):
            lines[state.index] = _Finder(read(state)).place(lines[state.index], images)
    return [line for of_state in lines.values() for line in of_state]


class _Finder:
    """Finds lines among the blocks of one state. Styles may have joined blocks into a line, or split one."""

    def __init__(self, blocks: list[Block]) -> None:
        self._images = [(number, block) for number, block in enumerate(blocks) if not squeeze(block.text)]
        self._blocks = blocks
        keys = [squeeze(block.text) for block in blocks]
        self._text = "".join(keys)
        self._starts = [0, *accumulate(map(len, keys))]
        self._whole: dict[str, list[int]] = defaultdict(list)  # where each block starts, by its text
        for key, start in zip(keys, self._starts, strict=False):
            self._whole[key].append(start)

    def place(self, lines: list[PlacedLine], seen_images: set[str]) -> list[PlacedLine]:
        images = [pair for pair in reversed(self._images) if pair[1].markdown not in seen_images]
        seen_images.update(block.markdown for _, block in images)
        placed, cursor, state = [], 0, lines[0].state
        for line in lines:
            key = squeeze(line.text)
            if key and not line.blocks and (start := self._find(key, cursor)) >= 0:
                cursor = start + len(key)
                first, end = bisect_right(self._starts, start) - 1, bisect_left(self._starts, cursor)
                line.blocks = [block for block in self._blocks[first:end] if squeeze(block.text)]
                while images and images[-1][0] < first:
                    placed.append(PlacedLine(state, "", [images.pop()[1]]))
            placed.append(line)
        return placed + [PlacedLine(state, "", [block]) for _, block in reversed(images)]

    def _find(self, key: str, cursor: int) -> int:
        is_inside_block = self._starts[bisect_left(self._starts, cursor)] != cursor
        if is_inside_block and self._text.startswith(key, cursor):
            return cursor
        whole = self._whole.get(key, [])
        if (later := bisect_left(whole, cursor)) < len(whole):
            return whole[later]
        found = self._text.find(key, cursor)
        return found if found >= 0 else whole[0] if whole else self._text.find(key)


def written(lines: Iterable[PlacedLine]) -> str:
    return joined(blocks_once(lines))


def joined(blocks: Iterable[Block]) -> str:
    parts: list[str] = []
    previous: Block | None = None
    opened: set[Container] = set()
    for block in blocks:
        markdown, joint = block.markdown, _joint(previous, block)
        if block.kind == "header":
            if previous and previous.kind == "header" and previous.header == block.header:
                continue  # a header of several rows is written as one
            markdown = block.header
        elif block.kind == "row" and joint != "\n":
            markdown = f"{block.header}\n{markdown}"
        first = "".join(_indent(each) if each in opened else each.marker for each in block.containers)
        rest = "".join(map(_indent, block.containers))
        if joint == "\n\n" and previous:
            shared = (each for each in block.containers if each in previous.containers)
            joint = "\n" if _is_tight(previous, block, opened) else f"\n{''.join(map(_indent, shared)).rstrip()}\n"
        opened.update(block.containers)
        parts += [joint, first, markdown.replace("\n", f"\n{rest}")]
        previous = block
    return "".join(parts)


def blocks_once(lines: Iterable[PlacedLine]) -> Iterator[Block]:
    given: set[Block] = set()
    for line in lines:
        if not line.blocks and squeeze(line.text):
            yield Block("text", escaped(line.text), line.text, line.text, paragraph=-1)
        for block in line.blocks:
            if block.markdown and block not in given:
                given.add(block)
                yield block


def _is_tight(previous: Block, block: Block, opened: set[Container]) -> bool:
    """Whether a list's item may follow the line before it at once. Only a list from 1 can interrupt a paragraph."""
    new = [each for each in block.containers if each not in opened]
    if not (new and previous.containers) or previous.kind != "text":
        return False
    if "> " in (new[-1].marker, previous.containers[0].marker):
        return False
    return len(block.containers) - len(new) < len(previous.containers) or new[0].marker in ("- ", "1. ")


def _joint(previous: Block | None, block: Block) -> str:
    if previous is None:
        return ""
    if block.paragraph and block.paragraph == previous.paragraph:
        return "  \n"
    is_same_table = previous.header == block.header and previous.containers == block.containers
    return "\n" if block.kind == "row" and is_same_table else "\n\n"


def _indent(container: Container) -> str:
    return container.marker if container.marker == "> " else " " * len(container.marker)
