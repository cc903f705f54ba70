"""The signs that a PDF's page draws as shapes and not as type. Bullets are read, and the others are admitted."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ajaxspider.attachments.pdf_forms import beside
from ajaxspider.attachments.pdf_letters import Word
from ajaxspider.attachments.pdf_lines import drawn_lines
from ajaxspider.attachments.pdf_picture import Picture
from ajaxspider.attachments.pdf_rules import Stroke

LEAST_LETTERS = 5  # that are told from the shapes of a drawing
MAX_SIGNS = 500
LARGEST_LETTER = 40  # points, of a line of outlines
# Lengths are in sizes of the type.
SMALLEST, LARGEST_BULLET, LARGEST = 0.2, 0.65, 1.6
TO_TEXT = 2.5  # from a sign, at most


def with_bullets(words: list[Word], strokes: Sequence[Stroke], picture: Picture) -> list[Word]:
    """A browser prints a list's bullets as shapes. Without them its items would run together."""
    added = {}
    for shape, level in _beside_text(words, strokes, ("slanting", "filled", "square")):
        label = min(level, key=lambda it: max(it.left - shape.right, shape.left - it.right))
        is_dot = max(shape.width, shape.height) < LARGEST_BULLET * label.size
        is_before = SMALLEST < (label.left - shape.right) / label.size < TO_TEXT
        if is_dot and is_before and not picture.is_plain(shape, 1) and _stands_alone(shape, label, picture):
            left = label.left - label.size / 2  # in its true place it might close a narrow gap between columns
            added[label] = [replace(label, text="•", left=left, right=left + label.size / 4, follows_space=True)]
    return beside(words, added)


def _stands_alone(shape: Stroke, label: Word, picture: Picture) -> bool:
    """And so is no part of a drawing, such as a QR code."""
    left, right, top, bottom = shape.left - 1.5, shape.right + 1.5, shape.top - 1.5, shape.bottom + 1.5
    room = label.size / 4
    sides = (
        Stroke(left - room, left, top, bottom),
        Stroke(right, label.left - 1.5, top, bottom),
        Stroke(left - room, right, top - room, top),
        Stroke(left - room, right, bottom, bottom + room),
    )
    return all(map(picture.is_plain, sides))


def has_drawn_signs(words: list[Word], strokes: Sequence[Stroke], picture: Picture) -> bool:
    """Such as a tick in a table, a root in a formula, or letters that were turned into outlines."""
    alone = (
        shape
        for shape, level in _beside_text(words, strokes, ("slanting", "tip"))
        if shape.height > level[0].size / 2 and not any(shape.meets(it, -1) for it in level)
    )
    in_lines = (
        Stroke(before.right + word.size / 8, word.left - word.size / 8, word.top + word.size / 4, word.baseline - 1)
        for line in drawn_lines(words)
        for before, word in pairwise(line)
        if LARGEST_BULLET < (word.left - before.right) / word.size < TO_TEXT
        and picture.is_plain(before)
        and picture.is_plain(word)
    )
    return (
        _has_outlines(strokes)
        or _has_watermark(words, strokes)
        or any(not picture.is_plain(it, 1) for it in alone)
        or any(map(picture.slants_in, in_lines))
    )


def _beside_text(
    words: list[Word], strokes: Sequence[Stroke], kinds: tuple[str, ...]
) -> Iterator[tuple[Stroke, list[Word]]]:
    """The shapes that are no larger than a letter, each with the words on its level."""
    small = [it for it in strokes if it.shape in kinds and it.height / 2 < it.width < 2 * it.height < 60]
    for shape in small[:MAX_SIGNS]:
        level = [it for it in words if it.top < shape.y < it.baseline and not it.is_turned]
        if level and SMALLEST < shape.height / level[0].size < LARGEST:
            yield shape, level


def _has_outlines(strokes: Sequence[Stroke]) -> bool:
    """Whether small shapes of many widths stand in rows."""
    rows: defaultdict[int, list[int]] = defaultdict(list)
    for shape in strokes:
        if shape.shape == "slanting" and 2 < shape.height < LARGEST_LETTER and shape.width < 2 * shape.height:
            rows[round(shape.bottom)].append(round(5 * shape.width))
    return sum(len(widths) for widths in rows.values() if len(set(widths)) > 3) >= LEAST_LETTERS


def _has_watermark(words: Sequence[Word], strokes: Sequence[Stroke]) -> bool:
    """Whether several large curved shapes lie across the words, as the letters do that Word prints behind a text."""
    large = [it for it in strokes if it.shape == "slanting" and min(it.width, it.height) >= LARGEST_LETTER]
    return sum(any(map(it.holds, words)) for it in large[:MAX_SIGNS]) > 2
