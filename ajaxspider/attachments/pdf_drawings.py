"""What the shapes on a PDF's page say about its words: which are struck out, and which label a chart or diagram."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import inf
from statistics import median

from liteparse.types import DocumentAnnotation

from ajaxspider.attachments.pdf_letters import Word, is_at_middle
from ajaxspider.attachments.pdf_lines import drawn_lines, is_long, phrases
from ajaxspider.attachments.pdf_picture import Picture
from ajaxspider.attachments.pdf_rules import NEAR, Stroke

LEAST_LABELS = 5
LEAST_BARS = 4
ARROWS_HEAD = 40  # points across and down together, at most
MAX_SHAPES = 2000
# Lengths are in sizes of the type.
LARGEST_ICON = 2.5  # such as a bullet or a tick
TO_LABEL = 2.5  # from its shape, at most


def strikes_of(
    words: list[Word], strokes: Sequence[Stroke], notes: Sequence[DocumentAnnotation], picture: Picture
) -> list[Stroke]:
    """The lines through words. A rule that merely crosses a text also runs where there is none."""
    boxes = (box for it in notes if it.subtype.lower() == "strikeout" for box in it.quadpoint_rects)
    found = [Stroke(it.x, it.x + it.width, it.y + it.height / 2, it.y + it.height / 2) for it in boxes]
    levels: defaultdict[int, list[Word]] = defaultdict(list)
    for word in words:
        for level in range(int(word.baseline - word.size / 2), int(word.baseline) + 1) if word.size < 200 else ():
            levels[level].append(word)
    for line in strokes:
        if line.height < NEAR < line.width and line.shape in ("line", "filled"):
            crossed = [it for it in levels[int(line.y)] if is_at_middle(line.y, it) and line.meets(it, 0)]
            ends = (any(it.left - it.size < x < it.right + it.size for it in crossed) for x in (line.left, line.right))
            if all(ends) and 2 * sum(it.right - it.left for it in crossed) > line.width and picture.shows(line):
                found.append(line)
    return found


def with_underscores(words: list[Word], strokes: Sequence[Stroke]) -> list[Word]:
    """TeX draws an underscore as a short rule."""
    level = [it for it in strokes if it.height < 1 and it.shape != "side"][:MAX_SHAPES]
    if not (rules := [it for it in level if 1 < it.width < 9]):
        return words
    joined = words[:1]
    for before, word in pairwise(words):
        is_near = word.baseline == before.baseline and 0 < word.left - before.right < 0.8 * word.size
        between = (it for it in rules if before.right < it.x < word.left and it.width < 0.8 * word.size)
        rule = next((it for it in between if abs(it.y - word.baseline) < 1), None) if is_near else None
        # An underline, or a row of dots, goes on under the words.
        if (
            rule
            and 2 * rule.width > word.left - before.right
            and sum(rule.meets(it, word.size / 3) for it in level) == 1
        ):
            joined[-1] = replace(joined[-1], text=f"{joined[-1].text}_{word.text}", right=word.right)
        else:
            joined.append(replace(word, order=len(joined)))
    return joined


def has_fraction(words: list[Word], strokes: Sequence[Stroke]) -> bool:
    """Whether a line is just as long as the texts close above and below it, and stands in a line of text."""
    for bar in [it for it in strokes if it.height < 1.5 < it.width < 300 and it.shape != "side"][:MAX_SHAPES]:
        near = [it for it in words if abs(it.y - bar.y) < 1.2 * it.size and bar.meets(it, it.size)]
        inside = [it for it in near if bar.left < it.right and it.left < bar.right]
        if {it.y < bar.y for it in inside} == {True, False} and any(is_at_middle(bar.y, it) for it in near):
            left, right = min(it.left for it in inside), max(it.right for it in inside)
            if max(abs(left - bar.left), abs(right - bar.right)) < inside[0].size / 3:
                return True
    return False


def labels_in_figures(words: list[Word], strokes: Sequence[Stroke]) -> set[Word]:
    """The short texts in and around curves, slanting lines, arrows and bars, unless they are few or among prose."""
    size = median(word.size for word in words) if words else 0
    shapes = [it for it in strokes if it.shape in ("slanting", "tip")][:MAX_SHAPES]
    shapes += [*(arrows := list(_arrows(strokes))), *_bars(words, strokes)]
    figures = [it for it in _merged(shapes, NEAR) if max(it.right - it.left, it.bottom - it.top) > LARGEST_ICON * size]
    texts = [phrase for line in drawn_lines(words) for phrase in phrases(line, 1)] if figures else []
    labels: set[Word] = set()
    for figure in _merged(figures + arrows, 2 * TO_LABEL * size):
        near = [text for text in texts if any(figure.meets(word, TO_LABEL * size) for word in text)]
        short = [text for text in near if not is_long(text)]
        parts = [it.shape for it in shapes if figure.meets(it, 1)]
        is_drawing = len(parts) > 2 or "slanting" in parts  # and not a line across a table's cell
        if is_drawing and len(short) >= max(LEAST_LABELS, 0.7 * len(near)):
            labels.update(word for text in short if any(figure.meets(it, size) for it in text) for word in text)
    return labels


def _merged(shapes: list[Stroke], gap: float) -> list[Stroke]:
    groups: list[Stroke] = []
    for shape in shapes:
        while met := [it for it in groups if shape.meets(it, gap)]:
            groups = [it for it in groups if it not in met]
            lefts, rights, tops, bottoms, _ = zip(shape, *met, strict=True)
            shape = Stroke(min(lefts), max(rights), min(tops), max(bottoms))
        groups.append(shape)
    return groups


def _arrows(strokes: Sequence[Stroke]) -> Iterator[Stroke]:
    """The straight lines that end in the middle of a small head."""
    for tip in [it for it in strokes if it.shape in ("slanting", "tip") and it.width + it.height < ARROWS_HEAD][:100]:
        for line in strokes:
            is_across = max(abs(line.top - tip.y), abs(line.bottom - tip.y)) < 1
            is_down = max(abs(line.left - tip.x), abs(line.right - tip.x)) < 1
            if (is_across or is_down) and tip.meets(line, 1):
                yield line


def _bars(words: list[Word], strokes: Sequence[Stroke]) -> Iterator[Stroke]:
    """Filled boxes of one thickness and several lengths on one base. Those under words are a table's or a marker's."""
    rows: defaultdict[tuple[str, int, int], list[Stroke]] = defaultdict(list)
    for box in [it for it in strokes if it.shape == "filled" and min(it.width, it.height) > NEAR][:MAX_SHAPES]:
        rows["across", round(box.left), round(box.height)].append(box)
        rows["up", round(box.bottom), round(box.width)].append(box)
    for bars in rows.values():
        if len({round((it.width + it.height) / 2) for it in bars}) >= LEAST_BARS:
            under_text = [it for it in bars if any(it.meets(word, -1) and word.text[0].isalpha() for word in words)]
            yield from (it._replace(shape="slanting") for it in _merged(bars, inf) if 2 * len(under_text) < len(bars))
