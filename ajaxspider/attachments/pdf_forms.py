"""What is filled in on a PDF's page: the values of its form, its ticked boxes, and its notes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from liteparse.types import AnnotationRect, DocumentAnnotation, FormField, ParsedPage, TextItem

from ajaxspider.attachments.pdf_letters import Word
from ajaxspider.attachments.pdf_lines import are_level
from ajaxspider.attachments.pdf_picture import Picture
from ajaxspider.attachments.pdf_rules import Stroke
from ajaxspider.attachments.symbols import UNKNOWN

TICKED = ("checkbox", "radio")
BOXES = frozenset("☐□❑❏○◯\ufffd")  # that a form prints under its fields
TYPE_SIZE = 10  # points, for a value that has no label beside it
LARGEST_BOX = 30  # points
MAX_BOXES = 500
PASSWORD = 1 << 13  # among a text field's flags


def with_boxes(words: list[Word], strokes: Sequence[Stroke], picture: Picture) -> list[Word]:
    """A form that was printed to a file has its boxes and their crosses as drawings, each beside its label."""
    squares = [it for it in strokes if it.shape == "square" and 5 < it.width < LARGEST_BOX][:MAX_BOXES]
    crossed = {box for box in squares if picture.shows_mark_in(box)}
    for word in words:  # a box may be a letter, and its tick a drawing
        if word.text in BOXES and word.text != UNKNOWN and picture.shows_mark_in(word):
            word.text = "☒"
    boxes: dict[Word, Word] = {}
    for box in squares:
        level = [it for it in words if box.top < it.y < box.bottom and not it.is_turned]
        beside = [it for it in level if max(it.left - box.right, box.left - it.right) < 1.5 * max(it.size, box.width)]
        may_be_cell = box.width > LARGEST_BOX / 2 and not any(abs(it.width - box.width) < 2 for it in crossed)
        if beside and not may_be_cell and not any(it.left < box.right - 1 and box.left + 1 < it.right for it in beside):
            label = min(beside, key=lambda it: (it.left < box.left, abs(it.x - box.x)))
            text = "☒" if box in crossed else "☐"
            boxes[label] = replace(label, text=text, left=box.left, right=box.right, follows_space=True)
    return _beside(words, {label: [box] for label, box in boxes.items()})


def _beside(words: list[Word], added: dict[Word, list[Word]]) -> list[Word]:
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


def fields_of(layout: ParsedPage) -> list[FormField]:
    """Text that was typed onto the page is a value too."""
    typed = (it for it in layout.annotations or () if _is_typed(it))
    number = layout.page_num
    return [
        *(layout.form_fields or ()),
        *(FormField("", "text", number, 0, 0, 0, value=it.contents, rect=it.rect) for it in typed),
    ]


def _is_typed(note: DocumentAnnotation) -> bool:
    return note.subtype.lower() == "freetext" and note.rect is not None


def with_fields(words: list[Word], fields: Sequence[FormField]) -> list[Word]:
    """Each value in its place, by the nearest word: for a tick the one after it, and else the one before or above."""
    ticks = [it.rect for it in fields if it.rect and it.type in TICKED]
    words = [it for it in words if it.text not in BOXES or not any(_covers(box, it) for box in ticks)]
    added: defaultdict[Word, list[Word]] = defaultdict(list)
    upright, alone = [word for word in words if not word.is_turned], list[Word]()
    for field in fields:
        if not (box := field.rect) or not (text := " ".join(_shown(field).split())):
            continue
        size = max(1, min(box.height, TYPE_SIZE))
        top = box.y + (box.height - size) / 2 * (box.height < 3 * size or field.type in TICKED)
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
        (added[label] if label else alone).append(value)
    for order, value in enumerate(alone, len(words) and words[-1].order + 1):
        value.order = order
    return _beside(words, added) + alone


def _covers(box: AnnotationRect, word: Word) -> bool:
    return -2 < word.x - box.x < box.width + 2 and -2 < word.y - box.y < box.height + 2


def _distance(value: Word, is_tick: bool, word: Word) -> float:
    if are_level(word, value) and (word.left > value.left) == is_tick:
        return abs(word.left - value.right if is_tick else value.left - word.right) / 20
    return abs(word.left - value.left) + abs(word.y - value.y) * (1 if word.y < value.y else 5)


def notes(layout: ParsedPage, words: list[Word]) -> list[str]:
    """Also what signatures, buttons and empty fields show, which is not among their values."""
    remarks = (it for it in layout.annotations or () if it.subtype.lower() not in ("link", "popup", "widget"))
    texts = list(dict.fromkeys(it.contents for it in remarks if it.contents and not _is_typed(it)))
    read = "".join(word.text for word in words)
    fields = [it for it in layout.form_fields or () if not _shown(it) and not it.value]
    for item in layout.text_items if fields else ():
        if any(_holds(field, item) for field in fields) and "".join(item.text.split()) not in read:
            texts.append(item.text)
    return texts


def _holds(field: FormField, item: TextItem) -> bool:
    """LiteParse may put a button's caption a line too high."""
    box, above = field.rect, 2 * item.height * (field.type == "pushbutton")
    return box is not None and 0 <= item.x - box.x <= box.width and -above <= item.y - box.y <= box.height


def _shown(field: FormField) -> str:
    """A list box shows all its options, and a drop-down list the chosen one."""
    if field.type in TICKED:
        return "☒" if field.checked else "☐"
    if field.type == "listbox" and field.options:
        chosen = field.selected_options or [field.value or ""]
        return " ".join(f"{'☒' if option in chosen else '☐'} {option}" for option in field.options)
    if field.type == "text" and field.field_flags & PASSWORD:
        return ""
    return ", ".join(field.selected_options) or field.value or ""
