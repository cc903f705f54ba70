"""Cuts a page's Markdown into pieces for a search index: by its headings, and within a long section by its blocks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ajaxspider.page.blocks import Block
from ajaxspider.page.markdown import joined
from ajaxspider.page.markdown_text import BLOCK_MARKUP

SIZE = 2000  # characters

# A cut within one of these would break its markup.
_WHOLE = re.compile(
    r"\\.|!?\[(?:\\.|[^\[\]\\]|\[(?:\\.|[^\]\\])*+\]\([^)]*+\))*+\]\([^)]*+\)|(`++).+?\1|(\$\$?)(?:\\.|[^$\\])++\2|~~.+?~~|.",
    re.DOTALL,
)
_SENTENCE_ENDS = frozenset("。！？；")


class Chunk(NamedTuple):
    headings: list[str]  # outermost first
    text: str


def chunks_of(blocks: Iterable[Block], size: int = SIZE) -> Iterator[Chunk]:
    """A block of code, a table's row, a link and a formula are never cut, so only they make a chunk longer."""
    path: list[Block] = []
    run: list[Block] = []
    length = 0
    for whole in blocks:
        is_open = bool(run) and not all(it.level for it in run)
        if whole.level:
            if is_open or (run and run[-1].level >= whole.level):
                yield _chunk(path, run)
                run, length = [], 0
            path = [*(it for it in path if it.level < whole.level), whole]
        for block in _parts(whole, size - _margin(whole) - (0 if is_open else min(length, size // 2))):
            cost = _cost(block, run[-1] if run else None)
            # What is too long for any chunk stays under its heading.
            if run and length + cost > size and (cost <= size or not all(it.level for it in run)):
                yield _chunk(path, run)
                run, length, cost = [], 0, _cost(block, None)
            run.append(block)
            length += cost
    if run:
        yield _chunk(path, run)


def _chunk(path: list[Block], run: list[Block]) -> Chunk:
    return Chunk([heading.plain for heading in path], joined(run))


def _margin(block: Block) -> int:
    """At most, what stands between a block and the one before it."""
    return 3 + 2 * sum(len(it.marker) for it in block.containers)


def _cost(block: Block, previous: Block | None) -> int:
    """A table that goes on in another chunk has its header again."""
    goes_on = previous is not None and previous.header == block.header and previous.containers == block.containers
    text = ("" if goes_on else block.header + "\n") + block.markdown * (block.kind != "header")
    return len(text) + _margin(block) + text.count("\n") * sum(len(it.marker) for it in block.containers)


def _parts(block: Block, size: int) -> Iterator[Block]:
    """A long paragraph is cut after a sentence, or else after a word."""
    text = block.markdown
    if block.kind != "text" or len(text) < size:
        yield block
        return
    start = sentence = word = 0
    for found in _WHOLE.finditer(text):
        if found.end() - start >= size - 2 and found.start() > start:
            end = next(it for it in (sentence, word, found.start()) if it > start)
            yield _part(block, text[start:end])
            start = end
        if found[0] in _SENTENCE_ENDS or (found[0] == " " and text[found.start() - 1] in ".!?"):
            sentence = found.end()
        elif found[0] == " ":
            word = found.end()
    yield _part(block, text[start:])


def _part(block: Block, text: str) -> Block:
    """What is harmless within a line may be markup at its start."""
    return replace(block, markdown=BLOCK_MARKUP.sub(r"\g<0>\\", text.strip()), paragraph=0)
