"""Tells whether the reading of a PDF's page rests on guesses, since a PDF says only where each word stands.

A line's place is known if the order of drawing agrees with it, and it is prose, a whole cell, or alone on its level.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ajaxspider.attachments.pdf_blocks import LEADING, Block
from ajaxspider.attachments.pdf_lines import Line, are_level, in_lines, is_long, is_under, paragraphs_of, phrases
from ajaxspider.attachments.pdf_tables import clashes

USUAL_GUESSES = 3  # a plain page's running head, number and footnotes take so many
TURNED_LETTERS = 40  # count as one guess; a column's heading has fewer


def is_doubtful(blocks: Sequence[Block], texts: list[Line], html: str) -> bool:
    """Whether it takes many guesses, or one is seen to be wrong. ``texts`` are the page's phrases as it draws them."""
    guesses = _in_paragraphs(blocks) + sum(map(_in_tables, blocks))
    is_wrong = any(clashes(table) for block in blocks for table in block.tables) or _cuts_sentences(texts, html)
    return guesses > USUAL_GUESSES or is_wrong


def _in_paragraphs(blocks: Sequence[Block]) -> int:
    paragraphs = [it for block in blocks for it in paragraphs_of(block.lines)]
    lines = [line for it in paragraphs for line in it]
    short = [line for it in paragraphs if not any(map(is_long, it)) for line in it]
    side_by_side = sum(any(it[0].left > line[-1].right and are_level(line[0], it[0]) for it in short) for line in short)
    reordered = sum(following[0].order < line[0].order for line, following in pairwise(lines))
    turned = sum(len(line[0].text) // TURNED_LETTERS for line in lines if line[0].is_turned)
    return side_by_side + reordered + sum(map(_joins, lines)) + turned


def _in_tables(block: Block) -> int:
    """Without rules, long cells side by side may as well be a page's columns."""
    count = 0
    for table in block.tables:
        count += sum(_joins(line) for cell in table for line in in_lines(cell.words))
        if not block.is_ruled:
            count += sum(it > 1 for it in Counter(it.rows for it in table if it.words and is_long(it.words)).values())
    return count


def _joins(line: Line) -> int:
    """How often it joins texts that both stand apart and are drawn apart."""
    return sum(abs(right[0].order - left[-1].order) > 1 for left, right in pairwise(phrases(line)))


def _cuts_sentences(texts: list[Line], html: str) -> bool:
    """Whether long lines that are drawn as going on in the line below fail to in the result."""
    letters = "".join(re.findall(r"[^\W\d_]", re.sub(r"<su[pb]>.*?</su[pb]>|<[^>]*>|&#?\w+;", "", html)))
    cuts = 0
    for line, rest in pairwise(texts):
        joint = [*line[-2:], *rest[:2]]
        if all(it.text.isalpha() and it.size == rest[0].size for it in joint) and rest[0].text.islower():
            cuts += is_long(line) and is_under(rest, line, LEADING) and "".join(it.text for it in joint) not in letters
    return cuts > 0
