"""What is filled in on a PDF's page: the values of its form, its ticked boxes, and its notes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from html import escape

from liteparse.types import DocumentAnnotation, FormField, ParsedPage

from ajaxspider.attachments.pdf_letters import Word
from ajaxspider.attachments.pdf_lines import are_level, as_html, drawn_lines, phrases
from ajaxspider.attachments.pdf_picture import Picture
from ajaxspider.attachments.pdf_rules import Stroke, box_of
from ajaxspider.attachments.symbols import UNKNOWN

TICKED = ("checkbox", "radio")
BOXES = frozenset("☐□❑❏○◯\ufffd")  # that a form prints under its fields
TYPE_SIZE = 10  # points, for a value that has no label beside it
LARGEST_BOX = 30  # points
MAX_BOXES = 500
PASSWORD = 1 << 13  # among a text field's flags
_NUMBER = re.compile(r"-?\d{0,20}\.?\d{1,20}")


def with_boxes(words: list[Word], strokes: Sequence[Stroke], picture: Picture) -> list[Word]:
    """A form that was printed to a file has its boxes and their crosses as drawings, each beside its label."""
    squares = list(_once([it for it in strokes if it.shape == "square" and 5 < it.width < LARGEST_BOX][:MAX_BOXES]))
    crossed = {box for box in squares if picture.shows_mark_in(box)}
    for word in words:  # a box may be a letter, and its tick a drawing
        if word.text in BOXES and word.text != UNKNOWN and picture.shows_mark_in(word):
            word.text = "☒"
    boxes: defaultdict[Word, list[Word]] = defaultdict(list)
    for box in squares:
        level = [it for it in words if box.top < it.y < box.bottom and not it.is_turned]
        near = [it for it in level if max(it.left - box.right, box.left - it.right) < 1.5 * max(it.size, box.width)]
        is_like_crossed = any(abs(it.width - box.width) < 2 for it in crossed)
        mates = (
            it for it in squares if it is not box and abs(it.left - box.left) < 1 and abs(it.width - box.width) < 1
        )
        if not near and is_like_crossed and any(mates):  # as in a table's column of ticks
            near = level
        may_be_cell = box.width > LARGEST_BOX / 2 and not is_like_crossed
        if near and not may_be_cell and not any(it.left < box.right - 1 and box.left + 1 < it.right for it in near):
            label = min(near, key=lambda it: (it.left < box.left, abs(it.x - box.x)))
            text = "☒" if box in crossed else "☐"
            boxes[label].append(replace(label, text=text, left=box.left, right=box.right, follows_space=True))
    return beside(words, boxes)


def _once(boxes: list[Stroke]) -> Iterator[Stroke]:
    """A box may be drawn twice, or have a double edge."""
    return (box for at, box in enumerate(boxes) if not any(box.meets(it, -1) for it in boxes[:at]))


def beside(words: list[Word], added: dict[Word, list[Word]]) -> list[Word]:
    """As if the file drew each added word next to the one that it belongs to."""
    if added:
        words = [
            it
            for word in words
            for it in sorted([word, *added.get(word, ())], key=lambda it: (it.top > word.y, it.left))
        ]
        for order, word in enumerate(words):
            word.order = order
    return words


def fields_of(layout: ParsedPage, drawn: list[Word]) -> list[FormField]:
    """Text that was typed onto the page is a value too. ``drawn`` are the words of their appearances."""
    typed = (it for it in layout.annotations or () if _is_typed(it))
    number = layout.page_num
    return [
        *(_formatted(it, drawn) for it in layout.form_fields or ()),
        *(FormField("", "text", number, -1, 0, 0, value=it.contents, rect=it.rect) for it in typed),
    ]


def _is_typed(note: DocumentAnnotation) -> bool:
    return note.subtype.lower() == "freetext" and note.rect is not None


def with_fields(words: list[Word], fields: Sequence[FormField], drawn: list[Word]) -> list[Word]:
    """Each value in its place, by the nearest word: for a tick the one after it, and else the one before or above."""
    ticks = [box_of(it.rect) for it in fields if it.rect and it.type in TICKED]
    words = [it for it in words if it.text not in BOXES or not any(box.holds(it, 2) for box in ticks)]
    added: defaultdict[Word, list[Word]] = defaultdict(list)
    upright, alone = [word for word in words if not word.is_turned], list[Word]()
    texts = (text for line in drawn_lines(upright) for text in phrases(line, 1)) if fields else ()
    ends = {word: text[-1] for text in texts for word in text}
    for field in fields:
        if not (box := field.rect) or not (text := " ".join(_shown(field).split())):
            continue
        size = max(1, min(box.height, TYPE_SIZE))
        top = box.y + (box.height - size) / 2 * (box.height < 3 * size or field.type in TICKED)
        if box.height >= 3 * size and field.type not in TICKED:
            top = min((it.top for it in filter(box_of(box).holds, drawn)), default=top)
        value = Word(
            text,
            box.x,
            box.x + min(box.width, len(text) * size / 2 + size),
            top,
            top + size,
            top + 0.8 * size,
            size,
            True,
        )
        label = min(upright, key=partial(_distance, value, field.type in TICKED), default=None)
        if field.alternate_name and not (label and are_level(label, value)):  # which its tooltip shows
            value.text = f"{field.alternate_name.strip(' :：_')}: {text}"
        if label and are_level(label, value):
            value.top, value.bottom, value.baseline, value.size = label.top, label.bottom, label.baseline, label.size
            if field.type in TICKED and 0 < label.left - box.x < 2 * box.width:  # a large box would stand too far off
                value.left, value.right = label.left - label.size, label.left - label.size / 3
        elif label:  # it must not come between the words of the text above it
            label = ends[label]
        (added[label] if label else alone).append(value)
    for order, value in enumerate(alone, len(words) and words[-1].order + 1):
        value.order = order
    return beside(words, added) + alone


def _distance(value: Word, is_tick: bool, word: Word) -> float:
    if are_level(word, value) and (word.left > value.left) == is_tick:
        return abs(word.left - value.right if is_tick else value.left - word.right) / 20
    return abs(word.left - value.left) + abs(word.y - value.y) * (1 if word.y < value.y else 5)


def notes(layout: ParsedPage, fields: Sequence[FormField], drawn: list[Word]) -> str:
    """HTML of the remarks on a page, and of the ``drawn`` words of all that has no value, such as a stamp."""
    others = [it for it in layout.annotations or () if it.subtype.lower() not in ("link", "popup", "widget")]
    places = [box_of(it.rect) for it in others if it.rect and not _is_typed(it)]
    places += [box_of(it.rect) for it in fields if it.rect and not _shown(it) and not it.field_flags & PASSWORD]
    values = [box_of(it.rect) for it in fields if it.rect and _shown(it)]
    own = (it for it in drawn if any(box.holds(it) for box in places) and not any(box.holds(it) for box in values))
    stamps = [as_html([line]) for line in drawn_lines(own)]
    texts = dict.fromkeys(escape(it.contents) for it in others if it.contents and not _is_typed(it))
    return "".join(f"<p>{it}</p>" for it in (*(it for it in texts if it not in stamps), *stamps))


def _formatted(field: FormField, drawn: list[Word]) -> FormField:
    """A field draws its number in a format. What it draws may be out of date, and so must be the same number."""
    if not field.rect or not _NUMBER.fullmatch(value := field.value or ""):
        return field
    text = " ".join(it.text for it in filter(box_of(field.rect).holds, drawn))
    factor, figures = 100 if "%" in text else 1, re.sub(r"\D", "", text)
    decimals = len(found[1]) if (found := re.search(r"[.,](\d+)\D*$", text)) else 0
    roundings = (f"{abs(Decimal(value)) * factor:.{places}f}".replace(".", "") for places in {0, decimals})
    is_same = figures in roundings and value.startswith("-") == any(it in text for it in "-−(")
    return replace(field, value=text) if is_same and text.replace(" ", "") != value else field


def _shown(field: FormField) -> str:
    """A list box shows all its options, and a drop-down list the chosen one."""
    if field.type in TICKED:
        return "☒" if field.checked else "☐"
    if field.type == "listbox" and field.options:
        chosen = field.selected_options or [field.value or ""]
        return " ".join(f"{'☒' if option in chosen else '☐'} {option}" for option in field.options)
    if field.type == "pushbutton" or (field.type == "text" and field.field_flags & PASSWORD):
        return ""
    return ", ".join(field.selected_options) or field.value or ""
